//! Reading and writing named stats.

use cardwave_runtime::{AsWord, Entity, Name};

use super::allowances::Allowance;
use super::{Eval, Wave, bonds, deaths, grants, modifiers, tag_changes};
use crate::definition::{Cost, DefinitionKind, Ruling};
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, GameEvent, Mark, Property, Side, args};
use crate::tables::Tables;
use crate::tables::names::{self, BLOCK, COST, DRAW, ENERGY, HP, MAX_ENERGY, MAX_HP};

/// The channel of a stat's modifiers. HP, block and energy are amounts that are spent, and have none.
#[inline(always)]
pub(crate) fn signal(stat: Name) -> Option<Signal> {
    match stat {
        HP | BLOCK | ENERGY => None,
        MAX_HP => Some(Signal::ModifyMaxHp),
        COST => Some(Signal::ModifyCost),
        _ => Some(Signal::ModifyStat),
    }
}

/// A stat before modifiers; 0 for one that the entity does not have.
#[inline(always)]
pub(crate) fn base(state: &BattleState, tables: &Tables, entity: Entity, stat: Name) -> i64 {
    match (stat, state.unit(entity)) {
        (HP, Some(unit)) => unit.hp,
        (BLOCK, Some(unit)) => unit.block,
        (ENERGY, Some(unit)) => unit.energy,
        (MAX_HP, Some(unit)) => unit.max_hp,
        (MAX_ENERGY, Some(unit)) => unit.max_energy,
        (DRAW, Some(unit)) => unit.draw,
        _ => other_base(state, tables, entity, stat),
    }
}

#[inline(never)]
fn other_base(state: &BattleState, tables: &Tables, entity: Entity, stat: Name) -> i64 {
    state.overrides.get(entity, Property::Stat(stat)).unwrap_or_else(|| {
        if stat == COST
            && let Cost::Energy(cost) = printed_cost(state, tables, entity)
        {
            return cost;
        }
        let printed = &tables.info(state.entity(entity).graph).stats;
        printed.iter().find(|own| own.0 == stat).map_or(0, |own| own.1)
    })
}

#[inline(always)]
pub(crate) fn value(eval: &mut Eval<'_>, entity: Entity, stat: Name) -> i64 {
    with_modifiers(eval, entity, stat, base(eval.world(), eval.content(), entity, stat))
}

/// A stat of the unit that has a card's id. HP that is rolled counts as its least.
pub(crate) fn printed_on_unit(tables: &super::Rulebook, card: cardwave_runtime::GraphId, stat: Name) -> i64 {
    let info = tables.info(tables.other_half(card));
    match stat {
        HP | MAX_HP => info.unit.hp.0,
        _ => info.stats.iter().find(|own| own.0 == stat).map_or(0, |own| own.1),
    }
}

/// As [`value`], but for a unit that has gone, what it was then.
#[inline]
pub(crate) fn known_value(eval: &mut Eval<'_>, entity: Entity, stat: Name) -> i64 {
    let state = eval.world();
    if state.entity(entity).alive || state.unit(entity).is_none() {
        return value(eval, entity, stat);
    }
    state
        .overrides
        .get(entity, Property::LastKnown(stat))
        .unwrap_or_else(|| base(state, eval.content(), entity, stat))
}

/// A stat with only the modifiers that give it a new base.
pub(crate) fn rebased(eval: &mut Eval<'_>, entity: Entity, stat: Name) -> i64 {
    let base = base(eval.world(), eval.content(), entity, stat);
    let Some(signal) = signal(stat) else { return base };
    let about = subjects_of(eval.world(), entity);
    let context = context(about[0], Entity::NONE, about[1], args::StatValue { base, stat, entity });
    // Its own key, so that a modifier of this stat can ask.
    let key = key(entity, stat) | 1 << 31;
    eval.unless_asking(key, |eval| modifiers::rebased(eval, base, signal, about, &context)).unwrap_or(base)
}

/// An entity's unit, and then itself if it is a card.
#[inline(always)]
fn subjects_of(state: &BattleState, entity: Entity) -> [Entity; 2] {
    let card = if state.entity(entity).kind == DefinitionKind::Card { entity } else { Entity::NONE };
    [state.unit_of(entity), card]
}

/// What a card costs now. Modifiers change only a cost that is a number.
#[inline(always)]
pub(crate) fn cost(eval: &mut Eval<'_>, card: Entity) -> Cost {
    match printed_cost(eval.world(), eval.content(), card) {
        Cost::Energy(printed) => Cost::Energy(with_modifiers(
            eval,
            card,
            COST,
            eval.world().overrides.get(card, Property::Stat(COST)).unwrap_or(printed),
        )),
        Cost::Unplayable if eval.is_heard(Signal::AllowPlay.channel()) => allowed_cost(eval, card),
        other => other,
    }
}

