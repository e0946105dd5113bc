//! Cardwave's battles in Bevy. Add [`CardwavePlugin`], and spawn a [`Battle`] with a handle to a [`CardBundle`].

mod bundle;

use std::sync::{Mutex, PoisonError};

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::{AssetApp, AssetEvent, AssetLoadFailedEvent, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use cardwave_host::shapes::{Awaiting, EntityId, Event};
pub use cardwave_host::*;

pub use bundle::CardBundle;

/// It needs Bevy's `AssetPlugin` and `TimePlugin`, which `DefaultPlugins` has.
pub struct CardwavePlugin;

impl Plugin for CardwavePlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<CardBundle>()
            .register_asset_loader(bundle::Loader)
            .add_message::<BattleEvent>()
            .add_message::<BattleAwaits>()
            .add_message::<BattleError>()
            .add_systems(
                PreUpdate,
                (report_failed_bundles, reload_battles, begin_battles, run_battles).chain(),
            );
    }
}

/// A battle or a campaign. It begins once its bundle has loaded, follows that as it reloads, and runs once a frame.
#[derive(Component)]
pub struct Battle {
    /// The unit whose eyes its events are for. With none, nothing is hidden.
    pub viewer: Option<EntityId>,
    /// Stops it from running, as while an animation plays.
    pub is_paused: bool,
    bundle: Handle<CardBundle>,
    origin: Option<Origin>,
    /// A game cannot be read by two threads at once, and a component must allow that.
    game: Option<Mutex<Game>>,
    has_asked: bool,
}

enum Origin {
    Setup { json: String, seed: u64 },
    Save(String),
}

/// Something that has happened in a battle.
#[derive(Message, Clone, Debug)]
pub struct BattleEvent {
    pub battle: Entity,
    pub event: Event,
}

/// A battle has come to need an action or an answer, or is over.
#[derive(Message, Clone, Copy, Debug)]
pub struct BattleAwaits {
    pub battle: Entity,
    pub awaiting: Awaiting,
}

/// A battle could not begin, or has kept its old cards.
#[derive(Message, Debug)]
pub struct BattleError {
    pub battle: Entity,
    pub error: BevyError,
}

impl Battle {
    /// `setup` is JSON, such as `{"enemies": ["brute"]}`.
    pub fn new(bundle: Handle<CardBundle>, setup: impl Into<String>, seed: u64) -> Self {
        Self::of(bundle, Origin::Setup { json: setup.into(), seed })
    }

    /// Goes on from what [`Game::save`] gave.
    pub fn from_save(bundle: Handle<CardBundle>, save: impl Into<String>) -> Self {
        Self::of(bundle, Origin::Save(save.into()))
    }

    fn of(bundle: Handle<CardBundle>, origin: Origin) -> Self {
        Self { viewer: None, is_paused: false, bundle, origin: Some(origin), game: None, has_asked: false }
    }

    /// For its state and its inputs. `None` until it has begun.
    pub fn game(&mut self) -> Option<&mut Game> {
        Some(self.game.as_mut()?.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

fn report_failed_bundles(
    mut failures: MessageReader<AssetLoadFailedEvent<CardBundle>>,
    battles: Query<(Entity, &Battle)>,
    mut errors: MessageWriter<BattleError>,
) {
    for failure in failures.read() {
        for (battle, _) in battles.iter().filter(|(_, it)| it.bundle.id() == failure.id) {
            errors.write(BattleError { battle, error: failure.error.clone().into() });
        }
    }
}

fn reload_battles(
    mut changes: MessageReader<AssetEvent<CardBundle>>,
    bundles: Res<Assets<CardBundle>>,
    mut battles: Query<(Entity, &mut Battle)>,
    mut errors: MessageWriter<BattleError>,
) {
    for change in changes.read() {
        for (entity, mut battle) in battles.iter_mut().filter(|(_, it)| change.is_modified(&it.bundle)) {
            if let (Some(bundle), Some(game)) = (bundles.get(&battle.bundle), battle.game())
                && let Err(error) = game.reload(&bundle.0)
            {
                errors.write(BattleError { battle: entity, error: error.into() });
            }
        }
    }
}

fn begin_battles(
    bundles: Res<Assets<CardBundle>>,
    mut battles: Query<(Entity, &mut Battle)>,
    mut errors: MessageWriter<BattleError>,
) {
    for (entity, mut battle) in &mut battles {
        let Some(CardBundle(content)) = bundles.get(&battle.bundle) else { continue };
        let begun: Result<Game> = match battle.origin.take() {
            None => continue,
            Some(Origin::Setup { json, seed }) => Game::start(content, &json, seed).map_err(Into::into),
            Some(Origin::Save(save)) => Game::load(content, &save).map_err(Into::into),
        };
        match begun {
            Ok(game) => battle.game = Some(game.into()),
            Err(error) => _ = errors.write(BattleError { battle: entity, error }),
        }
    }
}

fn run_battles(
    time: Res<Time>,
    mut battles: Query<(Entity, &mut Battle)>,
    mut events: MessageWriter<BattleEvent>,
    mut awaits: MessageWriter<BattleAwaits>,
) {
    for (entity, mut battle) in battles.iter_mut().filter(|(_, it)| !it.is_paused) {
        let viewer = battle.viewer;
        let Some(game) = battle.game() else { continue };
        // Before the tick, which in a recorded battle may finish a short wave.
        let was_waiting = is_for_a_player(game.battle().awaiting().into());
        game.tick(Decimal::from_f64(time.delta_secs_f64()).unwrap_or_default());
        let awaiting = game.run(u64::MAX);
        events
            .write_batch(game.events(viewer).into_iter().map(|event| BattleEvent { battle: entity, event }));
        game.clear_events();
        if is_for_a_player(awaiting) && !(was_waiting && battle.has_asked) {
            awaits.write(BattleAwaits { battle: entity, awaiting });
        }
        battle.has_asked = is_for_a_player(awaiting);
    }
}

fn is_for_a_player(awaiting: Awaiting) -> bool {
    matches!(awaiting, Awaiting::Input | Awaiting::Choice)
}
