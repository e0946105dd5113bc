//! A duel: two sides that face each other, each with its leader, its field, its hand and its piles.

use cardwave_battle::{Side, UnitView};
use egui::{Align, Align2, Color32, Layout, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use super::{Battlefield, Scene, inside, piles, units};
use crate::theme::{self, icon};
use crate::widgets::{CardFace, hotspot};

pub(super) const LEAST_ROW: f32 = units::LEAST_HEIGHT + 4.0;
const LEADER_WIDTH: f32 = 184.0;
const HOLDINGS_WIDTH: f32 = 160.0;
const MOST_BACKS: usize = 12;

fn colour_of(side: Side) -> Color32 {
    if side == Side::Player { theme::BLOCK } else { theme::HP }
}

impl Battlefield {
    pub(super) fn board(&mut self, ui: &mut Ui, area: Rect, scene: &mut Scene<'_>) {
        let battle = scene.battle;
        let (far, near) = area.split_top_bottom_at_fraction(0.5);
        for (row, side, leader) in
            [(far, Side::Enemy, scene.rival()), (near, Side::Player, battle.unit(battle.player()))]
        {
            let row = row.shrink2(vec2(0.0, 1.5));
            let has_the_turn = battle.unit(battle.active()).is_some_and(|unit| unit.side() == side);
            let edge = Stroke::new(1.0, colour_of(side).gamma_multiply(if has_the_turn { 0.9 } else { 0.0 }));
            ui.painter().rect(
                row,
                theme::RADIUS + 2,
                colour_of(side).gamma_multiply(0.14),
                edge,
                StrokeKind::Inside,
            );
            let row = row.with_min_x(row.left() + 6.0).with_max_y(row.bottom() - 3.0);
            let (seat, rest) = row.split_left_right_at_x(row.left() + LEADER_WIDTH);
            let (field, holdings) = rest.split_left_right_at_x(rest.right() - HOLDINGS_WIDTH);
            let is_leader = |unit: &_| leader.is_some_and(|leader| leader.entity() == *unit);
            let (leaders, creatures): (Vec<_>, Vec<_>) =
                units::shown(battle, side).into_iter().partition(is_leader);
            self.line_up(ui, seat, &leaders, scene);
            self.line_up(ui, field, &creatures, scene);
            if creatures.is_empty() {
                let weak = theme::colours(ui).weak.gamma_multiply(0.6);
                ui.painter().text(
                    field.center(),
                    Align2::CENTER_CENTER,
                    "An empty field",
                    theme::font(theme::BODY),
                    weak,
                );
            }
            if let Some(leader) = leader {
                let holdings = holdings.shrink2(vec2(6.0, 4.0));
                let ui =
                    &mut ui.new_child(egui::UiBuilder::new().id_salt(leader.entity()).max_rect(holdings));
                hand_and_piles(ui, holdings, leader, scene);
            }
        }
    }
}

fn hand_and_piles(ui: &mut Ui, area: Rect, leader: UnitView<'_>, scene: &mut Scene<'_>) {
    let battle = scene.battle;
    let name = scene.name_of(leader.entity());
    let (hand_area, pile_area) = area.split_top_bottom_at_y(area.top() + (area.height() - 40.0).min(96.0));
    let (hand_area, corner) = hand_area.split_left_right_at_x(hand_area.right() - 30.0);
    let energy = format!("{} {}", icon::LIGHTNING, leader.energy());
    ui.painter().text(
        corner.right_top(),
        Align2::RIGHT_TOP,
        energy,
        theme::strong_font(theme::BODY),
        theme::colours(ui).warning,
    );
    let held = leader.zone("hand").unwrap_or_default();
    let size = vec2(CardFace::ASPECT, 1.0) * (hand_area.height() - 3.0);
    let count = held.len().min(MOST_BACKS);
    let stride = (size.x + 2.0).min((hand_area.width() - size.x) / (count.max(2) - 1) as f32);
    for (place, card) in held.iter().take(count).filter_map(|&card| battle.card(card)).enumerate() {
        let rect = Rect::from_min_size(hand_area.min + vec2(stride * place as f32, 0.0), size);
        let back = colour_of(leader.side());
        ui.painter().rect(
            rect,
            3.0,
            back.lerp_to_gamma(Color32::BLACK, 0.3),
            Stroke::new(1.0, theme::ON_COLOUR),
            StrokeKind::Inside,
        );
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            icon::WAVES,
            theme::font(size.x * 0.55),
            theme::ON_COLOUR,
        );
        hotspot(ui, rect, ui.id().with(card.entity()), Sense::hover(), || {
            format!("{} in the hand of {name}", card.name())
        })
        .on_hover_ui(|ui| CardFace::live(scene.model, card, None).enlarged(ui, scene.model));
    }
    let ui = &mut inside(ui, pile_area, Layout::left_to_right(Align::Min).with_main_wrap(true));
    ui.spacing_mut().item_spacing = vec2(3.0, 2.0);
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().button_padding.x = 4.0;
    let is_shown = |zone: &&str| {
        let has_cards = leader.zone(zone).is_some_and(|it| !it.is_empty());
        ["deck", "discard"].contains(zone) || (has_cards && !["hand", "resolving", "field"].contains(zone))
    };
    for zone in battle.content().zones().filter(is_shown) {
        piles::pile(ui, leader, zone, &format!("{zone} of {name}"), scene);
    }
}
