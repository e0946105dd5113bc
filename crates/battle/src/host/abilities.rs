//! Activating abilities, and reading the chain.

use cardwave_runtime::Entity;

use super::{Battle, Refusal};
use crate::rules::abilities::listing::{self, Sought};
use crate::rules::abilities::{Obstacle, legality};
use crate::rules::permissions::Denial;
use crate::rules::{Eval, Task};
use crate::state::{ChainRequest, Link, LinkStage, Negation};
use crate::tables::AbilityId;

/// An ability that a player can start, by playing its card or by activating it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AbilityView<'a> {
    /// The card or unit that has it, or a status on that.
    pub host: Entity,
    /// With `host`, what [`Battle::activate`] takes.
    pub id: AbilityId,
    /// What players see.
    pub name: &'a str,
    /// The id of its node, which tells it from another of the same name.
    pub node: &'a str,
    /// To respond, it needs at least 2, and at least the last link's.
    pub speed: i64,
}

/// One link of the chain.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkView<'a> {
    pub ability: AbilityView<'a>,
    /// The card or unit that has the ability.
    pub holder: Entity,
    /// The unit that decides and pays for it.
    pub player: Entity,
    /// The labels of the modes that have been picked for it.
    pub modes: Vec<&'a str>,
    /// Empty until they are picked.
    pub targets: Vec<Entity>,
    /// `None` unless its operation is to be skipped.
    pub negated: Option<Negation>,
    /// Whether its turn to take effect has come.
    pub is_resolving: bool,
    /// Whether it leaves its holder hidden. Show it only to those who [can see](Battle::can_see) that.
    pub is_secret: bool,
}

impl Battle {
    /// The abilities of a card or unit and of its statuses that could be started from where it is, legal or not.
    pub fn abilities(&self, holder: Entity) -> impl Iterator<Item = AbilityView<'_>> {
        let state = self.state();
        let tables = self.tables();
        let of_host =
            move |host| tables.info(state.entity(host).graph).abilities.iter().map(move |&id| (host, id));
        let all = std::iter::once(holder).chain(state.statuses(holder)).flat_map(of_host);
        all.filter(move |&(host, id)| {
            let context = state.context_of(host);
            self.engine.query(|eval| legality::entry_point_of(eval, tables.ability(id), &context).is_some())
        })
        .map(|(host, id)| self.ability(host, id))
    }

    /// Fills `all` with the hosts and abilities that [`activate`](Self::activate) would accept now,
    /// but for the one that [`play`](Self::play) starts for each [`playable`](Self::playable) card.
    #[inline]
    pub fn activatable(&self, all: &mut Vec<(Entity, AbilityId)>) {
        all.clear();
        if !self.tables().abilities.is_empty() {
            self.add_activatable(all);
        }
    }

    #[inline(never)]
    fn add_activatable(&self, all: &mut Vec<(Entity, AbilityId)>) {
        let state = self.state();
        let tables = self.tables();
        if self.engine.check_open().is_ok() {
            let mut played = Entity::NONE;
            self.engine.query(|eval| {
                listing::list(eval, state.side(state.turn.active), Sought::Activations, all);
                // A card's first legal played ability is the one that `play` starts, so it is left out.
                all.retain(|&(host, id)| {
                    let plays = tables.ability(id).is_played(eval, host) && state.anchor(host) == host;
                    !plays || std::mem::replace(&mut played, host) == host
                });
            });
        }
    }

    /// Whether [`activate`](Self::activate) would accept it now, and if not, why.
    pub fn can_activate(&self, host: Entity, ability: AbilityId) -> Result<(), Refusal> {
        self.check_ability(host, ability, legality::of_activation_in_full).map(drop)
    }

    /// Begins a chain. Picks, targets and responses then come as Choices.
    pub fn activate(&mut self, host: Entity, ability: AbilityId) -> Result<(), Refusal> {
        let ability = self.check_ability(host, ability, legality::of_activation)?;
        Ok(self.engine.start(Task::Activate { host, ability })?)
    }

    /// For one that has been found legal.
    pub(super) fn start_ability(&mut self, host: Entity, ability: AbilityId) -> Result<(), Refusal> {
        Ok(self.engine.start(Task::Activate { host, ability: self.place_of(host, ability)? })?)
    }

    /// What the chain's procedure is asking of an Ability node, for a debugger to show.
    #[doc(hidden)]
    pub fn chain_step(&self) -> &'static str {
        match self.state().chain.progress.request {
            ChainRequest::None => "joining the chain",
            ChainRequest::Gather => "picking its costs",
            ChainRequest::Pay => "paying, and picking targets",
            ChainRequest::Order => "putting triggers in order",
            ChainRequest::Respond => "asking for a response",
            ChainRequest::Resolve => "resolving",
        }
    }

    /// The links, first to last. The last resolves first.
    pub fn chain(&self) -> impl DoubleEndedIterator<Item = LinkView<'_>> + ExactSizeIterator {
        self.state().chain.links.iter().enumerate().map(|(place, link)| LinkView {
            ability: self.ability(link.host, link.ability),
            holder: self.state().anchor(link.host),
            player: link.player,
            modes: self.modes_of(link),
            targets: self.state().chain.targets_of(place).iter().map(|it| it.entity).collect(),
            negated: link.negated,
            is_resolving: link.stage == LinkStage::Resolving,
            is_secret: self.tables().ability(link.ability).is_secret,
        })
    }

    fn modes_of(&self, link: &Link) -> Vec<&str> {
        let Some(modes) = self.tables().ability(link.ability).modes() else { return Vec::new() };
        let picked = self.engine.query(|eval| eval.within_parked(link.ticket, |eval| modes.picked(eval)));
        let is_picked = |mode: &usize| picked.is_some_and(|picked| picked.has(*mode));
        (0..modes.labels.len()).filter(is_picked).map(|mode| modes.labels[mode].as_str()).collect()
    }

    /// Whether the open Choice is a chance to respond, so that skipping it is a pass.
    pub fn is_response_window(&self) -> bool {
        self.state().chain.progress.request == ChainRequest::Respond
            && self.choice().is_some_and(|choice| choice.can_skip())
    }

    fn ability(&self, host: Entity, id: AbilityId) -> AbilityView<'_> {
        let code = self.tables().ability(id);
        AbilityView { host, id, name: &code.title, node: &code.node, speed: code.speed }
    }

    /// The place of an ability among its host's, if that is on the side whose turn it is.
    fn place_of(&self, host: Entity, ability: AbilityId) -> Result<u32, Obstacle> {
        let state = self.state();
        let data = state.entity(host);
        let place = self.tables().info(data.graph).abilities.iter().position(|&own| own == ability);
        let place = place.filter(|_| data.side == state.side(state.turn.active)).ok_or(Obstacle::Place)?;
        Ok(place as u32)
    }

    /// Gives its place, if it is legal.
    fn check_ability(
        &self,
        host: Entity,
        ability: AbilityId,
        judge: impl FnOnce(&mut Eval<'_>, AbilityId, Entity) -> Result<(), Denial>,
    ) -> Result<u32, Refusal> {
        self.engine.check_open()?;
        let place = self.place_of(host, ability)?;
        self.engine.query(|eval| judge(eval, ability, host).map_err(|denial| Refusal::of(eval, denial)))?;
        Ok(place)
    }
}
