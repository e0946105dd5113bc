//! A language as a spreadsheet, for translators who have no PO editor.

use std::collections::BTreeMap;

use super::po::Entry;
use crate::grid::{Cell, CellFault, Grid, GridError};

const COLUMNS: [&str; 5] = ["context", "source", "translation", "fuzzy", "notes"];

pub fn to_rows(entries: &[Entry]) -> Vec<Vec<Cell>> {
    let row = |entry: &Entry| {
        let fuzzy = if entry.is_fuzzy() { "fuzzy" } else { "" };
        [&*entry.context, &entry.source, &entry.translation, fuzzy, &entry.notes.join(" ")]
            .map(Cell::from)
            .into()
    };
    let present = entries.iter().filter(|it| !it.is_header() && !it.is_obsolete);
    [COLUMNS.map(Cell::from).into()].into_iter().chain(present.map(row)).collect()
}

/// The column that marks a sheet's header.
pub const KEY_COLUMN: &str = COLUMNS[2];

/// Puts a sheet's translations into an up-to-date file, and returns how many differed. An empty cell changes nothing.
pub fn take_rows(entries: &mut [Entry], grid: &Grid) -> Result<usize, GridError> {
    let column = |name: &str| grid.column(name)?.ok_or_else(|| GridError::NoColumn(name.to_owned()));
    let context = column(COLUMNS[0])?;
    let source = column(COLUMNS[1])?;
    let translation = column(COLUMNS[2])?;
    let fuzzy = grid.column(COLUMNS[3])?;
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for (place, entry) in entries.iter().enumerate().filter(|(_, it)| !it.is_obsolete) {
        places.entry(entry.context.clone()).or_default().push(place);
    }
    let mut faults = Vec::new();
    let mut taken = BTreeMap::new();
    for row in grid.rows().filter(|row| !row.text(translation).trim().is_empty()) {
        let fault =
            |column, message: &str| CellFault { cell: row.name_of(column), message: message.to_owned() };
        let in_context = places.get(row.text(context).trim()).map_or(&[][..], Vec::as_slice);
        let exact = in_context.iter().find(|&&place| entries[place].source.trim() == row.text(source).trim());
        let is_marked = fuzzy.is_some_and(|column| {
            !["", "no", "false", "0"].contains(&&*row.text(column).trim().to_lowercase())
        });
        // The project's text has changed since the sheet was sent out.
        let found = exact.map(|&place| (place, is_marked)).or(if let [only] = in_context {
            Some((*only, true))
        } else {
            None
        });
        match found {
            _ if row.is_error(translation) => {
                faults.push(fault(translation, "has a formula's error in place of a text"))
            }
            None => faults.push(fault(source, "is no text that the project has; delete its row")),
            Some((place, is_fuzzy)) => {
                let new = (row.text(translation).to_owned(), is_fuzzy);
                if taken.insert(place, new.clone()).is_some_and(|earlier| earlier != new) {
                    faults.push(fault(
                        translation,
                        "translates a text that an earlier row translates differently",
                    ));
                }
            }
        }
    }
    if !faults.is_empty() {
        return Err(GridError::Cells(faults));
    }
    taken.retain(|&place, (text, is_fuzzy)| {
        entries[place].translation != *text || entries[place].is_fuzzy() != *is_fuzzy
    });
    for (&place, (text, is_fuzzy)) in &taken {
        entries[place].translation.clone_from(text);
        entries[place].set_fuzzy(*is_fuzzy);
        entries[place].previous.clear();
    }
    Ok(taken.len())
}
