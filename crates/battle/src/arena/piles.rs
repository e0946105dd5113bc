use cardwave_runtime::{Entity, Name};

/// Every unit's zones, top card first. Buffers outlive a battle, so that the next does not allocate.
#[derive(Debug, Default)]
pub(crate) struct Piles {
    /// A unit's zones stand together. Those past the end are empty.
    all: Vec<Vec<Entity>>,
    zones: usize,
}

impl Clone for Piles {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), zones: self.zones }
    }

    fn clone_from(&mut self, source: &Self) {
        self.zones = source.zones;
        self.all.resize_with(self.all.len().max(source.all.len()), Vec::new);
        let (shared, spare) = self.all.split_at_mut(source.all.len());
        shared.clone_from_slice(&source.all);
        spare.iter_mut().for_each(Vec::clear);
    }
}

impl Piles {
    pub(crate) fn reset(&mut self, zones: usize) {
        self.zones = zones;
        self.all.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    pub(super) fn get(&self, unit: u32, zone: Name) -> &[Entity] {
        self.index(unit, zone).and_then(|index| self.all.get(index)).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(super) fn get_mut(&mut self, unit: u32, zone: Name) -> Option<&mut Vec<Entity>> {
        let index = self.index(unit, zone)?;
        if index >= self.all.len() {
            self.all.resize_with(index + 1, Vec::new);
        }
        self.all.get_mut(index)
    }

    #[inline]
    fn index(&self, unit: u32, zone: Name) -> Option<usize> {
        (unit != u32::MAX && zone.index() < self.zones).then(|| unit as usize * self.zones + zone.index())
    }
}

impl super::Arena {
    #[inline]
    pub(crate) fn pile(&self, unit: Entity, zone: Name) -> &[Entity] {
        self.piles.get(self.thing(unit).unit, zone)
    }

    #[inline]
    pub(crate) fn pile_mut(&mut self, unit: Entity, zone: Name) -> Option<&mut Vec<Entity>> {
        self.piles.get_mut(self.thing(unit).unit, zone)
    }

    pub(crate) fn shuffle(&mut self, unit: Entity, zone: Name) {
        let Some(pile) = self.piles.get_mut(self.thing(unit).unit, zone) else { return };
        self.dice.shuffles.shuffle(pile);
        for card in pile.iter() {
            self.things[card.index()].marked = false;
        }
    }
}
