//! A battle's state: flat tables of plain values. The rules that change it are in `rules`.

pub(crate) mod args;
mod belongings;
mod bonds;
mod causes;
mod chain;
mod dates;
mod dice;
mod entities;
mod events;
mod notes;
mod overrides;
mod past;
mod pending;
mod pile;
mod piles;
mod play;
pub(crate) mod sight;
pub(crate) mod signal;
mod tallies;
mod turn;
mod units;

use std::collections::VecDeque;

use cardwave_runtime::{Entity, GraphId, Listening, Name};

use crate::tables::{NO_GRAPH, Tables};
pub(crate) use belongings::{Course, Dealt, Entry, FightStage};
pub(crate) use bonds::{Bond, BondKind, Term};
pub(crate) use causes::{Cause, CauseGroup, Causes, Reason};
pub use chain::Negation;
pub(crate) use chain::{
    Chain, ChainProgress, ChainRequest, Gift, Link, LinkStage, LinkTarget, OuterChain, Pick, SpentCard, Uses,
};
pub(crate) use dates::{Date, Dates};
pub(crate) use dice::Streams;
pub use dice::{Dice, Stream};
pub(crate) use entities::{EntityData, Mark};
pub use events::{Event, GameEvent};
pub use notes::{Effect, Explanation, Influence, Lasting, Modifier, Note, Stage};
pub(crate) use overrides::{Overrides, Property};
pub(crate) use past::{Deed, PastEvent};
pub use pending::DamageKind;
pub(crate) use pending::{ActionKind, CardMove, MoveMode, PendingAction, Spot};
pub(crate) use pile::place_in;
use piles::Piles;
pub(crate) use play::Play;
pub use signal::Phase;
pub(crate) use tallies::{Count, Tallies, Tally};
pub use turn::Outcome;
pub(crate) use turn::Turn;
pub use units::Side;
pub(crate) use units::{Dying, LastSeen, UnitState};

/// The world that battle graphs run on.
#[derive(Debug)]
pub struct BattleState {
    pub(crate) entities: Vec<EntityData>,
    pub(crate) units: Vec<UnitState>,
    /// Each side's living units, in the order that they stand.
    pub(crate) lines: [Vec<Entity>; 2],
    pub(crate) piles: Piles,
    pub(crate) overrides: Overrides,
    pub(crate) dates: Dates,
    /// The statuses that decay or expire, oldest first. Some may have gone.
    pub(crate) ageing: Vec<Entity>,
    pub(crate) played_this_turn: Vec<Entity>,
    /// Oldest first.
    pub(crate) past: VecDeque<PastEvent>,
    pub(crate) plays: Vec<Play>,
    pub(crate) pending: Vec<PendingAction>,
    /// Units at 0 HP whose deaths are not settled.
    pub(crate) dying: Vec<Dying>,
    pub(crate) bonds: Vec<Bond>,
    /// Moves that wait for the rest of their action's.
    pub(crate) unannounced: Vec<CardMove>,
    /// Only while such moves are announced: where each card came from, sorted.
    pub(crate) origins: Vec<(Entity, Name)>,
    /// Play never reads these, and no save holds them.
    pub(crate) secrets: Vec<sight::Secret>,
    /// One for each event in the host's list.
    pub(crate) speakers: Vec<sight::Speaker>,
    pub(crate) chain: Chain,
    pub(crate) causes: Causes,
    pub(crate) dice: Streams,
    pub(crate) turn: Turn,
    pub(crate) encounter: GraphId,
    pub(crate) dealt: Dealt,
    pub(crate) entries: Vec<Entry>,
    /// The player's relics and potions, in order.
    pub(crate) items: Vec<Entity>,
    /// What is for sale, with its price.
    pub(crate) wares: Vec<(Entity, i64)>,
    /// `None` outside a campaign.
    pub(crate) course: Option<Course>,
}

cardwave_runtime::clone_by_fields!(impl for BattleState {
    entities, units, lines, piles, overrides, dates, chain, causes, dice, turn, encounter, dealt, course;
    ageing, played_this_turn, past, plays, pending, dying, bonds, unannounced, origins, secrets, speakers, entries, items, wares });

impl BattleState {
    pub(crate) fn new(tables: &Tables) -> Self {
        let mut piles = Piles::default();
        piles.reset(tables.zones.len());
        Self {
            entities: Vec::new(),
            units: Vec::new(),
            lines: Default::default(),
            piles,
            overrides: Overrides::default(),
            dates: Dates::default(),
            ageing: Vec::new(),
            played_this_turn: Vec::new(),
            past: VecDeque::new(),
            plays: Vec::new(),
            pending: Vec::new(),
            dying: Vec::new(),
            bonds: Vec::new(),
            unannounced: Vec::new(),
            origins: Vec::new(),
            secrets: Vec::new(),
            speakers: Vec::new(),
            chain: Default::default(),
            causes: Default::default(),
            dice: Streams::new(0),
            turn: Turn { has_auras: tables.watches_tags, ..Turn::default() },
            encounter: NO_GRAPH,
            dealt: Dealt::default(),
            entries: Vec::new(),
            items: Vec::new(),
            wares: Vec::new(),
            course: None,
        }
    }

    /// Empties the state for a new battle, keeping its buffers.
    pub(crate) fn reset(&mut self, tables: &Tables, seed: u64, encounter: GraphId) {
        self.entities.clear();
        self.units.clear();
        for line in &mut self.lines {
            line.clear();
        }
        self.piles.reset(tables.zones.len());
        self.overrides.clear();
        self.dates.clear();
        self.ageing.clear();
        self.played_this_turn.clear();
        self.past.clear();
        self.plays.clear();
        self.pending.clear();
        self.dying.clear();
        self.bonds.clear();
        self.unannounced.clear();
        self.secrets.clear();
        self.speakers.clear();
        self.chain.clear();
        self.causes.clear();
        self.dice = Streams::new(seed);
        self.turn = Turn { has_auras: tables.watches_tags, ..Turn::default() };
        self.encounter = encounter;
        self.dealt = Dealt::default();
        self.entries.clear();
        self.items.clear();
        self.wares.clear();
        self.course = None;
    }

    /// The stream for a roll made by `host`'s graph.
    #[inline]
    pub(crate) fn dice_for(&mut self, host: Entity) -> &mut cardwave_runtime::Dice {
        if self.unit(host).is_some_and(|unit| unit.side == Side::Enemy) {
            &mut self.dice.enemies
        } else {
            &mut self.dice.effects
        }
    }

    /// The rules and the encounter, which listen on nobody's behalf.
    pub(crate) fn global_listeners(&self, tables: &Tables) -> [Listening; 3] {
        [tables.refilling_rules, tables.rules, self.encounter].map(global_listener)
    }

    /// The campaign's graph, if this is one of its fights.
    pub(crate) fn campaign_listener(&self) -> Option<Listening> {
        self.course.filter(|_| !self.is_camp()).map(|course| global_listener(course.campaign))
    }
}

fn global_listener(graph: GraphId) -> Listening {
    Listening { graph, host: Entity::NONE, anchor: Entity::NONE, owner: Entity::NONE }
}
