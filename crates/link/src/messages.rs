//! What a game and an editor say.
//!
//! A card battle is fixed by its content and inputs, so the game sends those and the editor plays along. A game's own
//! world cannot be played without its code, so that game sends each step.

use std::collections::BTreeMap;

use cardwave_runtime::NodeName;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToEditor {
    /// The next inputs begin another battle. It has this bundle, or else that of the last.
    Began { bundle: Option<String> },
    /// `last` numbers the last of them, among all that the game has ever had.
    Inputs { inputs: Vec<Input>, last: InputId },
    /// The game has its own world.
    Steps(Vec<Step>),
    /// The game has taken up the bundle that it was sent, or else why not.
    Reloaded(Result<(), String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToGame {
    /// Whether a battle's wave goes only as far as it is allowed.
    Gate(bool),
    /// The wave of this input may take so many steps in all.
    Allow {
        input: InputId,
        steps: u64,
    },
    /// Where the waves of a game's own world stop.
    Watch {
        breakpoints: Vec<NodeName>,
        stops_at_start: bool,
    },
    /// Lets such a wave go on, to a breakpoint or else the next step that is inside at most so many runs.
    Go {
        depth: Option<usize>,
    },
    Bundle(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputId(pub u64);

/// Something that a game did to its battle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// The steps since the input before, if the wave could have gone on.
    pub interrupts_after: Option<u64>,
    /// A command of the scenario language.
    pub line: String,
}

/// A game's own world as it was just before a step, or when a wave had come to rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What has happened since the last, in words.
    pub story: Vec<String>,
    /// The runs that the step is inside, outermost first. There are none at rest.
    pub runs: Vec<Run>,
    /// Of the innermost run's graph, by node and port.
    pub values: BTreeMap<String, BTreeMap<String, String>>,
    /// Whether the game waits here.
    pub is_halted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Tells it from the other runs of its wave.
    pub id: String,
    pub entry: NodeName,
    pub at: Option<NodeName>,
    /// The label of the entity whose graph it is.
    pub host: String,
}
