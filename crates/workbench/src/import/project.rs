//! Bringing imported definitions into a project, without replacing anything unasked.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use cardwave_battle::authoring::{Definition, Project};

use super::lists::is_stock;
use super::{Fault, ImportError, Imported, Options, Remark, translate};
use crate::editing::{Body, DocId, SaveError, Version, Workspace, home_of};
use crate::platform::{FileError, Platform, has_extension};
use crate::project::{CopyError, OpenError, ProjectFiles, SETTINGS_FILE, list_files, stand_in};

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

/// Imports a file into an open project, as one step.
pub fn import_file(
    workspace: &mut Workspace,
    file: &Path,
    options: &Options,
) -> Result<ImportReport, ImportFailure> {
    let all: Vec<_> = workspace.definitions().map(|(_, definition)| &**definition).collect();
    let text = workspace.store().read_text(file)?;
    let tasks = &*workspace.platform().tasks;
    let imported =
        translate(tasks, &file.to_string_lossy(), &text, options, &workspace.settings(), Some(&all))?;
    Ok(take_in(workspace, imported, options.overwrite))
}

/// Whether a definition can be replaced with nothing of the designer's lost.
fn is_safe_to_replace(workspace: &Workspace, id: DocId, old: &Definition, new: &Definition) -> bool {
    // A new list adds a trigger to the rules, and takes nothing from them.
    let only_extends = matches!(old, Definition::Rules(_))
        && !workspace.has_typed_comments(id)
        && old.graph().nodes.iter().all(|(id, node)| new.graph().nodes.get(id) == Some(node));
    is_stock(old) || only_extends
}

fn take_in(workspace: &mut Workspace, imported: Imported, overwrite: bool) -> ImportReport {
    let key = |definition: &Definition| (definition.kind(), definition.id().to_owned());
    let existing = workspace.documents().filter_map(|(id, version)| {
        let key = match &version.body {
            Body::Broken { text, .. } => key(&stand_in(text)?),
            other => key(other.definition()?),
        };
        Some((key, (id, version.clone())))
    });
    let existing: BTreeMap<_, _> = existing.collect();
    let mut free_path = workspace.path_finder();
    let mut report = ImportReport { remarks: imported.remarks, ..ImportReport::default() };
    let mut changes = Vec::new();
    for new in imported.definitions {
        let (id, path) = match existing.get(&key(&new)) {
            None => (workspace.reserve(), free_path(home_of(&new))),
            Some((id, version)) => {
                // A file that is broken has no definition to compare.
                let old = version.body.definition();
                report.remarks.extend(old.and_then(|old| other_name(old, &new)));
                if old.is_some_and(|old| **old == new) {
                    report.unchanged += 1;
                    continue;
                }
                if !overwrite && !old.is_some_and(|old| is_safe_to_replace(workspace, *id, old, &new)) {
                    report.kept.push(format!("{} {}", new.kind(), new.id()));
                    continue;
                }
                (*id, version.path.clone())
            }
        };
        report.written.push(id);
        changes.push((id, Some(Version { path, body: Body::Definition(Arc::new(new)) })));
    }
    workspace.commit("Import", None, changes);
    report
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
            fix: "check that this is the right file".to_owned(),
        },
        is_error: false,
    })
}

/// Imports a file into a folder, which becomes a project with the plugin's rules if it is none yet.
pub fn import_into(
    platform: &Platform,
    folder: &Path,
    file: &Path,
    options: &Options,
) -> Result<ImportReport, ImportFailure> {
    let store = &*platform.store;
    if store.exists(&folder.join(SETTINGS_FILE)) {
        let mut workspace = Workspace::new(ProjectFiles::open(platform, folder)?);
        let report = import_file(&mut workspace, file, options)?;
        workspace.save()?;
        return Ok(report);
    }
    let has_definitions =
        || Ok::<_, OpenError>(list_files(store, folder)?.iter().any(|path| has_extension(path, "ron")));
    if store.exists(folder) && (!store.is_folder(folder) || has_definitions()?) {
        return Err(SaveError::from(CopyError::Occupied(folder.to_owned())).into());
    }
    let project = Project::new(&store.resolve(folder).file_name().unwrap_or_default().to_string_lossy());
    let text = store.read_text(file)?;
    let imported = translate(&*platform.tasks, &file.to_string_lossy(), &text, options, &project, None)?;
    let mut workspace = Workspace::new(ProjectFiles::unwritten(platform, folder, project));
    let report = take_in(&mut workspace, imported, false);
    // Half a project would be taken for a whole one by the next try, and so never get its rules.
    let contents = workspace.documents().map(|(_, it)| (it.path.clone(), it.body.text().into_bytes()));
    store.write_together(folder, &contents.collect::<Vec<_>>())?;
    Ok(report)
}
