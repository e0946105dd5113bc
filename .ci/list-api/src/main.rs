//! Lists public APIs for `.ci/promises`: `list-api FILE…`, where a file is rustdoc's JSON or a C header.
//!
//! A line holds what a caller can depend on and no more, so a line that changes is a break.

mod header;
mod rust;

use std::collections::BTreeSet;
use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        let is_header = path.extension().is_some_and(|extension| extension == "h");
        let lines =
            if is_header { header::list(&std::fs::read_to_string(path)?) } else { rust::list(&path)? };
        for line in BTreeSet::from_iter(lines) {
            println!("{line}");
        }
    }
    Ok(())
}
