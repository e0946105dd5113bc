use cardwave_battle::{Battle, Content, Outcome};
use cardwave_workbench::lab::{
    self, Bot, Ending, Plan, Player, Progress, Report, Sweep, SweepError, Variant, simulate,
};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Lineup, parse_roster};

use crate::figures::ENGINE;

fn lineup(deck: &str, enemy: &str) -> Lineup {
    Lineup { enemies: vec![enemy.to_owned()], deck: parse_roster(deck).ok(), ..Lineup::default() }
}

fn plan(content: &Content, deck: &str, enemy: &str, battles: u64) -> Plan {
    Plan::new(lineup(deck, enemy).setup(content).expect("a known deck"), battles, 1)
}

fn run(plan: &Plan) -> Vec<Report> {
    simulate(&*native().tasks, plan, &Progress::default()).expect("battles")
}

#[test]
fn a_sweep_plays_each_value_on_the_same_seeds() {
    let files = ProjectFiles::starter(native());
    let mut plan = plan(&crate::starter(), "strike:5", "dummy", 10);
    let versions = |text: &str| {
        text.parse::<Sweep>()?.versions(files.settings.read.as_ref().unwrap(), &files.readable())
    };
    let variants = versions("strike.damage=6,10..11").unwrap().into_iter();
    plan.variants.extend(variants.map(|(label, content)| Variant {
        label,
        setup: lineup("strike:5", "dummy").setup(&content).unwrap(),
    }));
    let reports = run(&plan);
    assert_eq!(
        reports.iter().map(|it| (it.mean_plays, it.mean_turns)).collect::<Vec<_>>(),
        [(17.0, 6.0), (17.0, 6.0), (10.0, 4.0), (10.0, 4.0)]
    );
    assert_eq!(reports[1].difference.as_ref().unwrap().mean_hp_interval, [0.0; 2]);
    assert_eq!(
        versions("strike.damge=1").unwrap_err().to_string(),
        "the project has no number called \"strike.damge\"; did you mean \"strike.damage\"?"
    );
    assert_eq!(versions("strike.damage=0..99999999999").unwrap_err(), SweepError::Syntax);
    assert!(matches!(versions("strike.cost=-1"), Err(SweepError::Unplayable { .. })));
}

fn swept(sweep: &str, battles: u64) -> Vec<Report> {
    let files = ProjectFiles::starter(native());
    let mut plan = plan(&crate::starter(), "strike:5", "dummy", battles);
    let sweep: Sweep = sweep.parse().expect("a sweep");
    let settings = files.settings.read.as_ref().expect("the starter's settings");
    for (label, content) in sweep.versions(settings, &files.readable()).expect("a number to sweep") {
        let setup = lineup("strike:5", "dummy").setup(&content).expect("a battle");
        plan.variants.push(Variant { label, setup });
    }
    run(&plan)
}

#[test]
fn energy_and_draw_are_swept() {
    let turns = |sweep| swept(sweep, 2).iter().map(|it| it.mean_turns).collect::<Vec<_>>();
    assert_eq!(turns("player.energy=1,5"), [6.0, 17.0, 4.0]);
    assert_eq!(turns("player.draw=2"), [6.0, 9.0]);
}

#[test]
fn a_sweep_that_changes_no_battle_is_warned_of() {
    assert!(lab::warning(&swept("haymaker.damage=1,2", 5)).is_some());
    let reports = swept("strike.damage=6,10", 5);
    let changed = reports.iter().filter_map(|it| Some(it.difference.as_ref()?.battles_changed));
    assert_eq!(changed.collect::<Vec<_>>(), [0, 5]);
    assert_eq!([lab::warning(&reports), lab::warning(&reports[..1])], [None; 2]);
}

#[test]
fn a_spreadsheet_gets_the_intervals_that_there_are() {
    let cells = |battles| {
        let text = lab::csv(&swept("strike.damage=10", battles));
        let rows: Vec<Vec<_>> = text.lines().map(|line| line.split(',').collect()).collect();
        ["mean_hp_difference", "mean_hp_difference_low", "battles_changed"]
            .map(|name| rows[2][rows[0].iter().position(|&it| it == name).unwrap()].to_owned())
    };
    assert_eq!([cells(3), cells(1)], [["0", "0", "3"], ["0", "", "1"]]);
    assert_eq!(lab::with_margin(2.0, [f64::NEG_INFINITY, f64::INFINITY], 1.0, 1), "+2.0");
}

