//! Random edits to the samples, exported as patches, under saves that were taken at random steps.

use std::sync::Arc;

use cardwave_battle::authoring::{Bundle, Definition};
use cardwave_battle::{Awaiting, Battle, Content, DefinitionKind, Dice, Setup, Stream};
use cardwave_runtime::graph::{Node, Variable};
use cardwave_workbench::editing::{Body, DocId, Patch, PatchError, Rename, Workspace};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::RandomBot;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::endurance::random_setup;
use crate::editing::any_edit_of;
use crate::in_repository;

const SAVES_AN_EDITION: usize = 8;

fn sample(seed: u64) -> Workspace {
    let name = if seed % 3 == 2 { "graphs/duel" } else { "graphs/starter" };
    let mut files = ProjectFiles::open(native(), &in_repository(name)).expect("a sample");
    // The samples' definitions declare their own battle variables, and a project's are renamed in another way.
    if let (1, Ok(settings)) = (seed % 3, &mut files.settings.read) {
        let definitions = files.definitions.iter_mut().filter_map(|file| file.read.as_mut().ok());
        for definition in definitions.filter(|it| !it.battle_variables().is_empty()) {
            settings.battle_variables.append(definition.battle_variables_mut());
            settings.lasting.append(definition.lasting_mut());
        }
    }
    Workspace::new(files)
}

fn bundle_of(workspace: &Workspace) -> Bundle {
    Bundle::new(&workspace.settings(), &Vec::from_iter(workspace.definitions().map(|(_, it)| &**it)))
}

fn content_of(bundle: &Bundle) -> Option<Content> {
    Content::compile(&bundle.project, &Vec::from_iter(&bundle.definitions)).0
}

/// Takes so many steps, inputs and ticks in all.
fn play_on(battle: &mut Battle, steps: usize, dice: &mut Dice) {
    for _ in 0..steps {
        match battle.awaiting() {
            Awaiting::Input if battle.outcome().is_some() => return,
            Awaiting::Input | Awaiting::Choice => {
                assert!(RandomBot::default().act(battle, dice).is_some(), "a legal input was refused");
            }
            Awaiting::Steps => _ = battle.run_steps(1, &mut Vec::new()),
            _ => {
                battle.tick(battle.time_left().unwrap_or_default());
                battle.run_steps(0, &mut Vec::new());
            }
        }
    }
}

fn random_save(content: &Content, dice: &mut Dice) -> String {
    let campaign = content.ids(DefinitionKind::Campaign).next().filter(|_| dice.below(2) == 0);
    let (setup, most_steps) = match campaign {
        Some(id) => (Setup::campaign(content, id).expect("a campaign"), 1_500),
        None => (random_setup(content, dice), 300),
    };
    let mut battle = Battle::start(&setup, dice.below(1_000) as u64).expect("a battle");
    play_on(&mut battle, dice.below(most_steps), dice);
    battle.save()
}

/// The definitions that some save names, with the functions, which any may be inside.
fn in_use(workspace: &Workspace, saves: &[String]) -> Vec<DocId> {
    let is_used = |it: &Definition| {
        it.kind() == DefinitionKind::Function
            || saves.iter().any(|save| save.contains(&format!("{:?}", it.id())))
    };
    workspace.definitions().filter(|(_, it)| is_used(it)).map(|(id, _)| id).collect()
}

fn rename_key<T>(map: &mut IndexMap<String, T>, kind: &'static str, dice: &mut Dice) -> Option<Rename> {
    let place = dice.below(map.len().max(1));
    let new = format!("{}_{}", map.get_index(place)?.0, dice.below(1_000));
    Some(Rename { kind, old: map.replace_index(place, new.clone()).ok()?, new })
}

/// Renames a move, a number or a variable as the editor does.
fn rename_a_part(workspace: &mut Workspace, id: DocId, dice: &mut Dice) -> Option<()> {
    let id = if dice.below(8) == 0 { workspace.settings_id() } else { id };
    let mut body = workspace.version(id)?.body.clone();
    let rename = match &mut body {
        Body::Settings(settings) => {
            rename_key(&mut Arc::make_mut(settings).battle_variables, "variable", dice)
        }
        Body::Definition(definition) => match (dice.below(4), Arc::make_mut(definition)) {
            (2, other) => rename_key(other.battle_variables_mut(), "variable", dice),
            (0, Definition::Unit(unit)) => rename_key(&mut unit.moves, "move", dice),
            (0, Definition::Card(card)) => rename_key(&mut card.numbers, "number", dice),
            (1, other) => rename_key(&mut other.graph_mut().variables, "variable", dice),
            (_, other) => rename_key(other.entity_fields_mut()?.2, "variable", dice),
        },
        _ => None,
    }?;
    let others = workspace.rename_part(id, &mut body, &rename);
    for (id, body) in others.into_iter().chain([(id, body)]) {
        workspace.replace("Rename", None, id, body);
    }
    Some(())
}

/// An edit that changes nothing in play.
fn harmless_edit(workspace: &mut Workspace, id: DocId, dice: &mut Dice) -> Option<()> {
    let mut definition = Definition::clone(workspace.definition(id)?);
    let graph = definition.graph_mut();
    match dice.below(5) {
        0 => _ = graph.nodes.insert(format!("loose_{}", dice.below(1_000)), Node::new("log")),
        1 => {
            let Rename { old, new, .. } = rename_key(&mut graph.nodes, "node", dice)?;
            let ends = graph.wires.iter_mut().flat_map(|wire| [&mut wire.from, &mut wire.to]);
            for end in ends.filter(|end| end.node == old) {
                end.node.clone_from(&new);
            }
            graph.layout = Default::default();
        }
        _ => return rename_a_part(workspace, id, dice),
    }
    workspace.set_definition("Edit", None, id, definition);
    Some(())
}

