//! Spreadsheets, as CSV or Excel's xlsx: rows of cells under a header.

mod delimited;
mod workbook;

use std::collections::BTreeMap;
use std::path::Path;

use crate::platform::{FileError, Store, has_extension};

const MOST_CELLS: usize = 1_000_000;
const MOST_BYTES: usize = 32 << 20;
/// Rows that may stand above the header, not counting empty ones.
const MOST_TITLE_ROWS: usize = 50;
const MOST_FAULTS_LISTED: usize = 20;

/// One to write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    Text(String),
    Number(i64),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellFault {
    /// Such as `C7`.
    pub cell: String,
    /// It goes on from the cell's name.
    pub message: String,
}

/// Why a sheet was not read or written. Nothing has changed.
#[derive(Debug, thiserror::Error)]
pub enum GridError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("a sheet's name ends in .csv or .xlsx")]
    Format,
    #[error("it is no spreadsheet that can be read: {0}")]
    Damaged(String),
    #[error("the spreadsheet cannot be written: {0}")]
    Unwritable(String),
    #[error("it has more than {MOST_CELLS} cells, or {} MB", MOST_BYTES >> 20)]
    TooLarge,
    #[error(
        "it has no header with a column {0:?}. If its first heading begins with ï»¿, open the exported file again as UTF-8"
    )]
    NoColumn(String),
    #[error("more than one of its sheets could be meant: {}. Name the right one {wanted:?}", found.join(", "))]
    SeveralSheets { found: Vec<String>, wanted: String },
    #[error("{rows} rows of {columns} cells do not fit from there; to add rows, copy a header with `id` too")]
    Overhang { rows: usize, columns: usize },
    #[error("{}", listed(.0))]
    Cells(Vec<CellFault>),
}

fn listed(faults: &[CellFault]) -> String {
    let mut lines = Vec::from_iter(
        faults.iter().take(MOST_FAULTS_LISTED).map(|it| format!("cell {} {}", it.cell, it.message)),
    );
    if faults.len() > lines.len() {
        lines.push(format!("and {} more", faults.len() - lines.len()));
    }
    lines.join("\n")
}

/// One that is not empty.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// From 1, as a spreadsheet counts.
    number: usize,
    cells: BTreeMap<usize, Read>,
    /// How many cells its line has, in a CSV file.
    length: Option<usize>,
}

#[derive(Clone, Debug)]
enum Read {
    Text(String),
    /// A date, or a formula's error: what was typed cannot be told from it.
    Garbled,
}

impl Row {
    pub fn text(&self, column: usize) -> &str {
        if let Some(Read::Text(text)) = self.cells.get(&column) { text } else { "" }
    }

    pub fn is_error(&self, column: usize) -> bool {
        matches!(self.cells.get(&column), Some(Read::Garbled))
    }

    /// Whether its line ends before the column, which is not the same as an empty cell.
    pub fn ends_before(&self, column: usize) -> bool {
        self.length.is_some_and(|length| length <= column)
    }

    pub fn fault(&self, column: usize, message: impl Into<String>) -> CellFault {
        CellFault { cell: self.name_of(column), message: message.into() }
    }

