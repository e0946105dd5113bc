//! Units arriving and dying, and the end of the battle.

use cardwave_runtime::{Entity, GraphId, Halt, Name};

use super::abilities::causes;
use super::{Task, Wave, moving, pending, stats, statuses};
use crate::definition::Deaths;
use crate::state::signal::{Signal, context};
use crate::state::{
    ActionKind, BattleState, Dying, EntityData, GameEvent, Mark, MoveMode, Outcome, PendingAction, Side,
    UnitState,
};
use crate::tables::names::{DECK, DISCARD, FIELD};

/// Brings in a unit with its starting statuses, at the end of its side's line, firing nothing.
pub(crate) fn spawn(
    wave: &mut Wave<'_>,
    graph: GraphId,
    side: Side,
    hp: Option<i64>,
) -> Result<Entity, Halt> {
    let info = &wave.content().info(graph).unit;
    let state = wave.world_mut();
    let id = state.create(EntityData::new_unit(graph, side, state.units.len() as u32))?;
    let (least, most) = info.hp;
    let hp = hp.unwrap_or_else(|| if most > least { state.dice.enemies.between(least, most) } else { least });
    let energy = info.energy.max(0);
    let draw = info.draw.max(0);
    let vital = info.vital || state.units.is_empty();
    state.units.push(UnitState {
        id,
        side,
        vital,
        hp,
        max_hp: hp,
        full_hp: hp,
        max_energy: energy,
        draw,
        ..UnitState::default()
    });
    state.piles.provide(state.units.len());
    state.lines[side as usize].push(id);
    wave.listen(wave.world().listening(id));
    for &(status, stacks) in &info.statuses {
        statuses::attach(wave, id, status, stacks)?;
    }
    Ok(id)
}

pub(crate) fn deal_deck(
    wave: &mut Wave<'_>,
    owner: Entity,
    deck: &[(GraphId, i64, usize)],
) -> Result<(), Halt> {
    let tables = wave.content();
    let side = wave.world().side(owner);
    let first = wave.world().entities.len();
    for &(graph, upgrades, count) in deck {
        let entities = &mut wave.world_mut().entities;
        let mut card = EntityData::new_card(graph, owner, upgrades.min(tables.info(graph).card.max_upgrades));
        card.side = side;
        card.zone = DECK;
        let places = entities.len()..entities.len().saturating_add(count);
        if places.end > cardwave_runtime::limits::ENTITIES {
            entities.truncate(first);
            return Err(Halt(cardwave_runtime::Limit::Entities));
        }
        entities.resize(places.end, card);
    }
    let cards = (first..wave.world().entities.len()).map(Entity::from_index);
    if let Some(pile) = wave.world_mut().pile_mut(owner, DECK) {
        pile.extend(cards.clone());
    }
    for host in cards {
        wave.listen(cardwave_runtime::Listening {
            graph: wave.world().entity(host).graph,
            host,
            anchor: host,
            owner,
        });
    }
    Ok(())
}

/// What a summon needs besides its definition.
pub(crate) struct Summoning {
    pub(crate) by: Entity,
    pub(crate) side: Side,
    pub(crate) hp: Option<i64>,
    /// It stands just after this unit, if that is on its side.
    pub(crate) beside: Entity,
    /// The card that it stands for, which lies in `field` for as long as it lives.
    pub(crate) card: Entity,
}

pub(crate) fn summon(wave: &mut Wave<'_>, graph: GraphId, summoning: &Summoning) -> Result<Entity, Halt> {
    let &Summoning { by, side, hp, beside, card } = summoning;
    let unit = spawn(wave, graph, side, hp)?;
    deal_deck(wave, unit, &wave.content().info(graph).deck)?;
    let state = wave.world_mut();
    state.shuffle(unit, DECK);
    let line = &mut state.lines[side as usize];
    if let Some(place) = line.iter().position(|&other| other == beside) {
        line[place + 1..].rotate_right(1);
    }
    let owner = state.entity(card).owner();
    let zone = state.entity(card).zone;
    if !card.is_none()
        && (zone == FIELD || moving::put(wave, card, owner, FIELD, MoveMode::PLAIN))
        && let Some(unit) = wave.world_mut().units.last_mut()
    {
        unit.card = card;
    }
    wave.emit(|| GameEvent::Summoned { unit });
    wave.then(Task::Plan(unit));
    wave.raise(Signal::Summoned.channel(), [unit, Entity::NONE], || context(unit, by, card, [0; 3]));
    Ok(unit)
}

