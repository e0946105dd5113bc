//! Keeping a workspace and its folder in step.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cardwave_runtime::tooling::has_comments;

use super::definitions::home_of;
use super::document::{Saved, are_same};
use super::{Body, DocId, Document, Version, Workspace};
use crate::platform::{FileError, Stamp, Store, decode, has_extension};
use crate::project::{
    CopyError, Home, ProjectFiles, SETTINGS_FILE, SourceFile, archive, ensure_empty, is_language_file,
    list_files, read_inside,
};

const WRITERS: usize = 16;

/// Why edits were not saved. They are still there.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("this project has no folder of its own; unzip it, or save a copy first")]
    NoFolder,
    #[error("the project's folder, {}, has gone", .0.display())]
    FolderGone(PathBuf),
    #[error("{} does not hold this project", .0.display())]
    AnotherProject(PathBuf),
    #[error("{} has changed on disk too; say which version to keep first", .0.display())]
    Conflict(PathBuf),
    #[error(transparent)]
    Copy(#[from] CopyError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// A file that changed on disk while it had edits here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub document: DocId,
    pub path: PathBuf,
    pub is_deleted: bool,
}

/// `None` for a file that is no document.
fn read(store: &dyn Store, folder: &Path, path: &Path) -> Option<Saved> {
    let stamp = store.stamp(&folder.join(path));
    let (text, body) = if has_extension(path, "scenario") || path == Path::new(SETTINGS_FILE) {
        match read_inside(store, folder, path) {
            Ok(text) => (text.as_str().into(), Body::parse(path, &text)),
            Err(cause) => ("".into(), Body::unread(&cause)),
        }
    } else {
        let file = SourceFile::read_definition(store, folder, path)?;
        (file.text.clone(), Body::of(file, Body::Definition))
    };
    Some(Saved { version: Version { path: path.to_owned(), body }, text, stamp })
}

impl Workspace {
    pub(super) fn take_in(&mut self, files: ProjectFiles) {
        let is_bundle = matches!(files.home, Home::Bundle(_));
        let settings =
            (SETTINGS_FILE.into(), files.settings.text.clone(), Body::of(files.settings, Body::Settings));
        let definitions = files.definitions.into_iter().map(|file| {
            let path = file.read.as_ref().ok().filter(|_| is_bundle).map_or(file.path.clone(), home_of);
            (path, file.text.clone(), Body::of(file, Body::Definition))
        });
        let built_in = cardwave_samples::starter();
        let scenarios = files.scenarios.into_iter().filter_map(|path| {
            let text = match &files.home {
                Home::Folder(folder) => match read_inside(&*files.platform.store, folder, &path) {
                    Ok(text) => text,
                    Err(cause) => return Some((path, "".into(), Body::unread(&cause))),
                },
                _ => decode(built_in.iter().find(|file| file.0 == path)?.1).ok()?,
            };
            Some((path, text.as_str().into(), Body::Scenario(text.into())))
        });
        for (path, text, body) in std::iter::once(settings).chain(definitions).chain(scenarios) {
            // With no stamp, the first look at the disk reads each file again, so no early change is missed.
            let version = Version { path, body };
            let saved = Saved {
                version: version.clone(),
                text: if is_bundle { "".into() } else { text },
                stamp: None,
            };
            self.documents.insert(Document { now: Some(version), saved: Some(saved), in_conflict: false });
        }
        self.settings_id = self.documents.keys().next().unwrap_or_default();
    }

    /// The files whose `//` comments a save would drop.
    pub fn comments_at_risk(&self) -> Vec<PathBuf> {
        let at_risk = |document: &Document| {
            let now = document.now.as_ref()?;
            let saved = document.saved.as_ref()?;
            let is_rewritten = matches!(now.body, Body::Definition(_) | Body::Settings(_))
                && document.is_dirty()
                && !(self.amends_files && amended(saved, now).is_some());
            (is_rewritten && has_comments(&saved.text)).then(|| saved.version.path.clone())
        };
        self.documents.values().filter_map(at_risk).collect()
    }

