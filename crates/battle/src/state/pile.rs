//! The cards of one zone. Working near either end costs the same however many there are.

use std::ops::{Deref, DerefMut};

use cardwave_runtime::Entity;

/// Up to so many cards, it is not worth finding out which end is nearer.
const SHORT: usize = 128;
/// A gap of so many slots is never worth closing.
const IDLE_SLOTS: usize = 16;

/// Reads as a slice, top card first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pile {
    slots: Vec<Entity>,
    /// The slots before this are a gap.
    top: usize,
}

impl Deref for Pile {
    type Target = [Entity];

    #[inline(always)]
    fn deref(&self) -> &[Entity] {
        &self.slots[self.top..]
    }
}

impl DerefMut for Pile {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Entity] {
        &mut self.slots[self.top..]
    }
}

impl Pile {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.slots.clear();
        self.top = 0;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, card: Entity) {
        self.slots.push(card);
    }

    #[inline]
    pub(crate) fn extend(&mut self, cards: impl Iterator<Item = Entity>) {
        self.slots.extend(cards);
    }

    #[inline(always)]
    pub(super) fn extend_from_slice(&mut self, cards: &[Entity]) {
        self.slots.extend_from_slice(cards);
    }

    #[inline(never)]
    pub(crate) fn insert(&mut self, place: usize, card: Entity) {
        let size = self.len();
        if size <= SHORT || place >= size / 2 {
            return self.slots.insert(self.top + place, card);
        }
        if self.top == 0 {
            self.slots.splice(..0, std::iter::repeat_n(Entity::NONE, size));
            self.top = size;
        }
        self.top -= 1;
        self.copy_within(1..=place, 0);
        self[place] = card;
    }

    /// Takes a card out. False if it is not here.
    #[inline(always)]
    pub(crate) fn take(&mut self, card: Entity) -> bool {
        if self.slots.len() > SHORT {
            return self.take_from_long(card);
        }
        let Some(place) = self.iter().position(|&other| other == card) else { return false };
        self.slots.remove(self.top + place);
        true
    }

    /// The same, but quicker for a pile of a few cards, such as a hand. It closes the gap as it looks.
    #[inline(always)]
    pub(super) fn take_from_few(&mut self, card: Entity) -> bool {
        if self.top != 0 || self.slots.len() > SHORT {
            return self.take_from_long(card);
        }
        let Some(mut lifted) = self.slots.pop() else { return false };
        let mut above = self.slots.iter_mut().rev();
        while lifted != card {
            let Some(slot) = above.next() else {
                self.insert(0, lifted);
                return false;
            };
            std::mem::swap(slot, &mut lifted);
        }
        true
    }

    #[cold]
    fn take_from_long(&mut self, card: Entity) -> bool {
        let Some(place) = place_in(self, card) else { return false };
        if place < self.len() / 2 {
            self.copy_within(..place, 1);
            self.remove_top(1);
        } else {
            self.slots.remove(self.top + place);
        }
        true
    }

    /// Takes so many cards off the top. It must have them.
    #[inline(always)]
    pub(super) fn remove_top(&mut self, count: usize) {
        self.top += count;
        let left = self.slots.len() - self.top;
        if left == 0 {
            self.clear();
        } else if self.top > 2 * left + IDLE_SLOTS {
            self.close_gap();
        }
    }

    /// Cards that leave at the top and come back at the bottom must not make the buffer grow for ever.
    #[cold]
    fn close_gap(&mut self) {
        self.slots.drain(..self.top);
        self.top = 0;
    }
}

/// A card's place in a pile. It looks from both ends, where cards come and go.
pub(crate) fn place_in(pile: &[Entity], card: Entity) -> Option<usize> {
    let size = pile.len();
    let mut from_both_ends = (0..size.div_ceil(2)).flat_map(|depth| [depth, size - 1 - depth]);
    from_both_ends.find(|&place| pile[place] == card)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::{Dice, Stream};

    #[test]
    fn a_pile_holds_what_a_plain_list_would() {
        let mut dice = Dice::new(1, Stream::Shuffles);
        let mut pile = Pile::default();
        let mut list = Vec::new();
        let mut longest = 0;
        for step in 0..60_000 {
            let card = Entity::from_index(step);
            let place = [0, list.len(), dice.below(list.len() + 1)][dice.below(3)];
            // It grows and shrinks by turns, through the size at which it changes its ways.
            let is_growing = step / 3_000 % 2 == 0;
            let take = [Pile::take, Pile::take_from_few][dice.below(2)];
            match dice.below(if is_growing { 8 } else { 3 }) {
                0 => {
                    let count = dice.below(4).min(list.len());
                    pile.remove_top(count);
                    list.drain(..count);
                }
                1 if !list.is_empty() => assert!(take(&mut pile, list.remove(place.min(list.len() - 1)))),
                1 => assert!(!take(&mut pile, Entity::NONE)),
                2 if !is_growing => assert!(!take(&mut pile, card)),
                2 => {
                    pile.push(card);
                    list.push(card);
                }
                _ => {
                    pile.insert(place, card);
                    list.insert(place, card);
                }
            }
            assert_eq!(*pile, *list, "at step {step}");
            longest = longest.max(list.len());
        }
        assert!(longest > 4 * SHORT);
    }

    #[test]
    fn cycling_a_long_pile_does_not_grow_its_buffer() {
        let mut pile = Pile::default();
        pile.extend((0..1_000).map(Entity::from_index));
        for _ in 0..50_000 {
            let card = pile[0];
            pile.remove_top(1);
            pile.push(card);
        }
        assert!(pile.slots.len() <= 3_000 + IDLE_SLOTS && pile.len() == 1_000);
    }
}
