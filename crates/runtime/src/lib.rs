//! The Cardwave runtime: node graphs, checked and compiled, and run as effect waves that can be
//! paused, stepped and saved anywhere. It knows no game's rules; a [`World`] supplies those.
//!
//! Data flows one way: a [`Graph`] is [checked](check) against a [`Catalog`] of nodes, compiled
//! into a [`Program`], and run by an [`Engine`], whose host reads [`Event`]s.

mod bundle;
mod catalog;
mod check;
mod compile;
mod eval;
pub mod format;
mod formula;
pub mod graph;
mod hint;
pub mod limits;
mod nodes;
mod problem;
mod reuse;
mod snapshot;
mod value;
mod wave;
mod world;

pub use bundle::{Bundle, BundleError, Entry};
pub use catalog::{
    Catalog, Category, Class, Declarations, Field, NodeDecl, NodeKind, NodeRole, Options, Port, PortRole,
};
pub use check::{Checked, FUNCTION, Lifetime, NodeShape, Schema, Shaper, Signature, Source, check};
pub use compile::{
    Build, Channel, Exit, GraphId, Kept, Output, Program, Reach, Timing, Trigger, Unchecked, VariableId,
};
pub use eval::{Answer, Context, Eval, Input, ListStart};
#[doc(hidden)]
pub use formula::script;
pub use formula::{Formula, FormulaError};
pub use graph::Graph;
pub use hint::{rarely, sum};
pub use limits::Limit;
pub use nodes::VARIABLE;
pub use problem::{Code, Fix, Place, Problem, Severity, suggest};
pub use snapshot::{Snapshot, SnapshotError};
pub use value::{AsWord, Decimal, Entity, Kind, List, Name, Names, Text, Type, Value, Word};
pub use wave::{
    Asking, Awaiting, Choice, DelayedTrigger, Engine, Entrance, Event, Fault, Flow, Halt, Listening, Misuse,
    NodeId, NodeName, PathState, PathView, Pending, PinValue, Question, RunId, RunView, Trace, TraceKind,
    Wave,
};
pub use world::World;
