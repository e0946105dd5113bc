//! A battle's state: flat tables of plain values. The rules that change it are in `mechanics`.

mod dice;
mod history;
pub(crate) mod names;
mod pile;
mod piles;
pub(crate) mod signal;
mod things;
mod traits;

use cardwave_runtime::{Entity, GraphId, Halt, Listening, Options, Wave, World};
use serde::{Deserialize, Serialize};

use crate::content::{NO_GRAPH, Tables};
use crate::host::GameEvent;
use crate::mechanics::pending::Pending;
use crate::mechanics::playing::Play;
use crate::mechanics::{self, Task};
pub use dice::{Dice, Stream};
pub(crate) use history::{Count, History, Tally};
use piles::Piles;
pub use signal::Phase;
pub use things::Side;
pub(crate) use things::{Thing, UnitState};
pub(crate) use traits::Trait;
use traits::Traits;

/// How a battle ended, from the player's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// The enemy's side has lost a vital unit, or all its units.
    Win,
    /// The same for the player's side. If both fall at once, the player loses.
    Loss,
    /// The rules themselves met the guard.
    Fault,
}

/// The world that battle graphs run on.
#[derive(Debug)]
pub struct Arena {
    pub(crate) things: Vec<Thing>,
    pub(crate) units: Vec<UnitState>,
    /// Each side's living units, in the order that they stand.
    pub(crate) lines: [Vec<Entity>; 2],
    pub(crate) piles: Piles,
    pub(crate) traits: Traits,
    /// The statuses that decay or expire, oldest first. Some may have gone.
    pub(crate) ageing: Vec<Entity>,
    pub(crate) played_this_turn: Vec<Entity>,
    pub(crate) plays: Vec<Play>,
    pub(crate) pending: Vec<Pending>,
    /// Units at 0 HP whose deaths are not settled: each with its killer and the card used.
    pub(crate) dying: Vec<(Entity, Entity, Entity)>,
    pub(crate) chain: crate::abilities::Chain,
    pub(crate) causes: crate::abilities::causes::Causes,
    pub(crate) dice: Streams,
    pub(crate) turn: Turn,
    pub(crate) encounter: GraphId,
}

cardwave_runtime::clone_by_fields!(impl for Arena {
    things, units, lines, piles, traits, chain, causes, dice, turn, encounter;
    ageing, played_this_turn, plays, pending, dying
});

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Streams {
    pub(crate) shuffles: Dice,
    pub(crate) enemies: Dice,
    pub(crate) effects: Dice,
}

impl Streams {
    pub(crate) fn new(seed: u64) -> Self {
        let [shuffles, enemies, effects] =
            [Stream::Shuffles, Stream::Enemies, Stream::Effects].map(|stream| Dice::new(seed, stream));
        Self { shuffles, enemies, effects }
    }
}

/// Where the battle stands. Saved as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Turn {
    pub(crate) number: i64,
    /// Whose turn it is.
    pub(crate) active: Entity,
    /// The last one announced.
    pub(crate) phase: Option<Phase>,
    pub(crate) outcome: Option<Outcome>,
    /// Whose turn starts when the wave is quiet.
    pub(crate) starting: Option<Entity>,
    /// An effect has asked for the turn to end.
    pub(crate) ending: bool,
    /// The last ticket given to a pending action in this wave.
    pub(crate) tickets: u32,
    /// Some unit's max HP is being modified.
    pub(crate) has_auras: bool,
    pub(crate) deaths_queued: bool,
    /// Only while a game's event is being raised: its place in the tables, and whom it is for.
    #[serde(skip)]
    pub(crate) raising: (u32, Entity),
    /// Whether each side has lost a vital unit.
    pub(crate) fallen: [bool; 2],
}

impl Arena {
    pub(crate) fn new(tables: &Tables) -> Self {
        let mut piles = Piles::default();
        piles.reset(tables.zones.len());
        Self {
            things: Vec::new(),
            units: Vec::new(),
            lines: Default::default(),
            piles,
            traits: Traits::default(),
            ageing: Vec::new(),
            played_this_turn: Vec::new(),
            plays: Vec::new(),
            pending: Vec::new(),
            dying: Vec::new(),
            chain: Default::default(),
            causes: Default::default(),
            dice: Streams::new(0),
            turn: Turn::default(),
            encounter: NO_GRAPH,
        }
    }

