//! Making, copying, deleting and renaming definitions.

use std::path::PathBuf;
use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Definition, id_fault};

use super::{Body, DocId, Refused, Version, Workspace};

/// Where a new definition's file goes.
pub(crate) fn home_of(definition: &Definition) -> PathBuf {
    let folder = match definition.kind() {
        DefinitionKind::Status => "statuses".to_owned(),
        DefinitionKind::Rules => "rules".to_owned(),
        kind => format!("{kind}s"),
    };
    PathBuf::from(folder).join(file_name(definition.id()))
}

/// A name that begins with a dot would be a hidden file.
fn file_name(id: &str) -> String {
    format!("{}{id}.ron", if id.starts_with('.') { "_" } else { "" })
}

/// `Double Cut!` gives `double_cut`.
pub fn id_from_name(name: &str) -> String {
    let lower = name.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<_> =
        lower.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").chars().take(60).collect()
}

impl Workspace {
    /// Why an id cannot be given to a definition of this kind.
    pub fn check_id(&self, kind: DefinitionKind, id: &str) -> Result<(), Refused> {
        let taken = || self.find(kind, id).map(|_| format!("another {kind} has the id {id:?}"));
        id_fault(id).or_else(taken).map_or(Ok(()), |fault| Err(Refused(fault)))
    }

    /// `wanted`, or else that with a number.
    pub fn free_id(&self, kind: DefinitionKind, wanted: &str) -> String {
        let stem = if wanted.is_empty() { kind.as_str() } else { wanted };
        let mut ids = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
        ids.find(|id| self.find(kind, id).is_none()).unwrap_or_default()
    }

    pub fn create(&mut self, definition: Definition) -> Result<DocId, Refused> {
        self.check_id(definition.kind(), definition.id())?;
        let id = self.reserve();
        let mut changes = vec![(id, Some(self.new_version(definition)))];
        changes.extend(self.keeping_the_rules(changes[0].1.as_ref()));
        self.commit("Create", None, changes);
        Ok(id)
    }

    /// Replaces some definitions, and adds those that have no document, as one step.
    pub fn put_definitions(
        &mut self,
        label: &str,
        definitions: impl IntoIterator<Item = (Option<DocId>, Definition)>,
    ) {
        let mut free_path = self.path_finder();
        let mut changes = Vec::new();
        for (id, definition) in definitions {
            let id = id.unwrap_or_else(|| self.reserve());
            let path = self.version(id).map_or_else(|| free_path(home_of(&definition)), |it| it.path.clone());
            changes.push((id, Some(Version { path, body: Body::Definition(Arc::new(definition)) })));
        }
        self.commit(label, None, changes);
    }

    pub fn duplicate(&mut self, id: DocId) -> Result<DocId, Refused> {
        let mut copy = Definition::clone(
            self.definition(id).ok_or(Refused("only a definition can be duplicated".to_owned()))?,
        );
        let name = format!("{} Copy", copy.title());
        copy.set_id(&self.free_id(copy.kind(), &format!("{}_copy", copy.id())), false);
        *copy.words_mut().0 = name;
        self.create(copy)
    }

    pub fn delete(&mut self, id: DocId) {
        if id != self.settings_id {
            self.commit("Delete", None, vec![(id, None)]);
        }
    }

    /// Gives a definition another id, and changes every reference to it, in one step.
    pub fn rename(&mut self, id: DocId, new_id: &str, name: &str) -> Result<(), Refused> {
        let (Some(old), Some(version)) = (self.definition(id).cloned(), self.version(id)) else {
            return Ok(());
        };
        let mut path = version.path.clone();
        let mut changes = Vec::new();
        if new_id != old.id() {
            self.check_id(old.kind(), new_id)?;
            if path.file_stem().is_some_and(|stem| stem == old.id()) && !new_id.eq_ignore_ascii_case(old.id())
            {
                path = self.free_path(path.with_file_name(file_name(new_id)));
            }
            changes = self.redirected(old.kind(), old.id(), new_id);
        }
        let own =
            changes.iter().position(|(other, _)| *other == id).and_then(|place| changes.remove(place).1);
        let mut renamed =
            Definition::clone(own.as_ref().and_then(|own| own.body.definition()).unwrap_or(&old));
        // Only an id that has been on disk can be in a player's save.
        renamed.set_id(new_id, self.documents.get(id).is_some_and(|document| document.saved.is_some()));
        name.clone_into(renamed.words_mut().0);
        changes.insert(0, (id, Some(Version { path, body: Body::Definition(Arc::new(renamed)) })));
        self.commit("Rename", None, changes);
        Ok(())
    }

    pub(super) fn new_version(&self, mut definition: Definition) -> Version {
        definition.tidy();
        Version { path: self.free_path(home_of(&definition)), body: Body::Definition(Arc::new(definition)) }
    }

    /// A second set of rules needs the project to name the one in force, which stays the first.
    fn keeping_the_rules(&self, added: Option<&Version>) -> Option<(DocId, Option<Version>)> {
        added?.body.definition().filter(|added| added.kind() == DefinitionKind::Rules)?;
        let (_, first) =
            self.definitions().find(|(_, definition)| definition.kind() == DefinitionKind::Rules)?;
        let Version { path, body: Body::Settings(settings) } = self.version(self.settings_id)? else {
            return None;
        };
        let mut settings = Some(settings).filter(|settings| settings.rules.is_empty())?.clone();
        first.id().clone_into(&mut Arc::make_mut(&mut settings).rules);
        Some((self.settings_id, Some(Version { path: path.clone(), body: Body::Settings(settings) })))
    }
}
