//! Selecting nodes, and dragging them and the things around them.

use cardwave_battle::DefinitionKind;
use cardwave_runtime::FUNCTION;
use cardwave_runtime::graph::Literal;
use cardwave_workbench::editing::GraphEdit;
use egui::{PointerButton, Pos2, Rect, Response, Sense, Ui};

use super::menus::{Menu, MenuTarget};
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
            let is_selected = self.selection.contains(id);
            if is_adding(ui) {
                if is_selected {
                    self.selection.remove(id);
                } else {
                    self.selection.insert(id.to_owned());
                }
            } else if !is_selected {
                self.selection = [id.to_owned()].into();
            }
            self.selected_comment = None;
            self.grab = Some(Grab::Node(index));
        }
        // A press on a selected node keeps the others, to drag them all. Only a click narrows the selection.
        if response.clicked() && !is_adding(ui) {
            self.selection = [id.to_owned()].into();
        }
        if response.double_clicked() {
            let callee = frame.analysis.graph().nodes[index].set.get(FUNCTION).and_then(Literal::as_text);
            if let Some(function) = callee.and_then(|id| frame.model.find(DefinitionKind::Function, id)) {
                frame.out.push(Action::Show(function, None));
            }
        }
        if response.secondary_clicked() {
            self.menu = Menu::open(ui, MenuTarget::Node(id.to_owned()));
        }
    }

    /// Far nodes are only paint, so the one under the pointer gets a handle.
    pub(super) fn far_handle(&mut self, ui: &Ui, frame: &mut Frame<'_>) {
        let Some(at) = self.pointer else { return };
        let Some(index) = self.geometry.node_at(at, 0.0) else { return };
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
                // Positions are whole numbers. What rounding leaves over is carried to the next frame.
                let by = (pointer - *last).round();
                *last += by;
                for &node in &*nodes {
                    *self.camera.view.layout.entry(self.geometry.nodes[node].key).or_default() += by;
                }
            }
            Some(Grab::Note(index, last)) => {
                self.geometry.notes[*index] += pointer - *last;
                *last = pointer;
            }
            _ => {}
        }
        if self.grab.is_some() {
            for node in &mut self.geometry.nodes {
                if let Some(&corner) = self.camera.view.layout.get(&node.key) {
                    node.rect = node.rect.translate(corner - node.rect.min);
                }
            }
            let has_moved =
                |node: usize| point(self.geometry.nodes[node].rect.min) != frame.analysis.positions[node];
            for link in &mut self.geometry.links {
                // Detours are found only when the geometry is built, so this one is for the old positions.
                if link.detour.is_some() && (has_moved(link.from.node) || has_moved(link.to.node)) {
                    link.detour = None;
                }
            }
        }
        if ui.input(|input| input.pointer.primary_down()) {
            return;
        }
        match self.grab.take() {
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
        // One gesture, so that the move and what follows from it are undone together.
        let step = gesture(egui::Id::new("drop"));
        let moves = moved.iter().map(|&node| (self.geometry.id(node).to_owned(), corner(node))).collect();
        self.edit(frame.out, step, GraphEdit::Move(moves));
        if let Some(node) = held {
            let splice = self.wire_under(node).map(|link| GraphEdit::Splice {
                wire: self.geometry.wire(&self.geometry.links[link]).clone(),
                node: self.geometry.id(node).to_owned(),
            });
            for edit in self.join_comment(&moved).into_iter().chain(splice) {
                self.edit(frame.out, step, edit);
            }
        }
    }
}
