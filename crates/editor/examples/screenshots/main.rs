//! Takes the pictures in `docs/images`, by doing what the pages describe.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/ui/driver.rs"]
mod driver;
mod film;

use std::path::Path;

use driver::*;
use egui::{Key, Rect, pos2, vec2};

struct Studio {
    editor: Editor,
    film: film::Film,
}

impl Studio {
    fn new() -> Self {
        let film = film::Film::default();
        let mut editor = Editor::prepared(egui_kittest::Harness::builder().renderer(film.clone()), |_| {});
        // The built-in starter has no path to show.
        let launch = cardwave_editor::Launch::plain(cardwave_workbench::platform::Platform::in_memory(
            Default::default(),
        ));
        *editor.harness.state_mut() = cardwave_editor::App::new(&editor.harness.ctx, None, launch);
        editor.settle();
        Self { editor, film }
    }

    fn take(&mut self, name: &str, part: Rect) -> anyhow::Result<()> {
        let harness = &self.editor.send(egui::Event::PointerGone).frames(50).harness;
        let whole = self.film.develop(&harness.ctx, harness.output());
        let [x, y, width, height] =
            [part.left(), part.top(), part.width(), part.height()].map(|it| it as u32);
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/images");
        std::fs::create_dir_all(&folder)?;
        Ok(image::imageops::crop_imm(&whole, x, y, width, height)
            .to_image()
            .save(folder.join(format!("{name}.png")))?)
    }
}

const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1600.0, 900.0));
const TOP: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1600.0, 490.0));
const BOTTOM: Rect = Rect::from_min_max(pos2(0.0, 490.0), pos2(1600.0, 900.0));

fn first_card() -> anyhow::Result<()> {
    let mut studio = Studio::new();
    studio
        .editor
        .key(CTRL, Key::N)
        .enter("Twin Jab")
        .drag_by("Output play.out", vec2(70.0, 0.0))
        .write("repeat");
    studio.take("first-palette", TOP)?;
    let editor =
        studio.editor.key(PLAIN, Key::Enter).fill("loop count", "2").add_after("loop.body", "damage");
    let empty = editor.rect("Node play").left_bottom() + vec2(0.0, 40.0);
    editor.click(empty).click("Add to Numbers").fill("Name of number1", "damage").fill("Base damage", "5");
    editor
        .click("Text")
        .write("Deal {damage} damage twice.")
        .scroll_to("Shown as")
        .click("Shown as")
        .click("Attack damage");
    editor
        .drag("Input damage.amount", editor.rect("Node loop").center_bottom() + vec2(60.0, 40.0))
        .enter("number damage")
        .click(empty);
    studio.take("first-graph", TOP)?;
    studio.editor.click("Try This Card").click("Stop at first node").click("Card twin_jab").click("Wave tab");
    for _ in 0..3 {
        _ = studio.editor.key(PLAIN, Key::F11);
    }
    studio.take("first-step", WHOLE)
}

fn debugging() -> anyhow::Result<()> {
    let mut studio = Studio::new();
    let editor = studio.editor.console("battle encounter=pylon_line seed=4; status enemy2 thorns 3; status player strength 2; add hand harvest");
    editor
        .go("Harvest")
        .click("Stop at first node")
        .click("Card harvest")
        .key(PLAIN, Key::F11)
        .key(PLAIN, Key::F11)
        .click("Wave tab");
    studio.take("editor", WHOLE)?;

    let editor = studio
        .editor
        .click("Stop at first node")
        .console("stage brute; status enemy1 thorns 3; add hand double_cut");
    editor
        .go("Thorns")
        .click("Node prick")
        .key(PLAIN, Key::F9)
        .click("Card double_cut")
        .key(PLAIN, Key::F5)
        .click("Wave tab");
    studio.take("debug-breakpoint", WHOLE)?;

    let setup = "stage brute; status player strength 3; status player weak 1; status enemy1 vulnerable 1; add hand strike strike";
    studio
        .editor
        .console(setup)
        .go("Weak")
        .click("Card strike")
        .click("Log tab")
        .click("Brute takes 10 (attack)");
    studio.take("debug-why", Rect::from_min_max(pos2(0.0, 280.0), WHOLE.max))?;
    studio.editor.go("Strike").fill("Base damage", "9");
    studio.take("debug-replay", BOTTOM)
}

fn lab() -> anyhow::Result<()> {
    let mut studio = Studio::new();
    let editor =
        studio.editor.console("battle brute deck=strike:5,defend:4,crack").go("Strike").key(CTRL, Key::L);
    editor.click("Comparison").click("Sweep a number").click("Swept number").enter("strike.damage");
    studio.take("lab", BOTTOM)
}

fn lab_worth() -> anyhow::Result<()> {
    let mut studio = Studio::new();
    studio.editor.click("Lab tab").click("Card worth").key(CTRL, Key::M).click("Rank").settle();
    studio.take("lab-worth", WHOLE.with_max_y(396.0))
}

fn duel() -> anyhow::Result<()> {
    let film = film::Film::default();
    let mut editor = Editor::on_sample(egui_kittest::Harness::builder().renderer(film.clone()), "duel");
    editor.console(DUEL).click("Card signal_flare").click("Unit enemy2").click("Option false_beacon");
    editor.click("Unit enemy3").click("Wave tab");
    // Short of the status bar, which shows the copy's path.
    Studio { editor, film }.take("duel", BOTTOM.with_max_y(874.0))
}

fn organising() -> anyhow::Result<()> {
    let mut studio = Studio::new();
    studio.editor.key(CTRL, Key::Num1).key(CTRL, Key::F).write("node:draw").click("Gallery tab");
    studio.take("gallery", WHOLE)?;
    let editor = studio.editor.key(CTRL, Key::Num2).go("Crack").fill("Base damage", "10");
    editor
        .click("expose status")
        .enter("weak")
        .add_after("expose.out", "draw")
        .click(pos2(400.0, 460.0))
        .key(PLAIN, Key::F);
    editor.click("Changes tab").click("Version to compare with").click("Since the last save");
    studio.take("changes", TOP)
}

fn main() -> anyhow::Result<()> {
    organising()?;
    first_card()?;
    debugging()?;
    lab()?;
    lab_worth()?;
    duel()
}
