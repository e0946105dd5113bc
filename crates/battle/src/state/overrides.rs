//! The stats and tags in which entities differ from their definitions.

use cardwave_runtime::{AsWord, Entity, Name, limits};

use crate::tables::names::{SHARED_BIT, bit_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Property {
    Stat(Name),
    Tag(Name),
    /// What modifiers made a stat when its unit departed.
    LastKnown(Name),
    /// The same for a tag.
    LastTag(Name),
    /// Whether it had a tag when On Tag Changed last looked, with modifiers.
    HeardTag(Name),
    /// A card that was attached to a unit when that departed, or the former self of one that has left its bearer.
    LastAttachment(Entity),
}

#[derive(Debug, Default)]
pub(crate) struct Overrides {
    sorted: Vec<(Entity, Property, i64)>,
    /// The [`key_of`] each, which is quicker to search.
    keys: Vec<u64>,
    /// By entity, as far as the last that has any. Most lookups end here.
    summaries: Vec<Summary>,
}

cardwave_runtime::clone_by_fields!(impl for Overrides { ; sorted, keys, summaries });

/// Which properties one entity overrides, with the [bit of](bit_of) each name.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    stats: u64,
    /// Present or last.
    tags: u64,
    /// Those of `tags` that it has.
    held_tags: u64,
    last_known: u64,
}

impl Summary {
    #[inline(always)]
    fn may_have(&self, property: Property) -> bool {
        match property {
            Property::Stat(name) => self.stats & bit_of(name) != 0,
            Property::Tag(name) => self.tags & bit_of(name) != 0,
            Property::LastKnown(name) | Property::LastTag(name) | Property::HeardTag(name) => {
                self.last_known & bit_of(name) != 0
            }
            Property::LastAttachment(_) => true,
        }
    }
}

/// Keys sort as entities and properties do.
#[inline(always)]
fn key_of(entity: Entity, property: Property) -> u64 {
    let (kind, which) = match property {
        Property::Stat(name) => (0, name.to_word()),
        Property::Tag(name) => (1, name.to_word()),
        Property::LastKnown(name) => (2, name.to_word()),
        Property::LastTag(name) => (3, name.to_word()),
        Property::HeardTag(name) => (4, name.to_word()),
        Property::LastAttachment(card) => (5, card.to_word()),
    };
    (entity.to_word() as u64) << 32 | kind << 29 | which as u64
}

