//! What an ability would cost now. One bill answers "can it be paid?", narrows the picks, and is then paid.

mod discount;
mod paying;
mod picking;
mod sharing;

use cardwave_runtime::{Entity, Field, List, Name};

use super::code::{AbilityCode, Among, CostCode, Payment, Playing, Resource, Spending};
use super::matching::MOST_WANTS;
use super::paid_stacks::suppose_spent;
use crate::definition::{Cost, DefinitionKind};
use crate::rules::{Eval, grants, moving, permissions, protection, stats};
use crate::state::{BattleState, LinkStage, Pick};
use crate::tables::names::{ENERGY, HP};
pub(crate) use picking::NextPick;
use sharing::{Share, Sharing};

/// Borrow one with `reusing`, and [add the costs](Self::add_costs) before anything else.
#[derive(Default)]
pub(crate) struct Bill {
    amounts: Vec<Due>,
    /// The part of them that is the played card's own cost.
    own_cost: Cost,
    /// The card's cost before any discount, whether in energy or by a node.
    full_price: i64,
    /// What the picks of one cost take off that.
    discount: i64,
    /// Whether it may take a unit's last HP.
    can_kill: bool,
    /// One for each of the `costs`, then one for the targets. The rest are kept for their buffers.
    groups: [Group; MOST_WANTS],
    costs: usize,
}

/// So much of one resource, from one entity.
#[derive(Clone, Copy)]
struct Due {
    of: Entity,
    resource: Resource,
    amount: i64,
}

impl Due {
    /// What a cost gives, as an amount below 0, is kept apart, since it cannot pay for what another takes.
    fn is_like(&self, of: Entity, resource: Resource, amount: i64) -> bool {
        self.of == of && self.resource == resource && (self.amount < 0) == (amount < 0)
    }
}

/// So many of these must be found, and none may serve twice.
#[derive(Default)]
struct Group {
    among: Vec<Entity>,
    count: usize,
    /// So many may be picked.
    most: usize,
    is_named: bool,
    payment: Option<Payment>,
    uses_up: bool,
    /// Other costs may take the same.
    is_reusable: bool,
    /// What it picks can still be targeted, and no other cost wants any of it.
    is_apart: bool,
}

impl Group {
    fn clear(&mut self) {
        self.among.clear();
        *self = Self { among: std::mem::take(&mut self.among), ..Self::default() };
    }

    /// Whether its picks come out of what others could have.
    fn competes(&self) -> bool {
        !self.is_named && !self.is_apart
    }

    /// Whether no unit or card can serve both.
    fn is_rival_of(&self, other: &Self) -> bool {
        let is_reused =
            (self.is_reusable && other.payment.is_some()) || (other.is_reusable && self.payment.is_some());
        match (self.only_aims(), other.only_aims()) {
            (false, false) => !is_reused || self.tag() == other.tag(),
            // Groups of targets may share, but none can have what a cost takes away.
            (true, true) => std::ptr::eq(self, other),
            _ => self.takes_away() || other.takes_away(),
        }
    }

    fn takes_away(&self) -> bool {
        matches!(self.payment, Some(Payment::Move { .. } | Payment::Destroy { .. }))
    }

    fn only_aims(&self) -> bool {
        matches!(self.payment, Some(Payment::Aim(_)))
    }

    fn tag(&self) -> Option<Name> {
        if let Some(Payment::Tag(tag, _)) = self.payment { Some(tag) } else { None }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.is_rival_of(other) && self.among.iter().any(|it| other.among.contains(it))
    }
}

/// What playing its card through an ability costs, besides the ability's cost nodes.
pub(super) fn own_cost(eval: &mut Eval<'_>, code: &AbilityCode, card: Entity) -> Cost {
    match price(eval, code, card) {
        Cost::Energy(_) if code.has_price_node => Cost::Energy(0),
        price => price,
    }
}

/// The card's cost, with its modifiers, as the ability plays it.
#[inline(always)]
pub(crate) fn price(eval: &mut Eval<'_>, code: &AbilityCode, card: Entity) -> Cost {
    match (code.playing(eval, card), code.price) {
        (Playing::Free, _) => Cost::Energy(0),
        (_, Some(price)) => Cost::Energy(stats::cost_from(eval, card, price.max(0))),
        (_, None) => stats::cost(eval, card),
    }
}

/// The one predicate that judges a target.
pub(crate) fn legal_targets(eval: &mut Eval<'_>, code: &AbilityCode, host: Entity) -> List {
    let Some(aim) = &code.aim else { return List::default() };
    let candidates = eval.get(&aim.candidates);
    let candidates = eval.distinct(candidates);
    eval.filter(candidates, |eval, it| can_target(eval, code, host, it))
}

