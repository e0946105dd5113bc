//! The Damage node, and Damage Together, which has several land at once.

use cardwave_runtime::{AsWord, Category, Control, Field, Flow, Halt, List, NodeDecl, Output, Type};

use super::targeted::{self, with_source};
use super::{Build, Node, marks, secrecy};
use crate::rules::targeted::{Targeted, land_all};
use crate::rules::{Wave, blows, health, modifiers, past};
use crate::state::sight::Trace;
use crate::state::signal::Signal;
use crate::state::{ActionKind, DamageKind, PendingAction};
use crate::tables::names::UNIT;

/// Most damage is an attack that nothing holds back or notes, which has code of its own.
struct Damage<const IS_USUAL: bool> {
    is_unstoppable: bool,
    may_be_forced: bool,
    /// The HP lost, the block lost, and whether it was fatal.
    totals: [Output<i64>; 3],
    killed: Output<List>,
}

impl<const IS_USUAL: bool> Damage<IS_USUAL> {
    fn new(node: &mut Build<'_>, is_unstoppable: bool) -> Self {
        let totals = ["hp_lost", "blocked", "fatal"].map(|port| node.optional_result(port));
        let may_be_forced = node.content().forbids_preventing && !is_unstoppable;
        Self { is_unstoppable, may_be_forced, totals, killed: node.optional_result("killed") }
    }

    fn compile(node: &mut Build<'_>, kind: DamageKind) {
        if node.content().holds_blows {
            secrecy::mark_trace(node, Trace::Blows);
        }
        let is_unstoppable = node.setting("unstoppable");
        let action = Self::new(node, is_unstoppable);
        targeted::compile(node, ActionKind::Damage(kind), Field::Target, "amount", action);
    }

    #[inline(always)]
    fn kind_of(hit: &PendingAction) -> DamageKind {
        match hit.action_kind {
            ActionKind::Damage(kind) if !IS_USUAL => kind,
            _ => DamageKind::Attack,
        }
    }
}

impl<const IS_USUAL: bool> Targeted for Damage<IS_USUAL> {
    const SIGNAL: Signal = Signal::BeforeDamage;
    type Totals = health::HitResult;

    #[inline(always)]
    fn draft(&self, _: &mut Wave<'_>, draft: &mut PendingAction) -> Result<bool, Halt> {
        draft.is_unstoppable = self.is_unstoppable();
        Ok(true)
    }

    #[inline(always)]
    fn is_unstoppable(&self) -> bool {
        !IS_USUAL && self.is_unstoppable
    }

    #[inline(always)]
    fn may_be_forced(&self) -> bool {
        !IS_USUAL && self.may_be_forced
    }

    #[inline(always)]
    fn is_held(&self, wave: &Wave<'_>) -> bool {
        !IS_USUAL && wave.content().holds_blows && blows::open_batch(wave.world()).is_some()
    }

    #[inline(always)]
    fn can_act(&self, wave: &Wave<'_>, hit: &PendingAction) -> bool {
        Self::kind_of(hit) != DamageKind::Attack
            || wave.world().entity(hit.source).alive
            || hit.source.is_none()
    }

    #[inline(always)]
    fn amount(&self, wave: &mut Wave<'_>, hit: &PendingAction) -> Result<i64, Halt> {
        if !wave.is_any_heard([Signal::ModifyDealt, Signal::ModifyTaken].map(Signal::channel)) {
            return Ok(hit.amount.max(0));
        }
        let kind = Self::kind_of(hit);
        wave.query(|eval| modifiers::damage(eval, hit.amount, kind, hit.source, hit.target, hit.card))
    }

    #[inline(always)]
    fn clear_lists(&self, wave: &mut Wave<'_>) {
        wave.clear(self.killed);
    }

    #[inline(always)]
    fn store(&self, wave: &mut Wave<'_>, totals: health::HitResult) {
        wave.set_all(&self.totals, [totals.lost, totals.blocked, totals.killed.to_word()]);
    }

