//! What modifiers give and take besides figures: tags, statuses, and the right to have abilities at all.

use cardwave_runtime::{Answer, AsWord, Entity, GraphId, Halt, Name};

use super::{Eval, Wave, statuses};
use crate::definition::DefinitionKind;
use crate::state::args::{self, Args};
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, Bond, BondKind, Mark, Term};

/// A granted status may grant another. So many rounds of that follow one action.
const MOST_ROUNDS: usize = 8;

/// Keeps these questions apart from those about stats.
const TAG_QUESTION: u64 = 1 << 60;
const SUPPRESSION_QUESTION: u64 = 1 << 59;

/// Asks about a unit or card. A unit's card is asked along with it.
pub(super) fn ask(
    eval: &mut Eval<'_>,
    signal: Signal,
    subject: Entity,
    other: Entity,
    args: impl Args,
    each: impl FnMut(Answer),
) {
    let state = eval.world();
    let unit = state.unit_of(subject);
    let card = if unit == subject { state.card_of(unit) } else { subject };
    eval.ask(signal.channel(), [unit, card], &context(unit, other, card, args), each);
}

/// Whether an entity has a tag, with modifiers.
#[inline(always)]
pub(crate) fn has_tag(eval: &mut Eval<'_>, entity: Entity, tag: Name) -> bool {
    if eval.is_heard(Signal::ModifyTag.channel())
        && let Some(has) = modified_tag(eval, entity, tag)
    {
        return has;
    }
    eval.world().has_tag(eval.content(), entity, tag)
}

/// The highest priority decides, and then the newest. A modifier that asks for the tag it modifies gets the base.
#[inline(never)]
fn modified_tag(eval: &mut Eval<'_>, subject: Entity, tag: Name) -> Option<bool> {
    let state = eval.world();
    let data = state.entity(subject);
    if !data.alive || data.kind == DefinitionKind::Status {
        return None;
    }
    let mut strongest = None;
    eval.unless_asking(TAG_QUESTION | (subject.to_word() << 32 | tag.to_word()) as u64, |eval| {
        ask(eval, Signal::ModifyTag, subject, Entity::NONE, args::Grant { tag, subject }, |answer| {
            strongest = strongest.max(Some((
                answer.priority,
                state.modifier_date(answer.host),
                answer.value::<bool>(),
            )));
        });
    });
    strongest.map(|(_, _, has)| has)
}

/// Whether the graph of a unit, card or status is switched off.
#[inline]
pub(crate) fn is_suppressed(eval: &mut Eval<'_>, host: Entity, by_statuses_only: bool) -> bool {
    eval.is_heard(Signal::Suppress.channel())
        && ask_suppression(eval, host, by_statuses_only) != Suppression::default()
}

/// Whether that also keeps its Abilities off the chain.
#[inline]
pub(crate) fn is_locked(eval: &mut Eval<'_>, host: Entity) -> bool {
    eval.is_heard(Signal::Suppress.channel()) && ask_suppression(eval, host, false).locks
}

/// Whether its links are negated as they resolve. A unit that has gone is out of reach of that.
pub(crate) fn is_nullified(eval: &mut Eval<'_>, host: Entity) -> bool {
    let state = eval.world();
    state.entity(state.anchor(host)).alive && ask_suppression(eval, host, false).nullifies
}

/// Whether they are negated as soon as they are activated.
pub(crate) fn is_nullified_at_once(eval: &mut Eval<'_>, host: Entity) -> bool {
    let state = eval.world();
    state.entity(state.anchor(host)).alive && ask_suppression(eval, host, false).nullifies_at_once
}

/// What the Suppress nodes that apply do to Abilities.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Suppression {
    locks: bool,
    nullifies: bool,
    nullifies_at_once: bool,
}

