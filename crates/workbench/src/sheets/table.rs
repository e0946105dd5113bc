//! A kind's sheet, to be shown and edited in place.

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::Definition;

use super::columns::{Column, ID};
use super::{SheetPlan, headed_columns};
use crate::editing::{DocId, Workspace};
use crate::grid::{Cell, Grid, GridError, copied_cells, plain_heading};

#[derive(Default)]
pub struct Table {
    kind: DefinitionKind,
    columns: Vec<(String, Column)>,
}

impl Table {
    pub fn of(workspace: &Workspace, kind: DefinitionKind) -> Self {
        Self { kind, columns: headed_columns(workspace, kind) }
    }

    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(heading, _)| heading.as_str())
    }

    /// `column` is a place among the headings.
    pub fn cell(&self, definition: &Definition, column: usize) -> Cell {
        self.columns[column].1.get(definition)
    }

    /// Whether a cell is for something that the definition has. A card with no such number has nothing to change.
    pub fn applies(&self, definition: &Definition, column: usize) -> bool {
        let is_a_part = matches!(
            self.columns[column].1,
            Column::Base(_) | Column::Upgrade(_) | Column::Damage(_) | Column::Hits(_)
        );
        !is_a_part || matches!(self.cell(definition, column), Cell::Number(_))
    }

    /// Puts what is typed into a column of several rows. `+=2`, `-=2` and `*=2` work on the figure that each has.
    pub fn edit(
        &self,
        workspace: &Workspace,
        rows: &[DocId],
        column: usize,
        typed: &str,
    ) -> Result<SheetPlan, GridError> {
        let definitions = rows.iter().filter_map(|&id| workspace.definition(id));
        let row = |definition: &Definition| {
            let cell = worked_out(&self.cell(definition, column), typed).unwrap_or_else(|| typed.to_owned());
            vec![definition.id().to_owned(), cell]
        };
        let edited = definitions.filter(|it| rows.len() == 1 || self.applies(it, column)).map(|it| row(it));
        self.plan(workspace, &[column], edited)
    }

    /// A block with a header is a sheet. One without goes over these rows and columns, from the first of each.
    pub fn paste(
        &self,
        workspace: &Workspace,
        rows: &[DocId],
        columns: &[usize],
        text: &str,
    ) -> Result<SheetPlan, GridError> {
        let cells = copied_cells(text)?;
        if cells.iter().take(3).flatten().any(|cell| plain_heading(cell) == ID) {
            return SheetPlan::of(workspace, &Grid::of_cells(&cells, ID)?, Some(self.kind));
        }
        let width = cells.iter().map(Vec::len).max().unwrap_or(0);
        if cells.len() > rows.len() || width > columns.len() {
            return Err(GridError::Overhang { rows: cells.len(), columns: width });
        }
        let ids = rows.iter().filter_map(|&id| Some(workspace.definition(id)?.id().to_owned()));
        self.plan(workspace, &columns[..width], ids.zip(cells).map(|(id, cells)| [vec![id], cells].concat()))
    }

    fn plan(
        &self,
        workspace: &Workspace,
        columns: &[usize],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Result<SheetPlan, GridError> {
        let headings =
            [ID.to_owned()].into_iter().chain(columns.iter().map(|&it| self.columns[it].0.clone()));
        let cells = Vec::from_iter([headings.collect()].into_iter().chain(rows));
        let mut outcome = SheetPlan::of(workspace, &Grid::of_cells(&cells, ID)?, Some(self.kind));
        // The designer sees no grid with letters and numbers here.
        if let Err(GridError::Cells(faults)) = &mut outcome {
            for fault in faults {
                let (letters, number) =
                    fault.cell.split_at(fault.cell.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
                let row = number.parse::<usize>().ok().and_then(|number| cells.get(number - 1));
                let heading = letters
                    .bytes()
                    .next()
                    .filter(|_| letters.len() == 1)
                    .and_then(|it| cells[0].get(usize::from(it - b'A')));
                if let Some((row, heading)) = row.zip(heading) {
                    fault.cell = format!("{heading} of {}", row[0]);
                }
            }
        }
        outcome
    }
}

fn worked_out(old: &Cell, typed: &str) -> Option<String> {
    let &Cell::Number(old) = old else { return None };
    let (sign, figure) = typed.trim().split_once('=')?;
    let figure = figure.trim().parse().ok()?;
    let new = match sign {
        "+" => old.checked_add(figure),
        "-" => old.checked_sub(figure),
        "*" => old.checked_mul(figure),
        _ => None,
    };
    new.map(|it| it.to_string())
}
