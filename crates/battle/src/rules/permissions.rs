//! Whether a card may be played, and at whom. Asking changes nothing.

use cardwave_runtime::{AsWord, Context, Entity, Text, World};

use super::abilities::{Obstacle, legality};
use super::{Eval, allowances, stats};
use crate::definition::{Cost, DefinitionKind, Target};
use crate::state::args::{self, Args};
use crate::state::signal::{Signal, context};
use crate::tables::AbilityId;

/// Why a play is not allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Denial {
    Unplayable,
    Energy { cost: i64, have: i64 },
    Forbidden(Objection),
    NoTargets,
    BadTarget,
    Ability(Obstacle),
}

/// A permission that says no.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Objection {
    /// The entity whose graph holds it, or none for the rules.
    pub(crate) by: Entity,
    reason: Text,
}

impl Objection {
    /// What the player is told.
    pub(crate) fn text(self, eval: &Eval<'_>) -> String {
        let reason = eval.string(self.reason);
        if !reason.is_empty() {
            return reason;
        }
        let title =
            eval.world().graph_of(self.by).map_or("a rule", |graph| &eval.content().info(graph).title);
        format!("{title} forbids it")
    }
}

impl From<Obstacle> for Denial {
    fn from(obstacle: Obstacle) -> Self {
        Self::Ability(obstacle)
    }
}

/// The oldest objection on a permission's channel.
#[inline(always)]
fn objection(
    eval: &mut Eval<'_>,
    signal: Signal,
    unit: Entity,
    other: Entity,
    card: Entity,
) -> Result<(), Objection> {
    if eval.is_heard(signal.channel()) { ask(eval, signal, &context(unit, other, card, ())) } else { Ok(()) }
}

cardwave_runtime::options! {
    /// How an ability is started.
    pub(crate) enum Way { Played = "played", Activated = "activated", Triggered = "triggered" }
}

#[inline]
pub(crate) fn may_activate(
    eval: &mut Eval<'_>,
    host: Entity,
    ability: AbilityId,
    way: Way,
) -> Result<(), Objection> {
    if !eval.is_heard(Signal::ForbidActivate.channel()) {
        return Ok(());
    }
    let mut about = eval.world().context_of(host);
    args::Attempt { ability: ability.0.into(), way: way as i64 }.store(&mut about);
    ask(eval, Signal::ForbidActivate, &about)
}

/// Whether a card is played through Abilities, and Forbid Activating stops them all.
#[inline]
pub(crate) fn has_no_way_left(eval: &mut Eval<'_>, card: Entity) -> bool {
    if !eval.is_heard(Signal::ForbidActivate.channel()) {
        return false;
    }
    let mut ways = eval.content().played_abilities(eval.world().entity(card).graph).peekable();
    ways.peek().is_some() && ways.all(|ability| may_activate(eval, card, ability, Way::Played).is_err())
}

#[inline(always)]
fn ask(eval: &mut Eval<'_>, signal: Signal, about: &Context) -> Result<(), Objection> {
    ask_among(eval, signal, [about.source, about.card], about)
}

/// `subjects` are the unit and the card that a node's `self` can mean.
#[inline(never)]
fn ask_among(
    eval: &mut Eval<'_>,
    signal: Signal,
    subjects: [Entity; 2],
    about: &Context,
) -> Result<(), Objection> {
    let mut oldest: Option<Objection> = None;
    eval.ask(signal.channel(), subjects, about, |answer| {
        if oldest.is_none_or(|oldest| answer.host < oldest.by) {
            oldest = Some(Objection { by: answer.host, reason: answer.value() });
        }
    });
    oldest.map_or(Ok(()), Err)
}

#[inline]
pub(crate) fn may_draw(eval: &mut Eval<'_>, unit: Entity) -> Result<(), Objection> {
    objection(eval, Signal::ForbidDraw, unit, Entity::NONE, Entity::NONE)
}

pub(crate) fn may_see_intent(eval: &mut Eval<'_>, unit: Entity) -> Result<(), Objection> {
    objection(eval, Signal::HideIntent, unit, Entity::NONE, Entity::NONE)
}

#[inline(always)]
pub(crate) fn target_kind(eval: &Eval<'_>, card: Entity) -> Target {
    let data = eval.world().entity(card);
    eval.content().info(data.graph).card.targets[usize::from(data.upgrades() > 0)]
}

/// The units that a card's kind of target covers, before permissions.
#[inline(always)]
pub(crate) fn in_range<'a>(eval: &Eval<'a>, card: Entity) -> [&'a [Entity]; 2] {
    let state = eval.world();
    let lines = || {
        let own = state.side(card);
        (&state.lines[own as usize][..], &state.lines[own.other() as usize][..])
    };
    match target_kind(eval, card) {
        Target::None => [&[], &[]],
        Target::Enemy => [lines().1, &[]],
        Target::Ally => [lines().0, &[]],
        Target::AnyUnit => [lines().1, lines().0],
    }
}

#[inline(always)]
pub(crate) fn may_aim(eval: &mut Eval<'_>, card: Entity, target: Entity) -> Result<(), Objection> {
    may_aim_with(eval, card, None, target)
}

/// The same for one of the abilities of a card, unit or status.
#[inline(always)]
pub(crate) fn may_aim_with(
    eval: &mut Eval<'_>,
    host: Entity,
    ability: Option<AbilityId>,
    target: Entity,
) -> Result<(), Objection> {
    if !eval.is_heard(Signal::ForbidTarget.channel()) {
        return Ok(());
    }
    ask_about_target(eval, host, ability, target)
}

