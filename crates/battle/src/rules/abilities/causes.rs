//! Why each event happened. Kept only in projects that ask, and only while a run could still read it.

use cardwave_runtime::{Channel, Context, Entity, Field};

use crate::rules::{Eval, Wave};
use crate::state::signal::Signal;
use crate::state::{Cause, CauseGroup, Dying, LinkStage, Reason, args};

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
    let is_death = [Died, BeforeDeath].map(Signal::channel).contains(&channel);
    let earlier = wave.world().causes.downed.iter().find(|cause| is_death && cause.subject == subject);
    let cause = Cause { group, ..earlier.copied().unwrap_or_else(|| present(wave, subject)) };
    let all = &mut wave.world_mut().causes.all;
    if all.len() < cardwave_runtime::limits::LIST {
        all.push(cause);
        args::set_cause(context, all.len());
    }
}

/// Notes what brought down the units that have only just fallen.
pub(crate) fn note_downed(wave: &mut Wave<'_>) {
    let mut downed = std::mem::take(&mut wave.world_mut().causes.downed);
    downed.retain(|cause| wave.world().is_down(cause.subject));
    for &Dying { unit, .. } in &wave.world().dying {
        if wave.world().is_down(unit) && downed.iter().all(|cause| cause.subject != unit) {
            downed.push(present(wave, unit));
        }
    }
    wave.world_mut().causes.downed = downed;
}

fn present(wave: &Wave<'_>, subject: Entity) -> Cause {
    let tables = wave.content();
    let state = wave.world();
    let host = wave.field::<Entity>(Field::Host);
    let link = state.chain.links.last();
    let is_battle = link.is_some_and(|link| {
        link.stage == LinkStage::Resolving && link.host == host && tables.ability(link.ability).is_battle
    });
    let reason = if host.is_none() {
        Reason::Rule
    } else if state.chain.progress.is_paying {
        Reason::Cost
    } else if is_battle {
        Reason::Battle
    } else {
        Reason::Effect
    };
    let player = match state.stolen_link(host) {
        _ if host.is_none() => state.turn.active,
        Some(link) => link.player,
        None => state.controller_of(host),
    };
    Cause { reason, effect: state.anchor(host), player, subject, group: CauseGroup::default() }
}

/// Of the event that began the run.
pub(crate) fn cause(eval: &Eval<'_>) -> Option<Cause> {
    eval.world().causes.all.get(((eval.field::<i64>(args::TICKET) >> 32) as usize).checked_sub(1)?).copied()
}

pub(crate) fn group(eval: &mut Eval<'_>) -> cardwave_runtime::List {
    let all = &eval.world().causes.all;
    let own = cause(eval).map(|cause| cause.group);
    let subjects = all.iter().filter(|cause| Some(cause.group) == own).map(|cause| cause.subject);
    let mut last = None;
    eval.charge(all.len() as u64);
    eval.list_of(subjects.filter(|&subject| last.replace(subject) != Some(subject)))
}
