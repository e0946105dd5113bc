use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontDefinitions, FontFamily};

pub(super) const STRONG: &str = "strong";

pub(super) fn built_in() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let stock = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    fonts
        .font_data
        .insert("icons".into(), FontData::from_static(egui_phosphor::Variant::Regular.font_bytes()).into());
    for (name, bytes, family) in [
        ("regular", cardwave_assets::FONT_REGULAR, FontFamily::Proportional),
        (STRONG, cardwave_assets::FONT_STRONG, FontFamily::Name(STRONG.into())),
    ] {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
        // A glyph comes from the first font that has it.
        let mut order = vec![name.to_owned(), "icons".to_owned()];
        order.extend_from_slice(&stock);
        fonts.families.insert(family, order);
    }
    fonts
}

/// Adds a font for the letters that no other has.
pub fn add_fallback_font(ctx: &egui::Context, name: &str, data: FontData) {
    let users = [FontFamily::Proportional, FontFamily::Monospace, FontFamily::Name(STRONG.into())];
    let users = users.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    ctx.add_font(FontInsert::new(name, data, users.into()));
}
