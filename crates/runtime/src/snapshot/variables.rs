//! Restores variables, and notices one that a patch may have renamed.

use std::collections::{BTreeMap, BTreeSet};

use super::load_view::Resolver;
use super::{Snapshot, SnapshotError};
use crate::check::Lifetime;
use crate::compile::{GraphId, Program, VariableId};
use crate::eval::Globals;
use crate::value::{Entity, Value};
use crate::world::World;

/// The variables that an entity's definition declares, or for none, those of the turn and the battle.
pub(super) fn declared<W: World>(program: &Program<W>, world: &W, holder: Entity) -> Vec<VariableId> {
    if holder.is_none() {
        let shared = (0..).zip(&program.variables).filter(|(_, code)| code.lifetime != Lifetime::Entity);
        return shared.map(|(place, _)| VariableId(place)).collect();
    }
    let graph = world.graph_of(holder).and_then(|graph| program.graphs.get(graph.index()));
    graph.into_iter().flat_map(|graph| &graph.own_starts).map(|own| own.0).collect()
}

impl<W: World> Resolver<'_, W> {
    pub(super) fn variables(
        &self,
        snapshot: &Snapshot<W::Task>,
        globals: &mut Globals<W>,
    ) -> Result<(), SnapshotError> {
        let mut by_holder = BTreeMap::<_, Vec<_>>::new();
        for (holder, name, value) in &snapshot.variables {
            by_holder.entry(*holder).or_default().push((name, value));
        }
        for (holder, saved) in by_holder {
            let graph = globals.world.graph_of(holder);
            // An export that is made after the save's edition has named all that it leaves behind.
            if self.program.edition <= snapshot.edition
                && (holder.is_none() || globals.world.is_alive(holder))
            {
                self.check_for_renames(&globals.world, holder, &saved, snapshot.declared.get(&holder))?;
            }
            for (name, value) in saved {
                // One that a patch removed, or moved between an entity and the battle, is left behind.
                let Some(variable) = self.variable(name, holder, graph) else { continue };
                let ty = &self.program.variables[variable.0 as usize].ty;
                globals.memory.set(
                    holder,
                    variable,
                    &self.stored(value, ty, &format!("the variable {name:?}"))?,
                );
            }
        }
        Ok(())
    }

    fn variable(&self, name: &str, holder: Entity, graph: Option<GraphId>) -> Option<VariableId> {
        let (variable, lifetime, _) = self.program.find_saved_variable(name, graph)?;
        ((lifetime == Lifetime::Entity) != holder.is_none()).then_some(variable)
    }

    /// Fails if a holder has lost a variable that it had a value in, and has gained one that could hold that value.
    /// `before` is all that it was declared with, which an older save does not say.
    fn check_for_renames(
        &self,
        world: &W,
        holder: Entity,
        saved: &[(&String, &Value)],
        before: Option<&Vec<String>>,
    ) -> Result<(), SnapshotError> {
        let graph = world.graph_of(holder);
        let now = BTreeSet::from_iter(declared(self.program, world, holder));
        let is_lost = |name: &String| match self.variable(name, holder, graph) {
            Some(variable) => !now.contains(&variable) && before.is_some_and(|before| before.contains(name)),
            None => true,
        };
        for &(name, value) in saved.iter().filter(|(name, _)| is_lost(name)) {
            let known = saved.iter().map(|it| it.0).chain(before.into_iter().flatten());
            let known: BTreeSet<_> = known.filter_map(|name| self.variable(name, holder, graph)).collect();
            let mut gained =
                now.difference(&known).map(|variable| &self.program.variables[variable.0 as usize]);
            if let Some(heir) = gained.find(|code| self.stored(value, &code.ty, name).is_ok()) {
                let kind = crate::VARIABLE.to_owned();
                return Err(SnapshotError::Renamed { kind, name: name.clone(), now: heir.name.clone() });
            }
        }
        Ok(())
    }
}
