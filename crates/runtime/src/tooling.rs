//! What only Cardwave's own editor, checker and importer need. It is outside the compatibility promises.

pub use crate::catalog::export::offer_phases;
pub use crate::format::locate::has_comments;
pub use crate::format::salvage::{Salvage, salvage};
pub use crate::formula::decimal_comma;
pub use crate::speller::Speller;

/// The formula parser, for the expressions of other tools' scripts.
pub mod script {
    pub use crate::formula::parse::parse_script;
    pub use crate::formula::ratio::Rounding;
    pub use crate::formula::term::{Comparison, Operator, Term};
}
