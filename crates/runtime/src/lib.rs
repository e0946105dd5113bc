//! The Cardwave runtime: node graphs, checked and compiled, and run as effect waves that can be
//! paused, stepped and saved anywhere. It knows no game's rules; a [`World`] supplies those.
//!
//! A game declares its nodes with [`NodeDecl`] and gathers them in a [`Catalog`]. An exported [`Bundle`] is compiled
//! against that into a [`Program`], and run by an [`Engine`], whose host reads [`Event`]s.

mod bundle;
mod catalog;
mod check;
mod compile;
mod eval;
#[doc(hidden)]
pub mod format;
mod formula;
#[doc(hidden)]
pub mod graph;
mod hint;
#[doc(hidden)]
pub mod limits;
mod nodes;
mod problem;
mod reuse;
mod snapshot;
mod value;
mod wave;
mod world;

pub use bundle::{Bundle, BundleError, Entry};
pub use catalog::{Catalog, Category, Field, NodeDecl, NodeKind, Options};
pub use compile::{Build, Channel, Exit, GraphId, Kept, Output, Program, Reach, Timing, Trigger};
pub use eval::{Answer, Context, Eval, Input};
pub use graph::Literal;
pub use limits::Limit;
pub use problem::{Code, Place, Problem};
pub use snapshot::{Snapshot, SnapshotError};
pub use value::{AsWord, Decimal, Entity, Kind, List, Name, Names, Text, Type, Value, Word};
pub use wave::{
    Awaiting, Choice, DelayedTrigger, Engine, Event, Fault, Flow, Halt, Listening, Misuse, NodeName, Wave,
};
pub use world::World;

// For the tools and the card battle, and outside the compatibility promises.
#[doc(hidden)]
pub use catalog::{Class, Declarations, NodeRole, Port, PortRole};
#[doc(hidden)]
pub use check::{Checked, FUNCTION, Lifetime, NodeShape, Schema, Shaper, Signature, Source, check};
#[doc(hidden)]
pub use compile::{Unchecked, VariableId};
#[doc(hidden)]
pub use eval::ListStart;
#[doc(hidden)]
pub use formula::{Formula, FormulaError, script};
#[doc(hidden)]
pub use graph::Graph;
#[doc(hidden)]
pub use hint::{rarely, sum};
#[doc(hidden)]
pub use nodes::VARIABLE;
#[doc(hidden)]
pub use problem::{Fix, Severity, suggest};
#[doc(hidden)]
pub use wave::{
    Asking, Entrance, NodeId, PathState, PathView, Pending, PinValue, Question, RunId, RunView, Trace,
    TraceKind,
};
