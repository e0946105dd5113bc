use cardwave_battle::{Awaiting, Battle, Content, DefinitionKind, Dice, Stream};
use cardwave_workbench::debugger::{History, Moment};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::SaveFolder;
use cardwave_workbench::scenario::{
    Command, Session, parse_line, pick_of_card, pick_of_option, run_scenario,
};
use proptest::prelude::*;

fn any_input(battle: &Battle, dice: &mut Dice) -> Command {
    if let Some(choice) = battle.choice() {
        return Command::Choose(
            (0..choice.fewest()).filter_map(|place| pick_of_option(battle, place)).collect(),
        );
    }
    let mut cards = Vec::new();
    let mut targets = Vec::new();
    battle.playable(&mut cards);
    let Some(&card) = cards.get(dice.below(cards.len())) else { return Command::End };
    battle.targets(card, &mut targets);
    let target = targets.get(dice.below(targets.len())).map(|&unit| battle.label(unit));
    Command::Play { card: pick_of_card(battle, card).expect("a card in hand"), target }
}

/// A random battle with every card, and its state at each moment.
fn random_history(content: &Content, seed: u64) -> (History, Vec<String>) {
    let mut dice = Dice::new(seed, Stream::Bots);
    let mut history = History::new(content.clone(), SaveFolder::default());
    let encounters: Vec<_> = content.ids(DefinitionKind::Encounter).collect();
    let deck = content.ids(DefinitionKind::Card).collect::<Vec<_>>().join(",");
    let start =
        format!("battle encounter={} deck={deck} seed={seed}", encounters[dice.below(encounters.len())]);
    history.execute(parse_line(&start).expect("a line").expect("a command")).expect("a battle");
    let mut states = vec![String::new()];
    while let Some(battle) = history.battle().filter(|_| states.len() < 400) {
        states.push(battle.save());
        if battle.awaiting() == Awaiting::Input && battle.outcome().is_some() {
            break;
        }
        let input = (!history.is_busy()).then(|| any_input(battle, &mut dice));
        match input {
            Some(input) => history.execute(input).expect("a legal input"),
            None => assert!(history.forward()),
        }
    }
    while history.forward() {}
    (history, states)
}

fn state(history: &History) -> String {
    history.battle().expect("a battle").save()
}

proptest! {
    #![proptest_config(crate::seeded(16))]

    #[test]
    fn back_and_forward_again_is_the_identical_state(seed: u64, jumps in prop::collection::vec((1..400_u64, 0..200_u64), 12)) {
        let (mut history, states) = random_history(&crate::starter(), seed);
        for (from, back) in jumps {
            let from = from.min(states.len() as u64 - 1);
            let to = from.saturating_sub(back).max(1);
            history.seek(Moment(from));
            history.seek(Moment(to));
            prop_assert_eq!(&state(&history), &states[to as usize]);
            for _ in to..from { assert!(history.forward()); }
            prop_assert_eq!(&state(&history), &states[from as usize]);
        }
    }

    #[test]
    fn a_watched_battle_ends_as_an_unwatched_one(seed: u64) {
        let (mut history, _) = random_history(&crate::starter(), seed);
        // As a test, the recording also expects what came of every input.
        let (recording, _) = history.to_scenario("battle", true);
        let mut unwatched = Session::new(crate::starter());
        run_scenario(&mut unwatched, &recording, |_, _| {}).unwrap();
        prop_assert_eq!(unwatched.battle().unwrap().save(), state(&history));
        prop_assert_eq!(state(&History::open(crate::starter(), SaveFolder::default(), &recording).unwrap()), state(&history));
    }
}

fn opened(content: Content, script: &str) -> History {
    History::open(content, SaveFolder::default(), &script.replace("; ", "\n")).expect("a script that runs")
}

#[test]
fn a_replay_stops_at_an_input_that_is_no_longer_legal() {
    let mut history =
        opened(crate::starter(), "stage dummy; add hand strike strike; play strike; play strike");
    let (mut dearer, comparison) =
        history.replayed(crate::host::patched("strike", "cost: 1", "cost: 2"), None);
    let (input, why) = comparison.refused.unwrap();
    assert_eq!((&*input, &*why), ("play strike", "refused: it costs 2 energy, and there is only 1"));
    // The input is not lost: once it is legal again, it is played.
    assert_eq!(state(&dearer.replayed(crate::starter(), None).0), state(&history));
}

#[test]
fn a_heavy_history_thins_its_checkpoints_and_keeps_its_inputs() {
    let files =
        ProjectFiles::open(native(), &crate::in_repository("crates/workbench/tests/projects/flow")).unwrap();
    let mut history = opened(
        crate::playable(&files),
        "battle dummy deck=red:40000; add hand guard_long_loop; stepping on; play guard_long_loop",
    );
    for _ in 0..2_000 {
        assert!(history.forward());
    }
    let early = history.now();
    let early_state = state(&history);
    for _ in 0..8_000 {
        assert!(history.forward());
    }
    let one = history.battle().unwrap().inspect().heap_bytes();
    assert!(
        one * 10_000 / 128 > cardwave_workbench::debugger::MEMORY_CAP,
        "the test must be heavy enough to need thinning"
    );
    assert!(history.checkpoint_bytes() <= cardwave_workbench::debugger::MEMORY_CAP);
    history.seek(early);
    assert_eq!((history.inputs().len(), state(&history)), (3, early_state));
}
