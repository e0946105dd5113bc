//! What the Cardwave editor and command line share. It offers no API to other programs, and changes freely.

pub mod canvas;
pub mod editing;
pub mod files;
pub mod history;
pub mod import;
pub mod project;
pub mod reference;
pub mod scenario;
pub mod sim;
pub mod tasks;
