//! The shape of an action that reaches all its targets at once: work out each, let replacements at them, carry them out.

use cardwave_runtime::{Entity, Exit, Field, Flow, Halt, NodeDecl, Output, Type};

use super::subjects::{Entities, Subjects};
use super::{Build, acting_card};
use crate::rules::{Input, Wave, explain, pending, units};
use crate::state::signal::Signal;
use crate::state::{ActionKind, GameEvent, Note, PendingAction};
use crate::tables::names::UNIT;

/// The behaviour that differs between such actions.
pub(super) trait Targeted: Send + Sync + 'static {
    const SIGNAL: Signal;
    /// What it adds up over its targets.
    type Totals: Default;

    /// Reads the action's own inputs into a draft that has no target yet. False if nothing happens.
    fn draft(&self, _wave: &mut Wave<'_>, _draft: &mut PendingAction) -> Result<bool, Halt> {
        Ok(true)
    }

    /// Asked at the start, and again once replacements have run.
    #[inline]
    fn can_act(&self, _wave: &Wave<'_>, _source: Entity) -> bool {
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

pub(super) fn with_source(decl: NodeDecl) -> NodeDecl {
    decl.input("source", UNIT, "Who does it.").unwired("the source").advanced()
}

/// Compiles an action that has `targets`, `source`, and an amount called `amount`.
pub(super) fn compile<T: Targeted>(
    node: &mut Build<'_>,
    action_kind: ActionKind,
    unwired: Field,
    amount: &str,
    action: T,
) {
    let code = Code {
        targets: Subjects::new(node, "targets", unwired),
        source: node.entity_or("source", Field::Source),
        amount: node.input(amount),
        kept_batch: node.progress("batch", &Type::Int),
        out: node.exit("out"),
        action_kind,
        action,
    };
    node.step(move |wave| {
        if wave.is_resumed() || wave.is_heard(T::SIGNAL.channel()) {
            return code.on_all(&mut wave.reborrow());
        }
        let target = code.targets.lone(wave)?;
        if wave.world().entity(target).alive {
            code.on_one(wave, target)
        } else {
            code.on_all(&mut wave.reborrow())
        }
    });
}

struct Code<T> {
    targets: Subjects,
    source: Input<Entity>,
    amount: Input<i64>,
    kept_batch: Output<i64>,
    out: Exit,
    action_kind: ActionKind,
    action: T,
}

impl<T: Targeted> Code<T> {
    /// The action with no target yet, and whether it happens at all.
    #[inline(always)]
    fn draft(&self, wave: &mut Wave<'_>) -> Result<(PendingAction, bool), Halt> {
        let mut draft = PendingAction::new(
            self.action_kind,
            wave.get(&self.source)?,
            acting_card(wave),
            wave.get(&self.amount)?,
        );
        let happens = self.action.draft(wave, &mut draft)? && self.action.can_act(wave, draft.source);
        Ok((draft, happens))
    }

    /// One living target and no replacement, which needs no batch.
    #[inline(always)]
    fn on_one(&self, wave: &mut Wave<'_>, target: Entity) -> Result<Flow, Halt> {
        let (action, (draft, true)) = (&self.action, self.draft(wave)?) else {
            return self.on_all(&mut wave.reborrow());
        };
        let pending = with_modifiers(wave, action, PendingAction { target, ..draft })?;
        let mut totals = T::Totals::default();
        action.clear_lists(wave);
        wave.annotate(|eval| GameEvent::Note(Note::Landing { action: eval.world().pending.len() }));
        action.carry_out(wave, &pending, &mut totals)?;
        action.store(wave, totals);
        units::after_action(wave);
        Ok(Flow::Go(self.out))
    }

    #[inline(never)]
    fn on_all(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        if wave.is_resumed() {
            let batch = wave.read(self.kept_batch) as u32;
            return land_all(wave, &self.action, wave.world().batch(batch)).map(|()| Flow::Go(self.out));
        }
        let targets = self.targets.read(wave)?;
        let (draft, happens) = self.draft(wave)?;
        let count = if happens { targets.len() } else { 0 };
        let Some(batch) = begin_batch(wave, &self.action, draft, targets, count)? else {
            return Ok(Flow::Go(self.out));
        };
        wave.set(self.kept_batch, batch.into());
        Ok(Flow::Again)
    }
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
fn begin_batch<T: Targeted>(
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
        if wave.world().entity(target).alive {
            let pending = with_modifiers(wave, action, PendingAction { target, batch, ..draft })?;
            wave.world_mut().pending.push(pending);
        }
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
fn land_all<T: Targeted>(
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
            && action.can_act(wave, pending.source)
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
