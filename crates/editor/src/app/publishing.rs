//! Getting saved edits to a game: by exporting on each save, and over the live link.

use std::path::PathBuf;
use std::time::Duration;

use cardwave_battle::Content;
use cardwave_workbench::editing::Export;
use cardwave_workbench::live::running_games;

use super::App;
use crate::action::FilePurpose;

/// Seconds between looks for running games.
const LOOK_EVERY: f64 = 1.0;

#[derive(Default)]
pub struct Publisher {
    /// Where running games list themselves.
    games_folder: Option<PathBuf>,
    next_look: f64,
    /// The content as it was last saved, whether here or by another program.
    saved: Option<Content>,
    /// Whether the designer has pressed Save, which sends even what has not changed.
    is_asked: bool,
}

impl Publisher {
    pub fn new(games_folder: Option<PathBuf>) -> Self {
        Self { games_folder, ..Self::default() }
    }

    pub fn note_save(&mut self) {
        self.is_asked = true;
    }

    pub fn forget_project(&mut self) {
        self.saved = None;
        self.is_asked = false;
    }
}

impl App {
    pub(super) fn look_for_games(&mut self) {
        let Some(folder) = &self.publisher.games_folder else { return };
        let now = self.ctx.input(|input| input.time);
        if now >= self.publisher.next_look {
            self.model.games = running_games(folder);
            self.publisher.next_look = now + LOOK_EVERY;
        }
        self.ctx.request_repaint_after(Duration::from_secs_f64(LOOK_EVERY));
    }

    /// Call this every frame.
    pub(super) fn publish(&mut self) {
        let model = &mut self.model;
        if model.workspace.has_unsaved() || !model.compiler.is_current(&model.workspace) {
            return;
        }
        let is_asked = std::mem::take(&mut self.publisher.is_asked);
        let Some(content) = model.compiler.latest.content.clone() else {
            if is_asked && (model.exports_on_save || model.sandbox.live().is_some()) {
                self.pending.fail("the project has errors, so the game keeps its last good cards");
            }
            return;
        };
        let has_changed =
            self.publisher.saved.replace(content.clone()).is_some_and(|saved| !saved.is_same(&content));
        if !is_asked && !has_changed {
            return;
        }
        model.sandbox.send_to_game(&content);
        if let Some(path) = model.last_path(FilePurpose::Export).filter(|_| model.exports_on_save) {
            let export = Export::to(path);
            self.export(&export).unwrap_or_else(|error| self.pending.fail(format!("{error:#}")));
        }
    }

    pub(super) fn toggle_export_on_save(&mut self) {
        self.model.exports_on_save ^= true;
        self.remember_export();
        if self.model.exports_on_save && self.model.last_path(FilePurpose::Export).is_none() {
            self.ask_path(FilePurpose::ExportFolder);
        }
    }
}
