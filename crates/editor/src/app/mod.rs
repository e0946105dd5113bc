//! The window: it draws the panels, and then applies what they asked for.

mod apply;
mod autosave;
mod commands;
mod dock;
mod files;

mod menu;
mod notices;
mod page;
mod prefs;
mod publishing;
mod sharing;
mod sheets;
mod watching;

use std::path::PathBuf;
use std::time::Duration;

use cardwave_battle::Battle;
use cardwave_workbench::editing::Workspace;
use cardwave_workbench::platform::Platform;
use cardwave_workbench::project::ProjectFiles;
use egui::{Context, Event, Panel, Ui, ViewportCommand};

use crate::action::{Action, Actions, FilePurpose, Leaving};
use crate::command::Command;
use crate::dialogs::Dialog;
use crate::model::{Model, PanelKind};
use crate::panels::Panels;
use crate::platform::FileDialog;
use crate::platform::page::Page;
use crate::theme;

/// A small project is checked within the frame of its edit.
const PATIENCE: Duration = Duration::from_millis(6);

/// Of the window, for a sandbox that shows two sides and a hand.
const DUEL_HEIGHT: f32 = 420.0;

pub struct Launch {
    pub platform: Platform,
    /// The built-in starter, if none.
    pub project: Option<PathBuf>,
    /// A link to a moment, which is opened in the place of a project.
    pub link: Option<String>,
    /// The page around it, in a browser.
    pub page: Option<Page>,
    /// Where unsaved edits are kept against a crash.
    pub recovery_folder: Option<PathBuf>,
    /// Where running games list themselves. Without it, none is offered.
    pub games_folder: Option<PathBuf>,
    pub system_fonts: bool,
    /// Whether it begins with the welcome screen, if it has no project to open.
    pub welcomes: bool,
    /// Without one, the designer types a path or picks it from a list.
    pub file_dialog: Option<FileDialog>,
}

impl Launch {
    /// The built-in starter, with nothing from the desktop.
    pub fn plain(platform: Platform) -> Self {
        Self {
            platform,
            project: None,
            link: None,
            page: None,
            recovery_folder: None,
            games_folder: None,
            system_fonts: false,
            welcomes: false,
            file_dialog: None,
        }
    }
}

pub struct App {
    ctx: Context,
    /// The open project may have more laid over this, such as a zip.
    platform: Platform,
    page: Option<Page>,
    /// What the file that the page is picking is for.
    awaited_pick: Option<FilePurpose>,
    /// Where the playtest goes, once the page has fetched its player.
    awaited_playtest: Option<PathBuf>,
    /// Why the browser is not keeping projects.
    storage_fault: Option<String>,
    model: Model,
    panels: Panels,
    /// The one that Update Translations was last given.
    translated_language: String,
    dock: dock::Dock,
    prefs: prefs::Prefs,
    /// As they were last written to the disk.
    stored_prefs: prefs::Prefs,
    autosave: autosave::Autosave,
    folder_watch: watching::FolderWatch,
    publisher: publishing::Publisher,
    file_dialog: Option<FileDialog>,
    notices: notices::Notices,
    /// The last is in front.
    dialogs: Vec<Dialog>,
    pending: Actions,
    /// What to do once a save that needed an answer has gone through.
    after_save: Option<Leaving>,
    may_close: bool,
    /// The sandbox is made taller once for each project, and then left as the designer sets it.
    has_room_for_duel: bool,
    focused_widget: Option<egui::Id>,
    title: String,
}

