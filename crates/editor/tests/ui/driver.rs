//! A designer's hands and eyes. Widgets are found by the names that a screen reader is given.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardwave_battle::authoring::Definition;
use cardwave_battle::{Battle, DefinitionKind};
use cardwave_editor::{App, FileDialog, Launch};
use cardwave_runtime::Graph;
use cardwave_workbench::platform::{MemoryStore, Platform, Store};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder};

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const PLAIN: Modifiers = Modifiers::NONE;

/// In the duel sample: a card to play, and a response for each side.
pub const DUEL: &str = "stage leader; set player energy 3; set enemy1 energy 1; add hand signal_flare false_beacon; \
    add enemy1.hand false_beacon; summon enemy1 lantern_wisp lantern_wisp; summon enemy1 old_leviathan old_leviathan";

/// All the files that an editor can reach, in memory: its project in `game`, and its recovery folder.
/// With them, the real folder where it looks for running games.
#[derive(Clone, Default)]
pub struct Desk(pub Arc<MemoryStore>, pub Option<PathBuf>);

impl Desk {
    pub fn path(path: impl AsRef<Path>) -> PathBuf {
        Path::new("/desk").join(path)
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        <dyn Store>::read_text(&*self.0, &Self::path(path)).expect("a text file")
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        self.0.write(&Self::path(path), contents.as_ref()).expect("a place for a file");
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.kind(&Self::path(path)).is_some()
    }
}

pub struct Editor {
    pub harness: Harness<'static, App>,
    pub desk: Desk,
    pub clipboard: String,
}

/// A place on the screen, or the name of what is there.
pub trait Spot {
    fn on(self, editor: &Editor) -> Pos2;
}

impl Spot for Pos2 {
    fn on(self, _: &Editor) -> Pos2 {
        self
    }
}

impl Spot for &str {
    #[track_caller]
    fn on(self, editor: &Editor) -> Pos2 {
        let rect = editor.rect(self);
        // A node is held by its header.
        if self.starts_with("Node ") { rect.center_top() + vec2(0.0, 9.0) } else { rect.center() }
    }
}

impl Editor {
    /// On a copy of the starter project.
    pub fn new() -> Self {
        Self::prepared(Harness::builder(), |_| {})
    }

    pub fn prepared(builder: HarnessBuilder<App>, prepare: impl FnOnce(&Desk)) -> Self {
        let desk = Desk::default();
        cardwave_workbench::project::write_starter(&*desk.0, &Desk::path("game")).expect("a copy");
        prepare(&desk);
        Self::launch(builder, desk, Some("game"), None)
    }

    /// On a copy of another sample project.
    pub fn on_sample(builder: HarnessBuilder<App>, name: &str) -> Self {
        Self::on_desk(builder, Desk::default(), name)
    }

    pub fn on_desk(builder: HarnessBuilder<App>, desk: Desk, name: &str) -> Self {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../graphs").join(name);
        for file in walkdir::WalkDir::new(&sample).into_iter().flatten().filter(|it| it.path().is_file()) {
            let copy = Path::new("game").join(file.path().strip_prefix(&sample).expect("a path inside"));
            desk.write(copy, std::fs::read(file.path()).expect("a file"));
        }
        Self::launch(builder, desk, Some("game"), None)
    }

    /// On the built-in starter, on a desktop that has file dialogs.
    pub fn with_dialog(file_dialog: FileDialog) -> Self {
        Self::launch(Harness::builder(), Desk::default(), None, Some(file_dialog))
    }

    /// Drops the editor with no chance to tidy up, and starts another.
    pub fn crash_and_open(self, project: Option<&str>) -> Self {
        let desk = self.desk.clone();
        drop(self);
        Self::launch(Harness::builder(), desk, project, None)
    }

    /// Starts a second editor on the same project.
    pub fn open_another(&self) -> Self {
        Self::launch(Harness::builder(), self.desk.clone(), Some("game"), None)
    }

    fn launch(
        builder: HarnessBuilder<App>,
        desk: Desk,
        project: Option<&str>,
        file_dialog: Option<FileDialog>,
    ) -> Self {
        let launch = Launch {
            project: project.map(Desk::path),
            recovery_folder: Some(Desk::path("recovery")),
            games_folder: desk.1.clone(),
            file_dialog,
            ..Launch::plain(Platform::in_memory(desk.0.clone()))
        };
        let builder = builder.with_size([1600.0, 900.0]).with_step_dt(1.0 / 30.0).with_max_steps(1_000);
        let harness = builder.build_eframe(|creation| App::new(&creation.egui_ctx, None, launch));
        let mut editor = Self { harness, desk, clipboard: String::new() };
        editor.settle();
        editor
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    pub fn battle(&self) -> &Battle {
        self.app().battle().expect("a battle")
    }

    pub fn definition(&self, kind: DefinitionKind, id: &str) -> Option<&Definition> {
        self.app().workspace().definition(self.app().workspace().find(kind, id)?).map(|it| &**it)
    }

    /// The graph in front.
    pub fn graph(&self) -> &Graph {
        let id = self.app().focused_id().expect("an open graph");
        DefinitionKind::ALL.iter().find_map(|&kind| self.definition(kind, id)).expect("a definition").graph()
    }

    pub fn is_wired(&self, from: &str, to: &str) -> bool {
        self.graph().wires.iter().any(|wire| wire.from.to_string() == from && wire.to.to_string() == to)
    }

    fn words(&self) -> Vec<String> {
        let nodes = self.harness.query_all_by(|_| true);
        nodes.flat_map(|node| [node.accesskit_node().label(), node.value()]).flatten().collect()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.words().iter().any(|shown| shown.contains(words))
    }

    #[track_caller]
    pub fn expect(&mut self, words: &str) -> &mut Self {
        assert!(self.shows(words), "{words:?} is not among {:?}", self.words());
        self
    }

    /// Of the last widget with this name, which is the one in front.
    #[track_caller]
    pub fn rect(&self, name: &str) -> Rect {
        let Some(node) =
            self.harness.query_all_by_label(name).rfind(|node| node.accesskit_node().has_bounds())
        else {
            panic!("no {name:?} among {:?}", self.words())
        };
        let ctx = &self.harness.ctx;
        let id = node.accesskit_node().locate().0;
        let layer = ctx.viewport(|viewport| {
            let mut widgets = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
            widgets.find(|widget| widget.id.accesskit_id() == id).map(|widget| widget.layer_id)
        });
        layer.and_then(|layer| ctx.layer_transform_to_global(layer)).unwrap_or_default() * node.rect()
    }

    pub fn frames(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.harness.step();
            for command in &self.harness.output().platform_output.commands {
                if let egui::OutputCommand::CopyText(text) = command {
                    self.clipboard.clone_from(text);
                }
            }
        }
        self
    }

