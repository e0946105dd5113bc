//! Whole numbers compile to plain inputs; only the parts that need fractions pay for them.

use std::cmp::Ordering;

use super::fuse::ConstantOp;
use super::{Comparison, Operator, Ratio, Rounding, Term, floor_remainder};
use crate::eval::{Eval, Input};
use crate::value::{AsWord, Decimal, Text, Type, Word};
use crate::world::World;

pub(crate) type Resolve<'a, W> = dyn FnMut(&str) -> (Type, Input<W, Word>) + 'a;
type Fraction<W> = Box<dyn Fn(&mut Eval<'_, W>) -> Ratio + Send + Sync>;

pub(super) enum Part<W: World> {
    Whole(Input<W, Word>),
    /// A whole number with its last operation still to be applied.
    Unfinished(Input<W, Word>, ConstantOp),
    Truth(Input<W, Word>),
    Text(Input<W, Word>),
    Fraction(Fraction<W>),
}

impl<W: World> Part<W> {
    pub(super) fn finish(self, rounding: Rounding) -> Input<W, Word> {
        match self {
            Self::Fraction(fraction) => Input::computed(move |eval| fraction(eval).round(rounding)),
            Self::Unfinished(input, last) => last.fuse(input, |value| value),
            Self::Whole(word) | Self::Truth(word) | Self::Text(word) => word,
        }
    }

    fn word(self) -> Input<W, Word> {
        self.finish(Rounding::Down)
    }

    fn fraction(self) -> Fraction<W> {
        match self {
            Self::Fraction(fraction) => fraction,
            whole => {
                let word = whole.word();
                Box::new(move |eval| Ratio::whole(eval.get(&word)))
            }
        }
    }

    fn map(self, map: impl Fn(i64) -> i64 + Send + Sync + 'static) -> Input<W, Word> {
        match self {
            Self::Unfinished(input, last) => last.fuse(input, map),
            other => other.word().map(map),
        }
    }

    fn is_fraction(&self) -> bool {
        matches!(self, Self::Fraction(_))
    }
}

/// Compiles a term whose types have been checked.
pub(super) fn compile<W: World>(term: &Term, name: &mut Resolve<'_, W>) -> Part<W> {
    let (operator, terms) = match term {
        Term::Int(value) => return Part::Whole(Input::constant(*value)),
        Term::Call(..) => return Part::Whole(Input::constant(0)),
        Term::Bool(value) => return Part::Truth(Input::constant(value.to_word())),
        Term::Decimal(value) => {
            let ratio = Ratio::decimal(*value);
            return Part::Fraction(Box::new(move |_| ratio));
        }
        Term::Text(text) => {
            let text = text.clone();
            return Part::Text(Input::computed(move |eval| eval.text_of(&text).to_word()));
        }
        Term::Name(text) => {
            return match name(text) {
                (Type::Float, word) => {
                    Part::Fraction(Box::new(move |eval| Ratio::decimal(Decimal::from_word(eval.get(&word)))))
                }
                (Type::Bool, word) => Part::Truth(word),
                (Type::Text, word) => Part::Text(word),
                (_, word) => Part::Whole(word),
            };
        }
        Term::Apply(operator, terms) => (*operator, terms),
    };
    let mut parts = terms.iter().map(|term| compile(term, name));
    // An operand that the operator lacks is 0, which makes `-a` the same as `0 - a`.
    let mut next = || parts.next().unwrap_or(Part::Whole(Input::constant(0)));
    let a = next();
    let b = next();
    let c = next();
    // An operation with a constant waits, to run in one call with whatever takes its result.
    if let (Part::Whole(input), Part::Whole(second)) = (&a, &b)
        && input.as_constant().is_none()
        && let Some(last) = second.as_constant().and_then(|constant| ConstantOp::of(operator, constant))
    {
        return Part::Unfinished(input.clone(), last);
    }
    match operator {
        Operator::Add => arithmetic(a, b, crate::sum, Ratio::plus),
        Operator::Subtract => arithmetic(a, b, i64::saturating_sub, Ratio::minus),
        Operator::Multiply => arithmetic(a, b, i64::saturating_mul, Ratio::times),
        Operator::Remainder => arithmetic(a, b, floor_remainder, Ratio::remainder),
        Operator::Leftover => arithmetic(a, b, |a, b| a.checked_rem(b).unwrap_or(0), Ratio::leftover),
        // Division is always exact, so the function for whole numbers is never called.
        Operator::Divide => arithmetic(Part::Fraction(a.fraction()), b, |a, _| a, Ratio::over),
        Operator::Negate => arithmetic(b, a, i64::saturating_sub, Ratio::minus),
        Operator::Abs => {
            arithmetic(a, b, |a, _| a.saturating_abs(), |a, zero| pick(a, zero.minus(a), Ordering::Greater))
        }
        Operator::Min => arithmetic(a, b, i64::min, |a, b| pick(a, b, Ordering::Less)),
        Operator::Max => arithmetic(a, b, i64::max, |a, b| pick(a, b, Ordering::Greater)),
        Operator::Round(rounding) => Part::Whole(a.finish(rounding)),
        Operator::Not => Part::Truth(a.word().map(|word| word ^ 1)),
        Operator::And => choose(a.word(), b, Part::Truth(Input::constant(0))),
        Operator::Or => choose(a.word(), Part::Truth(Input::constant(1)), b),
        Operator::If => choose(a.word(), b, c),
        Operator::Compare(comparison) => Part::Truth(match (a, b) {
            (Part::Text(a), Part::Text(b)) => Input::computed(move |eval| {
                let a = Text::from_word(eval.get(&a));
                let b = Text::from_word(eval.get(&b));
                comparison.holds(eval.same_text(a, b).cmp(&true)).to_word()
            }),
            (a, b) if a.is_fraction() || b.is_fraction() => {
                let a = a.fraction();
                let b = b.fraction();
                Input::computed(move |eval| comparison.holds(a(eval).compare(b(eval))).to_word())
            }
            (a, b) => compare(a, comparison, b.word()),
        }),
    }
}

pub(super) fn compare<W: World>(a: Part<W>, comparison: Comparison, b: Input<W, Word>) -> Input<W, Word> {
    match b.as_constant().and_then(|b| comparison.against(b)) {
        Some(passes) => a.map(move |a| passes(a).to_word()),
        None => a.word().zip(b, move |a, b| comparison.holds(a.cmp(&b)).to_word()),
    }
}

fn pick(a: Ratio, b: Ratio, wanted: Ordering) -> Ratio {
    if a.compare(b) == wanted { a } else { b }
}

fn arithmetic<W: World>(
    a: Part<W>,
    b: Part<W>,
    whole: impl Fn(i64, i64) -> i64 + Send + Sync + 'static,
    exact: fn(Ratio, Ratio) -> Ratio,
) -> Part<W> {
    if a.is_fraction() || b.is_fraction() {
        let a = a.fraction();
        let b = b.fraction();
        return Part::Fraction(Box::new(move |eval| exact(a(eval), b(eval))));
    }
    let b = b.word();
    Part::Whole(match b.as_constant() {
        Some(b) => a.map(move |a| whole(a, b)),
        None => a.word().zip(b, whole),
    })
}

fn choose<W: World>(test: Input<W, Word>, yes: Part<W>, no: Part<W>) -> Part<W> {
    let wrap = match (&yes, &no) {
        (Part::Whole(_) | Part::Unfinished(..), Part::Whole(_) | Part::Unfinished(..)) => Part::Whole,
        (Part::Truth(_), _) => Part::Truth,
        (Part::Text(_), _) => Part::Text,
        _ => {
            let yes = yes.fraction();
            let no = no.fraction();
            return Part::Fraction(Box::new(
                move |eval| if eval.get(&test) != 0 { yes(eval) } else { no(eval) },
            ));
        }
    };
    wrap(Input::<W, bool>::of(test.expr).either(yes.word(), no.word()))
}
