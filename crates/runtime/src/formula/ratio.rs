use std::cmp::Ordering;

use crate::value::Decimal;

crate::options! {
    /// What becomes of a result that is not whole.
    pub enum Rounding {
        /// Towards minus infinity.
        Down = "down",
        /// Halves go up.
        Nearest = "nearest",
        /// Towards plus infinity.
        Up = "up",
        /// It stays a decimal.
        None = "none",
    }
}

/// An exact fraction, so that `1 / 3 * 3` is 1. Both parts stay within 64 bits; past that it saturates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ratio {
    numerator: i128,
    /// Positive.
    denominator: i128,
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
        Self { numerator: value.into(), denominator: 1 }
    }

    pub(crate) fn decimal(value: Decimal) -> Self {
        Self::new(value.millionths().into(), Decimal::SCALE.into())
    }

    /// Dividing by zero gives zero.
    fn new(numerator: i128, denominator: i128) -> Self {
        const MOST: i128 = i64::MAX as i128;
        if denominator == 0 {
            return Self::whole(0);
        }
        // Euclid's algorithm, for the greatest common divisor.
        let mut common = numerator.abs();
        let mut rest = denominator.abs();
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        let mut numerator = numerator / common * denominator.signum();
        let mut denominator = denominator.abs() / common;
        // Gives up precision until the products of two ratios cannot overflow.
        while denominator > 1 && (numerator.abs() > MOST || denominator > MOST) {
            numerator /= 2;
            denominator /= 2;
        }
        Self { numerator: numerator.clamp(-MOST - 1, MOST), denominator }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self::new(
            self.numerator * other.denominator + other.numerator * self.denominator,
            self.denominator * other.denominator,
        )
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.plus(other.times(Self::whole(-1)))
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self::new(self.numerator * other.numerator, self.denominator * other.denominator)
    }

    pub(crate) fn over(self, other: Self) -> Self {
        Self::new(self.numerator * other.denominator, self.denominator * other.numerator)
    }

    pub(crate) fn remainder(self, other: Self) -> Self {
        if other.numerator == 0 {
            other
        } else {
            self.minus(other.times(Self::whole(self.over(other).round(Rounding::Down))))
        }
    }

    pub(crate) fn leftover(self, other: Self) -> Self {
        let sign = |of: Self| Self::whole(if of.numerator < 0 { -1 } else { 1 });
        self.times(sign(self)).remainder(other.times(sign(other))).times(sign(self))
    }

    pub(crate) fn compare(self, other: Self) -> Ordering {
        (self.numerator * other.denominator).cmp(&(other.numerator * self.denominator))
    }

    /// A whole number, or with no rounding, the millionths of a decimal. Halves go up.
    pub(crate) fn round(self, rounding: Rounding) -> i64 {
        let rounded = match rounding {
            Rounding::Down => self.numerator.div_euclid(self.denominator),
            Rounding::Nearest => (2 * self.numerator + self.denominator).div_euclid(2 * self.denominator),
            Rounding::Up => -(-self.numerator).div_euclid(self.denominator),
            Rounding::None => (self.numerator * i128::from(Decimal::SCALE)).div_euclid(self.denominator),
        };
        rounded.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }
}
