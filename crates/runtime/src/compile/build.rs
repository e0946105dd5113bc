use std::marker::PhantomData;

use super::graph::GraphDraft;
use super::inline::Compilation;
use super::{
    Channel, EntryCode, EntryId, GraphId, KeptChoice, Menu, Offers, Op, Origin, Pc, Program, Questions,
    Reach, Slot, SlotKey, Step, Trigger,
};
use crate::catalog::{Field, NodeRole, Options, Port, PortRole, PortSort, UndeclaredPort};
use crate::check::{Checked, Effort, NodeShape, Pin, Scope, id_of};
use crate::eval::{Eval, Expr, Input};
use crate::graph::{FLOW_OUT, Graph, Literal, PinRef};
use crate::value::{AsWord, DEFAULT_WORD, Entity, List, Text, Type};
use crate::wave::{EntryPoint, Flow, Halt, Question, State, Wave};
use crate::world::World;

/// Inputs that cost more than this are charged to the wave's work limit each time they are read.
pub(crate) const CHARGED_COST: u64 = 64;

/// Where a control output leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit(u32);

impl Exit {
    /// Nowhere: this line of control ends.
    pub const STOP: Self = Self(u32::MAX);

    /// A step's word for anything but going on through an exit.
    pub(crate) const DETOUR: Self = Self(u32::MAX - 1);

    /// The place of its target's op. If it has none, that is past the end of any program.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn to(node: Pc) -> Self {
        Self(node.0)
    }

    #[inline]
    pub(crate) fn target(self) -> Option<Pc> {
        (self != Self::STOP).then_some(Pc(self.0))
    }
}

/// A place in the run's view: a result, or an action's own progress. Snapshots include it.
#[derive(Clone, Copy, Debug)]
pub struct Output<T> {
    pub(crate) slot: Slot,
    /// False only for an optional result that no wire reads.
    pub(crate) is_read: bool,
    marker: PhantomData<T>,
}

/// An input that is read on arrival and keeps its value while the action is interrupted.
pub struct Kept<W: World, T> {
    pub(crate) input: Input<W, T>,
    pub(crate) store: Output<T>,
}

impl<W: World, T: Copy> Clone for Kept<W, T> {
    fn clone(&self) -> Self {
        Self { input: self.input.clone(), store: self.store }
    }
}

/// Compiles one checked node. Ports are named as in its declaration.
///
/// Asking for a port that the node lacks is an error under [`Catalog::try_new`](crate::Catalog::try_new). Under
/// [`Catalog::new`](crate::Catalog::new) it reads as a default.
pub struct Build<'a, W: World> {
    pub(super) compilation: &'a Compilation<'a, W>,
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) checked: &'a Checked,
    pub(crate) program: &'a mut Program<W>,
    pub(super) draft: &'a mut GraphDraft<W>,
    pub(crate) node: usize,
}

impl<'a, W: World> Build<'a, W> {
    /// The tables that were given to [`Bundle::compile`](crate::Bundle::compile).
    pub fn content(&self) -> &W::Content {
        &self.program.content
    }

    /// For a node that the game's own procedures must know of, to add itself to the tables.
    pub fn content_mut(&mut self) -> &mut W::Content {
        &mut self.program.content
    }

