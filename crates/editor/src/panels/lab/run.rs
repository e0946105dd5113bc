//! A study at work in the background, and what it has found so far.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use cardwave_workbench::inquiry::{Answer, Inquiry, Results, Work};
use cardwave_workbench::lab::studies::Findings;
use egui::{Button, ProgressBar, Ui};

use super::CancelOnDrop;
use crate::action::{Actions, sentence};
use crate::job::Job;
use crate::model::Model;
use crate::theme;
use crate::widgets::{callout, primary_button};

/// The progress, from 0 to 1, and the findings.
type Latest = Arc<Mutex<Option<(f64, Findings)>>>;

#[derive(Default)]
pub struct StudyRun {
    job: Option<Job<anyhow::Result<()>>>,
    stop: CancelOnDrop,
    latest: Latest,
    progress: f64,
    pub findings: Option<Findings>,
    failure: Option<String>,
    /// That of the project when it began.
    revision: u64,
}

impl StudyRun {
    /// `ask` is background work too, since it may have to read a git revision.
    pub fn start(
        &mut self,
        ctx: &egui::Context,
        model: &Model,
        ask: impl FnOnce() -> anyhow::Result<Inquiry> + Send + 'static,
    ) {
        *self = Self { revision: model.workspace.logic_revision(), ..Self::default() };
        let tasks = model.workspace.platform().tasks.clone();
        let mut ask = Some(ask);
        let mut work = None;
        let stop = self.stop.0.clone();
        let latest = self.latest.clone();
        let slice = move || {
            let mut is_over = stop.cancelled.load(Ordering::Relaxed);
            match ask.take().map(|ask| ask()) {
                Some(Ok(inquiry)) => work = Some(Work::new(inquiry, &*tasks)),
                Some(Err(error)) => return Some(Err(error)),
                None => {}
            }
            match work.as_mut()?.step(&*tasks, &stop) {
                Ok(Some(Answer { is_last, progress, result: Results::Findings(findings) })) => {
                    *latest.lock().unwrap_or_else(PoisonError::into_inner) = Some((progress, findings));
                    is_over |= is_last;
                }
                Ok(_) => {}
                Err(error) => return Some(Err(error.into())),
            }
            is_over.then_some(Ok(()))
        };
        self.job = Some(Job::spawn_sliced(ctx, model.workspace.platform(), slice));
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Call this every frame, whether or not it is in sight.
    pub fn keep_up(&mut self, out: &mut Actions) {
        if let Some(Err(error)) = Job::finish(&mut self.job, Duration::ZERO, out) {
            self.failure = Some(format!("{error:#}"));
        }
        if let Some((progress, findings)) = self.latest.lock().unwrap_or_else(PoisonError::into_inner).take()
        {
            self.progress = progress;
            self.findings = Some(findings);
        }
    }

    /// The button that starts it or stops it. True if it is to start.
    pub fn button(&mut self, ui: &mut Ui, verb: &str) -> bool {
        let size = egui::vec2(72.0, 0.0);
        if !self.is_busy() {
            return ui.add(primary_button(verb).min_size(size)).clicked();
        }
        if ui.add(Button::new("Stop").min_size(size)).clicked() {
            self.stop.0.cancelled.store(true, Ordering::Relaxed);
        }
        false
    }

    /// How far it has come, or why its findings are not the last word.
    pub fn status(&self, ui: &mut Ui, model: &Model) {
        let colours = theme::colours(ui);
        if let Some(failure) = &self.failure {
            callout(ui, colours.bad, |ui| ui.label(sentence(failure)));
        } else if self.is_busy() {
            ui.add(ProgressBar::new(self.progress as f32).desired_height(8.0));
        } else if self.findings.is_some() && self.revision != model.workspace.logic_revision() {
            ui.colored_label(colours.warning, "Out of date: the project has been edited since.");
        } else if self.findings.is_some()
            && self.progress < 1.0
            && self.stop.0.cancelled.load(Ordering::Relaxed)
        {
            ui.colored_label(colours.warning, "Stopped early. This is what it had found.");
        }
    }
}
