//! Texts, sheets and merges.

use crate::{Desk, STRIKE};

#[test]
fn texts_are_listed_translated_and_taken_from_a_sheet() {
    let desk = Desk::new();
    let listed: serde_json::Value = serde_json::from_str(&desk.run("text game --json", 0)).unwrap();
    let strike = listed.as_array().unwrap().iter().find(|it| it["id"] == "strike").unwrap();
    assert_eq!(
        [&strike["kind"], &strike["text"], &strike["draft"]],
        ["card", "Deal {damage} damage.", "Deal {damage} damage."]
    );

    assert!(desk.run("strings game --language ja", 0).contains("ja.po: 0 translated"));
    assert!(desk.run("check game", 0).contains("warning[missing-translation]"));
    desk.run("strings game --language ../up", 2);

    let path = desk.0.path().join("game/cards/strike.ron");
    let by_hand = format!("// The first card.\n{}", std::fs::read_to_string(&path).unwrap());
    desk.write("game/cards/strike.ron", &by_hand);
    desk.write("cards.csv", "id,name,cost\nstrike,Strike,2\ndefend,Defend,two\n");
    assert!(desk.pipe("table game --from cards.csv", "", 1).1.contains("cell C3"));
    desk.write("cards.csv", "id,name,cost\nstrike,Strike,2\n");
    desk.run("table game --from cards.csv --dry-run", 0);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), by_hand);
    assert_eq!(desk.run("table game --from cards.csv", 0), "Strike: cost 1 → 2\n1 definition changed\n");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), by_hand.replace("cost: 1", "cost: 2"));
}

#[test]
fn git_merges_through_the_driver_and_diff_reads_its_revisions() {
    let desk = Desk::new();
    assert!(desk.git("init -b main"));
    desk.run("merge --set-up game", 0);
    assert!(desk.git("add -A") && desk.git("commit -m base") && desk.git("tag base"));
    let branch = |name: &str, old: &str, new: &str| {
        assert!(desk.git(&format!("checkout -b {name} base")));
        desk.replace(STRIKE, old, new);
        assert!(desk.git("commit -am edit"));
    };
    // These are on one line, which git alone could not merge.
    branch("stronger", "base: 6", "base: 9");
    branch("weaker", "base: 6", "base: 5");
    branch("steeper", "upgrade: 3", "upgrade: 4");
    assert!(desk.git("merge stronger --no-edit"));
    let notes = "Cards\n- Strike: damage 6 → 9\n- Strike: damage upgrade 3 → 4\n";
    for line in ["diff base game", "diff base HEAD", "diff base:game HEAD --project game"] {
        assert_eq!(desk.run(line, 0), notes, "{line}");
    }
    desk.run("export game -o now.ron", 0);
    assert_eq!(desk.run("diff now.ron game", 0), "No changes\n");
    assert!(desk.pipe("diff nowhere game", "", 2).1.contains("nowhere is no folder or file"));

    assert!(!desk.git("merge weaker --no-edit"));
    assert!(
        ["base: 9, upgrade: 4", "base: 5, upgrade: 4", "<<<<<<<"]
            .iter()
            .all(|it| desk.read(STRIKE).contains(it))
    );
    desk.run("check game", 1);
}
