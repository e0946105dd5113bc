use egui::Key;

use crate::driver::{CTRL, Editor};

#[test]
fn a_games_own_nodes_are_wired_edited_and_tried() {
    let catalogue = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../graphs/garden/garden.ron");
    let mut editor = Editor::prepared(egui_kittest::Harness::builder(), |desk| {
        desk.write("game/garden.ron", std::fs::read(catalogue).unwrap());
    });
    editor.key(CTRL, Key::N).enter("Fern");
    let below = editor.rect("Node play").left_bottom() + egui::vec2(0.0, 50.0);
    editor
        .right_click(below)
        .enter("on sown")
        .add_after("on_sown.out", "grow")
        .fill("grow by", "4")
        .fill("Sandbox height", "7");
    editor.add_after("grow.out", "log").drag("Output grow.height", "Input log.value");
    editor.console("add hand fern").click("Node on_sown").click("Raise This Event");
    editor.console("expect log grow by=4, 7").expect("That holds");
}
