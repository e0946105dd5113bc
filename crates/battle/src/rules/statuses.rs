//! Stacking, decay and expiry.

use cardwave_runtime::{Entity, GraphId, Halt, Name};

use super::Wave;
use crate::definition::{DecayTime, DefinitionKind, Stacking, TurnOf};
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, BondKind, EntityData, GameEvent, Mark, PendingAction, Side, Term, args};
use crate::tables::Tables;

pub(crate) fn is_debuff(tables: &Tables, status: Name, stacks: i64) -> bool {
    let info = &tables.info(tables.status_named(status)).status;
    if info.debuff { stacks > 0 } else { stacks < 0 && info.least < 0 }
}

/// Applies a status by its own stacking rule. Returns the status, or none if nothing is left of it.
#[inline(always)]
pub(crate) fn apply(wave: &mut Wave<'_>, action: &PendingAction) -> Result<Entity, Halt> {
    let &PendingAction { source, target, amount, name, .. } = action;
    let tables = wave.content();
    let state = wave.world();
    let graph = tables.status_named(name);
    let info = &tables.info(graph).status;
    if amount == 0 || !tables.has(graph) {
        return Ok(Entity::NONE);
    }
    let existing = match own_copy(state, target, graph) {
        None if amount < 0 && info.least >= 0 => timed_copy(state, target, graph),
        own => own,
    };
    let status = match (existing, info.stacking) {
        (None, _) | (_, Stacking::Separate) => {
            let skips = info.grace
                && !source.is_none()
                && state.side(source) == Side::Enemy
                && state.side(target) == Side::Player;
            let status = attach(wave, target, graph, amount)?;
            if skips {
                wave.world_mut().change(status, |data| data.mark = Mark::SkipsDecay);
            }
            status
        }
        (Some(status), stacking) => {
            let old = state.entity(status).stacks();
            let new = match stacking {
                Stacking::Larger => old.max(amount),
                Stacking::Refresh => amount,
                _ => old.saturating_add(amount),
            };
            set_stacks(wave, status, new);
            status
        }
    };
    Ok(announce(wave, action, status))
}

/// The copy that further stacks join.
#[inline(always)]
fn own_copy(state: &BattleState, holder: Entity, graph: GraphId) -> Option<Entity> {
    let is_it = |&status: &Entity| state.entity(status).graph == graph && !state.is_kept_apart(status);
    state.statuses(holder).find(is_it)
}

#[cold]
fn timed_copy(state: &BattleState, holder: Entity, graph: GraphId) -> Option<Entity> {
    state
        .statuses(holder)
        .find(|&status| state.entity(status).graph == graph && state.term_of(status).is_some())
}

/// Applies a copy of its own, which goes when the term is over.
pub(crate) fn apply_for(wave: &mut Wave<'_>, action: &PendingAction, term: Term) -> Result<Entity, Halt> {
    let graph = wave.content().status_named(action.name);
    if !wave.content().has(graph) {
        return Ok(Entity::NONE);
    }
    let status = attach(wave, action.target, graph, action.amount)?;
    if status.is_none() {
        return Ok(status);
    }
    wave.world_mut().add_bond(BondKind::Timed, status, term);
    Ok(announce(wave, action, status))
}

/// Adds stacks, with no replacement and no trigger.
pub(super) fn add_unheard(wave: &mut Wave<'_>, holder: Entity, name: Name, stacks: i64) -> Result<(), Halt> {
    let graph = wave.content().status_named(name);
    match own_copy(wave.world(), holder, graph) {
        Some(status) => {
            _ = set_stacks(wave, status, wave.world().entity(status).stacks().saturating_add(stacks))
        }
        None if wave.content().has(graph) => _ = attach(wave, holder, graph, stacks)?,
        None => {}
    }
    Ok(())
}

/// Gives the status, or none if nothing is left of it.
#[inline(always)]
fn announce(wave: &mut Wave<'_>, action: &PendingAction, status: Entity) -> Entity {
    let &PendingAction { source, target, card, amount, name, .. } = action;
    let tables = wave.content();
    let unit = wave.world().unit_of(target);
    let args =
        || args::StatusChange { stacks: amount, status: name, is_debuff: is_debuff(tables, name, amount) };
    wave.raise(Signal::StatusApplied.channel(), [unit, target], || context(unit, source, card, args()));
    if wave.world().entity(status).alive { status } else { Entity::NONE }
}

/// Makes a holder have exactly these stacks of a status, by hand.
pub(crate) fn put(wave: &mut Wave<'_>, holder: Entity, graph: GraphId, stacks: i64) -> Result<(), Halt> {
    let mut status = wave.world().entity(holder).first_status;
    // The first copy takes all the stacks, and any others go.
    let mut wanted = stacks;
    while !status.is_none() {
        if wave.world().entity(status).graph == graph {
            set_stacks(wave, status, std::mem::take(&mut wanted));
        }
        status = wave.world().entity(status).next_status;
    }
    attach(wave, holder, graph, wanted)?;
    Ok(())
}

/// Attaches a new copy, firing no trigger. Returns none if it would have no stacks.
pub(crate) fn attach(
    wave: &mut Wave<'_>,
    holder: Entity,
    graph: GraphId,
    stacks: i64,
) -> Result<Entity, Halt> {
    let info = &wave.content().info(graph).status;
    let amount = stacks.clamp(info.least, info.most);
    if amount == 0 {
        return Ok(Entity::NONE);
    }
    let status = wave.world_mut().create(EntityData::new_status(graph, holder, amount))?;
    let others = wave.world_mut().attach(status, info.decays.or(info.expires).is_some());
    wave.listen(wave.world().listening(status));
    wave.emit(move || GameEvent::StatusChanged { holder, status, from: 0, to: amount });
    // Finding the end of the list was work too.
    wave.charge(others)?;
    Ok(status)
}

