//! The saved form. It is a file format: add optional fields, and never change the ones that are here.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::compile::{Extent, SlotKey};
use crate::format::is_default;
use crate::value::{Entity, Value};
use crate::wave::{Faulted, Stop};

/// Everything that an engine holds but its world. `T` is the world's task.
///
/// It leaves out empty fields, so store it in a serde format that names them, such as RON or JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot<T> {
    /// The graphs with paused or delayed work. All else refers to them by their place here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) graphs: Vec<SavedGraph>,
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    pub(super) wave: Option<SavedWave<T>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) delayed: Vec<SavedDelayed>,
    /// Each with its ticket and its node.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) parked: Vec<(u32, String, SavedView)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) delayed_count: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) secret_counts: BTreeMap<Entity, u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) variables: Vec<(Entity, String, Value)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) held_gates: Vec<String>,
    /// For each holder of those variables, all that it had been declared with. The battle is the entity none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) declared: BTreeMap<Entity, Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) edition: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) faults: u64,
    pub(super) presenter: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) over: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedGraph {
    pub(super) kind: String,
    pub(super) id: String,
    pub(super) fingerprint: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) reach: Option<SavedReach>,
}

/// The part of a graph that its waiting work can get to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedReach {
    /// Where the work stands, each with the hash of that node alone.
    pub(super) roots: Vec<(String, Extent, u64)>,
    /// In the order that they are found from there.
    pub(super) nodes: Vec<String>,
    /// The rest of the graph's nodes.
    pub(super) others: Vec<String>,
    pub(super) hash: u64,
}

impl<T> Snapshot<T> {
    /// That of the program which it was taken from.
    pub fn edition(&self) -> u32 {
        self.edition
    }
}

/// A node in a graph that may have changed: kind, definition, node. It is dropped if it cannot be found.
pub(super) type LooseNode = (String, String, String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedWave<T> {
    /// Each stands before any that waits for it.
    pub(super) paths: Vec<SavedPath<T>>,
    /// The place of the path that is running. Those before it have only just paused.
    pub(super) running: usize,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub(super) queue: Vec<SavedJob<T>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) offered: Vec<(u32, Entity, LooseNode)>,
    pub(super) steps_left: u64,
    pub(super) work: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) faulted: Faulted,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) noted: Vec<(LooseNode, u32)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) blamed: Option<LooseNode>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) epoch: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) credit: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedPath<T> {
    pub(super) at: SavedAt,
    /// The view of a split-off path.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) view: Option<SavedView>,
    /// The pass that it split off inside, counting the wave's `waiting` frames in order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) inside: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) epoch: u64,
    pub(super) frames: Vec<SavedFrame<T>>,
}

/// Nodes are those of the innermost view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum SavedAt {
    Node(String),
    Again(String),
    Retest,
    Return,
    Timer(String, i64),
    Gate(String, i64),
    Choice { node: String, open: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedFrame<T> {
    pub(super) is: SavedKind<T>,
    /// Present once a path has split off inside the pass, with the writes of those that have ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) waiting: Option<Vec<SavedView>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) stop: Stop,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum SavedKind<T> {
    /// `next` counts wired steps.
    Sequence {
        node: String,
        next: u32,
    },
    Loop {
        node: String,
        next: i64,
        count: i64,
    },
    Foreach {
        node: String,
        next: u32,
        items: Value,
    },
    While {
        node: String,
    },
    Call {
        node: String,
        view: SavedView,
    },
    /// The last job is next.
    Jobs {
        then: SavedAt,
        jobs: Vec<SavedJob<T>>,
        view: Option<SavedView>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum SavedJob<T> {
    Run(SavedStart),
    Task(T),
    Parked(u32),
    AfterPauses,
    Settle,
    Finish,
    Due(String),
    Fired { trigger: SavedTrigger, dropped: bool },
}

/// An entry node and its context.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedStart {
    pub(super) graph: usize,
    pub(super) entry: String,
    /// Host, source, target and card.
    pub(super) about: (Entity, Entity, Entity, Entity),
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) args: BTreeMap<u8, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedView {
    pub(super) start: SavedStart,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) essential: bool,
    /// Each with the epoch of its last write. Results at their default are left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) values: Vec<(SlotKey, Value, u64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedTrigger {
    pub(super) id: u64,
    #[serde(default)]
    pub(super) host: Entity,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) is_secret: bool,
    pub(super) source: Entity,
    pub(super) target: Entity,
    pub(super) card: Entity,
    pub(super) card_definition: Option<(String, String)>,
    pub(super) phase: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedDelayed {
    pub(super) trigger: SavedTrigger,
    pub(super) node: String,
    pub(super) turns: i64,
    pub(super) view: SavedView,
}
