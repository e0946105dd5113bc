//! Compiles the actions that reach all their targets at once.

use cardwave_runtime::{Entity, Exit, Field, Flow, Halt, NodeDecl, Output, Type};

use super::subjects::Subjects;
use super::{Build, acting_card};
use crate::rules::protection;
use crate::rules::targeted::{self, Targeted};
use crate::rules::{Input, Wave};
use crate::state::{ActionKind, PendingAction};
use crate::tables::names::UNIT;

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
        targets: Subjects::open_to(node, "targets", unwired, protection::of_action(action_kind)),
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
        let (draft, true) = self.draft(wave)? else {
            return self.on_all(&mut wave.reborrow());
        };
        targeted::land_one(wave, &self.action, PendingAction { target, ..draft })?;
        Ok(Flow::Go(self.out))
    }

    #[inline(never)]
    fn on_all(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        if wave.is_resumed() {
            let batch = wave.read(self.kept_batch) as u32;
            targeted::land_all(wave, &self.action, wave.world().batch(batch))?;
            return Ok(Flow::Go(self.out));
        }
        let targets = self.targets.read(wave)?;
        let (draft, happens) = self.draft(wave)?;
        let count = if happens { targets.len() } else { 0 };
        let Some(batch) = targeted::begin_batch(wave, &self.action, draft, targets, count)? else {
            return Ok(Flow::Go(self.out));
        };
        wave.set(self.kept_batch, batch.into());
        Ok(Flow::Again)
    }
}