    /// Empties the arena for a new battle, keeping its buffers.
    pub(crate) fn reset(&mut self, tables: &Tables, seed: u64, encounter: GraphId) {
        self.things.clear();
        self.units.clear();
        self.lines.iter_mut().for_each(Vec::clear);
        self.piles.reset(tables.zones.len());
        self.traits.clear();
        self.ageing.clear();
        self.played_this_turn.clear();
        self.plays.clear();
        self.pending.clear();
        self.dying.clear();
        self.chain.clear();
        self.causes.clear();
        self.dice = Streams::new(seed);
        self.turn = Turn::default();
        self.encounter = encounter;
    }

    /// The stream for a roll made by `host`'s graph.
    #[inline]
    pub(crate) fn dice_for(&mut self, host: Entity) -> &mut Dice {
        if self.unit(host).is_some_and(|unit| unit.side == Side::Enemy) {
            &mut self.dice.enemies
        } else {
            &mut self.dice.effects
        }
    }

    /// The rules and the encounter, which listen on nobody's behalf.
    pub(crate) fn overseers(&self, tables: &Tables) -> [Listening; 2] {
        [tables.rules, self.encounter].map(|graph| Listening {
            graph,
            host: Entity::NONE,
            anchor: Entity::NONE,
            owner: Entity::NONE,
        })
    }
}

impl World for Arena {
    type Content = Tables;
    type Task = Task;
    type Event = GameEvent;

    const ENTITY_KINDS: &'static [&'static str] = &["unit", "card", "status"];
    const CHOICE_KIND: &'static str = "card";
    const PHASES: &'static [&'static str] = Phase::NAMES.split_at(Phase::COUNTED).0;

    #[inline]
    fn is_alive(&self, entity: Entity) -> bool {
        self.thing(entity).alive
    }

    fn moves(&self, entity: Entity) -> u32 {
        self.thing(entity).moves
    }

    #[inline]
    fn graph_of(&self, entity: Entity) -> Option<GraphId> {
        Some(self.thing(entity).graph).filter(|&graph| graph != NO_GRAPH)
    }

    /// A unit that stands for a card has no mind of its own.
    fn decider(&self, entity: Entity) -> Entity {
        self.unit(entity)
            .filter(|unit| !unit.card.is_none())
            .map_or(entity, |unit| self.thing(unit.card).owner)
    }

    /// The words that a scenario uses: `player`, `ally1`, `enemy2`, `strike+`.
    fn label(&self, tables: &Tables, entity: Entity) -> String {
        let thing = self.thing(entity);
        let Some(unit) = self.unit(entity) else {
            let upgrades =
                if thing.kind == crate::DefinitionKind::Card { thing.amount.clamp(0, 20) } else { 0 };
            return tables.info(thing.graph).id.clone() + &"+".repeat(upgrades as usize);
        };
        match (
            unit.side,
            self.units[..thing.unit as usize].iter().filter(|other| other.side == unit.side).count(),
        ) {
            (Side::Player, 0) => "player".to_owned(),
            (Side::Player, before) => format!("ally{before}"),
            (Side::Enemy, before) => format!("enemy{}", before + 1),
        }
    }

    fn listeners(&self, tables: &Tables) -> Vec<Listening> {
        let living = (0..self.things.len()).map(Entity::from_index).filter(|&entity| self.is_alive(entity));
        self.overseers(tables).into_iter().chain(living.map(|entity| self.listening(entity))).collect()
    }

    #[inline]
    fn run_task(wave: &mut Wave<'_, Self>, task: Task) -> Result<(), Halt> {
        mechanics::run_task(wave, task)
    }

    #[inline]
    fn wave_quiet(wave: &mut Wave<'_, Self>) {
        mechanics::turns::carry_on(wave);
    }

    #[inline(always)]
    fn complete_event(
        wave: &mut Wave<'_, Self>,
        channel: cardwave_runtime::Channel,
        context: &mut cardwave_runtime::Context,
    ) {
        if wave.content().keeps_causes && channel != signal::Signal::OfGame.channel() {
            crate::abilities::causes::note(wave, channel, context);
        }
    }

    fn rules_ran_away(wave: &mut Wave<'_, Self>) {
        mechanics::units::conclude(wave, Outcome::Fault);
    }
}
