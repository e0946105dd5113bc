//! The shape of an action that reaches all its targets at once: work out each, let replacements at them, carry them out.

use cardwave_runtime::{Entity, Field, Flow, Halt, NodeDecl, Type};

use super::{Build, acting_card};
use crate::arena::names::UNIT;
use crate::arena::signal::Signal;
use crate::host::GameEvent;
use crate::mechanics::explain::{self, Note};
use crate::mechanics::pending::{self, Deed, Pending};
use crate::mechanics::{Wave, units};

/// The behaviour that differs between such actions.
pub(super) trait Targeted: Send + Sync + 'static {
    const SIGNAL: Signal;

    /// Reads the action's own inputs into a draft that has no target yet. False if nothing happens.
    fn draft(&self, _wave: &mut Wave<'_>, _draft: &mut Pending) -> Result<bool, Halt> {
        Ok(true)
    }

    /// Asked at the start, and again once replacements have run.
    #[inline]
    fn can_act(&self, _wave: &Wave<'_>, _source: Entity) -> bool {
        true
    }

    /// The amount for one target, after modifiers.
    fn amount(&self, _wave: &mut Wave<'_>, pending: &Pending) -> Result<i64, Halt> {
        Ok(pending.amount)
    }

    fn clear_results(&self, wave: &mut Wave<'_>);

    fn carry_out(&self, wave: &mut Wave<'_>, pending: &Pending) -> Result<(), Halt>;
}

pub(super) fn with_source(decl: NodeDecl) -> NodeDecl {
    decl.input("source", UNIT, "Who does it.").unwired("the source").advanced()
}

/// Compiles an action that has `targets`, `source`, and an amount called `amount`.
pub(super) fn compile<T: Targeted>(
    node: &mut Build<'_>,
    deed: Deed,
    unwired: Field,
    amount: &str,
    action: T,
) {
    let (targets, source, amount) =
        (node.entities_or("targets", unwired), node.entity_or("source", Field::Source), node.input(amount));
    let (kept_batch, out) = (node.progress::<i64>("batch", &Type::Int), node.exit("out"));
    node.step(move |wave| {
        let places = if wave.is_resumed() {
            let batch = wave.read(kept_batch) as u32;
            wave.world().batch(batch)
        } else {
            let targets = wave.get(&targets)?;
            let mut draft = Pending::new(deed, wave.get(&source)?, acting_card(wave), wave.get(&amount)?);
            let (count, first) = (
                if action.draft(wave, &mut draft)? && action.can_act(wave, draft.source) {
                    targets.len()
                } else {
                    0
                },
                wave.world().pending.len(),
            );
            draft.batch = wave.world_mut().next_ticket();
            for index in 0..count {
                let aimed = Pending { target: wave.item(targets, index), ..draft };
                if wave.world().thing(aimed.target).alive {
                    let amount = action.amount(wave, &aimed)?;
                    wave.annotate(|eval| {
                        let explanation = Box::new(explain::action(eval, &aimed, amount));
                        GameEvent::Note(Note::Weighed { action: eval.world().pending.len(), explanation })
                    });
                    wave.world_mut().pending.push(Pending { amount, ..aimed });
                }
            }
            if wave.is_heard(T::SIGNAL.channel()) {
                pending::offer_batch(wave, draft.batch);
                if wave.is_interrupted() {
                    wave.set(kept_batch, draft.batch.into());
                    return Ok(Flow::Again);
                }
            }
            first..wave.world().pending.len()
        };
        action.clear_results(wave);
        for place in places.clone() {
            let pending = wave.world().pending[place];
            if !pending.cancelled
                && wave.world().thing(pending.target).alive
                && action.can_act(wave, pending.source)
            {
                wave.annotate(|_| GameEvent::Note(Note::Landing { action: place }));
                action.carry_out(wave, &pending)?;
            }
        }
        wave.world_mut().drop_pending(places);
        units::after_action(wave);
        Ok(Flow::Go(out))
    });
}

/// Adds to a result that totals all targets.
#[inline]
pub(super) fn add_to(wave: &mut Wave<'_>, total: cardwave_runtime::Output<i64>, more: i64) {
    let sum = wave.read(total).saturating_add(more);
    wave.set(total, sum);
}
