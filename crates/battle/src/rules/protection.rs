//! Units and cards that actions pass over.

use cardwave_runtime::{Answer, Entity, Field, Name, Options};

use super::abilities::causes;
use super::abilities::code::Sacrifice;
use super::{Eval, Wave, grants};
use crate::definition::DefinitionKind;
use crate::state::signal::{Signal, context};
use crate::state::{ActionKind, BattleState, Cause, PendingAction, Reason, args};
use crate::tables::AbilityId;

cardwave_runtime::options! {
    /// What an action does to its target.
    pub(crate) enum Harm {
        Destroy = "destroy",
        Anything = "anything",
        Damage = "damage",
        Healing = "healing",
        Statuses = "statuses",
        Stats = "stats",
        GainingTag = "gaining_tag",
        LosingTag = "losing_tag",
        Moves = "moves",
        Summoning = "summoning",
        Control = "control",
        Transforming = "transforming",
        Modifiers = "modifiers",
        Negation = "negation",
        Sacrifice = "sacrifice",
    }
}

cardwave_runtime::options! {
    /// Whose actions are kept off.
    pub(crate) enum Doer {
        Any = "any",
        Effect = "effect",
        OtherEffect = "other_effect",
        EnemyEffect = "enemy_effect",
        Battle = "battle",
        Rule = "rule",
    }
}

/// Keeps this question apart from those about stats, tags and suppression.
const MODIFIER_QUESTION: u64 = 1 << 58;

/// What one Protect node keeps off.
#[derive(Clone, Copy)]
pub(crate) struct Protection {
    pub(crate) from: Harm,
    pub(crate) by: Doer,
}

impl Protection {
    /// As the detail of an answer.
    pub(crate) fn detail(self) -> u32 {
        (self.from as usize * Doer::ALL.len() + self.by as usize) as u32
    }

    pub(super) fn of(answer: &Answer) -> Self {
        let detail = answer.detail as usize;
        Self { from: Harm::ALL[detail / Doer::ALL.len()], by: Doer::ALL[detail % Doer::ALL.len()] }
    }

    fn covers(self, state: &BattleState, harm: Harm, cause: &Cause) -> bool {
        let is_effect = cause.reason == Reason::Effect;
        let is_by_them = match self.by {
            Doer::Any => true,
            Doer::Effect => is_effect,
            Doer::OtherEffect => is_effect && !state.are_one(cause.effect, cause.subject),
            Doer::EnemyEffect => is_effect && state.side(cause.player) != state.side(cause.subject),
            Doer::Battle => cause.reason == Reason::Battle,
            Doer::Rule => cause.reason == Reason::Rule,
        };
        // A player who is safe from everything can still summon.
        let is_for_player = harm == Harm::Summoning && state.unit(cause.subject).is_some();
        is_by_them
            && (self.from == harm
                || (self.from == Harm::Anything && !is_for_player && harm != Harm::Sacrifice))
    }
}

/// Whether the running action may do this to a unit or card. `tag` is the one gained or lost, or the zone that a card is bound for, if any.
#[inline]
pub(crate) fn allows(eval: &mut Eval<'_>, subject: Entity, harm: Harm, tag: Name) -> bool {
    if !eval.is_heard(Signal::Protect.channel()) {
        return true;
    }
    let cause = causes::of_graph(eval.world(), eval.content(), eval.field(Field::Host), subject);
    !is_protected(eval, harm, tag, &cause)
}

/// Whether the running action may summon a card, or a token if that is none, for a player.
pub(crate) fn allows_summoning(eval: &mut Eval<'_>, card: Entity, player: Entity) -> bool {
    (card.is_none() || allows(eval, card, Harm::Summoning, Name::NONE))
        && allows(eval, player, Harm::Summoning, Name::NONE)
}

/// The same for an ability that has yet to run, if one is given.
pub(crate) fn would_allow_summoning(
    eval: &mut Eval<'_>,
    card: Entity,
    player: Entity,
    ability: Option<AbilityId>,
) -> bool {
    [card, player].into_iter().all(|subject| {
        let cause = causes::of_graph(eval.world(), eval.content(), eval.field(Field::Host), subject);
        !is_protected(
            eval,
            Harm::Summoning,
            Name::NONE,
            &Cause { ability: ability.or(cause.ability), ..cause },
        )
    })
}

