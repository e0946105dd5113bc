//! Reads a database file, or a text file, into entries.

use std::collections::BTreeSet;
use std::path::Path;

use cardwave_battle::authoring::id_fault;
use serde_json::Value;

use super::Options;
use super::database::{identify, identify_other, plain_key};
use super::tags::{self, Note};
use crate::editing::id_from_name;

const MOST_ENTRIES: usize = 50_000;

/// A skill or an item. The numbers are RPG Maker's own codes.
#[derive(Debug, Default)]
pub(super) struct Entry {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) description: String,
    pub(super) cost: i64,
    pub(super) scope: i64,
    pub(super) repeats: i64,
    pub(super) damage_type: i64,
    pub(super) formula: String,
    pub(super) has_effects: bool,
    pub(super) note: Note,
}

const ONE_ALLY: i64 = 7;

// RPG Maker's codes for what a formula does.
pub(super) const HP_DAMAGE: i64 = 1;
pub(super) const MP_DAMAGE: i64 = 2;
pub(super) const HP_RECOVER: i64 = 3;
pub(super) const MP_RECOVER: i64 = 4;
pub(super) const HP_DRAIN: i64 = 5;

pub(super) fn read(file: &str, text: &str, options: &Options) -> Result<Vec<Entry>, String> {
    let path = Path::new(file);
    let text = text.trim_start_matches('\u{feff}');
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if crate::platform::has_extension(path, "json") || text.trim_start().starts_with(['[', '{']) {
        return match options.list {
            Some(_) => Err("a list of the rules is imported from a text file of action lines".to_owned()),
            None => database(&stem, text, options),
        };
    }
    let note = tags::read(text, "line", true, options);
    if text.contains('\0') {
        return Err("this is not a text file".to_owned());
    } else if options.list.is_none()
        && note.actions.is_empty()
        && note.target_actions.is_empty()
        && note.types.is_empty()
    {
        return Err("it has no Card Actions in it".to_owned());
    }
    let id = if id_fault(&stem).is_none() { stem.to_string() } else { id_from_name(&stem) };
    // A text file names no scope, and Target Actions run only for allies.
    let scope = if note.target_actions.is_empty() { 0 } else { ONE_ALLY };
    let id = if id.is_empty() { "imported".to_owned() } else { id };
    Ok(vec![Entry { id, name: stem.into_owned(), scope, note, ..Entry::default() }])
}

fn database(stem: &str, text: &str, options: &Options) -> Result<Vec<Entry>, String> {
    let all = match serde_json::from_str(text).map_err(|error| format!("this is not valid JSON: {error}"))? {
        Value::Array(all) if all.len() <= MOST_ENTRIES => all,
        Value::Array(_) => return Err(format!("it has more than {MOST_ENTRIES} entries")),
        other => return Err(identify_other(&other).to_string()),
    };
    let kind = identify(stem, &all).map_err(|wrong| wrong.to_string())?.prefix();
    let mut entries = Vec::new();
    let mut seen = BTreeSet::new();
    for (place, value) in all.iter().enumerate().filter(|(_, value)| !value.is_null()) {
        let entry = entry(kind, place, value, options).map_err(|cause| format!("entry {place}: {cause}"))?;
        // RPG Maker keeps unused slots as entries with no name.
        if !entry.name.is_empty() {
            if !seen.insert(entry.id.clone()) {
                return Err(format!("entry {place}: an earlier entry has its id too; give each its own"));
            }
            entries.push(entry);
        }
    }
    if entries.is_empty() { Err("none of its entries has a `name`".to_owned()) } else { Ok(entries) }
}

fn entry(kind: &str, place: usize, value: &Value, options: &Options) -> Result<Entry, String> {
    let object = |value: &Value, name| {
        if value.is_object() || value.is_null() {
            Ok(())
        } else {
            Err(format!("{name} should be an object in {{curly brackets}}"))
        }
    };
    let damage = field(value, "damage");
    object(value, "it")?;
    object(damage, "`damage`")?;
    let formula = text(damage, "formula")?.trim().to_owned();
    let has_formula = !matches!(&*formula, "" | "0");
    Ok(Entry {
        id: format!("{kind}_{}", whole_number(value, "id")?.unwrap_or(place as i64)),
        name: text(value, "name")?.trim().to_owned(),
        description: text(value, "description")?.replace("\r\n", "\n"),
        cost: whole_number(value, "mpCost")?.unwrap_or(0),
        scope: whole_number(value, "scope")?.unwrap_or(0),
        repeats: whole_number(value, "repeats")?.unwrap_or(1),
        damage_type: if has_formula { whole_number(damage, "type")?.unwrap_or(HP_DAMAGE) } else { 0 },
        formula,
        has_effects: field(value, "effects").as_array().is_some_and(|effects| !effects.is_empty()),
        note: tags::read(&text(value, "note")?, "note line", false, options),
    })
}

/// Finds `mpCost` also as `MPCost` or `mp_cost`, which would otherwise read as missing.
fn field<'a>(value: &'a Value, name: &str) -> &'a Value {
    let loosely = || {
        value
            .as_object()?
            .iter()
            .find(|(key, _)| plain_key(key).eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    };
    value.get(name).or_else(loosely).unwrap_or(&Value::Null)
}

fn text(value: &Value, name: &str) -> Result<String, String> {
    match field(value, name) {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        other => Err(format!("`{name}` should be a text, and not {other}")),
    }
}

fn whole_number(value: &Value, name: &str) -> Result<Option<i64>, String> {
    let number = match field(value, name) {
        Value::Null => return Ok(None),
        Value::String(text) if text.trim().is_empty() => return Ok(None),
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    // Below 1e15, a float holds every whole number exactly.
    let number = number.filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number));
    number
        .map(|number| Some(number as i64))
        .ok_or_else(|| format!("`{name}` should be a whole number from 0 up, and not {}", field(value, name)))
}
