//! What the Cardwave editor and command line share. It offers no API to other programs, and changes freely.
//!
//! From the bottom up, its layers are `platform`, `project`, `scenario`, `debugger`, `lab`, `editing`, `import` and `live`.

pub mod debugger;
pub mod editing;
pub mod import;
pub mod lab;
pub mod live;
pub mod platform;
pub mod project;
pub mod scenario;
