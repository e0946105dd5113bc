//! Every colour, spacing and type size, dark and light.

mod bidi;
mod fonts;
mod graph;

use egui::{Color32, CornerRadius, FontFamily, FontId, Shadow, Stroke, TextStyle, Theme, Ui, Visuals, vec2};
pub use egui_phosphor::regular as icon;

pub use fonts::add_fallback_font;
pub use graph::{KindLook, PinLook, PinShape, category_colour, kind_look, node_icon, pin_look};

pub const SMALL: f32 = 11.0;
pub const BODY: f32 = 12.5;
pub const LARGE: f32 = 15.0;
pub const RADIUS: u8 = 5;

pub struct Colours {
    /// Behind the menu and the tabs.
    pub chrome: Color32,
    pub panel: Color32,
    /// Nodes, cards, menus and dialogs.
    pub raised: Color32,
    /// The canvas, the battlefield and text fields.
    pub sunken: Color32,
    pub button: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub weak: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub accent: Color32,
    pub selection: Color32,
    pub good: Color32,
    pub bad: Color32,
    pub warning: Color32,
    /// The node that takes the next step.
    pub lit: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// These carry white text in both themes.
pub const HP: Color32 = rgb(0xc2404a);
pub const BLOCK: Color32 = rgb(0x3675c4);
pub const ENERGY: Color32 = rgb(0xb8701a);
pub const PRIMARY: Color32 = rgb(0x3f6fe0);
pub const ON_COLOUR: Color32 = Color32::WHITE;

const DARK: Colours = Colours {
    chrome: rgb(0x111318),
    panel: rgb(0x1b1e25),
    raised: rgb(0x272b35),
    sunken: rgb(0x14161c),
    button: rgb(0x323744),
    hovered: rgb(0x3f4555),
    line: rgb(0x363b48),
    weak: rgb(0x8e96a8),
    text: rgb(0xd0d5e0),
    strong: rgb(0xf4f6fa),
    accent: rgb(0x6ea3ff),
    selection: rgb(0x2c4778),
    good: rgb(0x62cf8b),
    bad: rgb(0xff7076),
    warning: rgb(0xeab950),
    lit: rgb(0xffd24d),
};

const LIGHT: Colours = Colours {
    chrome: rgb(0xdfe2e9),
    panel: rgb(0xf6f7fa),
    raised: rgb(0xffffff),
    sunken: rgb(0xebedf2),
    button: rgb(0xdfe3eb),
    hovered: rgb(0xcfd5e1),
    line: rgb(0xc9ceda),
    weak: rgb(0x636b7e),
    text: rgb(0x272c38),
    strong: rgb(0x0d1018),
    accent: rgb(0x2459cc),
    selection: rgb(0xc6d9ff),
    good: rgb(0x14803f),
    bad: rgb(0xcc2a35),
    warning: rgb(0x986400),
    lit: rgb(0xd97800),
};

pub fn colours(ui: &Ui) -> &'static Colours {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub fn font(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn strong_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(fonts::STRONG.into()))
}

/// A colour of its own for a card or unit that has no picture.
pub fn tint_of(id: &str) -> Color32 {
    const TINTS: [u32; 8] = [0x8f4450, 0x93602f, 0x6f7433, 0x34795a, 0x2c7285, 0x3f5fa0, 0x67519f, 0x8b4783];
    let hash = id.bytes().fold(7_usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    rgb(TINTS[hash % TINTS.len()])
}

pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts::built_in());
    ctx.add_plugin(bidi::Bidi);
    for (theme, colours) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| {
            style.text_styles = [
                (TextStyle::Small, font(SMALL)),
                (TextStyle::Body, font(BODY)),
                (TextStyle::Button, font(BODY)),
                (TextStyle::Heading, strong_font(LARGE)),
                (TextStyle::Monospace, FontId::monospace(12.0)),
            ]
            .into();
            style.interaction.selectable_labels = false;
            style.interaction.tooltip_delay = 0.35;
            let spacing = &mut style.spacing;
            spacing.item_spacing = vec2(6.0, 5.0);
            spacing.button_padding = vec2(7.0, 2.0);
            spacing.interact_size = vec2(36.0, 20.0);
            spacing.tooltip_width = 340.0;
            spacing.window_margin = 14.into();
            spacing.menu_margin = 6.into();
            spacing.combo_height = 320.0;
            paint(&mut style.visuals, colours);
        });
    }
}

