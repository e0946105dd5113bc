//! The columns of each kind's sheet: what each shows of a definition, and how a cell is put back.

use cardwave_battle::authoring::{Card, DecayTime, Definition, Project, Stacking, Status, Unit};
use cardwave_battle::{Cost, DefinitionKind, Target};
use indexmap::IndexSet;

use super::cells::{Words, choice, flag, list, optional, whole, word_for};
use crate::grid::{Cell, plain_heading};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Column {
    /// A field of the file, by its name.
    Field(&'static str),
    /// One of a card's numbers, and what an upgrade adds to it.
    Base(String),
    Upgrade(String),
    Stat(String),
    Custom(String),
    /// The damage and the hits of a unit's move.
    Damage(String),
    Hits(String),
}

pub(super) const ID: &str = "id";

const TARGETS: Words<Target> = &[
    ("none", Target::None),
    ("enemy", Target::Enemy),
    ("ally", Target::Ally),
    ("any unit", Target::AnyUnit),
];
const STACKINGS: Words<Stacking> = &[
    ("add", Stacking::Add),
    ("larger", Stacking::Larger),
    ("refresh", Stacking::Refresh),
    ("separate", Stacking::Separate),
];
const MOMENTS: Words<Option<DecayTime>> = &[
    ("never", None),
    ("turn start", Some(DecayTime::TurnStart)),
    ("turn end", Some(DecayTime::TurnEnd)),
    ("round end", Some(DecayTime::RoundEnd)),
    ("attack end", Some(DecayTime::AttackEnd)),
];

pub(super) fn fields_of(kind: DefinitionKind) -> &'static [&'static str] {
    match kind {
        DefinitionKind::Card => &[
            ID,
            "name",
            "cost",
            "upgraded_cost",
            "target",
            "tags",
            "text",
            "upgraded_text",
            "max_upgrades",
            "art",
        ],
        DefinitionKind::Status => {
            &[ID, "name", "text", "debuff", "stacking", "cap", "decays", "expires", "tags", "art"]
        }
        DefinitionKind::Unit => &[ID, "name", "hp", "hp_up_to", "energy", "draw", "tags", "text", "art"],
        DefinitionKind::Potion => &[ID, "name", "text", "target", "tags", "art"],
        DefinitionKind::Relic => &[ID, "name", "text", "counter", "tags", "art"],
        _ => &[ID, "name", "text"],
    }
}

/// Every column that some definitions of one kind have.
pub(super) fn columns_of(
    kind: DefinitionKind,
    project: &Project,
    definitions: &[&Definition],
) -> Vec<Column> {
    let mut columns = IndexSet::<_>::from_iter(fields_of(kind).iter().copied().map(Column::Field));
    let valued = definitions.iter().flat_map(|definition| definition.fields().keys());
    columns.extend(project.fields.keys().chain(valued).cloned().map(Column::Custom));
    columns.extend(
        definitions
            .iter()
            .filter_map(|it| it.entity_fields())
            .flat_map(|it| it.stats.keys())
            .cloned()
            .map(Column::Stat),
    );
    for definition in definitions {
        match definition {
            Definition::Card(card) => {
                columns.extend(
                    card.numbers
                        .keys()
                        .flat_map(|name| [Column::Base(name.clone()), Column::Upgrade(name.clone())]),
                );
            }
            Definition::Unit(unit) => {
                let attacks = unit.moves.iter().filter(|(_, shown)| shown.damage != 0);
                columns.extend(
                    attacks.flat_map(|(name, _)| [Column::Damage(name.clone()), Column::Hits(name.clone())]),
                );
            }
            _ => {}
        }
    }
    columns.into_iter().collect()
}

impl Column {
    /// Its name alone, which serves wherever no other column has it.
    pub(super) fn short_heading(&self) -> String {
        match self {
            Self::Field(name) => (*name).to_owned(),
            Self::Base(name) | Self::Stat(name) | Self::Custom(name) => name.clone(),
            Self::Upgrade(name) => format!("{name}+"),
            Self::Damage(_) | Self::Hits(_) => self.full_heading(),
        }
    }

