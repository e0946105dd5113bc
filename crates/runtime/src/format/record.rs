//! The parts of a bundle, each still to be read into a type of the reader's choice.

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Problem;

type Read<T> = Result<T, Box<Problem>>;

/// The fields of one definition, or of the project.
#[derive(Clone, Debug)]
pub(crate) enum Record {
    Ron(String),
    #[cfg(feature = "json")]
    Json(ciborium::Value),
}

#[derive(Deserialize)]
#[serde(rename = "Bundle")]
struct Outline<P, D> {
    project: P,
    definitions: Vec<D>,
}

impl Record {
    /// A bundle's project, and each definition with its kind in lower case.
    pub(crate) fn all_of(text: &str, newest: u32) -> Read<(Self, Vec<(String, Self)>)> {
        if super::is_json(text) {
            return Self::all_of_json(text, newest);
        }
        let outline: Outline<&RawValue, &RawValue> = super::read(text, newest)?;
        Ok((Self::of_ron(outline.project).1, outline.definitions.into_iter().map(Self::of_ron).collect()))
    }

    fn of_ron(record: &RawValue) -> (String, Self) {
        let text = record.trim().get_ron();
        let (kind, fields) = text.split_at(text.find('(').unwrap_or(0));
        (kind.trim().to_lowercase(), Self::Ron(fields.to_owned()))
    }

    #[cfg(feature = "json")]
    fn all_of_json(text: &str, newest: u32) -> Read<(Self, Vec<(String, Self)>)> {
        type Tagged = indexmap::IndexMap<String, ciborium::Value>;
        let outline: Outline<ciborium::Value, Tagged> = super::json::read_json(text, newest)?;
        let definitions =
            outline.definitions.into_iter().flatten().map(|(kind, it)| (kind.to_lowercase(), Self::Json(it)));
        Ok((Self::Json(outline.project), definitions.collect()))
    }

    #[cfg(not(feature = "json"))]
    fn all_of_json(_: &str, _: u32) -> Read<(Self, Vec<(String, Self)>)> {
        let advice = "export it as RON, or turn on the feature `json` of cardwave-runtime";
        Err(Problem::new(crate::Code::BadValue, crate::Place::field(&[]), "it is JSON".to_owned(), advice)
            .into())
    }

    /// Refuses one whose `format` is past `newest`.
    pub(crate) fn read<T: DeserializeOwned>(&self, newest: u32) -> Read<T> {
        match self {
            Self::Ron(text) => super::read(text, newest),
            #[cfg(feature = "json")]
            Self::Json(tree) => super::json::from_tree(tree),
        }
    }

    pub(crate) fn read_part<'a, T: Deserialize<'a>>(&'a self) -> Read<T> {
        match self {
            Self::Ron(text) => super::read_fragment(text),
            #[cfg(feature = "json")]
            Self::Json(tree) => super::json::from_tree(tree),
        }
    }
}
