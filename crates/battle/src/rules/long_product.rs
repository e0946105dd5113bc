//! Products that no machine integer holds, rounded down exactly, in time that grows in step with the factors.
//!
//! The exact product has more digits with each factor, but only its whole part is wanted. So only its leading digits
//! are kept, once rounded down and once rounded up. Where the two have the same whole part, that is the answer.

const LIMB_DIGITS: u32 = 18;
const LIMB: u128 = 10_u128.pow(LIMB_DIGITS);
/// At least 55 digits, so the bounds of a figure that fits in 64 bits are far less than 1 apart.
const FIRST_PRECISION: usize = 4;

/// `first` × `factors` ÷ 10 to the power of `places`, rounded down. It saturates.
pub(super) fn floor(first: i128, factors: impl Iterator<Item = i64> + Clone, places: u32) -> i64 {
    if first == 0 || factors.clone().any(|factor| factor == 0) {
        return 0;
    }
    let negatives = usize::from(first < 0) + factors.clone().filter(|&factor| factor < 0).count();
    let product = Product { first: first.unsigned_abs(), factors: factors.map(i64::unsigned_abs), places };
    let is_whole = product.is_whole();
    let size = if is_whole {
        // The lower bound may fall just short of it, however many digits are kept.
        product.bound(FIRST_PRECISION, Rounding::Up)
    } else {
        product.whole_part()
    };
    if negatives.is_multiple_of(2) { size } else { (-size).saturating_sub(i64::from(!is_whole)) }
}

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    Down,
    Up,
}

/// No factor is 0.
struct Product<F> {
    first: u128,
    factors: F,
    places: u32,
}

impl<F: Iterator<Item = u64> + Clone> Product<F> {
    /// Whether the factors hold a 2 and a 5 for each place.
    fn is_whole(&self) -> bool {
        let mut twos = 0;
        let mut fives = 0;
        for mut factor in self.factors.clone().map(u128::from).chain([self.first]) {
            twos += u64::from(factor.trailing_zeros());
            while factor.is_multiple_of(5) {
                factor /= 5;
                fives += 1;
            }
        }
        twos.min(fives) >= u64::from(self.places)
    }

    /// Only a product within about 10⁻³⁰ of a whole number needs a second try.
    fn whole_part(&self) -> i64 {
        let mut precision = FIRST_PRECISION;
        loop {
            let lower = self.bound(precision, Rounding::Down);
            if lower == self.bound(precision, Rounding::Up) {
                return lower;
            }
            precision *= 2;
        }
    }

    /// The whole part of the product, if only `precision` limbs are carried from one factor to the next.
    fn bound(&self, precision: usize, rounding: Rounding) -> i64 {
        // One more factor moves the point to the edge of a limb.
        let fraction_limbs = self.places.div_ceil(LIMB_DIGITS);
        let alignment = 10_u64.pow(fraction_limbs * LIMB_DIGITS - self.places);
        let mut number = Leading { limbs: Vec::with_capacity(precision + 2), dropped: 0 };
        number.append(self.first);
        for factor in self.factors.clone().chain([alignment]) {
            number.round(precision, rounding);
            number.multiply(factor);
        }
        number.whole_part(fraction_limbs as usize)
    }
}

/// The leading digits of a number.
struct Leading {
    /// The least significant comes first.
    limbs: Vec<u64>,
    /// How many limbs there were below those.
    dropped: usize,
}

impl Leading {
    fn append(&mut self, mut high: u128) {
        while high > 0 {
            self.limbs.push((high % LIMB) as u64);
            high /= LIMB;
        }
    }

    fn multiply(&mut self, factor: u64) {
        let mut carry = 0;
        for limb in &mut self.limbs {
            carry += u128::from(*limb) * u128::from(factor);
            *limb = (carry % LIMB) as u64;
            carry /= LIMB;
        }
        self.append(carry);
    }

    /// Rounding up can fill a limb. The next multiplication carries that over.
    fn round(&mut self, precision: usize, rounding: Rounding) {
        let extra = self.limbs.len().saturating_sub(precision);
        let is_exact = self.limbs.drain(..extra).all(|limb| limb == 0);
        self.dropped += extra;
        if rounding == Rounding::Up && !is_exact {
            self.limbs[0] += 1;
        }
    }

