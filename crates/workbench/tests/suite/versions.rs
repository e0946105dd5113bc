//! What changed between two versions, and merging.

use std::collections::BTreeSet;
use std::path::Path;

use cardwave_battle::authoring::{Checker, Definition, Project};
use cardwave_runtime::Dice;
use cardwave_runtime::graph::{Node, PinRef, Wire};
use cardwave_workbench::editing::Body;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::versions::{Dispute, Merged, Side, Snapshot, changes, merge, patch_notes};

const BASE: &str = r#"Card(format: 1, id: "jab", name: "Jab", cost: 1, tags: ["attack"], target: Enemy, numbers: {"damage": (base: 6)}, graph: (
    nodes: {"play": (kind: "on_play"), "amount": (kind: "number", set: {"name": "damage"}), "hit": (kind: "damage"), "draw": (kind: "draw")},
    wires: [("play.out", "hit.in"), ("hit.out", "draw.in"), ("amount.value", "hit.amount")],
    layout: (positions: {"play": (0, 0), "hit": (200, 0)}),
))"#;

fn edited(edits: &[(&str, &str)]) -> String {
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    };
    read(&edits.iter().fold(BASE.to_owned(), edit)).to_ron()
}

fn read(text: &str) -> Definition {
    Definition::from_ron(text).unwrap_or_else(|problem| panic!("{problem:?}\n{text}"))
}

fn checker(definition: &Definition) -> Checker {
    Checker::new(&Project::new(""), &[definition])
}

fn merged(base: &str, ours: &str, theirs: &str) -> Merged {
    merge(base, ours, theirs, (&Project::new(""), &[]))
}