impl Overrides {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.summaries.is_empty()
    }

    /// Turns off the short cuts that count on there being none.
    pub(crate) fn assume_some(&mut self) {
        self.provide(1);
    }

    /// Oldest entity first.
    pub(crate) fn all(&self) -> &[(Entity, Property, i64)] {
        &self.sorted
    }

    #[inline(always)]
    pub(crate) fn get(&self, entity: Entity, property: Property) -> Option<i64> {
        if !self.summaries.get(entity.index())?.may_have(property) {
            return None;
        }
        self.find(key_of(entity, property)).ok().map(|place| self.sorted[place].2)
    }

    /// Each that an entity has, with a number that stands for its property.
    pub(crate) fn of(&self, entity: Entity) -> impl Iterator<Item = (u64, i64)> {
        let start = self.sorted.partition_point(|own| own.0 < entity);
        let own = self.sorted[start..].iter().take_while(move |own| own.0 == entity);
        own.map(|&(_, property, value)| (key_of(Entity::NONE, property), value))
    }

    /// Whether an entity has a tag, or last had it, if that is not as printed.
    #[inline(always)]
    pub(crate) fn tag(&self, entity: Entity, tag: Name) -> Option<bool> {
        let summary = self.summaries.get(entity.index())?;
        match summary.tags & bit_of(tag) {
            0 => None,
            SHARED_BIT => self.search_tag(entity, tag),
            bit => Some(summary.held_tags & bit != 0),
        }
    }

    /// The bits of the tags in which an entity may differ from its definition.
    #[inline(always)]
    pub(crate) fn tag_bits(&self, entity: Entity) -> u64 {
        self.summaries.get(entity.index()).map_or(0, |summary| summary.tags)
    }

    #[cold]
    fn search_tag(&self, entity: Entity, tag: Name) -> Option<bool> {
        let own = self.get(entity, Property::LastTag(tag)).or_else(|| self.get(entity, Property::Tag(tag)));
        own.map(|has| has != 0)
    }

    pub(crate) fn set(&mut self, entity: Entity, property: Property, value: i64) {
        let key = key_of(entity, property);
        match self.find(key) {
            Ok(place) if self.sorted[place].2 == value => return,
            Ok(place) => self.sorted[place].2 = value,
            Err(place) => {
                self.sorted.insert(place, (entity, property, value));
                self.keys.insert(place, key);
            }
        }
        // A damaged save can name any entity, and is refused only once this has been built.
        if entity.index() < limits::ENTITIES {
            self.summarise(entity, property, value);
        }
    }

    #[inline(always)]
    fn summarise(&mut self, entity: Entity, property: Property, mut value: i64) {
        if let Property::Tag(tag) = property {
            value = self.get(entity, Property::LastTag(tag)).unwrap_or(value);
        }
        self.provide(entity.index() + 1);
        let summary = &mut self.summaries[entity.index()];
        match property {
            Property::Stat(name) => summary.stats |= bit_of(name),
            Property::LastKnown(name) | Property::LastTag(name) | Property::HeardTag(name) => {
                summary.last_known |= bit_of(name)
            }
            Property::Tag(_) | Property::LastAttachment(_) => {}
        }
        if let Property::Tag(tag) | Property::LastTag(tag) = property {
            summary.tags |= bit_of(tag);
            summary.held_tags &= !bit_of(tag);
            if value != 0 {
                summary.held_tags |= bit_of(tag);
            }
        }
    }

    /// Makes sure that so many entities have a summary.
    fn provide(&mut self, entities: usize) {
        if self.summaries.len() < entities {
            self.summaries.resize(entities, Summary::default());
        }
    }

    pub(crate) fn inherit(&mut self, original: Entity, copy: Entity) {
        for nth in 0.. {
            // Those that an older copy gains sort before the original's, and move them.
            let start = self.sorted.partition_point(|own| own.0 < original);
            let Some(&(_, key, value)) = self.sorted.get(start + nth).filter(|own| own.0 == original) else {
                break;
            };
            if !matches!(key, Property::LastKnown(_) | Property::LastTag(_) | Property::LastAttachment(_)) {
                self.set(copy, key, value);
            }
        }
    }

    pub(crate) fn last_attachments(&self, unit: Entity) -> impl Iterator<Item = Entity> {
        let start = self.sorted.partition_point(|own| own.0 < unit);
        self.sorted[start..].iter().take_while(move |own| own.0 == unit).filter_map(|own| match own.1 {
            Property::LastAttachment(card) => Some(card),
            _ => None,
        })
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        let start = self.sorted.partition_point(|own| own.0 < entity);
        let end = self.sorted.partition_point(|own| own.0 <= entity);
        self.sorted.drain(start..end);
        self.keys.drain(start..end);
        if let Some(summary) = self.summaries.get_mut(entity.index()) {
            *summary = Summary::default();
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.sorted.clear();
        self.keys.clear();
        self.summaries.clear();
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::state::{Dice, Stream};

    #[test]
    fn lookups_agree_with_a_plain_map_on_both_sides_of_the_shared_bit() {
        let mut dice = Dice::new(1, Stream::Effects);
        let mut overrides = Overrides::default();
        let mut map = BTreeMap::new();
        let kinds =
            [Property::Stat, Property::Tag, Property::LastKnown, Property::LastTag, Property::HeardTag];
        let names = [0, 1, 62, 63, 64, 127, 200].map(Name::from_index);
        for _ in 0..5_000 {
            let entity = Entity::from_index(dice.below(3));
            if dice.below(10) == 0 {
                overrides.forget(entity);
                map.retain(|&(own, _), _| own != entity);
            } else {
                let property = kinds[dice.below(kinds.len())](names[dice.below(names.len())]);
                let value = dice.below(2) as i64;
                overrides.set(entity, property, value);
                map.insert((entity, property), value);
            }
            let known = |property| map.get(&(entity, property)).copied();
            for name in names {
                for property in kinds.map(|kind| kind(name)) {
                    assert_eq!(overrides.get(entity, property), known(property));
                }
                let tag = known(Property::LastTag(name)).or(known(Property::Tag(name)));
                assert_eq!(overrides.tag(entity, name), tag.map(|has| has != 0));
            }
        }
    }
}
