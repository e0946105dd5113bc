//! Change Stat, which the rules use several times a turn.

use cardwave_runtime::{Entity, Field, Halt, Name, NodeDecl, Output, Type, sum};

use super::subjects::{Line, Subjects};
use super::{Build, Node, STAT, secrecy};
use crate::rules::protection::Harm;
use crate::rules::subjects::for_living;
use crate::rules::{Input, Wave, stats, units};
use crate::state::UnitState;
use crate::state::sight::Trace;
use crate::state::signal::Signal;
use crate::tables::names::{BLOCK, ENERGY};

cardwave_runtime::options! {
    enum Change { Add = "add", Set = "set" }
}

struct ChangeStat {
    targets: Subjects,
    stat: Input<Name>,
    figure: Input<i64>,
    how: Change,
    result: Output<i64>,
}

pub(super) fn node() -> Node {
    NodeDecl::action(
        "change_stat",
        "Change Stat",
        "Changes a stat for good, with no modifier and no trigger. Raising `max_hp` raises HP as much.",
    )
    .synonyms(&["energy", "gain energy", "set cost", "max hp", "mana"])
    .input("targets", Type::ENTITY.list(), "The units, cards or statuses.")
    .unwired("the source")
    .input("stat", STAT, "Which stat. Built-in ones stop at 0.")
    .default("energy")
    .options::<Change>("how", "Whether to add the amount or to set the stat to it.")
    .input("amount", Type::Int, "The figure.")
    .output("change", Type::Int, "By how much all targets really changed.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        secrecy::mark_changer(node, "targets", Trace::Changes);
        let code = ChangeStat {
            targets: Subjects::open_to(node, "targets", Field::Source, Harm::Stats),
            stat: node.input("stat"),
            figure: node.input("amount"),
            how: node.option("how"),
            result: node.optional_result("change"),
        };
        match code.stat.as_constant() {
            Some(BLOCK) => node.action(move |wave| code.run_on_field(wave, |unit| &mut unit.block)),
            Some(ENERGY) => node.action(move |wave| code.run_on_field(wave, |unit| &mut unit.energy)),
            _ => node.action(move |wave| code.run(wave)),
        }
    })
}

impl ChangeStat {
    /// For one living unit's block or energy, with nothing to modify it and nobody to tell.
    #[inline(always)]
    fn run_on_field(
        &self,
        wave: &mut Wave<'_>,
        field: impl Fn(&mut UnitState) -> &mut i64,
    ) -> Result<(), Halt> {
        let target = self.targets.lone(wave)?;
        let data = wave.world().entity(target);
        let place = data.unit as usize;
        let is_plain = !wave.is_watched() && !wave.is_heard(Signal::ModifyChange.channel());
        if !(is_plain && data.alive && place < wave.world().units.len()) {
            return match self.targets {
                Subjects::Side(line, _) if is_plain => self.run_on_side(&mut wave.reborrow(), line, field),
                _ => self.run(&mut wave.reborrow()),
            };
        }
        let figure = wave.get(&self.figure)?;
        let change = self.apply(field(&mut wave.world_mut().units[place]), figure);
        wave.set_all(&[self.result], [change]);
        units::after_action(wave);
        Ok(())
    }

    /// The same for a whole side, which needs no list.
    #[inline(never)]
    fn run_on_side(
        &self,
        wave: &mut Wave<'_>,
        line: Line,
        field: impl Fn(&mut UnitState) -> &mut i64,
    ) -> Result<(), Halt> {
        let side = line.side(wave.world(), wave.field(Field::Source));
        let count = wave.world().lines[side].len();
        wave.charge(count as u64)?;
        let figure = wave.get(&self.figure)?;
        let state = wave.world_mut();
        let mut change = 0_i64;
        for place in 0..count {
            if let Some(unit) = state.unit_mut(state.lines[side][place]) {
                change = sum(change, self.apply(field(unit), figure));
            }
        }
        wave.set_all(&[self.result], [change]);
        units::after_action(wave);
        Ok(())
    }

    #[inline(always)]
    fn apply(&self, amount: &mut i64, figure: i64) -> i64 {
        let new = if self.how == Change::Add { sum(*amount, figure) } else { figure }.max(0);
        new - std::mem::replace(amount, new)
    }

    #[inline(never)]
    fn run(&self, wave: &mut Wave<'_>) -> Result<(), Halt> {
        let targets = self.targets.read(wave)?;
        let stat = wave.get(&self.stat)?;
        let figure = wave.get(&self.figure)?;
        let is_modified = self.how == Change::Set
            && wave.is_heard(Signal::ModifyChange.channel())
            && wave.field::<Entity>(Field::Host).is_none();
        let mut change = 0_i64;
        for_living(wave, targets, |wave, target| {
            let figure = match is_modified {
                true => wave.query(|eval| stats::modified_reset(eval, target, stat, figure))?,
                false => figure,
            };
            let is_quiet = matches!(stat, BLOCK | ENERGY) && !wave.is_watched();
            change = change.saturating_add(match wave.world_mut().unit_mut(target).filter(|_| is_quiet) {
                Some(unit) => {
                    self.apply(if stat == BLOCK { &mut unit.block } else { &mut unit.energy }, figure)
                }
                None if self.how == Change::Set => stats::set(wave, target, stat, figure),
                None => {
                    let base = stats::base(wave.world(), wave.content(), target, stat);
                    stats::set(wave, target, stat, base.saturating_add(figure))
                }
            });
            Ok(())
        })?;
        wave.set(self.result, change);
        units::after_action(wave);
        Ok(())
    }
}
