//! What a project's files hold, and how each is written back.

/// Declares a kind of definition: the fields that all share, then its own.
macro_rules! definition {
    (
        $(#[$meta:meta])*
        $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty = $default:expr,)* }
        $(#[$graph_meta:meta])* graph
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            pub format: u32,
            pub id: String,
            /// Ids that it had before, oldest first, so that old saves still load.
            #[serde(default)]
            pub former_ids: Vec<String>,
            /// Names that its moves, variables and stats had before: each with the present one, oldest first.
            #[serde(default, deserialize_with = "cardwave_runtime::format::unique_map")]
            #[serde(skip_serializing_if = "indexmap::IndexMap::is_empty")]
            pub former_names: $crate::definition::FormerNames,
            /// What players see. The id, if empty.
            #[serde(default)]
            pub name: String,
            #[serde(default)]
            pub text: String,
            /// While it has no text, players read the one that is drafted from its graph.
            #[serde(default, skip_serializing_if = "cardwave_runtime::format::is_default")]
            pub follows_draft: bool,
            /// Its text is not checked against its graph.
            #[serde(default, skip_serializing_if = "cardwave_runtime::format::is_default")]
            pub unchecked_text: bool,
            /// The tools leave it out of exports and tests, and its errors hold up nothing.
            #[serde(default, skip_serializing_if = "cardwave_runtime::format::is_default")]
            pub unfinished: bool,
            /// For the team. No bundle has them.
            #[serde(default, skip_serializing_if = "cardwave_runtime::format::is_default")]
            pub notes: String,
            $($(#[$field_meta])* pub $field: $type,)*
            /// Its values for the fields that the project declares, such as `rarity`.
            #[serde(default, deserialize_with = "cardwave_runtime::format::unique_map")]
            #[serde(skip_serializing_if = "indexmap::IndexMap::is_empty")]
            pub fields: $crate::definition::FieldValues,
            /// Those of its variables and stats that carry over from one battle to the next.
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            pub lasting: Vec<String>,
            /// Battle variables that it brings to the project, for every graph to use.
            #[serde(default, deserialize_with = "cardwave_runtime::format::unique_map")]
            pub battle_variables: cardwave_runtime::graph::Variables,
            $(#[$graph_meta])*
            pub graph: cardwave_runtime::Graph,
        }

        impl $name {
            /// One with this id and nothing else.
            pub fn new(id: &str) -> Self {
                Self {
                    format: $crate::definition::FORMAT,
                    id: id.to_owned(),
                    former_ids: Vec::new(),
                    former_names: Default::default(),
                    fields: Default::default(),
                    lasting: Vec::new(),
                    name: String::new(),
                    text: String::new(),
                    follows_draft: false,
                    unchecked_text: false,
                    unfinished: false,
                    notes: String::new(),
                    $($field: $default,)*
                    battle_variables: Default::default(),
                    graph: Default::default(),
                }
            }

            pub(super) fn with_graph(&self, graph: cardwave_runtime::Graph) -> Self {
                Self {
                    format: self.format,
                    id: self.id.clone(),
                    former_ids: self.former_ids.clone(),
                    former_names: self.former_names.clone(),
                    fields: self.fields.clone(),
                    lasting: self.lasting.clone(),
                    name: self.name.clone(),
                    text: self.text.clone(),
                    follows_draft: self.follows_draft,
                    unchecked_text: self.unchecked_text,
                    unfinished: self.unfinished,
                    notes: self.notes.clone(),
                    $($field: self.$field.clone(),)*
                    battle_variables: self.battle_variables.clone(),
                    graph,
                }
            }
        }
    };
}

mod bundle;
mod campaign;
mod card;
mod catalogue;
mod earlier;
mod encounter;
mod function;
mod item;
#[cfg(feature = "json")]
mod json;
mod project;
mod rules;
mod rulings;
mod status;
mod unit;

use std::fmt;

use cardwave_runtime::Graph;
use cardwave_runtime::format::{Writer, is_default};
use cardwave_runtime::graph::Variables;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use bundle::Bundle;
pub use campaign::Campaign;
pub use card::{Card, Cost, Crop, Number, Role, Target};

pub use catalogue::Catalogue;
pub use earlier::{Earlier, Retired};
pub(crate) use encounter::split_upgrades;
pub use encounter::{Deck, Encounter, EnemyGroup, EnemyPick};
pub use function::Function;
pub use item::{Potion, Relic};
pub use project::{Deaths, Project};
pub(crate) use rules::{DEFAULT_RULES, extended_rules, rules_in_force};
pub use rules::{Rules, Visibility, Zone};
pub use rulings::{DeathOrder, Preset, Ruling, SettingHelp};
pub use status::{DecayTime, Stacking, Status, TurnOf};
pub use unit::{Look, Move, Unit};

/// The version of the project and bundle formats that this build writes, and the newest that it reads.
pub const FORMAT: u32 = 1;

/// Named numbers that a card, status or unit starts with.
pub type Stats = IndexMap<String, i64>;

/// Each former name with the present one, oldest first.
pub type FormerNames = IndexMap<String, String>;

/// Custom fields by name.
pub type FieldValues = IndexMap<String, String>;

/// Notes a rename, so that every earlier name leads to the new one.
pub fn note_rename(names: &mut FormerNames, old: &str, new: &str) {
    for now in names.values_mut().filter(|now| *now == old) {
        new.clone_into(now);
    }
    names.insert(old.to_owned(), new.to_owned());
}

/// One `.ron` file of a project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Definition {
    Card(Card),
    Status(Status),
    Unit(Unit),
    Function(Function),
    Rules(Rules),
    Encounter(Encounter),
    Catalogue(Catalogue),
    Relic(Relic),
    Potion(Potion),
    Campaign(Campaign),
}

/// What a file of a project defines. Ids are unique within a kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DefinitionKind {
    /// Something that lies in a zone, and may be played.
    #[default]
    Card,
    /// Something that stacks on a unit or card.
    Status,
    /// The player, an ally or an enemy.
    Unit,
    /// A graph that other graphs call.
    Function,
    /// The zones, and the order of a turn.
    Rules,
    /// The units and deck that a battle starts with.
    Encounter,
    /// The nodes of a game that has its own world.
    Catalogue,
    /// Something that the player holds from battle to battle.
    Relic,
    /// Something that the player uses once, from a belt.
    Potion,
    /// Several battles, and what happens between them.
    Campaign,
}

