//! Units with their HP, block, statuses and intents.

use cardwave_battle::{Battle, Entity, Intent, Look, Side, UnitView, Value};
use cardwave_workbench::scenario::{Command, pick_of_option};
use egui::{Align2, Color32, Popup, PopupCloseBehavior, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::{Battlefield, Scene, chain, overrides};
use crate::action::{Action, sentence};
use crate::model::Model;
use crate::sandbox::{Order, Question, Tone};
use crate::theme::{self, icon};
use crate::widgets::{CardFace, clipped, hotspot, paint_clipped, strong};

/// With the lane above it.
pub(super) const LEAST_HEIGHT: f32 = 86.0;
/// Above each unit, and kept free for the numbers that float there.
const LANE: f32 = 15.0;
const WIDTH: f32 = 210.0;
const CHIP: f32 = 16.0;
/// More than fit, so that a swarm costs no more to draw.
const MOST_SHOWN: usize = 24;

/// A side's line, and after it those that sit out.
pub(super) fn shown(battle: &Battle, side: Side) -> Vec<Entity> {
    let away = battle.units().filter(|unit| unit.side() == side && !unit.is_alive() && unit.is_away());
    battle.living(side).iter().copied().chain(away.map(|unit| unit.entity())).take(MOST_SHOWN).collect()
}

impl Battlefield {
    pub(super) fn line_up(&mut self, ui: &mut Ui, area: Rect, living: &[Entity], scene: &mut Scene<'_>) {
        let area = area.with_min_y(area.top() + LANE);
        let width = (area.width() / living.len().max(1) as f32).min(WIDTH);
        let left = area.center().x - width * living.len() as f32 / 2.0;
        for (place, unit) in living.iter().filter_map(|&it| scene.battle.unit(it)).enumerate() {
            let rect = Rect::from_min_size(
                pos2(left + width * place as f32, area.top()),
                vec2(width - 6.0, area.height().min(136.0)),
            );
            let opacity = ui.opacity();
            if unit.is_away() {
                ui.multiply_opacity(0.45);
            }
            self.unit(ui, rect.translate(vec2(0.0, (area.height() - rect.height()) / 2.0)), unit, scene);
            ui.set_opacity(opacity);
        }
    }

    fn unit(&mut self, ui: &mut Ui, rect: Rect, unit: UnitView<'_>, scene: &mut Scene<'_>) {
        let colours = theme::colours(ui);
        let entity = unit.entity();
        let painter = ui.painter().clone();
        let label = scene.battle.label(entity);
        let response = hotspot(ui, rect, ui.id().with(entity), Sense::click(), || format!("Unit {label}"));
        self.places.push((entity, rect));
        // A Choice of one can be answered by clicking the unit itself.
        let option = scene
            .battle
            .choice()
            .filter(|it| it.most() == 1)
            .and_then(|it| it.options().position(|option| option == Value::Entity(entity)));
        let is_target = option.is_some() || self.targets(scene).contains(&entity);
        let edge = if is_target {
            Stroke::new(if ui.rect_contains_pointer(rect) { 3.0 } else { 1.5 }, colours.lit)
        } else if chain::has_legal_ability(entity, scene) {
            Stroke::new(1.5, colours.accent)
        } else {
            Stroke::new(1.0, colours.line)
        };
        painter.rect(rect, theme::RADIUS + 2, colours.raised, edge, StrokeKind::Inside);
        let inner = rect.shrink2(vec2(6.0, 3.0));
        let side = if inner.width() > 84.0 {
            (inner.height() - 36.0).min(inner.width() * 0.36).clamp(30.0, 84.0)
        } else {
            0.0
        };
        portrait(ui, scene.model, Rect::from_min_size(inner.min, vec2(side, side)), unit);
        let words = inner.with_min_x(inner.left() + if side > 0.0 { side + 7.0 } else { 0.0 });
        paint_clipped(
            &painter,
            words.min,
            Align2::LEFT_TOP,
            &scene.name_of(entity),
            theme::strong_font(theme::BODY),
            colours.strong,
            words.width(),
        );
        let second = Rect::from_min_size(words.min + vec2(0.0, 18.0), vec2(words.width(), CHIP));
        match unit.intent() {
            Some(intended) => intent(ui, second, &intended, entity, scene),
            None => {
                paint_clipped(
                    &painter,
                    second.min,
                    Align2::LEFT_TOP,
                    &summary(unit, scene),
                    theme::font(theme::SMALL),
                    colours.weak,
                    second.width(),
                );
            }
        }
        let bar = Rect::from_min_size(inner.min + vec2(0.0, side.max(33.0) + 2.0), vec2(inner.width(), 14.0));
        health(ui, bar, unit, &label);
        statuses(ui, inner.with_min_y(bar.bottom() + 2.0), entity, scene);

        if let Some(card) = self.aiming
            && is_target
            && response.clicked()
        {
            self.play(card, Some(entity), scene);
        } else if let Some(place) = option
            && response.clicked()
        {
            scene.out.give(Command::Choose(Vec::from_iter(pick_of_option(scene.battle, place))));
        } else if option.is_none() && scene.battle.abilities(entity).next().is_some() {
            Popup::menu(&response)
                .id(response.id.with("abilities"))
                .show(|ui| chain::abilities(ui, entity, scene));
        }
        if let Some(card) = unit.card().and_then(|card| scene.battle.card(card))
            && !Popup::is_any_open(ui.ctx())
        {
            response
                .clone()
                .on_hover_ui(|ui| CardFace::live(scene.model, card, None).enlarged(ui, scene.model));
        }
        Popup::context_menu(&response)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| overrides::unit(ui, unit, scene));
    }

    /// Side by side in the lane above their unit, where they cover nothing.
    pub(super) fn floaters(&self, ui: &Ui, model: &Model) {
        let colours = theme::colours(ui);
        for &(unit, tile) in &self.places {
            let mut left = tile.left() + 4.0;
            let own =
                model.sandbox.floaters.iter().enumerate().filter(|(_, it)| it.over == unit && it.age >= 0.0);
            for (place, floater) in own.rev() {
                let (colour, size) = match floater.tone {
                    Tone::Harm => (colours.bad, 17.0),
                    Tone::Help => (colours.good, 17.0),
                    Tone::Block => (colours.accent, 14.0),
                    Tone::Plain => (colours.lit, 13.0),
                };
                let ink = colour.gamma_multiply((3.0 - 3.0 * floater.age).min(1.0));
                let at = pos2(left, tile.top() - LANE / 2.0 + 1.0 - 2.0 * floater.age);
                let room = tile.right() - left;
                if room < 20.0 {
                    break;
                }
                let rect = paint_clipped(
                    ui.painter(),
                    at,
                    Align2::LEFT_CENTER,
                    &floater.text,
                    theme::strong_font(size),
                    ink,
                    room,
                );
                hotspot(ui, rect, ui.id().with(("floater", place)), Sense::hover(), || floater.text.clone());
                left = rect.right() + 8.0;
            }
        }
    }
}