/// What a card would cost if its own cost were `base`.
pub(crate) fn cost_from(eval: &mut Eval<'_>, card: Entity, base: i64) -> i64 {
    with_modifiers(eval, card, COST, base)
}

#[cold]
fn allowed_cost(eval: &mut Eval<'_>, card: Entity) -> Cost {
    let unit = eval.world().unit_of(card);
    let mut lowest = None::<i64>;
    eval.unless_asking(key(card, COST), |eval| {
        eval.ask(
            Signal::AllowPlay.channel(),
            [unit, card],
            &context(unit, Entity::NONE, card, ()),
            |answer| {
                if answer.detail == Allowance::Cost as u32 {
                    lowest = Some(lowest.unwrap_or(i64::MAX).min(answer.value()));
                }
            },
        )
    });
    lowest.map_or(Cost::Unplayable, |cost| Cost::Energy(with_modifiers(eval, card, COST, cost.max(0))))
}

/// The figure that the rules set a stat to, after its modifiers.
#[cold]
pub(crate) fn modified_reset(eval: &mut Eval<'_>, entity: Entity, stat: Name, figure: i64) -> i64 {
    let unit = eval.world().unit_of(entity);
    let before = base(eval.world(), eval.content(), entity, stat);
    modifiers::modified(
        eval,
        figure,
        Signal::ModifyChange,
        [unit, Entity::NONE],
        &context(unit, Entity::NONE, Entity::NONE, args::StatReset { base: figure, stat, before }),
    )
}

#[inline(always)]
pub(crate) fn printed_cost(state: &BattleState, tables: &Tables, card: Entity) -> Cost {
    let data = state.entity(card);
    tables.info(data.graph).card.cost_if(data.is_upgraded())
}

#[inline(always)]
fn with_modifiers(eval: &mut Eval<'_>, entity: Entity, stat: Name, base: i64) -> i64 {
    match signal(stat).filter(|signal| eval.is_heard(signal.channel())) {
        Some(signal) => ask(eval, entity, stat, base, signal),
        None => base,
    }
}

/// Stands for one stat of one entity while its modifiers are being asked.
pub(super) fn key(entity: Entity, stat: Name) -> u64 {
    (entity.to_word() << 32 | stat.to_word()) as u64
}

#[inline(never)]
fn ask(eval: &mut Eval<'_>, entity: Entity, stat: Name, base: i64, signal: Signal) -> i64 {
    let value = ask_about(eval, entity, subjects_of(eval.world(), entity), stat, base, signal);
    if stat == COST { value.max(0) } else { value }
}

/// `about` is the entity's unit, and then itself if it is a card.
#[inline(always)]
fn ask_about(
    eval: &mut Eval<'_>,
    entity: Entity,
    about: [Entity; 2],
    stat: Name,
    base: i64,
    signal: Signal,
) -> i64 {
    let context = context(about[0], Entity::NONE, about[1], args::StatValue { base, stat, entity });
    // A modifier that reads the stat which it modifies gets the base.
    let value = eval.unless_asking(
        key(entity, stat),
        #[inline(always)]
        |eval| modifiers::modified_inline(eval, base, signal, about, &context),
    );
    value.unwrap_or(base)
}

/// Sets a stat's base, firing no trigger, and returns by how much it changed.
#[inline(never)]
pub(crate) fn set(wave: &mut Wave<'_>, entity: Entity, stat: Name, value: i64) -> i64 {
    let tables = wave.content();
    let state = wave.world_mut();
    if !state.entity(entity).alive || stat.is_none() {
        return 0;
    }
    let old = base(state, tables, entity, stat);
    let new = write(state, entity, stat, value);
    state.turn.has_auras |= stat == MAX_HP;
    if new != old {
        wave.emit(move || GameEvent::StatChanged {
            entity,
            stat: tables.names.text(names::STAT, stat).to_owned(),
            from: old,
            to: new,
        });
    }
    if stat == HP {
        deaths::note_if_dying(wave.world_mut(), entity, Entity::NONE, Entity::NONE);
    }
    new.saturating_sub(old)
}

/// Brings all that lasts only while something holds into line: bonds, granted statuses and max HP.
/// False if it has changed nothing.
#[inline(always)]
pub(crate) fn follow_auras(wave: &mut Wave<'_>) -> bool {
    let has_any = wave.world().turn.has_auras
        || wave
            .is_any_heard([Signal::ModifyMaxHp, Signal::GrantStatus, Signal::ShowCards].map(Signal::channel));
    has_any && follow_all(&mut wave.reborrow())
}

