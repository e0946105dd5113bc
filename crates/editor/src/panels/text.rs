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
    if let Body::Broken { problem, .. } = &version.body {
        callout(ui, bad, |ui| {
            let line = line_of(&text, locate(&text, &[], &problem.place).start);
            ui.label(format!("Line {line} of this file cannot be read. Once it can, its graph opens here."));
            problems::describe(ui, None, problem, out);
        });
    } else {
        ui.horizontal(|ui| {
            if named(ui.button(format!("{}  Play in the Sandbox", icon::PLAY)), "Play in the Sandbox")
                .clicked()
            {
                out.push(Action::Debug(document));
            }
            let fault =
                (1..).zip(text.lines()).find_map(|(number, line)| Some((number, parse_line(line).err()?)));
            fault.map(|(number, error)| ui.colored_label(bad, format!("Line {number}: {error}")));
        });
    }
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let field = TextEdit::multiline(&mut text)
            .code_editor()
            .margin(8)
            .desired_width(f32::INFINITY)
            .min_size(ui.available_size());
        let response = named(ui.add(field), "File text");
        if response.changed() {
            out.push(Action::Replace {
                document,
                gesture: gesture(response.id),
                body: Body::parse(&version.path, &text),
            });
        }
    });
}
