//! Rebuilds a battle from a save, running no logic and trusting nothing in the file.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_runtime::{Engine, Entity, Name, Names, Options, SnapshotError, format, limits};

use super::migrations::SAVE_FORMAT;
use super::renames::Renames;
use super::shapes::{Save, SavedEntity, SavedUnit};
use super::{LoadError, migrations};
use crate::content::Content;
use crate::definition::DefinitionKind;
use crate::rules::stats;
use crate::state::{
    BattleState, BondKind, Dying, EntityData, FightStage, LastSeen, Mark, Property, Side, Tallies, Tally,
    UnitState,
};
use crate::tables::{NO_GRAPH, Tables, names};

pub(super) fn require(holds: bool, damage: &str) -> Result<(), SnapshotError> {
    if holds { Ok(()) } else { Err(SnapshotError::Damaged(damage.to_owned())) }
}

pub(crate) struct Loaded {
    /// The battle in front.
    pub(crate) engine: Engine<BattleState>,
    /// The one that waits, if that battle is a campaign's fight.
    pub(crate) camp: Option<Engine<BattleState>>,
    pub(crate) note: String,
}

pub(crate) fn read(content: &Content, text: &str) -> Result<Loaded, LoadError> {
    let mut save: Save = format::read(text, SAVE_FORMAT).map_err(|problem| LoadError::Unreadable {
        line: format::line_of(text, format::locate(text, &[], &problem.place).start),
        problem,
    })?;
    let engine = restore(content, &mut save)?;
    let camp = save.camp.as_mut().map(|camp| restore(content, camp)).transpose()?;
    let is_fight = engine.world().course.is_some() && !engine.world().is_camp();
    let is_waiting = |camp: &Engine<BattleState>| {
        camp.world().is_camp() && camp.world().course.is_some_and(|it| it.stage == FightStage::Due)
    };
    require(
        camp.as_ref().map_or(!is_fight, |camp| is_fight && is_waiting(camp)),
        "its camp does not fit its fight",
    )?;
    Ok(Loaded { engine, camp, note: save.note })
}

fn restore(content: &Content, save: &mut Save) -> Result<Engine<BattleState>, SnapshotError> {
    migrations::migrate(save);
    let tables = content.tables();
    let is_patched = content.program.edition() > save.engine.edition();
    let mut loader = Loader {
        tables,
        program: &content.program,
        names: content.program.names(),
        renames: Renames { tables, is_patched },
        state: BattleState::new(tables),
    };
    loader.fill(save)?;
    let mut engine = Engine::restore(content.program.clone(), loader.state, &save.engine)?;
    engine.world_mut().chain = save.chain.restore(&engine, is_patched)?;
    if is_patched {
        // The patch may have changed an aura. A limit that is met here is met again by the next action.
        _ = engine.edit(|wave| {
            stats::follow_auras(wave);
            Ok(())
        });
    }
    Ok(engine)
}

/// Follows former ids.
pub(super) fn find_name(names: &Names, kind: &str, id: &str) -> Result<Name, SnapshotError> {
    names
        .find_saved(kind, id)
        .ok_or_else(|| SnapshotError::Missing { kind: kind.to_owned(), id: id.to_owned() })
}

struct Loader<'a> {
    tables: &'a Tables,
    program: &'a cardwave_runtime::Program<BattleState>,
    names: &'a Names,
    renames: Renames<'a>,
    state: BattleState,
}

