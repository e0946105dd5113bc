//! Whether a bill's picks can all be found, and what the player is offered next.

use cardwave_runtime::{Entity, List, Name, World};

use super::{Bill, Group, entities, has_enough, size};
use crate::definition::Ruling;
use crate::rules::Eval;
use crate::rules::abilities::code::{AbilityCode, CostCode, Payment};
use crate::rules::abilities::matching::{self, MOST_WANTS, Want};
use crate::state::Pick;

/// What is left to do for one cost.
pub(crate) enum NextPick {
    /// These complete it, and leave no choice.
    Forced(List),
    Ask {
        options: List,
        count: usize,
        can_stop: bool,
    },
}

impl Bill {
    pub(crate) fn is_payable(&self, eval: &mut Eval<'_>) -> bool {
        let has_amounts =
            self.amounts.iter().all(|due| has_enough(eval, due.of, due.resource, due.amount, self.can_kill));
        // What costs name and what they let the player pick were kept apart, so each is matched by itself.
        let rivalry = |group: &Group| match group.payment {
            // One card can be rested and given up as well.
            Some(Payment::Tag(tag, _)) if group.is_named || group.is_reusable => (group.is_named, tag),
            _ => (group.is_named, Name::NONE),
        };
        let costs = &self.groups[..self.costs];
        let is_first =
            |&place: &usize| costs[..place].iter().all(|other| rivalry(other) != rivalry(&costs[place]));
        has_amounts
            && (0..costs.len()).filter(is_first).all(|first| {
                let count = |place, group: &Group| {
                    let is_rival = !group.only_aims() && rivalry(group) == rivalry(&costs[first]);
                    (place < self.costs && is_rival).then_some(group.count)
                };
                self.can_fill(eval, count, std::iter::empty())
            })
    }

    /// Whether each More Targets can find enough that no cost takes away.
    #[inline]
    pub(crate) fn can_aim_groups(&self, eval: &mut Eval<'_>) -> bool {
        self.groups[..self.costs].iter().filter(|group| group.only_aims()).all(|own| {
            let count = |_, group: &Group| (!group.is_named && group.is_rival_of(own)).then_some(group.count);
            self.can_fill(eval, count, std::iter::empty())
        })
    }

    /// Whether the rest of the picks and the targets can be found, once these are picked.
    pub(crate) fn leaves_enough(
        &self,
        eval: &mut Eval<'_>,
        picks: impl Iterator<Item = Pick> + Clone,
    ) -> bool {
        // A reusable cost is matched apart, with only those that it can get in the way of.
        let is_in_way_of = |own: &Group, other: &Group| match other.payment {
            Some(_) => other.is_rival_of(own),
            None => own.uses_up,
        };
        let mut reusable = self.groups().iter().filter(|group| group.is_reusable);
        self.leaves_enough_for(eval, picks.clone(), |group| !group.is_reusable)
            && reusable
                .all(|own| self.leaves_enough_for(eval, picks.clone(), |other| is_in_way_of(own, other)))
    }

    fn leaves_enough_for(
        &self,
        eval: &mut Eval<'_>,
        picks: impl Iterator<Item = Pick> + Clone,
        takes_part: impl Fn(&Group) -> bool,
    ) -> bool {
        let competes = |group: &Group| group.competes() && takes_part(group);
        let left = |place, group: &Group| {
            competes(group)
                .then(|| group.count.saturating_sub(picks.clone().filter(|pick| pick.cost == place).count()))
        };
        let taken = picks.clone().filter(|pick| self.groups().get(pick.cost).is_some_and(competes));
        self.can_fill(eval, left, taken.map(|pick| pick.entity))
    }

    /// The place of the first cost from `first` on, or of the targets, for which no set that is not `taken` passes its test.
    pub(crate) fn failed_test(
        &self,
        eval: &mut Eval<'_>,
        code: &AbilityCode,
        first: usize,
        taken: impl Fn(Entity) -> bool,
    ) -> Option<usize> {
        (first..=self.costs).find(|&place| {
            let group = &self.groups[place];
            let (test, most) = match (code.costs.get(place), &code.aim) {
                (Some(CostCode::Entities { test, .. }), _) if group.payment.is_some() => (test, group.most),
                (None, Some(aim)) if group.count > 0 => (&aim.test, size(eval.get(&aim.count))),
                _ => return false,
            };
            if test.allows_all() {
                return false;
            }
            let among = eval.list_of(group.among.iter().copied().filter(|&it| !taken(it)));
            !test.can_pass(eval, among, group.count, most)
        })
    }

