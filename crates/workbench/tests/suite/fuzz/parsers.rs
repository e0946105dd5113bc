//! Each parser of ours, as a function of bytes. `.ci/fuzz` builds this file into a coverage-guided fuzzer.
//!
//! One says whether it accepted its input, and uses what it accepted. It panics only at a bug.

use std::io::Write;
use std::path::{Component, Path};
use std::sync::{Arc, LazyLock};

use base64::Engine;
use cardwave_battle::authoring::{Definition, Project};
use cardwave_battle::{Awaiting, Battle, Content, DefinitionKind, Dice, Setup, Stream};
use cardwave_host::Game;
use cardwave_runtime::tooling;
use cardwave_workbench::editing::{MomentLink, Query, Workspace};
use cardwave_workbench::lab::Sweep;
use cardwave_workbench::lab::studies::NumberRange;
use cardwave_workbench::platform::{MemoryStore, Platform, decode};
use cardwave_workbench::project::{ProjectFiles, archive};
use cardwave_workbench::scenario::{
    RandomBot, SaveFolder, Session, describe_battle, parse_line, parse_roster, parse_units, run_scenario,
};
use cardwave_workbench::sheets::SheetPlan;
use cardwave_workbench::words::po;
use cardwave_workbench::{grid, import, versions};

pub type Parser = fn(&[u8]) -> Option<()>;

pub const PARSERS: [(&str, Parser); 15] = [
    ("actions", actions),
    ("bundle", bundle),
    ("definition", definition),
    ("formula", formula),
    ("link", link),
    ("merge", merge),
    ("option", option),
    ("po", translation),
    ("save", save),
    ("scenario", scenario),
    ("setup", setup),
    ("sheet", sheet),
    ("text", text),
    ("workbook", workbook),
    ("zip", zip),
];

const HOME: &str = "/game";
const SETTINGS: &str = r#"Project(format: 1, guard: 2000, battle_variables: {"gold": 3})"#;
const STRIKE: &str = include_str!("../../frozen/format-1.1/project/cards/strike.ron");

static CONTENTS: LazyLock<[Content; 2]> = LazyLock::new(|| {
    let bundles = [
        include_str!("../../frozen/format-1.1/bundle.ron"),
        include_str!("../../frozen/format-1.1/duel/bundle.ron"),
    ];
    bundles.map(|bundle| Content::from_bundle(bundle).expect("a frozen bundle"))
});

/// Plays on for a while, looks at everything that a game would show, and saves.
pub fn exercise(mut battle: Battle, dice: &mut Dice) {
    for _ in 0..12 {
        describe_battle(&battle);
        battle.tick(battle.time_left().unwrap_or_default());
        if matches!(battle.run_steps(2_000, &mut Vec::new()), Awaiting::Input | Awaiting::Choice) {
            RandomBot::default().act(&mut battle, dice);
        }
    }
    battle.save();
}

/// Plays a battle with a card, or with the last that there is.
pub fn try_out(content: &Content, card: Option<&str>, dice: &mut Dice) {
    let encounter = content.ids(DefinitionKind::Encounter).next();
    let mut setup =
        encounter.and_then(|id| Setup::encounter(content, id).ok()).unwrap_or(Setup::new(content));
    _ = setup.add_enemy("dummy");
    let card = card.or(content.ids(DefinitionKind::Card).last()).unwrap_or_default();
    _ = setup.add_cards(card, 12);
    _ = setup.add_status(card, 2);
    if let Ok(battle) = Battle::start(&setup, 1) {
        exercise(battle, dice);
    }
}

fn dice() -> Dice {
    Dice::new(1, Stream::Bots)
}

fn in_memory() -> Platform {
    Platform::in_memory(Arc::new(MemoryStore::default()))
}

/// A project of one card, with one more file.
fn project_with(path: &str, contents: &[u8]) -> Option<ProjectFiles> {
    let platform = in_memory();
    for (path, contents) in
        [("project.ron", SETTINGS.as_bytes()), ("strike.ron", STRIKE.as_bytes()), (path, contents)]
    {
        platform.store.write(&Path::new(HOME).join(path), contents).ok()?;
    }
    ProjectFiles::open(&platform, Path::new(HOME)).ok()
}

fn check_and_play(files: &ProjectFiles, card: Option<&str>) -> Option<()> {
    let verdict = files.check();
    for found in &verdict.diagnostics {
        _ = found.render(false);
    }
    try_out(&verdict.content?, card, &mut dice());
    Some(())
}

fn definition(bytes: &[u8]) -> Option<()> {
    let text = decode(bytes).ok()?;
    tooling::has_comments(&text);
    if let Ok(read) = Definition::from_ron(&text) {
        let written = read.to_ron();
        assert_eq!(Definition::from_ron(&written).expect("what was written").to_ron(), written);
    }
    let path = if text.starts_with("Project") { "project.ron" } else { "other.ron" };
    check_and_play(&project_with(path, bytes)?, None)
}

fn bundle(bytes: &[u8]) -> Option<()> {
    try_out(&Content::from_bundle(&decode(bytes).ok()?).ok()?, None, &mut dice());
    Some(())
}

fn card_with(text: &str, formula: &str) -> Option<()> {
    let card = format!(
        r#"Card(format: 1, id: "sum", text: {text:?}, numbers: {{"n": (base: 3, formula: {formula:?})}},
            own_variables: {{"hp": 5, "block": 2, "mood": "calm"}}, graph: (
            nodes: {{"play": (kind: "on_play"), "n": (kind: "number", set: {{"name": "n"}}), "guard": (kind: "gain_block")}},
            wires: [("play.out", "guard.in"), ("n.value", "guard.amount")],
        ))"#
    );
    check_and_play(&project_with("sum.ron", card.as_bytes())?, Some("sum"))
}