    /// The folder to write the project's files to. One that has gone must not be made again with only a few of them.
    pub fn own_folder(&self) -> Result<&Path, SaveError> {
        match &self.home {
            Home::Folder(folder) if self.store().is_read_only(folder) => Err(SaveError::NoFolder),
            Home::Folder(folder)
                if self.saved_paths().any(|path| self.store().exists(&folder.join(path))) =>
            {
                Ok(folder)
            }
            Home::Folder(folder) => Err(SaveError::FolderGone(folder.clone())),
            Home::Bundle(_) | Home::BuiltIn => Err(SaveError::NoFolder),
        }
    }

    fn saved_paths(&self) -> impl Iterator<Item = &Path> {
        self.documents.values().filter_map(|document| Some(document.saved.as_ref()?.version.path.as_path()))
    }

    /// Follows the project to the place that its folder was moved to.
    pub fn relocate(&mut self, folder: &Path) -> Result<(), SaveError> {
        let is_as_saved = |saved: &&Saved| {
            read_inside(self.store(), folder, &saved.version.path).is_ok_and(|text| text == *saved.text)
        };
        let saved: Vec<_> = self.documents.values().filter_map(|document| document.saved.as_ref()).collect();
        // A few files may have changed on the way, but most must be the ones that were opened.
        if !self.store().exists(&folder.join(SETTINGS_FILE))
            || 2 * saved.iter().copied().filter(is_as_saved).count() < saved.len()
        {
            return Err(SaveError::AnotherProject(folder.to_owned()));
        }
        self.move_home(folder);
        self.look_at_disk();
        Ok(())
    }

    fn move_home(&mut self, folder: &Path) {
        self.home = Home::Folder(folder.to_owned());
        self.revision += 1;
        self.folder_revision += 1;
    }

    /// Writes what has changed. A file that cannot be written keeps its edits, and the others are still saved.
    pub fn save(&mut self) -> Result<(), SaveError> {
        let folder = self.own_folder()?.to_owned();
        self.look_at_disk();
        if let Some(conflict) = self.conflicts().pop() {
            return Err(SaveError::Conflict(conflict.path));
        }
        let kept: BTreeSet<_> = self.documents().map(|(_, version)| version.path.as_path()).collect();
        let dirty: Vec<_> = self.documents.iter().filter(|(_, document)| document.is_dirty()).collect();
        let store = self.store();
        let amends = self.amends_files;
        // Most of a save is waiting for the disk, which many files can do at once.
        let outcomes = self
            .platform
            .tasks
            .map(WRITERS, &dirty, |&(id, document)| (id, save_one(store, &folder, document, &kept, amends)));
        let mut failure = None;
        for (id, outcome) in outcomes {
            match outcome {
                Ok(saved) => self.documents[id].saved = saved,
                Err(error) => failure = Some(error),
            }
        }
        self.revision += 1;
        self.end_gesture();
        failure.map_or(Ok(()), |failure| Err(failure.into()))
    }

    /// Writes the whole project into a new folder, which becomes its home.
    pub fn save_as(&mut self, folder: &Path) -> Result<(), SaveError> {
        ensure_empty(self.store(), folder)?;
        let (contents, documents) = self.as_files()?;
        self.store().write_together(folder, &contents)?;
        self.documents = documents;
        self.move_home(folder);
        Ok(())
    }

    /// Writes the whole project as it stands, saved or not, as a zip.
    pub fn export_zip(&self, path: &Path) -> Result<(), FileError> {
        let (mut files, _) = self.as_files()?;
        // An earlier export may lie in the project's folder.
        files.retain(|(inner, _)| {
            self.home.folder().is_none_or(|folder| !self.store().is_inside(&folder.join(inner), path))
        });
        files.sort();
        if files.iter().map(|(_, contents)| contents.len()).sum::<usize>() > archive::MOST_BYTES {
            let cause = std::io::Error::other(format!("the project {}", archive::ArchiveError::TooLarge));
            return Err(FileError::writing(path)(cause));
        }
        self.store().write(path, &archive::zip(&files).map_err(FileError::writing(path))?)
    }

