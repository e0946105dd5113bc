//! Typed expressions such as `2 * block + 3`. Arithmetic is exact, and is rounded once at the end.

mod compile;
mod fuse;
pub(crate) mod parse;
pub(crate) mod ratio;
pub(crate) mod term;
mod typing;

pub(crate) use term::{Comparison, Operator, Term};

use crate::eval::Input;
use crate::value::Type;
use crate::world::World;
pub(crate) use ratio::{Ratio, Rounding, floor_remainder};

/// Compares two words, and gives a truth as a word.
pub(crate) fn compare<W: World>(a: Input<W, i64>, comparison: Comparison, b: Input<W, i64>) -> Input<W, i64> {
    compile::compare(compile::Part::Whole(a), comparison, b)
}

/// Why a formula cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct FormulaError {
    /// What is wrong, in a designer's words.
    pub message: String,
    /// What to do about it.
    pub advice: String,
}

impl FormulaError {
    fn new(message: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { message: message.into(), advice: advice.into() }
    }
}

/// Finds the likes of `max(1, x * 0,75)`, which parses, but as three values.
pub fn decimal_comma(text: &str) -> Option<FormulaError> {
    let parts_digits = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']);
    // Someone who spaces no comma at all, as in `max(1,2)`, means two values.
    let is_suspect = text.contains(", ") && text.as_bytes().windows(3).any(parts_digits);
    is_suspect.then(|| {
        FormulaError::new(
            "the comma between two digits makes them two values",
            "write a decimal with a point, as in 0.5, or put a space after the comma",
        )
    })
}

/// A parsed formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    root: Term,
    names: Vec<String>,
    /// How many terms it has, and so at most how deep it is.
    size: u32,
}

impl Formula {
    /// Reads a formula. Its names and types are not checked yet.
    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        parse::parse(text)
    }

    /// The names that it reads, in order of appearance.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Checks that it gives a number when every name is a whole number.
    pub fn check_number(&self) -> Result<(), FormulaError> {
        match self.type_with(&|_| Type::Int)? {
            Type::Int | Type::Float => Ok(()),
            other => Err(FormulaError::new(format!("the formula gives {other}"), "make it give a number")),
        }
    }

    /// Compiles a formula that passed [`check_number`](Self::check_number). The result is rounded down.
    pub fn compile_number<W: World>(&self, mut name: impl FnMut(&str) -> Input<W, i64>) -> Input<W, i64> {
        self.compile(Rounding::Down, &mut |text| (Type::Int, name(text)))
    }

    pub(crate) fn mentions(&self, name: &str) -> u64 {
        self.root.mentions(name)
    }

    pub(crate) fn size(&self) -> u32 {
        self.size
    }

    pub(crate) fn type_with(&self, type_of: &dyn Fn(&str) -> Type) -> Result<Type, FormulaError> {
        typing::type_of(&self.root, type_of)
    }

    pub(crate) fn compile<W: World>(
        &self,
        rounding: Rounding,
        name: &mut compile::Resolve<'_, W>,
    ) -> Input<W, i64> {
        compile::compile(&self.root, name).finish(rounding)
    }
}