    #[inline(always)]
    fn carry_out(
        &self,
        wave: &mut Wave<'_>,
        pending: &PendingAction,
        totals: &mut health::HitResult,
    ) -> Result<(), Halt> {
        let kind = Self::kind_of(pending);
        if !IS_USUAL && wave.content().follows_blows && kind != DamageKind::HpLoss && pending.amount > 0 {
            past::note_damage(wave, pending.target, pending.source);
        }
        let hit = health::hit(wave, pending, kind);
        totals.lost = totals.lost.saturating_add(hit.lost);
        totals.blocked = totals.blocked.saturating_add(hit.blocked);
        if hit.killed {
            std::hint::cold_path();
            totals.killed = true;
            wave.append(self.killed, pending.target);
        }
        Ok(())
    }
}

fn with_results(decl: NodeDecl) -> NodeDecl {
    decl.output("hp_lost", Type::Int, "The HP that all targets really lost.")
        .output("blocked", Type::Int, "What their block absorbed.")
        .advanced()
        .output("fatal", Type::Bool, "Whether it brought any to 0 HP.")
        .advanced()
        .output("killed", UNIT.list(), "Those that it brought to 0 HP.")
        .advanced()
}

pub(super) fn damage() -> Node {
    let decl = NodeDecl::action(
        "damage",
        "Damage",
        "Deals damage to units, all at once. A dead unit lands no `attack`, so a farewell needs `plain`.",
    )
    .response("damage", Some("amount"))
    .marked(marks::REACHES_TARGET)
    .synonyms(&["attack", "hit", "hurt", "lose hp", "deal"])
    .input("targets", UNIT.list(), "Who takes it.")
    .unwired("the target")
    .input("amount", Type::Int, "How much, before modifiers.")
    .options::<DamageKind>(
        "kind",
        "`plain` is absorbed by block but is no attack; `hp_loss` skips block too.",
    )
    .setting(
        "unstoppable",
        Type::Bool,
        "It cannot be prevented: Protect has no say, and Before Damage can neither cancel nor lower it.",
    )
    .advanced();
    with_results(with_source(decl)).compiled(|node: &mut Build<'_>| {
        let is_followed = node.content().follows_blows;
        match node.option("kind") {
            DamageKind::Attack if !is_followed && !node.setting::<bool>("unstoppable") => {
                Damage::<true>::compile(node, DamageKind::Attack);
            }
            kind => Damage::<false>::compile(node, kind),
        }
    })
}

pub(super) fn together() -> Node {
    let decl = NodeDecl::flow(
        "together",
        "Damage Together",
        "Holds back all Damage that runs in its body, even in functions and triggers, and then lands it at \
         the same moment.",
    )
    .category(Category::Actions)
    .control(Control::Nests)
    .marked(marks::HOLDS_BLOWS)
    .marked(marks::FOLLOWS_BLOWS)
    .synonyms(&["simultaneous", "fight", "combat damage", "at the same time", "strike back"])
    .exit("body", "Each Damage here works out its amount as it is reached, and has no results of its own.")
    .exit("next", "Runs once they have landed.");
    with_results(decl).compiled(|node: &mut Build<'_>| {
        let blows = Damage::<false>::new(node, false);
        let kept_batch = node.progress::<i64>("batch", &Type::Int);
        let is_closed = node.progress::<bool>("is_closed", &Type::Bool);
        let body = node.exit("body");
        let next = node.exit("next");
        node.step(move |wave| {
            if !wave.is_resumed() {
                // Inside another, it leaves the blows to that one. No batch is numbered 0.
                let is_inner = blows::open_batch(wave.world()).is_some();
                let batch = if is_inner { 0 } else { blows::open(wave.world_mut()) };
                wave.set(kept_batch, batch.into());
                wave.set(is_closed, is_inner);
                return Ok(Flow::Nest(body));
            }
            let batch = wave.read(kept_batch) as u32;
            if !wave.read(is_closed) {
                wave.set(is_closed, true);
                blows::close(wave, batch);
                return Ok(Flow::Again);
            }
            land_all(wave, &blows, wave.world().batch(batch))?;
            Ok(Flow::Go(next))
        });
    })
}