    pub(super) fn groups(&self) -> &[Group] {
        &self.groups[..=self.costs]
    }

    /// `count` says how many a group still needs, if it takes part.
    fn can_fill(
        &self,
        eval: &mut Eval<'_>,
        count: impl Fn(usize, &Group) -> Option<usize>,
        taken: impl Iterator<Item = Entity>,
    ) -> bool {
        let mut taken = taken.peekable();
        let needs = |(place, group)| Some((group, count(place, group).filter(|&count| count > 0)?));
        let mut needy = self.groups().iter().enumerate().filter_map(needs);
        // Most bills want nothing, or one thing with no rival, and need no matching.
        match (needy.next(), needy.next()) {
            (None, _) => return true,
            (Some((Group { among, .. }, count)), None) if taken.peek().is_none() => {
                return eval.charge(among.len() as u64) && among.len() >= count;
            }
            _ => {}
        }
        let mut wants = [Want::default(); MOST_WANTS];
        for (place, group) in self.groups().iter().enumerate() {
            wants[place] =
                count(place, group).map(|count| Want { among: &group.among, count }).unwrap_or_default();
        }
        matching::can_fill(eval, &wants[..=self.costs], taken)
    }

    /// What the last link has yet to pick for the cost at this place.
    ///
    /// Where a later cost or the targets want some of the same, the player picks one at a time,
    /// from those that still leave enough.
    pub(crate) fn next_pick(&mut self, eval: &mut Eval<'_>, code: &AbilityCode, cost: usize) -> NextPick {
        let chain = &eval.world().chain;
        let link = chain.top();
        let picks = chain.picks_of(link);
        let is_picked_from = self.groups().get(cost).is_some_and(|group| !group.is_named);
        if let Some(last) = chain.links.last().filter(|_| is_picked_from) {
            self.add_targets(eval, code, last.host, last.plays);
        }
        let (Some([group, later @ ..]), Some(CostCode::Entities { up_to, is_ordered, test, .. })) =
            (self.groups().get(cost..), code.costs.get(cost))
        else {
            return NextPick::Forced(List::default());
        };
        let all = eval.list_of(group.among.iter().copied());
        if group.is_named {
            return NextPick::Forced(all);
        }
        let own = eval.list_of(picks.iter().filter(|pick| pick.cost == cost).map(|pick| pick.entity));
        let left = group.most.saturating_sub(own.len());
        if left == 0 {
            return NextPick::Forced(List::default());
        }
        let is_rival =
            |pick: &&Pick| self.groups().get(pick.cost).is_none_or(|other| other.is_rival_of(group));
        let is_picked = |entity| picks.iter().filter(is_rival).any(|pick| pick.entity == entity);
        let mut options = eval.filter(all, |_, entity| !is_picked(entity));
        let mut can_stop = *up_to && own.len() >= group.count;
        if !test.allows_all() {
            let next = test.next_picks(eval, options, own, group.count, group.most);
            options = next.options;
            can_stop = next.can_stop;
        }
        let is_contested = !group.is_apart
            && later
                .iter()
                .any(|other| !other.is_named && other.overlaps(group) && other.count + other.most > 0);
        if is_contested {
            options = eval.filter(options, |eval, entity| {
                self.leaves_enough(eval, picks.iter().copied().chain([Pick { link, cost, entity }]))
                    && self.failed_test(eval, code, cost + 1, |it| it == entity || is_picked(it)).is_none()
            });
        }
        let hides_something = eval.content().follows(Ruling::AlwaysAsk)
            && entities(eval, options).any(|it| eval.world().is_secret(eval.content(), it));
        let must_ask = can_stop && eval.content().follows(Ruling::AlwaysAsk);
        let has_order = *is_ordered && options.len() > 1;
        if (options.is_empty() && !must_ask)
            || (options.len() <= left && !can_stop && !up_to && !hides_something && !has_order)
        {
            return NextPick::Forced(options);
        }
        let is_one_by_one = is_contested || *up_to || !test.allows_all();
        NextPick::Ask { options, count: if is_one_by_one { 1 } else { left }, can_stop }
    }
}
