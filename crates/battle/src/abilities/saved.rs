//! The chain as a save holds it.

use cardwave_runtime::Entity;
use serde::{Deserialize, Serialize};

use super::state::Turn;
use super::{AbilityId, Aimed, Chain, Link, LinkStage, Negation, Pick};

/// The kind and id of a definition, and the id of its Ability node.
type AbilityName = (String, String, String);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Chain", deny_unknown_fields)]
pub(crate) struct SavedChain {
    links: Vec<SavedLink>,
    triggers: Vec<SavedLink>,
    uses: Vec<(AbilityName, Entity, i64)>,
    turn: Turn,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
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
    stage: LinkStage,
    /// One list for each cost node reached.
    picks: Vec<Vec<Entity>>,
    /// Each with its move counter.
    targets: Vec<(Entity, u32)>,
    negated: Option<Negation>,
}

impl SavedChain {
    pub(crate) fn of(chain: &Chain, name: impl Fn(AbilityId) -> AbilityName) -> Self {
        let save = |link: &Link, picks: &[Pick], targets: &[Aimed]| {
            let Link {
                ability,
                ticket,
                host,
                player,
                plays,
                finishes,
                parameter,
                stage,
                costs_reached,
                negated,
            } = *link;
            let mut by_cost = vec![Vec::new(); costs_reached];
            for pick in picks {
                by_cost[pick.cost].push(pick.entity);
            }
            let targets = targets.iter().map(|target| (target.entity, target.moves)).collect();
            SavedLink {
                ability: name(ability),
                ticket,
                host,
                player,
                plays,
                finishes,
                parameter,
                stage,
                picks: by_cost,
                targets,
                negated,
            }
        };
        let links = chain.links.iter().enumerate();
        Self {
            links: links
                .map(|(place, link)| save(link, chain.picks_of(place), chain.targets_of(place)))
                .collect(),
            triggers: chain.triggers.iter().map(|link| save(link, &[], &[])).collect(),
            uses: chain.uses.iter().map(|&(ability, holder, count)| (name(ability), holder, count)).collect(),
            turn: chain.turn,
        }
    }

    /// Uses of an ability that `find` refuses are left behind.
    pub(crate) fn restore<E>(&self, find: impl Fn(&AbilityName) -> Result<AbilityId, E>) -> Result<Chain, E> {
        let restore = |saved: &SavedLink| {
            let SavedLink { ticket, host, player, plays, finishes, parameter, stage, negated, .. } = *saved;
            let ability = find(&saved.ability)?;
            let costs_reached = saved.picks.len();
            Ok(Link {
                ability,
                ticket,
                host,
                player,
                plays,
                finishes,
                parameter,
                stage,
                costs_reached,
                negated,
            })
        };
        let uses =
            self.uses.iter().filter_map(|(name, holder, count)| Some((find(name).ok()?, *holder, *count)));
        let mut chain = Chain {
            links: self.links.iter().map(restore).collect::<Result<_, E>>()?,
            triggers: self.triggers.iter().map(restore).collect::<Result<_, E>>()?,
            uses: uses.collect(),
            turn: self.turn,
            ..Chain::default()
        };
        for (link, saved) in self.links.iter().enumerate() {
            for (cost, picks) in saved.picks.iter().enumerate() {
                chain.picks.extend(picks.iter().map(|&entity| Pick { link, cost, entity }));
            }
            chain.targets.extend(saved.targets.iter().map(|&(entity, moves)| Aimed { link, entity, moves }));
        }
        Ok(chain)
    }
}
