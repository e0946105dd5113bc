//! Drafts, and texts checked against their graphs.

use std::collections::BTreeMap;

use cardwave_battle::authoring::{Card, Definition, Project};
use cardwave_battle::{DefinitionKind, Target};
use cardwave_runtime::Code;
use cardwave_runtime::graph::{Literal, Node, PinRef, Wire};
use cardwave_workbench::editing::Workspace;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::words::{Drafter, compile};

use crate::in_repository;

fn sample(name: &str) -> (Project, Vec<Definition>) {
    let files = ProjectFiles::open(native(), &in_repository(&format!("graphs/{name}"))).expect("a sample");
    (files.settings.read.clone().expect("settings"), files.readable().into_iter().cloned().collect())
}

/// Every draft has been read as a player would, so a change here is one to read again.
#[test]
fn the_samples_drafts_are_as_listed() {
    let mut listed = String::new();
    for name in ["starter", "duel", "imported", "garden"] {
        let (project, definitions) = sample(name);
        let drafter = Drafter::new(&project, &Vec::from_iter(&definitions));
        for definition in
            definitions.iter().filter(|it| it.entity_fields().is_some() && it.kind() != DefinitionKind::Unit)
        {
            let draft = drafter.draft(definition).unwrap_or_default();
            let line = format!("{name} {}: {} | {}", definition.id(), draft.text, draft.upgraded_text);
            listed += line.trim_end_matches([' ', '|']);
            listed.push('\n');
        }
    }
    let path = in_repository("crates/workbench/tests/drafts.txt");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &listed).unwrap();
    }
    assert_eq!(listed, std::fs::read_to_string(path).unwrap().replace('\r', ""), "UPDATE=1 writes it again");
}

/// A card for an enemy. Its nodes are `id=kind` with any settings, and its wires `from>to`.
fn card(text: &str, nodes: &[&str], wires: &str) -> Definition {
    let node = |node: &&str| {
        let (head, set) = node.split_once(' ').unwrap_or((node, ""));
        let (id, kind) = head.split_once('=').expect("a kind");
        format!("{id:?}: (kind: {kind:?}, set: {{{set}}})")
    };
    let wire = |wire: &str| format!("{:?}", wire.split_once('>').expect("two ends"));
    Definition::from_ron(&format!(
        r#"Card(format: 1, id: "trial", text: {text:?}, target: Enemy, graph: (nodes: {{"play": (kind: "on_play"), {}}}, wires: [{}]))"#,
        Vec::from_iter(nodes.iter().map(node)).join(", "),
        Vec::from_iter(wires.split_whitespace().map(wire)).join(", "),
    ))
    .expect("a card")
}

const HIT: &str = r#"hit=damage "amount": 3"#;

