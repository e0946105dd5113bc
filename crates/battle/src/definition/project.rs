use std::collections::BTreeSet;

use cardwave_runtime::Problem;
use cardwave_runtime::format::{self, Writer, unique_map};
use cardwave_runtime::graph::Variables;
use cardwave_runtime::tooling::words::{Keyword, Translation};
use cardwave_runtime::tooling::{self, Salvage};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{DeathOrder, Earlier, FORMAT, FormerNames, Ruling};

/// The settings in `project.ron`.
#[derive(Clone, Debug, PartialEq, serde::Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Project {
    pub format: u32,
    #[serde(default)]
    pub name: String,
    /// Steps that a wave may take before the step limit stops it.
    #[serde(default)]
    pub guard: Option<u64>,
    #[serde(default)]
    pub deaths: Deaths,
    #[serde(default, skip_serializing_if = "format::is_default")]
    pub death_order: DeathOrder,
    /// The disputed rules that are turned on.
    #[serde(default, skip_serializing_if = "format::is_default")]
    pub rulings: BTreeSet<Ruling>,
    /// Which `Rules` to play by, if there are several.
    #[serde(default)]
    pub rules: String,
    #[serde(default, deserialize_with = "unique_map")]
    pub battle_variables: Variables,
    /// These go back to their starting values when a turn starts.
    #[serde(default, deserialize_with = "unique_map")]
    pub turn_variables: Variables,
    /// The battle variables that carry over from one battle to the next.
    #[serde(default, skip_serializing_if = "format::is_default")]
    pub lasting: Vec<String>,
    /// Names that its variables had before.
    #[serde(default, deserialize_with = "unique_map", skip_serializing_if = "format::is_default")]
    pub former_names: FormerNames,
    /// The custom fields that definitions may have, each with its options. With none, any text will do.
    #[serde(default, deserialize_with = "unique_map", skip_serializing_if = "format::is_default")]
    pub fields: IndexMap<String, Vec<String>>,
    /// The language that its texts are written in. English, if empty.
    #[serde(default, skip_serializing_if = "format::is_default")]
    pub language: String,
    /// The glossary. A card with a tag of the same id has that keyword.
    #[serde(default, deserialize_with = "unique_map", skip_serializing_if = "format::is_default")]
    pub keywords: IndexMap<String, Keyword>,
    /// By language. An export fills these in from the project's `languages` folder.
    #[serde(default, deserialize_with = "unique_map", skip_serializing_if = "format::is_default")]
    pub translations: IndexMap<String, Translation>,
    #[serde(default, skip_serializing_if = "format::is_default")]
    pub earlier: Earlier,
}

/// When a unit at 0 HP dies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Deaths {
    #[default]
    AtOnce,
    /// When the effect has ended, unless it was healed in time.
    AfterEffect,
}

impl Project {
    pub fn new(name: &str) -> Self {
        Self {
            format: FORMAT,
            name: name.to_owned(),
            guard: None,
            deaths: Deaths::AtOnce,
            death_order: DeathOrder::AsDowned,
            rulings: BTreeSet::new(),
            rules: String::new(),
            battle_variables: Variables::new(),
            turn_variables: Variables::new(),
            lasting: Vec::new(),
            former_names: FormerNames::new(),
            fields: IndexMap::new(),
            language: String::new(),
            keywords: IndexMap::new(),
            translations: IndexMap::new(),
            earlier: Earlier::default(),
        }
    }

    /// The tag of the language that its texts are written in.
    pub fn source_language(&self) -> &str {
        if self.language.is_empty() { "en" } else { &self.language }
    }

    pub fn from_ron(text: &str) -> Result<Self, Box<Problem>> {
        format::read(text, FORMAT)
    }

    /// What can still be checked in a text that [`from_ron`](Self::from_ron) refused for a misspelt field.
    pub fn salvage(text: &str) -> Salvage<Self> {
        tooling::salvage(text, FORMAT)
    }

    /// The canonical text of its file.
    pub fn to_ron(&self) -> String {
        let mut out = Writer::default();
        out.record("Project", |out| self.write_fields(out));
        out.finish()
    }

    pub(super) fn write_fields(&self, out: &mut Writer) {
        out.field("format", &self.format);
        out.field("name", &self.name);
        out.optional("guard", &self.guard);
        out.optional("deaths", &self.deaths);
        out.optional("death_order", &self.death_order);
        if !self.rulings.is_empty() {
            out.list("rulings", &Vec::from_iter(&self.rulings), |ruling| format!("{ruling:?}"));
        }
        out.optional("rules", &self.rules);
        out.map("battle_variables", &self.battle_variables, ToString::to_string);
        out.map("turn_variables", &self.turn_variables, ToString::to_string);
        out.optional("lasting", &self.lasting);
        out.optional("former_names", &self.former_names);
        out.map("fields", &self.fields, format::inline);
        out.optional("language", &self.language);
        out.map("keywords", &self.keywords, format::inline);
        out.map("translations", &self.translations, |it| {
            format::pretty(it, 1).replace('\n', "\n            ")
        });
        if self.earlier != Earlier::default() {
            out.block("earlier", "(", ")", |out| self.earlier.write(out));
        }
    }
}