#[inline(never)]
fn follow_all(wave: &mut Wave<'_>) -> bool {
    // The step limit silences modifiers; that is not the end of an aura.
    if wave.is_silenced() {
        return false;
    }
    let watches_tags = wave.content().watches_tags;
    let is_any_heard = wave.is_any_heard([Signal::GrantStatus, Signal::ShowCards].map(Signal::channel));
    if wave.world().bonds.is_empty() && !is_any_heard && !watches_tags {
        return fit_hp_to_max(wave);
    }
    bonds::follow(wave);
    if grants::follow(wave).is_ok() {
        fit_hp_to_max(wave);
    }
    super::showing::follow_if_heard(wave);
    if watches_tags {
        // They are followed even while nothing listens, so that a trigger that arrives hears of no old change.
        wave.world_mut().turn.has_auras = true;
        // A limit that is met here is met again by the wave's next step.
        _ = tag_changes::follow(wave);
    }
    true
}

/// False if it has changed nothing.
#[inline(always)]
fn fit_hp_to_max(wave: &mut Wave<'_>) -> bool {
    let mut is_modified = !wave.world().bonds.is_empty();
    let mut has_changed = false;
    for side in [Side::Player, Side::Enemy] {
        let is_reached = may_modify_max_hp(wave, side);
        let mut from = 0;
        loop {
            let found = wave.query(|eval| next_out_of_line(eval, side, from, is_reached, &mut is_modified));
            let Ok(found) = found else { return true };
            let Some((place, full)) = found else { break };
            fit_hp(wave, wave.world().lines[side as usize][place], full);
            has_changed = true;
            from = place + 1;
        }
    }
    wave.world_mut().turn.has_auras = is_modified;
    has_changed
}

/// The place of a side's next unit whose HP is to be fitted, and its max HP.
#[inline(always)]
fn next_out_of_line(
    eval: &mut Eval<'_>,
    side: Side,
    from: usize,
    is_reached: bool,
    is_modified: &mut bool,
) -> Option<(usize, i64)> {
    let state = eval.world();
    for (place, &id) in state.lines[side as usize].iter().enumerate().skip(from) {
        let Some(unit) = state.unit(id) else { continue };
        let full = if is_reached {
            ask_about(eval, id, [id, Entity::NONE], MAX_HP, unit.max_hp, Signal::ModifyMaxHp)
        } else {
            unit.max_hp
        };
        let full = full.max(0);
        *is_modified |= full != unit.max_hp;
        if full != unit.full_hp || !(1..=full).contains(&unit.hp) {
            return Some((place, full));
        }
    }
    None
}

/// A rise in max HP adds as much HP. A fall only caps it, unless wounds stay.
#[inline(never)]
fn fit_hp(wave: &mut Wave<'_>, id: Entity, full: i64) {
    let wounds_stay = wave.content().follows(Ruling::WoundsStay);
    let counts_excess = wave.content().follows(Ruling::ExcessDamageCounts);
    let least_change = if wounds_stay { i64::MIN } else { 0 };
    let state = wave.world_mut();
    let excess = if counts_excess && state.is_down(id) { deaths::take_excess(state, id) } else { 0 };
    let is_destroyed = state.is_down(id) && state.is_destroyed(id);
    let Some(unit) = state.unit_mut(id) else { return };
    let change = if is_destroyed { 0 } else { full.saturating_sub(unit.full_hp).max(least_change) };
    let hp = unit.hp.saturating_add(change).saturating_sub(excess);
    unit.hp = hp.clamp(0, full);
    unit.full_hp = full;
    // Settling follows auras, so noting a death that is pending already would go round for ever.
    if state.entity(id).mark != Mark::DeathPending {
        deaths::note_if_dying(state, id, Entity::NONE, Entity::NONE);
    }
    if counts_excess && hp < 0 {
        deaths::add_excess(state, id, hp.saturating_neg());
    }
}

/// False if no modifier of max HP can be about a unit of this side.
#[inline(always)]
fn may_modify_max_hp(wave: &Wave<'_>, side: Side) -> bool {
    let mut owners = wave.owners_listening(Signal::ModifyMaxHp.channel());
    let can_cross = wave.content().max_hp_auras_cross_sides;
    owners.any(|owner| can_cross || owner.is_none() || wave.world().side(owner) == side)
}

/// Stores a base within its limits, and returns that.
pub(crate) fn write(state: &mut BattleState, entity: Entity, stat: Name, value: i64) -> i64 {
    // Built-in stats come first, and stop at 0.
    let mut new = if stat <= COST { value.max(0) } else { value };
    if stat == HP && state.is_destroyed(entity) {
        return 0;
    }
    match (stat, state.unit_mut(entity)) {
        (HP, Some(unit)) => {
            new = new.min(unit.full_hp);
            unit.hp = new;
        }
        (BLOCK, Some(unit)) => unit.block = new,
        (ENERGY, Some(unit)) => unit.energy = new,
        (MAX_HP, Some(unit)) => unit.max_hp = new,
        (MAX_ENERGY, Some(unit)) => unit.max_energy = new,
        (DRAW, Some(unit)) => unit.draw = new,
        _ => state.overrides.set(entity, Property::Stat(stat), new),
    }
    new
}
