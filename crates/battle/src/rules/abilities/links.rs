//! Looking into the links of a chain from another graph, and redirecting them.

use cardwave_runtime::{Entity, Halt, List};

use super::{bill, chain};
use crate::rules::{Eval, Wave};
use crate::state::{Link, LinkStage, LinkTarget};

/// The key that marks a link as being looked into.
fn looking_into(link: &Link) -> u64 {
    u64::MAX / 4 - u64::from(link.ticket)
}

pub(crate) fn link_at<'a>(eval: &Eval<'a>, place: i64) -> Option<&'a Link> {
    eval.world().chain.links.get(usize::try_from(place).ok()?)
}

pub(crate) fn place_of(eval: &Eval<'_>, link: &Link) -> usize {
    eval.world().chain.links.iter().take_while(|it| it.ticket != link.ticket).count()
}

/// Reads some inputs as a link's own run sees them. Links that ask about each other soon get the default.
pub(crate) fn inside<T: Default>(
    eval: &mut Eval<'_>,
    link: &Link,
    inputs: usize,
    compute: impl FnOnce(&mut Eval<'_>) -> T,
) -> T {
    const MOST_NESTED: u64 = 4;
    let key = |depth| u64::MAX / 2 - depth;
    let graph = eval.content().ability(link.ability).graph;
    let look = |eval: &mut Eval<'_>| {
        eval.reach_into(graph, inputs, |eval| eval.within_parked(link.ticket, compute))?
    };
    let depth = (0..MOST_NESTED).find(|&depth| eval.unless_asking(key(depth), |_| ()).is_some());
    depth
        .and_then(|depth| eval.unless_asking(key(depth), |eval| eval.unless_asking(looking_into(link), look)))
        .flatten()
        .flatten()
        .unwrap_or_default()
}

pub(crate) fn legal_targets(eval: &mut Eval<'_>, link: &Link) -> List {
    inside(eval, link, 1, |eval| bill::legal_targets(eval, eval.content().ability(link.ability), link.host))
}

/// The place of the link that the asking graph answers, or -1. Inside a link that is being looked into, that is one below it.
pub(crate) fn answered(eval: &mut Eval<'_>) -> i64 {
    let links = &eval.world().chain.links;
    let own = links.iter().position(|link| eval.unless_asking(looking_into(link), |_| ()).is_none());
    eval.world().chain.answered(own.unwrap_or(links.len())).map_or(-1, |place| place as i64)
}

/// Replaces a link's first targets with those of `wanted` that are legal and new to it. False if none changed.
pub(crate) fn redirect(wave: &mut Wave<'_>, place: i64, wanted: List) -> Result<bool, Halt> {
    let (old, new) = wave.query(|eval| {
        let Some(link) = link_at(eval, place).filter(|link| link.stage == LinkStage::Ready) else {
            return Default::default();
        };
        let chain = &eval.world().chain;
        let legal = legal_targets(eval, link);
        let wanted = eval.distinct(wanted);
        let new = eval.filter(wanted, |eval, new: Entity| {
            eval.charge(legal.len() as u64)
                && (0..legal.len()).any(|index| eval.item::<Entity>(legal, index) == new)
                && chain.targets_of(place as usize).iter().all(|old| old.entity != new)
        });
        (chain.target_places(place as usize), new)
    })?;
    let changed = old.len().min(new.len());
    for (index, old) in old.take(changed).enumerate() {
        let entity = wave.item(new, index);
        let state = wave.world_mut();
        state.chain.targets[old] =
            LinkTarget { link: place as usize, entity, moves: state.entity(entity).moves };
    }
    if changed > 0 {
        chain::announce_targets(wave, place as usize);
    }
    Ok(changed > 0)
}
