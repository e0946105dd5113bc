//! CSV, with commas, semicolons or tabs.

use super::{Cell, CellFault, Grid, GridError, MOST_CELLS, MOST_TITLE_ROWS, Read, Row};

/// Whether a spreadsheet would take it for a formula, a number or a date. It then gets an apostrophe before it.
fn needs_guard(text: &str) -> bool {
    let is_word = |word| text.trim().eq_ignore_ascii_case(word);
    let has_no_words = !text.is_empty() && !text.chars().any(char::is_alphabetic);
    text.trim_start().starts_with(['=', '+', '-', '@', '\''])
        || text.starts_with(['\t', '\r'])
        || has_no_words
        || text.trim().parse::<f64>().is_ok()
        || is_word("true")
        || is_word("false")
}

pub(super) fn write(rows: &[Vec<Cell>]) -> Result<Vec<u8>, csv::Error> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| match cell {
            Cell::Text(text) if needs_guard(text) => format!("'{text}"),
            _ => cell.to_string(),
        }))?;
    }
    let bytes = writer.into_inner().map_err(|error| error.into_error())?;
    // Excel needs a byte order mark to know UTF-8, and some LibreOffices show one as letters.
    let mark = if bytes.is_ascii() { "" } else { "\u{feff}" };
    Ok([mark.as_bytes(), &bytes].concat())
}

/// `None` if no delimiter gives it a header.
pub(super) fn read(text: &str, key_column: &str) -> Result<Option<Grid>, GridError> {
    let width = |delimiter| {
        Some(Grid::of(rows(text, delimiter, MOST_TITLE_ROWS).ok()?, key_column)?.header.cells.len())
    };
    let widths = [b'\t', b';', b','].into_iter().filter_map(|delimiter| Some((width(delimiter)?, delimiter)));
    let Some((_, delimiter)) = widths.max_by_key(|(width, _)| *width) else { return Ok(None) };
    let grid = Grid::of(rows(text, delimiter, usize::MAX)?, key_column);
    let last = grid.as_ref().and_then(|grid| grid.rows.last());
    // An unclosed quote swallows every row after it.
    if let Some(row) = last.filter(|_| text.matches('"').count() % 2 == 1)
        && let Some(column) = row.columns().last().filter(|&column| row.text(column).contains('\n'))
    {
        let message = "begins with a quote that is never closed".to_owned();
        return Err(GridError::Cells(vec![CellFault { cell: row.name_of(column), message }]));
    }
    Ok(grid)
}

fn rows(text: &str, delimiter: u8, most: usize) -> Result<Vec<Row>, GridError> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut number = 0;
    let mut cells = 0;
    for record in reader.records() {
        let record = record.map_err(|error| GridError::Damaged(error.to_string()))?;
        // The reader passes over blank lines, and a spreadsheet counts them.
        let rest = &text[record.position().map_or(0, |it| it.byte() as usize)..];
        number += 1 + rest.len() - rest.trim_start_matches('\n').len();
        let mut row = Row { number, ..Row::default() };
        for (column, cell) in record.iter().enumerate() {
            let unguarded = cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell);
            row.put(column, Read::Text(unguarded.to_owned()));
        }
        cells += row.cells.len();
        if cells > MOST_CELLS {
            return Err(GridError::TooLarge);
        }
        rows.extend(Some(row).filter(|row| !row.cells.is_empty()));
        if rows.len() == most {
            break;
        }
    }
    Ok(rows)
}
