//! Many cards in rows, of which only those in sight are drawn.

use cardwave_battle::authoring::Definition;
use cardwave_workbench::editing::DocId;
use egui::{Rect, Response, ScrollArea, Sense, Ui, vec2};

use super::{CardFace, hotspot};
use crate::model::Model;
use crate::theme;

const GAP: f32 = 8.0;

/// `each` is given every card that is drawn. Screen readers call one `verb` and its name.
pub fn card_grid(
    ui: &mut Ui,
    model: &Model,
    cards: &[DocId],
    (least_width, verb): (f32, &str),
    mut each: impl FnMut(&Ui, DocId, &Definition, Response),
) {
    let room = ui.available_width() - 10.0;
    let across = (((room + GAP) / (least_width + GAP)) as usize).max(1);
    let width = (room + GAP) / across as f32 - GAP;
    let size = vec2(width, width / CardFace::ASPECT);
    ui.spacing_mut().item_spacing.y = GAP;
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        size.y,
        cards.len().div_ceil(across),
        |ui, rows| {
            for row in cards.chunks(across).skip(rows.start).take(rows.len()) {
                let (_, line) = ui.allocate_space(vec2(room, size.y));
                for (place, &id) in row.iter().enumerate() {
                    let Some(definition) = model.workspace.definition(id) else { continue };
                    let rect = Rect::from_min_size(line.min + vec2(place as f32 * (width + GAP), 0.0), size)
                        .shrink(1.0);
                    let response = hotspot(ui, rect, ui.id().with(id), Sense::click(), || {
                        format!("{verb} {}", definition.title())
                    });
                    let outline = response.hovered().then_some(theme::colours(ui).accent);
                    let face = CardFace::of(model, definition);
                    face.paint(ui, ui.painter(), model, rect, outline);
                    each(ui, id, definition, response.on_hover_ui(|ui| face.enlarged(ui, model)));
                }
            }
        },
    );
}
