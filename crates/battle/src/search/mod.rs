//! A bot that finds a move by playing the battle out many times, on copies that know only what its seat does.
//!
//! Every move is tried on the same deals, and the worst are dropped as the budget is spent. Below them a tree picks
//! the rest of the turn, and after that a policy which learns as it goes.

mod moves;
mod policy;
mod tree;
mod worth;

use cardwave_runtime::{Awaiting, Dice, Entity};

use crate::host::Battle;
use crate::state::Side;
pub use moves::{Key, Move, Moves, run_to_decision};
use policy::Policy;
use tree::{NodeId, Tree};

/// Moves in one playout of a battle. Where it then stands is judged by HP.
const HORIZON: u32 = 60;
/// From a campaign's camp, a playout goes through so many fights, in at most so many moves.
const FIGHTS_AHEAD: u32 = 3;
const CAMP_HORIZON: u32 = 200;
/// A deal counts for this much less than the next, since the playouts improve.
const FADING: f32 = 0.99;

/// One of the moves that are open now.
#[derive(Clone, Debug)]
struct Candidate {
    first: Move,
    node: NodeId,
    /// Of its playouts, fading.
    total: f32,
}

/// The search for one move. It is the same on every machine, however it is sliced.
///
/// ```
/// # use cardwave_battle::{Battle, Content, Move, Search, Setup};
/// # let content = Content::from_bundle(r#"Bundle(format: 1, project: (format: 1), definitions: [
/// #     Card(format: 1, id: "jab", target: Enemy, graph: (
/// #         nodes: {"play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": 4})},
/// #         wires: [("play.out", "hit.in")],
/// #     )),
/// # ])"#)?;
/// # let mut battle = Battle::start(Setup::new(&content).add_enemy("dummy")?.add_cards("jab", 2)?, 7)?;
/// # battle.run_unwatched();
/// let mut search = Search::new(&battle, Search::BUDGET).ok_or("nobody is to decide")?;
/// while !search.think(500) {
///     // Draw a frame.
/// }
/// assert!(matches!(search.best(), Move::Play { .. }));
/// battle.make(search.best())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    battle: Battle,
    seat: Entity,
    side: Side,
    max_hp: f32,
    /// Those that are still in the running, best first.
    candidates: Vec<Candidate>,
    /// How many there were.
    field: usize,
    budget: u64,
    spent: u64,
    /// The battle with its secrets guessed, and what each candidate so far has come to on it.
    deal: Battle,
    results: Vec<f32>,
    /// The weight of all deals so far.
    deals: f32,
    /// Of the playouts on one deal, about what was expected of each.
    variance: f32,
    playout: Battle,
    tree: Tree,
    policy: Policy,
    moves: Moves,
    dice: Dice,
}

impl Search {
    /// The usual budget, in moves that are played out.
    pub const BUDGET: u64 = 7_500;

    /// Begins a search for whoever is [to decide](Battle::decider). `None` during a wave, or once the battle is over.
    pub fn new(battle: &Battle, budget: u64) -> Option<Self> {
        let mut moves = Moves::default();
        let mut tree = Tree::default();
        let candidate =
            |(key, first): &(Key, Move)| Candidate { first: first.clone(), node: tree.add(*key), total: 0.0 };
        let candidates = Vec::from_iter(moves.list(battle).iter().map(candidate));
        if candidates.is_empty() {
            return None;
        }
        let side = battle.deciding_side();
        let leader = battle.state().unit(battle.leader(side));
        let mut battle = battle.clone();
        battle.leave_campaign();
        Some(Self {
            seat: battle.decider(),
            side,
            max_hp: leader.map_or(1.0, |unit| unit.full_hp as f32),
            field: candidates.len(),
            candidates,
            budget,
            spent: 0,
            deal: battle.clone(),
            results: Vec::new(),
            deals: 0.0,
            variance: 0.0,
            playout: battle.clone(),
            battle,
            tree,
            policy: Policy::new(),
            moves,
            dice: Dice::new(0),
        })
    }

    /// Plays out about so many more moves, and at least one playout. True once the search is over.
    pub fn think(&mut self, moves: u64) -> bool {
        let until = self.spent.saturating_add(moves.max(1));
        while !self.is_over() && self.spent < until {
            self.try_next();
        }
        self.is_over()
    }

