//! Selecting nodes, and dragging them and the things around them.

use cardwave_battle::DefinitionKind;
use cardwave_runtime::FUNCTION;
use cardwave_runtime::graph::Literal;
use cardwave_workbench::editing::GraphEdit;
use egui::{PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2};

use super::menus::{About, Menu};
use super::{Canvas, Frame, point};
use crate::action::{Action, gesture};

/// What the pressed button holds.
pub(super) enum Grab {
    /// `egui_graph` moves the selection.
    Node(usize),
    /// This module moves these nodes, which were last at this point of the pointer.
    Nodes(Vec<usize>, Pos2),
    Note(usize, Pos2),
    /// A selection box, from this corner.
    Box(Pos2),
}

impl Grab {
    pub fn node(&self) -> Option<usize> {
        if let Self::Node(node) = self { Some(*node) } else { None }
    }
}

pub(super) fn is_pressed(ui: &Ui, response: &Response) -> bool {
    ui.input(|input| input.pointer.primary_pressed())
        && (response.is_pointer_button_down_on() || response.clicked())
}

fn is_adding(ui: &Ui) -> bool {
    ui.input(|input| input.modifiers.command || input.modifiers.shift)
}

impl Canvas {
    pub(super) fn selected(&self) -> Vec<usize> {
        self.selection.iter().filter_map(|id| self.geometry.index(id)).collect()
    }

    pub(super) fn press_node(&mut self, ui: &Ui, response: &Response, index: usize, frame: &mut Frame<'_>) {
        let id = self.geometry.id(index);
        if is_pressed(ui, response) || response.secondary_clicked() {
            match (is_adding(ui), self.selection.contains(id)) {
                (true, true) => _ = self.selection.remove(id),
                (true, false) => _ = self.selection.insert(id.to_owned()),
                (false, false) => self.selection = [id.to_owned()].into(),
                (false, true) => {}
            }
            self.selected_comment = None;
            self.grab = Some(Grab::Node(index));
        }
        if response.clicked() && !is_adding(ui) {
            self.selection = [id.to_owned()].into();
        }
        if response.double_clicked() {
            let callee = frame.analysis.graph().nodes[index].set.get(FUNCTION).and_then(Literal::as_text);
            frame.out.0.extend(
                callee
                    .and_then(|id| frame.model.find(DefinitionKind::Function, id))
                    .map(|it| Action::Show(it, None)),
            );
        }
        if response.secondary_clicked() {
            self.menu = Menu::open(ui, About::Node(id.to_owned()));
        }
    }

    /// Far nodes are only paint, so the one under the pointer gets a handle.
    pub(super) fn far_handle(&mut self, ui: &Ui, frame: &mut Frame<'_>) {
        let Some((at, index)) = self.pointer.and_then(|at| Some((at, self.geometry.node_at(at, 0.0)?)))
        else {
            return;
        };
        let response =
            ui.interact(self.geometry.nodes[index].rect, ui.id().with("far node"), Sense::click_and_drag());
        self.press_node(ui, &response, index, frame);
        if is_pressed(ui, &response) {
            self.grab = Some(Grab::Nodes(self.selected(), at));
        }
    }

    /// `background` is the empty canvas.
    pub(super) fn follow_grab(&mut self, ui: &Ui, background: &Response, frame: &mut Frame<'_>) {
        if background.dragged_by(PointerButton::Secondary) {
            self.camera.pan(-background.drag_delta());
        }
        let Some(pointer) = self.pointer else { return };
        match &mut self.grab {
            None if is_pressed(ui, background) => self.grab = Some(Grab::Box(pointer)),
            Some(Grab::Nodes(nodes, last)) => {
                let by = (pointer - *last).round();
                *last += by;
                for &node in &*nodes {
                    *self.camera.view.layout.entry(self.geometry.nodes[node].key).or_default() += by;
                }
            }
            Some(Grab::Note(index, last)) => {
                self.geometry.notes[*index] += pointer - std::mem::replace(last, pointer)
            }
            _ => {}
        }
        if self.grab.is_some() {
            for node in &mut self.geometry.nodes {
                node.rect = node.rect.translate(
                    self.camera.view.layout.get(&node.key).map_or(Vec2::ZERO, |at| *at - node.rect.min),
                );
            }
            let has_moved =
                |node: usize| point(self.geometry.nodes[node].rect.min) != frame.analysis.positions[node];
            for link in &mut self.geometry.links {
                link.detour.take_if(|_| has_moved(link.from.0) || has_moved(link.to.0));
            }
        }
        match self.grab.take_if(|_| !ui.input(|input| input.pointer.primary_down())) {
            Some(Grab::Box(corner)) => self.select_box(Rect::from_two_pos(corner, pointer), is_adding(ui)),
            Some(Grab::Note(index, _)) => self.drop_note(index, frame),
            Some(grab) => self.drop_nodes(grab.node(), frame),
            None => {}
        }
    }

    fn select_box(&mut self, area: Rect, is_adding: bool) {
        if !is_adding {
            self.selection.clear();
        }
        let inside =
            (0..self.geometry.nodes.len()).filter(|&node| self.geometry.nodes[node].rect.intersects(area));
        self.selection.extend(inside.map(|node| self.geometry.id(node).to_owned()));
        self.selected_comment = None;
    }

    /// A drag is one edit, made when it ends.
    fn drop_nodes(&mut self, held: Option<usize>, frame: &mut Frame<'_>) {
        let corner = |node: usize| point(self.geometry.nodes[node].rect.min);
        let moved: Vec<_> = (0..self.geometry.nodes.len())
            .filter(|&node| corner(node) != frame.analysis.positions[node])
            .collect();
        if moved.is_empty() {
            return;
        }
        let step = gesture(egui::Id::new("drop"));
        let moves = moved.iter().map(|&node| (self.geometry.id(node).to_owned(), corner(node))).collect();
        self.edit(frame.out, step, GraphEdit::Move(moves));
        if let Some(node) = held {
            let splice = self.wire_under(node).map(|link| GraphEdit::Splice {
                wire: self.geometry.wire(&self.geometry.links[link]).clone(),
                node: self.geometry.id(node).to_owned(),
            });
            for edit in self.adoption(&moved).into_iter().chain(splice) {
                self.edit(frame.out, step, edit);
            }
        }
    }
}
