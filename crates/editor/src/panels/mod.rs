//! The panels. Each keeps only what it is showing, reads the model, and asks for changes.

mod browser;
mod changes;
mod debug;
mod find;
mod gallery;
mod inspector;
mod lab;
mod problems;
mod sandbox;
mod settle;
mod table;
mod tests;
mod text;

pub use sandbox::rival_in;

use std::collections::BTreeMap;

use cardwave_workbench::editing::{Body, DocId};
use egui::Ui;

use crate::action::Actions;
use crate::canvas::Canvas;
use crate::model::{Model, PanelKind, Subject};
use crate::theme::{self, icon};

/// With its icon, and a dot if it has unsaved edits.
pub fn title_of(model: &Model, subject: Subject) -> String {
    let version = subject.document().and_then(|id| model.workspace.version(id));
    let (glyph, title) = match (model.definition(subject), version) {
        (Some(definition), _) => (theme::kind_look(definition.kind()).glyph, definition.title().to_owned()),
        (None, Some(version)) => match version.body {
            Body::Settings(_) => (icon::GEAR, version.title()),
            Body::Scenario(_) => (icon::CHECK_SQUARE, version.title()),
            _ => (icon::FILE_X, version.title()),
        },
        (None, None) => return String::new(),
    };
    let is_dirty = subject.document().is_some_and(|id| model.workspace.is_dirty(id));
    let is_unfinished = model.definition(subject).is_some_and(|it| it.is_unfinished());
    let glyph = if is_unfinished { icon::TRAFFIC_CONE } else { glyph };
    format!("{glyph}  {title}{}", if is_dirty { "  ●" } else { "" })
}

#[derive(Default)]
pub struct Panels {
    pub canvases: BTreeMap<Subject, Canvas>,
    pub tests: tests::Tests,
    pub lab: lab::Lab,
    pub find: find::Find,
    browser: browser::Browser,
    changes: changes::Changes,
    gallery: gallery::Gallery,
    log: debug::Log,
    odds: debug::Odds,
    settling: settle::Settling,
    table: table::Table,
    sandbox: sandbox::Battlefield,
    watch: debug::Watches,
    console: debug::Console,
    typed: BTreeMap<DocId, text::Typed>,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, kind: PanelKind, model: &Model, out: &mut Actions) {
        match kind {
            PanelKind::Browser => self.browser.show(ui, model, out),
            PanelKind::Table => self.table.show(ui, model, out),
            PanelKind::Find => self.find.show(ui, model, out),
            PanelKind::Changes => self.changes.show(ui, model, out),
            PanelKind::Gallery => self.gallery.show(ui, model, out),
            PanelKind::Lab => self.lab.show(ui, model, out),
            PanelKind::Inspector => {
                inspector::show(ui, model, model.focus.and_then(|it| self.canvases.get(&it)), out)
            }
            PanelKind::Sandbox => self.sandbox.show(ui, model, out),
            PanelKind::Wave => debug::wave(ui, &mut self.odds, model, out),
            PanelKind::Log => self.log.show(ui, model, out),
            PanelKind::Problems => problems::show(ui, model, out),
            PanelKind::Watch => self.watch.show(ui, model, out),
            PanelKind::Console => self.console.show(ui, model, out),
            PanelKind::Tests => self.tests.show(ui, model, out),
        }
    }

    pub fn show_subject(&mut self, ui: &mut Ui, subject: Subject, model: &Model, out: &mut Actions) {
        let file = subject.document().and_then(|id| Some((id, model.workspace.version(id)?)));
        let typed = file.and_then(|(id, version)| self.typed.remove(&id).filter(|it| it.is_of(version)));
        // A file stays text while it is being typed in, even once it can be read.
        if let Some(analysis) = model.analysis(subject)
            && typed.is_none()
        {
            self.canvases
                .entry(subject)
                .or_insert_with(|| Canvas::new(subject, analysis.clone()))
                .show(ui, model, analysis, out);
        } else if let Some((id, version)) = file {
            match &version.body {
                Body::Settings(settings) if typed.is_none() => inspector::settings(ui, model, settings, out),
                Body::Broken { text, .. } if typed.is_none() && self.settling.takes(model, text) => {
                    self.settling.show(ui, id, out)
                }
                _ => {
                    if let Some(typed) = text::show(ui, id, version, typed, out) {
                        self.typed.insert(id, typed);
                    }
                }
            }
        }
    }

    /// What has no place in the dock.
    pub fn show_floating(&mut self, ui: &Ui, model: &Model, out: &mut Actions) {
        self.tests.keep_up(ui.ctx(), model, out);
        self.lab.keep_up(out);
        self.odds.run.keep_up(out);
        self.sandbox.hint.keep_up(out);
        debug::why(ui, model, out);
    }

    pub fn is_busy(&self) -> bool {
        self.tests.is_running()
            || self.lab.is_busy()
            || self.odds.run.is_busy()
            || self.sandbox.hint.is_busy()
    }
}
