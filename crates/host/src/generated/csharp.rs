//! C# classes for the schema's shapes.

use serde_json::Value;

const HEADER: &str = "// Made from crates/host/src/shapes by that crate's tests. Do not edit it.
#nullable enable
using System.Collections.Generic;

namespace Cardwave
{
";

/// Those that a game writes, or that the other C# files have.
const LEFT_OUT: [&str; 9] =
    ["EntityId", "Setup", "Entry", "Action", "ActionKind", "Awaiting", "Cost", "SpecialCost", "Thing"];

/// Names that C# or the wrapper has a use for already.
fn class_name(shape: &str) -> String {
    match shape {
        "Status" | "Event" => format!("Battle{shape}"),
        "Action" => "LegalAction".to_owned(),
        _ => shape.to_owned(),
    }
}

fn pascal_case(word: &str) -> String {
    word.split('_').map(|part| part[..1].to_uppercase() + &part[1..]).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn summary(schema: &Value, indent: &str) -> String {
    let words = text(&schema["description"]).replace('\n', " ").replace('`', "");
    if words.is_empty() { words } else { format!("{indent}/// <summary>{words}</summary>\n") }
}

/// A C# type, and an expression that reads it from the `Json` in `source`.
struct Reading {
    ty: String,
    expression: String,
}

fn reading(schema: &Value, source: &str, depth: usize) -> Reading {
    if let Some(inner) = without_null(schema) {
        let Reading { ty, expression } = reading(&inner, source, depth);
        return Reading { expression: format!("{source}.IsNull ? ({ty}?)null : {expression}"), ty: ty + "?" };
    }
    if schema["$ref"] == "#/$defs/EntityId" {
        return Reading { ty: "uint".to_owned(), expression: format!("{source}.UInt") };
    }
    if let Some(shape) = text(&schema["$ref"]).strip_prefix("#/$defs/") {
        let ty = class_name(shape);
        return Reading { expression: format!("Read.{ty}({source})"), ty };
    }
    let item = format!("item{depth}");
    let collection = |method, ty: &str, inner: &Value| {
        let inner = reading(inner, &item, depth + 1);
        Reading {
            ty: format!("{ty}{}>", inner.ty),
            expression: format!("{source}.{method}({item} => {})", inner.expression),
        }
    };
    let plain =
        |ty: &str, property| Reading { ty: ty.to_owned(), expression: format!("{source}.{property}") };
    match (text(&schema["type"]), text(&schema["format"])) {
        ("array", _) => collection("ToList", "IReadOnlyList<", &schema["items"]),
        ("object", _) => collection("ToMap", "IReadOnlyDictionary<string, ", &schema["additionalProperties"]),
        ("integer", "uint32") => plain("uint", "UInt"),
        ("integer", _) => plain("long", "Long"),
        ("number", _) => plain("double", "Double"),
        ("boolean", _) => plain("bool", "Bool"),
        ("string", _) => plain("string", "Text"),
        _ => Reading { ty: "Json".to_owned(), expression: source.to_owned() },
    }
}

/// `None` unless the schema allows null.
fn without_null(schema: &Value) -> Option<Value> {
    if let [inner, null] = items(&schema["anyOf"]) {
        return (null["type"] == "null").then(|| inner.clone());
    }
    let [ty, _] = items(&schema["type"]) else { return None };
    let mut inner = schema.clone();
    inner["type"] = ty.clone();
    Some(inner)
}

fn class(name: &str, base: Option<&str>, schema: &Value) -> String {
    let mut properties = String::new();
    let mut assignments = String::new();
    for (field, shape) in
        schema["properties"].as_object().into_iter().flatten().filter(|(field, _)| *field != "type")
    {
        let Reading { ty, expression } = reading(shape, &format!("json[\"{field}\"]"), 0);
        let field = pascal_case(field);
        properties += &format!("{}        public {ty} {field} {{ get; }}\n", summary(shape, "        "));
        assignments += &format!("            {field} = {expression};\n");
    }
    let sealed = if schema["oneOf"].is_null() { "sealed " } else { "" };
    let (parent, call) = base.map_or(Default::default(), |base| (format!(" : {base}"), " : base(json)"));
    format!(
        "{}    public {sealed}class {name}{parent}\n    {{\n{properties}\n        internal {name}(Json json){call}\n        \
         {{\n{assignments}        }}\n    }}\n\n",
        summary(schema, "    ")
    )
}

pub(super) fn shapes(schema: &Value) -> String {
    let mut types = String::new();
    let mut readers = String::new();
    for (shape, schema) in schema["$defs"].as_object().into_iter().flatten() {
        if LEFT_OUT.contains(&shape.as_str()) {
            continue;
        }
        let name = class_name(shape);
        let mut body = format!("new {name}(json)");
        if let Some(words) = schema["enum"].as_array() {
            let words = Vec::from_iter(words.iter().map(|word| pascal_case(text(word)))).join(", ");
            types += &format!("{}    public enum {name} {{ {words} }}\n\n", summary(schema, "    "));
            body = format!("Word<{name}>(json)");
        } else {
            types += &class(&name, None, schema);
        }
        let mut arms = String::new();
        for variant in items(&schema["oneOf"]) {
            let word = text(&variant["properties"]["type"]["const"]);
            let variant_name = pascal_case(word) + "Event";
            types += &class(&variant_name, Some(&name), variant);
            arms += &format!("            \"{word}\" => new {variant_name}(json),\n");
        }
        if !arms.is_empty() {
            body =
                format!("json[\"type\"].Text switch\n        {{\n{arms}            _ => {body},\n        }}");
        }
        readers += &format!("        internal static {name} {name}(Json json) => {body};\n");
    }
    format!("{HEADER}{types}    static partial class Read\n    {{\n{readers}    }}\n}}\n")
}
