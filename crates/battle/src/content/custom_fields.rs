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
                if declared.is_empty() {
                    "declare it under `fields` in project.ron".clone_into(&mut problem.mend);
                }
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
