//! Copying, saving and loading a battle in its third turn.

use std::hint::black_box;

use anyhow::{Context, Result};
use cardwave_battle::{Battle, Content, Dice, Side, Stream};
use cardwave_workbench::scenario::RandomBot;
use serde::{Deserialize, Serialize};

use crate::battles::{TYPICAL, setup};
use crate::content::starter_bundle;
use crate::meter::{Meter, Work, Workload};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Operation {
    Copy,
    CopyAndStrike,
    Clone,
    Save,
    Load,
    LoadBundle,
}

pub fn work(operation: Operation) -> Result<Work> {
    let mut battle = Battle::start(&setup(TYPICAL, 0)?, 1)?;
    let mut bot = RandomBot::default();
    let mut dice = Dice::new(1, Stream::Bots);
    battle.run_unwatched();
    while battle.turn() < 3 {
        bot.act(&mut battle, &mut dice).context("the battle ended early")?;
        battle.run_unwatched();
    }
    let strike = battle.add_card(battle.player(), "hand", "strike")?;
    let enemy = battle.living(Side::Enemy)[0];
    let mut copy = battle.clone();
    let save = battle.save();
    let content = battle.content();
    let bundle = starter_bundle(0)?;
    Ok(Box::new(move |_| {
        match operation {
            Operation::Copy => black_box(&mut copy).clone_from(&battle),
            Operation::CopyAndStrike => {
                copy.clone_from(&battle);
                copy.play(strike, Some(enemy))?;
                copy.run_unwatched();
            }
            Operation::Clone => drop(black_box(battle.clone())),
            Operation::Save => drop(black_box(battle.save())),
            Operation::Load => drop(black_box(Battle::load(&content, &save)?)),
            Operation::LoadBundle => drop(black_box(Content::from_bundle(&bundle)?)),
        }
        Ok(())
    }))
}

pub fn report(meter: Meter) -> Result<()> {
    let cost = |operation| meter.measure(Workload::State(operation));
    let copy = cost(Operation::Copy)?;
    // A Strike can be played only once, so each round plays it on a copy, whose cost is taken off.
    let strike = cost(Operation::CopyAndStrike)? - copy;
    let rows = [
        ("play a Strike", strike),
        ("copy into a warmed battle", copy),
        ("clone", cost(Operation::Clone)?),
        ("save", cost(Operation::Save)?),
        ("load the save", cost(Operation::Load)?),
        ("load the starter's bundle", cost(Operation::LoadBundle)?),
    ];
    for (name, cost) in rows {
        println!("{name:26}{cost:10.0} {}{:10.2} Strikes", meter.unit(), cost / strike);
    }
    Ok(())
}
