//! Whether several costs and the targets can all be found with nothing shared: a bipartite matching.

use cardwave_runtime::Entity;

use super::code::MOST_COSTS;
use crate::rules::Eval;

/// One for each cost node, and one for the targets.
pub(super) const MOST_WANTS: usize = MOST_COSTS + 1;

/// So many of these must be found.
#[derive(Clone, Copy, Default)]
pub(super) struct Want<'a> {
    pub(super) among: &'a [Entity],
    pub(super) count: usize,
}

/// Sorted. Each has the place of the want that holds it, or none if it was taken beforehand.
#[derive(Default)]
struct Holders(Vec<(Entity, Option<usize>)>);

/// Whether every want can have its count, from what is not `taken`.
pub(super) fn can_fill(eval: &mut Eval<'_>, wants: &[Want<'_>], taken: impl Iterator<Item = Entity>) -> bool {
    eval.reusing(|eval, holders: &mut Holders| {
        holders.0.clear();
        holders.0.extend(taken.map(|entity| (entity, None)));
        holders.0.sort_unstable();
        let size = wants.iter().map(|want| want.among.len() as u64).sum();
        let mut picks =
            wants.iter().enumerate().flat_map(|(place, want)| std::iter::repeat_n(place, want.count));
        picks.all(|place| eval.charge(size) && holders.find(wants, place, &mut [false; MOST_WANTS]))
    })
}

impl Holders {
    fn place_of(&self, entity: Entity) -> Result<usize, usize> {
        self.0.binary_search_by_key(&entity, |held| held.0)
    }

    /// Gets one more for a want.
    fn find(&mut self, wants: &[Want<'_>], want: usize, asked: &mut [bool]) -> bool {
        asked[want] = true;
        let among = || wants[want].among.iter().copied();
        let free = among().find(|&it| self.place_of(it).is_err());
        // Another want may be able to do with something else.
        let found = free.or_else(|| {
            among().find(|&it| {
                let holder = self.place_of(it).ok().and_then(|place| self.0[place].1);
                holder.is_some_and(|other| !asked[other] && self.find(wants, other, asked))
            })
        });
        let Some(found) = found else { return false };
        match self.place_of(found) {
            Ok(place) => self.0[place].1 = Some(want),
            Err(place) => self.0.insert(place, (found, Some(want))),
        }
        true
    }
}
