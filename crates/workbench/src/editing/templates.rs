//! What a new definition starts as.

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Definition, built_ins};

/// Each is a definition whose id is unused and whose name is the template's.
const FILES: &str = include_str!("templates.ron");

#[derive(Clone, Debug)]
pub struct Template(Definition);

impl Template {
    pub fn title(&self) -> &str {
        self.0.title()
    }

    pub fn instance(&self, id: &str, name: &str) -> Definition {
        let mut definition = self.0.clone();
        definition.set_id(id, false);
        name.clone_into(definition.words_mut().0);
        definition
    }
}

/// The first is the plainest.
pub fn templates(kind: DefinitionKind) -> Vec<Template> {
    let mut all: Vec<Definition> = cardwave_runtime::format::read_fragment(FILES).unwrap_or_default();
    all.extend(built_ins().iter().filter(|definition| definition.kind() == DefinitionKind::Rules).cloned());
    all.into_iter().filter(|definition| definition.kind() == kind).map(Template).collect()
}

#[cfg(test)]
mod tests {
    use cardwave_battle::Content;
    use cardwave_battle::authoring::Project;

    use super::*;

    #[test]
    fn every_kind_has_templates_without_a_problem() {
        for &kind in DefinitionKind::ALL.iter().filter(|&&kind| kind != DefinitionKind::Catalogue) {
            assert!(!templates(kind).is_empty(), "{kind}");
            for template in templates(kind) {
                let (_, findings) = Content::compile(&Project::new(""), &[&template.instance("new", "New")]);
                assert_eq!(findings, [], "{}", template.title());
            }
        }
    }
}
