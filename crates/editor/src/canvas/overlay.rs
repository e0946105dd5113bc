//! What floats over the canvas: the minimap, and a hint.

use egui::emath::RectTransform;
use egui::{Align2, LayerId, Mesh, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2};

use super::{Canvas, Frame};
use crate::model::Subject;
use crate::theme;
use crate::widgets::{hotspot, paint_clipped};

const MINIMAP: Vec2 = vec2(140.0, 84.0);

impl Canvas {
    pub(super) fn overlay(&mut self, ui: &mut Ui, area: Rect, frame: &mut Frame<'_>) {
        // Above the layers that `egui_graph` gives the scene and each node.
        let layer = LayerId::new(egui::Order::Middle, ui.id().with("overlay"));
        let ui = &mut ui.new_child(UiBuilder::new().layer_id(layer).max_rect(area));
        let hint = match self.subject {
            Subject::BuiltIn(_) => "Built in, and not for editing. Add one of your own to change it.",
            _ if self.geometry.nodes.len() <= 1 => {
                "Drag from a pin, or right-click the canvas, to add a node."
            }
            _ => "",
        };
        let at = area.left_bottom() + vec2(12.0, -10.0);
        paint_clipped(
            ui.painter(),
            at,
            Align2::LEFT_BOTTOM,
            hint,
            theme::font(theme::BODY),
            frame.colours.weak,
            area.width() - 24.0,
        );
        let bounds = self.geometry.bounds();
        let seen = self.camera.visible();
        if bounds.is_finite() && !seen.expand(8.0).contains_rect(bounds) && area.height() > 2.0 * MINIMAP.y {
            let corner = Align2::RIGHT_BOTTOM.align_size_within_rect(MINIMAP, area.shrink(8.0));
            self.minimap(ui, corner, bounds, frame);
        }
    }

    fn minimap(&mut self, ui: &Ui, rect: Rect, bounds: Rect, frame: &Frame<'_>) {
        let scale = (bounds.size() / rect.shrink(6.0).size()).max_elem();
        let to_map =
            RectTransform::from_to(Rect::from_center_size(bounds.center(), rect.size() * scale), rect);
        let painter = ui.painter_at(rect);
        let colours = frame.colours;
        painter.rect(
            rect,
            theme::RADIUS,
            colours.panel.gamma_multiply(0.92),
            Stroke::new(1.0, colours.line),
            StrokeKind::Inside,
        );
        let mut mesh = Mesh::default();
        for (index, node) in self.geometry.nodes.iter().enumerate() {
            let colour = self.emphasis(index, frame).unwrap_or_else(|| frame.header_colour(index));
            mesh.add_colored_rect(to_map.transform_rect(node.rect).expand(0.3), colour);
        }
        painter.add(mesh);
        let seen = to_map.transform_rect(self.camera.visible()).intersect(rect.shrink(1.0));
        painter.rect(
            seen,
            2.0,
            colours.text.gamma_multiply(0.06),
            Stroke::new(1.0, colours.weak),
            StrokeKind::Inside,
        );
        let response =
            hotspot(ui, rect, ui.id().with("minimap"), Sense::click_and_drag(), || "Minimap".to_owned());
        if let Some(at) = response.interact_pointer_pos() {
            self.camera.pan(to_map.inverse() * rect.clamp(at) - self.camera.view.scene_rect.center());
        }
    }
}