impl App {
    pub fn new(ctx: &Context, storage: Option<&dyn eframe::Storage>, launch: Launch) -> Self {
        theme::install(ctx);
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        #[cfg(not(target_family = "wasm"))]
        if launch.system_fonts {
            let ctx = ctx.clone();
            let add = move || {
                for (name, font) in crate::platform::system_fonts() {
                    theme::add_fallback_font(&ctx, name, font);
                }
            };
            cardwave_workbench::platform::Task::spawn(&launch.platform.tasks, add, || {});
        }
        let mut prefs = prefs::Prefs::load(storage);
        // Another tab may have deleted one.
        prefs.recent.retain(|path| {
            !path.starts_with(crate::platform::page::PROJECTS)
                || launch.page.is_none()
                || launch.platform.store.exists(path)
        });
        prefs.apply(ctx);
        let mut app = Self {
            ctx: ctx.clone(),
            platform: launch.platform.clone(),
            page: launch.page,
            awaited_pick: None,
            awaited_playtest: None,
            storage_fault: None,
            model: Model::new(ProjectFiles::starter(&launch.platform)),
            panels: Panels::default(),
            translated_language: String::new(),
            dock: dock::Dock::load(storage),
            stored_prefs: prefs.clone(),
            prefs,
            autosave: autosave::Autosave::new(launch.recovery_folder),
            folder_watch: watching::FolderWatch::default(),
            publisher: publishing::Publisher::new(launch.games_folder),
            file_dialog: launch.file_dialog,
            notices: notices::Notices::default(),
            dialogs: Vec::new(),
            pending: Actions::default(),
            after_save: None,
            may_close: false,
            has_room_for_duel: false,
            focused_widget: None,
            title: String::new(),
        };
        let is_cautious = app.is_after_bad_start();
        if is_cautious {
            app.pending
                .fail("the editor did not start last time, so your last project or link has not been opened");
        } else if launch.link.is_some_and(|text| app.open_link_text(&text)) {
            return app;
        }
        let project = if is_cautious { None } else { launch.project.or_else(|| app.project_to_resume()) };
        if !project.is_some_and(|path| app.open(&path)) {
            app.take_up(ProjectFiles::starter(&launch.platform));
            if launch.welcomes && app.autosave.found().is_none() {
                app.run(Command::Welcome);
            }
        }
        app
    }

    /// After a crash, the project whose edits are waiting. A page otherwise goes on where it was left.
    fn project_to_resume(&mut self) -> Option<PathBuf> {
        let recent = &self.prefs.recent;
        if let Some(crashed) = self.autosave.crashed_project(&self.model.workspace, recent, &mut self.pending)
        {
            return crashed.path().map(PathBuf::from);
        }
        recent.first().filter(|path| self.page.is_some() && self.platform.store.exists(path)).cloned()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.read_input();
        self.follow_page();
        self.keep_up();
        self.look_for_games();
        self.publish();
        self.apply_pending();
        self.model.sandbox.show_in(self.model.language.as_deref());
        let selected = self.selected();
        let mut out = Actions::default();
        Panel::top("menu")
            .show_separator_line(false)
            .show(ui, |ui| menu::bar(ui, &self.model, &self.prefs, selected, &mut out));
        if let Some(fault) = &self.storage_fault {
            Panel::top("storage")
                .show_separator_line(false)
                .show(ui, |ui| menu::storage_fault(ui, fault, &mut out));
        }
        Panel::bottom("status")
            .show_separator_line(false)
            .show(ui, |ui| menu::status(ui, &self.model, &mut out));
        if let Some(subject) = self.dock.show(ui, &self.model, &mut self.panels, &mut out) {
            self.model.focus = Some(subject);
        }
        self.panels.show_floating(ui, &self.model, &mut out);
        self.dialogs.pop_if(|dialog| !dialog.show(ui, &self.model, selected, &mut out));
        self.notices.show(ui);
        self.model.pictures.update(&self.ctx, &self.model.workspace, &mut out);
        self.pending.0.extend(out.0);
        self.apply_pending();
        self.set_title();
    }

