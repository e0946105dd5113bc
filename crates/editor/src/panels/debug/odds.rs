//! The chance to win, drawn along the timeline.

use cardwave_workbench::debugger::{History, Input, Moment};
use cardwave_workbench::inquiry::Inquiry;
use cardwave_workbench::lab::Bot;
use cardwave_workbench::lab::studies::{Effort, Findings, OddsReport, Point};
use egui::{Rangef, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::action::Actions;
use crate::model::Model;
use crate::panels::lab::StudyRun;
use crate::sandbox::Order;
use crate::theme::{self, icon};
use crate::widgets::{icon_button, named};

const BATTLES: u64 = 200;
const HEIGHT: f32 = 54.0;

#[derive(Default)]
pub struct Odds {
    pub run: StudyRun,
    /// Those of the battle that the curve is of.
    inputs: Vec<Input>,
}

impl Odds {
    /// `rail` is where the timeline runs.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        rail: Rangef,
        model: &Model,
        history: &History,
        out: &mut Actions,
    ) {
        let inputs = || history.inputs().iter().map(|it| &it.input);
        let is_same = inputs().eq(&self.inputs);
        if !self.inputs.is_empty() && !is_same {
            *self = Self::default();
        }
        if self.inputs.is_empty() {
            let button = ui
                .small_button("Where was it lost?")
                .on_hover_text("Draws the chance to win along the timeline");
            if button.clicked() {
                self.inputs = inputs().cloned().collect();
                let history = history.clone().into();
                let effort = Effort { bots: Bot::Greedy.into(), battles: BATTLES, seed: 0 };
                self.run.start(ui.ctx(), model, move || Ok(Inquiry::Odds { history, effort }));
            }
            return;
        }
        if let Some(Findings::Odds(report)) = &self.run.findings {
            curve(ui, rail, report, history, out);
        }
        self.run.status(ui, model);
        let line = ui.horizontal_wrapped(|ui| {
            let is_closed = icon_button(ui, icon::X, "Hide the chance to win").clicked();
            ui.weak(self.run.findings.as_ref().map(Findings::summary).unwrap_or_default());
            is_closed
        });
        if line.inner {
            *self = Self::default();
        }
    }
}

fn curve(ui: &mut Ui, rail: Rangef, report: &OddsReport, history: &History, out: &mut Actions) {
    let colours = theme::colours(ui);
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    let response = named(response, "Chance to win");
    let frame = Rect::from_x_y_ranges(rail, area.y_range().shrink(3.0));
    let length = (history.end().0 - history.start().0).max(1) as f32;
    let x_of = |moment: Moment| {
        frame.left() + frame.width() * moment.0.saturating_sub(history.start().0) as f32 / length
    };
    let y_of = |rate: f64| frame.bottom() - frame.height() * rate as f32;
    let place = |point: &Point| pos2(x_of(point.moment), y_of(point.win_rate));
    let painter = ui.painter();
    for rate in [0.0, 0.5, 1.0] {
        painter.hline(rail, y_of(rate), (1.0, colours.weak.gamma_multiply(0.25)));
    }
    for point in &report.points {
        let [low, high] = point.win_rate_interval;
        painter.vline(x_of(point.moment), y_of(high)..=y_of(low), (3.0, colours.accent.gamma_multiply(0.3)));
    }
    painter.line(report.points.iter().map(place).collect(), Stroke::new(1.5, colours.accent));
    if let Some(fall) = report.worst_fall() {
        painter.line_segment(fall.map(place), Stroke::new(2.5, colours.bad));
    }
    painter.vline(x_of(history.now()), frame.y_range(), (1.0, colours.lit));
    let nearest = |x: f32| report.points.iter().min_by_key(|point| (x_of(point.moment) - x).abs() as u32);
    if let Some(point) = nearest(x_of(history.now())) {
        let words = format!("{:.0}% to win", 100.0 * point.win_rate);
        let font = egui::TextStyle::Small.resolve(ui.style());
        painter.text(
            frame.right_center() + vec2(14.0, 0.0),
            egui::Align2::LEFT_CENTER,
            words,
            font,
            colours.text,
        );
    }
    if let Some(point) = response.interact_pointer_pos().and_then(|pointer| nearest(pointer.x)) {
        out.order(Order::Seek(point.moment));
    }
    if let Some(point) = response.hover_pos().and_then(|pointer| nearest(pointer.x)) {
        response.on_hover_text_at_pointer(format!("{:.0}% after `{}`", 100.0 * point.win_rate, point.input));
    }
}
