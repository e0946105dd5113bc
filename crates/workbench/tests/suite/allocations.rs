use cardwave_battle::{Battle, DefinitionKind};
use cardwave_workbench::scenario::{Lineup, parse_roster};
use cardwave_workbench::sim::Player;

/// Every card of the starter, against every encounter.
#[test]
fn a_warmed_up_battle_does_not_allocate() {
    let content = crate::starter();
    let every_card = content.ids(DefinitionKind::Card).collect::<Vec<_>>().join(",");
    for encounter in content.ids(DefinitionKind::Encounter) {
        for deck in [crate::figures::ENGINE, &every_card] {
            let lineup = Lineup {
                encounter: Some(encounter.to_owned()),
                deck: parse_roster(deck).ok(),
                ..Lineup::default()
            };
            let setup = lineup.setup(&content).unwrap();
            let (mut battle, mut bot) = (Battle::start(&setup, 0).unwrap(), Player::default());
            let mut play = || {
                for seed in 0..50 {
                    battle.restart(&setup, seed).unwrap();
                    bot.play_out(&mut battle, seed);
                }
            };
            assert!(allocation_counter::measure(&mut play).count_total > 0);
            // Buffers change hands, so it takes a few rounds until each has grown for its largest job.
            (0..4).for_each(|_| play());
            assert_eq!(allocation_counter::measure(play).count_total, 0, "{deck} in {encounter}");
        }
    }
}
