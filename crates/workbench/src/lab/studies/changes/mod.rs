//! Plays two versions side by side, to find what an edit does.

mod figures;
mod trial;

use std::collections::BTreeSet;

use cardwave_battle::moves::Moves;
use cardwave_battle::{Battle, Content, DefinitionKind, Dice, Move, Stream};
use serde::Serialize;

use super::{Crew, Effort, Findings, Study, can_upgrade, deck_of, fights};
use crate::scenario::Lineup;
use trial::{Lockstep, Trial};

const BATTLES_A_STEP: u64 = 32;
const MOST_MOVES: usize = 600;
/// The kinds whose part in a battle can be seen.
const SEEN: [DefinitionKind; 7] = {
    use DefinitionKind::*;
    [Card, Status, Unit, Relic, Potion, Encounter, Campaign]
};

type Named = (DefinitionKind, String);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChangeReport {
    pub battles: u64,
    pub moves: u64,
    /// Those in which some figure differed at some point.
    pub battles_changed: u64,
    /// The names of edited definitions that had no part in any battle.
    pub not_played: Vec<String>,
    pub difference: Option<String>,
    /// For the new version.
    pub scenario: Option<String>,
}

impl ChangeReport {
    pub(super) fn summary(&self) -> String {
        let verdict = match self.battles_changed {
            0 => format!(
                "No difference was found in {} battles, compared after each of {} moves.",
                self.battles, self.moves
            ),
            changed => format!("{changed} of {} battles went differently.", self.battles),
        };
        if self.not_played.is_empty() {
            return verdict;
        }
        format!("{verdict} These edits had no part in any of them: {}.", self.not_played.join(", "))
    }
}

pub struct ChangeStudy {
    versions: [Content; 2],
    effort: Effort,
    /// What both versions can begin, each with its deck spelled out.
    fights: Vec<Lineup>,
    edited: Vec<Named>,
    /// What both versions have.
    common: Vec<Named>,
    begun: u64,
    seen: BTreeSet<Named>,
    report: ChangeReport,
    /// The moves of the trial that the report's scenario came from.
    shortest: usize,
}

struct Outcome {
    trial: Trial,
    differs: bool,
    seen: BTreeSet<Named>,
}

impl ChangeStudy {
    /// `edited` gets more than its share of the battles.
    pub fn new(old: &Content, new: &Content, edited: Vec<Named>, effort: Effort) -> Self {
        let is_common = |lineup: &Lineup| lineup.setup(new).is_ok();
        let with_deck = |lineup: Lineup| Some(Lineup { deck: Some(deck_of(old, &lineup).ok()?), ..lineup });
        let fights =
            fights(old, &Lineup::default()).into_iter().filter(is_common).filter_map(with_deck).collect();
        let ids = |kind| old.ids(kind).map(move |id| (kind, id.to_owned()));
        let common =
            SEEN.into_iter().flat_map(ids).filter(|(kind, id)| new.title(*kind, id).is_some()).collect();
        let report = ChangeReport {
            battles: 0,
            moves: 0,
            battles_changed: 0,
            not_played: Vec::new(),
            difference: None,
            scenario: None,
        };
        let versions = [old.clone(), new.clone()];
        Self {
            versions,
            effort,
            fights,
            edited,
            common,
            begun: 0,
            seen: BTreeSet::new(),
            report,
            shortest: usize::MAX,
        }
    }

    fn pick(&self, kind: DefinitionKind, only_edited: bool, dice: &mut Dice) -> Option<String> {
        let fits = |it: &&Named| it.0 == kind && (!only_edited || self.edited.contains(it));
        let all = Vec::from_iter(self.common.iter().filter(fits));
        all.get(dice.below(all.len())).map(|it| it.1.clone())
    }

    /// An encounter's own battle with some cards and items more, or now and then an edited enemy or a campaign.
    fn lineup(&self, index: u64, dice: &mut Dice) -> Lineup {
        use DefinitionKind::{Campaign, Card, Potion, Relic, Unit};
        let seed = self.effort.seed.wrapping_add(index);
        if let Some(campaign) = self.pick(Campaign, false, dice).filter(|_| dice.below(16) == 0) {
            return Lineup { campaign: Some(campaign), seed, ..Lineup::default() };
        }
        let fight = self.fights.get(dice.below(self.fights.len())).cloned();
        let mut lineup = Lineup { seed, ..fight.unwrap_or_else(|| super::against_dummy(Lineup::default())) };
        if let Some(enemy) = self.pick(Unit, true, dice).filter(|_| dice.below(4) == 0) {
            lineup.enemies.push(enemy);
        }
        for only_edited in [true, true, true, false, false, false, false, false] {
            let Some(mut card) = self.pick(Card, only_edited, dice) else { continue };
            if dice.below(4) == 0 && self.versions.iter().all(|content| can_upgrade(content, &card)) {
                card.push('+');
            }
            lineup.deck.get_or_insert_default().push((card, 1));
        }
        for (kind, items) in [(Relic, &mut lineup.relics), (Potion, &mut lineup.potions)] {
            let only_edited = dice.below(2) == 0;
            items.extend(self.pick(kind, only_edited, dice));
        }
        lineup
    }

