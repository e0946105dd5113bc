use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardwave_battle::authoring::{Bundle, Definition, Project};
use cardwave_runtime::format::locate;
use cardwave_runtime::{Code, Place, Problem};

use super::{Home, ProjectFiles, SETTINGS_FILE, SourceFile, archive};
use crate::platform::{Entry, EntryKind, FileError, Platform, Store, decode, has_extension, portable};

/// Files in one project.
pub(super) const MOST_FILES: usize = 200_000;

/// How the file of each kind of definition begins.
pub(super) const DEFINITION_WORDS: [&str; 10] =
    ["Card", "Status", "Unit", "Function", "Rules", "Encounter", "Catalogue", "Relic", "Potion", "Campaign"];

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
    #[error("{} {}", .0.display(), .1)]
    Archive(PathBuf, archive::ArchiveError),
    #[error(transparent)]
    File(#[from] FileError),
}

impl ProjectFiles {
    /// Reads a project's folder, its `project.ron`, a zip of it, or a bundle.
    pub fn open(platform: &Platform, path: &Path) -> Result<Self, OpenError> {
        match platform.store.kind(path) {
            Some(EntryKind::Folder) => Self::open_folder(platform, path),
            Some(_) if archive::is_zip(path) => {
                let files = archive::read_project(&*platform.store, path)?;
                Self::open_folder(&platform.with_mounted(path, &files)?, path)
            }
            Some(_) => Self::open_file(platform, path),
            None => Err(OpenError::Missing(path.to_owned())),
        }
    }

    /// The starter project that the tools carry.
    pub fn starter(platform: &Platform) -> Self {
        let built_in = cardwave_samples::starter();
        let paths = built_in.iter().map(|(path, _)| path.to_path_buf()).collect();
        Self::gather(platform, Home::BuiltIn, paths, |wanted| {
            let bytes = built_in.iter().find(|(path, _)| *path == wanted).map_or(&[][..], |file| file.1);
            decode(bytes).map_err(|cause| cause.to_string())
        })
    }

    /// A project with no definitions, which is yet to be written to its folder.
    pub(crate) fn unwritten(platform: &Platform, folder: &Path, settings: Project) -> Self {
        Self::gather(platform, Home::Folder(folder.to_owned()), Vec::new(), |_| Ok(settings.to_ron()))
    }

    fn open_folder(platform: &Platform, folder: &Path) -> Result<Self, OpenError> {
        if !platform.store.exists(&folder.join(SETTINGS_FILE)) {
            return Err(OpenError::NoSettings(folder.to_owned()));
        }
        Ok(Self::gather(
            platform,
            Home::Folder(folder.to_owned()),
            list_files(&*platform.store, folder)?,
            |path| read_inside(&*platform.store, folder, path),
        ))
    }

    fn open_file(platform: &Platform, file: &Path) -> Result<Self, OpenError> {
        let text: Arc<str> = platform.store.read_text(file)?.into();
        if file.file_name().is_some_and(|name| name == SETTINGS_FILE) && first_word(&text) != "Bundle" {
            let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
            return Self::open_folder(platform, folder.unwrap_or(Path::new(".")));
        }
        if DEFINITION_WORDS.contains(&first_word(&text)) || first_word(&text) == "Save" {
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
            platform: platform.clone(),
            home: Home::Bundle(file.to_owned()),
            definitions: definitions.collect(),
            settings: SourceFile { path, text, within, read },
            scenarios: Vec::new(),
        })
    }

    fn gather(
        platform: &Platform,
        home: Home,
        mut paths: Vec<PathBuf>,
        read: impl Fn(&Path) -> Result<String, String> + Sync,
    ) -> Self {
        paths.sort_by_cached_key(|path| portable(path));
        let settings = Path::new(SETTINGS_FILE);
        let definition_paths: Vec<_> =
            paths.iter().filter(|path| has_extension(path, "ron") && *path != settings).collect();
        let tasks = &platform.tasks;
        let definitions =
            tasks.map(tasks.cores(), &definition_paths, |path| SourceFile::of_definition(path, read(path)));
        Self {
            platform: platform.clone(),
            home,
            settings: SourceFile::new(settings, read(settings), Project::from_ron),
            definitions: definitions.into_iter().flatten().collect(),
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
                Err(Problem::new(Code::Unreadable, Place::Offset(0), message, "fix or remove the file")
                    .into())
            }
        };
        Self { path: path.to_owned(), text: text.unwrap_or_default().into(), within: Vec::new(), read }
    }
}

