//! Response Windows. One is a link with no operation, and the run that opened it waits while a chain is built and
//! resolved above it.

use cardwave_runtime::{Entity, Field, Halt, List};

use super::code::{Admits, Span};
use super::{activation, chain, fights, links, uses};
use crate::rules::{Task, Wave};
use crate::state::{ChainProgress, ChainRequest, GameEvent, Link, LinkStage, OuterChain, Side};
use crate::tables::AbilityId;

/// Parks the present run as the window's link, and sets the procedure going above it. Returns the link's id.
pub(crate) fn open(
    wave: &mut Wave<'_>,
    ability: AbilityId,
    targets: List,
    first: Entity,
) -> Result<i64, Halt> {
    let own: Entity = wave.field(Field::Host);
    let host = if own.is_none() { wave.field(Field::Source) } else { own };
    let player = wave.query(|eval| links::acting_player(eval, host))?;
    let state = wave.world_mut();
    let first = if first.is_none() { state.side(player).other() } else { state.side(first) };
    let ChainProgress { request, responder, passes, is_driven, .. } = state.chain.progress;
    let outer = Some(OuterChain { request, responder, passes, is_driven, first });
    let host_moves = state.moves_of(host);
    let link = Link { outer, host_moves, ..state.chain.link(ability, host, player, LinkStage::Ready) };
    wave.park(link.ticket)?;
    chain::reveal_holder(wave, host);

    let chain = &mut wave.world_mut().chain;
    chain.links.push(link);
    set_progress(&mut chain.progress, ChainRequest::None, first, 0, true);
    let number = chain.links.len();
    let title = &wave.content().ability(ability).title;
    wave.emit(|| GameEvent::LinkAdded { link: number, host, ability: title.clone() });
    activation::set_targets(wave, targets);
    wave.settle();
    wave.then(Task::AdvanceWindow(link.id));
    Ok(link.id)
}

fn set_progress(
    progress: &mut ChainProgress,
    request: ChainRequest,
    responder: Side,
    passes: u8,
    is_driven: bool,
) {
    *progress = ChainProgress { request, responder, passes, is_driven, ..*progress };
}

pub(crate) fn advance(wave: &mut Wave<'_>, id: i64) -> Result<(), Halt> {
    let held_until = chain::held_until(wave.content(), &wave.world().chain);
    let tables = wave.content();
    let chain = &mut wave.world_mut().chain;
    chain.progress.request = ChainRequest::None;
    let Some(place) = chain.find(id) else {
        // The chain was abandoned. If anything is left of it, the end of the wave picks that up.
        chain.progress.is_driven = false;
        return Ok(());
    };
    if place == chain.top() {
        // The triggers that its one chain has raised wait until it has closed.
        let admits = tables.ability(chain.links[place].ability).admits;
        if admits != Admits::OneChain || chain.progress.passes < 2 {
            chain.call_triggers(held_until);
        }
        let are_all_in = chain.triggers.iter().all(|link| link.stage == LinkStage::Waiting);
        let link = &mut chain.links[place];
        let is_done = are_all_in && (chain.progress.passes >= 2 || link.negated.is_some());
        if is_done && let Some(outer) = link.outer {
            link.stage = LinkStage::Resolving;
            set_progress(&mut chain.progress, outer.request, outer.responder, outer.passes, outer.is_driven);
            return Ok(());
        }
    }
    let moved = chain::take_turn(wave);
    chain::wait_for_turn(wave);
    wave.then(Task::AdvanceWindow(id));
    moved
}

/// Takes a window's link off the chain. Returns its remaining targets, or `None` if it was negated or abandoned.
pub(crate) fn close(wave: &mut Wave<'_>, id: i64) -> Result<Option<List>, Halt> {
    let chain = &wave.world().chain;
    let number = chain.links.len();
    let Some(&link) = chain.links.last().filter(|link| link.id == id) else { return Ok(None) };
    let targets = wave.query(activation::remaining_targets)?;
    wave.world_mut().chain.pop();
    wave.drop_parked(link.ticket);
    if wave.world().chain.links.iter().all(|below| below.outer.is_none()) {
        uses::renew_uses(wave, Span::Window);
    }
    if link.negated.is_some() || fights::ends_with_window(wave, link.host) {
        return Ok(None);
    }
    wave.emit(|| GameEvent::LinkResolving { link: number, host: link.host });
    Ok(Some(targets))
}
