//! A card as a player would see it.

use cardwave_battle::authoring::{Card, Crop, Definition, catalog};
use cardwave_battle::{CardView, Cost, DefinitionKind, Entity, ItemView, KeywordView, TextPart};
use cardwave_runtime::Category;
use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, CornerRadius, Rect, Stroke, StrokeKind, Ui, pos2, vec2};

use super::paint_clipped;
use crate::model::Model;
use crate::theme::{self, icon};

/// How a figure stands to the printed one.
type Shift = std::cmp::Ordering;

pub struct CardFace {
    pub name: String,
    id: String,
    cost: Cost,
    /// Greater if it is cheaper than printed, so that greater is always better.
    cost_shift: Shift,
    /// A number has its shift. So has a name, to stand out.
    text: Vec<(String, Option<Shift>)>,
    tags: String,
    art: String,
    crop: Crop,
    /// The picture of a unit or an item is shown whole.
    is_a_figure: bool,
    glyph: &'static str,
    /// Each name, with its explanation.
    keywords: Vec<(String, String)>,
}

impl CardFace {
    /// Width over height.
    pub const ASPECT: f32 = 0.74;

    pub fn printed(model: &Model, card: &Card, upgraded: bool) -> Self {
        let words = model.words();
        let translated = words
            .filter(|_| model.language.is_some())
            .and_then(|it| it.title(DefinitionKind::Card, &card.id));
        let name = translated.unwrap_or(if card.name.is_empty() { &card.id } else { &card.name });
        Self {
            name: format!("{name}{}", if upgraded { "+" } else { "" }),
            id: card.id.clone(),
            cost: match card.upgraded_cost {
                Some(energy) if upgraded => Cost::Energy(energy),
                _ => card.cost,
            },
            cost_shift: Shift::Equal,
            text: vec![(model.printed_text(card, upgraded.into()), None)],
            tags: card.upgraded_tags.as_ref().filter(|_| upgraded).unwrap_or(&card.tags).join(" · "),
            art: card.art.clone(),
            crop: card.crop,
            is_a_figure: false,
            glyph: glyph_of(card),
            keywords: explained(
                words.map(|it| it.printed_keywords(card, upgraded.into())).unwrap_or_default(),
            ),
        }
    }

    /// With live numbers, as if aimed at `target`.
    pub fn live(model: &Model, card: CardView<'_>, target: Option<Entity>) -> Self {
        let definition = model.find(DefinitionKind::Card, card.id()).and_then(|it| model.definition(it));
        let mut face = match definition {
            Some(Definition::Card(printed)) => Self::printed(model, printed, card.upgrades() > 0),
            _ => Self::printed(model, &Card::new(card.id()), false),
        };
        face.name = format!("{}{}", card.name(), "+".repeat(card.upgrades().clamp(0, 3) as usize));
        face.cost = card.cost();
        face.cost_shift = match (face.cost, card.printed_cost()) {
            (Cost::Energy(live), Cost::Energy(printed)) => printed.cmp(&live),
            _ => Shift::Equal,
        };
        let piece = |part| match part {
            TextPart::Number { value, printed, .. } => (value.to_string(), Some(value.cmp(&printed))),
            TextPart::Words(words) => (words.to_owned(), None),
            TextPart::Link { words, .. } => (words.to_owned(), Some(Shift::Equal)),
            _ => Default::default(),
        };
        face.text = card.linked_text_parts(target).map(piece).collect();
        face.keywords = explained(card.keywords());
        face
    }

    pub fn of_item(item: ItemView<'_>) -> Self {
        let look = theme::kind_look(kind_of(item));
        Self {
            name: item.name().to_owned(),
            id: item.id().to_owned(),
            // This shows no cost.
            cost: Cost::Unplayable,
            cost_shift: Shift::Equal,
            text: vec![(item.text(), None)],
            tags: look.name.to_lowercase(),
            art: item.art().to_owned(),
            crop: Crop::default(),
            is_a_figure: true,
            glyph: look.glyph,
            keywords: explained(item.keywords()),
        }
    }

    /// A card as it is printed, or anything else in a card's frame.
    pub fn of(model: &Model, definition: &Definition) -> Self {
        if let Definition::Card(card) = definition {
            return Self::printed(model, card, false);
        }
        let look = theme::kind_look(definition.kind());
        let text = model
            .words()
            .map_or_else(|| definition.text().to_owned(), |words| words.with_names(definition.text()));
        Self {
            name: definition.title().to_owned(),
            id: definition.id().to_owned(),
            cost: Cost::Unplayable,
            cost_shift: Shift::Equal,
            text: vec![(text.replace("{stacks}", "X"), None)],
            tags: look.name.to_lowercase(),
            art: definition.entity_fields().map_or("", |it| it.art).to_owned(),
            crop: Crop::default(),
            is_a_figure: true,
            glyph: look.glyph,
            keywords: Vec::new(),
        }
    }

