//! The save file. Add optional fields, and never change the ones that are here.

use crate::abilities::SavedChain;
use crate::abilities::causes::Causes;
use cardwave_runtime::format::is_default;
use std::collections::BTreeMap;

use cardwave_runtime::{Entity, Name, Options, Snapshot, format};
use serde::{Deserialize, Serialize};

use super::Battle;
use crate::arena::{Count, Side, Streams, Tally, Trait, Turn, UnitState, names};
use crate::definition::DefinitionKind;
use crate::mechanics::Task;
use crate::mechanics::pending::{Deed, Pending};
use crate::mechanics::playing::Play;

/// The version of the save format that this build writes, and the newest that it reads.
pub(super) const SAVE_FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Save {
    pub(super) format: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) encounter: String,
    pub(super) turn: Turn,
    pub(super) dice: Streams,
    /// An entity's id is its place here, from 1.
    pub(super) entities: Vec<SavedThing>,
    pub(super) units: Vec<SavedUnit>,
    /// The living units, in the order that they stand.
    pub(super) line: Vec<Entity>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) stats: Vec<(Entity, String, i64)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) tags: Vec<(Entity, String, bool)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) played_this_turn: Vec<Entity>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) plays: Vec<Play<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) pending: Vec<Pending<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) dying: Vec<(Entity, Entity, Entity)>,
    /// An ability is its definition's kind and id, and its node.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) chain: SavedChain,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) causes: Causes,
    pub(super) engine: Snapshot<Task>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedThing {
    pub(super) kind: DefinitionKind,
    pub(super) id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) owner: Entity,
    /// Stacks or upgrades.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) amount: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) moves: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) marked: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) gone: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedUnit {
    pub(super) entity: Entity,
    pub(super) side: Side,
    pub(super) vital: bool,
    pub(super) hp: i64,
    pub(super) max_hp: i64,
    pub(super) full_hp: i64,
    pub(super) block: i64,
    pub(super) energy: i64,
    pub(super) max_energy: i64,
    pub(super) draw: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) intent: (String, Entity),
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) last_move: (String, i64),
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) card: Entity,
    /// Each count for the battle, and as it stood when the turn started.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) history: BTreeMap<String, (Count, Count)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) zones: BTreeMap<String, Vec<Entity>>,
}

/// The kind of name that a pending action holds.
pub(super) fn name_kind(deed: Deed) -> &'static str {
    if deed == Deed::Status { DefinitionKind::Status.as_str() } else { names::ZONE }
}

impl Battle {
    /// The whole battle as RON. It works at any step, in the middle of a wave or a Choice too.
    ///
    /// It holds no definitions, so [`load`](Self::load) needs the content again.
    ///
    /// ```
    /// # use cardwave_battle::{Battle, Content, Setup};
    /// # let content = Content::from_bundle(r#"Bundle(format: 1, project: (format: 1), definitions: [
    /// #     Card(format: 1, id: "jab", target: Enemy, graph: (
    /// #         nodes: {"play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": 4})},
    /// #         wires: [("play.out", "hit.in")],
    /// #     )),
    /// # ])"#)?;
    /// # let mut battle = Battle::start(Setup::new(&content).add_enemy("dummy")?.add_cards("jab", 5)?, 7)?;
    /// # battle.run_unwatched();
    /// let mut hand = Vec::new();
    /// battle.playable(&mut hand);
    /// let save: String = battle.save();
    ///
    /// // Entities are the same in the loaded battle.
    /// let mut loaded = Battle::load(&content, &save)?;
    /// loaded.play(hand[0], None)?;
    /// loaded.run_unwatched();
    /// assert_eq!(loaded.units().last().map(|dummy| dummy.hp()), Some(96));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self) -> String {
        let arena = self.arena();
        let tables = self.tables();
        let text = |kind, name| tables.names.text(kind, name).to_owned();
        let things = arena.things.iter().map(|thing| SavedThing {
            kind: thing.kind,
            id: tables.info(thing.graph).id.clone(),
            owner: thing.owner,
            amount: thing.amount,
            moves: thing.moves,
            marked: thing.marked,
            gone: !thing.alive,
        });
        let mut stats = Vec::new();
        let mut tags = Vec::new();
        for &(entity, key, value) in arena.traits.all() {
            match key {
                Trait::Stat(stat) => stats.push((entity, text(names::STAT, stat), value)),
                Trait::Tag(tag) => tags.push((
                    entity,
                    self.engine.program().names().text(names::TAG, tag).to_owned(),
                    value != 0,
                )),
            }
        }
        let chain = SavedChain::of(&arena.chain, |ability| {
            let code = tables.ability(ability);
            let info = tables.info(code.graph);
            (info.kind.to_string(), info.id.clone(), code.node.clone())
        });
        let save = Save {
            format: SAVE_FORMAT,
            encounter: tables.info(arena.encounter).id.clone(),
            turn: arena.turn,
            dice: arena.dice.clone(),
            entities: things.collect(),
            units: arena.units.iter().map(|unit| self.saved_unit(unit)).collect(),
            line: arena.lines.concat(),
            stats,
            tags,
            played_this_turn: arena.played_this_turn.clone(),
            plays: arena
                .plays
                .iter()
                .map(|play| play.bound_for(play.destination.map(|zone| text(names::ZONE, zone))))
                .collect(),
            pending: arena
                .pending
                .iter()
                .map(|pending| pending.renamed(text(name_kind(pending.deed), pending.name)))
                .collect(),
            dying: arena.dying.clone(),
            chain,
            causes: arena.causes.clone(),
            engine: self.engine.snapshot(),
        };
        format!("Save{}\n", format::pretty(&save, 2))
    }

    fn saved_unit(&self, unit: &UnitState) -> SavedUnit {
        let arena = self.arena();
        let names = &self.tables().names;
        let UnitState {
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
            card,
            history,
            ..
        } = *unit;
        let counts = Tally::NAMES.iter().zip(history.battle.into_iter().zip(history.before_turn));
        let zones = names
            .all(names::ZONE)
            .enumerate()
            .map(|(index, zone)| (zone, arena.pile(id, Name::from_index(index))));
        SavedUnit {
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
            intent: (names.text(names::MOVE, unit.intent).to_owned(), unit.intent_target),
            last_move: (names.text(names::MOVE, unit.last_move).to_owned(), unit.streak),
            card,
            history: counts
                .filter(|(_, counts)| !is_default(counts))
                .map(|(&name, counts)| (name.to_owned(), counts))
                .collect(),
            zones: zones
                .filter(|(_, cards)| !cards.is_empty())
                .map(|(zone, cards)| (zone.to_owned(), cards.to_vec()))
                .collect(),
        }
    }
}