const NO_DRAW: [(&str, &str); 2] = [(r#", "draw": (kind: "draw")"#, ""), (r#"("hit.out", "draw.in"), "#, "")];
const THEN_BLOCK: [(&str, &str); 2] = [
    ("nodes: {", r#"nodes: {"more": (kind: "gain_block"), "#),
    ("wires: [", r#"wires: [("draw.out", "more.in"), "#),
];

#[test]
fn changes_are_in_a_designers_words_and_layout_is_none() {
    let notes = |edits: &[(&str, &str)]| {
        let snapshot =
            |text: &str| Snapshot { settings: Project::new("").into(), definitions: vec![read(text).into()] };
        patch_notes(&changes(&checker(&read(BASE)), &snapshot(BASE), &snapshot(&edited(edits))))
    };
    assert_eq!(
        notes(&[("base: 6", "base: 9"), ("cost: 1", "cost: 2")]),
        "Cards\n- Jab: cost 1 → 2\n- Jab: damage 6 → 9\n"
    );
    assert_eq!(
        notes(&[(r#"kind: "draw""#, r#"kind: "draw", set: {"count": 2}"#)]),
        "Cards\n- Jab: Draw count 1 → 2\n"
    );
    assert_eq!(notes(&[(r#""draw": ("#, r#""take": ("#), ("draw.in", "take.in")]), "");
    assert_eq!(notes(&[(r#"["attack"]"#, r#"["attack", "fire"]"#)]), "Cards\n- Jab: tags gain fire\n");
    assert_eq!(notes(&NO_DRAW), "Cards\n- Jab: drops Draw\n");
    assert_eq!(notes(&THEN_BLOCK), "Cards\n- Jab: adds Gain Block\n");
    assert_eq!(notes(&NO_DRAW[1..]), "Cards\n- Jab: after Damage: Draw → nothing\n");
    assert_eq!(
        notes(&[(r#"id: "jab""#, r#"id: "poke", former_ids: ["jab"], notes: "Hm""#), ("(200, 0)", "(5, 5)")]),
        ""
    );
}

#[test]
fn a_project_does_not_differ_from_its_bundle() {
    for files in crate::scenarios::projects() {
        let content = crate::playable(&files);
        let bundle = content.bundle();
        let shipped = Snapshot {
            settings: bundle.project.clone().into(),
            definitions: bundle.definitions.iter().cloned().map(Into::into).collect(),
        };
        let found = changes(
            &Checker::new(&bundle.project, &files.readable()),
            &Snapshot::of(&files).unwrap(),
            &shipped,
        );
        assert_eq!(found, [], "{:?}", files.home);
    }
}

#[test]
fn every_file_of_the_samples_merges_by_its_fields() {
    for sample in ["starter", "duel", "garden"] {
        let files = ProjectFiles::open(native(), &crate::in_repository("graphs").join(sample)).unwrap();
        for base in files.readable() {
            let with = |name: bool, text: bool| {
                let mut edited = base.clone();
                edited.words_mut().0.push_str(if name { "!" } else { "" });
                edited.words_mut().1.push_str(if text { "?" } else { "" });
                edited.to_ron()
            };
            let result = merged(&with(false, false), &with(true, false), &with(false, true));
            assert_eq!(result, Merged { text: with(true, true), has_conflict: false }, "{}", base.id());
        }
    }
}

#[test]
fn layout_and_sets_never_conflict_and_two_new_nodes_with_one_id_are_both_kept() {
    let ours = edited(&[
        THEN_BLOCK[0],
        THEN_BLOCK[1],
        ("(200, 0)", "(1, 1)"),
        (r#"["attack"]"#, r#"["attack", "fire"]"#),
    ]);
    let theirs = edited(&[
        ("nodes: {", r#"nodes: {"more": (kind: "add"), "#),
        ("wires: [", r#"wires: [("more.result", "draw.count"), "#),
        ("(200, 0)", "(2, 2)"),
        (r#"["attack"]"#, r#"["ice"]"#),
    ]);
    let result = merged(&edited(&[]), &ours, &theirs);
    assert!(!result.has_conflict, "{}", result.text);
    for part in
        [r#"("draw.out", "more.in")"#, r#"("more_2.result", "draw.count")"#, "(1, 1)", r#"["fire", "ice"]"#]
    {
        assert!(result.text.contains(part), "{part}: {}", result.text);
    }
}

fn settled(result: &Merged, choices: &[Side]) -> String {
    assert!(result.has_conflict, "{}", result.text);
    let dispute = Dispute::of(&result.text, &checker(&read(BASE))).expect("a dispute");
    assert_eq!(dispute.points.len(), choices.len(), "{:?}", dispute.points);
    dispute.settled(choices).expect("a file").text()
}

#[test]
fn a_conflict_keeps_both_sides_and_all_that_did_merge() {
    let ours = edited(&[("base: 6", "base: 7"), ("cost: 1", "cost: 2"), ("Jab", "Poke")]);
    let theirs = edited(&[("base: 6", "base: 8"), ("cost: 1", "cost: 3"), ("attack", "skill")]);
    let mixed =
        edited(&[("base: 6", "base: 8"), ("cost: 1", "cost: 2"), ("Jab", "Poke"), ("attack", "skill")]);
    assert_eq!(settled(&merged(&edited(&[]), &ours, &theirs), &[Side::Ours, Side::Theirs]), mixed);

    let wired_to_deleted = merged(&edited(&[]), &edited(&NO_DRAW), &edited(&THEN_BLOCK));
    assert!(!settled(&wired_to_deleted, &[Side::Ours]).contains("draw"));
    assert_eq!(
        shape(&read(&settled(&wired_to_deleted, &[Side::Theirs]))),
        shape(&read(&edited(&THEN_BLOCK)))
    );
}

#[test]
fn a_merge_that_would_add_an_error_or_drop_a_comment_is_not_clean() {
    let unread = edited(&[(r#""damage": (base: 6)"#, r#""damage": (base: 6), "spare": (base: 1)"#)]);
    let reading = unread
        .replace(r#"(kind: "draw")"#, r#"(kind: "draw"), "new": (kind: "number", set: {"name": "spare"})"#);
    let result = merged(&unread, &edited(&[("Jab", "Poke")]), &reading.replace("cost: 1", "cost: 2"));
    let ours = settled(&result, &[Side::Ours; 2]);
    assert!(ours.contains("Poke") && ours.contains("cost: 2") && !ours.contains("spare"), "{ours}");

    let commented = |edits: &[(&str, &str)]| format!("// Keep it cheap.\n{}", edited(edits));
    let result =
        merged(&commented(&[]), &commented(&[("Jab", "Poke")]), &commented(&[("base: 6", "base: 7")]));
    assert_eq!(
        result,
        Merged { text: commented(&[("Jab", "Poke"), ("base: 6", "base: 7")]), has_conflict: false }
    );
    let on_one_line = merged(
        &commented(&[]),
        &commented(&[("base: 6", "base: 6, upgrade: 2")]),
        &commented(&[("base: 6", "base: 7")]),
    );
    assert_eq!(
        on_one_line,
        Merged { text: commented(&[("base: 6", "base: 7, upgrade: 2")]), has_conflict: false }
    );
}

#[test]
fn a_merge_keeps_the_order_of_nodes_and_all_that_a_disputed_node_needs() {
    let renamed = [("Jab", "Poke")];
    let result = merged(&edited(&[]), &edited(&renamed), &edited(&THEN_BLOCK));
    assert_eq!(read(&result.text).graph().nodes.get_index_of("more"), Some(0));

    let weaker = edited(&[(r#"kind: "damage""#, r#"kind: "damage", set: {"kind": "plain"}"#)]);
    let mut gutted = read(BASE);
    for id in ["hit", "amount"] {
        Edit::Remove(id.to_owned()).apply(&mut gutted);
    }
    let result = merged(&edited(&[]), &weaker, &gutted.to_ron());
    assert_eq!(shape(&read(&settled(&result, &[Side::Ours; 2]))), shape(&read(&weaker)));

    let placed = |at| edited(&[THEN_BLOCK[0], THEN_BLOCK[1], ("positions: {", at)]);
    let ours = placed(r#"positions: {"more": (1, 1), "#);
    assert_eq!(
        merged(&edited(&[]), &ours, &placed(r#"positions: {"more": (2, 2), "#)),
        Merged { text: ours, has_conflict: false }
    );
}

/// Without the order of its nodes and wires.
fn shape(definition: &Definition) -> Definition {
    let mut plain = definition.clone();
    plain.graph_mut().wires.sort();
    plain.graph_mut().layout = Default::default();
    plain
}

#[derive(Clone, Debug)]
enum Edit {
    Add(String, &'static str),
    Remove(String),
    Set(String, &'static str, i64),
    Wire(Wire),
    Move(String, i32),
}

const ACTIONS: [(&str, &str); 3] = [("damage", "amount"), ("draw", "count"), ("gain_block", "amount")];

impl Edit {
    fn random(definition: &Definition, new_id: String, dice: &mut Dice) -> Self {
        let nodes = &definition.graph().nodes;
        let mut pick = || nodes.get_index(dice.below(nodes.len())).expect("a node");
        let ((id, node), (other_id, other)) = (pick(), pick());
        let input = |node: &Node| ACTIONS.iter().find(|it| it.0 == node.kind).map_or("a", |it| it.1);
        match dice.below(6) {
            0 => Self::Add(new_id, ["damage", "draw", "gain_block", "add", "add"][dice.below(5)]),
            1 if node.kind != "on_play" => Self::Remove(id.clone()),
            2 if node.kind != "on_play" => Self::Set(id.clone(), input(node), dice.between(2, 9)),
            3 | 4 if node.kind == "add" && other.kind != "on_play" && id != other_id => {
                Self::Wire((PinRef::new(id, "result"), PinRef::new(other_id, input(other))).into())
            }
            3 | 4 if node.kind != "add" && input(other) != "a" && id != other_id => {
                Self::Wire((PinRef::new(id, "out"), PinRef::new(other_id, "in")).into())
            }
            _ => Self::Move(id.clone(), dice.between(0, 900) as i32),
        }
    }

    fn apply(&self, definition: &mut Definition) {
        let graph = definition.graph_mut();
        match self {
            Self::Add(id, kind) => _ = graph.nodes.insert(id.clone(), Node::new(kind)),
            Self::Remove(id) => {
                graph.nodes.shift_remove(id);
                graph.layout.positions.shift_remove(id);
                graph.wires.retain(|wire| wire.from.node != *id && wire.to.node != *id);
            }
            Self::Set(id, port, value) => _ = graph.nodes[id].set.insert((*port).to_owned(), (*value).into()),
            Self::Wire(new) => {
                graph.wires.retain(|wire| wire.sole_end() != new.sole_end());
                graph.wires.push(new.clone());
            }
            Self::Move(id, x) => _ = graph.layout.positions.insert(id.clone(), (*x, 0)),
        }
    }

    /// The nodes whose logic it is about.
    fn nodes(&self) -> Vec<&String> {
        match self {
            Self::Add(id, _) | Self::Remove(id) | Self::Set(id, ..) => vec![id],
            Self::Wire(wire) => vec![&wire.from.node, &wire.to.node],
            Self::Move(..) => Vec::new(),
        }
    }
}

fn error_count(definition: &Definition) -> usize {
    checker(definition).check_graph(definition).problems().iter().filter(|it| it.is_error()).count()
}

/// It has no error, as a designer's would not.
fn edited_at_random(
    base: &Definition,
    prefix: &str,
    count: usize,
    dice: &mut Dice,
) -> (Definition, Vec<Edit>) {
    let mut definition = base.clone();
    let mut edits = Vec::new();
    for number in 0..count {
        let edit = Edit::random(&definition, format!("{prefix}{number}"), dice);
        let mut tried = definition.clone();
        edit.apply(&mut tried);
        if error_count(&tried) == 0 {
            definition = tried;
            edits.push(edit);
        }
    }
    (definition, edits)
}

#[test]
fn independent_edits_merge_as_if_both_were_made_and_no_clean_merge_adds_an_error() {
    let seed_card =
        read(r#"Card(format: 1, id: "jab", target: Enemy, graph: (nodes: {"play": (kind: "on_play")}))"#);
    let (mut independent, mut conflicts) = (0, 0);
    for seed in 0..400 {
        let dice = &mut Dice::new(seed);
        let (base, _) = edited_at_random(&seed_card, "n", 50, dice);
        // In every fourth, both give their new nodes the same ids.
        let (ours, our_edits) = edited_at_random(&base, "a", 5, dice);
        let (theirs, their_edits) = edited_at_random(&base, if seed % 4 == 0 { "a" } else { "b" }, 5, dice);
        let result = merged(&base.to_ron(), &ours.to_ron(), &theirs.to_ron());
        let touched = |edits: &[Edit]| BTreeSet::from_iter(edits.iter().flat_map(Edit::nodes).cloned());
        if touched(&our_edits).is_disjoint(&touched(&their_edits)) {
            let mut both = ours.clone();
            their_edits
                .iter()
                .filter(|it| !matches!(it, Edit::Move(..)))
                .for_each(|edit| edit.apply(&mut both));
            let cuts_a_changed_wire = base.graph().wires.iter().any(|wire| {
                let other = |side: &Definition| {
                    side.graph().wires.iter().find(|it| it.sole_end() == wire.sole_end()).cloned()
                };
                let ends = [other(&ours), other(&theirs)];
                ends[0] != ends[1] && !ends.contains(&Some(wire.clone()))
            });
            if error_count(&both) == 0 && !cuts_a_changed_wire {
                independent += 1;
                assert!(!result.has_conflict, "seed {seed}: {our_edits:?} {their_edits:?}\n{}", result.text);
                assert_eq!(shape(&read(&result.text)), shape(&read(&both.to_ron())), "seed {seed}");
            }
        }
        if result.has_conflict {
            conflicts += 1;
            let dispute = Dispute::of(&result.text, &checker(&base)).unwrap_or_else(|| panic!("seed {seed}"));
            assert!(matches!(Body::parse(Path::new("jab.ron"), &result.text), Body::Broken { .. }));
            assert!(
                dispute.settled(&vec![Side::Theirs; dispute.points.len()]).is_some()
                    && !dispute.points.is_empty(),
                "seed {seed}"
            );
        } else {
            assert_eq!(error_count(&read(&result.text)), 0, "seed {seed}\n{}", result.text);
        }
    }
    println!("{independent} independent, {conflicts} conflicts");
    assert!(independent > 80 && conflicts > 30, "{independent} independent, {conflicts} conflicts");
}
