//! The editor with no window: the CPU's share of a frame, which is layout, painting and tessellation.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use cardwave_editor::{App, Launch};
use cardwave_workbench::editing::Query;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{Home, picture};
use egui::{Context, Event, Key, Modifiers, Pos2, RawInput, Rect, pos2, vec2};

use crate::content::filler_card;
use crate::meter::{median, timed};

/// Over the canvas.
const POINTER: Pos2 = pos2(700.0, 280.0);

struct Editor {
    ctx: Context,
    app: App,
    frames: u32,
}

impl Editor {
    /// Until the project has been checked and is on the screen.
    fn open(project: &Path) -> Self {
        let ctx = Context::default();
        let launch = Launch { project: Some(project.to_owned()), ..Launch::plain(native().clone()) };
        let mut editor = Self { app: App::new(&ctx, None, launch), ctx, frames: 0 };
        editor.frame(Vec::new());
        while editor.app.is_busy() {
            editor.frame(Vec::new());
        }
        editor
    }

    fn frame(&mut self, events: Vec<Event>) -> Duration {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1600.0, 900.0)));
        let input = RawInput {
            events,
            screen_rect,
            time: Some(f64::from(self.frames) / 60.0),
            ..RawInput::default()
        };
        let (time, mut textures) = timed(|| {
            let output = self.ctx.run_ui(input, |ui| self.app.show(ui));
            std::hint::black_box(self.ctx.tessellate(output.shapes, 1.0));
            output.textures_delta
        });
        // There is no renderer to take these.
        textures.clear();
        time
    }

    fn send(&mut self, event: Event) {
        self.frame(vec![event]);
        // A second of frames lets the animations end.
        for _ in 0..60 {
            self.frame(Vec::new());
        }
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
    }

    fn on_screen(&self, at: Pos2) -> Result<Pos2> {
        self.app.to_screen(at).context("no graph is open")
    }

    fn zoom(&self) -> Result<f32> {
        Ok(self.on_screen(pos2(1_000.0, 0.0))?.distance(self.on_screen(Pos2::ZERO)?) / 1_000.0)
    }

    /// While the pointer moves.
    fn report(&mut self, view: &str) -> Result<()> {
        let moved = |frame: u16| vec![Event::PointerMoved(POINTER + vec2((frame % 100).into(), 0.0))];
        let mut frames: Vec<_> = (0..300).map(|frame| self.frame(moved(frame))).collect();
        frames.sort();
        let zoom = self.zoom()? * 100.0;
        let slow = frames[frames.len() * 99 / 100];
        println!(
            "1,000 nodes, {view} ({zoom:.0}%): median {:.2?} a frame, 99th percentile {slow:.2?}",
            median(frames)
        );
        Ok(())
    }
}

/// 25 rows of 20 Damage nodes, each fed by a Formula.
fn large_card() -> String {
    let mut nodes = String::new();
    let mut wires = String::new();
    let mut positions = String::new();
    for index in 0..500 {
        let x = index % 20 * 420;
        let y = index / 20 * 240;
        let before = index - 1;
        nodes += &format!(
            r#""n{index}": (kind: "damage"), "v{index}": (kind: "formula", set: {{"formula": "{index} + 1"}}),"#
        );
        wires += &format!(r#"("n{before}.out", "n{index}.in"), ("v{index}.result", "n{index}.amount"),"#);
        positions += &format!(r#""n{index}": ({}, {y}), "v{index}": ({x}, {}),"#, x + 200, y + 130);
    }
    // The first Damage has no node before it, and follows On Play.
    let wires = wires.replace("n-1.out", "play.out");
    format!(
        r#"Card(format: 1, id: "large", target: Enemy, graph: (nodes: {{"play": (kind: "on_play"), {nodes}}},
            wires: [{wires}], layout: (positions: {{"play": (-100, 0), {positions}}})))"#
    )
}

fn project(cards: impl IntoIterator<Item = String>) -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("project.ron"), r#"Project(format: 1, name: "bench")"#)?;
    for (index, card) in cards.into_iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.ron")), card)?;
    }
    Ok(folder)
}

pub fn report() -> Result<()> {
    let folder = project([large_card()])?;
    let mut editor = Editor::open(folder.path());
    ensure!(editor.app.focused_id() == Some("large"), "the graph is not in front");
    editor.send(Event::PointerMoved(POINTER));
    editor.press(Modifiers::NONE, Key::F);
    let span = editor.on_screen(pos2(8_400.0, 6_000.0))? - editor.on_screen(Pos2::ZERO)?;
    ensure!(span.y < 500.0, "the whole graph is not in sight");
    editor.report("all in sight")?;
    editor.send(Event::PointerMoved(POINTER));
    editor.send(Event::Zoom(1.0 / editor.zoom()?));
    editor.report("normal zoom")?;

    let folder = project((0..2_000).map(filler_card))?;
    let mut samples = Vec::new();
    for _ in 0..5 {
        let (time, editor) = timed(|| Editor::open(folder.path()));
        ensure!(editor.app.workspace().definitions().count() == 2_000, "the project did not open");
        samples.push(time);
    }
    println!("opening 2,000 cards: {:.2?}", median(samples));
    many_cards()
}

/// Each has a picture file of its own.
fn many_cards() -> Result<()> {
    const COUNT: usize = 3_000;
    let card = |index| {
        let fields =
            format!(r#"text: "Deal {index} damage twice.", tags: ["attack"], art: "{index}.png", cost:"#);
        filler_card(index).replacen("cost:", &fields, 1)
    };
    let folder = project((0..COUNT).map(card))?;
    let picture = picture::read(&*native().store, &Home::BuiltIn, "art/cards/strike.png")?;
    for index in 0..COUNT {
        std::fs::write(folder.path().join(format!("{index}.png")), &picture)?;
    }
    let mut editor = Editor::open(folder.path());
    for typed in ["node:damage", "tag:attack", "value:2", "twice"] {
        let workspace = editor.app.workspace();
        let search = || Query::new(workspace, typed).map_or(0, |query| workspace.search(&query).len());
        ensure!(search() >= COUNT, "{typed} missed some cards");
        println!(
            "3,000 cards, a search for {typed}: {:.2?}",
            median((0..9).map(|_| timed(search).0).collect())
        );
    }
    for panel in ["Gallery", "Tables"] {
        editor.press(Modifiers::COMMAND, Key::K);
        editor.send(Event::Text(panel.to_owned()));
        editor.press(Modifiers::NONE, Key::Enter);
        editor.send(Event::PointerMoved(POINTER));
        ensure!(!editor.app.is_graph_in_sight(), "{panel} is not in front");
        editor.press(Modifiers::COMMAND, Key::M);
        let wheel = Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta: vec2(0.0, -30.0),
            phase: egui::TouchPhase::Move,
            modifiers: Modifiers::NONE,
        };
        let mut frames = Vec::from_iter((0..600).map(|_| editor.frame(vec![wheel.clone()])));
        frames.sort();
        let slow = frames[frames.len() * 99 / 100];
        println!(
            "3,000 cards, {panel} filling the window and scrolling: median {:.2?} a frame, 99th percentile {slow:.2?}",
            median(frames)
        );
    }
    Ok(())
}