#[inline(always)]
pub(super) fn can_target(eval: &mut Eval<'_>, code: &AbilityCode, host: Entity, target: Entity) -> bool {
    eval.world().entity(target).alive && permissions::may_aim_with(eval, host, Some(code.id), target).is_ok()
}

/// Whether an ability whose candidates depend on a cost would have enough, once these have paid for it.
pub(crate) fn has_targets_after(eval: &mut Eval<'_>, code: &AbilityCode, paid: List, uses_up: bool) -> bool {
    let Some(aim) = code.aim.as_ref().filter(|aim| !aim.is_optional()) else { return true };
    let legal = legal_targets(eval, code, eval.field(Field::Host));
    let left =
        eval.filter(legal, |eval, it: Entity| !uses_up || entities(eval, paid).all(|spent| spent != it));
    let count = size(eval.get(&aim.count));
    aim.test.can_pass(eval, left, aim.fewest(count), count)
}

pub(super) fn is_among(eval: &mut Eval<'_>, list: List, entity: Entity) -> bool {
    eval.charge(list.len() as u64) && entities(eval, list).any(|it| it == entity)
}

fn entities<'e>(eval: &'e Eval<'_>, list: List) -> impl Iterator<Item = Entity> + 'e {
    (0..list.len()).map(move |place| eval.item(list, place))
}

impl Bill {
    /// Starts the bill afresh. `plays` adds the card's own cost.
    pub(super) fn add_costs(&mut self, eval: &mut Eval<'_>, code: &AbilityCode, host: Entity, plays: bool) {
        self.discount = 0;
        self.add_up(eval, code, host, plays);
        if let Some(place) = code.discounting_cost {
            self.add_discount(eval, code, host, plays, place);
        }
    }

    fn add_up(&mut self, eval: &mut Eval<'_>, code: &AbilityCode, host: Entity, plays: bool) {
        self.amounts.clear();
        self.can_kill = false;
        self.full_price = 0;
        self.own_cost = if plays { own_cost(eval, code, host) } else { Cost::default() };
        self.costs = code.costs.len();
        for group in &mut self.groups[..=self.costs] {
            group.clear();
        }
        if let (true, Cost::Energy(cost)) = (plays, self.own_cost) {
            let cost = self.discounted(cost, true);
            self.own_cost = Cost::Energy(cost);
            self.add(eval.world().unit_of(host), Resource::Stat(ENERGY), cost);
        }
        let mut has_fallbacks = false;
        for (place, cost) in code.costs.iter().enumerate() {
            if !eval.get(&code.cost_conditions[place]) {
                continue;
            }
            match cost {
                CostCode::Modes(_) => {}
                CostCode::Amount { fallbacks, .. } if !fallbacks.is_empty() => has_fallbacks = true,
                CostCode::Amount { of, resource, amount, how, is_price, .. } => {
                    let amount = self.discounted(eval.get(amount), *is_price);
                    self.add(eval.get(of), *resource, if *how == Spending::Gain { -amount } else { amount });
                    self.can_kill |= *how == Spending::ToTheLast;
                }
                CostCode::Entities { among, count, up_to, payment, uses_up, is_reusable, .. } => {
                    let count = count.as_ref().map(|count| eval.get(count));
                    self.list_entities(eval, place, among, count, *payment, host);
                    self.groups[place].uses_up = *uses_up;
                    self.groups[place].is_reusable = *is_reusable;
                    if *up_to {
                        self.make_optional(eval, place);
                    }
                }
            }
        }
        if has_fallbacks {
            self.add_costs_with_fallbacks(eval, code);
        }
        self.keep_costs_apart();
    }

    /// These share what the others have left. What nothing can make up is owed in the first stat.
    #[cold]
    fn add_costs_with_fallbacks(&mut self, eval: &mut Eval<'_>, code: &AbilityCode) {
        eval.reusing(|eval, (sharing, sources): &mut (Sharing, Vec<(Entity, Resource)>)| {
            sharing.shares.clear();
            sharing.stocks.clear();
            sources.clear();
            for (place, (cost, is_owed)) in code.costs.iter().zip(&code.cost_conditions).enumerate() {
                let CostCode::Amount { of, resource, amount, fallbacks, is_price, .. } = cost else {
                    continue;
                };
                if fallbacks.is_empty() || !eval.get(is_owed) {
                    continue;
                }
                let payer = eval.get(of);
                for source in std::iter::once(*resource).chain(fallbacks.iter().copied().map(Resource::Stat))
                {
                    let stock = sources.iter().position(|&it| it == (payer, source)).unwrap_or(sources.len());
                    if stock == sources.len() {
                        sources.push((payer, source));
                        sharing.stocks.push(self.spare(eval, payer, source));
                    }
                    sharing.shares.push(Share { cost: place, stock, amount: 0 });
                }
                let lacking = sharing.fill(place, self.discounted(eval.get(amount), *is_price));
                self.add(payer, *resource, lacking);
            }
            for share in &sharing.shares {
                let (payer, source) = sources[share.stock];
                self.add(payer, source, share.amount);
            }
        });
    }