    /// Lets checks, replays and waves come to rest.
    pub fn settle(&mut self) -> &mut Self {
        while self.frames(1).app().is_busy() {}
        self.frames(3)
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        self.harness.input_mut().events.push(event);
        self.frames(1)
    }

    #[track_caller]
    pub fn hover(&mut self, spot: impl Spot) -> &mut Self {
        self.send(Event::PointerMoved(spot.on(self))).frames(1)
    }

    pub fn scroll_to(&mut self, name: &str) -> &mut Self {
        self.harness.get_all_by_label(name).last().expect("a widget").scroll_to_me();
        self.frames(20)
    }

    pub fn button(&mut self, button: PointerButton, pressed: bool) -> &mut Self {
        let (pos, modifiers) =
            self.harness.ctx.input(|input| (input.pointer.latest_pos().unwrap_or_default(), input.modifiers));
        self.send(Event::PointerButton { pos, button, pressed, modifiers })
    }

    /// Clicks, and does not wait for what that sets off.
    #[track_caller]
    pub fn tap(&mut self, spot: impl Spot) -> &mut Self {
        self.hover(spot).button(PointerButton::Primary, true).button(PointerButton::Primary, false)
    }

    #[track_caller]
    pub fn click(&mut self, spot: impl Spot) -> &mut Self {
        self.tap(spot).settle().frames(6)
    }

    #[track_caller]
    pub fn double_click(&mut self, spot: impl Spot) -> &mut Self {
        let at = spot.on(self);
        self.frames(20).tap(at).click(at)
    }

    #[track_caller]
    pub fn right_click(&mut self, spot: impl Spot) -> &mut Self {
        self.hover(spot)
            .button(PointerButton::Secondary, true)
            .button(PointerButton::Secondary, false)
            .settle()
    }

    /// Drags, and keeps the button down.
    #[track_caller]
    pub fn pull(&mut self, from: impl Spot, to: impl Spot) -> &mut Self {
        let from = from.on(self);
        let to = to.on(self);
        self.hover(from).button(PointerButton::Primary, true).hover(from.lerp(to, 0.5)).hover(to)
    }

    pub fn release(&mut self) -> &mut Self {
        self.button(PointerButton::Primary, false).settle()
    }

    #[track_caller]
    pub fn drag(&mut self, from: impl Spot, to: impl Spot) -> &mut Self {
        self.pull(from, to).release()
    }

    #[track_caller]
    pub fn drag_by(&mut self, from: impl Spot, by: Vec2) -> &mut Self {
        let from = from.on(self);
        self.drag(from, from + by)
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle()
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        self.send(Event::Text(text.to_owned())).settle()
    }

    /// A key at a time, and fails if the field has moved by the end of any.
    #[track_caller]
    pub fn type_into(&mut self, field: &str, text: &str) -> &mut Self {
        let corner = self.click(field).rect(field).min;
        for character in text.chars() {
            assert_eq!(self.write(&character.to_string()).rect(field).min, corner, "at {character:?}");
        }
        self
    }

    pub fn enter(&mut self, text: &str) -> &mut Self {
        self.write(text).key(PLAIN, Key::Enter)
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill(&mut self, field: &str, text: &str) -> &mut Self {
        self.click(field).key(CTRL, Key::A).enter(text)
    }

    /// Opens a definition, or runs a command, through the command palette.
    pub fn go(&mut self, title: &str) -> &mut Self {
        self.key(CTRL, Key::K).enter(title)
    }

    pub fn enter_path(&mut self, path: &str) -> &mut Self {
        let path = Desk::path(path);
        self.enter(&path.to_string_lossy())
    }

    /// Types scenario commands, with semicolons between them.
    pub fn console(&mut self, commands: &str) -> &mut Self {
        self.click("Console tab").click("Command");
        for command in commands.split("; ") {
            _ = self.enter(command);
        }
        self.key(PLAIN, Key::Escape)
    }

    /// Drags a wire out to the empty canvas, and picks a node for it.
    #[track_caller]
    pub fn add_after(&mut self, output: &str, search: &str) -> &mut Self {
        self.drag_by(&*format!("Output {output}"), vec2(70.0, 0.0)).enter(search)
    }
}
