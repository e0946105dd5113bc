//! The game's state, and its own procedures.

use cardwave_runtime::{
    AsWord, CardWorld, Channel, Context, Dice, Entity, GraphId, Halt, Listening, Name, Wave, World,
};
use serde::{Deserialize, Serialize};

pub const SOWN: Channel = Channel(0);
pub const DAWN: Channel = Channel(1);
/// A place in `World::PHASES`.
const DAWN_PHASE: usize = 0;
pub const WEATHERS: [&str; 2] = ["sun", "rain"];

#[derive(Clone, Debug)]
pub struct Garden {
    /// A plant's entity is its place here.
    pub plants: Vec<Plant>,
    pub coins: i64,
    pub days: usize,
    pub dice: Dice,
}

#[derive(Clone, Debug)]
pub struct Plant {
    /// The card that it was sown from, whose graph it runs.
    pub seed: GraphId,
    pub height: i64,
    pub is_harvested: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Task {
    Sow(Entity),
    Dawn,
}

impl Garden {
    pub fn new(seed: u64) -> Self {
        Self { plants: Vec::new(), coins: 0, days: 0, dice: Dice::new(seed) }
    }

    pub fn living(&self) -> impl Iterator<Item = Entity> {
        (0..self.plants.len()).map(Entity::from_index).filter(|&plant| self.is_alive(plant))
    }

    fn listening(&self, plant: Entity) -> Option<Listening> {
        Some(Listening { graph: self.graph_of(plant)?, host: plant, anchor: plant, owner: plant })
    }
}

impl World for Garden {
    type Content = ();
    type Task = Task;
    type Event = String;

    const ENTITY_KINDS: &'static [&'static str] = &["plant"];
    const PHASES: &'static [&'static str] = &["dawn"];

    fn is_alive(&self, plant: Entity) -> bool {
        self.plants.get(plant.index()).is_some_and(|plant| !plant.is_harvested)
    }

    fn moves(&self, _: Entity) -> u32 {
        // A plant stays where it was sown.
        0
    }

    fn graph_of(&self, plant: Entity) -> Option<GraphId> {
        Some(self.plants.get(plant.index())?.seed)
    }

    fn label(&self, (): &(), plant: Entity) -> String {
        format!("plant {}", plant.index() + 1)
    }

    fn listeners(&self, (): &()) -> Vec<Listening> {
        self.living().filter_map(|plant| self.listening(plant)).collect()
    }

    fn run_task(wave: &mut Wave<'_, Self>, task: Task) -> Result<(), Halt> {
        match task {
            Task::Sow(plant) => {
                // The plant must be listening before the event, to hear of its own sowing.
                if let Some(listening) = wave.world().listening(plant) {
                    wave.listen(listening);
                }
                wave.raise(SOWN, [plant, Entity::NONE], Context::default);
            }
            Task::Dawn => {
                wave.world_mut().days += 1;
                let weather = Name::from_index(wave.world().days % WEATHERS.len());
                // Delayed triggers count this dawn now, and those that fall due run after On Dawn.
                wave.count_boundary(DAWN_PHASE);
                wave.raise(DAWN, [Entity::NONE; 2], || Context {
                    // On Dawn reads this as `Field::Arg(0)`.
                    args: [weather.to_word(), 0, 0, 0, 0],
                    ..Context::default()
                });
                wave.run_due(DAWN_PHASE);
            }
        }
        Ok(())
    }
}

impl CardWorld for Garden {
    fn dice(&mut self, _: Entity) -> &mut Dice {
        &mut self.dice
    }
}
