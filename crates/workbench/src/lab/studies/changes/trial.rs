//! The same moves on two versions, side by side, and cutting those down to the few that show a difference.

use cardwave_battle::moves::{Key, Moves};
use cardwave_battle::{Battle, Content, Move};

use super::figures::Difference;
use super::versions::Versions;
use crate::lab::battle::{command_of, run_to_decision};
use crate::lab::studies::{comment, deck_of, lines};
use crate::scenario::{Command, Expectation, Lineup, ZoneRef};

/// A battle and its moves, in the old version's ids. A move that is not legal when its turn comes is passed over.
#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub(super) lineup: Lineup,
    /// Cards that join the deck that each version gives the player.
    pub(super) extras: Vec<String>,
    /// If there is one, the battle is staged with this in hand.
    pub(super) hand: Option<Vec<String>>,
    pub(super) moves: Vec<Key>,
}

pub(super) struct Lockstep {
    pub(super) old: Battle,
    pub(super) new: Battle,
    /// What the new version has been given.
    commands: Vec<Command>,
    /// The cards that the player has played.
    played: Vec<String>,
}

impl Lockstep {
    /// `None` if either version cannot begin it.
    pub(super) fn begin(versions: &Versions, trial: &Trial) -> Option<Self> {
        let (old, _) = trial.begin(&versions.old)?;
        let (new, commands) = versions.in_new_ids(trial).begin(&versions.new)?;
        Some(Self { old, new, commands, played: Vec::new() })
    }

    pub(super) fn difference(&self) -> Option<Difference> {
        Difference::between(&self.old, &self.new)
    }

    /// Makes a move that the old version allows.
    pub(super) fn make(&mut self, chosen: &Move) -> Option<Difference> {
        let translated = self.translate(chosen);
        let command = command_of(&self.new, &translated);
        if let Move::Play { card, .. } = *chosen {
            self.played.push(self.old.label(card));
        }
        if let Err(refusal) = self.new.make(&translated) {
            let what = command_of(&self.old, chosen).map(|it| it.to_string()).unwrap_or_default();
            let expectation = command.map(|command| Expectation::Refused(command.into()));
            return Some(Difference { words: format!("`{what}` is now refused: {refusal}"), expectation });
        }
        self.commands.extend(command);
        self.old.make(chosen).ok()?;
        run_to_decision(&mut self.old);
        run_to_decision(&mut self.new);
        self.difference()
    }

    /// Abilities are numbered through a whole project, so one is known by its place on its host.
    fn translate(&self, chosen: &Move) -> Move {
        let Move::Activate { host, ability } = *chosen else { return chosen.clone() };
        let holder = self.old.status(host).map_or(host, |status| status.holder());
        let place = self.old.abilities(holder).position(|it| it.host == host && it.id == ability);
        let same = place.and_then(|place| self.new.abilities(holder).nth(place));
        same.map_or(chosen.clone(), |it| Move::Activate { host: it.host, ability: it.id })
    }
}

impl Trial {
    /// The battle at its first decision, and the lines that lead there.
    fn begin(&self, content: &Content) -> Option<(Battle, Vec<Command>)> {
        let mut lineup = self.lineup.clone();
        if !self.extras.is_empty() {
            let extras = self.extras.iter().map(|card| (card.clone(), 1));
            lineup.deck = Some(deck_of(content, &lineup).ok()?.into_iter().chain(extras).collect());
        }
        let start = if self.hand.is_some() { Battle::stage } else { Battle::start };
        let mut battle = start(&lineup.setup(content).ok()?, lineup.seed).ok()?;
        run_to_decision(&mut battle);
        let mut commands =
            vec![if self.hand.is_some() { Command::Stage(lineup) } else { Command::Battle(lineup) }];
        if let Some(cards) = self.hand.clone().filter(|cards| !cards.is_empty()) {
            battle.add_cards(battle.player(), "hand", &cards).ok()?;
            commands.push(Command::Add { place: ZoneRef { unit: None, zone: "hand".to_owned() }, cards });
        }
        Some((battle, commands))
    }
    fn replay(&self, versions: &Versions) -> Option<(Lockstep, Difference)> {
        let mut pair = Lockstep::begin(versions, self)?;
        let mut difference = pair.difference();
        let mut moves = Moves::default();
        for key in &self.moves {
            if difference.is_some() {
                break;
            }
            if let Some((_, next)) = moves.list(&pair.old).iter().find(|(it, _)| it == key) {
                difference = pair.make(next);
            }
        }
        Some((pair, difference?))
    }

    /// The difference in words, and a scenario for the new version that shows it with as little as will do.
    pub(super) fn shrunk(&self, versions: &Versions) -> Option<(String, String)> {
        let (whole, _) = self.replay(versions)?;
        let staged = Self { extras: Vec::new(), hand: Some(whole.played), ..self.clone() };
        let mut trial = if staged.replay(versions).is_some() { staged } else { self.clone() };
        while trial.drop_parts(versions) {}
        let (mut pair, difference) = trial.replay(versions)?;
        if pair.new.faults() > 0 {
            pair.commands.push(Command::Expect(Expectation::Faults(pair.new.faults() as i64)));
        }
        pair.commands.extend(difference.expectation.map(Command::Expect));
        let scenario = comment(&difference.words) + &lines(&pair.commands);
        Some((difference.words, scenario))
    }

    /// Drops each part that the difference does not need. True if there was any.
    fn drop_parts(&mut self, versions: &Versions) -> bool {
        let mut has_shrunk = self.drop_from(versions, |trial| Some(&mut trial.moves));
        has_shrunk |= self.drop_from(versions, |trial| trial.hand.as_mut());
        has_shrunk |= self.drop_from(versions, |trial| Some(&mut trial.lineup.relics));
        has_shrunk |= self.drop_from(versions, |trial| Some(&mut trial.lineup.potions));
        has_shrunk |= self.drop_from(versions, |trial| Some(&mut trial.extras));
        has_shrunk
    }

    fn drop_from<T>(&mut self, versions: &Versions, list: fn(&mut Self) -> Option<&mut Vec<T>>) -> bool {
        let before = list(self).map_or(0, |list| list.len());
        let mut has_shrunk = false;
        for place in (0..before).rev() {
            let mut smaller = self.clone();
            let Some(items) = list(&mut smaller) else { break };
            items.remove(place);
            if smaller.replay(versions).is_some() {
                *self = smaller;
                has_shrunk = true;
            }
        }
        has_shrunk
    }
}