    /// At a size that can be read, with its keywords.
    pub fn enlarged(&self, ui: &mut Ui, model: &Model) {
        ui.horizontal_top(|ui| {
            let (_, rect) = ui.allocate_space(vec2(190.0, 190.0 / Self::ASPECT));
            self.paint(ui, ui.painter(), model, rect, None);
            ui.vertical(|ui| {
                for (name, text) in self.keywords(model) {
                    ui.set_max_width(170.0);
                    ui.label(super::strong(name));
                    ui.weak(text);
                }
            });
        });
    }

    pub fn picture_rect(rect: Rect) -> Rect {
        let share = if rect.height() < 130.0 { 0.34 } else { 0.44 };
        rect.with_max_y(rect.top() + (rect.height() * share).min(rect.width() / 1.5))
    }

    /// How tall a small card must be to show all its text.
    pub fn whole_height(&self, ui: &Ui, width: f32) -> f32 {
        const NAME: f32 = 26.0;
        let text = ui.painter().layout(self.text(), theme::strong_font(9.5), Color32::WHITE, 0.9 * width);
        width / 1.5 + NAME + text.size().y
    }

    pub fn text(&self) -> String {
        self.text.iter().map(|(words, _)| words.as_str()).collect()
    }

    /// The keywords and statuses that it refers to, and the statuses that it names in plain words.
    pub fn keywords(&self, model: &Model) -> Vec<(String, String)> {
        let mut all = self.keywords.clone();
        all.extend(
            statuses_in(model, &self.text())
                .into_iter()
                .filter(|it| self.keywords.iter().all(|own| own.0 != it.0)),
        );
        all
    }

    pub fn cost_rect(rect: Rect) -> Rect {
        let side = (rect.width() * 0.2).max(17.0);
        Rect::from_min_size(rect.min + vec2(3.0, 3.0), vec2(side, side))
    }

    pub fn paint(
        &self,
        ui: &Ui,
        painter: &egui::Painter,
        model: &Model,
        rect: Rect,
        outline: Option<Color32>,
    ) {
        let colours = theme::colours(ui);
        let unit = rect.width() / 100.0;
        let radius = (6.0 * unit).clamp(4.0, 10.0) as u8;
        painter.add(ui.visuals().popup_shadow.as_shape(rect.shrink(3.0), radius));
        painter.rect_filled(rect, radius, colours.raised);
        let is_roomy = unit >= 1.2 && rect.aspect_ratio() < 0.8;
        let art = Self::picture_rect(rect);
        let corners = CornerRadius { nw: radius, ne: radius, sw: 0, se: 0 };
        let mut backdrop = egui::epaint::RectShape::filled(art, corners, theme::tint_of(&self.id));
        let picture = model.pictures.picture(&self.art);
        if let Some(picture) = &picture {
            if self.is_a_figure && picture.aspect_ratio() < art.aspect_ratio() {
                painter.add(backdrop);
                let whole = Rect::from_center_size(
                    art.center(),
                    vec2(picture.aspect_ratio(), 1.0) * (art.height() - 4.0),
                );
                backdrop = egui::epaint::RectShape::filled(whole, 0, Color32::WHITE)
                    .with_texture(picture.id(), WHOLE);
            } else {
                let part = cropped(self.crop, art.aspect_ratio() / picture.aspect_ratio());
                backdrop = egui::epaint::RectShape::filled(art, corners, Color32::WHITE)
                    .with_texture(picture.id(), part);
            }
        }
        painter.add(backdrop);
        if picture.is_none() {
            let ink = theme::ON_COLOUR.gamma_multiply(0.75);
            painter.text(
                art.center(),
                Align2::CENTER_CENTER,
                self.glyph,
                theme::font((art.height() * 0.58).round()),
                ink,
            );
        }
        let size = (9.0 * unit).round().clamp(10.0, 24.0);
        let at = art.center_bottom() + vec2(0.0, 3.0 * unit);
        let name = paint_clipped(
            painter,
            at,
            Align2::CENTER_TOP,
            &self.name,
            theme::strong_font(size + 0.5),
            colours.strong,
            rect.width() - 6.0,
        );
        let mut floor = rect.bottom() - 2.0;
        if is_roomy {
            let at = rect.center_bottom() - vec2(0.0, 5.0);
            floor = paint_clipped(
                painter,
                at,
                Align2::CENTER_BOTTOM,
                &self.tags,
                theme::font(size - 2.0),
                colours.weak,
                rect.width() - 12.0,
            )
            .top();
        }
        self.paint_text(
            ui,
            painter,
            Rect::from_x_y_ranges(rect.shrink(5.0 * unit).x_range(), name.bottom() + 2.0..=floor),
            size - 0.5,
        );
        if self.cost != Cost::Unplayable {
            let badge = Self::cost_rect(rect);
            let fill = match self.cost_shift {
                Shift::Less => theme::HP,
                Shift::Equal => theme::ENERGY,
                Shift::Greater => theme::category_colour(Category::Values),
            };
            painter.circle(badge.center(), badge.width() / 2.0, fill, Stroke::new(1.0, theme::ON_COLOUR));
            let font = theme::strong_font((badge.width() * 0.6).round());
            painter.text(badge.center(), Align2::CENTER_CENTER, self.cost, font, theme::ON_COLOUR);
        }
        let edge = outline.map_or(Stroke::new(1.0, colours.line), |colour| Stroke::new(2.0, colour));
        painter.rect_stroke(rect, radius, edge, StrokeKind::Middle);
    }

