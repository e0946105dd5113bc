//! What a function does, in a word, for the abilities that call it.

/// A category, the node in some function that gives it, and its amount.
pub(crate) type Part = (&'static str, String, Amount);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Amount {
    Fixed(i64),
    /// What the caller passes for this input.
    Input(String),
}

/// A category, and a zone that a node of it takes cards from.
pub(crate) type Source = (&'static str, String);
