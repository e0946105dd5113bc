//! The public items of a crate, from rustdoc's JSON.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

use public_api::PublicItem;
use rustdoc_types::{
    Attribute, Crate, FORMAT_VERSION, GenericParamDefKind, Id, Impl, Item, ItemEnum, StructKind, VariantKind,
};
use serde_json::Value;

pub fn list(path: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let mut json: Value = serde_json::from_str(&std::fs::read_to_string(path)?)?;
    let version = &json["format_version"];
    if *version != FORMAT_VERSION {
        let advice = "use the Rust of `rust-version`, or update the dependencies of .ci/list-api";
        return Err(format!("rustdoc wrote format {version}, and not {FORMAT_VERSION}; {advice}").into());
    }
    let crate_name = path.file_stem().ok_or("the file has no name")?.to_string_lossy();
    drop_hidden_items(&mut json);
    drop_private_names(&mut json, &crate_name);

    // public-api reads only from a file.
    let text = json.to_string();
    let cleaned = path.with_extension("cleaned.json");
    std::fs::write(&cleaned, &text)?;
    let api = public_api::Builder::from_rustdoc_json(cleaned).omit_blanket_impls(true).build()?;
    let docs: Crate = serde_json::from_str(&text)?;

    let is_in_module = |listed: &PublicItem| {
        listed.parent_id().is_some_and(|id| matches!(docs.index[&id].inner, ItemEnum::Module(_)))
    };
    let mut exported = BTreeSet::new();
    for listed in api.items() {
        if is_in_module(listed) {
            let line = drop_modules(&listed.to_string(), 0);
            exported.extend(own_names(&line, &crate_name).next().map(str::to_owned));
        }
    }

    let mut lines = Vec::new();
    for listed in api.items() {
        let item = &docs.index[&listed.id()];
        let parent = listed.parent_id().map(|id| &docs.index[&id]);
        if !is_worth_listing(item, parent, &docs) {
            continue;
        }
        // Only the line that declares an item says where it is exported.
        let full = drop_modules(&listed.to_string(), usize::from(is_in_module(listed)));
        let mut line = full.clone();
        // A type that is not exported may be renamed freely.
        for name in own_names(&full, &crate_name).filter(|name| !exported.contains(*name)) {
            line = line.replacen(&format!("{crate_name}::{name}"), "_", 1);
        }
        match impl_of(item).or(parent.and_then(impl_of)) {
            // No caller can use an impl of such a trait, or for such a type.
            Some(block) if block.trait_.is_some() && line != full => continue,
            Some(block) if block.trait_.is_none() => line = elide_lifetime(&line),
            _ => {}
        }
        if let Some(members) = closed_members(item, &docs) {
            lines.push(format!("{line} needs exactly {{ {} }}", members.join(", ")));
        }
        lines.push(line);
    }
    Ok(lines)
}

fn impl_of(item: &Item) -> Option<&Impl> {
    if let ItemEnum::Impl(block) = &item.inner { Some(block) } else { None }
}

/// Shortens `cardwave_runtime::limits::Limit` to `cardwave_runtime::Limit`, in all but the first `kept` paths.
/// Otherwise every mention of a type could change when it is exported in a second place.
fn drop_modules(line: &str, kept: usize) -> String {
    let mut pieces: Vec<String> = line.split("cardwave_").map(str::to_owned).collect();
    for piece in pieces.iter_mut().skip(1 + kept) {
        let lower_case =
            piece.find(|it: char| !it.is_lowercase() && !"_:".contains(it)).unwrap_or(piece.len());
        let (modules, rest) = piece.split_at(lower_case);
        if let Some((crate_name, _)) = modules.split_once("::")
            && rest.starts_with(char::is_uppercase)
            && modules.ends_with("::")
        {
            *piece = format!("{crate_name}::{rest}");
        }
    }
    pieces.join("cardwave_")
}

/// The first name of each path into the crate.
fn own_names<'a>(line: &'a str, crate_name: &str) -> impl Iterator<Item = &'a str> {
    let paths: Vec<_> = line.split(&format!("{crate_name}::")).skip(1).collect();
    paths
        .into_iter()
        .filter_map(|path| path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next())
}

/// Lets a method move between `impl Wave<'_>` and `impl<'a> Wave<'a>`.
fn elide_lifetime(line: &str) -> String {
    let line = line.replace("impl<'a, ", "impl<");
    if line.matches("'a").count() == 1 { line.replace("'a", "'_") } else { line }
}

