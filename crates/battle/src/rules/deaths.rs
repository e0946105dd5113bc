//! Units dying or leaving.

use cardwave_runtime::{Entity, Halt, List, Name};

use super::abilities::{causes, chain};
use super::{Task, Wave, falls, items, last_known, lines, moving, outcome, past, pending, stats, statuses};
use crate::definition::{DeathOrder, Deaths, DefinitionKind, Ruling};
use crate::state::signal::{Signal, context};
use crate::state::{ActionKind, BattleState, Deed, Dying, GameEvent, Mark, MoveMode, PendingAction, args};

/// Which deaths are settled, and how.
#[derive(Clone, Copy)]
pub(crate) struct Settling {
    /// Other deaths go on waiting.
    pub(crate) only_destroyed: bool,
    pub(crate) is_replaceable: bool,
}

/// Takes living units out of the battle without their dying.
pub(crate) fn dismiss(wave: &mut Wave<'_>, units: &[Entity]) {
    for &unit in units {
        last_known::remember(wave, unit);
    }
    dismiss_remembered(wave, units);
}

/// Does that to the units of a list that are not vital, and returns its cards.
#[cold]
pub(crate) fn dismiss_tokens(wave: &mut Wave<'_>, all: List) -> Result<List, Halt> {
    wave.reusing(|wave, tokens: &mut Vec<Entity>| {
        let state = wave.world();
        tokens.clear();
        tokens.extend(
            wave.items(all).filter(|&it| state.is_living(it, DefinitionKind::Unit) && !state.is_vital(it)),
        );
        dismiss(wave, tokens);
    });
    super::units::after_action(wave);
    wave.query(|eval| eval.filter(all, |eval, it| eval.world().entity(it).kind == DefinitionKind::Card))
}

/// All have left before any hears of it.
pub(super) fn dismiss_remembered(wave: &mut Wave<'_>, units: &[Entity]) {
    if units.is_empty() {
        return;
    }
    for &unit in units {
        remove_from_line(wave.world_mut(), unit);
        falls::before_triggers(wave, unit);
    }
    falls::finish_offering(wave);
    for &unit in units {
        wave.emit(|| GameEvent::Left { unit });
        raise_departure(wave, unit, None);
    }
    for &unit in units {
        remove_belongings(wave, unit);
    }
    outcome::check(wave);
}

/// `killer` is `None` unless it died.
#[inline]
pub(super) fn raise_departure(wave: &mut Wave<'_>, unit: Entity, killer: Option<Entity>) {
    let died = killer.is_some();
    past::note_with_killer(
        wave,
        if died { Deed::Died } else { Deed::Left },
        unit,
        killer.unwrap_or_default(),
    );
    if wave.is_heard(Signal::UnitLeft.channel()) {
        let about = context(unit, Entity::NONE, wave.world().card_of(unit), args::Departure { died });
        wave.raise(Signal::UnitLeft.channel(), [unit, about.card], || about);
    }
}

/// Takes all of a unit's HP for good, without its being damage.
pub(crate) fn kill(state: &mut BattleState, id: Entity, killer: Entity, card: Entity) {
    if let Some(unit) = state.unit_mut(id) {
        let destroyed_at = Some(std::mem::take(&mut unit.hp));
        state.dying.push(Dying { unit: id, killer, card, destroyed_at, excess: 0 });
    }
}

#[inline]
pub(crate) fn note_if_dying(state: &mut BattleState, unit: Entity, killer: Entity, card: Entity) {
    if state.unit(unit).is_some_and(|unit| unit.hp == 0) {
        state.dying.push(Dying { unit, killer, card, destroyed_at: None, excess: 0 });
    }
}

/// Adds to the wounds that a dying unit has beyond its HP.
#[cold]
pub(super) fn add_excess(state: &mut BattleState, unit: Entity, excess: i64) {
    if let Some(dying) = state.dying.iter_mut().rfind(|dying| dying.unit == unit) {
        dying.excess = dying.excess.saturating_add(excess);
    }
}

pub(super) fn take_excess(state: &mut BattleState, unit: Entity) -> i64 {
    let own = state.dying.iter_mut().filter(|dying| dying.unit == unit);
    own.fold(0, |sum, dying| sum.saturating_add(std::mem::take(&mut dying.excess)))
}

#[inline(never)]
pub(super) fn follow_deaths(wave: &mut Wave<'_>) {
    if wave.content().keeps_causes {
        causes::note_downed(wave);
    }
    if wave.content().deaths == Deaths::AtOnce {
        return settle_deaths(wave);
    }
    queue_unless_held(wave);
    if wave.content().follows(Ruling::DestroyAtOnce) {
        settle(wave, Settling { only_destroyed: true, is_replaceable: true });
    }
}

