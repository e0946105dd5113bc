//! Every definition of a kind on a line, for balancing a set.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::Definition;
use cardwave_workbench::editing::DocId;
use cardwave_workbench::grid::Cell;
use cardwave_workbench::sheets;
use egui::{
    Align, ComboBox, Event, Label, Layout, Popup, PopupCloseBehavior, Rect, RichText, ScrollArea, Ui,
    UiBuilder, vec2,
};

use crate::action::{Action, Actions, sentence};
use crate::dialogs::Dialog;
use crate::model::{Model, Subject};
use crate::theme::{self, icon};
use crate::widgets::{Filter, deferred_text, named, strong};

const LINE: f32 = 24.0;
/// Of the tick box and the name, with which each line begins.
const LEAD: f32 = 160.0;

/// A column that is shown, by its place among the sheet's headings.
struct Shown {
    place: usize,
    heading: String,
    width: f32,
}

#[derive(Default)]
pub struct Table {
    kind: DefinitionKind,
    filter: Filter,
    sheet: sheets::Table,
    /// The headings that the designer has shown or hidden.
    chosen: BTreeMap<(DefinitionKind, String), bool>,
    columns: Vec<Shown>,
    /// A heading. The name, if none.
    sorted_by: Option<String>,
    is_reversed: bool,
    rows: Vec<DocId>,
    ticked: BTreeSet<DocId>,
    /// The row and the column of the cell that has the keys.
    focused: Option<(usize, usize)>,
    /// The workspace's revision that `rows` are of.
    listed: Option<u64>,
}

/// True if it changed.
pub(super) fn kind_picker(ui: &mut Ui, name: &str, kind: &mut DefinitionKind) -> bool {
    let before = *kind;
    let combo = ComboBox::from_id_salt(name)
        .selected_text(theme::kind_look(*kind).plural)
        .height(400.0)
        .show_ui(ui, |ui| {
            for &option in DefinitionKind::ALL.iter().filter(|&&it| it != DefinitionKind::Catalogue) {
                let plural = theme::kind_look(option).plural;
                named(ui.selectable_value(kind, option, plural), format!("List {plural}"));
            }
        });
    named(combo.response, name);
    *kind != before
}

fn caption(heading: &str) -> String {
    sentence(&heading.replace('_', " ").replace("hp", "HP"))
}