#[test]
fn a_difference_is_that_of_the_two_reports() {
    let content = crate::starter();
    let mut plan = plan(&crate::starter(), "strike:5,defend:4,crack", "brute", 500);
    plan.variants.push(Variant {
        label: "engine".to_owned(),
        setup: lineup(ENGINE, "brute").setup(&content).unwrap(),
    });
    let [basic, engine] = &run(&plan)[..] else { panic!("two reports") };
    let difference = engine.difference.as_ref().unwrap();
    assert!(
        (difference.win_rate - (engine.win_rate - basic.win_rate)).abs() < 1e-9
            && difference.win_rate_interval[0] > 0.4
    );
    assert_eq!([basic.hp_histogram[&0], basic.turn_histogram.values().sum()], [basic.losses, 500]);
}

#[test]
fn cards_get_their_figures_and_a_name_stays_text_in_a_spreadsheet() {
    let content = crate::host::patched("strike", "name: \"Strike\"", "name: \"=1+1, \\\"x\\\"\"");
    let reports = run(&Plan { per_card: true, ..plan(&content, "strike:5", "dummy", 3) });
    let card = &reports[0].cards[0];
    assert_eq!((card.plays_per_battle, card.played_in, card.damage_per_play), (17.0, 1.0, 100.0 / 17.0));
    assert!(lab::csv(&reports).contains(",strike,\"'=1+1, \"\"x\"\"\",17,1,1,"));
}

#[test]
fn the_greedy_bot_beats_the_random_one_on_any_number_of_threads() {
    let random = plan(&crate::starter(), "strike:5,defend:4,crack", "brute", 60);
    let greedy = run(&Plan { bots: Bot::Greedy.into(), threads: Some(1), ..random.clone() });
    assert_eq!(greedy, run(&Plan { bots: Bot::Greedy.into(), threads: Some(3), ..random.clone() }));
    assert!(greedy[0].win_rate_interval[0] > run(&random)[0].win_rate_interval[1], "{greedy:?}");
}

#[test]
fn a_copy_that_forgets_secrets_is_the_same_whatever_they_were() {
    let (battle, _) = crate::host::played(crate::starter(), &format!("battle brute deck={ENGINE} seed=5"));
    let [mut first, mut second] = [1, 2].map(|secret| {
        let mut copy = battle.clone();
        copy.forget_secrets(battle.player(), secret);
        copy
    });
    let zones = |battle: &Battle| {
        ["hand", "deck"].map(|zone| battle.unit(battle.player()).unwrap().zone(zone).unwrap().to_vec())
    };
    assert!(zones(&first)[0] == zones(&second)[0] && zones(&first)[1] != zones(&second)[1]);
    for copy in [&mut first, &mut second] {
        copy.forget_secrets(battle.player(), 9);
    }
    assert_eq!(first.save(), second.save());
}

#[test]
fn any_battle_opens_as_the_bot_played_it() {
    let duel = crate::playable(&ProjectFiles::open(native(), &crate::in_repository("graphs/duel")).unwrap());
    for (content, lineup) in [(crate::starter(), lineup(ENGINE, "brute")), (duel, Lineup::default())] {
        for (seed, bot) in (0..12).map(|seed| (seed, if seed < 2 { Bot::Greedy } else { Bot::Random })) {
            let mut battle = Battle::start(&lineup.setup(&content).unwrap(), seed).unwrap();
            let played = Player::new(bot).play_out(&mut battle, seed);
            let history = lab::recorded(&content, &Lineup { seed, ..lineup.clone() }, bot).unwrap();
            assert_eq!(
                (history.battle().unwrap().save(), battle.outcome() == Some(Outcome::Win)),
                (battle.save(), played.ending == Ending::Win)
            );
        }
    }
}
