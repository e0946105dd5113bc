//! The `changed` events, which are the difference between two states. Whatever a rule changes is in them, with no
//! event of its own to be forgotten.

use serde_json::Value;

use crate::shapes::{EntityId, Event, Happening};

pub(crate) fn between(before: &Value, now: &Value) -> Vec<Event> {
    let mut walk = Walk::default();
    walk.compare(before, now, EntityId::NONE);
    walk.events
}

#[derive(Default)]
struct Walk {
    path: Vec<Value>,
    events: Vec<Event>,
}

fn entity_of(value: &Value) -> Option<EntityId> {
    Some(EntityId(value.get("entity")?.as_u64()? as u32))
}

impl Walk {
    fn compare(&mut self, before: &Value, now: &Value, entity: EntityId) {
        match (before, now) {
            _ if before == now => {}
            (Value::Object(old), Value::Object(new))
                if old.keys().eq(new.keys()) && entity_of(before) == entity_of(now) =>
            {
                for ((key, old), new) in old.iter().zip(new.values()) {
                    self.descend(key.as_str().into(), old, new, entity_of(now).unwrap_or(entity));
                }
            }
            // A list whose members have changed is given whole.
            (Value::Array(old), Value::Array(new)) if are_the_same_entities(old, new) => {
                for (place, (old, new)) in old.iter().zip(new).enumerate() {
                    self.descend(place.into(), old, new, entity);
                }
            }
            _ => {
                let what = Happening::Changed { entity, path: self.path.clone(), value: now.clone() };
                self.events.push(Event { cause: None, what });
            }
        }
    }

    fn descend(&mut self, step: Value, before: &Value, now: &Value, entity: EntityId) {
        self.path.push(step);
        self.compare(before, now, entity);
        self.path.pop();
    }
}

fn are_the_same_entities(old: &[Value], new: &[Value]) -> bool {
    let is_the_same = |(old, new): (&Value, &Value)| {
        old == new || entity_of(old).is_some_and(|it| entity_of(new) == Some(it))
    };
    old.len() == new.len() && old.iter().zip(new).all(is_the_same)
}

/// Brings a [JSON copy](crate::shapes::to_json) of the state up to date with one event. False if the event is about a
/// part that the copy does not have, as when earlier ones were missed.
pub fn apply(state: &mut Value, event: &Event) -> bool {
    let Happening::Changed { path, value, .. } = &event.what else { return true };
    let part = path.iter().try_fold(state, |part, step| match step.as_str() {
        Some(key) => part.get_mut(key),
        None => part.get_mut(step.as_u64()? as usize),
    });
    part.map(|part| part.clone_from(value)).is_some()
}
