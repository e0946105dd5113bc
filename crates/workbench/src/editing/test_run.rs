//! Running a workspace's scenarios as they stand, saved or not.

use std::path::PathBuf;

use cardwave_battle::Content;
use cardwave_runtime::NodeName;

use super::{Body, DocId, Workspace};
use crate::debugger::Coverage;
use crate::scenario::{Accepted, Failure, SaveFolder, Session, accept, run_scenario};

use crate::words::{finished, unfinished_in};

#[derive(Debug, Default)]
pub struct TestRun {
    pub passed: usize,
    /// Those that fail, and name something unfinished.
    pub skipped: usize,
    pub failed: Vec<(DocId, Box<Failure>)>,
    /// Those of the failed ones that have new figures.
    pub accepted: std::collections::BTreeMap<DocId, Accepted>,
    pub unreached: Vec<NodeName>,
}

impl Workspace {
    /// The work itself. Each call runs one scenario, and the last gives the results.
    pub fn test_run(&self, content: Content) -> impl FnMut() -> Option<TestRun> + Send + use<> {
        let scenarios = self.documents().filter(|(_, version)| matches!(version.body, Body::Scenario(_)));
        let mut scenarios = Vec::from_iter(scenarios.map(|(id, version)| (id, version.clone()))).into_iter();
        let definitions: Vec<_> = self.definitions().map(|(_, it)| it.clone()).collect();
        let project = self.home.folder().map(PathBuf::from).unwrap_or_default();
        let store = self.platform.store.clone();
        let mut run = TestRun::default();
        let mut coverage = Coverage::default();
        move || {
            let definitions = Vec::from_iter(definitions.iter().map(|it| &**it));
            if let Some((id, version)) = scenarios.next() {
                let saves = SaveFolder::beside(&store, &project.join(&version.path)).fenced(&project);
                let mut session = Session::for_test(content.clone(), saves.clone());
                session.tracing = true;
                session.slicing = crate::scenario::Slicing::StepByStep;
                match run_scenario(&mut session, &version.body.text(), |_, session| coverage.watch(session)) {
                    Ok(()) => run.passed += 1,
                    Err(_) if unfinished_in(&version.body.text(), &definitions).is_some() => run.skipped += 1,
                    Err(failure) => {
                        run.failed.push((id, failure));
                        let accepted =
                            accept(&mut Session::for_test(content.clone(), saves), &version.body.text());
                        run.accepted.extend((!accepted.results.is_empty()).then_some((id, accepted)));
                    }
                }
                return None;
            }
            run.unreached = coverage.unreached(&content, &finished(&definitions));
            Some(std::mem::take(&mut run))
        }
    }
}
