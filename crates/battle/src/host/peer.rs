//! The battle's actions without any graph, so that a benchmark can call them from a scripting language.

use cardwave_runtime::Entity;

use super::Battle;
use crate::rules::{Wave, health, modifiers, units};
use crate::state::{ActionKind, DamageKind, PendingAction};

pub struct Actions<'a, 'w>(&'a mut Wave<'w>);

impl Actions<'_, '_> {
    pub fn hp(&self, unit: Entity) -> i64 {
        self.0.world().unit(unit).map_or(0, |unit| unit.hp)
    }

    /// Returns the HP lost.
    pub fn damage(&mut self, source: Entity, target: Entity, amount: i64, kind: DamageKind) -> i64 {
        let card = Entity::NONE;
        let amount = self.0.query(|eval| modifiers::damage(eval, amount, kind, source, target, card));
        let draft = PendingAction::new(ActionKind::Damage(kind), source, card, amount.unwrap_or(0));
        let hit = health::hit(self.0, &PendingAction { target, ..draft }, kind);
        units::after_action(self.0);
        hit.lost
    }

    /// Returns the block gained.
    pub fn gain_block(&mut self, target: Entity, amount: i64) -> i64 {
        let draft = PendingAction::new(ActionKind::Block, target, Entity::NONE, amount);
        let gained = health::gain_block(self.0, &PendingAction { target, ..draft });
        units::after_action(self.0);
        gained
    }
}

pub fn with_actions<T>(battle: &mut Battle, script: impl FnOnce(Actions<'_, '_>) -> T) -> Option<T> {
    battle.engine.edit(|wave| Ok(script(Actions(wave)))).ok()
}
