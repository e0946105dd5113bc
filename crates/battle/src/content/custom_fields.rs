//! Checks a definition's values for the fields that its project declares.

use cardwave_runtime::{Code, Place, Problem};
use indexmap::IndexMap;

use crate::definition::Definition;

pub(super) fn check(declared: &IndexMap<String, Vec<String>>, definition: &Definition) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (field, value) in definition.fields() {
        let place = Place::field(&["fields", field]);
        match declared.get(field) {
            None => {
                let mut problem =
                    Problem::unknown(place, "custom field", field, declared.keys().map(String::as_str));
                problem.code = Code::UndeclaredField;
                let declare =
                    "declare it under Custom fields in Project Settings, which is `fields` in project.ron";
                problem.mend = if declared.is_empty() {
                    declare.to_owned()
                } else {
                    format!("{}, or {declare}", problem.mend)
                };
                problems.push(problem);
            }
            Some(options) if options.is_empty() || options.contains(value) => {}
            Some(options) => {
                problems.push(Problem::unknown(place, field, value, options.iter().map(String::as_str)))
            }
        }
    }
    problems
}