#[inline(never)]
fn ask_suppression(eval: &mut Eval<'_>, asker: Entity, by_statuses_only: bool) -> Suppression {
    let anchor = eval.world().anchor(asker);
    let mut suppression = Suppression::default();
    let key = SUPPRESSION_QUESTION | (asker.to_word() << 1 | i64::from(by_statuses_only)) as u64;
    eval.unless_asking(key, |eval| {
        // A card's graph is switched off along with its unit's.
        for subject in [anchor, eval.world().summon_of(anchor)] {
            if !subject.is_none() {
                let args = args::Suppression { asker, by_statuses_only, subject };
                ask(eval, Signal::Suppress, subject, Entity::NONE, args, |answer| {
                    let can_activate = answer.value::<bool>();
                    suppression.locks |= !can_activate;
                    suppression.nullifies |= can_activate;
                    suppression.nullifies_at_once |= can_activate && answer.detail != 0;
                });
            }
        }
    });
    suppression
}

/// A status that a holder should have.
#[derive(Clone, Copy)]
struct Wanted {
    /// The holder, the granter and the status.
    key: (Entity, Entity, u32),
    stacks: i64,
    is_held: bool,
}

/// Adds and removes granted statuses until they are what the Grant Status nodes say.
pub(super) fn follow(wave: &mut Wave<'_>) -> Result<(), Halt> {
    wave.reusing(|wave, wanted: &mut Vec<Wanted>| {
        for _ in 0..MOST_ROUNDS {
            wave.query(|eval| list_wanted(eval, wanted))?;
            if !reconcile(wave, wanted)? {
                break;
            }
        }
        Ok(())
    })
}

fn list_wanted(eval: &mut Eval<'_>, wanted: &mut Vec<Wanted>) {
    wanted.clear();
    if !eval.is_heard(Signal::GrantStatus.channel()) {
        return;
    }
    let state = eval.world();
    let searched = if eval.content().grants_to_cards { state.entities.len() } else { 0 };
    let cards = (0..searched).map(Entity::from_index).filter(|&it| state.is_living(it, DefinitionKind::Card));
    for subject in state.lines.iter().flatten().copied().chain(cards) {
        ask(
            eval,
            Signal::GrantStatus,
            subject,
            Entity::NONE,
            args::Grant { tag: Name::NONE, subject },
            |answer| {
                wanted.push(Wanted {
                    key: (subject, answer.host, answer.detail),
                    stacks: answer.value(),
                    is_held: false,
                });
            },
        );
    }
    wanted.sort_unstable_by_key(|it| it.key);
    wanted.dedup_by(|later, first| {
        let is_same = later.key == first.key;
        if is_same {
            first.stacks = first.stacks.saturating_add(later.stacks);
        }
        is_same
    });
}

/// True if anything changed.
fn reconcile(wave: &mut Wave<'_>, wanted: &mut [Wanted]) -> Result<bool, Halt> {
    let mut has_changed = false;
    for place in 0..wave.world().bonds.len() {
        let Bond { kind: BondKind::Grant { granter }, subject: status, .. } = wave.world().bonds[place]
        else {
            continue;
        };
        let data = *wave.world().entity(status);
        if !data.alive {
            continue;
        }
        let key = (data.holder(), granter, data.graph.index() as u32);
        let mut stacks = 0;
        if let Ok(found) = wanted.binary_search_by_key(&key, |it| it.key) {
            wanted[found].is_held = true;
            stacks = wanted[found].stacks;
        }
        has_changed |= statuses::set_stacks(wave, status, stacks) != 0;
    }
    let BattleState { bonds, entities, .. } = wave.world_mut();
    bonds.retain(|bond| {
        !matches!(bond.kind, BondKind::Grant { .. })
            || entities.get(bond.subject.index()).is_some_and(|it| it.alive)
    });
    for &Wanted { key: (holder, granter, graph), stacks, .. } in wanted.iter().filter(|it| !it.is_held) {
        let status = statuses::attach(wave, holder, GraphId::new(graph as usize), stacks)?;
        if !status.is_none() {
            wave.world_mut().change(status, |data| data.mark = Mark::Granted);
            wave.world_mut().add_bond(BondKind::Grant { granter }, status, Term::default());
            has_changed = true;
        }
    }
    Ok(has_changed)
}