fn formula(bytes: &[u8]) -> Option<()> {
    let formula = decode(bytes).ok()?;
    _ = tooling::script::parse_script(&formula);
    card_with("Gain {n} block.", &formula)
}

fn text(bytes: &[u8]) -> Option<()> {
    let text = decode(bytes).ok()?;
    assert_eq!(cardwave_workbench::words::rename_in_text(&text, &mut |_, name| name.to_owned()), text);
    card_with(&text, "base")
}

fn translation(bytes: &[u8]) -> Option<()> {
    check_and_play(&project_with("languages/pl.po", bytes)?, Some("strike"));
    let written = po::write(&po::read(&decode(bytes).ok()?).ok()?);
    assert_eq!(po::write(&po::read(&written).expect("what was written")), written);
    Some(())
}

fn save(bytes: &[u8]) -> Option<()> {
    let text = decode(bytes).ok()?;
    exercise(CONTENTS.iter().find_map(|content| Battle::load(content, &text).ok())?, &mut dice());
    Some(())
}

fn scenario(bytes: &[u8]) -> Option<()> {
    let text = decode(bytes).ok()?;
    for command in text.lines().filter_map(|line| parse_line(line).ok()?) {
        _ = parse_line(&command.to_string());
    }
    let passes = |content: &Content| {
        let mut session = Session::new(content.clone());
        session.saves = SaveFolder::new(&in_memory().store, Path::new(HOME));
        run_scenario(&mut session, &text, |_, _| {}).is_ok()
    };
    CONTENTS.iter().any(passes).then_some(())
}

fn setup(bytes: &[u8]) -> Option<()> {
    let text = decode(bytes).ok()?;
    let mut game = CONTENTS.iter().find_map(|content| Game::start(content, &text, 1).ok())?;
    game.run(2_000);
    game.state(None);
    Some(())
}

fn actions(bytes: &[u8]) -> Option<()> {
    let text = decode(bytes).ok()?;
    let mut workspace = Workspace::new(project_with("notes.txt", b"")?);
    let strike = workspace.find(DefinitionKind::Card, "strike")?;
    _ = import::paste(&mut workspace, strike, &text, (0, 0));

    let name = if text.starts_with('[') { "Skills.json" } else { "card.txt" };
    let project = Project::new("imported");
    let imported =
        import::translate(&*in_memory().tasks, name, &text, &Default::default(), &project, None).ok()?;
    try_out(&Content::compile(&project, &Vec::from_iter(&imported.definitions)).0?, None, &mut dice());
    Some(())
}

/// What is typed in one field, or after one flag.
fn option(bytes: &[u8]) -> Option<()> {
    let text = decode(bytes).ok()?;
    _ = (text.parse::<Sweep>(), text.parse::<NumberRange>(), text.parse::<import::List>());
    _ = (parse_roster(&text), parse_units(&text));
    let mut workspace = Workspace::new(project_with("notes.txt", b"")?);
    let query = Query::new(&workspace, &text).ok()?;
    workspace.search(&query);
    _ = workspace.replace_found(&query, "new");
    Some(())
}

fn take_sheet(name: &str, bytes: &[u8]) -> Option<()> {
    let mut workspace = Workspace::new(project_with(name, bytes)?);
    SheetPlan::read(&workspace, &Path::new(HOME).join(name), None).ok()?.apply(&mut workspace);
    for (_, definition) in workspace.definitions() {
        Definition::from_ron(&definition.to_ron()).expect("what was written");
    }
    Some(())
}

fn sheet(bytes: &[u8]) -> Option<()> {
    _ = grid::copied_cells(&decode(bytes).ok()?);
    take_sheet("cards.csv", bytes)
}

/// The XML of a sheet, since a fuzzer cannot get past a zip's checksums.
fn workbook(bytes: &[u8]) -> Option<()> {
    let mut book =
        zip::ZipArchive::new(std::io::Cursor::new(include_bytes!("../../frozen/format-1.1/cards.xlsx")))
            .ok()?;
    let mut files = Vec::new();
    for index in 0..book.len() {
        let mut entry = book.by_index(index).ok()?;
        let name = entry.name().ok()?.into_owned();
        let mut contents = Vec::new();
        std::io::copy(&mut entry, &mut contents).ok()?;
        let contents = if name.ends_with("sheet1.xml") { bytes.to_vec() } else { contents };
        files.push((name.into(), contents));
    }
    take_sheet("cards.xlsx", &archive::zip(&files).ok()?)
}

/// Three versions of a file, with a zero byte between them.
fn merge(bytes: &[u8]) -> Option<()> {
    let [base, ours, theirs] = Vec::from_iter(str::from_utf8(bytes).ok()?.split('\0'))[..] else {
        return None;
    };
    let merged = versions::merge(base, ours, theirs, (&Project::new(""), &[]));
    (!merged.has_conflict).then_some(())
}

/// The JSON inside a link, or the link itself.
fn link(bytes: &[u8]) -> Option<()> {
    _ = MomentLink::parse(&String::from_utf8_lossy(bytes));
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
    packer.write_all(bytes).ok()?;
    let code = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packer.finish().ok()?);
    MomentLink::parse(&format!("#link={code}")).ok()?.open(&in_memory()).ok()?;
    Some(())
}

fn zip(bytes: &[u8]) -> Option<()> {
    for (path, _) in archive::unzip_project(bytes).ok()? {
        assert!(path.components().all(|part| matches!(part, Component::Normal(_))), "{}", path.display());
    }
    Some(())
}
