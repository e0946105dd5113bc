//! The targets that More Targets picks. They are gathered as a cost's picks are, and then join the link's own.

use cardwave_runtime::{Entity, Halt, List};

use super::bill::NextPick;
use super::code::{Among, CostCode, Payment};
use super::{activation, bill};
use crate::definition::Ruling;
use crate::rules::{Eval, Wave};
use crate::state::{Chain, Link, LinkTarget, Pick};

/// Picks as many as it can at random, if an effect has started the link with nobody asked.
pub(crate) fn pick_unasked(wave: &mut Wave<'_>, link: &Link, group: usize) -> Result<(), Halt> {
    if activation::unasked_target(wave, link).is_none() {
        return Ok(());
    }
    while let NextPick::Ask { options, .. } = activation::next_pick(wave, link, group)?
        && !options.is_empty()
    {
        wave.charge(options.len() as u64)?;
        let place = wave.world_mut().dice.effects.below(options.len());
        let entity = wave.item(options, place);
        let chain = &mut wave.world_mut().chain;
        chain.picks.push(Pick { link: chain.top(), cost: group, entity });
    }
    Ok(())
}

/// Makes targets of those picks of the last link.
pub(crate) fn aim(wave: &mut Wave<'_>, link: &Link) {
    let costs = &wave.content().ability(link.ability).costs;
    let state = wave.world_mut();
    let top = state.chain.top();
    let is_target = |pick: &Pick| {
        pick.link == top
            && matches!(costs.get(pick.cost), Some(CostCode::Entities { payment: Payment::Aim(_), .. }))
    };
    let first = state.chain.targets.len();
    for place in 0..state.chain.picks.len() {
        let pick = state.chain.picks[place];
        if is_target(&pick) {
            let moves = state.entity(pick.entity).moves;
            let target = LinkTarget { link: top, entity: pick.entity, moves, group: Some(pick.cost as u8) };
            state.chain.targets.push(target);
        }
    }
    let Chain { picks, targets, .. } = &mut state.chain;
    picks.retain(|pick| !is_target(pick));
    if targets.len() > first {
        activation::announce(wave, link, first);
    }
}

/// The targets of one group that the last link resolves with.
pub(crate) fn final_targets(eval: &mut Eval<'_>, link: &Link, group: u8) -> List {
    let state = eval.world();
    let all = state.chain.targets_of(state.chain.top()).iter();
    let left =
        eval.list_of(all.filter(|it| it.group == Some(group) && state.still_has(it)).map(|it| it.entity));
    let code = eval.content().ability(link.ability);
    match code.costs.get(usize::from(group)) {
        Some(CostCode::Entities { among: Among::Many(among), .. })
            if eval.content().follows(Ruling::RecheckTargets) =>
        {
            let candidates = eval.get(among);
            eval.filter(left, |eval, it: Entity| {
                bill::is_among(eval, candidates, it) && bill::can_target(eval, code, link.host, it)
            })
        }
        _ => left,
    }
}
