//! What a player carries from one battle to the next, by name.

use std::fmt;

use cardwave_runtime::graph::Literal;
use cardwave_runtime::{GraphId, Lifetime, Type, Value, VariableId, limits, suggest};
use indexmap::IndexMap;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Battle, SetupError};
use crate::content::Content;
use crate::definition::{DefinitionKind, split_upgrades};
use crate::rules::lasting::{Kept, Kit, Piece};
use crate::tables::Tables;
use crate::tables::names::{self, BLOCK, ENERGY, HP, MAX_HP};

/// All that lasts. [`Battle::carry_over`] gives one, and [`Setup::carry`](super::Setup::carry) takes it. A game can
/// change it in between, and store it with serde.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Loadout {
    /// All of it, if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hp: Option<i64>,
    /// Before modifiers, such as those of relics. The unit's own, if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_hp: Option<i64>,
    /// Battle variables, and the player's own.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub variables: IndexMap<String, Literal>,
    /// The player's, before modifiers.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub stats: IndexMap<String, i64>,
    /// The deck of the unit or the encounter, if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deck: Option<Vec<Carried>>,
    /// In order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relics: Vec<Carried>,
    /// In order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub potions: Vec<Carried>,
}

/// A card of the deck, a relic or a potion. With no state of its own, it is written as just its id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
#[non_exhaustive]
pub struct Carried {
    /// A card has a `+` for each upgrade.
    pub id: String,
    /// Its own.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub variables: IndexMap<String, Literal>,
    /// Before modifiers.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub stats: IndexMap<String, i64>,
    /// A relic that the game has just given. Its On Pickup runs as the battle starts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
}

impl Carried {
    /// One as its definition has it.
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }

    fn is_plain(&self) -> bool {
        self.variables.is_empty() && self.stats.is_empty() && !self.is_new
    }
}

impl Serialize for Carried {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_plain() { serializer.serialize_str(&self.id) } else { Self::serialize(self, serializer) }
    }
}

impl<'de> Deserialize<'de> for Carried {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CarriedVisitor)
    }
}

struct CarriedVisitor;

impl<'de> Visitor<'de> for CarriedVisitor {
    type Value = Carried;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id, or an object with an `id`")
    }

    fn visit_str<E>(self, id: &str) -> Result<Carried, E> {
        Ok(Carried::new(id))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Carried, A::Error> {
        Carried::deserialize(MapAccessDeserializer::new(map))
    }
}

impl Battle {
    /// All that lasts, as it stands now. With some enemies, it is the next battle's setup.
    ///
    /// ```
    /// # use cardwave_battle::{Battle, Content, Setup};
    /// # let content = Content::from_bundle("Bundle(format: 1, project: (format: 1), definitions: [])")?;
    /// # let mut battle = Battle::start(Setup::new(&content).add_enemy("dummy")?, 7)?;
    /// # battle.set_stat(battle.player(), "max_hp", 83)?;
    /// # battle.set_stat(battle.player(), "hp", 53)?;
    /// let loadout = battle.carry_over()?;
    /// let next = Battle::start(Setup::new(&content).carry(&loadout)?.add_enemy("dummy")?, 8)?;
    /// assert_eq!(next.unit(next.player()).map(|player| (player.hp(), player.max_hp())), Some((53, 83)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn carry_over(&self) -> Result<Loadout, SetupError> {
        if self.state().dealt.is_unknown {
            return Err(SetupError::DeckUnknown);
        }
        let tables = self.tables();
        let mut kit = self.engine.query(Kit::of);
        // HP that a passing aura has made room for goes with that aura.
        if kit.hp > kit.max_hp {
            kit.hp = kit.hp.min(Some(self.full_hp_with(&kit)?));
        }
        let all = |pieces: &[Piece], kind| {
            Vec::from_iter(
                pieces
                    .iter()
                    .filter(|piece| tables.info(piece.graph).kind == kind)
                    .map(|piece| carried(tables, piece)),
            )
        };
        let mut variables = variables_of(tables, &kit.shared);
        variables.extend(variables_of(tables, &kit.player));
        Ok(Loadout {
            hp: kit.hp,
            max_hp: kit.max_hp,
            variables,
            stats: stats_of(tables, &kit.player),
            deck: Some(all(&kit.deck, DefinitionKind::Card)),
            relics: all(&kit.items, DefinitionKind::Relic),
            potions: all(&kit.items, DefinitionKind::Potion),
        })
    }
}

