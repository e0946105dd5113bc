//! What the Cardwave editor and command line share. It offers no API to other programs, and changes freely.
//!
//! From the bottom up, its layers are `platform`, `grid`, `words`, `project`, `scenario`, `debugger`, `lab`, `editing`,
//! `versions`, `inquiry`, `sheets`, `import` and `live`.

pub mod debugger;
pub mod editing;
pub mod grid;
pub mod import;
pub mod inquiry;
pub mod lab;
pub mod live;
pub mod platform;
pub mod project;
pub mod scenario;
pub mod sheets;
pub mod versions;
pub mod words;
