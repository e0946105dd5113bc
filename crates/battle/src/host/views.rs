//! Reading units, cards and statuses. Figures come from the same queries that actions use.

use cardwave_runtime::{Entity, Name};

use super::Battle;
use crate::content::{KeywordView, Text};
use crate::definition::{Cost, DefinitionKind, Look, Target};
use crate::rules::{grants, intents, modifiers, permissions, stats, statuses};
use crate::state::{DamageKind, Mark, Property, Side, UnitState};
use crate::tables::Info;
use crate::tables::names::{self, MAX_ENERGY, MAX_HP};

/// Declares a view of one kind of entity, with the methods that all have.
macro_rules! view {
    ($(#[$doc:meta])* $view:ident, $finder:ident, $($kind:ident)|+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $view<'a> {
            pub(super) battle: &'a Battle,
            pub(super) entity: Entity,
        }

        impl Battle {
            /// `None` if the entity is not of this kind. One that has gone can still be read.
            pub fn $finder(&self, entity: Entity) -> Option<$view<'_>> {
                let kind = self.state().entity(entity).definition_kind();
                matches!(kind, $(DefinitionKind::$kind)|+).then_some($view { battle: self, entity })
            }
        }

        impl<'a> $view<'a> {
            /// What events and inputs call it. It is never reused, and survives a save.
            pub fn entity(self) -> Entity {
                self.entity
            }

            /// The id of its definition.
            pub fn id(self) -> &'a str {
                &self.info().id
            }

            /// Its definition's name, or its id if it has none.
            pub fn name(self) -> &'a str {
                self.battle.words().part_of(self.info(), "name", &self.info().title)
            }

            /// The keywords and statuses that its text names or its tags are, with their explanations.
            pub fn keywords(self) -> Vec<KeywordView<'a>> {
                let upgrades = self.battle.card(self.entity).map_or(0, CardView::upgrades);
                let glossary = self.battle.tables().source.project.keywords.keys().map(String::as_str);
                self.battle.words().keywords(Text::of(self.info(), upgrades).source, glossary.filter(|tag| self.has_tag(tag)))
            }

            /// The path of its picture from the project's folder; empty if it has none.
            pub fn art(self) -> &'a str {
                &self.info().art
            }

            /// False for a unit that has died or left, a card that is out of play, and a status that has gone.
            pub fn is_alive(self) -> bool {
                self.battle.state().entity(self.entity).alive
            }

            /// Whether it has the tag now. False for one that the project does not know.
            pub fn has_tag(self, tag: &str) -> bool {
                let tag = self.battle.engine.program().names().find(names::TAG, tag);
                tag.is_some_and(|tag| self.battle.engine.query(|eval| grants::has_tag(eval, self.entity, tag)))
            }

            /// A stat with its modifiers. `None` if the project has no such stat.
            pub fn stat(self, stat: &str) -> Option<i64> {
                let stat = self.battle.tables().names.find(names::STAT, stat)?;
                Some(self.battle.stat(self.entity, stat))
            }

            /// The stats that its definition declares, with their modifiers.
            pub fn own_stats(self) -> impl Iterator<Item = (&'a str, i64)> {
                let names = &self.battle.tables().names;
                let stats = self.info().stats.iter().map(|&(stat, _)| stat);
                stats.map(move |stat| (names.text(names::STAT, stat), self.battle.stat(self.entity, stat)))
            }

            /// The tags that it has now.
            pub fn tags(self) -> impl Iterator<Item = &'a str> {
                self.battle.engine.program().names().all(names::TAG).filter(move |tag| self.has_tag(tag))
            }

            /// Its definition's values for the project's custom fields, such as `rarity`.
            pub fn fields(self) -> impl Iterator<Item = (&'a str, &'a str)> {
                self.info().fields.iter().map(|(field, value)| (field.as_str(), value.as_str()))
            }

            pub(super) fn info(self) -> &'a Info {
                self.battle.tables().info(self.battle.state().entity(self.entity).graph)
            }
        }
    };
}

view!(
    /// A unit as it stands now.
    UnitView, unit, Unit
);
view!(
    /// One copy of a card as it stands now.
    CardView, card, Card
);
view!(
    /// A status on a unit or card.
    StatusView, status, Status
);
view!(
    /// A relic or a potion.
    ItemView, item, Relic | Potion
);

