//! What the Cardwave editor and command line share. It offers no API to other programs, and changes freely.

pub mod debugger;
pub mod editing;
pub mod files;
pub mod import;
pub mod lab;
pub mod project;
pub mod reference;
pub mod scenario;
pub mod tasks;
