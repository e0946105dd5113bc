//! The same effects as graphs and as Lua, calling the same battle actions.
//!
//! Lua is spared the playing of the card, and its functions are bound once, outside the timing.

use std::cell::RefCell;

use anyhow::{Context, Result, ensure};
use cardwave_battle::{Battle, DamageKind, peer};
use mlua::{Function, Lua, Table};

use crate::content::Stage;
use crate::effects::Effect;
use crate::meter::{fastest, sampler};

pub fn report() -> Result<()> {
    let version: String = Lua::new().load("jit and jit.version or _VERSION").eval()?;
    for effect in Effect::ALL {
        let mut graph = effect.stage()?;
        let mut script = effect.bare_stage()?;
        let effect = effect.id();
        // The times mean something only if both do the same to the battle.
        graph.play()?;
        with_script(&mut script, effect, |effect| Ok(effect.call::<()>(())?))?;
        let ours = hp_and_block(&graph.battle);
        let theirs = hp_and_block(&script.battle);
        ensure!(ours == theirs, "{effect}: the graph leaves {ours:?}, and Lua {theirs:?}");

        let [ours, theirs] = with_script(&mut script, effect, |effect| {
            fastest([&mut sampler(|_| graph.play())?, &mut sampler(|_| Ok(effect.call(())?))?])
        })?;
        println!("{effect:11} graph {ours:6.0} ns, {version} {theirs:6.0} ns: {:.2}×", theirs / ours);
    }
    Ok(())
}

fn hp_and_block(battle: &Battle) -> Vec<(i64, i64)> {
    battle.units().map(|unit| (unit.hp(), unit.block())).collect()
}

fn with_script<T>(stage: &mut Stage, effect: &str, run: impl FnOnce(&Function) -> Result<T>) -> Result<T> {
    let lua = Lua::new();
    // The script names these as 1 and 2.
    let units = [stage.battle.player(), stage.enemy];
    let outcome = peer::with_actions(&mut stage.battle, |actions| {
        let actions = &RefCell::new(actions);
        lua.scope(|scope| {
            let damage = |kind| {
                scope.create_function(move |_, (source, target, amount): (usize, usize, i64)| {
                    Ok(actions.borrow_mut().damage(units[source - 1], units[target - 1], amount, kind))
                })
            };
            let gain_block = scope.create_function(|_, (unit, amount): (usize, i64)| {
                Ok(actions.borrow_mut().gain_block(units[unit - 1], amount))
            })?;
            let hp = scope.create_function(|_, unit: usize| Ok(actions.borrow().hp(units[unit - 1])))?;
            let given = (damage(DamageKind::Attack)?, damage(DamageKind::Plain)?, gain_block, hp, 1, 2);
            let effects: Table = lua.load(include_str!("../effects/effects.lua")).call(given)?;
            Ok(run(&effects.get(effect)?))
        })
    });
    outcome.context("the script met a limit")??
}
