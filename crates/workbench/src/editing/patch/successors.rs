//! What each thing of an old bundle has become in a new one.

use std::collections::BTreeMap;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Bundle, Definition, FormerNames};
use cardwave_runtime::VARIABLE;

use super::Edition;
use crate::editing::mentions::{STAT, declares};

pub(super) struct Successors<'a> {
    pub(super) new: &'a Edition<'a>,
    by_id: BTreeMap<(&'a str, &'a str), &'a Definition>,
}

impl<'a> Successors<'a> {
    pub(super) fn new(new: &'a Edition<'a>) -> Self {
        let mut by_id = BTreeMap::new();
        // As in a save, a present id wins over a former one.
        for definition in &new.bundle.definitions {
            by_id.extend(
                definition.former_ids().iter().map(|id| ((definition.kind().as_str(), &**id), definition)),
            );
        }
        by_id.extend(new.bundle.definitions.iter().map(|it| ((it.kind().as_str(), it.id()), it)));
        Self { new, by_id }
    }

    pub(super) fn find(&self, kind: DefinitionKind, id: &str) -> Option<&'a Definition> {
        self.by_id.get(&(kind.as_str(), id)).copied()
    }

    pub(super) fn of(&self, old: &Definition) -> Option<&'a Definition> {
        self.find(old.kind(), old.id())
    }

    /// `None` unless the kind is one of definition.
    pub(super) fn of_id(&self, kind: &str, id: &str) -> Option<&'a str> {
        self.by_id.get(&(kind, id)).map(|definition| definition.id())
    }

    fn has(&self, kind: &str, name: &str) -> bool {
        let schema = self.new.checker.schema();
        if kind == VARIABLE {
            schema.find_variable(name).is_some()
        } else {
            schema.names.find(kind, name).is_some()
        }
    }

    /// Whether the project, or any definition that declares a battle variable, has it last.
    pub(super) fn is_lasting(&self, name: &str) -> bool {
        let bundle = self.new.bundle;
        let ticked = bundle.definitions.iter().flat_map(Definition::lasting);
        ticked.chain(&bundle.project.lasting).any(|it| it == name)
    }

    /// What any definition, or the project, has renamed a variable or stat to.
    fn renamed(&self, kind: &str, name: &str) -> Option<&'a str> {
        let bundle = self.new.bundle;
        let tables =
            bundle.definitions.iter().map(Definition::former_names).chain([&bundle.project.former_names]);
        tables.filter_map(|names| names.get(name)).map(String::as_str).find(|now| self.has(kind, now))
    }

    /// What the project as a whole calls a variable or stat now. `None` if it has gone.
    pub(super) fn of_shared<'n>(&self, kind: &str, name: &'n str) -> Option<&'n str>
    where
        'a: 'n,
    {
        if self.has(kind, name) { Some(name) } else { self.renamed(kind, name) }
    }

    /// The new name of a variable or stat that `user` mentions, if it has another. `heir` is that one's successor.
    pub(super) fn of_part(
        &self,
        user: &Definition,
        heir: Option<&'a Definition>,
        kind: &str,
        name: &str,
    ) -> Option<&'a str> {
        if ![VARIABLE, STAT].contains(&kind)
            || (kind == VARIABLE && user.graph().variables.contains_key(name))
        {
            return None;
        }
        let own = heir.filter(|_| declares(user, kind, name)).and_then(|heir| renamed_in(heir, kind, name));

        own.or_else(|| if self.has(kind, name) { None } else { self.renamed(kind, name) })
    }
}

/// What a definition now calls a part that it no longer has under this name.
pub(super) fn renamed_in<'a>(definition: &'a Definition, kind: &str, name: &str) -> Option<&'a str> {
    let now = definition.former_names().get(name).filter(|now| declares(definition, kind, now));
    now.filter(|_| !declares(definition, kind, name)).map(String::as_str)
}

/// Gives the new bundle every former id and name that the old one knew, whatever has been tidied away since.
pub(super) fn inherit_names(old: &Edition<'_>, new: &mut Bundle) {
    inherit(&old.bundle.project.former_names, &mut new.project.former_names);
    let heirs: Vec<_> = {
        let edition = Edition::of(new);
        let successors = Successors::new(&edition);
        old.live().filter_map(|old| Some((old, successors.of(old)?.id().to_owned()))).collect()
    };
    let mut by_id: BTreeMap<_, _> =
        new.definitions.iter_mut().map(|it| ((it.kind(), it.id().to_owned()), it)).collect();
    for (old, id) in heirs {
        let Some(heir) = by_id.get_mut(&(old.kind(), id.clone())) else { continue };
        inherit(old.former_names(), heir.former_names_mut());
        // Its ids are given to it again in order, since fingerprints go by the first.
        let mut ids =
            old.former_ids().iter().cloned().chain([old.id().to_owned()]).chain(heir.former_ids().to_vec());
        heir.set_id(&ids.next().unwrap_or_default(), false);
        for later in ids.chain([id]) {
            heir.set_id(&later, true);
        }
    }
}

fn inherit(old: &FormerNames, new: &mut FormerNames) {
    let mut all = old.clone();
    for now in all.values_mut() {
        if let Some(later) = new.get(now) {
            now.clone_from(later);
        }
    }
    all.extend(std::mem::take(new));
    *new = all;
}
