use std::cmp::Ordering;

use crate::value::Decimal;

crate::options! {
    pub enum Rounding { Down = "down", Nearest = "nearest", Up = "up", None = "none" }
}

/// An exact fraction, so that `1 / 3 * 3` is 1. Both parts stay within 64 bits; past that it saturates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ratio {
    top: i128,
    /// Positive.
    bottom: i128,
}

/// The remainder that goes with rounding down, so its sign is the divisor's. Zero for a divisor of zero.
#[inline]
pub(crate) fn floor_remainder(value: i64, divisor: i64) -> i64 {
    if value >= 0 && divisor > 0 {
        return value % divisor;
    }
    let rest = value.checked_rem(divisor).unwrap_or(0);
    if rest != 0 && (rest < 0) != (divisor < 0) { rest + divisor } else { rest }
}

impl Ratio {
    pub(crate) fn whole(value: i64) -> Self {
        Self { top: value.into(), bottom: 1 }
    }

    pub(crate) fn decimal(value: Decimal) -> Self {
        Self::new(value.millionths().into(), Decimal::SCALE.into())
    }

    /// Dividing by zero gives zero.
    fn new(top: i128, bottom: i128) -> Self {
        const MOST: i128 = i64::MAX as i128;
        if bottom == 0 {
            return Self::whole(0);
        }
        let mut common = top.abs();
        let mut rest = bottom.abs();
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        let mut top = top / common * bottom.signum();
        let mut bottom = bottom.abs() / common;
        while bottom > 1 && (top.abs() > MOST || bottom > MOST) {
            top /= 2;
            bottom /= 2;
        }
        Self { top: top.clamp(-MOST - 1, MOST), bottom }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self::new(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.plus(other.times(Self::whole(-1)))
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self::new(self.top * other.top, self.bottom * other.bottom)
    }

    pub(crate) fn over(self, other: Self) -> Self {
        Self::new(self.top * other.bottom, self.bottom * other.top)
    }

    pub(crate) fn remainder(self, other: Self) -> Self {
        if other.top == 0 {
            other
        } else {
            self.minus(other.times(Self::whole(self.over(other).round(Rounding::Down))))
        }
    }

    pub(crate) fn leftover(self, other: Self) -> Self {
        let sign = |of: Self| Self::whole(if of.top < 0 { -1 } else { 1 });
        self.times(sign(self)).remainder(other.times(sign(other))).times(sign(self))
    }

    pub(crate) fn compare(self, other: Self) -> Ordering {
        (self.top * other.bottom).cmp(&(other.top * self.bottom))
    }

    /// A whole number, or with no rounding, the millionths of a decimal. Halves go up.
    pub(crate) fn round(self, rounding: Rounding) -> i64 {
        let rounded = match rounding {
            Rounding::Down => self.top.div_euclid(self.bottom),
            Rounding::Nearest => (2 * self.top + self.bottom).div_euclid(2 * self.bottom),
            Rounding::Up => -(-self.top).div_euclid(self.bottom),
            Rounding::None => (self.top * i128::from(Decimal::SCALE)).div_euclid(self.bottom),
        };
        rounded.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }
}
