//! The chain as a save holds it.

use cardwave_runtime::format::is_default;
use cardwave_runtime::{Entity, SnapshotError};
use serde::{Deserialize, Serialize};

use super::read::require;
use crate::rules::Rulebook;
use crate::state::BattleState;
use crate::state::{
    Chain, ChainProgress, ChainRequest, Gift, Link, LinkStage, LinkTarget, Negation, OuterChain, Pick, Side,
    SpentCard, Uses,
};
use crate::tables::AbilityId;
use cardwave_runtime::{Engine, Program};
use std::collections::BTreeSet;

/// The kind and id of a definition, and the id of its Ability node.
pub(super) type AbilityName = (String, String, String);

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Chain", deny_unknown_fields)]
pub(super) struct SavedChain {
    links: Vec<SavedLink>,
    triggers: Vec<SavedLink>,
    uses: Vec<(AbilityName, Entity, i64)>,
    turn: SavedProgress,
    #[serde(default, skip_serializing_if = "is_default")]
    links_made: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    /// Each card with whether it was negated or lost its targets, and the window that its chain stands above.
    spent: Vec<(Entity, bool, i64)>,
    /// What oaths have given: the id of a link, a status, and its stacks.
    #[serde(default, skip_serializing_if = "is_default")]
    gifts: Vec<(i64, Entity, i64)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename = "Link", deny_unknown_fields)]
struct SavedLink {
    ability: AbilityName,
    ticket: u32,
    host: Entity,
    player: Entity,
    plays: bool,
    #[serde(default)]
    finishes: bool,
    #[serde(default)]
    parameter: i64,
    stage: SavedStage,
    /// One list for each cost node reached.
    picks: Vec<Vec<Entity>>,
    /// Each with its move counter.
    targets: Vec<(Entity, u32)>,
    /// The same for those of More Targets, each after its node's place among the costs.
    #[serde(default, skip_serializing_if = "is_default")]
    more_targets: Vec<(u8, Entity, u32)>,
    #[serde(default, skip_serializing_if = "is_default")]
    copy: bool,
    negated: Option<Negation>,
    /// One without gets a new one.
    #[serde(default)]
    id: i64,
    /// It is being paid for, and its targets are not picked yet.
    #[serde(default, skip_serializing_if = "is_default")]
    unaimed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    covered: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    behind: Option<i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    holds: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    host_moves: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    fizzled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    former_card: Entity,
    #[serde(default, skip_serializing_if = "is_default")]
    window: Option<SavedWindow>,
}

/// Where the procedure stood when a Response Window opened, and who is asked first in it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedWindow {
    request: SavedRequest,
    responder: Side,
    passes: u8,
    is_driven: bool,
    first: Side,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SavedProgress {
    #[serde(rename = "errand")]
    request: SavedRequest,
    tickets: u32,
    responder: Side,
    passes: u8,
    is_driven: bool,
}

impl SavedChain {
    pub(super) fn of(chain: &Chain, rulebook: &Rulebook) -> Self {
        let links = chain.links.iter().enumerate().map(|(place, link)| {
            SavedLink::of(link, chain.picks_of(place), chain.targets_of(place), rulebook)
        });
        let progress = &chain.progress;
        Self {
            links: links.collect(),
            links_made: chain.links_made,
            gifts: chain.gifts.iter().map(|gift| (gift.link, gift.status, gift.stacks)).collect(),
            spent: chain.spent.iter().map(|spent| (spent.card, spent.is_cut_short, spent.window)).collect(),
            triggers: chain.triggers.iter().map(|link| SavedLink::of(link, &[], &[], rulebook)).collect(),
            uses: chain
                .uses
                .iter()
                .map(|uses| (ability_name(rulebook, uses.ability), uses.user, uses.count))
                .collect(),
            turn: SavedProgress {
                request: SavedRequest::of(progress.request),
                tickets: progress.tickets,
                responder: progress.responder,
                passes: progress.passes,
                is_driven: progress.is_driven,
            },
        }
    }

