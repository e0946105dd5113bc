use std::collections::BTreeMap;
use std::sync::OnceLock;

use indexmap::{IndexMap, IndexSet};

use super::Name;
use crate::speller::Speller;

/// Every name that graphs may mention, by kind. Compiling turns each into a [`Name`].
#[derive(Clone, Debug, Default)]
pub struct Names {
    kinds: BTreeMap<String, Namespace>,
}

#[derive(Clone, Debug, Default)]
struct Namespace {
    names: IndexSet<String>,
    /// Oldest first.
    former: IndexMap<String, Name>,
    open: bool,
    /// Built when a name is first misspelt.
    speller: OnceLock<Speller>,
    /// For each renamed name's index, the place of its oldest id in `former`. Built when first needed.
    oldest: OnceLock<BTreeMap<usize, usize>>,
}

impl Names {
    /// Adds a name, or finds it if it is there already. A kind's names are numbered from 0 in the order added.
    /// The empty name is [`Name::NONE`].
    pub fn add(&mut self, kind: &str, name: &str) -> Name {
        if name.is_empty() {
            return Name::NONE;
        }
        let namespace = self.namespace(kind);
        namespace.speller.take();
        Name::from_index(namespace.names.insert_full(name.to_owned()).0)
    }

    /// Lets saves that use a former id find what it is called now.
    pub fn add_former(&mut self, kind: &str, former: &str, now: Name) {
        let namespace = self.namespace(kind);
        namespace.oldest.take();
        namespace.former.insert(former.to_owned(), now);
    }

    /// Lets graphs coin names of this kind just by using them.
    pub fn open(&mut self, kind: &str) {
        self.namespace(kind).open = true;
    }

    /// Whether the kind is [open](Self::open).
    pub fn is_open(&self, kind: &str) -> bool {
        self.kinds.get(kind).is_some_and(|namespace| namespace.open)
    }

    /// Finds a name by its present spelling.
    pub fn find(&self, kind: &str, name: &str) -> Option<Name> {
        self.kinds.get(kind)?.names.get_index_of(name).map(Name::from_index)
    }

    /// Finds a name from a save, which may be empty for none, or a former id.
    pub fn find_saved(&self, kind: &str, name: &str) -> Option<Name> {
        let found = self.find(kind, name).or_else(|| self.kinds.get(kind)?.former.get(name).copied());
        // A coined name that no graph mentions any more is harmless, so it loads as none.
        found.or((name.is_empty() || self.is_open(kind)).then_some(Name::NONE))
    }

    /// The name's spelling; empty for none.
    pub fn text(&self, kind: &str, name: Name) -> &str {
        let found = self.kinds.get(kind).and_then(|namespace| namespace.names.get_index(name.index()));
        found.map_or("", String::as_str)
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = &str> {
        self.kinds.keys().map(String::as_str)
    }

    /// The names of a kind, in the order added. Former ids are left out.
    pub fn all(&self, kind: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.kinds.get(kind).into_iter().flat_map(|namespace| namespace.names.iter().map(String::as_str))
    }

    /// The names of a kind that an unknown one may be a typo for.
    pub fn candidates(&self, kind: &str, unknown: &str) -> Vec<&str> {
        let Some(namespace) = self.kinds.get(kind) else { return Vec::new() };
        namespace.speller.get_or_init(|| Speller::new(self.all(kind))).candidates(unknown)
    }

    /// The id that something had before any rename.
    pub(crate) fn first_id<'a>(&'a self, kind: &str, name: &'a str) -> &'a str {
        let Some(namespace) = self.kinds.get(kind) else { return name };
        let Some(now) = self.find(kind, name) else { return name };
        let oldest = namespace.oldest.get_or_init(|| {
            let mut oldest = BTreeMap::new();
            for (place, now) in namespace.former.values().enumerate() {
                oldest.entry(now.index()).or_insert(place);
            }
            oldest
        });
        let former = oldest.get(&now.index()).and_then(|&place| namespace.former.get_index(place));
        former.map_or(name, |(first, _)| first)
    }

    fn namespace(&mut self, kind: &str) -> &mut Namespace {
        self.kinds.entry(kind.to_owned()).or_default()
    }
}
