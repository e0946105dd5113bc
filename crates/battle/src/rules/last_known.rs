//! Remembering a unit as it last was, for the triggers that run after it has gone.

use cardwave_runtime::{Entity, Name, World};

use super::{Wave, grants, stats};
use crate::state::Property;
use crate::state::signal::Signal;
use crate::tables::names::{MAX_HP, STAT};

/// Call it while the unit, its card and all who leave with it are still in place.
#[inline]
pub(super) fn remember(wave: &mut Wave<'_>, id: Entity) {
    let state = wave.world_mut();
    let whereabouts = state.whereabouts(id);
    if let Some(unit) = state.unit_mut(id) {
        unit.last_seen = whereabouts;
    }
    if !wave.world().bonds.is_empty() {
        remember_attachments(wave, id);
    }
    if wave.is_any_heard(
        [Signal::ModifyStat, Signal::ModifyMaxHp, Signal::ModifyTag, Signal::Suppress].map(Signal::channel),
    ) {
        remember_modified(wave, id);
    }
}

#[cold]
fn remember_modified(wave: &mut Wave<'_>, unit: Entity) {
    let rulebook = wave.content();
    let card = wave.world().card_of(unit);
    let was_suppressed = !card.is_none() && wave.query(|eval| grants::is_locked(eval, card)) == Ok(true);
    if let Some(unit) = wave.world_mut().unit_mut(unit) {
        unit.last_seen.was_suppressed = was_suppressed;
    }
    for stat in (MAX_HP.index()..rulebook.names.all(STAT).count()).map(Name::from_index) {
        let Ok(value) = wave.query(|eval| stats::value(eval, unit, stat)) else { return };
        if value != stats::base(wave.world(), rulebook, unit, stat) {
            wave.world_mut().overrides.set(unit, Property::LastKnown(stat), value);
        }
    }
    for &tag in &rulebook.modified_tags {
        let Ok(has) = wave.query(|eval| grants::has_tag(eval, unit, tag)) else { return };
        if has != wave.world().has_tag(rulebook, unit, tag) {
            wave.world_mut().overrides.set(unit, Property::LastTag(tag), has.into());
        }
    }
}

/// Those that are face up.
#[cold]
pub(super) fn remember_attachments(wave: &mut Wave<'_>, unit: Entity) {
    let tables = wave.content();
    let state = wave.world_mut();
    for place in 0..state.bonds.len() {
        let bond = state.bonds[place];
        if bond.bearer() == Some(unit) && state.unit(unit).is_some() && !state.is_secret(tables, bond.subject)
        {
            state.overrides.set(unit, Property::LastAttachment(bond.subject), 1);
        }
    }
}
