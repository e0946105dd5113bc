//! Two versions, set up for the lab to play side by side.

use cardwave_battle::Content;
use cardwave_battle::authoring::{Checker, Definition};

use super::{Snapshot, changes};
use crate::lab::studies::{ChangeStudy, Effort};

#[derive(Debug, thiserror::Error)]
#[error("the {version} version has errors, which a check of it lists. The first is: {cause}")]
pub struct Unplayable {
    version: &'static str,
    cause: String,
}

fn borrowed(snapshot: &Snapshot) -> Vec<&Definition> {
    snapshot.definitions.iter().map(|it| &**it).collect()
}

impl Snapshot {
    /// `version` is what an error calls it.
    pub fn playable(&self, version: &'static str) -> Result<Content, Unplayable> {
        let compiled = crate::words::compile(&self.settings, &borrowed(self), &[]);
        compiled.trial.ok_or_else(|| {
            let error = compiled.findings.into_iter().find(|it| it.problem.is_error());
            Unplayable { version, cause: error.map(|it| it.problem.message).unwrap_or_default() }
        })
    }
}

pub fn study_changes(old: &Snapshot, new: &Snapshot, effort: Effort) -> Result<ChangeStudy, Unplayable> {
    let versions = [old.playable("old")?, new.playable("new")?];
    let checker = Checker::new(&new.settings, &borrowed(new));
    let mut edited =
        Vec::from_iter(changes(&checker, old, new).into_iter().filter_map(|change| change.subject));
    edited.dedup();
    Ok(ChangeStudy::new(&versions[0], &versions[1], edited, effort))
}
