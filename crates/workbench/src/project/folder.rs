//! What is wrong with a project's folder rather than with a definition: links, pictures, and the case of names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cardwave_battle::authoring::Definition;
use cardwave_runtime::{Code, Place, Problem};

use super::{list_files, picture};
use crate::platform::{Store, has_extension, portable};

/// A project's files, as one look at its folder found them.
pub struct Survey<'a> {
    store: &'a dyn Store,
    folder: &'a Path,
    /// Each path as it is spelt, under its spelling in lower case.
    paths: BTreeMap<String, Vec<String>>,
}

impl<'a> Survey<'a> {
    /// `None` if the folder cannot be listed, which opening and saving report.
    pub fn of(store: &'a dyn Store, folder: &'a Path) -> Option<Self> {
        let mut paths = BTreeMap::<_, Vec<_>>::new();
        let mut listed = list_files(store, folder).ok()?;
        listed.sort();
        for path in listed {
            let path = portable(&path);
            paths.entry(path.to_lowercase()).or_default().push(path);
        }
        Some(Self { store, folder, paths })
    }

    /// Warnings that concern the project as a whole.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for spellings in self.paths.values() {
            if let [first, second, ..] = &spellings[..] {
                let message = format!("{first} and {second} are one file on Windows and macOS");
                problems.push(Problem::new(
                    Code::Unportable,
                    Place::field(&[]),
                    message,
                    "rename one of them",
                ));
            }
            problems.extend(spellings.iter().filter_map(|path| self.unread_link(path)));
        }
        problems
    }

    /// Links to folders are not followed, so that a project reads and writes nothing outside itself.
    fn unread_link(&self, path: &str) -> Option<Problem> {
        let full = self.folder.join(path);
        // Reading a definition or a scenario reports its own link.
        let is_document = has_extension(&full, "ron") || has_extension(&full, "scenario");
        if is_document
            || !self.store.is_link(&full)
            || self.store.is_file(&full)
            || self.is_listed(&self.store.resolve(&full))
        {
            return None;
        }
        let message = if self.store.exists(&full) {
            format!("{path} is a link to a folder, so nothing in it is checked, played or exported")
        } else {
            format!("{path} is a link to something that is not there")
        };
        Some(Problem::new(
            Code::NotRead,
            Place::field(&[]),
            message,
            "put the folder itself in the link's place",
        ))
    }

    /// Whether the files of a folder are among the project's, under their own paths.
    fn is_listed(&self, real_folder: &Path) -> bool {
        let Ok(inner) = real_folder.strip_prefix(self.store.resolve(self.folder)) else { return false };
        let prefix = portable(&inner.join("")).to_lowercase();
        self.paths.range(prefix.clone()..).next().is_some_and(|(path, _)| path.starts_with(&prefix))
    }

    /// A warning if a definition's picture is missing or cannot be shown, here or on another machine.
    pub fn art_problem(&self, definition: &Definition) -> Option<Problem> {
        let art = definition.entity_fields()?.art;
        // The checker reports a path that leaves the project by its spelling, and one with backslashes.
        if art.is_empty() || art.contains('\\') || leaves_by_spelling(art) {
            return None;
        }
        let problem =
            |code, message: String, fix: &str| Some(Problem::new(code, Place::field(&["art"]), message, fix));
        let plain: PathBuf = Path::new(art).components().filter(|part| part.as_os_str() != ".").collect();
        let plain = portable(&plain);
        if let Some(spellings) = self.paths.get(&plain.to_lowercase()).filter(|all| !all.contains(&plain)) {
            let message =
                format!("the file is spelt {:?}, and on Linux and the web capitals matter", spellings[0]);
            return problem(Code::Unportable, message, "spell the path as the file does");
        }
        let path = self.folder.join(art);
        let fix = "copy the picture in, or correct its path from the project's folder";
        if !self.store.is_inside(&path, self.folder) {
            return problem(Code::MissingArt, format!("{art:?} is a link out of the project"), fix);
        }
        if !self.store.is_file(&path) {
            return problem(Code::MissingArt, format!("there is no file {art:?}"), fix);
        }
        let fault = picture::check(self.store, &path).err()?;
        problem(Code::BadArt, format!("{art:?} {fault}"), fault.fix())
    }
}

fn leaves_by_spelling(art: &str) -> bool {
    Path::new(art).has_root() || art.split('/').any(|part| part == "..")
}
