//! What players read: texts with figures, names and plurals in them, and their translations.

mod language;
mod template;
mod translation;

pub use language::{find_language, is_language, plural_forms};
pub use template::{Choice, Leaf, Piece, Reference, Template, pieces_of};
pub use translation::{KEYWORD, Keyword, MESSAGE, Translation, context_of};
