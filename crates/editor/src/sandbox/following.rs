//! Keeping the battle and its breakpoints on the same things when an edit renames or moves them.

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::Definition;
use cardwave_runtime::NodeName;
use cardwave_workbench::debugger::BreakOn;
use cardwave_workbench::editing::{DocId, Workspace, rename_in};
use cardwave_workbench::scenario::Command;

use super::Sandbox;

pub(super) type Definitions = BTreeMap<DocId, Arc<Definition>>;

impl Sandbox {
    /// Call this before new content is set. It compares the definitions, so Undo is followed too.
    pub fn follow_edits(&mut self, workspace: &Workspace) {
        let now: Definitions = workspace.definitions().map(|(id, it)| (id, it.clone())).collect();
        let before = std::mem::take(&mut self.definitions);
        for (document, new) in &now {
            if let Some(old) = before.get(document).filter(|old| old.id() != new.id()) {
                self.rename(new.kind(), old.id(), new.id());
            }
        }
        for breakpoint in self.debugger.breakpoints_mut() {
            if let BreakOn::Node(name) = &mut breakpoint.break_on
                && let Some(home) = home_of(name, &before, &now)
            {
                name.kind = home.kind().as_str().to_owned();
                name.definition = home.id().to_owned();
            }
        }
        self.definitions = now;
    }

    fn rename(&mut self, kind: DefinitionKind, old: &str, new: &str) {
        // Renaming works on commands, so the lineup is wrapped in one.
        let mut start = Command::Battle(self.lineup.clone());
        rename_in(&mut start, kind, old, new);
        if let Command::Battle(lineup) = start {
            self.lineup = lineup;
        }
        if let Some(history) = self.history.as_mut().filter(|_| self.live.is_none()) {
            history.rewrite(|command| rename_in(command, kind, old, new));
        }
        self.replay = None;
    }
}

/// The definition that has a node now: the one that gained it as its own lost it, or else its own.
fn home_of<'a>(name: &NodeName, before: &Definitions, now: &'a Definitions) -> Option<&'a Arc<Definition>> {
    let (own, _) =
        before.iter().find(|(_, it)| it.kind().as_str() == name.kind && it.id() == name.definition)?;
    let has_it =
        |all: &Definitions, id| all.get(id).is_some_and(|it| it.graph().nodes.contains_key(&name.node));
    let has_left = has_it(before, own) && !has_it(now, own);
    if has_left && let Some(heir) = now.keys().find(|id| has_it(now, id) && !has_it(before, id)) {
        return now.get(heir);
    }
    now.get(own)
}