/// A summon leaves when its card leaves `field`.
pub(super) fn dismiss_summon_of(wave: &mut Wave<'_>, card: Entity) {
    while let Some(unit) = wave
        .world()
        .lines
        .iter()
        .flatten()
        .copied()
        .find(|&unit| wave.world().unit(unit).is_some_and(|unit| unit.card == card))
    {
        dismiss(wave, unit);
    }
}

/// Takes a unit out of the battle without its dying.
pub(crate) fn dismiss(wave: &mut Wave<'_>, unit: Entity) {
    remove_from_line(wave.world_mut(), unit);
    wave.emit(|| GameEvent::Left { unit });
    remove_belongings(wave, unit);
    check_outcome(wave);
}

/// Takes all of a unit's HP, without its being damage.
pub(crate) fn kill(state: &mut BattleState, id: Entity, killer: Entity, card: Entity) {
    if let Some(unit) = state.unit_mut(id) {
        unit.hp = 0;
        state.dying.push(Dying { unit: id, killer, card });
    }
}

#[inline]
pub(crate) fn note_if_dying(state: &mut BattleState, unit: Entity, killer: Entity, card: Entity) {
    if state.unit(unit).is_some_and(|unit| unit.hp == 0) {
        state.dying.push(Dying { unit, killer, card });
    }
}

/// Follows up an action that may have changed an aura or brought a unit to 0 HP.
#[inline(always)]
pub(crate) fn after_action(wave: &mut Wave<'_>) {
    stats::follow_auras(wave);
    if !wave.world().dying.is_empty() {
        follow_deaths(&mut wave.reborrow());
    }
}

#[inline(never)]
fn follow_deaths(wave: &mut Wave<'_>) {
    if wave.content().keeps_causes {
        causes::note_downed(wave);
    }
    match wave.content().deaths {
        Deaths::AtOnce => settle_deaths(wave),
        Deaths::AfterEffect if !std::mem::replace(&mut wave.world_mut().turn.deaths_queued, true) => {
            wave.queue(Task::SettleDeaths)
        }
        Deaths::AfterEffect => {}
    }
}

pub(super) fn settle_deaths(wave: &mut Wave<'_>) {
    wave.world_mut().turn.deaths_queued = false;
    settle(wave, true);
}

/// Follows up a cost, or a change made by hand. No replacement gets a say in those.
pub(crate) fn settle_without_replacements(wave: &mut Wave<'_>) {
    stats::follow_auras(wave);
    settle(wave, false);
}

fn settle(wave: &mut Wave<'_>, replaceable: bool) {
    // A death can end an aura, and that can be the death of another.
    while !wave.world().dying.is_empty() {
        let state = wave.world_mut();
        let batch = state.next_ticket();
        let mut dying = std::mem::take(&mut state.dying);
        for Dying { unit, killer, card } in dying.drain(..) {
            if state.is_down(unit) && state.entity(unit).mark != Mark::DeathPending {
                state.change(unit, |data| data.mark = Mark::DeathPending);
                state.pending.push(PendingAction {
                    batch,
                    target: unit,
                    ..PendingAction::new(ActionKind::Death, killer, card, 0)
                });
            }
        }
        state.dying = dying;
        if replaceable && wave.is_heard(Signal::BeforeDeath.channel()) {
            pending::offer_batch(wave, batch);
            return wave.then(Task::Bury(batch));
        }
        finish_deaths(wave, batch);
    }
}

