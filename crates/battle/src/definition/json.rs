//! A bundle as JSON, for engines that cannot read RON. It has the same fields, with every default written out.

use cardwave_runtime::{Code, Place, Problem, limits};

use super::{Bundle, FORMAT};

impl Bundle {
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

pub(super) fn is_json(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim_start().starts_with('{')
}

pub(super) fn read(text: &str) -> Result<Bundle, Box<Problem>> {
    let problem = |code, offset, message: String, fix| {
        Box::new(Problem::new(code, Place::Offset(offset), message, fix))
    };
    if text.len() > limits::FILE_BYTES {
        return Err(problem(
            Code::TooLarge,
            0,
            format!("the file is larger than {} MB", limits::FILE_BYTES >> 20),
            "export it as RON",
        ));
    }
    // This tree keeps the order of keys, and any that stand twice.
    let tree: ciborium::Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            let offset = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            problem(Code::Syntax, offset, error.to_string(), "export the bundle again")
        })?;
    let format = tree
        .as_map()
        .into_iter()
        .flatten()
        .find(|(key, _)| key.as_text() == Some("format"))
        .and_then(|(_, value)| value.as_integer());
    if let Some(format) = format.map(i128::from).filter(|&format| format > FORMAT.into()) {
        let message =
            format!("this file is in format {format}, and this version of Cardwave reads up to {FORMAT}");
        return Err(problem(Code::NewerFormat, 0, message, "open it with a newer Cardwave"));
    }
    tree.deserialized().map_err(|ciborium::value::Error::Custom(message)| {
        problem(Code::BadValue, 0, message, "export the bundle again")
    })
}
