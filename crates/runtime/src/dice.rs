//! Seeded random numbers.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// A seeded generator that gives the same numbers on every platform and in every version. Save it with the world.
///
/// Ranges and shuffles are written here because rand changes its own between versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// The start of a seed's sequence.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A number from 0 up to, but not including, `count`; 0 if that is 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.scaled(count as u128) as usize
    }

    /// A number from `low` to `high`, both included; `low` if that is the larger.
    #[inline]
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let span = if high > low { u128::from(high.abs_diff(low)) + 1 } else { 1 };
        low.wrapping_add_unsigned(self.scaled(span))
    }

    /// A seed for dice of their own.
    #[inline]
    pub fn next_seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Puts the items in an order, of which each is as likely as any other.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        // A copy can stay in registers.
        let mut dice = self.clone();
        let mut unplaced = items;
        while let [rest @ .., last] = unplaced
            && !rest.is_empty()
        {
            if let Some(picked) = rest.get_mut(dice.below(rest.len() + 1)) {
                std::mem::swap(picked, last);
            }
            unplaced = rest;
        }
        *self = dice;
    }

    /// The bias is at most `span` in 2⁶⁴, and unlike rejection this always ends.
    #[inline]
    fn scaled(&mut self, span: u128) -> u64 {
        ((u128::from(self.0.next_u64()) * span) >> 64) as u64
    }
}
