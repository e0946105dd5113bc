//! How kinds of node, pin and definition are told apart.

use cardwave_battle::DefinitionKind;
use cardwave_runtime::{Category, NodeDecl, Type};
use egui::Color32;

use super::{icon, rgb};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PinShape {
    Arrow,
    Circle,
    Diamond,
    Square,
    Hexagon,
    Pentagon,
    Wedge,
    /// A list.
    Grid,
}

#[derive(Clone, Copy)]
pub struct PinLook {
    pub colour: Color32,
    pub shape: PinShape,
}

/// Colour and shape both give the type, for those who cannot tell the colours apart.
pub fn pin_look(ty: &Type, dark: bool) -> PinLook {
    let (on_dark, on_light, shape) = match ty.item() {
        Type::Flow => (0xdfe4ee, 0x454c5e, PinShape::Arrow),
        Type::Bool => (0xf2727c, 0xc9303c, PinShape::Diamond),
        Type::Int => (0x4fd4b0, 0x0d8f6e, PinShape::Circle),
        Type::Float => (0xa9dc5c, 0x5c8c10, PinShape::Circle),
        Type::Text => (0xf08ad2, 0xbd3596, PinShape::Wedge),
        Type::Entity(kind) if kind == "unit" => (0x62aaff, 0x1f68cf, PinShape::Hexagon),
        Type::Entity(kind) if kind == "card" => (0xf5ac55, 0xc06a06, PinShape::Square),
        Type::Entity(_) => (0x6fd3ec, 0x12859f, PinShape::Hexagon),
        Type::Name(_) => (0xb69bff, 0x7048d6, PinShape::Pentagon),
        _ => (0x9aa2b2, 0x737b8c, PinShape::Circle),
    };
    PinLook {
        colour: rgb(if dark { on_dark } else { on_light }),
        shape: if ty.is_list() { PinShape::Grid } else { shape },
    }
}

struct CategoryLook {
    colour: Color32,
    glyph: &'static str,
}

fn category_look(category: Category) -> CategoryLook {
    let (hex, glyph) = match category {
        Category::Triggers => (0xb03a48, icon::LIGHTNING),
        Category::Actions => (0x2f66b8, icon::PLAY_CIRCLE),
        Category::Flow => (0x586176, icon::FLOW_ARROW),
        Category::Values => (0x2a7d5f, icon::HASH),
        Category::Maths => (0x467a36, icon::MATH_OPERATIONS),
        Category::Logic => (0x80662a, icon::SCALES),
        Category::Lists => (0x22768a, icon::LIST_BULLETS),
        Category::Text => (0x98437f, icon::TEXT_T),
        Category::Random => (0x9c5a22, icon::DICE_FIVE),
        Category::Variables => (0x4f58b0, icon::BRACKETS_CURLY),
        Category::Functions => (0x7549b0, icon::FUNCTION),
        Category::Modifiers => (0xa6502f, icon::SLIDERS_HORIZONTAL),
        Category::Replacements => (0x993a66, icon::SWAP),
        Category::Abilities => (0x8a4a9c, icon::LINK),
        Category::Campaign => (0x7a6a1f, icon::SIGNPOST),
        _ => (0x4c6a72, icon::GAVEL),
    };
    CategoryLook { colour: rgb(hex), glyph }
}

pub fn category_colour(category: Category) -> Color32 {
    category_look(category).colour
}

pub fn node_icon(decl: &NodeDecl) -> &'static str {
    match &*decl.id {
        "damage" => icon::SWORD,
        "gain_block" => icon::SHIELD,
        "heal" => icon::HEART,
        "draw" | "move_cards" | "create_cards" | "copy_cards" | "cards_in" => icon::CARDS,
        "apply_status" | "gain_status" | "remove_status" | "change_stacks" => icon::SPARKLE,
        "fight" => icon::SWORD,
        "rest" => icon::CAMPFIRE,
        "shop" => icon::STOREFRONT,
        "shuffle" => icon::SHUFFLE,
        "destroy" => icon::SKULL,
        "summon" | "units" => icon::USERS,
        "sequence" => icon::LIST_NUMBERS,
        "branch" | "switch" => icon::GIT_FORK,
        "loop" | "foreach" | "while" => icon::REPEAT,
        "wait" => icon::HOURGLASS,
        "delayed_trigger" => icon::ALARM,
        "choice" | "choose_mode" => icon::HAND_POINTING,
        _ => category_look(decl.category).glyph,
    }
}

/// How a kind of definition is shown.
pub struct KindLook {
    pub glyph: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
}

pub fn kind_look(kind: DefinitionKind) -> KindLook {
    let (glyph, name, plural) = match kind {
        DefinitionKind::Card => (icon::CARDS, "Card", "Cards"),
        DefinitionKind::Status => (icon::SPARKLE, "Status", "Statuses"),
        DefinitionKind::Unit => (icon::GHOST, "Unit", "Units"),
        DefinitionKind::Function => (icon::FUNCTION, "Function", "Functions"),
        DefinitionKind::Rules => (icon::GAVEL, "Rules", "Rules"),
        DefinitionKind::Relic => (icon::CROWN_SIMPLE, "Relic", "Relics"),
        DefinitionKind::Potion => (icon::FLASK, "Potion", "Potions"),
        DefinitionKind::Campaign => (icon::SIGNPOST, "Campaign", "Campaigns"),
        DefinitionKind::Catalogue => (icon::PLUG, "Catalogue", "Catalogue"),
        _ => (icon::FLAG_BANNER, "Encounter", "Encounters"),
    };
    KindLook { glyph, name, plural }
}
