//! What an ability would cost now. One bill answers "can it be paid?", narrows the picks, and is then paid.

use std::collections::BTreeMap;

use cardwave_runtime::{Entity, Name};

use super::code::{AbilityCode, CostCode, Fate, Resource};
use crate::arena::names::{ENERGY, HP};
use crate::arena::{Thing, Trait};
use crate::mechanics::moving::{self, Manner};
use crate::mechanics::{Eval, Wave, permissions, playing, stats, statuses, units};
use crate::{Cost, DefinitionKind};

pub(crate) struct Bill {
    amounts: Vec<(Entity, Resource, i64)>,
    /// The part of them that is the played card's own cost.
    own_cost: Cost,
    /// One for each cost node, and then one for the targets.
    groups: Vec<Group>,
}

/// So many of these must be found, and none may serve twice.
#[derive(Clone, Default)]
struct Group {
    among: Vec<Entity>,
    count: usize,
    is_named: bool,
    fate: Option<Fate>,
    /// What it picks can still be targeted, and no other cost wants any of it.
    is_apart: bool,
}

fn distinct(
    eval: &mut Eval<'_>,
    input: &cardwave_runtime::Input<crate::arena::Arena, cardwave_runtime::List>,
) -> Vec<Entity> {
    let (list, mut seen) = (eval.get(input), std::collections::BTreeSet::new());
    (0..list.len()).map(|index| eval.item(list, index)).filter(|&entity| seen.insert(entity)).collect()
}

/// The one predicate that judges a target.
pub(crate) fn legal_targets(eval: &mut Eval<'_>, code: &AbilityCode, host: Entity) -> Vec<Entity> {
    let mut all = code.aim.as_ref().map(|aim| distinct(eval, &aim.candidates)).unwrap_or_default();
    all.retain(|&it| {
        eval.world().thing(it).alive
            && (eval.world().unit(it).is_none() || permissions::may_aim(eval, host, it).is_ok())
    });
    all
}

impl Bill {
    /// `plays` adds the card's own cost.
    pub(crate) fn new(eval: &mut Eval<'_>, code: &AbilityCode, host: Entity, plays: bool) -> Self {
        let (mut bill, mut spent) = (
            Self { own_cost: stats::cost(eval, host), amounts: Vec::new(), groups: Vec::new() },
            Vec::from_iter(plays.then_some(host)),
        );
        if let (true, Cost::Energy(cost)) = (plays, bill.own_cost) {
            bill.add(eval.world().unit_of(host), Resource::Stat(ENERGY), cost);
        }
        for cost in &code.costs {
            let group = match cost {
                CostCode::Amount { of, resource, amount } => {
                    bill.add(eval.get(of), *resource, eval.get(amount).max(0));
                    Group::default()
                }
                CostCode::Things { among, count, fate, uses_up } => {
                    let (among, count) = (distinct(eval, among), count.as_ref().map(|count| eval.get(count)));
                    let group = Group { is_apart: !uses_up, ..bill.group(eval, among, count, *fate, host) };
                    spent.extend(group.among.iter().filter(|_| group.is_named && *uses_up));
                    group
                }
            };
            bill.groups.push(group);
        }
        // What a cost only names may be targeted as well, unless paying uses it up.
        let named: Vec<_> =
            bill.groups.iter().filter(|group| group.is_named).flat_map(|group| group.among.clone()).collect();
        bill.groups
            .iter_mut()
            .filter(|group| !group.is_named)
            .for_each(|group| group.among.retain(|it| !named.contains(it)));
        for place in 0..bill.groups.len() {
            let wants_the_same = |(other, group): (usize, &Group)| {
                other != place
                    && !group.is_named
                    && group.among.iter().any(|it| bill.groups[place].among.contains(it))
            };
            bill.groups[place].is_apart &= !bill.groups.iter().enumerate().any(wants_the_same);
        }
        let mut among = bill.once_paid(eval, code, |eval| legal_targets(eval, code, host));
        among.retain(|it| !spent.contains(it));
        let count = code.aim.as_ref().filter(|aim| !aim.up_to).map_or(0, |aim| size(eval.get(&aim.count)));
        bill.groups.push(Group { among, count, ..Group::default() });
        bill
    }

