//! What each card and relic is worth when it is added to a deck, alone and in pairs.

use std::collections::BTreeMap;
use std::ops::Range;

use cardwave_battle::{Battle, Content, Setup, SetupError};
use serde::{Deserialize, Serialize};

use super::{Crew, Effort, Findings, Piece, Study, StudyError, Table, deck_of, fights, spoiled_warning};
use crate::lab::moments::Moments;
use crate::lab::{Bots, Ending, Played, Player, with_margin};
use crate::scenario::Lineup;

/// Pairs are tried among this many of the best.
const MOST_PAIRED: usize = 64;
/// The most promising pairs are played again on fresh seeds, so many times as often.
const CONFIRMED: usize = 32;
const CONFIRMING: u64 = 8;
/// A step plays about so many decks, which share what the bots can play in a moment.
const DECKS_A_STEP: u64 = 100;
/// A confirmed pair is so many times its margin above zero, since among many one would pass the margin by luck.
const CLEAR: f64 = 1.5;
/// In median absolute deviations from the middle of its cost.
const OUTLYING: f64 = 3.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    /// Of each card or relic.
    pub battles: u64,
    pub encounters: usize,
    /// The best first.
    pub worths: Vec<Worth>,
    /// Those that were confirmed first, and then the best first.
    pub pairs: Vec<Pair>,
}

/// Differences from the same battles without it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Worth {
    pub kind: String,
    pub id: String,
    pub name: String,
    /// As it is printed. Empty for a relic.
    pub cost: String,
    pub hp: f64,
    pub hp_interval: [f64; 2],
    pub win_rate: f64,
    pub win_rate_interval: [f64; 2],
    /// From 1, among those of the same cost.
    pub rank_for_cost: usize,
    /// Its HP less the median for its cost.
    pub hp_over_cost: f64,
    pub is_outlier: bool,
    /// Its battles that met a limit or did not end.
    pub spoiled: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub ids: [String; 2],
    pub names: [String; 2],
    /// The HP that the two add together, less what each adds alone.
    pub synergy: f64,
    pub synergy_interval: [f64; 2],
    /// Whether the figure is from fresh seeds, and clear of zero.
    pub is_confirmed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Singles,
    Pairs,
    Confirming,
    Done,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    hp: Moments,
    wins: Moments,
    spoiled: u64,
}

struct PairTotals {
    pieces: [usize; 2],
    screened: Moments,
    confirmed: Moments,
}

pub struct RankStudy {
    content: Content,
    effort: Effort,
    has_pairs: bool,
    /// Each has its deck spelled out.
    fights: Vec<Lineup>,
    pieces: Vec<Piece>,
    costs: Vec<String>,
    stage: Stage,
    /// Battles of this stage.
    played: u64,
    singles: Vec<Totals>,
    /// While confirming, the most promising come first.
    pairs: Vec<PairTotals>,
}

impl RankStudy {
    /// Against every encounter, unless the lineup names its enemies.
    pub fn new(
        content: &Content,
        lineup: &Lineup,
        effort: Effort,
        has_pairs: bool,
    ) -> Result<Self, StudyError> {
        let mut fights = fights(content, lineup);
        for fight in &mut fights {
            fight.deck = Some(deck_of(content, fight)?);
        }
        let pieces = Piece::all(content)?;
        let mut battle = Battle::stage(Setup::new(content).add_enemy("dummy")?, 0)?;
        let mut costs = Vec::new();
        for piece in &pieces {
            let card =
                piece.is_card().then(|| battle.add_card(battle.player(), "deck", &piece.id)).transpose()?;
            costs.push(
                card.and_then(|card| battle.card(card))
                    .map(|it| it.printed_cost().to_string())
                    .unwrap_or_default(),
            );
        }
        let singles = vec![Totals::default(); pieces.len()];
        let content = content.clone();
        Ok(Self {
            content,
            effort,
            has_pairs,
            fights,
            pieces,
            costs,
            stage: Stage::Singles,
            played: 0,
            singles,
            pairs: Vec::new(),
        })
    }

    fn battles(&self) -> u64 {
        let screening = self.effort.battles.div_ceil(2);
        match self.stage {
            Stage::Singles => self.effort.battles,
            Stage::Pairs => screening,
            Stage::Confirming | Stage::Done => screening.saturating_mul(CONFIRMING),
        }
    }

    /// There are too many pairs for a bot that looks ahead.
    fn bots(&self) -> Bots {
        if self.stage == Stage::Singles { self.effort.bots } else { Bots::default() }
    }

    fn setup(&self, fight: &Lineup, added: &[usize]) -> Result<Setup, SetupError> {
        let mut lineup = fight.clone();
        for piece in added.iter().map(|&place| &self.pieces[place]) {
            if piece.is_card() {
                lineup.deck.get_or_insert_default().push((piece.id.clone(), 1));
            } else {
                lineup.relics.push(piece.id.clone());
            }
        }
        lineup.setup(&self.content)
    }

