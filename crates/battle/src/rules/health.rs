//! Damage, healing and block, once modifiers and replacements have had their say.

use cardwave_runtime::Entity;

use super::{Wave, deaths};
use crate::definition::Ruling;
use crate::state::signal::{Signal, context};
use crate::state::{ActionKind, DamageKind, GameEvent, PendingAction, Tally, args};

/// What one hit did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HitResult {
    pub(crate) lost: i64,
    pub(crate) blocked: i64,
    pub(crate) killed: bool,
}

#[inline(always)]
pub(crate) fn hit(
    wave: &mut Wave<'_>,
    &PendingAction { source, target, card, amount, .. }: &PendingAction,
    kind: DamageKind,
) -> HitResult {
    let modified = if wave.is_heard(Signal::ModifyHpLoss.channel()) {
        modified_loss(
            &mut wave.reborrow(),
            PendingAction { target, ..PendingAction::new(ActionKind::Damage(kind), source, card, amount) },
            kind,
        )
    } else {
        None
    };
    let state = wave.world_mut();
    let Some(unit) = state.unit_mut(target) else { return HitResult::default() };
    let amount = amount.max(0);
    let blocked = if kind == DamageKind::HpLoss { 0 } else { amount.min(unit.block) };
    let unblocked = modified.unwrap_or(amount - blocked);
    let lost = unblocked.min(unit.hp);
    unit.block -= blocked;
    unit.hp -= lost;
    let killed = lost > 0 && unit.hp == 0;
    if kind == DamageKind::Attack {
        unit.tallies.add(Tally::Attacked, amount);
    }
    if lost > 0 {
        unit.tallies.add(Tally::HpLost, lost);
    }
    if unit.hp == 0 {
        std::hint::cold_path();
        if killed {
            deaths::note_if_dying(state, target, source, card);
        }
        if wave.content().follows(Ruling::ExcessDamageCounts) {
            deaths::add_excess(wave.world_mut(), target, unblocked - lost);
        }
    }
    wave.emit(move || GameEvent::Damaged { source, target, kind, amount, blocked, lost });
    if kind == DamageKind::Attack {
        wave.world_mut().tally(source, Tally::Attacks, lost);
    }
    if wave.is_any_heard([Signal::Attacked, Signal::HpLost, Signal::DamageDealt].map(Signal::channel)) {
        raise_hit(wave.reborrow(), [source, target, card], args::Hit { lost, kind, amount });
    }
    HitResult { lost, blocked, killed }
}

#[inline(never)]
fn raise_hit(mut wave: Wave<'_>, [source, target, card]: [Entity; 3], hit: args::Hit) {
    if hit.kind == DamageKind::Attack {
        wave.raise(Signal::Attacked.channel(), [target, Entity::NONE], || context(target, source, card, hit));
    }
    if hit.lost > 0 {
        wave.raise(Signal::HpLost.channel(), [target, Entity::NONE], || context(target, source, card, hit));
    }
    wave.raise(Signal::DamageDealt.channel(), [source, card], || context(source, target, card, hit));
}

/// What gets past block, after its modifiers. `None` if nothing does.
#[cold]
fn modified_loss(
    wave: &mut Wave<'_>,
    PendingAction { source, target, card, amount, .. }: PendingAction,
    kind: DamageKind,
) -> Option<i64> {
    let block = if kind == DamageKind::HpLoss { 0 } else { wave.world().unit(target)?.block };
    let base = Some(amount.saturating_sub(block)).filter(|&base| base > 0)?;
    let about = context(target, source, card, args::Damage { amount: base, kind });
    wave.query(|eval| {
        super::modifiers::modified(eval, base, Signal::ModifyHpLoss, [target, Entity::NONE], &about).max(0)
    })
    .ok()
}

/// Returns the HP gained.
pub(crate) fn heal(
    wave: &mut Wave<'_>,
    &PendingAction { source, target, card, amount, .. }: &PendingAction,
) -> i64 {
    if wave.world().is_destroyed(target) {
        return 0;
    }
    let state = wave.world_mut();
    // Damage beyond 0 HP is healed first.
    let excess = deaths::take_excess(state, target);
    let amount = amount.max(0) - excess;
    deaths::add_excess(state, target, (-amount).max(0));
    let Some(unit) = state.unit_mut(target) else { return 0 };
    let amount = amount.min(unit.full_hp - unit.hp).max(0);
    unit.hp += amount;
    if amount > 0 {
        wave.world_mut().tally(target, Tally::Healed, amount);
        wave.emit(move || GameEvent::Healed { target, amount });
        wave.raise(Signal::Healed.channel(), [target, Entity::NONE], || {
            context(target, source, card, args::Gain { amount })
        });
    }
    amount
}

/// Returns the block gained.
#[inline(always)]
pub(crate) fn gain_block(
    wave: &mut Wave<'_>,
    &PendingAction { source, target, card, amount, .. }: &PendingAction,
) -> i64 {
    let Some(unit) = wave.world_mut().unit_mut(target).filter(|_| amount > 0) else { return 0 };
    unit.block = cardwave_runtime::sum(unit.block, amount);
    unit.tallies.add(Tally::BlockGained, amount);
    wave.emit(move || GameEvent::BlockGained { target, amount });
    wave.raise(Signal::BlockGained.channel(), [target, Entity::NONE], || {
        context(target, source, card, args::Gain { amount })
    });
    amount
}
