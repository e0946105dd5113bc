//! What a formula or a script parses to.

use super::ratio::Rounding;
use crate::Decimal;

/// One part of an expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// Written without a point.
    Int(i64),
    /// Written with a point.
    Decimal(Decimal),
    /// `true` or `false`.
    Bool(bool),
    /// Written in quotes.
    Text(String),
    /// In a script, it may have dots in it.
    Name(String),
    /// An operator with its operands.
    Apply(Operator, Vec<Term>),
    /// Only in a script: a call or an index that formulas do not know.
    Call(String, Vec<Term>),
}

impl Term {
    pub(super) fn mentions(&self, name: &str) -> u64 {
        match self {
            Self::Name(own) => (own == name).into(),
            Self::Apply(_, terms) | Self::Call(_, terms) => {
                terms.iter().map(|term| term.mentions(name)).sum()
            }
            _ => 0,
        }
    }
}

/// What is done to some terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `a + b`
    Add,
    /// `a - b`
    Subtract,
    /// `a * b`
    Multiply,
    /// `a / b`
    Divide,
    /// With the sign of the divisor.
    Remainder,
    /// With the sign of the dividend.
    Leftover,
    /// `-a`
    Negate,
    /// `a < b` and its like.
    Compare(Comparison),
    /// `a and b`
    And,
    /// `a or b`
    Or,
    /// `not a`
    Not,
    /// `a ? b : c`
    If,
    /// `min(a, b)`
    Min,
    /// `max(a, b)`
    Max,
    /// `abs(a)`
    Abs,
    /// `floor(a)`, `round(a)` or `ceil(a)`.
    Round(Rounding),
}

crate::options! {
    /// A test of two values.
    pub enum Comparison {
        /// `a == b`
        Equal = "==",
        /// `a != b`
        Unequal = "!=",
        /// `a < b`
        Less = "<",
        /// `a <= b`
        AtMost = "<=",
        /// `a >= b`
        AtLeast = ">=",
        /// `a > b`
        More = ">",
    }
}

impl Comparison {
    /// Whether two values in this order pass.
    #[inline]
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        // A bit each for more, equal and less.
        let accepted = match self {
            Self::Equal => 0b010,
            Self::Unequal => 0b101,
            Self::Less => 0b001,
            Self::AtMost => 0b011,
            Self::AtLeast => 0b110,
            Self::More => 0b100,
        };
        accepted >> (order as i32 + 1) & 1 == 1
    }

    /// The test against a constant, as one subtraction and one comparison. `None` if nothing can pass it.
    pub(crate) fn against(self, constant: i64) -> Option<impl Fn(i64) -> bool + Copy + use<>> {
        let (first, last) = match self {
            Self::Equal => (constant, constant),
            Self::Unequal => (constant.wrapping_add(1), constant.wrapping_sub(1)),
            Self::Less => (i64::MIN, constant.checked_sub(1)?),
            Self::AtMost => (i64::MIN, constant),
            Self::AtLeast => (constant, i64::MAX),
            Self::More => (constant.checked_add(1)?, i64::MAX),
        };
        let width = last.wrapping_sub(first) as u64;
        Some(move |value: i64| value.wrapping_sub(first) as u64 <= width)
    }

    /// Whether it asks which is larger, and so takes numbers only.
    pub fn needs_order(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }
}
