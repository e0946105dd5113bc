//! The texts of cards, statuses, relics and potions, with their figures as they stand.

use cardwave_runtime::tooling::words::Leaf;
use cardwave_runtime::{Entity, Lifetime, World};

use super::{Battle, CardView, ItemView, StatusView, UnitView};
use crate::content::{Text, UPGRADED, UnknownLanguage, Words};
use crate::definition::Role;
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
    /// The name of something else. `kind` is such as `status` or `keyword`.
    Link { words: &'a str, kind: &'a str, id: &'a str },
}

impl<'a> CardView<'a> {
    /// Its text with live numbers, as if aimed at `target`.
    pub fn text(self, target: Option<Entity>) -> String {
        let show = |part| match part {
            TextPart::Words(words) | TextPart::Link { words, .. } => words.to_owned(),
            TextPart::Number { value, .. } => value.to_string(),
        };
        self.text_parts(target).map(show).collect()
    }

    /// The same in parts, so that changed numbers can be coloured. The names of other things are words.
    pub fn text_parts(self, target: Option<Entity>) -> impl Iterator<Item = TextPart<'a>> {
        self.linked_text_parts(target).map(|part| match part {
            TextPart::Link { words, .. } => TextPart::Words(words),
            other => other,
        })
    }

    /// The same, with a [`TextPart::Link`] for each status, card or keyword that it names.
    pub fn linked_text_parts(self, target: Option<Entity>) -> impl Iterator<Item = TextPart<'a>> {
        let words = self.battle.words();
        let target = target.unwrap_or_default();
        let value_of = |name| match self.number(name, target) {
            Some(TextPart::Number { value, .. }) => Some(value.to_string()),
            _ => (name == UPGRADED).then(|| (self.upgrades() > 0).to_string()),
        };
        words.leaves(Text::of(self.info(), self.upgrades()), &value_of).into_iter().map(
            move |leaf| match leaf {
                Leaf::Words(words) => TextPart::Words(words),
                Leaf::Number { name, offset } => match self.number(name, target) {
                    Some(TextPart::Number { name, value, printed }) => TextPart::Number {
                        name,
                        value: value.saturating_sub(offset),
                        printed: printed.saturating_sub(offset),
                    },
                    _ => TextPart::Words(name),
                },
                Leaf::Reference(it) => match words.referred(it) {
                    Some(words) => TextPart::Link { words, kind: it.kind, id: it.id },
                    None => TextPart::Words(it.written),
                },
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
        let value_of = |name| {
            if name == "stacks" {
                Some(self.stacks().to_string())
            } else {
                self.battle.shown(self.entity, name)
            }
        };
        self.battle.words().filled_in(Text::of(self.info(), 0), &value_of)
    }
}

impl ItemView<'_> {
    /// Its text with its variables filled in.
    pub fn text(self) -> String {
        self.battle.words().filled_in(Text::of(self.info(), 0), &|name| self.battle.shown(self.entity, name))
    }
}

impl UnitView<'_> {
    /// Its text with its variables filled in.
    pub fn text(self) -> String {
        self.battle.words().filled_in(Text::of(self.info(), 0), &|name| self.battle.shown(self.entity, name))
    }
}

impl Battle {
    /// Has every name and text given in one of the [content's languages](crate::Content::languages), or in `pseudo`.
    /// It works at any time, changes nothing in play, and is not saved.
    pub fn set_language(&mut self, language: &str) -> Result<(), UnknownLanguage> {
        self.language = self.content().words(language)?.language;
        Ok(())
    }

    /// The tag of the language that names and texts are given in.
    pub fn language(&self) -> &str {
        self.words().tag()
    }

    /// A Choice's prompt, an option's label or a refusal's message in that language.
    pub fn translate(&self, message: &str) -> String {
        self.words().translate(message)
    }

    /// For the tools.
    #[doc(hidden)]
    pub fn words(&self) -> Words<'_> {
        Words::new(self.tables(), self.language)
    }

    /// A variable of an entity or of the battle, as a player reads it.
    fn shown(&self, entity: Entity, name: &str) -> Option<String> {
        let tables = self.tables();
        let &(variable, lifetime) = tables.variables.get(name)?;
        let holder = if lifetime == Lifetime::Entity { entity } else { Entity::NONE };
        let state = self.state();
        // Everyone reads the text, so it names only what everyone can see.
        let title = |named| {
            if state.is_secret(tables, named) {
                "?".to_owned()
            } else {
                let info = tables.info(state.entity(named).graph);
                self.words().part_of(info, "name", &info.title).to_owned()
            }
        };
        Some(self.engine.query(|eval| lasting::value_of(eval, variable, holder)).describe(&title))
    }
}
