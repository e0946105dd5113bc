//! Actions that give, take and change statuses.

use cardwave_runtime::{Entity, Field, Halt, List, Name, NodeDecl, Output, Type};

use super::subjects::{Subjects, open_to};
use super::targeted::with_source;
use super::terms::{Lasting, check_times, lasting};
use super::{Node, STATUS_NAME, marks, targeted};
use crate::definition::DefinitionKind;
use crate::rules::protection::{self, Harm};
use crate::rules::statuses::{self, Polarity};
use crate::rules::subjects::for_living;
use crate::rules::targeted::Targeted;
use crate::rules::{Input, Wave, units};
use crate::state::signal::Signal;
use crate::state::{ActionKind, PendingAction};
use crate::tables::names::STATUS;

pub(super) fn all() -> Vec<Node> {
    vec![
        apply("apply_status", "Apply Status", Field::Target),
        apply("gain_status", "Gain Status", Field::Source),
        remove_status(),
        change_stacks(),
    ]
}

struct Apply {
    status: Input<Name>,
    applied: Output<List>,
}

impl Targeted for Apply {
    const SIGNAL: Signal = Signal::BeforeStatus;
    type Totals = ();

    fn draft(&self, wave: &mut Wave<'_>, draft: &mut PendingAction) -> Result<bool, Halt> {
        draft.name = wave.get(&self.status)?;
        Ok(draft.amount != 0 && !draft.name.is_none())
    }

    fn store(&self, _: &mut Wave<'_>, (): ()) {}

    fn clear_lists(&self, wave: &mut Wave<'_>) {
        wave.clear(self.applied);
    }

    #[inline(always)]
    fn carry_out(&self, wave: &mut Wave<'_>, pending: &PendingAction, (): &mut ()) -> Result<(), Halt> {
        if wave.world().entity(pending.target).kind != DefinitionKind::Status {
            let status = statuses::apply(&mut wave.reborrow(), pending)?;
            if !status.is_none() {
                wave.append(self.applied, status);
            }
        }
        Ok(())
    }
}

/// The same, with an `until` or a `while`.
struct ApplyForAWhile {
    apply: Apply,
    lasting: Lasting,
}

impl Targeted for ApplyForAWhile {
    const SIGNAL: Signal = Signal::BeforeStatus;
    type Totals = ();

    fn draft(&self, wave: &mut Wave<'_>, draft: &mut PendingAction) -> Result<bool, Halt> {
        Ok(self.apply.draft(wave, draft)? && self.lasting.read(wave)?.is_some())
    }

    fn store(&self, _: &mut Wave<'_>, (): ()) {}

    fn clear_lists(&self, wave: &mut Wave<'_>) {
        self.apply.clear_lists(wave);
    }

    fn carry_out(&self, wave: &mut Wave<'_>, pending: &PendingAction, (): &mut ()) -> Result<(), Halt> {
        let can_hold = wave.world().entity(pending.target).kind != DefinitionKind::Status;
        if let Some(term) = self.lasting.read(wave)?.filter(|_| can_hold) {
            let status = statuses::apply_for(wave, pending, term)?;
            if !status.is_none() {
                wave.append(self.apply.applied, status);
            }
        }
        Ok(())
    }
}

/// One action under two names, which differ only in whom it reaches when unwired.
fn apply(id: &'static str, title: &'static str, unwired: Field) -> Node {
    let (help, meaning, synonyms) = match unwired {
        Field::Target => (
            "Puts a status on units or cards, by its own rule for stacking. With `until` or `while`, it is a copy of its own.",
            "the target",
            ["debuff", "inflict", "poison"],
        ),
        _ => (
            "Apply Status, for the source unless it is wired otherwise.",
            "the source",
            ["buff", "power", "self"],
        ),
    };
    let decl = NodeDecl::action(id, title, help)
        .response("status", Some("stacks"))
        .synonyms(&synonyms)
        .input("targets", Type::ENTITY.list(), "The units or cards.")
        .unwired(meaning)
        .input("status", STATUS_NAME, "Which status.")
        .required()
        .input("stacks", Type::Int, "How many; negative to take some away.")
        .default(1);
    let decl = if unwired == Field::Target { decl.marked(marks::REACHES_TARGET) } else { decl };
    lasting(with_source(decl), true)
        .output("applied", STATUS.list(), "The statuses that it reached.")
        .advanced()
        .compiled(move |node| {
            super::secrecy::mark_applier(node);
            let action = Apply { status: node.input("status"), applied: node.optional_result("applied") };
            if Lasting::is_given(node) {
                let action = ApplyForAWhile { apply: action, lasting: Lasting::of(node) };
                return targeted::compile(node, ActionKind::Status, unwired, "stacks", action);
            }
            targeted::compile(node, ActionKind::Status, unwired, "stacks", action);
        })
        .shaped(check_times)
}

fn remove_status() -> Node {
    NodeDecl::action(
        "remove_status",
        "Remove Status",
        "Takes statuses off units or cards, all stacks at once.",
    )
    .synonyms(&["cleanse", "dispel", "cure"])
    .input("targets", Type::ENTITY.list(), "The units or cards.")
    .unwired("the source")
    .input("status", STATUS_NAME, "Which status.")
    .unwired("any")
    .options::<Polarity>("only", "Only debuffs, or only the rest.")
    .output("stacks", Type::Int, "The stacks that were removed.")
    .compiled(|node| {
        let targets = open_to(node, "targets", Field::Source, Harm::Statuses);
        let name = node.input("status");
        let only = node.option("only");
        let result = node.result("stacks");
        node.action(move |wave| {
            let targets = wave.get(&targets)?;
            let name = wave.get(&name)?;
            let mut removed = 0_i64;
            for_living(wave, targets, |wave, target| {
                statuses::remove_sought(wave, target, name, only, &mut removed);
                Ok(())
            })?;
            wave.set(result, removed);
            units::after_action(wave);
            Ok(())
        });
    })
}

fn change_stacks() -> Node {
    NodeDecl::action(
        "change_stacks",
        "Change Stacks",
        "Adds or takes stacks, with no replacement and no On Status Applied. At 0 the status goes.",
    )
    .synonyms(&["lose stack", "spend", "decay", "charge"])
    .input("statuses", STATUS.list(), "Which.")
    .unwired("this")
    .input("by", Type::Int, "How many; negative to take some away.")
    .default(-1)
    .output("change", Type::Int, "By how much they really changed.")
    .advanced()
    .compiled(|node| {
        let targets = Subjects::new(node, "statuses", Field::Host);
        let by = node.input("by");
        let result = node.result("change");
        node.action(move |wave| {
            let targets = targets.read(wave)?;
            let by = wave.get(&by)?;
            let mut change = 0_i64;
            for_living(wave, targets, |wave, status| {
                if wave.content().protects && !may_change_stacks(wave, status)? {
                    return Ok(());
                }
                let stacks = wave.world().entity(status).stacks().saturating_add(by);
                change = change.saturating_add(statuses::set_stacks(wave, status, stacks));
                Ok(())
            })?;
            wave.set(result, change);
            units::after_action(wave);
            Ok(())
        });
    })
}

/// A status can always count itself down.
#[cold]
fn may_change_stacks(wave: &mut Wave<'_>, status: Entity) -> Result<bool, Halt> {
    let holder = wave.world().anchor(status);
    wave.query(|eval| {
        status == eval.field(Field::Host) || protection::allows(eval, holder, Harm::Statuses, Name::NONE)
    })
}
