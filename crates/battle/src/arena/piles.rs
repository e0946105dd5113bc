use cardwave_runtime::rarely;
use cardwave_runtime::{Entity, Name};

/// Every unit's zones, top card first. Buffers outlive a battle, so that the next does not allocate.
#[derive(Debug, Default)]
pub(crate) struct Piles {
    /// A unit's zones stand together. Those of units that are not there are empty.
    all: Vec<Vec<Entity>>,
    zones: usize,
}

impl Clone for Piles {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), zones: self.zones }
    }

    fn clone_from(&mut self, source: &Self) {
        self.zones = source.zones;
        if self.all.len() < source.all.len() {
            self.all.resize_with(source.all.len(), Vec::new);
        }
        let (shared, spare) = self.all.split_at_mut(source.all.len());
        for (pile, original) in shared.iter_mut().zip(&source.all) {
            pile.clear();
            if !original.is_empty() {
                pile.extend_from_slice(original);
            }
        }
        spare.iter_mut().for_each(Vec::clear);
    }
}

impl Piles {
    pub(crate) fn reset(&mut self, zones: usize) {
        self.zones = zones;
        self.all.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub(super) fn get(&self, unit: u32, zone: Name) -> &[Entity] {
        self.index(unit, zone)
            .and_then(|index| self.all.get(index))
            .map_or_else(|| rarely(&[][..]), Vec::as_slice)
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, unit: u32, zone: Name) -> Option<&mut Vec<Entity>> {
        let index = self.index(unit, zone)?;
        self.all.get_mut(index)
    }

    /// Makes sure that so many units have their zones.
    pub(crate) fn provide(&mut self, units: usize) {
        self.all.resize_with(self.all.len().max(units * self.zones), Vec::new);
    }

    #[inline(always)]
    fn index(&self, unit: u32, zone: Name) -> Option<usize> {
        (zone.index() < self.zones)
            .then(|| usize::try_from(u64::from(unit) * self.zones as u64 + zone.index() as u64).ok())?
    }
}

impl super::Arena {
    #[inline(always)]
    pub(crate) fn pile(&self, unit: Entity, zone: Name) -> &[Entity] {
        self.piles.get(self.thing(unit).unit, zone)
    }

    #[inline(always)]
    pub(crate) fn pile_mut(&mut self, unit: Entity, zone: Name) -> Option<&mut Vec<Entity>> {
        self.piles.get_mut(self.thing(unit).unit, zone)
    }

    /// Moves `count` cards from `first` on to the bottom of another zone of the same unit.
    #[inline(always)]
    pub(crate) fn transfer(&mut self, unit: Entity, (from, to): (Name, Name), first: usize, count: usize) {
        let unit = self.thing(unit).unit;
        let (Some(from_index), Some(to_index)) = (self.piles.index(unit, from), self.piles.index(unit, to))
        else {
            return;
        };
        let Ok([source, destination]) = self.piles.all.get_disjoint_mut([from_index, to_index]) else {
            return;
        };
        let things = &mut self.things[..];
        for &card in &source[first..first + count] {
            let thing = &mut things[card.index()];
            (thing.zone, thing.moves, thing.marked) = (to, thing.moves.wrapping_add(1), false);
        }
        match source[first..first + count] {
            [card] => destination.push(card),
            ref cards => destination.extend_from_slice(cards),
        }
        match &mut source[first..] {
            rest if rest.len() <= count => {}
            // A card from a hand, for which a call to copy the rest would cost more than the copying.
            [gap, next] if count == 1 => *gap = *next,
            rest => rest.copy_within(count.., 0),
        }
        source.truncate(source.len() - count);
    }

    pub(crate) fn shuffle(&mut self, unit: Entity, zone: Name) {
        let Some(pile) = self.piles.get_mut(self.thing(unit).unit, zone) else { return };
        self.dice.shuffles.shuffle(pile);
        for card in pile.iter() {
            self.things[card.index()].marked = false;
        }
    }
}
