//! Edits to one graph. Each is one step, with all that it takes along.

use cardwave_battle::authoring::{Checker, Definition, marks};
use cardwave_runtime::graph::{Comment, Literal, Node, PinRef, Wire};
use cardwave_runtime::{Code, Graph, Place, Port, PortRole};

use super::layout;
use super::{Analysis, DocId, Gesture, Refused, Workspace};

pub type Point = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Top,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GraphEdit {
    /// Adds a node. Each pin of `join`, with whether it is an output, is wired to the first port that fits it.
    Add {
        node: Node,
        at: Point,
        join: Vec<(PinRef, bool)>,
    },
    Remove(Vec<String>),
    Move(Vec<(String, Point)>),
    Align(Vec<String>, Alignment),
    LayOut,
    Connect(Wire),
    Disconnect(Vec<Wire>),
    /// Leads a wire through a node that is already there.
    Splice {
        wire: Wire,
        node: String,
    },
    Bend {
        wire: Wire,
        through: Vec<Point>,
    },
    /// `None` goes back to the default. Until it is `settled`, wires on ports that vanish are kept.
    Set {
        node: String,
        port: String,
        value: Option<Literal>,
        settled: bool,
    },
    /// Removes one item of a list setting. The wires of numbered exits follow their items.
    RemoveItem {
        node: String,
        port: String,
        index: usize,
    },
    /// Adds, replaces or removes a comment.
    Comment {
        index: Option<usize>,
        comment: Option<Comment>,
    },
}

impl GraphEdit {
    fn label(&self) -> &'static str {
        match self {
            Self::Add { .. } => "Add Node",
            Self::Remove(_) => "Delete Nodes",
            Self::Move(_) => "Move",
            Self::Align(..) => "Align",
            Self::LayOut => "Lay Out",
            Self::Connect(_) | Self::Splice { .. } => "Connect",
            Self::Disconnect(_) => "Disconnect",
            Self::Bend { .. } => "Reroute",
            Self::Set { .. } | Self::RemoveItem { .. } => "Edit Value",
            Self::Comment { .. } => "Edit Comment",
        }
    }
}

impl Workspace {
    /// Returns the nodes that the edit added.
    pub fn edit_graph(
        &mut self,
        id: DocId,
        gesture: Option<Gesture>,
        edit: GraphEdit,
    ) -> Result<Vec<String>, Refused> {
        let Some(analysis) = self.analysis(id) else { return Ok(Vec::new()) };
        // Positions enter a file only when its nodes do, so that a one-value edit stays a one-line diff.
        let keeps_layout = matches!(
            edit,
            GraphEdit::Set { .. }
                | GraphEdit::RemoveItem { .. }
                | GraphEdit::Connect(_)
                | GraphEdit::Disconnect(_)
        );
        let definition =
            if keeps_layout { Definition::clone(&analysis.definition) } else { analysis.pinned() };
        let label = edit.label();
        let checker = self.checker();
        let mut draft = Draft { definition, checker: &checker };
        checker.catalog().tidy(draft.graph());
        let added = draft.apply(edit, &analysis)?;
        draft.drop_leftovers();
        checker.catalog().tidy(draft.graph());
        self.set_definition(label, gesture, id, draft.definition);
        Ok(added)
    }
}

/// An id for a new node, made from `stem`.
pub(super) fn free_node_id(graph: &Graph, stem: &str) -> String {
    let stem = stem
        .rsplit_once('_')
        .filter(|(_, number)| number.parse::<u32>().is_ok())
        .map_or(stem, |(stem, _)| stem);
    let mut ids = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
    ids.find(|id| !graph.nodes.contains_key(id)).unwrap_or_default()
}

pub(super) struct Draft<'a> {
    pub(super) definition: Definition,
    pub(super) checker: &'a Checker,
}