    fn group(
        &mut self,
        eval: &mut Eval<'_>,
        mut among: Vec<Entity>,
        count: Option<i64>,
        fate: Fate,
        host: Entity,
    ) -> Group {
        let (arena, wanted) = (eval.world(), count.map_or(among.len().max(1), size));
        among.retain(|&it| {
            let thing = arena.thing(it);
            let is_own_card = it == host && thing.kind == DefinitionKind::Card;
            thing.alive
                && !(is_own_card && count.is_some())
                && match fate {
                    Fate::Move(zone) => thing.kind == DefinitionKind::Card && thing.zone != zone,
                    Fate::Destroy => true,
                    Fate::Tag(tag, has) => arena.has_tag(eval.content(), it, tag) != has,
                }
        });
        if let (Fate::Move(zone), Some(&first)) = (fate, among.first()) {
            self.add(arena.unit_of(first), Resource::Room(zone), wanted as i64);
        }
        Group { among, count: wanted, is_named: count.is_none(), fate: Some(fate), is_apart: false }
    }

    /// Computes something as it will be once the amounts have been spent.
    pub(crate) fn once_paid<T>(
        &self,
        eval: &mut Eval<'_>,
        code: &AbilityCode,
        compute: impl FnOnce(&mut Eval<'_>) -> T,
    ) -> T {
        if !code.reads_amounts || self.amounts.iter().all(|it| it.2 == 0 || matches!(it.1, Resource::Room(_)))
        {
            return compute(eval);
        }
        let tables = eval.content();
        let spend = |arena: &mut crate::arena::Arena| {
            for &(of, resource, mut amount) in &self.amounts {
                match resource {
                    Resource::Stat(stat) => {
                        _ = stats::write(
                            arena,
                            of,
                            stat,
                            stats::base(arena, tables, of, stat).saturating_sub(amount),
                        )
                    }
                    Resource::Stacks(graph) => {
                        for status in arena
                            .statuses(of)
                            .filter(|&it| arena.thing(it).graph == graph)
                            .collect::<Vec<_>>()
                        {
                            let spent = amount.min(arena.thing(status).amount.max(0));
                            amount -= spent;
                            arena.change(status, |thing| {
                                (thing.alive, thing.amount) = (thing.amount != spent, thing.amount - spent)
                            });
                        }
                    }
                    Resource::Room(_) => {}
                }
            }
        };
        eval.supposing(spend, compute)
    }

    pub(crate) fn energy_from(&self, unit: Entity) -> i64 {
        self.amounts.iter().find(|it| (it.0, it.1) == (unit, Resource::Stat(ENERGY))).map_or(0, |it| it.2)
    }

    fn add(&mut self, of: Entity, resource: Resource, amount: i64) {
        match self.amounts.iter_mut().find(|it| (it.0, it.1) == (of, resource)) {
            Some(known) => known.2 = known.2.saturating_add(amount),
            None => self.amounts.push((of, resource, amount)),
        }
    }

    pub(crate) fn is_payable(&self, eval: &mut Eval<'_>) -> bool {
        let (arena, tables) = (eval.world(), eval.content());
        let has = |of, resource| match resource {
            // Nobody pays with their last HP.
            Resource::Stat(stat) => {
                stats::base(arena, tables, of, stat) - i64::from(stat == HP && arena.unit(of).is_some())
            }
            Resource::Stacks(status) => arena.stacks(of, status),
            Resource::Room(zone) => match tables.zones.get(zone.index()) {
                Some(info) if info.overflow.is_none() => {
                    i64::try_from(info.capacity.saturating_sub(arena.pile(of, zone).len()))
                        .unwrap_or(i64::MAX)
                }
                _ => i64::MAX,
            },
        };
        let has_amounts = self.amounts.iter().all(|&(of, resource, amount)| {
            amount == 0 || (arena.thing(of).alive && has(of, resource) >= amount)
        });
        let costs = &self.groups[..self.groups.len() - 1];
        let only =
            |is_named| costs.iter().filter(|group| group.is_named == is_named).cloned().collect::<Vec<_>>();
        has_amounts && can_fill(eval, &only(true)) && can_fill(eval, &only(false))
    }

    /// Whether the rest of the picks and the targets can be found, once each cost has these picks.
    pub(crate) fn leaves_enough(&self, eval: &mut Eval<'_>, picks: &[Vec<Entity>]) -> bool {
        let rest =
            self.groups.iter().enumerate().filter(|(_, group)| !group.is_named && !group.is_apart).map(
                |(place, group)| Group {
                    among: group
                        .among
                        .iter()
                        .copied()
                        .filter(|it| {
                            !picks
                                .iter()
                                .zip(&self.groups)
                                .any(|(picks, by)| !by.is_named && !by.is_apart && picks.contains(it))
                        })
                        .collect(),
                    count: group.count.saturating_sub(picks.get(place).map_or(0, Vec::len)),
                    ..Group::default()
                },
            );
        can_fill(eval, &rest.collect::<Vec<_>>())
    }

    /// What to ask for the last cost in `picks`, and how many. Picks that leave no choice are made here.
    ///
    /// Where a later cost or the targets want some of the same, the player picks one at a time,
    /// from those that still leave enough.
    pub(crate) fn next_pick(
        &self,
        eval: &mut Eval<'_>,
        picks: &mut [Vec<Entity>],
    ) -> Option<(Vec<Entity>, usize)> {
        let place = picks.len().checked_sub(1)?;
        let (group, later) = self.groups.get(place..)?.split_first()?;
        if group.is_named {
            picks[place].clone_from(&group.among);
            return None;
        }
        let left = Some(group.count.saturating_sub(picks[place].len())).filter(|&left| left > 0)?;
        let is_contested = !group.is_apart
            && later.iter().any(|other| {
                !other.is_named && other.count > 0 && other.among.iter().any(|it| group.among.contains(it))
            });
        let mut options = group.among.clone();
        options.retain(|it| !picks.iter().any(|picked| picked.contains(it)));
        options.retain(|&it| {
            !is_contested || {
                picks[place].push(it);
                let is_safe = self.leaves_enough(eval, picks);
                picks[place].pop();
                is_safe
            }
        });
        if options.len() <= left {
            picks[place].extend(options);
            return None;
        }
        Some((options, if is_contested { 1 } else { left }))
    }

    /// Pays all of it. No replacement has a say, so none can leave it half paid.
    pub(crate) fn pay(&self, wave: &mut Wave<'_>, picks: &[Vec<Entity>], host: Entity, plays: bool) {
        let owner = wave.world().unit_of(host);
        for &(of, resource, amount) in &self.amounts {
            match resource {
                Resource::Stat(stat) => {
                    stats::set(
                        wave,
                        of,
                        stat,
                        stats::base(wave.world(), wave.content(), of, stat).saturating_sub(amount),
                    );
                }
                Resource::Stacks(status) => spend_stacks(wave, of, status, amount),
                Resource::Room(_) => {}
            }
        }
        if plays {
            playing::announce_linked(wave, host, self.own_cost);
        }
        for (fate, entity) in self
            .groups
            .iter()
            .zip(picks)
            .flat_map(|(group, picks)| picks.iter().filter_map(|&it| Some((group.fate?, it))))
        {
            let Thing { kind, owner: holder, .. } = *wave.world().thing(entity);
            match (fate, kind) {
                (Fate::Tag(tag, has), _) => wave.world_mut().set_trait(entity, Trait::Tag(tag), has.into()),
                (Fate::Move(zone), _) => _ = moving::put(wave, entity, holder, zone, Manner::PLAIN),
                (Fate::Destroy, DefinitionKind::Card) => {
                    _ = moving::put(wave, entity, holder, Name::NONE, Manner::PLAIN)
                }
                (Fate::Destroy, DefinitionKind::Status) => _ = statuses::set_stacks(wave, entity, 0),
                (Fate::Destroy, _) => units::strike_down(wave.world_mut(), entity, owner, Entity::NONE),
            }
        }
        units::settle_for_good(wave);
    }
}

fn size(count: i64) -> usize {
    count.clamp(0, cardwave_runtime::limits::LIST as i64 + 1) as usize
}

fn spend_stacks(wave: &mut Wave<'_>, holder: Entity, graph: cardwave_runtime::GraphId, mut amount: i64) {
    for status in
        wave.world().statuses(holder).filter(|&it| wave.world().thing(it).graph == graph).collect::<Vec<_>>()
    {
        let stacks = wave.world().thing(status).amount;
        amount += statuses::set_stacks(wave, status, stacks - amount.min(stacks.max(0)));
    }
}

/// Whether every group can have its count with nothing shared: a bipartite matching.
fn can_fill(eval: &mut Eval<'_>, groups: &[Group]) -> bool {
    fn find(
        groups: &[Group],
        group: usize,
        holders: &mut BTreeMap<Entity, usize>,
        asked: &mut [bool],
    ) -> bool {
        asked[group] = true;
        let among = || groups[group].among.iter().copied();
        let free = among().find(|it| !holders.contains_key(it));
        // Another group may be able to do with something else.
        let found = free.or_else(|| {
            among().find(|it| {
                holders
                    .get(it)
                    .copied()
                    .is_some_and(|other| !asked[other] && find(groups, other, holders, asked))
            })
        });
        found.map(|it| holders.insert(it, group)).is_some()
    }
    let (mut holders, size) = (BTreeMap::new(), groups.iter().map(|group| group.among.len() as u64).sum());
    let mut picks =
        groups.iter().enumerate().flat_map(|(place, group)| std::iter::repeat_n(place, group.count));
    picks.all(|place| {
        eval.charge(size) && find(groups, place, &mut holders, &mut [false; super::check::MOST_COSTS + 1])
    })
}