    pub(super) fn add_targets(&mut self, eval: &mut Eval<'_>, code: &AbilityCode, host: Entity, plays: bool) {
        let legal = self.once_paid(eval, code, |eval| legal_targets(eval, code, host));
        let [costs @ .., targets] = &mut self.groups[..=self.costs] else { return };
        let own = plays.then_some(host);
        // What a cost only names may be targeted as well, unless paying uses it up.
        let is_spent = |it: &Entity| {
            Some(*it) == own
                || costs.iter().any(|cost| cost.is_named && cost.uses_up && cost.among.contains(it))
        };
        targets.among.extend(entities(eval, legal).filter(|it| !is_spent(it)));
        targets.count = code
            .aim
            .as_ref()
            .filter(|aim| !aim.is_optional() && aim.paid_cost.is_none())
            .map_or(0, |aim| aim.fewest(size(eval.get(&aim.count))));
    }

    /// Lets the player pick any number for a cost, up to its count.
    fn make_optional(&mut self, eval: &Eval<'_>, place: usize) {
        let group = &mut self.groups[place];
        let wanted = std::mem::take(&mut group.count) as i64;
        group.is_named = false;
        if let Some(Payment::Move { to: zone, .. }) = group.payment
            && let Some(room) = self.amounts.iter_mut().rfind(|due| due.resource == Resource::Room(zone))
        {
            room.amount = room.amount.saturating_sub(wanted).max(0);
            let spare = room_in(eval, room.of, zone).saturating_sub(room.amount);
            group.most = group.most.min(size(spare));
        }
    }

    fn list_entities(
        &mut self,
        eval: &mut Eval<'_>,
        place: usize,
        among: &Among,
        count: Option<i64>,
        payment: Payment,
        host: Entity,
    ) {
        let state = eval.world();
        let group = &mut self.groups[place];
        // The card being played is never offered.
        let is_card = || state.entity(host).kind == DefinitionKind::Card;
        let left_out = if count.is_some() && is_card() { host } else { Entity::NONE };
        let named = match among {
            Among::One(one) => {
                let one = one.of(state, host);
                if one != left_out && can_pay_with(eval, one, payment) {
                    group.among.push(one);
                }
                1
            }
            Among::Many(many) => {
                let many = eval.get(many);
                let many = eval.distinct(many);
                for place in 0..many.len() {
                    let it = eval.item(many, place);
                    if it != left_out && eval.dropping_lists(|eval| can_pay_with(eval, it, payment)) {
                        group.among.push(it);
                    }
                }
                many.len().max(1)
            }
        };
        let wanted = count.map_or(named, size);
        group.count = wanted;
        group.most = wanted;
        group.is_named = count.is_none();
        group.payment = Some(payment);
        if let (Payment::Move { to: zone, .. }, Some(&first)) = (payment, group.among.first()) {
            self.add(state.unit_of(first), Resource::Room(zone), wanted as i64);
        }
    }

    /// Takes what one cost names out of what the others offer, and finds those that compete with nothing.
    fn keep_costs_apart(&mut self) {
        let costs = &mut self.groups[..self.costs];
        for place in 0..costs.len() {
            if !costs[place].is_named {
                let mut among = std::mem::take(&mut costs[place].among);
                let named = || costs.iter().filter(|cost| cost.is_named && cost.is_rival_of(&costs[place]));
                among.retain(|it| !named().any(|cost| cost.among.contains(it)));
                costs[place].among = among;
            }
        }
        for place in 0..costs.len() {
            let own = &costs[place];
            let wants_the_same =
                |(other, cost): (usize, &Group)| other != place && !cost.is_named && cost.overlaps(own);
            costs[place].is_apart =
                own.payment.is_some() && !own.uses_up && !costs.iter().enumerate().any(wants_the_same);
        }
    }

