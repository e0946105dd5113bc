//! Whether an ability may be activated. Asking changes nothing.

use cardwave_runtime::{Context, Entity, EntryPoint};

use super::bill::Bill;
use super::code::{AbilityCode, Sharing};
use super::{AbilityId, Link};
use crate::arena::Arena;
use crate::arena::names::HAND;
use crate::arena::signal::context;
use crate::mechanics::{Eval, permissions};
use crate::{DefinitionKind, Side};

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
}

impl Arena {
    /// Who decides and pays for an entity's abilities. A summon's are its summoner's.
    pub(crate) fn player_of(&self, host: Entity) -> Entity {
        let unit = self.unit_of(host);
        let is_card = self.thing(self.anchor(host)).kind == DefinitionKind::Card;
        match self.unit(unit) {
            Some(state) if is_card || state.vital => unit,
            Some(state) if !state.card.is_none() => self.thing(state.card).owner,
            _ => self.leader(self.side(unit)),
        }
    }

    /// The context that a played or activated ability starts with.
    pub(crate) fn context_of(&self, host: Entity) -> Context {
        let unit = self.unit_of(host);
        let anchor = self.anchor(host);
        Context {
            host,
            ..context(unit, Entity::NONE, self.unit(anchor).map_or(anchor, |unit| unit.card), [0; 3])
        }
    }

    /// Where an ability's uses are counted in the chain's list, and how many there are.
    pub(super) fn uses_of(
        &self,
        code: &AbilityCode,
        host: Entity,
        player: Entity,
    ) -> Option<(AbilityId, Entity, i64)> {
        let limit = code.limit?;
        let key = (limit.counter, if limit.sharing == Sharing::Copy { host } else { player });
        Some((key.0, key.1, self.chain.uses.iter().find(|it| (it.0, it.1) == key).map_or(0, |it| it.2)))
    }
}

/// How a player can start an ability from where its host is, and whether that is playing the card.
#[inline(always)]
pub(crate) fn way_in(arena: &Arena, code: &AbilityCode, host: Entity) -> Option<(EntryPoint, bool)> {
    let zone = arena.thing(arena.anchor(host)).zone;
    let way = match (code.played, &code.activated) {
        (Some(entry_point), _) if zone == HAND => (entry_point, true),
        (_, Some((entry_point, zones))) if zone.is_none() || zones.contains(&zone) => (*entry_point, false),
        _ => return None,
    };
    let thing = arena.thing(host);
    (thing.alive && thing.graph == code.graph && arena.thing(arena.unit_of(host)).alive).then_some(way)
}

/// For one that a player starts. Whose turn it is, and its speed, are the caller's to judge.
#[inline(never)]
pub(crate) fn of_activation(
    eval: &mut Eval<'_>,
    ability: AbilityId,
    host: Entity,
) -> Result<(), permissions::Denial> {
    let arena = eval.world();
    let code = eval.content().ability(ability);
    let (entry_point, plays) = way_in(arena, code, host).ok_or(Obstacle::Place)?;
    if plays {
        permissions::check_card(eval, host, false)?;
    }
    Ok(eval.within_entry(entry_point, &arena.context_of(host), |eval| {
        of_parts(eval, code, host, arena.player_of(host), plays)
    })?)
}

pub(crate) fn holds_for_trigger(eval: &mut Eval<'_>, link: &Link) -> bool {
    let code = eval.content().ability(link.ability);
    eval.within_parked(link.ticket, |eval| of_parts(eval, code, link.host, link.player, false))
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
            .zip(eval.world().uses_of(code, host, player))
            .is_none_or(|(limit, used)| used.2 < limit.uses),
        Obstacle::Limit,
    )?;
    if !code.costs.is_empty() || code.aim.is_some() {
        eval.reusing(|eval, bill: &mut Bill| {
            bill.draw_up(eval, code, host, plays);
            require(bill.is_payable(eval), Obstacle::Cost)?;
            require(bill.leaves_enough(eval, std::iter::empty()), Obstacle::Target)
        })?;
    }
    require(eval.get(&code.requires), Obstacle::Requirement)
}

/// Every ability of this speed or more that a side could start now, oldest host first.
pub(crate) fn offered<'e, 'a>(
    eval: &'e mut Eval<'a>,
    side: Side,
    speed: i64,
) -> impl Iterator<Item = (Entity, AbilityId)> + use<'e, 'a> {
    let arena = eval.world();
    let tables = eval.content();
    let mut things = arena.things.iter().enumerate();
    let mut host = Entity::NONE;
    let mut abilities = [].iter();
    let within_reach = std::iter::from_fn(move || {
        loop {
            for &ability in &mut abilities {
                let code = tables.ability(ability);
                if code.speed >= speed && way_in(arena, code, host).is_some() {
                    return Some((host, ability));
                }
            }
            let (index, thing) = things.find(|(_, thing)| thing.side == side && thing.alive)?;
            host = Entity::from_index(index);
            abilities = tables.info(thing.graph).abilities.iter();
        }
    });
    within_reach.filter(move |&(host, ability)| of_activation(eval, ability, host).is_ok())
}
