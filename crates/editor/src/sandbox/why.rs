//! "Why this number?"

use cardwave_battle::debug::{Explanation, Stage};
use cardwave_battle::{Battle, Entity};
use cardwave_runtime::{NodeId, NodeName};
use cardwave_workbench::debugger::{History, Moment};
use cardwave_workbench::scenario::{display_name, narrate_event};

pub enum Question {
    /// A figure in the log: the nth event that led to a moment.
    Event(Moment, usize),
    Number {
        card: Entity,
        name: String,
        target: Option<Entity>,
    },
    Cost(Entity),
    Intent(Entity),
}

pub struct Why {
    pub title: String,
    pub base: i64,
    /// The node that gave the base.
    pub origin: Option<NodeName>,
    pub terms: Vec<Term>,
    pub result: i64,
    /// What replacements then made of it.
    pub replacements: Vec<Term>,
}

pub struct Term {
    /// Such as `+ 3` or `× 0.75`.
    pub effect: String,
    pub source: String,
    pub node: Option<NodeName>,
}

impl Question {
    pub(super) fn answer(self, history: &mut History) -> Option<Why> {
        let reasons = if let Self::Event(moment, nth) = self { history.reasons(moment, nth) } else { None };
        let battle = history.battle()?;
        let (title, explanation) = match self {
            Self::Event(moment, nth) => {
                let (_, event) = history.events(moment.before(), moment).nth(nth)?;
                (narrate_event(battle, event)?, reasons.as_ref()?.explanation.clone())
            }
            Self::Number { card, name, target } => (
                format!("{}: {name}", battle.card(card)?.name()),
                battle.inspect().explain_number(card, &name, target)?,
            ),
            Self::Cost(card) => {
                (format!("{}: cost", battle.card(card)?.name()), battle.inspect().explain_cost(card))
            }
            Self::Intent(unit) => {
                (format!("{}: intent", battle.unit(unit)?.name()), battle.inspect().explain_intent(unit)?)
            }
        };
        let Explanation { base, modifiers, result, .. } = explanation;
        let terms = modifiers
            .iter()
            .map(|it| term(battle, format!("{} {}", sign(it.stage), it.value), it.host, Some(it.node)));
        let replacements = reasons.iter().flat_map(|it| &it.replacements).map(|it| {
            let effect = format!("{} to {}", it.amount, display_name(battle, it.target));
            term(battle, effect, it.host, it.node)
        });
        let origin = reasons.as_ref().and_then(|it| battle.content().name_of(it.node?));
        Some(Why {
            title,
            base,
            origin,
            terms: terms.collect(),
            result,
            replacements: replacements.collect(),
        })
    }
}

fn sign(stage: Stage) -> &'static str {
    match stage {
        Stage::Add => "+",
        Stage::Multiply => "×",
        Stage::Set => "set to",
        Stage::AtMost => "at most",
        _ => "at least",
    }
}

fn term(battle: &Battle, effect: String, host: Entity, node: Option<NodeId>) -> Term {
    let source = if host.is_none() { "The rules".to_owned() } else { display_name(battle, host) };
    Term { effect, source, node: node.and_then(|node| battle.content().name_of(node)) }
}
