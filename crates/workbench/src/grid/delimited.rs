//! CSV, with commas, semicolons or tabs.

use super::{Cell, Grid, GridError, MOST_CELLS, MOST_TITLE_ROWS, Read, Row};

fn is_formula_error(text: &str) -> bool {
    const ERRORS: [&str; 8] = ["#REF!", "#N/A", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"];
    ERRORS.contains(&text) || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// Whether a spreadsheet would take it for a formula, a number or a date. It then gets an apostrophe before it.
fn needs_guard(text: &str) -> bool {
    let is_word = |word| text.trim().eq_ignore_ascii_case(word);
    let has_no_words = !text.is_empty() && !text.chars().any(char::is_alphabetic);
    text.trim_start().starts_with(['=', '+', '-', '@', '\''])
        || text.starts_with(['\t', '\r'])
        || has_no_words
        || is_formula_error(text)
        || text.trim().parse::<f64>().is_ok()
        || is_word("true")
        || is_word("false")
}

/// A CSV file that is saved as a workbook keeps its apostrophes, so both are read through this.
pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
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
        Some(Grid::of(rows(text, delimiter, Some(MOST_TITLE_ROWS)).ok()?, key_column)?.header.cells.len())
    };
    let widths = [b'\t', b';', b','].into_iter().filter_map(|delimiter| Some((width(delimiter)?, delimiter)));
    let Some((_, delimiter)) = widths.max_by_key(|(width, _)| *width) else { return Ok(None) };
    Ok(Grid::of(rows(text, delimiter, None)?, key_column))
}

/// With `most`, it is only a look at the first rows, by a delimiter that may be the wrong one.
fn rows(text: &str, delimiter: u8, most: Option<usize>) -> Result<Vec<Row>, GridError> {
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
        let mut row = Row { number, length: Some(record.len()), ..Row::default() };
        for (column, cell) in record.iter().enumerate() {
            // The reader lets an unclosed quote swallow the rows after it, up to the next quote.
            if most.is_none()
                && cell.contains('\n')
                && !rest.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
            {
                return Err(GridError::Cells(vec![
                    row.fault(column, "begins with a quote that is never closed"),
                ]));
            }

            row.put(
                column,
                if is_formula_error(cell) { Read::Garbled } else { Read::Text(unguarded(cell).to_owned()) },
            );
        }
        cells += row.cells.len();
        if cells > MOST_CELLS {
            return Err(GridError::TooLarge);
        }
        rows.extend(Some(row).filter(|row| !row.cells.is_empty()));
        if Some(rows.len()) == most {
            break;
        }
    }
    Ok(rows)
}
