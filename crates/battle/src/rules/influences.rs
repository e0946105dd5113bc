//! Why a unit or card is as it is. The modifiers are asked again, with their sources kept.

use cardwave_runtime::{Answer, Entity, GraphId, Name, Names, Options};

use super::protection::Protection;
use super::{Eval, grants, stats};
use crate::state::signal::{Signal, context};
use crate::state::{BondKind, Effect, Influence, Lasting, Stage, args};
use crate::tables::names::{STAT, TAG};

pub(crate) fn on(eval: &mut Eval<'_>, names: &Names, subject: Entity) -> Vec<Influence> {
    let rulebook = eval.content();
    let mut answers: Vec<(Effect, Answer)> = Vec::new();
    for (index, name) in rulebook.names.all(STAT).enumerate() {
        ask_stat(eval, subject, Name::from_index(index), |answer| {
            let stage = Stage::ALL[answer.detail as usize];
            answers.push((Effect::Stat { stat: name.to_owned(), stage, value: answer.value() }, answer));
        });
    }
    for &tag in &rulebook.modified_tags {
        grants::ask(eval, Signal::ModifyTag, subject, Entity::NONE, args::Grant { tag, subject }, |answer| {
            answers.push((Effect::Tag { tag: names.text(TAG, tag).to_owned(), has: answer.value() }, answer));
        });
    }
    let grant = args::Grant { tag: Name::NONE, subject };
    grants::ask(eval, Signal::GrantStatus, subject, Entity::NONE, grant, |answer| {
        let status = rulebook.info(GraphId::new(answer.detail as usize));
        answers.push((Effect::Status(status.id.clone()), answer));
    });
    let threat = args::Threat { effect: Entity::NONE, ability: -1, subject };
    grants::ask(eval, Signal::Protect, subject, Entity::NONE, threat, |answer| {
        answers.push((Effect::Protected(Protection::of(&answer).from.name().to_owned()), answer));
    });
    let suppression = args::Suppression { asker: subject, by_statuses_only: false, subject };
    grants::ask(eval, Signal::Suppress, subject, Entity::NONE, suppression, |answer| {
        answers.push((Effect::Suppressed, answer));
    });
    let modified = answers.into_iter().map(|(effect, answer)| Influence {
        effect,
        by: answer.host,
        node: Some(eval.node_of(&answer)),
    });
    modified.chain(of_bonds(eval, subject)).collect()
}

fn ask_stat(eval: &mut Eval<'_>, entity: Entity, stat: Name, each: impl FnMut(Answer)) {
    let Some(signal) = stats::signal(stat) else { return };
    let state = eval.world();
    let unit = state.unit_of(entity);
    let card = if unit == entity { Entity::NONE } else { entity };
    // A unit has no cost for its side's discounts to change.
    if signal == Signal::ModifyCost && card.is_none() {
        return;
    }
    let base = stats::base(state, eval.content(), entity, stat);
    let about = context(unit, Entity::NONE, card, args::StatValue { base, stat, entity });
    eval.unless_asking(stats::key(entity, stat), |eval| {
        eval.ask(signal.channel(), [unit, card], &about, each)
    });
}

fn of_bonds(eval: &Eval<'_>, subject: Entity) -> Vec<Influence> {
    let state = eval.world();
    let is_it = |entity| entity == subject || entity == state.card_of(subject);
    let mut found = Vec::new();
    for bond in &state.bonds {
        let lasting = Lasting { until: bond.term.until, anchor: bond.term.anchor.map(|(anchor, _)| anchor) };
        let (effect, by) = match bond.kind {
            BondKind::Control { taker, .. } if is_it(bond.subject) => (Effect::Controlled(lasting), taker),
            BondKind::Absence { .. } if is_it(bond.subject) => (Effect::Away(lasting), bond.subject),
            BondKind::Attachment { bearer, .. } if is_it(bearer) => (Effect::Attached, bond.subject),
            _ => continue,
        };
        found.push(Influence { effect, by, node: None });
    }
    found
}
