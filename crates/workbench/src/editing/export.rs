//! Writing a bundle for a game, with its pictures if it goes into a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cardwave_battle::authoring::{Bundle, Definition, Project};
use cardwave_runtime::Code;

use super::{Body, Consequence, Patch, PatchError, Workspace};
use crate::platform::{FileError, Store};
use crate::project::{Home, Output, is_json, picture, write_output};
use crate::words::{self, Compilation};

/// Why no bundle was written.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("the project has errors; fix those in the Problems list first")]
    HasErrors,
    #[error("the game could not load this bundle: it has nodes that only the sandbox has")]
    SandboxOnly,
    #[error("{} is one of the project's own files", .0.display())]
    OwnFile(PathBuf),
    #[error(transparent)]
    Patch(#[from] PatchError),
    #[error(transparent)]
    File(#[from] FileError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BundleFormat {
    Ron,
    Json,
}

/// Where a bundle goes, and how.
#[derive(Clone, Debug, Default)]
pub struct Export {
    /// A file, or else a folder for the bundle and its pictures: one that is there, or a path that ends in a slash.
    pub output: PathBuf,
    /// By the file's name, unless it is given.
    pub format: Option<BundleFormat>,
    /// The bundle or folder whose saves go on in this one.
    pub after: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Exported {
    pub bundle: PathBuf,
    pub pictures: usize,
    /// How many definitions stayed out for being unfinished.
    pub unfinished: usize,
    /// Each picture that could not go with it, and why.
    pub left_out: Vec<String>,
    /// What changes for old saves.
    pub warnings: Vec<Consequence>,
}

const RON_NAME: &str = "cards.ron";
const JSON_NAME: &str = "cards.json";

impl Export {
    pub fn to(output: &Path) -> Self {
        Self { output: output.to_owned(), ..Self::default() }
    }

    fn is_to_folder(&self, store: &dyn Store) -> bool {
        store.is_folder(&self.output) || self.output.to_string_lossy().ends_with(std::path::is_separator)
    }

    /// The file that the bundle itself goes in.
    pub fn bundle_path(&self, store: &dyn Store) -> PathBuf {
        match (self.is_to_folder(store), self.format) {
            (false, _) => self.output.clone(),
            (true, Some(BundleFormat::Json)) => self.output.join(JSON_NAME),
            (true, _) => self.output.join(RON_NAME),
        }
    }

    fn release(&self, store: &dyn Store) -> Option<PathBuf> {
        let after = self.after.as_ref()?;
        let inside = [RON_NAME, JSON_NAME].map(|name| after.join(name));
        Some(inside.into_iter().find(|file| store.is_file(file)).unwrap_or_else(|| after.clone()))
    }

    /// Writes nothing unless the project is sound. `sources` are its own files, from its folder.
    pub fn write<'a>(
        &self,
        store: &dyn Store,
        home: &Home,
        (project, definitions): (&Project, &[&Definition]),
        sources: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Exported, ExportError> {
        let Compilation { content, findings, .. } =
            words::compile(project, definitions, &home.language_files(store));
        let content = content.ok_or(ExportError::HasErrors)?;
        if findings.iter().any(|finding| finding.problem.code == Code::SandboxOnly) {
            return Err(ExportError::SandboxOnly);
        }
        let path = self.bundle_path(store);
        if let Home::Folder(folder) = home
            && store.is_file(&path)
            && sources.into_iter().any(|source| store.is_inside(&path, &folder.join(source)))
        {
            return Err(ExportError::OwnFile(path));
        }
        let release = self.release(store);
        let Patch { bundle, warnings } = Patch::of(store, content.bundle().clone(), release.as_deref())?;
        let is_json = self.format.map_or(is_json(&path), |format| format == BundleFormat::Json);
        let unfinished = definitions.iter().filter(|it| it.is_unfinished()).count();
        let mut exported = Exported { bundle: path, unfinished, pictures: 0, left_out: Vec::new(), warnings };
        // The pictures go first, so that a game which watches the bundle finds them there.
        if self.is_to_folder(store) {
            self.copy_pictures(store, home, &bundle, &mut exported)?;
        }
        let text = if is_json { bundle.to_json() } else { bundle.to_ron() };
        write_output(store, &exported.bundle, Output::Bundle, &text)?;
        Ok(exported)
    }

    fn copy_pictures(
        &self,
        store: &dyn Store,
        home: &Home,
        bundle: &Bundle,
        exported: &mut Exported,
    ) -> Result<(), FileError> {
        let retired = bundle.project.earlier.retired.iter().filter(|it| !it.is_replaced());
        let definitions = bundle.definitions.iter().chain(retired.map(|it| &it.definition));
        let named = definitions.filter_map(|it| Some(it.entity_fields()?.art)).filter(|art| !art.is_empty());
        for art in BTreeSet::from_iter(named) {
            let copy = self.output.join(art);
            let read = if store.is_inside(&copy, &self.output) {
                picture::read(store, home, art)
            } else {
                Err(picture::PictureError::Outside)
            };
            match read {
                Ok(bytes) => {
                    // Engines import a picture again whenever it is written.
                    if store.read(&copy).ok().as_ref() != Some(&bytes) {
                        store.write(&copy, &bytes)?;
                    }
                    exported.pictures += 1;
                }
                Err(error) => exported.left_out.push(format!("{art} {error}")),
            }
        }
        Ok(())
    }
}

impl Workspace {
    /// Exports the project as it stands, saved or not.
    pub fn export(&self, export: &Export) -> Result<Exported, ExportError> {
        if self.documents().any(|(_, version)| matches!(version.body, Body::Broken { .. })) {
            return Err(ExportError::HasErrors);
        }
        let definitions: Vec<_> = self.definitions().map(|(_, definition)| &**definition).collect();
        let sources = self.documents().map(|(_, version)| version.path.as_path());
        export.write(self.store(), &self.home, (&self.settings(), &definitions), sources)
    }
}
