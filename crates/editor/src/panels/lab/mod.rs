//! The balance lab: a bot plays the sandbox's battle many times, and again after each edit.

mod charts;
mod controls;
mod experiment;
mod headline;
mod question;
mod results;
mod run;
mod studies;
mod worth;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use cardwave_battle::authoring::Deck;
use cardwave_workbench::debugger::History;
use cardwave_workbench::inquiry::{Answer, Inquiry, Results, Work};
use cardwave_workbench::lab::{self, Progress, Report};
use egui::{ScrollArea, Ui};

use crate::action::{Action, Actions, sentence};
use crate::dialogs::DeckTarget;
use crate::job::Job;
use crate::model::Model;
use crate::theme::{self, icon};
use crate::widgets::{callout, placeholder};
use experiment::{Findings, Settings};
use question::Question;
pub use run::StudyRun;
use studies::{Page, Studies};

pub struct Lab {
    /// `None` for the simulation.
    page: Option<Page>,
    studies: Studies,
    settings: Settings,
    follows_edits: bool,
    /// A simulation was asked for while an edit was still being compiled.
    is_deferred: bool,
    running: Option<Job<anyhow::Result<Findings>>>,
    progress: CancelOnDrop,
    asked: Option<Question>,
    findings: Option<Findings>,
    /// The figures before the last edit.
    earlier: Option<Report>,
    failure: Option<String>,
    /// The variant whose details are shown.
    shown: usize,
    seed: u64,
    opening: Option<Job<anyhow::Result<History>>>,
}

impl Default for Lab {
    fn default() -> Self {
        Self {
            page: None,
            studies: Studies::default(),
            settings: Settings::default(),
            follows_edits: true,
            is_deferred: false,
            running: None,
            progress: CancelOnDrop::default(),
            asked: None,
            findings: None,
            earlier: None,
            failure: None,
            shown: 0,
            seed: 0,
            opening: None,
        }
    }
}

/// Stops its simulation when nobody wants the result any more.
#[derive(Default)]
struct CancelOnDrop(Arc<Progress>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Lab {
    pub fn is_busy(&self) -> bool {
        self.running.is_some() || self.opening.is_some() || self.studies.is_busy()
    }

    pub fn reports(&self) -> &[Report] {
        self.findings.as_ref().map_or(&[], |findings| &findings.reports)
    }

    /// Those of the page that is on show.
    pub fn figures(&self, as_json: bool) -> String {
        match (self.page.and_then(|page| self.studies.findings(page)), as_json) {
            (Some(findings), true) => findings.json(),
            (Some(findings), false) => findings.csv(),
            (None, true) => lab::json(self.reports()),
            (None, false) => lab::csv(self.reports()),
        }
    }

    pub fn set_deck(&mut self, target: DeckTarget, deck: &Deck) {
        let text =
            if target == DeckTarget::Lab { &mut self.settings.deck } else { &mut self.settings.other_deck };
        *text = Vec::from_iter(deck.iter().map(|(card, count)| format!("{card}:{count}"))).join(", ");
    }

    pub fn start(&mut self, ctx: &egui::Context, model: &Model, out: &mut Actions) {
        self.page = None;
        self.is_deferred = !model.compiler.is_current(&model.workspace);
        if self.is_deferred {
            return;
        }
        let Some(content) = model.compiler.latest.trial.clone() else {
            return out.fail("the project has errors; fix those in the Problems list first");
        };
        let question = Question::new(&self.settings, model);
        // Dropping the old one stops the simulation that is still running.
        self.progress = CancelOnDrop::default();
        self.running = Some(Job::spawn_sliced(
            ctx,
            model.workspace.platform(),
            question.experiment(model, content, self.progress.0.clone()),
        ));
        self.asked = Some(question);
    }

    /// Call this every frame, whether or not the panel is in sight.
    pub fn keep_up(&mut self, out: &mut Actions) {
        self.studies.keep_up(out);
        match Job::finish(&mut self.running, Duration::ZERO, out) {
            // It was stopped before its first battle, so the old figures stay.
            Some(Ok(findings)) if findings.reports.first().is_none_or(|report| report.battles == 0) => {}
            Some(Ok(findings)) => self.accept(findings),
            Some(Err(error)) => self.failure = Some(format!("{error:#}")),
            None => {}
        }
        match Job::finish(&mut self.opening, Duration::ZERO, out) {
            Some(Ok(history)) => {
                crate::sandbox::show_fault(&history, history.start(), out);
                out.push(Action::Adopt(history.into()));
            }
            Some(Err(error)) => out.fail(error),
            None => {}
        }
    }

    fn accept(&mut self, findings: Findings) {
        let old = self.findings.take();
        // The row that was picked stays picked, for as long as the comparison has it.
        let picked = old
            .as_ref()
            .filter(|old| old.question.settings.against == findings.question.settings.against)
            .and_then(|old| findings.reports.iter().position(|it| it.label == old.reports[self.shown].label));
        self.shown = picked.unwrap_or(findings.subject());
        self.earlier = match old.filter(|old| old.is_comparable(&findings)) {
            // No edit came between the two, so the figures before the last edit are still the same.
            Some(old) if old.question.revision == findings.question.revision => self.earlier.take(),
            old => old.map(|old| old.reports[old.as_it_is()].clone()),
        };
        self.failure = None;
        self.findings = Some(findings);
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.page, None, "Simulation");
            for page in Page::ALL {
                ui.selectable_value(&mut self.page, Some(page), page.title());
            }
        });
        if let Some(page) = self.page {
            return self.studies.show(ui, page, model, out);
        }
        let is_pressed = self.controls(ui, model, out);
        let is_ready = model.compiler.is_current(&model.workspace) && model.compiler.latest.content.is_some();
        let is_stale = self.asked.as_ref().is_some_and(|asked| !asked.is_current(&self.settings, model));
        if is_pressed || self.is_deferred || (is_stale && is_ready && self.follows_edits) {
            self.start(ui.ctx(), model, out);
        }
        if let Some(failure) = &self.failure {
            callout(ui, theme::colours(ui).bad, |ui| ui.label(sentence(failure)));
        }
        if self.findings.is_none() {
            return placeholder(
                ui,
                icon::CHART_BAR,
                "A bot plays this battle many times. Edit a card, and the figures follow.",
            );
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.results(ui, model, out));
    }

    fn open_battle(&mut self, ctx: &egui::Context, model: &Model, seed: u64) {
        let Some(findings) = &self.findings else { return };
        let mut source = findings.sources[self.shown].clone();
        source.lineup.seed = seed;
        let content = source.content.clone();
        let tasks = model.workspace.platform().tasks.clone();
        let mut work =
            Work::new(Inquiry::Record { source, bots: findings.question.settings.bot.into() }, &*tasks);
        let slice = move || match work.step(&*tasks, &Progress::default()) {
            Ok(Some(Answer { result: Results::Recording(recording), .. })) => {
                let opened = History::open(content.clone(), Default::default(), &recording);
                Some(opened.map_err(|stopped| stopped.failure.error.into()))
            }
            Ok(_) => None,
            Err(error) => Some(Err(error.into())),
        };
        self.opening = Some(Job::spawn_sliced(ctx, model.workspace.platform(), slice));
    }
}
