//! The chain, the triggers that wait for the next, and the uses spent.

use std::ops::Range;

use cardwave_runtime::Entity;
use serde::{Deserialize, Serialize};

use super::Side;
use crate::tables::AbilityId;

cardwave_runtime::options! {
    /// What was negated. Either way the operation is skipped, and costs stay paid.
    #[derive(Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Negation {
        /// Nothing is given back.
        Effect = "effect",
        /// An oath's use is given back.
        Activation = "activation"
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// No other link of the battle has it, and no place in a chain is as large.
    pub(crate) id: i64,
    pub(crate) ability: AbilityId,
    /// Of its parked run.
    pub(crate) ticket: u32,
    pub(crate) host: Entity,
    pub(crate) player: Entity,
    /// Whether activating it is playing its card.
    pub(crate) plays: bool,
    /// An effect played its card, which waits in `resolving` for it.
    pub(crate) finishes: bool,
    /// For a trigger, where they go one at a time: the id of the link that must leave the chain first.
    pub(crate) behind: Option<i64>,
    /// It is such a link.
    pub(crate) holds_triggers: bool,
    /// Its host's move counter: when a trigger's event came, and then when it went on the chain. For a play or a
    /// secret ability, that once it was paid for.
    pub(crate) host_moves: u32,
    pub(crate) parameter: i64,
    pub(crate) stage: LinkStage,
    /// The cost nodes passed, and the one at hand.
    pub(crate) costs_reached: usize,
    pub(crate) negated: Option<Negation>,
    /// Whether its targets have been picked. Any that it has before then are redirects.
    pub(crate) is_aimed: bool,
    /// A trigger went on top of it before anyone could respond to it.
    pub(crate) is_covered: bool,
    /// Copy Link made it, so nothing is paid for it.
    pub(crate) is_copy: bool,
    /// It has no effect: it was left with no target, or is a fight that has been called off.
    pub(crate) has_fizzled: bool,
    /// Its own card as that was before a cost moved it, if anything can ask.
    pub(crate) former_card: Entity,
    /// Only a Response Window's link has this.
    pub(crate) outer: Option<OuterChain>,
}

impl Link {
    /// Whether it can still be negated or redirected.
    pub(crate) fn is_open(&self) -> bool {
        matches!(self.stage, LinkStage::Paying | LinkStage::Ready)
    }

    /// Whether an effect is playing one card, which could be played by either.
    pub(crate) fn is_other_way_of(&self, other: &Self) -> bool {
        self.finishes && other.finishes && self.host == other.host && self.ticket != other.ticket
    }

    pub(crate) fn can_be_negated(&self, negation: Negation) -> bool {
        self.is_open() && self.negated != Some(Negation::Activation) && self.negated != Some(negation)
    }
}

/// Where the procedure stood when a Response Window opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OuterChain {
    pub(crate) request: ChainRequest,
    pub(crate) responder: Side,
    pub(crate) passes: u8,
    pub(crate) is_driven: bool,
    /// Who is asked first in the window.
    pub(crate) first: Side,
}

/// Something that is to pay for a link. `link` and `cost` are places in the chain and among the ability's costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pick {
    pub(crate) link: usize,
    pub(crate) cost: usize,
    pub(crate) entity: Entity,
}

/// A target of the link at this place, with its move counter when it was picked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkTarget {
    pub(crate) link: usize,
    pub(crate) entity: Entity,
    pub(crate) moves: u32,
    /// The place among the costs of the More Targets that picked it. Those stand behind the Ability's own.
    pub(crate) group: Option<u8>,
}

