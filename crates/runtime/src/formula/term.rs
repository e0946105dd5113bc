//! What a formula or a script parses to.

use super::ratio::Rounding;
use crate::Decimal;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Int(i64),
    Decimal(Decimal),
    Bool(bool),
    Text(String),
    /// In a script, it may have dots in it.
    Name(String),
    Apply(Operator, Vec<Term>),
    /// Only in a script: a call or an index that formulas do not know.
    Call(String, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// With the sign of the divisor.
    Remainder,
    /// With the sign of the dividend.
    Leftover,
    Negate,
    Compare(Comparison),
    And,
    Or,
    Not,
    If,
    Min,
    Max,
    Abs,
    Round(Rounding),
}

crate::options! {
    pub enum Comparison { Equal = "==", Unequal = "!=", Less = "<", AtMost = "<=", AtLeast = ">=", More = ">" }
}

impl Comparison {
    #[inline]
    pub(crate) fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::AtLeast => order.is_ge(),
            Self::More => order.is_gt(),
        }
    }

    pub fn needs_order(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }
}
