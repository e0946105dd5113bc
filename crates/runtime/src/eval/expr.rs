use std::marker::PhantomData;
use std::sync::Arc;

use super::{Eval, field_slot};
use crate::catalog::Field;
use crate::compile::{Form, Slot};
use crate::value::{AsWord, DEFAULT_WORD, Decimal, List, Type, Word};
use crate::world::World;

type Compute<W> = dyn Fn(&mut Eval<'_, W>) -> Word + Send + Sync;

/// Compiled value nodes. The plain cases are read without a call.
#[repr(u8)]
pub(crate) enum Expr<W: World> {
    Const(Word),
    Slot(u32),
    /// Boxed as well, since a call straight through an `Arc<dyn>` must first work out where the closure lies.
    Computed(Arc<Box<Compute<W>>>),
}

#[inline(always)]
pub(super) fn slot(view: &[Word], index: u32) -> Word {
    view.get(index as usize).copied().unwrap_or_else(|| crate::rarely(DEFAULT_WORD))
}

impl<W: World> Expr<W> {
    /// The value if it needs no computing, and otherwise what computes it.
    #[inline(always)]
    pub(crate) fn immediate(&self, read: impl Fn(u32) -> Word) -> Result<Word, &Compute<W>> {
        match self {
            Self::Const(word) => Ok(*word),
            Self::Slot(index) => Ok(read(*index)),
            Self::Computed(compute) => Err(&***compute),
        }
    }

    /// A context slot as one entry node shows it: the default in a run that another entry began.
    pub(crate) fn of_context(entry: u32, index: u32) -> Self {
        Input::computed(move |eval| {
            if slot(eval.view, 0) as u32 == entry { slot(eval.view, index) } else { DEFAULT_WORD }
        })
        .expr
    }

    pub(crate) fn of_slot(Slot { index, form }: Slot) -> Self {
        match form {
            Form::Scalar => Self::Slot(index),
            _ => Input::computed(move |eval| eval.load(eval.view, slot(eval.view, index), form)).expr,
        }
    }

    /// Adapts a value to an input that its type fits.
    pub(crate) fn convert(self, from: &Type, to: &Type) -> Self {
        let input = Input::<W, Word>::of(self);
        match (from, to) {
            (Type::Int, Type::Float) => input.map(Decimal::from_int).expr,
            (one, Type::List(_)) if !one.is_list() => input.listed().expr,
            _ => input.expr,
        }
    }
}

impl<W: World> Clone for Expr<W> {
    fn clone(&self) -> Self {
        match self {
            Self::Const(word) => Self::Const(*word),
            Self::Slot(index) => Self::Slot(*index),
            Self::Computed(compute) => Self::Computed(Arc::clone(compute)),
        }
    }
}

/// A compiled input: a constant, a stored value, or value nodes to compute when it is read.
pub struct Input<W: World, T> {
    pub(crate) expr: Expr<W>,
    marker: PhantomData<T>,
}

impl<W: World, T: AsWord> Input<W, T> {
    /// The same value at every reading.
    pub fn constant(value: T) -> Self {
        Self::of(Expr::Const(value.to_word()))
    }

    /// Reads a slot of the context of whichever run reads it.
    pub fn context(field: Field) -> Self {
        Self::of(Expr::Slot(field_slot(field)))
    }

    /// Reads what a node of the same graph has last stored.
    pub fn of_result(result: crate::Output<T>) -> Self {
        Self::of(Expr::of_slot(result.slot))
    }

    /// Calls `compute` at every reading.
    pub fn computed(compute: impl Fn(&mut Eval<'_, W>) -> T + Send + Sync + 'static) -> Self {
        Self::of(Expr::Computed(Arc::new(Box::new(move |eval| compute(eval).to_word()))))
    }

    /// The value, if it is the same at every reading.
    pub fn as_constant(&self) -> Option<T> {
        match self.expr {
            Expr::Const(word) => Some(T::from_word(word)),
            _ => None,
        }
    }

    /// A function of this input, folded if the input is constant.
    pub fn map<U: AsWord>(self, map: impl Fn(T) -> U + Send + Sync + 'static) -> Input<W, U> {
        match self.expr {
            Expr::Const(word) => Input::constant(map(T::from_word(word))),
            Expr::Slot(index) => Input::computed(move |eval| map(T::from_word(slot(eval.view, index)))),
            Expr::Computed(compute) => Input::computed(move |eval| map(T::from_word(compute(eval)))),
        }
    }

    /// As [`map`](Self::map), for a function that also reads the world, and so is never folded.
    pub fn look_up<U: AsWord>(
        self,
        read: impl Fn(&mut Eval<'_, W>, T) -> U + Send + Sync + 'static,
    ) -> Input<W, U> {
        match self.expr {
            Expr::Slot(index) => {
                Input::computed(move |eval| read(eval, T::from_word(slot(eval.view, index))))
            }
            _ => Input::computed(move |eval| {
                let value = eval.get(&self);
                read(eval, value)
            }),
        }
    }

    /// A function of two inputs, folded as far as they are constant.
    pub fn zip<U: AsWord, V: AsWord>(
        self,
        other: Input<W, U>,
        zip: impl Fn(T, U) -> V + Send + Sync + 'static,
    ) -> Input<W, V> {
        match other.as_constant() {
            Some(second) => self.map(move |first| zip(first, second)),
            None => Input::computed(move |eval| zip(eval.get(&self), eval.get(&other))),
        }
    }

    /// An entity or name as a list of one, or an empty list for none.
    pub fn listed(self) -> Input<W, List> {
        Input::computed(move |eval| match eval.word(&self.expr) {
            DEFAULT_WORD => List::default(),
            word => eval.list_of([word]),
        })
    }

    /// Single values as one list.
    pub fn list_of(items: Vec<Self>) -> Input<W, List> {
        Input::computed(move |eval| {
            let start = eval.start_list();
            for item in &items {
                // Whatever computing the item builds is dropped, so that the list stays in one piece.
                let mark = eval.scratch.words.len();
                let word = eval.word(&item.expr);
                eval.scratch.words.truncate(mark);
                eval.push(word);
            }
            eval.finish_list(start)
        })
    }

    pub(crate) fn of(expr: Expr<W>) -> Self {
        Self { expr, marker: PhantomData }
    }
}

impl<W: World> Input<W, bool> {
    /// One of two values. The other is not read.
    pub(crate) fn either<T: AsWord>(self, yes: Input<W, T>, no: Input<W, T>) -> Input<W, T> {
        match self.as_constant() {
            Some(true) => yes,
            Some(false) => no,
            None => Input::computed(move |eval| if eval.get(&self) { eval.get(&yes) } else { eval.get(&no) }),
        }
    }

    /// True when both are. The second is read only if the first is true.
    pub fn and(self, other: Self) -> Self {
        match (self.as_constant(), other.as_constant()) {
            (Some(true), _) => other,
            (Some(false), _) | (_, Some(true)) => self,
            _ => Self::computed(move |eval| eval.get(&self) && eval.get(&other)),
        }
    }
}

impl<W: World, T> Clone for Input<W, T> {
    fn clone(&self) -> Self {
        Self { expr: self.expr.clone(), marker: PhantomData }
    }
}
