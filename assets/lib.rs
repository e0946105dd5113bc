//! The editor's icon and fonts. The fonts are subsets of Inter; see `fonts/OFL.txt`.

pub const ICON_PNG: &[u8] = include_bytes!("icon.png");
pub const FONT_REGULAR: &[u8] = include_bytes!("fonts/Inter-Regular.otf");
pub const FONT_STRONG: &[u8] = include_bytes!("fonts/Inter-SemiBold.otf");