    pub(super) fn full_heading(&self) -> String {
        match self {
            Self::Field(name) => (*name).to_owned(),
            Self::Base(name) => format!("number: {name}"),
            Self::Upgrade(name) => format!("number: {name}+"),
            Self::Stat(name) => format!("stat: {name}"),
            Self::Custom(name) => format!("field: {name}"),
            Self::Damage(name) => format!("damage: {name}"),
            Self::Hits(name) => format!("hits: {name}"),
        }
    }

    /// One that nothing has yet, by its full heading.
    pub(super) fn new(kind: DefinitionKind, heading: &str) -> Option<Self> {
        let (sort, name) = heading.split_once(':')?;
        let name = Vec::from_iter(name.split_whitespace()).join("_");
        match (&*plain_heading(sort), name.strip_suffix('+')) {
            _ if name.is_empty() => None,
            ("number", Some(name)) if kind == DefinitionKind::Card => Some(Self::Upgrade(name.to_owned())),
            ("number", None) if kind == DefinitionKind::Card => Some(Self::Base(name)),
            ("stat", None) => Some(Self::Stat(name)),
            _ => None,
        }
    }

    pub(super) fn get(&self, definition: &Definition) -> Cell {
        let number = |figure: Option<i64>| figure.map_or("".into(), Cell::Number);
        match self {
            Self::Field(ID) => return definition.id().into(),
            Self::Field("name") => return definition.name().into(),
            Self::Field("text") => return definition.text().into(),
            _ => {}
        }
        let Some(entity) = definition.entity_fields() else { return "".into() };
        match (self, definition) {
            (Self::Field("art"), _) => entity.art.into(),
            (Self::Field("tags"), _) => Cell::Text(entity.tags.join(", ")),
            (Self::Field("target"), Definition::Card(Card { target, .. })) => word_for(TARGETS, target),
            (Self::Field("target"), Definition::Potion(potion)) => word_for(TARGETS, &potion.target),
            (Self::Field("counter"), Definition::Relic(relic)) => relic.counter.as_str().into(),
            (Self::Field(field), Definition::Card(card)) => match (*field, card.cost) {
                ("cost", Cost::Energy(energy)) => Cell::Number(energy),
                ("cost", cost) => Cell::Text(cost.to_string()),
                ("upgraded_cost", _) => number(card.upgraded_cost),
                ("max_upgrades", _) => Cell::Number(card.max_upgrades),
                _ => card.upgraded_text.as_str().into(),
            },
            (Self::Field(field), Definition::Status(status)) => match *field {
                "debuff" => if status.debuff { "yes" } else { "no" }.into(),
                "stacking" => word_for(STACKINGS, &status.stacking),
                "cap" => number(status.cap),
                "decays" => word_for(MOMENTS, &status.decays),
                _ => word_for(MOMENTS, &status.expires),
            },
            (Self::Field(field), Definition::Unit(unit)) => match *field {
                "hp" => Cell::Number(unit.hp),
                "hp_up_to" => number(unit.hp_up_to),
                "energy" => Cell::Number(unit.energy),
                _ => Cell::Number(unit.draw),
            },
            (Self::Base(name), Definition::Card(card)) => number(card.numbers.get(name).map(|it| it.base)),
            (Self::Upgrade(name), Definition::Card(card)) => {
                number(card.numbers.get(name).map(|it| it.upgrade))
            }
            (Self::Damage(name), Definition::Unit(unit)) => number(unit.moves.get(name).map(|it| it.damage)),
            (Self::Hits(name), Definition::Unit(unit)) => number(unit.moves.get(name).map(|it| it.hits)),
            (Self::Stat(name), _) => number(entity.stats.get(name).copied()),
            (Self::Custom(name), _) => definition.fields().get(name).map_or("", String::as_str).into(),
            _ => "".into(),
        }
    }

