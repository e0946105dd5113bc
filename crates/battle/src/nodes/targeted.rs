//! Compiles the actions that reach all their targets at once.

use cardwave_runtime::{Entity, Exit, Field, Flow, Halt, NodeDecl, Output, Type};

use super::subjects::Subjects;
use super::values::Printed;
use super::{Build, card_or_none};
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
    super::secrecy::mark_amount(node, T::SIGNAL);
    let targets = if action.is_unstoppable() || action.may_be_forced() {
        Subjects::new(node, "targets", unwired)
    } else {
        Subjects::open_to(node, "targets", unwired, protection::of_action(action_kind))
    };
    let code = Code {
        targets,
        source: node.entity_or("source", Field::Source),
        amount: node.input(amount),
        printed: Printed::wired_into(node, amount),
        kept_batch: node.progress("batch", &Type::Int),
        out: node.exit("out"),
        action_kind,
        action,
    };
    let is_unwired = !(node.is_given("targets") || node.is_given("source") || node.content().protects);
    let aim = match unwired {
        Field::Target if is_unwired => Aim::AtTarget,
        Field::Source if is_unwired => Aim::AtSource,
        _ => Aim::ByInputs,
    };
    node.step(move |wave| {
        let needs_batch = code.action.is_held(wave) || code.action.may_be_forced();
        if wave.is_resumed() || wave.is_heard(T::SIGNAL.channel()) || needs_batch {
            return code.on_all(wave.reborrow());
        }
        let context = wave.context();
        let target = match aim {
            Aim::AtTarget => context.target,
            Aim::AtSource => context.source,
            Aim::ByInputs => code.targets.lone(wave)?,
        };
        if !wave.world().entity(target).alive {
            return code.on_all(wave.reborrow());
        }
        let source = if aim == Aim::ByInputs { wave.get(&code.source)? } else { context.source };
        let (draft, happens) = code.draft(wave, source, context.host)?;
        if !happens {
            return code.on_all(wave.reborrow());
        }
        // One living target and no replacement need no batch.
        targeted::land_one(wave, &code.action, PendingAction { target, ..draft })?;
        Ok(Flow::Go(code.out))
    });
}

/// Where an action's source and target come from. The run's own need no input to be read.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    AtTarget,
    AtSource,
    ByInputs,
}

struct Code<T> {
    targets: Subjects,
    source: Input<Entity>,
    amount: Input<i64>,
    /// The same, where it is simply a number of the card.
    printed: Option<Printed>,
    kept_batch: Output<i64>,
    out: Exit,
    action_kind: ActionKind,
    action: T,
}

impl<T: Targeted> Code<T> {
    /// The action with no target yet, and whether it happens at all.
    #[inline(always)]
    fn draft(
        &self,
        wave: &mut Wave<'_>,
        source: Entity,
        host: Entity,
    ) -> Result<(PendingAction, bool), Halt> {
        let card = card_or_none(wave.world(), host);
        let amount = match self.printed {
            Some(printed) => printed.value(wave.world(), host),
            None => wave.get(&self.amount)?,
        };
        let mut draft = PendingAction::new(self.action_kind, source, card, amount);
        let happens = self.action.draft(wave, &mut draft)? && self.action.can_act(wave, &draft);
        Ok((draft, happens))
    }

    #[cold]
    #[inline(never)]
    fn on_all(&self, mut wave: Wave<'_>) -> Result<Flow, Halt> {
        let wave = &mut wave;
        if wave.is_resumed() {
            let batch = wave.read(self.kept_batch) as u32;
            targeted::land_all(wave, &self.action, wave.world().batch(batch))?;
            return Ok(Flow::Go(self.out));
        }
        let targets = self.targets.read(wave)?;
        let source = wave.get(&self.source)?;
        let (draft, happens) = self.draft(wave, source, wave.field(Field::Host))?;
        let count = if happens { targets.len() } else { 0 };
        let Some(batch) = targeted::begin_batch(wave, &self.action, draft, targets, count)? else {
            return Ok(Flow::Go(self.out));
        };
        wave.set(self.kept_batch, batch.into());
        Ok(Flow::Again)
    }
}