#[inline(never)]
fn ask_about_target(
    eval: &mut Eval<'_>,
    host: Entity,
    ability: Option<AbilityId>,
    target: Entity,
) -> Result<(), Objection> {
    let state = eval.world();
    let ability = ability.map_or(-1, |ability| ability.0.into());
    let about = |unit, with_cards| {
        context(unit, state.unit_of(host), host, args::Aiming { ability, with_cards, subject: target })
    };
    let is_unit = state.unit(target).is_some();
    if is_unit {
        ask(eval, Signal::ForbidTarget, &about(target, false))?;
    }
    if !eval.content().guards_cards || !(is_unit || state.entity(target).kind == DefinitionKind::Card) {
        return Ok(());
    }
    let summon = state.summon_of(target);
    let Context { source: unit, card, .. } = state.context_of(if summon.is_none() { target } else { summon });
    ask_among(eval, Signal::ForbidTarget, [unit, card], &about(unit, true))
}

#[inline]
pub(crate) fn targets<'e, 'a>(
    eval: &'e mut Eval<'a>,
    card: Entity,
) -> impl Iterator<Item = Entity> + use<'e, 'a> {
    in_range(eval, card)
        .into_iter()
        .flatten()
        .copied()
        .filter(move |&target| may_aim(eval, card, target).is_ok())
}

#[inline(always)]
pub(crate) fn check_target(eval: &mut Eval<'_>, card: Entity, target: Entity) -> Result<(), Denial> {
    if !in_range(eval, card).iter().any(|line| line.contains(&target)) {
        return Err(Denial::BadTarget);
    }
    may_aim(eval, card, target).map_err(Denial::Forbidden)
}

/// Whether no permission forbids playing a card.
#[inline(always)]
pub(crate) fn may_play(eval: &mut Eval<'_>, card: Entity) -> Result<(), Denial> {
    if !eval.is_heard(Signal::ForbidPlay.channel()) || !may_be_forbidden(eval, card) {
        return Ok(());
    }
    let controller = eval.world().entity(card).controller();
    objection(eval, Signal::ForbidPlay, controller, Entity::NONE, card).map_err(Denial::Forbidden)
}

/// False if each Forbid Playing node is for a tag that the card lacks.
#[inline(always)]
fn may_be_forbidden(eval: &Eval<'_>, card: Entity) -> bool {
    let rulebook = eval.content();
    rulebook.forbids_any_card
        || eval.is_heard(Signal::ModifyTag.channel())
        || eval.world().may_have_any_tag(rulebook, card, rulebook.forbidden_tags)
}

/// Everything but where the card is, whose turn it is, and which target was picked.
#[inline(always)]
pub(crate) fn check_card(eval: &mut Eval<'_>, card: Entity, free: bool) -> Result<(), Denial> {
    let controller = eval.world().entity(card).controller();
    let have = eval.world().unit(controller).map_or(0, |unit| unit.energy);
    match stats::cost(eval, card) {
        Cost::Unplayable => return Err(Denial::Unplayable),
        Cost::Energy(cost) if cost > have && !free => return Err(Denial::Energy { cost, have }),
        _ => {}
    }
    may_play(eval, card)?;
    let has_target = |eval: &mut Eval<'_>| match eval.is_heard(Signal::ForbidTarget.channel()) {
        true => targets(eval, card).next().is_some(),
        // A battle goes on only while both sides stand, unless one sits out.
        false => {
            (eval.world().turn.outcome.is_none() && eval.world().bonds.is_empty())
                || in_range(eval, card).iter().any(|line| !line.is_empty())
        }
    };
    if target_kind(eval, card) != Target::None && !has_target(eval) {
        return Err(Denial::NoTargets);
    }
    Ok(())
}

/// For a card in the hand that is played through an Ability: the first that is legal.
#[inline(always)]
pub(crate) fn check_play(eval: &mut Eval<'_>, card: Entity) -> Result<Option<AbilityId>, Denial> {
    if eval.content().info(eval.world().entity(card).graph).abilities.is_empty() {
        return check_card(eval, card, false).map(|()| None);
    }
    check_abilities(eval, card)
}

#[inline(never)]
fn check_abilities(eval: &mut Eval<'_>, card: Entity) -> Result<Option<AbilityId>, Denial> {
    let data = eval.world().entity(card);
    let mut refusal = None;
    let is_at_hand = allowances::is_at_hand(eval, card);
    for ability in eval.content().played_abilities(data.graph).filter(|_| is_at_hand) {
        match legality::of_activation(eval, ability, card) {
            Ok(()) => return Ok(Some(ability)),
            Err(denial) => refusal = refusal.or(Some(denial)),
        }
    }
    refusal.map_or_else(|| check_card(eval, card, false).map(|()| None), Err)
}

/// Whether a card's owner could play it, wherever it lies, as another graph asks.
pub(crate) fn could_play(eval: &mut Eval<'_>, card: Entity) -> bool {
    let rulebook = eval.content();
    let graph = eval.world().entity(card).graph;
    let is_legal = |eval: &mut Eval<'_>| check_play(eval, card).is_ok() && !has_no_way_left(eval, card);
    // A permission that asks this about the card being judged is told yes, and does not recurse.
    let asked = eval.unless_asking(!(card.to_word() as u64), |eval| {
        match rulebook.played_abilities(graph).map(|id| rulebook.ability(id).inputs()).sum() {
            0 => is_legal(eval),
            inputs => eval.reach_into(graph, inputs, is_legal).unwrap_or(false),
        }
    });
    eval.world().entity(card).alive && asked.unwrap_or(true)
}
