//! An action that reaches all its targets at once: work out each, let replacements at them, carry them out.

use cardwave_runtime::{Halt, Name};

use super::subjects::Entities;
use super::{Wave, blows, explain, pending, protection, units};
use crate::state::signal::Signal;
use crate::state::{GameEvent, Note, PendingAction};

/// The behaviour that differs between such actions.
pub(crate) trait Targeted: Send + Sync + 'static {
    const SIGNAL: Signal;
    /// What it adds up over its targets.
    type Totals: Default;

    /// Reads the action's own inputs into a draft that has no target yet. False if nothing happens.
    fn draft(&self, _wave: &mut Wave<'_>, _draft: &mut PendingAction) -> Result<bool, Halt> {
        Ok(true)
    }

    /// Whether Protect has no say.
    #[inline]
    fn is_unstoppable(&self) -> bool {
        false
    }

    /// Whether Forbid Preventing may make it unstoppable for some targets, so that each is asked about.
    #[inline(always)]
    fn may_be_forced(&self) -> bool {
        false
    }

    /// Whether it joins the batch of an open Damage Together, and does not land now.
    #[inline(always)]
    fn is_held(&self, _wave: &Wave<'_>) -> bool {
        false
    }

    /// Asked at the start, and again once replacements have run.
    #[inline]
    fn can_act(&self, _wave: &Wave<'_>, _pending: &PendingAction) -> bool {
        true
    }

    /// The amount for one target, after modifiers.
    fn amount(&self, _wave: &mut Wave<'_>, pending: &PendingAction) -> Result<i64, Halt> {
        Ok(pending.amount)
    }

    /// Empties the results that are lists.
    #[inline(always)]
    fn clear_lists(&self, _wave: &mut Wave<'_>) {}

    fn carry_out(
        &self,
        wave: &mut Wave<'_>,
        pending: &PendingAction,
        totals: &mut Self::Totals,
    ) -> Result<(), Halt>;

    fn store(&self, wave: &mut Wave<'_>, totals: Self::Totals);
}

/// Carries out an action on one living target that no replacement listens for, which needs no batch.
#[inline(always)]
pub(crate) fn land_one<T: Targeted>(
    wave: &mut Wave<'_>,
    action: &T,
    aimed: PendingAction,
) -> Result<(), Halt> {
    let pending = with_modifiers(wave, action, aimed)?;
    let mut totals = T::Totals::default();
    action.clear_lists(wave);
    if wave.is_watched() {
        std::hint::cold_path();
        wave.annotate(|eval| GameEvent::Note(Note::Landing { action: eval.world().pending.len() }));
    }
    action.carry_out(wave, &pending, &mut totals)?;
    action.store(wave, totals);
    units::after_action(wave);
    Ok(())
}

/// The action on one target, with its modifiers.
#[inline(always)]
fn with_modifiers<T: Targeted>(
    wave: &mut Wave<'_>,
    action: &T,
    aimed: PendingAction,
) -> Result<PendingAction, Halt> {
    let amount = action.amount(wave, &aimed)?;
    if wave.is_watched() {
        std::hint::cold_path();
        wave.annotate(move |eval| {
            let explanation = Box::new(explain::action(eval, &aimed, amount));
            GameEvent::Note(Note::Weighed { action: eval.world().pending.len(), explanation })
        });
    }
    Ok(PendingAction { amount, ..aimed })
}

/// Returns the batch if replacements must run before it lands.
#[inline]
pub(crate) fn begin_batch<T: Targeted>(
    wave: &mut Wave<'_>,
    action: &T,
    draft: PendingAction,
    targets: Entities,
    count: usize,
) -> Result<Option<u32>, Halt> {
    let first = wave.world().pending.len();
    let batch = wave.world_mut().next_ticket();
    for index in 0..count {
        let target = targets.item(wave, index);
        let aimed = PendingAction { target, batch, ..draft };
        if wave.world().entity(target).alive && (!action.may_be_forced() || is_unprotected(wave, &aimed)?) {
            let pending = with_modifiers(wave, action, aimed)?;
            wave.world_mut().pending.push(pending);
        }
    }
    if action.is_held(wave) {
        blows::hold(wave.world_mut(), first);
        action.clear_lists(wave);
        action.store(wave, T::Totals::default());
        return Ok(None);
    }
    if wave.is_heard(T::SIGNAL.channel()) {
        pending::offer_batch(wave, batch);
        if wave.is_interrupted() {
            return Ok(Some(batch));
        }
    }
    land_all(wave, action, first..wave.world().pending.len()).map(|()| None)
}

#[inline(never)]
pub(crate) fn land_all<T: Targeted>(
    wave: &mut Wave<'_>,
    action: &T,
    places: std::ops::Range<usize>,
) -> Result<(), Halt> {
    let mut totals = T::Totals::default();
    action.clear_lists(wave);
    for place in places.clone() {
        let pending = wave.world().pending[place];
        if !pending.cancelled
            && wave.world().entity(pending.target).alive
            && action.can_act(wave, &pending)
            && (!wave.content().protects || is_unprotected(wave, &pending)?)
        {
            wave.annotate(|_| GameEvent::Note(Note::Landing { action: place }));
            action.carry_out(wave, &pending, &mut totals)?;
        }
    }
    action.store(wave, totals);
    wave.world_mut().drop_pending(places);
    units::after_action(wave);
    Ok(())
}

/// Asked again as it lands, since a replacement may have redirected it.
#[cold]
fn is_unprotected(wave: &mut Wave<'_>, pending: &PendingAction) -> Result<bool, Halt> {
    if protection::is_unstoppable(wave, pending) {
        return Ok(true);
    }
    let harm = protection::of_action(pending.action_kind);
    wave.query(|eval| protection::allows(eval, pending.target, harm, Name::NONE))
}
