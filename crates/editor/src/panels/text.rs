//! A scenario, or a file that could not be read, as text.

use std::sync::Arc;

use cardwave_runtime::format::{line_of, locate};
use cardwave_workbench::editing::{Body, DocId, Version};
use cardwave_workbench::scenario::parse_line;
use egui::{ScrollArea, TextEdit, Ui};

use super::problems;
use crate::action::{Action, Actions, gesture};
use crate::theme::{self, icon};
use crate::widgets::{callout, named, steady};

/// The text as it was typed, kept while its field has the focus. A file can become readable in mid-word, and
/// the keys that follow must not land on a canvas as shortcuts.
pub struct Typed {
    text: String,
    body: Body,
}

impl Typed {
    fn new(version: &Version, text: String) -> Self {
        let mut body = Body::parse(&version.path, &text);
        if let Body::Definition(definition) = &mut body {
            Arc::make_mut(definition).tidy();
        }
        Self { text, body }
    }

    /// False once something else has changed the document.
    pub fn is_of(&self, version: &Version) -> bool {
        self.body == version.body
    }
}

/// Says how the file stands. Returns the line that is at fault, if one is.
fn header(ui: &mut Ui, document: DocId, version: &Version, text: &str, out: &mut Actions) -> Option<usize> {
    let colours = theme::colours(ui);
    match &version.body {
        Body::Broken { problem, .. } => callout(ui, colours.bad, |ui| {
            let line = line_of(text, locate(text, &[], &problem.place).start);
            if version.body.is_unread() {
                ui.label("Fix this file in another program. It opens here once it is saved.");
            } else {
                ui.label(format!(
                    "Line {line} of this file cannot be read. Once it can, its graph opens here."
                ));
            }
            problems::describe(ui, None, problem, out);
            Some(line)
        }),
        Body::Scenario(_) => {
            let fault =
                (1..).zip(text.lines()).find_map(|(number, line)| Some((number, parse_line(line).err()?)));
            ui.horizontal(|ui| {
                let play = ui.button(format!("{}  Play in the Sandbox", icon::PLAY));
                if named(play, "Play in the Sandbox").clicked() {
                    out.push(Action::Debug(document));
                }
                if let Some((number, error)) = &fault {
                    ui.colored_label(colours.bad, format!("Line {number}: {error}"));
                }
            });
            fault.map(|(number, _)| number)
        }
        Body::Settings(_) | Body::Definition(_) => {
            let words = "This file can be read now. Press Esc, or click elsewhere, to open it.";
            callout(ui, colours.good, |ui| ui.label(words));
            None
        }
    }
}

/// Returns what to show in the next frame, if the designer is still typing.
pub fn show(
    ui: &mut Ui,
    document: DocId,
    version: &Version,
    mut typed: Option<Typed>,
    out: &mut Actions,
) -> Option<Typed> {
    let mut text = typed.as_ref().map_or_else(|| version.body.text(), |typed| typed.text.clone());
    let bad = theme::colours(ui).bad;
    let mut faulty_line = None;
    steady(ui, |ui| faulty_line = header(ui, document, version, &text, out));
    if version.body.is_unread() {
        return None;
    }
    ScrollArea::both()
        .auto_shrink(false)
        .show(ui, |ui| {
            let field = TextEdit::multiline(&mut text)
                .id(egui::Id::new(("file text", document)))
                .code_editor()
                .margin(8)
                .desired_width(f32::INFINITY)
                .min_size(ui.available_size());
            let shown = field.show(ui);
            if let Some(line) = faulty_line {
                let start =
                    text.split_inclusive('\n').take(line - 1).map(|line| line.chars().count()).sum::<usize>();
                let row = shown
                    .galley
                    .pos_from_cursor(egui::text::CCursor::new(start))
                    .translate(shown.galley_pos.to_vec2());
                let across = egui::Rect::from_x_y_ranges(shown.response.rect.x_range(), row.y_range());
                ui.painter().rect_filled(across, 0.0, bad.gamma_multiply(0.18));
            }
            let response = named(shown.response.response, "File text");
            if response.changed() {
                let edited = Typed::new(version, text);
                let body = edited.body.clone();
                typed = Some(edited);
                out.push(Action::Replace { document, gesture: gesture(response.id), body });
            }
            // Not the response's, which is also lost when another window comes to the front.
            let has_focus = ui.memory(|memory| memory.has_focus(response.id));
            if has_focus { typed } else { None }
        })
        .inner
}