    fn play(&self, index: u64) -> Option<Outcome> {
        let mut dice = Dice::new(self.effort.seed.wrapping_add(index), Stream::Bots);
        let mut trial = Trial { lineup: self.lineup(index, &mut dice), hand: None, moves: Vec::new() };
        let mut pair = Lockstep::begin(&self.versions, &trial)?;
        let mut seen = BTreeSet::new();
        seen.extend(trial.lineup.encounter.clone().map(|id| (DefinitionKind::Encounter, id)));
        seen.extend(trial.lineup.campaign.clone().map(|id| (DefinitionKind::Campaign, id)));
        let mut moves = Moves::default();
        let mut differs = pair.difference().is_some();
        self.note_edits(&pair.new, None, &mut seen);
        while !differs && trial.moves.len() < MOST_MOVES {
            let open = moves.list(&pair.old);
            // The last move ends the turn or skips, which it mostly should not while there is more to do.
            let count = if open.len() > 1 && dice.below(4) > 0 { open.len() - 1 } else { open.len() };
            let Some((key, next)) = open.get(dice.below(count)) else { break };
            self.note_edits(&pair.new, Some(next), &mut seen);
            trial.moves.push(*key);
            differs = pair.make(next).is_some();
        }
        self.note_edits(&pair.new, None, &mut seen);
        Some(Outcome { trial, differs, seen })
    }

    fn note_edits(&self, battle: &Battle, next: Option<&Move>, seen: &mut BTreeSet<Named>) {
        let mut note = |kind, id: &str| {
            seen.extend(self.edited.iter().find(|it| it.0 == kind && it.1 == id).cloned());
        };
        for unit in battle.units() {
            note(DefinitionKind::Unit, unit.id());
            for status in battle.statuses(unit.entity()) {
                note(DefinitionKind::Status, status.id());
            }
        }
        for relic in battle.relics() {
            note(DefinitionKind::Relic, relic.id());
        }
        let played = match next {
            Some(&Move::Play { card, .. } | &Move::Activate { host: card, .. }) => Some(card),
            _ => None,
        };
        // A response is played through a Choice, and then stands on the chain or lies in the discard pile.
        let spent = battle.units().filter_map(|unit| unit.zone("discard")?.last().copied());
        for card in played.into_iter().chain(spent).filter_map(|card| battle.card(card)) {
            note(DefinitionKind::Card, card.id());
        }
        if let Some(potion) = next.and_then(|next| match *next {
            Move::UsePotion { potion, .. } => battle.item(potion),
            _ => None,
        }) {
            note(DefinitionKind::Potion, potion.id());
        }
    }
}

impl Study for ChangeStudy {
    fn step(&mut self, crew: Crew<'_>) -> bool {
        let battles =
            Vec::from_iter(self.begun..self.begun.saturating_add(BATTLES_A_STEP).min(self.effort.battles));
        self.begun += battles.len() as u64;
        let outcomes = Vec::from_iter(crew.map(&battles, |&index| self.play(index)).into_iter().flatten());
        for outcome in &outcomes {
            self.report.battles += 1;
            self.report.moves += outcome.trial.moves.len() as u64;
            self.report.battles_changed += u64::from(outcome.differs);
            self.seen.extend(outcome.seen.iter().cloned());
        }
        let trials = outcomes.iter().filter(|it| it.differs).map(|it| &it.trial);
        if let Some(trial) =
            trials.min_by_key(|trial| trial.moves.len()).filter(|it| it.moves.len() < self.shortest)
        {
            self.shortest = trial.moves.len();
            (self.report.difference, self.report.scenario) = trial.shrunk(&self.versions).unzip();
        }
        self.begun == self.effort.battles
    }

    fn progress(&self) -> f64 {
        self.begun as f64 / self.effort.battles as f64
    }

    fn findings(&self) -> Findings {
        let unseen = self.edited.iter().filter(|it| SEEN.contains(&it.0) && !self.seen.contains(it));
        let name = |(kind, id): &Named| {
            self.versions.iter().rev().find_map(|it| it.title(*kind, id)).unwrap_or(id).to_owned()
        };
        Findings::Changes(ChangeReport { not_played: unseen.map(name).collect(), ..self.report.clone() })
    }
}
