//! Pasting text into a graph: copied nodes, or lines of Card Actions.

use cardwave_battle::authoring::Definition;
use cardwave_runtime::limits;

use super::card::fragment;
use crate::editing::{DocId, Point, Refused, Workspace, read_nodes};

/// Returns the nodes that were added, with their top left corner at `at`.
pub fn paste(workspace: &mut Workspace, id: DocId, text: &str, at: Point) -> Result<Vec<String>, Refused> {
    let unreadable = || Refused("the clipboard holds neither nodes nor Card Actions".to_owned());
    if text.len() > limits::FILE_BYTES {
        return Err(unreadable());
    }
    let settings = workspace.settings();
    let all: Vec<_> = workspace.definitions().map(|(_, definition)| definition.clone()).collect();
    let all: Vec<_> = all.iter().map(|definition| &**definition).collect();
    let read = |host: &mut Definition| {
        read_nodes(text).or_else(|| fragment(text, &settings, &all, host)).ok_or_else(unreadable)
    };
    workspace.add_nodes(id, at, read)
}
