//! Pulling a wire out of a pin, and letting it go.

use cardwave_runtime::graph::Wire;
use cardwave_runtime::{PortRole, Type};
use cardwave_workbench::editing::GraphEdit;
use cardwave_workbench::editing::layout::caption;
use egui::{
    Key, LayerId, Order, PointerButton, PopupAnchor, Pos2, Rect, Response, Shape, Stroke, Tooltip, Ui,
};

use super::geometry::{End, Geometry, Pin};
use super::menus::{Menu, MenuTarget};
use super::{Canvas, Frame, wires};
use crate::action::{gesture, sentence};
use crate::theme;

/// A pin catches a wire that is let go this near.
const CATCH: f32 = 14.0;

pub(super) struct Pull {
    /// The end that stays.
    pub anchor: Pin,
    /// The wire whose other end was picked up, among the links.
    pub lifted: Option<usize>,
}

impl Geometry {
    /// Why two pins cannot be wired, as far as their types tell.
    pub fn mismatch(&self, a: Pin, b: Pin) -> Option<String> {
        let (output, input) = if self.port(a).role.is_output() {
            (self.port(a), self.port(b))
        } else {
            (self.port(b), self.port(a))
        };
        if !output.role.is_output() || input.role.is_output() {
            return Some("a wire goes from an output to an input".to_owned());
        }
        if a.node == b.node && output.ty != Type::Flow && input.role != PortRole::EachInput {
            return Some("a node cannot read its own value".to_owned());
        }
        if input.accepts(&output.ty) {
            return None;
        }
        Some(format!(
            "{} takes: {}. {} gives: {}.",
            caption(input),
            input.wants(),
            caption(output),
            output.ty
        ))
    }

    /// The pin under the pointer, or else the pin that fits best on the node under it, unless a hidden one may be meant.
    fn catch(&self, anchor: Pin, at: Pos2) -> Option<Pin> {
        let node = self.node_at(at, 0.0).or_else(|| self.node_at(at, CATCH))?;
        let gap = |pin: &Pin| self.pin_position(*pin).distance(at);
        let nearest = |pins: &mut dyn Iterator<Item = Pin>| pins.min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let facing = || {
            self.pins(node)
                .filter(|&pin| self.port(pin).role.is_output() != self.port(anchor).role.is_output())
        };
        if let Some(pin) = nearest(&mut self.pins(node).filter(|pin| gap(pin) < CATCH)) {
            return Some(pin);
        }
        if node == anchor.node {
            return None;
        }
        let fitting = nearest(&mut facing().filter(|&pin| self.mismatch(anchor, pin).is_none()));
        let is_level = fitting.is_some_and(|pin| (self.pin_position(pin).y - at.y).abs() < CATCH);
        let has_hidden_fit =
            self.fitting_pins(anchor, node).any(|pin| self.pins(node).all(|shown| shown != pin));
        if has_hidden_fit && !is_level {
            return None;
        }
        // A pin that does not fit is caught all the same, so that the designer is told why.
        fitting.or_else(|| nearest(&mut facing()))
    }
}

impl Canvas {
    pub(super) fn press_pin(&mut self, ui: &Ui, response: &Response, pin: Pin, frame: &mut Frame<'_>) {
        let wires =
            || self.geometry.links_at(pin).map(|link| self.geometry.wire(link).clone()).collect::<Vec<_>>();
        if response.drag_started_by(PointerButton::Primary) {
            let is_data_input =
                !self.geometry.port(pin).role.is_output() && self.geometry.port(pin).ty != Type::Flow;
            // Pulling at a wired data input picks its wire up, and leaves the other end where it is.
            let links = &self.geometry.links;
            let pull = if is_data_input
                && let Some(link) = links.iter().position(|link| link.to == End::from(pin))
                && let Some(source) = links[link].from.pin()
            {
                Pull { anchor: source, lifted: Some(link) }
            } else {
                Pull { anchor: pin, lifted: None }
            };
            self.pull = Some(pull);
        } else if response.clicked() && ui.input(|input| input.modifiers.alt) {
            self.edit(frame.out, None, GraphEdit::Disconnect(wires()));
        } else if response.secondary_clicked() {
            self.menu = Menu::open(ui, MenuTarget::Pin(wires()));
        }
    }

    pub(super) fn follow_pull(&mut self, ui: &Ui, area: Rect, frame: &mut Frame<'_>) {
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.pull = None;
        }
        let Some(Pull { anchor, lifted }) = self.pull else { return };
        let Some(at) = self.pointer else { return };
        let caught = self.geometry.catch(anchor, at);
        let mismatch =
            caught.filter(|&pin| pin != anchor).and_then(|pin| self.geometry.mismatch(anchor, pin));
        let is_output = self.geometry.port(anchor).role.is_output();
        if ui.input(|input| input.pointer.primary_down()) {
            let loose = match caught {
                Some(pin) if mismatch.is_none() => self.geometry.pin_position(pin),
                _ => at,
            };
            let (from, to) = if is_output {
                (self.geometry.pin_position(anchor), loose)
            } else {
                (loose, self.geometry.pin_position(anchor))
            };
            let points =
                wires::curve(from, &[], to, 5.0).into_iter().map(|at| self.camera.transform() * at).collect();
            let colour = theme::pin_look(&self.geometry.port(anchor).ty, ui.visuals().dark_mode).colour;
            let layer = LayerId::new(Order::Foreground, ui.id().with("pull"));
            ui.ctx()
                .layer_painter(layer)
                .with_clip_rect(area)
                .add(Shape::line(points, Stroke::new(2.2, colour)));
            if let Some(why) = mismatch {
                let tip =
                    Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), layer.id, PopupAnchor::Pointer);
                tip.gap(16.0).show(|ui| ui.colored_label(frame.colours.bad, sentence(&why)));
            }
            return;
        }
        self.pull = None;
        // One gesture, so that moving a wire's end is one undo step.
        let step = gesture(ui.id().with("pull"));
        let old = lifted.map(|link| self.geometry.wire(&self.geometry.links[link]).clone());
        match (caught.filter(|&pin| pin != anchor), mismatch) {
            (_, Some(why)) => frame.out.fail(why),
            (Some(pin), None) => {
                let (from, to) = if is_output { (anchor, pin) } else { (pin, anchor) };
                let wire = Wire { from: self.geometry.pin_ref(from), to: self.geometry.pin_ref(to) };
                if old.as_ref() != Some(&wire) {
                    self.edit(frame.out, step, GraphEdit::Connect(wire));
                    if let Some(old) = old {
                        self.edit(frame.out, step, GraphEdit::Disconnect(vec![old]));
                    }
                }
            }
            (None, _) if old.is_some() => {
                self.edit(frame.out, None, GraphEdit::Disconnect(Vec::from_iter(old)))
            }
            (None, _) if self.geometry.node_at(at, CATCH).is_none() && self.camera.visible().contains(at) => {
                self.open_palette(
                    at,
                    vec![(self.geometry.pin_ref(anchor), self.geometry.port(anchor).clone())],
                );
            }
            (None, _) => {
                if let Some(node) = self.geometry.node_at(at, CATCH) {
                    self.drop_on_node(anchor, node, at, frame);
                }
            }
        }
    }
}
