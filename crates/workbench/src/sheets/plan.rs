//! What a sheet would change, worked out before anything does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Checker, Definition, Project, id_fault};
use cardwave_runtime::{Place, Problem};

use super::columns::{Column, ID, fields_of};
use super::{KINDS, definitions_of, headed_columns, sheet_name};
use crate::editing::{DocId, Workspace, id_from_name};
use crate::grid::{CellFault, Grid, GridError, Row, plain_heading};

#[derive(Clone, Debug)]
pub struct Change {
    /// `None` for a new one.
    pub document: Option<DocId>,
    pub definition: Definition,
    /// Such as `cost 1 → 2`.
    pub details: Vec<String>,
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.document {
            Some(_) if self.definition.kind() == DefinitionKind::Card => {
                write!(f, "{}: {}", self.definition.title(), self.details.join(", "))
            }
            Some(_) => write!(
                f,
                "{} ({}): {}",
                self.definition.title(),
                self.definition.kind(),
                self.details.join(", ")
            ),
            None => write!(f, "{}: a new {}", self.definition.title(), self.definition.kind()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct SheetPlan {
    pub changes: Vec<Change>,
    /// The columns that mean nothing here, such as a designer's notes.
    pub unread: Vec<CellFault>,
}

impl SheetPlan {
    /// Without a kind, it goes by the sheet's ids and columns.
    pub fn read(workspace: &Workspace, path: &Path, kind: Option<DefinitionKind>) -> Result<Self, GridError> {
        let grid = Grid::read(workspace.store(), path, ID, sheet_name(kind.unwrap_or_default()))?;
        Self::of(workspace, &grid, kind)
    }

    pub(super) fn of(
        workspace: &Workspace,
        grid: &Grid,
        kind: Option<DefinitionKind>,
    ) -> Result<Self, GridError> {
        let id_column = grid.column(ID)?.unwrap_or_default();
        let kind = kind.unwrap_or_else(|| likeliest_kind(workspace, grid, id_column));
        let project = workspace.settings();
        let mut planner = Planner::new(workspace, &project, kind, id_column);
        let unread = planner.read_header(workspace, grid);
        let rows = Vec::from_iter(grid.rows().filter_map(|row| Some((row, planner.read_row(grid, row)?))));
        if planner.faults.is_empty() {
            planner.check(workspace, &rows);
        }
        if !planner.faults.is_empty() {
            return Err(GridError::Cells(planner.faults));
        }
        Ok(Self { changes: rows.into_iter().map(|(_, change)| change).collect(), unread })
    }

    /// As one step.
    pub fn apply(self, workspace: &mut Workspace) {
        workspace
            .put_definitions("Edit Table", self.changes.into_iter().map(|it| (it.document, it.definition)));
    }
}

fn likeliest_kind(workspace: &Workspace, grid: &Grid, id_column: usize) -> DefinitionKind {
    let headings =
        BTreeSet::from_iter(grid.header.columns().map(|column| plain_heading(grid.header.text(column))));
    let ids = BTreeSet::from_iter(grid.rows().map(|row| row.text(id_column).trim().to_lowercase()));
    let fit = |&kind: &DefinitionKind| {
        let known_ids =
            definitions_of(workspace, kind).iter().filter(|it| ids.contains(&it.id().to_lowercase())).count();
        // A new card may well share its id with a status, so only most of the ids count.
        let known_ids = if known_ids * 2 > ids.len() { known_ids } else { 0 };
        (fields_of(kind).iter().filter(|field| headings.contains(**field)).count(), known_ids)
    };
    // Of equals the last is taken, so cards come last.
    KINDS.iter().rev().map(|(kind, _)| *kind).max_by_key(fit).unwrap_or_default()
}

struct Planner<'a> {
    project: &'a Project,
    kind: DefinitionKind,
    id_column: usize,
    /// By each id and former id, in lower case.
    known: BTreeMap<String, Vec<(DocId, &'a Definition)>>,
    /// Those that the project has, whose spelling a cell takes on.
    tags: Vec<String>,
    columns: Vec<(usize, Column)>,
    /// The cell that has named each id.
    named: BTreeMap<String, String>,
    faults: Vec<CellFault>,
}

impl<'a> Planner<'a> {
    fn new(workspace: &'a Workspace, project: &'a Project, kind: DefinitionKind, id_column: usize) -> Self {
        let mut known = BTreeMap::<_, Vec<_>>::new();
        for (document, definition) in workspace.definitions().filter(|(_, it)| it.kind() == kind) {
            let ids = definition.former_ids().iter().map(String::as_str).chain([definition.id()]);
            for id in BTreeSet::from_iter(ids.map(str::to_lowercase)) {
                known.entry(id).or_default().push((document, &**definition));
            }
        }
        let fields = workspace.definitions().filter_map(|(_, it)| it.entity_fields());
        let tags = BTreeSet::from_iter(fields.flat_map(|it| it.tags).chain(project.keywords.keys()).cloned());
        Self {
            project,
            kind,
            id_column,
            known,
            tags: tags.into_iter().collect(),
            columns: Vec::new(),
            named: BTreeMap::new(),
            faults: Vec::new(),
        }
    }

    fn fault(&mut self, row: &Row, column: usize, message: impl Into<String>) {
        self.faults.push(row.fault(column, message));
    }

    /// Returns the headings that it does not know.
    fn read_header(&mut self, workspace: &Workspace, grid: &Grid) -> Vec<CellFault> {
        let mut exact = BTreeMap::new();
        let mut loose = BTreeMap::new();
        for (heading, column) in headed_columns(workspace, self.kind) {
            for heading in [heading, column.full_heading()] {
                loose.entry(plain_heading(&heading)).or_insert(column.clone());
                exact.entry(heading).or_insert(column.clone());
            }
        }
        let header = &grid.header;
        let mut unread = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for place in header.columns() {
            let heading = header.text(place).trim();
            let column = exact.get(heading).or(loose.get(&plain_heading(heading))).cloned();
            match column.or_else(|| Column::new(self.kind, heading)) {
                Some(column) if !seen.insert(column.clone()) => {
                    self.fault(header, place, format!("is a second column {heading:?}"))
                }
                Some(column) => self.columns.push((place, column)),
                None => unread.push(CellFault {
                    cell: header.name_of(place),
                    message: format!("heads {heading:?}, which is not read"),
                }),
            }
        }
        // A number is made by its base, so its upgrade comes after.
        self.columns.sort_by_key(|(_, column)| matches!(column, Column::Upgrade(_)));
        unread
    }

    /// `None` if it changes nothing, or has a fault.
    fn read_row(&mut self, grid: &Grid, row: &Row) -> Option<Change> {
        grid.check_headings(row).map_err(|fault| self.faults.push(fault)).ok()?;
        if self.columns.iter().all(|(place, _)| row.text(*place).is_empty() && !row.is_error(*place)) {
            return None;
        }
        let (document, mut definition) =
            self.subject_of(row).map_err(|message| self.fault(row, self.id_column, message)).ok()?;
        let mut details = Vec::new();
        for (place, column) in &self.columns {
            let mut fault = |message| self.faults.push(CellFault { cell: row.name_of(*place), message });
            let before = column.get(&definition).to_string();
            let cell = row.text(*place);
            if row.is_error(*place) {
                fault("holds a date or a formula's error".to_owned());
            } else if row.ends_before(*place) && document.is_some() && !before.is_empty() {
                fault(
                    "is missing, as its line ends early; give it, or leave it empty between its commas"
                        .to_owned(),
                );
            } else if cell.trim() != before.trim() && !(cell.is_empty() && document.is_none()) {
                column.set(self.project, &self.tags, &mut definition, cell).unwrap_or_else(fault);
            }
            let after = column.get(&definition).to_string();
            let shown = |text: String| if text.parse::<i64>().is_ok() { text } else { format!("{text:?}") };
            if after != before {
                details.push(format!("{} {} → {}", column.short_heading(), shown(before), shown(after)));
            }
        }
        (document.is_none() || !details.is_empty()).then_some(Change { document, definition, details })
    }

    fn subject_of(&mut self, row: &Row) -> Result<(Option<DocId>, Definition), String> {
        let typed = row.text(self.id_column).trim();
        let name_column = self.columns.iter().find(|(_, column)| *column == Column::Field("name"));
        let from_name = id_from_name(name_column.map_or("", |(place, _)| row.text(*place)));
        let id = if typed.is_empty() { &from_name } else { typed };
        let alike = self.known.get(&id.to_lowercase()).map_or(&[][..], Vec::as_slice);
        let found = match (alike.iter().find(|(_, it)| it.id() == id), alike) {
            _ if row.is_error(self.id_column) => return Err("holds a date or a formula's error".to_owned()),
            _ if id.is_empty() => {
                return Err("is empty, and the row has no name to make an id from".to_owned());
            }
            _ if ["total", "totals", "average"].contains(&&*id.to_lowercase()) && alike.is_empty() => {
                return Err("begins what looks like a row of totals; delete that row, or give it another id"
                    .to_owned());
            }
            (_, []) => None,
            _ if typed.is_empty() => {
                return Err(format!("is empty, and the row's name gives {id:?}, which is taken"));
            }
            (Some(found), _) | (None, [found]) => Some(*found),
            (None, _) => return Err(format!("is {id:?}, which more than one {} has had", self.kind)),
        };
        if let Some(fault) = id_fault(id) {
            return Err(format!("is {id:?}, but {fault}"));
        }
        let key = found.map_or(id.to_lowercase(), |(_, it)| it.id().to_owned());
        if let Some(earlier) = self.named.insert(key, row.name_of(self.id_column)) {
            return Err(format!("names {id:?}, as {earlier} does"));
        }
        Ok(found.map_or_else(|| (None, blank(self.kind, id)), |(document, it)| (Some(document), it.clone())))
    }

    /// Blames a cell for each error that its row would bring.
    fn check(&mut self, workspace: &Workspace, rows: &[(&Row, Change)]) {
        let changed = BTreeSet::from_iter(rows.iter().filter_map(|(_, change)| change.document));
        let kept =
            workspace.definitions().filter(|(document, _)| !changed.contains(document)).map(|(_, it)| &**it);
        let checker = Checker::new(
            self.project,
            &Vec::from_iter(kept.chain(rows.iter().map(|(_, it)| &it.definition))),
        );
        for (row, change) in rows {
            let old = change.document.and_then(|document| workspace.definition(document));
            let known = old.map(|old| workspace.checker().check_fields(old)).unwrap_or_default();
            let is_new = |problem: &Problem| problem.is_error() && !known.contains(problem);
            for problem in checker.check_fields(&change.definition).into_iter().filter(is_new) {
                let Place::Field(path) = &problem.place else { continue };
                let blamed = self.columns.iter().find(|(_, column)| path.contains(&column.short_heading()));
                let is_changed = |column: &Column| {
                    old.is_some_and(|old| column.get(old) != column.get(&change.definition))
                };
                let changed = self.columns.iter().find(|(_, column)| is_changed(column));
                let column = blamed.or(changed).map_or(self.id_column, |(place, _)| *place);
                self.fault(row, column, format!("would be an error: {}; {}", problem.message, problem.mend));
            }
        }
    }
}

/// A card or a potion starts with the node that its effect is wired to.
fn blank(kind: DefinitionKind, id: &str) -> Definition {
    let mut definition = Definition::new(kind, id);
    let entry = match kind {
        DefinitionKind::Card => Some("on_play"),
        DefinitionKind::Potion => Some("on_use"),
        _ => None,
    };
    definition
        .graph_mut()
        .nodes
        .extend(entry.map(|kind| (kind.to_owned(), cardwave_runtime::graph::Node::new(kind))));
    definition
}