impl LinkTarget {
    /// Makes it count as having moved.
    pub(crate) fn lose(&mut self) {
        self.moves = self.moves.wrapping_sub(1);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkStage {
    /// A trigger for the next chain.
    Waiting,
    /// A trigger for the chain being built.
    Due,
    Gathering,
    Paying,
    Ready,
    Resolving,
}

/// What an Ability node is to do when its run is taken up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ChainRequest {
    #[default]
    None,
    Gather,
    Pay,
    /// Ask which of the due triggers goes next.
    Order,
    /// Ask for a response.
    Respond,
    Resolve,
}

/// How often an ability with a use limit has been used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Uses {
    pub(crate) ability: AbilityId,
    /// The copy or the player that they count against.
    pub(crate) user: Entity,
    pub(crate) count: i64,
}

/// A played card that waits for its chain to end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpentCard {
    pub(crate) card: Entity,
    /// It was negated, or lost its targets.
    pub(crate) is_cut_short: bool,
    /// The id of the window that its chain stands above, or 0.
    pub(crate) window: i64,
}

/// Stacks that an oath's cost gave, and that go again if its activation is negated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gift {
    /// The id of its link.
    pub(crate) link: i64,
    pub(crate) status: Entity,
    pub(crate) stacks: i64,
}

#[derive(Debug, Default)]
pub(crate) struct Chain {
    pub(crate) links: Vec<Link>,
    /// These two are in the order of their links.
    pub(crate) picks: Vec<Pick>,
    pub(crate) targets: Vec<LinkTarget>,
    pub(crate) triggers: Vec<Link>,
    pub(crate) uses: Vec<Uses>,
    pub(crate) spent: Vec<SpentCard>,
    pub(crate) gifts: Vec<Gift>,
    pub(crate) progress: ChainProgress,
    /// How many links the battle has had.
    pub(crate) links_made: i64,
}

cardwave_runtime::clone_by_fields!(impl for Chain { progress, links_made; links, picks, targets, triggers, uses, spent, gifts });

/// Where the procedure stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ChainProgress {
    pub(crate) request: ChainRequest,
    pub(crate) tickets: u32,
    pub(crate) responder: Side,
    pub(crate) passes: u8,
    pub(crate) is_driven: bool,
    /// Only while the step that pays is running.
    pub(crate) is_paying: bool,
}

impl Chain {
    pub(crate) fn clear(&mut self) {
        self.links.clear();
        self.picks.clear();
        self.targets.clear();
        self.triggers.clear();
        self.uses.clear();
        self.spent.clear();
        self.gifts.clear();
        self.progress = ChainProgress::default();
        self.links_made = 0;
    }

    #[inline(always)]
    pub(crate) fn is_idle(&self) -> bool {
        self.links.len() | self.triggers.len() == 0
    }

    /// Whether a card that an effect is playing has yet to go on a chain.
    #[inline(always)]
    pub(crate) fn awaits(&self, card: Entity) -> bool {
        self.way_to_play(card).is_some()
    }

    /// The first of its abilities that waits for that.
    #[inline(always)]
    pub(crate) fn way_to_play(&self, card: Entity) -> Option<&Link> {
        self.triggers.iter().find(|link| link.finishes && link.host == card)
    }

    #[inline]
    pub(crate) fn next_ticket(&mut self) -> u32 {
        self.progress.tickets = self.progress.tickets.wrapping_add(1);
        self.progress.tickets
    }

    pub(crate) fn link(
        &mut self,
        ability: AbilityId,
        host: Entity,
        player: Entity,
        stage: LinkStage,
    ) -> Link {
        Link {
            id: self.next_id(),
            is_aimed: false,
            is_covered: false,
            is_copy: false,
            has_fizzled: false,
            former_card: Entity::NONE,
            outer: None,
            ability,
            ticket: self.next_ticket(),
            host,
            player,
            plays: false,
            finishes: false,
            behind: None,
            holds_triggers: false,
            host_moves: 0,
            parameter: 0,
            stage,
            costs_reached: 0,
            negated: None,
        }
    }

    pub(crate) fn next_id(&mut self) -> i64 {
        const BEFORE_FIRST: i64 = 1_000_000;
        self.links_made = self.links_made.saturating_add(1);
        self.links_made.saturating_add(BEFORE_FIRST)
    }

