//! Gives the nodes their phrases. Those stand together in one file, since they must read as one voice.

use cardwave_runtime::tooling::add_phrase;
use cardwave_runtime::{Catalog, NodeRole};

use crate::state::BattleState;

const PHRASES: &str = include_str!("../../builtin/phrases.txt");

/// The kinds that each line is for, and its phrase.
fn lines() -> impl Iterator<Item = (&'static str, &'static str)> {
    PHRASES.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "))
}

pub(super) fn added_to(mut catalog: Catalog<BattleState>) -> Catalog<BattleState> {
    let of_role = |role| Vec::from_iter(catalog.decls().filter(|it| it.role == role).map(|it| it.id.clone()));
    let entries = of_role(NodeRole::Entry);
    let answers = of_role(NodeRole::Answer);
    for (kinds, phrase) in lines() {
        for kind in kinds.split(' ') {
            let group = match kind {
                "ENTRIES" => &entries[..],
                "ANSWERS" => &answers[..],
                _ => &[kind.into()],
            };
            for kind in group {
                add_phrase(&mut catalog, kind, phrase);
            }
        }
    }
    catalog
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_node_has_a_phrase_or_is_said_to_have_none() {
        let wordless = PHRASES.lines().filter_map(|line| line.strip_prefix("# none: "));
        let named = lines().map(|(kinds, _)| kinds).chain(wordless).flat_map(str::split_whitespace);
        let named = BTreeSet::from_iter(named.filter(|kind| !["ENTRIES", "ANSWERS"].contains(kind)));
        let all = BTreeSet::from_iter(crate::nodes::catalog().decls().map(|decl| &*decl.id));
        assert_eq!(Vec::from_iter(named.symmetric_difference(&all)), Vec::<&&str>::new());
    }
}
