use std::path::{Path, PathBuf};

use cardwave_battle::Content;
use cardwave_battle::authoring::Bundle;

use super::{Body, Consequence, Patch, PatchError, Workspace};
use crate::platform::FileError;
use crate::project::{Home, Output, is_json, write_output};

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

impl Workspace {
    /// Writes a bundle of the project as it stands, saved or not. Saves from the bundle `after` go on in it, with the
    /// consequences that this returns.
    pub fn export(&self, path: &Path, after: Option<&Path>) -> Result<Vec<Consequence>, ExportError> {
        let definitions: Vec<_> = self.definitions().map(|(_, definition)| &**definition).collect();
        let is_broken = self.documents().any(|(_, version)| matches!(version.body, Body::Broken { .. }));
        let (content, findings) = Content::compile(&self.settings(), &definitions);
        if is_broken || content.is_none() {
            return Err(ExportError::HasErrors);
        }
        if findings.iter().any(|finding| finding.problem.code == cardwave_runtime::Code::SandboxOnly) {
            return Err(ExportError::SandboxOnly);
        }
        if let Home::Folder(folder) = &self.home
            && self.store().is_file(path)
            && self.documents().any(|(_, version)| self.store().is_inside(path, &folder.join(&version.path)))
        {
            return Err(ExportError::OwnFile(path.to_owned()));
        }
        let Patch { bundle, warnings } =
            Patch::of(self.store(), Bundle::new(&self.settings(), &definitions), after)?;
        let text = if is_json(path) { bundle.to_json() } else { bundle.to_ron() };
        write_output(self.store(), path, Output::Bundle, &text)?;
        Ok(warnings)
    }
}
