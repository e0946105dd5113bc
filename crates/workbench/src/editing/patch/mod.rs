//! A bundle in which the saves of earlier bundles go on.
//!
//! Each definition that has changed or gone is kept as it was, for the work that waits in it. Its mentions follow
//! whatever has been renamed since.

mod consequences;
mod successors;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cardwave_battle::authoring::{Bundle, Checker, Definition, Earlier, Retired};
use cardwave_battle::{Content, DefinitionKind};
use cardwave_runtime::graph::{Literal, Variable, Variables};
use cardwave_runtime::{Decimal, FUNCTION, Lifetime, Type, VARIABLE};

use super::mentions::{Mention, Mentions};
use crate::platform::{FileError, Store};
pub use consequences::Consequence;
use successors::Successors;

#[derive(Debug)]
pub struct Patch {
    pub bundle: Bundle,
    /// Old saves load, but these change what they mean.
    pub warnings: Vec<Consequence>,
}

/// Why no patch was made.
#[derive(Debug, thiserror::Error)]
pub enum PatchError {
    #[error("{} is not a bundle that can be played: {cause}", path.display())]
    NotABundle { path: PathBuf, cause: String },
    #[error("old saves would not load{}", String::from_iter(.0.iter().map(|cause| format!("\n{cause}"))))]
    BreaksSaves(Vec<Consequence>),
    #[error(transparent)]
    File(#[from] FileError),
}

/// The bundle that players have.
fn read_release(store: &dyn Store, path: &Path) -> Result<Bundle, PatchError> {
    let refuse = |cause| PatchError::NotABundle { path: path.to_owned(), cause };
    let bundle = Bundle::from_text(&store.read_text(path)?).map_err(|problem| refuse(problem.message))?;
    match errors_of(&bundle).into_iter().next() {
        Some(error) => Err(refuse(error.message)),
        None => Ok(bundle),
    }
}

fn errors_of(bundle: &Bundle) -> Vec<Consequence> {
    let (_, findings) = Content::compile(&bundle.project, &Vec::from_iter(&bundle.definitions));
    let errors = findings.into_iter().map(|finding| finding.problem).filter(|problem| problem.is_error());
    errors.map(|error| Consequence { message: error.message, fix: error.mend }).collect()
}

/// A bundle, with all that it declares.
struct Edition<'a> {
    bundle: &'a Bundle,
    checker: Checker,
}

impl<'a> Edition<'a> {
    fn of(bundle: &'a Bundle) -> Self {
        Self { bundle, checker: Checker::new(&bundle.project, &Vec::from_iter(&bundle.definitions)) }
    }

    /// Those that a save of this edition can hold by their own ids.
    fn live(&self) -> impl Iterator<Item = &'a Definition> + use<'a> {
        let deleted = self.bundle.project.earlier.retired.iter().filter(|retired| !retired.is_replaced());
        self.bundle.definitions.iter().chain(deleted.map(|retired| &retired.definition))
    }

    /// The names of one kind that a definition mentions.
    fn mentioned(&self, definition: &Definition, kind: &str) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        let mut note = |mention: &Mention<'_>, name: &mut String| {
            if mention.kind == kind {
                names.insert(name.clone());
            }
        };
        Mentions(&mut note).in_graph(&self.checker.check_graph(definition), &mut definition.graph().clone());
        names
    }
}

impl Patch {
    /// The bundle as it is, or else made after the one in a file.
    pub fn of(store: &dyn Store, bundle: Bundle, after: Option<&Path>) -> Result<Self, PatchError> {
        match after {
            Some(path) => Self::after(&read_release(store, path)?, bundle),
            None => Ok(Self { bundle, warnings: Vec::new() }),
        }
    }

    /// `new` has no errors.
    pub fn after(old: &Bundle, mut new: Bundle) -> Result<Self, PatchError> {
        let old = Edition::of(old);
        new.project.earlier = Earlier::default();
        successors::inherit_names(&old, &mut new);
        let (earlier, warnings) = {
            let new = Edition::of(&new);
            let successors = Successors::new(&new);
            let errors = consequences::errors(&old, &successors);
            if !errors.is_empty() {
                return Err(PatchError::BreaksSaves(errors));
            }
            (Retirement::new(&old, &successors).earlier(), consequences::warnings(&old, &successors))
        };
        new.project.earlier = earlier;
        let errors = errors_of(&new);
        if errors.is_empty() {
            Ok(Self { bundle: new, warnings })
        } else {
            Err(PatchError::BreaksSaves(errors))
        }
    }
}

struct Retirement<'a> {
    old: &'a Edition<'a>,
    successors: &'a Successors<'a>,
    /// The old definitions whose ids go to new ones, and which waiting work may need as they were.
    replaced: BTreeSet<(DefinitionKind, &'a str)>,
}

