use std::path::Path;

use cardwave_example_world::{catalogue, packets, play};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{ProjectFiles, bundle_text};

fn sample() -> (ProjectFiles, String) {
    let files =
        ProjectFiles::open(native(), &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../graphs/garden"))
            .expect("a project");
    let bundle = bundle_text(files.settings.read.as_ref().expect("settings"), &files.readable());
    (files, bundle)
}

#[test]
fn the_sample_has_the_catalogue_that_the_game_writes() {
    let written = catalogue().expect("sound nodes");
    assert!(sample().0.definitions.iter().any(|file| *file.text == written));
}

#[test]
fn the_game_runs_what_the_designer_wired() {
    grows_bean_and_clover(&sample().1);
}

#[test]
fn the_game_runs_the_bundles_of_each_release() {
    grows_bean_and_clover(include_str!("../../workbench/tests/frozen/format-1.1/own-world/bundle.ron"));
    grows_bean_and_clover(include_str!("../../workbench/tests/frozen/format-1/own-world/bundle.ron"));
}

fn grows_bean_and_clover(bundle: &str) {
    // The bean has 1 and the clover adds 1; then rain 3, sun 1, and rain 3 make it ripe. The clover is sold on day 2.
    let story = play(bundle, &["bean", "clover"], 3).expect("a story").join(", ");
    let sown = "plant 1 is 1 tall, plant 1 is 2 tall, plant 2 is 1 tall";
    assert_eq!(
        story,
        format!(
            "{sown}, plant 1 is 5 tall, plant 1 is 6 tall, plant 2 is sold, plant 1 is 9 tall, plant 1 is sold, 10 coins"
        )
    );
}

#[test]
fn a_node_that_the_game_lacks_is_named() {
    let error =
        play(&sample().1.replace("(kind: \"harvest\")", "(kind: \"heal\")"), &[], 0).unwrap_err().to_string();
    assert!(
        error.starts_with("card \"bean\": node \"sell\": there is no kind of node called \"heal\""),
        "{error}"
    );
}

#[test]
fn a_bundle_made_for_other_defaults_is_refused() {
    let error = play(&sample().1.replace("default: 1", "default: 5"), &[], 0).unwrap_err().to_string();
    assert!(error.contains("grow.by had another default"), "{error}");
}

#[test]
fn a_card_rolls_the_games_dice_and_shows_its_numbers_from_either_kind_of_bundle() {
    let ron = sample().1;
    let json = cardwave_battle::authoring::Bundle::from_text(&ron).expect("a bundle").to_json();
    let story = play(&ron, &["thistle"], 30).expect("a story");
    assert_eq!(play(&json, &["thistle"], 30).expect("a story"), story);
    // Each night's save and load would give the same roll every day, if it lost the dice.
    assert!((5..25).contains(&story.len()), "{story:?}");
    assert_eq!(story[0], "plant 1 is 4 tall");
    let packet = "Thistle (summer): Each dawn, has a 50% chance to grow 4.".to_owned();
    assert!(packets(&json).expect("packets").contains(&packet));
}
