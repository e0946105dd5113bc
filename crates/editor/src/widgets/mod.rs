//! Pieces that several panels share.

mod card;
mod card_grid;
mod command_entry;
mod completion;
mod filter;
mod literal;
mod picker;
mod pictures;
mod steady;

use egui::{Color32, Response, RichText, Sense, TextEdit, Ui, WidgetInfo, WidgetType};

pub use card::{CardFace, kind_of};
pub use card_grid::card_grid;
pub use command_entry::command_entry;
pub use completion::{Completion, completing_field};
pub use filter::Filter;
pub use literal::{Field, literal_editor};
pub use picker::{ListKeys, pick_list, picker, step_through};
pub use pictures::Pictures;
pub use steady::{is_in_use, steady};

use crate::theme::{self, icon};

/// Names a widget for screen readers.
pub fn named(response: Response, name: impl ToString) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name.to_string()));
    response
}

/// A painted area that acts as a button.
pub fn hotspot(ui: &Ui, rect: egui::Rect, id: egui::Id, sense: Sense, name: impl Fn() -> String) -> Response {
    let response = ui.interact(rect, id, sense);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name()));
    response
}

pub fn icon_button(ui: &mut Ui, glyph: &str, name: &str) -> Response {
    let button = egui::Button::new(RichText::new(glyph).size(theme::LARGE)).frame_when_inactive(false);
    let tight = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        ui.add(button)
    };
    named(ui.scope(tight).inner, name).on_hover_text(name)
}

pub fn primary_button(text: &str) -> egui::Button<'static> {
    egui::Button::new(RichText::new(text).color(theme::ON_COLOUR)).fill(theme::PRIMARY)
}

pub fn search_box(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    let edit = TextEdit::singleline(text).hint_text(format!("{}  {hint}", icon::MAGNIFYING_GLASS));
    named(ui.add(edit.desired_width(ui.available_width())), hint)
}

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::strong_font(theme::BODY)).strong()
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(
        RichText::new(text.to_uppercase())
            .font(theme::strong_font(theme::SMALL - 1.0))
            .weak()
            .extra_letter_spacing(0.6),
    );
}

/// What a panel says when it has nothing to show.
pub fn placeholder(ui: &mut Ui, glyph: &str, text: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() / 2.0 - 40.0).clamp(0.0, 160.0));
        ui.label(RichText::new(glyph).size(26.0).weak());
        ui.weak(text);
    });
}

/// A line of a list, as wide as the panel.
pub fn row(ui: &mut Ui, selected: bool, text: impl Into<egui::WidgetText>) -> Response {
    let text = text.into();
    let name = text.text().to_owned();
    let button = egui::Button::selectable(selected, text).right_text("").truncate();
    named(ui.add(button.min_size(egui::vec2(ui.available_width(), 0.0))), name)
}

/// A tinted box for something that needs attention.
pub fn callout<T>(ui: &mut Ui, colour: Color32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame =
        egui::Frame::new().fill(colour.gamma_multiply(0.13)).corner_radius(theme::RADIUS).inner_margin(7);
    let filled = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    };
    frame.show(ui, filled).inner
}

/// A text field whose words count only once it is left. Returns them then, if they are new.
pub fn deferred_text(ui: &mut Ui, text: &str, width: f32, name: &str) -> (Response, Option<String>) {
    let id = ui.next_auto_id().with(name);
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.to_owned());
    let response = named(ui.add(TextEdit::singleline(&mut typed).id(id).desired_width(width)), name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_done = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    let typed = typed.trim();
    let new_text = if is_done && typed != text { Some(typed.to_owned()) } else { None };
    (response, new_text)
}

/// One line, cut off with an ellipsis.
pub fn clipped(
    painter: &egui::Painter,
    text: &str,
    font: egui::FontId,
    colour: Color32,
    width: f32,
) -> std::sync::Arc<egui::Galley> {
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width);
    painter.layout_job(job)
}

/// Paints such a line.
pub fn paint_clipped(
    painter: &egui::Painter,
    at: egui::Pos2,
    anchor: egui::Align2,
    text: &str,
    font: egui::FontId,
    colour: Color32,
    width: f32,
) -> egui::Rect {
    let galley = clipped(painter, text, font, colour, width);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, colour);
    rect
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A node's or port's help, which is written in Markdown, with its names in quotes.
pub fn help(text: &str) -> String {
    // Every second part lies between backticks.
    let parts = text.split('`').enumerate();
    parts.map(|(place, part)| if place % 2 == 1 { format!("“{}”", part) } else { part.to_owned() }).collect()
}

/// What the checkbox or radio button above means, and an example.
pub fn explained(ui: &mut Ui, meaning: &str, example: &str) {
    let margin = egui::Margin { left: ui.spacing().indent as i8, top: -4, bottom: 4, right: 0 };
    egui::Frame::new().inner_margin(margin).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.weak(meaning);
        ui.label(egui::RichText::new(example).small().weak());
    });
}