/// A chain that holds deaths calls this again after each of its turns.
pub(crate) fn queue_unless_held(wave: &mut Wave<'_>) {
    if !chain::holds_deaths(wave) {
        queue_settling(wave);
    }
}

pub(super) fn queue_settling(wave: &mut Wave<'_>) {
    if !std::mem::replace(&mut wave.world_mut().turn.deaths_queued, true) {
        wave.queue(Task::SettleDeaths);
    }
}

pub(super) fn settle_deaths(wave: &mut Wave<'_>) {
    wave.world_mut().turn.deaths_queued = false;
    // A trigger may have come since they were queued.
    if !wave.world().dying.is_empty() && chain::holds_deaths(wave) {
        return;
    }
    let state = wave.world_mut();
    // Settling a death checks the outcome too, once that death counts.
    if state.dying.is_empty() && state.turn.fallen.contains(&true) {
        outcome::check(wave);
    }
    settle(wave, Settling { only_destroyed: false, is_replaceable: true });
}

/// Follows up a change made by hand. No replacement can prevent its deaths.
pub(crate) fn settle_by_hand(wave: &mut Wave<'_>) {
    wave.world_mut().turn.is_by_hand = true;
    settle_now(wave, Settling { only_destroyed: false, is_replaceable: false });
    wave.world_mut().turn.is_by_hand = false;
}

/// Follows up a cost. False if there was nothing to do.
pub(crate) fn settle_now(wave: &mut Wave<'_>, settling: Settling) -> bool {
    let has_changed = stats::follow_auras(wave);
    if wave.world().dying.is_empty() {
        return has_changed;
    }
    settle(wave, settling);
    true
}

fn settle(wave: &mut Wave<'_>, settling: Settling) {
    let order = wave.content().death_order;
    let is_due = |dying: &Dying| !settling.only_destroyed || dying.is_destroyed();
    // A death can end an aura, and that can be the death of another.
    while wave.world().dying.iter().any(is_due) {
        let state = wave.world_mut();
        let batch = state.next_ticket();
        // The buffer is only borrowed, so that settling allocates nothing.
        let mut dying = std::mem::take(&mut state.dying);
        if order != DeathOrder::AsDowned {
            put_in_order(state, &mut dying, order);
        }
        for &Dying { unit, killer, card, destroyed_at, .. } in dying.iter().filter(|dying| is_due(dying)) {
            if state.is_down(unit) && state.entity(unit).mark != Mark::DeathPending {
                state.change(unit, |data| data.mark = Mark::DeathPending);
                let death = PendingAction::new(ActionKind::Death, killer, card, destroyed_at.unwrap_or(0));
                state.pending.push(PendingAction { batch, target: unit, ..death });
            }
        }
        dying.retain(|dying| !is_due(dying));
        state.dying = dying;
        let is_heard = wave.is_any_heard([Signal::BeforeDeath, Signal::BeforeDefeat].map(Signal::channel));
        if is_heard && settling.is_replaceable {
            pending::offer_batch(wave, batch);
            return wave.then(Task::Bury(batch));
        }
        finish_deaths(wave, batch);
    }
}

#[inline(never)]
fn put_in_order(state: &BattleState, dying: &mut [Dying], order: DeathOrder) {
    let turn = state.side(state.turn.active);
    // Stable, since a unit's first entry names its killer.
    dying.sort_by_key(|dying| {
        let goes_second = order != DeathOrder::OldestFirst && state.side(dying.unit) != turn;
        let rank = state.unit(dying.unit).filter(|_| order == DeathOrder::AlongTheLine).map(|unit| unit.rank);
        (goes_second, rank, dying.unit)
    });
}

pub(super) fn finish_deaths_unless_saved(wave: &mut Wave<'_>, batch: u32) {
    finish_deaths(wave, batch);
    let is_mid_effect = wave.content().follows(Ruling::DestroyAtOnce) && wave.world().turn.deaths_queued;
    let only_destroyed = is_mid_effect || chain::holds_deaths(wave);
    settle(wave, Settling { only_destroyed, is_replaceable: true });
}

/// With no max HP it would only be dying again, without end, unless another's death gives it some back.
#[cold]
fn can_be_spared(state: &BattleState, unit: Entity, batch: u32) -> bool {
    let has_max_hp = |unit| state.unit(unit).is_some_and(|unit| unit.full_hp > 0);
    let dies = |death: &PendingAction| !death.cancelled && state.is_down(death.target);
    has_max_hp(unit) || state.pending[state.batch(batch)].iter().any(dies)
}

