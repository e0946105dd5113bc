//! The debugger's history and the importer.

use anyhow::{Context, Result, ensure};
use cardwave_battle::{Content, Dice, Stream};
use cardwave_workbench::debugger::{History, Moment};
use cardwave_workbench::import::import_into;
use cardwave_workbench::platform::native;
use cardwave_workbench::scenario::parse_line;

use crate::content::starter_bundle;
use crate::meter::{median, timed};

/// One very long battle of the starter's content, with every step traced as the debugger does.
pub fn history() -> Result<()> {
    let mut history = History::new(Content::from_bundle(&starter_bundle(0)?)?, Default::default());
    let opening = ["battle encounter=pylon_line", "set player hp 99999999", "status enemy1 thorns 1"];
    // Nobody may die, or the battle would end short of 100,000 steps.
    let sturdy = ["set enemy1 hp 9999999", "set enemy2 hp 9999999", "set enemy3 hp 9999999"];
    let turn = ["add hand flurry cyclone", "play flurry enemy1", "play cyclone", "end"];
    for line in opening.iter().chain(&sturdy).chain(turn.iter().cycle()) {
        history.execute(parse_line(line)?.context("a blank line")?)?;
        while history.forward() {}
        if history.end().0 >= 100_000 + history.inputs().len() as u64 {
            break;
        }
    }
    let mut dice = Dice::new(1, Stream::Bots);
    let end = history.end().0 as usize;
    let jumps: Vec<_> =
        (0..2_000).map(|_| timed(|| history.seek(Moment(dice.below(end) as u64))).0).collect();
    let slowest = jumps.iter().max().copied().unwrap_or_default();
    println!("{end} moments; 2,000 random jumps: median {:.2?}, slowest {slowest:.2?}", median(jumps));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("peak memory of the process: {}", peak.map_or("known only on Linux", str::trim));
    Ok(())
}

/// From reading the database to the last file being on disk.
pub fn import() -> Result<()> {
    let notes = [
        "Draw 2\nDiscard 1\nBattle Log: sifted",
        "Label top\nDraw 1\nIf user.handSize < 10\nJump to top",
        "Mill \\v[3]\nShuffle Deck\nDraw 1",
    ];
    let skill = |id: usize| {
        let note = format!("<Card Actions>\n{}\n</Card Actions>", notes[id % notes.len()]);
        serde_json::json!({
            "id": id, "name": format!("Skill {id}"), "mpCost": id % 4, "scope": 1, "note": note,
            "damage": {"type": 1, "formula": "a.hp * 4 - b.hp * 2"},
        })
    };
    let desk = tempfile::tempdir()?;
    let mut samples = Vec::new();
    let file = desk.path().join("Skills.json");
    std::fs::write(&file, serde_json::to_string(&(1..=2_000).map(skill).collect::<Vec<_>>())?)?;
    for round in 0..5 {
        let (time, report) =
            timed(|| import_into(native(), &desk.path().join(round.to_string()), &file, &Default::default()));
        let report = report?;
        ensure!(report.is_clean() && report.written.len() >= 2_000, "{:?}", report.remarks.first());
        samples.push(time);
    }
    println!("2,000 skills: {:.2?}", median(samples));
    Ok(())
}
