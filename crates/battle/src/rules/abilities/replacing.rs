//! An Ability that replaces an action. Its link resolves on the spot, above whatever the chain is doing.

use cardwave_runtime::{Field, Halt};

use super::{chain, legality};
use crate::rules::{Task, Wave};
use crate::state::{ChainRequest, Link, LinkStage};
use crate::tables::AbilityId;

/// Parks the present run as a link that is on no chain yet. `None` if the ability is not legal.
fn park(wave: &mut Wave<'_>, ability: AbilityId) -> Result<Option<Link>, Halt> {
    let host = wave.field(Field::Host);
    let state = wave.world_mut();
    let player = state.controller_of(host);
    let host_moves = state.moves_of(host);
    let link = Link { host_moves, ..state.chain.link(ability, host, player, LinkStage::Gathering) };
    wave.park(link.ticket)?;
    if wave.query(|eval| legality::holds_for_trigger(eval, &link)) == Ok(true) {
        return Ok(Some(link));
    }
    wave.drop_parked(link.ticket);
    Ok(None)
}

pub(crate) fn is_legal(wave: &mut Wave<'_>, ability: AbilityId) -> Result<bool, Halt> {
    let link = park(wave, ability)?;
    if let Some(link) = link {
        wave.drop_parked(link.ticket);
    }
    Ok(link.is_some())
}

/// Adds the link of the present run if that is legal, and has it resolve before the action goes on.
pub(crate) fn begin(wave: &mut Wave<'_>, ability: AbilityId) -> Result<(), Halt> {
    let Some(link) = park(wave, ability)? else { return Ok(()) };
    let was_driven = std::mem::replace(&mut wave.world_mut().chain.progress.is_driven, true);
    chain::add_trigger(wave, link);
    wave.after_pauses();
    wave.then(Task::AdvanceReplacement { link: link.id, was_driven });
    Ok(())
}

/// One turn of the procedure. Deaths and queued triggers wait, as they do for the action itself.
pub(crate) fn advance(wave: &mut Wave<'_>, link: i64, was_driven: bool) -> Result<(), Halt> {
    let chain = &mut wave.world_mut().chain;
    chain.progress.request = ChainRequest::None;
    if chain.find(link).is_none() {
        chain.progress.is_driven = was_driven;
        return Ok(());
    }
    let moved = chain::take_turn(wave);
    wave.after_pauses();
    wave.then(Task::AdvanceReplacement { link, was_driven });
    moved
}
