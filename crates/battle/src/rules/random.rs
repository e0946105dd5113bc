//! Rolls that graphs make.

use cardwave_runtime::{Field, List};

use super::Wave;
use crate::state::Dice;

/// The dice of the run that is rolling.
pub(crate) fn dice<'w>(wave: &'w mut Wave<'_>) -> &'w mut Dice {
    let host = wave.field(Field::Host);
    wave.world_mut().dice_for(host)
}

/// One of `count` places, by weight; even odds if there are no weights. None if nothing has a chance.
pub(crate) fn weighted_place(wave: &mut Wave<'_>, count: usize, weights: List) -> Option<usize> {
    if weights.is_empty() {
        return (count > 0).then(|| if count == 1 { 0 } else { dice(wave).below(count) });
    }
    // Weights that add up to more than a whole number holds are all halved until they do not.
    let sum: u128 = (0..count).map(|place| wave.item::<i64>(weights, place).max(0) as u128).sum();
    let halvings = (u128::BITS - sum.leading_zeros()).saturating_sub(i64::BITS - 1);
    let weight = |wave: &Wave<'_>, place| wave.item::<i64>(weights, place).max(0) >> halvings;
    let total = if halvings == 0 { sum as i64 } else { (0..count).map(|place| weight(wave, place)).sum() };
    let mut left = dice(wave).between(1, total);
    (0..count).find(|&place| {
        left -= weight(wave, place);
        left <= 0
    })
}
