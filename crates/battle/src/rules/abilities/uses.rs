//! Spending the uses of limited abilities, and giving them back.

use cardwave_runtime::{Entity, Name};

use super::code::{Sharing, Span};
use super::legality;
use crate::rules::Wave;
use crate::state::{Link, Uses};

pub(super) fn spend_use(wave: &mut Wave<'_>, link: &Link, by: i64) {
    let code = wave.content().ability(link.ability);
    let chain = &mut wave.world_mut().chain;
    if let Some(spent) = legality::uses_of(chain, code, link.host, link.player) {
        chain.uses.retain(|uses| uses.ability != spent.ability || uses.user != spent.user);
        chain.uses.push(Uses { count: spent.count.saturating_add(by).max(0), ..spent });
    }
}

/// Gives back the uses that are counted over this span.
#[inline]
pub(crate) fn renew_uses(wave: &mut Wave<'_>, span: Span) {
    if wave.world().chain.uses.is_empty() {
        return;
    }
    let tables = wave.content();
    wave.world_mut()
        .chain
        .uses
        .retain(|uses| tables.ability(uses.ability).limit.is_some_and(|limit| limit.span != span));
}

/// Gives back the uses of one graph's abilities: those with one of these categories, or with none given, all.
pub(crate) fn restore_uses(wave: &mut Wave<'_>, host: Entity, categories: &[Name]) {
    let tables = wave.content();
    let state = wave.world_mut();
    let graph = state.entity(host).graph;
    let users = [host, state.controller_of(host)];
    state.chain.uses.retain(|uses| {
        let code = tables.ability(uses.ability);
        let is_by_name = code.limit.is_some_and(|limit| limit.sharing == Sharing::Name);
        let sharers = tables.info(graph).abilities.iter().map(|&ability| tables.ability(ability));
        let mut sharers =
            sharers.filter(|other| other.limit.is_some_and(|limit| limit.counter == uses.ability));
        let is_its_own = sharers.clone().next().is_some() && uses.user == users[usize::from(is_by_name)];
        let is_wanted = categories.is_empty() || sharers.any(|sharer| sharer.has_category(categories));
        !(is_its_own && is_wanted)
    });
}
