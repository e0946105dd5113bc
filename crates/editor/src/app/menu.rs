//! The bars above and below the panels.

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::PSEUDO;
use cardwave_workbench::project::Home;
use egui::{Align, Button, ComboBox, Layout, MenuBar, RichText, Ui};

use super::prefs::Prefs;
use crate::action::{Action, Actions, FilePurpose, Leaving};
use crate::command::Command;
use crate::model::{Model, Subject};
use crate::platform::{IN_PAGE, page};
use crate::sandbox::{Order, Speed};
use crate::theme::{self, icon};
use crate::widgets::{callout, command_entry, counted, icon_button, named, primary_button};
use cardwave_workbench::editing::is_link_home;

pub(super) fn bar(ui: &mut Ui, model: &Model, prefs: &Prefs, selected: usize, out: &mut Actions) {
    ui.add_space(3.0);
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (name, commands) in Command::MENUS {
            ui.menu_button(*name, |ui| {
                for &command in commands.iter().filter(|it| it.is_offered()) {
                    command_entry(ui, command, model, selected, out);
                    if command == Command::OpenProject {
                        ui.add_enabled_ui(!prefs.recent.is_empty(), |ui| recent(ui, prefs, out));
                    }
                    if command.ends_group() {
                        ui.separator();
                    }
                }
            });
        }
        ui.add_space(18.0);
        transport(ui, model, out);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (title, help) = match model.focus.and_then(|it| model.definition(it)).map(|it| it.kind()) {
                Some(DefinitionKind::Status) => {
                    ("Try This Status", "Start the battle again with two stacks on the player")
                }
                Some(DefinitionKind::Unit) => ("Try This Enemy", "Start a battle against it"),
                Some(DefinitionKind::Encounter) => ("Try This Encounter", "Start this battle"),
                Some(DefinitionKind::Relic) => {
                    ("Try This Relic", "Start the battle again, having just picked it up")
                }
                Some(DefinitionKind::Potion) => {
                    ("Try This Potion", "Start the battle again with it on the belt")
                }
                Some(DefinitionKind::Campaign) => ("Try This Campaign", "Play it from its start"),
                _ => ("Try This Card", "Start the battle again with this card in the hand"),
            };
            let button = primary_button(&format!("{}  {title}", icon::FLASK));
            let response = named(ui.add_enabled(Command::TryCard.is_enabled(model, 0), button), title);
            if response.on_hover_text(help).clicked() {
                out.push(Action::Run(Command::TryCard));
            }
        });
    });
    ui.add_space(1.0);
}

fn recent(ui: &mut Ui, prefs: &Prefs, out: &mut Actions) {
    let entries = |ui: &mut Ui| {
        for path in &prefs.recent {
            if ui.button(page::shown(path)).clicked() {
                out.push(Action::Leave(Leaving::Open(path.clone())));
            }
        }
    };
    let menu = ui.menu_button(format!("{}   Open Recent", icon::CLOCK_COUNTER_CLOCKWISE), entries);
    named(menu.response, "Open Recent");
}

fn transport(ui: &mut Ui, model: &Model, out: &mut Actions) {
    use Command::*;
    let sandbox = &model.sandbox;
    let run_or_pause = if sandbox.is_running() { Pause } else { Continue };
    for command in [RunBack, StepBack, run_or_pause, StepInto, StepOver, StepOut, NextRun, FinishWave] {
        let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
        let response = ui
            .add_enabled_ui(command.is_enabled(model, 0), |ui| {
                icon_button(ui, command.icon(), command.title())
            })
            .inner;
        if response.on_hover_text(RichText::new(keys).weak()).clicked() {
            out.push(Action::Run(command));
        }
    }
    ui.add_space(10.0);
    let mut stepping = sandbox.stepping;
    let mut speed = sandbox.speed;
    ui.visuals_mut().widgets.inactive.bg_stroke = (1.0, theme::colours(ui).weak).into();
    let checkbox = ui.checkbox(&mut stepping, "Stop at first node");
    if checkbox.on_hover_text("A card that is played waits for you to step through it").changed() {
        out.order(Order::SetStepping(stepping));
    }
    ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::NONE;
    let words = |speed| match speed {
        Speed::Instant => "Full speed".to_owned(),
        Speed::StepsPerSecond(steps) => format!("{} a second", counted(steps as usize, "step")),
    };
    let shown = ComboBox::from_id_salt("speed").selected_text(words(speed)).show_ui(ui, |ui| {
        for option in [Speed::Instant].into_iter().chain([20, 8, 3, 1].map(Speed::StepsPerSecond)) {
            ui.selectable_value(&mut speed, option, words(option));
        }
    });
    named(shown.response, "Speed");
    if speed != sandbox.speed {
        out.order(Order::SetSpeed(speed));
    }
}

