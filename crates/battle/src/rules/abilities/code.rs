//! An ability in the form that play reads. Its node compiles it, and the same inputs serve the check and the payment.

use cardwave_runtime::{Entity, EntryPoint, GraphId, List, Name, Output, SetTest};

use super::modes::ModesCode;
use crate::rules::{Eval, Input, allowances};
use crate::state::{BattleState, Spot};
use crate::tables::AbilityId;

cardwave_runtime::options! { pub(crate) enum Span { Turn = "turn", Chain = "chain", Battle = "battle", Window = "window" } }
cardwave_runtime::options! {
    /// Whether activating or triggering an ability is playing its card.
    pub(crate) enum Playing { No = "no", Paying = "paying", Free = "free" }
}
cardwave_runtime::options! { pub(crate) enum Sharing { Copy = "each_copy", Name = "by_name" } }

cardwave_runtime::options! {
    /// What may go on the chain just above a link.
    pub(crate) enum Admits { All = "all", Triggers = "triggers", Responses = "responses", OneChain = "one_chain", AtOnce = "at_once" }
}

pub(crate) struct AbilityCode {
    pub(crate) id: AbilityId,
    pub(crate) graph: GraphId,
    pub(crate) node: String,
    pub(crate) name: Name,
    pub(crate) title: String,
    pub(crate) played: Option<EntryPoint>,
    /// With the zones that a card may lie in.
    pub(crate) activated: Option<(EntryPoint, Vec<Name>)>,
    pub(crate) keyword: Option<Keyword>,
    pub(crate) plays: Playing,
    /// In place of its card's cost, before modifiers.
    pub(crate) price: Option<i64>,
    /// Where playing it puts its card, if not where the card's tags say.
    pub(crate) ends_in: Option<Name>,
    /// Whether it resolves as soon as it is paid for and aimed.
    pub(crate) is_immediate: bool,
    /// Whether nothing hears of it, or can negate it.
    pub(crate) is_unanswerable: bool,
    /// Whether it resolves before the action that its Before node hears of.
    pub(crate) replaces: bool,
    /// Whether anything runs when its effect is negated.
    pub(crate) has_negated_exit: bool,
    /// Whether its trigger is lost if anything else happens before it goes on a chain.
    pub(crate) can_miss_timing: bool,
    /// Whether using it leaves its card hidden.
    pub(crate) is_secret: bool,
    /// For a Response Window.
    pub(crate) admits: Admits,
    pub(crate) speed: i64,
    pub(crate) is_optional: bool,
    pub(crate) is_battle: bool,
    /// Whether the events of paying give `effect` as their reason.
    pub(crate) pays_by_effect: bool,
    pub(crate) is_oath: bool,
    pub(crate) limit: Option<UseLimit>,
    /// If it has a limit.
    pub(crate) most_uses: Input<i64>,
    pub(crate) condition: Input<bool>,
    pub(crate) costs: Vec<CostCode>,
    /// Whether one of them pays the card's own cost, which then takes no energy.
    pub(crate) has_price_node: bool,
    /// The place of the one whose picks lower the card's own cost.
    pub(crate) discounting_cost: Option<usize>,
    /// For each cost, whether it is owed.
    pub(crate) cost_conditions: Vec<Input<bool>>,
    pub(crate) aim: Option<Aim>,
    /// Whether its targets may depend on a stat or on stacks, which its costs may spend.
    pub(crate) reads_amounts: bool,
    /// Whether its bill can be judged [part by part](super::short_bill).
    pub(crate) has_short_bill: bool,
    pub(crate) requires: Input<bool>,
    /// As its run holds it, if it is worked out in play.
    pub(crate) parameter: Option<Input<i64>>,
    /// A category may stand several times, each with a part of its amount.
    pub(crate) categories: Vec<CategoryPart>,
    /// Each inferred category, with a zone that its node takes cards from.
    pub(crate) sources: Vec<(CategoryPart, Name)>,
}

impl AbilityCode {
    /// The most inputs that a check of its legality reads.
    pub(crate) fn inputs(&self) -> usize {
        7 + 5 * self.costs.len() + self.modes().map_or(0, |modes| modes.conditions.len())
    }

    pub(crate) fn modes(&self) -> Option<&ModesCode> {
        if let Some(CostCode::Modes(modes)) = self.costs.first() { Some(modes) } else { None }
    }

    /// In any of its modes.
    pub(crate) fn has_category(&self, among: &[Name]) -> bool {
        self.categories.iter().any(|part| among.contains(&part.category))
    }

    /// Whether On Play leads to it, and its card is at hand.
    #[inline(always)]
    pub(crate) fn is_played(&self, eval: &mut Eval<'_>, host: Entity) -> bool {
        self.played.is_some() && allowances::is_at_hand(eval, eval.world().anchor(host))
    }

    /// How its card is paid for, when it is played from where it lies.
    #[inline(always)]
    pub(crate) fn playing(&self, eval: &mut Eval<'_>, card: Entity) -> Playing {
        if self.is_played(eval, card) { Playing::Paying } else { self.plays }
    }
}

