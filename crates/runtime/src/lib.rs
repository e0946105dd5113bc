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
//! let catalog = Catalog::try_new([on_watered, grow], ())?;
//! let program = Arc::new(bundle.compile(&catalog, Names::default(), ())?);
//! let seed = bundle.find("card", "bean").ok_or("there is no bean")?;
//!
//! let mut engine = Engine::new(Arc::clone(&program), Pot { seed, height: 0 });
//! engine.start(())?;
//! assert_eq!(engine.run(u64::MAX, None), Awaiting::Timer);
//!
//! // A save is the world and a snapshot, even in the middle of a wave.
//! let world = engine.world().clone();
//! let snapshot = engine.snapshot();
//! let mut engine = Engine::restore(program, world, &snapshot)?;
//!
//! let mut events = Vec::new();
//! engine.tick(Decimal::from_int(2));
//! assert_eq!(engine.run(u64::MAX, Some(&mut events)), Awaiting::Input);
//! assert_eq!(events, [Event::Game(3), Event::WaveEnded]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod bundle;
mod catalog;
mod check;
mod compile;
mod dice;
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
mod speller;

#[doc(hidden)]
pub mod tooling;
mod value;
mod wave;
mod words;
mod world;

pub use bundle::{Bundle, BundleError, Entry, Reader};
pub use catalog::{
    Catalog, CatalogError, Category, Class, Control, Declarations, ExitList, Field, Meaning, NodeDecl,
    NodeKind, NodeRole, Options, Port, PortRole, Preset, Response, UndeclaredPort, VariableAccess,
};
pub use check::{Checked, FUNCTION, Lifetime, NodeShape, Schema, Shaper, Signature, Source, check};
pub use compile::{
    Build, Channel, CompileError, Exit, GraphId, Kept, Output, Program, Reach, Timing, Trigger, VariableId,
};
pub use dice::Dice;
pub use eval::{Answer, Context, Eval, Input, ListStart, NextPicks, SetTest};
pub use formula::{Formula, FormulaError};
pub use graph::{Graph, Literal};
pub use hint::{rarely, sum};
pub use limits::Limit;
pub use nodes::{VARIABLE, number_node, random_nodes};
pub use problem::{Code, Fix, Place, Problem, Severity, suggest};
pub use snapshot::{Snapshot, SnapshotError};
pub use value::{AsWord, Decimal, Entity, Kind, List, Name, Names, Text, Type, Value, Word};
pub use wave::{
    Awaiting, Choice, ChoiceRequest, Contender, DelayedBody, DelayedTrigger, Engine, EntryPoint, Event,
    Fault, Flow, Halt, Listening, Misuse, NodeId, NodeName, PathState, PathView, PinValue, Question, Report,
    RunId, RunView, Sequel, Trace, TraceKind, Wave,
};
pub use world::{CardWorld, World};
