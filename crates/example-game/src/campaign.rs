//! A whole campaign. To the game it is one battle, whose rewards and shops come as Choices.

use anyhow::Context;
use cardwave_battle::{Awaiting, Battle, Content, Event, GameEvent, Outcome, Setup};

#[derive(Debug, PartialEq, Eq)]
pub struct Journey {
    pub story: Vec<String>,
    pub outcome: Outcome,
}

/// Plays a campaign from a bundle. In the second turn of the fight `save_in`, it saves and starts again from the
/// bundle and the save alone.
pub fn play_campaign(bundle: &str, id: &str, seed: u64, mut save_in: Option<u32>) -> anyhow::Result<Journey> {
    let mut battle = Battle::start(&Setup::campaign(&Content::from_bundle(bundle)?, id)?, seed)?;
    let mut story = Vec::new();
    let mut events = Vec::new();
    loop {
        let awaiting = battle.run(&mut events);
        // Each fight numbers its entities afresh, so the events are read before `run` is called again.
        story.extend(events.drain(..).filter_map(|event| describe(&battle, &event)));
        let fights = battle.campaign().map(|campaign| campaign.fights);
        if battle.turn() == 2 && save_in.take_if(|fight| fights == Some(*fight)).is_some() {
            battle = Battle::load(&Content::from_bundle(bundle)?, &battle.save())?;
            story.push("Saved and loaded".to_owned());
        }
        match (awaiting, battle.outcome()) {
            (Awaiting::Input, Some(outcome)) => return Ok(Journey { story, outcome }),
            (Awaiting::Input, None) => act(&mut battle)?,
            (Awaiting::Choice, _) => {
                let fewest = battle.choice().context("no Choice is open")?.fewest();
                battle.choose(&Vec::from_iter(0..fewest))?;
            }
            _ => battle.tick(battle.time_left().unwrap_or_default()),
        }
    }
}

/// Stands in for the player: a potion when hurt, or else the first playable card, at the weakest target.
fn act(battle: &mut Battle) -> anyhow::Result<()> {
    let is_hurt = battle.unit(battle.player()).is_some_and(|player| 2 * player.hp() < player.max_hp());
    let is_usable = |potion: &_| is_hurt && battle.can_use(*potion).is_ok();
    let potion = battle.potions().map(|potion| potion.entity()).find(is_usable);
    let mut cards = Vec::new();
    battle.playable(&mut cards);
    let Some(subject) = potion.or(cards.first().copied()) else { return Ok(battle.end_turn()?) };

    let mut targets = Vec::new();
    battle.targets(subject, &mut targets);
    let target = targets.into_iter().min_by_key(|&unit| battle.unit(unit).map(|unit| unit.hp()));
    match potion {
        Some(potion) => battle.use_potion(potion, target)?,
        None => battle.play(subject, target)?,
    }
    Ok(())
}

fn describe(battle: &Battle, event: &Event) -> Option<String> {
    let Event::Game(event) = event else { return None };
    Some(match event {
        GameEvent::FightBegan { number, encounter, .. } => {
            format!("Fight {number}: {encounter}, with {} HP", battle.unit(battle.player())?.hp())
        }
        GameEvent::ItemGained { item, .. } => format!("Gained {}", battle.item(*item)?.name()),
        GameEvent::PotionUsed { potion, .. } => format!("Used {}", battle.item(*potion)?.name()),
        GameEvent::DeckChanged { card, .. } => format!("The deck changes: {}", battle.card(*card)?.name()),
        _ => return None,
    })
}
