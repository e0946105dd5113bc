//! From a saved edit to the new figure in a running game.

use std::time::Duration;

use anyhow::{Context, Result};
use cardwave_battle::Content;
use cardwave_host::Game;
use cardwave_workbench::editing::Workspace;
use cardwave_workbench::live::{Attachment, running_games};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;

use crate::content::starter_bundle;
use crate::meter::{median, timed};

const CARDS: usize = 300;
/// The game looks for edits once a frame.
const FRAME: Duration = Duration::from_millis(16);

/// Each time is for writing the file, compiling the project, sending it, and the game compiling it and reloading.
pub fn report() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let bundle = starter_bundle(CARDS)?;
    let source = folder.path().join("cards.ron");
    std::fs::write(&source, &bundle)?;
    let mut workspace = Workspace::new(ProjectFiles::open(native(), &source)?);
    workspace.save_as(&folder.path().join("project"))?;
    let strike = workspace.find(cardwave_battle::DefinitionKind::Card, "strike").context("no Strike")?;

    cardwave_host::open_link_in(folder.path(), "Benchmark")?;
    let mut game =
        Game::start(&Content::from_bundle(&bundle)?, r#"{"enemies": ["brute"], "deck": ["strike"]}"#, 1)?;
    let mut editor = Attachment::open(running_games(folder.path()).pop().context("no game")?, || {})?;
    let mut times = Vec::new();
    for damage in 10..30 {
        let mut definition = (**workspace.definition(strike).context("no Strike")?).clone();
        *definition.words_mut().1 = format!("Deal {damage}.");
        workspace.set_definition("Edit", None, strike, definition);
        let (time, outcome) = timed(|| -> Result<()> {
            workspace.save()?;
            let definitions = Vec::from_iter(workspace.definitions().map(|(_, it)| &**it));
            let content = Content::compile(&workspace.settings(), &definitions).0.context("errors")?;
            editor.send(&content, Some(game.battle()));
            while hand_text(&mut game) != Some(format!("Deal {damage}.")) {
                std::thread::sleep(FRAME);
            }
            Ok(())
        });
        outcome?;
        times.push(time);
        while editor.next_news()?.is_some() {}
    }
    let slowest = times.iter().max().copied().unwrap_or_default();
    println!(
        "the starter and {CARDS} more cards, 20 edits: median {:.0?}, slowest {slowest:.0?}",
        median(times)
    );
    Ok(())
}

fn hand_text(game: &mut Game) -> Option<String> {
    game.run(u64::MAX);
    Some(game.state(None).units.first()?.zones.get("hand")?.first()?.as_ref()?.text.clone())
}