impl DefinitionKind {
    /// Every kind. A later release may add to it.
    pub const ALL: &[Self] = &[
        Self::Card,
        Self::Status,
        Self::Unit,
        Self::Function,
        Self::Rules,
        Self::Encounter,
        Self::Catalogue,
        Self::Relic,
        Self::Potion,
        Self::Campaign,
    ];

    /// Those that a text can name.
    pub(crate) const NAMED_IN_TEXTS: [Self; 5] =
        [Self::Status, Self::Card, Self::Relic, Self::Potion, Self::Unit];

    /// The word for it in messages, saves and types.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Card => "card",
            Self::Status => "status",
            Self::Unit => "unit",
            Self::Function => cardwave_runtime::FUNCTION,
            Self::Rules => "rules",
            Self::Encounter => "encounter",
            Self::Catalogue => "catalogue",
            Self::Relic => "relic",
            Self::Potion => "potion",
            Self::Campaign => "campaign",
        }
    }
}

impl fmt::Display for DefinitionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Evaluates `$body` with `$inner` bound to whichever kind of definition it is.
macro_rules! any_kind {
    ($definition:expr, $inner:ident => $body:expr) => {
        match $definition {
            Definition::Card($inner) => $body,
            Definition::Status($inner) => $body,
            Definition::Unit($inner) => $body,
            Definition::Function($inner) => $body,
            Definition::Rules($inner) => $body,
            Definition::Encounter($inner) => $body,
            Definition::Catalogue($inner) => $body,
            Definition::Relic($inner) => $body,
            Definition::Potion($inner) => $body,
            Definition::Campaign($inner) => $body,
        }
    };
}

/// The fields that cards, statuses, units, relics and potions have besides those of every definition.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EntityFields<'a> {
    pub tags: &'a [String],
    pub art: &'a str,
    pub stats: &'a Stats,
    pub own_variables: &'a Variables,
}

impl Definition {
    /// An empty definition.
    pub fn new(kind: DefinitionKind, id: &str) -> Self {
        match kind {
            DefinitionKind::Card => Self::Card(Card::new(id)),
            DefinitionKind::Status => Self::Status(Status::new(id)),
            DefinitionKind::Unit => Self::Unit(Unit::new(id)),
            DefinitionKind::Function => Self::Function(Function::new(id)),
            DefinitionKind::Rules => Self::Rules(Rules::new(id)),
            DefinitionKind::Encounter => Self::Encounter(Encounter::new(id)),
            DefinitionKind::Catalogue => Self::Catalogue(Catalogue::new(id)),
            DefinitionKind::Relic => Self::Relic(Relic::new(id)),
            DefinitionKind::Potion => Self::Potion(Potion::new(id)),
            DefinitionKind::Campaign => Self::Campaign(Campaign::new(id)),
        }
    }

