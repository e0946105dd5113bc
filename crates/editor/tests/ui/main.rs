//! The editor, driven by pointer and key events with no display.

mod campaigns;
mod canvas;
mod debugger;
mod designers_path;
mod driver;
mod importing;
mod lab;
mod live;
mod own_world;
mod project;
mod safety;
mod sandbox;
mod sharing;
mod team;
mod words;
