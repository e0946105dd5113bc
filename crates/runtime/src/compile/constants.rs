use indexmap::IndexSet;

use crate::eval::{Expr, Input};
use crate::graph::{Literal, Variable};
use crate::value::stored::Stored;
use crate::value::{AsWord, DEFAULT_WORD, Names, Text, Type, Word, words_of};
use crate::world::World;

/// The names and texts that a program mentions.
#[derive(Debug)]
pub(crate) struct Constants {
    pub(crate) names: Names,
    texts: IndexSet<String>,
}

impl Constants {
    pub(crate) fn new(names: Names) -> Self {
        // The empty text comes first, so that the word 0 is the default text too.
        Self { names, texts: IndexSet::from([String::new()]) }
    }

    pub(crate) fn text(&self, index: usize) -> &str {
        self.texts.get_index(index).map_or("", String::as_str)
    }

    pub(crate) fn intern(&mut self, text: &str) -> Text {
        Text::constant(self.texts.insert_full(text.to_owned()).0)
    }

    /// A checked literal of any type but a list.
    pub(crate) fn word(&mut self, literal: &Literal, ty: &Type) -> Word {
        match (ty, literal) {
            (_, Literal::Bool(value)) => value.to_word(),
            (Type::Name(kind), Literal::Text(name)) => self.names.add(kind, name).to_word(),
            (Type::Text, _) => self.intern(&literal.plain()).to_word(),
            (Type::Float, _) => literal.as_decimal().unwrap_or_default().to_word(),
            _ => literal.as_int().unwrap_or_default(),
        }
    }

    pub(crate) fn expr<W: World>(&mut self, literal: Option<&Literal>, ty: &Type) -> Expr<W> {
        match (literal, self.stored(literal, ty)) {
            (_, Stored::Sequence(items)) if ty.is_list() && !items.is_empty() => {
                Input::computed(move |eval| eval.list_of(items.iter().copied())).expr
            }
            (Some(literal), _) if !ty.is_list() => Expr::Const(self.word(literal, ty)),
            _ => Expr::Const(DEFAULT_WORD),
        }
    }

    pub(crate) fn start_of(&mut self, variable: &Variable) -> Stored {
        self.stored(variable.start(), &variable.ty())
    }

    pub(crate) fn stored(&mut self, literal: Option<&Literal>, ty: &Type) -> Stored {
        match (ty, literal) {
            (Type::List(item), Some(list)) => {
                Stored::Sequence(list.items().iter().map(|one| self.word(one, item)).collect())
            }
            (Type::Text, Some(text)) => Stored::Sequence(words_of(&text.plain()).collect()),
            _ if ty.is_sequence() => Stored::Sequence(Vec::new()),
            _ => Stored::Scalar(literal.map_or(DEFAULT_WORD, |literal| self.word(literal, ty))),
        }
    }
}
