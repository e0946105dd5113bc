use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardwave_battle::authoring::{Bundle, Definition, Project};
use cardwave_runtime::format::locate;
use cardwave_runtime::{Code, Place, Problem};
use rayon::prelude::*;

use super::{Home, ProjectFiles, SETTINGS_FILE, SourceFile};
use crate::files::{self, FileError};

/// Files in one project.
const MOST_FILES: usize = 200_000;

/// A path that holds no project.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("there is no project at {}", .0.display())]
    Missing(PathBuf),
    #[error("{} is not a project: it has no {SETTINGS_FILE}. `cardwave new` makes one", .0.display())]
    NoSettings(PathBuf),
    #[error("{} is a single definition or a save. Give a project's folder, or an exported bundle", .0.display())]
    NotABundle(PathBuf),
    #[error("{} has more than {MOST_FILES} files", .0.display())]
    TooLarge(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
}

impl ProjectFiles {
    /// Reads a project's folder, its `project.ron`, or a bundle.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        if path.is_dir() {
            Self::open_folder(path)
        } else if !path.exists() {
            Err(OpenError::Missing(path.to_owned()))
        } else {
            Self::open_file(path)
        }
    }

    /// The starter project that the tools carry.
    pub fn starter() -> Self {
        let built_in = cardwave_samples::starter();
        let paths = built_in.iter().map(|(path, _)| path.to_path_buf()).collect();
        Self::gather(Home::BuiltIn, paths, |wanted| {
            let bytes = built_in.iter().find(|(path, _)| *path == wanted).map_or(&[][..], |file| file.1);
            files::decode(bytes).map_err(|cause| cause.to_string())
        })
    }

    /// A project with no definitions, which is yet to be written to its folder.
    pub(crate) fn unwritten(folder: &Path, settings: Project) -> Self {
        Self::gather(Home::Folder(folder.to_owned()), Vec::new(), |_| Ok(settings.to_ron()))
    }

    fn open_folder(folder: &Path) -> Result<Self, OpenError> {
        if !folder.join(SETTINGS_FILE).exists() {
            return Err(OpenError::NoSettings(folder.to_owned()));
        }
        Ok(Self::gather(Home::Folder(folder.to_owned()), list_files(folder)?, |path| {
            read_inside(folder, path)
        }))
    }

    fn open_file(file: &Path) -> Result<Self, OpenError> {
        let text: Arc<str> = files::read_text(file)?.into();
        if file.file_name().is_some_and(|name| name == SETTINGS_FILE) && first_word(&text) != "Bundle" {
            let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
            return Self::open_folder(folder.unwrap_or(Path::new(".")));
        }
        if ["Card", "Status", "Unit", "Function", "Rules", "Encounter", "Catalogue", "Save"]
            .contains(&first_word(&text))
        {
            return Err(OpenError::NotABundle(file.to_owned()));
        }
        let path = PathBuf::from(file.file_name().unwrap_or_default());
        let (read, within, definitions) = match Bundle::from_text(&text) {
            Ok(bundle) => (Ok(bundle.project), Bundle::path_to(None), bundle.definitions),
            Err(problem) => (Err(problem), Vec::new(), Vec::new()),
        };
        let definitions = definitions.into_iter().enumerate().map(|(index, definition)| SourceFile {
            path: path.clone(),
            text: text.clone(),
            within: Bundle::path_to(Some(index)),
            read: Ok(definition),
        });
        Ok(Self {
            home: Home::Bundle(file.to_owned()),
            definitions: definitions.collect(),
            settings: SourceFile { path, text, within, read },
            scenarios: Vec::new(),
        })
    }

    fn gather(
        home: Home,
        mut paths: Vec<PathBuf>,
        read: impl Fn(&Path) -> Result<String, String> + Sync,
    ) -> Self {
        paths.sort_by_cached_key(|path| files::portable(path));
        let settings = Path::new(SETTINGS_FILE);
        let definitions = paths
            .par_iter()
            .filter(|path| has_extension(path, "ron") && *path != settings)
            .filter_map(|path| SourceFile::of_definition(path, read(path)));
        Self {
            home,
            settings: SourceFile::new(settings, read(settings), Project::from_ron),
            definitions: definitions.collect(),
            scenarios: paths.iter().filter(|path| has_extension(path, "scenario")).cloned().collect(),
        }
    }
}