    /// The error goes on from the cell's name.
    pub(super) fn set(
        &self,
        project: &Project,
        project_tags: &[String],
        definition: &mut Definition,
        cell: &str,
    ) -> Result<(), String> {
        let cell = cell.trim();

        match (self, &mut *definition) {
            (Self::Field(ID), _) => {}
            (Self::Field("name"), _) => cell.clone_into(definition.words_mut().0),
            (Self::Field("text"), _) => cell.clone_into(definition.words_mut().1),
            (Self::Field("art"), _) => {
                definition.entity_fields_mut().into_iter().for_each(|it| cell.clone_into(it.0))
            }
            (Self::Field("tags"), _) => definition
                .tags_mut()
                .into_iter()
                .for_each(|tags| *tags = list(cell, &[tags, project_tags].concat())),
            (Self::Field("target"), Definition::Card(Card { target, .. })) => {
                *target = choice(TARGETS, cell)?
            }
            (Self::Field("target"), Definition::Potion(potion)) => potion.target = choice(TARGETS, cell)?,
            (Self::Field("counter"), Definition::Relic(relic)) => cell.clone_into(&mut relic.counter),
            (Self::Field(field), Definition::Card(card)) => set_of_card(card, field, cell)?,
            (Self::Field(field), Definition::Status(status)) => set_of_status(status, field, cell)?,
            (Self::Field(field), Definition::Unit(unit)) => set_of_unit(unit, field, cell)?,
            (Self::Base(name), Definition::Card(card)) => {
                card.numbers.entry(name.clone()).or_default().base = whole(cell)?
            }
            (Self::Upgrade(name), Definition::Card(card)) => {
                match (card.numbers.get_mut(name), optional(cell)?) {
                    (Some(number), added) => number.upgrade = added.unwrap_or(0),
                    (None, None | Some(0)) => {}
                    (None, Some(_)) => {
                        return Err(format!("upgrades the number {name}, which this card does not have"));
                    }
                }
            }
            (Self::Damage(name) | Self::Hits(name), Definition::Unit(unit)) => {
                let shown = unit
                    .moves
                    .get_mut(name)
                    .ok_or(format!("is for the move {name}, which this unit does not have"))?;
                let figure = if let Self::Damage(_) = self { &mut shown.damage } else { &mut shown.hits };
                *figure = whole(cell)?;
            }
            (Self::Stat(name), _) => match (definition.entity_fields_mut(), optional(cell)?) {
                (Some((_, stats, _)), Some(value)) => _ = stats.insert(name.clone(), value),
                (Some((_, stats, _)), None) => _ = stats.shift_remove(name),
                (None, _) => {}
            },
            (Self::Custom(name), _) if cell.is_empty() => _ = definition.fields_mut().shift_remove(name),
            (Self::Custom(name), _) => {
                let options = project.fields.get(name).map_or(&[][..], Vec::as_slice);
                let option = options.iter().find(|option| option.to_lowercase() == cell.to_lowercase());
                if option.is_none() && !options.is_empty() {
                    return Err(format!("is {cell:?}, and not one of {}", options.join(", ")));
                }
                definition.fields_mut().insert(name.clone(), option.map_or(cell, String::as_str).to_owned());
            }
            _ => {}
        }
        Ok(())
    }
}

fn set_of_card(card: &mut Card, field: &str, cell: &str) -> Result<(), String> {
    match field {
        "cost" if cell.eq_ignore_ascii_case("x") => card.cost = Cost::X,
        "cost" if cell.eq_ignore_ascii_case("unplayable") => card.cost = Cost::Unplayable,
        "cost" => {
            card.cost =
                Cost::Energy(whole(cell).map_err(|fault| fault + "; a cost can also be X or Unplayable")?)
        }
        "upgraded_cost" => card.upgraded_cost = optional(cell)?,
        "max_upgrades" => card.max_upgrades = whole(cell)?,
        _ => cell.clone_into(&mut card.upgraded_text),
    }
    Ok(())
}

fn set_of_status(status: &mut Status, field: &str, cell: &str) -> Result<(), String> {
    match field {
        "debuff" => status.debuff = flag(cell)?,
        "stacking" => status.stacking = choice(STACKINGS, cell)?,
        "cap" => status.cap = optional(cell)?,
        "decays" => status.decays = choice(MOMENTS, cell)?,
        _ => status.expires = choice(MOMENTS, cell)?,
    }
    Ok(())
}

fn set_of_unit(unit: &mut Unit, field: &str, cell: &str) -> Result<(), String> {
    match field {
        "hp" => unit.hp = whole(cell)?,
        "hp_up_to" => unit.hp_up_to = optional(cell)?,
        "energy" => unit.energy = whole(cell)?,
        _ => unit.draw = whole(cell)?,
    }
    Ok(())
}
