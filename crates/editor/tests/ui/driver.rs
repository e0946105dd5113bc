//! A designer's hands and eyes. Widgets are found by the names that a screen reader is given.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cardwave_battle::authoring::Definition;
use cardwave_battle::{Battle, DefinitionKind};
use cardwave_editor::{App, Launch};
use cardwave_runtime::Graph;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder};
use tempfile::TempDir;

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const PLAIN: Modifiers = Modifiers::NONE;

/// In the duel sample: a card to play, and a response for each side.
pub const DUEL: &str = "stage leader; set player energy 3; set enemy1 energy 1; add hand signal_flare false_beacon; \
    add enemy1.hand false_beacon; summon enemy1 lantern_wisp lantern_wisp; summon enemy1 old_leviathan old_leviathan";

pub struct Editor {
    pub harness: Harness<'static, App>,
    /// Holds the project in `game`, and the recovery folder.
    desk: std::rc::Rc<TempDir>,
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

    pub fn prepared(builder: HarnessBuilder<App>, prepare: impl FnOnce(&Path)) -> Self {
        let desk = tempfile::tempdir().expect("a folder");
        cardwave_workbench::project::write_starter(&desk.path().join("game")).expect("a copy");
        prepare(&desk.path().join("game"));
        Self::launch(builder, desk.into(), Some("game"))
    }

    /// On a copy of another sample project.
    pub fn on_sample(builder: HarnessBuilder<App>, name: &str) -> Self {
        Self::prepared(builder, |game| {
            let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../graphs").join(name);
            std::fs::remove_dir_all(game).expect("a folder");
            for file in walkdir::WalkDir::new(&sample).into_iter().flatten().filter(|it| it.path().is_file())
            {
                let copy = game.join(file.path().strip_prefix(&sample).expect("a path inside"));
                std::fs::create_dir_all(copy.parent().expect("a folder")).expect("a folder");
                std::fs::copy(file.path(), copy).expect("a copy");
            }
        })
    }

    /// Drops the editor with no chance to tidy up, and starts another.
    pub fn crash_and_open(self, project: Option<&str>) -> Self {
        let desk = self.desk.clone();
        drop(self);
        Self::launch(Harness::builder(), desk, project)
    }

    /// Starts a second editor on the same project.
    pub fn open_another(&self) -> Self {
        Self::launch(Harness::builder(), self.desk.clone(), Some("game"))
    }

    fn launch(builder: HarnessBuilder<App>, desk: std::rc::Rc<TempDir>, project: Option<&str>) -> Self {
        let project = project.map(|it| desk.path().join(it));
        let recovery_folder = Some(desk.path().join("recovery"));
        let launch = Launch { project, recovery_folder, system_fonts: false };
        let builder = builder.with_size([1600.0, 900.0]).with_step_dt(1.0 / 30.0).with_max_steps(1_000);
        let harness = builder.build_eframe(|creation| App::new(&creation.egui_ctx, None, launch));
        let mut editor = Self { harness, desk, clipboard: String::new() };
        editor.settle();
        editor
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.desk.path().join(path)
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
        while self.frames(1).app().is_busy() {
            std::thread::sleep(Duration::from_millis(1));
        }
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
        let path = self.path(path);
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