impl Battle {
    /// The statuses on a unit or card, oldest first.
    pub fn statuses(&self, holder: Entity) -> impl Iterator<Item = StatusView<'_>> {
        self.state()
            .statuses(holder)
            .filter_map(|status| self.status(status))
            .filter(|status| status.is_alive())
    }

    fn stat(&self, entity: Entity, stat: Name) -> i64 {
        self.engine.query(|eval| stats::known_value(eval, entity, stat))
    }

    /// The cards that are attached to a unit or card, oldest first.
    pub fn attachments(&self, bearer: Entity) -> impl Iterator<Item = Entity> {
        self.state().attached_to(bearer)
    }

    /// Whether a modifier has switched off the graph of a unit, card or status.
    pub fn is_suppressed(&self, entity: Entity) -> bool {
        self.engine.query(|eval| grants::is_suppressed(eval, entity, false))
    }
}

/// What a unit will do when it next acts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Intent<'a> {
    /// The move's id in its unit's definition.
    pub id: &'a str,
    /// The move's name, or its id if it has none.
    pub name: &'a str,
    /// The move's description. It may be empty.
    pub text: &'a str,
    pub look: Look,
    /// Of each hit, after modifiers; `None` if the move deals none.
    pub damage: Option<i64>,
    /// How many times it deals `damage`.
    pub hits: i64,
    /// The unit that it is aimed at now.
    pub target: Entity,
    /// Whether the player is not to know it. It then has no id, name, text, damage or target.
    pub is_hidden: bool,
}

impl<'a> UnitView<'a> {
    /// The side that it fights on.
    pub fn side(self) -> Side {
        self.state(|unit| unit.side)
    }

    /// What it has left, block aside.
    pub fn hp(self) -> i64 {
        self.state(|unit| unit.hp)
    }

    /// With its modifiers.
    pub fn max_hp(self) -> i64 {
        self.battle.stat(self.entity, MAX_HP)
    }

    /// The damage that it can absorb before it loses HP.
    pub fn block(self) -> i64 {
        self.state(|unit| unit.block)
    }

    /// What it has left to pay for cards with.
    pub fn energy(self) -> i64 {
        self.state(|unit| unit.energy)
    }

    /// What its energy is refilled to, with modifiers.
    pub fn max_energy(self) -> i64 {
        self.battle.stat(self.entity, MAX_ENERGY)
    }

    /// The cards in one of its zones, top first. `None` if the rules have no such zone.
    pub fn zone(self, zone: &str) -> Option<&'a [Entity]> {
        self.battle
            .tables()
            .names
            .find(names::ZONE, zone)
            .map(|zone| self.battle.state().pile(self.entity, zone))
    }

    /// The card that it stands for, if any.
    pub fn card(self) -> Option<Entity> {
        Some(self.state(|unit| unit.card)).filter(|card| !card.is_none())
    }

    /// The player who decides for it, or last did.
    pub fn controller(self) -> Entity {
        self.battle.state().controller_of(self.entity)
    }

    /// The player whose it is, whoever controls it.
    pub fn owner(self) -> Entity {
        self.battle.state().owner_of(self.entity)
    }

    /// Whether it sits out of play. It is then not [alive](Self::is_alive), but may come back.
    pub fn is_away(self) -> bool {
        self.battle.state().is_away(self.entity)
    }

    /// The tags that it has been given during the battle, for good or by a modifier.
    pub fn gained_tags(self) -> impl Iterator<Item = &'a str> {
        let names = self.battle.engine.program().names();
        let is_gained = move |tag: Name| {
            let is_given = self.battle.state().overrides.get(self.entity, Property::Tag(tag)).is_some();
            (is_given || !self.info().has_tag(tag))
                && self.battle.engine.query(|eval| grants::has_tag(eval, self.entity, tag))
        };
        names
            .all(names::TAG)
            .enumerate()
            .filter(move |&(index, _)| is_gained(Name::from_index(index)))
            .map(|(_, tag)| tag)
    }

    /// `None` if it has picked no move, or has gone.
    pub fn intent(self) -> Option<Intent<'a>> {
        let state = self.battle.state();
        let tables = self.battle.tables();
        let shown = intents::intent_of(state, tables, self.entity).filter(|_| self.is_alive())?;
        if self.battle.engine.query(|eval| permissions::may_see_intent(eval, self.entity)).is_err() {
            return Some(Intent {
                id: "",
                name: "",
                text: "",
                look: Look::Unknown,
                damage: None,
                hits: 1,
                target: Entity::NONE,
                is_hidden: true,
            });
        }
        let figures = self.battle.engine.query(|eval| intents::figures(eval, self.entity));
        let id = tables.names.text(names::MOVE, self.state(|unit| unit.intent));
        let target = intents::aim_of(state, self.entity);
        let modified = || {
            self.battle.engine.query(|eval| {
                modifiers::damage(eval, figures.damage, DamageKind::Attack, self.entity, target, Entity::NONE)
            })
        };
        let name = if shown.name.is_empty() { id } else { &shown.name };
        let words = self.battle.words();
        let is_translated = self.battle.language != Default::default();
        Some(Intent {
            id,
            name: if is_translated { words.part_of(self.info(), &format!("{id}/name"), name) } else { name },
            text: words.of_move(self.info(), id, &shown.text),
            look: shown.look,
            damage: shown.deals_damage().then(modified),
            hits: figures.hits,
            is_hidden: false,
            target,
        })
    }

    fn state<T: Default>(self, read: impl FnOnce(&UnitState) -> T) -> T {
        self.battle.state().unit(self.entity).map(read).unwrap_or_default()
    }
}

