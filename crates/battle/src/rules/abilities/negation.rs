//! Negating links.

use cardwave_runtime::{Entity, Field, Name};

use super::paid_stacks;
use super::uses::spend_use;
use crate::definition::Ruling;
use crate::rules::protection::{self, Harm};
use crate::rules::{Eval, Wave, grants, pending};
use crate::state::signal::Signal;
use crate::state::{ActionKind, GameEvent, Link, Negation, PendingAction};

#[cold]
pub(super) fn negate_if(wave: &mut Wave<'_>, is_nullified: fn(&mut Eval<'_>, Entity) -> bool) {
    let chain = &wave.world().chain;
    let place = chain.top();
    // Suppression never negates what nothing can answer, nor a card that is played secretly.
    let is_spared = |link: &Link| {
        let code = wave.content().ability(link.ability);
        code.is_unanswerable || (link.plays && code.is_immediate)
    };
    let Some(host) = chain
        .links
        .last()
        .filter(|link| link.negated.is_none() && link.outer.is_none() && !is_spared(link))
        .map(|link| link.host)
    else {
        return;
    };
    if wave.query(|eval| is_nullified(eval, host)) == Ok(true) {
        wave.world_mut().chain.links[place].negated = Some(Negation::Effect);
        wave.emit(|| GameEvent::LinkNegated { link: place + 1, host, negation: Negation::Effect });
    }
}

fn is_unanswerable(wave: &Wave<'_>, place: usize) -> bool {
    wave.world()
        .chain
        .links
        .get(place)
        .is_some_and(|link| wave.content().ability(link.ability).is_unanswerable)
}

/// Whether Protect guards the unit or card whose link this is, which must not have moved since.
pub(crate) fn is_protected(eval: &mut Eval<'_>, place: usize) -> bool {
    let state = eval.world();
    state.chain.links.get(place).is_some_and(|link| {
        state.moves_of(link.host) == link.host_moves
            && !protection::allows(eval, state.anchor(link.host), Harm::Negation, Name::NONE)
    })
}

/// Whether Suppress Abilities is negating a link's effect already.
pub(crate) fn is_suppressed(eval: &mut Eval<'_>, place: usize) -> bool {
    eval.world()
        .chain
        .links
        .get(place)
        .is_some_and(|link| link.outer.is_none() && grants::is_nullified(eval, link.host))
}

/// Offers a link's negation to its replacements, and returns the ticket. `None` if there are none to ask.
pub(crate) fn propose_negation(wave: &mut Wave<'_>, place: usize, negation: Negation) -> Option<u32> {
    let state = wave.world();
    let link = state.chain.links.get(place).filter(|link| link.can_be_negated(negation))?;
    if !wave.is_heard(Signal::BeforeNegation.channel()) || is_unanswerable(wave, place) {
        return None;
    }
    let about = state.context_of(link.host);
    let action =
        PendingAction::new(ActionKind::Negation(negation), wave.field(Field::Source), about.card, link.id);
    Some(pending::propose(wave, PendingAction { target: about.source, ..action }))
}

/// False if there is no such link, or it has been negated already.
pub(crate) fn negate(wave: &mut Wave<'_>, place: usize, negation: Negation) -> bool {
    if is_unanswerable(wave, place) {
        return false;
    }
    let Some(link) = wave.world_mut().chain.links.get_mut(place).filter(|link| link.can_be_negated(negation))
    else {
        return false;
    };
    link.negated = Some(negation);
    let link = *link;
    if negation == Negation::Activation && wave.content().ability(link.ability).is_oath && !link.is_copy {
        spend_use(wave, &link, -1);
        paid_stacks::take_back(wave, &link);
    }
    // Such a card only waits to be put away, so other links have lost it.
    if negation == Negation::Activation && link.plays && wave.content().follows(Ruling::CardsWaitForTheChain)
    {
        for target in wave.world_mut().chain.targets.iter_mut().filter(|it| it.entity == link.host) {
            target.lose();
        }
    }
    wave.emit(|| GameEvent::LinkNegated { link: place + 1, host: link.host, negation });
    true
}