/// What a unit with no intent says of itself: its state and its stats.
fn summary(unit: UnitView<'_>, scene: &Scene<'_>) -> String {
    let mut parts = Vec::new();
    if unit.is_away() {
        parts.push("Sitting out".to_owned());
    } else if scene.battle.is_suppressed(unit.entity()) {
        parts.push("No abilities".to_owned());
    }
    parts.extend(unit.gained_tags().map(|tag| sentence(&tag.replace('_', " "))));
    parts.extend(unit.own_stats().take(2).map(|(stat, value)| format!("{value} {stat}")));
    parts.join(" · ")
}

fn portrait(ui: &Ui, model: &Model, rect: Rect, unit: UnitView<'_>) {
    let picture = model.pictures.picture(unit.art());
    // A narrow unit has no room for one.
    if rect.width() < 1.0 {
        return;
    }
    match picture {
        Some(picture) => {
            // A rival who looks like the player faces the other way.
            let is_mirrored = unit.side() == Side::Enemy && unit.intent().is_none();
            let across = if is_mirrored { 1.0..=0.0 } else { 0.0..=1.0 };
            egui::Image::new(&picture).uv(Rect::from_x_y_ranges(across, 0.0..=1.0)).paint_at(ui, rect);
        }
        None => {
            let glyph =
                if unit.side() == Side::Player || unit.intent().is_none() { icon::USER } else { icon::GHOST };
            ui.painter().rect_filled(rect, theme::RADIUS, theme::tint_of(unit.id()));
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                glyph,
                theme::font((rect.height() * 0.62).round()),
                theme::ON_COLOUR,
            );
        }
    }
}

fn health(ui: &Ui, mut bar: Rect, unit: UnitView<'_>, label: &str) {
    let painter = ui.painter();
    let font = theme::strong_font(theme::SMALL - 0.5);
    if unit.block() > 0 {
        let words = painter.layout_no_wrap(
            format!("{} {}", icon::SHIELD, unit.block()),
            font.clone(),
            theme::ON_COLOUR,
        );
        let shield = bar.with_max_x(bar.left() + words.size().x + 8.0);
        painter.rect_filled(shield, 4.0, theme::BLOCK);
        painter.galley(shield.center() - words.size() / 2.0, words, theme::ON_COLOUR);
        hotspot(ui, shield, ui.id().with((label, "block")), Sense::hover(), || {
            format!("{label} has {} block", unit.block())
        });
        bar.min.x = shield.right() + 3.0;
    }
    let share = (unit.hp() as f32 / unit.max_hp().max(1) as f32).clamp(0.0, 1.0);
    painter.rect_filled(bar, 4.0, theme::HP.lerp_to_gamma(Color32::BLACK, 0.62));
    painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 4.0, theme::HP);
    paint_clipped(
        painter,
        bar.center(),
        Align2::CENTER_CENTER,
        &format!("{} / {}", unit.hp(), unit.max_hp()),
        font,
        theme::ON_COLOUR,
        bar.width(),
    );
    hotspot(ui, bar, ui.id().with((label, "hp")), Sense::hover(), || format!("{label} has {} HP", unit.hp()));
}

