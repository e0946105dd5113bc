//! Why each event happened. Kept only in projects that ask, and only while a run could still read it.

use cardwave_runtime::{Channel, Context, Entity, Field};

use crate::definition::Ruling;
use crate::rules::{Eval, Rulebook, Wave};
use crate::state::signal::Signal;
use crate::state::{BattleState, Cause, CauseGroup, Dying, Link, LinkStage, Reason, args};
use crate::tables::names::FIELD;

/// The number of the action that is running. One that was interrupted passes the number that it had.
pub(crate) fn action(wave: &mut Wave<'_>, earlier: Option<u32>) -> u32 {
    let step = wave.step_number();
    let causes = &mut wave.world_mut().causes;
    if let Some(earlier) = earlier {
        causes.action = earlier;
    } else if causes.step != step {
        causes.actions = causes.actions.wrapping_add(1);
        causes.action = causes.actions;
    }
    causes.step = step;
    causes.action
}

/// Notes an event's cause, and puts its place above the ticket in the context.
#[inline(never)]
pub(crate) fn note(wave: &mut Wave<'_>, channel: Channel, context: &mut Context) {
    use Signal::{BeforeDeath, BeforeMove, CardFinished, CardPlayed, Died, Drawn, ZoneEntered, ZoneLeft};
    let of_cards = [CardPlayed, CardFinished, ZoneEntered, ZoneLeft, Drawn, BeforeMove].map(Signal::channel);
    let subject = if of_cards.contains(&channel) { context.card } else { args::unit_in(context) };
    let group = CauseGroup { action: action(wave, None), channel: channel.0 };
    let is_fall =
        [Died, BeforeDeath, BeforeMove, ZoneLeft, ZoneEntered].map(Signal::channel).contains(&channel);
    let earlier = wave.world().causes.downed.iter().find(|cause| is_fall && cause.subject == subject);
    let amount = if wave.content().totals_events { amount_of(channel, context) } else { 0 };
    let cause = Cause { group, amount, ..earlier.copied().unwrap_or_else(|| present(wave, subject)) };
    let all = &mut wave.world_mut().causes.all;
    if all.len() < cardwave_runtime::limits::LIST {
        all.push(cause);
        args::set_cause(context, all.len());
    }
}

/// A blow counts in full, and not only as far as its target's HP went.
fn amount_of(channel: Channel, context: &Context) -> i64 {
    let is_blow = [Signal::DamageDealt, Signal::Attacked].map(Signal::channel).contains(&channel);
    if is_blow { args::whole_blow_in(context) } else { args::amount_in(context) }
}

/// Notes what brought down the units that have only just fallen.
pub(crate) fn note_downed(wave: &mut Wave<'_>) {
    let mut downed = std::mem::take(&mut wave.world_mut().causes.downed);
    downed.retain(|cause| wave.world().unit(cause.subject).is_none() || wave.world().is_down(cause.subject));
    for &Dying { unit, .. } in &wave.world().dying {
        if wave.world().is_down(unit) && downed.iter().all(|cause| cause.subject != unit) {
            downed.push(present(wave, unit));
        }
    }
    wave.world_mut().causes.downed = downed;
}

/// Notes that a card is about to move because the running action has destroyed it.
pub(crate) fn note_destroyed(wave: &mut Wave<'_>, card: Entity) {
    if wave.content().keeps_causes {
        let cause = Cause { is_destruction: true, ..present(wave, card) };
        wave.world_mut().causes.downed.push(cause);
    }
}

/// The same for the card of a unit that has died.
pub(crate) fn note_fallen_card(wave: &mut Wave<'_>, unit: Entity) {
    let state = wave.world();
    let card = state.card_of(unit);
    if state.entity(card).zone != FIELD {
        return;
    }
    // Without this ruling the card follows its unit as a matter of the rules.
    let shares_cause = wave.content().follows(Ruling::AnyMoveCanBeReplaced);
    let of_death = state.causes.downed.iter().find(|cause| shares_cause && cause.subject == unit);
    let cause = of_death.copied().unwrap_or_else(|| present(wave, card));
    wave.world_mut().causes.downed.push(Cause { subject: card, is_destruction: true, ..cause });
}

