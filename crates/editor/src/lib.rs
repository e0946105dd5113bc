//! The Cardwave editor. This library serves its own binary, tests and benchmarks, and is no API for outsiders.
#![doc(hidden)]

mod action;
mod app;
mod canvas;
mod command;
mod dialogs;
mod job;
mod model;
mod panels;
mod platform;
mod sandbox;
mod theme;
#[cfg(target_family = "wasm")]
mod web;
mod widgets;

pub use app::{App, Launch};
#[cfg(not(target_family = "wasm"))]
pub use platform::system_dialog;
pub use platform::{FileDialog, FileRequest, Picked, Wanted};
