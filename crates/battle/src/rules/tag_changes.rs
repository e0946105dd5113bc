//! Noticing that a unit or card has gained or lost a tag, whether by an action or by a modifier.

use cardwave_runtime::{Context, Entity, Halt, Name, World};

use super::{Rulebook, Wave, grants};
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, Property, args};
use crate::tables::names::FIELD;

/// Announces the changes to the units, and the face-up cards in `field`, since it last looked.
#[cold]
pub(super) fn follow(wave: &mut Wave<'_>) -> Result<(), Halt> {
    wave.reusing(|wave, subjects: &mut Vec<Entity>| {
        let state = wave.world();
        let tables = wave.content();
        subjects.clear();
        for &unit in state.lines.iter().flatten() {
            subjects.push(unit);
            subjects.extend(state.pile(unit, FIELD).iter().filter(|&&card| !state.is_secret(tables, card)));
        }
        wave.charge((subjects.len() * tables.watched_tags.len()) as u64)?;
        for &subject in subjects.iter() {
            for &tag in &tables.watched_tags {
                follow_one(wave, subject, tag)?;
            }
        }
        Ok(())
    })
}

fn follow_one(wave: &mut Wave<'_>, subject: Entity, tag: Name) -> Result<(), Halt> {
    let has = wave.query(|eval| grants::has_tag(eval, subject, tag))?;
    if has == had(wave.world(), wave.content(), subject, tag) {
        return Ok(());
    }
    let state = wave.world_mut();
    state.overrides.set(subject, Property::HeardTag(tag), has.into());
    if !state.turn.is_by_hand {
        let Context { source: unit, card, .. } = state.context_of(subject);
        let change = args::TagChange { has, tag, subject };
        wave.raise(Signal::TagChanged.channel(), [unit, card], || context(unit, Entity::NONE, card, change));
    }
    Ok(())
}

/// Gives or takes a tag, in such a way that On Tag Changed does not hear of it.
pub(crate) fn set_unheard(wave: &mut Wave<'_>, subject: Entity, tag: Name, has: bool) {
    if tag.is_none() {
        return;
    }
    wave.world_mut().overrides.set(subject, Property::Tag(tag), has.into());
    if wave.content().watched_tags.contains(&tag) {
        let has = wave.query(|eval| grants::has_tag(eval, subject, tag)).unwrap_or(has);
        wave.world_mut().overrides.set(subject, Property::HeardTag(tag), has.into());
    }
}

/// Whether it had a tag when this last looked.
fn had(state: &BattleState, tables: &Rulebook, subject: Entity, tag: Name) -> bool {
    let data = state.entity(subject);
    let is_printed = tables.info(data.graph).has_tag_at(data.upgrades(), tag);
    state.overrides.get(subject, Property::HeardTag(tag)).map_or(is_printed, |had| had != 0)
}

/// Notes what was last heard of a unit, which is about to have other printed tags.
pub(super) fn pin(wave: &mut Wave<'_>, unit: Entity) {
    for &tag in &wave.content().watched_tags {
        let had = had(wave.world(), wave.content(), unit, tag);
        wave.world_mut().overrides.set(unit, Property::HeardTag(tag), had.into());
    }
}

/// Has a unit start afresh, but for what was last heard of it.
pub(super) fn forget_all_else(wave: &mut Wave<'_>, unit: Entity) {
    wave.reusing(|wave, heard: &mut Vec<(Name, bool)>| {
        let tables = wave.content();
        heard.clear();
        heard.extend(tables.watched_tags.iter().map(|&tag| (tag, had(wave.world(), tables, unit, tag))));
        let overrides = &mut wave.world_mut().overrides;
        overrides.forget(unit);
        for &(tag, had) in heard.iter() {
            overrides.set(unit, Property::HeardTag(tag), had.into());
        }
    });
}
