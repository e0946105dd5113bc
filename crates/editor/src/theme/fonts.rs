use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontDefinitions, FontFamily};

pub(super) const STRONG: &str = "strong";

/// For each script that the built-in fonts lack, the families that systems have for it, best first.
const FALLBACKS: &[&[&str]] = &[
    &[
        "Noto Sans CJK JP",
        "Source Han Sans",
        "Hiragino Sans",
        "Yu Gothic UI",
        "Meiryo",
        "Noto Sans JP",
        "IPAGothic",
        "Droid Sans Fallback",
    ],
    &[
        "PingFang SC",
        "Hiragino Sans GB",
        "Microsoft YaHei",
        "Noto Sans SC",
        "WenQuanYi Micro Hei",
        "WenQuanYi Zen Hei",
    ],
    &["Apple SD Gothic Neo", "Malgun Gothic", "Noto Sans KR", "NanumGothic"],
    &["Noto Sans Arabic", "Noto Naskh Arabic", "Geeza Pro"],
    &["Noto Sans Hebrew", "Arial Hebrew"],
    &["Noto Sans", "DejaVu Sans", "Segoe UI", "Arial"],
];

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

/// Searching the system takes a moment, so call this on another thread.
pub fn add_system_fonts(ctx: &egui::Context) {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    for names in FALLBACKS {
        let families: Vec<_> = names.iter().map(|name| fontdb::Family::Name(name)).collect();
        let found = system.query(&fontdb::Query { families: &families, ..Default::default() });
        let read = |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
        if let Some(data) = found.and_then(|face| system.with_face_data(face, read)) {
            let users = [FontFamily::Proportional, FontFamily::Monospace, FontFamily::Name(STRONG.into())];
            let users = users.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            ctx.add_font(FontInsert::new(names[0], data, users.into()));
        }
    }
}