impl<'a> Retirement<'a> {
    fn new(old: &'a Edition<'a>, successors: &'a Successors<'a>) -> Self {
        let mut callers = BTreeMap::<_, Vec<_>>::new();
        let mut changed = Vec::new();
        for definition in old.live().filter(|definition| definition.kind() != DefinitionKind::Catalogue) {
            let key = (definition.kind(), definition.id());
            match successors.of(definition) {
                Some(successor) if plays_alike(definition, successor) => {
                    for function in old.mentioned(definition, FUNCTION) {
                        callers.entry(function).or_default().push(key);
                    }
                }
                Some(_) => changed.push(key),
                // Under its own id, it would compete with the rules in force.
                None if definition.kind() == DefinitionKind::Rules => changed.push(key),
                None => {}
            }
        }
        // A run that waits inside a function needs its callers to call that very one.
        let mut replaced = BTreeSet::new();
        while let Some((kind, id)) = changed.pop() {
            if replaced.insert((kind, id)) && kind == DefinitionKind::Function {
                changed.extend(callers.get(id).into_iter().flatten());
            }
        }
        Self { old, successors, replaced }
    }

    fn edition(&self) -> u32 {
        self.old.bundle.project.earlier.edition
    }

    fn earlier(&self) -> Earlier {
        let project = &self.old.bundle.project;
        let mut earlier = Earlier::default();
        earlier.edition = self.edition().saturating_add(1);
        for retired in project.earlier.retired.iter().filter(|retired| retired.is_replaced()) {
            let mut retired = retired.clone();
            retired.definition = self.followed(&retired.definition, retired.own_id());
            earlier.retired.push(retired);
        }
        for definition in self.old.live().filter(|definition| definition.kind() != DefinitionKind::Catalogue)
        {
            let followed = || self.followed(definition, definition.id());
            if self.replaced.contains(&(definition.kind(), definition.id())) {
                earlier.retired.push(Retired::replaced(followed(), self.edition()));
            } else if self.successors.of(definition).is_none() {
                earlier.retired.push(Retired::deleted(followed(), self.edition()));
            }
        }
        for (name, lifetime, variable) in self.old.checker.schema().variables() {
            let gone = match lifetime {
                Lifetime::Battle => &mut earlier.variables,
                Lifetime::Turn => &mut earlier.turn_variables,
                _ => continue,
            };
            if self.successors.of_shared(VARIABLE, name).is_none() {
                gone.insert(name.to_owned(), variable.clone());
            }
        }
        earlier
    }

    /// A copy that names things as the new bundle does. Its former names keep its fingerprint as it was.
    fn followed(&self, definition: &Definition, own_id: &str) -> Definition {
        let successor = self.successors.find(definition.kind(), own_id);
        let mut renames = Vec::new();
        let mut follow = |mention: &Mention<'_>, name: &mut String| {
            if mention.kind == FUNCTION && self.replaced.contains(&(DefinitionKind::Function, name)) {
                let retired = Retired::id_of(name, self.edition());
                renames.push((self.first_id(name), retired.clone()));
                *name = retired;
            } else if let Some(id) = self.successors.of_id(mention.kind, name) {
                id.clone_into(name);
            } else if let Some(now) = self.successors.of_part(definition, successor, mention.kind, name) {
                renames.push((std::mem::replace(name, now.to_owned()), now.to_owned()));
            }
        };
        let mut copy = definition.clone();
        // Otherwise its nodes would be written as they were read.
        self.old.checker.catalog().tidy(copy.graph_mut());
        let checked = self.old.checker.check_graph(&copy);
        let mut mentions = Mentions(&mut follow);
        mentions.in_graph(&checked, copy.graph_mut());
        mentions.in_fields(&mut copy);
        mentions.in_declarations(&mut copy);
        for (old, new) in renames {
            self.note_rename(&mut copy, &old, &new);
        }
        self.redeclare(copy.battle_variables_mut());
        if let Some((_, _, own_variables, ..)) = copy.entity_fields_mut() {
            self.redeclare(own_variables);
        }
        copy
    }

    /// All declarations of a variable must agree, and a whole number may have become a decimal.
    fn redeclare(&self, variables: &mut Variables) {
        for (name, variable) in variables {
            let now = self.successors.new.checker.schema().find_variable(name);
            if let (Variable::Starting(Literal::Int(start)), Some((.., Type::Float))) = (&*variable, now) {
                *variable = Variable::Starting(Literal::Float(Decimal::from_int(*start)));
            }
        }
    }

    /// A shared variable may have had still earlier names, which only the project remembers.
    fn note_rename(&self, definition: &mut Definition, old: &str, new: &str) {
        let former_names = definition.former_names_mut();
        let shared = &self.old.checker.schema().former_variables;
        if !former_names.values().any(|now| now == old || now == new) {
            let earlier = shared.iter().filter(|(_, now)| *now == old);
            former_names.extend(earlier.map(|(former, now)| (former.clone(), now.clone())));
        }
        cardwave_battle::authoring::note_rename(former_names, old, new);
    }

    fn first_id(&self, function: &str) -> String {
        let definition =
            self.old.live().find(|it| it.kind() == DefinitionKind::Function && it.id() == function);
        definition.and_then(|it| it.former_ids().first()).map_or(function, String::as_str).to_owned()
    }
}

/// Whether the two differ only in what players are shown.
fn plays_alike(old: &Definition, new: &Definition) -> bool {
    old.without_words() == new.without_words()
}