fn intent(ui: &Ui, room: Rect, intent: &Intent<'_>, unit: Entity, scene: &mut Scene<'_>) {
    let colours = theme::colours(ui);
    let (glyph, colour) = match intent.look {
        Look::Attack => (icon::SWORD, colours.bad),
        Look::Defend => (icon::SHIELD, colours.accent),
        Look::Buff => (icon::ARROW_FAT_UP, colours.good),
        Look::Debuff => (icon::ARROW_FAT_DOWN, colours.warning),
        _ => (icon::QUESTION, colours.weak),
    };
    let words = match (intent.damage, intent.hits) {
        (Some(damage), 1) => format!("{damage}  {}", intent.name),
        (Some(damage), hits) => format!("{damage}×{hits}  {}", intent.name),
        (None, _) if intent.is_hidden => "Hidden".to_owned(),
        (None, _) => intent.name.to_owned(),
    };
    let rect = paint_clipped(
        ui.painter(),
        room.min,
        Align2::LEFT_TOP,
        &format!("{glyph} {words}"),
        theme::font(theme::BODY),
        colour,
        room.width(),
    );
    let response =
        hotspot(ui, rect, ui.id().with((unit, "intent")), Sense::click(), || format!("Intent {words}"))
            .on_hover_ui(|ui| {
                let title = if intent.is_hidden {
                    "Its intent is hidden".to_owned()
                } else {
                    format!("Intends {}", intent.name)
                };
                ui.label(strong(title));
                if !intent.text.is_empty() {
                    ui.label(intent.text);
                }
                if intent.damage.is_some() {
                    ui.weak("Click to see why it is this much.");
                }
            });
    if response.clicked() && intent.damage.is_some() {
        scene.out.order(Order::Explain(Some(Question::Intent(unit))));
    }
}

/// Chips, which give up their names when there are too many.
pub(super) fn statuses(ui: &Ui, room: Rect, holder: Entity, scene: &mut Scene<'_>) {
    let colours = theme::colours(ui);
    let all = scene.battle.statuses(holder).take(MOST_SHOWN).collect::<Vec<_>>();
    let attached = Vec::from_iter(
        scene.battle.attachments(holder).filter_map(|it| scene.battle.card(it)).take(MOST_SHOWN),
    );
    let width = (room.width() / (all.len() + attached.len()).max(1) as f32 - 3.0).max(CHIP);
    let mut left = room.left();
    for card in attached {
        let words = format!("{} {}", icon::PAPERCLIP, card.name());
        let chip = chip(ui, pos2(left, room.top()), width, &words, colours.accent);
        hotspot(ui, chip, ui.id().with(card.entity()), Sense::hover(), || {
            format!("Attached {}", card.name())
        })
        .on_hover_ui(|ui| CardFace::live(scene.model, card, None).enlarged(ui, scene.model));
        left = chip.right() + 3.0;
    }
    for status in all {
        let colour = if status.is_debuff() { colours.warning } else { colours.good };
        let full = format!("{} {}", status.stacks(), status.name());
        let words = if width > 56.0 { full.clone() } else { status.stacks().to_string() };
        let picture = scene.model.pictures.picture(status.art());
        let indent = if picture.is_some() { CHIP } else { 0.0 };
        let chip = chip(ui, pos2(left + indent, room.top()), (width - indent).max(CHIP), &words, colour)
            .with_min_x(left);
        if let Some(picture) = picture {
            egui::Image::new(&picture).paint_at(ui, chip.with_max_x(left + chip.height()));
        }
        let response =
            hotspot(ui, chip, ui.id().with(status.entity()), Sense::click(), || format!("Status {full}"))
                .on_hover_ui(|ui| {
                    ui.label(strong(format!("{} {}", status.name(), status.stacks())));
                    ui.label(status.text());
                    if status.is_granted() {
                        ui.weak("It is granted, and goes when that ends.");
                    }
                    ui.weak("Click to open its graph.");
                });
        if response.clicked()
            && let Some(subject) = scene.model.find(cardwave_battle::DefinitionKind::Status, status.id())
        {
            scene.out.push(Action::Show(subject, None));
        }
        left = chip.right() + 3.0;
    }
}

fn chip(ui: &Ui, corner: egui::Pos2, width: f32, words: &str, colour: Color32) -> Rect {
    let words = clipped(ui.painter(), words, theme::font(theme::SMALL - 0.5), colour, width - 6.0);
    let chip = Rect::from_min_size(corner, vec2(words.size().x + 8.0, CHIP - 1.0));
    ui.painter().rect_filled(chip, 4.0, colour.gamma_multiply(0.16));
    ui.painter().galley(chip.center() - words.size() / 2.0, words, colour);
    chip
}