    /// Battle `i` is against the encounter `i`, going round, on the seed `i`. `None` for one that cannot begin.
    fn play(&self, added: &[usize], battles: Range<u64>) -> Vec<Option<Played>> {
        let fresh = if self.stage == Stage::Confirming { self.effort.battles } else { 0 };
        let mut player = Player::new(self.bots());
        let mut setups = BTreeMap::new();
        let mut spare: Option<Battle> = None;
        let play_one = |index: u64| {
            let fight = (index % self.fights.len() as u64) as usize;
            let setup = setups
                .entry(fight)
                .or_insert_with(|| self.setup(&self.fights[fight], added))
                .as_ref()
                .ok()?;
            let seed = self.effort.seed.wrapping_add(fresh).wrapping_add(index);
            match &mut spare {
                Some(battle) => battle.restart(setup, seed).ok()?,
                None => spare = Battle::start(setup, seed).ok(),
            }
            Some(player.play_out(spare.as_mut()?, seed))
        };
        battles.map(play_one).collect()
    }

    fn step_singles(&mut self, crew: Crew<'_>, battles: Range<u64>) {
        let decks = Vec::from_iter([Vec::new()].into_iter().chain((0..self.pieces.len()).map(|it| vec![it])));
        let results = crew.map(&decks, |added| self.play(added, battles.clone()));
        let won = |played: Played| i64::from(played.ending == Ending::Win);
        for (totals, with) in self.singles.iter_mut().zip(&results[1..]) {
            for (with, without) in with.iter().zip(&results[0]).filter_map(|(a, b)| a.zip(*b)) {
                totals.hp.add(with.hp - without.hp);
                totals.wins.add(won(with) - won(without));
                totals.spoiled += u64::from(with.is_spoiled());
            }
        }
    }

    fn step_pairs(&mut self, crew: Crew<'_>, battles: Range<u64>) {
        let count = if self.stage == Stage::Confirming { CONFIRMED } else { usize::MAX };
        let mut decks = vec![Vec::new()];
        for [first, second] in self.pairs.iter().take(count).map(|pair| pair.pieces) {
            decks.extend([vec![first], vec![second], vec![first, second]]);
        }
        decks.sort();
        decks.dedup();
        let results = crew.map(&decks, |added| self.play(added, battles.clone()));
        let results = BTreeMap::from_iter(decks.iter().map(Vec::as_slice).zip(results));
        for pair in self.pairs.iter_mut().take(count) {
            let totals =
                if self.stage == Stage::Confirming { &mut pair.confirmed } else { &mut pair.screened };
            let [neither, first, second, both] =
                [&[], &pair.pieces[..1], &pair.pieces[1..], &pair.pieces[..]].map(|deck| &results[deck]);
            let synergy = |place: usize| {
                Some(both[place]?.hp - first[place]?.hp - second[place]?.hp + neither[place]?.hp)
            };
            for value in (0..both.len()).filter_map(synergy) {
                totals.add(value);
            }
        }
    }

    fn next_stage(&mut self) {
        self.played = 0;
        self.stage = match self.stage {
            Stage::Singles if self.has_pairs => {
                let best = Vec::from_iter(self.best_first().into_iter().take(MOST_PAIRED));
                for (place, &first) in best.iter().enumerate() {
                    let with = |&second| PairTotals {
                        pieces: [first, second],
                        screened: Moments::default(),
                        confirmed: Moments::default(),
                    };
                    self.pairs.extend(best[place + 1..].iter().map(with));
                }
                Stage::Pairs
            }
            Stage::Pairs => {
                self.sort_by_promise();
                Stage::Confirming
            }
            _ => Stage::Done,
        };
    }

    /// All of a piece's pairs share the luck of its battles alone, so each is judged against their mean.
    fn sort_by_promise(&mut self) {
        let mut of_piece = vec![Moments::default(); self.pieces.len()];
        for pair in &self.pairs {
            for piece in pair.pieces {
                of_piece[piece].merge(pair.screened);
            }
        }
        let promise = |pair: &PairTotals| {
            pair.screened.mean() - of_piece[pair.pieces[0]].mean() - of_piece[pair.pieces[1]].mean()
        };
        self.pairs.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
    }

