//! Every unit's zones, and moving cards between them.

use cardwave_runtime::{Entity, Name, rarely};

use super::Mark;
use super::pile::Pile;
use crate::tables::names::FIELD;

/// Every unit's zones, top card first. Buffers outlive a battle, so that the next does not allocate.
#[derive(Debug, Default)]
pub(crate) struct Piles {
    /// A unit's zones stand together. Those of units that are not there are empty.
    all: Vec<Pile>,
    zones: usize,
    /// All from this place on are empty. Summons come late and seldom hold cards, so most can be passed over.
    used: usize,
}

impl Clone for Piles {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), zones: self.zones, used: self.used }
    }

    fn clone_from(&mut self, source: &Self) {
        self.zones = source.zones;
        if self.all.len() < source.all.len() {
            self.all.resize_with(source.all.len(), Pile::default);
        }
        let (shared, spare) = self.all.split_at_mut(source.used);
        for (pile, original) in shared.iter_mut().zip(&source.all) {
            pile.clear();
            if !original.is_empty() {
                pile.extend_from_slice(original);
            }
        }
        for pile in &mut spare[..self.used.saturating_sub(source.used)] {
            pile.clear();
        }
        self.used = source.used;
    }
}

impl Piles {
    pub(crate) fn reset(&mut self, zones: usize) {
        self.zones = zones;
        for pile in &mut self.all[..std::mem::take(&mut self.used)] {
            pile.clear();
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, unit: u32, zone: Name) -> &[Entity] {
        self.index(unit, zone)
            .and_then(|index| self.all.get(index))
            .map_or_else(|| rarely(&[][..]), |pile| &**pile)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, unit: u32, zone: Name) -> Option<&mut Pile> {
        let index = self.index(unit, zone)?;
        let pile = self.all.get_mut(index)?;
        self.used = self.used.max(index - zone.index() + self.zones);
        Some(pile)
    }

    #[inline(always)]
    fn pair(&mut self, unit: u32, from: Name, to: Name) -> Option<[&mut Pile; 2]> {
        if from == to {
            return None;
        }
        let indices = [self.index(unit, from)?, self.index(unit, to)?];
        self.all.get_disjoint_mut(indices).ok()
    }

    /// Makes sure that so many units have their zones.
    pub(crate) fn provide(&mut self, units: usize) {
        self.all.resize_with(self.all.len().max(units * self.zones), Pile::default);
    }

    #[inline(always)]
    fn index(&self, unit: u32, zone: Name) -> Option<usize> {
        // The first test is free where the zone is a constant.
        if zone.index() > FIELD.index() && zone.index() >= self.zones {
            return rarely(None);
        }
        usize::try_from(u64::from(unit) * self.zones as u64 + zone.index() as u64).ok()
    }
}

impl super::EntityData {
    #[inline(always)]
    fn arrive_in(&mut self, zone: Name) {
        self.zone = zone;
        self.moves = self.moves.wrapping_add(1);
        self.mark = Mark::None;
    }
}

impl super::BattleState {
    #[inline(always)]
    pub(crate) fn pile(&self, unit: Entity, zone: Name) -> &[Entity] {
        self.piles.get(self.entity(unit).unit, zone)
    }

    /// A unit's zones in the order of their names, or none of them if it has never held a card.
    #[inline(always)]
    pub(crate) fn piles_of(&self, unit: Entity) -> &[Pile] {
        let zones = self.piles.zones as u64;
        let first = u64::from(self.entity(unit).unit) * zones;
        if first + zones > self.piles.used as u64 {
            return &[];
        }
        &self.piles.all[first as usize..(first + zones) as usize]
    }

    #[inline(always)]
    pub(crate) fn pile_mut(&mut self, unit: Entity, zone: Name) -> Option<&mut Pile> {
        self.piles.get_mut(self.entity(unit).unit, zone)
    }

    /// Moves up to `most` cards from the top of a zone to the bottom of another, until that holds `capacity`.
    /// `unit` is their unit's place in the table. Returns how many moved.
    #[inline(always)]
    pub(crate) fn transfer(
        &mut self,
        unit: u32,
        (from, to): (Name, Name),
        most: usize,
        capacity: usize,
    ) -> usize {
        let Some([source, destination]) = self.piles.pair(unit, from, to) else { return 0 };
        let count = most.min(source.len()).min(capacity.saturating_sub(destination.len()));
        let entities = &mut self.entities[..];
        let cards = &source[..count];
        for &card in cards {
            entities[card.index()].arrive_in(to);
        }
        match *cards {
            [] => return 0,
            // A call to copy so few would cost more than the copying.
            [card] => destination.push(card),
            [first, second] => {
                destination.push(first);
                destination.push(second);
            }
            _ => destination.extend_from_slice(cards),
        }
        source.remove_top(count);
        count
    }

    /// Moves one card in the same way. False if it is not in that zone, or the other is full.
    #[inline(always)]
    pub(crate) fn transfer_card(
        &mut self,
        unit: u32,
        (from, to): (Name, Name),
        card: Entity,
        capacity: usize,
    ) -> bool {
        let Some([source, destination]) = self.piles.pair(unit, from, to) else { return false };
        let is_full = capacity != usize::MAX && destination.len() >= capacity;
        if is_full || !source.take_from_few(card) {
            return false;
        }
        destination.push(card);
        self.entities[card.index()].arrive_in(to);
        true
    }

    /// Puts a card that is in no zone at the bottom of one. False if there is no such card or zone.
    #[inline(always)]
    pub(crate) fn add_card(&mut self, unit: Entity, zone: Name, card: Entity) -> bool {
        let unit = self.entity(unit).unit;
        let (Some(data), Some(pile)) = (self.entities.get_mut(card.index()), self.piles.get_mut(unit, zone))
        else {
            return false;
        };
        pile.push(card);
        data.arrive_in(zone);
        true
    }

    /// Marks a card as shown, until it moves or is shuffled.
    pub(crate) fn show(&mut self, card: Entity, mark: Mark) {
        self.turn.may_have_shown_cards = true;
        self.change(card, |data| data.mark = mark);
    }

    pub(crate) fn shuffle(&mut self, unit: Entity, zone: Name) {
        if self.pile(unit, zone).is_empty() {
            return;
        }
        let Some(pile) = self.piles.get_mut(self.entity(unit).unit, zone) else { return };
        self.dice.shuffles.shuffle(&mut pile[..]);
        if self.turn.may_have_shown_cards {
            for card in pile.iter() {
                let mark = &mut self.entities[card.index()].mark;
                if *mark != Mark::FaceDown {
                    *mark = Mark::None;
                }
            }
        }
    }
}