    fn read_input(&mut self) {
        let ctx = self.ctx.clone();
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.pending.push(Action::Leave(Leaving::Quit));
        }
        // A page reads what is dropped on it by itself.
        for file in ctx.input(|input| input.raw.dropped_files.clone()).iter().filter(|_| self.page.is_none())
        {
            self.pending.push(Action::File(FilePurpose::AddFile, file.path().to_owned()));
        }
        let focused = ctx.memory(egui::Memory::focused);
        let has_left_a_widget = std::mem::replace(&mut self.focused_widget, focused) != focused;
        if has_left_a_widget || ctx.input(|input| input.pointer.any_pressed()) {
            self.model.workspace.end_gesture();
        }
        if !self.dialogs.is_empty() {
            return;
        }
        let canvas = self.model.focus.and_then(|it| self.panels.canvases.get(&it));
        let canvas = canvas.filter(|it| {
            it.has_keys
                && self.dock.is_showing(self.model.focus)
                && !ctx.text_edit_focused()
                && !egui::Popup::is_any_open(&ctx)
        });
        let mut commands = Command::pressed(&ctx, canvas.is_some());
        if let Some(canvas) = canvas {
            for event in ctx.input(|input| input.events.clone()) {
                match event {
                    Event::Copy => commands.push(Command::Copy),
                    Event::Cut => commands.push(Command::Cut),
                    Event::Paste(text) => canvas.paste(text, &mut self.pending),
                    _ => {}
                }
            }
        }
        self.pending.0.extend(commands.into_iter().map(Action::Run));
    }

    /// Follows the disk, the compiler and the running battle.
    fn keep_up(&mut self) {
        let model = &mut self.model;
        let out = &mut self.pending;
        self.folder_watch.update(&self.ctx, model, out);
        self.autosave.update(&self.ctx, &model.workspace, out);
        if model.compiler.poll(&model.workspace, PATIENCE) {
            if model.compiler.plays_like(&model.workspace) && model.compiler.latest.content.is_some() {
                model.sandbox.follow_edits(&model.workspace);
            }
            for content in model.compiler.latest.trial.iter() {
                model.sandbox.set_content(content.clone(), out);
            }
        }
        if !model.compiler.is_current(&model.workspace) {
            self.ctx.request_repaint();
        }
        model.sandbox.update(&self.ctx, model.workspace.platform(), out);
        if !self.has_room_for_duel && model.sandbox.battle().and_then(crate::panels::rival_in).is_some() {
            self.has_room_for_duel = true;
            self.dock
                .make_room(PanelKind::Sandbox, (DUEL_HEIGHT / self.ctx.content_rect().height()).min(0.62));
        }
        model.focus = self.dock.tidy(model);
        let mut conflicts = model.workspace.conflicts();
        self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Conflict(it) if !conflicts.contains(it)));
        // A question that nobody asked for waits until the typing is done.
        if self.dialogs.is_empty() && !self.ctx.text_edit_focused() {
            let recovery = self.autosave.found().map(|found| Dialog::recover(found, &model.workspace));
            self.dialogs.extend(conflicts.pop().map(Dialog::Conflict).or(recovery));
        }
    }

    fn selected(&self) -> usize {
        self.model
            .focus
            .and_then(|it| self.panels.canvases.get(&it))
            .map_or(0, |canvas| canvas.selection.len())
    }

    fn set_title(&mut self) {
        let mark = if self.model.workspace.has_unsaved() { "● " } else { "" };
        let title = format!("{mark}{} – Cardwave", self.model.workspace.settings().name);
        if title != self.title {
            if self.page.is_none() {
                self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            }
            self.title = title;
        }
    }
}

/// What tests and the page read.
impl App {
    pub fn title(&self) -> &str {
        &self.title
    }
    pub fn workspace(&self) -> &Workspace {
        &self.model.workspace
    }

    pub fn battle(&self) -> Option<&Battle> {
        self.model.sandbox.battle()
    }

    /// Whether any work is still under way.
    pub fn is_busy(&self) -> bool {
        let Model { workspace, compiler, sandbox, pictures, .. } = &self.model;
        !compiler.is_current(workspace)
            || sandbox.is_replaying()
            || sandbox.is_running()
            || pictures.is_busy()
            || self.panels.is_busy()
    }

    /// Where a point of the graph in front is on the screen.
    pub fn to_screen(&self, at: egui::Pos2) -> Option<egui::Pos2> {
        Some(self.panels.canvases.get(&self.model.focus?)?.to_screen(at))
    }

    /// What an output of the graph that control is in shows.
    pub fn value_on(&self, node: &str, port: &str) -> Option<&str> {
        Some(self.model.sandbox.highlight.as_ref()?.values.get(node)?.get(port)?)
    }

    pub fn is_graph_in_sight(&self) -> bool {
        self.dock.is_showing(self.model.focus)
    }

    pub fn focused_id(&self) -> Option<&str> {
        Some(self.model.definition(self.model.focus?)?.id())
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.show(ui);
        // eframe saves only every half minute, and a crash must not lose the way back to a project.
        if let Some(storage) = frame.storage_mut().filter(|_| self.prefs != self.stored_prefs) {
            self.prefs.save(storage);
            storage.flush();
            self.stored_prefs = self.prefs.clone();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.prefs.save(storage);
        self.dock.save(storage);
    }

    /// What was typed into a field belongs to one project and one run.
    fn persist_egui_memory(&self) -> bool {
        false
    }
}
