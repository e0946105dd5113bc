//! Plays two versions side by side, to find what an edit does.

mod figures;
mod trial;
mod versions;

use std::collections::BTreeSet;

use cardwave_battle::moves::Moves;
use cardwave_battle::{Battle, Content, DefinitionKind, Dice, Move, Stream};
use serde::{Deserialize, Serialize};

use super::{Crew, Effort, Findings, Study, can_upgrade};
use crate::scenario::Lineup;
use trial::{Lockstep, Trial};
use versions::Versions;

const BATTLES_A_STEP: u64 = 32;
const MOST_MOVES: usize = 600;
/// The kinds whose part in a battle can be seen.
const SEEN: [DefinitionKind; 7] = {
    use DefinitionKind::*;
    [Card, Status, Unit, Relic, Potion, Encounter, Campaign]
};

type Named = (DefinitionKind, String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeReport {
    pub battles: u64,
    /// Those that one of the versions could not begin.
    pub battles_skipped: u64,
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
        let mut verdict = match self.battles_changed {
            0 => format!(
                "No difference was found in {} battles, compared after each of {} moves.",
                self.battles, self.moves
            ),
            changed => format!("{changed} of {} battles went differently.", self.battles),
        };
        if self.battles_skipped > 0 {
            verdict += &format!(" {} more could not begin in one of the versions.", self.battles_skipped);
        }
        if self.not_played.is_empty() {
            return verdict;
        }
        format!("{verdict} These edits had no part in any of them: {}.", self.not_played.join(", "))
    }
}

pub struct ChangeStudy {
    versions: Versions,
    effort: Effort,
    /// By their new ids.
    edited: Vec<Named>,
    /// What both versions have, by its old id.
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
        let versions = Versions::new(old, new);
        let ids = |kind| old.ids(kind).map(move |id| (kind, id.to_owned()));
        let is_common = |(kind, id): &Named| new.title(*kind, &versions.new_id(*kind, id)).is_some();
        let common = SEEN.into_iter().flat_map(ids).filter(is_common).collect();
        let report = ChangeReport {
            battles: 0,
            battles_skipped: 0,
            moves: 0,
            battles_changed: 0,
            not_played: Vec::new(),
            difference: None,
            scenario: None,
        };
        Self {
            versions,
            effort,
            edited,
            common,
            begun: 0,
            seen: BTreeSet::new(),
            report,
            shortest: usize::MAX,
        }
    }

    fn pick(&self, kind: DefinitionKind, only_edited: bool, dice: &mut Dice) -> Option<String> {
        let is_edited = |id: &str| self.edited.contains(&(kind, self.versions.new_id(kind, id)));
        let all = Vec::from_iter(
            self.common.iter().filter(|it| it.0 == kind && (!only_edited || is_edited(&it.1))),
        );
        all.get(dice.below(all.len())).map(|it| it.1.clone())
    }

    /// An encounter's own battle with some cards and items more, or now and then an edited enemy or a campaign.
    fn trial(&self, seed: u64, dice: &mut Dice) -> Trial {
        use DefinitionKind::{Campaign, Card, Encounter, Potion, Relic, Unit};
        let lineup = Lineup { seed, ..Lineup::default() };
        let mut trial = Trial { lineup, extras: Vec::new(), hand: None, moves: Vec::new() };
        let lineup = &mut trial.lineup;
        lineup.campaign = self.pick(Campaign, false, dice).filter(|_| dice.below(16) == 0);
        if lineup.campaign.is_some() {
            return trial;
        }
        lineup.encounter = self.pick(Encounter, false, dice);
        lineup.enemies.extend(self.pick(Unit, true, dice).filter(|_| dice.below(4) == 0));
        if lineup.encounter.is_none() && lineup.enemies.is_empty() {
            lineup.enemies.push("dummy".to_owned());
        }
        for (kind, items) in [(Relic, &mut lineup.relics), (Potion, &mut lineup.potions)] {
            let only_edited = dice.below(2) == 0;
            items.extend(self.pick(kind, only_edited, dice));
        }
        for only_edited in [true, true, true, false, false, false, false, false] {
            let Some(mut card) = self.pick(Card, only_edited, dice) else { continue };
            let Versions { old, new, .. } = &self.versions;
            if dice.below(4) == 0
                && can_upgrade(old, &card)
                && can_upgrade(new, &self.versions.new_id(Card, &card))
            {
                card.push('+');
            }
            trial.extras.push(card);
        }
        trial
    }

    fn play(&self, index: u64) -> Option<Outcome> {
        let seed = self.effort.seed.wrapping_add(index);
        let mut dice = Dice::new(seed, Stream::Bots);
        let mut trial = self.trial(seed, &mut dice);
        let mut pair = Lockstep::begin(&self.versions, &trial)?;
        let mut seen = BTreeSet::new();
        let lineup = self.versions.in_new_ids(&trial).lineup;
        seen.extend(lineup.encounter.map(|id| (DefinitionKind::Encounter, id)));
        seen.extend(lineup.campaign.map(|id| (DefinitionKind::Campaign, id)));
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
        self.report.battles_skipped += (battles.len() - outcomes.len()) as u64;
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
            [&self.versions.new, &self.versions.old]
                .into_iter()
                .find_map(|it| it.title(*kind, id))
                .unwrap_or(id)
                .to_owned()
        };
        Findings::Changes(ChangeReport { not_played: unseen.map(name).collect(), ..self.report.clone() })
    }
}
