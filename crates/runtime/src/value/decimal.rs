use std::fmt;

use serde::{Deserialize, Serialize};

/// A number with six decimal places, so that 0.1 is exact and every platform agrees.
///
/// As a duration in seconds it counts whole microseconds. Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Decimal(i64);

impl Decimal {
    /// Millionths in one.
    pub const SCALE: i64 = 1_000_000;
    /// The default.
    pub const ZERO: Self = Self(0);

    /// Exact: 500,000 is a half.
    pub const fn from_millionths(millionths: i64) -> Self {
        Self(millionths)
    }

    /// The exact value, times [`SCALE`](Self::SCALE).
    pub const fn millionths(self) -> i64 {
        self.0
    }

    /// Saturates beyond about nine million million.
    pub const fn from_int(value: i64) -> Self {
        Self(value.saturating_mul(Self::SCALE))
    }

    /// The nearest decimal, or `None` for NaN and the infinities.
    pub fn from_f64(value: f64) -> Option<Self> {
        value.is_finite().then(|| Self((value * Self::SCALE as f64).round() as i64))
    }

    /// For display. It may round.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::SCALE as f64
    }

    /// Rounds towards minus infinity.
    pub const fn floor(self) -> i64 {
        self.0.div_euclid(Self::SCALE)
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self::saturate((i128::from(self.0) * i128::from(other.0)).div_euclid(Self::SCALE.into()))
    }

    /// Dividing by zero gives zero.
    pub(crate) fn over(self, other: Self) -> Self {
        let scaled = i128::from(self.0) * i128::from(Self::SCALE);
        Self::saturate(scaled.checked_div(other.0.into()).unwrap_or(0))
    }

    fn saturate(millionths: i128) -> Self {
        Self(millionths.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let size = self.0.unsigned_abs();
        let scale = Self::SCALE.unsigned_abs();
        let fraction = format!(".{:06}", size % scale);
        write!(f, "{sign}{}{}", size / scale, fraction.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decimal(value: f64) -> Decimal {
        Decimal::from_f64(value).unwrap()
    }

    #[test]
    fn tenths_are_exact() {
        assert_eq!(Decimal::from_int(90).times(decimal(0.7)).floor(), 63);
        assert_eq!(decimal(0.1).millionths() * 5, decimal(0.5).millionths());
    }

    #[test]
    fn prints_without_trailing_zeros() {
        let printed = [0.0, 10.0, -0.25, 1.000_001].map(|value| decimal(value).to_string());
        assert_eq!(printed, ["0", "10", "-0.25", "1.000001"]);
    }

    #[test]
    fn saturates_and_divides_by_zero() {
        let most = Decimal::from_millionths(i64::MAX);
        assert_eq!(most.times(most), most);
        assert_eq!(most.over(Decimal::ZERO), Decimal::ZERO);
    }
}
