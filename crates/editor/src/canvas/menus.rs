//! What a right click offers.

use cardwave_runtime::graph::Wire;
use cardwave_workbench::editing::GraphEdit;
use egui::{Popup, PopupAnchor, PopupKind, Pos2, Ui};

use super::{Canvas, Frame};
use crate::command::Command;
use crate::widgets::command_entry;

pub(super) enum MenuTarget {
    Node(String),
    Pin(Vec<Wire>),
    Wire { wire: Wire, bend: Box<GraphEdit>, at: Pos2 },
    Comment(usize),
}

pub(super) struct Menu {
    at: Pos2,
    target: MenuTarget,
}

impl Menu {
    pub fn open(ui: &Ui, target: MenuTarget) -> Option<Self> {
        Some(Self { at: ui.input(|input| input.pointer.latest_pos())?, target })
    }
}

impl Canvas {
    pub(super) fn show_menu(&mut self, ui: &Ui, frame: &mut Frame<'_>) {
        let Some(menu) = self.menu.take() else { return };
        let mut is_open = true;
        Popup::new(ui.id().with("menu"), ui.ctx().clone(), PopupAnchor::Position(menu.at), ui.layer_id())
            .kind(PopupKind::Menu)
            .layout(egui::Layout::top_down_justified(egui::Align::Min))
            .style(egui::containers::menu::menu_style)
            .open_bool(&mut is_open)
            .show(|ui| self.entries(ui, &menu.target, frame));
        if is_open {
            self.menu = Some(menu);
        }
        self.has_keys = true;
    }

    fn entries(&mut self, ui: &mut Ui, target: &MenuTarget, frame: &mut Frame<'_>) {
        let mut edit = None;
        let mut offer = |ui: &mut Ui, title: &str, change: GraphEdit| {
            if ui.button(title).clicked() {
                edit = Some(change);
            }
        };
        match target {
            MenuTarget::Node(id) => {
                use Command::*;
                for command in [
                    Cut, Copy, Duplicate, Delete, Comment, Collapse, AlignLeft, AlignTop, Breakpoint,
                    RunToNode,
                ] {
                    command_entry(ui, command, frame.model, self.selection.len(), frame.out);
                }
                ui.separator();
                self.expander(ui, id);
                let graph = frame.analysis.graph();
                let wires = graph.wires.iter().filter(|wire| wire.from.node == *id || wire.to.node == *id);
                offer(ui, "Remove Its Wires", GraphEdit::Disconnect(wires.cloned().collect()));
                let comments = &graph.layout.comments;
                if let Some(index) = comments.iter().position(|comment| comment.around.contains(id)) {
                    let mut comment = comments[index].clone();
                    comment.around.retain(|other| !self.selection.contains(other));
                    let comment = if comment.around.is_empty() { None } else { Some(comment) };
                    offer(ui, "Take Out of Comment", GraphEdit::Comment { index: Some(index), comment });
                }
            }
            MenuTarget::Pin(wires) => {
                ui.add_enabled_ui(!wires.is_empty(), |ui| {
                    offer(ui, "Remove Its Wires", GraphEdit::Disconnect(wires.clone()));
                });
            }
            MenuTarget::Wire { wire, bend, at } => {
                if ui.button("Insert Node…").clicked() {
                    self.insert_on(wire, *at);
                }
                offer(ui, "Add Reroute Point", (**bend).clone());
                offer(ui, "Remove Wire", GraphEdit::Disconnect(vec![wire.clone()]));
            }
            MenuTarget::Comment(index) => {
                let is_clicked = ui.button("Edit Text").clicked();
                self.edited_comment = if is_clicked { Some(*index) } else { None };
                offer(ui, "Remove Comment", GraphEdit::Comment { index: Some(*index), comment: None });
            }
        }
        if let Some(edit) = edit {
            self.edit(frame.out, None, edit);
        }
    }

    fn expander(&mut self, ui: &mut Ui, id: &str) {
        let has_more = self
            .geometry
            .index(id)
            .is_some_and(|node| self.geometry.ports(node).iter().any(|port| port.advanced && !port.hidden));
        let title = if self.expanded.contains(id) { "Hide Rare Pins" } else { "Show All Pins" };
        if has_more && ui.button(title).clicked() {
            self.toggle_pins(id);
        }
    }

    pub(super) fn toggle_pins(&mut self, id: &str) {
        if !self.expanded.remove(id) {
            self.expanded.insert(id.to_owned());
        }
        self.rebuild(self.geometry.analysis.clone());
    }

    fn insert_on(&mut self, wire: &Wire, at: Pos2) {
        let ends = [(&wire.from, true), (&wire.to, false)].into_iter().filter_map(|(pin, is_output)| {
            let ports = self.geometry.ports(self.geometry.index(&pin.node)?);
            let port =
                ports.iter().find(|port| port.name == pin.port && port.role.is_output() == is_output)?;
            Some((pin.clone(), port.clone()))
        });
        self.open_palette(at, ends.collect());
    }
}
