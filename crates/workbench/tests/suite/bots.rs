//! The search bot: that it plays well, and repeats.

use cardwave_battle::authoring::Ruling;
use cardwave_battle::{Battle, Content, Move, Search};
use cardwave_workbench::lab::{Bot, Bots, Plan, Progress, Report, best_move, simulate};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Lineup, Session, parse_roster, run_scenario};

use crate::rulings::{changed, duel_rules};

pub const BUDGET: u64 = 1_000;

pub fn duel() -> Content {
    crate::playable(&ProjectFiles::open(native(), &crate::in_repository("graphs/duel")).expect("the duel"))
}

fn report(content: &Content, lineup: &Lineup, bots: Bots, battles: u64, threads: usize) -> Report {
    let plan = Plan {
        bots,
        threads: Some(threads),
        ..Plan::new(lineup.setup(content).expect("a setup"), battles, 1)
    };
    simulate(&*native().tasks, &plan, &Progress::default()).expect("battles").remove(0)
}

fn searching(enemy: Bot) -> Bots {
    Bots { player: Bot::Search, enemy, budget: BUDGET }
}

pub fn after(content: &Content, scenario: &str) -> Battle {
    let mut session = Session::new(content.clone());
    run_scenario(&mut session, scenario, |_, _| {}).unwrap_or_else(|failure| panic!("{failure:?}"));
    session.battle().expect("a battle").clone()
}

#[test]
fn it_keeps_more_hp_than_greedy_on_any_number_of_threads() {
    let content = crate::starter();
    let deck = parse_roster(crate::figures::ENGINE).ok();
    let lineup = Lineup { enemies: vec!["pylon".to_owned(); 3], deck, ..Lineup::default() };
    let search = report(&content, &lineup, searching(Bot::Random), 12, 1);
    assert_eq!(search, report(&content, &lineup, searching(Bot::Random), 12, 3));
    assert!(search.mean_hp > report(&content, &lineup, Bot::Greedy.into(), 12, 1).mean_hp + 4.0);
}

#[test]
fn it_plays_either_side_of_a_duel_and_a_whole_campaign() {
    let content = duel();
    // Going first, a random bot wins about 70 of these.
    assert!(report(&content, &Lineup::default(), searching(Bot::Random), 120, 2).wins >= 100);
    // Going second, a random bot wins one duel in three.
    let second = Bots { player: Bot::Random, enemy: Bot::Search, budget: 3 * BUDGET };
    assert!(report(&content, &Lineup::default(), second, 10, 2).losses >= 8);
    let campaign = Lineup { campaign: Some("first_road".to_owned()), ..Lineup::default() };
    assert!(report(&crate::starter(), &campaign, searching(Bot::Random), 6, 2).wins >= 2);
}

#[test]
fn slices_change_nothing() {
    let battle = after(&crate::starter(), "battle encounter=pylon_line seed=3");
    let mut search = Search::new(&battle, BUDGET).unwrap();
    let mut progress = vec![search.progress()];
    while !search.think(7) {
        progress.push(search.progress());
    }
    assert!(progress.len() > 10 && progress.is_sorted() && search.progress() == 1.0);
    assert_eq!(Some(search.best()), best_move(&battle, BUDGET).as_ref());
}

#[test]
fn it_orders_replacements_so_as_to_live() {
    let content = changed(&duel_rules(), |project| {
        project.rulings.insert(Ruling::PlayersOrderReplacements);
    });
    for (statuses, fender) in [(["rust_spots", "fender"], 1), (["fender", "rust_spots"], 0)] {
        let [first, second] = statuses;
        // Doubled first, the shot deals 4. The other's own shot then wins.
        let scenario = format!(
            "stage leader\nset player hp 3\nset enemy1 hp 4\nstatus enemy1 {first} 1\nstatus enemy1 {second} 1\n\
             add hand snap_shot\nadd enemy1.deck snap_shot snap_shot\nplay snap_shot"
        );
        assert_eq!(best_move(&after(&content, &scenario), BUDGET), Some(Move::Choose(vec![fender])));
    }
}
