//! A Move Cards fused with the Cards In that feeds it. Where all of a zone's cards go, or none, no list is built.

use cardwave_runtime::{Field, Halt, Name, tooling};

use super::lookups::BitTest;
use super::subjects::Subjects;
use super::{Build, marks};
use crate::rules::arrivals::Arrivals;
use crate::rules::{Wave, quiet_moves};

pub(super) struct WholeZone {
    units: Subjects,
    zones: (Name, Name),
    tags: BitTest,
}

impl WholeZone {
    /// `None` unless the node's `cards` come straight from one fixed zone, and stay with their unit.
    pub(super) fn of(node: &mut Build<'_>) -> Option<Self> {
        let cards = node.wired_from("cards").filter(|from| from.port == "cards")?;
        if node.is_given("owner") || node.content().protects {
            return None;
        }
        let to = node.input::<Name>("to").as_constant()?;
        let fused = node.visit(&cards.node, |source| {
            if !source.is_marked(marks::LISTS_ZONE)
                || source.setting("every_zone")
                || source.is_given("copies_of")
            {
                return None;
            }
            let from = source.input::<Name>("zone").as_constant().filter(|&from| from != to)?;
            let tags = BitTest::of(source)?;
            Some(Self { units: Subjects::new(source, "of", Field::Source), zones: (from, to), tags })
        })??;
        tooling::note_fused(node, &cards.node);
        Some(fused)
    }

    /// False, with nothing moved, if the cards must be listed after all.
    #[inline(always)]
    pub(super) fn try_move(&self, wave: &mut Wave<'_>, arrivals: &Arrivals) -> Result<bool, Halt> {
        let unit = self.units.lone(wave)?;
        if unit.is_none() {
            return Ok(false);
        }
        let pile = wave.world().pile(unit, self.zones.0);
        let size = pile.len();
        let Some(count) = self.tags.count(wave, pile) else { return Ok(false) };
        if count != 0 && (count != size || quiet_moves::capacity(wave, self.zones) != usize::MAX) {
            return Ok(false);
        }
        // As for looking through the zone and listing those, so that the limits do not move.
        wave.charge((size + count) as u64)?;
        wave.clear(arrivals.arrived);
        if count != 0 {
            arrivals.move_top(wave, unit, self.zones, (usize::MAX, usize::MAX), false);
        }
        Ok(true)
    }
}
