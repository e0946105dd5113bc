//! Every card on a line, for balancing a set.

use cardwave_battle::Cost;
use cardwave_battle::authoring::{Card, Definition};
use cardwave_workbench::editing::{DocId, likeness};
use egui::{Align, DragValue, Label, Layout, RichText, ScrollArea, Ui, UiBuilder, vec2};

use crate::action::{Action, Actions};
use crate::model::{Model, Subject};
use crate::theme::{self, icon};
use crate::widgets::{named, search_box, strong};

const LINE: f32 = 24.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Column {
    #[default]
    Name,
    Cost,
    Numbers,
    Tags,
    Text,
}

const COLUMNS: [(Column, f32); 5] = [
    (Column::Name, 130.0),
    (Column::Cost, 60.0),
    (Column::Numbers, 290.0),
    (Column::Tags, 100.0),
    (Column::Text, f32::INFINITY),
];

#[derive(Default)]
pub struct Table {
    search: String,
    sorted_by: Column,
    is_reversed: bool,
    order: Vec<DocId>,
    /// The workspace's revision that `order` is of.
    listed: Option<u64>,
}

fn card(model: &Model, id: DocId) -> Option<&Card> {
    if let Definition::Card(card) = &**model.workspace.definition(id)? { Some(card) } else { None }
}

fn title(card: &Card) -> &str {
    if card.name.is_empty() { &card.id } else { &card.name }
}

impl Table {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        let field = search_box(ui, &mut self.search, "Filter by name, tag or text");
        if field.changed() {
            self.listed = None;
        }
        // A line must not move away while one of its numbers is being changed.
        let is_editing = ui.ctx().dragged_id().is_some() || ui.ctx().text_edit_focused();
        if self.listed.is_none() || (self.listed != Some(model.workspace.revision()) && !is_editing) {
            self.list(model);
        }
        line(ui, "heading", |ui, column| {
            let arrow = if self.is_reversed { icon::CARET_DOWN } else { icon::CARET_UP };
            let title = strong(format!("{column:?} {}", if self.sorted_by == column { arrow } else { "" }));
            if named(ui.add(egui::Button::new(title).frame(false)), format!("Sort by {column:?}")).clicked() {
                self.is_reversed = self.sorted_by == column && !self.is_reversed;
                self.sorted_by = column;
                self.listed = None;
            }
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE, self.order.len(), |ui, rows| {
            for row in rows {
                let id = self.order[row];
                let Some(card) = card(model, id) else { continue };
                if row % 2 == 0 {
                    let stripe = egui::Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), LINE));
                    ui.painter().rect_filled(stripe, theme::RADIUS, ui.visuals().faint_bg_color);
                }
                line(ui, id, |ui, column| cell(ui, model, column, id, card, out));
            }
        });
    }

    fn list(&mut self, model: &Model) {
        let is_found = |card: &Card| {
            let mut words = card.tags.iter().chain([&card.name, &card.id, &card.text]);
            self.search.is_empty()
                || words.any(|it| likeness(&self.search, it).is_some_and(|rank| rank <= 30))
        };
        let mut cards: Vec<_> = model
            .workspace
            .definitions()
            .filter_map(|(id, _)| Some((id, card(model, id).filter(|it| is_found(it))?)))
            .collect();
        cards.sort_by_cached_key(|(_, card)| {
            let key = match (self.sorted_by, card.cost) {
                (Column::Cost, Cost::Energy(energy)) => (energy, String::new()),
                (Column::Cost, other) => (i64::MAX, other.to_string()),
                (Column::Numbers, _) => {
                    (card.numbers.values().next().map_or(i64::MIN, |it| it.base), String::new())
                }
                (Column::Tags, _) => (0, card.tags.join(" ")),
                (Column::Text, _) => (0, card.text.clone()),
                (Column::Name, _) => Default::default(),
            };
            (key, title(card).to_lowercase())
        });
        if self.is_reversed {
            cards.reverse();
        }
        self.order = cards.into_iter().map(|(id, _)| id).collect();
        self.listed = Some(model.workspace.revision());
    }
}

fn line(ui: &mut Ui, key: impl std::hash::Hash + std::fmt::Debug, mut cell: impl FnMut(&mut Ui, Column)) {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), LINE));
    let mut rest = whole.shrink2(vec2(6.0, 0.0));
    if !ui.is_rect_visible(rest) {
        return;
    }
    for (place, (column, width)) in COLUMNS.into_iter().enumerate() {
        let room = rest.with_max_x((rest.left() + width - 8.0).min(rest.right()));
        if room.width() > 20.0 {
            let builder = UiBuilder::new().id(egui::Id::new(("table", &key, place))).max_rect(room);
            let mut ui = ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
            ui.shrink_clip_rect(room.expand(2.0));
            cell(&mut ui, column);
        }
        rest.min.x = room.right() + 8.0;
    }
}

fn cell(ui: &mut Ui, model: &Model, column: Column, id: DocId, card: &Card, out: &mut Actions) {
    let mut number = |ui: &mut Ui, name: &str, mut value: i64, store: &dyn Fn(&mut Card, i64)| {
        let response =
            named(ui.add(DragValue::new(&mut value).speed(0.1)), format!("{} {name}", title(card)));
        if response.changed() {
            let mut card = card.clone();
            store(&mut card, value);
            out.set_definition(id, response.id, Definition::Card(card));
        }
    };
    match (column, card.cost) {
        (Column::Name, _) => {
            let link = Label::new(RichText::new(title(card)).color(theme::colours(ui).accent))
                .truncate()
                .sense(egui::Sense::click());
            if ui.add(link).clicked() {
                out.push(Action::Show(Subject::Document(id), None));
            }
        }
        (Column::Cost, Cost::Energy(energy)) => {
            number(ui, "cost", energy, &|card, cost| card.cost = Cost::Energy(cost.max(0)))
        }
        (Column::Cost, other) => {
            ui.weak(if other == Cost::X { "X" } else { "none" });
        }
        (Column::Numbers, _) => {
            for (place, (name, figure)) in card.numbers.iter().enumerate() {
                number(ui, name, figure.base, &|card, base| card.numbers[place].base = base);
                ui.weak(name);
            }
        }
        (Column::Tags, _) => {
            ui.add(Label::new(RichText::new(card.tags.join(", ")).weak()).truncate());
        }
        (Column::Text, _) => {
            ui.add(Label::new(model.printed_text(card, 0)).truncate());
        }
    }
}
