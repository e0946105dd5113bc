//! A card at full size, where its picture is cropped.

use cardwave_battle::authoring::{Crop, Definition};
use cardwave_workbench::editing::DocId;
use egui::{Sense, Slider, Ui, vec2};

use super::buttons;
use crate::action::Actions;
use crate::model::Model;
use crate::widgets::{CardFace, heading, hotspot, named, strong};

const WIDTH: f32 = 270.0;

/// True once it is closed.
pub(super) fn show(ui: &mut Ui, model: &Model, document: DocId, out: &mut Actions) -> bool {
    let Some(Definition::Card(card)) = model.workspace.definition(document).map(|it| &**it) else {
        return true;
    };
    let mut crop = card.crop;
    ui.horizontal_top(|ui| {
        for is_upgraded in [false, true].into_iter().take(if card.max_upgrades > 0 { 2 } else { 1 }) {
            let (id, rect) = ui.allocate_space(vec2(WIDTH, WIDTH / CardFace::ASPECT));
            CardFace::printed(model, card, is_upgraded).paint(ui, ui.painter(), model, rect, None);
            let picture =
                hotspot(ui, CardFace::picture_rect(rect), id, Sense::drag(), || "Picture to crop".to_owned());
            let moved = |share: u8, by: f32| (f32::from(share) - by).round().clamp(0.0, 100.0) as u8;
            crop.x = moved(crop.x, picture.drag_delta().x);
            crop.y = moved(crop.y, picture.drag_delta().y);
            picture.on_hover_cursor(egui::CursorIcon::Grab);
        }
        ui.vertical(|ui| {
            heading(ui, "Picture");
            ui.add_enabled_ui(!card.art.is_empty(), |ui| sliders(ui, &mut crop));
            for (name, text) in CardFace::printed(model, card, false).keywords(model) {
                ui.label(strong(name));
                ui.weak(text);
            }
        });
    });
    if crop != card.crop && !card.art.is_empty() {
        let mut card = card.clone();
        card.crop = crop;
        out.set_definition(document, egui::Id::new("crop"), Definition::Card(card));
    }
    buttons(ui, &["Close"], true).is_some()
}

fn sliders(ui: &mut Ui, crop: &mut Crop) {
    ui.weak("Zoom in, and drag the picture to show another part of it.");
    named(ui.add(Slider::new(&mut crop.zoom, 100..=400).suffix("%").text("Zoom")), "Zoom of the picture");
    ui.add(Slider::new(&mut crop.x, 0..=100).suffix("%").text("Across"));
    ui.add(Slider::new(&mut crop.y, 0..=100).suffix("%").text("Down"));
    if ui.add_enabled(*crop != Crop::default(), egui::Button::new("Reset the Crop")).clicked() {
        *crop = Crop::default();
    }
}
