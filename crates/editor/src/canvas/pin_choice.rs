//! Where a wire goes that is dropped on a node's body: to whichever pin fits, hidden or not.

use cardwave_runtime::graph::Wire;
use cardwave_workbench::editing::GraphEdit;
use cardwave_workbench::editing::layout::caption;
use egui::{Area, Key, Order, Pos2, RichText, Ui};

use super::geometry::{Geometry, Pin};
use super::{Canvas, Frame};
use crate::widgets::{help, named, row};

pub(super) struct PinChoice {
    anchor: Pin,
    fitting: Vec<Pin>,
    at: Pos2,
}

impl Geometry {
    /// Hidden ones too.
    pub(super) fn fitting_pins(&self, anchor: Pin, node: usize) -> impl Iterator<Item = Pin> {
        let fits = move |pin: &Pin| {
            let (own, far) = (self.port(*pin), self.port(anchor));
            let (output, input) = if far.role.is_output() { (far, own) } else { (own, far) };
            !own.hidden && output.role.is_output() && input.accepts(&output.ty)
        };
        (0..self.ports(node).len()).map(move |port| Pin { node, port }).filter(fits)
    }
}

impl Canvas {
    pub(super) fn drop_on_node(&mut self, anchor: Pin, node: usize, at: Pos2, frame: &mut Frame<'_>) {
        match Vec::from_iter(self.geometry.fitting_pins(anchor, node))[..] {
            _ if node == anchor.node => {}
            [] => frame.out.fail("that node has no pin that fits this wire"),
            [only] => self.connect(anchor, only, frame),
            ref several => self.pin_choice = Some(PinChoice { anchor, fitting: several.to_vec(), at }),
        }
    }

    fn connect(&self, anchor: Pin, pin: Pin, frame: &mut Frame<'_>) {
        let (from, to) =
            if self.geometry.port(anchor).role.is_output() { (anchor, pin) } else { (pin, anchor) };
        let wire = Wire { from: self.geometry.pin_ref(from), to: self.geometry.pin_ref(to) };
        self.edit(frame.out, None, GraphEdit::Connect(wire));
    }

    pub(super) fn show_pin_choice(&mut self, ui: &Ui, frame: &mut Frame<'_>) {
        let Some(choice) = &self.pin_choice else { return };
        let list = |ui: &mut Ui| {
            ui.set_width(170.0);
            ui.label(RichText::new("To which pin?").small().weak());
            let is_clicked = |pin: &&Pin| {
                let port = self.geometry.port(**pin);
                named(row(ui, false, caption(port)), format!("Wire to {}", caption(port)))
                    .on_hover_text(help(&port.help))
                    .clicked()
            };
            choice.fitting.iter().filter(is_clicked).last().copied()
        };
        let area = Area::new(egui::Id::new("pin choice"))
            .order(Order::Foreground)
            .fixed_pos(self.camera.to_screen(choice.at));
        let shown = area.show(ui.ctx(), |ui| egui::Frame::menu(ui.style()).show(ui, list).inner);
        if let Some(pin) = shown.inner {
            self.connect(choice.anchor, pin, frame);
        }
        let is_pressed_elsewhere =
            ui.input(|input| input.pointer.any_pressed()) && !shown.response.contains_pointer();
        if shown.inner.is_some() || is_pressed_elsewhere || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.pin_choice = None;
        }
    }
}