impl Table {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        self.toolbar(ui, model);
        self.filter.explain(ui);
        // A line must not move away while one of its cells is being typed in.
        if self.listed.is_none()
            || (self.listed != Some(model.workspace.revision()) && self.focused.is_none())
        {
            self.list(model);
        }
        self.take_paste(ui, model, out);
        self.focused = None;
        let width = LEAD + self.columns.iter().map(|it| it.width).sum::<f32>();
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.set_width(width.max(ui.available_width()));
            ui.spacing_mut().item_spacing.y = 0.0;
            self.header(ui);
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE, self.rows.len(), |ui, rows| {
                for row in rows {
                    if let Some(definition) = model.workspace.definition(self.rows[row]) {
                        self.line(ui, model, row, definition, out);
                    }
                }
            });
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, model: &Model) {
        ui.horizontal(|ui| {
            if kind_picker(ui, "Kind in the table", &mut self.kind) {
                self.ticked.clear();
                self.listed = None;
            }
            let button = named(ui.button(format!("{}  Columns", icon::COLUMNS)), "Columns");
            Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
                ScrollArea::vertical()
                    .max_height(360.0)
                    .min_scrolled_height(360.0)
                    .show(ui, |ui| self.column_menu(ui));
            });
            let help = "What you type in a ticked line goes into all of them. \
                +=1, -=1 and *=2 change each figure.\n\
                Cells that are copied in a spreadsheet can be pasted into any cell.";
            let ticked = self.rows.iter().filter(|id| self.ticked.contains(id)).count();
            let words = if ticked > 0 {
                format!("{ticked} of {} ticked", self.rows.len())
            } else {
                self.rows.len().to_string()
            };
            ui.weak(format!("{words} {}", icon::INFO)).on_hover_text(help);
            if self.filter.show(ui, model, "Filter the table").changed() {
                self.listed = None;
            }
        });
    }

    fn column_menu(&mut self, ui: &mut Ui) {
        for heading in self.sheet.headings().filter(|it| *it != "id") {
            let mut is_shown = self.columns.iter().any(|it| it.heading == heading);
            if named(ui.checkbox(&mut is_shown, caption(heading)), format!("Column {heading}")).changed() {
                self.chosen.insert((self.kind, heading.to_owned()), is_shown);
                self.listed = None;
            }
        }
    }

    fn list(&mut self, model: &Model) {
        let workspace = &model.workspace;
        self.listed = Some(workspace.revision());
        self.sheet = sheets::Table::of(workspace, self.kind);
        self.rows = self.filter.listed(model, self.kind);
        let sheet = &self.sheet;
        if let Some(column) = sheet.headings().position(|it| Some(it) == self.sorted_by.as_deref()) {
            // Figures come before words.
            self.rows.sort_by_cached_key(|&id| {
                match workspace.definition(id).map(|it| sheet.cell(it, column)) {
                    Some(Cell::Number(figure)) => (figure, String::new()),
                    other => (i64::MAX, other.map(|it| it.to_string()).unwrap_or_default()),
                }
            });
        }
        if self.is_reversed {
            self.rows.reverse();
        }
        let all =
            Vec::from_iter(workspace.definitions().map(|(_, it)| it).filter(|it| it.kind() == self.kind));
        let sample = Vec::from_iter(all.iter().step_by(all.len() / 200 + 1));
        let column = |(place, heading): (usize, &str)| {
            let cells = Vec::from_iter(sample.iter().map(|it| sheet.cell(it, place).to_string()));
            let is_common = cells.iter().filter(|it| !it.is_empty()).count() * 8 > cells.len();
            let is_usual = is_common
                && !["id", "name", "art", "max_upgrades"].contains(&heading)
                && !heading.ends_with('+');
            let longest = cells.iter().map(|it| it.chars().count()).max().unwrap_or(0).max(heading.len() + 2);
            let width = (longest as f32 * 6.6 + 18.0)
                .clamp(54.0, if heading.ends_with("text") { 380.0 } else { 150.0 });
            let is_shown = self.chosen.get(&(self.kind, heading.to_owned())).copied().unwrap_or(is_usual);
            is_shown.then(|| Shown { place, heading: heading.to_owned(), width })
        };
        self.columns = sheet.headings().enumerate().filter_map(column).collect();
        self.columns.sort_by_key(|it| (it.heading != "cost", it.heading.ends_with("text"), it.width > 80.0));
    }

    /// The place of the line's lead, and then of each column.
    fn places(&self, ui: &mut Ui) -> Vec<Rect> {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), LINE));
        let mut left = whole.left() + 4.0;
        let place = |width: f32| {
            left += width;
            Rect::from_x_y_ranges(left - width..=left - 6.0, whole.y_range())
        };
        [LEAD].into_iter().chain(self.columns.iter().map(|it| it.width)).map(place).collect()
    }

    fn header(&mut self, ui: &mut Ui) {
        let headings =
            Vec::from_iter([None].into_iter().chain(self.columns.iter().map(|it| Some(it.heading.clone()))));
        for (rect, heading) in self.places(ui).into_iter().zip(headings) {
            let ui = &mut cell_ui(ui, rect, ("heading", &heading));
            if heading.is_none() {
                let mut are_all =
                    !self.rows.is_empty() && self.rows.iter().all(|id| self.ticked.contains(id));
                if named(ui.add(egui::Checkbox::without_text(&mut are_all)), "Tick all").changed() {
                    self.ticked = self.rows.iter().copied().filter(|_| are_all).collect();
                }
            }
            let arrow = if self.is_reversed { icon::CARET_DOWN } else { icon::CARET_UP };
            let name = caption(heading.as_deref().unwrap_or("name"));
            let title = strong(format!("{name} {}", if self.sorted_by == heading { arrow } else { "" }));
            if named(ui.add(egui::Button::new(title).frame(false)), format!("Sort by {name}")).clicked() {
                self.is_reversed = self.sorted_by == heading && !self.is_reversed;
                self.sorted_by = heading;
                self.listed = None;
            }
        }
    }

    fn line(&mut self, ui: &mut Ui, model: &Model, row: usize, definition: &Definition, out: &mut Actions) {
        let id = self.rows[row];
        let colours = theme::colours(ui);
        let mut is_ticked = self.ticked.contains(&id);
        if is_ticked || row.is_multiple_of(2) {
            let stripe = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), LINE));
            ui.painter().rect_filled(
                stripe,
                theme::RADIUS,
                if is_ticked { colours.selection } else { ui.visuals().faint_bg_color },
            );
        }
        let places = self.places(ui);
        let title = definition.title();
        let lead = &mut cell_ui(ui, places[0], id);
        if named(lead.add(egui::Checkbox::without_text(&mut is_ticked)), format!("Tick {title}")).changed()
            && !self.ticked.remove(&id)
        {
            self.ticked.insert(id);
        }
        if lead
            .add(
                Label::new(RichText::new(title).color(colours.accent)).truncate().sense(egui::Sense::click()),
            )
            .clicked()
        {
            out.push(Action::Show(Subject::Document(id), None));
        }
        for (index, (column, &rect)) in self.columns.iter().zip(&places[1..]).enumerate() {
            if !ui.is_rect_visible(rect) || !self.sheet.applies(definition, column.place) {
                continue;
            }
            let ui = &mut cell_ui(ui, rect, (id, column.place));
            ui.visuals_mut().text_edit_bg_color = Some(egui::Color32::TRANSPARENT);
            let text = self.sheet.cell(definition, column.place).to_string();
            // A field of one line would drop its line breaks.
            if text.contains('\n') {
                ui.add(Label::new(RichText::new(text.replace('\n', " ")).weak()).truncate());
                continue;
            }
            let (field, typed) =
                deferred_text(ui, &text, rect.width() - 8.0, &format!("{title} {}", column.heading));
            if field.has_focus() {
                self.focused = Some((row, index));
            }
            if let Some(typed) = typed {
                let rows = Vec::from_iter(
                    self.rows
                        .iter()
                        .copied()
                        .filter(|it| *it == id || (is_ticked && self.ticked.contains(it))),
                );
                match self.sheet.edit(&model.workspace, &rows, column.place, &typed) {
                    Ok(plan) => out.push(Action::ImportSheet(plan)),
                    Err(error) => out.fail(error.to_string().trim_start_matches("cell ")),
                }
            }
        }
    }

    /// Several cells from the clipboard, which the field that has the keys would take for one text.
    fn take_paste(&self, ui: &Ui, model: &Model, out: &mut Actions) {
        let is_ours = self.focused.is_some()
            || (ui.rect_contains_pointer(ui.max_rect()) && !ui.ctx().text_edit_focused());
        let is_block =
            |event: &Event| matches!(event, Event::Paste(text) if text.trim_end().contains(['\t', '\n']));
        let taken = ui.input_mut(|input| {
            Some(input.events.remove(input.events.iter().position(is_block).filter(|_| is_ours)?))
        });
        let Some(Event::Paste(text)) = taken else { return };
        let (row, column) = self.focused.unwrap_or((self.rows.len(), self.columns.len()));
        let columns = Vec::from_iter(self.columns.iter().skip(column).map(|it| it.place));
        let plan =
            self.sheet.paste(&model.workspace, self.rows.get(row..).unwrap_or_default(), &columns, &text);
        ui.memory_mut(egui::Memory::stop_text_input);
        out.push(Action::Ask(
            plan.map_or_else(|error| Dialog::SheetRefused(error.to_string()), Dialog::SheetChanges),
        ));
    }
}

fn cell_ui(ui: &mut Ui, rect: Rect, key: impl std::hash::Hash + std::fmt::Debug) -> Ui {
    let builder = UiBuilder::new().id(egui::Id::new(("table", key))).max_rect(rect);
    let mut ui = ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
    ui.shrink_clip_rect(rect.expand(2.0));
    ui
}