    /// All that a copy holds, and the documents as they would be if it were their home.
    fn as_files(&self) -> Result<(archive::Files, slotmap::SlotMap<DocId, Document>), FileError> {
        let mut contents = self.other_files()?;
        let mut documents = self.documents.clone();
        for document in documents.values_mut() {
            // A file that could not be read is among the other files, byte for byte.
            if document.now.as_ref().is_some_and(|now| now.body.is_unread()) {
                continue;
            }
            // An unedited file keeps its own text, with any comments typed into it.
            let unedited =
                document.saved.as_ref().filter(|saved| !document.is_dirty() && !saved.text.is_empty());
            let kept_text = unedited.map(|saved| saved.text.clone());
            document.in_conflict = false;
            document.saved = document.now.clone().map(|version| {
                let text = kept_text.unwrap_or_else(|| version.body.text().into());
                contents.push((version.path.clone(), text.as_bytes().to_vec()));
                Saved { version, text, stamp: None }
            });
        }
        Ok((contents, documents))
    }

    /// Art, notes and whatever else lies in the project without being a document.
    fn other_files(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, FileError> {
        let saved = self.documents.values().filter_map(|document| Some(&document.saved.as_ref()?.version));
        let read_paths: BTreeSet<_> =
            saved.filter(|it| !it.body.is_unread()).map(|it| it.path.as_path()).collect();
        let is_other = |path: &Path| !read_paths.contains(path);
        let (folder, paths) = match &self.home {
            Home::BuiltIn => {
                let others = cardwave_samples::starter().into_iter().filter(|file| is_other(file.0));
                return Ok(others.map(|(path, bytes)| (path.to_owned(), bytes.to_vec())).collect());
            }
            Home::Folder(folder) => (folder.as_path(), list_files(self.store(), folder).unwrap_or_default()),
            Home::Bundle(file) => {
                let art = self
                    .definitions()
                    .filter_map(|(_, definition)| Some(PathBuf::from(definition.entity_fields()?.art)));
                (file.parent().unwrap_or(file), art.collect())
            }
        };
        let is_copied = |path: &PathBuf| {
            is_other(path)
                && self.store().is_file(&folder.join(path))
                && self.store().is_inside(&folder.join(path), folder)
        };
        let read = |path: PathBuf| self.store().read(&folder.join(&path)).map(|bytes| (path, bytes));
        paths.into_iter().filter(is_copied).map(read).collect()
    }

    /// Takes in what other programs changed, as a step that can be undone. Returns how many files that was.
    pub fn look_at_disk(&mut self) -> usize {
        // A folder that has gone is more likely moved or unplugged than emptied.
        let Ok(folder) = self.own_folder().map(Path::to_owned) else { return 0 };
        let Ok(paths) = list_files(self.store(), &folder) else { return 0 };
        self.note_other_files(&folder, &paths);
        let platform = self.platform.clone();
        let store = &*platform.store;
        let mut unclaimed: BTreeSet<PathBuf> = paths.into_iter().collect();
        let mut changed = Vec::new();
        for (id, document) in &mut self.documents {
            let Some(path) = document.saved.as_ref().map(|saved| saved.version.path.clone()) else {
                continue;
            };
            let is_there = unclaimed.remove(&path);
            let saved = &mut document.saved;
            let stamp = store.stamp(&folder.join(&path));
            let is_as_known = |known: &Saved| {
                known.stamp == stamp
                    || read_inside(store, &folder, &path).is_ok_and(|text| text == *known.text)
            };
            match saved.as_mut().filter(|known| is_there && is_as_known(known)) {
                Some(known) => known.stamp = stamp,
                None => changed.push((id, read(store, &folder, &path).filter(|_| is_there))),
            }
        }
        for saved in unclaimed.into_iter().filter_map(|path| read(store, &folder, &path)) {
            let unsaved = |(_, it): &(DocId, &Document)| {
                it.saved.is_none() && it.now.as_ref().is_some_and(|now| now.path == saved.version.path)
            };
            let id = self.documents.iter().find(unsaved).map(|(id, _)| id);
            let id = id.or((saved.version.path == Path::new(SETTINGS_FILE)).then_some(self.settings_id));
            changed.push((id.unwrap_or_else(|| self.reserve()), Some(saved)));
        }
        let mut reloads = Vec::new();
        for (id, on_disk) in changed {
            let document = &mut self.documents[id];
            let had_edits = document.is_dirty();
            let version = on_disk.as_ref().map(|saved| saved.version.clone());
            let before = std::mem::replace(&mut document.saved, on_disk);
            if !are_same(before.as_ref().map(|saved| &saved.version), version.as_ref()) {
                document.in_conflict = had_edits && document.is_dirty();
                reloads.extend(
                    (!had_edits && (version.is_some() || id != self.settings_id)).then_some((id, version)),
                );
                self.revision += 1;
            }
        }
        let count = reloads.len();
        self.commit("Reload from Disk", None, reloads);
        count
    }

    /// A picture that is replaced, or a link that is made, changes the project's problems.
    fn note_other_files(&mut self, folder: &Path, paths: &[PathBuf]) {
        let others =
            paths.iter().filter(|path| !has_extension(path, "ron") && !has_extension(path, "scenario"));
        let stamps = others.map(|path| (path.clone(), self.store().stamp(&folder.join(path)))).collect();
        let of_languages = |stamps: &BTreeMap<PathBuf, Option<Stamp>>| {
            Vec::from_iter(stamps.clone().into_iter().filter(|(path, _)| is_language_file(path)))
        };
        // Translations are compiled into the content.
        self.logic_revision += u64::from(of_languages(&self.other_stamps) != of_languages(&stamps));
        if self.other_stamps != stamps {
            self.other_stamps = stamps;
            self.folder_revision += 1;
        }
    }

    pub fn conflicts(&self) -> Vec<Conflict> {
        let conflict = |(id, document): (DocId, &Document)| {
            let version = document.now.as_ref().or(document.saved.as_ref().map(|saved| &saved.version))?;
            Some(Conflict { document: id, path: version.path.clone(), is_deleted: document.saved.is_none() })
        };
        self.documents.iter().filter(|(_, document)| document.in_conflict).filter_map(conflict).collect()
    }

    /// Settles a conflict. Taking the disk's version can be undone.
    pub fn resolve(&mut self, id: DocId, keep_mine: bool) {
        let Some(document) = self.documents.get_mut(id) else { return };
        document.in_conflict = false;
        let theirs = document.saved.as_ref().map(|saved| saved.version.clone());
        if !keep_mine {
            self.commit("Reload from Disk", None, vec![(id, theirs)]);
        }
    }
}

/// A hand-written file with only the edited lines changed. `None` unless each of those can be found in it.
fn amended(saved: &Saved, now: &Version) -> Option<String> {
    let before = saved.version.body.text();
    let after = now.body.text();
    let mut text = saved.text.to_string();
    for (old, new) in before.lines().zip(after.lines()).filter(|(old, new)| old != new) {
        text = Some(text.replacen(old.trim(), new.trim(), 1))
            .filter(|_| text.matches(old.trim()).count() == 1)?;
    }
    Body::parse(&now.path, &text).is_same(&now.body).then_some(text)
}

fn write(store: &dyn Store, folder: &Path, version: &Version, text: String) -> Result<Saved, FileError> {
    let path = folder.join(&version.path);
    // A file saved with Windows line ends keeps them, so that an edit stays a small diff.
    let had_crlf = store.read(&path).is_ok_and(|old| old.windows(2).any(|pair| pair == b"\r\n"));
    let written = if had_crlf { text.replace('\n', "\r\n") } else { text.clone() };
    store.write(&path, written.as_bytes())?;
    Ok(Saved { version: version.clone(), text: text.into(), stamp: store.stamp(&path) })
}

/// Returns what the disk now holds. The new file is written before the old one goes.
fn save_one(
    store: &dyn Store,
    folder: &Path,
    document: &Document,
    kept: &BTreeSet<&Path>,
    amends: bool,
) -> Result<Option<Saved>, FileError> {
    let text_of = |now: &Version| {
        document
            .saved
            .as_ref()
            .filter(|_| amends)
            .and_then(|saved| amended(saved, now))
            .unwrap_or_else(|| now.body.text())
    };
    let written = document.now.as_ref().map(|now| write(store, folder, now, text_of(now))).transpose()?;
    if let Some(old) = &document.saved
        && !kept.contains(old.version.path.as_path())
    {
        store.remove(&folder.join(&old.version.path))?;
    }
    Ok(written)
}
