use std::path::{Path, PathBuf};

use cardwave_battle::Content;

use super::{Body, Workspace};
use crate::platform::FileError;
use crate::project::{Home, Output, write_output};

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
    File(#[from] FileError),
}

impl Workspace {
    /// Writes a bundle of the project as it stands, saved or not.
    pub fn export(&self, path: &Path) -> Result<(), ExportError> {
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
        let bundle = cardwave_battle::authoring::Bundle::new(&self.settings(), &definitions);
        Ok(write_output(
            self.store(),
            path,
            Output::Bundle,
            &if crate::project::is_json(path) { bundle.to_json() } else { bundle.to_ron() },
        )?)
    }
}
