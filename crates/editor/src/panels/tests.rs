//! The project's scenarios, and the nodes that none of them reaches.

use std::time::Duration;

use cardwave_workbench::editing::{Body, DocId, TestRun};
use egui::{RichText, ScrollArea, Ui};

use crate::action::{Action, Actions};
use crate::command::Command;
use crate::job::Job;
use crate::model::{Model, Subject};
use crate::theme::{self, icon};
use crate::widgets::{counted, heading, named, placeholder, primary_button, row};

const MOST_LISTED: usize = 300;

#[derive(Default)]
pub struct Tests {
    /// A run waits for the last edit to be compiled.
    is_wanted: bool,
    running: Option<Job<Results>>,
    latest: Option<Results>,
}

struct Results {
    run: TestRun,
    /// The workspace's test revision that was tried.
    revision: u64,
}

impl Tests {
    pub fn run(&mut self) {
        self.is_wanted = true;
    }

    pub fn is_running(&self) -> bool {
        self.is_wanted || self.running.is_some()
    }

    /// Call this every frame, whether or not the panel is in sight.
    pub fn keep_up(&mut self, ctx: &egui::Context, model: &Model, out: &mut Actions) {
        if let Some(results) = Job::finish(&mut self.running, Duration::ZERO, out) {
            self.latest = Some(results);
            ctx.request_repaint();
        }
        if !self.is_wanted || !model.compiler.plays_like(&model.workspace) {
            return;
        }
        self.is_wanted = false;
        self.latest = None;
        let Some(content) = model.compiler.latest.content.clone() else {
            return out.fail("the project has errors; fix those in the Problems list first");
        };
        let mut work = model.workspace.test_run(content);
        let revision = model.workspace.test_revision();
        self.running = Some(Job::spawn_sliced(ctx, model.workspace.platform(), move || {
            work().map(|run| Results { run, revision })
        }));
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        let colours = theme::colours(ui);
        ui.horizontal(|ui| {
            let buttons = [
                (Command::RunTests, primary_button(Command::RunTests.title())),
                (Command::SaveAsTest, egui::Button::new(Command::SaveAsTest.title())),
            ];
            for (command, button) in buttons {
                if ui.add_enabled(command.is_enabled(model, 0), button).clicked() {
                    out.push(Action::Run(command));
                }
            }
            if self.is_running() {
                ui.spinner();
            } else if let Some(Results { run, revision }) = &self.latest {
                let (words, colour) = match run.failed.len() {
                    0 => (format!("{} passed", run.passed), colours.good),
                    failed => (format!("{failed} failed, {} passed", run.passed), colours.bad),
                };
                if *revision == model.workspace.test_revision() {
                    ui.colored_label(colour, words);
                    if run.skipped > 0 {
                        ui.weak(format!("{} skipped, for naming something unfinished", run.skipped));
                    }
                } else {
                    ui.weak(format!("Out of date: {words} before your last edits"));
                }
            }
        });
        let Some(Results { run, revision }) = &self.latest else {
            let is_test = |(_, version): &(_, &cardwave_workbench::editing::Version)| {
                matches!(version.body, cardwave_workbench::editing::Body::Scenario(_))
            };
            let words = match model.workspace.documents().filter(is_test).count() {
                0 => "Play a battle and save it as a test, and it will tell you when an edit changes it."
                    .to_owned(),
                count if self.is_running() => format!("Running {}…", crate::widgets::counted(count, "test")),
                count => format!("This project has {}.", crate::widgets::counted(count, "test")),
            };
            return placeholder(ui, icon::LIST_CHECKS, &words);
        };
        let is_current = *revision == model.workspace.test_revision();
        let mut taken = Vec::new();
        if run.accepted.len() > 1
            && ui.add_enabled(is_current, egui::Button::new("Accept All New Figures")).clicked()
        {
            taken.extend(&run.accepted);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (id, failure) in &run.failed {
                let accepted = run.accepted.get_key_value(id);
                if failed(ui, model, *id, accepted.is_some() && is_current, out) {
                    taken.extend(accepted);
                }
                match accepted {
                    Some((_, accepted)) => {
                        accepted.results.iter().for_each(|it| _ = ui.weak(format!("Line {}, {it}", it.line)))
                    }
                    None => {
                        _ = ui.weak(format!("Line {}, `{}`: {}", failure.line, failure.text, failure.error))
                    }
                }
            }
            heading(ui, &format!("{} that no scenario reaches", counted(run.unreached.len(), "node")));
            ui.spacing_mut().item_spacing.y = 0.0;
            for node in run.unreached.iter().take(MOST_LISTED) {
                // A title takes a check of its graph.
                let line = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
                if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, line)) {
                    ui.allocate_space(line);
                    continue;
                }
                let (definition, title) = model.titles(node);
                if row(ui, false, format!("{definition} › {title}")).on_hover_text(&node.node).clicked() {
                    out.push(Action::ShowNode(node.clone()));
                }
            }
        });
        if !taken.is_empty() {
            let scenarios =
                taken.into_iter().map(|(id, accepted)| (*id, Body::Scenario(accepted.text.as_str().into())));
            out.push(Action::ReplaceAll("Accept New Figures", scenarios.collect()));
            out.push(Action::Run(Command::RunTests));
        }
    }
}

/// True if its new figures were accepted.
fn failed(ui: &mut Ui, model: &Model, id: DocId, has_new_figures: bool, out: &mut Actions) -> bool {
    let title = model.workspace.version(id).map(|version| version.title()).unwrap_or_default();
    ui.horizontal(|ui| {
        let link =
            ui.link(RichText::new(format!("{} {title}", icon::X_CIRCLE)).color(theme::colours(ui).bad));
        if link.clicked() {
            out.push(Action::Show(Subject::Document(id), None));
        }
        if named(ui.small_button("Debug"), format!("Debug {title}")).clicked() {
            out.push(Action::Debug(id));
        }
        has_new_figures && named(ui.small_button("Accept"), format!("Accept {title}")).clicked()
    })
    .inner
}
