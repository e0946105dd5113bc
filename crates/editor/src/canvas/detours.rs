//! Leads a wire around the nodes in its way, so that it never seems to end at one of their pins.

use egui::{Pos2, Rect, pos2};

use super::geometry::Geometry;
use super::wires::curve;

const CLEARANCE: f32 = 9.0;
/// The search takes nodes × wires.
const MOST_NODES: usize = 400;

impl Geometry {
    pub(super) fn find_detours(&mut self) {
        if self.nodes.len() > MOST_NODES {
            return;
        }
        let mut lanes = Vec::new();
        for index in 0..self.links.len() {
            let link = &self.links[index];
            let from = self.end_position(link.from, true);
            let to = self.end_position(link.to, false);
            let lane = if link.bends.is_empty() { self.lane(from, to, &lanes) } else { None };
            self.links[index].detour = lane.map(|lane| [lane.left_center(), lane.right_center()]);
            lanes.extend(lane);
        }
    }

    /// A free, level stretch past the nodes that the plain curve would cross.
    fn lane(&self, from: Pos2, to: Pos2, taken: &[Rect]) -> Option<Rect> {
        let between = || {
            self.nodes.iter().map(|node| node.rect).filter(|rect| rect.left() > from.x && rect.right() < to.x)
        };
        // With no node between its ends, the curve need not be worked out.
        between().next()?;
        let points = curve(from, &[], to, 12.0);
        let span = between()
            .filter(|rect| points.iter().any(|&at| rect.contains(at)))
            .reduce(Rect::union)?
            .x_range();
        let nodes = self.nodes.iter().map(|node| node.rect.expand2([0.0, CLEARANCE].into()));
        let lanes = taken.iter().map(|lane| lane.expand2([0.0, CLEARANCE / 2.0].into()));
        let in_the_way: Vec<_> = nodes
            .chain(lanes)
            .filter(|rect| rect.x_range().intersects(span))
            .map(|rect| rect.y_range())
            .collect();
        let is_free = |y: &f32| in_the_way.iter().all(|range| *y <= range.min || *y >= range.max);
        let climb = |y: &f32| (y - from.y).abs() + (y - to.y).abs();
        // The free height that is nearest to both ends lies along the edge of something in the way.
        let y = in_the_way
            .iter()
            .flat_map(|range| [range.min, range.max])
            .filter(is_free)
            .min_by(|a, b| climb(a).total_cmp(&climb(b)))?;
        Some(Rect::from_two_pos(pos2(span.min, y), pos2(span.max, y)))
    }
}