fn carried(tables: &Tables, piece: &Piece) -> Carried {
    Carried {
        id: tables.info(piece.graph).id.clone()
            + &"+".repeat(piece.upgrades.clamp(0, limits::LIST as i64) as usize),
        variables: variables_of(tables, &piece.kept),
        stats: stats_of(tables, &piece.kept),
        is_new: piece.is_new,
    }
}

fn variables_of(tables: &Tables, kept: &Kept) -> IndexMap<String, Literal> {
    kept.variables
        .iter()
        .map(|(variable, value)| (tables.variable_name(*variable).to_owned(), literal_of(value)))
        .collect()
}

fn stats_of(tables: &Tables, kept: &Kept) -> IndexMap<String, i64> {
    kept.stats.iter().map(|&(stat, value)| (tables.names.text(names::STAT, stat).to_owned(), value)).collect()
}

fn literal_of(value: &Value) -> Literal {
    match value {
        Value::Bool(value) => Literal::Bool(*value),
        Value::Int(value) => Literal::Int(*value),
        Value::Float(value) => Literal::Float(*value),
        Value::Text(text) | Value::Name(text) => Literal::Text(text.clone()),
        Value::List(items) => Literal::List(items.iter().map(literal_of).collect()),
        // No lasting variable holds an entity.
        _ => Literal::Int(0),
    }
}

impl Loadout {
    /// Whether it has nothing but HP and plain cards.
    pub(super) fn is_plain(&self) -> bool {
        let rest = Self { hp: None, deck: None, ..self.clone() };
        rest == Self::default() && self.deck.iter().flatten().all(Carried::is_plain)
    }

    pub(super) fn resolve(&self, content: &Content, player: GraphId) -> Result<Kit, SetupError> {
        let deck = self.deck.as_deref().unwrap_or_default();
        match (self.hp, self.max_hp) {
            (Some(..=0), _) => return Err(SetupError::NoHp),
            (_, Some(..=0)) => return Err(SetupError::NoMaxHp),
            _ if deck.len() + self.relics.len() + self.potions.len() > limits::ENTITIES / 2 => {
                return Err(SetupError::TooMany);
            }
            _ => {}
        }
        let lookup = Lookup { content };
        let mut kit = Kit { hp: self.hp, max_hp: self.max_hp, ..Kit::default() };
        for (name, value) in &self.variables {
            let (variable, lifetime, value) = lookup.variable(name, value, player)?;
            let kept = if lifetime == Lifetime::Entity { &mut kit.player } else { &mut kit.shared };
            kept.variables.push((variable, value));
        }
        kit.player.stats = lookup.stats(&self.stats, player)?;
        kit.deck = resolve_deck(content, deck)?;
        for (kind, items) in [(DefinitionKind::Relic, &self.relics), (DefinitionKind::Potion, &self.potions)]
        {
            for item in items {
                kit.items.push(lookup.piece(kind, item)?);
            }
        }
        Ok(kit)
    }
}

pub(super) fn resolve_deck(content: &Content, cards: &[Carried]) -> Result<Vec<Piece>, SetupError> {
    if cards.len() > limits::ENTITIES / 2 {
        return Err(SetupError::TooMany);
    }
    cards.iter().map(|card| Lookup { content }.piece(DefinitionKind::Card, card)).collect()
}

