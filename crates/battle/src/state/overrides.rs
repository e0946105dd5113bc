//! The stats and tags in which entities differ from their definitions.

use cardwave_runtime::{Entity, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Property {
    Stat(Name),
    Tag(Name),
    /// What modifiers made a stat when its unit departed.
    LastKnown(Name),
    /// The same for a tag.
    LastTag(Name),
}

#[derive(Debug, Default)]
pub(crate) struct Overrides {
    sorted: Vec<(Entity, Property, i64)>,
    /// The [`mark`] of each. Most lookups find nothing, and end here.
    marks: u64,
}

cardwave_runtime::clone_by_fields!(impl for Overrides { marks; sorted });

#[inline(always)]
fn mark(entity: Entity, key: Property) -> u64 {
    let (Property::Stat(name) | Property::Tag(name) | Property::LastKnown(name) | Property::LastTag(name)) =
        key;
    1 << (name.index().wrapping_mul(9).wrapping_add(entity.index()) % 64)
}

impl Overrides {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.marks == 0
    }

    /// Turns off the short cuts that count on there being none.
    pub(crate) fn assume_some(&mut self) {
        self.marks |= 1;
    }

    /// Oldest entity first.
    pub(crate) fn all(&self) -> &[(Entity, Property, i64)] {
        &self.sorted
    }

    #[inline(always)]
    pub(crate) fn get(&self, entity: Entity, key: Property) -> Option<i64> {
        if self.is_empty() || self.marks & mark(entity, key) == 0 {
            return None;
        }
        self.find(entity, key).ok().map(|place| self.sorted[place].2)
    }

    /// Whether an entity has a tag, or last had it, if that is not as printed.
    #[inline]
    pub(crate) fn tag(&self, entity: Entity, tag: Name) -> Option<i64> {
        self.get(entity, Property::LastTag(tag)).or_else(|| self.get(entity, Property::Tag(tag)))
    }

    pub(crate) fn set(&mut self, entity: Entity, key: Property, value: i64) {
        self.marks |= mark(entity, key);
        match self.find(entity, key) {
            Ok(place) => self.sorted[place].2 = value,
            Err(place) => self.sorted.insert(place, (entity, key, value)),
        }
    }

    /// `copy` is newer than `original`, so its overrides sort after those.
    pub(crate) fn inherit(&mut self, original: Entity, copy: Entity) {
        let start = self.sorted.partition_point(|own| own.0 < original);
        for place in start..self.sorted.partition_point(|own| own.0 <= original) {
            let (_, key, value) = self.sorted[place];
            if !matches!(key, Property::LastKnown(_) | Property::LastTag(_)) {
                self.set(copy, key, value);
            }
        }
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        let start = self.sorted.partition_point(|own| own.0 < entity);
        let end = self.sorted.partition_point(|own| own.0 <= entity);
        self.sorted.drain(start..end);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.sorted.clear();
        self.marks = 0;
    }

    #[inline(never)]
    fn find(&self, entity: Entity, key: Property) -> Result<usize, usize> {
        self.sorted.binary_search_by_key(&(entity, key), |own| (own.0, own.1))
    }
}

impl FromIterator<(Entity, Property, i64)> for Overrides {
    fn from_iter<I: IntoIterator<Item = (Entity, Property, i64)>>(all: I) -> Self {
        let mut sorted = Vec::from_iter(all);
        sorted.sort_unstable();
        Self { marks: sorted.iter().fold(0, |marks, own| marks | mark(own.0, own.1)), sorted }
    }
}
