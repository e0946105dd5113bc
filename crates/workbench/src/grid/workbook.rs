//! Excel's xlsx.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx, XlsxError};
use rust_xlsxwriter::{Format, Workbook};

use super::delimited::unguarded;
use super::{Cell, GridError, MOST_BYTES, MOST_CELLS, Read, Row};

/// A spreadsheet keeps 15 digits of a number.
const LARGEST_EXACT: u64 = 999_999_999_999_999;
const WIDEST_COLUMN: u32 = 420;

pub(super) fn write(name: &str, rows: &[Vec<Cell>]) -> Result<Vec<u8>, rust_xlsxwriter::XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name(name)?;
    let heading = Format::new().set_bold();
    // In a cell of this format, what is typed later stays text too.
    let as_text = Format::new().set_num_format("@");
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..=u16::MAX).zip(cells) {
            match cell {
                Cell::Text(text) if text.is_empty() => continue,
                Cell::Number(number) if number.unsigned_abs() <= LARGEST_EXACT => {
                    sheet.write_number(row, column, *number as f64)?
                }
                _ => sheet.write_string_with_format(
                    row,
                    column,
                    guarded(cell.to_string()),
                    if row == 0 { &heading } else { &as_text },
                )?,
            };
        }
    }
    sheet.set_freeze_panes(1, 1)?.set_autofit_max_width(WIDEST_COLUMN).autofit();
    workbook.save_to_buffer()
}

/// Each sheet's name and rows.
pub(super) fn read(bytes: Vec<u8>) -> Result<Vec<(String, Vec<Row>)>, GridError> {
    let damaged = |error: XlsxError| GridError::Damaged(error.to_string());
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Vec::new();
    let mut cells = 0;
    let mut length = 0;
    for name in workbook.sheet_names() {
        // Cell by cell, since one stray cell far away would make a whole range huge.
        let mut reader = match workbook.worksheet_cells_reader(&name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            other => other.map_err(damaged)?,
        };
        let mut rows: Vec<Row> = Vec::new();
        while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
            let read = read_cell(cell.value, cell.formula);
            cells += 1;
            length += if let Read::Text(text) = &read { text.len() } else { 0 };
            if cells > MOST_CELLS || length > MOST_BYTES {
                return Err(GridError::TooLarge);
            }
            let number = cell.pos.0 as usize + 1;
            let mut row = rows.pop_if(|row| row.number == number).unwrap_or(Row { number, ..Row::default() });
            row.put(cell.pos.1 as usize, read);
            rows.push(row);
        }
        sheets.push((name, rows));
    }
    Ok(sheets)
}

fn read_cell(value: DataRef<'_>, formula: Option<String>) -> Read {
    let text = match value {
        // A program that works out no formulas wrote it, and it was meant as a text.
        DataRef::Empty => formula.filter(|it| !it.is_empty()).map(|it| format!("={it}")).unwrap_or_default(),
        DataRef::String(text) => text,
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::Int(number) => number.to_string(),
        // A formula may give 6.000000000000001, which a spreadsheet shows as 6.
        DataRef::Float(number) if (number - number.round()).abs() < 1e-9 => number.round().to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(is_true) => is_true.to_string(),
        _ => return Read::Garbled,
    };
    Read::Text(unguarded(&text).replace("\r\n", "\n"))
}

/// A cell of a workbook is known to be text, so only one that would lose an apostrophe needs another.
fn guarded(text: String) -> String {
    if unguarded(&text) == text { text } else { format!("'{text}") }
}
