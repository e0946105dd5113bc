use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::catalog;
use cardwave_runtime::graph::{Node, PinRef, Wire};
use cardwave_workbench::editing::*;
use cardwave_workbench::import::paste;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{ProjectFiles, write_starter};
use proptest::prelude::*;
use tempfile::TempDir;

fn on_disk() -> (TempDir, Workspace) {
    let folder = tempfile::tempdir().expect("a folder");
    write_starter(&*native().store, folder.path()).expect("a copy");
    let workspace = Workspace::new(ProjectFiles::open(native(), folder.path()).expect("a project"));
    (folder, workspace)
}

fn bytes(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files =
        walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|entry| (entry.path().to_owned(), std::fs::read(entry.path()).expect("a file"))).collect()
}

fn card(workspace: &Workspace, id: &str) -> DocId {
    workspace.find(DefinitionKind::Card, id).expect("a card")
}

fn set(node: &str, port: &str, value: i64) -> GraphEdit {
    GraphEdit::Set { node: node.to_owned(), port: port.to_owned(), value: Some(value.into()), settled: true }
}

/// Makes one edit of any kind. It may be refused.
fn any_edit(workspace: &mut Workspace, numbers: [usize; 5]) -> Option<()> {
    let all: Vec<_> = workspace.definitions().map(|(id, _)| id).collect();
    any_edit_of(workspace, all[numbers[1] % 6 * 13 % all.len()], &all, numbers)
}

/// It is to the graph of `id`, or else renames or deletes one of `all`.
pub fn any_edit_of(
    workspace: &mut Workspace,
    id: DocId,
    all: &[DocId],
    [kind, a, b, c, d]: [usize; 5],
) -> Option<()> {
    let analysis = workspace.analysis(id)?;
    let graph = analysis.graph();
    let index = |nth: usize| nth.checked_rem(graph.nodes.len());
    let node = |nth| Some(graph.nodes.get_index(index(nth)?)?.0.clone());
    let pin = |nth, port: usize| {
        let ports = &analysis.checked.shape(index(nth)?)?.ports;
        Some(PinRef::new(&node(nth)?, &ports[port.checked_rem(ports.len())?].name))
    };
    let wire = || graph.wires.get(b.checked_rem(graph.wires.len())?).cloned();
    let at = (c as i32, d as i32);
    let edit = match kind % 16 {
        0 => GraphEdit::Add {
            node: Node::new(&catalog().decls().nth(d % catalog().decls().count())?.id),
            at,
            join: vec![(pin(b, c)?, true)],
        },
        1 => GraphEdit::Remove(vec![node(b)?]),
        2 => GraphEdit::Move(vec![(node(b)?, at)]),
        3 => GraphEdit::Connect(Wire { from: pin(b, c)?, to: pin(d, a)? }),
        4 => GraphEdit::Disconnect(vec![wire()?]),
        5 => set(&node(b)?, &pin(b, c)?.port, d as i64 % 4),
        6 => return paste(workspace, id, &copy_nodes(&analysis, &[node(b)?, node(c)?]), at).ok().map(drop),
        7 => GraphEdit::LayOut,
        8 => GraphEdit::Splice { wire: wire()?, node: node(c)? },
        9 => GraphEdit::Bend { wire: wire()?, through: vec![at] },
        10 => GraphEdit::Comment { index: Some(0), comment: None },
        11 => GraphEdit::RemoveItem { node: node(b)?, port: "cases".to_owned(), index: 0 },
        12 => return workspace.rename(all[b % all.len()], &format!("renamed_{c}"), "Renamed").ok(),
        13 => return workspace.duplicate(id).ok().map(drop),
        14 => return workspace.collapse(id, &[node(b)?, node(c)?], "Part").ok().map(drop),
        _ => {
            workspace.delete(all[b % all.len()]);
            return Some(());
        }
    };
    workspace.edit_graph(id, None, edit).ok().map(drop)
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn undoing_random_edits_gives_the_first_bytes_back(edits in prop::collection::vec([0..999_usize, 0..999, 0..999, 0..999, 0..999], 10..40)) {
        let (folder, mut workspace) = on_disk();
        let first = bytes(folder.path());
        for edit in edits { _ = any_edit(&mut workspace, edit); }
        workspace.save().unwrap();
        let edited = bytes(folder.path());
        prop_assert!(edited != first);

        while workspace.undo().is_some() {}
        workspace.save().unwrap();
        prop_assert!(bytes(folder.path()) == first);
        while workspace.redo().is_some() {}
        workspace.save().unwrap();
        prop_assert!(bytes(folder.path()) == edited);
    }

    #[test]
    fn pasted_nodes_are_fresh_and_never_wired_to_the_originals(nth in 0..60_usize, chosen: u64) {
        let mut workspace = Workspace::new(ProjectFiles::starter(native()));
        let id = workspace.definitions().filter(|(_, it)| !it.graph().nodes.is_empty()).nth(nth).unwrap().0;
        let before = workspace.analysis(id).unwrap();
        let nodes: Vec<_> = (0..).zip(before.graph().nodes.keys()).filter(|(bit, _)| chosen >> bit & 1 == 1).map(|it| it.1.clone()).collect();
        let added = paste(&mut workspace, id, &copy_nodes(&before, &nodes), (0, 0)).unwrap();

        let after = workspace.definition(id).unwrap().graph();
        prop_assert_eq!(after.nodes.len(), before.graph().nodes.len() + nodes.len());
        prop_assert!(added.iter().all(|id| !before.graph().nodes.contains_key(id)));
        let inner = before.graph().wires.iter().filter(|wire| nodes.contains(&wire.from.node) && nodes.contains(&wire.to.node));
        let new = &after.wires[before.graph().wires.len()..];
        prop_assert_eq!(new.len(), inner.count());
        prop_assert!(new.iter().all(|wire| added.contains(&wire.from.node) && added.contains(&wire.to.node)));
    }
}