pub(super) fn storage_fault(ui: &mut Ui, fault: &str, out: &mut Actions) {
    callout(ui, theme::colours(ui).bad, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.label(format!(
                "Your work is not being kept: {fault}. What is new will be lost when this tab closes."
            ));
            if ui.button("Export It as a Zip…").clicked() {
                out.push(Action::Run(Command::ExportZip));
            }
        })
    });
}

pub(super) fn status(ui: &mut Ui, model: &Model, out: &mut Actions) {
    let colours = theme::colours(ui);
    let problems = &model.compiler.latest.problems;
    let errors = problems.iter().filter(|(_, problem)| problem.is_error()).count();
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.horizontal(|ui| {
        let (glyph, words, colour) = match (errors, problems.len()) {
            _ if !model.compiler.has_checked() => (icon::HOURGLASS, "Checking…".to_owned(), colours.weak),
            (0, 0) => (icon::CHECK_CIRCLE, "No problems".to_owned(), colours.good),
            (0, warnings) => (icon::WARNING, counted(warnings, "warning"), colours.warning),
            _ => (icon::X_CIRCLE, counted(errors, "error"), colours.bad),
        };
        let button = Button::new(RichText::new(format!("{glyph} {words}")).color(colour)).frame(false);
        if named(ui.add(button), words).clicked()
            && let Some((id, problem)) = problems.first()
        {
            let node = problem.place.pin().map(|(node, _)| node.to_owned());
            out.push(Action::Show(Subject::Document(*id), node));
        }
        ui.add_space(10.0);
        if model.sandbox.is_stopped()
            && let Some(highlight) = &model.sandbox.highlight
        {
            let (definition, node) = model.titles(&highlight.node);
            let step = crate::model::chain_step(model, &highlight.node)
                .map(|step| format!(": {step}"))
                .unwrap_or_default();
            ui.colored_label(colours.lit, format!("Stopped before {node} in {definition}{step}"));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            language(ui, model, out);
            games(ui, model, out);
            if let Some(bundle) = model.last_path(FilePurpose::Export).filter(|_| model.exports_on_save) {
                ui.weak(format!("{} Exports on save", icon::EXPORT))
                    .on_hover_text(bundle.display().to_string());
            }
            let home = match model.workspace.home() {
                Home::Folder(path) if is_link_home(path) => "From a link. Saving makes a copy.".to_owned(),
                Home::Folder(path) if IN_PAGE && path.starts_with(page::PROJECTS) => {
                    format!("{}, in this browser", page::shown(path))
                }
                Home::Folder(path) | Home::Bundle(path) => page::shown(path),
                Home::BuiltIn => "Built-in starter. Saving makes a copy.".to_owned(),
            };
            if model.workspace.has_unsaved() {
                ui.colored_label(colours.warning, "Unsaved edits");
            }
            ui.add(egui::Label::new(RichText::new(home).weak()).truncate());
        });
    });
}

/// Picks the language of previews and the sandbox.
fn language(ui: &mut Ui, model: &Model, out: &mut Actions) {
    let Some(content) = model.sandbox.content() else { return };
    let shown = model.words().map_or("", |words| words.tag());
    let menu = ui.menu_button(format!("{} {shown}", icon::TRANSLATE), |ui| {
        for (place, tag) in content.languages().chain([PSEUDO]).enumerate() {
            if named(ui.selectable_label(tag == shown, tag), format!("Show in {tag}")).clicked() {
                out.push(Action::ShowIn((place > 0).then(|| tag.to_owned())));
            }
        }
    });
    let help = "The language of cards and the sandbox. In pseudo, a text with no accents is given to no translator, and \
        one with no closing bracket is cut off.";
    named(menu.response, "Language of previews").on_hover_text(help);
}

/// A button for each running game, or for leaving the one that is attached.
fn games(ui: &mut Ui, model: &Model, out: &mut Actions) {
    const LONGEST_NAME: usize = 30;
    let colours = theme::colours(ui);
    let button = |ui: &mut Ui, glyph, words: String, colour| {
        named(ui.add(Button::new(RichText::new(format!("{glyph} {words}")).color(colour))), words)
    };
    let short = |name: &str| String::from_iter(name.chars().take(LONGEST_NAME));
    if let Some(live) = model.sandbox.live() {
        if button(ui, icon::PLUGS_CONNECTED, format!("Detach from {}", short(live.name())), colours.good)
            .clicked()
        {
            out.order(Order::Detach);
        }
        return;
    }
    for game in &model.games {
        let response = button(ui, icon::PLUGS, format!("Attach to {}", short(&game.name)), colours.accent);
        if response
            .on_hover_text(format!("Follow this running game, which is process {}", game.process))
            .clicked()
        {
            out.push(Action::Attach(game.clone()));
        }
    }
}
