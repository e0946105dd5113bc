//! Former ids that no longer lead an old save to the definition that had them.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_runtime::{Code, Place, Problem};

use super::Finding;
use crate::definition::Definition;

/// Follows how a save looks an id up: a present id wins, and then the last definition to list it as a former one.
pub(super) fn check(all: &[&Definition]) -> Vec<Finding> {
    let present: BTreeSet<_> = all.iter().map(|definition| (definition.kind(), definition.id())).collect();
    let mut heirs = BTreeMap::new();
    for definition in all {
        for former in definition.former_ids() {
            heirs.insert((definition.kind(), former.as_str()), definition.id());
        }
    }
    let mut findings = Vec::new();
    for (index, definition) in all.iter().enumerate() {
        let kind = definition.kind();
        let id = definition.id();
        for (place, former) in definition.former_ids().iter().enumerate() {
            let key = (kind, former.as_str());
            let heir = if present.contains(&key) { former.as_str() } else { heirs[&key] };
            if heir == id {
                continue;
            }
            let (clash, advice) = if heir == former {
                (format!("another {kind} now has that id"), "give that one an id that was never used")
            } else {
                (format!("so was {heir:?}"), "remove it from the other's `former_ids`")
            };
            let problem = Problem::new(
                Code::ReusedId,
                Place::field(&["former_ids", &place.to_string()]),
                format!("{id:?} was once {former:?}, but {clash}, so old saves get that {kind} instead"),
                format!("{advice}; or, if no save needs it, remove it from `former_ids` here"),
            );
            findings.push(Finding { definition: Some(index), problem });
        }
    }
    findings
}
