//! The editor against the example games, each in a process of its own.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use cardwave_workbench::platform::native;
use cardwave_workbench::project::{ProjectFiles, bundle_text};
use egui::Key;
use egui_kittest::Harness;

use crate::driver::*;

/// Names the sample whose game a process is to be.
const SAMPLE: &str = "CARDWAVE_TEST_GAME";
const SETUP: &str = r#"{"enemies": ["dummy"], "deck": ["strike", "strike", "strike", "strike", "strike"]}"#;
/// Only so that a failure ends.
const MOST_WAITS: usize = 6_000;

#[test]
#[ignore = "the other tests start this, as a game"]
fn game() {
    let Ok(sample) = std::env::var(SAMPLE) else { return };
    let files = ProjectFiles::open(
        native(),
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../graphs").join(&sample),
    );
    let files = files.unwrap();
    let bundle = bundle_text(files.settings.read.as_ref().unwrap(), &files.readable());
    match sample.as_str() {
        "garden" => cardwave_example_world::tend(&bundle).unwrap(),
        _ => cardwave_example_game::play_in_terminal(&bundle, SETUP).unwrap(),
    }
}

struct Game {
    process: Child,
    lines: Receiver<String>,
    folder: tempfile::TempDir,
}

impl Game {
    fn start(sample: &str) -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        let mut process = Command::new(std::env::current_exe().expect("this program"))
            .args(["live::game", "--exact", "--ignored", "--nocapture"])
            .env(SAMPLE, sample)
            .env("CARDWAVE_LINK_DIR", folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("a process");
        let output = BufReader::new(process.stdout.take().expect("a pipe"));
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, lines, folder }
    }

    fn editor(&self, sample: &str, name: &str) -> Editor {
        let desk = Desk(Default::default(), Some(self.folder.path().to_owned()));
        let mut editor = Editor::on_desk(Harness::builder(), desk, sample);
        let button = format!("Attach to {name}");
        editor.wait_for(&button).click(button.as_str());
        editor
    }

    fn type_in(&mut self, line: &str) {
        writeln!(self.process.stdin.as_ref().expect("a pipe"), "{line}").expect("a living game");
    }

    /// The editor goes on meanwhile, if there is one.
    #[track_caller]
    fn wait_for(&self, words: &str, mut editor: Option<&mut Editor>) {
        let mut has_said = || {
            editor.iter_mut().for_each(|editor| _ = editor.frames(1));
            self.lines.recv_timeout(Duration::from_millis(10)).is_ok_and(|line| line.contains(words))
        };
        assert!((0..MOST_WAITS).any(|_| has_said()), "the game never said {words:?}");
    }

    /// Whether it says no more while the editor draws some frames.
    fn is_quiet(&self, editor: &mut Editor) -> bool {
        editor.frames(10);
        self.lines.recv_timeout(Duration::from_millis(700)).is_err()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Editor {
    #[track_caller]
    fn wait_for(&mut self, words: &str) -> &mut Self {
        for _ in 0..MOST_WAITS {
            if self.frames(1).shows(words) {
                break;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        self.expect(words)
    }
}

/// Attached after one Strike, and stopped before the damage of a second.
fn stopped_in_strike() -> (Game, Editor) {
    let mut game = Game::start("starter");
    game.type_in("0");
    game.wait_for("Dummy has 94 HP", None);
    let mut editor = game.editor("starter", "Example Game");
    editor.wait_for("enemy1 has 94 HP").go("Strike").click("Node hit").key(PLAIN, Key::F9);
    game.type_in("0");
    editor.wait_for("Stopped before Damage in Strike");
    assert!(game.is_quiet(&mut editor));
    (game, editor)
}

#[test]
fn a_game_is_stopped_stepped_gone_back_over_and_edited() {
    let (mut game, mut editor) = stopped_in_strike();
    editor.key(PLAIN, Key::F11);
    game.wait_for("Dummy has 88 HP", Some(&mut editor));
    editor.key(SHIFT, Key::F7).expect("enemy1 has 94 HP").key(SHIFT, Key::F7).expect("enemy1 has 100 HP");
    editor.go("Strike").click("Node hit").key(PLAIN, Key::F9);
    editor.go("Save as Test").enter("from_the_game").go("Run Tests").expect("81 passed");

    let beside_the_nodes = editor.go("Strike").rect("Node hit").center_bottom() + egui::vec2(0.0, 40.0);
    editor.click(beside_the_nodes).fill("Base damage", "11").key(CTRL, Key::S);
    // The game takes an edit up at its next call.
    let mut has_edit = || {
        game.type_in("");
        editor.frames(2);
        game.lines
            .recv_timeout(Duration::from_millis(10))
            .into_iter()
            .chain(game.lines.try_iter())
            .any(|line| line.contains("Deal 11 damage"))
    };
    assert!((0..MOST_WAITS).any(|_| has_edit()));
    editor.wait_for("Example Game has your edits");
    game.type_in("0");
    game.wait_for("Dummy has 77 HP", Some(&mut editor));
    editor.wait_for("enemy1 has 77 HP");
    assert!(editor.desk.read("game/scenarios/from_the_game.scenario").contains("expect enemy1 hp 88"));
}

#[test]
fn a_stopped_game_goes_on_when_the_editor_detaches_or_dies() {
    let (game, mut editor) = stopped_in_strike();
    editor.click("Detach from Example Game");
    game.wait_for("Dummy has 88 HP", None);
    let (game, editor) = stopped_in_strike();
    drop(editor);
    game.wait_for("Dummy has 88 HP", None);
}

#[test]
fn the_editor_keeps_the_battle_of_a_game_that_dies() {
    let (mut game, mut editor) = stopped_in_strike();
    editor.key(CTRL, Key::R).expect("detach to play it here");
    game.process.kill().unwrap();
    editor.wait_for("etached from Example Game").key(PLAIN, Key::F5).expect("enemy1 has 88 HP");
    editor.frames(40);
    assert!(!editor.shows("Attach to"));
}

#[test]
fn a_games_own_world_shows_its_real_waves() {
    let mut game = Game::start("garden");
    game.type_in("bean");
    game.wait_for("plant 1 is 1 tall", None);
    let mut editor = game.editor("garden", "Garden");
    editor.wait_for("will show here").go("Bean").click("Node climb").key(PLAIN, Key::F9).frames(10);
    assert!(game.is_quiet(&mut editor));
    game.type_in("");
    editor.wait_for("Stopped before Grow in Bean").click("Wave tab").expect("Run Bean (plant 1) › On Dawn");
    assert_eq!(editor.app().value_on("dawn", "weather"), Some("rain"));
    assert!(game.is_quiet(&mut editor));

    editor.key(PLAIN, Key::F11).wait_for("Stopped before Gate in Bean");
    assert_eq!(editor.app().value_on("climb", "height"), Some("4"));
    editor.key(PLAIN, Key::F7).expect("Stopped before Grow in Bean").key(PLAIN, Key::F5);
    game.wait_for("plant 1 is 4 tall", Some(&mut editor));

    game.type_in("");
    editor.wait_for("Stopped before Grow in Bean");
    drop(editor);
    game.wait_for("plant 1 is 5 tall", None);
}
