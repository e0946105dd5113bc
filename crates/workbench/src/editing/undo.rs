use super::document::are_same;
use super::{DocId, Version, Workspace};

/// Steps that can be undone. Older ones are forgotten.
const MOST_STEPS: usize = 2_000;

/// Edits with the same gesture, one after another, are one step: a drag, or the typing of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(pub u64);

/// The other state of each document that a step changed.
#[derive(Debug)]
struct Step {
    label: String,
    versions: Vec<(DocId, Option<Version>)>,
}

#[derive(Debug, Default)]
pub(super) struct Stacks {
    done: std::collections::VecDeque<Step>,
    undone: Vec<Step>,
    open: Option<Gesture>,
}

impl Workspace {
    /// Makes several changes as one step. `None` deletes a document.
    pub(crate) fn commit(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        mut changes: Vec<(DocId, Option<Version>)>,
    ) {
        changes.retain(|(id, version)| !are_same(self.version(*id), version.as_ref()));
        if changes.is_empty() {
            return;
        }
        let continued = self.undo.done.pop_back_if(|_| gesture.is_some() && gesture == self.undo.open);
        let mut step = continued.unwrap_or_else(|| Step { label: label.to_owned(), versions: Vec::new() });
        let earlier = step.versions.len();
        for (id, version) in changes {
            if step.versions[..earlier].iter().all(|(known, _)| *known != id) {
                step.versions.push((id, self.version(id).cloned()));
            }
            self.put(id, version);
        }
        self.undo.done.push_back(step);
        if self.undo.done.len() > MOST_STEPS {
            self.undo.done.pop_front();
        }
        self.undo.undone.clear();
        self.undo.open = gesture;
    }

    pub fn end_gesture(&mut self) {
        self.undo.open = None;
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.undo.done.back().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.undo.undone.last().map(|step| step.label.as_str())
    }

    /// Returns the document that the step was about.
    pub fn undo(&mut self) -> Option<DocId> {
        let mut step = self.undo.done.pop_back()?;
        let about = self.swap(&mut step);
        self.undo.undone.push(step);
        about
    }

    pub fn redo(&mut self) -> Option<DocId> {
        let mut step = self.undo.undone.pop()?;
        let about = self.swap(&mut step);
        self.undo.done.push_back(step);
        about
    }

    fn swap(&mut self, step: &mut Step) -> Option<DocId> {
        self.undo.open = None;
        for (id, version) in &mut step.versions {
            let other = std::mem::replace(version, self.version(*id).cloned());
            self.put(*id, other);
        }
        step.versions.first().map(|(id, _)| *id)
    }
}