/// Finds names as a save does, since a game may have stored a loadout before a patch.
struct Lookup<'a> {
    content: &'a Content,
}

fn not_carried(name: &str, why: impl Into<String>) -> SetupError {
    SetupError::NotCarried { name: name.to_owned(), why: why.into() }
}

impl Lookup<'_> {
    fn piece(&self, kind: DefinitionKind, carried: &Carried) -> Result<Piece, SetupError> {
        let tables = self.content.tables();
        let (id, upgrades) = split_upgrades(&carried.id);
        let name = tables.names.find_saved(kind.as_str(), id).filter(|name| !name.is_none());
        let graph = tables.named(kind, name.map_or_else(|| tables.find(kind.as_str(), id), Ok)?);
        if !tables.has(graph) {
            return Err(SetupError::Unknown { kind: kind.as_str(), name: id.to_owned(), mend: None });
        }
        if upgrades > tables.info(graph).card.max_upgrades {
            return Err(SetupError::TooUpgraded(id.to_owned()));
        }
        if carried.is_new && kind != DefinitionKind::Relic {
            return Err(not_carried(id, "only a relic can be new"));
        }
        let mut kept = Kept { stats: self.stats(&carried.stats, graph)?, ..Kept::default() };
        for (name, value) in &carried.variables {
            let (variable, Lifetime::Entity, value) = self.variable(name, value, graph)? else {
                return Err(not_carried(name, format!("it is the whole battle's, and not a {kind}'s own")));
            };
            kept.variables.push((variable, value));
        }
        Ok(Piece { graph, upgrades, kept, entry: 0, is_new: carried.is_new })
    }

    fn variable(
        &self,
        name: &str,
        value: &Literal,
        holder: GraphId,
    ) -> Result<(VariableId, Lifetime, Value), SetupError> {
        let program = &self.content.program;
        let Some((variable, lifetime, ty)) = program.find_saved_variable(name, Some(holder)) else {
            return Err(SetupError::Unknown {
                kind: "variable",
                name: name.to_owned(),
                mend: suggest(name, program.variable_names()),
            });
        };
        let value = self
            .value(value, ty)
            .ok_or_else(|| not_carried(name, format!("it holds {ty}, and {value} is none")))?;
        Ok((variable, lifetime, value))
    }

    fn value(&self, literal: &Literal, ty: &Type) -> Option<Value> {
        let names = self.content.program.names();
        Some(match (ty, literal) {
            (Type::Bool, Literal::Bool(value)) => Value::Bool(*value),
            (Type::Int, _) => Value::Int(literal.as_int()?),
            (Type::Float, _) => Value::Float(literal.as_decimal()?),
            (Type::Text, Literal::Text(text)) if text.chars().count() <= limits::LIST => {
                Value::Text(text.clone())
            }
            (Type::Name(kind), Literal::Text(name)) => {
                Value::Name(names.text(kind, names.find_saved(kind, name)?).to_owned())
            }
            (Type::List(item), Literal::List(items)) if items.len() <= limits::LIST => {
                Value::List(items.iter().map(|one| self.value(one, item)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    fn stats(
        &self,
        stats: &IndexMap<String, i64>,
        holder: GraphId,
    ) -> Result<Vec<(cardwave_runtime::Name, i64)>, SetupError> {
        let tables = self.content.tables();
        let stat = |(name, &value): (&String, &i64)| {
            let renamed = tables
                .info(holder)
                .former_names
                .get(name)
                .and_then(|now| tables.names.find(names::STAT, now));
            match tables.find(names::STAT, name).or_else(|unknown| renamed.ok_or(unknown))? {
                HP | MAX_HP => Err(not_carried(name, "it has a field of its own, beside `stats`")),
                BLOCK | ENERGY => Err(not_carried(name, "the rules set it each turn")),
                stat => Ok((stat, value)),
            }
        };
        stats.iter().map(stat).collect()
    }
}