    fn best_first(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.pieces.len());
        order.sort_by(|&a, &b| self.singles[b].hp.mean().total_cmp(&self.singles[a].hp.mean()));
        order
    }

    fn worths(&self) -> Vec<Worth> {
        let order = self.best_first();
        let hp = |place: usize| self.singles[place].hp.mean();
        let mut by_cost: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for &place in &order {
            by_cost.entry(&self.costs[place]).or_default().push(place);
        }
        let usual = |place: usize| median(by_cost[&*self.costs[place]].iter().map(|&it| hp(it)));
        let spread = median(order.iter().map(|&place| (hp(place) - usual(place)).abs()));
        let worth = |&place: &usize| {
            let Totals { hp, wins, spoiled } = self.singles[place];
            let piece = &self.pieces[place];
            let usual = usual(place);
            let [low, high] = hp.mean_interval();
            Worth {
                kind: piece.kind.to_string(),
                id: piece.id.clone(),
                name: piece.name.clone(),
                cost: self.costs[place].clone(),
                hp: hp.mean(),
                hp_interval: [low, high],
                win_rate: wins.mean(),
                win_rate_interval: wins.paired_rate_interval(),
                rank_for_cost: by_cost[&*self.costs[place]].iter().take_while(|&&it| it != place).count() + 1,
                hp_over_cost: hp.mean() - usual,
                spoiled,
                is_outlier: spread > 0.0
                    && (hp.mean() - usual).abs() > OUTLYING * spread
                    && !(low..=high).contains(&usual),
            }
        };
        order.iter().map(worth).collect()
    }

    fn pair(&self, totals: &PairTotals) -> Pair {
        let is_fresh = totals.confirmed.count > 0;
        let synergy = if is_fresh { totals.confirmed } else { totals.screened };
        Pair {
            ids: totals.pieces.map(|place| self.pieces[place].id.clone()),
            names: totals.pieces.map(|place| self.pieces[place].name.clone()),
            synergy: synergy.mean(),
            synergy_interval: synergy.mean_interval(),
            is_confirmed: is_fresh && synergy.mean() > CLEAR * (synergy.mean() - synergy.mean_interval()[0]),
        }
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

impl Study for RankStudy {
    fn step(&mut self, crew: Crew<'_>) -> bool {
        let batch = self.bots().batch().div_ceil(DECKS_A_STEP);
        let battles = self.played..self.played.saturating_add(batch).min(self.battles());
        self.played = battles.end;
        match self.stage {
            Stage::Singles => self.step_singles(crew, battles),
            Stage::Pairs | Stage::Confirming => self.step_pairs(crew, battles),
            Stage::Done => {}
        }
        if self.played == self.battles() {
            self.next_stage();
        }
        self.stage == Stage::Done
    }

    fn progress(&self) -> f64 {
        let part = self.played as f64 / self.battles() as f64;
        match self.stage {
            Stage::Singles if !self.has_pairs => part,
            Stage::Singles => 0.6 * part,
            Stage::Pairs => 0.6 + 0.3 * part,
            Stage::Confirming => 0.9 + 0.1 * part,
            Stage::Done => 1.0,
        }
    }

    fn findings(&self) -> Findings {
        let tried = self.pairs.iter().filter(|pair| pair.screened.count > 0);
        let mut pairs = Vec::from_iter(tried.map(|pair| self.pair(pair)));
        pairs.sort_by(|a, b| b.is_confirmed.cmp(&a.is_confirmed).then(b.synergy.total_cmp(&a.synergy)));
        let battles = self.singles.iter().map(|totals| totals.hp.count).min().unwrap_or(0);
        Findings::Ranking(Ranking { battles, encounters: self.fights.len(), worths: self.worths(), pairs })
    }
}

impl Ranking {
    pub(super) fn summary(&self) -> String {
        let against = if self.encounters == 1 {
            "1 encounter".to_owned()
        } else {
            format!("{} encounters", self.encounters)
        };
        let warning = spoiled_warning(self.worths.iter().map(|it| it.spoiled).sum());
        let singles =
            format!("What each adds to the deck, over {} battles against {against}.{warning}", self.battles);
        let confirmed = self.pairs.iter().filter(|pair| pair.is_confirmed).count();
        match self.pairs.len() {
            0 => singles,
            tried => {
                format!("{singles} Of {tried} pairs, {confirmed} were confirmed as worth more together.")
            }
        }
    }

    pub(super) fn tables(&self) -> Vec<Table> {
        let worth = |it: &Worth| {
            let remark = match it.is_outlier {
                _ if it.spoiled > 0 => "met a limit, or did not end",
                true if it.hp_over_cost > 0.0 => "strong for its cost",
                true => "weak for its cost",
                false => "",
            };
            vec![
                it.name.clone(),
                if it.cost.is_empty() { it.kind.clone() } else { it.cost.clone() },
                with_margin(it.hp, it.hp_interval, 1.0, 2),
                with_margin(it.win_rate, it.win_rate_interval, 100.0, 1),
                it.rank_for_cost.to_string(),
                remark.to_owned(),
            ]
        };
        let pair =
            |it: &Pair| vec![it.names.join(" and "), with_margin(it.synergy, it.synergy_interval, 1.0, 2)];
        vec![
            Table::new(
                "Best first",
                &["Name", "Cost", "HP left", "Win rate, in points", "Rank for its cost", ""],
                self.worths.iter().map(worth),
            ),
            Table::new(
                "Worth more together",
                &["Pair", "HP beyond the two alone"],
                self.pairs.iter().filter(|it| it.is_confirmed).map(pair),
            ),
        ]
    }
}
