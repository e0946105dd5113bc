//! Rebuilds a battle from a save, running no logic and trusting nothing in the file.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_runtime::{Engine, Entity, Name, Names, Options, SnapshotError, format, limits};

use super::migrations::SAVE_FORMAT;
use super::shapes::{Save, SavedEntity, SavedUnit};
use super::{LoadError, migrations};
use crate::content::Content;
use crate::definition::DefinitionKind;
use crate::state::{
    BattleState, BondKind, Dying, EntityData, LastSeen, Mark, Property, Side, Tallies, Tally, UnitState,
};
use crate::tables::{NO_GRAPH, Tables, names};

fn require(holds: bool, damage: &str) -> Result<(), SnapshotError> {
    if holds { Ok(()) } else { Err(SnapshotError::Damaged(damage.to_owned())) }
}

pub(crate) fn read(content: &Content, text: &str) -> Result<Engine<BattleState>, LoadError> {
    let mut save: Save = format::read(text, SAVE_FORMAT).map_err(|problem| LoadError::Unreadable {
        line: format::line_of(text, format::locate(text, &[], &problem.place).start),
        problem,
    })?;
    migrations::migrate(&mut save);
    let mut loader = Loader {
        tables: content.tables(),
        names: content.program.names(),
        state: BattleState::new(content.tables()),
    };
    loader.fill(&save)?;
    loader.state.chain = save.chain.restore(content)?;
    Ok(Engine::restore(content.program.clone(), loader.state, &save.engine)?)
}

/// Follows former ids.
pub(super) fn find_name(names: &Names, kind: &str, id: &str) -> Result<Name, SnapshotError> {
    names
        .find_saved(kind, id)
        .ok_or_else(|| SnapshotError::Missing { kind: kind.to_owned(), id: id.to_owned() })
}

struct Loader<'a> {
    tables: &'a Tables,
    names: &'a Names,
    state: BattleState,
}

