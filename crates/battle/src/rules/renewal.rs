//! A card that changes zone becomes a new object, in projects that say so.

use cardwave_runtime::{Entity, Field, Name};

use super::abilities::causes;
use super::lasting::Kept;
use super::{Eval, Wave, statuses};
use crate::definition::Ruling;
use crate::state::{BattleState, EntityData, Link, LinkStage, Property, args};
use crate::tables::NO_GRAPH;
use crate::tables::names::{DECK, FIELD, HAND, RESOLVING};

/// `bearer` is what it was attached to, if anything.
#[cold]
pub(super) fn renew(
    wave: &mut Wave<'_>,
    card: Entity,
    (from, to): (Name, Name),
    bearer: Entity,
    is_silent: bool,
) {
    // A card is the same from the hand, through being played, to the field.
    let is_being_played = to == RESOLVING || (from, to) == (RESOLVING, FIELD);
    let is_kept = matches!((from, to), (DECK, HAND) | (HAND, DECK))
        && wave.content().follows(Ruling::DrawnCardsStayTheSame);
    if from.is_none() || to.is_none() || from == to || is_being_played || is_kept {
        return;
    }
    // An effect can still find its own card where playing it has put it.
    if from != RESOLVING {
        let mut former = None;
        let mut former =
            |wave: &mut Wave<'_>| *former.get_or_insert_with(|| former_self(wave, card, from, bearer));
        let keeps_former = from == FIELD && wave.content().keeps_former_cards;
        if keeps_former && !is_silent {
            let former = former(wave);
            causes::note_former(wave, card, former);
        }
        if (keeps_former || !bearer.is_none()) && pays_for_own_ability(wave.world(), card) {
            let former = former(wave);
            if let Some(link) = wave.world_mut().chain.links.last_mut() {
                link.former_card = former;
            }
        }
        wave.replace_in_delayed(card, &mut former);
        hide_from_links(wave, card, from, former);
    }
    statuses::clear(wave, card, |_| true);
    // A card that has been transformed for this battle still holds what lasts of its deck entry.
    let entry = wave.world().entry_of(card).map(|entry| entry.graph);
    let graphs = [wave.world().entity(card).graph, entry.unwrap_or(NO_GRAPH)];
    let kept = graphs.map(|graph| {
        wave.query(|eval| Kept::of(eval, card, &eval.content().info(graph).lasting)).unwrap_or_default()
    });
    wave.reset_variables(card);
    let state = wave.world_mut();
    state.overrides.forget(card);
    state.chain.uses.retain(|uses| uses.user != card);
    for kept in kept {
        kept.give_to(wave, card);
    }
}

/// In the run of an Ability whose cost has moved its own card, that card as it was.
pub(crate) fn before_paying(eval: &Eval<'_>, card: Entity) -> Option<Entity> {
    let state = eval.world();
    let host: Entity = eval.field(Field::Host);
    let link = state.chain.links.last().filter(|link| link.host == host)?;
    let is_remembered = !link.former_card.is_none() && card == state.context_of(host).card;
    is_remembered.then_some(link.former_card)
}

fn pays_for_own_ability(state: &BattleState, card: Entity) -> bool {
    let is_its_own = |link: &Link| state.context_of(link.host).card == card;
    state.chain.links.last().is_some_and(|link| link.stage == LinkStage::Paying && is_its_own(link))
}

