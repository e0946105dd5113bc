//! Bundles, patches and playtests.

use std::process::Command;

use crate::Desk;

#[test]
fn a_patch_is_exported_over_its_release_and_names_what_it_changes() {
    let desk = Desk::new();
    desk.run("export game -o cards.ron", 0);
    desk.pipe("play cards.ron", "stage zealot\nend\nsave old.save\n", 0);
    let zealot = std::fs::read_to_string(desk.0.path().join("game/units/zealot.ron")).unwrap();
    desk.write("game/units/zealot.ron", &zealot.replace("stab", "thrust"));
    let (_, warnings) = desk.pipe("export game -o cards.ron --after cards.ron", "", 0);
    assert!(warnings.contains("has lost its move \"stab\""), "{warnings}");
    desk.pipe("play cards.ron", "load old.save\nend\nexpect player hp 74\n", 0);
    assert!(
        desk.pipe("export game -o new.ron --after old.save", "", 2).1.contains("old.save is not a bundle")
    );
}

#[test]
fn a_folder_gets_the_bundle_and_the_pictures_that_it_names() {
    let desk = Desk::new();
    let picture = include_bytes!("../../../../assets/icon.png");
    std::fs::create_dir(desk.0.path().join("game/pictures")).expect("a folder");
    std::fs::write(desk.0.path().join("game/pictures/wave.png"), picture).expect("a file");
    desk.write("game/cards/a.ron", r#"Card(format: 1, id: "a", art: "pictures/wave.png", graph: ())"#);
    desk.write("game/cards/b.ron", r#"Card(format: 1, id: "b", art: "pictures/lost.png", graph: ())"#);
    let (out, warnings) = desk.pipe("export game -o shipped/", "", 0);
    let shipped = desk.0.path().join("game/art");
    let own = ["cards", "statuses", "units", "relics", "potions"]
        .map(|kind| std::fs::read_dir(shipped.join(kind)).unwrap().count());
    assert!(
        out.contains(&format!("with {} pictures", own.iter().sum::<usize>() + 1))
            && warnings.contains("left out: pictures/lost.png"),
        "{out}{warnings}"
    );
    assert_eq!(std::fs::read(desk.0.path().join("shipped/pictures/wave.png")).expect("a copy"), picture);
    desk.run("export game -o patched/ --after shipped", 0);
    desk.run("check patched/cards.ron", 0);
}

#[test]
fn a_watched_project_is_exported_on_each_save_and_errors_leave_the_last_bundle() {
    let desk = Desk::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_cardwave"));
    command.args("export game -o game/out.ron --watch".split(' ')).current_dir(&desk.0);
    let (reader, writer) = std::io::pipe().expect("a pipe");
    let mut child =
        command.stdout(writer.try_clone().expect("a pipe")).stderr(writer).spawn().expect("the binary");
    drop(command);
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(reader)).map(|line| line.expect("text"));
    let mut await_line = |words: &str| assert!(lines.any(|line| line.contains(words)), "{words}");
    let bundle = || std::fs::read_to_string(desk.0.path().join("game/out.ron")).expect("a bundle");
    await_line("exported");
    desk.write("game/cards/a.ron", r#"Card(format: 1, id: "newcomer", graph: ())"#);
    await_line("exported");
    assert!(bundle().contains("newcomer"));
    desk.write(
        "game/cards/a.ron",
        r#"Card(format: 1, id: "broken", graph: (nodes: {"a": (kind: "nothing")}))"#,
    );
    await_line("is left as it was");
    assert!(bundle().contains("newcomer"));
    child.kill().expect("a running program");
    child.wait().expect("an exit");
}

#[test]
fn a_playtest_is_the_player_with_the_game_beside_it_and_replaces_only_a_playtest() {
    let desk = Desk::new();
    let has = |path: &str| desk.0.path().join(path).is_file();
    assert!(
        desk.pipe("playtest game -o site --player player", "", 2).1.contains("is not the playtest player")
    );

    std::fs::create_dir(desk.0.path().join("player")).unwrap();
    desk.write("player/files.txt", "index.html\n");
    desk.write("player/index.html", "<!doctype html>");
    desk.run("playtest game -o site --player player", 0);
    assert!(has("site/index.html") && has("site/game/art/cards/strike.png"));
    desk.run("check site/game/cards.json", 0);
    desk.run("playtest game -o site --player player", 0);
    desk.run("playtest game -o game --player player", 2);
    assert!(!has("game/index.html"));

    desk.write("game/broken.ron", "Card(");
    desk.run("playtest game -o other --player player", 1);
    assert!(!has("other/index.html"));
}
