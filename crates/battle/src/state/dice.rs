//! Seeded random numbers.

/// What a random number is for. Each purpose has a sequence of its own, so that a change to one
/// card does not move the shuffles or the enemies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stream {
    /// The order of cards in zones.
    Shuffles,
    /// Units' starting HP, and the rolls of enemies' own graphs.
    Enemies,
    /// The rolls of all other graphs.
    Effects,
    /// The host's own, such as a bot's. A battle never rolls it.
    Bots,
}

/// A seeded generator that gives the same numbers on every platform and in every version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dice(pub(crate) cardwave_runtime::Dice);

impl Dice {
    /// The start of one stream of a seed.
    pub fn new(seed: u64, stream: Stream) -> Self {
        Self(cardwave_runtime::Dice::new(seed ^ (stream as u64).wrapping_mul(0xd1b5_4a32_d192_ed03)))
    }

    /// A number from 0 up to, but not including, `count`; 0 if that is 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.0.below(count)
    }
}

/// The dice that play rolls.
#[derive(Clone, Debug)]
pub(crate) struct Streams {
    pub(crate) shuffles: cardwave_runtime::Dice,
    pub(crate) enemies: cardwave_runtime::Dice,
    pub(crate) effects: cardwave_runtime::Dice,
}

impl Streams {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            shuffles: Dice::new(seed, Stream::Shuffles).0,
            enemies: Dice::new(seed, Stream::Enemies).0,
            effects: Dice::new(seed, Stream::Effects).0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Saves and recordings depend on these. They come from a separate implementation of SplitMix64 and xoshiro256++.
    #[test]
    fn sequences_are_pinned() {
        let mut dice = Dice::new(7, Stream::Shuffles).0;
        assert_eq!([(); 5].map(|()| dice.below(100)), [5, 17, 71, 42, 96]);
        assert_eq!([(); 5].map(|()| dice.between(-3, 3)), [0, 2, -1, 3, -3]);
        let mut cards = [0, 1, 2, 3, 4, 5, 6, 7];
        dice.shuffle(&mut cards);
        assert_eq!(cards, [3, 2, 5, 6, 7, 4, 1, 0]);
        assert_eq!(Dice::new(7, Stream::Enemies).below(1_000_000), 938_689);
    }

    #[test]
    fn the_widest_and_emptiest_ranges_work() {
        let mut dice = Dice::new(1, Stream::Effects).0;
        assert_eq!((dice.below(0), dice.between(5, 2)), (0, 5));
        assert_ne!(dice.between(i64::MIN, i64::MAX), dice.between(i64::MIN, i64::MAX));
    }
}
