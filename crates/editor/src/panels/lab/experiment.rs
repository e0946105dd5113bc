//! What the lab is asked, and the work of answering it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use cardwave_battle::Content;
use cardwave_battle::authoring::{Definition, Project};
use cardwave_workbench::lab::{
    Bot, MOST_VALUES, Plan, Progress, Report, Simulation, Sweep, SweepError, Variant,
};
use cardwave_workbench::scenario::{Lineup, parse_roster};

use super::question::Question;
use crate::model::Model;

/// How long a simulation plays before the window may redraw its progress.
const SLICE: Duration = Duration::from_millis(50);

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

#[derive(Clone)]
pub(super) struct Source {
    pub(super) content: Content,
    pub(super) lineup: Lineup,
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
        let mut under_way = None;
        let mut slice = move || {
            let (mut simulation, findings) = match under_way.take() {
                Some(both) => both,
                // In the first slice, so that compiling the versions is background work too.
                None => question.prepare(&content, &project, &borrowed(&definitions))?,
            };
            if simulation.advance(&*tasks, &progress, SLICE)? {
                return Ok(Some(Findings { reports: simulation.reports(), ..findings }));
            }
            under_way = Some((simulation, findings));
            Ok(None)
        };
        move || slice().transpose()
    }

    /// Compiles each version that is to be played. The findings have no reports yet.
    fn prepare(
        &self,
        content: &Content,
        project: &Project,
        definitions: &[&Definition],
    ) -> anyhow::Result<(Simulation, Findings)> {
        let settings = &self.settings;
        let with_deck = |deck: &str| {
            let roster = parse_roster(deck)?;
            let deck = if roster.is_empty() { self.lineup.deck.clone() } else { Some(roster) };
            anyhow::Ok(Lineup { deck, ..self.lineup.clone() })
        };
        let lineup = with_deck(&settings.deck)?;
        let sweep = settings.sweep()?;
        let mut variants = Vec::new();
        let mut sources = Vec::new();
        let mut add = |label: &str, content: &Content, lineup: &Lineup| {
            variants.push(Variant { label: label.to_owned(), setup: lineup.setup(content)? });
            sources.push(Source { content: content.clone(), lineup: lineup.clone() });
            anyhow::Ok(())
        };
        if let Some(saved) = &self.saved {
            let saved =
                cardwave_workbench::words::compile(&saved.project, &borrowed(&saved.definitions), &[]).trial;
            add("As last saved", &saved.context("the saved version has errors")?, &lineup)?;
        }
        add(if self.saved.is_some() { "With your edits" } else { "As it is" }, content, &lineup)?;
        if settings.against == Against::Deck {
            add("The other deck", content, &with_deck(&settings.other_deck)?)?;
        }
        if let Some(sweep) = &sweep {
            for (label, content) in sweep.versions(project, definitions)? {
                add(&label, &content, &lineup)?;
            }
        }
        let plan = Plan {
            variants,
            battles: settings.battles,
            seed: lineup.seed,
            threads: None,
            bots: settings.bot.into(),
            per_card: true,
        };
        Ok((Simulation::new(plan), Findings { reports: Vec::new(), sources, sweep, question: self.clone() }))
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