/// Sets the stacks of a living status within its limits, and removes it at 0. Returns the change.
pub(crate) fn set_stacks(wave: &mut Wave<'_>, status: Entity, stacks: i64) -> i64 {
    let data = wave.world().entity(status);
    let graph = data.graph;
    let holder = data.holder();
    let from = data.stacks();
    let info = wave.content().info(graph);
    let to = stacks.clamp(info.status.least, info.status.most);
    if to == from || !wave.world().is_living(status, DefinitionKind::Status) {
        return 0;
    }
    wave.emit(move || GameEvent::StatusChanged { holder, status, from, to });
    // Raised while it still listens, so that it hears of its own going.
    if to == 0 {
        let unit = wave.world().unit_of(holder);
        wave.raise(Signal::StatusRemoved.channel(), [unit, holder], || {
            context(
                unit,
                Entity::NONE,
                Entity::NONE,
                args::StatusChange { stacks: from, status: info.name, is_debuff: false },
            )
        });
        wave.world_mut().detach(status);
        wave.stop_listening(status, graph);
    }
    wave.world_mut().change(status, |data| data.set_stacks(to));
    to.saturating_sub(from)
}

/// Does something to a unit or card, and then to each status on it.
#[inline(always)]
pub(crate) fn with_each(wave: &mut Wave<'_>, holder: Entity, each: impl Fn(&mut Wave<'_>, Entity)) {
    each(wave, holder);
    let mut status = wave.world().entity(holder).first_status;
    while !status.is_none() {
        each(wave, status);
        status = wave.world().entity(status).next_status;
    }
}

/// Removes a holder's statuses of some definitions, firing no trigger.
pub(crate) fn clear(wave: &mut Wave<'_>, holder: Entity, is_cleared: impl Fn(GraphId) -> bool) {
    let mut next = wave.world().entity(holder).first_status;
    while !next.is_none() {
        let status = next;
        let data = *wave.world().entity(status);
        next = data.next_status;
        if is_cleared(data.graph) {
            wave.emit(|| GameEvent::StatusChanged { holder, status, from: data.stacks(), to: 0 });
            wave.stop_listening(status, data.graph);
            wave.world_mut().detach(status);
            wave.world_mut().change(status, |data| data.set_stacks(0));
        }
    }
}

/// Takes the statuses of something that has gone out of play. They keep their stacks, for its last triggers to read.
pub(super) fn drop_all(wave: &mut Wave<'_>, holder: Entity) {
    let mut status = wave.world().entity(holder).first_status;
    while !status.is_none() {
        let EntityData { graph, next_status, .. } = *wave.world().entity(status);
        wave.world_mut().change(status, |data| data.alive = false);
        wave.stop_listening(status, graph);
        status = next_status;
    }
}

/// Marks a moment for all that lasts until one: statuses, control and absence.
#[inline(never)]
pub(crate) fn age_all(wave: &mut Wave<'_>, moment: DecayTime) {
    age(wave, moment);
    if !wave.world().bonds.is_empty() {
        super::bonds::age(wave.world_mut(), moment);
    }
    super::units::after_action(wave);
}

/// Lets every status in the battle decay or expire, if this is its moment.
#[inline]
fn age(wave: &mut Wave<'_>, moment: DecayTime) {
    let tables = wave.content();
    let mut place = 0;
    while let Some(&status) = wave.world().ageing.get(place) {
        let data = *wave.world().entity(status);
        let info = &tables.info(data.graph).status;
        let expires = info.expires == Some(moment);
        let is_due = (expires || info.decays == Some(moment))
            && info.in_turn_of.is_none_or(|side| is_turn_of(wave.world(), status, side));
        if data.alive && is_due && !wave.world().is_granted(status) {
            if data.mark == Mark::SkipsDecay {
                wave.world_mut().change(status, |data| data.mark = Mark::None);
            } else {
                // Stacks below 0 decay towards it too.
                let left = if expires { 0 } else { data.stacks() - data.stacks().signum() };
                set_stacks(wave, status, left);
            }
        }
        if wave.world().entity(status).alive {
            place += 1;
        } else {
            wave.world_mut().ageing.remove(place);
        }
    }
}

fn is_turn_of(state: &BattleState, status: Entity, side: TurnOf) -> bool {
    let is_holders = state.side(state.unit_of(status)) == state.side(state.turn.active);
    is_holders == (side == TurnOf::Holder)
}

cardwave_runtime::options! {
    pub(crate) enum Polarity { Any = "any", Debuffs = "debuffs", Buffs = "buffs" }
}

/// Whether a status that is in play is of the sort asked for.
pub(crate) fn is_sought(
    state: &BattleState,
    tables: &Tables,
    status: Entity,
    name: Name,
    only: Polarity,
) -> bool {
    let amount = state.entity(status).stacks();
    let own = tables.info(state.entity(status).graph).name;
    (name.is_none() || name == own)
        && (only == Polarity::Any || is_debuff(tables, own, amount) == (only == Polarity::Debuffs))
}

/// Takes the statuses of that sort off a holder, and adds their stacks to `removed`.
pub(crate) fn remove_sought(
    wave: &mut Wave<'_>,
    holder: Entity,
    name: Name,
    only: Polarity,
    removed: &mut i64,
) {
    let mut status = wave.world().entity(holder).first_status;
    while !status.is_none() {
        if is_sought(wave.world(), wave.content(), status, name, only) && !wave.world().is_granted(status) {
            *removed = removed.saturating_sub(set_stacks(wave, status, 0));
        }
        status = wave.world().entity(status).next_status;
    }
}
