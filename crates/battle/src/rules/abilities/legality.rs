//! Whether an ability may be activated. Asking changes nothing.

use cardwave_runtime::{AsWord, Entity, EntryPoint, Name};

use super::bill::Bill;
use super::code::{AbilityCode, Playing, Sharing};
use crate::rules::permissions::Way;
use crate::rules::{Eval, grants, permissions, stats};
use crate::state::{BattleState, Chain, EntityData, Link, Side, Uses};
use crate::tables::AbilityId;
use crate::tables::names::HAND;

/// The part of an ability that stands in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// Its host is not where it can be activated from, or not on the side whose turn it is.
    #[error("it cannot be activated from where it is, or not by the side whose turn it is")]
    Place,
    /// Its `condition` is false.
    #[error("its condition does not hold")]
    Condition,
    /// It has no uses left.
    #[error("it has reached its use limit")]
    Limit,
    /// Some part of its cost cannot be paid.
    #[error("its cost cannot be paid")]
    Cost,
    /// Too few targets would be left once the cost is paid.
    #[error("it would not have enough targets")]
    Target,
    /// Something that its effect requires is false.
    #[error("what its effect requires does not hold")]
    Requirement,
    /// Its graph is switched off.
    #[error("it has lost its abilities")]
    Suppressed,
}

/// The uses that count against an ability's limit, if it has one.
pub(super) fn uses_of(chain: &Chain, code: &AbilityCode, host: Entity, player: Entity) -> Option<Uses> {
    let limit = code.limit?;
    let user = if limit.sharing == Sharing::Copy { host } else { player };
    let spent = chain.uses.iter().find(|uses| uses.ability == limit.counter && uses.user == user);
    Some(Uses { ability: limit.counter, user, count: spent.map_or(0, |uses| uses.count) })
}

/// How a player can start an ability from where its host is, and whether that is playing the card.
#[inline(always)]
pub(crate) fn entry_point_of(
    state: &BattleState,
    code: &AbilityCode,
    host: Entity,
) -> Option<(EntryPoint, bool)> {
    let zone = state.entity(state.anchor(host)).zone;
    let way = match (code.played, &code.activated) {
        (Some(entry_point), _) if zone == HAND => (entry_point, true),
        (_, Some((entry_point, zones))) if zone.is_none() || zones.contains(&zone) => {
            (*entry_point, code.plays != Playing::No)
        }
        _ => return None,
    };
    let data = state.entity(host);
    (data.alive && data.graph == code.graph && state.entity(state.unit_of(host)).alive).then_some(way)
}

/// For one that a player starts. Whose turn it is, and its speed, are the caller's to judge.
#[inline(never)]
pub(crate) fn of_activation(
    eval: &mut Eval<'_>,
    ability: AbilityId,
    host: Entity,
) -> Result<(), permissions::Denial> {
    let state = eval.world();
    let code = eval.content().ability(ability);
    let (entry_point, plays) = entry_point_of(state, code, host).ok_or(Obstacle::Place)?;
    if plays {
        may_play(eval, code, host)?;
    } else if grants::is_locked(eval, host) {
        return Err(Obstacle::Suppressed.into());
    }
    let way = if plays { Way::Played } else { Way::Activated };
    permissions::may_activate(eval, host, ability, way).map_err(permissions::Denial::Forbidden)?;
    Ok(eval.within_entry(entry_point, &state.context_of(host), |eval| {
        of_parts(eval, code, host, state.controller_of(host), plays)
    })?)
}

fn may_play(eval: &mut Eval<'_>, code: &AbilityCode, card: Entity) -> Result<(), permissions::Denial> {
    let state = eval.world();
    match code.playing_from(state.entity(card).zone) {
        Playing::No | Playing::Paying => return permissions::check_card(eval, card, false),
        Playing::Free => {}
        Playing::FromZero => {
            let cost = stats::cost_from(eval, card, 0);
            let have = state.unit(state.unit_of(card)).map_or(0, |unit| unit.energy);
            if cost > have {
                return Err(permissions::Denial::Energy { cost, have });
            }
        }
    }
    permissions::may_play(eval, card)
}

/// Whether putting a trigger on the chain would be playing its card.
pub(super) fn trigger_plays(code: &AbilityCode, link: &Link) -> bool {
    code.plays != Playing::No && !link.finishes
}

pub(crate) fn holds_for_trigger(eval: &mut Eval<'_>, link: &Link) -> bool {
    let code = eval.content().ability(link.ability);
    let plays = trigger_plays(code, link);
    let has_stayed = eval.world().entity(link.host).moves == link.host_moves;
    if plays && !(has_stayed && may_play(eval, code, link.host).is_ok()) {
        return false;
    }
    let way = if link.finishes || plays { Way::Played } else { Way::Triggered };
    permissions::may_activate(eval, link.host, link.ability, way).is_ok()
        && eval.within_parked(link.ticket, |eval| of_parts(eval, code, link.host, link.player, plays))
            == Some(Ok(()))
}

