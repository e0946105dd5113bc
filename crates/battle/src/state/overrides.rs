//! The stats and tags in which entities differ from their definitions.

use cardwave_runtime::{AsWord, Entity, Name};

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
    /// The [`key_of`] each, which is quicker to search.
    keys: Vec<u64>,
    /// A Bloom filter of the keys, in [`MARK_WORDS`] words or none. Most lookups find nothing, and end here.
    marks: Vec<u64>,
}

cardwave_runtime::clone_by_fields!(impl for Overrides { ; sorted, keys, marks });

const MARK_WORDS: usize = 32;

/// Keys sort as entities and properties do.
#[inline(always)]
fn key_of(entity: Entity, property: Property) -> u64 {
    let (kind, name) = match property {
        Property::Stat(name) => (0, name),
        Property::Tag(name) => (1, name),
        Property::LastKnown(name) => (2, name),
        Property::LastTag(name) => (3, name),
    };
    (entity.to_word() as u64) << 32 | kind << 30 | name.to_word() as u64
}

/// A word of the marks, and a bit in it.
#[inline(always)]
fn mark(key: u64) -> (usize, u64) {
    let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 53) as usize / 64, 1 << (hash >> 53 & 63))
}

impl Overrides {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }

    /// Turns off the short cuts that count on there being none.
    pub(crate) fn assume_some(&mut self) {
        self.marks.resize(MARK_WORDS, 0);
    }

    /// Oldest entity first.
    pub(crate) fn all(&self) -> &[(Entity, Property, i64)] {
        &self.sorted
    }

    #[inline(always)]
    pub(crate) fn get(&self, entity: Entity, key: Property) -> Option<i64> {
        let key = key_of(entity, key);
        let (word, bit) = mark(key);
        if self.marks.get(word)? & bit == 0 {
            return None;
        }
        self.find(key).ok().map(|place| self.sorted[place].2)
    }

    /// Each that an entity has, with a number that stands for its property.
    pub(crate) fn of(&self, entity: Entity) -> impl Iterator<Item = (u64, i64)> {
        let start = self.sorted.partition_point(|own| own.0 < entity);
        let own = self.sorted[start..].iter().take_while(move |own| own.0 == entity);
        own.map(|&(_, property, value)| (key_of(Entity::NONE, property), value))
    }

    /// Whether an entity has a tag, or last had it, if that is not as printed.
    #[inline]
    pub(crate) fn tag(&self, entity: Entity, tag: Name) -> Option<i64> {
        self.get(entity, Property::LastTag(tag)).or_else(|| self.get(entity, Property::Tag(tag)))
    }

    pub(crate) fn set(&mut self, entity: Entity, property: Property, value: i64) {
        let key = key_of(entity, property);
        let (word, bit) = mark(key);
        self.assume_some();
        self.marks[word] |= bit;
        match self.find(key) {
            Ok(place) => self.sorted[place].2 = value,
            Err(place) => {
                self.sorted.insert(place, (entity, property, value));
                self.keys.insert(place, key);
            }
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
        self.keys.drain(start..end);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.sorted.clear();
        self.keys.clear();
        self.marks.clear();
    }

    #[inline(never)]
    fn find(&self, key: u64) -> Result<usize, usize> {
        self.keys.binary_search(&key)
    }
}

impl FromIterator<(Entity, Property, i64)> for Overrides {
    fn from_iter<I: IntoIterator<Item = (Entity, Property, i64)>>(all: I) -> Self {
        let mut sorted = Vec::from_iter(all);
        sorted.sort_unstable();
        let mut overrides = Self::default();
        for (entity, key, value) in sorted {
            overrides.set(entity, key, value);
        }
        overrides
    }
}