impl Draft<'_> {
    fn graph(&mut self) -> &mut Graph {
        self.definition.graph_mut()
    }

    fn apply(&mut self, edit: GraphEdit, analysis: &Analysis) -> Result<Vec<String>, Refused> {
        match edit {
            GraphEdit::Add { node, at, join } => {
                let id = free_node_id(self.graph(), &node.kind);
                self.graph().nodes.insert(id.clone(), node);
                self.graph().layout.positions.insert(id.clone(), at);
                // The node is wanted even if no port of it fits.
                for (pin, is_output) in join.iter() {
                    _ = self.join(&id, pin, *is_output);
                }
                self.make_room(&id);
                return Ok(vec![id]);
            }
            GraphEdit::Remove(nodes) => self.remove(&nodes),
            GraphEdit::Move(moves) => {
                let known = moves.into_iter().filter(|(id, _)| analysis.graph().nodes.contains_key(id));
                self.graph().layout.positions.extend(known);
            }
            GraphEdit::Align(nodes, alignment) => {
                let coordinate = |at: &'_ mut Point| if alignment == Alignment::Left { at.0 } else { at.1 };
                let mut chosen: Vec<_> = self
                    .graph()
                    .layout
                    .positions
                    .iter_mut()
                    .filter(|(id, _)| nodes.contains(id))
                    .map(|it| it.1)
                    .collect();
                let line = chosen.iter_mut().map(|at| coordinate(at)).min().unwrap_or(0);
                for at in chosen {
                    *at = if alignment == Alignment::Left { (line, at.1) } else { (at.0, line) };
                }
            }
            GraphEdit::LayOut => layout::lay_out(self.graph(), &analysis.checked),
            GraphEdit::Connect(wire) => self.connect(wire)?,
            GraphEdit::Disconnect(wires) => self.graph().wires.retain(|wire| !wires.contains(wire)),
            GraphEdit::Splice { wire, node } => {
                self.graph().wires.retain(|other| *other != wire);
                self.join(&node, &wire.from, true)?;
                self.join(&node, &wire.to, false)?;
            }
            GraphEdit::Bend { wire, through } => {
                _ = self.graph().layout.bends.insert(wire.sole_end().to_string(), through)
            }
            GraphEdit::Set { node, port, value, settled } => {
                self.set(&node, &port, value)?;
                if settled {
                    self.drop_what_no_longer_fits(&node, &port);
                }
            }
            GraphEdit::RemoveItem { node, port, index } => self.remove_item(&node, &port, index)?,
            GraphEdit::Comment { index, comment } => {
                let comments = &mut self.graph().layout.comments;
                let place = index
                    .filter(|&index| index < comments.len())
                    .map_or(comments.len()..comments.len(), |index| index..index + 1);
                comments.splice(place, comment);
            }
        }
        Ok(Vec::new())
    }

    pub(super) fn remove(&mut self, nodes: &[String]) {
        let graph = self.graph();
        let gone = nodes.iter().collect::<std::collections::BTreeSet<_>>();
        graph.nodes.retain(|id, _| !gone.contains(id));
        graph.wires.retain(|wire| !gone.contains(&wire.from.node) && !gone.contains(&wire.to.node));
        graph.layout.positions.retain(|id, _| !gone.contains(id));
        graph.layout.comments.retain_mut(|comment| {
            let had_nodes = !comment.around.is_empty();
            comment.around.retain(|id| !gone.contains(id));
            !(had_nodes && comment.around.is_empty())
        });
    }

    /// Moves a new node down until it covers no other.
    fn make_room(&mut self, id: &str) {
        const GAP: i64 = 14;
        let checked = self.checker.check_graph(&self.definition);
        let graph = self.definition.graph_mut();
        let span = |start: i32, size: f32| i64::from(start)..i64::from(start) + size as i64 + GAP;
        let boxes = graph.nodes.keys().zip(layout::faces(graph, &checked, |_| false));
        let mut boxes: Vec<_> = boxes
            .filter_map(|(node, face)| {
                graph
                    .layout
                    .positions
                    .get(node)
                    .map(|at| (node == id, span(at.0, face.size[0]), span(at.1, face.size[1])))
            })
            .collect();
        let Some((_, across, mut down)) = boxes.pop_if(|last| last.0) else { return };
        boxes.sort_by_key(|other| other.2.start);
        for (_, _, other) in
            boxes.into_iter().filter(|other| other.1.start < across.end && across.start < other.1.end)
        {
            if other.start < down.end && down.start < other.end {
                down = other.end..other.end + down.end - down.start;
            }
        }
        graph.layout.positions[id].1 = i32::try_from(down.start).unwrap_or(i32::MAX);
    }

    fn drop_leftovers(&mut self) {
        let Graph { wires, layout, .. } = self.graph();
        layout.bends.retain(|end, points| {
            !points.is_empty() && wires.iter().any(|wire| wire.sole_end().to_string() == *end)
        });
    }

    fn set(&mut self, node: &str, port: &str, value: Option<Literal>) -> Result<(), Refused> {
        let Some(node) = self.graph().nodes.get_mut(node) else { return Ok(()) };
        if node.is_verbatim() {
            return Err(Refused(
                "this node could not be read, so it is kept as it is; replace it with a new one".to_owned(),
            ));
        }
        match value {
            Some(value) => node.set.insert(port.to_owned(), value),
            None => node.set.shift_remove(port),
        };
        Ok(())
    }

    fn remove_item(&mut self, node: &str, port: &str, index: usize) -> Result<(), Refused> {
        let mut items = self
            .graph()
            .nodes
            .get(node)
            .and_then(|node| node.set.get(port))
            .map_or(Vec::new(), |it| it.items().to_vec());
        if index >= items.len() {
            return Ok(());
        }
        items.remove(index);
        self.set(node, port, Some(Literal::List(items)).filter(|items| !items.items().is_empty()))?;
        let checker = self.checker;
        let decl = self.graph().nodes.get(node).and_then(|node| checker.catalog().decl(&node.kind));
        if decl.is_some_and(|decl| decl.meaning.is_marked(marks::PICKS_MODES)) {
            self.remove_mode(node, index + 1);
        }
        let exits = decl.and_then(|decl| decl.meaning.exit_list.as_ref()).filter(|list| list.setting == port);
        let Some(exits) = exits else { return Ok(()) };
        // The item's exit goes with it, and those after it move up.
        self.rename_ports(node, |port| match exits.index_of(port) {
            Some(item) if item == index => None,
            Some(item) if item > index => Some(exits.exit_name(item - 1)),
            _ => Some(port.to_owned()),
        });
        Ok(())
    }

    /// A mode's wires and values go with it, and those of later modes move up.
    fn remove_mode(&mut self, node: &str, removed: usize) {
        self.rename_ports(node, |port| {
            let prefix = port.trim_end_matches(|letter: char| letter.is_ascii_digit());
            match port[prefix.len()..].parse::<usize>() {
                Ok(number) if number == removed => None,
                Ok(number) if number > removed => Some(format!("{prefix}{}", number - 1)),
                _ => Some(port.to_owned()),
            }
        });
    }

    /// Moves a node's wires, with their bends, and its values to other ports. Those of a port with no new name go.
    fn rename_ports(&mut self, node: &str, renamed: impl Fn(&str) -> Option<String>) {
        let Graph { nodes, wires, layout, .. } = self.graph();
        let mut old_bends = std::mem::take(&mut layout.bends);
        wires.retain_mut(|wire| {
            let bends = old_bends.swap_remove(&wire.sole_end().to_string());
            for end in [&mut wire.from, &mut wire.to].into_iter().filter(|end| end.node == node) {
                let Some(port) = renamed(&end.port) else { return false };
                end.port = port;
            }
            layout.bends.extend(bends.map(|points| (wire.sole_end().to_string(), points)));
            true
        });
        if let Some(node) = nodes.get_mut(node) {
            let values = std::mem::take(&mut node.set).into_iter();
            node.set = values.filter_map(|(port, value)| Some((renamed(&port)?, value))).collect();
        }
    }

    /// Takes away the wires and values of ports that a change to `changed` has removed or retyped.
    fn drop_what_no_longer_fits(&mut self, id: &str, changed: &str) {
        let checked = self.checker.check_graph(&self.definition);
        let mut gone = Vec::new();
        for problem in checked.problems() {
            match (&problem.place, problem.code) {
                (Place::Wire { index, node, .. }, Code::UnknownPort) if node == id => gone.push(*index),
                (Place::Node { node, port: Some(port) }, Code::UnknownPort | Code::WrongType)
                    if node == id && port != changed =>
                {
                    let is_input = checked
                        .shape(self.graph().nodes.get_index_of(id).unwrap_or(0))
                        .and_then(|shape| shape.port(port));
                    if is_input.is_none_or(|port| port.role != PortRole::Setting) {
                        _ = self.set(id, port, None);
                    }
                }
                _ => {}
            }
        }
        let mut index = 0..;
        self.graph().wires.retain(|_| index.next().is_some_and(|index| !gone.contains(&index)));
    }

    /// A pin that takes one wire gives up the one it has.
    pub(super) fn connect(&mut self, wire: Wire) -> Result<(), Refused> {
        let mut trial = self.definition.clone();
        let wires = &mut trial.graph_mut().wires;
        let old = wires
            .iter()
            .position(|other| other.is_flow() == wire.is_flow() && other.sole_end() == wire.sole_end());
        let place = old.unwrap_or(wires.len());
        wires.splice(place..old.map_or(place, |old| old + 1), [wire.clone()]);
        let before = self.checker.check_graph(&self.definition);
        let after = self.checker.check_graph(&trial);
        let objection = after.problems().iter().find(|problem| match (&problem.place, problem.code) {
            (Place::Wire { index, .. }, _) => *index == place,
            (_, Code::DataCycle | Code::OutOfReach) => !before.problems().contains(problem),
            _ => false,
        });
        if let Some(problem) = objection {
            return Err(Refused(format!(
                "{}. To fix it, {}.",
                problem.message,
                problem.mend.trim_end_matches('?')
            )));
        }
        self.definition = trial;
        self.drop_what_no_longer_fits(&wire.to.node, "");
        Ok(())
    }

    /// Wires a pin to the port of `node` that suits it best: one of its very type before one that converts.
    fn join(&mut self, node: &str, pin: &PinRef, is_output: bool) -> Result<(), Refused> {
        let checked = self.checker.check_graph(&self.definition);
        let graph = self.definition.graph();
        let ports = |id: &str| {
            graph
                .nodes
                .get_index_of(id)
                .and_then(|index| checked.shape(index))
                .map_or(&[][..], |shape| &shape.ports)
        };
        let mut refusal = Refused("that node has no pin that fits this wire".to_owned());
        let far = ports(&pin.node)
            .iter()
            .find(|port| port.name == pin.port && port.role.is_output() == is_output)
            .ok_or(refusal.clone())?;
        let fits = |port: &&Port| {
            if is_output { port.accepts(&far.ty) } else { port.role.is_output() && far.accepts(&port.ty) }
        };
        let mut fitting: Vec<_> = ports(node).iter().filter(fits).collect();
        fitting.sort_by_key(|port| (port.hidden, port.advanced, port.ty.item() != far.ty.item()));
        for own in fitting.into_iter().map(|port| PinRef::new(node, &port.name)).collect::<Vec<_>>() {
            let (from, to) = if is_output { (pin.clone(), own) } else { (own, pin.clone()) };
            match self.connect(Wire { from, to }) {
                Ok(()) => return Ok(()),
                Err(why) => refusal = why,
            }
        }
        Err(refusal)
    }
}
