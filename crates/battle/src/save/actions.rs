//! The plays and actions in progress, as a save holds them.

use cardwave_runtime::format::is_default;
use cardwave_runtime::{Entity, Names, SnapshotError};
use serde::{Deserialize, Serialize};

use super::read;
use crate::definition::DefinitionKind;
use crate::state::{ActionKind, DamageKind, MoveMode, Negation, PendingAction, Play, Spot};
use crate::tables::{Tables, names};

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedPlay {
    card: Entity,
    target: Entity,
    free: bool,
    #[serde(default)]
    any_target: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    unasked: Option<Entity>,
    #[serde(default, skip_serializing_if = "is_default")]
    picks_ability: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    price: Option<u16>,
    energy: i64,
    is_replay: bool,
    replays: u32,
    destination: Option<String>,
}

impl SavedPlay {
    pub(super) fn of(play: &Play, tables: &Tables) -> Self {
        Self {
            card: play.card,
            target: play.target,
            free: play.free,
            any_target: play.any_target,
            unasked: play.unasked,
            picks_ability: play.picks_ability,
            price: play.price,
            energy: play.energy,
            is_replay: play.is_replay,
            replays: play.replays,
            destination: play.destination.map(|zone| tables.zone_name(zone).to_owned()),
        }
    }

    pub(super) fn restore(&self, names: &Names) -> Result<Play, SnapshotError> {
        let destination =
            self.destination.as_ref().map(|zone| read::find_name(names, names::ZONE, zone)).transpose()?;
        Ok(Play {
            card: self.card,
            target: self.target,
            free: self.free,
            any_target: self.any_target,
            unasked: self.unasked,
            picks_ability: self.picks_ability,
            price: self.price,
            energy: self.energy,
            is_replay: self.is_replay,
            replays: self.replays,
            destination,
        })
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedAction {
    #[serde(rename = "deed")]
    kind: SavedActionKind,
    ticket: u32,
    batch: u32,
    source: Entity,
    target: Entity,
    card: Entity,
    amount: i64,
    /// The status, or the zone moved to.
    name: String,
    cancelled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    unstoppable: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    disputed: bool,
}

impl SavedAction {
    pub(super) fn of(action: &PendingAction, tables: &Tables) -> Self {
        let kind = SavedActionKind::of(action.action_kind);
        Self {
            kind,
            ticket: action.ticket,
            batch: action.batch,
            source: action.source,
            target: action.target,
            card: action.card,
            amount: action.amount,
            cancelled: action.cancelled,
            unstoppable: action.is_unstoppable,
            disputed: action.is_disputed,
            name: tables.names.text(kind.name_kind(), action.name).to_owned(),
        }
    }

    pub(super) fn restore(&self, names: &Names) -> Result<PendingAction, SnapshotError> {
        Ok(PendingAction {
            action_kind: self.kind.restore(),
            ticket: self.ticket,
            batch: self.batch,
            source: self.source,
            target: self.target,
            card: self.card,
            amount: self.amount,
            cancelled: self.cancelled,
            is_unstoppable: self.unstoppable,
            is_disputed: self.disputed,
            name: read::find_name(names, self.kind.name_kind(), &self.name)?,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum SavedActionKind {
    Damage(DamageKind),
    Heal,
    Block,
    Status,
    Move(SavedMoveMode),
    Death,
    FatalDeath,
    Defeat,
    Negation(Negation),
    Gathering,
}

impl SavedActionKind {
    fn of(live: ActionKind) -> Self {
        match live {
            ActionKind::Damage(kind) => Self::Damage(kind),
            ActionKind::Heal => Self::Heal,
            ActionKind::Block => Self::Block,
            ActionKind::Status => Self::Status,
            ActionKind::Move(MoveMode { spot, drawn, silent, together }) => {
                Self::Move(SavedMoveMode { spot: SavedSpot::of(spot), drawn, silent, together })
            }
            ActionKind::Death => Self::Death,
            ActionKind::FatalDeath => Self::FatalDeath,
            ActionKind::Defeat => Self::Defeat,
            ActionKind::Gathering => Self::Gathering,
            ActionKind::Negation(what) => Self::Negation(what),
        }
    }

    fn restore(self) -> ActionKind {
        match self {
            Self::Damage(kind) => ActionKind::Damage(kind),
            Self::Heal => ActionKind::Heal,
            Self::Block => ActionKind::Block,
            Self::Status => ActionKind::Status,
            Self::Move(SavedMoveMode { spot, drawn, silent, together }) => {
                ActionKind::Move(MoveMode { spot: spot.restore(), drawn, silent, together })
            }
            Self::Death => ActionKind::Death,
            Self::FatalDeath => ActionKind::FatalDeath,
            Self::Defeat => ActionKind::Defeat,
            Self::Gathering => ActionKind::Gathering,
            Self::Negation(what) => ActionKind::Negation(what),
        }
    }

    /// The kind of name that such an action holds.
    fn name_kind(self) -> &'static str {
        if self == Self::Status { DefinitionKind::Status.as_str() } else { names::ZONE }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct SavedMoveMode {
    spot: SavedSpot,
    drawn: bool,
    silent: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    together: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum SavedSpot {
    Bottom,
    Top,
    Middle,
    Random,
}

impl SavedSpot {
    fn of(live: Spot) -> Self {
        match live {
            Spot::Bottom => Self::Bottom,
            Spot::Top => Self::Top,
            Spot::Middle => Self::Middle,
            Spot::Random => Self::Random,
        }
    }

    fn restore(self) -> Spot {
        match self {
            Self::Bottom => Spot::Bottom,
            Self::Top => Spot::Top,
            Self::Middle => Spot::Middle,
            Self::Random => Spot::Random,
        }
    }
}
