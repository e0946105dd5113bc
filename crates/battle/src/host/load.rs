//! Rebuilds a battle from a save, running no logic and trusting nothing in the file.

use cardwave_runtime::{Engine, Entity, Name, Names, Options, Problem, SnapshotError, format, limits};

use super::Battle;
use super::save::{SAVE_FORMAT, Save, SavedThing, SavedUnit, name_kind};
use crate::arena::{Arena, History, Tally, Thing, Trait, UnitState, names};
use crate::content::{Content, NO_GRAPH, Tables};
use crate::definition::DefinitionKind;

/// Why a save cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The text is not a save, or is in a newer format.
    #[error("this is not a save that can be read: line {line}: {problem}")]
    Unreadable { line: usize, problem: Box<Problem> },
    /// It does not fit the content, or is damaged.
    #[error(transparent)]
    Unfit(#[from] SnapshotError),
}

fn require(holds: bool, damage: &str) -> Result<(), SnapshotError> {
    if holds { Ok(()) } else { Err(SnapshotError::Damaged(damage.to_owned())) }
}

impl Battle {
    /// The battle that [`save`](Self::save) wrote.
    ///
    /// The content may have been patched since, unless a graph with paused or delayed work changed
    /// its nodes, wires or settings, or something still in play was deleted.
    ///
    /// ```
    /// # use cardwave_battle::{Battle, Content, LoadError, Setup};
    /// # let content = Content::from_bundle("Bundle(format: 1, project: (format: 1), definitions: [])")?;
    /// # let mut battle = Battle::start(Setup::new(&content).add_enemy("dummy")?, 7)?;
    /// # battle.run_unwatched();
    /// let save = battle.save();
    /// assert_eq!(Battle::load(&content, &save)?.turn(), battle.turn());
    /// assert!(matches!(Battle::load(&content, "not a save"), Err(LoadError::Unreadable { .. })));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(content: &Content, text: &str) -> Result<Self, LoadError> {
        let save: Save = format::read(text, SAVE_FORMAT).map_err(|problem| LoadError::Unreadable {
            line: format::line_of(text, format::locate(text, &[], &problem.place).start),
            problem,
        })?;
        let mut loader = Loader {
            tables: content.tables(),
            names: content.program.names(),
            arena: Arena::new(content.tables()),
        };
        loader.fill(&save)?;
        loader.arena.causes.clone_from(&save.causes);
        loader.arena.chain = save.chain.restore(|(kind, id, node)| {
            let own = content
                .program
                .find_graph(kind, id)
                .into_iter()
                .flat_map(|graph| &content.tables().info(graph).abilities);
            own.copied()
                .find(|&ability| content.tables().ability(ability).node == *node)
                .ok_or_else(|| SnapshotError::GraphChanged { kind: kind.clone(), id: id.clone() })
        })?;
        Ok(Self { engine: Engine::restore(content.program.clone(), loader.arena, &save.engine)? })
    }
}

struct Loader<'a> {
    tables: &'a Tables,
    names: &'a Names,
    arena: Arena,
}

