//! All that a game needs in order to run Cardwave content: load a bundle, give inputs, show events,
//! answer what a wave awaits, and save at any point.

mod campaign;
#[cfg(feature = "terminal")]
mod terminal;

use anyhow::Context;
use cardwave_battle::{Awaiting, Battle, Content, Event, GameEvent, Setup, Side};

pub use campaign::{Journey, play_campaign};
#[cfg(feature = "terminal")]
pub use terminal::play_in_terminal;

/// Copies of the card that go into the hand and the deck, so that a Choice has something to offer.
const COPIES: usize = 3;

/// What came of playing a card.
#[derive(Debug, Default)]
pub struct Played {
    pub story: Vec<String>,
    /// How often the game was saved, closed and loaded in the middle of a Choice.
    pub reloads: usize,
    pub enemy_hp: i64,
}

/// Plays one card from a bundle against one enemy.
pub fn play(bundle: &str, card: &str, enemy: &str) -> anyhow::Result<Played> {
    let content = Content::from_bundle(bundle)?;
    // A staged battle deals no cards, so the hand holds only what is put there below.
    let mut battle = Battle::stage(Setup::new(&content).add_enemy(enemy)?, 7)?;
    let mut played = Played::default();
    finish_wave(&content, &mut battle, &mut played)?;

    let player = battle.player();
    let enemy = *battle.living(Side::Enemy).first().context("no enemy stands")?;
    let in_hand = battle.add_card(player, "hand", card)?;
    for zone in ["hand", "deck"].repeat(COPIES) {
        battle.add_card(player, zone, card)?;
    }
    battle.play(in_hand, None)?;
    finish_wave(&content, &mut battle, &mut played)?;

    played.enemy_hp = battle.unit(enemy).map_or(0, |enemy| enemy.hp());
    Ok(played)
}

/// A real game takes one turn of this loop a frame, and waits for its player and its animations.
fn finish_wave(content: &Content, battle: &mut Battle, played: &mut Played) -> anyhow::Result<()> {
    let mut events = Vec::new();
    loop {
        let awaiting = battle.run(&mut events);
        played.story.extend(events.drain(..).filter_map(|event| describe(battle, &event)));
        match awaiting {
            Awaiting::Input => return Ok(()),
            Awaiting::Choice => {
                // A game need not do this. It shows that a save can be made in the middle of a wave.
                let save: String = battle.save();
                *battle = Battle::load(content, &save)?;
                played.reloads += 1;

                let choice = battle.choice().context("the save has lost its Choice")?;
                played.story.push(format!("Saved and loaded while asking: {}", choice.prompt()));
                let first_options: Vec<_> = (0..choice.fewest()).collect();
                battle.choose(&first_options)?;
            }
            // There are no animations to wait for, so all the time passes at once.
            _ => battle.tick(battle.time_left().unwrap_or_default()),
        }
    }
}

/// A line of the story, for the events that this game shows.
fn describe(battle: &Battle, event: &Event) -> Option<String> {
    let Event::Game(event) = event else { return None };
    Some(match event {
        GameEvent::CardPlayed { card, .. } => format!("{} is played", battle.card(*card)?.name()),
        GameEvent::CardMoved { card, to: Some(to), .. } if to != "resolving" => {
            format!("{} goes to {to}", battle.card(*card)?.name())
        }
        GameEvent::Damaged { target, amount, .. } => {
            format!("{} takes {amount}", battle.unit(*target)?.name())
        }
        GameEvent::BlockGained { target, amount, .. } => {
            format!("{} gains {amount} block", battle.unit(*target)?.name())
        }
        _ => return None,
    })
}
