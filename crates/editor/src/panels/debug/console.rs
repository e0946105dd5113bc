//! The scenario language, typed at the sandbox battle.

use cardwave_workbench::scenario::{HELP, parse_line};
use egui::{Key, Modifiers, Panel, RichText, ScrollArea, TextEdit, Ui};

use crate::action::Actions;
use crate::model::Model;
use crate::widgets::{heading, named};

const MOST_SHOWN: usize = 200;

#[derive(Default)]
pub struct Console {
    typed: String,
    earlier: Vec<String>,
    /// How far back the arrow keys have gone.
    recalled: usize,
}

impl Console {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        Panel::bottom("prompt")
            .frame(egui::Frame::NONE)
            .show_separator_line(false)
            .show(ui, |ui| self.prompt(ui, out));
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.collapsing("Commands", |ui| {
                for (form, meaning) in HELP {
                    ui.monospace(*form);
                    ui.label(RichText::new(*meaning).small().weak());
                }
            });
            let Some(history) = model.sandbox.history() else { return };
            heading(ui, "This battle so far");
            for recorded in &history.inputs()[history.inputs().len().saturating_sub(MOST_SHOWN)..] {
                let line = RichText::new(recorded.input.to_string()).monospace();
                ui.label(if recorded.moment > history.now() { line.weak() } else { line });
            }
        });
    }

    fn prompt(&mut self, ui: &mut Ui, out: &mut Actions) {
        let id = ui.id().with("command");
        if ui.memory(|memory| memory.has_focus(id)) {
            let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
            let up = presses(Key::ArrowUp);
            let down = presses(Key::ArrowDown);
            if up + down > 0 {
                self.recalled = (self.recalled + up).saturating_sub(down).min(self.earlier.len());
                self.typed =
                    self.earlier.get(self.earlier.len() - self.recalled).cloned().unwrap_or_default();
            }
        }
        let field = TextEdit::singleline(&mut self.typed).id(id).font(egui::TextStyle::Monospace).margin(4);
        let field = field.hint_text(RichText::new("set enemy1 hp 20").italics()).desired_width(f32::INFINITY);
        let response = named(ui.add(field), "Command");
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            // Enter takes the focus from a field, and the next command needs it.
            response.request_focus();
            match parse_line(&self.typed) {
                Ok(command) => {
                    if let Some(command) = command {
                        out.give(command);
                    }
                    self.earlier.push(std::mem::take(&mut self.typed));
                    self.recalled = 0;
                }
                Err(error) => out.fail(error),
            }
        }
    }
}
