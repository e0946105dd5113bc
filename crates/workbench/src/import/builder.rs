//! A graph in the making.

use std::collections::BTreeMap;

use cardwave_runtime::graph::{Comment, FLOW_IN, Literal, Node, PinRef, Variable, Variables, Wire};
use cardwave_runtime::{Graph, Type, suggest};

use super::action::Line;
use super::known::Known;
use super::selection::Selection;
use super::{Fault, Remark, fault};

/// What a node's input is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Input {
    #[default]
    Nothing,
    Value(Literal),
    Wire(PinRef),
}

impl<T: Into<Literal>> From<T> for Input {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

impl Input {
    pub(super) fn maybe(value: Option<impl Into<Literal>>) -> Self {
        value.map_or(Self::Nothing, Self::from)
    }
}

/// A node of the graph.
#[derive(Clone, Debug)]
pub(super) struct Handle(pub(super) String);

impl Handle {
    pub(super) fn pin(&self, port: &str) -> PinRef {
        PinRef::new(&self.0, port)
    }

    pub(super) fn out(&self, port: &str) -> Input {
        Input::Wire(self.pin(port))
    }
}

pub(super) struct GraphBuilder<'a> {
    pub(super) known: &'a Known,
    pub(super) graph: Graph,
    pub(super) battle_variables: Variables,
    /// `None` outside a card.
    pub(super) own_variables: Option<Variables>,
    pub(super) remarks: Vec<Remark>,
    /// The unit that acts, if that is not the run's source.
    pub(super) user: Input,
    /// What a script means by `b`.
    pub(super) target: Input,
    /// Whether Wait lines become nodes, or are dropped.
    pub(super) waits: bool,
    pub(super) selection: Selection,
    /// Exits that lead to the next control node.
    pub(super) open_exits: Vec<PinRef>,
    /// Exits that pass over the rest of the line.
    pub(super) skip_exits: Vec<PinRef>,
    /// The line's first control node.
    pub(super) first: Option<Handle>,
    pub(super) warnings: Vec<Fault>,
    id: String,
    /// How many nodes there are of each kind, for numbering their ids.
    counts: BTreeMap<&'static str, usize>,
    /// How many nodes already have a comment around them.
    commented: usize,
}

impl<'a> GraphBuilder<'a> {
    pub(super) fn new(id: &str, known: &'a Known, is_card: bool) -> Self {
        Self {
            known,
            graph: Graph::default(),
            battle_variables: Variables::new(),
            own_variables: is_card.then(Variables::new),
            remarks: Vec::new(),
            user: Input::Nothing,
            target: Input::Nothing,
            waits: true,
            selection: Selection::default(),
            open_exits: Vec::new(),
            skip_exits: Vec::new(),
            first: None,
            warnings: Vec::new(),
            id: id.to_owned(),
            counts: BTreeMap::new(),
            commented: 0,
        }
    }

    /// Adds a node that control does not enter.
    pub(super) fn add<'p>(
        &mut self,
        kind: &'static str,
        inputs: impl IntoIterator<Item = (&'p str, Input)>,
    ) -> Handle {
        let count = self.counts.entry(kind).or_default();
        *count += 1;
        let handle = Handle(if *count == 1 { kind.to_owned() } else { format!("{kind}_{count}") });
        let mut node = Node::new(kind);
        for (port, input) in inputs {
            match input {
                Input::Nothing => {}
                Input::Value(value) => {
                    node.set.insert(port.to_owned(), value);
                }
                Input::Wire(from) => self.graph.wires.push(Wire { from, to: handle.pin(port) }),
            }
        }
        self.graph.nodes.insert(handle.0.clone(), node);
        handle
    }

    /// Adds a control node after the last, and goes on from `exit`.
    pub(super) fn flow<'p>(
        &mut self,
        kind: &'static str,
        inputs: impl IntoIterator<Item = (&'p str, Input)>,
        exit: &str,
    ) -> Handle {
        let handle = self.add(kind, inputs);
        for from in std::mem::replace(&mut self.open_exits, vec![handle.pin(exit)]) {
            self.connect(from, &handle);
        }
        if self.first.is_none() {
            self.first = Some(handle.clone());
        }
        handle
    }

    pub(super) fn add_action<'p>(
        &mut self,
        kind: &'static str,
        inputs: impl IntoIterator<Item = (&'p str, Input)>,
    ) -> Handle {
        self.flow(kind, inputs, "out")
    }

