use anyhow::{Context, bail};

const USAGE: &str = "usage: cardwave-example-game BUNDLE CARD [ENEMY]
       cardwave-example-game BUNDLE --campaign ID [SEED]
       cardwave-example-game BUNDLE --play SETUP_JSON";

/// The fight in which the game is saved and loaded.
const SAVED_FIGHT: u32 = 4;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let (path, rest) = arguments.split_first().context(USAGE)?;
    let bundle = std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    match *rest {
        #[cfg(feature = "terminal")]
        ["--play", setup] => cardwave_example_game::play_in_terminal(&bundle, setup),
        ["--campaign", id] => campaign(&bundle, id, 0),
        ["--campaign", id, seed] => {
            campaign(&bundle, id, seed.parse().context("the seed is a whole number")?)
        }
        [card] => one_card(&bundle, card, "dummy"),
        [card, enemy, ..] => one_card(&bundle, card, enemy),
        [] => bail!(USAGE),
    }
}

fn one_card(bundle: &str, card: &str, enemy: &str) -> anyhow::Result<()> {
    let played = cardwave_example_game::play(bundle, card, enemy)?;
    for line in &played.story {
        println!("{line}");
    }
    println!("The enemy has {} HP", played.enemy_hp);
    Ok(())
}

fn campaign(bundle: &str, id: &str, seed: u64) -> anyhow::Result<()> {
    let journey = cardwave_example_game::play_campaign(bundle, id, seed, Some(SAVED_FIGHT))?;
    for line in &journey.story {
        println!("{line}");
    }
    println!("The campaign ends: {:?}", journey.outcome);
    Ok(())
}
