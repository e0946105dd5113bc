//! Means, and their 95% intervals.

const Z: f64 = 1.96;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub(super) count: u64,
    pub(super) sum: i128,
    squares: i128,
}

impl Moments {
    pub(super) fn add(&mut self, value: i64) {
        self.merge(Self { count: 1, sum: value.into(), squares: i128::from(value) * i128::from(value) });
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares = self.squares.saturating_add(other.squares);
    }

    /// What is left when some of its values are taken out.
    pub(super) fn without(self, part: Self) -> Self {
        Self {
            count: self.count - part.count,
            sum: self.sum - part.sum,
            squares: self.squares - part.squares,
        }
    }

    pub(super) fn mean(self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64
    }

    pub(super) fn deviation(self) -> f64 {
        // Rounding can take the variance just below zero.
        (self.squares as f64 / self.count.max(1) as f64 - self.mean() * self.mean()).max(0.0).sqrt()
    }

    /// Wilson's, for values of 0 and 1.
    pub(super) fn rate_interval(self) -> [f64; 2] {
        let count = self.count.max(1) as f64;
        let rate = self.mean();
        let spread = Z * (rate * (1.0 - rate) / count + Z * Z / (4.0 * count * count)).sqrt();
        let bound =
            |spread: f64| ((rate + Z * Z / (2.0 * count) + spread) / (1.0 + Z * Z / count)).clamp(0.0, 1.0);
        [bound(-spread).min(rate), bound(spread).max(rate)]
    }

    /// Agresti and Min's, for differences of such values.
    pub(super) fn paired_rate_interval(self) -> [f64; 2] {
        let count = self.count as f64 + 2.0;
        let net = self.sum as f64;
        // Each difference is -1, 0 or 1, so the squares count the pairs that differ.
        let differing = self.squares as f64 + 1.0;
        [-Z, Z].map(|z| ((net + z * (differing - net * net / count).sqrt()) / count).clamp(-1.0, 1.0))
    }

    /// Student's. One value bounds nothing.
    pub(super) fn mean_interval(self) -> [f64; 2] {
        let freedom = self.count.saturating_sub(1) as f64;
        let t = match self.count {
            0 | 1 => return [f64::NEG_INFINITY, f64::INFINITY],
            2..=5 => [12.706, 4.303, 3.182, 2.776][self.count as usize - 2],
            // The Cornish-Fisher expansion.
            _ => Z + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3),
        };
        [-t, t].map(|t| self.mean() + t * self.deviation() / freedom.sqrt())
    }
}

/// The difference between two groups' rates, pooled over strata with Mantel and Haenszel's weights.
#[derive(Default)]
pub(super) struct Stratified {
    weight: f64,
    difference: f64,
    variance: f64,
}

impl Stratified {
    /// A stratum that lacks either group says nothing.
    pub(super) fn add(&mut self, group: Moments, others: Moments) {
        if group.count == 0 || others.count == 0 {
            return;
        }
        // Agresti and Caffo's extra win and loss keep a few battles from looking certain.
        let variance = |rate: Moments| {
            let count = rate.count as f64 + 2.0;
            let share = (rate.sum as f64 + 1.0) / count;
            share * (1.0 - share) / count
        };
        let weight = group.count as f64 * others.count as f64 / (group.count + others.count) as f64;
        self.weight += weight;
        self.difference += weight * (group.mean() - others.mean());
        self.variance += weight * weight * (variance(group) + variance(others));
    }

    /// With its interval. `None` if no stratum had both groups.
    pub(super) fn difference(&self) -> Option<(f64, [f64; 2])> {
        let difference = self.difference / self.weight;
        let margin = Z * self.variance.sqrt() / self.weight;
        (self.weight > 0.0).then_some((difference, [difference - margin, difference + margin]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: &[i64]) -> Moments {
        let mut moments = Moments::default();
        for &value in values.iter() {
            moments.add(value);
        }
        moments
    }

    #[test]
    fn a_group_that_is_mostly_in_the_easy_stratum_gets_no_credit_for_that() {
        let mut pooled = Stratified::default();
        pooled.add(of(&[1, 1, 1, 0].repeat(9)), of(&[1, 1, 1, 0]));
        pooled.add(of(&[1, 0, 0, 0]), of(&[1, 0, 0, 0].repeat(9)));
        let (difference, [low, high]) = pooled.difference().unwrap();
        assert_eq!(difference, 0.0);
        assert!(low < -0.2 && high > 0.2);
    }

    #[test]
    fn a_few_battles_prove_nothing() {
        let rounded = |interval: [f64; 2]| interval.map(|bound| (bound * 100.0).round() / 100.0);
        assert_eq!(rounded(of(&[1]).paired_rate_interval()), [-0.51, 1.0]);
        assert_eq!(of(&[33]).mean_interval(), [f64::NEG_INFINITY, f64::INFINITY]);
        assert_eq!(rounded(of(&[1, 3]).mean_interval()), [-10.71, 14.71]);
        assert_eq!(rounded(of(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]).mean_interval()), [3.33, 7.67]);
    }
}