    /// Computes something as it will be once the amounts have been spent.
    fn once_paid<T>(
        &self,
        eval: &mut Eval<'_>,
        code: &AbilityCode,
        compute: impl FnOnce(&mut Eval<'_>) -> T,
    ) -> T {
        if !code.reads_amounts
            || self.amounts.iter().all(|due| due.amount == 0 || matches!(due.resource, Resource::Room(_)))
        {
            return compute(eval);
        }
        let tables = eval.content();
        let spend = |state: &mut BattleState| {
            for &Due { of, resource, amount } in &self.amounts {
                match resource {
                    Resource::Stat(stat) => {
                        let left = stats::base(state, tables, of, stat).saturating_sub(amount);
                        stats::write(state, of, stat, left);
                    }
                    Resource::Stacks(graph) => suppose_spent(state, of, graph, amount),
                    Resource::Room(_) => {}
                }
            }
        };
        eval.with_changed_world(spend, compute)
    }

    pub(crate) fn energy_from(&self, unit: Entity) -> i64 {
        self.owed(unit, Resource::Stat(ENERGY))
    }

    fn owed(&self, of: Entity, resource: Resource) -> i64 {
        self.amounts.iter().find(|due| due.is_like(of, resource, 0)).map_or(0, |due| due.amount)
    }

    fn add(&mut self, of: Entity, resource: Resource, amount: i64) {
        match self.amounts.iter_mut().find(|due| due.is_like(of, resource, amount)) {
            Some(known) => known.amount = known.amount.saturating_add(amount),
            None => self.amounts.push(Due { of, resource, amount }),
        }
    }

    /// What is left of a resource once this bill is paid.
    pub(super) fn spare(&self, eval: &Eval<'_>, of: Entity, resource: Resource) -> i64 {
        stock(eval, of, resource, self.can_kill).saturating_sub(self.owed(of, resource))
    }
}

#[inline(always)]
pub(super) fn can_pay_with(eval: &mut Eval<'_>, entity: Entity, payment: Payment) -> bool {
    let data = eval.world().entity(entity);
    data.alive
        && (eval.world().pending.is_empty() || !is_being_paid(eval.world(), entity))
        && match payment {
            Payment::Move { sacrifice: Some(it), .. } | Payment::Destroy { sacrifice: it, .. }
                if !protection::allows_sacrifice(eval, entity, it) =>
            {
                false
            }
            Payment::Move { sacrifice: Some(_), .. } if data.kind == DefinitionKind::Unit => {
                !eval.world().is_vital(entity)
            }
            Payment::Reveal => true,
            Payment::Aim(ability) => {
                can_target(eval, eval.content().ability(ability), eval.field(Field::Host), entity)
            }
            Payment::Move { to, is_strict, .. } => {
                data.kind == DefinitionKind::Card
                    && data.zone != to
                    && (!is_strict || would_arrive(eval, entity, to))
            }
            Payment::Destroy { .. } => true,
            Payment::Tag(tag, has) => {
                grants::has_tag(eval, entity, tag) != has
                    && protection::allows_paying(eval, entity, protection::of_tagging(has), tag)
            }
        }
}

#[cold]
fn would_arrive(eval: &mut Eval<'_>, card: Entity, to: Name) -> bool {
    protection::allows_paying(eval, card, protection::Harm::Moves, to)
        && !moving::may_be_diverted(eval, card, to)
}

/// Whether a card is on its way to pay for a link, while a replacement with a cost of its own steps in.
#[cold]
fn is_being_paid(state: &BattleState, card: Entity) -> bool {
    let is_paying =
        |pick: &&Pick| state.chain.links.get(pick.link).is_some_and(|link| link.stage == LinkStage::Paying);
    state.pending.iter().any(|action| action.subject() == card)
        && state.chain.picks.iter().filter(is_paying).any(|pick| state.are_one(pick.entity, card))
}

/// How much of a resource there is to pay with. `can_kill` says whether that includes a unit's last HP.
#[inline(always)]
pub(crate) fn stock(eval: &Eval<'_>, of: Entity, resource: Resource, can_kill: bool) -> i64 {
    let state = eval.world();
    match resource {
        Resource::Stat(stat) => {
            let keeps_one = stat == HP && state.unit(of).is_some() && !can_kill;
            stats::base(state, eval.content(), of, stat) - i64::from(keeps_one)
        }
        Resource::Stacks(status) => state.stacks(of, status),
        Resource::Room(zone) => room_in(eval, of, zone),
    }
}

#[inline(always)]
pub(super) fn has_enough(
    eval: &Eval<'_>,
    of: Entity,
    resource: Resource,
    amount: i64,
    can_kill: bool,
) -> bool {
    amount <= 0 || (eval.world().entity(of).alive && stock(eval, of, resource, can_kill) >= amount)
}

fn room_in(eval: &Eval<'_>, unit: Entity, zone: Name) -> i64 {
    let Some(info) = eval.content().zones.get(zone.index()).filter(|info| info.overflow.is_none()) else {
        return i64::MAX;
    };
    i64::try_from(info.capacity.saturating_sub(eval.world().pile(unit, zone).len())).unwrap_or(i64::MAX)
}

pub(super) fn size(count: i64) -> usize {
    count.clamp(0, cardwave_runtime::limits::LIST as i64 + 1) as usize
}