impl Loader<'_> {
    fn fill(&mut self, save: &Save) -> Result<(), SnapshotError> {
        require(save.entities.len() <= limits::ENTITIES, "it has too many entities")?;
        let removed =
            save.units.iter().filter_map(|unit| unit.zones.get(self.tables.zone_name(names::REMOVED)));
        let removed = BTreeSet::from_iter(removed.flatten().map(|card| card.index()));
        for (index, saved) in save.entities.iter().enumerate() {
            let mut data = self.entity(saved, removed.contains(&index))?;
            // A status goes with a card that has been deleted.
            data.alive &=
                data.kind != DefinitionKind::Status || self.state.entity(saved.owner).graph != NO_GRAPH;
            self.state.entities.push(data);
        }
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
        require(save.past.len() <= limits::LIST, "it has too many past events")?;
        for event in &save.past {
            self.state.past.push_back(event.restore(self.program)?);
        }
        for action in &save.pending {
            self.state.pending.push(action.restore(self.names)?);
        }
        let encounter = find_name(self.names, DefinitionKind::Encounter.as_str(), &save.encounter)?;
        let state = &mut self.state;
        state.turn = save.turn.restore();
        state.dice = save.dice.restore();
        state.causes = save.causes.restore(self.program);
        state.encounter = self.tables.named(DefinitionKind::Encounter, encounter);
        state.played_this_turn = save.played_this_turn.clone();
        state.dying = save
            .dying
            .iter()
            .map(|&(unit, killer, card)| Dying { unit, killer, card, destroyed_at: None, excess: 0 })
            .collect();
        for &(place, hp) in &save.destroyed {
            if let Some(dying) = state.dying.get_mut(place) {
                dying.destroyed_at = Some(hp);
            }
        }
        for (dying, &excess) in state.dying.iter_mut().zip(&save.excess) {
            dying.excess = excess.max(0);
        }
        self.belongings(save)
    }

    fn belongings(&mut self, save: &Save) -> Result<(), SnapshotError> {
        let state = &mut self.state;
        state.course = save.campaign.as_ref().map(|course| course.restore(self.tables)).transpose()?;
        if let Some(course) = state.course.filter(|_| save.encounter.is_empty()) {
            state.encounter = course.campaign;
        }
        match &save.deck {
            Some(deck) => deck.restore(state, self.tables)?,
            None => state.dealt.is_unknown = true,
        }
        let is_item = |&item: &Entity| state.entity(item).is_item() && state.entity(item).alive;
        let are_different = BTreeSet::from_iter(&save.items).len() == save.items.len();
        require(are_different && save.items.iter().all(is_item), "its relics and potions are wrong")?;
        require(save.wares.iter().all(|&(_, price)| price >= 0), "a price is below 0")?;
        state.items.clone_from(&save.items);
        state.wares.clone_from(&save.wares);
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
                BondKind::Grant { .. } | BondKind::Timed => subject.kind == DefinitionKind::Status,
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
        let mut stats = Vec::new();
        for (entity, stat, value) in &save.stats {
            let stat = self.renames.find_stat(save, self.state.entity(*entity), stat)?;
            stats.push((*entity, stat.map(Property::Stat), *value));
        }
        let tags = save.tags.iter().map(|(entity, tag, has)| {
            (*entity, self.names.find(names::TAG, tag).map(Property::Tag), (*has).into())
        });
        let last_stats = save.last_stats.iter().map(|(entity, stat, value)| {
            (*entity, self.names.find(names::STAT, stat).map(Property::LastKnown), *value)
        });
        let last_tags = save.last_tags.iter().map(|(entity, tag, has)| {
            (*entity, self.names.find(names::TAG, tag).map(Property::LastTag), (*has).into())
        });
        let heard_tags = save.heard_tags.iter().map(|(entity, tag, has)| {
            (*entity, self.names.find(names::TAG, tag).map(Property::HeardTag), (*has).into())
        });
        let last_attachments =
            save.last_attachments.iter().map(|&(unit, card)| (unit, Some(Property::LastAttachment(card)), 1));
        self.state.overrides = stats
            .into_iter()
            .chain(tags)
            .chain(last_stats)
            .chain(last_tags)
            .chain(heard_tags)
            .chain(last_attachments)
            .filter_map(|(entity, key, value)| Some((entity, key?, value)))
            .collect();
        for &(entity, date) in &save.arrivals {
            require(entity.index() < save.entities.len(), "a date belongs to nothing")?;
            self.state.dates.set(entity, date);
        }
        for card in (0..save.entities.len()).map(Entity::from_index) {
            self.state.note_upgraded(self.tables, card);
        }
        require(
            self.state.overrides.all().last().is_none_or(|last| last.0.index() < save.entities.len()),
            "a stat belongs to nothing",
        )
    }

    /// Something that has gone may outlive its definition, and so may a card in `removed`, which then goes.
    fn entity(&self, saved: &SavedEntity, is_removed: bool) -> Result<EntityData, SnapshotError> {
        let (mut data, mark) = match saved.kind {
            DefinitionKind::Card => {
                (EntityData::new_card(NO_GRAPH, saved.owner, saved.amount), Mark::Revealed)
            }
            DefinitionKind::Status => {
                (EntityData::new_status(NO_GRAPH, saved.owner, saved.amount), Mark::SkipsDecay)
            }
            DefinitionKind::Relic | DefinitionKind::Potion => {
                let mut data = EntityData::new_item(saved.kind, NO_GRAPH, saved.owner);
                data.set_stacks((!saved.gone).into());
                (data, if saved.kind == DefinitionKind::Relic { Mark::NewRelic } else { data.mark })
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
            Err(_) if saved.gone || is_removed => {}
            Err(missing) => return Err(missing),
        }
        require(saved.gone || is_removed || data.graph != NO_GRAPH, "an entity has no definition")?;
        data.alive = !saved.gone && data.graph != NO_GRAPH;
        data.moves = saved.moves;
        data.mark = match saved.seen_by {
            _ if saved.marked => mark,
            _ if data.is_item() => data.mark,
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
        let intent = self.renames.find_intent(data, saved)?;
        let (last_move, streak) = &saved.last_move;
        let last_move = self.renames.find_move(data, last_move);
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
            intent,
            intent_target: saved.intent.1,
            last_move,
            moves_made: saved.moves_made,
            streak: *streak,
            tallies,
        });
        for (zone, cards) in &saved.zones {
            let zone = find_name(self.names, names::ZONE, zone)?;
            for &card in cards {
                let data = self.state.entity(card);
                if zone == names::REMOVED && data.kind == DefinitionKind::Card && data.graph == NO_GRAPH {
                    continue;
                }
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
            if data.definition_kind() == DefinitionKind::Status && data.stacks() != 0 {
                let info = &self.tables.info(data.graph).status;
                self.state.attach(entity, info.decays.or(info.expires).is_some());
            }
        }
        Ok(())
    }
}
