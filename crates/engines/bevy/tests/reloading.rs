use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_time::TimePlugin;
use cardwave_bevy::{Battle, BattleError, CardwavePlugin};

fn bundle(text: &str) -> String {
    format!(
        r#"Bundle(format: 1, project: (format: 1), definitions: [Card(format: 1, id: "jab", text: "{text}", graph: ())])"#
    )
}

fn update_until(app: &mut App, mut is_done: impl FnMut(&mut World) -> bool) {
    let mut update = |_| {
        app.update();
        std::thread::yield_now();
        is_done(app.world_mut())
    };
    assert!((0..1_000_000).any(&mut update));
}

fn text_in_hand(world: &mut World, battle: Entity) -> Option<String> {
    let state = world.get_mut::<Battle>(battle)?.game()?.state(None);
    Some(state.units[0].zones["hand"].first()?.as_ref()?.text.clone())
}

#[test]
fn a_battle_follows_its_bundle_and_keeps_the_last_good_one() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cards.ron");
    std::fs::write(&file, bundle("Old")).unwrap();
    let mut app = App::new();
    let assets = AssetPlugin { file_path: folder.path().display().to_string(), ..Default::default() };
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, CardwavePlugin));
    let server = app.world().resource::<AssetServer>().clone();
    let setup = r#"{"enemies": ["dummy"], "deck": ["jab"]}"#;
    let battle = app.world_mut().spawn(Battle::new(server.load("cards.ron"), setup, 1)).id();
    update_until(&mut app, |world| text_in_hand(world, battle).as_deref() == Some("Old"));

    std::fs::write(&file, bundle("New")).unwrap();
    server.reload("cards.ron");
    update_until(&mut app, |world| text_in_hand(world, battle).as_deref() == Some("New"));

    std::fs::write(&file, "Bundle(").unwrap();
    server.reload("cards.ron");
    update_until(&mut app, |world| !world.resource::<Messages<BattleError>>().is_empty());
    assert_eq!(text_in_hand(app.world_mut(), battle).as_deref(), Some("New"));
}