    /// The canonical text of its file.
    pub fn to_ron(&self) -> String {
        let mut out = Writer::default();
        self.write(&mut out);
        out.finish()
    }

    pub fn kind(&self) -> DefinitionKind {
        match self {
            Self::Card(_) => DefinitionKind::Card,
            Self::Status(_) => DefinitionKind::Status,
            Self::Unit(_) => DefinitionKind::Unit,
            Self::Function(_) => DefinitionKind::Function,
            Self::Rules(_) => DefinitionKind::Rules,
            Self::Encounter(_) => DefinitionKind::Encounter,
            Self::Catalogue(_) => DefinitionKind::Catalogue,
            Self::Relic(_) => DefinitionKind::Relic,
            Self::Potion(_) => DefinitionKind::Potion,
            Self::Campaign(_) => DefinitionKind::Campaign,
        }
    }

    pub fn id(&self) -> &str {
        any_kind!(self, inner => &inner.id)
    }

    pub fn former_ids(&self) -> &[String] {
        any_kind!(self, inner => &inner.former_ids)
    }

    /// Changes the id, and remembers the old one if `keep_former`.
    pub fn set_id(&mut self, id: &str, keep_former: bool) {
        any_kind!(self, inner => {
            let old = std::mem::replace(&mut inner.id, id.to_owned());
            if !keep_former {
                inner.former_ids.clear();
            } else if old != id && !inner.former_ids.contains(&old) {
                inner.former_ids.push(old);
            }
        });
    }

    /// Its name, or its id if it has none.
    pub fn title(&self) -> &str {
        any_kind!(self, inner => if inner.name.is_empty() { &inner.id } else { &inner.name })
    }

    /// It may be empty.
    pub fn name(&self) -> &str {
        any_kind!(self, inner => &inner.name)
    }

    pub fn text(&self) -> &str {
        any_kind!(self, inner => &inner.text)
    }

    /// A copy without what players are only shown: its name, texts and picture.
    pub fn without_words(&self) -> Self {
        let mut plain = self.clone();
        let (name, text) = plain.words_mut();
        name.clear();
        text.clear();
        *plain.follows_draft_mut() = false;
        *plain.unchecked_text_mut() = false;
        plain.notes_mut().clear();
        if let Self::Card(card) = &mut plain {
            card.upgraded_text.clear();
            card.crop = Crop::default();
        }
        if let Some((art, ..)) = plain.entity_fields_mut() {
            art.clear();
        }
        plain
    }

    /// Its name and its text.
    pub fn words_mut(&mut self) -> (&mut String, &mut String) {
        any_kind!(self, inner => (&mut inner.name, &mut inner.text))
    }

    /// Whether players read its draft.
    pub fn follows_draft(&self) -> bool {
        any_kind!(self, inner => inner.follows_draft && inner.text.is_empty())
    }

    pub fn follows_draft_mut(&mut self) -> &mut bool {
        any_kind!(self, inner => &mut inner.follows_draft)
    }

    pub fn is_text_checked(&self) -> bool {
        any_kind!(self, inner => !inner.unchecked_text)
    }

    pub fn unchecked_text_mut(&mut self) -> &mut bool {
        any_kind!(self, inner => &mut inner.unchecked_text)
    }

    pub fn is_unfinished(&self) -> bool {
        any_kind!(self, inner => inner.unfinished)
    }

    pub fn unfinished_mut(&mut self) -> &mut bool {
        any_kind!(self, inner => &mut inner.unfinished)
    }

    pub fn notes(&self) -> &str {
        any_kind!(self, inner => &inner.notes)
    }

    pub fn notes_mut(&mut self) -> &mut String {
        any_kind!(self, inner => &mut inner.notes)
    }

    pub fn former_names(&self) -> &FormerNames {
        any_kind!(self, inner => &inner.former_names)
    }

    pub fn former_names_mut(&mut self) -> &mut FormerNames {
        any_kind!(self, inner => &mut inner.former_names)
    }

    pub fn fields(&self) -> &FieldValues {
        any_kind!(self, inner => &inner.fields)
    }

    pub fn fields_mut(&mut self) -> &mut FieldValues {
        any_kind!(self, inner => &mut inner.fields)
    }

    pub fn lasting(&self) -> &[String] {
        any_kind!(self, inner => &inner.lasting)
    }