    /// `is_patched` says that the content was exported after the save's edition.
    pub(super) fn restore(
        &self,
        engine: &Engine<BattleState>,
        is_patched: bool,
    ) -> Result<Chain, SnapshotError> {
        let restore = |links: &[SavedLink]| {
            links.iter().map(|link| link.restore(engine)).collect::<Result<Vec<_>, _>>()
        };
        let mut uses = Vec::new();
        for (name, user, count) in &self.uses {
            let ability = find_counter(engine.program(), name, is_patched)?;
            uses.extend(ability.map(|ability| Uses { ability, user: *user, count: *count }));
        }
        let mut chain = Chain {
            links: restore(&self.links)?,
            triggers: restore(&self.triggers)?,
            uses,
            progress: ChainProgress {
                request: self.turn.request.restore(),
                tickets: self.turn.tickets,
                responder: self.turn.responder,
                passes: self.turn.passes,
                is_driven: self.turn.is_driven,
                is_paying: false,
            },
            links_made: self.links_made,
            gifts: self.gifts.iter().map(|&(link, status, stacks)| Gift { link, status, stacks }).collect(),
            spent: self
                .spent
                .iter()
                .map(|&(card, is_cut_short, window)| SpentCard { card, is_cut_short, window })
                .collect(),
            ..Chain::default()
        };
        for place in 0..chain.links.len() {
            if chain.links[place].id == 0 {
                chain.links[place].id = chain.next_id();
            }
        }
        for place in 0..chain.triggers.len() {
            if chain.triggers[place].id == 0 {
                chain.triggers[place].id = chain.next_id();
            }
        }
        let is_on_chain = |id| chain.links.iter().any(|link| link.id == id && link.outer.is_none());
        let can_all_go = chain.triggers.iter().all(|trigger| trigger.behind.is_none_or(is_on_chain));
        require(can_all_go, "a trigger waits for a link that is not there")?;
        for (link, saved) in self.links.iter().enumerate() {
            for (cost, picks) in saved.picks.iter().enumerate() {
                chain.picks.extend(picks.iter().map(|&entity| Pick { link, cost, entity }));
            }
            let own = saved.targets.iter().map(|&(entity, moves)| (None, entity, moves));
            let more = saved.more_targets.iter().map(|&(group, entity, moves)| (Some(group), entity, moves));
            chain.targets.extend(own.chain(more).map(|(group, entity, moves)| LinkTarget {
                link,
                entity,
                moves,
                group,
            }));
        }
        Ok(chain)
    }
}

impl SavedLink {
    fn of(link: &Link, picks: &[Pick], targets: &[LinkTarget], rulebook: &Rulebook) -> Self {
        let mut by_cost = vec![Vec::new(); link.costs_reached];
        for pick in picks {
            by_cost[pick.cost].push(pick.entity);
        }
        Self {
            ability: ability_name(rulebook, link.ability),
            ticket: link.ticket,
            host: link.host,
            player: link.player,
            plays: link.plays,
            finishes: link.finishes,
            parameter: link.parameter,
            negated: link.negated,
            stage: SavedStage::of(link.stage),
            picks: by_cost,
            id: link.id,
            host_moves: link.host_moves,
            covered: link.is_covered,
            behind: link.behind,
            holds: link.holds_triggers,
            unaimed: link.stage == LinkStage::Paying && !link.is_aimed,
            window: link.outer.map(|OuterChain { request, responder, passes, is_driven, first }| {
                SavedWindow { request: SavedRequest::of(request), responder, passes, is_driven, first }
            }),
            targets: targets.iter().filter(|it| it.group.is_none()).map(|it| (it.entity, it.moves)).collect(),
            more_targets: targets.iter().filter_map(|it| Some((it.group?, it.entity, it.moves))).collect(),
            copy: link.is_copy,
            fizzled: link.has_fizzled,
            former_card: link.former_card,
        }
    }

