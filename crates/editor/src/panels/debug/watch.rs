//! The selected path's frames and variables, the designer's watches, and the breakpoints.

use cardwave_battle::{Battle, Value};
use cardwave_workbench::debugger::{BreakOn, Breakpoint, EventKind, Whose, evaluate};
use cardwave_workbench::scenario::display_name;
use egui::{ComboBox, DragValue, Key, RichText, ScrollArea, TextEdit, Ui};

use crate::action::{Action, Actions};
use crate::model::Model;
use crate::sandbox::Order;
use crate::theme::{self, icon};
use crate::widgets::{heading, icon_button, named};

#[derive(Default)]
pub struct Watches {
    watches: Vec<String>,
    typed: String,
}

impl Watches {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        let Some((_, battle)) = super::history(ui, model) else { return };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            path(ui, model, battle, out);
            heading(ui, "Watches");
            self.watches.retain(|watch| {
                let line = |ui: &mut Ui| {
                    let is_kept = !icon_button(ui, icon::X, &format!("Stop watching {watch}")).clicked();
                    match evaluate(battle, model.sandbox.path, watch) {
                        Ok(value) => ui.label(format!("{watch} is {value}")),
                        Err(error) => ui.add(
                            egui::Label::new(RichText::new(format!("{watch}: {error}")).weak()).truncate(),
                        ),
                    };
                    is_kept
                };
                ui.horizontal(line).inner
            });
            let field = TextEdit::singleline(&mut self.typed).hint_text(
                egui::RichText::new("Add a watch: hits, loop.index, player hp, count hand").italics(),
            );
            let is_left = named(ui.add(field.desired_width(f32::INFINITY)), "New watch").lost_focus();
            if is_left && ui.input(|input| input.key_pressed(Key::Enter)) && !self.typed.trim().is_empty() {
                self.watches.push(std::mem::take(&mut self.typed).trim().to_owned());
            }
            breakpoints(ui, model, out);
        });
    }
}

fn path(ui: &mut Ui, model: &Model, battle: &Battle, out: &mut Actions) {
    let Some(path) = battle.inspect().paths().into_iter().nth(model.sandbox.path) else { return };
    heading(ui, "Frames, innermost first");
    for run in path.runs.iter().rev().take(30) {
        let current = run.at.map(|node| (node, None));
        let enclosing = run.frames.iter().rev().map(|&(node, begun)| (node, Some(begun)));
        for (node, begun) in current.into_iter().chain(enclosing) {
            let Some(name) = battle.content().name_of(node) else { continue };
            let (definition, node) = model.titles(&name);
            let pass = match begun {
                Some(passes) if passes > 0 => format!(", pass {passes}"),
                _ => String::new(),
            };
            if ui.link(format!("{definition} › {node}{pass}")).clicked() {
                out.push(Action::ShowNode(name));
            }
        }
    }
    let Some(run) = path.runs.last() else { return };
    heading(ui, "Context and variables");
    let slots = [
        ("this", run.context.host),
        ("source", run.context.source),
        ("target", run.context.target),
        ("card", run.context.card),
    ];
    let values = slots
        .map(|(name, entity)| (name.to_owned(), Value::Entity(entity)))
        .into_iter()
        .chain(run.variables.iter().cloned());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 16.0;
        for (name, value) in values {
            ui.add(
                egui::Label::new(format!(
                    "{name}: {}",
                    value.describe(&|entity| display_name(battle, entity))
                ))
                .extend(),
            );
        }
    });
}

fn breakpoints(ui: &mut Ui, model: &Model, out: &mut Actions) {
    heading(ui, "Breakpoints");
    let mut all = Vec::new();
    for (index, mut edited) in model.sandbox.breakpoints().iter().cloned().enumerate() {
        let is_kept = ui.push_id(Some(index as i32), |ui| breakpoint(ui, model, &mut edited, out)).inner;
        if is_kept {
            all.push(edited);
        }
    }
    ui.horizontal(|ui| {
        if ui.button("Stop on an Event").clicked() {
            all.push(Breakpoint::new(BreakOn::Event(Whose::Player, EventKind::LosesHp)));
        }
        ui.weak("or select a node and press F9");
    });
    if all != model.sandbox.breakpoints() {
        out.order(Order::SetBreakpoints(all));
    }
}

/// False if it is to go.
fn breakpoint(ui: &mut Ui, model: &Model, breakpoint: &mut Breakpoint, out: &mut Actions) -> bool {
    let what = |ui: &mut Ui| {
        let is_kept = !icon_button(ui, icon::X, "Remove breakpoint").clicked();
        named(ui.add(egui::Checkbox::without_text(&mut breakpoint.enabled)), "Breakpoint is on");
        match &mut breakpoint.break_on {
            BreakOn::Node(name) => {
                let (definition, node) = model.titles(name);
                let link =
                    ui.link(RichText::new(format!("{definition} › {node}")).color(theme::colours(ui).bad));
                if link.clicked() {
                    out.push(Action::ShowNode(name.clone()));
                }
            }
            BreakOn::Event(whose, kind) => {
                ui.label("When");
                choose(ui, "Whose event", &Whose::ALL, whose);
                choose(ui, "Which event", &EventKind::ALL, kind);
            }
        }
        is_kept
    };
    let is_kept = ui.horizontal(what).inner;
    ui.horizontal(|ui| {
        ui.add_space(29.0);
        ui.weak("from hit");
        named(ui.add(DragValue::new(&mut breakpoint.from_hit).range(1..=1_000_000).speed(0.1)), "From hit");
        let field = TextEdit::singleline(&mut breakpoint.condition)
            .hint_text(egui::RichText::new("only if, as in: player hp < 20").italics());
        named(ui.add(field.desired_width(f32::INFINITY)), "Condition");
    });
    is_kept
}

fn choose<T: Copy + PartialEq>(ui: &mut Ui, name: &str, options: &[(T, &str)], value: &mut T) {
    let shown = options.iter().find(|(option, _)| option == value).map_or("", |&(_, title)| title);
    let list = |ui: &mut Ui| {
        for &(option, title) in options.iter() {
            ui.selectable_value(value, option, title);
        }
    };
    named(ComboBox::from_id_salt(name).selected_text(shown).show_ui(ui, list).response, name);
}
