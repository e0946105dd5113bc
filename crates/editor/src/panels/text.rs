//! A scenario, or a file that could not be read, as text.

use cardwave_runtime::format::{line_of, locate};
use cardwave_workbench::editing::{Body, DocId, Version};
use cardwave_workbench::scenario::parse_line;
use egui::{ScrollArea, TextEdit, Ui};

use super::problems;
use crate::action::{Action, Actions, gesture};
use crate::theme::{self, icon};
use crate::widgets::{callout, named};

pub fn show(ui: &mut Ui, document: DocId, version: &Version, out: &mut Actions) {
    let (mut text, bad) = (version.body.text(), theme::colours(ui).bad);
    let mut faulty_line = None;
    if let Body::Broken { problem, .. } = &version.body {
        callout(ui, bad, |ui| {
            let line = *faulty_line.insert(line_of(&text, locate(&text, &[], &problem.place).start));
            ui.label(match version.body.is_unread() {
                true => "Mend this file in another program. It opens here once it is saved.".to_owned(),
                false => {
                    format!("Line {line} of this file cannot be read. Once it can, its graph opens here.")
                }
            });
            problems::describe(ui, None, problem, out);
        });
        if version.body.is_unread() {
            return;
        }
    } else {
        ui.horizontal(|ui| {
            if named(ui.button(format!("{}  Play in the Sandbox", icon::PLAY)), "Play in the Sandbox")
                .clicked()
            {
                out.push(Action::Debug(document));
            }
            let fault =
                (1..).zip(text.lines()).find_map(|(number, line)| Some((number, parse_line(line).err()?)));
            faulty_line = fault.as_ref().map(|fault| fault.0);
            fault.map(|(number, error)| ui.colored_label(bad, format!("Line {number}: {error}")));
        });
    }
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let field = TextEdit::multiline(&mut text)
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
            out.push(Action::Replace {
                document,
                gesture: gesture(response.id),
                body: Body::parse(&version.path, &text),
            });
        }
    });
}
