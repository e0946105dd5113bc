//! What the lab is asked, and the work of answering it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::Context;
use cardwave_battle::Content;
use cardwave_battle::authoring::Definition;
use cardwave_workbench::inquiry::{Answer, Inquiry, Results, Source, Work};
use cardwave_workbench::lab::studies::Effort;
use cardwave_workbench::lab::{Bot, MOST_VALUES, Progress, Report, Sweep, SweepError};
use cardwave_workbench::scenario::{Lineup, parse_roster};

use super::question::Question;
use crate::model::Model;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Against {
    Nothing,
    Saved,
    Deck,
    Sweep,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Settings {
    /// The encounter's own, if empty.
    pub(super) deck: String,
    pub(super) bot: Bot,
    pub(super) battles: u64,
    pub(super) against: Against,
    pub(super) other_deck: String,
    pub(super) parameter: String,
    pub(super) range: [i64; 2],
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            deck: String::new(),
            bot: Bot::Random,
            battles: 10_000,
            against: Against::Nothing,
            other_deck: String::new(),
            parameter: String::new(),
            range: [0, 0],
        }
    }
}

pub(super) struct Findings {
    pub(super) reports: Vec<Report>,
    /// What each report was played with.
    pub(super) sources: Vec<Source>,
    pub(super) sweep: Option<Sweep>,
    pub(super) question: Question,
}

impl Findings {
    /// The place of the report on the project as it stands, with the first deck.
    pub(super) fn as_it_is(&self) -> usize {
        usize::from(self.question.saved.is_some())
    }

    /// The place of the report that the comparison is about. The first is what it is measured against.
    pub(super) fn subject(&self) -> usize {
        match self.question.settings.against {
            Against::Saved | Against::Deck => 1,
            Against::Nothing | Against::Sweep => 0,
        }
    }

    /// Whether the two differ in their content alone.
    pub(super) fn is_comparable(&self, other: &Self) -> bool {
        self.question.settings.bot == other.question.settings.bot
            && self.sources[0].lineup == other.sources[0].lineup
            && self.reports[0].battles == other.reports[0].battles
    }
}

fn borrowed(all: &[Arc<Definition>]) -> Vec<&Definition> {
    all.iter().map(|definition| &**definition).collect()
}

impl Question {
    /// The work, to be done in the background a slice at a time.
    pub(super) fn experiment(
        &self,
        model: &Model,
        content: Content,
        progress: Arc<Progress>,
    ) -> impl FnMut() -> Option<anyhow::Result<Findings>> + use<> {
        let question = self.clone();
        let tasks = model.workspace.platform().tasks.clone();
        let project = model.workspace.settings();
        let definitions: Vec<_> =
            model.workspace.definitions().map(|(_, definition)| definition.clone()).collect();
        let mut findings = None;
        let mut swept = 0;
        let mut work = None;
        let mut slice = move || {
            // Compiling the versions is background work too, one in each slice.
            let Some(found) = &mut findings else {
                findings = Some(question.prepare(&content)?);
                return Ok(None);
            };
            if let Some(sweep) = &found.sweep
                && let Some(&value) = sweep.values.get(swept)
            {
                let next = Sweep { parameter: sweep.parameter.clone(), values: vec![value] };
                for (label, content) in next.versions(&project, &borrowed(&definitions))? {
                    found.sources.push(Source { label, content, lineup: found.sources[0].lineup.clone() });
                }
                swept += 1;
                return Ok(None);
            }
            let work = work.get_or_insert_with(|| Work::new(found.inquiry(), &*tasks));
            let mut is_over = progress.cancelled.load(Ordering::Relaxed);
            if let Some(Answer { is_last, result: Results::Reports(reports), .. }) =
                work.step(&*tasks, &progress)?
            {
                // A worker cannot count here as it goes.
                progress.done.store(reports.first().map_or(0, |report| report.battles), Ordering::Relaxed);
                found.reports = reports;
                is_over |= is_last;
            }
            anyhow::Ok(findings.take_if(|_| is_over))
        };
        move || slice().transpose()
    }

    /// Compiles the versions that are to be played, but for a sweep's. The findings have no reports yet.
    fn prepare(&self, content: &Content) -> anyhow::Result<Findings> {
        let settings = &self.settings;
        let with_deck = |deck: &str| {
            let roster = parse_roster(deck)?;
            let deck = if roster.is_empty() { self.lineup.deck.clone() } else { Some(roster) };
            anyhow::Ok(Lineup { deck, ..self.lineup.clone() })
        };
        let lineup = with_deck(&settings.deck)?;
        let sweep = settings.sweep()?;

        let mut sources = Vec::new();
        let mut add = |label: &str, content: &Content, lineup: &Lineup| {
            sources.push(Source {
                label: label.to_owned(),
                content: content.clone(),
                lineup: lineup.clone(),
            });
        };
        if let Some(saved) = &self.saved {
            let saved =
                cardwave_workbench::words::compile(&saved.project, &borrowed(&saved.definitions), &[]).trial;
            add("As last saved", &saved.context("the saved version has errors")?, &lineup);
        }
        add(if self.saved.is_some() { "With your edits" } else { "As it is" }, content, &lineup);
        if settings.against == Against::Deck {
            add("The other deck", content, &with_deck(&settings.other_deck)?);
        }
        Ok(Findings { reports: Vec::new(), sources, sweep, question: self.clone() })
    }
}

impl Findings {
    fn inquiry(&self) -> Inquiry {
        let Question { settings, lineup, .. } = &self.question;
        let effort = Effort { bots: settings.bot.into(), battles: settings.battles, seed: lineup.seed };
        Inquiry::Simulate { sources: self.sources.clone(), effort }
    }
}

impl Settings {
    fn sweep(&self) -> Result<Option<Sweep>, SweepError> {
        let [low, high] = self.range;
        if self.against != Against::Sweep || self.parameter.is_empty() {
            return Ok(None);
        }
        if low > high {
            return Err(SweepError::Syntax);
        }
        // A wide range is sampled, so that the chart stays readable.
        let step = high.abs_diff(low) as usize / (MOST_VALUES / 2) + 1;
        Ok(Some(Sweep { parameter: self.parameter.clone(), values: (low..=high).step_by(step).collect() }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_has_up_to_25_values() {
        let values = |high| {
            let settings = Settings {
                against: Against::Sweep,
                parameter: "strike.damage".to_owned(),
                range: [1, high],
                ..Settings::default()
            };
            settings.sweep().unwrap().unwrap().values
        };
        assert_eq!(values(25), Vec::from_iter(1..=25));
        assert_eq!(values(26), Vec::from_iter((1..=26).step_by(2)));
        assert!((1..1_000).all(|high| values(high).len() <= 25));
    }
}
