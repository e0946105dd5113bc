//! Setting a battle's state by hand. Nothing here fires a trigger.

use cardwave_runtime::graph::Literal;
use cardwave_runtime::{AsWord, Entity, Lifetime, Type, Value, suggest};

use super::{Battle, SetupError};
use crate::definition::DefinitionKind;
use crate::rules::{Wave, deaths, lasting, making, stats, statuses, units};
use crate::state::Property;
use crate::tables::names::{self, HP, MAX_HP};

/// A variable as it stands now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VariableView<'a> {
    /// As it is declared.
    pub name: &'a str,
    /// What it holds.
    pub value: Value,
    /// Whether it carries over to the next battle.
    pub is_lasting: bool,
}

impl Battle {
    /// Adds a new card at the bottom of a unit's zone, whatever its capacity. `strike+` is upgraded.
    pub fn add_card(&mut self, unit: Entity, zone: &str, card: &str) -> Result<Entity, SetupError> {
        let zone = self.tables().find(names::ZONE, zone)?;
        let (graph, upgrades) = self.tables().find_card(card)?;
        self.edit(unit, |wave| making::add_silently(wave, graph, upgrades, unit, zone))
    }

    /// Adds several cards in that way: all of them, or none.
    pub fn add_cards(&mut self, unit: Entity, zone: &str, cards: &[String]) -> Result<(), SetupError> {
        let zone = self.tables().find(names::ZONE, zone)?;
        let cards = cards.iter().map(|card| self.tables().find_card(card)).collect::<Result<Vec<_>, _>>()?;
        self.edit(unit, |wave| {
            if wave.world().entities.len() + cards.len() > cardwave_runtime::limits::ENTITIES {
                return Err(cardwave_runtime::Halt(cardwave_runtime::Limit::Entities));
            }
            for (graph, upgrades) in cards {
                making::add_silently(wave, graph, upgrades, unit, zone)?;
                deaths::settle_by_hand(wave);
            }
            Ok(())
        })
    }

    /// Adds a unit to `owner`'s side. With a `card`, that lies in the owner's `field`, and the unit stands for it.
    pub fn add_unit(&mut self, owner: Entity, unit: &str, card: Option<&str>) -> Result<Entity, SetupError> {
        let graph = self.tables().find_graph(DefinitionKind::Unit, unit)?;
        let card = card.map(|card| self.tables().find_card(card)).transpose()?;
        self.edit(owner, |wave| {
            let card = match card {
                Some((graph, upgrades)) => making::add_silently(wave, graph, upgrades, owner, names::FIELD)?,
                None => Entity::NONE,
            };
            let unit = units::spawn(wave, graph, wave.world().side(owner), None)?;
            if let Some(unit) = wave.world_mut().unit_mut(unit) {
                unit.card = card;
            }
            Ok(unit)
        })
    }

    /// Gives one card or unit a tag, or takes it away.
    pub fn set_tag(&mut self, entity: Entity, tag: &str, has: bool) -> Result<(), SetupError> {
        let names = self.engine.program().names();
        let unknown = || SetupError::Unknown {
            kind: names::TAG,
            name: tag.to_owned(),
            mend: suggest(tag, names.all(names::TAG)),
        };
        let tag = names.find(names::TAG, tag).ok_or_else(unknown)?;
        self.edit(entity, |wave| {
            wave.world_mut().overrides.set(entity, Property::Tag(tag), has.into());
            Ok(())
        })
    }

    /// Sets a stat's base. Setting `hp` raises `max_hp` if need be, and 0 HP is death.
    pub fn set_stat(&mut self, entity: Entity, stat: &str, value: i64) -> Result<(), SetupError> {
        let stat = self.tables().find(names::STAT, stat)?;
        self.edit(entity, |wave| {
            match wave
                .world_mut()
                .unit_mut(entity)
                .filter(|unit| stat == MAX_HP || (stat == HP && value > unit.full_hp))
            {
                Some(unit) => {
                    let aura = unit.full_hp.saturating_sub(unit.max_hp);
                    unit.max_hp = if stat == HP { value.saturating_sub(aura) } else { value.max(0) };
                    unit.full_hp = unit.max_hp.saturating_add(aura).max(0);
                    let hp = if stat == HP { value } else { unit.hp };
                    stats::set(wave, entity, HP, hp);
                }
                None => {
                    stats::set(wave, entity, stat, value);
                }
            }
            Ok(())
        })
    }