#[test]
fn a_draft_merges_what_a_person_would_and_is_never_wrong() {
    let (project, definitions) = sample("starter");
    let drafter = Drafter::new(&project, &Vec::from_iter(&definitions));
    let draft = |nodes: &[&str], wires| drafter.draft(&card("", nodes, wires)).map(|it| it.text);
    assert_eq!(
        draft(&[HIT, r#"again=damage "amount": 3"#], "play.out>hit.in hit.out>again.in").unwrap(),
        "Deal 3 damage twice."
    );
    assert_eq!(
        draft(
            &[HIT, "all=units", "if=gate", "draw=draw"],
            "play.out>hit.in all.units>hit.targets hit.out>if.in hit.fatal>if.allow if.out>draw.in"
        )
        .unwrap(),
        "Deal 3 damage to all enemies. If that kills, draw 1."
    );
    // One pick before the loop would read as a pick for each hit.
    let volley = [HIT, "all=units", "aim=pick", r#"loop=loop "count": 3"#];
    assert_eq!(
        draft(
            &volley,
            "play.out>aim.in all.units>aim.list aim.out>loop.in loop.body>hit.in aim.item>hit.targets"
        ),
        None
    );
    // Block for each enemy would read as block once.
    let sweep = "play.out>each.in all.units>each.collection each.body>hit.in each.element>hit.targets hit.out>guard.in";
    assert_eq!(draft(&[HIT, "all=units", "each=foreach", "guard=gain_block"], sweep), None);
    // "That" would be taken for the second hit.
    let first_kills = "play.out>hit.in hit.out>next.in next.out>if.in hit.fatal>if.allow if.out>draw.in";
    assert_eq!(draft(&[HIT, "next=damage", "if=gate", "draw=draw"], first_kills), None);
    assert_eq!(
        draft(
            &[HIT, "all=units", r#"sap=apply_status "status": "weak""#],
            "play.out>hit.in all.units>hit.targets hit.out>sap.in"
        )
        .unwrap(),
        "Deal 3 damage to all enemies. Apply 1 {status:weak} to the target."
    );
    let copy_theirs = "play.out>copy.in play.target>theirs.of theirs.cards>copy.cards";
    assert!(
        draft(&["theirs=cards_in", "copy=copy_cards"], copy_theirs).unwrap().ends_with("its owner's hand.")
    );
    assert_eq!(draft(&[r#"undo=upgrade "times": -1"#], "play.out>undo.in"), None);
    // A setting that no phrase has words for, and a cycle.
    assert_eq!(draft(&[r#"draw=draw "take": "bottom""#], "play.out>draw.in"), None);
    assert_eq!(draft(&[HIT], "play.out>hit.in hit.out>hit.in"), None);
}

fn mismatches(project: &Project, others: &[Definition], definition: &Definition) -> Option<Vec<String>> {
    let is_other = |it: &&Definition| (it.kind(), it.id()) != (definition.kind(), definition.id());
    let compiled = compile(
        project,
        &Vec::from_iter([definition].into_iter().chain(others.iter().filter(is_other))),
        &[],
    );
    let found = compiled
        .findings
        .into_iter()
        .filter(|it| it.definition == Some(0) && it.problem.code == Code::TextMismatch);
    compiled.content.map(|_| found.map(|it| it.problem.message).collect())
}

#[test]
fn a_mismatch_names_the_fact_and_doubt_is_kept_quiet() {
    let (project, definitions) = sample("starter");
    let found = |text| {
        mismatches(
            &project,
            &definitions,
            &card(text, &[HIT, "draw=draw"], "play.out>hit.in hit.out>draw.in"),
        )
        .unwrap()
        .join("; ")
    };
    assert_eq!(found("Deal 3 damage. Draw 2 cards."), "the text says “draw 2”, and the graph does “draw 1”");
    assert_eq!(found("Deal 3 damage."), "the graph does “draw 1”, and the text does not say so");
    assert!(found("Deal 3 damage to all enemies. Draw a card.").contains("3 damage to all enemies"));
    assert!(found("Deal 3 damage. Draw 1. Exhaust.").contains("no tag \"exhaust\""));
    for text in [
        "Deal 3 damage, then draw a card.",
        "Hits for 3, and draws you a card.",
        "A swift cut.",
        "Zadaj 5 obrażeń.",
        "Deal 3 fire damage and draw 1.",
    ] {
        assert_eq!(found(text), "", "{text}");
    }
    let twice = (&[HIT, r#"loop=loop "count": 2"#][..], "play.out>loop.in loop.body>hit.in");
    let to_all = (&[HIT, "all=units"][..], "play.out>hit.in all.units>hit.targets");
    let two_cards = (&[r#"draw=draw "count": 2"#][..], "play.out>draw.in");
    for (text, (nodes, wires)) in [
        ("Deal 1,000 damage.", (&[r#"hit=damage "amount": 1000"#][..], "play.out>hit.in")),
        ("Draw a card, then draw another.", two_cards),
        ("Draw a pair of cards.", two_cards),
        ("Deal 3 damage. Repeat once.", twice),
        ("Deal 3 damage, then 3 damage again.", twice),
        ("Deal 3x2 damage.", twice),
        ("Two times, deal 3 damage.", twice),
        ("You draw twice as many cards.", (&["drawn=on_drawn", "draw=draw"][..], "drawn.out>draw.in")),
        ("Deal 6 damage randomly split among enemies.", twice),
        ("Deal 3 area damage.", to_all),
        ("Deal 3 damage to the whole enemy team.", to_all),
    ] {
        assert_eq!(mismatches(&project, &definitions, &card(text, nodes, wires)).unwrap(), [""; 0], "{text}");
    }
    for text in ["If you were hit two times, draw 5 cards.", "Twice per turn, draw 5 cards."] {
        let found = mismatches(&project, &definitions, &card(text, two_cards.0, two_cards.1)).unwrap();
        assert_eq!(found, ["the text says “draw 5”, and the graph does “draw 2”"], "{text}");
    }
    let mut silenced = card("Deal 9 damage.", &[HIT], "play.out>hit.in");
    *silenced.unchecked_text_mut() = true;
    assert_eq!(mismatches(&project, &definitions, &silenced).unwrap(), [""; 0]);
}

#[test]
fn a_text_follows_a_rename_and_so_does_its_translation() {
    let mut workspace = Workspace::new(ProjectFiles::starter(native()));
    let vulnerable = workspace.find(DefinitionKind::Status, "vulnerable").unwrap();
    workspace.rename(vulnerable, "exposed", "Exposed").unwrap();
    let mut definitions = Vec::from_iter(workspace.definitions().map(|(_, it)| Definition::clone(it)));
    definitions.push(card(
        "Apply 1 vulnerable.",
        &[r#"open=apply_status "status": "exposed""#],
        "play.out>open.in",
    ));
    let languages = workspace.home().language_files(workspace.store());
    let compiled = compile(&workspace.settings(), &Vec::from_iter(&definitions), &languages);
    let [finding] = &compiled.findings[..] else { panic!("{:?}", compiled.findings) };
    assert!(finding.problem.message.contains("an old name for Exposed"));
    let content = compiled.content.unwrap();
    let text = |language| {
        cardwave_host::printed_cards(&content, Some(r#"["crack"]"#), language).unwrap().remove(0).text
    };
    assert_eq!(text("en"), "Deal 8 damage. Apply 2 Exposed.");
    // The name itself has changed, so it waits for its translator.
    assert_eq!(text("pl"), "Zadaj 8 obrażeń. Nałóż: Exposed 2.");
}

/// Picks by a fixed sequence of numbers.
struct Picker(cardwave_runtime::Dice);

impl Picker {
    fn of<T>(&mut self, mut all: Vec<T>) -> Option<T> {
        (!all.is_empty()).then(|| all.swap_remove(self.0.below(all.len())))
    }

    fn node(&mut self, card: &Card, kinds: &[&str]) -> Option<String> {
        self.of(card
            .graph
            .nodes
            .iter()
            .filter(|(_, it)| kinds.contains(&&*it.kind))
            .map(|(id, _)| id.clone())
            .collect())
    }
}

fn wire(from: (&str, &str), to: (&str, &str)) -> Wire {
    Wire { from: PinRef::new(from.0, from.1), to: PinRef::new(to.0, to.1) }
}

const ACTIONS: [&str; 7] = ["damage", "gain_block", "draw", "heal", "apply_status", "gain_status", "destroy"];

/// Each changes one fact of a card, if the card has such a one.
type Plant = fn(&mut Card, &[&str], &mut Picker) -> Option<()>;

fn figure_in_text(card: &mut Card, _: &[&str], picker: &mut Picker) -> Option<()> {
    let named = card
        .numbers
        .iter()
        .filter(|(_, it)| it.formula.is_empty())
        .map(|(name, it)| (format!("{{{name}}}"), it.base));
    let typed = card
        .text
        .split(|it: char| !it.is_ascii_digit())
        .filter_map(|it| Some((it.to_owned(), it.parse().ok()?)));
    let (written, value) = picker.of(named.chain(typed).filter(|it| card.text.contains(&it.0)).collect())?;
    let at = card.text.match_indices(&written).map(|(at, _)| at).find(|&at| {
        let is_digit = |letter: char| letter.is_ascii_digit();
        !card.text[..at].ends_with(is_digit) && !card.text[at + written.len()..].starts_with(is_digit)
    })?;
    card.text.replace_range(at..at + written.len(), &(value + picker.0.between(1, 3)).to_string());
    Some(())
}

fn figure_in_graph(card: &mut Card, _: &[&str], picker: &mut Picker) -> Option<()> {
    let graph = &mut card.graph;
    let number_of = |wire: &Wire| card.numbers.get(graph.nodes[&wire.from.node].set.get("name")?.as_text()?);
    let wired = graph
        .wires
        .iter()
        .filter_map(|wire| Some((wire.to.clone(), number_of(wire).filter(|it| it.formula.is_empty())?.base)));
    let draws = graph.nodes.iter().filter(|(id, it)| {
        it.kind == "draw"
            && it.set.is_empty()
            && card.text.contains("Draw ")
            && graph.wires.iter().all(|wire| wire.to != PinRef::new(id, "count"))
    });
    let (pin, value) =
        picker.of(wired.chain(draws.map(|(id, _)| (PinRef::new(id, "count"), 1))).collect())?;
    graph.wires.retain(|wire| wire.to != pin);
    graph.nodes[&pin.node].set.insert(pin.port, (value + picker.0.between(1, 3)).into());
    Some(())
}

fn another_status(card: &mut Card, statuses: &[&str], picker: &mut Picker) -> Option<()> {
    let id = picker.node(card, &["apply_status", "gain_status"])?;
    let other = Literal::from(picker.of(statuses.to_vec())?);
    (card.graph.nodes[&id].set.insert("status".to_owned(), other.clone()) != Some(other)).then_some(())
}

fn another_target(card: &mut Card, _: &[&str], picker: &mut Picker) -> Option<()> {
    let id = picker.node(card, &["damage", "apply_status"])?;
    let targets = PinRef::new(&id, "targets");
    let old = card
        .graph
        .wires
        .iter()
        .position(|wire| wire.to == targets)
        .map(|place| card.graph.wires.remove(place));
    if old.is_some_and(|wire| wire.from.port == "units") {
        card.target = Target::Enemy;
    } else {
        card.graph.nodes.insert("planted".to_owned(), Node::new("units"));
        card.graph.wires.push(wire(("planted", "units"), (&id, "targets")));
    }
    Some(())
}

fn keyword(card: &mut Card, _: &[&str], _: &mut Picker) -> Option<()> {
    match card.tags.iter().position(|tag| tag == "exhaust") {
        Some(place) => _ = card.tags.remove(place),
        None => card.tags.push("exhaust".to_owned()),
    }
    Some(())
}

fn one_action_more(card: &mut Card, _: &[&str], picker: &mut Picker) -> Option<()> {
    let id = picker.node(card, &ACTIONS)?;
    let (kind, port) = picker.of(vec![("gain_block", "amount"), ("draw", "count"), ("heal", "amount")])?;
    card.graph.nodes.insert("planted".to_owned(), Node::new(kind).with(port, 4));
    for wire in card.graph.wires.iter_mut().filter(|wire| wire.from == PinRef::new(&id, "out")) {
        wire.from.node = "planted".to_owned();
    }
    card.graph.wires.push(wire((&id, "out"), ("planted", "in")));
    Some(())
}

fn one_action_less(card: &mut Card, _: &[&str], picker: &mut Picker) -> Option<()> {
    let id = picker.node(card, &ACTIONS)?;
    let next =
        card.graph.wires.iter().find(|wire| wire.from == PinRef::new(&id, "out")).map(|wire| wire.to.clone());
    for wire in card.graph.wires.iter_mut().filter(|wire| wire.to == PinRef::new(&id, "in")) {
        wire.to = next.clone().unwrap_or(wire.to.clone());
    }
    card.graph.wires.retain(|wire| wire.from.node != id && wire.to.node != id);
    card.graph.nodes.shift_remove(&id).map(drop)
}

#[test]
fn a_creatures_figures_are_checked_against_its_unit() {
    let (project, definitions) = sample("duel");
    let card = definitions.iter().find_map(|definition| match definition {
        Definition::Card(card) if card.id == "marsh_ghost" => Some(card),
        _ => None,
    });
    let found = |figures: &str| {
        let mut card = card.expect("a card").clone();
        card.text = card.text.replace("1000/1", figures);
        mismatches(&project, &definitions, &Definition::Card(card)).expect("no error").len()
    };
    assert_eq!(["1000/1", "1000/2", "+1000/2"].map(found), [0, 1, 0]);
}

#[test]
fn a_planted_change_of_one_fact_is_caught_nineteen_times_in_twenty() {
    let plants: [(&str, Plant); 7] = [
        ("figure in the text", figure_in_text),
        ("figure in the graph", figure_in_graph),
        ("status", another_status),
        ("target", another_target),
        ("keyword", keyword),
        ("action added", one_action_more),
        ("action dropped", one_action_less),
    ];
    let mut picker = Picker(cardwave_runtime::Dice::new(1));
    let mut tally = BTreeMap::<_, (usize, usize)>::new();
    for name in ["starter", "duel"] {
        let (project, definitions) = sample(name);
        let statuses = Vec::from_iter(
            definitions.iter().filter(|it| it.kind() == DefinitionKind::Status).map(Definition::id),
        );
        for definition in definitions.iter().filter(|it| !it.text().is_empty()) {
            let Definition::Card(card) = definition else { continue };
            for (sort, plant) in plants {
                let mut planted = card.clone();
                let found = plant(&mut planted, &statuses, &mut picker)
                    .and_then(|()| mismatches(&project, &definitions, &Definition::Card(planted.clone())));
                let Some(found) = found else { continue };
                if found.is_empty() {
                    println!("missed in {}: {sort}: {}", card.id, planted.text);
                }
                let (caught, all) = tally.entry(sort).or_default();
                *caught += usize::from(!found.is_empty());
                *all += 1;
            }
        }
    }
    let (caught, all) = tally.values().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    println!("{caught} of {all}: {tally:?}");
    assert!(all > 300 && caught * 20 >= all * 19, "{caught} of {all}");
}
