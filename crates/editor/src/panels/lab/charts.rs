use std::collections::BTreeMap;

use cardwave_workbench::lab::{CampaignFigures, Report, Sweep, binned};
use egui::{Color32, Ui};
use egui_plot::{Bar, BarChart, Line, Plot, Points};

use crate::theme;
use crate::widgets::heading;

const HEIGHT: f32 = 132.0;
/// The points that a plot's base step spans.
const LEAST_GAP: f64 = 8.0;

/// Marks at 1, 2 or 5 times a power of ten, at least so many points apart.
pub(super) fn round_marks(axis: &egui_plot::GridInput, points: f64) -> Vec<egui_plot::GridMark> {
    let (low, high) = axis.bounds;
    let least = points * axis.base_step_size / LEAST_GAP;
    let unit = 10_f64.powf(least.max(1.0).log10().floor());
    let step_size =
        [1.0, 2.0, 5.0].map(|it| it * unit).into_iter().find(|&it| it >= least).unwrap_or(10.0 * unit);
    // Adding zero turns a negative zero, which would print as "-0", into a plain one.
    let values = (0..100).map(|mark| ((low / step_size).ceil() + f64::from(mark)) * step_size + 0.0);
    values.take_while(|&value| value <= high).map(|value| egui_plot::GridMark { value, step_size }).collect()
}

pub(super) fn plot<'a>(ui: &mut Ui, title: &str) -> Plot<'a> {
    heading(ui, title);
    let plot = Plot::new(title)
        .height(HEIGHT)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false);
    let whole = |mark: egui_plot::GridMark, _: &_| {
        if mark.value.fract() == 0.0 { mark.value.to_string() } else { String::new() }
    };
    plot.show_grid([false, true])
        .show_crosshair(false)
        .include_y(0.0)
        .x_axis_formatter(whole)
        .y_axis_min_width(30.0)
        .grid_color(theme::colours(ui).weak.gamma_multiply(0.25))
        .x_grid_spacer(|axis| round_marks(&axis, 70.0))
        .y_grid_spacer(|axis| round_marks(&axis, 30.0))
        .grid_spacing(LEAST_GAP as f32..=30.0)
        .y_axis_formatter(|mark, _| format!("{}%", mark.value))
}

pub(super) fn histogram(ui: &mut Ui, title: &str, counts: &BTreeMap<i64, u64>, colour: Color32) {
    let (width, bins) = binned(counts, 24);
    let all = counts.values().sum::<u64>() as f64;
    let bar = |(first, count): (i64, u64)| {
        let name = if width == 1 {
            first.to_string()
        } else {
            format!("{first} to {}", first.saturating_add(width - 1))
        };
        Bar::new(first as f64 + (width - 1) as f64 / 2.0, 100.0 * count as f64 / all)
            .width(0.85 * width as f64)
            .name(name)
            .fill(colour)
            .stroke(egui::Stroke::NONE)
    };
    let chart = BarChart::new(title, bins.into_iter().map(bar).collect())
        .element_formatter(Box::new(|bar, _| format!("{}: {:.1}%", bar.name, bar.value)));
    plot(ui, title).show(ui, |plot| plot.bar_chart(chart));
}

/// `reports` has one for each of the sweep's values.
pub(super) fn sweep(ui: &mut Ui, sweep: &Sweep, reports: &[Report]) {
    let colour = theme::colours(ui).accent;
    let points = |rate: fn(&Report) -> f64| {
        sweep
            .values
            .iter()
            .zip(reports)
            .map(|(&value, report)| [value as f64, 100.0 * rate(report)])
            .collect::<Vec<_>>()
    };
    plot(ui, &format!("Win rate by {}", sweep.parameter)).show(ui, |plot| {
        for bound in [points(|it| it.win_rate_interval[0]), points(|it| it.win_rate_interval[1])] {
            plot.line(Line::new("95% interval", bound).color(colour.gamma_multiply(0.35)));
        }
        plot.line(Line::new("Win rate", points(|it| it.win_rate)).color(colour).width(2.0));
        plot.points(Points::new("Win rate", points(|it| it.win_rate)).color(colour).radius(3.0));
    });
}

pub(super) fn hp_by_fight(ui: &mut Ui, campaign: &CampaignFigures) {
    let points = || Vec::from_iter(campaign.fights.iter().map(|it| [it.fight as f64, it.mean_hp]));
    let plot = plot(ui, "HP going into each fight").y_axis_formatter(|mark, _| mark.value.to_string());
    plot.show(ui, |plot| {
        plot.line(Line::new("HP", points()).color(theme::HP).width(2.0));
        plot.points(Points::new("HP", points()).color(theme::HP).radius(3.0));
    });
}

pub(super) fn endings(ui: &mut Ui, campaign: &CampaignFigures, played: u64) {
    let colour = theme::colours(ui).accent;
    let bars = campaign.fights.iter().map(|it| {
        let bar = Bar::new(it.fight as f64, 100.0 * it.ended as f64 / played as f64);
        bar.width(0.85).name(it.fight).fill(colour).stroke(egui::Stroke::NONE)
    });
    let chart = BarChart::new("Endings", bars.collect())
        .element_formatter(Box::new(|bar, _| format!("Fight {}: {:.1}%", bar.name, bar.value)));
    plot(ui, "Lost at each fight").show(ui, |plot| plot.bar_chart(chart));
}