    fn restore(&self, engine: &Engine<BattleState>) -> Result<Link, SnapshotError> {
        // Its run knows in which edition's graph it goes on, and what its node is called now.
        let parked = engine.parked_at(self.ticket).map(|node| (node.kind, node.definition, node.node));
        Ok(Link {
            ability: find_ability(engine.program(), parked.as_ref().unwrap_or(&self.ability))?,
            ticket: self.ticket,
            host: self.host,
            player: self.player,
            plays: self.plays,
            finishes: self.finishes,
            parameter: self.parameter,
            negated: self.negated,
            stage: self.stage.restore(),
            costs_reached: self.picks.len(),
            id: self.id,
            host_moves: self.host_moves,
            is_covered: self.covered,
            is_copy: self.copy,
            has_fizzled: self.fizzled,
            former_card: self.former_card,
            behind: self.behind,
            holds_triggers: self.holds,
            is_aimed: !self.unaimed
                && matches!(self.stage, SavedStage::Paying | SavedStage::Ready | SavedStage::Resolving),
            outer: self.window.map(|SavedWindow { request, responder, passes, is_driven, first }| {
                OuterChain { request: request.restore(), responder, passes, is_driven, first }
            }),
        })
    }
}

pub(super) fn ability_name(rulebook: &Rulebook, ability: AbilityId) -> AbilityName {
    let code = rulebook.ability(ability);
    let info = rulebook.info(code.graph);
    (info.kind.to_string(), info.id.clone(), code.node.clone())
}

/// The ability that some uses count against. If its node has gone, that is its definition's only other with a limit,
/// and if there is none, the uses are left behind.
fn find_counter(
    program: &Program<BattleState>,
    name: &AbilityName,
    is_patched: bool,
) -> Result<Option<AbilityId>, SnapshotError> {
    let rulebook = program.content();
    let changed = match find_ability(program, name) {
        Ok(ability) => return Ok(Some(ability)),
        Err(changed) => changed,
    };
    let own =
        program.find_graph(&name.0, &name.1).into_iter().flat_map(|graph| &rulebook.info(graph).abilities);
    let counters =
        BTreeSet::from_iter(own.filter_map(|&ability| Some(rulebook.ability(ability).limit?.counter)));
    match counters.len() {
        0 | 1 => Ok(counters.first().copied()),
        _ if is_patched => Ok(None),
        _ => Err(changed),
    }
}

pub(super) fn find_ability(
    program: &Program<BattleState>,
    (kind, id, node): &AbilityName,
) -> Result<AbilityId, SnapshotError> {
    let rulebook = program.content();
    let graph = program.find_graph(kind, id);
    let own = graph.into_iter().flat_map(|graph| &rulebook.info(graph).abilities);
    own.copied()
        .find(|&ability| rulebook.ability(ability).node == *node)
        .ok_or_else(|| SnapshotError::GraphChanged { kind: kind.clone(), id: id.clone() })
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum SavedStage {
    Waiting,
    Due,
    Gathering,
    Paying,
    Ready,
    Resolving,
}

impl SavedStage {
    fn of(live: LinkStage) -> Self {
        match live {
            LinkStage::Waiting => Self::Waiting,
            LinkStage::Due => Self::Due,
            LinkStage::Gathering => Self::Gathering,
            LinkStage::Paying => Self::Paying,
            LinkStage::Ready => Self::Ready,
            LinkStage::Resolving => Self::Resolving,
        }
    }

    fn restore(self) -> LinkStage {
        match self {
            Self::Waiting => LinkStage::Waiting,
            Self::Due => LinkStage::Due,
            Self::Gathering => LinkStage::Gathering,
            Self::Paying => LinkStage::Paying,
            Self::Ready => LinkStage::Ready,
            Self::Resolving => LinkStage::Resolving,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum SavedRequest {
    #[default]
    None,
    Gather,
    Pay,
    Order,
    Window,
    Resolve,
}

impl SavedRequest {
    fn of(live: ChainRequest) -> Self {
        match live {
            ChainRequest::None => Self::None,
            ChainRequest::Gather => Self::Gather,
            ChainRequest::Pay => Self::Pay,
            ChainRequest::Order => Self::Order,
            ChainRequest::Respond => Self::Window,
            ChainRequest::Resolve => Self::Resolve,
        }
    }

    fn restore(self) -> ChainRequest {
        match self {
            Self::None => ChainRequest::None,
            Self::Gather => ChainRequest::Gather,
            Self::Pay => ChainRequest::Pay,
            Self::Order => ChainRequest::Order,
            Self::Window => ChainRequest::Respond,
            Self::Resolve => ChainRequest::Resolve,
        }
    }
}
