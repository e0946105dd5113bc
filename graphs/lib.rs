//! The sample projects, built into the tools so that they run from anywhere.

use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};

static STARTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starter");

/// Every file of the starter project, by its path from the project's folder.
pub fn starter() -> Vec<(&'static Path, &'static [u8])> {
    files(&STARTER)
}

fn files(folder: &'static Dir<'_>) -> Vec<(&'static Path, &'static [u8])> {
    let of_entry = |entry: &'static DirEntry<'_>| match entry {
        DirEntry::Dir(inner) => files(inner),
        // What a test run has left behind.
        DirEntry::File(file) if file.path().extension().is_some_and(|extension| extension == "save") => {
            Vec::new()
        }
        DirEntry::File(file) => vec![(file.path(), file.contents())],
    };
    folder.entries().iter().flat_map(of_entry).collect()
}
