//! The battle's nodes. Each is one function: declaration first, then behaviour.

mod ability;
mod ability_requests;
mod ask_to_pay;
mod by_category;
mod campaign;
mod card_actions;
mod card_moves;
pub(crate) mod categories;
mod change_stat;
mod control;
mod costs;
mod damage;
mod deck;
mod draw;
mod event_info;
mod grants;
mod hearing;
mod intents;
mod items;
mod keywords;
mod links;
mod lookups;
pub mod marks;
mod modes;
mod modifiers;
mod offers;
mod past;
mod phrases;
mod pools;
mod random;
mod replacements;
mod secrecy;
mod shop;
mod status_actions;
mod subjects;
mod summoning;
mod targeted;
mod terms;
mod triggers;
mod turns;
mod unit_actions;
mod values;
mod whole_zone;
mod window;
pub(crate) mod wiring;

use std::sync::{LazyLock, Once};

use cardwave_runtime::{Catalog, Entity, Field, Type};

use crate::definition::DefinitionKind;
use crate::rules::abilities::links::acting_player;
use crate::rules::{Eval, Input, Rulebook, Wave};
use crate::state::BattleState;
use crate::tables::names;

type Node = cardwave_runtime::NodeKind<BattleState>;
type Build<'a> = cardwave_runtime::Build<'a, BattleState>;

const CARD_NAME: Type = Type::name(DefinitionKind::Card.as_str());
const STATUS_NAME: Type = Type::name(DefinitionKind::Status.as_str());
const UNIT_NAME: Type = Type::name(DefinitionKind::Unit.as_str());
const RELIC_NAME: Type = Type::name(DefinitionKind::Relic.as_str());
const POTION_NAME: Type = Type::name(DefinitionKind::Potion.as_str());
const ZONE: Type = Type::name(names::ZONE);
const STAT: Type = Type::name(names::STAT);
const TAG: Type = Type::name(names::TAG);
const MOVE: Type = Type::name(names::MOVE);
const EVENT: Type = Type::name(names::EVENT);

/// Every node that a battle's graphs can use.
pub fn catalog() -> &'static Catalog<BattleState> {
    static TRIAL: Once = Once::new();
    // The trial compiles each node many times, which is too slow for the start of a shipped game.
    if cfg!(debug_assertions) {
        TRIAL.call_once(|| {
            if let Err(error) = Catalog::try_new(own(), Rulebook::for_trial()) {
                panic!("{error}");
            }
        });
    }
    untried_catalog()
}

/// For code that runs while a node is compiled. That may be during the trial, which it must not wait for.
fn untried_catalog() -> &'static Catalog<BattleState> {
    static CATALOG: LazyLock<Catalog<BattleState>> = LazyLock::new(|| phrases::added_to(Catalog::new(own())));
    &CATALOG
}

/// The battle's own nodes, without the runtime's.
pub(crate) fn own() -> impl Iterator<Item = Node> {
    let groups = [
        triggers::all(),
        unit_actions::all(),
        summoning::all(),
        control::all(),
        status_actions::all(),
        card_moves::all(),
        card_actions::all(),
        values::all(),
        lookups::all(),
        random::all(),
        modifiers::all(),
        grants::all(),
        replacements::all(),
        ability::all(),
        costs::all(),
        links::all(),
        turns::all(),
        intents::all(),
        items::all(),
        pools::all(),
        campaign::all(),
        shop::all(),
        deck::all(),
    ];
    groups.into_iter().flatten()
}

/// The card whose graph is running, if it is a card's.
#[inline]
fn acting_card(wave: &Wave<'_>) -> Entity {
    card_or_none(wave.world(), wave.field(Field::Host))
}

#[inline(always)]
fn card_or_none(state: &BattleState, entity: Entity) -> Entity {
    if state.entity(entity).kind == DefinitionKind::Card { entity } else { Entity::NONE }
}

/// A count from a graph, where below 0 means none.
fn amount(count: i64) -> usize {
    usize::try_from(count.max(0)).unwrap_or(usize::MAX)
}

/// "The run's card": the one that its event is about, or else the one whose graph it is or that its status is on.
#[inline]
fn run_card(eval: &Eval<'_>) -> Entity {
    let card: Entity = eval.field(Field::Card);
    if !card.is_none() {
        return card;
    }
    let own = eval.world().anchor(eval.field(Field::Host));
    if eval.world().entity(own).kind == DefinitionKind::Card { own } else { Entity::NONE }
}

/// An input that is the run's card if it is unwired.
fn card_or_own(node: &mut Build<'_>, port: &str) -> Input<Entity> {
    if node.is_given(port) { node.input(port) } else { Input::computed(|eval| run_card(eval)) }
}

/// An action's `cards`, which is the run's card if it is unwired.
fn cards_or_own(node: &mut Build<'_>) -> Input<cardwave_runtime::List> {
    if node.is_given("cards") { node.input("cards") } else { card_or_own(node, "cards").listed() }
}

/// An input that is the player who decides for the graph, if it is unwired.
fn player_or_own(node: &mut Build<'_>, port: &str) -> Input<Entity> {
    if node.is_given(port) {
        return node.input(port);
    }
    Input::computed(|eval| {
        let host: Entity = eval.field(Field::Host);
        let actor = if host.is_none() { eval.field(Field::Source) } else { host };
        acting_player(eval, actor)
    })
}
