//! The chain, the triggers that wait for the next, and the uses spent. `A` is the form of an ability: an index in play, ids in a save.

use cardwave_runtime::Entity;
use serde::{Deserialize, Serialize};

use super::AbilityId;
use crate::Side;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Link<A = AbilityId> {
    pub(crate) ability: A,
    /// Of its parked run.
    pub(crate) ticket: u32,
    pub(crate) host: Entity,
    pub(crate) player: Entity,
    /// Whether activating it is playing its card.
    pub(crate) plays: bool,
    /// An effect played its card, which waits in `resolving` for it.
    #[serde(default)]
    pub(crate) finishes: bool,
    #[serde(default)]
    pub(crate) parameter: i64,
    pub(crate) stage: LinkStage,
    /// What has been picked for each cost node passed, and for the one at hand.
    pub(crate) picks: Vec<Vec<Entity>>,
    /// Each with its move counter.
    pub(crate) targets: Vec<(Entity, u32)>,
    pub(crate) negated: Option<Negation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Errand {
    #[default]
    None,
    Gather,
    Pay,
    /// Ask which of the due triggers goes next.
    Order,
    /// Ask for a response.
    Window,
    Resolve,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Chain<A = AbilityId> {
    pub(crate) links: Vec<Link<A>>,
    pub(crate) triggers: Vec<Link<A>>,
    /// Each with the copy or player that spent them.
    pub(crate) uses: Vec<(A, Entity, i64)>,
    pub(crate) turn: Turn,
}

cardwave_runtime::clone_by_fields!(impl[A: Clone] for Chain<A> { turn; links, triggers, uses });

/// Where the procedure stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Turn {
    pub(crate) errand: Errand,
    pub(crate) tickets: u32,
    pub(crate) responder: Side,
    pub(crate) passes: u8,
    pub(crate) is_driven: bool,
    /// Only while the step that pays is running.
    #[serde(skip)]
    pub(crate) is_paying: bool,
}

impl<A> Default for Chain<A> {
    fn default() -> Self {
        Self { links: Vec::new(), triggers: Vec::new(), uses: Vec::new(), turn: Turn::default() }
    }
}

impl<A> Chain<A> {
    #[inline(always)]
    pub(crate) fn is_idle(&self) -> bool {
        self.links.is_empty() && self.triggers.is_empty()
    }

    /// Whether a card that an effect is playing has yet to go on a chain.
    #[inline(always)]
    pub(crate) fn awaits(&self, card: Entity) -> bool {
        self.triggers.iter().any(|link| link.finishes && link.host == card)
    }

    pub(crate) fn link(&mut self, ability: A, host: Entity, player: Entity, stage: LinkStage) -> Link<A> {
        self.turn.tickets = self.turn.tickets.wrapping_add(1);
        Link {
            ability,
            ticket: self.turn.tickets,
            host,
            player,
            plays: false,
            finishes: false,
            parameter: 0,
            stage,
            picks: Vec::new(),
            targets: Vec::new(),
            negated: None,
        }
    }

    /// The place of the link that a response would answer: the last, unless that is the one being activated or resolved.
    pub(crate) fn answered(&self, below: usize) -> Option<usize> {
        self.links[..below].iter().rposition(|link| link.stage == LinkStage::Ready)
    }

    /// The same in another form. Uses of an ability that `rename` refuses are left behind.
    pub(crate) fn renamed<B, E>(&self, rename: impl Fn(&A) -> Result<B, E>) -> Result<Chain<B>, E> {
        let all = |links: &[Link<A>]| {
            let one = |&Link {
                           ref ability,
                           ticket,
                           host,
                           player,
                           plays,
                           finishes,
                           parameter,
                           stage,
                           ref picks,
                           ref targets,
                           negated,
                       }| {
                Ok(Link {
                    ability: rename(ability)?,
                    ticket,
                    host,
                    player,
                    plays,
                    finishes,
                    parameter,
                    stage,
                    picks: Vec::clone(picks),
                    targets: Vec::clone(targets),
                    negated,
                })
            };
            links.iter().map(one).collect::<Result<_, E>>()
        };
        let uses = self
            .uses
            .iter()
            .filter_map(|(ability, holder, count)| Some((rename(ability).ok()?, *holder, *count)))
            .collect();
        Ok(Chain { links: all(&self.links)?, triggers: all(&self.triggers)?, uses, turn: self.turn })
    }
}
