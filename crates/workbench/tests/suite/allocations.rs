use cardwave_battle::{Awaiting, Battle, Content, DefinitionKind, Dice, Setup, Stream};
use cardwave_workbench::lab::Player;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::RandomBot;
use cardwave_workbench::scenario::{Lineup, parse_roster};

/// The allocations of `work`, once it has been done a few times.
fn warmed_up(mut work: impl FnMut()) -> u64 {
    // Buffers change hands, so it takes a few rounds until each has grown for its largest job.
    for _ in 0..5 {
        work();
    }
    allocation_counter::measure(work).count_total
}

fn project(path: &str) -> (ProjectFiles, Content) {
    let files = ProjectFiles::open(native(), &crate::in_repository(path)).expect("a project");
    let content = crate::playable(&files);
    (files, content)
}

/// Every card of each sample, and each encounter's own deck, against every encounter.
#[test]
fn a_warmed_up_battle_does_not_allocate() {
    for path in ["graphs/starter", "graphs/duel", "graphs/imported"] {
        let (_, content) = project(path);
        let every_card =
            parse_roster(&content.ids(DefinitionKind::Card).collect::<Vec<_>>().join(",")).unwrap();
        let engine = (path == "graphs/starter").then(|| parse_roster(crate::figures::ENGINE).unwrap());
        for encounter in content.ids(DefinitionKind::Encounter) {
            for deck in [engine.clone(), Some(every_card.clone())] {
                let lineup = Lineup { encounter: Some(encounter.to_owned()), deck, ..Lineup::default() };
                let setup = lineup.setup(&content).unwrap();
                let mut battle = Battle::start(&setup, 0).unwrap();
                let mut bot = Player::default();
                let mut play = || {
                    for seed in 0..50 {
                        battle.restart(&setup, seed).unwrap();
                        bot.play_out(&mut battle, seed);
                    }
                };
                assert!(allocation_counter::measure(&mut play).count_total > 0);
                assert_eq!(warmed_up(play), 0, "{lineup:?} of {path}");
            }
        }
    }
}

/// Gives a battle some random inputs, and shows it to `look` before each.
fn play_some(battle: &mut Battle, bot: &mut RandomBot, inputs: usize, mut look: impl FnMut(&Battle)) {
    let mut dice = Dice::new(1, Stream::Bots);
    for _ in 0..inputs {
        let awaiting = battle.run_unwatched();
        look(battle);
        match awaiting {
            _ if battle.outcome().is_some() || battle.faults() > 0 => return,
            Awaiting::Input | Awaiting::Choice => assert!(bot.act(battle, &mut dice).is_some()),
            _ => battle.tick(battle.time_left().unwrap_or_default()),
        }
    }
}

/// The test projects use every node. Only building a text, and naming the nodes of a fault, may allocate.
#[test]
fn no_node_allocates() {
    let mut tried = 0;
    let mut allocating = Vec::new();
    for name in ["abilities", "battle", "flow"] {
        let (files, content) = project(&format!("crates/workbench/tests/projects/{name}"));
        let builds_text = |id: &str| {
            let graphs = |id: &str| Vec::from_iter(files.readable().into_iter().filter(|it| it.id() == id));
            let own: Vec<_> = graphs(id).into_iter().flat_map(|it| it.graph().nodes.values()).collect();
            let called = own.iter().filter_map(|node| node.set.get("function")?.as_text()).flat_map(graphs);
            called
                .flat_map(|it| it.graph().nodes.values())
                .chain(own.clone())
                .any(|node| node.kind == "join_text")
        };
        // Its thousand paused paths swap buffers in each wave, so they take as many waves to warm up.
        let is_fit = |id: &&str| !builds_text(id) && *id != "guard_many_paths";
        let cards: Vec<_> = content.ids(DefinitionKind::Card).filter(is_fit).collect();
        for deck in cards.windows(3) {
            let mut setup = Setup::new(&content);
            setup.add_enemy("dummy").unwrap().add_enemy("dummy").unwrap().add_ally("dummy").unwrap();
            for card in deck.iter() {
                setup.add_cards(card, 3).unwrap();
            }
            let mut battle = Battle::start(&setup, 1).unwrap();
            let mut bot = RandomBot::default();
            play_some(&mut battle, &mut bot, 30, |_| {});
            if battle.faults() == 0 {
                let count = warmed_up(|| {
                    battle.restart(&setup, 1).unwrap();
                    play_some(&mut battle, &mut bot, 30, |_| {});
                });
                allocating.extend((count > 0).then(|| format!("{name}: {deck:?}: {count}")));
                tried += 1;
            }
        }
    }
    assert!(allocating.is_empty(), "{allocating:#?}");
    assert!(tried > 500, "only {tried} decks were played without a fault");
}

/// What a bot that looks ahead does, in the middle of chains too.
#[test]
fn copying_into_a_warmed_up_battle_does_not_allocate() {
    for path in ["graphs/starter", "graphs/duel"] {
        let (_, content) = project(path);
        for encounter in content.ids(DefinitionKind::Encounter) {
            let setup = Setup::encounter(&content, encounter).unwrap();
            let mut battle = Battle::start(&setup, 0).unwrap();
            let mut bot = RandomBot::default();
            let mut copy = battle.clone();
            let count = warmed_up(|| {
                for seed in 0..5 {
                    battle.restart(&setup, seed).unwrap();
                    play_some(&mut battle, &mut bot, 200, |battle| copy.clone_from(battle));
                }
            });
            assert_eq!(count, 0, "{encounter} of {path}");
        }
    }
}
