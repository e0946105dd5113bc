//! What the lab is asked, and the work of answering it.

use std::sync::Arc;

use anyhow::Context;
use cardwave_battle::Content;
use cardwave_battle::authoring::Definition;
use cardwave_workbench::lab::{
    Bot, MOST_VALUES, Plan, Progress, Report, Sweep, SweepError, Variant, simulate,
};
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
    pub(super) knob: String,
    pub(super) range: [i64; 2],
}

impl Default for Settings {
    fn default() -> Self {
        let [deck, other_deck, knob] = Default::default();
        Self {
            deck,
            bot: Bot::Random,
            battles: 10_000,
            against: Against::Nothing,
            other_deck,
            knob,
            range: [0, 0],
        }
    }
}

pub(super) struct Findings {
    pub(super) reports: Vec<Report>,
    /// What each report was played with.
    pub(super) sources: Vec<(Content, Lineup)>,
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
            && self.sources[0].1 == other.sources[0].1
            && self.reports[0].battles == other.reports[0].battles
    }
}

fn borrowed(all: &[Arc<Definition>]) -> Vec<&Definition> {
    all.iter().map(|definition| &**definition).collect()
}

impl Question {
    /// The work, to be done on another thread.
    pub(super) fn experiment(
        &self,
        model: &Model,
        content: Content,
        progress: Arc<Progress>,
    ) -> impl FnOnce() -> anyhow::Result<Findings> + use<> {
        let question = self.clone();
        let project = model.workspace.settings();
        let now: Vec<_> = model.workspace.definitions().map(|(_, definition)| definition.clone()).collect();
        move || {
            let Question { settings, lineup: sandbox, saved, .. } = &question;
            let with_deck = |deck: &str| {
                anyhow::Ok(Lineup {
                    deck: Some(parse_roster(deck)?).filter(|deck| !deck.is_empty()).or(sandbox.deck.clone()),
                    ..sandbox.clone()
                })
            };
            let lineup = with_deck(&settings.deck)?;
            let mut sweep = None;
            let mut all = vec![("As it is".to_owned(), content.clone(), lineup.clone())];
            if let Some(saved) = saved {
                let (saved, _) = Content::compile(&saved.project, &borrowed(&saved.definitions));
                let saved = saved.context("the saved version has errors")?;
                all[0].0 = "With your edits".to_owned();
                all.insert(0, ("As last saved".to_owned(), saved, lineup.clone()));
            }
            match settings.against {
                Against::Deck => {
                    all.push(("The other deck".to_owned(), content, with_deck(&settings.other_deck)?))
                }
                Against::Sweep if !settings.knob.is_empty() => {
                    let [low, high] = settings.range;
                    let step = high.abs_diff(low) as usize / (MOST_VALUES / 2) + 1;
                    let values = Some((low..=high).step_by(step).collect())
                        .filter(|_| low <= high)
                        .ok_or(SweepError::Syntax)?;
                    let versions = sweep
                        .insert(Sweep { knob: settings.knob.clone(), values })
                        .versions(&project, &borrowed(&now))?;
                    all.extend(versions.into_iter().map(|(label, content)| (label, content, lineup.clone())));
                }
                _ => {}
            }
            let variants = all.iter().map(|(label, content, lineup)| {
                anyhow::Ok(Variant { label: label.clone(), setup: lineup.setup(content)? })
            });
            let variants = variants.collect::<Result<Vec<_>, _>>()?;
            let plan = Plan {
                bot: settings.bot,
                per_card: true,
                ..Plan::new(variants[0].setup.clone(), settings.battles, lineup.seed)
            };
            let reports = simulate(&Plan { variants, ..plan }, &progress)?;
            Ok(Findings {
                reports,
                sources: all.into_iter().map(|(_, content, lineup)| (content, lineup)).collect(),
                sweep,
                question,
            })
        }
    }
}