/// Left to itself, rustdoc would also drop an item of a hidden module that is exported elsewhere.
fn drop_hidden_items(json: &mut Value) {
    let hidden = serde_json::json!({"other": "#[doc(hidden)]"});
    if let Value::Object(index) = &mut json["index"] {
        index.retain(|_, item| {
            !item["attrs"].as_array().is_some_and(|attributes| attributes.contains(&hidden))
        });
    }
}

/// Takes out what no caller can name: the modules in which our types are defined, and the names of parameters.
fn drop_private_names(json: &mut Value, crate_name: &str) {
    match json {
        Value::Array(values) => {
            for value in values {
                drop_private_names(value, crate_name);
            }
        }
        Value::Object(fields) => {
            match fields.get_mut("path") {
                // Where an item is defined.
                Some(Value::Array(parts))
                    if parts.len() > 2 && parts[0].as_str().is_some_and(|it| it.starts_with("cardwave")) =>
                {
                    parts.drain(1..parts.len() - 1);
                }
                // How the source spells it, which is printed only for a type of this crate that is not exported.
                Some(Value::String(spelling)) => {
                    let name = spelling.rsplit("::").next().unwrap_or_default();
                    *spelling = format!("{crate_name}::{name}");
                }
                _ => {}
            }
            if let Some(Value::Array(parameters)) = fields.get_mut("sig").and_then(|it| it.get_mut("inputs"))
            {
                for parameter in parameters.iter_mut().filter(|parameter| parameter[0] != "self") {
                    parameter[0] = "".into();
                }
            }
            for value in fields.values_mut() {
                drop_private_names(value, crate_name);
            }
        }
        _ => {}
    }
}

fn is_worth_listing(item: &Item, parent: Option<&Item>, docs: &Crate) -> bool {
    match (&item.inner, parent.map(|parent| &parent.inner)) {
        (ItemEnum::Impl(block), _) => {
            match block.trait_.as_ref().and_then(|it| it.path.rsplit("::").next()) {
                // An inherent block says something of its methods only through its bounds.
                None => {
                    let has_methods = block.items.iter().any(|id| docs.index.contains_key(id));
                    has_methods
                        && block
                            .generics
                            .params
                            .iter()
                            .any(|it| matches!(it.kind, GenericParamDefKind::Type { .. }))
                }
                // Gaining an auto trait breaks nobody, and only these two are promised.
                Some(name) if block.is_synthetic => !block.is_negative && matches!(name, "Send" | "Sync"),
                // A derive adds this one, which stable Rust cannot name.
                Some(name) => name != "StructuralPartialEq",
            }
        }
        // The line of the impl already says that these are there.
        (ItemEnum::Function(_), Some(ItemEnum::Impl(block))) => block.trait_.is_none(),
        _ => true,
    }
}

/// The members that a caller may have written out in full, in a `match`, a literal or an `impl`.
/// One more would break that caller and remove no item's line, so together they get a line of their own.
fn closed_members(item: &Item, docs: &Crate) -> Option<Vec<String>> {
    if item.attrs.contains(&Attribute::NonExhaustive) {
        return None;
    }
    let members: Vec<Id> = match &item.inner {
        ItemEnum::Enum(it) if !it.has_stripped_variants => it.variants.clone(),
        ItemEnum::Struct(it) => match &it.kind {
            StructKind::Plain { fields, has_stripped_fields: false } => fields.clone(),
            StructKind::Unit => Vec::new(),
            _ => return None,
        },
        ItemEnum::Variant(it) => match &it.kind {
            VariantKind::Struct { fields, has_stripped_fields: false } => fields.clone(),
            _ => return None,
        },
        ItemEnum::Trait(it) => {
            it.items.iter().copied().filter(|id| docs.index.get(id).is_some_and(is_required)).collect()
        }
        _ => return None,
    };
    // With a hidden member, no caller can have written them all.
    let mut names: Vec<_> =
        members.iter().map(|id| docs.index.get(id)?.name.clone()).collect::<Option<_>>()?;
    // The order of variants shows in casts and comparisons. That of other members does not show.
    if !matches!(item.inner, ItemEnum::Enum(_)) {
        names.sort();
    }
    Some(names)
}

fn is_required(member: &Item) -> bool {
    match &member.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        _ => true,
    }
}