    fn whole_part(&self, fraction_limbs: usize) -> i64 {
        // Limbs of the whole part were dropped, so it has at least `FIRST_PRECISION` more.
        let Some(fraction) = fraction_limbs.checked_sub(self.dropped) else { return i64::MAX };
        let whole = self.limbs.iter().skip(fraction).rev();
        whole.fold(0_i64, |size, &limb| size.saturating_mul(LIMB as i64).saturating_add(limb as i64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cardwave_runtime::Dice;

    /// Long multiplication that keeps every digit.
    fn exact(first: i128, factors: &[i64], places: u32) -> i64 {
        let all = || factors.iter().map(|&factor| i128::from(factor)).chain([first]);
        let mut digits = vec![1_u8];
        for factor in all() {
            let mut carry = 0;
            for digit in &mut digits {
                carry += u128::from(*digit) * factor.unsigned_abs();
                *digit = (carry % 10) as u8;
                carry /= 10;
            }
            while carry > 0 {
                digits.push((carry % 10) as u8);
                carry /= 10;
            }
        }
        let (fraction, whole) = digits.split_at(digits.len().min(places as usize));
        let size = whole
            .iter()
            .rev()
            .fold(0_i64, |size, &digit| size.saturating_mul(10).saturating_add(digit.into()));
        if all().filter(|&factor| factor < 0).count().is_multiple_of(2) {
            return size;
        }
        (-size).saturating_sub(fraction.iter().any(|&digit| digit != 0).into())
    }

    #[track_caller]
    fn check(first: i128, factors: &[i64], places: u32) -> i64 {
        let found = floor(first, factors.iter().copied(), places);
        assert_eq!(found, exact(first, factors, places), "{first} × {factors:?} in {places} places");
        found
    }

    #[test]
    fn random_products_round_as_the_exact_ones_do() {
        // Pairs that cancel, exactly or nearly, keep a product on or beside a whole number.
        const PAIRS: [[i64; 2]; 5] = [
            [1_250_000, 800_000],
            [2_000_000, 500_000],
            [-1_600_000, 625_000],
            [1_000_001, 999_999],
            [3_000_000, 333_333],
        ];
        let mut dice = Dice::new(1);
        let mut unsaturated = 0;
        for case in 0..4_000 {
            let mut factors = Vec::new();
            for _ in 0..dice.below(40) {
                match dice.below([3, 5, 8, 9][case % 4]) {
                    kind @ 0..5 => factors.extend(PAIRS[kind]),
                    5..8 => factors.push(dice.between(500_000, 1_700_000)),
                    _ => factors.push([0, 1, -1, i64::MAX, i64::MIN, 10_i64.pow(18) - 1][dice.below(6)]),
                }
            }
            dice.shuffle(&mut factors);
            let reach = 10_i64.pow(dice.below(19) as u32);
            let first = i128::from(dice.between(-reach, reach)) * [1, 1_000_000, 1_000_000][dice.below(3)];
            let found = check(first, &factors, 6 * (factors.len() as u32 + 1));
            unsaturated += usize::from((1..i64::MAX as u64).contains(&found.unsigned_abs()));
        }
        assert!(unsaturated > 2_500, "only {unsaturated} products were neither 0 nor saturated");
    }

    #[test]
    fn a_product_just_short_of_a_whole_number_is_told_from_it() {
        // With x = 10⁹ these make x¹² − 1, so the product is 7 less 7 × 10⁻¹⁰⁸.
        let x = 1_000_000_000_i64;
        let factors = [x - 1, x + 1, x * x + 1, x * x + x + 1, x * x - x + 1];
        let last = i128::from(x).pow(4) - i128::from(x).pow(2) + 1;
        assert_eq!(floor(last, factors.into_iter().chain([7]), 108), 6);
        assert_eq!(floor(last, factors.into_iter().chain([-7]), 108), -7);
    }

    #[test]
    fn a_thousand_factors_that_cancel_leave_the_figure_as_it_was() {
        assert_eq!(check(77, &[[125; 500], [80; 500]].concat(), 2_000), 77);
        assert_eq!(check(-77, &[[80; 500], [125; 500]].concat(), 2_000), -77);
    }
}
