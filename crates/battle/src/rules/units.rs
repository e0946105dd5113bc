//! Units arriving, and keeping them in order after each action.

use cardwave_runtime::{Entity, GraphId, Halt};

use super::{Task, Wave, deaths, moving, stats, statuses};
use crate::state::signal::{Signal, context};
use crate::state::{EntityData, GameEvent, MoveMode, Side, UnitState};
use crate::tables::DeckEntry;
use crate::tables::names::{DECK, FIELD};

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

pub(crate) fn deal_deck(wave: &mut Wave<'_>, owner: Entity, deck: &[DeckEntry]) -> Result<(), Halt> {
    let tables = wave.content();
    let side = wave.world().side(owner);
    let first = wave.world().entities.len();
    for &DeckEntry { graph, upgrades, count } in deck {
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
    wave.raise(Signal::Summoned.channel(), [unit, Entity::NONE], || context(unit, by, card, ()));
    Ok(unit)
}

/// Follows up an action that may have changed an aura or brought a unit to 0 HP.
#[inline(always)]
pub(crate) fn after_action(wave: &mut Wave<'_>) {
    stats::follow_auras(wave);
    if !wave.world().dying.is_empty() {
        deaths::follow_deaths(&mut wave.reborrow());
    }
}
