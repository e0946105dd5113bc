//! The lab's other pages: each has a few controls, and shows one study's findings.

use anyhow::Context;
use cardwave_workbench::debugger::History;
use cardwave_workbench::inquiry::Inquiry;
use cardwave_workbench::lab::studies::{Effort, Findings, NumberRange};
use cardwave_workbench::lab::{Bot, Parameter};
use cardwave_workbench::scenario::Lineup;
use cardwave_workbench::versions::Snapshot;
use egui::{DragValue, Label, RichText, ScrollArea, Ui};

use super::controls::{bot_picker, choice, number_picker};
use super::run::StudyRun;
use super::{results, worth};
use crate::action::{Action, Actions, FilePurpose};
use crate::model::Model;
use crate::panels::sandbox::lineup_picker;
use crate::theme::icon;
use crate::widgets::{icon_button, named, placeholder, strong};

const RANKING_BATTLES: u64 = 1_200;
const COMPARING_BATTLES: u64 = 2_000;
const TUNING_BATTLES: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Page {
    Rank,
    Hunt,
    Compare,
    Tune,
}

impl Page {
    pub(super) const ALL: [Self; 4] = [Self::Rank, Self::Hunt, Self::Compare, Self::Tune];

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Rank => "Card worth",
            Self::Hunt => "What is broken?",
            Self::Compare => "What did my edit do?",
            Self::Tune => "Tune to a target",
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Rank => "Rank",
            Self::Hunt => "Hunt",
            Self::Compare => "Compare",
            Self::Tune => "Tune",
        }
    }

    fn purpose(self) -> &'static str {
        match self {
            Self::Rank => "Adds each card and relic to the deck in turn, and sees how the battles change.",
            Self::Hunt => {
                "Tries every set of up to three cards and relics for endless loops, first-turn kills and faults."
            }
            Self::Compare => {
                "Plays two versions side by side, and shrinks a battle that differs to a few lines."
            }
            Self::Tune => "Pick some numbers and a win rate, and it finds the nearest whole values.",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Baseline {
    Saved,
    Committed,
}

pub(super) struct Studies {
    runs: [StudyRun; Page::ALL.len()],
    /// Whether ranking and hunting keep to the sandbox's battle.
    is_one_battle: bool,
    ranking_bot: Bot,
    ranking_battles: u64,
    has_pairs: bool,
    baseline: Baseline,
    tuning_bot: Bot,
    ranges: Vec<NumberRange>,
    /// In percent.
    target: f64,
}

impl Default for Studies {
    fn default() -> Self {
        Self {
            runs: Default::default(),
            is_one_battle: false,
            ranking_bot: Bot::Greedy,
            ranking_battles: RANKING_BATTLES,
            has_pairs: true,
            baseline: Baseline::Saved,
            tuning_bot: Bot::Random,
            ranges: Vec::new(),
            target: 50.0,
        }
    }
}

impl Studies {
    pub(super) fn is_busy(&self) -> bool {
        self.runs.iter().any(StudyRun::is_busy)
    }

    pub(super) fn keep_up(&mut self, out: &mut Actions) {
        for run in &mut self.runs {
            run.keep_up(out);
        }
    }

    pub(super) fn findings(&self, page: Page) -> Option<&Findings> {
        self.runs[page as usize].findings.as_ref()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, page: Page, model: &Model, out: &mut Actions) {
        ui.horizontal_wrapped(|ui| {
            if self.runs[page as usize].button(ui, page.verb()) {
                self.start(ui.ctx(), page, model);
            }
            self.controls(ui, page, model, out);
            if self.findings(page).is_some() && ui.button("Save the Figures…").clicked() {
                out.push(Action::AskPath(FilePurpose::SaveFigures));
            }
        });
        if page == Page::Tune {
            self.numbers(ui, model);
        }
        self.runs[page as usize].status(ui, model);
        let Some(findings) = self.findings(page) else { return placeholder(ui, icon::FLASK, page.purpose()) };
        ScrollArea::vertical()
            .id_salt(page.title())
            .auto_shrink(false)
            .show(ui, |ui| show_findings(ui, findings, model, out));
    }

    fn controls(&mut self, ui: &mut Ui, page: Page, model: &Model, out: &mut Actions) {
        if matches!(page, Page::Rank | Page::Hunt) {
            let all =
                if page == Page::Rank { "Against every encounter" } else { "Kills of a middling encounter" };
            choice(ui, "Opponents", &[(false, all), (true, "Against one")], &mut self.is_one_battle);
        }
        if page == Page::Tune || (self.is_one_battle && page != Page::Compare) {
            lineup_picker(ui, model, out);
        }
        match page {
            Page::Rank => {
                bot_picker(ui, &mut self.ranking_bot);
                let battles = DragValue::new(&mut self.ranking_battles).range(2..=10_000_000).speed(20);
                named(ui.add(battles.suffix(" battles each")), "Battles for each card");
                ui.checkbox(&mut self.has_pairs, "Pairs")
                    .on_hover_text("Also looks for pairs that are worth more together");
            }
            Page::Hunt => {}
            // A page has no git.
            Page::Compare if crate::platform::IN_PAGE => {}
            Page::Compare => {
                let options = [
                    (Baseline::Saved, "With the saved version"),
                    (Baseline::Committed, "With the last commit"),
                ];
                choice(ui, "Other version", &options, &mut self.baseline);
            }
            Page::Tune => {
                bot_picker(ui, &mut self.tuning_bot);
                let target = DragValue::new(&mut self.target).range(0.0..=100.0).max_decimals(1);
                named(ui.add(target.prefix("to win ").suffix("%")), "Target win rate");
            }
        }
    }

    fn numbers(&mut self, ui: &mut Ui, model: &Model) {
        ui.horizontal_wrapped(|ui| {
            self.ranges.retain_mut(|NumberRange { name, low, high }| {
                ui.label(strong(&*name));
                named(
                    ui.add(DragValue::new(low).range(i64::MIN..=*high).speed(0.1).prefix("from ")),
                    format!("{name} from"),
                );
                named(
                    ui.add(DragValue::new(high).range(*low..=i64::MAX).speed(0.1).prefix("to ")),
                    format!("{name} to"),
                );
                !icon_button(ui, icon::X, &format!("Remove {name}")).clicked()
            });
            if let Some((Parameter { name, .. }, [low, high])) =
                number_picker(ui, "Tuned number", "Add a number", model)
                && self.ranges.iter().all(|range| range.name != name)
            {
                self.ranges.push(NumberRange { name, low, high });
            }
        });
    }

    fn start(&mut self, ctx: &egui::Context, page: Page, model: &Model) {
        let project = Snapshot::as_edited(&model.workspace);
        let sandbox = model.sandbox.lineup.clone();
        let seed = sandbox.seed;
        let effort = |bot: Bot, battles| Effort { bots: bot.into(), battles, seed };
        let lineup = if self.is_one_battle { sandbox.clone() } else { Lineup { seed, ..Lineup::default() } };
        let inquiry = match page {
            Page::Rank => Inquiry::Rank {
                project,
                lineup,
                effort: effort(self.ranking_bot, self.ranking_battles),
                has_pairs: self.has_pairs,
            },
            Page::Hunt => Inquiry::Hunt { project, lineup },
            Page::Compare => {
                let effort = effort(Bot::Random, COMPARING_BATTLES);
                let old = self.other_version(model);
                let ask = move || Ok(Inquiry::Compare { old: old()?, new: project, effort });
                return self.runs[page as usize].start(ctx, model, ask);
            }
            Page::Tune => Inquiry::Tune {
                project,
                lineup: sandbox,
                ranges: self.ranges.clone(),
                target: self.target / 100.0,
                effort: effort(self.tuning_bot, TUNING_BATTLES),
            },
        };
        self.runs[page as usize].start(ctx, model, move || Ok(inquiry));
    }

    /// What reads the version to compare with.
    fn other_version(&self, model: &Model) -> impl FnOnce() -> anyhow::Result<Snapshot> + use<> {
        let saved = (self.baseline == Baseline::Saved).then(|| Snapshot::as_saved(&model.workspace));
        let folder = model.workspace.home().folder().map(std::path::PathBuf::from);
        move || match saved {
            Some(saved) => Ok(saved),
            None => Ok(Snapshot::at_revision(&folder.context("this project is in no folder")?, "HEAD")?),
        }
    }
}

fn show_findings(ui: &mut Ui, findings: &Findings, model: &Model, out: &mut Actions) {
    ui.set_max_width(ui.available_width() - 10.0);
    ui.label(findings.summary());
    if let Findings::Ranking(ranking) = findings {
        worth::charts(ui, ranking);
    }
    for table in findings.tables() {
        let columns = Vec::from_iter(table.columns.iter().map(String::as_str));
        results::table(ui, table.title, &columns, |ui| {
            for row in &table.rows {
                for cell in row {
                    ui.label(cell);
                }
                ui.end_row();
            }
        });
    }
    let scenarios = findings.scenarios();
    for (number, (title, scenario)) in (1..).zip(&scenarios) {
        ui.horizontal(|ui| {
            if named(ui.button("Open in the Debugger"), format!("Open find {number}")).clicked() {
                open(scenario, model, out);
            }
            ui.add(Label::new(title).wrap()).on_hover_text(RichText::new(*scenario).monospace());
        });
    }
    if let [(_, only)] = scenarios[..] {
        ui.monospace(only);
    }
}

fn open(scenario: &str, model: &Model, out: &mut Actions) {
    let Some(content) = model.compiler.latest.trial.clone() else {
        return out.fail("the project has errors; fix those in the Problems list first");
    };
    // A find that has been fixed since no longer plays to its end, and is still worth seeing.
    let history = History::open(content, Default::default(), scenario).unwrap_or_else(|stopped| {
        out.tell(format!("it now stops at `{}`: {}", stopped.failure.text, stopped.failure.error));
        stopped.history
    });
    crate::sandbox::show_fault(&history, history.start(), out);
    out.push(Action::Adopt(history.into()));
}
