//! The pins that say how long an action's result lasts.

use cardwave_runtime::{Code, Entity, Halt, NodeDecl, Shaper, Type};

use super::{Build, secrecy};
use crate::definition::DecayTime;
use crate::rules::{Input, Wave};
use crate::state::Term;
use crate::state::sight::Trace;

cardwave_runtime::options! {
    enum Until { Never = "for_good", TurnEnd = "turn_end", TurnStart = "turn_start", RoundEnd = "round_end", AttackEnd = "attack_end" }
}

/// With `is_rare`, `until` is folded away too.
pub(super) fn lasting(decl: NodeDecl, is_rare: bool) -> NodeDecl {
    let decl =
        decl.options::<Until>("until", "When it ends, as the rules' Age Statuses nodes mark that moment.");
    let decl = if is_rare { decl.advanced() } else { decl };
    decl.input("times", Type::Int, "It ends when that moment has come so many times.")
        .default(1)
        .advanced()
        .input("while", Type::ENTITY, "It also ends when this unit, card or status goes or changes zone. If it is wired to none, it never starts.")
        .unwired("nothing")
        .advanced()
}

/// The inputs that `lasting` declared.
pub(super) struct Lasting {
    until: Option<DecayTime>,
    times: Input<i64>,
    anchor: Input<Entity>,
    /// Then it never starts without one.
    has_anchor: bool,
}

impl Lasting {
    pub(super) fn is_given(node: &Build<'_>) -> bool {
        node.option::<Until>("until") != Until::Never || node.is_given("while")
    }

    pub(super) fn of(node: &mut Build<'_>) -> Self {
        let until = match node.option("until") {
            Until::Never => None,
            Until::TurnEnd => Some(DecayTime::TurnEnd),
            Until::TurnStart => Some(DecayTime::TurnStart),
            Until::RoundEnd => Some(DecayTime::RoundEnd),
            Until::AttackEnd => Some(DecayTime::AttackEnd),
        };
        node.content_mut().has_attack_ends |= until == Some(DecayTime::AttackEnd);
        if node.is_wired("times") {
            secrecy::mark_trace(node, Trace::Terms);
        }
        Self {
            until,
            times: node.input("times"),
            anchor: node.input("while"),
            has_anchor: node.is_wired("while"),
        }
    }

    /// `None` if it would be over already.
    pub(super) fn read(&self, wave: &mut Wave<'_>) -> Result<Option<Term>, Halt> {
        let times = wave.get(&self.times)?;
        let anchor = wave.get(&self.anchor)?;
        let data = wave.world().entity(anchor);
        let term = Term {
            until: self.until.map(|moment| (moment, times.max(1))),
            anchor: (!anchor.is_none()).then_some((anchor, data.moves)),
        };
        Ok((!self.has_anchor || data.alive).then_some(term))
    }
}

pub(super) fn check_times(shape: &mut Shaper<'_>) {
    if shape.text("until") == "for_good" && (shape.is_wired("times") || shape.set_value("times").is_some()) {
        shape.report(
            Code::BadValue,
            "times",
            "this has no effect without an `until`",
            "set that, or clear this",
        );
    }
}
