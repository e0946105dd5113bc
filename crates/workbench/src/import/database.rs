//! Tells which of RPG Maker's database files some JSON is. They all number their entries from 1,
//! so one that was taken for another would claim its cards' ids.

use std::collections::BTreeSet;

use serde_json::Value;

/// A list whose entries become cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usable {
    Skills,
    Items,
}

impl Usable {
    /// What the ids of its cards begin with.
    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::Skills => "skill",
            Self::Items => "item",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum WrongFile {
    #[error(
        "this looks like RPG Maker's {0}, and only skills and items become cards; give Skills.json or Items.json"
    )]
    Holds(&'static str),
    #[error(
        "by its name this is RPG Maker's {0}, and only skills and items become cards; \
         give Skills.json or Items.json, or rename it if it does hold those"
    )]
    Named(&'static str),
    #[error("it mixes skills and items, which are numbered separately; give each kind a file of its own")]
    Mixed,
    #[error("this is not a list of skills or items; give RPG Maker's Skills.json or Items.json")]
    NoList,
}

struct OtherList {
    stem: &'static str,
    description: &'static str,
    /// Fields that no skill or item has.
    fields: &'static [&'static str],
}

const OTHER_LISTS: &[OtherList] = &[
    OtherList { stem: "weapons", description: "list of weapons", fields: &["wtypeId"] },
    OtherList { stem: "armors", description: "list of armors", fields: &["atypeId"] },
    OtherList {
        stem: "actors",
        description: "list of actors",
        fields: &["classId", "initialLevel", "equips"],
    },
    OtherList { stem: "classes", description: "list of classes", fields: &["expParams", "learnings"] },
    OtherList {
        stem: "enemies",
        description: "list of enemies",
        fields: &["dropItems", "battlerName", "battlerHue", "exp", "gold"],
    },
    OtherList {
        stem: "states",
        description: "list of states",
        fields: &["restriction", "autoRemovalTiming", "removeAtBattleEnd", "maxTurns"],
    },
    OtherList { stem: "troops", description: "list of troops", fields: &["members", "pages"] },
    OtherList {
        stem: "animations",
        description: "list of animations",
        fields: &["frames", "timings", "effectName", "flashTimings"],
    },
    OtherList { stem: "commonevents", description: "list of common events", fields: &["switchId", "list"] },
    OtherList { stem: "tilesets", description: "list of tilesets", fields: &["tilesetNames"] },
    OtherList { stem: "mapinfos", description: "list of maps", fields: &["parentId", "scrollX"] },
];

/// Fields that several of those lists share.
const SHARED_FIELDS: &[&str] = &["traits", "features", "params", "etypeId"];
/// A file that someone wrote by hand may have fields of their own, but then it has some of these too.
const USABLE_FIELDS: &[&str] = &["scope", "damage", "mpCost", "consumable"];

/// The form in which `mpCost`, `MPCost` and `mp_cost` are the same.
pub(super) fn plain_key(key: &str) -> String {
    key.replace(['_', '-', ' '], "").to_ascii_lowercase()
}

/// The contents decide. The file's name counts only where they leave it open.
pub(super) fn identify(stem: &str, entries: &[Value]) -> Result<Usable, WrongFile> {
    let keys: BTreeSet<_> = entries.iter().filter_map(Value::as_object).flat_map(|it| it.keys()).collect();
    let keys: BTreeSet<_> = keys.into_iter().map(|key| plain_key(key)).collect();
    let has = |fields: &[&str]| fields.iter().any(|field| keys.contains(&plain_key(field)));
    // RPG Maker's own files give every skill and every item its type.
    match (has(&["stypeId"]), has(&["itypeId"])) {
        (true, true) => return Err(WrongFile::Mixed),
        (true, false) => return Ok(Usable::Skills),
        (false, true) => return Ok(Usable::Items),
        (false, false) => {}
    }

    let stem = plain_key(stem);
    let named = OTHER_LISTS.iter().find(|list| list.stem == stem);
    if !has(USABLE_FIELDS) || has(&["traits", "members", "wtypeId", "atypeId"]) {
        if let Some(list) = OTHER_LISTS.iter().find(|list| has(list.fields)) {
            return Err(WrongFile::Holds(list.description));
        }
        if has(SHARED_FIELDS) {
            let description = named.map_or("list of equipment, battlers or states", |list| list.description);
            return Err(WrongFile::Holds(description));
        }
    }
    if let Some(list) = named {
        return Err(WrongFile::Named(list.description));
    }

    let is_for_sale = has(&["consumable", "price"]) && !has(&["mpCost", "tpCost"]);
    let is_items = !stem.contains("skill") && (stem.contains("item") || is_for_sale);
    Ok(if is_items { Usable::Items } else { Usable::Skills })
}

/// What to say of JSON that is no list at all.
pub(super) fn identify_other(value: &Value) -> WrongFile {
    if value.get("gameTitle").is_some() {
        WrongFile::Holds("system settings")
    } else if value.get("tilesetId").is_some() {
        WrongFile::Holds("data for one map")
    } else {
        WrongFile::NoList
    }
}
