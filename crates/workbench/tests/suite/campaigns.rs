//! Carrying over and campaigns, as a host and the lab meet them.

use cardwave_battle::authoring::{Bundle, Definition};
use cardwave_battle::{Awaiting, Battle, Carried, Content, Loadout, Outcome, Setup, SetupError, Target};
use cardwave_workbench::lab::{self, Bot, Plan, Progress, Report, simulate};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::Lineup;

use crate::{in_repository, playable, starter};

pub fn deck_builder() -> ProjectFiles {
    ProjectFiles::open(native(), &in_repository("crates/workbench/tests/projects/deck_builder"))
        .expect("a project")
}

fn started(content: &Content, loadout: &str) -> Result<Battle, SetupError> {
    let loadout: Loadout = serde_json::from_str(loadout).expect("a loadout");
    let mut battle = Battle::start(Setup::new(content).carry(&loadout)?.add_enemy("dummy")?, 1)?;
    battle.run_unwatched();
    Ok(battle)
}

#[test]
fn a_loadout_comes_out_as_it_went_in() {
    let text = r#"{"hp":53,"max_hp":83,"variables":{"gold":7},"deck":["strike+",{"id":"heirloom","variables":{"notches":6}}],"relics":["ox_heart",{"id":"tally_cord","variables":{"attacks":4}}],"potions":["tonic"]}"#;
    let battle = started(&starter(), text).unwrap();
    assert_eq!(serde_json::to_string(&battle.carry_over().unwrap()).unwrap(), text);
    let player = battle.unit(battle.player()).unwrap();
    assert_eq!([player.hp(), player.max_hp()], [53, 93]);
    let hand = player.zone("hand").unwrap().iter().filter_map(|&card| battle.card(card));
    let mut entries = Vec::from_iter(hand.map(|card| (card.deck_entry(), card.id())));
    entries.sort_unstable();
    assert_eq!(entries, [(Some(0), "strike"), (Some(1), "heirloom")]);
}

