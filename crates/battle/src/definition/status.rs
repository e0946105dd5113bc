use cardwave_runtime::format::{Writer, unique_map};
use cardwave_runtime::graph::Variables;
use serde::{Deserialize, Serialize};

use super::Stats;

definition! {
    /// Something that attaches to a unit or a card. Its `text` shows its stacks as `{stacks}`.
    Status {
        #[serde(default)]
        debuff: bool = false,
        #[serde(default)]
        stacking: Stacking = Stacking::Add,
        /// The most stacks that it can have, either side of 0.
        #[serde(default)]
        cap: Option<i64> = None,
        /// Whether stacks can fall below 0. Taking them from a status that is no debuff counts as one.
        #[serde(default)]
        negative: bool = false,
        /// When it loses one stack.
        #[serde(default)]
        decays: Option<DecayTime> = None,
        /// When it goes altogether.
        #[serde(default)]
        expires: Option<DecayTime> = None,
        /// Whose turns it decays and expires in, if not everyone's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        in_turn_of: Option<TurnOf> = None,
        /// Skips its first decay if an enemy put it on a player who had none.
        #[serde(default)]
        grace: bool = false,
        #[serde(default)]
        tags: Vec<String> = Vec::new(),
        #[serde(default)]
        art: String = String::new(),
        #[serde(default, deserialize_with = "unique_map")]
        stats: Stats = Stats::new(),
        #[serde(default, deserialize_with = "unique_map")]
        own_variables: Variables = Variables::new(),
    }
    graph
}

impl Status {
    pub(super) fn write_own_fields(&self, out: &mut Writer) {
        out.optional("debuff", &self.debuff);
        out.optional("stacking", &self.stacking);
        out.optional("cap", &self.cap);
        out.optional("negative", &self.negative);
        out.optional("decays", &self.decays);
        out.optional("expires", &self.expires);
        out.optional("in_turn_of", &self.in_turn_of);
        out.optional("grace", &self.grace);
        out.optional("tags", &self.tags);
    }
}

/// What applying a status does when it is there already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stacking {
    #[default]
    Add,
    /// Keeps the larger figure.
    Larger,
    /// Takes the new figure.
    Refresh,
    /// Adds another copy, with stacks and variables of its own.
    Separate,
}

/// A point at which the rules let statuses decay and expire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DecayTime {
    TurnStart,
    TurnEnd,
    /// After the enemy phase.
    RoundEnd,
    /// An ability that counts as a battle has left the chain.
    AttackEnd,
}

/// A side, as a status's holder sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TurnOf {
    Holder,
    Opponent,
}