pub(super) fn finish_deaths_unless_saved(wave: &mut Wave<'_>, batch: u32) {
    finish_deaths(wave, batch);
    settle(wave, true);
}

/// All of a batch are dead before any hears of it, so none reacts to another's death.
fn finish_deaths(wave: &mut Wave<'_>, batch: u32) {
    let places = wave.world().batch(batch);
    for place in places.clone() {
        let state = wave.world_mut();
        let PendingAction { target, cancelled, .. } = state.pending[place];
        let down = state.is_down(target);
        state.change(target, |data| data.mark = Mark::None);
        state.pending[place].cancelled = cancelled || !down;
        match state.unit_mut(target).filter(|_| down) {
            Some(spared) if cancelled => spared.hp = spared.full_hp.min(1),
            Some(_) => remove_from_line(state, target),
            None => {}
        }
    }
    let mut each_dead = |follow_up: fn(&mut Wave<'_>, PendingAction)| {
        for place in places.clone() {
            if let Some(&death) = wave.world().pending.get(place).filter(|death| !death.cancelled) {
                follow_up(wave, death);
            }
        }
    };
    each_dead(|wave, PendingAction { source, target: unit, card, .. }| {
        wave.emit(|| GameEvent::Died { unit });
        wave.raise(Signal::Died.channel(), [unit, Entity::NONE], || context(unit, source, card, [0; 3]));
    });
    each_dead(|wave, death| remove_belongings(wave, death.target));
    wave.world_mut().drop_pending(places);
    check_outcome(wave);
    stats::follow_auras(wave);
}

fn remove_from_line(state: &mut BattleState, unit: Entity) {
    state.change(unit, |data| {
        data.alive = false;
        data.moves = data.moves.wrapping_add(1);
    });
    let side = state.side(unit) as usize;
    state.lines[side].retain(|&other| other != unit);
    state.turn.fallen[side] |= state.unit(unit).is_some_and(|unit| unit.vital);
}

/// Silences what belonged to a unit that has gone, and discards the card that it stood for.
fn remove_belongings(wave: &mut Wave<'_>, unit: Entity) {
    wave.stop_listening(unit, wave.world().entity(unit).graph);
    statuses::drop_all(wave, unit);
    for zone in (0..wave.content().zones.len()).map(Name::from_index) {
        for place in 0..wave.world().pile(unit, zone).len() {
            let card = wave.world().pile(unit, zone)[place];
            wave.stop_listening(card, wave.world().entity(card).graph);
            let mut status = wave.world().entity(card).first_status;
            while !status.is_none() {
                wave.stop_listening(status, wave.world().entity(status).graph);
                status = wave.world().entity(status).next_status;
            }
        }
    }
    let card = wave.world().unit(unit).map(|unit| unit.card).unwrap_or_default();
    let owner = wave.world().entity(card).owner();
    let zone = wave.world().entity(card).zone;
    if zone == FIELD {
        moving::put(wave, card, owner, DISCARD, MoveMode::PLAIN);
    }
    wave.note_deaths();
}

/// A loss wins a tie.
fn check_outcome(wave: &mut Wave<'_>) {
    let state = wave.world();
    let beaten = |side: Side| state.turn.fallen[side as usize] || state.lines[side as usize].is_empty();
    if beaten(Side::Player) {
        conclude(wave, Outcome::Loss);
    } else if beaten(Side::Enemy) {
        conclude(wave, Outcome::Win);
    }
}

/// Fixes the outcome, unless it is fixed already.
pub(crate) fn conclude(wave: &mut Wave<'_>, outcome: Outcome) {
    if wave.world().turn.outcome.is_none() {
        wave.world_mut().turn.outcome = Some(outcome);
        wave.emit(|| GameEvent::Ended(outcome));
        wave.end_battle();
        if outcome != Outcome::Fault {
            wave.raise(Signal::BattleEnded.channel(), [Entity::NONE; 2], || {
                context(Entity::NONE, Entity::NONE, Entity::NONE, [(outcome == Outcome::Win).into(), 0, 0])
            });
        }
    }
}
