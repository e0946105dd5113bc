//! The geometry of a graph: how large each node is, and where it goes if its file does not say.

mod arrange;
mod face;
mod layered;

pub use arrange::{COMMENT_PADDING, comment_heading, lay_out, place_missing};
pub use face::{Face, HEADER, MARGIN, ROW, caption, faces, field_width, text_width};
