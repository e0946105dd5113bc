//! A save is the game's own world, beside the engine's snapshot.

use anyhow::Context;
use cardwave_runtime::{Dice, Engine, Snapshot, format};
use serde::{Deserialize, Serialize};

use crate::Game;
use crate::world::{Garden, Plant, Task};

#[derive(Serialize, Deserialize)]
struct Save {
    plants: Vec<SavedPlant>,
    coins: i64,
    days: usize,
    dice: Dice,
    engine: Snapshot<Task>,
}

#[derive(Serialize, Deserialize)]
struct SavedPlant {
    /// The card's id, since a new bundle may give it another `GraphId`.
    seed: String,
    height: i64,
    is_harvested: bool,
}

impl Game {
    pub(crate) fn save(&self) -> String {
        let Garden { plants, coins, days, dice } = self.engine.world().clone();
        let saved = |Plant { seed, height, is_harvested }| SavedPlant {
            seed: self.bundle.entries[seed.index()].id.clone(),
            height,
            is_harvested,
        };
        let plants = plants.into_iter().map(saved).collect();
        format::inline(&Save { plants, coins, days, dice, engine: self.engine.snapshot() })
    }

    pub(crate) fn load(&mut self, text: &str) -> anyhow::Result<()> {
        let Save { plants, coins, days, dice, engine } =
            format::read_fragment(text).map_err(|problem| anyhow::anyhow!(problem.message))?;
        let program = self.engine.program().clone();
        let restored = |SavedPlant { seed, height, is_harvested }| {
            let graph = program.find_graph("card", &seed);
            Ok(Plant {
                seed: graph.with_context(|| format!("the card {seed:?} has gone"))?,
                height,
                is_harvested,
            })
        };
        let plants = plants.into_iter().map(restored).collect::<anyhow::Result<_>>()?;
        self.engine = Engine::restore(program, Garden { plants, coins, days, dice }, &engine)?;
        Ok(())
    }
}
