//! Using potions, and arranging what the player holds.

use cardwave_runtime::{Entity, suggest};

use super::{Battle, ItemView, Refusal, SetupError};
use crate::definition::{DefinitionKind, Target};
use crate::rules::{Task, items, permissions};

impl Battle {
    /// The player's relics, in the order that they react.
    pub fn relics(&self) -> impl Iterator<Item = ItemView<'_>> {
        self.state().held(DefinitionKind::Relic).filter_map(|relic| self.item(relic))
    }

    /// The potions on the player's belt.
    #[inline]
    pub fn potions(&self) -> impl Iterator<Item = ItemView<'_>> {
        self.state().held(DefinitionKind::Potion).filter_map(|potion| self.item(potion))
    }

    /// How many potions the belt holds.
    pub fn belt_size(&self) -> i64 {
        self.engine.query(items::belt_size)
    }

    /// The cards, relics and potions that are for sale, with their prices. The open Choice offers those that the
    /// player can buy.
    pub fn wares(&self) -> &[(Entity, i64)] {
        &self.state().wares
    }

    /// Whether a potion could be used now, at some target. [`targets`](Self::targets) lists those.
    pub fn can_use(&self, potion: Entity) -> Result<(), Refusal> {
        self.engine.check_open()?;
        let state = self.state();
        if !state.held(DefinitionKind::Potion).any(|held| held == potion) {
            return Err(Refusal::NotHeld);
        }
        if state.side(state.turn.active) != state.side(potion) {
            return Err(Refusal::NotYours);
        }
        let has_target = self.engine.query(|eval| {
            permissions::target_kind(eval, potion) == Target::None
                || permissions::targets(eval, potion).next().is_some()
        });
        if has_target { Ok(()) } else { Err(Refusal::NoTargets) }
    }

    /// Begins the wave of a potion from the belt. The target may be left out when only one is legal.
    pub fn use_potion(&mut self, potion: Entity, target: Option<Entity>) -> Result<(), Refusal> {
        self.can_use(potion)?;
        let target = self.aim(potion, target)?;
        Ok(self.engine.start(Task::UsePotion { potion, target })?)
    }

    /// Throws a potion away, at any time. It fires nothing.
    pub fn discard_potion(&mut self, potion: Entity) -> Result<(), Refusal> {
        if !self.state().held(DefinitionKind::Potion).any(|held| held == potion) {
            return Err(Refusal::NotHeld);
        }
        self.edit(potion, |wave| {
            items::discard(wave, potion);
            Ok(())
        })
        .map_err(|_| Refusal::NotHeld)
    }

    /// Moves a relic or potion to a place among its like, from 0, at any time. A place past the end means the last.
    pub fn move_item(&mut self, item: Entity, place: usize) -> Result<(), Refusal> {
        let state = self.engine.world_mut();
        let from = state.items.iter().position(|&held| held == item).ok_or(Refusal::NotHeld)?;
        let alike = state.held(state.entity(item).definition_kind());
        let displaced = alike.take(place.saturating_add(1)).last();
        let to = state.items.iter().position(|&held| Some(held) == displaced).unwrap_or(from);
        state.items.remove(from);
        state.items.insert(to, item);
        Ok(())
    }

    /// Gives the player a relic or potion by hand. Between waves, a relic's On Pickup begins one, so call
    /// [`run`](Self::run) next. During a wave, it does not run.
    pub fn add_item(&mut self, id: &str) -> Result<Entity, SetupError> {
        let tables = self.tables();
        let all = || {
            [DefinitionKind::Relic, DefinitionKind::Potion].into_iter().flat_map(|kind| tables.present(kind))
        };
        let unknown = || SetupError::Unknown {
            kind: "relic or potion",
            name: id.to_owned(),
            mend: suggest(id, all().map(|it| &*it.id)),
        };
        let info = all().find(|info| info.id == id).ok_or_else(unknown)?;
        let graph = tables.named(info.kind, info.name);
        if !self.engine.query(|eval| items::has_room(eval, info.kind)) {
            return Err(SetupError::BeltIsFull(self.belt_size()));
        }
        let is_new = info.kind == DefinitionKind::Relic && self.engine.check_open().is_ok();
        let item = self.edit(self.player(), |wave| {
            let item = items::make(wave, graph)?;
            if is_new {
                items::hold_new(wave, item)
            } else {
                items::hold(wave, item)
            }
            Ok(item)
        })?;
        if is_new {
            self.engine.start(Task::Pickup).map_err(|_| SetupError::Gone)?;
        }
        Ok(item)
    }
}
