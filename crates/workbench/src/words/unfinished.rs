//! Definitions that are marked as unfinished: checked and tried out, but kept from holding up the rest.

use std::collections::BTreeSet;

use cardwave_battle::Content;
use cardwave_battle::authoring::{Definition, Project};
use cardwave_runtime::Code;

use super::{Compilation, Drafter, with_drafts};

/// Leaving out a broken one may break those that name it, and each such round compiles the project.
const MOST_ROUNDS: usize = 4;

pub fn finished<'a>(definitions: &[&'a Definition]) -> Vec<&'a Definition> {
    definitions.iter().copied().filter(|it| !it.is_unfinished()).collect()
}

/// An unfinished definition that a scenario names. Its failing then says nothing about what players get.
pub fn unfinished_in<'a>(scenario: &str, definitions: &[&'a Definition]) -> Option<&'a Definition> {
    let code = scenario.lines().filter_map(|line| line.split('#').next());
    let words =
        BTreeSet::from_iter(code.flat_map(|line| {
            line.split(|letter: char| letter.is_whitespace() || "=,:@+\"".contains(letter))
        }));
    definitions.iter().copied().find(|it| it.is_unfinished() && words.contains(it.id()))
}

/// Adds their problems, as warnings, and puts the sound ones into the trial content.
pub(super) fn try_out(project: &Project, definitions: &[&Definition], compilation: &mut Compilation) {
    for definition in definitions.iter().filter(|it| it.is_unfinished()) {
        let quoted = format!("{:?}", definition.id());
        let errors = compilation
            .findings
            .iter_mut()
            .map(|it| &mut it.problem)
            .filter(|it| it.is_error() || it.code == Code::BadText);
        for problem in errors.filter(|it| it.message.contains(&quoted)) {
            problem.mend = format!(
                "{} is marked as unfinished, so nothing that is finished can name it",
                definition.title()
            );
            problem.fix = None;
        }
    }
    // The content's own settings have the translations.
    let project = compilation.content.as_ref().map_or(project, |content| &content.bundle().project);
    let worded = with_drafts(&Drafter::new(project, definitions), definitions);
    let mut places = Vec::from_iter(0..definitions.len());
    for round in 0..MOST_ROUNDS {
        let tried = Vec::from_iter(places.iter().map(|&place| &*worded[place]));
        let (content, findings) = Content::compile(project, &tried);
        let mut broken = BTreeSet::new();
        for mut finding in findings {
            finding.definition = finding.definition.map(|index| places[index]);
            let Some(place) = finding.definition.filter(|&place| definitions[place].is_unfinished()) else {
                continue;
            };
            if finding.problem.is_error() {
                broken.insert(place);
                finding.problem.code = Code::Unfinished;
            }
            compilation.findings.extend((round == 0).then_some(finding));
        }
        if compilation.content.is_none() || broken.is_empty() {
            compilation.trial =
                content.filter(|_| compilation.content.is_some()).or(compilation.trial.take());
            return;
        }
        places.retain(|place| !broken.contains(place));
    }
}
