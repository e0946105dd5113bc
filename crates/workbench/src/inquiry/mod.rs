//! The lab's long work, as a question and its answers. Both can be sent to a [`Worker`], so that a page never waits.

mod portable;

use std::sync::atomic::Ordering;
use std::time::Duration;

use cardwave_battle::{Content, SetupError};
use serde::{Deserialize, Serialize};

use crate::debugger::History;
use crate::lab::studies::{
    Crew, Effort, Findings, Hunt, NumberRange, OddsStudy, RankStudy, Study, StudyError, TuneStudy,
};
use crate::lab::{self, Bots, Plan, Progress, Report, Simulation, Variant};
use crate::platform::{Tasks, Worker};
use crate::scenario::{CommandError, Lineup};
use crate::versions::{Snapshot, Unplayable, study_changes};

/// How long a simulation plays before it says how far it has come.
const SLICE: Duration = Duration::from_millis(50);

#[derive(Serialize, Deserialize)]
pub enum Inquiry {
    /// Each later source is compared with the first.
    Simulate {
        sources: Vec<Source>,
        effort: Effort,
    },
    /// One battle of a simulation, for the debugger.
    Record {
        source: Source,
        bots: Bots,
    },
    Rank {
        project: Snapshot,
        lineup: Lineup,
        effort: Effort,
        has_pairs: bool,
    },
    Hunt {
        project: Snapshot,
        lineup: Lineup,
    },
    Compare {
        old: Snapshot,
        new: Snapshot,
        effort: Effort,
    },
    Tune {
        project: Snapshot,
        lineup: Lineup,
        ranges: Vec<NumberRange>,
        target: f64,
        effort: Effort,
    },
    Odds {
        history: Box<History>,
        effort: Effort,
    },
}

/// One version of a battle.
#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    pub label: String,
    #[serde(with = "portable::content")]
    pub content: Content,
    pub lineup: Lineup,
}

/// All that is known so far.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub is_last: bool,
    /// From 0 to 1.
    pub progress: f64,
    pub result: Results,
}

#[derive(Serialize, Deserialize)]
pub enum Results {
    Reports(Vec<Report>),
    /// A scenario.
    Recording(String),
    Findings(#[serde(with = "portable::findings")] Findings),
}

#[derive(Debug, thiserror::Error)]
pub enum InquiryError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Study(#[from] StudyError),
    #[error(transparent)]
    Unplayable(#[from] Unplayable),
    #[error(transparent)]
    Command(#[from] CommandError),
    #[error("{0}")]
    Worker(String),
}

/// An inquiry that is being answered.
pub struct Work(Stage);

enum Stage {
    Asked(Option<Box<Inquiry>>),
    Simulating(Simulation, u64),
    Studying(Box<dyn Study>),
    Elsewhere(Box<dyn Worker>),
}

impl Work {
    /// It is quick: the work begins with the first step.
    pub fn new(inquiry: Inquiry, tasks: &dyn Tasks) -> Self {
        match tasks.start_worker(&|| portable::encode(&inquiry)) {
            Some(worker) => Self(Stage::Elsewhere(worker)),
            None => Self(Stage::Asked(Some(inquiry.into()))),
        }
    }

    /// Works for a short while. `None` if there is nothing new to say.
    pub fn step(&mut self, tasks: &dyn Tasks, progress: &Progress) -> Result<Option<Answer>, InquiryError> {
        let answer = match &mut self.0 {
            Stage::Asked(inquiry) => return inquiry.take().map_or(Ok(None), |inquiry| self.begin(*inquiry)),
            Stage::Simulating(simulation, battles) => Answer {
                is_last: simulation.advance(tasks, progress, SLICE)?,
                progress: progress.done.load(Ordering::Relaxed) as f64 / *battles as f64,
                result: Results::Reports(simulation.reports()),
            },
            Stage::Studying(study) => Answer {
                is_last: study.step(Crew { tasks, threads: None }),
                progress: study.progress(),
                result: Results::Findings(study.findings()),
            },
            Stage::Elsewhere(worker) => {
                let Some(message) = worker.listen() else { return Ok(None) };
                let answer = message.and_then(|bytes| portable::decode::<Result<_, String>>(&bytes)?);
                answer.map_err(InquiryError::Worker)?
            }
        };
        Ok(Some(answer))
    }

    fn begin(&mut self, inquiry: Inquiry) -> Result<Option<Answer>, InquiryError> {
        let study: Box<dyn Study> = match inquiry {
            Inquiry::Simulate { sources, effort: Effort { bots, battles, seed } } => {
                let variant =
                    |it: Source| it.lineup.setup(&it.content).map(|setup| Variant { label: it.label, setup });
                let variants = sources.into_iter().map(variant).collect::<Result<_, _>>()?;
                let plan = Plan { variants, battles, seed, threads: None, bots, per_card: true };
                self.0 = Stage::Simulating(Simulation::new(plan), battles);
                return Ok(None);
            }
            Inquiry::Record { source, bots } => {
                let (recording, _) =
                    lab::recorded(&source.content, &source.lineup, bots)?.to_scenario("", false);
                return Ok(Some(Answer {
                    is_last: true,
                    progress: 1.0,
                    result: Results::Recording(recording),
                }));
            }
            Inquiry::Rank { project, lineup, effort, has_pairs } => {
                Box::new(RankStudy::new(&project.playable("edited")?, &lineup, effort, has_pairs)?)
            }
            Inquiry::Hunt { project, lineup } => Box::new(Hunt::new(&project.playable("edited")?, &lineup)?),
            Inquiry::Compare { old, new, effort } => Box::new(study_changes(&old, &new, effort)?),
            Inquiry::Tune { project, lineup, ranges, target, effort } => Box::new(TuneStudy::new(
                project.settings,
                project.definitions,
                &lineup,
                ranges,
                target,
                effort,
            )?),
            Inquiry::Odds { history, effort } => Box::new(OddsStudy::new(*history, effort)?),
        };
        self.0 = Stage::Studying(study);
        Ok(None)
    }
}

/// A worker's whole life: it answers the inquiry in a message, and `say`s what it knows as it goes.
pub fn serve(message: &[u8], tasks: &dyn Tasks, mut say: impl FnMut(Vec<u8>)) {
    let mut answer_all = || {
        let inquiry = portable::decode(message).map_err(InquiryError::Worker)?;
        let mut work = Work(Stage::Asked(Some(inquiry)));
        let progress = Progress::default();
        let mut due = Duration::ZERO;
        loop {
            match work.step(tasks, &progress)? {
                Some(answer) if answer.is_last => return Ok(answer),
                Some(answer) if tasks.now() >= due => {
                    say(portable::encode(&Ok::<_, String>(answer)));
                    due = tasks.now() + SLICE;
                }
                _ => {}
            }
        }
    };
    let last = answer_all().map_err(|error: InquiryError| error.to_string());
    say(portable::encode(&last));
}