    /// The graph as it stands in its file.
    pub fn source_graph(&self) -> &'a Graph {
        self.scope.source.graph
    }

    /// This node's id in its graph.
    pub fn node_id(&self) -> &'a str {
        id_of(self.scope.source.graph, self.node)
    }

    /// Whether the node has a port of this name, for code that serves several kinds.
    pub fn has_port(&self, port: &str) -> bool {
        self.ports().iter().any(|candidate| candidate.name == port)
    }

    /// Whether the node has one of the game's own [marks](crate::Meaning::marks).
    pub fn is_marked(&self, mark: &str) -> bool {
        self.shape().is_some_and(|shape| shape.meaning.is_marked(mark))
    }

    /// The output that is wired into an input.
    pub fn wired_from(&self, port: &str) -> Option<PinRef> {
        let from = self.source_of(port)?;
        Some(PinRef::new(id_of(self.scope.source.graph, from.node), &self.checked.port(from).name))
    }

    /// Reads the ports of another node of the graph. `None` if there is no such node.
    pub fn visit<T>(&mut self, id: &str, read: impl FnOnce(&mut Build<'_, W>) -> T) -> Option<T> {
        let node = self.scope.source.graph.nodes.get_index_of(id)?;
        Some(read(&mut Build {
            compilation: self.compilation,
            scope: self.scope,
            checked: self.checked,
            program: self.program,
            draft: self.draft,
            node,
        }))
    }

    /// For an entry node, the means to start its run.
    pub fn entry_point(&self) -> Option<EntryPoint> {
        self.entry().map(EntryPoint)
    }

    /// A constant name, of a kind that is [open](crate::Names::open).
    pub fn name(&mut self, kind: &str, name: &str) -> crate::Name {
        self.program.constants.names.add(kind, name)
    }

    /// Lets an action open a Choice among values of a type. Saves use its name, so the name is permanent.
    pub fn question(&mut self, name: &str, ty: Type) -> Question {
        self.add_question(name, &ty, |chosen| Offers::Items { ty: ty.clone(), chosen, on_chosen: Exit::STOP })
    }

    /// The same, for a pick among labels. The options and the answer are their places, from 0.
    pub fn labelled_question(&mut self, name: &str, labels: Vec<String>) -> Question {
        self.add_question(name, &Type::Int, |chosen| Offers::Labels { labels: labels.into(), chosen })
    }

    fn add_question(&mut self, name: &str, ty: &Type, offers: impl FnOnce(Slot) -> Offers) -> Question {
        let which = self.progress("asking", &Type::Int);
        let answer = self.progress(&format!("{name}_answer"), &ty.clone().list());
        let kept = self.kept_choice(&format!("{name}_options"), ty.clone());
        // Only a control node can ever ask.
        let Some(pc) = self.draft.pcs[self.node] else { return Question { which, place: 0, kept, answer } };
        let questions = &mut self.program.questions[pc.0 as usize];
        let menus = &mut questions.get_or_insert(Questions { asked: which.slot, menus: Vec::new() }).menus;
        menus.push(Menu { offers: offers(answer.slot), kept, skipped: None });
        Question { which, place: menus.len() as i64 - 1, kept, answer }
    }

    pub(crate) fn kept_choice(&mut self, options: &str, ty: Type) -> KeptChoice {
        let mut slot = |name, ty: Type| self.progress::<crate::Word>(name, &ty).slot;
        KeptChoice {
            options: slot(options, ty.list()),
            moves: slot("moves", Type::Int.list()),
            count: slot("count", Type::Int),
            fewest: slot("fewest", Type::Int),
            can_skip: slot("can_skip", Type::Bool),
            prompt: slot("prompt", Type::Text),
            chooser: slot("chooser", Type::ENTITY),
        }
    }

    /// The graph that holds the node.
    pub fn graph(&self) -> GraphId {
        self.draft.id
    }

    /// The type that a port has in this node.
    pub fn type_of(&self, port: &str) -> &'a Type {
        self.pin(port, PortSort::Any).map_or(&Type::Any, |pin| &self.checked.port(pin).ty)
    }

    /// Whether a wire ends at an input.
    pub fn is_wired(&self, port: &str) -> bool {
        self.source_of(port).is_some()
    }

    /// Whether an input is wired or set.
    pub fn is_given(&self, port: &str) -> bool {
        self.is_wired(port) || self.scope.source.graph.nodes[self.node].set.contains_key(port)
    }

    /// The value set for a port, or its default.
    pub fn literal(&self, port: &str) -> Option<&'a Literal> {
        let declared = self.checked.port(self.pin(port, PortSort::InputOrSetting)?);
        self.scope.source.graph.nodes[self.node].set.get(port).or(declared.default.as_ref())
    }

    /// A setting of any type but a list.
    pub fn setting<T: AsWord>(&mut self, port: &str) -> T {
        let word = self.literal(port).map(|literal| self.program.constants.word(literal, self.type_of(port)));
        T::from_word(word.unwrap_or(DEFAULT_WORD))
    }

    /// The items of a list setting.
    pub fn setting_items<T: AsWord>(&mut self, port: &str) -> Vec<T> {
        let items = self.literal(port).map_or(&[][..], Literal::items);
        let ty = self.type_of(port).item();
        items.iter().map(|item| T::from_word(self.program.constants.word(item, ty))).collect()
    }

    /// A setting declared with [`NodeDecl::options`](crate::NodeDecl::options).
    pub fn option<T: Options>(&self, port: &str) -> T {
        self.literal(port).and_then(Literal::as_text).and_then(T::parse).unwrap_or(T::ALL[0])
    }

    /// A constant text.
    pub fn text(&mut self, text: &str) -> Text {
        self.program.constants.intern(text)
    }

    /// What is wired into a port, or else the value set for it, or else its default.
    pub fn input<T: AsWord>(&mut self, port: &str) -> Input<W, T> {
        let input = self.uncharged_input(port);
        let cost = self.source_of(port).map_or(0, |from| self.effort_of(from.node).cost);
        // A chain of value nodes is charged once and whole, by the node that reads it.
        let is_root = self.checked.role(self.node) != Some(crate::NodeRole::Value);
        if is_root && cost > CHARGED_COST && matches!(input.expr, Expr::Computed(_)) {
            return Input::computed(move |eval| {
                if eval.charge(cost) { eval.get(&input) } else { T::from_word(DEFAULT_WORD) }
            });
        }
        input
    }

    pub(super) fn uncharged_input<T: AsWord>(&mut self, port: &str) -> Input<W, T> {
        let ty =
            self.pin(port, PortSort::InputOrSetting).map_or(&Type::Any, |pin| &self.checked.port(pin).ty);
        let Some(from) = self.source_of(port) else {
            return Input::of(self.program.constants.expr(self.literal(port), ty));
        };
        let expr = self.draft.outputs[from.node][from.port].clone().unwrap_or(Expr::Const(DEFAULT_WORD));
        Input::of(expr.convert(&self.checked.port(from).ty, ty))
    }

    /// An entity input that falls back to a slot of the run's context.
    pub fn entity_or(&mut self, port: &str, field: Field) -> Input<W, Entity> {
        if self.is_given(port) { self.input(port) } else { Input::context(field) }
    }

    /// An entity list input that falls back to a slot of the run's context.
    pub fn entities_or(&mut self, port: &str, field: Field) -> Input<W, List> {
        if self.is_given(port) { self.input(port) } else { Input::<W, Entity>::context(field).listed() }
    }

    /// An entity list input as one entity, if it can never be more. That saves building a list.
    pub fn single_or(&mut self, port: &str, field: Field) -> Option<Input<W, Entity>> {
        let Some(from) = self.source_of(port) else {
            return (!self.is_given(port)).then(|| Input::context(field));
        };
        // A costly input must go through `input`, which charges for it.
        let is_single =
            !self.checked.port(from).ty.is_list() && self.effort_of(from.node).cost <= CHARGED_COST;
        self.draft.outputs[from.node][from.port].clone().filter(|_| is_single).map(Input::of)
    }

    /// The first item of a list input, if the graph gives that without building the list. Where it comes to none,
    /// the list may still have items.
    pub fn first_item<T: AsWord>(&mut self, port: &str) -> Option<Input<W, T>> {
        let from = self.source_of(port).filter(|from| self.effort_of(from.node).cost <= CHARGED_COST)?;
        let first = if self.checked.port(from).ty.is_list() {
            self.draft.first_items.get(&(from.node, from.port))
        } else {
            self.draft.outputs[from.node][from.port].as_ref()
        };
        first.cloned().map(Input::of)
    }

    /// Says that a value node's list output starts with the items of one of its inputs.
    pub(crate) fn starts_with(&mut self, output: &str, input: &str) {
        if let (Some(pin), Some(first)) =
            (self.pin(output, PortSort::Output), self.first_item::<crate::Word>(input))
        {
            self.draft.first_items.insert((pin.node, pin.port), first.expr);
        }
    }

    /// Gives a quicker way to a value node's list of entities, for when that has one item. `only` must be that item
    /// then, and none otherwise.
    pub fn only_item(&mut self, output: &str, only: Input<W, Entity>) {
        if let Some(pin) = self.pin(output, PortSort::Output) {
            self.draft.only_items.insert(pin, only.expr);
        }
    }

    /// What the list on an input has given as its [only item](Self::only_item), or else none.
    pub(crate) fn only_item_of(&mut self, port: &str) -> Input<W, Entity> {
        let given =
            self.source_of(port).and_then(|from| Some((from, self.draft.only_items.get(&from)?.clone())));
        let Some((from, only)) = given else { return Input::constant(Entity::NONE) };
        self.note_fused(id_of(self.scope.source.graph, from.node));
        Input::of(only)
    }

    pub(crate) fn mark_telling(&mut self, channel: Channel, topic: crate::Word) {
        self.draft.tells.entry(self.node).or_default().push((channel, topic));
    }

    /// Makes an input keep its value while the action is interrupted.
    pub fn keep<T: AsWord>(&mut self, port: &str, input: Input<W, T>) -> Kept<W, T> {
        Kept { input, store: self.progress(port, self.type_of(port)) }
    }

    /// Shorthand for keeping [`input`](Self::input).
    pub fn kept<T: AsWord>(&mut self, port: &str) -> Kept<W, T> {
        let input = self.input(port);
        self.keep(port, input)
    }

    /// Room for an action's progress. Saves use its name, so the name is permanent.
    pub fn progress<T: AsWord>(&mut self, name: &str, ty: &Type) -> Output<T> {
        let key = SlotKey::Progress(self.node_id().to_owned(), name.to_owned());
        Output { slot: self.slot(key, ty), is_read: true, marker: PhantomData }
    }

    /// Where a control node stores one of its outputs.
    pub fn result<T: AsWord>(&mut self, port: &str) -> Output<T> {
        let ty = self.pin(port, PortSort::Output).map_or(&Type::Int, |pin| &self.checked.port(pin).ty);
        Output {
            slot: self.slot(SlotKey::Result(self.node_id().to_owned(), port.to_owned()), ty),
            is_read: true,
            marker: PhantomData,
        }
    }

    /// The same, for an output that only wires read, and never the node itself. If it has no wire, it
    /// is sure to be stored only while the host is watching, and saves leave it out.
    pub fn optional_result<T: AsWord>(&mut self, port: &str) -> Output<T> {
        let is_read = self.pin(port, PortSort::Output).is_some_and(|pin| self.draft.wired.contains(&pin));
        if !is_read {
            self.draft.unread.insert(SlotKey::Result(self.node_id().to_owned(), port.to_owned()));
        }
        Output { is_read, ..self.result(port) }
    }

    /// Where a control output leads; [`Exit::STOP`] if it is not wired.
    pub fn exit(&self, port: &str) -> Exit {
        let next = self.pin(port, PortSort::Exit).and_then(|pin| self.checked.link(pin));
        next.and_then(|next| self.draft.pcs[next.node]).map_or(Exit::STOP, Exit::to)
    }

    /// Gives a control node its behaviour, with full say over what runs next.
    pub fn step(&mut self, step: impl Fn(&mut Wave<'_, W>) -> Result<Flow, Halt> + Send + Sync + 'static) {
        self.stepping_op(Op::Action, step);
    }

    /// Makes an entry node the first step of its own runs, so that it can have a [`question`](Self::question) and a
    /// [`step`](Self::step) as a control node does. Call it before those, and before [`listen`](Self::listen).
    pub fn begin_with_step(&mut self) {
        if self.checked.role(self.node) == Some(NodeRole::Entry) && self.pc().is_none() {
            super::graph::add_op(self.program, self.draft, self.node);
        }
    }

    /// Gives a control node a behaviour that always goes on through `out`.
    pub fn action(&mut self, action: impl Fn(&mut Wave<'_, W>) -> Result<(), Halt> + Send + Sync + 'static) {
        let out = self.exit(FLOW_OUT);
        self.step(move |wave| action(wave).map(|()| Flow::Go(out)));
    }

    /// Says how a value node computes one of its outputs.
    pub fn value<T: AsWord>(
        &mut self,
        port: &str,
        compute: impl Fn(&mut Eval<'_, W>) -> T + Send + Sync + 'static,
    ) {
        self.forward(port, Input::computed(compute));
    }

    /// Makes an output of a value node the same as an input or a constant.
    pub fn forward<T: AsWord>(&mut self, port: &str, value: Input<W, T>) {
        if let Some(pin) = self.pin(port, PortSort::Output) {
            self.draft.outputs[pin.node][pin.port] = Some(value.expr);
        }
    }

    /// Says when an entry or answer node fires. Only the first call counts.
    pub fn listen(&mut self, trigger: Trigger<W>) {
        // Entries were numbered in the order that they are compiled, so one that has listened is no longer next.
        if self.entry().is_none_or(|entry| entry.0 as usize != self.program.entries.len()) {
            return;
        }
        let args = self.ports().iter().filter_map(|port| match port.role {
            PortRole::Context(Field::Arg(index)) => Some((index, port.ty.clone())),
            _ => None,
        });
        let origin = Origin { graph: self.draft.id, node: self.node as u32 };
        // An answer node starts no run, and has no exit.
        let out = if self.has_port(FLOW_OUT) { self.exit(FLOW_OUT) } else { Exit::STOP };
        let start = self.pc().map_or(out, Exit::to);
        let code = EntryCode {
            origin,
            start,
            trigger,
            known_to: None,
            feeds: super::looks::Feeds::default(),
            effort: self.effort(),
            args: args.collect(),
        };
        self.program.entries.push(code);
    }

    /// An entry that gave no trigger still takes its place, and never fires by itself.
    pub(super) fn finish(&mut self) {
        self.listen(Trigger::new(Channel(u16::MAX), Reach::Called));
    }

    /// For an op that `arrive` carries out.
    pub(crate) fn op(&mut self, op: Op<W>) {
        self.set_op(op, Box::new(|_, _| Exit::DETOUR));
    }

    pub(crate) fn stepping_op(
        &mut self,
        op: Op<W>,
        step: impl Fn(&mut Wave<'_, W>) -> Result<Flow, Halt> + Send + Sync + 'static,
    ) {
        let step = move |program: &Program<W>, state: &mut State<W>| match step(&mut Wave { program, state })
        {
            Ok(Flow::Go(exit)) => exit,
            flow => state.note_detour(flow),
        };
        self.set_op(op, Box::new(step));
    }

    fn set_op(&mut self, op: Op<W>, step: Step<W>) {
        if let Some(pc) = self.pc() {
            self.program.ops[pc.0 as usize] = op;
            self.program.steps[pc.0 as usize] = step;
        }
    }

    /// `None` unless it takes a step.
    pub(crate) fn pc(&self) -> Option<Pc> {
        self.draft.pcs[self.node]
    }

    pub(crate) fn slot(&mut self, key: SlotKey, ty: &Type) -> Slot {
        self.draft.slot(key, ty)
    }

    pub(crate) fn entry(&self) -> Option<EntryId> {
        self.draft.entries[self.node]
    }

    pub(crate) fn effort(&self) -> Effort {
        self.effort_of(self.node)
    }

    fn effort_of(&self, node: usize) -> Effort {
        self.checked.effort[node] + self.draft.inlined[node]
    }

    pub(crate) fn ports(&self) -> &'a [Port] {
        self.checked.ports(self.node)
    }

    /// Every control output, in order.
    pub fn exits(&self) -> Vec<Exit> {
        let exits = self.ports().iter().filter(|port| port.role == PortRole::FlowOut);
        exits.map(|port| self.exit(&port.name)).collect()
    }

    fn shape(&self) -> Option<&'a NodeShape> {
        self.checked.shape(self.node)
    }

    /// Every look-up of a port by name comes through here, so none that fails goes unnoticed.
    pub(super) fn pin(&self, name: &str, sort: PortSort) -> Option<Pin> {
        let shape = self.shape()?;
        let Some(port) = shape.find(name, |role| sort.admits(role)) else {
            self.compilation.note_undeclared(UndeclaredPort::new(&shape.decl.id, name, sort));
            return None;
        };
        Some(Pin { node: self.node, port })
    }

    fn source_of(&self, port: &str) -> Option<Pin> {
        self.checked.link(self.pin(port, PortSort::InputOrSetting)?)
    }
}
