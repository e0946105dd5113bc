//! The node canvas. This module is the only one that knows `egui_graph`, which gives it panning,
//! zooming, node dragging, alignment guides and wire curves.

mod camera;
mod changes;
mod commands;
mod comments;
mod detours;
mod geometry;
mod menus;
mod node;
mod overlay;
mod paint;
mod palette;
mod pin_choice;
mod selection;
mod wires;
mod wiring;

use std::collections::BTreeSet;
use std::sync::Arc;

use cardwave_workbench::editing::{Analysis, Gesture, GraphEdit, Point};
use egui::{Pos2, Rect, Ui};

use crate::action::{Action, Actions};
use crate::model::{Model, Subject, is_in};
use crate::sandbox::Highlight;
use crate::theme::{self, Colours};
use geometry::Geometry;

const BUILT_IN: &str = "this graph is built in; add rules or a unit of your own to change it";

/// Further out than this, nodes are plain boxes.
const FAR: f32 = 0.42;

/// What the designer sees of one graph, and is doing to it.
pub struct Canvas {
    subject: Subject,
    geometry: Geometry,
    camera: camera::Camera,
    pub selection: BTreeSet<String>,
    /// Nodes that show their rarely needed ports.
    expanded: BTreeSet<String>,
    selected_comment: Option<usize>,
    edited_comment: Option<usize>,
    pull: Option<wiring::Pull>,
    grab: Option<selection::Grab>,
    palette: Option<palette::Palette>,
    menu: Option<menus::Menu>,
    pin_choice: Option<pin_choice::PinChoice>,
    changes: Option<changes::Changes>,
    /// Where the pointer is in the graph, if it is over the canvas.
    pointer: Option<Pos2>,
    /// The last click was here, so plain keys are meant for it.
    pub has_keys: bool,
}

/// What every part of the canvas needs during one frame.
struct Frame<'a> {
    model: &'a Model,
    analysis: &'a Analysis,
    colours: &'static Colours,
    /// The debugger's, if it is in this graph.
    highlight: Option<&'a Highlight>,
    out: &'a mut Actions,
}

fn point(position: Pos2) -> Point {
    (position.x.round() as i32, position.y.round() as i32)
}

fn position((x, y): Point) -> Pos2 {
    Pos2::new(x as f32, y as f32)
}

impl Canvas {
    pub fn new(subject: Subject, analysis: Arc<Analysis>) -> Self {
        let geometry = Geometry::new(analysis, &BTreeSet::new());
        Self {
            subject,
            camera: camera::Camera::new(&geometry),
            geometry,
            selection: BTreeSet::new(),
            expanded: BTreeSet::new(),
            selected_comment: None,
            edited_comment: None,
            pull: None,
            grab: None,
            palette: None,
            menu: None,
            pin_choice: None,
            changes: None,
            pointer: None,
            has_keys: true,
        }
    }

    /// Selects a node, and pans to it if it is out of sight.
    pub fn reveal(&mut self, node: String, select: bool) {
        if select {
            self.selection = [node.clone()].into();
        }
        self.camera.reveal(node);
    }

    pub fn fit_all(&mut self) {
        self.camera.fit(None);
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, analysis: Arc<Analysis>, out: &mut Actions) {
        if !Arc::ptr_eq(&analysis, &self.geometry.analysis) {
            self.rebuild(analysis.clone());
        }
        self.compare(model);
        let highlight = model.sandbox.highlight.as_ref().filter(|it| is_in(&it.node, &analysis.definition));
        let mut frame = Frame { model, analysis: &analysis, colours: theme::colours(ui), highlight, out };
        let area = ui.available_rect_before_wrap();
        let is_over = ui.rect_contains_pointer(area);
        // A press in the palette or in a menu says nothing about which panel the keys are for.
        if ui.input(|input| input.pointer.any_pressed())
            && self.palette.is_none()
            && !egui::Popup::is_any_open(ui.ctx())
        {
            self.has_keys = is_over;
        }
        self.camera.update(ui, area, &self.geometry, self.pull.is_some());
        self.pointer = ui.input(|input| input.pointer.latest_pos()).map(|it| self.camera.to_graph(it));
        ui.painter().rect_filled(area, 0.0, frame.colours.sunken);
        self.scene(ui, area, &mut frame);
        // Only now, because a drag in the scene goes on when the pointer leaves the canvas.
        if !is_over {
            self.pointer = None;
        }
        self.overlay(ui, area, &mut frame);
        self.show_palette(ui, &mut frame);
        self.show_menu(ui, &mut frame);
        self.show_pin_choice(ui, &mut frame);
    }

    fn scene(&mut self, ui: &mut Ui, area: Rect, frame: &mut Frame<'_>) {
        let is_far = self.camera.zoom() < FAR;
        let visible = self.camera.visible().expand(80.0);
        let chosen =
            self.selection.iter().filter_map(|id| Some(self.geometry.nodes[self.geometry.index(id)?].key));
        let graph = egui_graph::Graph::new(self.subject)
            .background(false)
            .dot_grid(!is_far)
            .dot_grid_step(32.0)
            .zoom_range(camera::ZOOM)
            .selected_nodes(chosen.collect());
        let mut view = std::mem::take(&mut self.camera.view);
        let shown = graph.show(&mut view, ui, |ui, show| {
            // Nodes are drawn on layers above this one, so comments and wires can be painted once all have moved.
            let painter = ui.painter().clone();
            let backdrop = painter.add(egui::Shape::Noop);
            self.comment_handles(ui, visible, frame);
            self.bend_handles(ui, visible, frame);
            if is_far {
                self.far_handle(ui, frame);
            } else {
                show.nodes(ui, |nodes, ui| {
                    let is_shown = |index: &usize| self.geometry.nodes[*index].rect.intersects(visible);
                    // A node that is held is shown even out of sight, since its widget carries the drag.
                    let held = self.grab.as_ref().and_then(selection::Grab::node);
                    let indices: Vec<_> = (0..self.geometry.nodes.len())
                        .filter(|it| is_shown(it) || held == Some(*it))
                        .collect();
                    for index in indices {
                        self.node(nodes, ui, index, frame);
                    }
                });
            }
            (painter, backdrop)
        });
        self.camera.view = view;
        let (painter, backdrop) = shown.inner;
        self.follow_grab(ui, &shown.response, frame);
        painter.set(backdrop, self.comment_shapes(&painter, visible, frame));
        self.paint_changes(ui, &painter, visible, frame);
        self.wires(ui, &painter, &shown.response, visible, frame);
        if is_far {
            self.paint_far_nodes(&painter, visible, frame);
        }
        self.follow_pull(ui, area, frame);
    }

    fn rebuild(&mut self, analysis: Arc<Analysis>) {
        self.selection.retain(|id| analysis.graph().nodes.contains_key(id));
        self.selected_comment.take_if(|index| *index >= analysis.graph().layout.comments.len());
        self.geometry = Geometry::new(analysis, &self.expanded);
        self.camera.place(&self.geometry);
        // Both hold indices into the old geometry.
        self.pull = None;
        self.grab = None;
        self.pin_choice = None;
    }

    fn edit(&self, out: &mut Actions, gesture: Option<Gesture>, edit: GraphEdit) {
        match self.subject {
            Subject::Document(document) => out.push(Action::Graph { document, gesture, edit }),
            Subject::BuiltIn(_) => out.fail(BUILT_IN),
        }
    }

    /// For tests: where a point of the graph is on the screen.
    pub fn to_screen(&self, at: Pos2) -> Pos2 {
        self.camera.to_screen(at)
    }
}
