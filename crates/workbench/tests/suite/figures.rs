//! The starter project against sts_lightspeed, an independent simulator. See docs/simulation.md.

use cardwave_workbench::lab::{Plan, Progress, Report, simulate};
use cardwave_workbench::platform::native;
use cardwave_workbench::scenario::{Lineup, parse_roster};

const BASIC: &str = "strike:5,defend:4,crack";
pub const ENGINE: &str =
    "strike:5,defend:4,crack,stoke,double_cut,quick_jab,brace,ash_guard,purge,cyclone,momentum,echo,haymaker";

/// Deck, enemies; then win rate, mean HP, its deviation, turns and plays.
const ROWS: [(&str, &str, [f64; 5]); 8] = [
    (BASIC, "zealot", [1.0, 67.62, 5.5, 5.084, 13.34]),
    (BASIC, "burrower", [1.0, 64.04, 6.0, 5.426, 14.53]),
    (BASIC, "brute", [0.1884, 3.10, 8.4, 6.227, 17.30]),
    (BASIC, "pylon pylon pylon", [0.1210, 0.93, 3.2, 10.826, 25.71]),
    (ENGINE, "zealot", [1.0, 70.91, 5.7, 4.285, 10.97]),
    (ENGINE, "burrower", [1.0, 66.83, 5.9, 4.201, 10.87]),
    (ENGINE, "brute", [0.7355, 20.58, 18.0, 5.959, 15.84]),
    (ENGINE, "pylon pylon pylon", [0.9979, 36.04, 10.1, 8.483, 20.91]),
];

fn play(deck: &str, enemies: &str, battles: u64, seed: u64, threads: usize) -> Report {
    let lineup = Lineup {
        enemies: enemies.split(' ').map(str::to_owned).collect(),
        deck: parse_roster(deck).ok(),
        ..Lineup::default()
    };
    let setup = lineup.setup(&crate::starter()).expect("a known deck");
    simulate(
        &*native().tasks,
        &Plan { threads: Some(threads), per_card: battles < 2_000, ..Plan::new(setup, battles, seed) },
        &Progress::default(),
    )
    .expect("a battle")
    .remove(0)
}

#[test]
fn all_eight_rows_match() {
    // The tolerances are stated for 200,000 battles. A sixteenth as many has four times the noise.
    let battles = 12_500;
    let slack = 4.0;
    for (deck, enemies, [win_rate, hp, deviation, turns, plays]) in ROWS {
        let report = play(deck, enemies, battles, 1, 2);
        let misses = [
            (report.win_rate - win_rate) / 0.005,
            (report.mean_hp - hp) / (deviation / 100.0 + 0.01),
            (report.mean_turns - turns) / 0.02,
            (report.mean_plays - plays) / 0.06,
        ];
        assert!(misses.iter().all(|miss| miss.abs() <= slack), "{deck} against {enemies}: {report:?}");
    }
}

#[test]
fn threads_make_no_difference() {
    assert_eq!(play(ENGINE, "brute", 1_500, 9, 1), play(ENGINE, "brute", 1_500, 9, 5));
}

#[test]
fn any_battle_can_be_played_again_alone() {
    let alone: f64 = (40..60).map(|seed| play(ENGINE, "brute", 1, seed, 1).mean_hp).sum();
    assert_eq!((play(ENGINE, "brute", 20, 40, 1).mean_hp * 20.0).round(), alone);
}

#[test]
fn a_battle_that_cannot_end_is_counted_apart() {
    let report = play("defend:5", "dummy", 2, 7, 1);
    assert_eq!((report.wins, report.losses, report.unfinished.seeds), (0, 0, vec![7, 8]));
    assert_eq!((report.mean_turns, report.mean_plays), (1_000.0, 3_000.0));
}