    fn paint_text(&self, ui: &Ui, painter: &egui::Painter, room: Rect, size: f32) {
        let colours = theme::colours(ui);
        let mut job = LayoutJob { halign: egui::Align::Center, ..Default::default() };
        for (words, shift) in &self.text {
            let format = match shift {
                None => TextFormat::simple(theme::font(size), colours.text),
                Some(Shift::Less) => TextFormat::simple(theme::strong_font(size), colours.bad),
                Some(Shift::Equal) => TextFormat::simple(theme::strong_font(size), colours.strong),
                Some(Shift::Greater) => TextFormat::simple(theme::strong_font(size), colours.good),
            };
            job.append(words, 0.0, format);
        }
        job.wrap.max_width = room.width();
        job.wrap.max_rows = (room.height() / (size * 1.22)).max(1.0) as usize;
        let galley = painter.layout_job(job);
        // Smaller type is better than text that is cut off, for as long as it can be read.
        if galley.elided && size > 9.0 {
            return self.paint_text(ui, painter, room, size - 1.0);
        }
        let top = room.top() + (room.height() - galley.size().y).max(0.0) * 0.35;
        painter.galley(pos2(room.center().x, top), galley, colours.text);
    }
}

const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

/// The part of a picture that fills a frame, which is `fit` times as wide for its height. It is never stretched.
fn cropped(crop: Crop, fit: f32) -> Rect {
    let size = vec2(fit.min(1.0), fit.recip().min(1.0)) * 100.0 / f32::from(crop.zoom.max(100));
    let share = vec2(crop.x.min(100).into(), crop.y.min(100).into()) / 100.0;
    Rect::from_min_size(((WHOLE.size() - size) * share).to_pos2(), size)
}

pub fn kind_of(item: ItemView<'_>) -> DefinitionKind {
    if item.is_potion() { DefinitionKind::Potion } else { DefinitionKind::Relic }
}

/// A card with no picture shows the first thing that it does.
fn glyph_of(card: &Card) -> &'static str {
    let mut decls = card.graph.nodes.values().filter_map(|node| catalog().decl(&node.kind));
    decls.find(|decl| decl.category == Category::Actions).map_or(icon::SPARKLE, theme::node_icon)
}

fn explained(keywords: Vec<KeywordView<'_>>) -> Vec<(String, String)> {
    keywords.into_iter().map(|keyword| (keyword.name.to_owned(), keyword.text)).collect()
}

/// The name and text of each status that a text mentions.
fn statuses_in(model: &Model, text: &str) -> Vec<(String, String)> {
    let words = |text: &str| {
        let lower = text.to_lowercase();
        format!(" {} ", lower.split(|it: char| !it.is_alphanumeric()).collect::<Vec<_>>().join(" "))
    };
    let plain = words(text);
    let statuses = model.workspace.definitions().filter(|(_, it)| it.kind() == DefinitionKind::Status);
    // Some scripts put no spaces between words, so a title that is not ASCII may match anywhere.
    let is_mentioned =
        |title: &str| plain.contains(&words(title)) || (!title.is_ascii() && text.contains(title));
    let mentioned = statuses.filter(|(_, status)| is_mentioned(status.title()) && !status.text().is_empty());
    mentioned.map(|(_, status)| (status.title().to_owned(), status.text().replace("{stacks}", "X"))).collect()
}
