//! The Cardwave runtime: node graphs, checked and compiled, and run as effect waves that can be
//! paused, stepped and saved anywhere. It knows no game's rules; a [`World`] supplies those.
//!
//! A game declares its nodes with [`NodeDecl`] and gathers them in a [`Catalog`]. An exported [`Bundle`] is compiled
//! against that into a [`Program`], and run by an [`Engine`], whose host reads [`Event`]s.
//!
//! ```
//! use std::sync::Arc;
//! use cardwave_runtime::*;
//!
//! const PLANT: Entity = Entity::from_index(0);
//! const WATERED: Channel = Channel(0);
//!
//! /// A world of one plant, whose one task is to water it.
//! #[derive(Clone)]
//! struct Pot { seed: GraphId, height: i64 }
//!
//! impl World for Pot {
//!     type Content = ();
//!     type Task = ();
//!     type Event = i64;
//!     const ENTITY_KINDS: &'static [&'static str] = &["plant"];
//!     const PHASES: &'static [&'static str] = &["dawn"];
//!
//!     fn is_alive(&self, entity: Entity) -> bool { entity == PLANT }
//!     fn moves(&self, _: Entity) -> u32 { 0 }
//!     fn graph_of(&self, entity: Entity) -> Option<GraphId> { (entity == PLANT).then_some(self.seed) }
//!     fn label(&self, _: &(), _: Entity) -> String { "the plant".to_owned() }
//!     fn listeners(&self, _: &()) -> Vec<Listening> {
//!         vec![Listening { graph: self.seed, host: PLANT, anchor: PLANT, owner: PLANT }]
//!     }
//!     fn run_task(wave: &mut Wave<'_, Self>, _: ()) -> Result<(), Halt> {
//!         wave.raise(WATERED, [PLANT, Entity::NONE], Context::default);
//!         Ok(())
//!     }
//! }
//!
//! let on_watered = NodeDecl::entry("on_watered", "On Watered", "This plant has been watered.")
//!     .compiled(|node: &mut Build<'_, Pot>| node.listen(Trigger::new(WATERED, Reach::Anchor)));
//! let grow = NodeDecl::action("grow", "Grow", "Makes the plant taller.")
//!     .input("by", Type::Int, "By how much.")
//!     .compiled(|node: &mut Build<'_, Pot>| {
//!         let by = node.input::<i64>("by");
//!         node.action(move |wave| {
//!             let height = wave.get(&by)?.saturating_add(wave.world().height);
//!             wave.world_mut().height = height;
//!             wave.emit(|| height);
//!             Ok(())
//!         });
//!     });
//!
//! let bundle = Bundle::read(r#"Bundle(format: 1, project: (format: 1), definitions: [
//!     Card(format: 1, id: "bean", graph: (
//!         nodes: {
//!             "watered": (kind: "on_watered"),
//!             "soak": (kind: "wait", set: {"seconds": 2.0}),
//!             "sprout": (kind: "grow", set: {"by": 3}),
//!         },
//!         wires: [("watered.out", "soak.in"), ("soak.out", "sprout.in")],
//!     )),
//! ])"#, &["card"])?;
//! let program = Arc::new(bundle.compile(&Catalog::new([on_watered, grow]), Names::default(), ())?);
//! let seed = bundle.find("card", "bean").ok_or("there is no bean")?;
//!
//! let mut engine = Engine::new(Arc::clone(&program), Pot { seed, height: 0 });
//! engine.start(())?;
//! assert_eq!(engine.run(u64::MAX, None), Awaiting::Timer);
//!
//! // A save is the world and a snapshot, even in the middle of a wave.
//! let (world, snapshot) = (engine.world().clone(), engine.snapshot());
//! let mut engine = Engine::restore(program, world, &snapshot)?;
//!
//! let mut events = Vec::new();
//! engine.tick(Decimal::from_int(2));
//! assert_eq!(engine.run(u64::MAX, Some(&mut events)), Awaiting::Input);
//! assert_eq!(events, [Event::Game(3), Event::WaveEnded]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
mod speller;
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
pub use speller::Speller;
#[doc(hidden)]
pub use wave::{
    Asking, Entrance, NodeId, PathState, PathView, Pending, PinValue, Question, RunId, RunView, Trace,
    TraceKind,
};
