//! Tests that write the files which are made from the shapes, and fail if those were out of date.

mod csharp;

use std::collections::BTreeMap;
use std::path::Path;

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::setup::Lineup;
use crate::shapes::{Action, Event, Preview, State, Thing, Thought, Variables};

/// A card, a relic or a potion: its id, or that with the copy's own state. A card's id has a `+` for each upgrade.
#[derive(schemars::JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[expect(dead_code, reason = "it only describes how the battle reads a `Carried`")]
pub(crate) enum Entry {
    Id(String),
    Copy {
        id: String,
        #[serde(default)]
        variables: Variables,
        #[serde(default)]
        stats: BTreeMap<String, i64>,
        /// A relic that has just been given, whose On Pickup is still to run.
        #[serde(default)]
        is_new: bool,
    },
}

fn schema() -> Value {
    let mut given = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut taken = SchemaSettings::draft2020_12().for_deserialize().into_generator();
    let shapes = json!({
        "setup": taken.subschema_for::<Lineup>(),
        "state": given.subschema_for::<State>(),
        "event": given.subschema_for::<Event>(),
        "thing": given.subschema_for::<Thing>(),
        "action": given.subschema_for::<Action>(),
        "preview": given.subschema_for::<Preview>(),
    "thought": given.subschema_for::<Thought>(),
    });
    let mut definitions = given.take_definitions(true);
    definitions.extend(taken.take_definitions(true));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Cardwave",
        "description": "The JSON that a game gives and is given. Later releases may add fields and types of event.",
        "type": "object",
        "properties": shapes,
        "$defs": definitions,
    })
}

fn keep_current(path: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::fs::read_to_string(&path).ok().as_deref() != Some(text) {
        std::fs::write(&path, text).expect("a file");
        panic!("{} was out of date, and has been written again", path.display());
    }
}

#[test]
fn the_schema_is_current() {
    keep_current("cardwave.schema.json", &format!("{:#}\n", schema()));
}

#[test]
fn the_csharp_shapes_are_current() {
    keep_current("../ffi/csharp/typed/Shapes.cs", &csharp::shapes(&schema()));
}