impl<T> SourceFile<T> {
    fn new(path: &Path, text: Result<String, String>, parse: fn(&str) -> Result<T, Box<Problem>>) -> Self {
        let read = match &text {
            Ok(text) => parse(text),
            Err(cause) => {
                let message = format!("this file cannot be read: {cause}");
                Err(Problem::new(Code::Unreadable, Place::Offset(0), message, "mend or remove the file")
                    .into())
            }
        };
        Self { path: path.to_owned(), text: text.unwrap_or_default().into(), within: Vec::new(), read }
    }
}

impl SourceFile<Definition> {
    /// Reads one file of a project. `None` if it is no definition.
    pub(crate) fn read_definition(folder: &Path, path: &Path) -> Option<Self> {
        has_extension(path, "ron").then(|| Self::of_definition(path, read_inside(folder, path)))?
    }

    /// Saves and bundles may lie in a project's folder without being part of it.
    fn of_definition(path: &Path, text: Result<String, String>) -> Option<Self> {
        let is_output = text.as_ref().is_ok_and(|text| matches!(first_word(text), "Save" | "Bundle"));
        (!is_output).then(|| Self::new(path, text, Definition::from_ron))
    }
}

fn first_word(text: &str) -> &str {
    &text[locate(text, &[], &Place::field(&[]))]
}

pub(crate) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub(crate) fn read_inside(folder: &Path, path: &Path) -> Result<String, String> {
    let full = folder.join(path);
    if full.is_symlink() && !files::is_inside(&full, folder) {
        return Err("it is a link to something outside the project".to_owned());
    }
    if full.exists() && !full.is_file() {
        return Err("it is not a plain file".to_owned());
    }
    files::read_text(&full)
        .map_err(|(FileError::Read { cause, .. } | FileError::Write { cause, .. })| cause.to_string())
}

/// A project's files, from its folder. Hidden ones, and other projects inside it, are left out.
pub(crate) fn list_files(folder: &Path) -> Result<Vec<PathBuf>, OpenError> {
    list_at_most(MOST_FILES, folder)
}

fn list_at_most(most: usize, folder: &Path) -> Result<Vec<PathBuf>, OpenError> {
    let belongs = |entry: &walkdir::DirEntry| {
        let is_project = entry.file_type().is_dir() && entry.path().join(SETTINGS_FILE).exists();
        entry.depth() == 0 || !(entry.file_name().to_string_lossy().starts_with('.') || is_project)
    };
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(folder).into_iter().filter_entry(belongs) {
        let entry = entry.map_err(|error| FileError::Read {
            path: error.path().unwrap_or(folder).to_owned(),
            cause: error.into(),
        })?;
        if entry.file_type().is_dir() {
            continue;
        }
        if paths.len() == most {
            return Err(OpenError::TooLarge(folder.to_owned()));
        }
        let Ok(path) = entry.path().strip_prefix(folder) else { continue };
        // Where case is ignored, the settings are opened under their usual name however the disk spells it.
        let is_settings = path.as_os_str().eq_ignore_ascii_case(SETTINGS_FILE)
            && files::resolved(entry.path()) == files::resolved(&folder.join(SETTINGS_FILE));
        paths.push(if is_settings { SETTINGS_FILE.into() } else { path.to_owned() });
    }
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_counts_files_and_not_folders() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a/one", "a/two", "three"] {
            files::write_whole(&folder.path().join(name), b"").unwrap();
        }
        for name in ["0", "b", "z"] {
            std::fs::create_dir(folder.path().join(name)).unwrap();
        }
        assert_eq!(list_at_most(3, folder.path()).unwrap().len(), 3);
        assert!(matches!(list_at_most(2, folder.path()), Err(OpenError::TooLarge(_))));
    }
}
