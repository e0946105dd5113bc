//! The sample projects, built into the tools so that they run from anywhere.

use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};

static STARTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starter");

static DUEL: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/duel");

/// Every file of the starter project, by its path from the project's folder.
pub fn starter() -> Vec<(&'static Path, &'static [u8])> {
    let mut files = Vec::new();
    add_files(&STARTER, &mut files);
    files
}

/// The same for the duel.
pub fn duel() -> Vec<(&'static Path, &'static [u8])> {
    let mut files = Vec::new();
    add_files(&DUEL, &mut files);
    files
}

fn add_files(folder: &'static Dir<'_>, files: &mut Vec<(&'static Path, &'static [u8])>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => add_files(inner, files),
            // A save is what a test run has left behind.
            DirEntry::File(file) if file.path().extension().is_some_and(|extension| extension == "save") => {}
            DirEntry::File(file) => files.push((file.path(), file.contents())),
        }
    }
}
