//! "Why this number?"

use cardwave_battle::authoring::DecayTime;
use cardwave_battle::debug::{Effect, Explanation, Lasting, Stage};
use cardwave_battle::{Battle, Entity};
use cardwave_runtime::{NodeId, NodeName};
use cardwave_workbench::debugger::{History, Moment};
use cardwave_workbench::scenario::{display_name, narrate_event};

use crate::action::sentence;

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
    /// All that bears on a unit or card.
    State(Entity),
}

pub struct Why {
    pub title: String,
    /// The base and the result, if it is about one figure.
    pub figure: Option<(i64, i64)>,
    /// The node that gave the base.
    pub origin: Option<NodeName>,
    pub terms: Vec<Term>,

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
            Self::State(entity) => return Some(state_of(battle, entity)),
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
            figure: Some((base, result)),
            origin,
            terms: terms.collect(),
            replacements: replacements.collect(),
        })
    }
}

fn state_of(battle: &Battle, entity: Entity) -> Why {
    let influences = battle.inspect().influences(entity);
    let terms = influences.iter().map(|it| term(battle, effect_in_words(battle, &it.effect), it.by, it.node));
    Why {
        title: display_name(battle, entity),
        figure: None,
        origin: None,
        terms: terms.collect(),
        replacements: Vec::new(),
    }
}

fn effect_in_words(battle: &Battle, effect: &Effect) -> String {
    let words = match effect {
        Effect::Stat { stat, stage, value } => format!("{stat} {} {value}", sign(*stage)),
        Effect::Tag { tag, has: true } => format!("has the tag {tag}"),
        Effect::Tag { tag, has: false } => format!("loses the tag {tag}"),
        Effect::Status(status) => format!("is granted {status}"),
        Effect::Suppressed => "has no abilities".to_owned(),
        Effect::Protected(from) => format!("is protected from {from}"),
        Effect::Controlled(lasting) => format!("taken {}, by", how_long(battle, lasting)),
        Effect::Away(lasting) => format!("sits out {}", how_long(battle, lasting)),
        _ => "bears".to_owned(),
    };
    sentence(&words.replace('_', " "))
}

fn how_long(battle: &Battle, lasting: &Lasting) -> String {
    let until = lasting.until.map(|(moment, left)| {
        let (span, verb) = match moment {
            DecayTime::TurnStart => ("turn", "start"),
            DecayTime::TurnEnd => ("turn", "end"),
            DecayTime::AttackEnd => ("fight", "end"),
            _ => ("round", "end"),
        };
        if left == 1 { format!("until a {span} {verb}s") } else { format!("until {left} {span}s {verb}") }
    });
    let anchor = lasting.anchor.map(|anchor| format!("while {} stays", display_name(battle, anchor)));
    let parts = Vec::from_iter(until.into_iter().chain(anchor));
    if parts.is_empty() { "for good".to_owned() } else { parts.join(" and ") }
}

fn sign(stage: Stage) -> &'static str {
    match stage {
        Stage::Base => "starts from",
        Stage::Becomes => "becomes",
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
