//! Random selections of every graph in the repository, played before and after Collapse to Function.

use cardwave_battle::authoring::Definition;
use cardwave_battle::{Awaiting, Battle, Content, DefinitionKind, Dice, Event, Setup, Stream};
use cardwave_runtime::Graph;
use cardwave_workbench::editing::{Body, Workspace};
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::RandomBot;
use cardwave_workbench::scenario::SaveFolder;
use cardwave_workbench::scenario::{Session, describe_event, run_scenario};
use rayon::prelude::*;

const MOST_INPUTS: usize = 40;
const BATTLES: u64 = 4;

/// Up to eight nodes that wires join, leaving out any that start a run.
fn random_selection(graph: &Graph, dice: &mut Dice) -> Vec<String> {
    let is_trigger = |id: &String| graph.nodes[id].kind.starts_with("on_");
    let mut selection = Vec::new();
    let mut candidates: Vec<_> = graph.nodes.keys().cloned().collect();
    for _ in 0..1 + dice.below(8) {
        candidates.retain(|id| !selection.contains(id) && !is_trigger(id));
        if candidates.is_empty() {
            break;
        }
        selection.push(candidates[dice.below(candidates.len())].clone());
        let touching = graph.wires.iter().map(|wire| [&wire.from.node, &wire.to.node]);
        candidates = touching
            .filter(|ends| ends.iter().any(|&id| selection.contains(id)))
            .flatten()
            .cloned()
            .collect();
    }
    selection
}

fn compile(workspace: &Workspace) -> Content {
    let definitions: Vec<_> = workspace.definitions().map(|(_, definition)| &**definition).collect();
    let languages = workspace.home().language_files(workspace.store());
    let compiled = cardwave_workbench::words::compile(&workspace.settings(), &definitions, &languages);
    compiled.content.unwrap_or_else(|| panic!("{:?}", compiled.findings))
}

/// What players see of some events. A fault names nodes and counts steps, which a call changes.
fn describe(battle: &Battle, events: &[Event], story: &mut Vec<String>) {
    story.extend(events.iter().filter_map(|event| match event {
        Event::Fault(_) => Some("a fault".to_owned()),
        _ => describe_event(battle, event),
    }));
}

fn story_of_scenario(content: &Content, scenario: &str) -> Vec<String> {
    let mut session = Session::for_test(content.clone(), SaveFolder::default());
    let mut story = Vec::new();
    let outcome = run_scenario(&mut session, scenario, |_, session| {
        if let Some(battle) = session.battle() {
            describe(battle, &session.events, &mut story);
        }
    });
    story.extend(outcome.err().map(|failure| format!("line {} fails", failure.line)));
    story
}

/// A random battle in which the definition takes part, if it is a card or a unit.
fn story_of_battle(content: &Content, definition: &Definition, seed: u64) -> Vec<String> {
    let mut dice = Dice::new(seed, Stream::Bots);
    let mut any = |kind| content.ids(kind).nth(dice.below(content.ids(kind).count().max(1)));
    let mut setup = match (definition.kind(), any(DefinitionKind::Encounter)) {
        (DefinitionKind::Unit, _) => Setup::new(content).add_enemy(definition.id()).cloned(),
        (_, Some(encounter)) => Setup::encounter(content, encounter),
        (_, None) => Setup::new(content).add_enemy("dummy").cloned(),
    }
    .expect("a setup");
    if definition.kind() == DefinitionKind::Card {
        setup.add_cards(definition.id(), 6).expect("a card");
    }
    let mut battle = Battle::start(&setup, seed).expect("a battle");
    let mut events = Vec::new();
    for _ in 0..MOST_INPUTS {
        match battle.run_steps(u64::MAX, &mut events) {
            Awaiting::Input if battle.outcome().is_some() => break,
            Awaiting::Input | Awaiting::Choice => _ = RandomBot::default().act(&mut battle, &mut dice),
            _ => battle.tick(battle.time_left().unwrap_or_default()),
        }
    }
    let mut story = Vec::new();
    describe(&battle, &events, &mut story);
    story
}

/// Whether the selection was collapsed, or else how it then played differently.
fn collapse_at_random(files: &ProjectFiles, before: &Content, seed: u64) -> Result<bool, String> {
    let mut dice = Dice::new(seed, Stream::Bots);
    let mut workspace = Workspace::new(files.clone());
    let graphs: Vec<_> = workspace.definitions().filter(|(_, it)| it.graph().nodes.len() > 1).collect();
    let (id, definition) = graphs[dice.below(graphs.len())];
    let definition = definition.clone();
    let selection = random_selection(definition.graph(), &mut dice);
    if workspace.collapse(id, &selection, "Collapsed").is_err() {
        return Ok(false);
    }
    let after = compile(&workspace);
    let compare = |old: Vec<String>, new: Vec<String>| {
        // How far an endless wave gets depends on its count of steps.
        let is_fault = |line: &String| line == "a fault";
        if old == new || (old.iter().any(is_fault) && new.iter().any(is_fault)) {
            return Ok(());
        }
        let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        Err(format!(
            "seed {seed}: {} {selection:?}: {:?} became {:?}",
            definition.id(),
            old.get(same),
            new.get(same)
        ))
    };
    let is_played_directly = definition.kind() == DefinitionKind::Card;
    for (_, version) in workspace.documents() {
        let Body::Scenario(text) = &version.body else { continue };
        let counts_steps = text.lines().any(|line| line.starts_with("stepping on"));
        if !counts_steps
            && (text.contains(definition.id()) || (!is_played_directly && !text.contains("expect faults")))
        {
            compare(story_of_scenario(before, text), story_of_scenario(&after, text))?;
        }
    }
    // The test projects have endless cards and rules, which only their scenarios use with care.
    let is_sample = files.home.folder().is_some_and(|folder| folder.iter().any(|part| part == "graphs"));
    for seed in (seed..seed + BATTLES).filter(|_| is_sample) {
        compare(story_of_battle(before, &definition, seed), story_of_battle(&after, &definition, seed))?;
    }
    Ok(true)
}

#[test]
fn a_collapsed_selection_plays_as_it_did() {
    let mut projects = crate::scenarios::projects();
    projects.retain(|files| files.definitions.len() > 10);
    projects.sort_by_key(|files| files.home.folder().map(ToOwned::to_owned));
    let contents: Vec<_> = projects.iter().map(crate::playable).collect();
    let outcome = |seed: u64| {
        let project = seed as usize % projects.len();
        collapse_at_random(&projects[project], &contents[project], seed)
    };
    let outcomes: Vec<_> = super::seeds(600).into_par_iter().map(outcome).collect();
    let changed: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).collect();
    assert!(changed.is_empty(), "{changed:#?}");
    let collapsed = outcomes.iter().filter(|outcome| **outcome == Ok(true)).count();
    println!("{collapsed} of {} selections collapsed", outcomes.len());
    assert!(2 * collapsed > outcomes.len(), "only {collapsed} selections were not refused");
}
