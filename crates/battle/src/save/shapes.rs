//! The top of a save, and its entities and units.

use std::collections::BTreeMap;

use cardwave_runtime::format::is_default;
use cardwave_runtime::{Entity, Snapshot};
use serde::{Deserialize, Serialize};

use super::actions::{SavedAction, SavedPlay};
use super::belongings::{SavedCourse, SavedDeck};
use super::bonds::{SavedBond, SavedMove};
use super::causes::SavedCauses;
use super::chain::SavedChain;
use super::past::SavedEvent;
use crate::definition::DefinitionKind;
use crate::rules::Task;
use crate::state::{Count, Date, Outcome, Phase, Side, Streams, Turn};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Save {
    pub(super) format: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) encounter: String,
    pub(super) turn: SavedTurn,
    pub(super) dice: SavedDice,
    /// An entity's id is its place here, from 1.
    pub(super) entities: Vec<SavedEntity>,
    pub(super) units: Vec<SavedUnit>,
    /// The living units, in the order that they stand.
    pub(super) line: Vec<Entity>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) stats: Vec<(Entity, String, i64)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) tags: Vec<(Entity, String, bool)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) played_this_turn: Vec<Entity>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) past: Vec<SavedEvent>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) plays: Vec<SavedPlay>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) pending: Vec<SavedAction>,
    /// Each with its killer and the card used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) dying: Vec<(Entity, Entity, Entity)>,
    /// The places in `dying` of those that were destroyed, each with the HP that it had.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) destroyed: Vec<(usize, i64)>,
    /// For each of `dying`, its wounds beyond its HP. Empty if none has any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) excess: Vec<i64>,
    /// What modifiers made the stats of units that have gone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) last_stats: Vec<(Entity, String, i64)>,
    /// The same for their tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) last_tags: Vec<(Entity, String, bool)>,
    /// The tags whose changes On Tag Changed has heard of, as it last found them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) heard_tags: Vec<(Entity, String, bool)>,
    /// Each unit that has gone, with a card that was attached to it then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) last_attachments: Vec<(Entity, Entity)>,
    /// The dates of cards and units that have arrived since they were made. Only their order counts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) arrivals: Vec<(Entity, Date)>,
    /// Every unit, present or gone, in the order that both lines follow. Empty for the order of arrival.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) order: Vec<Entity>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) bonds: Vec<SavedBond>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) unannounced: Vec<SavedMove>,
    /// An ability is its definition's kind and id, and its node.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) chain: SavedChain,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) causes: SavedCauses,
    /// A save from before decks were recorded has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) deck: Option<SavedDeck>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) items: Vec<Entity>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) wares: Vec<(Entity, i64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) campaign: Option<SavedCourse>,
    pub(super) engine: Snapshot<Task>,
    /// In a campaign's fight: the camp that waits for its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) camp: Option<Box<Save>>,
    /// What the host keeps with it, which is a recording.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) note: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedEntity {
    pub(super) kind: DefinitionKind,
    pub(super) id: String,
    /// A card's owner, or a status's holder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) owner: Entity,
    /// A status's stacks, or a card's upgrades.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) amount: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) moves: u32,
    /// Whether it has the mark of its kind.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) marked: bool,
    /// For a status: whether a Grant Status node put it there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) granted: bool,
    /// For a card that is not simply where it lies: whether each side has seen it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) seen_by: Option<[bool; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) face_down: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) gone: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedUnit {
    pub(super) entity: Entity,
    pub(super) side: Side,
    /// Whether it arrived on the other side.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) crossed: bool,
    /// Once it has gone: its position, its neighbours and who controlled its card.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) last_seen: (u32, [Entity; 2], Entity),
    /// Whether its card's graph was switched off then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) went_suppressed: bool,
    pub(super) vital: bool,
    pub(super) hp: i64,
    pub(super) max_hp: i64,
    pub(super) full_hp: i64,
    pub(super) block: i64,
    pub(super) energy: i64,
    pub(super) max_energy: i64,
    pub(super) draw: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) intent: (String, Entity),
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) last_move: (String, i64),
    /// Whether its definition had the move that it intends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) has_intent: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) moves_made: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) card: Entity,
    /// Each count for the battle, and as it stood when the turn started.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) history: BTreeMap<String, (SavedCount, SavedCount)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) zones: BTreeMap<String, Vec<Entity>>,
}

/// How often, and the sum of the amounts.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedCount(i64, i64);

impl SavedCount {
    pub(super) fn of(count: Count) -> Self {
        Self(count.times, count.total)
    }

    pub(super) fn restore(self) -> Count {
        Count { times: self.0, total: self.1 }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SavedTurn {
    number: i64,
    active: Entity,
    phase: Option<Phase>,
    outcome: Option<Outcome>,
    starting: Option<Entity>,
    ending: bool,
    tickets: u32,
    has_auras: bool,
    deaths_queued: bool,
    fallen: [bool; 2],
    #[serde(skip_serializing_if = "is_default")]
    has_innate: bool,
    #[serde(skip_serializing_if = "is_default")]
    extra: [u32; 2],
    /// Older saves lack it, and all their cards count as dealt.
    first_made: Option<u32>,
}

impl SavedTurn {
    pub(super) fn of(turn: &Turn) -> Self {
        Self {
            number: turn.number,
            active: turn.active,
            phase: turn.phase,
            outcome: turn.outcome,
            starting: turn.starting,
            ending: turn.ending,
            tickets: turn.tickets,
            has_auras: turn.has_auras,
            deaths_queued: turn.deaths_queued,
            fallen: turn.fallen,
            has_innate: turn.has_innate,
            extra: turn.extra,
            first_made: Some(turn.first_made),
        }
    }

    pub(super) fn restore(&self) -> Turn {
        Turn {
            number: self.number,
            active: self.active,
            phase: self.phase,
            outcome: self.outcome,
            starting: self.starting,
            ending: self.ending,
            tickets: self.tickets,
            has_auras: self.has_auras,
            deaths_queued: self.deaths_queued,
            fallen: self.fallen,
            has_innate: self.has_innate,
            extra: self.extra,
            first_made: self.first_made.unwrap_or(u32::MAX),
            raising: Default::default(),
            is_by_hand: false,
            card_tags: u64::MAX,
            may_have_shown_cards: true,
            may_have_vital_enemy: true,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedDice {
    shuffles: cardwave_runtime::Dice,
    enemies: cardwave_runtime::Dice,
    effects: cardwave_runtime::Dice,
}

impl SavedDice {
    pub(super) fn of(dice: &Streams) -> Self {
        Self { shuffles: dice.shuffles.clone(), enemies: dice.enemies.clone(), effects: dice.effects.clone() }
    }

    pub(super) fn restore(&self) -> Streams {
        Streams {
            shuffles: self.shuffles.clone(),
            enemies: self.enemies.clone(),
            effects: self.effects.clone(),
        }
    }
}