    /// The place of a link that is named by its id, or by its place from 1.
    pub(crate) fn find(&self, link: i64) -> Option<usize> {
        let as_place = usize::try_from(link).ok()?.checked_sub(1).filter(|&place| place < self.links.len());
        as_place.or_else(|| self.links.iter().rposition(|it| it.id == link))
    }

    /// The place of the link that a response would answer: the last, unless that is the one being activated or resolved.
    pub(crate) fn answered(&self, below: usize) -> Option<usize> {
        self.links[..below].iter().rposition(|link| link.stage == LinkStage::Ready)
    }

    /// The place of the last link; 0 if there is none.
    pub(crate) fn top(&self) -> usize {
        self.links.len().saturating_sub(1)
    }

    pub(crate) fn picks_of(&self, link: usize) -> &[Pick] {
        &self.picks[span(&self.picks, link, |pick| pick.link)]
    }

    pub(crate) fn targets_of(&self, link: usize) -> &[LinkTarget] {
        &self.targets[self.target_places(link)]
    }

    pub(crate) fn target_places(&self, link: usize) -> Range<usize> {
        span(&self.targets, link, |target| target.link)
    }

    /// Lets the triggers that have waited go on the chain, but for those that are older than the link with this id.
    pub(crate) fn call_triggers(&mut self, after: i64) {
        for link in self.triggers.iter_mut().filter(|link| link.id > after && link.behind.is_none()) {
            link.stage = LinkStage::Due;
        }
    }

    /// Has the triggers that are due wait until the link with this id has left the chain.
    pub(crate) fn hold_triggers_behind(&mut self, id: i64) {
        for link in self.triggers.iter_mut().filter(|link| link.stage == LinkStage::Due) {
            link.stage = LinkStage::Waiting;
            link.behind = Some(id);
        }
    }

    #[inline]
    pub(crate) fn call_triggers_behind(&mut self, id: i64) {
        for link in self.triggers.iter_mut().filter(|link| link.behind == Some(id)) {
            link.stage = LinkStage::Due;
            link.behind = None;
        }
    }

    /// The id of the latest Response Window, or 0.
    pub(crate) fn latest_window(&self) -> i64 {
        self.links.iter().rfind(|link| link.outer.is_some()).map_or(0, |link| link.id)
    }

    /// The id of the link above that window which a new trigger must wait for, if any.
    pub(crate) fn holding_link(&self) -> Option<i64> {
        let mut above = self.links.iter().rev().take_while(|link| link.outer.is_none());
        above.find(|link| link.holds_triggers && link.stage != LinkStage::Resolving).map(|link| link.id)
    }

    pub(crate) fn take_trigger(&mut self, ticket: u32) -> Option<Link> {
        let place = self.triggers.iter().position(|link| link.ticket == ticket)?;
        Some(self.triggers.remove(place))
    }

    /// Takes off the last link, with its picks and targets.
    pub(crate) fn pop(&mut self) -> Option<Link> {
        self.picks.truncate(self.picks.len() - self.picks_of(self.top()).len());
        self.targets.truncate(self.target_places(self.top()).start);
        self.links.pop()
    }
}

impl super::BattleState {
    /// Whether a target has neither died nor moved since it was picked.
    #[inline(always)]
    pub(crate) fn still_has(&self, target: &LinkTarget) -> bool {
        let data = self.entity(target.entity);
        data.alive && data.moves == target.moves
    }
}

/// Where the items of one link stand. It is almost always the last, so the search starts from the end.
#[inline]
fn span<T>(items: &[T], link: usize, link_of: impl Fn(&T) -> usize) -> Range<usize> {
    let end = match items.last() {
        Some(last) if link_of(last) > link => items.partition_point(|item| link_of(item) <= link),
        _ => items.len(),
    };
    let start = items[..end].iter().rposition(|item| link_of(item) < link).map_or(0, |before| before + 1);
    start..end
}