    pub fn lasting_mut(&mut self) -> &mut Vec<String> {
        any_kind!(self, inner => &mut inner.lasting)
    }

    /// The art, the stats and the own variables of one that has [such fields](Self::entity_fields).
    pub fn entity_fields_mut(&mut self) -> Option<(&mut String, &mut Stats, &mut Variables)> {
        match self {
            Self::Card(Card { art, stats, own_variables, .. })
            | Self::Status(Status { art, stats, own_variables, .. })
            | Self::Relic(Relic { art, stats, own_variables, .. })
            | Self::Potion(Potion { art, stats, own_variables, .. })
            | Self::Unit(Unit { art, stats, own_variables, .. }) => Some((art, stats, own_variables)),
            _ => None,
        }
    }

    /// The tags of such a one.
    pub fn tags_mut(&mut self) -> Option<&mut Vec<String>> {
        match self {
            Self::Card(Card { tags, .. })
            | Self::Status(Status { tags, .. })
            | Self::Relic(Relic { tags, .. })
            | Self::Potion(Potion { tags, .. })
            | Self::Unit(Unit { tags, .. }) => Some(tags),
            _ => None,
        }
    }

    pub fn battle_variables(&self) -> &Variables {
        any_kind!(self, inner => &inner.battle_variables)
    }

    pub fn battle_variables_mut(&mut self) -> &mut Variables {
        any_kind!(self, inner => &mut inner.battle_variables)
    }

    pub fn graph(&self) -> &Graph {
        any_kind!(self, inner => &inner.graph)
    }

    pub fn graph_mut(&mut self) -> &mut Graph {
        any_kind!(self, inner => &mut inner.graph)
    }

    /// A copy that has another graph.
    pub fn with_graph(&self, graph: Graph) -> Self {
        match self {
            Self::Card(inner) => Self::Card(inner.with_graph(graph)),
            Self::Status(inner) => Self::Status(inner.with_graph(graph)),
            Self::Unit(inner) => Self::Unit(inner.with_graph(graph)),
            Self::Function(inner) => Self::Function(inner.with_graph(graph)),
            Self::Rules(inner) => Self::Rules(inner.with_graph(graph)),
            Self::Encounter(inner) => Self::Encounter(inner.with_graph(graph)),
            Self::Catalogue(inner) => Self::Catalogue(inner.with_graph(graph)),
            Self::Relic(inner) => Self::Relic(inner.with_graph(graph)),
            Self::Potion(inner) => Self::Potion(inner.with_graph(graph)),
            Self::Campaign(inner) => Self::Campaign(inner.with_graph(graph)),
        }
    }

    pub fn entity_fields(&self) -> Option<EntityFields<'_>> {
        match self {
            Self::Card(Card { tags, art, stats, own_variables, .. })
            | Self::Status(Status { tags, art, stats, own_variables, .. })
            | Self::Relic(Relic { tags, art, stats, own_variables, .. })
            | Self::Potion(Potion { tags, art, stats, own_variables, .. })
            | Self::Unit(Unit { tags, art, stats, own_variables, .. }) => {
                Some(EntityFields { tags, art, stats, own_variables })
            }
            _ => None,
        }
    }

    fn write(&self, out: &mut Writer) {
        self.write_after("", out);
    }

    fn write_after(&self, label: &str, out: &mut Writer) {
        out.record(&format!("{label}{:?}", self.kind()), |out| {
            any_kind!(self, inner => {
                out.field("format", &inner.format);
                out.field("id", &inner.id);
                out.optional("former_ids", &inner.former_ids);
                out.optional("former_names", &inner.former_names);
                out.optional("name", &inner.name);
                out.optional("text", &inner.text);
                out.optional("follows_draft", &inner.follows_draft);
                out.optional("unchecked_text", &inner.unchecked_text);
                out.optional("unfinished", &inner.unfinished);
                out.optional("notes", &inner.notes);
                inner.write_own_fields(out);
                out.optional("fields", &inner.fields);
            });
            if let Some(entity_fields) = self.entity_fields() {
                out.unless("art", &entity_fields.art, &"");
                out.optional("stats", entity_fields.stats);
                out.map("own_variables", entity_fields.own_variables, ToString::to_string);
            }
            out.map("battle_variables", self.battle_variables(), ToString::to_string);
            out.unless("lasting", &self.lasting(), &&[][..]);
            if !matches!(self, Self::Encounter(_) | Self::Catalogue(_)) || *self.graph() != Graph::default() {
                self.graph().write(out);
            }
        });
    }
}
