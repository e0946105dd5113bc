//! The compiled program. Nothing here is ever saved: snapshots speak in ids.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Constants, Exit, Trigger};
use crate::check::{Effort, Lifetime};
use crate::eval::{Expr, Input};
use crate::value::stored::Stored;
use crate::value::{Decimal, Entity, Kind, List, Names, Text, Type, Word};
use crate::wave::State;
use crate::world::World;

/// Checked and compiled graphs, with the world's unchanging tables. Share one between engines.
pub struct Program<W: World> {
    pub(crate) content: W::Content,
    pub(crate) step_limit: u64,
    pub(crate) edition: u32,
    pub(crate) former_variables: indexmap::IndexMap<String, String>,
    pub(crate) constants: Constants,
    pub(crate) ops: Vec<Op<W>>,
    /// By op, what the main loop calls.
    pub(crate) steps: Vec<Step<W>>,
    /// The node that each op came from.
    pub(crate) origins: Vec<Origin>,
    pub(crate) wirings: Vec<super::Wiring>,
    pub(crate) entries: Vec<EntryCode<W>>,
    pub(crate) graphs: Vec<GraphCode<W>>,
    pub(crate) functions: Vec<FunctionCode<W>>,
    pub(crate) variables: Vec<VariableCode>,
    /// By op, what its action can ask.
    pub(crate) questions: Vec<Option<Questions>>,
    pub(crate) askers: std::collections::BTreeMap<Pc, super::Asker<W>>,
}

impl<W: World> Program<W> {
    /// The tables that were given to [`Bundle::compile`](crate::Bundle::compile).
    pub fn content(&self) -> &W::Content {
        &self.content
    }

    /// The game's own names, and each definition's id under its kind.
    pub fn names(&self) -> &Names {
        &self.constants.names
    }

    /// Finds a graph by its kind and its id, present or former.
    pub fn find_graph(&self, kind: &str, id: &str) -> Option<GraphId> {
        let find = |matches: &dyn Fn(&GraphCode<W>) -> bool| {
            self.graphs.iter().position(|graph| graph.kind == kind && matches(graph))
        };
        // A present id wins over another graph's former one.
        find(&|graph| graph.id == id)
            .or_else(|| find(&|graph| graph.former_ids.iter().any(|former| former == id)))
            .map(GraphId::new)
    }

    /// How many patches lie behind it. A snapshot of an earlier edition goes on in the graphs of that edition.
    pub fn edition(&self) -> u32 {
        self.edition
    }

    /// The graph that stood for a definition in an earlier edition, if it has been replaced since.
    pub(crate) fn retired_graph(&self, kind: &str, id: &str, edition: u32) -> Option<GraphId> {
        let present = self.find_graph(kind, id);
        let retired = self.graphs.iter().enumerate().filter(|(_, graph)| graph.kind == kind);
        let versions = retired.filter_map(|(index, graph)| {
            let (former, until) = graph.retired.as_ref().filter(|(_, until)| *until >= edition)?;
            let is_it = former == id || (present.is_some() && self.find_graph(kind, former) == present);
            is_it.then_some((*until, GraphId::new(index)))
        });
        versions.min().map(|(_, graph)| graph)
    }

    /// Finds a variable that a save names. `holder` is the graph of the entity that it is on, if any.
    pub fn find_saved_variable(
        &self,
        name: &str,
        holder: Option<GraphId>,
    ) -> Option<(VariableId, Lifetime, &Type)> {
        let found = self.find_variable(name);
        let holder = holder.and_then(|graph| self.graphs.get(graph.index()));
        let renamed = holder.and_then(|graph| {
            let is_still_own = found.is_some_and(|found| graph.own_starts.iter().any(|own| own.0 == found.0));
            self.find_variable(graph.former_names.get(name).filter(|_| !is_still_own)?)
        });
        renamed.or(found).or_else(|| self.find_variable(self.former_variables.get(name)?))
    }

    /// Finds a turn, battle or entity variable.
    pub fn find_variable(&self, name: &str) -> Option<(VariableId, Lifetime, &Type)> {
        let (index, variable) =
            self.variables.iter().enumerate().find(|(_, variable)| variable.name == name)?;
        Some((VariableId(index as u32), variable.lifetime, &variable.ty))
    }

    /// The name of every turn, battle and entity variable.
    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| variable.name.as_str())
    }

    pub(crate) fn graph(&self, id: GraphId) -> &GraphCode<W> {
        &self.graphs[id.index()]
    }

    pub(crate) fn op(&self, pc: Pc) -> &Op<W> {
        &self.ops[pc.0 as usize]
    }

    pub(crate) fn origin(&self, pc: Pc) -> Origin {
        self.origins[pc.0 as usize]
    }

    pub(crate) fn wiring(&self, pc: Pc) -> &super::Wiring {
        &self.wirings[pc.0 as usize]
    }

    pub(crate) fn entry(&self, id: EntryId) -> &EntryCode<W> {
        &self.entries[id.0 as usize]
    }
}

