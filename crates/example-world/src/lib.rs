//! A gardening game that brings its own world and nodes, and depends on `cardwave-runtime` alone.

mod nodes;
mod world;

use anyhow::{Context, bail, ensure};
use cardwave_runtime::{Awaiting, Bundle, Engine, Entity, Event};

use world::{Garden, Plant, Task};

/// The file that lets the editor and `cardwave check` know this game's nodes.
pub fn catalogue() -> anyhow::Result<String> {
    Ok(nodes::catalog()?.export("garden", &nodes::names()))
}

/// Sows some cards, lets days pass, and tells what happened.
pub fn play(bundle: &str, cards: &[&str], days: usize) -> anyhow::Result<Vec<String>> {
    let bundle = Bundle::read(bundle, &["card"])?;
    let program = bundle.compile(&nodes::catalog()?, nodes::names(), ())?;
    let mut engine = Engine::new(program.into(), Garden::default());
    let mut events = Vec::new();
    for (place, card) in cards.iter().enumerate() {
        let seed = bundle.find("card", card).with_context(|| format!("there is no card {card:?}"))?;
        engine.world_mut().plants.push(Plant { seed, height: 0, is_harvested: false });
        run(&mut engine, Task::Sow(Entity::from_index(place)), &mut events)?;
    }
    for _ in 0..days {
        run(&mut engine, Task::Dawn, &mut events)?;
    }

    let mut story = Vec::new();
    for event in events {
        if let Event::Game(line) | Event::Log(line) = event {
            story.push(line);
        }
    }
    story.push(format!("{} coins", engine.world().coins));
    Ok(story)
}

fn run(engine: &mut Engine<Garden>, task: Task, events: &mut Vec<Event<String>>) -> anyhow::Result<()> {
    engine.start(task)?;
    let awaiting = engine.run(u64::MAX, Some(events));
    ensure!(awaiting == Awaiting::Input, "this game has no screen for a Choice or a Wait");
    // A graph that goes wrong is reported as an event, and not as an error of `run`.
    for event in events {
        if let Event::Fault(fault) = event {
            bail!("{fault}");
        }
    }
    Ok(())
}
