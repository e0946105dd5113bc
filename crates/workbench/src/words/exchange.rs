//! A language as a spreadsheet, for translators who have no PO editor.

use std::collections::BTreeMap;

use super::Strings;
use super::po::Entry;
use crate::grid::{Cell, CellFault, Grid, GridError, Row};

const COLUMNS: [&str; 6] = ["context", "source", "translation", "fuzzy", "notes", "language"];

/// The column that marks a sheet's header.
pub const KEY_COLUMN: &str = COLUMNS[2];

pub fn to_rows(entries: &[Entry], language: &str) -> Vec<Vec<Cell>> {
    let row = |entry: &Entry| {
        let fuzzy = if entry.is_fuzzy() { "fuzzy" } else { "" };
        let mut notes = entry.notes.join(" ");
        if !entry.previous.is_empty() {
            notes = format!("The source was: {} {notes}", entry.previous);
        }
        [&*entry.context, &entry.source, &entry.translation, fuzzy, &notes, language].map(Cell::from).into()
    };
    let present = entries.iter().filter(|it| !it.is_header() && !it.is_obsolete);
    [COLUMNS.map(Cell::from).into()].into_iter().chain(present.map(row)).collect()
}

/// What came of a sheet.
#[derive(Debug, Default)]
pub struct Taken {
    pub changed: usize,
    /// Rows that are out of date, where the project already has a translation that is not.
    pub passed_over: Vec<CellFault>,
}

pub(crate) fn is_same_language(a: &str, b: &str) -> bool {
    a.replace('_', "-").eq_ignore_ascii_case(&b.replace('_', "-"))
}

/// Where a sheet has each column.
struct Layout {
    context: usize,
    source: usize,
    translation: usize,
    fuzzy: Option<usize>,
    language: Option<usize>,
}

impl Layout {
    fn of(grid: &Grid) -> Result<Self, GridError> {
        let needed = |name: &str| grid.column(name)?.ok_or_else(|| GridError::NoColumn(name.to_owned()));
        Ok(Self {
            context: needed(COLUMNS[0])?,
            source: needed(COLUMNS[1])?,
            translation: needed(COLUMNS[2])?,
            fuzzy: grid.column(COLUMNS[3])?,
            language: grid.column(COLUMNS[5])?,
        })
    }

    fn check(&self, grid: &Grid, row: &Row, language: &str) -> Result<(), CellFault> {
        grid.check_headings(row)?;
        if row.is_error(self.translation) {
            return Err(row.fault(self.translation, "has a formula's error in place of a text"));
        }
        let Some(column) = self.language else { return Ok(()) };
        let own = row.text(column).trim();
        if own.is_empty() || is_same_language(own, language) {
            return Ok(());
        }
        Err(row.fault(column, format!("says that the row is in {own}, and not in {language}")))
    }

    /// Whether a row, which reads as `read`, still waits for a second look.
    fn is_fuzzy(&self, row: &Row, read: &Entry, entry: &Entry) -> bool {
        let is_marked = self.fuzzy.map_or(entry.is_fuzzy(), |column| {
            !["", "no", "false", "0"].contains(&&*row.text(column).trim().to_lowercase())
        });
        let is_translated_anew = entry.is_fuzzy() && entry.translation != read.translation;
        entry.source.trim() != read.source.trim() || (is_marked && !is_translated_anew)
    }
}

/// Puts a sheet's translations into an up-to-date file. An empty cell changes nothing.
pub fn take_rows(
    entries: &mut [Entry],
    grid: &Grid,
    strings: &Strings<'_>,
    language: &str,
) -> Result<Taken, GridError> {
    let layout = Layout::of(grid)?;
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for (place, entry) in entries.iter().enumerate().filter(|(_, it)| !it.is_obsolete) {
        places.entry(entry.context.clone()).or_default().push(place);
    }
    let mut faults = Vec::new();
    let mut taken = Taken::default();
    let mut news = BTreeMap::new();
    for row in grid.rows().filter(|row| row.columns().any(|column| column == layout.translation)) {
        if let Err(fault) = layout.check(grid, row, language) {
            faults.push(fault);
            continue;
        }
        let mut read = Entry {
            context: row.text(layout.context).trim().to_owned(),
            source: row.text(layout.source).to_owned(),
            translation: row.text(layout.translation).to_owned(),
            ..Entry::default()
        };
        strings.follow_renames(&mut read);
        let in_context = places.get(&read.context).map_or(&[][..], Vec::as_slice);
        let exact = in_context.iter().find(|&&place| entries[place].source.trim() == read.source.trim());
        // The project's text may have changed since the sheet was sent out.
        let Some(&place) = exact.or(in_context.first().filter(|_| in_context.len() == 1)) else {
            faults.push(row.fault(layout.source, "is no text that the project has; delete its row"));
            continue;
        };
        let entry = &entries[place];
        let is_fuzzy = layout.is_fuzzy(row, &read, entry);
        if is_fuzzy && !entry.is_fuzzy() && !entry.translation.is_empty() {
            if entry.translation != read.translation {
                let message = "is fuzzy or of an older source, so the project keeps its own translation";
                taken.passed_over.push(row.fault(layout.translation, message));
            }
            continue;
        }
        let new = (read.translation, is_fuzzy);
        if news.insert(place, new.clone()).is_some_and(|earlier| earlier != new) {
            faults.push(
                row.fault(layout.translation, "translates a text that an earlier row translates differently"),
            );
        }
    }
    if !faults.is_empty() {
        return Err(GridError::Cells(faults));
    }
    for (place, (text, is_fuzzy)) in news {
        let entry = &mut entries[place];
        if entry.translation != text || entry.is_fuzzy() != is_fuzzy {
            entry.translation = text;
            entry.set_fuzzy(is_fuzzy);
            entry.previous.clear();
            taken.changed += 1;
        }
    }
    Ok(taken)
}
