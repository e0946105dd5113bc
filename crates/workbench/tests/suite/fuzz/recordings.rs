//! Random play through a game's own calls, which its recording must repeat exactly.

use cardwave_battle::{Content, Decimal, DefinitionKind, Dice, Stream};
use cardwave_host::Game;
use cardwave_host::shapes::{Awaiting, Happening};
use cardwave_workbench::debugger::History;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{ProjectFiles, bundle_text};
use cardwave_workbench::scenario::{Session, run_scenario};
use rayon::prelude::*;
use serde_json::json;

use crate::{in_repository, playable, starter};

fn any_setup(content: &Content, dice: &mut Dice) -> String {
    let has_campaign = content.ids(DefinitionKind::Campaign).next().is_some();
    let is_campaign = has_campaign && dice.below(3) == 0;
    let mut any = |kind| content.ids(kind).nth(dice.below(content.ids(kind).count()));
    let setup = if is_campaign {
        json!({"record": true, "campaign": any(DefinitionKind::Campaign)})
    } else if has_campaign {
        let deck = Vec::from_iter((0..8).map(|_| any(DefinitionKind::Card)).chain([Some("comet_drop"); 2]));
        let potions = [any(DefinitionKind::Potion), any(DefinitionKind::Potion)];
        json!({"record": true, "encounter": any(DefinitionKind::Encounter), "deck": deck, "potions": potions})
    } else {
        json!({"record": true, "encounter": any(DefinitionKind::Encounter)})
    };
    format!("{setup:#}")
}

/// One turn of a game's loop, with whatever it might do at an odd moment.
fn play_a_frame(game: &mut Game, dice: &mut Dice) {
    let awaiting = game.run(if dice.below(3) == 0 { dice.below(5) as u64 } else { u64::MAX });
    for event in game.events(None) {
        if let Happening::Cue { gate: Some(gate), .. } = event.what {
            game.hold(&gate);
        }
    }
    game.clear_events();
    let state = game.state(None);
    match (awaiting, state.choice, state.gate) {
        _ if dice.below(15) == 0 => {
            *game = Game::load(&game.battle().content(), &game.save()).expect("a save")
        }
        _ if dice.below(40) == 0 && !state.potions.is_empty() => {
            game.discard_potion(state.potions[0].entity).expect("a potion")
        }
        (_, Some(choice), _) => {
            let mut picks = Vec::from_iter(0..choice.options.unwrap_or_default().len());
            cardwave_runtime::Dice::new(dice.below(100) as u64).shuffle(&mut picks);
            picks.truncate(if choice.can_skip && dice.below(2) == 0 {
                0
            } else {
                choice.fewest.unwrap_or(0) as usize
            });
            game.choose(&picks).expect("a legal answer");
        }
        (Awaiting::Input, ..) => {
            let actions = game.actions();
            if let Some(&action) = actions.get(dice.below(actions.len())) {
                game.act(action).expect("a legal action");
            }
        }
        (_, _, Some(gate)) if dice.below(3) == 0 => game.release(&gate),
        _ => game.tick(Decimal::from_millionths(dice.below(400_000) as i64)),
    }
}

#[test]
fn a_recording_plays_to_the_very_state_that_the_game_had() {
    let samples = ["starter", "duel"].map(|name| {
        let files = ProjectFiles::open(native(), &in_repository("graphs").join(name)).expect("a sample");
        let bundle = bundle_text(files.settings.read.as_ref().expect("settings"), &files.readable());
        (playable(&files), Content::from_bundle(&bundle).expect("content"))
    });
    let recording_of = |seed: u64| {
        let (project, shipped) = &samples[usize::from(seed % 3 == 2)];
        let dice = &mut Dice::new(seed, Stream::Bots);
        let mut game = Game::start(shipped, &any_setup(shipped, dice), seed).expect("a setup");
        for _ in 0..20 + dice.below(200) {
            play_a_frame(&mut game, dice);
        }
        while game.run(u64::MAX) == Awaiting::Steps {}
        // A recording leaves out the time that has passed at a timer which has yet to end.
        game.hold("the end");
        let recording = game.recording().expect("a recording");
        let mut session = Session::new(project.clone());
        let outcome = run_scenario(&mut session, &recording, |_, _| {});
        outcome.unwrap_or_else(|failure| {
            panic!("seed {seed}, line {}: {}\n{recording}", failure.line, failure.error)
        });
        assert!(!session.has_other_content && !recording.contains("restore"), "seed {seed}");
        let history = History::open(project.clone(), Default::default(), &recording).expect("a history");
        for battle in [session.battle(), history.battle()] {
            assert_eq!(battle.map(|it| it.save()), Some(game.battle().save()), "seed {seed}\n{recording}");
        }
        recording
    };
    let all: String = super::seeds(60).into_par_iter().map(recording_of).collect();
    for word in ["\nstep ", "\ntick ", "\nrelease ", "\ndrop ", "\nactivate ", "\nchoose ", "\nuse "] {
        assert!(all.contains(word), "{word}");
    }
}

#[test]
fn after_a_reload_a_recording_starts_there_and_tells_of_other_content() {
    let old = starter();
    let new = Content::from_bundle(&old.bundle().to_ron().replace("base: 6", "base: 9")).expect("content");
    let mut game =
        Game::start(&old, r#"{"enemies": ["dummy"], "deck": ["strike", "strike"], "record": true}"#, 1)
            .unwrap();
    for content in [&old, &new] {
        game.reload(content).unwrap();
        game.run(u64::MAX);
        game.act(game.actions()[0]).unwrap();
        game.run(u64::MAX);
    }
    assert_eq!(game.state(None).units[1].hp, 85);
    let empty = Content::from_bundle("Bundle(format: 1, project: (format: 1), definitions: [])").unwrap();
    let before = game.save();
    assert!(game.reload(&empty).is_err());
    assert_eq!(game.save(), before);

    let recording = game.recording().unwrap();
    for (content, is_other) in [(new, false), (old, true)] {
        let mut session = Session::new(content);
        assert_eq!(run_scenario(&mut session, &recording, |_, _| {}).is_err(), is_other);
        assert_eq!(session.has_other_content, is_other);
    }
}