/// All of a batch are dead before any hears of it.
fn finish_deaths(wave: &mut Wave<'_>, batch: u32) {
    let places = wave.world().batch(batch);
    let tables = wave.content();
    // Decide who really dies: a replacement may have healed a unit, or cancelled its death.
    for place in places.clone() {
        let state = wave.world_mut();
        let PendingAction { target, cancelled, amount: hp_before, .. } = state.pending[place];
        let down = state.is_down(target);
        state.change(target, |data| data.mark = Mark::None);
        let cancelled = cancelled && can_be_spared(state, target, batch);
        state.pending[place].cancelled = cancelled || !down;
        match state.unit_mut(target).filter(|_| down) {
            Some(spared) if cancelled => {
                let hp = if tables.follows(Ruling::DestroyAtOnce) { hp_before.max(1) } else { 1 };
                spared.hp = hp.min(spared.full_hp);
            }
            Some(_) => last_known::remember(wave, target),
            None => {}
        }
    }

    let each_dead = |wave: &mut Wave<'_>, follow_up: fn(&mut Wave<'_>, PendingAction)| {
        for place in places.clone() {
            if let Some(&death) = wave.world().pending.get(place).filter(|death| !death.cancelled) {
                follow_up(wave, death);
            }
        }
    };
    each_dead(wave, |wave, death| {
        if wave.content().keeps_causes {
            causes::note_fallen_card(wave, death.target);
        }
        remove_from_line(wave.world_mut(), death.target);
        falls::before_triggers(wave, death.target);
    });
    falls::finish_offering(wave);
    each_dead(wave, |wave, PendingAction { source, target: unit, card, .. }| {
        wave.emit(|| GameEvent::Died { unit });
        wave.raise(Signal::Died.channel(), [unit, Entity::NONE], || context(unit, source, card, ()));
        raise_departure(wave, unit, Some(source));
    });
    each_dead(wave, |wave, death| remove_belongings(wave, death.target));
    wave.world_mut().drop_pending(places);
    outcome::check(wave);
    stats::follow_auras(wave);
}

pub(super) fn remove_from_line(state: &mut BattleState, unit: Entity) {
    state.change(unit, |data| {
        data.alive = false;
        data.moves = data.moves.wrapping_add(1);
    });
    lines::step_out(state, unit);
    state.turn.fallen[state.side(unit) as usize] |= state.is_vital(unit);
}

/// Does something to each card in a unit's zones, and to the statuses on them.
#[inline(always)]
pub(super) fn for_possessions(wave: &mut Wave<'_>, unit: Entity, each: impl Fn(&mut Wave<'_>, Entity)) {
    for zone in (0..wave.world().piles_of(unit).len()).map(Name::from_index) {
        for place in 0..wave.world().pile(unit, zone).len() {
            let card = wave.world().pile(unit, zone)[place];
            statuses::with_each(wave, card, &each);
        }
    }
}

#[inline(always)]
pub(super) fn stop_listening(wave: &mut Wave<'_>, host: Entity) {
    wave.stop_listening(host, wave.world().entity(host).graph);
}

/// Takes what belonged to a unit that has gone out of play.
fn remove_belongings(wave: &mut Wave<'_>, unit: Entity) {
    stop_listening(wave, unit);
    statuses::drop_all(wave, unit);
    for_possessions(wave, unit, stop_listening);
    if !wave.world().items.is_empty() {
        items::silence(wave, unit);
    }
    falls::after_triggers(wave, unit);
    wave.note_deaths();
}

/// Whether it is a card that destroying sends to the discard pile by itself, and not by way of its unit.
pub(crate) fn is_discarded_if_destroyed(wave: &Wave<'_>, target: Entity) -> bool {
    let state = wave.world();
    wave.content().follows(Ruling::DestroyedCardsAreDiscarded)
        && state.entity(target).kind == DefinitionKind::Card
        && state.summon_of(target).is_none()
}

/// Kills a unit, takes a card out of play, or removes a status. With `silent`, a unit leaves and a card fires no trigger.
pub(crate) fn destroy(wave: &mut Wave<'_>, target: Entity, killer: Entity, card: Entity, silent: bool) {
    let data = *wave.world().entity(target);
    match data.kind {
        DefinitionKind::Card if !silent && wave.content().follows(Ruling::DestroyedCardsAreDiscarded) => {
            let unit = wave.world().summon_of(target);
            kill(wave.world_mut(), unit, killer, card);
        }
        DefinitionKind::Card => {
            moving::put(wave, target, data.controller(), Name::NONE, MoveMode { silent, ..MoveMode::PLAIN });
        }
        DefinitionKind::Status if data.is_item() => items::lose(wave, target),
        DefinitionKind::Status => {
            statuses::set_stacks(wave, target, 0);
        }
        _ if silent => dismiss(wave, &[target]),
        _ => kill(wave.world_mut(), target, killer, card),
    }
}
