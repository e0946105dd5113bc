//! What the lab is asked, and the work of answering it.

use std::sync::Arc;

use anyhow::Context;
use cardwave_battle::Content;
use cardwave_battle::authoring::Definition;
use cardwave_workbench::scenario::{Lineup, parse_roster};
use cardwave_workbench::sim::{
    Bot, MOST_VALUES, Plan, Progress, Report, Sweep, SweepError, Variant, simulate,
};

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
    pub(super) follows_edits: bool,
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
            follows_edits: true,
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
    pub(super) bot: Bot,
    pub(super) sweep: Option<Sweep>,
    pub(super) revision: u64,
}

impl Findings {
    /// Whether the two differ in their content alone.
    pub(super) fn is_comparable(&self, other: &Self) -> bool {
        (self.bot, &self.sources[0].1, self.reports[0].battles)
            == (other.bot, &other.sources[0].1, other.reports[0].battles)
    }
}

fn borrowed(all: &[Arc<Definition>]) -> Vec<&Definition> {
    all.iter().map(|definition| &**definition).collect()
}

impl Settings {
    /// The work, to be done on another thread.
    pub(super) fn experiment(
        &self,
        model: &Model,
        content: Content,
        progress: Arc<Progress>,
    ) -> impl FnOnce() -> anyhow::Result<Findings> + use<> {
        let (settings, project, sandbox) =
            (self.clone(), model.workspace.settings(), model.sandbox.lineup.clone());
        let now: Vec<_> = model.workspace.definitions().map(|(_, definition)| definition.clone()).collect();
        let (saved, revision): (Vec<_>, _) =
            (model.workspace.saved_definitions().cloned().collect(), model.workspace.logic_revision());
        let saved_project = model.workspace.saved_settings();
        move || {
            let with_deck = |deck: &str| {
                anyhow::Ok(Lineup {
                    deck: Some(parse_roster(deck)?).filter(|deck| !deck.is_empty()).or(sandbox.deck.clone()),
                    ..sandbox.clone()
                })
            };
            let (lineup, mut sweep) = (with_deck(&settings.deck)?, None);
            let mut all = vec![("As it is".to_owned(), content.clone(), lineup.clone())];
            match settings.against {
                Against::Saved => {
                    let saved = Content::compile(&saved_project, &borrowed(&saved))
                        .0
                        .context("the saved version has errors")?;
                    all.insert(0, ("As last saved".to_owned(), saved, lineup.clone()));
                }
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
                        .insert(Sweep { knob: settings.knob, values })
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
                bot: settings.bot,
                sweep,
                revision,
            })
        }
    }
}
