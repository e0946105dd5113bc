use cardwave_host::shapes::to_json;
use godot::prelude::*;
use serde_json::Value;

/// Dictionaries and arrays, in which whole numbers are ints, as they would not be after Godot's own JSON.
pub fn to_variant(shape: &impl serde::Serialize) -> Variant {
    convert(&to_json(shape))
}

fn convert(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(value) => value.to_variant(),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => whole.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Value::String(text) => text.to_variant(),
        Value::Array(items) => items.iter().map(convert).collect::<VarArray>().to_variant(),
        Value::Object(fields) => {
            let mut dictionary = VarDictionary::new();
            for (name, value) in fields {
                dictionary.set(&name.to_variant(), &convert(value));
            }
            dictionary.to_variant()
        }
    }
}

pub fn error_text(outcome: Result<(), impl ToString>) -> String {
    outcome.err().map(|error| error.to_string()).unwrap_or_default()
}
