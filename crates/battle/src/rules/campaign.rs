//! A campaign's camp: the state in which its graph runs between fights.

use cardwave_runtime::{Context, Entity, GraphId, Halt, List, Name, VariableId};

use super::{Eval, Task, Wave, deck, items, lasting, making, moving, outcome};
use crate::definition::DefinitionKind;
use crate::state::signal::{Signal, context};
use crate::state::{FightStage, GameEvent, MoveMode, Outcome};
use crate::tables::names::RESOLVING;

/// Each fight gives the campaign's wave its limits afresh, so this is what ends an endless one.
const MOST_FIGHTS: u32 = 10_000;

pub(super) fn begin(wave: &mut Wave<'_>) {
    items::pick_up_new(wave);
    let about =
        Context { host: Entity::NONE, ..context(wave.world().player(), Entity::NONE, Entity::NONE, ()) };
    wave.call(wave.world().encounter, Signal::CampaignBegins.channel(), &about);
    wave.settle();
    wave.then(Task::EndCampaign);
}

/// Begins a battle that has things carried into it.
pub(super) fn equip(wave: &mut Wave<'_>, is_staged: bool) {
    if let Some(course) = wave.world().course {
        let encounter = &wave.content().info(course.encounter).id;
        wave.emit(|| GameEvent::FightBegan { number: course.fights, encounter: encounter.clone() });
    }
    items::pick_up_new(wave);
    wave.then(if is_staged { Task::PlanAll } else { Task::BeginBattle });
}

/// Stops the camp's wave, for the host to play a fight. Where none can be played, the campaign ends in a fault.
pub(crate) fn call_for_fight(wave: &mut Wave<'_>, encounter: GraphId) {
    let fights = wave.world().course.map_or(0, |course| course.fights);
    let obstacle = match () {
        () if !wave.world().is_camp() => Some("a Fight cannot begin inside a battle".to_owned()),
        () if !wave.content().has(encounter) => Some("a Fight was given no encounter".to_owned()),
        () if fights >= MOST_FIGHTS => Some(format!("a campaign has at most {MOST_FIGHTS} fights")),
        () => None,
    };
    if let Some(obstacle) = obstacle {
        wave.log(|_| obstacle);
        return outcome::declare(wave, Outcome::Fault);
    }
    if let Some(course) = &mut wave.world_mut().course {
        course.fights += 1;
        course.encounter = encounter;
        course.stage = FightStage::Due;
    }
    wave.hand_over();
}

/// How the fight has ended, if the camp has just come back from one.
pub(crate) fn take_result(wave: &mut Wave<'_>) -> Option<Outcome> {
    let course = wave.world_mut().course.as_mut()?;
    let FightStage::Over(outcome) = course.stage else { return None };
    course.stage = FightStage::None;
    wave.emit(|| GameEvent::FightEnded { outcome });
    Some(outcome)
}

/// Makes a card, relic or potion that is only on offer. A card waits in `resolving`. None if there is no such thing.
pub(crate) fn put_on_offer(wave: &mut Wave<'_>, graph: GraphId, upgrades: i64) -> Result<Entity, Halt> {
    match wave.content().info(graph).kind {
        _ if !wave.content().has(graph) => Ok(Entity::NONE),
        DefinitionKind::Card => {
            let card = making::make(wave, graph, upgrades, wave.world().player())?;
            let is_there = making::deliver(wave, card, RESOLVING, MoveMode::SILENT);
            Ok(if is_there { card } else { Entity::NONE })
        }
        _ => items::make(wave, graph),
    }
}

/// Gives the player something that is on offer.
pub(crate) fn take(wave: &mut Wave<'_>, ware: Entity) {
    wave.world_mut().wares.retain(|&(other, _)| other != ware);
    if wave.world().entity(ware).is_item() { items::gain(wave, ware) } else { deck::take_in(wave, ware) }
}

/// Takes away whatever of these the player has not taken.
pub(crate) fn withdraw(wave: &mut Wave<'_>, offered: List) {
    for place in 0..offered.len() {
        let ware = wave.item(offered, place);
        let state = wave.world_mut();
        state.wares.retain(|&(other, _)| other != ware);
        let data = *state.entity(ware);
        if data.zone == RESOLVING {
            moving::put(wave, ware, data.controller(), Name::NONE, MoveMode::SILENT);
        } else if data.is_item() && !state.items.contains(&ware) {
            items::discard(wave, ware);
        }
    }
}

fn price_of(eval: &Eval<'_>, ware: Entity) -> Option<i64> {
    eval.world().wares.iter().find(|it| it.0 == ware).map(|it| it.1)
}

/// Whether something is still for sale, and the player can pay for it. They can always drop a potion to make room.
pub(crate) fn can_buy(eval: &mut Eval<'_>, ware: Entity, currency: VariableId) -> bool {
    let is_affordable =
        price_of(eval, ware).is_some_and(|price| price <= eval.variable(currency, Entity::NONE));
    is_affordable && eval.world().entity(ware).alive
}

pub(crate) fn buy(wave: &mut Wave<'_>, ware: Entity, currency: VariableId) -> Result<(), Halt> {
    if !wave.query(|eval| items::has_room(eval, eval.world().entity(ware).definition_kind()))? {
        wave.log(|_| "the belt is full".to_owned());
        return Ok(());
    }
    let left =
        wave.query(|eval| eval.variable::<i64>(currency, Entity::NONE) - price_of(eval, ware).unwrap_or(0))?;
    wave.set_variable(currency, Entity::NONE, left);
    if wave.is_watched() {
        lasting::report(wave, currency, Entity::NONE);
    }
    take(wave, ware);
    Ok(())
}
