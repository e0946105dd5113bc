//! A gardening game that brings its own world and nodes, and depends on `cardwave-runtime` alone.

mod nodes;
mod save;
mod world;

use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use cardwave_link::Probe;
use cardwave_runtime::{Awaiting, Bundle, Engine, Entity, Event, Program};

use world::{Garden, Plant, Task};

/// The file that lets the editor and `cardwave check` know this game's nodes.
pub fn catalogue() -> anyhow::Result<String> {
    Ok(nodes::catalog()?.export("garden", &nodes::names()))
}

/// A line for each card, as a seed packet would have it.
pub fn packets(bundle: &str) -> anyhow::Result<Vec<String>> {
    let bundle = Bundle::read(bundle, &["card"])?;
    let reader = bundle.reader();
    let cards = bundle.entries.iter().filter(|entry| entry.kind == "card");
    let packet = |card: &cardwave_runtime::Entry| {
        format!(
            "{} ({}): {}",
            reader.name(card),
            card.custom_field("season").unwrap_or("any season"),
            reader.text(card, 0)
        )
    };
    Ok(cards.map(packet).collect())
}

/// Sows some cards, lets days pass, and tells what happened. The game is saved and loaded each night.
pub fn play(bundle: &str, cards: &[&str], days: usize) -> anyhow::Result<Vec<String>> {
    let mut game = Game::new(bundle)?;
    for card in cards {
        let sowing = game.plant(card)?;
        game.run(sowing, unwatched)?;
    }
    for _ in 0..days {
        game.run(Task::Dawn, unwatched)?;
        game.load(&game.save())?;
    }
    game.story.push(format!("{} coins", game.engine.world().coins));
    Ok(game.story)
}

/// Sows the card that each line of standard input names, and lets a day pass for an empty one. The editor can attach.
pub fn tend(bundle: &str) -> anyhow::Result<()> {
    let mut game = Game::new(bundle)?;
    let mut probe = Probe::open("Garden")?;
    for line in std::io::stdin().lines() {
        let line = line?;
        probe.take_edits(|bundle| game.reload(bundle));
        let task = if line.trim().is_empty() { Task::Dawn } else { game.plant(line.trim())? };
        game.run(task, |engine, events| probe.run(engine, events))?;
        for line in game.story.drain(..) {
            println!("{line}");
        }
    }
    Ok(())
}

struct Game {
    bundle: Bundle,
    engine: Engine<Garden>,
    story: Vec<String>,
}

type Events = Vec<Event<String>>;

fn unwatched(engine: &mut Engine<Garden>, events: &mut Events) -> Awaiting {
    engine.run(u64::MAX, Some(events))
}

fn compile(bundle: &Bundle) -> anyhow::Result<Arc<Program<Garden>>> {
    Ok(bundle.compile(&nodes::catalog()?, nodes::names(), ())?.into())
}

impl Game {
    fn new(bundle: &str) -> anyhow::Result<Self> {
        let bundle = Bundle::read(bundle, &["card"])?;
        let engine = Engine::new(compile(&bundle)?, Garden::new(1));
        Ok(Self { bundle, engine, story: Vec::new() })
    }

    /// Goes on with other cards. If they do not fit, nothing has changed.
    fn reload(&mut self, bundle: &str) -> anyhow::Result<()> {
        let mut reloaded = Self::new(bundle)?;
        reloaded.load(&self.save())?;
        *self = reloaded;
        Ok(())
    }

    /// Returns the task that sows it.
    fn plant(&mut self, card: &str) -> anyhow::Result<Task> {
        let seed = self.bundle.find("card", card).with_context(|| format!("there is no card {card:?}"))?;
        let plants = &mut self.engine.world_mut().plants;
        let plant = Entity::from_index(plants.len());
        plants.push(Plant { seed, height: 0, is_harvested: false });
        Ok(Task::Sow(plant))
    }

    fn run(
        &mut self,
        task: Task,
        mut run: impl FnMut(&mut Engine<Garden>, &mut Events) -> Awaiting,
    ) -> anyhow::Result<()> {
        let mut events = Vec::new();
        self.engine.start(task)?;
        while run(&mut self.engine, &mut events) == Awaiting::Steps {}
        ensure!(self.engine.awaiting() == Awaiting::Input, "this game has no screen for a Choice or a Wait");
        for event in events {
            match event {
                Event::Game(line) | Event::Log(line) => self.story.push(line),
                // A graph that goes wrong is reported as an event, and not as an error of `run`.
                Event::Fault(fault) => bail!("{fault}"),
                _ => {}
            }
        }
        Ok(())
    }
}