impl Loader<'_> {
    fn fill(&mut self, save: &Save) -> Result<(), SnapshotError> {
        require(save.entities.len() <= limits::ENTITIES, "it has too many entities")?;
        self.state.entities = save.entities.iter().map(|data| self.entity(data)).collect::<Result<_, _>>()?;
        self.state.piles.provide(save.units.len().min(save.entities.len()));
        for unit in &save.units {
            self.unit(unit)?;
        }
        self.link()?;
        self.lines(save)?;
        self.ranks(save);
        self.bonds(save)?;
        self.overrides(save)?;
        for play in &save.plays {
            let play = play.restore(self.names)?;
            require(play.replays as usize <= limits::LIST, "a card has too many replays")?;
            self.state.plays.push(play);
        }
        for action in &save.pending {
            self.state.pending.push(action.restore(self.names)?);
        }
        let encounter = find_name(self.names, DefinitionKind::Encounter.as_str(), &save.encounter)?;
        let state = &mut self.state;
        state.turn = save.turn.restore();
        state.dice = save.dice.restore();
        state.causes = save.causes.restore();
        state.encounter = self.tables.named(DefinitionKind::Encounter, encounter);
        state.played_this_turn = save.played_this_turn.clone();
        state.dying = save
            .dying
            .iter()
            .map(|&(unit, killer, card)| Dying { unit, killer, card, destroyed_at: None })
            .collect();
        for &(place, hp) in &save.destroyed {
            if let Some(dying) = state.dying.get_mut(place) {
                dying.destroyed_at = Some(hp);
            }
        }
        Ok(())
    }

    /// Each living unit must stand in its side's line, once.
    fn lines(&mut self, save: &Save) -> Result<(), SnapshotError> {
        let mut standing = vec![false; self.state.units.len()];
        for &id in &save.line {
            let data = *self.state.entity(id);
            let first_time =
                standing.get_mut(data.unit as usize).is_some_and(|seen| !std::mem::replace(seen, true));
            require(data.alive && first_time, "its line of units is wrong")?;
            self.state.lines[self.state.side(id) as usize].push(id);
        }
        require(
            self.state
                .units
                .iter()
                .zip(standing)
                .all(|(unit, stands)| stands == self.state.entity(unit.id).alive),
            "a unit stands nowhere",
        )
    }

    /// The lines have the last word, since a save may not give the order.
    fn ranks(&mut self, save: &Save) {
        let state = &mut self.state;
        let listed: BTreeMap<_, _> = save.order.iter().zip(0..).collect();
        let mut order = Vec::from_iter(state.units.iter().map(|unit| unit.id));
        order.sort_by_key(|unit| listed.get(unit).copied().unwrap_or(usize::MAX));
        let mut lines = state.lines.clone().map(Vec::into_iter);
        for (rank, id) in (0..).zip(order) {
            let standing = state.entity(id).alive.then(|| lines[state.side(id) as usize].next()).flatten();
            if let Some(unit) = state.unit_mut(standing.unwrap_or(id)) {
                unit.rank = rank;
            }
        }
    }

    fn bonds(&mut self, save: &Save) -> Result<(), SnapshotError> {
        let mut absent = BTreeSet::new();
        for saved in &save.bonds {
            let bond = saved.restore(self.names)?;
            let subject = self.state.entity(bond.subject);
            let is_sound = match bond.kind {
                BondKind::Absence { .. } => {
                    subject.kind == DefinitionKind::Unit
                        && !subject.alive
                        && subject.graph != NO_GRAPH
                        && absent.insert(bond.subject)
                }
                BondKind::Grant { .. } => subject.kind == DefinitionKind::Status,
                BondKind::Attachment { .. } => subject.kind == DefinitionKind::Card,
                BondKind::Ownership { owner: player } | BondKind::Control { taker: player, .. } => {
                    self.state.unit(player).is_some()
                }
            };
            require(is_sound, "something has a bond that it cannot have")?;
            self.state.bonds.push(bond);
        }
        for moved in &save.unannounced {
            self.state.unannounced.push(moved.restore(self.names)?);
        }
        Ok(())
    }

    fn overrides(&mut self, save: &Save) -> Result<(), SnapshotError> {
        // A stat or tag that a patch removed is left behind.
        let stats = save.stats.iter().map(|(entity, stat, value)| {
            (*entity, self.names.find(names::STAT, stat).map(Property::Stat), *value)
        });
        let tags = save.tags.iter().map(|(entity, tag, has)| {
            (*entity, self.names.find(names::TAG, tag).map(Property::Tag), (*has).into())
        });
        let last_stats = save.last_stats.iter().map(|(entity, stat, value)| {
            (*entity, self.names.find(names::STAT, stat).map(Property::LastKnown), *value)
        });
        let last_tags = save.last_tags.iter().map(|(entity, tag, has)| {
            (*entity, self.names.find(names::TAG, tag).map(Property::LastTag), (*has).into())
        });
        self.state.overrides = stats
            .chain(tags)
            .chain(last_stats)
            .chain(last_tags)
            .filter_map(|(entity, key, value)| Some((entity, key?, value)))
            .collect();
        require(
            self.state.overrides.all().last().is_none_or(|last| last.0.index() < save.entities.len()),
            "a stat belongs to nothing",
        )
    }

    /// Something that has gone may outlive its definition.
    fn entity(&self, saved: &SavedEntity) -> Result<EntityData, SnapshotError> {
        let (mut data, mark) = match saved.kind {
            DefinitionKind::Card => {
                (EntityData::new_card(NO_GRAPH, saved.owner, saved.amount), Mark::Revealed)
            }
            DefinitionKind::Status => {
                (EntityData::new_status(NO_GRAPH, saved.owner, saved.amount), Mark::SkipsDecay)
            }
            DefinitionKind::Unit => {
                require(saved.owner.is_none(), "an entity belongs nowhere")?;
                // Its side and its place come with the list of units.
                (EntityData::new_unit(NO_GRAPH, Side::Player, u32::MAX), Mark::DeathPending)
            }
            _ => return Err(SnapshotError::Damaged("an entity is of no kind".to_owned())),
        };
        match find_name(self.names, saved.kind.as_str(), &saved.id) {
            Ok(name) => data.graph = self.tables.named(saved.kind, name),
            Err(_) if saved.gone => {}
            Err(missing) => return Err(missing),
        }
        require(saved.gone || data.graph != NO_GRAPH, "an entity has no definition")?;
        data.alive = !saved.gone;
        data.moves = saved.moves;
        data.mark = match saved.seen_by {
            _ if saved.marked => mark,
            _ if saved.face_down && saved.kind == DefinitionKind::Card => Mark::FaceDown,
            _ if saved.granted && saved.kind == DefinitionKind::Status => Mark::Granted,
            None | Some([true, true]) => Mark::None,
            Some([true, false]) => Mark::ShownTo(Side::Player),
            Some([false, true]) => Mark::ShownTo(Side::Enemy),
            Some([false, false]) => Mark::Unseen,
        };
        Ok(data)
    }

    fn unit(&mut self, saved: &SavedUnit) -> Result<(), SnapshotError> {
        let id = saved.entity;
        let data = self.state.entity(id);
        require(
            data.kind == DefinitionKind::Unit && self.state.unit(id).is_none(),
            "its list of units is wrong",
        )?;
        require(
            [saved.hp, saved.block, saved.energy, saved.full_hp.saturating_sub(saved.hp)]
                .iter()
                .all(|&amount| amount >= 0),
            "a unit has an impossible amount",
        )?;
        let mut tallies = Tallies::default();
        for (name, &(in_battle, before_turn)) in &saved.history {
            let Some(tally) = Tally::parse(name) else { continue };
            tallies.battle[tally as usize] = in_battle.restore();
            tallies.before_turn[tally as usize] = before_turn.restore();
        }
        // A move that a patch removed becomes none.
        let a_move = |name: &str| self.names.find(names::MOVE, name).unwrap_or_default();
        let (intent, intent_target) = &saved.intent;
        let (last_move, streak) = &saved.last_move;
        let place = self.state.units.len() as u32;
        self.state.change(id, |data| data.unit = place);
        let (position, neighbours, controller) = saved.last_seen;
        self.state.units.push(UnitState {
            id,
            side: saved.side,
            first_side: if saved.crossed { saved.side.other() } else { saved.side },
            rank: place,
            last_seen: LastSeen { position, neighbours, controller, was_suppressed: saved.went_suppressed },
            vital: saved.vital,
            hp: saved.hp,
            max_hp: saved.max_hp,
            full_hp: saved.full_hp,
            block: saved.block,
            energy: saved.energy,
            max_energy: saved.max_energy,
            draw: saved.draw,
            card: saved.card,
            intent: a_move(intent),
            intent_target: *intent_target,
            last_move: a_move(last_move),
            streak: *streak,
            tallies,
        });
        for (zone, cards) in &saved.zones {
            let zone = find_name(self.names, names::ZONE, zone)?;
            for &card in cards {
                let data = self.state.entity(card);
                let fits = self.state.is_living(card, DefinitionKind::Card)
                    && data.controller() == id
                    && data.zone.is_none()
                    && !zone.is_none();
                require(fits, "a zone holds something that cannot be there")?;
                self.state.change(card, |data| data.zone = zone);
                if let Some(pile) = self.state.pile_mut(id, zone) {
                    pile.push(card);
                }
            }
        }
        Ok(())
    }

    /// Checks who owns what, and attaches statuses. One that went only with its holder has kept its stacks, and stays attached.
    fn link(&mut self) -> Result<(), SnapshotError> {
        for entity in (0..self.state.entities.len()).map(Entity::from_index) {
            let data = *self.state.entity(entity);
            let kind_of = |other| self.state.entity(other).kind;
            let sound = match data.kind {
                DefinitionKind::Unit => self.state.unit(entity).is_some(),
                DefinitionKind::Card => {
                    kind_of(data.controller()) == DefinitionKind::Unit && data.alive != data.zone.is_none()
                }
                _ => {
                    matches!(kind_of(data.holder()), DefinitionKind::Unit | DefinitionKind::Card)
                        && (data.stacks() != 0 || !data.alive)
                }
            };
            require(sound, "an entity belongs nowhere")?;
            let side = self.state.unit(self.state.unit_of(entity)).map(|unit| unit.side).unwrap_or_default();
            self.state.change(entity, |data| data.side = side);
            if data.kind == DefinitionKind::Status && data.stacks() != 0 {
                let info = &self.tables.info(data.graph).status;
                self.state.attach(entity, info.decays.or(info.expires).is_some());
            }
        }
        Ok(())
    }
}