/// What a text editor can do, which records no former name.
fn edit_by_hand(workspace: &mut Workspace, id: DocId, dice: &mut Dice) -> Option<()> {
    let mut definition = Definition::clone(workspace.definition(id)?);
    if dice.below(4) == 0 {
        *definition.entity_fields_mut()?.2.values_mut().next()? = Variable::Starting("text".into());
    } else {
        let mut names = Vec::from_iter(definition.entity_fields()?.own_variables.keys());
        if let Definition::Unit(unit) = &definition {
            names.extend(unit.moves.keys());
        }
        let name = names.get(dice.below(names.len().max(1)))?;
        definition =
            Definition::from_ron(&definition.to_ron().replace(&format!("{name:?}"), &format!("\"{name}x\"")))
                .ok()?;
    }
    workspace.set_definition("Edit", None, id, definition);
    Some(())
}

/// Makes so many tries, and takes back each that gives the project an error.
fn edit(
    workspace: &mut Workspace,
    saves: &[String],
    tries: usize,
    mut one: impl FnMut(&mut Workspace, &[DocId]),
) {
    for _ in 0..tries {
        let before = bundle_of(workspace);
        one(workspace, &in_use(workspace, saves));
        if bundle_of(workspace) != before && content_of(&bundle_of(workspace)).is_none() {
            while bundle_of(workspace) != before {
                workspace.undo();
            }
        }
    }
}

/// Returns how many saves were loaded, and how many of those the new project alone would have refused.
fn patches_in_a_row(seed: u64) -> [usize; 2] {
    let dice = &mut Dice::new(seed, Stream::Bots);
    let mut workspace = sample(seed);
    let mut released = bundle_of(&workspace);
    let mut saves = Vec::new();
    let mut counts = [0; 2];
    for edition in 1..=3 {
        let content = content_of(&released).expect("content");
        saves.extend((0..SAVES_AN_EDITION).map(|_| random_save(&content, dice)));
        edit(&mut workspace, &saves, 30, |workspace, used| {
            let id = used[dice.below(used.len())];
            _ = match dice.below(6) {
                0 => harmless_edit(workspace, id, dice),
                1 => edit_by_hand(workspace, id, dice),
                _ => any_edit_of(workspace, id, used, [(); 5].map(|()| dice.below(1_000))),
            };
        });
        let plain = bundle_of(&workspace);
        released = match Patch::after(&released, plain.clone()) {
            Ok(patch) => Bundle::from_text(&patch.bundle.to_ron()).expect("a bundle"),
            Err(PatchError::BreaksSaves(causes)) => {
                assert!(
                    causes.iter().all(|cause| cause.message.contains("now holds")),
                    "seed {seed}: {causes:?}"
                );
                break;
            }
            Err(other) => panic!("seed {seed}: {other}"),
        };
        let [content, plain] = [&released, &plain].map(|bundle| {
            Content::from_bundle(&bundle.to_ron()).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
        });
        for place in 0..saves.len() {
            let loaded = Battle::load(&content, &saves[place]);
            let mut battle = loaded.unwrap_or_else(|error| panic!("seed {seed}, edition {edition}: {error}"));
            counts[0] += 1;
            counts[1] += usize::from(Battle::load(&plain, &saves[place]).is_err());
            play_on(&mut battle, dice.below(12), dice);
            saves.push(battle.save());
            play_on(&mut battle, 200, dice);
        }
    }
    counts
}

#[test]
fn every_save_loads_in_every_later_patch_or_the_export_names_the_cause() {
    let counts: Vec<_> = super::seeds(24).into_par_iter().map(patches_in_a_row).collect();
    let [loaded, rescued] = [0, 1].map(|place| counts.iter().map(|it| it[place]).sum::<usize>());
    println!("{loaded} saves loaded, of which {rescued} needed the patch");
    assert!(rescued > 100 && loaded > rescued);
}

fn standing_after(content: &Content, save: &str) -> Result<Vec<[i64; 3]>, String> {
    let mut battle = Battle::load(content, save).map_err(|error| error.to_string())?;
    play_on(&mut battle, 400, &mut Dice::new(1, Stream::Bots));
    Ok(battle.units().map(|unit| [unit.hp(), unit.block(), unit.energy()]).collect())
}

#[test]
fn renames_and_loose_nodes_change_no_save_with_or_without_a_patch() {
    super::seeds(24).into_par_iter().for_each(|seed| {
        let dice = &mut Dice::new(seed, Stream::Bots);
        let mut workspace = sample(seed);
        let released = bundle_of(&workspace);
        let content = content_of(&released).expect("content");
        let saves = Vec::from_iter((0..SAVES_AN_EDITION).map(|_| random_save(&content, dice)));
        edit(&mut workspace, &saves, 40, |workspace, used| {
            _ = harmless_edit(workspace, used[dice.below(used.len())], dice)
        });
        let plain = bundle_of(&workspace);
        let patch = Patch::after(&released, plain.clone()).expect("a patch");
        for (way, bundle) in [("alone", plain), ("as a patch", patch.bundle)] {
            let edited = content_of(&bundle).expect("content");
            for save in &saves {
                assert_eq!(
                    standing_after(&edited, save),
                    standing_after(&content, save),
                    "seed {seed}, {way}"
                );
            }
        }
    });
}
