//! Short messages that come and go.

use std::time::Duration;

use egui::{Align2, Area, Order, RichText, Sense, Ui};

use crate::action::Notice;
use crate::theme::{self, icon};

const MOST_SHOWN: usize = 3;

/// Each with the time at which it goes.
#[derive(Default)]
pub struct Notices(Vec<(Notice, f64)>);

impl Notices {
    pub fn add(&mut self, notice: Notice, now: f64) {
        let until = now + if notice.is_failure { 9.0 } else { 3.5 };
        self.0.retain(|(other, _)| *other != notice);
        self.0.push((notice, until));
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    pub fn show(&mut self, ui: &Ui) {
        let now = ui.input(|input| input.time);
        self.0.retain(|(_, until)| *until > now);
        let Some(next) = self.0.iter().map(|(_, until)| until - now).reduce(f64::min) else { return };
        ui.ctx().request_repaint_after(Duration::from_secs_f64(next));
        Area::new("notices".into()).order(Order::Tooltip).anchor(Align2::RIGHT_BOTTOM, [-12.0, -64.0]).show(
            ui.ctx(),
            |ui| {
                ui.set_width(380.0);
                self.0.retain(|(notice, _)| !toast(ui, notice).interact(Sense::click()).clicked());
            },
        );
    }
}

fn toast(ui: &mut Ui, notice: &Notice) -> egui::Response {
    let colours = theme::colours(ui);
    let (glyph, colour) = if notice.is_failure {
        (icon::WARNING_CIRCLE, colours.bad)
    } else {
        (icon::CHECK_CIRCLE, colours.good)
    };
    let contents = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_top(|ui| {
            ui.label(RichText::new(glyph).size(theme::LARGE).color(colour));
            ui.add(egui::Label::new(&notice.text).wrap());
        });
    };
    egui::Frame::popup(ui.style())
        .inner_margin(10)
        .stroke((1.0, colour.gamma_multiply(0.6)))
        .show(ui, contents)
        .response
}
