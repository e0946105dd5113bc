//! Marks the places where a graph can learn of a hidden card, so that a bot can forget what follows from them.

use cardwave_runtime::tooling::secrets::{self, KnownTo};
use cardwave_runtime::{Channel, Name, Type};

use super::Build;
use crate::definition::Visibility;
use crate::state::sight::Trace;
use crate::state::signal::Signal;
use crate::tables::names::{CARD, HAND, UNIT};

/// Who knows the cards in a zone, unless everyone does. `None` is any zone.
fn who_knows(node: &Build<'_>, zone: Option<Name>, is_own: bool) -> Option<KnownTo> {
    let rulebook = node.content();
    match zone.and_then(|zone| rulebook.zones.get(zone.index())).map(|zone| zone.seen_by) {
        Some(Visibility::Everyone) if !rulebook.conceals => None,
        Some(Visibility::Everyone | Visibility::Owner) if is_own => Some(KnownTo::Source),
        _ => Some(KnownTo::Nobody),
    }
}

/// For outputs that tell of the cards in a zone of the units on the input `owners`.
pub(super) fn mark_zone_outputs(node: &mut Build<'_>, ports: &[&str], zone: Option<Name>, owners: &str) {
    if let Some(known_to) = who_knows(node, zone, !node.is_given(owners)) {
        for port in ports {
            secrets::mark_output(node, port, known_to);
        }
    }
}

/// For a cost's picks, which may be its player's hidden cards.
pub(super) fn mark_picks(node: &mut Build<'_>, port: &str) {
    secrets::mark_output(node, port, KnownTo::Source);
}

/// For outputs that give cards which are in plain sight, unless they are face down or were played secretly.
pub(super) fn mark_open_outputs(node: &mut Build<'_>, ports: &[&str]) {
    for port in ports {
        if node.content().conceals {
            secrets::mark_output(node, port, KnownTo::Nobody);
        }
    }
}

/// For an action that leaves this trace on its `port`, unless those can only be units.
pub(super) fn mark_changer(node: &mut Build<'_>, port: &str, trace: Trace) {
    if may_reach_cards(node, port) {
        mark_trace(node, trace);
    }
}

/// For an action that applies a status. Triggers hear of its stacks even on a hidden card.
pub(super) fn mark_applier(node: &mut Build<'_>) {
    if may_reach_cards(node, "targets") {
        mark_trace(node, Trace::Changes);
        secrets::mark_emitter(node, Signal::StatusApplied.channel(), secrets::ANY_TOPIC);
    }
}

fn may_reach_cards(node: &mut Build<'_>, port: &str) -> bool {
    let is_unit = |ty: &Type| *ty.item() == UNIT;
    let from = node.wired_from(port);
    let are_units =
        from.is_some_and(|from| node.visit(&from.node, |it| is_unit(it.type_of(&from.port))) == Some(true));
    node.is_wired(port) && !are_units
}

/// For an action that makes cards in the zone `to`.
pub(super) fn mark_maker(node: &mut Build<'_>) {
    let zone = node.input::<Name>("to").as_constant();
    let is_own = !node.is_given("owner") && node.type_of("cards").item() != &CARD;
    match who_knows(node, zone, is_own) {
        Some(KnownTo::Source) => mark_trace(node, Trace::OwnNewCards),
        Some(KnownTo::Nobody) => mark_trace(node, Trace::NewCards),
        None => {}
    }
}

pub(super) fn mark_trace(node: &mut Build<'_>, trace: Trace) {
    secrets::mark_emitter(node, Trace::CHANNEL, trace as i64);
}

/// For an action whose amount these replacements hear of, though it may never be shown.
pub(super) fn mark_amount(node: &mut Build<'_>, signal: Signal) {
    if node.content().keeps_amounts {
        secrets::mark_emitter(node, signal.channel(), secrets::ANY_TOPIC);
    }
}

/// For outputs that tell a unit's intent. Its own side knows that.
pub(super) fn mark_intent_outputs(node: &mut Build<'_>, ports: &[&str], unit: &str) {
    let known_to = if node.is_given(unit) { KnownTo::Nobody } else { KnownTo::Source };
    for port in ports {
        if node.content().hides_intents {
            secrets::mark_output(node, port, known_to);
        }
    }
}

/// What a trigger hears of.
pub(super) struct Heard<'a> {
    pub(super) channel: Channel,
    /// The zone that its event is limited to.
    pub(super) zone: Option<Name>,
    /// Whether the event must be of its own side.
    pub(super) is_own: bool,
    /// Whether it must be of its own card.
    pub(super) is_about_itself: bool,
    pub(super) active_in: &'a [Name],
}

/// A run tells of the card that its event is about, and that its own card lies where it is active.
pub(super) fn mark_trigger(node: &mut Build<'_>, heard: &Heard<'_>) {
    let is_any_of = |signals: &[Signal]| signals.iter().any(|signal| signal.channel() == heard.channel);
    let of_event = if is_any_of(&[Signal::Drawn]) {
        who_knows(node, Some(HAND), heard.is_own)
    } else if is_any_of(&[Signal::ZoneEntered, Signal::ZoneLeft, Signal::BeforeMove]) {
        // A player sees their own cards move, even to and from a deck.
        who_knows(node, heard.zone, heard.is_own).map(|it| if heard.is_own { KnownTo::Source } else { it })
    } else if is_any_of(&[Signal::CardPlayed, Signal::CardFinished, Signal::Activate, Signal::Targeted]) {
        node.content().conceals.then_some(if heard.is_own { KnownTo::Source } else { KnownTo::Nobody })
    } else {
        None
    };
    let is_hidden = |&zone: &Name| who_knows(node, Some(zone), true).is_some();
    let of_amounts = [Signal::ModifyDealt, Signal::ModifyTaken, Signal::ModifyHealing, Signal::ModifyBlock];
    if is_any_of(&of_amounts)
        && !heard.is_about_itself
        && (heard.active_in.is_empty() || heard.active_in.iter().any(is_hidden))
    {
        let graph = node.graph();
        node.content_mut().modify_unseen.insert(graph);
    }
    let of_host = heard.active_in.iter().filter_map(|&zone| who_knows(node, Some(zone), true)).max();
    if let Some(known_to) = of_event.max(of_host) {
        secrets::mark_entry(node, known_to);
    }
}
