//! Beside the hand: energy, the piles, and End Turn.

use cardwave_battle::UnitView;
use cardwave_workbench::scenario::Command;
use egui::{Align, Align2, Layout, Popup, PopupCloseBehavior, Rect, ScrollArea, Sense, Ui, vec2};

use super::{Scene, inside, overrides};
use crate::action::sentence;
use crate::theme;
use crate::widgets::{CardFace, hotspot, named, primary_button, row};

pub(super) fn show(ui: &mut Ui, left: Rect, right: Rect, scene: &mut Scene<'_>) {
    let battle = scene.battle;
    let Some(unit) = scene.seat() else {
        return;
    };
    if !scene.is_in_camp() {
        energy(ui, left, unit);
    }
    pile(
        &mut inside(ui, left, Layout::bottom_up(Align::Center).with_cross_justify(true)),
        unit,
        "deck",
        "deck",
        scene,
    );

    if scene.is_in_camp() {
        return;
    }
    let ui = &mut inside(ui, right, Layout::bottom_up(Align::Center).with_cross_justify(true));
    ui.spacing_mut().item_spacing.y = 3.0;
    let content = battle.content();
    let is_shown = |zone: &&str| {
        *zone == "discard"
            || (!["deck", "hand"].contains(zone) && unit.zone(zone).is_some_and(|it| !it.is_empty()))
    };
    for zone in content.zones().filter(is_shown) {
        pile(ui, unit, zone, zone, scene);
    }
    ui.add_space(4.0);
    let end_turn = primary_button("End Turn").min_size(vec2(0.0, 30.0));
    if ui.add_enabled(scene.model.sandbox.takes_input(), end_turn).clicked() {
        scene.out.give(Command::End);
    }
}

fn energy(ui: &Ui, left: Rect, unit: UnitView<'_>) {
    let orb = Rect::from_center_size(left.center_bottom() - vec2(0.0, 54.0), vec2(48.0, 48.0));
    ui.painter().circle(orb.center(), 23.0, theme::ENERGY, (3.0, theme::ENERGY.gamma_multiply(0.35)));
    let energy = match unit.max_energy() {
        0 => unit.energy().to_string(),
        refill => format!("{}/{refill}", unit.energy()),
    };
    ui.painter().text(
        orb.center(),
        Align2::CENTER_CENTER,
        energy,
        theme::strong_font(theme::LARGE),
        theme::ON_COLOUR,
    );
    hotspot(ui, orb, ui.id().with("energy"), Sense::hover(), || format!("{} energy", unit.energy()))
        .on_hover_text("Energy");
}

pub(super) fn pile(ui: &mut Ui, unit: UnitView<'_>, zone: &str, name: &str, scene: &mut Scene<'_>) {
    let battle = scene.battle;
    let cards = unit.zone(zone).unwrap_or_default();
    let button = named(ui.button(format!("{}  {}", sentence(zone), cards.len())), format!("Pile {name}"));
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(200.0);
        ui.weak(if cards.is_empty() { "Empty" } else { "Top card first" });
        ScrollArea::vertical().max_height(280.0).show_rows(ui, 20.0, cards.len(), |ui, rows| {
            for card in cards[rows].iter().filter_map(|&card| scene.battle.card(card)) {
                let face = CardFace::live(scene.model, card, None);
                named(row(ui, false, &face.name), format!("{} in {zone}", face.name))
                    .on_hover_ui(|ui| face.enlarged(ui, scene.model));
            }
        });
        let with_abilities = cards.iter().filter(|&&card| battle.abilities(card).next().is_some());
        for &card in with_abilities.take(12) {
            ui.weak(scene.name_of(card));
            super::chain::abilities(ui, card, scene);
        }
        ui.separator();
        overrides::add_card(ui, unit, zone, scene);
    });
}