    /// Makes a unit or card have exactly so many stacks of a status, as far as that status allows.
    pub fn set_status(&mut self, holder: Entity, status: &str, stacks: i64) -> Result<(), SetupError> {
        let graph = self.tables().find_graph(DefinitionKind::Status, status)?;
        if self.state().entity(holder).kind == DefinitionKind::Status {
            return Err(SetupError::Gone);
        }
        self.edit(holder, |wave| statuses::put(wave, holder, graph, stacks))
    }

    /// Sets a turn or battle variable that holds a number, a text, a name, or true or false.
    pub fn set_variable(&mut self, name: &str, value: &Literal) -> Result<(), SetupError> {
        let (variable, ty) = self.shared_variable(name)?;
        let word = match (&ty, value) {
            (Type::Text, _) => Some(0),
            (Type::Bool, Literal::Bool(value)) => Some(value.to_word()),
            (Type::Bool, _) => value.as_int().map(|value| (value != 0).to_word()),
            (Type::Float, _) => value.as_decimal().map(AsWord::to_word),
            (Type::Int, _) => value.as_int(),
            (Type::Name(kind), _) => {
                let names = self.engine.program().names();
                let name = value.plain();
                let unknown = || SetupError::Unknown {
                    kind: "name",
                    mend: suggest(&name, names.all(kind)),
                    name: name.clone(),
                };
                Some(names.find(kind, &name).ok_or_else(unknown)?.to_word())
            }
            _ => None,
        };
        let word = word.ok_or_else(|| SetupError::WrongVariable(name.to_owned()))?;
        Ok(self.engine.edit(|wave| {
            let word = if ty == Type::Text {
                wave.query(|eval| eval.text_of(&value.plain()).to_word())?
            } else {
                word
            };
            wave.set_variable(variable, Entity::NONE, word);
            deaths::settle_by_hand(wave);
            Ok(())
        })?)
    }

    /// The value of a turn or battle variable.
    pub fn variable(&self, name: &str) -> Result<Value, SetupError> {
        let (variable, _) = self.shared_variable(name)?;
        Ok(self.engine.query(|eval| lasting::value_of(eval, variable, Entity::NONE)))
    }

    /// The variables that an entity's definition declares, or for none, those of the turn and the battle.
    pub fn variables(&self, holder: Option<Entity>) -> Vec<VariableView<'_>> {
        let tables = self.tables();
        let declared = match holder {
            Some(holder) => tables.info(self.state().entity(holder).graph).own_variables.clone(),
            None => tables.variables.values().filter(|it| it.1 != Lifetime::Entity).map(|it| it.0).collect(),
        };
        let holder = holder.unwrap_or_default();
        let view = |variable| {
            self.engine.query(|eval| VariableView {
                name: tables.variable_name(variable),
                value: lasting::value_of(eval, variable, holder),
                is_lasting: lasting::is_lasting(eval, variable, holder),
            })
        };
        declared.into_iter().map(view).collect()
    }

    fn shared_variable(&self, name: &str) -> Result<(cardwave_runtime::VariableId, Type), SetupError> {
        match self.engine.program().find_variable(name) {
            Some((_, Lifetime::Entity, _)) => Err(SetupError::WrongVariable(name.to_owned())),
            Some((variable, _, ty)) => Ok((variable, ty.clone())),
            None => {
                let mend = suggest(name, self.engine.program().variable_names())
                    .or(Some("declare it in project.ron".to_owned()));
                Err(SetupError::Unknown { kind: "battle variable", name: name.to_owned(), mend })
            }
        }
    }

    pub(super) fn edit<T>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut Wave<'_>) -> Result<T, cardwave_runtime::Halt>,
    ) -> Result<T, SetupError> {
        if !self.state().entity(entity).alive {
            return Err(SetupError::Gone);
        }
        Ok(self.engine.edit(|wave| {
            let result = change(wave)?;
            deaths::settle_by_hand(wave);
            Ok(result)
        })?)
    }
}
