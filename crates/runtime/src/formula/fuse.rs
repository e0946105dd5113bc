//! An operation with a constant, held back so that it runs in one call with whatever takes its result.

use super::{Operator, floor_remainder};
use crate::eval::Input;
use crate::value::Word;
use crate::world::World;

#[derive(Clone, Copy)]
pub(super) enum ConstantOp {
    Add(i64),
    Multiply(i64),
    Remainder(i64),
    /// The remainder by a power of two.
    Mask(i64),
}

impl ConstantOp {
    pub(super) fn of(operator: Operator, constant: i64) -> Option<Self> {
        match operator {
            Operator::Add => Some(Self::Add(constant)),
            Operator::Subtract => constant.checked_neg().map(Self::Add),
            Operator::Multiply => Some(Self::Multiply(constant)),
            Operator::Remainder if constant > 0 && constant.count_ones() == 1 => {
                Some(Self::Mask(constant - 1))
            }
            Operator::Remainder => Some(Self::Remainder(constant)),
            _ => None,
        }
    }

    pub(super) fn fuse<W: World>(
        self,
        input: Input<W, Word>,
        next: impl Fn(i64) -> i64 + Send + Sync + 'static,
    ) -> Input<W, Word> {
        match self {
            Self::Add(term) => input.map(move |value| next(crate::sum(value, term))),
            Self::Multiply(factor) => input.map(move |value| next(value.saturating_mul(factor))),
            Self::Remainder(divisor) if let Some(small) = SmallDivisor::new(divisor) => {
                input.map(move |value| next(small.remainder_of(value)))
            }
            Self::Remainder(divisor) => input.map(move |value| next(floor_remainder(value, divisor))),
            Self::Mask(mask) => input.map(move |value| next(value & mask)),
        }
    }
}

/// A divisor whose remainders take two multiplications and no division, for numbers that fit 32 bits.
#[derive(Clone, Copy)]
struct SmallDivisor {
    divisor: u32,
    /// 2⁶⁴ ÷ `divisor`, rounded up.
    inverse: u64,
}

impl SmallDivisor {
    fn new(divisor: i64) -> Option<Self> {
        let divisor = u32::try_from(divisor).ok().filter(|&divisor| divisor > 1)?;
        Some(Self { divisor, inverse: u64::MAX / u64::from(divisor) + 1 })
    }

    #[inline(always)]
    fn remainder_of(self, value: i64) -> i64 {
        let Ok(small) = u32::try_from(value) else {
            return crate::rarely(floor_remainder(value, self.divisor.into()));
        };
        let fraction = self.inverse.wrapping_mul(small.into());
        ((u128::from(fraction) * u128::from(self.divisor)) >> 64) as i64
    }
}
