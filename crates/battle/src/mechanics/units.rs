//! Units arriving and dying, and the end of the battle.

use cardwave_runtime::{Entity, GraphId, Halt, Name};

use super::moving::{self, Manner};
use super::pending::{self, Deed, Pending};
use super::{Task, Wave, stats, statuses};
use crate::arena::names::{DECK, DISCARD, FIELD};
use crate::arena::signal::{Signal, context};
use crate::arena::{Arena, Outcome, Side, Thing, UnitState};
use crate::definition::{Deaths, DefinitionKind};
use crate::host::GameEvent;

/// Brings in a unit with its starting statuses, at the end of its side's line, firing nothing.
pub(crate) fn enlist(
    wave: &mut Wave<'_>,
    graph: GraphId,
    side: Side,
    hp: Option<i64>,
) -> Result<Entity, Halt> {
    let info = &wave.content().info(graph).unit;
    let arena = wave.world_mut();
    let id = arena.create(Thing {
        side,
        unit: arena.units.len() as u32,
        ..Thing::new(DefinitionKind::Unit, graph, Entity::NONE)
    })?;
    let (least, most) = info.hp;
    let hp = hp.unwrap_or_else(|| if most > least { arena.dice.enemies.between(least, most) } else { least });
    let energy = info.energy.max(0);
    let draw = info.draw.max(0);
    let vital = info.vital || arena.units.is_empty();
    arena.units.push(UnitState {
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
    arena.piles.provide(arena.units.len());
    arena.lines[side as usize].push(id);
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
    let first = wave.world().things.len();
    for &(graph, upgrades, count) in deck {
        let things = &mut wave.world_mut().things;
        let amount = upgrades.min(tables.info(graph).card.max_upgrades);
        let places = things.len()..things.len().saturating_add(count);
        if places.end > cardwave_runtime::limits::ENTITIES {
            things.truncate(first);
            return Err(Halt(cardwave_runtime::Limit::Entities));
        }
        things.resize(
            places.end,
            Thing { side, amount, zone: DECK, ..Thing::new(DefinitionKind::Card, graph, owner) },
        );
    }
    let cards = (first..wave.world().things.len()).map(Entity::from_index);
    if let Some(pile) = wave.world_mut().pile_mut(owner, DECK) {
        pile.extend(cards.clone());
    }
    for host in cards {
        wave.listen(cardwave_runtime::Listening {
            graph: wave.world().thing(host).graph,
            host,
            anchor: host,
            owner,
        });
    }
    Ok(())
}

/// What a summon needs besides its definition.
pub(crate) struct Summons {
    pub(crate) by: Entity,
    pub(crate) side: Side,
    pub(crate) hp: Option<i64>,
    /// It stands just after this unit, if that is on its side.
    pub(crate) beside: Entity,
    /// The card that it stands for, which lies in `field` for as long as it lives.
    pub(crate) card: Entity,
}

pub(crate) fn summon(wave: &mut Wave<'_>, graph: GraphId, summons: &Summons) -> Result<Entity, Halt> {
    let &Summons { by, side, hp, beside, card } = summons;
    let unit = enlist(wave, graph, side, hp)?;
    deal_deck(wave, unit, &wave.content().info(graph).deck)?;
    let arena = wave.world_mut();
    arena.shuffle(unit, DECK);
    let line = &mut arena.lines[side as usize];
    if let Some(place) = line.iter().position(|&other| other == beside) {
        line[place + 1..].rotate_right(1);
    }
    let Thing { owner, zone, .. } = *arena.thing(card);
    if !card.is_none()
        && (zone == FIELD || moving::put(wave, card, owner, FIELD, Manner::PLAIN))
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
    strike_off(wave.world_mut(), unit);
    wave.emit(|| GameEvent::Left { unit });
    clear_away(wave, unit);
    judge(wave);
}

/// Takes all of a unit's HP, without its being damage.
pub(crate) fn strike_down(arena: &mut Arena, id: Entity, killer: Entity, card: Entity) {
    if let Some(unit) = arena.unit_mut(id) {
        unit.hp = 0;
        arena.dying.push((id, killer, card));
    }
}

#[inline]
pub(crate) fn note_if_dying(arena: &mut Arena, unit: Entity, killer: Entity, card: Entity) {
    if arena.unit(unit).is_some_and(|unit| unit.hp == 0) {
        arena.dying.push((unit, killer, card));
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
        crate::abilities::causes::note_downed(wave);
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
pub(crate) fn settle_for_good(wave: &mut Wave<'_>) {
    stats::follow_auras(wave);
    settle(wave, false);
}

fn settle(wave: &mut Wave<'_>, replaceable: bool) {
    // A death can end an aura, and that can be the death of another.
    while !wave.world().dying.is_empty() {
        let arena = wave.world_mut();
        let batch = arena.next_ticket();
        let mut dying = std::mem::take(&mut arena.dying);
        for (unit, killer, card) in dying.drain(..) {
            if arena.is_down(unit) && !arena.thing(unit).marked {
                arena.change(unit, |thing| thing.marked = true);
                arena.pending.push(Pending {
                    batch,
                    target: unit,
                    ..Pending::new(Deed::Death, killer, card, 0)
                });
            }
        }
        arena.dying = dying;
        if replaceable && wave.is_heard(Signal::BeforeDeath.channel()) {
            pending::offer_batch(wave, batch);
            return wave.then(Task::Bury(batch));
        }
        bury(wave, batch);
    }
}

pub(super) fn bury_unless_saved(wave: &mut Wave<'_>, batch: u32) {
    bury(wave, batch);
    settle(wave, true);
}

/// All of a batch are dead before any hears of it, so none reacts to another's death.
fn bury(wave: &mut Wave<'_>, batch: u32) {
    let places = wave.world().batch(batch);
    for place in places.clone() {
        let arena = wave.world_mut();
        let Pending { target, cancelled, .. } = arena.pending[place];
        let down = arena.is_down(target);
        arena.change(target, |thing| thing.marked = false);
        arena.pending[place].cancelled = cancelled || !down;
        match arena.unit_mut(target).filter(|_| down) {
            Some(spared) if cancelled => spared.hp = spared.full_hp.min(1),
            Some(_) => strike_off(arena, target),
            None => {}
        }
    }
    let mut each_dead = |follow_up: fn(&mut Wave<'_>, Pending)| {
        for place in places.clone() {
            if let Some(&death) = wave.world().pending.get(place).filter(|death| !death.cancelled) {
                follow_up(wave, death);
            }
        }
    };
    each_dead(|wave, Pending { source, target: unit, card, .. }| {
        wave.emit(|| GameEvent::Died { unit });
        wave.raise(Signal::Died.channel(), [unit, Entity::NONE], || context(unit, source, card, [0; 3]));
    });
    each_dead(|wave, death| clear_away(wave, death.target));
    wave.world_mut().drop_pending(places);
    judge(wave);
    stats::follow_auras(wave);
}

impl Arena {
    pub(crate) fn is_down(&self, unit: Entity) -> bool {
        self.thing(unit).alive && self.unit(unit).is_some_and(|unit| unit.hp == 0)
    }
}

fn strike_off(arena: &mut Arena, unit: Entity) {
    arena.change(unit, |thing| (thing.alive, thing.moves) = (false, thing.moves.wrapping_add(1)));
    let side = arena.side(unit) as usize;
    arena.lines[side].retain(|&other| other != unit);
    arena.turn.fallen[side] |= arena.unit(unit).is_some_and(|unit| unit.vital);
}

/// Silences what belonged to a unit that has gone, and discards the card that it stood for.
fn clear_away(wave: &mut Wave<'_>, unit: Entity) {
    wave.stop_listening(unit, wave.world().thing(unit).graph);
    statuses::drop_all(wave, unit);
    for zone in (0..wave.content().zones.len()).map(Name::from_index) {
        for place in 0..wave.world().pile(unit, zone).len() {
            let card = wave.world().pile(unit, zone)[place];
            wave.stop_listening(card, wave.world().thing(card).graph);
            let mut status = wave.world().thing(card).first_status;
            while !status.is_none() {
                wave.stop_listening(status, wave.world().thing(status).graph);
                status = wave.world().thing(status).next_status;
            }
        }
    }
    let card = wave.world().unit(unit).map(|unit| unit.card).unwrap_or_default();
    let owner = wave.world().thing(card).owner;
    let zone = wave.world().thing(card).zone;
    if zone == FIELD {
        moving::put(wave, card, owner, DISCARD, Manner::PLAIN);
    }
    wave.note_deaths();
}

/// A loss wins a tie.
fn judge(wave: &mut Wave<'_>) {
    let arena = wave.world();
    let beaten = |side: Side| arena.turn.fallen[side as usize] || arena.lines[side as usize].is_empty();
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