impl SourceFile<Definition> {
    /// Reads one file of a project. `None` if it is no definition.
    pub(crate) fn read_definition(store: &dyn Store, folder: &Path, path: &Path) -> Option<Self> {
        has_extension(path, "ron").then(|| Self::of_definition(path, read_inside(store, folder, path)))?
    }

    /// Saves and bundles may lie in a project's folder without being part of it.
    fn of_definition(path: &Path, text: Result<String, String>) -> Option<Self> {
        let is_output = text.as_ref().is_ok_and(|text| matches!(first_word(text), "Save" | "Bundle"));
        (!is_output).then(|| Self::new(path, text, Definition::from_ron))
    }
}

pub(super) fn first_word(text: &str) -> &str {
    &text[locate(text, &[], &Place::field(&[]))]
}

pub(super) fn is_hidden(entry: &Entry) -> bool {
    entry.name.as_encoded_bytes().starts_with(b".")
}

/// The text of one of a project's files, or why it cannot be read.
pub(crate) fn read_inside(store: &dyn Store, folder: &Path, path: &Path) -> Result<String, String> {
    let full = folder.join(path);
    if store.is_link(&full) && !store.is_inside(&full, folder) {
        return Err("it is a link to something outside the project".to_owned());
    }
    if store.kind(&full).is_some_and(|kind| kind != EntryKind::File) {
        return Err("it is not a plain file".to_owned());
    }
    store.read_text(&full).map_err(|error| error.cause().to_string())
}

/// A project's files and links, from its folder. Hidden ones, and other projects inside it, are left out.
pub(crate) fn list_files(store: &dyn Store, folder: &Path) -> Result<Vec<PathBuf>, OpenError> {
    list_at_most(MOST_FILES, store, folder)
}

fn list_at_most(most: usize, store: &dyn Store, folder: &Path) -> Result<Vec<PathBuf>, OpenError> {
    let mut paths = Vec::new();
    let mut unlisted = vec![PathBuf::new()];
    while let Some(inner) = unlisted.pop() {
        let full = folder.join(&inner);
        let entries = store.list(&full).map_err(FileError::reading(&full))?;
        for entry in entries.iter().filter(|entry| !is_hidden(entry)) {
            let path = inner.join(&entry.name);
            if entry.kind != EntryKind::Folder {
                paths.push(path);
            } else if !store.exists(&folder.join(&path).join(SETTINGS_FILE)) {
                unlisted.push(path);
            }
        }
        if paths.len() > most {
            return Err(OpenError::TooLarge(folder.to_owned()));
        }
    }
    // Where case is ignored, the settings are opened under their usual name however the disk spells it.
    let is_settings = |path: &&mut PathBuf| {
        path.as_os_str().eq_ignore_ascii_case(SETTINGS_FILE)
            && store.resolve(&folder.join(path)) == store.resolve(&folder.join(SETTINGS_FILE))
    };
    if let Some(settings) = paths.iter_mut().find(is_settings) {
        *settings = SETTINGS_FILE.into();
    }
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Disk;

    #[test]
    fn the_limit_counts_files_and_not_folders() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a/one", "a/two", "three"] {
            Disk.write(&folder.path().join(name), b"").unwrap();
        }
        for name in ["0", "b", "z"] {
            std::fs::create_dir(folder.path().join(name)).unwrap();
        }
        assert_eq!(list_at_most(3, &Disk, folder.path()).unwrap().len(), 3);
        assert!(matches!(list_at_most(2, &Disk, folder.path()), Err(OpenError::TooLarge(_))));
    }
}
