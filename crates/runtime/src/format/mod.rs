//! Reading and writing the RON that all Cardwave files share.

mod complaint;
#[cfg(feature = "json")]
pub(crate) mod json;
pub(crate) mod locate;
pub(crate) mod record;
pub(crate) mod salvage;
mod writer;

use std::fmt;
use std::marker::PhantomData;

use indexmap::IndexMap;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::limits;
use crate::problem::{Code, Place, Problem};
pub(crate) use complaint::ReadError;
pub use locate::{line_of, locate};
pub use writer::Writer;

pub(crate) fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

/// Reads a file whose `format` field must be at most `newest`.
///
/// The format is judged before anything else, since a newer file may differ in any way.
pub fn read<'a, T: Deserialize<'a>>(text: &'a str, newest: u32) -> Result<T, Box<Problem>> {
    if text.len() > limits::FILE_BYTES {
        let message = format!("the file is larger than {} MB", limits::FILE_BYTES >> 20);
        return Err(
            Problem::new(Code::TooLarge, Place::Offset(0), message, "split it into several files").into()
        );
    }
    check_format(text, newest)?;
    read_fragment(text)
}

/// Reads RON that has no `format` field of its own.
pub fn read_fragment<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Box<Problem>> {
    let body = text.trim_start_matches('\u{feff}');
    locate::check_nesting(text)?;
    options().from_str(body).map_err(|error| {
        let offset = text.len() - body.len() + complaint::offset_of(body, &error);
        let offset = offset.min(text.trim_end().len().saturating_sub(1));
        // These two mistakes make ron fail further on, where its message would mislead.
        if let Some(quote) = locate::runaway_quote(text).filter(|&quote| quote <= offset) {
            return ReadError::of(&ron::Error::ExpectedStringEnd).at(Place::Offset(quote)).into();
        }
        if let Some(number) = locate::decimal_comma(text).filter(|&number| number <= offset) {
            let advice = "write decimals with a point, as in 0.75, and large numbers without commas";
            return Problem::new(
                Code::Syntax,
                Place::Offset(number),
                "this number has a comma in it",
                advice,
            )
            .into();
        }
        let offset = text.floor_char_boundary(offset);
        ReadError::of(&error.code).with_hint(&text[offset..]).at(Place::Offset(offset)).into()
    })
}

fn check_format(text: &str, newest: u32) -> Result<(), Box<Problem>> {
    let Some(format) = locate::top_field(text, "format") else { return Ok(()) };
    // Any other spelling of a number would get past the tests below.
    let format = format.parse::<u64>().unwrap_or(0);
    let place = Place::field(&["format"]);
    if format > newest.into() {
        let message =
            format!("this file is in format {format}, and this version of Cardwave reads up to {newest}");
        Err(Problem::new(Code::NewerFormat, place, message, "open it with a newer Cardwave").into())
    } else if format == 0 {
        Err(Problem::new(Code::BadValue, place, "there is no such format", format!("write format: {newest}"))
            .into())
    } else {
        Ok(())
    }
}

/// A value as RON on one line.
pub fn inline<T: Serialize + ?Sized>(value: &T) -> String {
    pretty(value, 0)
}

/// A value as RON, broken into lines down to `depth`. Lines end in LF on every platform.
pub fn pretty<T: Serialize + ?Sized>(value: &T, depth: usize) -> String {
    let config = PrettyConfig::new().new_line("\n").depth_limit(depth);
    // Writing to a string fails only past ron's nesting limit, which reading has already enforced.
    let text = options().to_string_pretty(value, config).unwrap_or_default();
    // ron escapes apostrophes, which designers would then have to read.
    if text.contains("\\'") {
        text.split("\\\\").map(|part| part.replace("\\'", "'")).collect::<Vec<_>>().join("\\\\")
    } else {
        text
    }
}

/// Deserialises a map, refusing a key that stands twice instead of losing its first value.
pub fn unique_map<'de, D, V>(deserializer: D) -> Result<IndexMap<String, V>, D::Error>
where
    D: Deserializer<'de>,
    V: Deserialize<'de>,
{
    struct UniqueKeys<V>(PhantomData<V>);

    impl<'de, V: Deserialize<'de>> Visitor<'de> for UniqueKeys<V> {
        type Value = IndexMap<String, V>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map such as {\"name\": …}")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
            let mut map = IndexMap::new();
            while let Some(key) = access.next_key::<String>()? {
                if map.contains_key(&key) {
                    return Err(A::Error::custom(format!("{key:?} {}", complaint::STANDS_TWICE)));
                }
                map.insert(key, access.next_value()?);
            }
            Ok(map)
        }
    }

    deserializer.deserialize_map(UniqueKeys(PhantomData))
}

/// Whether a value is its type's default, for serde's `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Whether a text is to be read as JSON, and not as RON.
pub(crate) fn is_json(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim_start().starts_with('{')
}

/// Whether a value's own text can be had. Other formats come by way of a tree of values, which has no text.
pub fn is_ron<'de>(deserializer: &impl Deserializer<'de>) -> bool {
    deserializer.is_human_readable()
}
