//! Leads a wire around the nodes in its way, so that it never seems to end at one of their pins.

use egui::{Pos2, Rangef, Rect, pos2};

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
            let is_backwards = to.x < from.x - CLEARANCE;
            let lane = match (link.bends.is_empty(), is_backwards) {
                (false, _) => None,
                (true, true) => self.lane_back(from, to, &lanes),
                (true, false) => self.lane(from, to, &lanes),
            };
            let ends = |lane: Rect| {
                if is_backwards {
                    [lane.right_center(), lane.left_center()]
                } else {
                    [lane.left_center(), lane.right_center()]
                }
            };
            self.links[index].detour = lane.map(ends);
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
        self.free_lane(span, from, to, taken)
    }

    /// For a wire that runs from right to left: it goes out past whatever is in the way at each end, and back along this.
    fn lane_back(&self, from: Pos2, to: Pos2, taken: &[Rect]) -> Option<Rect> {
        const MARGIN: f32 = 2.0 * CLEARANCE;
        const MOST_TRIES: usize = 6;
        let mut span = Rangef::new(to.x - MARGIN, from.x + MARGIN);
        for _ in 0..MOST_TRIES {
            let y = self.free_lane(span, from, to, taken)?.top();
            let in_the_way = |x: f32, end: Pos2| {
                let upright = Rect::from_two_pos(pos2(x, end.y), pos2(x, y));
                self.nodes
                    .iter()
                    .map(|node| node.rect)
                    .filter(move |rect| rect.expand2([CLEARANCE, 0.0].into()).intersects(upright))
            };
            // Wires that share a side keep apart there.
            let is_taken = |x: f32| {
                taken.iter().any(|lane| (lane.left() - x).abs() < 1.0 || (lane.right() - x).abs() < 1.0)
            };
            let step = |x: f32| if is_taken(x) { CLEARANCE } else { 0.0 };
            let left = in_the_way(span.min, to)
                .map(|rect| rect.left() - MARGIN)
                .fold(span.min - step(span.min), f32::min);
            let right = in_the_way(span.max, from)
                .map(|rect| rect.right() + MARGIN)
                .fold(span.max + step(span.max), f32::max);
            if std::mem::replace(&mut span, Rangef::new(left, right)) == span {
                break;
            }
        }
        self.free_lane(span, from, to, taken)
    }

    fn free_lane(&self, span: Rangef, from: Pos2, to: Pos2, taken: &[Rect]) -> Option<Rect> {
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
