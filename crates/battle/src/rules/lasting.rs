//! What carries over from one battle to the next: gathering it, and giving it to a battle or a camp.

use std::collections::BTreeSet;

use cardwave_runtime::{AsWord, Entity, GraphId, Halt, Name, Type, Value, VariableId, Word};

use super::{Eval, Wave, items, making, moving, stats, statuses};
use crate::state::{Dealt, GameEvent, Mark, MoveMode, Property};
use crate::tables::LastingParts;
use crate::tables::names::{BLOCK, DECK, DRAW, MAX_ENERGY, MAX_HP, RESOLVING};

/// The lasting variables and stats of one entity, or of the battle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kept {
    pub(crate) variables: Vec<(VariableId, Value)>,
    pub(crate) stats: Vec<(Name, i64)>,
}

/// A card of the deck, a relic or a potion.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    pub(crate) graph: GraphId,
    pub(crate) upgrades: i64,
    pub(crate) kept: Kept,
    /// A card's place among the deck entries of the battle that it comes from.
    pub(crate) entry: usize,
    /// A relic whose On Pickup has yet to run.
    pub(crate) is_new: bool,
}

/// All that lasts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kit {
    pub(crate) hp: Option<i64>,
    /// Before modifiers.
    pub(crate) max_hp: Option<i64>,
    pub(crate) shared: Kept,
    pub(crate) player: Kept,
    pub(crate) items: Vec<Piece>,
    pub(crate) deck: Vec<Piece>,
}

pub(crate) fn value_of(eval: &mut Eval<'_>, variable: VariableId, holder: Entity) -> Value {
    eval.dropping_lists(|eval| {
        let word = eval.variable(variable, holder);
        eval.value(word, eval.type_of(variable))
    })
}

fn word_of(eval: &mut Eval<'_>, value: &Value, ty: &Type) -> Word {
    match (value, ty) {
        (Value::Bool(value), _) => value.to_word(),
        (Value::Int(value), _) => *value,
        (Value::Float(value), _) => value.to_word(),
        (Value::Text(text), _) => eval.text_of(text).to_word(),
        (Value::Name(name), Type::Name(kind)) => eval.names().find(kind, name).unwrap_or_default().to_word(),
        (Value::List(items), _) => {
            let words = Vec::from_iter(items.iter().map(|item| word_of(eval, item, ty.item())));
            eval.list_of(words).to_word()
        }
        // No lasting variable holds an entity.
        _ => 0,
    }
}

/// Whether a variable of an entity, or of the battle for none, carries over.
pub(crate) fn is_lasting(eval: &Eval<'_>, variable: VariableId, holder: Entity) -> bool {
    let tables = eval.content();
    let parts = if holder.is_none() {
        &tables.lasting
    } else {
        &tables.info(eval.world().entity(holder).graph).lasting
    };
    parts.variables.contains(&variable)
}

/// Tells the host of a variable that has been written, if it lasts.
pub(crate) fn report(wave: &mut Wave<'_>, variable: VariableId, holder: Entity) {
    // The wave must do the same work whether or not anyone is watching, and `peek` counts none.
    let value =
        wave.peek(|eval| is_lasting(eval, variable, holder).then(|| value_of(eval, variable, holder)));
    if let Some(value) = value {
        let name = wave.content().variable_name(variable);
        wave.emit(|| GameEvent::VariableChanged { holder, name: name.to_owned(), value });
    }
}

impl Kept {
    /// A stat that is as printed is left out, so that it follows a patch.
    pub(crate) fn of(eval: &mut Eval<'_>, holder: Entity, parts: &LastingParts) -> Self {
        let state = eval.world();
        let printed = &eval.content().info(state.entity(holder).graph).unit;
        let changed = |stat| match (stat, state.unit(holder)) {
            (MAX_ENERGY, Some(unit)) => Some(unit.max_energy).filter(|&energy| energy != printed.energy),
            (DRAW, Some(unit)) => Some(unit.draw).filter(|&draw| draw != printed.draw),
            _ => state.overrides.get(holder, Property::Stat(stat)),
        };
        Self {
            stats: parts.stats.iter().filter_map(|&stat| Some((stat, changed(stat)?))).collect(),
            variables: parts
                .variables
                .iter()
                .map(|&variable| (variable, value_of(eval, variable, holder)))
                .collect(),
        }
    }

    /// Fires nothing.
    pub(crate) fn give_to(&self, wave: &mut Wave<'_>, holder: Entity) {
        for (variable, value) in &self.variables {
            // A limit that is met here stops the wave at its next step.
            let Ok(word) = wave.query(|eval| word_of(eval, value, eval.type_of(*variable))) else { return };
            wave.set_variable(*variable, holder, word);
        }
        for &(stat, value) in &self.stats {
            stats::write(wave.world_mut(), holder, stat, value);
        }
    }
}

