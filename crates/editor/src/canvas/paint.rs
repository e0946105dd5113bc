//! Pins, and nodes seen from afar.

use cardwave_runtime::Severity;
use cardwave_workbench::editing::layout::HEADER;
use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::{Canvas, Frame};
use crate::theme::{self, PinLook, PinShape};
use crate::widgets::paint_clipped;

/// A wired pin is filled with its colour, and any other with `hollow`.
pub(super) fn pin(painter: &Painter, at: Pos2, look: PinLook, hollow: Option<Color32>, size: f32) {
    let PinLook { colour, shape } = look;
    let fill = hollow.unwrap_or(colour);
    let stroke = Stroke::new(1.5, colour);
    let regular = |sides: u8, turn: f32, radius: f32| {
        let corner =
            |side| Vec2::angled(std::f32::consts::TAU * (f32::from(side) / f32::from(sides) + turn)) * radius;
        (0..sides).map(corner).collect::<Vec<_>>()
    };
    let corners = match shape {
        PinShape::Circle => {
            painter.circle(at, 4.0 * size, fill, stroke);
            return;
        }
        PinShape::Grid => {
            painter.rect_filled(
                Rect::from_center_size(at, Vec2::splat(11.0 * size)),
                1.5,
                hollow.unwrap_or(colour.gamma_multiply(0.45)),
            );
            for corner in regular(4, 0.125, 3.9 * size) {
                painter.rect_filled(
                    Rect::from_center_size(at + corner, Vec2::splat(4.0 * size)),
                    0.5,
                    colour,
                );
            }
            return;
        }
        PinShape::Arrow => {
            vec![vec2(-4.5, -5.5), vec2(0.5, -5.5), vec2(6.0, 0.0), vec2(0.5, 5.5), vec2(-4.5, 5.5)]
        }
        PinShape::Diamond => regular(4, 0.0, 5.2),
        PinShape::Square => regular(4, 0.125, 5.5),
        PinShape::Hexagon => regular(6, 0.25, 5.0),
        PinShape::Pentagon => regular(5, 0.75, 5.0),
        PinShape::Wedge => regular(3, 0.75, 5.2),
    };
    let points = corners.into_iter().map(|corner| at + corner * size).collect();
    painter.add(Shape::convex_polygon(points, fill, stroke));
}

impl Frame<'_> {
    pub(super) fn header_colour(&self, node: usize) -> Color32 {
        let decl = self.analysis.checked.shape(node).map(|shape| &*shape.decl);
        decl.map_or(theme::HP, |decl| theme::category_colour(decl.category))
    }
}

impl Canvas {
    /// The colour that a node is outlined in, if it stands out.
    pub(super) fn emphasis(&self, node: usize, frame: &Frame<'_>) -> Option<Color32> {
        let id = self.geometry.id(node);
        if frame.highlight.is_some_and(|it| it.node.node == id) {
            Some(frame.colours.lit)
        } else if self.selection.contains(id) {
            Some(frame.colours.accent)
        } else if self.geometry.nodes[node].severity == Some(Severity::Error) {
            Some(frame.colours.bad)
        } else {
            None
        }
    }

    /// One mesh for them all.
    pub(super) fn paint_far_nodes(&self, painter: &Painter, visible: Rect, frame: &Frame<'_>) {
        const TITLED: f32 = 0.22;
        let mut mesh = Mesh::default();
        let zoom = self.camera.zoom();
        let shown =
            || self.geometry.nodes.iter().enumerate().filter(|(_, node)| node.rect.intersects(visible));
        for (index, node) in shown() {
            if let Some(colour) = self.emphasis(index, frame) {
                // Divided by the zoom, so that the outline keeps its width on the screen.
                mesh.add_colored_rect(node.rect.expand(2.0 / zoom), colour);
            }
            mesh.add_colored_rect(node.rect, frame.colours.button);
            mesh.add_colored_rect(node.rect.with_max_y(node.rect.top() + HEADER), frame.header_colour(index));
        }
        painter.add(mesh);
        if zoom <= TITLED {
            return;
        }
        for (index, node) in shown() {
            let title = frame.analysis.checked.shape(index).map_or("?", |shape| &shape.title);
            let at = node.rect.left_top() + vec2(8.0, HEADER / 2.0);
            paint_clipped(
                painter,
                at,
                Align2::LEFT_CENTER,
                title,
                theme::strong_font(19.0),
                theme::ON_COLOUR,
                node.rect.width() - 12.0,
            );
        }
    }
}
