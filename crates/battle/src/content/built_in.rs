//! The definitions that every project starts with.

use std::sync::LazyLock;

use crate::definition::{Definition, DefinitionKind, Project};

const FILES: [&str; 3] = [
    include_str!("../../builtin/rules.ron"),
    include_str!("../../builtin/player.ron"),
    include_str!("../../builtin/dummy.ron"),
];

/// The default rules, the player and a practice target. A project's own definitions replace them.
pub fn built_ins() -> &'static [Definition] {
    static READ: LazyLock<Vec<Definition>> =
        LazyLock::new(|| FILES.iter().filter_map(|text| Definition::from_ron(text).ok()).collect());
    &READ
}

/// The definitions, followed by each built-in one that they do not replace.
pub(crate) fn with_built_ins<'a>(definitions: &[&'a Definition]) -> Vec<&'a Definition> {
    let are_extended =
        definitions.iter().any(|own| matches!(own, Definition::Rules(rules) if rules.extends_default));
    let replaces = |own: &Definition, built_in: &Definition| {
        own.kind() == built_in.kind()
            && ((own.kind() == DefinitionKind::Rules && !are_extended) || own.id() == built_in.id())
    };
    let kept = built_ins().iter().filter(|built_in| !definitions.iter().any(|own| replaces(own, built_in)));
    definitions.iter().copied().chain(kept).collect()
}

/// The same, followed by the definitions that are kept for the saves of earlier editions.
pub(crate) fn with_retired<'a>(project: &'a Project, definitions: &[&'a Definition]) -> Vec<&'a Definition> {
    let mut all = with_built_ins(definitions);
    all.extend(project.earlier.retired.iter().map(|retired| &retired.definition));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_file_reads_and_is_canonical() {
        let written: Vec<_> = FILES.iter().map(|text| Definition::from_ron(text).unwrap().to_ron()).collect();
        assert_eq!(written, FILES);
    }
}
