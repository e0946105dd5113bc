//! Short messages that come and go.

use std::time::Duration;

use egui::{Align2, Area, Order, RichText, Sense, Ui};

use crate::action::Notice;
use crate::theme::{self, icon};

const MOST_SHOWN: usize = 3;

#[derive(Default)]
pub struct Notices {
    toasts: Vec<Toast>,
}

struct Toast {
    notice: Notice,
    /// The time at which it goes.
    until: f64,
}

impl Notices {
    pub fn add(&mut self, notice: Notice, now: f64) {
        let until = now + if notice.is_failure { 9.0 } else { 3.5 };
        self.toasts.retain(|toast| toast.notice != notice);
        self.toasts.push(Toast { notice, until });
        let excess = self.toasts.len().saturating_sub(MOST_SHOWN);
        self.toasts.drain(..excess);
    }

    pub fn show(&mut self, ui: &Ui) {
        let now = ui.input(|input| input.time);
        self.toasts.retain(|toast| toast.until > now);
        let Some(next) = self.toasts.iter().map(|toast| toast.until - now).reduce(f64::min) else { return };
        // An idle editor draws no frames, and would leave the notice up.
        ui.ctx().request_repaint_after(Duration::from_secs_f64(next));
        let area =
            Area::new("notices".into()).order(Order::Tooltip).anchor(Align2::RIGHT_BOTTOM, [-12.0, -64.0]);
        area.show(ui.ctx(), |ui| {
            ui.set_width(380.0);
            self.toasts.retain(|toast| {
                let is_dismissed = show_notice(ui, &toast.notice).interact(Sense::click()).clicked();
                !is_dismissed
            });
        });
    }
}

fn show_notice(ui: &mut Ui, notice: &Notice) -> egui::Response {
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