/// Notes how a card was before the move that is about to be announced.
pub(crate) fn note_former(wave: &mut Wave<'_>, card: Entity, former: Entity) {
    let cause = Cause { former, ..present(wave, card) };
    let noted = &mut wave.world_mut().causes.downed;
    match noted.iter_mut().find(|cause| cause.subject == card) {
        Some(known) => known.former = former,
        None => noted.push(cause),
    }
}

/// Call it once a card's move has been announced, or has come to nothing.
#[inline]
pub(crate) fn forget_card(state: &mut BattleState, card: Entity) {
    if !state.causes.downed.is_empty() {
        state.causes.downed.retain(|cause| cause.subject != card);
    }
}

/// What brought a unit down or destroyed a card, or else the running action.
pub(crate) fn of_fall_or_action(wave: &Wave<'_>, subject: Entity) -> Cause {
    let earlier = wave.world().causes.downed.iter().find(|cause| cause.subject == subject);
    earlier.copied().unwrap_or_else(|| present(wave, subject))
}

pub(crate) fn present(wave: &Wave<'_>, subject: Entity) -> Cause {
    of_graph(wave.world(), wave.content(), wave.field(Field::Host), subject)
}

/// The cause of whatever the graph of `host` does now.
pub(crate) fn of_graph(state: &BattleState, tables: &Rulebook, host: Entity, subject: Entity) -> Cause {
    let link = state.chain.links.last();
    let is_battle = link.is_some_and(|link| {
        link.stage == LinkStage::Resolving && link.host == host && tables.ability(link.ability).is_battle
    });
    let reason = if host.is_none() {
        Reason::Rule
    } else if state.chain.progress.is_paying {
        let is_effect = link.is_some_and(|link| tables.ability(link.ability).pays_by_effect);
        if is_effect { Reason::Effect } else { Reason::Cost }
    } else if is_battle {
        Reason::Battle
    } else {
        Reason::Effect
    };
    let is_at_work = |link: &&Link| {
        state.chain.progress.is_paying || (link.stage == LinkStage::Resolving && link.host == host)
    };
    let player = match state.stolen_link(host) {
        _ if host.is_none() => state.turn.active,
        Some(link) => link.player,
        None => state.controller_of(host),
    };
    Cause {
        reason,
        effect: state.anchor(host),
        player,
        ability: link.filter(is_at_work).map(|link| link.ability),
        subject,
        is_destruction: false,
        former: Entity::NONE,
        amount: 0,
        group: CauseGroup::default(),
    }
}

/// Of the event that began the run.
pub(crate) fn cause(eval: &Eval<'_>) -> Option<Cause> {
    eval.world().causes.all.get(own_place(eval)?).copied()
}

fn own_place(eval: &Eval<'_>) -> Option<usize> {
    ((eval.field::<i64>(args::TICKET) >> 32) as usize).checked_sub(1)
}

/// Whether that event is the first of its group.
pub(crate) fn is_first(eval: &mut Eval<'_>) -> bool {
    let all = &eval.world().causes.all;
    eval.charge(all.len() as u64);
    cause(eval).is_some_and(|own| all.iter().position(|cause| cause.group == own.group) == own_place(eval))
}

/// The events of its group that are about the same unit or card, each with its place.
fn of_same_subject<'a>(eval: &mut Eval<'a>) -> impl Iterator<Item = (usize, &'a Cause)> + use<'a> {
    let all = &eval.world().causes.all;
    eval.charge(all.len() as u64);
    let own = cause(eval).map(|own| (own.group, own.subject));
    all.iter().enumerate().filter(move |(_, cause)| Some((cause.group, cause.subject)) == own)
}

pub(crate) fn is_first_for_subject(eval: &mut Eval<'_>) -> bool {
    of_same_subject(eval).next().is_some_and(|(place, _)| Some(place) == own_place(eval))
}

pub(crate) fn total(eval: &mut Eval<'_>) -> i64 {
    of_same_subject(eval).fold(0, |total, (_, cause)| total.saturating_add(cause.amount))
}

pub(crate) fn group(eval: &mut Eval<'_>) -> cardwave_runtime::List {
    let all = &eval.world().causes.all;
    let own = cause(eval).map(|cause| cause.group);
    let subjects = all.iter().filter(|cause| Some(cause.group) == own).map(|cause| cause.subject);
    let mut last = None;
    eval.charge(all.len() as u64);
    eval.list_of(subjects.filter(|&subject| last.replace(subject) != Some(subject)))
}
