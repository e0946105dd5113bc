//! Cards, statuses, relics, potions and units as spreadsheets, and back.

mod cells;
mod columns;
mod plan;
mod table;

use std::path::Path;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::Definition;

pub use plan::{Change, SheetPlan};
pub use table::Table;

use crate::editing::Workspace;
use crate::grid::{self, Cell, GridError, plain_heading};
use columns::{Column, columns_of};

/// Each kind that has a sheet, with that sheet's name.
pub const KINDS: [(DefinitionKind, &str); 5] = [
    (DefinitionKind::Card, "Cards"),
    (DefinitionKind::Status, "Statuses"),
    (DefinitionKind::Relic, "Relics"),
    (DefinitionKind::Potion, "Potions"),
    (DefinitionKind::Unit, "Units"),
];

fn sheet_name(kind: DefinitionKind) -> &'static str {
    KINDS.iter().find(|it| it.0 == kind).unwrap_or(&KINDS[0]).1
}

fn definitions_of(workspace: &Workspace, kind: DefinitionKind) -> Vec<&Definition> {
    workspace.definitions().map(|(_, it)| &**it).filter(|it| it.kind() == kind).collect()
}

/// Each column with its heading. Of those with one name, the first keeps it.
fn headed_columns(workspace: &Workspace, kind: DefinitionKind) -> Vec<(String, Column)> {
    let mut taken = std::collections::BTreeSet::new();
    let headed = |column: Column| {
        let is_free = taken.insert(plain_heading(&column.short_heading()));
        (if is_free { column.short_heading() } else { column.full_heading() }, column)
    };
    columns_of(kind, &workspace.settings(), &definitions_of(workspace, kind))
        .into_iter()
        .map(headed)
        .collect()
}

/// Returns how many rows it has below its header.
pub fn export(workspace: &Workspace, kind: DefinitionKind, path: &Path) -> Result<usize, GridError> {
    let columns = headed_columns(workspace, kind);
    let mut rows = vec![Vec::from_iter(columns.iter().map(|(heading, _)| Cell::from(heading.as_str())))];
    for definition in definitions_of(workspace, kind) {
        rows.push(columns.iter().map(|(_, column)| column.get(definition)).collect());
    }
    grid::write(workspace.store(), path, sheet_name(kind), &rows)?;
    Ok(rows.len() - 1)
}