/// As [`allows`], for a cost of the running graph.
#[inline(always)]
pub(crate) fn allows_paying(eval: &mut Eval<'_>, subject: Entity, harm: Harm, tag: Name) -> bool {
    if !eval.is_heard(Signal::Protect.channel()) {
        return true;
    }
    let cause = causes::of_graph(eval.world(), eval.content(), eval.field(Field::Host), subject);
    !is_protected(eval, harm, tag, &Cause { reason: Reason::Cost, ..cause })
}

/// Whether a Cost: Destroy may take a unit or card.
#[inline(always)]
pub(crate) fn allows_sacrifice(eval: &mut Eval<'_>, subject: Entity, sacrifice: Sacrifice) -> bool {
    if !eval.is_heard(Signal::Protect.channel()) {
        return true;
    }
    let cause = causes::of_graph(eval.world(), eval.content(), eval.field(Field::Host), subject);
    let cause = Cause { reason: Reason::Effect, ability: Some(sacrifice.ability), ..cause };
    let is_by_effect = eval.content().ability(sacrifice.ability).pays_by_effect;
    let harm = if sacrifice.kills { Harm::Destroy } else { Harm::Moves };
    let is_kept = is_protected(eval, Harm::Sacrifice, Name::NONE, &cause)
        || (is_by_effect && is_protected(eval, harm, Name::NONE, &cause));
    !is_kept
}

/// Whether the modifier that is being asked may apply to a unit or card.
#[inline]
pub(crate) fn allows_modifying(eval: &mut Eval<'_>, subject: Entity, suppresses: bool) -> bool {
    if !eval.is_heard(Signal::Protect.channel()) {
        return true;
    }
    let host: Entity = eval.field(Field::Host);
    let reason = if host.is_none() { Reason::Rule } else { Reason::Effect };
    let cause = Cause { reason, ..causes::of_graph(eval.world(), eval.content(), host, subject) };
    // Two must not ask each other without end. What a Protect node reads has all its modifiers, but while it is
    // being asked about one Suppress node, no other switches it off.
    let key = MODIFIER_QUESTION | u64::from(suppresses);
    let answer = eval.unless_asking(key, |eval| is_protected(eval, Harm::Modifiers, Name::NONE, &cause));
    !answer.unwrap_or(suppresses)
}

/// By its node's setting, or by a Forbid Preventing for the unit that it is aimed at now.
#[inline]
pub(crate) fn is_unstoppable(wave: &mut Wave<'_>, action: &PendingAction) -> bool {
    let may_be_forced =
        wave.content().forbids_preventing && matches!(action.action_kind, ActionKind::Damage(_));
    action.is_unstoppable || (may_be_forced && wave.query(|eval| is_forced(eval, action)) == Ok(true))
}

#[cold]
fn is_forced(eval: &mut Eval<'_>, blow: &PendingAction) -> bool {
    let ActionKind::Damage(kind) = blow.action_kind else { return false };
    let about = context(blow.target, blow.source, blow.card, args::Damage { amount: blow.amount, kind });
    let mut is_forced = false;
    eval.ask(Signal::ForbidPreventing.channel(), [blow.target, Entity::NONE], &about, |_| is_forced = true);
    is_forced
}

/// For the actions that reach all their targets at once.
pub(crate) fn of_action(kind: ActionKind) -> Harm {
    match kind {
        ActionKind::Damage(_) => Harm::Damage,
        ActionKind::Heal => Harm::Healing,
        ActionKind::Status => Harm::Statuses,
        _ => Harm::Stats,
    }
}

pub(crate) fn of_tagging(has: bool) -> Harm {
    if has { Harm::GainingTag } else { Harm::LosingTag }
}

#[inline(never)]
fn is_protected(eval: &mut Eval<'_>, harm: Harm, tag: Name, cause: &Cause) -> bool {
    let state = eval.world();
    if state.entity(cause.subject).kind == DefinitionKind::Status {
        return false;
    }
    let mut is_protected = false;
    // A card is protected along with its unit.
    for subject in [cause.subject, state.summon_of(cause.subject)] {
        if subject.is_none() {
            continue;
        }
        let ability = cause.ability.map_or(-1, |ability| ability.0.into());
        let threat = args::Threat { effect: cause.effect, ability, subject };
        grants::ask(eval, Signal::Protect, subject, cause.player, threat, |answer| {
            let only_tag = answer.value::<Name>();
            let is_its_tag = only_tag.is_none() || only_tag == tag;
            is_protected |= is_its_tag && Protection::of(&answer).covers(state, harm, cause);
        });
    }
    is_protected
}