/// One thing that an operation does.
pub(crate) struct CategoryPart {
    pub(crate) category: Name,
    pub(crate) amount: Input<i64>,
    /// Whether its mode is picked, if it belongs to one.
    pub(crate) is_picked: Option<Input<bool>>,
}

impl CategoryPart {
    pub(crate) fn new(category: Name, amount: Input<i64>) -> Self {
        Self { category, amount, is_picked: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct UseLimit {
    pub(crate) span: Span,
    pub(crate) sharing: Sharing,
    /// Its name, unless it shares its uses under another.
    pub(crate) pool: Name,
    /// Whether it does, and by name, so that a card and its unit can both draw on that.
    pub(crate) is_for_both_halves: bool,
    /// The first ability of its definition with its pool. They count together.
    pub(crate) counter: AbilityId,
}

pub(crate) struct Aim {
    pub(crate) candidates: Input<List>,
    /// One of the candidates, or none, if that takes less work than the list.
    pub(crate) first_candidate: Option<Input<Entity>>,
    pub(crate) count: Input<i64>,
    pub(crate) up_to: bool,
    /// With `up_to`, how many it needs all the same.
    pub(crate) at_least: usize,
    pub(crate) test: SetTest<BattleState>,
    /// The place of the cost whose picks decide the candidates, if any does.
    pub(crate) paid_cost: Option<usize>,
    /// The same for a cost whose amount the player picks.
    pub(crate) chosen_cost: Option<usize>,
}

impl Aim {
    /// Whether it can do without any target.
    pub(crate) fn is_optional(&self) -> bool {
        self.up_to && self.at_least == 0
    }

    /// The fewest targets that a pick may have, if it has any, given its `count`.
    pub(crate) fn fewest(&self, count: usize) -> usize {
        if self.up_to { self.at_least.clamp(1, count.max(1)) } else { count }
    }
}

cardwave_runtime::options! {
    pub(crate) enum Spending { Spend = "spend", ToTheLast = "spend_to_the_last", Gain = "gain" }
}

pub(crate) enum CostCode {
    /// Nothing is paid: the other costs go by what it picks.
    Modes(ModesCode),
    Amount {
        of: Input<Entity>,
        resource: Resource,
        amount: Input<i64>,
        how: Spending,
        /// The amount is the card's own cost.
        is_price: bool,
        /// The stats that make up, in this order, what `resource` lacks once the other costs have had theirs.
        fallbacks: Vec<Name>,
        /// If the player picks the amount. Until then it is 0.
        chosen: Option<ChosenAmount>,
    },
    Entities {
        among: Among,
        /// How many the player picks. With none, the cost names them all.
        count: Option<Input<i64>>,
        /// Other costs may take the same.
        is_reusable: bool,
        /// Fewer will do.
        up_to: bool,
        /// The player is asked even when all must go, for their order.
        is_ordered: bool,
        test: SetTest<BattleState>,
        payment: Payment,
        /// Whether what it names may stop being a legal target by being paid.
        uses_up: bool,
    },
}

/// What a cost names, or what the player picks from.
pub(crate) enum Among {
    One(Own),
    Many(Input<List>),
}

/// What a cost names if nothing is wired.
#[derive(Clone, Copy)]
pub(crate) enum Own {
    /// The unit or card that has the ability.
    Holder,
    /// That card, or the one that the unit stands for.
    Card,
}

impl Own {
    #[inline(always)]
    pub(crate) fn of(self, state: &BattleState, host: Entity) -> Entity {
        match self {
            Self::Holder => state.anchor(host),
            Self::Card => state.context_of(host).card,
        }
    }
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
    Move {
        to: Name,
        spot: Spot,
        /// A card that a replacement would step in for cannot pay.
        is_strict: bool,
        /// If it is a Cost: Destroy. A unit then pays with its card, and a token by leaving.
        sacrifice: Option<Sacrifice>,
    },
    Destroy {
        is_replaceable: bool,
        sacrifice: Sacrifice,
    },
    Tag(Name, bool),
    Reveal,
    /// Nothing is paid: they become targets of this ability.
    Aim(AbilityId),
}

impl Payment {
    pub(crate) fn sacrifice(self) -> Option<Sacrifice> {
        match self {
            Self::Move { sacrifice, .. } => sacrifice,
            Self::Destroy { sacrifice, .. } => Some(sacrifice),
            _ => None,
        }
    }
}

/// A Cost: Destroy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sacrifice {
    pub(crate) ability: AbilityId,
    /// It has no `to`, so they die.
    pub(crate) kills: bool,
    /// What is attached to them stays where it lies.
    pub(crate) keeps_attachments: bool,
}

/// The most cost nodes that one ability may have.
pub(crate) const MOST_COSTS: usize = 16;

pub(crate) struct ChosenAmount {
    pub(crate) most: Input<i64>,
    /// What each point costs. It is at least 1.
    pub(crate) each: i64,
    pub(crate) paid: Output<i64>,
}

/// What Trigger Abilities knows an ability by.
#[derive(Clone, Copy)]
pub(crate) struct Keyword {
    pub(crate) word: Name,
    /// The first entry that leads to the ability.
    pub(crate) entry: EntryPoint,
    /// Suppress Abilities does not switch that entry off.
    pub(crate) is_always_on: bool,
}
