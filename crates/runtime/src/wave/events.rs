//! What a wave tells its host.

use std::fmt;

use crate::compile::{GraphId, Origin, Program};
use crate::limits::Limit;
use crate::value::Entity;
use crate::world::World;

/// Something that happened, in order. `G` is the game's own kind of event.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<G> {
    /// What a node or task [emitted](crate::Wave::emit).
    Game(G),
    /// What a Log node wrote.
    Log(String),
    /// Start this animation or sound. The engine returns before the next node, so that a gate can be held.
    Cue {
        /// What to start.
        name: String,
        /// Where. It may be none.
        at: Entity,
    },
    /// A Delayed Trigger has put its body by for a later phase.
    DelayedScheduled(DelayedTrigger),
    /// The whole body has ended, pauses included.
    DelayedFired(DelayedTrigger),
    /// The body was dropped: its source died, the battle ended, or a limit stopped the wave.
    DelayedCancelled(DelayedTrigger),
    /// A limit stopped the wave's effects. A game should report this, since the content needs fixing.
    Fault(Fault),
    /// All that one input set off is over, and input is open again.
    WaveEnded,
    /// Only from [`Engine::run_traced`](crate::Engine::run_traced).
    Trace(super::Trace),
}

/// An event on its way to the host, with what it could give away.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report<'a, G> {
    /// What the host is told.
    pub event: &'a Event<G>,
    /// Its place in the host's list.
    pub place: usize,
    /// The entity whose graph is running, if any.
    pub speaker: Entity,
    /// Those that were [mentioned](crate::Eval::mention) while its words were worked out.
    pub mentioned: &'a [Entity],
    /// For a cue: the gate of the Wait that it leads to. Otherwise empty.
    pub gate: &'a str,
}

/// One registration of a Delayed Trigger. Its entities are those of the run that registered it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DelayedTrigger {
    /// Unique within the battle.
    pub id: u64,
    /// Whose graph registered it.
    pub host: Entity,
    /// Whether its host, target or card was [secret](World::is_secret) then.
    pub is_secret: bool,
    /// Who was acting.
    pub source: Entity,
    /// What the run was aimed at.
    pub target: Entity,
    /// The card that the run was about.
    pub card: Entity,
    /// What the card was when the body was registered.
    pub card_definition: Option<GraphId>,
    /// A place in [`World::PHASES`].
    pub phase: usize,
}

/// A node, by the ids in its file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct NodeName {
    /// The kind of definition.
    pub kind: String,
    /// That definition's id.
    pub definition: String,
    /// The node's id in its graph.
    pub node: String,
}

/// A limit stopped a wave, or cut a question short.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The limit that was met.
    pub limit: Limit,
    /// The nodes and triggers of the cycle, or the node at which the limit was met.
    pub nodes: Vec<NodeName>,
    /// It comes from [`Engine::take_question_fault`](crate::Engine::take_question_fault), and stopped no wave.
    pub in_question: bool,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what =
            if self.in_question { "a figure or a ruling may be wrong" } else { "the wave was stopped" };
        write!(f, "{what} because {}", self.limit)?;
        let same_graph = |a: &NodeName, b: &NodeName| (&a.kind, &a.definition) == (&b.kind, &b.definition);
        for (index, group) in self.nodes.chunk_by(same_graph).enumerate() {
            let nodes: Vec<_> = group.iter().map(|name| name.node.as_str()).collect();
            let lead = if index == 0 { ", in" } else { "; and" };
            write!(f, "{lead} {} {:?} at {}", group[0].kind, group[0].definition, nodes.join(" → "))?;
        }
        Ok(())
    }
}

impl<W: World> Program<W> {
    pub(crate) fn node_id(&self, origin: Origin) -> &str {
        self.graph(origin.graph).nodes.get_index(origin.node as usize).map_or("", |(id, _)| id)
    }

    pub(crate) fn node_name(&self, origin: Origin) -> NodeName {
        let graph = self.graph(origin.graph);
        NodeName {
            kind: graph.kind.to_string(),
            definition: graph.id.clone(),
            node: self.node_id(origin).to_owned(),
        }
    }
}