    /// The best move so far.
    pub fn best(&self) -> &Move {
        &self.candidates[0].first
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.is_over() { 1.0 } else { self.spent.min(self.budget - 1) as f64 / self.budget as f64 }
    }

    /// It ends between deals, so that every candidate has had the same.
    fn is_over(&self) -> bool {
        self.candidates.len() == 1
            || self.budget == 0
            || (self.spent >= self.budget && self.results.is_empty())
    }

    fn try_next(&mut self) {
        if self.results.is_empty() {
            self.deal.clone_from(&self.battle);
            self.deal.forget_all_secrets(self.seat, self.dice.next_seed());
        }
        let value = self.play_out(self.results.len());
        self.learn(value);
        self.results.push(value);
        if self.results.len() == self.candidates.len() {
            self.end_deal();
        }
    }

    fn play_out(&mut self, place: usize) -> f32 {
        let Candidate { first, node, .. } = &self.candidates[place];
        let battle = &mut self.playout;
        battle.clone_from(&self.deal);
        let turn = battle.turn();
        let camp = battle.campaign().filter(|campaign| campaign.encounter.is_none()).map(|camp| camp.fights);
        self.tree.enter(*node);
        let mut is_in_tree = true;
        let mut is_accepted = battle.make(first).is_ok();
        for _ in 0..if camp.is_some() { CAMP_HORIZON } else { HORIZON } {
            self.spent += 1;
            let last_turn = battle.turn().saturating_add(HORIZON.into());
            let Some(awaiting) = run_to_decision(battle, last_turn).filter(|_| is_accepted) else { break };
            if camp.is_some_and(|fights| has_fought(battle, fights + FIGHTS_AHEAD)) {
                break;
            }
            is_in_tree = is_in_tree && battle.turn() == turn && self.tree.goes_on();
            is_accepted = if is_in_tree {
                let sign = if battle.deciding_side() == self.side { 1.0 } else { -1.0 };
                let chosen = self.tree.descend(self.moves.list(battle), sign, self.variance.sqrt());
                chosen.is_some_and(|chosen| battle.make(chosen).is_ok())
            } else {
                self.policy.act(battle, awaiting, self.side, &mut self.dice)
            };
        }
        // The last move has yet to take effect.
        if battle.awaiting() == Awaiting::Steps {
            run_to_decision(battle, battle.turn());
        }
        worth::worth(battle, self.side, self.max_hp, (battle.turn() - turn).max(0))
    }

    /// Judges a playout against what its move has given so far, allowing for how the deal has gone for the others.
    fn learn(&mut self, value: f32) {
        if self.deals == 0.0 {
            self.tree.record(0.0);
            return self.policy.learn(0.0);
        }
        let surprise = |(candidate, value): (&Candidate, &f32)| value - candidate.total / self.deals;
        let tried = self.results.len();
        let luck =
            self.candidates.iter().zip(&self.results).map(surprise).sum::<f32>() / (tried as f32 + 0.5);
        let advantage = surprise((&self.candidates[tried], &value)) - luck;
        let share = if self.variance == 0.0 { 1.0 } else { 0.03 };
        self.variance += share * (advantage * advantage - self.variance);
        self.tree.record(advantage);
        self.policy.learn(if self.variance > 0.0 { advantage / self.variance.sqrt() } else { 0.0 });
    }

    fn end_deal(&mut self) {
        self.deals = FADING * self.deals + 1.0;
        for (candidate, value) in self.candidates.iter_mut().zip(self.results.drain(..)) {
            candidate.total = FADING * candidate.total + value;
        }
        self.candidates.sort_by(|a, b| b.total.total_cmp(&a.total));
        // Successive halving: each halving of the field gets an equal part of the budget.
        let halvings = self.field.next_power_of_two().ilog2();
        let done = u128::from(self.spent) * u128::from(halvings) / u128::from(self.budget);
        let survivors = self.field.div_ceil(1 << done.min(halvings.into()));
        self.candidates.truncate(survivors.max(2));
    }
}

fn has_fought(battle: &Battle, fights: u32) -> bool {
    battle.campaign().is_some_and(|campaign| campaign.encounter.is_none() && campaign.fights >= fights)
}
