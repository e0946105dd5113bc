//! Why each event happened. Kept only in projects that ask, and only while a run could still read it.

use cardwave_runtime::{AsWord, Channel, Context, Entity, Field};
use serde::{Deserialize, Serialize};

use super::LinkStage;
use crate::arena::signal::{ARG_TICKET, Signal};
use crate::mechanics::{Eval, Wave};

cardwave_runtime::options! {
#[derive(Serialize, Deserialize)]
pub(crate) enum Reason { Rule = "rule", Effect = "effect", Cost = "cost", Battle = "battle" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cause {
    pub(crate) reason: Reason,
    /// The card, unit or status whose graph did it.
    pub(crate) effect: Entity,
    pub(crate) player: Entity,
    /// The card or unit that it happened to.
    subject: Entity,
    /// Shared by the events of one kind that one action raised.
    group: (u32, u16),
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Causes {
    all: Vec<Cause>,
    /// The step that last raised an event, and the number of its action.
    action: (u64, u32),
    actions: u32,
    /// Why each unit at 0 HP is, since its death may be settled later.
    downed: Vec<Cause>,
}

cardwave_runtime::clone_by_fields!(impl for Causes { action, actions; all, downed });

impl Causes {
    pub(crate) fn clear(&mut self) {
        self.all.clear();
        self.downed.clear();
        self.action = (0, 0);
        self.actions = 0;
    }
}

/// The number of the action that is running. One that was interrupted passes the number that it had.
pub(crate) fn action(wave: &mut Wave<'_>, earlier: Option<u32>) -> u32 {
    let step = wave.step_number();
    let causes = &mut wave.world_mut().causes;
    if let Some(earlier) = earlier {
        causes.action = (step, earlier);
    } else if causes.action.0 != step {
        causes.actions = causes.actions.wrapping_add(1);
        causes.action = (step, causes.actions);
    }
    causes.action.1
}

/// Notes an event's cause, and puts its place above the ticket in the context.
#[inline(never)]
pub(crate) fn note(wave: &mut Wave<'_>, channel: Channel, context: &mut Context) {
    use Signal::*;
    let of_cards = [CardPlayed, CardFinished, ZoneEntered, ZoneLeft, Drawn, BeforeMove].map(Signal::channel);
    let subject = if of_cards.contains(&channel) { context.card } else { Entity::from_word(context.args[0]) };
    let group = (action(wave, None), channel.0);
    let is_death = [Died, BeforeDeath].map(Signal::channel).contains(&channel);
    let earlier = wave.world().causes.downed.iter().find(|cause| is_death && cause.subject == subject);
    let cause = Cause { group, ..earlier.copied().unwrap_or_else(|| present(wave, subject)) };
    let all = &mut wave.world_mut().causes.all;
    if all.len() < cardwave_runtime::limits::LIST {
        all.push(cause);
        context.args[4] |= (all.len() as i64) << 32;
    }
}

/// Notes what brought down the units that have only just fallen.
pub(crate) fn note_downed(wave: &mut Wave<'_>) {
    let mut downed = std::mem::take(&mut wave.world_mut().causes.downed);
    downed.retain(|cause| wave.world().is_down(cause.subject));
    for &(unit, ..) in &wave.world().dying {
        if wave.world().is_down(unit) && downed.iter().all(|cause| cause.subject != unit) {
            downed.push(present(wave, unit));
        }
    }
    wave.world_mut().causes.downed = downed;
}

fn present(wave: &Wave<'_>, subject: Entity) -> Cause {
    let tables = wave.content();
    let arena = wave.world();
    let host = wave.field::<Entity>(Field::Host);
    let link = arena.chain.links.last();
    let is_battle = link.is_some_and(|link| {
        link.stage == LinkStage::Resolving && link.host == host && tables.ability(link.ability).is_battle
    });
    let reason = match () {
        () if host.is_none() => Reason::Rule,
        () if arena.chain.turn.is_paying => Reason::Cost,
        () if is_battle => Reason::Battle,
        () => Reason::Effect,
    };
    let player = if host.is_none() { arena.turn.active } else { arena.player_of(host) };
    Cause { reason, effect: arena.anchor(host), player, subject, group: (0, 0) }
}

/// Of the event that began the run.
pub(crate) fn cause(eval: &Eval<'_>) -> Option<Cause> {
    eval.world().causes.all.get(((eval.field::<i64>(ARG_TICKET) >> 32) as usize).checked_sub(1)?).copied()
}

pub(crate) fn group(eval: &mut Eval<'_>) -> cardwave_runtime::List {
    let all = &eval.world().causes.all;
    let own = cause(eval).map(|cause| cause.group);
    let subjects = all.iter().filter(|cause| Some(cause.group) == own).map(|cause| cause.subject);
    let mut last = None;
    eval.charge(all.len() as u64);
    eval.list_of(subjects.filter(|&subject| last.replace(subject) != Some(subject)))
}