/// A definition's place in [`Bundle::entries`](crate::Bundle::entries). A patch may change it, so save the id instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GraphId(u32);

impl GraphId {
    /// The graph of the entry at this place.
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The place of its entry.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A variable that outlives a run: its place in the [`Schema`](crate::Schema).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VariableId(pub(crate) u32);

/// The place of a control node's op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pc(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EntryId(pub(crate) u32);

/// A word of a view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) index: u32,
    pub(crate) form: Form,
}

/// How a value is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Form {
    #[default]
    Scalar,
    List,
    Text,
}

impl Form {
    pub(crate) fn of(ty: &Type) -> Self {
        match ty {
            Type::List(_) => Self::List,
            Type::Text => Self::Text,
            _ => Self::Scalar,
        }
    }
}

/// What a slot is for, in the ids that a save uses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum SlotKey {
    Variable(String),
    /// A node and one of its outputs.
    Result(String, String),
    /// A node and something it keeps while it is interrupted.
    Progress(String, String),
    /// An output of the function.
    Returned(String),
}

/// An authored node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    pub(crate) graph: GraphId,
    pub(crate) node: u32,
}

pub(crate) struct GraphCode<W: World> {
    pub(crate) kind: Kind,
    pub(crate) id: String,
    pub(crate) former_ids: Vec<String>,
    pub(crate) former_names: indexmap::IndexMap<String, String>,
    /// If it is kept only for saves: the id that it had, and the last edition that had it.
    pub(crate) retired: Option<(String, u32)>,
    pub(crate) outline: super::Outline,
    /// Each node's id, with its op if it is a control node.
    pub(crate) nodes: indexmap::IndexMap<String, Option<Pc>>,
    pub(crate) entries: Range<u32>,
    pub(crate) entry_filters: Vec<EntryFilter>,
    pub(crate) lone_runs: Vec<LoneRun>,
    /// The entries that hear events.
    pub(crate) hearers: Vec<Hearer>,
    /// A fresh view, with no context yet.
    pub(crate) template: Vec<Word>,
    pub(crate) starts_blank: bool,
    /// Of its longest chain of value nodes.
    pub(crate) value_depth: u32,
    pub(crate) slots: std::collections::BTreeMap<SlotKey, (Slot, Type)>,
    /// The [optional results](super::Build::optional_result) that no wire reads.
    pub(crate) unread: std::collections::BTreeSet<SlotKey>,
    /// The other slots that hold an entity or a list of them.
    pub(crate) entity_slots: Vec<Slot>,
    pub(crate) own_starts: Vec<(VariableId, Stored)>,
    /// Every data output, for a debugger to read.
    pub(crate) probes: Vec<Probe<W>>,
    /// The variables that outlive a run and that it reads.
    pub(crate) reads: Vec<VariableId>,
    pub(crate) secrets: std::sync::OnceLock<Vec<super::Secret>>,
}

pub(crate) struct Probe<W: World> {
    pub(crate) node: u32,
    pub(crate) port: String,
    pub(crate) ty: Type,
    pub(crate) expr: Expr<W>,
}

impl<W: World> GraphCode<W> {
    #[inline(always)]
    pub(crate) fn fresh_view(&self) -> Template<'_> {
        Template { words: &self.template, is_blank: self.starts_blank }
    }
}

/// What a new view is copied from.
#[derive(Clone, Copy)]
pub(crate) struct Template<'a> {
    pub(crate) words: &'a [Word],
    /// All the words are known to be 0.
    pub(crate) is_blank: bool,
}

/// What calling a graph asks of each entry, packed close.
pub(crate) struct EntryFilter {
    pub(crate) entry: EntryId,
    pub(crate) channel: super::Channel,
    pub(crate) topic: Option<Word>,
    /// It has no condition.
    pub(crate) is_unconditional: bool,
}

/// An entry with no condition, such that a call which reaches it can reach no other.
pub(crate) struct LoneRun {
    pub(crate) channel: super::Channel,
    pub(crate) topic: Option<Word>,
    pub(crate) start: Pc,
    /// Of its view, but for the run's id.
    pub(crate) first_word: Word,
}

/// What the index of listeners needs of an entry, packed close.
pub(crate) struct Hearer {
    pub(crate) entry: EntryId,
    pub(crate) channel: super::Channel,
    pub(crate) reach: super::Reach,
    pub(crate) topic: Option<Word>,
    pub(crate) essential: bool,
}