impl Kit {
    pub(crate) fn of(eval: &mut Eval<'_>) -> Self {
        let state = eval.world();
        let tables = eval.content();
        let player = state.player();
        let mut piece = |holder, graph, upgrades, entry| {
            let kept = Kept::of(eval, holder, &tables.info(graph).lasting);
            Piece { graph, upgrades, kept, entry, is_new: state.entity(holder).mark == Mark::NewRelic }
        };
        let entries = state.deck_entries().enumerate().filter(|(_, entry)| !entry.is_removed);
        Self {
            hp: state.unit(player).map(|unit| unit.hp),
            max_hp: state.unit(player).map(|unit| unit.max_hp),
            deck: entries
                .map(|(place, entry)| piece(entry.card, entry.graph, entry.upgrades, place))
                .collect(),
            items: state.items.iter().map(|&item| piece(item, state.entity(item).graph, 0, 0)).collect(),
            player: Kept::of(eval, player, &tables.info(state.entity(player).graph).lasting),
            shared: Kept::of(eval, Entity::NONE, &tables.lasting),
        }
    }

    /// Gives the player all but the deck. An item that is held already serves for its like.
    pub(crate) fn equip(&self, wave: &mut Wave<'_>) -> Result<(), Halt> {
        let player = wave.world().player();
        self.shared.give_to(wave, Entity::NONE);
        self.player.give_to(wave, player);
        let mut spare = std::mem::take(&mut wave.world_mut().items);
        for piece in &self.items {
            let item = match spare.iter().position(|&item| wave.world().entity(item).graph == piece.graph) {
                Some(place) => {
                    let item = spare.remove(place);
                    wave.world_mut().items.push(item);
                    item
                }
                None => {
                    let item = items::make(wave, piece.graph)?;
                    if piece.is_new {
                        items::hold_new(wave, item)
                    } else {
                        items::hold(wave, item)
                    }
                    item
                }
            };
            piece.kept.give_to(wave, item);
        }
        for item in spare {
            items::discard(wave, item);
        }
        Ok(())
    }

    /// Sets the player's HP under the modifiers that are in play, so that none of those heals. Without a `max_hp`,
    /// that rises to fit.
    pub(crate) fn set_health(&self, wave: &mut Wave<'_>, hp: Option<i64>) -> Result<(), Halt> {
        let player = wave.world().player();
        if let Some(max_hp) = self.max_hp {
            stats::write(wave.world_mut(), player, MAX_HP, max_hp);
        }

        let full = wave.query(|eval| stats::value(eval, player, MAX_HP))?.max(1);
        let state = wave.world_mut();
        state.turn.has_auras = true;
        let Some(unit) = state.unit_mut(player) else { return Ok(()) };
        let hp = hp.unwrap_or(full);
        let shortfall = if self.max_hp.is_none() { (hp - full).max(0) } else { 0 };
        unit.max_hp = unit.max_hp.saturating_add(shortfall);
        unit.full_hp = full + shortfall;
        unit.hp = hp.min(unit.full_hp);
        Ok(())
    }

    /// Gives the cards that have just been dealt what lasts of theirs.
    pub(crate) fn mark_deck(&self, wave: &mut Wave<'_>) {
        let cards = Vec::from_iter(wave.world().deck_entries().map(|entry| entry.card));
        for (piece, card) in self.deck.iter().zip(cards) {
            piece.kept.give_to(wave, card);
        }
    }

    /// Brings a camp's deck into line with that of the fight which was dealt from it.
    pub(crate) fn update_deck(&self, wave: &mut Wave<'_>) -> Result<(), Halt> {
        let tables = wave.content();
        let player = wave.world().player();
        let dealt = wave.world().deck_entries().filter(|entry| !entry.is_removed);
        let mut dealt = Vec::from_iter(dealt.map(|entry| Some(entry.card)));
        let mut entries = Vec::new();
        for piece in &self.deck {
            let is_in_place = |card: &mut Entity| {
                let data = wave.world().entity(*card);
                data.graph == piece.graph && data.zone == DECK && data.controller() == player
            };
            let card = match dealt.get_mut(piece.entry).and_then(|card| card.take_if(is_in_place)) {
                Some(card) => card,
                None => making::add_silently(wave, piece.graph, 0, player, DECK)?,
            };
            let state = wave.world_mut();
            state.change(card, |data| data.set_upgrades(piece.upgrades));
            state.note_upgraded(tables, card);
            entries.push(state.entry_like(card));
            piece.kept.give_to(wave, card);
        }
        let kept = BTreeSet::from_iter(entries.iter().map(|entry| entry.card));
        let state = wave.world_mut();
        state.dealt = Dealt::default();
        state.entries = entries;
        // Cards in `resolving` are on offer.
        for zone in (0..tables.zones.len()).map(Name::from_index).filter(|&zone| zone != RESOLVING) {
            let strays = wave.world().pile(player, zone).iter().copied().filter(|card| !kept.contains(card));
            for card in Vec::from_iter(strays) {
                moving::put(wave, card, player, Name::NONE, MoveMode::SILENT);
            }
        }
        Ok(())
    }
}

/// Takes from a camp's player the statuses and block that they gained there, which no fight has had.
pub(crate) fn refresh_player(wave: &mut Wave<'_>) {
    let tables = wave.content();
    let player = wave.world().player();
    let info = tables.info(wave.world().entity(player).graph);
    statuses::clear(wave, player, |status| info.unit.statuses.iter().all(|printed| printed.0 != status));
    let state = wave.world_mut();
    stats::write(state, player, BLOCK, 0);
    // A kit leaves these out where they are as printed.
    stats::write(state, player, MAX_ENERGY, info.unit.energy);
    stats::write(state, player, DRAW, info.unit.draw);
}