impl<'a> CardView<'a> {
    /// The unit whose it is. Its zones hold it, unless another has taken control.
    pub fn owner(self) -> Entity {
        self.battle.state().owner_of(self.entity)
    }

    /// The unit whose zones hold it.
    pub fn controller(self) -> Entity {
        self.battle.state().entity(self.entity).controller()
    }

    /// The unit or card that it is attached to, if any.
    pub fn bearer(self) -> Option<Entity> {
        Some(self.battle.state().bearer_of(self.entity)).filter(|bearer| !bearer.is_none())
    }

    /// Where it is; `None` once it is out of play.
    pub fn zone(self) -> Option<&'a str> {
        Some(self.battle.tables().zone_name(self.battle.state().entity(self.entity).zone))
            .filter(|zone| !zone.is_empty())
    }

    /// How often it has been upgraded: 1 for `strike+`.
    pub fn upgrades(self) -> i64 {
        self.battle.state().entity(self.entity).upgrades()
    }

    /// What it costs now.
    pub fn cost(self) -> Cost {
        self.battle.engine.query(|eval| stats::cost(eval, self.entity))
    }

    /// What it costs before any change or modifier.
    pub fn printed_cost(self) -> Cost {
        stats::printed_cost(self.battle.state(), self.battle.tables(), self.entity)
    }

    /// What it can be aimed at. [`Battle::targets`] lists the legal units.
    pub fn target(self) -> Target {
        self.info().card.targets[usize::from(self.upgrades() > 0)]
    }

    /// Whether only its controller's side may see it, wherever it lies.
    pub fn is_face_down(self) -> bool {
        self.battle.state().is_face_down(self.entity)
    }

    /// Whether it has been revealed since it last moved.
    pub fn is_revealed(self) -> bool {
        self.battle.state().entity(self.entity).mark == Mark::Revealed
    }

    /// Its place in the player's deck as that was given, from 0. `None` for a card that is not of that deck.
    pub fn deck_entry(self) -> Option<usize> {
        self.battle.state().deck_entries().position(|entry| entry.card == self.entity && !entry.is_removed)
    }
}

impl StatusView<'_> {
    /// The unit or card that it is on.
    pub fn holder(self) -> Entity {
        self.battle.state().entity(self.entity).holder()
    }

    /// Whether a Grant Status node keeps it there.
    pub fn is_granted(self) -> bool {
        self.battle.state().is_granted(self.entity)
    }

    /// Below 0 only for a status that allows that.
    pub fn stacks(self) -> i64 {
        self.battle.state().entity(self.entity).stacks()
    }

    /// True for a debuff with stacks above 0, and for any other status with stacks below 0.
    pub fn is_debuff(self) -> bool {
        statuses::is_debuff(
            self.battle.tables(),
            self.info().name,
            if self.is_alive() { self.stacks() } else { 1 },
        )
    }
}

impl ItemView<'_> {
    /// Whether it is a potion, and not a relic.
    pub fn is_potion(self) -> bool {
        self.info().kind == DefinitionKind::Potion
    }

    /// What a potion can be aimed at. [`Battle::targets`] lists the legal units.
    pub fn target(self) -> Target {
        self.info().card.targets[0]
    }

    /// The figure to show on a relic's icon, if it has one.
    pub fn counter(self) -> Option<i64> {
        let counter = self.info().counter?;
        Some(self.battle.engine.query(|eval| eval.variable(counter, self.entity)))
    }
}
