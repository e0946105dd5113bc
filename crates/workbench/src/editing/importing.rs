//! Bringing imported definitions into a project, without replacing anything unasked.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use cardwave_battle::authoring::{Definition, Project};

use super::definitions::home_of;
use super::{Body, DocId, SaveError, Version, Workspace};
use crate::files::{self, FileError};
use crate::import::{Fault, ImportError, Imported, Options, Remark, is_stock, translate};
use crate::project::{
    CopyError, OpenError, ProjectFiles, SETTINGS_FILE, has_extension, list_files, stand_in,
};

#[derive(Debug, Default)]
pub struct ImportReport {
    pub written: Vec<DocId>,
    /// Those that were there already, just as they would be imported.
    pub unchanged: usize,
    /// The kind and id of each that is there already and differs.
    pub kept: Vec<String>,
    pub remarks: Vec<Remark>,
}

impl ImportReport {
    pub fn is_clean(&self) -> bool {
        self.kept.is_empty() && self.remarks.iter().all(|remark| !remark.is_error)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ImportFailure {
    #[error(transparent)]
    Content(#[from] ImportError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Save(#[from] SaveError),
}

impl Workspace {
    /// Imports a file as one step.
    pub fn import(&mut self, file: &Path, options: &Options) -> Result<ImportReport, ImportFailure> {
        let all: Vec<_> = self.definitions().map(|(_, definition)| &**definition).collect();
        let imported = translate(
            (&file.to_string_lossy(), &files::read_text(file)?),
            options,
            &self.settings(),
            Some(&all),
        )?;
        Ok(self.take_imported(imported, options.overwrite))
    }

    /// A new list adds a trigger to the rules, and takes nothing from them.
    fn only_extends(&self, id: DocId, old: &Definition, new: &Definition) -> bool {
        let has_comments = self.documents[&id]
            .saved
            .as_ref()
            .is_some_and(|saved| cardwave_runtime::tooling::has_comments(&saved.text));
        matches!(old, Definition::Rules(_))
            && !has_comments
            && old.graph().nodes.iter().all(|(id, node)| new.graph().nodes.get(id) == Some(node))
    }

    fn take_imported(&mut self, imported: Imported, overwrite: bool) -> ImportReport {
        let key = |definition: &Definition| (definition.kind(), definition.id().to_owned());
        let existing = self.documents().filter_map(|(id, version)| {
            let key = match &version.body {
                Body::Broken { text, .. } => key(&stand_in(text)?),
                other => key(other.definition()?),
            };
            Some((key, (id, version.clone())))
        });
        let (existing, mut free_path): (BTreeMap<_, _>, _) = (existing.collect(), self.path_finder());
        let mut report = ImportReport { remarks: imported.remarks, ..ImportReport::default() };
        let mut changes = Vec::new();
        for definition in imported.definitions {
            let old = existing.get(&key(&definition)).and_then(|(_, old)| old.body.definition());
            report.remarks.extend(old.and_then(|old| other_name(old, &definition)));
            let (id, path) =
                match existing.get(&key(&definition)).map(|(id, old)| (*id, old, old.body.definition())) {
                    None => (self.reserve(), free_path(home_of(&definition))),
                    Some((.., Some(old))) if **old == definition => {
                        report.unchanged += 1;
                        continue;
                    }
                    Some((id, version, old))
                        if overwrite
                            || old.is_some_and(|old| {
                                is_stock(old) || self.only_extends(id, old, &definition)
                            }) =>
                    {
                        (id, version.path.clone())
                    }
                    Some(_) => {
                        report.kept.push(format!("{} {}", definition.kind(), definition.id()));
                        continue;
                    }
                };
            report.written.push(id);
            changes.push((id, Some(Version { path, body: Body::Definition(Arc::new(definition)) })));
        }
        self.commit("Import", None, changes);
        report
    }
}

/// A warning for a card whose id is that of a card with another name, as when the file is from another game.
fn other_name(old: &Definition, new: &Definition) -> Option<Remark> {
    if !matches!(new, Definition::Card(_)) || old.title().to_lowercase() == new.title().to_lowercase() {
        return None;
    }
    Some(Remark {
        definition: new.id().to_owned(),
        place: "name".to_owned(),
        text: new.title().to_owned(),
        fault: Fault {
            message: format!("in the project, this id was the card {:?}", old.title()),
            mend: "check that this is the right file".to_owned(),
        },
        is_error: false,
    })
}

/// Imports a file into a folder, which becomes a project with the plugin's rules if it is none yet.
pub fn import_into(folder: &Path, file: &Path, options: &Options) -> Result<ImportReport, ImportFailure> {
    if folder.join(SETTINGS_FILE).exists() {
        let mut workspace = Workspace::new(ProjectFiles::open(folder)?);
        let report = workspace.import(file, options)?;
        workspace.save()?;
        return Ok(report);
    }
    if folder.exists()
        && (!folder.is_dir() || list_files(folder)?.iter().any(|path| has_extension(path, "ron")))
    {
        return Err(SaveError::from(CopyError::Occupied(folder.to_owned())).into());
    }
    let project = Project::new(&files::resolved(folder).file_name().unwrap_or_default().to_string_lossy());
    let imported = translate((&file.to_string_lossy(), &files::read_text(file)?), options, &project, None)?;
    let mut workspace = Workspace::new(ProjectFiles::unwritten(folder, project));
    let report = workspace.take_imported(imported, false);
    // Half a project would be taken for a whole one by the next try, and so never get its rules.
    let contents = workspace.documents().map(|(_, it)| (it.path.clone(), it.body.text().into_bytes()));
    files::write_together(folder, &contents.collect::<Vec<_>>())?;
    Ok(report)
}
