//! The battle's events as shapes.

use cardwave_battle::{Entity, GameEvent, Report};
use cardwave_runtime::{DelayedTrigger, Options};

use crate::describe::plain_value;
use crate::shapes::{Event, Happening};

/// `None` for an event that only the tools get.
pub(crate) fn event(report: Report<'_>) -> Option<Event> {
    use cardwave_runtime::Event::*;
    macro_rules! delayed {
        ($variant:ident, $trigger:expr) => {{
            let DelayedTrigger { id, source, target, card, .. } = $trigger;
            Happening::$variant { id, source: source.into(), target: target.into(), card: card.into() }
        }};
    }
    let what = match report.event {
        Game(event) => happening(event)?,
        Log(text) => Happening::Log { text },
        Cue { name, at } => Happening::Cue { name, at: at.into(), gate: report.gate.map(str::to_owned) },
        DelayedScheduled(trigger) => delayed!(DelayedScheduled, trigger),
        DelayedFired(trigger) => delayed!(DelayedFired, trigger),
        DelayedCancelled(trigger) => delayed!(DelayedCancelled, trigger),
        Fault(fault) if fault.in_question => Happening::QuestionFault { text: fault.to_string() },
        Fault(fault) => Happening::Fault { text: fault.to_string() },
        WaveEnded => return Some(Event { cause: None, what: Happening::WaveEnded }),
        _ => return None,
    };
    Some(Event { cause: report.cause.map(Entity::into), what })
}

fn happening(event: GameEvent) -> Option<Happening> {
    /// Each of these has the same fields in both. Those after a `;` are counts.
    macro_rules! alike {
        ($event:expr, $($variant:ident { $($field:ident),* $(; $count:ident)? })*) => {
            match $event {
                $(GameEvent::$variant { $($field,)* $($count,)? .. } => {
                    Happening::$variant { $($field: $field.into(),)* $($count: $count as u32)? }
                })*
                _ => return None,
            }
        };
    }
    Some(match event {
        GameEvent::Phase(phase) => Happening::Phase { phase: phase.name().to_owned() },
        GameEvent::Ended(outcome) => {
            Happening::Ended { outcome: outcome.into(), winner: outcome.winner().map(Into::into) }
        }
        GameEvent::CardMoved { card, from, to, from_unit, unit, place, .. } => Happening::CardMoved {
            card: card.into(),
            from,
            to,
            from_unit: from_unit.into(),
            unit: unit.into(),
            place: place.map(|place| place as u32),
        },
        GameEvent::VariableChanged { holder, name, value, .. } => {
            Happening::VariableChanged { holder: holder.into(), name, value: plain_value(&value) }
        }
        GameEvent::LinkAimed { link, targets, .. } => {
            Happening::LinkAimed { link: link as u32, targets: targets.into_iter().map(Into::into).collect() }
        }
        other => alike! {
            other,
            TurnStarted { turn, unit }
            CardPlayed { card, target, replay, energy }
            CardChanged { card }
            Revealed { card }
            TurnedFaceDown { card }
            DrawForbidden { unit, reason }
            Shuffled { unit, zone }
            Damaged { source, target, kind, amount, blocked, lost }
            Healed { target, amount }
            BlockGained { target, amount }
            StatChanged { entity, stat, from, to }
            StatusChanged { holder, status, from, to }
            IntentChanged { unit }
            Acted { unit }
            Summoned { unit }
            Died { unit }
            Left { unit }
            UnitChanged { unit }
            UnitMoved { unit, side; position }
            SatOut { unit }
            Returned { unit, side; position }
            Attached { card, bearer }
            Custom { name, unit, value }
            ItemGained { item }
            ItemLost { item }
            PotionUsed { potion, target }
            DeckChanged { card }
            FightBegan { number, encounter }
            FightEnded { outcome }
            LinkAdded { host, ability; link }
            LinkNegated { host, negation; link }
            LinkResolving { host; link }
            LinkFizzled { host; link }
            Conceded { side }
        },
    })
}