#[test]
fn after_renaming_everything_every_scenario_still_passes() {
    let (folder, mut workspace) = on_disk();
    let all: Vec<_> = workspace
        .definitions()
        .filter(|(_, it)| it.id() != "player")
        .map(|(id, it)| (id, it.clone()))
        .collect();
    for (id, old) in all {
        workspace.rename(id, &format!("{}_2", old.id()), old.title()).unwrap();
    }
    workspace.save().unwrap();
    let slice = workspace.test_run(crate::playable(&ProjectFiles::open(native(), folder.path()).unwrap()));
    let trial = std::iter::repeat_with(slice).flatten().next().unwrap();
    assert!(trial.passed > 50 && trial.failed.is_empty(), "{:#?}", trial.failed);
}

#[test]
fn a_later_mode_keeps_its_condition_and_that_wires_bends() {
    let project = crate::in_repository("crates/workbench/tests/projects/duel_recipes");
    let mut workspace = Workspace::new(ProjectFiles::open(native(), &project).unwrap());
    let id = card(&workspace, "sound_or_sink");
    let condition = |port| Wire::from((PinRef::new("any", "any"), PinRef::new("modes", port)));
    let edits = [
        GraphEdit::Connect(condition("allow2")),
        GraphEdit::Bend { wire: condition("allow1"), through: vec![(1, 1)] },
        GraphEdit::Bend { wire: condition("allow2"), through: vec![(2, 2)] },
        GraphEdit::RemoveItem { node: "modes".to_owned(), port: "modes".to_owned(), index: 0 },
    ];
    for edit in edits {
        workspace.edit_graph(id, None, edit).unwrap();
    }
    let graph = workspace.definition(id).unwrap().graph();
    let conditions = Vec::from_iter(graph.wires.iter().filter(|wire| wire.from.node == "any").cloned());
    assert_eq!(conditions, [condition("allow1")]);
    assert_eq!(Vec::from_iter(graph.layout.bends.clone()), [("modes.allow1".to_owned(), vec![(2, 2)])]);
}

#[test]
fn a_mode_that_is_removed_takes_its_wires_along() {
    let mut workspace =
        Workspace::new(ProjectFiles::open(native(), &crate::in_repository("graphs/duel")).unwrap());
    let id = card(&workspace, "rig_for_storm");
    let edit = GraphEdit::RemoveItem { node: "modes".to_owned(), port: "modes".to_owned(), index: 0 };
    workspace.edit_graph(id, None, edit).unwrap();
    let wires = &workspace.definition(id).unwrap().graph().wires;
    let of_modes = wires.iter().filter(|wire| wire.from.node == "modes" && !wire.is_flow());
    let ends = Vec::from_iter(of_modes.map(|wire| (&*wire.from.port, &*wire.to.node)));
    assert_eq!(ends, [("mode1", "both"), ("mode1", "to_rest")]);
}

#[test]
fn a_one_value_edit_is_a_one_line_diff_even_with_windows_line_ends() {
    let (folder, mut workspace) = on_disk();
    let path = folder.path().join("cards/defend.ron");
    let before = std::fs::read_to_string(&path).unwrap().replace('\n', "\r\n");
    std::fs::write(&path, &before).unwrap();
    let id = card(&workspace, "defend");
    let node = workspace
        .definition(id)
        .unwrap()
        .graph()
        .nodes
        .iter()
        .find(|it| it.1.kind == "gain_block")
        .unwrap()
        .0
        .clone();
    workspace.edit_graph(id, None, set(&node, "amount", 9)).unwrap();
    workspace.save().unwrap();
    let after = std::fs::read_to_string(&path).unwrap();
    assert_eq!(before.split('\n').zip(after.split('\n')).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn a_node_of_an_unknown_kind_is_saved_untouched() {
    let (folder, mut workspace) = on_disk();
    let path = folder.path().join("cards/odd.ron");
    let foreign = r#"(kind: "teleport", set: {"where": Far(3)}, colour: "red")"#;
    std::fs::write(
        &path,
        format!(r#"Card(format: 1, id: "odd", graph: (nodes: {{"a": {foreign}, "b": (kind: "loop")}}))"#),
    )
    .unwrap();
    assert_eq!(workspace.look_at_disk(), 1);
    workspace.edit_graph(card(&workspace, "odd"), None, set("b", "count", 4)).unwrap();
    workspace.save().unwrap();
    let saved = std::fs::read_to_string(&path).unwrap();
    assert!(saved.contains(foreign) && saved.contains(r#""count": 4"#), "{saved}");
}
