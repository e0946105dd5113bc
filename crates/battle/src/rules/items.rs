//! Relics and potions. Only the player holds them.

use cardwave_runtime::{Context, Entity, GraphId, Halt};

use super::{Eval, Task, Wave, deaths, stats, units};
use crate::definition::DefinitionKind;
use crate::state::signal::{Signal, context};
use crate::state::{EntityData, GameEvent, Mark};
use crate::tables::names;

/// The potions that a belt holds, unless the player has a stat for that.
const BELT_SIZE: i64 = 3;

pub(crate) fn belt_size(eval: &mut Eval<'_>) -> i64 {
    let player = eval.world().player();
    let tables = eval.content();
    let declared = &tables.info(eval.world().entity(player).graph).stats;
    let stat =
        tables.names.find(names::STAT, names::BELT).filter(|&stat| declared.iter().any(|it| it.0 == stat));
    stat.map_or(BELT_SIZE, |stat| stats::value(eval, player, stat))
}

/// False for a potion while the belt is full.
pub(crate) fn has_room(eval: &mut Eval<'_>, kind: DefinitionKind) -> bool {
    kind != DefinitionKind::Potion || (eval.world().held(kind).count() as i64) < belt_size(eval)
}

/// Makes one that nobody holds yet.
pub(crate) fn make(wave: &mut Wave<'_>, graph: GraphId) -> Result<Entity, Halt> {
    let data = EntityData::new_item(wave.content().info(graph).kind, graph, wave.world().player());
    wave.world_mut().create(data)
}

/// Puts it after the others, firing nothing.
pub(crate) fn hold(wave: &mut Wave<'_>, item: Entity) {
    wave.world_mut().items.push(item);
    wave.listen(wave.world().listening(item));
}

/// The same for a relic that hears nothing until [`Task::Pickup`] has run.
pub(crate) fn hold_new(wave: &mut Wave<'_>, relic: Entity) {
    let state = wave.world_mut();
    state.items.push(relic);
    state.change(relic, |data| data.mark = Mark::NewRelic);
}

/// Gives it to the player, with its effect on pickup.
pub(crate) fn gain(wave: &mut Wave<'_>, item: Entity) {
    hold(wave, item);
    pick_up(wave, item);
}

fn pick_up(wave: &mut Wave<'_>, item: Entity) {
    wave.emit(|| GameEvent::ItemGained { item });
    units::after_action(wave);
    wave.call(wave.world().entity(item).graph, Signal::Pickup.channel(), &about(wave, item, Entity::NONE));
}

pub(super) fn pick_up_new(wave: &mut Wave<'_>) {
    for place in 0..wave.world().items.len() {
        let item = wave.world().items[place];
        if wave.world().entity(item).mark == Mark::NewRelic {
            wave.world_mut().change(item, |data| data.mark = Mark::Relic);
            wave.listen(wave.world().listening(item));
            pick_up(wave, item);
        }
    }
}

fn about(wave: &Wave<'_>, item: Entity, target: Entity) -> Context {
    Context { host: item, ..context(wave.world().player(), target, Entity::NONE, ()) }
}

/// The potion leaves the belt first, so that what it makes has room there.
pub(super) fn use_potion(wave: &mut Wave<'_>, potion: Entity, target: Entity) {
    release(wave, potion);
    wave.emit(|| GameEvent::PotionUsed { potion, target });
    let about = about(wave, potion, target);
    wave.raise(Signal::PotionUsed.channel(), [about.source, Entity::NONE], || about);
    wave.call(wave.world().entity(potion).graph, Signal::UsePotion.channel(), &about);
    wave.settle();
    wave.then(Task::UseUp(potion));
}

fn release(wave: &mut Wave<'_>, item: Entity) {
    wave.world_mut().items.retain(|&held| held != item);
    deaths::stop_listening(wave, item);
}

/// Takes one out of the game, held or not.
pub(crate) fn lose(wave: &mut Wave<'_>, item: Entity) {
    if wave.world().entity(item).alive && wave.world().entity(item).is_item() {
        discard(wave, item);
        wave.emit(|| GameEvent::ItemLost { item });
        units::after_action(wave);
    }
}

/// The same, with no word to the host.
pub(crate) fn discard(wave: &mut Wave<'_>, item: Entity) {
    release(wave, item);
    wave.world_mut().change(item, |data| data.set_stacks(0));
}

/// The items of a player who has gone hear nothing.
#[cold]
pub(super) fn silence(wave: &mut Wave<'_>, unit: Entity) {
    if unit == wave.world().player() {
        for place in 0..wave.world().items.len() {
            deaths::stop_listening(wave, wave.world().items[place]);
        }
    }
}