#[test]
fn a_wrong_loadout_is_refused_with_its_cause() {
    let content = starter();
    for (text, cause) in [
        (r#"{"relics": ["ox_hart"]}"#, "did you mean \"ox_heart\""),
        (r#"{"variables": {"gld": 1}}"#, "did you mean \"gold\""),
        (r#"{"variables": {"gold": "much"}}"#, "cannot be carried in"),
        (r#"{"deck": [{"id": "strike", "variables": {"gold": 1}}]}"#, "the whole battle's"),
        (r#"{"hp": 90, "max_hp": 80}"#, "max HP is 80"),
        (r#"{"max_hp": 0}"#, "at least 1"),
        (r#"{"stats": {"block": 5}}"#, "each turn"),
    ] {
        let error = started(&content, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    let mut vast = Loadout::default();
    vast.relics = vec![Carried::new("ox_heart"); cardwave_runtime::limits::ENTITIES];
    assert_eq!(Setup::new(&content).carry(&vast).unwrap_err(), SetupError::TooMany);
}

#[test]
fn an_endless_campaign_ends_in_a_fault() {
    let content = Content::from_bundle(
        r#"Bundle(format: 1, project: (format: 1), definitions: [
            Encounter(format: 1, id: "walkover", enemies: ["dummy"], graph: (
                nodes: {"start": (kind: "on_phase"), "win": (kind: "end_battle")}, wires: [("start.out", "win.in")],
            )),
            Campaign(format: 1, id: "for_ever", graph: (
                nodes: {"begin": (kind: "when_campaign_begins"), "again": (kind: "while", set: {"condition": true}),
                    "fight": (kind: "fight", set: {"encounter": ["walkover"]})},
                wires: [("begin.out", "again.in"), ("again.body", "fight.in")],
            )),
        ])"#,
    )
    .unwrap();
    let mut battle = Battle::start(&Setup::campaign(&content, "for_ever").unwrap(), 0).unwrap();
    assert_eq!(battle.run_unwatched(), Awaiting::Input);
    assert_eq!(battle.outcome(), Some(Outcome::Fault));
    assert_eq!(battle.campaign().unwrap().fights, 10_000);
}

#[test]
fn an_upgrade_can_take_a_cards_target_away() {
    for spelling in ["None", "Some(None)"] {
        let text =
            format!(r#"Card(format: 1, id: "it", target: Enemy, upgraded_target: {spelling}, graph: ())"#);
        let card = Definition::from_ron(&text).unwrap();
        assert!(matches!(&card, Definition::Card(it) if it.upgraded_target == Some(Target::None)));
        let bundle = Bundle::new(&cardwave_battle::authoring::Project::new(""), &[&card]);
        for text in [bundle.to_ron(), bundle.to_json()] {
            assert_eq!(Bundle::from_text(&text).unwrap(), bundle);
        }
    }
}

fn simulated(content: &Content, campaign: &str, threads: usize) -> Report {
    let mut plan = Plan::new(Setup::campaign(content, campaign).expect("a campaign"), 600, 0);
    plan.threads = Some(threads);
    simulate(&*native().tasks, &plan, &Progress::default()).expect("reports").remove(0)
}

#[test]
fn the_lab_tells_where_campaigns_end_on_any_number_of_threads() {
    let report = simulated(&starter(), "first_road", 1);
    assert_eq!(report, simulated(&starter(), "first_road", 3));
    assert_eq!([report.faulted.battles, report.unfinished.battles], [0, 0]);
    let fights = report.campaign.unwrap().fights;
    assert_eq!(fights.len(), 8);
    assert_eq!(fights[0].reached, 600);
    assert!(fights.array_windows().all(|[first, next]| next.reached == first.reached - first.ended));
    assert_eq!(fights[7].reached - fights[7].ended, report.wins);
}

#[test]
fn the_lab_credits_the_card_that_wins_the_campaign() {
    let report = simulated(&playable(&deck_builder()), "make_or_break", 2);
    let gains = report.campaign.unwrap().gains;
    assert_eq!(Vec::from_iter(gains.iter().map(|it| (&*it.id, it.win_rate_change))), [("slay", 1.0)]);
    assert_eq!(gains[0].gained, report.wins);
}

#[test]
fn a_simulated_campaign_opens_in_the_debugger() {
    let content = starter();
    for bot in [Bot::Random, Bot::Greedy] {
        let lineup = Lineup {
            campaign: Some("first_road".to_owned()),
            potions: vec!["fire_flask".to_owned()],
            ..Lineup::default()
        };
        let mut battle = Battle::start(&lineup.setup(&content).unwrap(), 0).unwrap();
        lab::Player::new(bot).play_out(&mut battle, 0);
        let history = lab::recorded(&content, &lineup, bot).unwrap();
        assert_eq!(history.battle().unwrap().save(), battle.save());
    }
}

#[test]
fn an_encounter_names_its_player_unless_a_campaign_brings_one() {
    let definitions = r#"
        Unit(format: 1, id: "giant", hp: 200, own_variables: {"scars": 0}, lasting: ["scars"], graph: ()),
        Unit(format: 1, id: "imp", hp: 5, graph: ()),
        Encounter(format: 1, id: "yard", player: "imp", enemies: ["dummy"]),
        Campaign(format: 1, id: "drill", graph: (
            nodes: {"start": (kind: "when_campaign_begins"), "fight": (kind: "fight", set: {"encounter": ["yard"]})},
            wires: [("start.out", "fight.in")],
        ))"#;
    let content = Content::from_bundle(&crate::bundle_of(&[definitions.to_owned()])).unwrap();
    let started = |setup: &Setup| {
        let mut battle = Battle::start(setup, 0).unwrap();
        battle.run_unwatched();
        battle
    };
    let player_of = |battle: &Battle| battle.unit(battle.player()).unwrap().id().to_owned();
    assert_eq!(player_of(&started(&Setup::encounter(&content, "yard").unwrap())), "imp");

    let loadout: Loadout = serde_json::from_str(r#"{"variables": {"scars": 2}}"#).unwrap();
    let mut setup = Setup::campaign(&content, "drill").unwrap();
    let fight = started(setup.set_player("giant").unwrap().carry(&loadout).unwrap());
    assert_eq!(fight.campaign().unwrap().encounter, Some("yard"));
    assert_eq!(player_of(&fight), "giant");
    assert_eq!(fight.carry_over().unwrap().variables, loadout.variables);
}