impl Loader<'_> {
    fn name(&self, kind: &str, id: &str) -> Result<Name, SnapshotError> {
        self.names
            .find_saved(kind, id)
            .ok_or_else(|| SnapshotError::Missing { kind: kind.to_owned(), id: id.to_owned() })
    }

    fn fill(&mut self, save: &Save) -> Result<(), SnapshotError> {
        require(save.entities.len() <= limits::ENTITIES, "it has too many entities")?;
        self.arena.things = save.entities.iter().map(|thing| self.thing(thing)).collect::<Result<_, _>>()?;
        self.arena.piles.provide(save.units.len().min(save.entities.len()));
        save.units.iter().try_for_each(|unit| self.unit(unit))?;
        self.link()?;
        let mut standing = vec![false; self.arena.units.len()];
        for &id in &save.line {
            let thing = *self.arena.thing(id);
            let first_time =
                standing.get_mut(thing.unit as usize).is_some_and(|seen| !std::mem::replace(seen, true));
            require(thing.alive && first_time, "its line of units is wrong")?;
            self.arena.lines[self.arena.side(id) as usize].push(id);
        }
        require(
            self.arena
                .units
                .iter()
                .zip(standing)
                .all(|(unit, stands)| stands == self.arena.thing(unit.id).alive),
            "a unit stands nowhere",
        )?;

        // A stat or tag that a patch removed is left behind.
        let stats = save.stats.iter().map(|(entity, stat, value)| {
            (*entity, self.names.find(names::STAT, stat).map(Trait::Stat), *value)
        });
        let tags = save.tags.iter().map(|(entity, tag, has)| {
            (*entity, self.names.find(names::TAG, tag).map(Trait::Tag), (*has).into())
        });
        self.arena.traits =
            stats.chain(tags).filter_map(|(entity, key, value)| Some((entity, key?, value))).collect();
        require(
            self.arena.traits.all().last().is_none_or(|last| last.0.index() < save.entities.len()),
            "a stat belongs to nothing",
        )?;
        for play in &save.plays {
            let destination =
                play.destination.as_ref().map(|zone| self.name(names::ZONE, zone)).transpose()?;
            require(play.replays as usize <= limits::LIST, "a card has too many replays")?;
            self.arena.plays.push(play.bound_for(destination));
        }
        for pending in &save.pending {
            self.arena.pending.push(pending.renamed(self.name(name_kind(pending.deed), &pending.name)?));
        }
        let encounter = self.name(DefinitionKind::Encounter.as_str(), &save.encounter)?;
        let arena = &mut self.arena;
        arena.turn = save.turn;
        arena.dice = save.dice.clone();
        arena.encounter = self.tables.named(DefinitionKind::Encounter, encounter);
        arena.played_this_turn = save.played_this_turn.clone();
        arena.dying = save.dying.clone();
        Ok(())
    }

    /// Something that has gone may outlive its definition.
    fn thing(&self, saved: &SavedThing) -> Result<Thing, SnapshotError> {
        let SavedThing { kind, owner, amount, moves, marked, gone, .. } = *saved;
        require(
            matches!(kind, DefinitionKind::Card | DefinitionKind::Status | DefinitionKind::Unit),
            "an entity is of no kind",
        )?;
        let graph = self
            .name(kind.as_str(), &saved.id)
            .map(|name| self.tables.named(kind, name))
            .or_else(|error| gone.then_some(NO_GRAPH).ok_or(error))?;
        require(gone || graph != NO_GRAPH, "an entity has no definition")?;
        Ok(Thing { alive: !gone, marked, moves, amount, ..Thing::new(kind, graph, owner) })
    }

    fn unit(&mut self, saved: &SavedUnit) -> Result<(), SnapshotError> {
        let SavedUnit {
            entity: id,
            side,
            vital,
            hp,
            max_hp,
            full_hp,
            block,
            energy,
            max_energy,
            draw,
            card,
            ..
        } = *saved;
        let thing = self.arena.thing(id);
        require(
            thing.kind == DefinitionKind::Unit && self.arena.unit(id).is_none(),
            "its list of units is wrong",
        )?;
        require(
            [hp, block, energy, full_hp.saturating_sub(hp)].iter().all(|&amount| amount >= 0),
            "a unit has an impossible amount",
        )?;
        let mut history = History::default();
        for (tally, &(battle, before_turn)) in
            saved.history.iter().filter_map(|(name, counts)| Some((Tally::parse(name)?, counts)))
        {
            (history.battle[tally as usize], history.before_turn[tally as usize]) = (battle, before_turn);
        }
        let a_move = |name: &str| self.names.find(names::MOVE, name).unwrap_or_default();
        let intent = a_move(&saved.intent.0);
        let intent_target = saved.intent.1;
        let last_move = a_move(&saved.last_move.0);
        let streak = saved.last_move.1;
        let place = self.arena.units.len() as u32;
        self.arena.change(id, |thing| thing.unit = place);
        self.arena.units.push(UnitState {
            id,
            side,
            vital,
            hp,
            block,
            energy,
            max_hp,
            max_energy,
            draw,
            full_hp,
            intent,
            intent_target,
            last_move,
            streak,
            card,
            history,
        });
        for (zone, cards) in &saved.zones {
            let zone = self.name(names::ZONE, zone)?;
            for &card in cards {
                let thing = self.arena.thing(card);
                let fits = self.arena.is_living(card, DefinitionKind::Card)
                    && thing.owner == id
                    && thing.zone.is_none()
                    && !zone.is_none();
                require(fits, "a zone holds something that cannot be there")?;
                self.arena.change(card, |thing| thing.zone = zone);
                if let Some(pile) = self.arena.pile_mut(id, zone) {
                    pile.push(card);
                }
            }
        }
        Ok(())
    }

    /// Checks who owns what, and attaches statuses. One that went only with its holder has kept its stacks, and stays attached.
    fn link(&mut self) -> Result<(), SnapshotError> {
        for entity in (0..self.arena.things.len()).map(Entity::from_index) {
            let thing = *self.arena.thing(entity);
            let owner = self.arena.thing(thing.owner);
            let sound = match thing.kind {
                DefinitionKind::Unit => self.arena.unit(entity).is_some() && thing.owner.is_none(),
                DefinitionKind::Card => {
                    owner.kind == DefinitionKind::Unit && thing.alive != thing.zone.is_none()
                }
                _ => {
                    matches!(owner.kind, DefinitionKind::Unit | DefinitionKind::Card)
                        && (thing.amount != 0 || !thing.alive)
                }
            };
            require(sound, "an entity belongs nowhere")?;
            let side = self.arena.unit(self.arena.unit_of(entity)).map(|unit| unit.side).unwrap_or_default();
            self.arena.change(entity, |thing| thing.side = side);
            if thing.kind == DefinitionKind::Status && thing.amount != 0 {
                let info = &self.tables.info(thing.graph).status;
                self.arena.attach(entity, info.decays.or(info.expires).is_some());
            }
        }
        Ok(())
    }
}