    /// Those that have anything in them.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.cells.keys().copied()
    }

    pub fn name_of(&self, column: usize) -> String {
        let mut letters = Vec::new();
        let mut rest = column + 1;
        while rest > 0 {
            letters.push(char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        format!("{}{}", String::from_iter(letters.into_iter().rev()), self.number)
    }

    fn put(&mut self, column: usize, cell: Read) {
        if !matches!(&cell, Read::Text(text) if text.trim().is_empty()) {
            self.cells.insert(column, cell);
        }
    }
}

/// A heading with its case and its spaces set aside.
pub fn plain_heading(heading: &str) -> String {
    let words =
        Vec::from_iter(heading.split(|it: char| it.is_whitespace() || it == '_').filter(|it| !it.is_empty()));
    words.join("_").to_lowercase().replace(":_", ":").replace("_+", "+")
}

#[derive(Debug)]
pub struct Grid {
    pub header: Row,
    rows: Vec<Row>,
}

impl Grid {
    /// The header is the first row that has `key_column`. Of a workbook's sheets, one called `sheet` is preferred.
    pub fn read(store: &dyn Store, path: &Path, key_column: &str, sheet: &str) -> Result<Self, GridError> {
        if store.stamp(path).is_some_and(|stamp| stamp.length > MOST_BYTES as u64) {
            return Err(GridError::TooLarge);
        }
        let no_header = || GridError::NoColumn(key_column.to_owned());
        if !has_extension(path, "xlsx") {
            let is_text = ["csv", "tsv", "txt"].iter().any(|extension| has_extension(path, extension));
            let text = if is_text { store.read_text(path)? } else { return Err(GridError::Format) };
            return delimited::read(&text, key_column)?.ok_or_else(no_header);
        }
        let sheets = workbook::read(store.read(path)?)?.into_iter();
        let mut found =
            Vec::from_iter(sheets.filter_map(|(name, rows)| Some((name, Self::of(rows, key_column)?))));
        match found.iter().position(|(name, _)| name.trim().eq_ignore_ascii_case(sheet)) {
            Some(place) => Ok(found.swap_remove(place).1),
            None if found.len() > 1 => Err(GridError::SeveralSheets {
                found: found.into_iter().map(|it| it.0).collect(),
                wanted: sheet.to_owned(),
            }),
            None => found.pop().map(|(_, grid)| grid).ok_or_else(no_header),
        }
    }

    /// Cells as they are typed, of which the first row is the header.
    pub fn of_cells(cells: &[Vec<String>], key_column: &str) -> Result<Self, GridError> {
        let row = |(number, cells): (usize, &Vec<String>)| {
            let mut row = Row { number, ..Row::default() };
            for (column, cell) in cells.iter().enumerate() {
                row.put(column, Read::Text(cell.clone()));
            }
            row
        };
        Self::of((1..).zip(cells).map(row).collect(), key_column)
            .ok_or_else(|| GridError::NoColumn(key_column.to_owned()))
    }

    fn of(mut rows: Vec<Row>, key_column: &str) -> Option<Self> {
        rows.retain(|row| !row.cells.is_empty());
        let has_key = |row: &Row| row.columns().any(|it| plain_heading(row.text(it)) == key_column);
        let top = || rows.iter().take(MOST_TITLE_ROWS);
        // A single cell may be only a title.
        let place =
            top().position(|row| row.cells.len() > 1 && has_key(row)).or_else(|| top().position(has_key))?;
        let body = rows.split_off(place + 1);
        Some(Self { header: rows.pop()?, rows: body })
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter()
    }

    /// A cell has none when a comma in a text has no quotes around it, and every later cell has moved.
    pub fn check_headings(&self, row: &Row) -> Result<(), CellFault> {
        let stray = row.columns().find(|&column| self.header.text(column).is_empty());
        stray.map_or(Ok(()), |column| Err(row.fault(column, "has no heading above it")))
    }

    pub fn column(&self, name: &str) -> Result<Option<usize>, GridError> {
        let mut found =
            self.header.columns().filter(|&column| plain_heading(self.header.text(column)) == name);
        let first = found.next();
        let twin = |column| self.header.fault(column, format!("is a second column {name:?}"));
        found.next().map_or(Ok(first), |column| Err(GridError::Cells(vec![twin(column)])))
    }
}

/// The first row is the header.
pub fn write(store: &dyn Store, path: &Path, sheet: &str, rows: &[Vec<Cell>]) -> Result<(), GridError> {
    let bytes = if has_extension(path, "xlsx") {
        workbook::write(sheet, rows).map_err(|error| GridError::Unwritable(error.to_string()))?
    } else if has_extension(path, "csv") {
        delimited::write(rows).map_err(|error| GridError::Unwritable(error.to_string()))?
    } else {
        return Err(GridError::Format);
    };
    Ok(store.write(path, &bytes)?)
}

/// The cells that a spreadsheet has put on the clipboard.
pub fn copied_cells(text: &str) -> Result<Vec<Vec<String>>, GridError> {
    if text.len() > MOST_BYTES {
        return Err(GridError::TooLarge);
    }
    let text = text.replace("\r\n", "\n");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(|error| GridError::Damaged(error.to_string()))?;
        // The reader passes over an empty line, which here is a row with an empty cell.
        let rest = &text[record.position().map_or(0, |it| it.byte() as usize)..];
        rows.extend(rest.chars().take_while(|&letter| letter == '\n').map(|_| vec![String::new()]));
        rows.push(record.iter().map(str::to_owned).collect());
    }
    Ok(rows)
}
