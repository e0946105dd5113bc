//! Reading a bundle that was exported as JSON.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Code, Place, Problem, limits};

/// Reads a file whose `format` is at most `newest`.
pub fn read_json<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T, Box<Problem>> {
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
    if let Some(format) = format.map(i128::from).filter(|&format| format > newest.into()) {
        let message =
            format!("this file is in format {format}, and this version of Cardwave reads up to {newest}");
        return Err(problem(Code::NewerFormat, 0, message, "open it with a newer Cardwave"));
    }
    from_tree(&tree)
}

pub(crate) fn from_tree<'a, T: Deserialize<'a>>(tree: &ciborium::Value) -> Result<T, Box<Problem>> {
    tree.deserialized().map_err(|ciborium::value::Error::Custom(message)| {
        Box::new(Problem::new(Code::BadValue, Place::Offset(0), message, "export the bundle again"))
    })
}
