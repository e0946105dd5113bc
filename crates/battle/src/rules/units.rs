//! Units arriving, and keeping them in order after each action.

use cardwave_runtime::{Entity, GraphId, Halt};

use super::lines::{self, Placement};
use super::{Task, Wave, control, deaths, making, moving, past, protection, reshaping, stats, statuses};
use crate::definition::Ruling;
use crate::state::signal::{Signal, context};
use crate::state::{
    BattleState, BondKind, Dealt, Deed, EntityData, GameEvent, MoveMode, Side, Term, UnitState,
};
use crate::tables::names::{DECK, FIELD};
use crate::tables::{DeckEntry, RandomEnemies, UnitInfo};

/// Brings in a unit with its starting statuses, at the end of its side's line, firing nothing.
pub(crate) fn spawn(
    wave: &mut Wave<'_>,
    graph: GraphId,
    side: Side,
    hp: Option<i64>,
) -> Result<Entity, Halt> {
    let id = spawn_bare(wave, graph, side, hp)?;
    for &(status, stacks) in &wave.content().info(graph).unit.statuses {
        statuses::attach(wave, id, status, stacks)?;
    }
    Ok(id)
}

/// The same with no statuses.
#[inline(always)]
fn spawn_bare(wave: &mut Wave<'_>, graph: GraphId, side: Side, hp: Option<i64>) -> Result<Entity, Halt> {
    let info = &wave.content().info(graph).unit;
    let state = wave.world_mut();
    let id = state.create(EntityData::new_unit(graph, side, state.units.len() as u32))?;
    let hp = hp.unwrap_or_else(|| starting_hp(state, info));
    let energy = info.energy.max(0);
    let draw = info.draw.max(0);
    let vital = info.vital || state.units.is_empty();
    state.turn.may_have_vital_enemy |= vital && side == Side::Enemy;
    state.units.push(UnitState {
        id,
        side,
        first_side: side,
        rank: state.units.len() as u32,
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
    if hp == 0 {
        deaths::note_if_dying(state, id, Entity::NONE, Entity::NONE);
    }
    wave.listen(wave.world().listening(id));
    Ok(id)
}

#[inline]
pub(super) fn starting_hp(state: &mut BattleState, info: &UnitInfo) -> i64 {
    let (least, most) = info.hp;
    if most > least { state.dice.enemies.between(least, most) } else { least }
}

pub(crate) fn deal_deck(wave: &mut Wave<'_>, owner: Entity, deck: &[DeckEntry]) -> Result<(), Halt> {
    let tables = wave.content();
    let side = wave.world().side(owner);
    let first = wave.world().entities.len();
    for &DeckEntry { graph, upgrades, count, tag_bits, is_unusual } in deck {
        wave.world_mut().turn.card_tags |= tag_bits;
        if is_unusual {
            note_unusual(wave, graph, upgrades);
        }
        let entities = &mut wave.world_mut().entities;
        let mut card = EntityData::new_card(graph, owner, upgrades);
        card.side = side;
        card.zone = DECK;
        let places = entities.len()..entities.len().saturating_add(count);
        if places.end > cardwave_runtime::limits::ENTITIES {
            entities.truncate(first);
            return Err(Halt(cardwave_runtime::Limit::Entities));
        }
        for _ in places {
            entities.push(card);
        }
    }
    let cards = (first..wave.world().entities.len()).map(Entity::from_index);
    if let Some(pile) = wave.world_mut().pile_mut(owner, DECK) {
        pile.extend(cards);
    }
    if owner == wave.world().player() {
        let count = (wave.world().entities.len() - first) as u32;
        wave.world_mut().dealt = Dealt { first: first as u32, count, is_unknown: false };
    }
    if tables.follows(Ruling::SecretNumbers) {
        renumber(wave.world_mut(), owner, first);
    }
    for place in first..wave.world().entities.len() {
        let graph = wave.world().entities[place].graph;
        let host = Entity::from_index(place);
        wave.listen(cardwave_runtime::Listening { graph, host, anchor: host, owner });
    }
    Ok(())
}

#[cold]
fn note_unusual(wave: &mut Wave<'_>, graph: GraphId, upgrades: i64) {
    let tables = wave.content();
    let info = tables.info(graph);
    let state = wave.world_mut();
    state.turn.has_innate |= !tables.innate.is_none() && info.has_tag_at(upgrades, tables.innate);
    if upgrades > 0 && info.is_reshaped_by_upgrade() {
        state.overrides.assume_some();
    }
}

/// Brings in the enemies that an encounter picks at random.
#[cold]
pub(crate) fn spawn_picked(wave: &mut Wave<'_>, picks: &[RandomEnemies]) -> Result<(), Halt> {
    wave.reusing(|wave, weights: &mut Vec<i64>| {
        for pick in picks {
            weights.clear();
            weights.extend(pick.groups.iter().map(|(_, weight)| weight));
            for _ in 0..pick.count {
                let mut roll = wave.world_mut().dice.enemies.between(1, weights.iter().sum());
                let is_rolled = |weight: &i64| {
                    roll -= weight;
                    roll <= 0
                };
                let Some(place) = weights.iter().position(is_rolled) else { break };
                if pick.different {
                    weights[place] = 0;
                }
                for &graph in &pick.groups[place].0 {
                    spawn(wave, graph, Side::Enemy, None)?;
                }
            }
        }
        Ok(())
    })
}

#[inline(always)]
pub(super) fn announce_first_arrivals(wave: &mut Wave<'_>) {
    if wave.is_heard(Signal::Arrived.channel()) {
        for place in 0..wave.world().units.len() {
            announce_arrival(wave, wave.world().units[place].id);
        }
    }
}

pub(super) fn announce_arrival(wave: &mut Wave<'_>, unit: Entity) {
    let state = wave.world();
    let about = context(unit, state.leader(state.side(unit).other()), state.card_of(unit), ());
    wave.raise(Signal::Arrived.channel(), [unit, Entity::NONE], || about);
}

/// Shuffles the numbers of the cards from `first` on, which end a deck. The deck keeps its order.
#[cold]
fn renumber(state: &mut BattleState, owner: Entity, first: usize) {
    let count = state.entities.len() - first;
    let unit = state.entity(owner).unit;
    let Some(deck) = state.piles.get_mut(unit, DECK) else { return };
    let start = deck.len() - count;
    let listed = &mut deck[start..];
    // Two places trade their numbers, and the numbers trade their cards, so each place keeps its card.
    for last in (1..count).rev() {
        let other = state.dice.shuffles.below(last + 1);
        state.entities.swap(listed[last].index(), listed[other].index());
        listed.swap(last, other);
    }
    if owner == state.player() {
        state.dealt.count = 0;
        for place in start..start + count {
            state.entries.push(state.entry_like(state.pile(owner, DECK)[place]));
        }
    }
}

/// What a summon needs besides its definition.
#[derive(Clone, Copy)]
pub(crate) struct Summoning {
    pub(crate) by: Entity,
    pub(crate) side: Side,
    pub(crate) hp: Option<i64>,
    pub(crate) placement: Placement,
    /// The card that it stands for, which lies in `field` for as long as it lives.
    pub(crate) card: Entity,
    /// The unit that it is a copy of, if any.
    pub(crate) like: Entity,
    /// Whether the statuses on its card pass to it.
    pub(crate) takes_statuses: bool,
    /// It has these before anything hears of it.
    pub(crate) tags: cardwave_runtime::List,
    pub(crate) is_silent: bool,
    /// The node announces it, once all have arrived.
    pub(crate) is_announced_later: bool,
}

/// Whose `field` a summon's card lies in.
pub(crate) fn player_for(state: &BattleState, summoning: &Summoning) -> Entity {
    let candidates = [state.entity(summoning.card).controller(), state.controller_of(summoning.by)];
    let is_there = |&unit: &Entity| state.entity(unit).alive && state.side(unit) == summoning.side;
    candidates.into_iter().find(is_there).unwrap_or_else(|| state.leader(summoning.side))
}

/// Returns none, with nothing changed, if there is no room for the unit or for its card.
pub(crate) fn summon(wave: &mut Wave<'_>, graph: GraphId, summoning: &Summoning) -> Result<Entity, Halt> {
    let unit = summon_unannounced(wave, graph, summoning)?;
    if !unit.is_none() && !summoning.is_announced_later {
        announce_summon(wave, unit, summoning.by, summoning.is_silent);
    }
    Ok(unit)
}

/// The same, but no trigger hears of the unit until it is [announced](announce_summon).
pub(crate) fn summon_unannounced(
    wave: &mut Wave<'_>,
    graph: GraphId,
    summoning: &Summoning,
) -> Result<Entity, Halt> {
    let &Summoning { side, hp, placement, card, like, .. } = summoning;
    let tables = wave.content();
    let state = wave.world();
    let player = player_for(state, summoning);
    let card_fits = card.is_none()
        || (moving::has_room(state, tables, card, player, FIELD) && control::may_follow(wave, card, side));
    let is_lost = tables.follows(Ruling::NewObjects) && state.has_strayed(card, FIELD);
    if !card_fits || is_lost || lines::room(state, tables, side) == 0 {
        return Ok(Entity::NONE);
    }
    if tables.protects && !wave.query(|eval| protection::allows_summoning(eval, card, player))? {
        return Ok(Entity::NONE);
    }
    let unit = if like.is_none() { spawn(wave, graph, side, hp) } else { spawn_bare(wave, graph, side, hp) }?;
    let deck = &tables.info(graph).deck;
    if !deck.is_empty() {
        deal_deck(wave, unit, deck)?;
    }
    reshaping::take_after(wave, unit, like)?;
    if summoning.takes_statuses {
        making::copy_statuses(wave, card, unit)?;
        statuses::clear(wave, card, |_| true);
    }
    for place in 0..summoning.tags.len() {
        super::tag_changes::set_unheard(wave, unit, wave.item(summoning.tags, place), true);
    }
    let state = wave.world_mut();
    state.shuffle(unit, DECK);
    if placement != Placement::End {
        lines::step_out(state, unit);
        lines::rank_at(state, unit, placement);
        lines::step_in(state, unit);
    }
    if !card.is_none() {
        bring_card(wave, unit, card, player);
    }
    wave.emit(|| GameEvent::Summoned { unit });
    Ok(unit)
}

pub(crate) fn announce_summon(wave: &mut Wave<'_>, unit: Entity, by: Entity, is_silent: bool) {
    if is_silent {
        return wave.then(Task::Plan(unit));
    }
    let card = wave.world().card_of(unit);
    past::note(wave, Deed::Summoned, unit);
    announce_arrival(wave, unit);
    wave.then(Task::Plan(unit));
    wave.raise(Signal::Summoned.channel(), [unit, Entity::NONE], || context(unit, by, card, ()));
}

/// Puts a new unit's card in a player's `field`. It keeps its owner.
fn bring_card(wave: &mut Wave<'_>, id: Entity, card: Entity, player: Entity) {
    let state = wave.world_mut();
    let owner = state.owner_of(card);
    let data = *state.entity(card);
    if let Some(unit) = state.unit_mut(id) {
        unit.card = card;
    }
    if (data.controller(), data.zone) != (player, FIELD) {
        moving::put(wave, card, player, FIELD, MoveMode::PLAIN);
    }
    if data.controller() != player {
        control::record(
            wave.world_mut(),
            card,
            owner,
            BondKind::Control { taker: player, origin: None },
            Term::default(),
        );
    }
}

/// Follows up an action that may have changed an aura or brought a unit to 0 HP.
#[inline(always)]
pub(crate) fn after_action(wave: &mut Wave<'_>) {
    stats::follow_auras(wave);
    if !wave.world().dying.is_empty() {
        deaths::follow_deaths(&mut wave.reborrow());
    }
}
