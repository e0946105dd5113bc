//! Plays battles with no window, making the moves of the C example: headless BUNDLE SETUP_JSON SEEDS

use std::path::Path;
use std::time::Duration;

use bevy_app::{App, AppExit, ScheduleRunnerPlugin, Startup, TaskPoolPlugin, Update};
use bevy_asset::{AssetPlugin, AssetServer, Handle};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use cardwave_bevy::shapes::to_json;
use cardwave_bevy::{Battle, BattleAwaits, BattleError, BattleEvent, CardBundle, CardwavePlugin, Game};

const CONCEDED_SEED: u64 = 3;
const CONCEDED_MOVE: usize = 2;

#[derive(Resource)]
struct Series {
    file: String,
    /// It keeps the bundle loaded between battles.
    bundle: Handle<CardBundle>,
    setup: String,
    seeds: std::ops::Range<u64>,
}

#[derive(Component)]
struct Player {
    seed: u64,
    moves: usize,
}

fn main() -> Result<AppExit> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [bundle, setup, seeds] = &arguments[..] else {
        return Err("usage: headless BUNDLE SETUP_JSON SEEDS".into());
    };
    let bundle = std::path::absolute(bundle)?;
    let folder = bundle.parent().unwrap_or(Path::new("/")).display().to_string();
    let file = bundle.file_name().unwrap_or_default().display().to_string();
    Ok(App::new()
        .add_plugins((TaskPoolPlugin::default(), ScheduleRunnerPlugin::default(), TimePlugin))
        .add_plugins((AssetPlugin { file_path: folder, ..Default::default() }, CardwavePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(250)))
        .insert_resource(Series {
            file,
            bundle: Handle::default(),
            setup: setup.clone(),
            seeds: 0..seeds.parse()?,
        })
        .add_systems(Startup, |mut series: ResMut<Series>, assets: Res<AssetServer>| {
            series.bundle = assets.load(&series.file)
        })
        .add_systems(Update, (print_events, decide, begin_next).chain())
        .run())
}

fn begin_next(mut commands: Commands, mut series: ResMut<Series>, battles: Query<&Battle>) {
    if !battles.is_empty() {
        return;
    }
    match series.seeds.next() {
        Some(seed) => {
            _ = commands
                .spawn((Battle::new(series.bundle.clone(), &series.setup, seed), Player { seed, moves: 0 }))
        }
        None => _ = commands.write_message(AppExit::Success),
    }
}

fn print_events(mut events: MessageReader<BattleEvent>, mut errors: MessageReader<BattleError>) -> Result {
    println!("{}", to_json(&Vec::from_iter(events.read().map(|message| &message.event))));
    errors.read().next().map_or(Ok(()), |message| Err(message.error.to_string().into()))
}

fn decide(
    mut commands: Commands,
    mut awaits: MessageReader<BattleAwaits>,
    mut battles: Query<(&mut Battle, &mut Player)>,
) -> Result {
    for message in awaits.read() {
        let (mut battle, mut player) = battles.get_mut(message.battle)?;
        let game = battle.game().ok_or("it has not begun")?;
        if game.battle().outcome().is_some() {
            println!("{}\n{}", to_json(&game.state(None)), to_json(&game.battle().carry_over()?));
            commands.entity(message.battle).despawn();
        } else {
            player.make_a_move(game)?;
        }
    }
    Ok(())
}

impl Player {
    fn make_a_move(&mut self, game: &mut Game) -> Result {
        let state = game.state(None);
        let actions = game.actions();
        match state.choice.and_then(|choice| choice.fewest) {
            _ if (self.seed, self.moves) == (CONCEDED_SEED, CONCEDED_MOVE) => game.concede(state.player)?,
            Some(fewest) => game.choose(&Vec::from_iter(0..fewest as usize))?,
            None => game.act(actions[self.moves % (actions.len() - 1).max(1)])?,
        }
        self.moves += 1;
        Ok(())
    }
}
