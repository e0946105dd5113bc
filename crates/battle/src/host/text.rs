//! The texts of cards, statuses, relics and potions, with their figures as they stand.

use cardwave_runtime::{Entity, Lifetime, World};

use super::{Battle, CardView, ItemView, StatusView};
use crate::definition::{Piece, Role, pieces};
use crate::rules::{lasting, modifiers};
use crate::state::DamageKind;
use crate::tables::names;

/// A part of a card's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextPart<'a> {
    /// To be shown as they are.
    Words(&'a str),
    /// One of its numbers: the figure that playing it now would use, and the one printed on it.
    Number { name: &'a str, value: i64, printed: i64 },
}

impl<'a> CardView<'a> {
    /// Its text with live numbers, as if aimed at `target`.
    pub fn text(self, target: Option<Entity>) -> String {
        let show = |part| match part {
            TextPart::Words(words) => words.to_owned(),
            TextPart::Number { value, .. } => value.to_string(),
        };
        self.text_parts(target).map(show).collect()
    }

    /// The same in parts, so that changed numbers can be coloured.
    pub fn text_parts(self, target: Option<Entity>) -> impl Iterator<Item = TextPart<'a>> {
        let info = self.info();
        let is_reworded = self.upgrades() > 0 && !info.card.upgraded_text.is_empty();
        pieces(if is_reworded { &info.card.upgraded_text } else { &info.text }).map(
            move |piece| match piece {
                Piece::Words(words) => TextPart::Words(words),
                Piece::Number(name) => {
                    self.number(name, target.unwrap_or_default()).unwrap_or(TextPart::Words(name))
                }
            },
        )
    }

    /// Every one of its numbers, whether or not its text shows it, as a [`TextPart::Number`].
    pub fn numbers(self, target: Option<Entity>) -> impl Iterator<Item = TextPart<'a>> {
        let tables = self.battle.tables();
        let codes = tables.numbers(self.battle.state().entity(self.entity).graph).iter();
        codes.filter_map(move |code| {
            self.number(tables.names.text(names::NUMBER, code.name), target.unwrap_or_default())
        })
    }

    fn number(self, name: &'a str, target: Entity) -> Option<TextPart<'a>> {
        let wanted = self.battle.tables().names.find(names::NUMBER, name)?;
        let code = self
            .battle
            .tables()
            .numbers(self.battle.state().entity(self.entity).graph)
            .iter()
            .find(|number| number.name == wanted)?;
        let card = self.entity;
        let owner = self.controller();
        let value = self.battle.engine.query(|eval| match (code.value(eval, card), code.role) {
            (base, Role::Attack) => modifiers::damage(eval, base, DamageKind::Attack, owner, target, card),
            (base, Role::Block) => modifiers::block(eval, base, owner, card),
            (base, Role::Plain) => base,
        });
        Some(TextPart::Number { name, value, printed: code.number.at(self.upgrades()) })
    }
}

impl StatusView<'_> {
    /// Its text with its stacks and variables filled in.
    pub fn text(self) -> String {
        let figure = |name| {
            if name == "stacks" { self.stacks().to_string() } else { self.battle.shown(self.entity, name) }
        };
        filled_in(&self.info().text, figure)
    }
}

impl ItemView<'_> {
    /// Its text with its variables filled in.
    pub fn text(self) -> String {
        filled_in(&self.info().text, |name| self.battle.shown(self.entity, name))
    }
}

fn filled_in<'a>(text: &'a str, figure: impl Fn(&'a str) -> String) -> String {
    let show = |piece| match piece {
        Piece::Words(words) => words.to_owned(),
        Piece::Number(name) => figure(name),
    };
    pieces(text).map(show).collect()
}

impl Battle {
    /// A variable of an entity or of the battle, as a player reads it.
    fn shown(&self, entity: Entity, name: &str) -> String {
        let tables = self.tables();
        let Some(&(variable, lifetime)) = tables.variables.get(name) else { return name.to_owned() };
        let holder = if lifetime == Lifetime::Entity { entity } else { Entity::NONE };
        let state = self.state();
        // Everyone reads the text, so it names only what everyone can see.
        let title = |named| {
            if state.is_secret(tables, named) {
                "?".to_owned()
            } else {
                tables.info(state.entity(named).graph).title.clone()
            }
        };
        self.engine.query(|eval| lasting::value_of(eval, variable, holder)).describe(&title)
    }
}
