use cardwave_workbench::lab::{CampaignFigures, MOST_INPUTS, MOST_TURNS, Report, warning, with_margin};
use egui::{DragValue, Grid, Ui};

use super::headline::percent;
use super::{Lab, charts};
use crate::action::{Action, Actions, FilePurpose};
use crate::model::Model;
use crate::theme;
use crate::widgets::{heading, named};

impl Lab {
    pub(super) fn results(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        let Some(findings) = &self.findings else { return };
        let report = &findings.reports[self.shown];
        let colours = theme::colours(ui);
        ui.set_max_width(ui.available_width() - 10.0);
        self.headline(ui, findings, model);
        if let Some(warning) = warning(&findings.reports) {
            ui.colored_label(colours.warning, warning);
        }
        ui.columns(2 + usize::from(findings.sweep.is_some()), |columns| {
            let [before @ .., hp, turns] = columns else { return };
            if let Some(sweep) = &findings.sweep
                && let [ui] = before
            {
                // The first report is of the project as it is, and not of a swept value.
                charts::sweep(ui, sweep, &findings.reports[1..]);
            }
            if let Some(campaign) = &report.campaign {
                charts::hp_by_fight(hp, campaign);
                charts::endings(turns, campaign, report.battles);
            } else {
                charts::histogram(hp, "HP left", &report.hp_histogram, theme::HP);
                charts::histogram(turns, "Turns", &report.turn_histogram, colours.accent);
            }
        });
        let mut wanted = None;
        let unfinished = format!("not over after {MOST_TURNS} turns or {MOST_INPUTS} inputs");
        for (seeds, what, colour) in [
            (&report.faulted, "met a limit", colours.bad),
            (&report.unfinished, &*unfinished, colours.warning),
            (&report.drawn, "drawn", colours.weak),
            (&report.lost, "lost", colours.weak),
        ] {
            if seeds.battles > 0 {
                ui.horizontal_wrapped(|ui| {
                    ui.colored_label(colour, format!("{} {what}. Open the seed", seeds.battles));
                    for &seed in seeds.seeds.iter().take(12) {
                        if named(ui.link(seed.to_string()), format!("Open seed {seed}")).clicked() {
                            wanted = Some(seed);
                        }
                    }
                });
            }
        }
        ui.horizontal(|ui| {
            named(ui.add(DragValue::new(&mut self.seed).prefix("seed ").speed(0.1)), "Seed to open");
            if ui.button("Open in the Debugger").clicked() {
                wanted = Some(self.seed);
            }
            if ui.button("Save the Figures…").clicked() {
                out.push(Action::AskPath(FilePurpose::SaveFigures));
            }
            if self.opening.is_some() {
                ui.spinner();
            }
        });
        let picked =
            if findings.reports.len() > 1 { variants(ui, &findings.reports, self.shown) } else { self.shown };
        match &report.campaign {
            Some(figures) => campaign(ui, figures, report.battles),
            None => cards(ui, report),
        }
        if let Some(seed) = wanted {
            self.open_battle(ui.ctx(), model, seed);
        }
        // Last, since the seed that was clicked belongs to the variant that was on show.
        self.shown = picked;
    }
}

pub(super) fn table(ui: &mut Ui, title: &str, columns: &[&str], rows: impl FnOnce(&mut Ui)) {
    heading(ui, title);
    Grid::new(title).striped(true).spacing([22.0, 2.0]).show(ui, |ui| {
        for column in columns.iter() {
            ui.weak(*column);
        }
        ui.end_row();
        rows(ui);
    });
}

/// Returns the one to show.
fn variants(ui: &mut Ui, reports: &[Report], mut shown: usize) -> usize {
    table(ui, "On the same seeds", &["", "Win rate", "Difference", "HP left", "Difference", "Turns"], |ui| {
        for (place, it) in reports.iter().enumerate() {
            ui.selectable_value(&mut shown, place, &it.label);
            ui.label(percent(it.win_rate));
            difference(ui, it.difference.as_ref().map(|more| (more.win_rate, more.win_rate_interval)), 100.0);
            ui.label(format!("{:.1}", it.mean_hp));
            difference(ui, it.difference.as_ref().map(|more| (more.mean_hp, more.mean_hp_interval)), 1.0);
            ui.label(format!("{:.1}", it.mean_turns));
            ui.end_row();
        }
    });
    shown
}

fn cards(ui: &mut Ui, report: &Report) {
    table(
        ui,
        "Cards",
        &["", "Plays a battle", "Played in", "Won when played", "Damage a play", "Block a play"],
        |ui| {
            for it in &report.cards {
                ui.label(&it.name);
                ui.label(format!("{:.1}", it.plays_per_battle));
                ui.label(percent(it.played_in));
                ui.label(percent(it.win_rate_when_played));
                ui.label(format!("{:.1}", it.damage_per_play));
                ui.label(format!("{:.1}", it.block_per_play));
                ui.end_row();
            }
        },
    );
}

/// In a colour, unless it may be chance.
fn difference(ui: &mut Ui, more: Option<(f64, [f64; 2])>, scale: f64) {
    let colours = theme::colours(ui);
    let Some((value, [low, high])) = more else {
        ui.label("");
        return;
    };
    let colour = if low > 0.0 {
        colours.good
    } else if high < 0.0 {
        colours.bad
    } else {
        colours.weak
    };
    ui.colored_label(colour, with_margin(value, [low, high], scale, 1));
}

fn campaign(ui: &mut Ui, figures: &CampaignFigures, played: u64) {
    table(ui, "Encounters", &["", "Fought", "Ended the campaign"], |ui| {
        for it in &figures.encounters {
            ui.label(&it.id);
            ui.label(it.fought.to_string());
            ui.label(percent(it.ended as f64 / it.fought as f64));
            ui.end_row();
        }
    });
    table(ui, "Cards and relics gained", &["", "", "Gained in", "Change in win rate"], |ui| {
        for it in &figures.gains {
            ui.label(&it.name);
            ui.weak(&it.kind);
            ui.label(percent(it.gained as f64 / played as f64));
            difference(ui, Some((it.win_rate_change, it.win_rate_change_interval)), 100.0);
            ui.end_row();
        }
    });
}