    pub(super) fn connect(&mut self, from: PinRef, to: &Handle) {
        self.graph.wires.push(Wire { from, to: to.pin(FLOW_IN) });
    }

    /// Adds a Loop or a Foreach, with what `body` adds inside it.
    pub(super) fn repeat<T>(
        &mut self,
        kind: &'static str,
        input: (&str, Input),
        body: impl FnOnce(&mut Self, &Handle) -> T,
    ) -> T {
        let handle = self.flow(kind, [input], "body");
        let built = body(self, &handle);
        self.open_exits = vec![handle.pin("done")];
        built
    }

    pub(super) fn for_each<T>(&mut self, list: Input, body: impl FnOnce(&mut Self, Input) -> T) -> T {
        self.repeat("foreach", ("collection", list), |builder, each| body(builder, each.out("element")))
    }

    /// Builds one line. If that fails, a placeholder stands in place of what it added.
    pub(super) fn build_line(&mut self, line: &Line, build: impl FnOnce(&mut Self) -> Result<(), Fault>) {
        let node_count = self.graph.nodes.len();
        let wire_count = self.graph.wires.len();
        let open_exits = self.open_exits.clone();
        let selection = self.selection.clone();
        self.first = None;
        if let Err(fault) = build(self) {
            self.graph.nodes.truncate(node_count);
            self.graph.wires.truncate(wire_count);
            self.open_exits = open_exits;
            self.selection = selection;
            self.first = None;
            self.skip_exits.clear();
            self.warnings.clear();
            let text = &line.text[..line.text.floor_char_boundary(1_000)];
            let advice = format!("{}; {}", fault.message, fault.fix);
            self.add_action("placeholder", [("text", text.into()), ("advice", advice.as_str().into())]);
            self.remark(line, fault, true);
        }
        for warning in std::mem::take(&mut self.warnings) {
            self.remark(line, warning, false);
        }
        self.open_exits.append(&mut self.skip_exits);
    }

    pub(super) fn remark(&mut self, line: &Line, fault: Fault, is_error: bool) {
        let text = line.text.chars().take(200).collect();
        self.remarks.push(Remark {
            definition: self.id.clone(),
            place: line.place.clone(),
            text,
            fault,
            is_error,
        });
    }

    /// Puts a comment around the nodes that have none yet.
    pub(super) fn comment(&mut self, text: String) {
        let mut comment = Comment::default();
        comment.text = text;
        comment.around = self.graph.nodes.keys().skip(self.commented).cloned().collect();
        self.graph.layout.comments.push(comment);
        self.commented = self.graph.nodes.len();
    }

    pub(super) fn zone(&self, name: &str) -> Result<Input, Fault> {
        let zones = || self.known.zones.iter().map(String::as_str);
        match zones().find(|zone| zone.eq_ignore_ascii_case(name)) {
            Some(zone) => Ok(zone.into()),
            None => {
                fault(format!("there is no zone called {name:?}"), suggest(name, zones()).unwrap_or_default())
            }
        }
    }

    /// A type of several words that no card has is most likely a typo in the words after it.
    pub(super) fn tag(&mut self, tag: Option<&str>) -> Input {
        if let Some(tag) = tag.filter(|tag| tag.contains(' ') && !self.known.tags.contains(*tag)) {
            self.warnings.push(Fault {
                message: format!("no card has the type {tag:?}"),
                fix: "check the words after Type".to_owned(),
            });
        }
        Input::maybe(tag)
    }

    /// The type of a battle variable, which is declared here if the project lacks it.
    pub(super) fn battle_variable(&mut self, name: &str, start: Literal) -> Type {
        let ty = self.known.variables.get(name).cloned().unwrap_or_else(|| start.natural_type());
        // Each user declares it, so that deleting one card does not break the others.
        if ty == start.natural_type() && !self.known.declared_otherwise.contains(name) {
            self.battle_variables.insert(name.to_owned(), Variable::Starting(start));
        }
        ty
    }

    pub(super) fn own_variable(&mut self, index: i64) -> Result<String, Fault> {
        let name = format!("var{index}");
        match &mut self.own_variables {
            Some(own) => {
                own.insert(name.clone(), Variable::Starting(0.into()));
            }
            None if self.known.variables.contains_key(&name) => {}
            None => return fault(format!("no card has a Var({index})"), "import the cards first"),
        }
        Ok(name)
    }

    pub(super) fn require_card(&self) -> Result<(), Fault> {
        if self.own_variables.is_some() {
            Ok(())
        } else {
            fault("there is no card being played here", "move this line to a card")
        }
    }
}
