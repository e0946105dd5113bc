//! Combines modifiers in stages. The arithmetic is exact and rounds down once, so their order never matters.

use cardwave_runtime::Decimal;

use super::long_product;
use crate::state::{Date, Stage};

pub(super) struct Stages {
    /// The base and the additions, in millionths.
    sum: i128,
    base: i64,
    /// The priority and the date of the modifier that gave the base, so that among equals the newest wins.
    base_rank: Option<(i64, Date)>,
    /// The product of the multipliers is `factor` × `overflowed` ÷ 10 to the power of `places`.
    factor: i64,
    overflowed: Vec<i64>,
    places: u32,
    /// The highest priority wins, then the lowest figure.
    set: Option<(i64, std::cmp::Reverse<i64>)>,
    most: i64,
    least: i64,
}

impl Stages {
    #[inline]
    pub(super) fn new(base: i64) -> Self {
        let sum = i128::from(base) * i128::from(Decimal::SCALE);
        Self {
            sum,
            base,
            base_rank: None,
            factor: 1,
            overflowed: Vec::new(),
            places: 0,
            set: None,
            most: i64::MAX,
            least: i64::MIN,
        }
    }

    #[inline(always)]
    pub(super) fn apply(&mut self, stage: Stage, value: Decimal, priority: i64, date: Date) {
        match stage {
            Stage::Add => self.sum += i128::from(value.millionths()),
            Stage::Multiply => {
                let hundredths = value.millionths() % 10_000 == 0;
                let (digits, places) =
                    if hundredths { (value.millionths() / 10_000, 2) } else { (value.millionths(), 6) };
                self.places += places;
                match self.factor.checked_mul(digits) {
                    Some(factor) => self.factor = factor,
                    None => self.overflowed.push(std::mem::replace(&mut self.factor, digits)),
                }
            }
            Stage::Set => self.set = self.set.max(Some((priority, std::cmp::Reverse(value.floor())))),
            Stage::AtMost => self.most = self.most.min(value.floor()),
            Stage::AtLeast => self.least = self.least.max(value.floor()),
            Stage::Base | Stage::Becomes => self.rebase(value.floor(), (priority, date)),
        }
    }

    #[inline(always)]
    pub(super) fn is_rebased(&self) -> bool {
        self.base_rank.is_some()
    }

    #[cold]
    fn rebase(&mut self, base: i64, rank: (i64, Date)) {
        if Some(rank) >= self.base_rank {
            self.sum += (i128::from(base) - i128::from(self.base)) * i128::from(Decimal::SCALE);
            self.base = base;
            self.base_rank = Some(rank);
        }
    }

    #[inline(always)]
    pub(super) fn result(&self) -> i64 {
        let quick = || {
            let product = i64::try_from(self.sum)
                .ok()
                .filter(|_| self.overflowed.is_empty())?
                .checked_mul(self.factor)?;
            // A constant divisor needs no division.
            Some(match self.places {
                0 => product.div_euclid(Decimal::SCALE),
                2 => product.div_euclid(Decimal::SCALE * 100),
                places => product.div_euclid(10_i64.checked_pow(places + 6)?),
            })
        };
        let value = self.set.map(|(_, set)| set.0).or_else(quick).unwrap_or_else(|| self.long_product());
        value.max(self.least).min(self.most)
    }

    /// For products that do not fit in 64 bits.
    #[cold]
    fn long_product(&self) -> i64 {
        let wide = self.sum.checked_mul(self.factor.into()).zip(10_i128.checked_pow(self.places + 6));
        if let Some((product, divisor)) = wide.filter(|_| self.overflowed.is_empty()) {
            return product.div_euclid(divisor).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        }
        long_product::floor(self.sum, self.overflowed.iter().copied().chain([self.factor]), self.places + 6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn modified(base: i64, modifiers: &[(Stage, f64)]) -> i64 {
        let mut stages = Stages::new(base);
        for &(stage, value) in modifiers {
            stages.apply(stage, Decimal::from_f64(value).unwrap(), 0, Date::default());
        }
        stages.result()
    }

    #[test]
    fn rounds_down_once_in_any_order() {
        let mut modifiers = [(Stage::Multiply, 0.75), (Stage::Add, 3.0), (Stage::Multiply, 1.5)];
        for _ in 0..3 {
            assert_eq!(modified(6, &modifiers), 10);
            modifiers.rotate_left(1);
        }
        assert_eq!(modified(90, &[(Stage::Multiply, 0.7)]), 63);
    }

    #[test]
    fn set_beats_arithmetic_and_clamps_beat_set() {
        assert_eq!(modified(6, &[(Stage::Set, 9.0), (Stage::Add, 100.0), (Stage::Set, 4.0)]), 4);
        assert_eq!(modified(6, &[(Stage::AtMost, 1.0), (Stage::Set, 9.0)]), 1);
        assert_eq!(modified(6, &[(Stage::AtLeast, 8.0)]), 8);
    }

    #[test]
    fn a_new_base_comes_before_the_rest() {
        assert_eq!(modified(6, &[(Stage::Add, 2.0), (Stage::Base, 1.0), (Stage::Multiply, 2.0)]), 6);
        assert_eq!(modified(6, &[(Stage::Base, 1.0), (Stage::Base, 3.0)]), 3);
    }

    #[test]
    fn forty_multipliers_are_still_exact() {
        let there_and_back = [[(Stage::Multiply, 1.25); 20], [(Stage::Multiply, 0.8); 20]].concat();
        assert_eq!(modified(77, &there_and_back), 77);
        assert_eq!(modified(-7, &[&there_and_back[..], &[(Stage::Multiply, 0.5)]].concat()), -4);
        assert_eq!(modified(i64::MAX, &[(Stage::Multiply, 1000.0); 9]), i64::MAX);
    }
}