pub(crate) struct EntryCode<W: World> {
    pub(crate) origin: Origin,
    pub(crate) start: Exit,
    pub(crate) trigger: Trigger<W>,
    /// If its running at all can tell of a hidden card.
    pub(crate) known_to: Option<super::KnownTo>,
    pub(crate) feeds: super::looks::Feeds,
    /// Of computing its condition and value.
    pub(crate) effort: Effort,
    /// The types of the arguments that it shows.
    pub(crate) args: Vec<(u8, Type)>,
}

impl<W: World> EntryCode<W> {
    /// An argument that the node does not show is a plain number.
    pub(crate) fn arg_type(&self, index: u8) -> &Type {
        self.args.iter().find(|(shown, _)| *shown == index).map_or(&Type::Int, |(_, ty)| ty)
    }
}

pub(crate) struct FunctionCode<W: World> {
    pub(crate) entry: Option<EntryId>,
    pub(crate) inputs: Vec<Slot>,
    pub(crate) outputs: Vec<Slot>,
    /// The outputs of a pure function.
    pub(crate) values: Vec<Expr<W>>,
    pub(crate) effort: Effort,
}

impl<W: World> Default for FunctionCode<W> {
    fn default() -> Self {
        Self {
            entry: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            values: Vec::new(),
            effort: Effort::default(),
        }
    }
}

pub(crate) struct VariableCode {
    pub(crate) name: String,
    pub(crate) lifetime: Lifetime,
    pub(crate) ty: Type,
    pub(crate) start: Stored,
}

/// A control node's step. It gives the exit to take, or [`Exit::DETOUR`].
///
/// It takes a [`Wave`](crate::Wave) in its two parts, which can then stay in registers on both sides of the call.
pub(crate) type Step<W> = Box<dyn Fn(&Program<W>, &mut State<W>) -> Exit + Send + Sync>;

/// What sort of control node it is. The [`Step`] of the first three does all their work, and the others' leaves it to `arrive`.
#[repr(u8)]
pub(crate) enum Op<W: World> {
    Action,
    Fork,
    Foreach { collection: Input<W, List>, element: Slot, index: Slot, body: Exit, done: Exit },
    Sequence { steps: Box<[Exit]>, waits: bool },
    Loop { count: Input<W, i64>, index: Slot, body: Exit, done: Exit, fused: Box<[super::Assignment<W>]> },
    While { condition: Input<W, bool>, body: Exit, done: Exit },
    Timer { seconds: Input<W, Decimal>, out: Exit },
    AwaitGate { name: Input<W, Text>, kept_name: Slot, out: Exit },
    Choice(Box<ChoiceCode<W>>),
    Delay { turns: i64, phase: usize, needs_source: bool, body: Exit, done: Exit },
    Call { function: usize, inputs: Box<[Expr<W>]>, outputs: Box<[Slot]>, out: Exit },
    Break,
    Return { values: Box<[(Expr<W>, Slot)]> },
}

pub(crate) struct ChoiceCode<W: World> {
    pub(crate) options: Input<W, List>,
    pub(crate) count: Input<W, i64>,
    pub(crate) prompt: Input<W, Text>,
    pub(crate) chooser: Input<W, Entity>,
    pub(crate) up_to: bool,
    pub(crate) allow_skip: bool,
    pub(crate) menu: Menu,
}

/// The Choices that one action can open.
pub(crate) struct Questions {
    /// Holds the place in `menus` of the one that it is asking.
    pub(crate) asked: Slot,
    pub(crate) menus: Vec<Menu>,
}

/// All that an open Choice needs.
pub(crate) struct Menu {
    pub(crate) offers: Offers,
    pub(crate) kept: KeptChoice,
    /// `None` for an action's question, after which that action is called again.
    pub(crate) skipped: Option<Exit>,
}

/// What a Choice is among.
pub(crate) enum Offers {
    Items {
        ty: Type,
        chosen: Slot,
        on_chosen: Exit,
    },
    /// For an action's question; the options are their places.
    Labels {
        labels: Box<[String]>,
        chosen: Slot,
    },
    /// Labelled exits; the options are their places.
    Modes(Box<[(String, Exit)]>),
}

/// Where a Choice keeps what it read on arrival.
#[derive(Clone, Copy)]
pub(crate) struct KeptChoice {
    pub(crate) options: Slot,
    /// Each option's move counter.
    pub(crate) moves: Slot,
    pub(crate) count: Slot,
    pub(crate) fewest: Slot,
    pub(crate) can_skip: Slot,
    pub(crate) prompt: Slot,
    pub(crate) chooser: Slot,
}
