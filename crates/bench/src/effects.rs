//! Effects that loop, branch and set off triggers, as graphs.

use anyhow::Result;
use cardwave_battle::Content;
use serde::{Deserialize, Serialize};

use crate::content::Stage;
use crate::meter::{Meter, Work, Workload};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    Loop,
    Branch,
    Triggers,
    Function,
    Arithmetic,
}

impl Effect {
    pub const ALL: [Self; 5] = [Self::Loop, Self::Branch, Self::Triggers, Self::Function, Self::Arithmetic];

    /// Its card, and its function in Lua.
    pub fn id(self) -> &'static str {
        match self {
            Self::Loop => "loop",
            Self::Branch => "branch",
            Self::Triggers => "triggers",
            Self::Function => "function",
            Self::Arithmetic => "arithmetic",
        }
    }

    /// A battle with its card in hand, and nothing to react to it.
    pub fn bare_stage(self) -> Result<Stage> {
        Stage::new(&Content::from_bundle(include_str!("../effects/effects.ron"))?, self.id(), 1)
    }

    pub fn stage(self) -> Result<Stage> {
        let mut stage = self.bare_stage()?;
        let player = stage.battle.player();
        let enemy = stage.enemy;
        if self == Self::Triggers {
            for (holder, status) in [(enemy, "spiny"), (player, "eager"), (player, "generous")] {
                stage.battle.set_status(holder, status, 1)?;
            }
        }
        Ok(stage)
    }
}

pub fn work(effect: Effect) -> Result<Work> {
    let mut stage = effect.stage()?;
    Ok(Box::new(move |_| stage.play()))
}

pub fn report(meter: Meter) -> Result<()> {
    for effect in Effect::ALL {
        println!("{:11}{:8.0} {}", effect.id(), meter.measure(Workload::Effect(effect))?, meter.unit());
    }
    Ok(())
}
