//! Short messages that come and go.

use std::time::Duration;

use egui::{Align2, Area, Event, Order, RichText, Sense, Ui};

use crate::action::Notice;
use crate::theme::{self, icon};

const MOST_SHOWN: usize = 3;
const SUCCESS_SECONDS: f64 = 3.5;
const FAILURE_SECONDS: f64 = 9.0;

#[derive(Default)]
pub struct Notices {
    toasts: Vec<Toast>,
}

struct Toast {
    notice: Notice,
    /// The time at which it goes. A failure has none until somebody is there to read it.
    until: Option<f64>,
}

impl Notices {
    pub fn add(&mut self, notice: Notice, now: f64) {
        let until = (!notice.is_failure).then_some(now + SUCCESS_SECONDS);
        self.toasts.retain(|toast| toast.notice != notice);
        self.toasts.push(Toast { notice, until });
        let excess = self.toasts.len().saturating_sub(MOST_SHOWN);
        self.toasts.drain(..excess);
    }

    pub fn show(&mut self, ui: &Ui) {
        let now = ui.input(|input| input.time);
        let is_by_user = |event: &Event| matches!(event, Event::PointerMoved(_) | Event::Key { .. });
        if ui.input(|input| input.events.iter().any(is_by_user)) {
            for toast in &mut self.toasts {
                toast.until.get_or_insert(now + FAILURE_SECONDS);
            }
        }
        self.toasts.retain(|toast| toast.until.is_none_or(|until| until > now));
        if self.toasts.is_empty() {
            return;
        }
        // An idle editor draws no frames, and would leave the notice up.
        if let Some(next) = self.toasts.iter().filter_map(|toast| toast.until).reduce(f64::min) {
            ui.ctx().request_repaint_after(Duration::from_secs_f64(next - now));
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_waits_until_somebody_is_there() {
        let context = egui::Context::default();
        let mut notices = Notices::default();
        for is_failure in [true, false] {
            notices.add(Notice { text: is_failure.to_string(), is_failure }, 0.0);
        }
        let mut shown_at = |time: f64, events: Vec<Event>| {
            let input = egui::RawInput { time: Some(time), events, ..Default::default() };
            context.run_ui(input, |ui| notices.show(ui)).textures_delta.clear();
            notices.toasts.len()
        };
        assert_eq!(shown_at(1.0, Vec::new()), 2);
        assert_eq!(shown_at(60.0, Vec::new()), 1);
        assert_eq!(shown_at(61.0, vec![Event::PointerMoved(egui::Pos2::ZERO)]), 1);
        assert_eq!(shown_at(71.0, Vec::new()), 0);
    }
}
