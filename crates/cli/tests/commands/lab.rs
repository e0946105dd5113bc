//! Simulations and studies.

use crate::{Desk, STRIKE};

#[test]
fn campaigns_are_simulated_and_played() {
    let desk = Desk::new();
    let line = "sim game --campaign first_road --battles 50";
    let json: serde_json::Value = serde_json::from_str(&desk.run(&format!("{line} --json"), 0)).unwrap();
    assert_eq!(json["battles"], 50);
    assert_eq!(json["win_rate"], json["wins"].as_f64().unwrap() / 50.0);
    assert_eq!(json["campaign"]["fights"][0]["reached"], 50);
    assert!(desk.run(line, 0).contains("HP going in"));
    assert!(desk.run(&format!("{line} --csv"), 0).contains(",relic,ox_heart,Ox Heart,"));
    assert!(desk.pipe("sim game --campaign first_raod", "", 2).1.contains("did you mean \"first_road\""));
    let (out, _) = desk.pipe("play game", "campaign first_road relics=grindstone\n", 0);
    assert!(out.contains("relics: grindstone") && out.contains("carrying: 50 gold"), "{out}");
}

#[test]
fn a_balance_change_is_found_made_and_accepted() {
    let desk = Desk::new();
    assert!(
        desk.run("find game node:draw tag:attack", 0)
            .contains("cards/quick_jab.ron: Quick Jab › Draw (draw)")
    );
    desk.run("find game node:drow", 2);
    let before = desk.read(STRIKE);
    assert!(desk.run("find game strike kind:card value:6 --replace 7", 0).ends_with("changed\n"));
    assert_eq!(desk.read(STRIKE), before.replace("base: 6", "base: 7"));

    desk.write(
        "game/mine.scenario",
        "stage dummy\nadd hand strike\nplay strike\nexpect enemy1 hp 94 # 100 - 6\n",
    );
    desk.run("test game mine.scenario", 1);
    assert!(desk.run("test game mine.scenario --accept", 0).contains("enemy1 hp: 94 → 93"));
    assert!(desk.read("game/mine.scenario").ends_with("expect enemy1 hp 93 # 100 - 6\n"));

    desk.write("game/half.ron", r#"Card(format: 1, id: "half", unfinished: true, graph: ())"#);
    desk.write("game/mine.scenario", "stage dummy\nadd hand half\n");
    assert!(
        desk.run("test game mine.scenario", 0)
            .ends_with("half is unfinished\n0 passed, 0 failed, 1 skipped\n")
    );
}

#[test]
fn the_studies_print_and_record_what_they_find() {
    let desk = Desk::new();
    desk.run("export game -o before.ron", 0);
    assert!(
        desk.run("compare before.ron game --battles 20", 0)
            .starts_with("No difference was found in 20 battles")
    );
    let strike = desk.0.path().join("game/cards/strike.ron");
    desk.write(
        "game/cards/strike.ron",
        &std::fs::read_to_string(strike).unwrap().replace("base: 6", "base: 7"),
    );
    assert!(
        desk.run("compare before.ron game --battles 20 --record changed.scenario", 1).contains("play strike")
    );
    desk.run("test game changed.scenario", 0);
    desk.run("compare before.ron game --battles 20 --record before.ron", 2);
    assert!(desk.run("odds game changed.scenario --battles 2 --csv", 0).contains("play strike"));
    assert!(
        desk.run("rank game --battles 8 --bot random --no-pairs --json", 0).contains(r#""rank_for_cost": 1"#)
    );
    assert!(
        desk.run("tune game --enemies brute --vary strike.damage=4..9 --win-rate 63% --battles 640", 0)
            .contains("strike.damage=8 (now 7)")
    );
    assert!(
        desk.run("sim game --enemies brute --bot search --budget 200 --battles 2", 0).contains("100.00%")
    );
}
