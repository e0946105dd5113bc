//! An ability in the form that play reads. Its node compiles it, and the same inputs serve the check and the payment.

use cardwave_runtime::{Entity, EntryPoint, GraphId, List, Name, SetTest};

use crate::rules::Input;
use crate::state::BattleState;
use crate::tables::AbilityId;
use crate::tables::names::HAND;

cardwave_runtime::options! { pub(crate) enum Span { Turn = "turn", Chain = "chain", Battle = "battle", Window = "window" } }
cardwave_runtime::options! {
    /// Whether activating or triggering an ability is playing its card.
    pub(crate) enum Playing { No = "no", Paying = "paying", Free = "free", FromZero = "from_zero" }
}
cardwave_runtime::options! { pub(crate) enum Sharing { Copy = "each_copy", Name = "by_name" } }

pub(crate) struct AbilityCode {
    pub(crate) graph: GraphId,
    pub(crate) node: String,
    pub(crate) name: Name,
    pub(crate) title: String,
    pub(crate) played: Option<EntryPoint>,
    /// With the zones that a card may lie in.
    pub(crate) activated: Option<(EntryPoint, Vec<Name>)>,
    pub(crate) plays: Playing,
    /// Where playing it puts its card, if not where the card's tags say.
    pub(crate) ends_in: Option<Name>,
    /// Whether it resolves as soon as it is paid for and aimed.
    pub(crate) is_immediate: bool,
    pub(crate) speed: i64,
    pub(crate) is_optional: bool,
    pub(crate) is_battle: bool,
    pub(crate) limit: Option<UseLimit>,
    pub(crate) condition: Input<bool>,
    pub(crate) costs: Vec<CostCode>,
    /// For each cost, whether it is owed.
    pub(crate) cost_conditions: Vec<Input<bool>>,
    pub(crate) aim: Option<Aim>,
    /// Whether its targets may depend on a stat or on stacks, which its costs may spend.
    pub(crate) reads_amounts: bool,
    pub(crate) requires: Input<bool>,
    /// A category may stand several times, each with a part of its amount.
    pub(crate) categories: Vec<(Name, Input<i64>)>,
}

impl AbilityCode {
    /// The most inputs that a check of its legality reads.
    pub(crate) fn inputs(&self) -> usize {
        6 + 5 * self.costs.len()
    }

    /// Whether it is the one that On Play leads to, for a card in this zone.
    pub(crate) fn is_played_from(&self, zone: Name) -> bool {
        self.played.is_some() && zone == HAND
    }

    /// How its card is paid for, when it is played from this zone.
    pub(crate) fn playing_from(&self, zone: Name) -> Playing {
        if self.is_played_from(zone) { Playing::Paying } else { self.plays }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct UseLimit {
    pub(crate) uses: i64,
    pub(crate) span: Span,
    pub(crate) sharing: Sharing,
    pub(crate) is_oath: bool,
    /// The first ability of its definition with its name. They count together.
    pub(crate) counter: AbilityId,
}

pub(crate) struct Aim {
    pub(crate) candidates: Input<List>,
    pub(crate) count: Input<i64>,
    pub(crate) up_to: bool,
    pub(crate) test: SetTest<BattleState>,
    /// The place of the cost whose picks decide the candidates, if any does.
    pub(crate) paid_cost: Option<usize>,
}

cardwave_runtime::options! {
    pub(crate) enum Spending { Spend = "spend", ToTheLast = "spend_to_the_last", Gain = "gain" }
}

pub(crate) enum CostCode {
    Amount {
        of: Input<Entity>,
        resource: Resource,
        amount: Input<i64>,
        how: Spending,
    },
    Entities {
        among: Input<List>,
        /// How many the player picks. With none, the cost names them all.
        count: Option<Input<i64>>,
        /// Fewer will do.
        up_to: bool,
        test: SetTest<BattleState>,
        payment: Payment,
        /// Whether what it names may stop being a legal target by being paid.
        uses_up: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    Stat(Name),
    Stacks(GraphId),
    /// Places left in a zone.
    Room(Name),
}

/// What paying does to a unit or card.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Payment {
    Move(Name),
    Destroy,
    Tag(Name, bool),
}

/// The most cost nodes that one ability may have.
pub(crate) const MOST_COSTS: usize = 16;
