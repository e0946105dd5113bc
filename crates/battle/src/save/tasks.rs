//! A waiting task as a save holds it.
//!
//! The runtime's snapshot writes its world's tasks itself, so `Task` gets its serde traits here, from the saved shape.

use cardwave_runtime::Entity;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::rules::Task;
use crate::state::Side;

/// A variant that `Task` renames keeps its spelling here with `#[serde(rename)]`.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Task", rename = "Task")]
enum SavedTask {
    BeginBattle,
    EndTurn,
    Play { card: Entity, target: Entity },
    StartPlay(Entity),
    FinishPlay(Entity),
    LeavePlay(Entity),
    Replace(u32),
    Move(u32),
    PlanAll,
    Plan(Entity),
    Act(Entity),
    SettleDeaths,
    Bury(u32),
    Activate { host: Entity, ability: u32 },
    OpenChain,
    AdvanceChain,
    AdvanceWindow(i64),
    AdvanceReplacement { link: i64, was_driven: bool },
    Defeat(u32),
    OfferFall(u32),
    Fall(u32),
    DiscardDestroyed(u32),
    AnnounceMoves,
    PayMoves(u32),
    Concede(Side),
    Raise { event: u32, holder: Entity },
    Equip { is_staged: bool },
    Pickup,
    UsePotion { potion: Entity, target: Entity },
    UseUp(Entity),
    BeginCampaign,
    EndCampaign,
    WindUp,
    AnnounceEnd,
}

impl Serialize for Task {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedTask::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Task {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedTask::deserialize(deserializer)
    }
}
