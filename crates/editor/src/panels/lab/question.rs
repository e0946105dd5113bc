//! Everything that the lab's figures depend on, which tells when they are out of date.

use std::sync::Arc;

use cardwave_battle::authoring::{Definition, Project};
use cardwave_workbench::scenario::Lineup;

use super::experiment::{Against, Settings};
use crate::model::Model;

#[derive(Clone)]
pub(super) struct Question {
    pub(super) settings: Settings,
    pub(super) revision: u64,
    pub(super) lineup: Lineup,
    /// The project as it was last saved, if that is what it is compared with. A save changes this, and no revision.
    pub(super) saved: Option<Saved>,
}

#[derive(Clone)]
pub(super) struct Saved {
    pub(super) project: Arc<Project>,
    pub(super) definitions: Vec<Arc<Definition>>,
}

impl Question {
    pub(super) fn new(settings: &Settings, model: &Model) -> Self {
        let workspace = &model.workspace;
        let saved = if settings.against == Against::Saved {
            let definitions = workspace.saved_definitions().cloned().collect();
            Some(Saved { project: workspace.saved_settings(), definitions })
        } else {
            None
        };
        Self {
            settings: settings.clone(),
            revision: workspace.logic_revision(),
            lineup: model.sandbox.lineup.clone(),
            saved,
        }
    }

    /// Whether asking now would be asking the same.
    pub(super) fn is_current(&self, settings: &Settings, model: &Model) -> bool {
        let workspace = &model.workspace;
        let is_still_saved = |saved: &Saved| {
            saved.project == workspace.saved_settings()
                && saved
                    .definitions
                    .iter()
                    .map(Arc::as_ptr)
                    .eq(workspace.saved_definitions().map(Arc::as_ptr))
        };
        self.settings == *settings
            && self.revision == workspace.logic_revision()
            && self.lineup == model.sandbox.lineup
            && self.saved.as_ref().is_none_or(is_still_saved)
    }
}