/// Links that have yet to resolve lose track of the card, also as the card of a unit whose going they are about.
fn hide_from_links(
    wave: &mut Wave<'_>,
    card: Entity,
    from: Name,
    mut former: impl FnMut(&mut Wave<'_>) -> Entity,
) {
    let subject = |wave: &mut Wave<'_>, link: &Link| {
        let unit =
            wave.query(|eval| eval.within_parked(link.ticket, |eval| eval.field::<Entity>(args::UNIT)));
        unit.ok().flatten().unwrap_or_default()
    };
    // An effect can still find a card that it has moved itself.
    let resolving =
        wave.world().chain.links.last().copied().filter(|link| link.stage == LinkStage::Resolving);
    let own_subject = resolving.map(|link| subject(wave, &link));
    for place in 0.. {
        let chain = &wave.world().chain;
        let Some(&link) = chain.links.iter().chain(&chain.triggers).nth(place) else { break };
        if !is_waiting(&link) {
            continue;
        }
        // One that the card has paid for goes on knowing it as it was then.
        if !link.former_card.is_none() && wave.world().context_of(link.host).card == card {
            wave.replace_in_parked(link.ticket, card, |_| link.former_card);
        }
        wave.replace_in_parked(link.ticket, card, &mut former);
        let unit = subject(wave, &link);
        let has_gone = wave.world().card_of(unit) == card && !wave.world().entity(unit).alive;
        if has_gone && from != FIELD && own_subject != Some(unit) {
            let former = former(wave);
            if let Some(unit) = wave.world_mut().unit_mut(unit) {
                unit.card = former;
            }
        }
    }
}

/// What waits to act on a unit will not find it, once it comes back as a new one.
pub(super) fn lose_track_of(wave: &mut Wave<'_>, unit: Entity) {
    wave.replace_in_delayed(unit, |_| Entity::NONE);
    for place in 0.. {
        let state = wave.world();
        let Some(&link) = state.chain.links.iter().chain(&state.chain.triggers).nth(place) else { break };
        // Its own links still need their source.
        if is_waiting(&link) && state.anchor(link.host) != unit {
            wave.replace_in_parked(link.ticket, unit, |_| Entity::NONE);
        }
    }
}

fn is_waiting(link: &Link) -> bool {
    link.outer.is_none() && matches!(link.stage, LinkStage::Waiting | LinkStage::Due | LinkStage::Ready)
}

/// A card that has gone, and reads as this one did.
fn former_self(wave: &mut Wave<'_>, card: Entity, from: Name, bearer: Entity) -> Entity {
    let former = likeness(wave, card, wave.world().entity(card).controller());
    remember_bearer(wave.world_mut(), former, bearer);
    if from == FIELD {
        remember_stacks(wave.world_mut(), card, former);
    }
    former
}

/// What a copy of a link has for its card.
pub(super) fn card_for_copy(wave: &mut Wave<'_>, original: &Link, player: Entity) -> Entity {
    if original.former_card.is_none() {
        return likeness(wave, original.host, player);
    }
    let card = likeness(wave, original.former_card, player);
    let bearer = wave.world().known_bearer_of(original.former_card);
    remember_bearer(wave.world_mut(), card, bearer);
    remember_stacks(wave.world_mut(), original.former_card, card);
    card
}

fn remember_bearer(state: &mut BattleState, former: Entity, bearer: Entity) {
    if !former.is_none() && !bearer.is_none() {
        state.overrides.set(bearer, Property::LastAttachment(former), 1);
    }
}

/// The copies are out of play, as the statuses of a dead unit are.
fn remember_stacks(state: &mut BattleState, card: Entity, former: Entity) {
    let mut status = state.entity(card).first_status;
    while !status.is_none() && !former.is_none() {
        let original = *state.entity(status);
        let mut copy = EntityData::new_status(original.graph, former, original.stacks());
        copy.alive = false;
        let Ok(copy) = state.create(copy) else { return };
        state.attach(copy, false);
        status = original.next_status;
    }
}

/// A card that has gone, with this one's stats, tags and variables, for any controller.
fn likeness(wave: &mut Wave<'_>, card: Entity, controller: Entity) -> Entity {
    let tables = wave.content();
    let state = wave.world_mut();
    let data = *state.entity(card);
    let mut former = EntityData::new_card(data.graph, controller, data.upgrades());
    former.alive = false;
    former.mark = state.parting_mark(tables, card);
    let Ok(former) = state.create(former) else { return Entity::NONE };
    state.overrides.inherit(card, former);
    wave.copy_variables(card, former);
    former
}
