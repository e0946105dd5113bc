//! The four large figures, under a line that says what they are of and whether they still hold.

use cardwave_workbench::lab::Report;
use egui::{RichText, Ui};

use super::Lab;
use super::experiment::{Against, Findings};
use crate::model::Model;
use crate::theme;
use crate::widgets::{counted, heading, named, strong};

struct Tile {
    title: &'static str,
    figure: fn(&Report) -> f64,
    unit: &'static str,
    detail: String,
    /// More turns or cards are neither good nor bad.
    is_more_better: bool,
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

impl Lab {
    /// If the figures are out of date, this also fades whatever follows in `ui`.
    pub(super) fn headline(&self, ui: &mut Ui, findings: &Findings, model: &Model) {
        let report = &findings.reports[self.shown];
        let baseline = self.baseline(findings);
        let caption = match baseline {
            Some((_, words)) => format!("{}, compared with {words}", report.label),
            None => report.label.clone(),
        };
        let is_current = findings.question.is_current(&self.settings, model);
        ui.horizontal(|ui| {
            ui.label(strong(caption));
            if !is_current {
                ui.colored_label(theme::colours(ui).warning, format!("Out of date: {}", self.remedy(model)));
            } else if findings.question.saved.is_some() && !model.workspace.has_unsaved() {
                ui.weak("There are no unsaved edits.");
            }
        });
        if !is_current {
            ui.multiply_opacity(0.5);
        }
        tiles(ui, report, baseline.map(|(baseline, _)| baseline));
    }

    /// What the figures on show are measured against, and its name in a sentence.
    fn baseline<'a>(&'a self, findings: &'a Findings) -> Option<(&'a Report, &'static str)> {
        let first = &findings.reports[0];
        match (findings.question.settings.against, self.shown) {
            (Against::Saved, 0) => None,
            (_, 0) => Some((self.earlier.as_ref()?, "before the last edit")),
            (Against::Saved, _) => Some((first, "the saved version")),
            (Against::Deck, _) => Some((first, "the first deck")),
            (Against::Sweep | Against::Nothing, _) => Some((first, "the project as it is")),
        }
    }

    fn remedy(&self, model: &Model) -> &'static str {
        let is_compiled = model.compiler.is_current(&model.workspace);
        if is_compiled && model.compiler.latest.content.is_none() {
            "the project has errors"
        } else if self.running.is_some() || (self.follows_edits && !is_compiled) {
            "simulating again…"
        } else {
            "press Simulate"
        }
    }
}

fn tiles(ui: &mut Ui, report: &Report, baseline: Option<&Report>) {
    let colours = theme::colours(ui);
    let [low, high] = report.win_rate_interval.map(percent);
    let played = if report.campaign.is_some() { "campaign" } else { "battle" };
    let tiles = [
        Tile {
            title: "Win rate",
            figure: |it| 100.0 * it.win_rate,
            unit: "%",
            detail: format!("{low} to {high}, at 95%"),
            is_more_better: true,
        },
        Tile {
            title: "HP left",
            figure: |it| it.mean_hp,
            unit: "",
            detail: format!("± {:.1} from one to the next", report.sd_hp),
            is_more_better: true,
        },
        Tile {
            title: "Turns",
            figure: |it| it.mean_turns,
            unit: "",
            detail: format!("over {}", counted(report.battles as usize, played)),
            is_more_better: false,
        },
        Tile {
            title: "Cards played",
            figure: |it| it.mean_plays,
            unit: "",
            detail: format!("a {played}"),
            is_more_better: false,
        },
    ];
    ui.columns(tiles.len(), |columns| {
        for (ui, tile) in columns.iter_mut().zip(tiles) {
            let Tile { title, figure, unit, detail, is_more_better } = tile;
            ui.spacing_mut().item_spacing.y = 0.0;
            heading(ui, title);
            ui.horizontal(|ui| {
                let words = format!("{:.1}{unit}", figure(report));
                named(
                    ui.label(RichText::new(&words).font(theme::strong_font(22.0)).color(colours.strong)),
                    format!("{title} {words}"),
                );
                let Some(baseline) = baseline else { return };
                let change = figure(report) - figure(baseline);
                // Anything smaller would print as 0.0.
                if change.abs() < 0.05 {
                    named(ui.weak("no change"), format!("{title} unchanged"));
                    return;
                }
                let colour = if !is_more_better {
                    colours.weak
                } else if change > 0.0 {
                    colours.good
                } else {
                    colours.bad
                };
                named(
                    ui.colored_label(colour, format!("{change:+.1}")),
                    format!("{title} changed by {change:+.1}"),
                )
                .on_hover_text(format!("From {:.1}{unit}, on the same seeds", figure(baseline)));
            });
            ui.label(RichText::new(detail).small().weak());
        }
    });
}