fn paint(visuals: &mut Visuals, colours: &Colours) {
    visuals.panel_fill = colours.chrome;
    visuals.window_fill = colours.raised;
    visuals.extreme_bg_color = colours.sunken;
    visuals.code_bg_color = colours.sunken;
    visuals.faint_bg_color = colours.line.gamma_multiply(0.2);
    visuals.hyperlink_color = colours.accent;
    visuals.weak_text_color = Some(colours.weak);
    visuals.warn_fg_color = colours.warning;
    visuals.error_fg_color = colours.bad;
    visuals.selection.bg_fill = colours.selection;
    visuals.selection.stroke = Stroke::new(1.0, colours.strong);
    visuals.window_stroke = Stroke::new(1.0, colours.line);
    visuals.window_corner_radius = CornerRadius::same(RADIUS + 3);
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 35 });
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 14, spread: 0, color: shade };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep an idle editor repainting.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, edge, ink) in [
        (&mut widgets.noninteractive, colours.panel, colours.line, colours.text),
        (&mut widgets.inactive, colours.button, Color32::TRANSPARENT, colours.text),
        (&mut widgets.hovered, colours.hovered, Color32::TRANSPARENT, colours.strong),
        (&mut widgets.active, colours.selection, colours.accent, colours.strong),
        (&mut widgets.open, colours.hovered, colours.line, colours.strong),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.expansion = 0.0;
        widget.bg_stroke = Stroke::new(1.0, edge);
        widget.fg_stroke = Stroke::new(1.2, ink);
        widget.corner_radius = CornerRadius::same(RADIUS - 1);
    }
}

pub fn dock_style(ui: &Ui) -> egui_dock::Style {
    let colours = colours(ui);
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.main_surface_border_stroke = Stroke::NONE;
    style.separator.width = 3.0;
    style.separator.color_idle = colours.chrome;
    style.separator.color_hovered = colours.accent;
    style.separator.color_dragged = colours.accent;
    style.separator.extra = 110.0;
    style.tab_bar.bg_fill = colours.chrome;
    style.tab_bar.hline_color = colours.chrome;
    style.tab_bar.height = 26.0;
    style.tab_bar.corner_radius = CornerRadius::ZERO;
    style.overlay.selection_color = colours.accent.gamma_multiply(0.35);
    style.buttons.close_tab_color = colours.weak;
    style.buttons.close_tab_active_color = colours.strong;
    let tab = &mut style.tab;
    tab.tab_body.bg_fill = colours.panel;
    tab.tab_body.stroke = Stroke::NONE;
    tab.tab_body.inner_margin = 8.into();
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    for (look, fill, ink) in [
        (&mut tab.active, colours.panel, colours.strong),
        (&mut tab.focused, colours.panel, colours.strong),
        (&mut tab.active_with_kb_focus, colours.panel, colours.accent),
        (&mut tab.focused_with_kb_focus, colours.panel, colours.accent),
        (&mut tab.hovered, colours.panel, colours.text),
        (&mut tab.inactive, colours.chrome, colours.weak),
        (&mut tab.inactive_with_kb_focus, colours.chrome, colours.accent),
    ] {
        look.bg_fill = fill;
        look.outline_color = Color32::TRANSPARENT;
        look.text_color = ink;
        look.corner_radius = CornerRadius { nw: RADIUS, ne: RADIUS, sw: 0, se: 0 };
    }
    style
}