fn of_parts(
    eval: &mut Eval<'_>,
    code: &AbilityCode,
    host: Entity,
    player: Entity,
    plays: bool,
) -> Result<(), Obstacle> {
    let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
    require(eval.get(&code.condition), Obstacle::Condition)?;
    require(
        code.limit
            .zip(uses_of(&eval.world().chain, code, host, player))
            .is_none_or(|(limit, used)| used.count < limit.uses),
        Obstacle::Limit,
    )?;
    if !code.costs.is_empty() || code.aim.is_some() {
        eval.reusing(|eval, bill: &mut Bill| {
            bill.add_costs(eval, code, host, plays);
            require(bill.is_payable(eval), Obstacle::Cost)?;
            bill.add_targets(eval, code, host, plays);
            require(bill.leaves_enough(eval, std::iter::empty()), Obstacle::Target)?;
            let Some(place) = bill.failed_test(eval, code, 0, |_| false) else { return Ok(()) };
            let is_about_targets = place == code.costs.len()
                || code.aim.as_ref().is_some_and(|aim| aim.paid_cost == Some(place));
            Err(if is_about_targets { Obstacle::Target } else { Obstacle::Cost })
        })?;
    }
    require(eval.get(&code.requires), Obstacle::Requirement)
}

/// Which abilities a listing is about.
#[derive(Clone, Copy)]
pub(crate) enum Sought {
    /// All but a card's only played ability, which playing the card stands for.
    Activations,
    /// Those of this speed or more, which is at least 2.
    Responses(i64),
}

/// For each kind of listing, a bit for each zone that a definition has such an ability in.
#[derive(Clone, Copy, Default)]
pub(crate) struct ZonesOfUse {
    activations: u64,
    responses: u64,
}

/// Zones share bits from the 64th on. A unit or status is in no zone, which has a bit too.
#[inline(always)]
fn zone_bit(zone: Name) -> u64 {
    1 << (zone.to_word() % 64)
}

impl ZonesOfUse {
    /// `has_played` says that its definition has a played ability already.
    pub(crate) fn add(&mut self, code: &AbilityCode, has_played: bool) {
        let zones = code.activated.iter().flat_map(|(_, zones)| zones.iter().copied().chain([Name::NONE]));
        let activated = zones.fold(0, |bits, zone| bits | zone_bit(zone));
        let played = code.played.map_or(0, |_| zone_bit(HAND));
        // A status on a card in the hand is in no zone itself.
        let of_status = code.played.map_or(0, |_| zone_bit(Name::NONE));
        self.activations |= activated | of_status;
        if has_played {
            self.activations |= played;
        }
        if code.speed >= 2 {
            self.responses |= activated | of_status | played;
        }
    }
}

/// Every such ability that a side could start now, oldest host first.
pub(crate) fn offered<'e, 'a>(
    eval: &'e mut Eval<'a>,
    side: Side,
    sought: Sought,
) -> impl Iterator<Item = (Entity, AbilityId)> + use<'e, 'a> {
    let state = eval.world();
    let tables = eval.content();
    let speed = match sought {
        Sought::Activations => i64::MIN,
        Sought::Responses(speed) => speed,
    };
    let mut next = 0;
    let mut abilities = [].iter();
    std::iter::from_fn(move || {
        loop {
            for &ability in &mut abilities {
                let host = Entity::from_index(next - 1);
                if tables.ability(ability).speed >= speed && of_activation(eval, ability, host).is_ok() {
                    return Some((host, ability));
                }
            }
            let rest = &state.entities[next..];
            next += 1 + match sought {
                Sought::Activations => {
                    next_host(rest, &tables.zones_of_use, side, |zones| zones.activations)?
                }
                Sought::Responses(_) => next_host(rest, &tables.zones_of_use, side, |zones| zones.responses)?,
            };
            abilities = tables.info(state.entities[next - 1].graph).abilities.iter();
        }
    })
}

/// Apart from its caller, so that this loop over all of a battle's entities stays in registers.
#[inline(never)]
fn next_host(
    entities: &[EntityData],
    by_graph: &[ZonesOfUse],
    side: Side,
    bits: impl Fn(&ZonesOfUse) -> u64,
) -> Option<usize> {
    let is_in_use = |data: &EntityData| {
        by_graph.get(data.graph.index()).is_some_and(|zones| bits(zones) & zone_bit(data.zone) != 0)
    };
    entities.iter().position(|data| data.side == side && is_in_use(data) && data.alive)
}
