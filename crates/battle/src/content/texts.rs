//! Checks what texts show and name.

use cardwave_runtime::tooling::words::{KEYWORD, Leaf, Piece, Template, is_language};
use cardwave_runtime::{Code, Lifetime, Place, Problem, Schema};

use crate::definition::{Definition, DefinitionKind, Project};
use crate::tables::names;

/// What a card's `select` can ask, besides its numbers.
pub(crate) const UPGRADED: &str = "upgraded";

/// The figures and variables of its own that a definition's text can show.
pub fn own_figures(definition: &Definition) -> Vec<&str> {
    let variables = definition.entity_fields().into_iter().flat_map(|fields| fields.own_variables.keys());
    match definition {
        Definition::Card(card) => card.numbers.keys().map(String::as_str).collect(),
        Definition::Status(_) => variables.map(String::as_str).chain(["stacks"]).collect(),
        Definition::Relic(_) | Definition::Potion(_) => variables.map(String::as_str).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn check(schema: &Schema, definition: &Definition) -> Vec<Problem> {
    let mut texts = vec![("text", definition.text())];
    match definition {
        Definition::Card(card) => texts.push(("upgraded_text", &card.upgraded_text)),
        Definition::Status(_) | Definition::Relic(_) | Definition::Potion(_) => {}
        Definition::Unit(unit) => {
            let of_moves = unit
                .moves
                .iter()
                .flat_map(|(id, it)| check_syntax(schema, &["moves", id], &Template::new(&it.text)));
            return of_moves.chain(check_syntax(schema, &["text"], &Template::new(&unit.text))).collect();
        }
        _ => return Vec::new(),
    }
    let own = own_figures(definition);
    let is_card = definition.kind() == DefinitionKind::Card;
    let is_shared = |name| !is_card && schema.declaration(name).is_some_and(|it| it.0 != Lifetime::Entity);
    let is_known = |name| own.contains(&name) || is_shared(name);
    let mut problems = Vec::new();
    for (field, text) in texts {
        let unknown =
            |name| Problem::unknown(Place::field(&[field]), names::NUMBER, name, own.iter().copied());
        let template = Template::new(text);
        problems.extend(check_syntax(schema, &[field], &template));
        for piece in &template.pieces {
            if let Piece::Leaf(Leaf::Number { name, .. }) = piece
                && !is_known(name)
            {
                problems.push(unknown(name));
            }
        }
        // A plural was once only words, so its faults cannot be errors.
        if problems.is_empty() {
            let stranger = template.names().find(|&name| !(is_known(name) || (is_card && name == UPGRADED)));
            problems.extend(stranger.map(|name| as_warning(unknown(name))));
        }
    }
    problems
}

pub(super) fn check_project(schema: &Schema, project: &Project) -> Vec<Problem> {
    let mut problems = Vec::new();
    if !is_language(project.source_language()) {
        let message = format!("{:?} is no language's tag", project.language);
        problems.push(Problem::new(
            Code::BadValue,
            Place::field(&["language"]),
            message,
            "use one such as pl or pt-BR",
        ));
    }
    for (id, keyword) in &project.keywords {
        problems.extend(check_syntax(schema, &["keywords", id], &Template::new(&keyword.text)));
    }
    problems
}

fn as_warning(mut problem: Problem) -> Problem {
    problem.code = Code::BadText;
    problem
}

/// Its plurals and its references.
pub(super) fn check_syntax(schema: &Schema, path: &[&str], template: &Template<'_>) -> Vec<Problem> {
    let fix = "write it as in {cards, plural, one {# card} other {# cards}}";
    let broken = |fault| Problem::new(Code::BadText, Place::field(path), fault, fix);
    let mut problems = Vec::from_iter(template.faults.first().map(broken));
    for reference in template.references() {
        let kind = reference.kind;
        let is_named = kind == KEYWORD || DefinitionKind::NAMED_IN_TEXTS.iter().any(|it| it.as_str() == kind);
        if is_named && schema.names.find(kind, reference.id).is_none() {
            let known = schema.names.candidates(kind, reference.id);
            problems.push(as_warning(Problem::unknown(Place::field(path), kind, reference.id, known)));
        }
    }
    problems
}
