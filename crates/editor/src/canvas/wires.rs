//! Drawing wires, and what can be done to one that is there.

use cardwave_runtime::Type;
use cardwave_workbench::editing::GraphEdit;
use egui::{Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2};
use egui_graph::edge::EdgeShape;

use super::geometry::{End, Link};
use super::menus::{Menu, MenuTarget};
use super::selection::Grab;
use super::{Canvas, Frame, point};
use crate::sandbox::Highlight;
use crate::theme;
use crate::widgets::hotspot;

/// How near the pointer must come, on the screen.
const REACH: f32 = 6.0;

pub(super) fn curve(from: Pos2, through: &[Pos2], to: Pos2, spacing: f32) -> Vec<Pos2> {
    // A node that was put very far away must not cost a million points.
    let spacing = spacing.max(through.iter().chain([&to]).map(|it| it.distance(from)).sum::<f32>() / 80.0);
    let mut points: Vec<_> =
        EdgeShape::flow(0.5).path((from, Vec2::RIGHT), through, (to, Vec2::LEFT)).flatten(spacing).collect();
    points.push(to);
    points.dedup_by(|a, b| a.distance_sq(*b) < 0.01);
    points
}

/// Straight stretches, with each corner rounded off.
fn rounded(corners: &[Pos2]) -> Vec<Pos2> {
    const RADIUS: f32 = 12.0;
    let mut points = vec![corners[0]];
    for three in corners.windows(3) {
        let towards =
            |end: Pos2| three[1] + (end - three[1]).normalized() * RADIUS.min(end.distance(three[1]) / 2.0);
        let (start, end) = (towards(three[0]), towards(three[2]));
        points.extend(
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|t| start.lerp(three[1], t).lerp(three[1].lerp(end, t), t)),
        );
    }
    points.extend(corners.last());
    points.dedup_by(|a, b| a.distance_sq(*b) < 0.01);
    points
}

fn distance(points: &[Pos2], at: Pos2) -> f32 {
    let to_segment = |pair: &[Pos2]| {
        let along = pair[1] - pair[0];
        at.distance(pair[0] + along * ((at - pair[0]).dot(along) / along.length_sq()).clamp(0.0, 1.0))
    };
    points.windows(2).map(to_segment).fold(f32::INFINITY, f32::min)
}

impl Canvas {
    fn ends(&self, link: &Link) -> (Pos2, Pos2) {
        (self.geometry.end_position(link.from, true), self.geometry.end_position(link.to, false))
    }

    /// `None` if the wire stays clear of `area`.
    fn points(&self, link: &Link, area: Rect) -> Option<Vec<Pos2>> {
        let (from, to) = self.ends(link);
        let through = link.detour.as_ref().map_or(&link.bends[..], |detour| detour);
        let bounds =
            through.iter().fold(Rect::from_two_pos(from, to), |all, &at| all.union(Rect::from_pos(at)));
        // The curve swings out sideways, beyond the box of its points.
        let reach = bounds.expand2(Vec2::new(bounds.size().max_elem() / 3.0, REACH));
        if !reach.intersects(area) {
            return None;
        }
        if let Some([turn, back]) = link.detour.filter(|[turn, back]| back.x < turn.x) {
            return Some(rounded(&[
                from,
                Pos2::new(turn.x, from.y),
                turn,
                back,
                Pos2::new(back.x, to.y),
                to,
            ]));
        }
        Some(curve(from, through, to, 6.0 / self.camera.zoom()))
    }

    /// The wire that control came by. `None` if that cannot be told.
    fn way_in(&self, highlight: &Highlight) -> Option<usize> {
        let geometry = &self.geometry;
        let wire = |index: &usize| geometry.wire(&geometry.links[*index]);
        let ways = Vec::from_iter(
            (0..geometry.links.len())
                .filter(|it| wire(it).is_flow() && wire(it).to.node == highlight.node.node),
        );
        let only = |is_source: &dyn Fn(&str) -> bool| {
            let mut found = ways.iter().filter(|it| is_source(&wire(it).from.node));
            found.next().filter(|_| found.next().is_none()).copied()
        };
        // If the last step was no source's, a line has ended, and the Sequence or the loop around it has gone on.
        only(&|_| true)
            .or_else(|| only(&|node| highlight.previous.as_ref().is_some_and(|it| it.node == node)))
            .or_else(|| {
                only(&|node| {
                    highlight.previous.is_some() && highlight.enclosing.iter().any(|it| it.node == node)
                })
            })
    }

    /// The wire that a dragged node with no wires of its own would be put on.
    pub(super) fn wire_under(&self, node: usize) -> Option<usize> {
        let placed = &self.geometry.nodes[node];
        if !placed.wired.is_empty() || self.selection.len() != 1 {
            return None;
        }
        let has_moved = point(placed.rect.min) != self.geometry.analysis.positions[node];
        if !has_moved {
            return None;
        }
        let takes = |end: End| {
            let Some(pin) = end.pin() else { return false };
            self.geometry.pins(node).any(|own| self.geometry.mismatch(pin, own).is_none())
        };
        let crosses = |points: Vec<Pos2>| points.iter().any(|&at| placed.rect.contains(at));
        self.geometry.links.iter().position(|link| {
            self.points(link, placed.rect).is_some_and(crosses) && takes(link.from) && takes(link.to)
        })
    }

    pub(super) fn wires(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        background: &Response,
        visible: Rect,
        frame: &mut Frame<'_>,
    ) {
        let zoom = self.camera.zoom();
        let target = self.grab.as_ref().and_then(Grab::node).and_then(|node| self.wire_under(node));
        let pointer = if background.hovered() && self.pull.is_none() { self.pointer } else { None };
        let lit = frame.highlight.and_then(|it| self.way_in(it));
        let mut hovered = None;
        for (index, link) in self.geometry.links.iter().enumerate() {
            let is_lifted = self.pull.as_ref().is_some_and(|pull| pull.lifted == Some(index));
            if is_lifted {
                continue;
            }
            let Some(points) = self.points(link, visible) else { continue };
            if hovered.is_none() && pointer.is_some_and(|at| distance(&points, at) < REACH / zoom) {
                hovered = Some(index);
            }
            let ty = link.from.pin().map_or(&Type::Any, |pin| &self.geometry.port(pin).ty);
            let is_lit = lit == Some(index);
            let is_new = self.changes.as_ref().is_some_and(|it| it.is_new(self.geometry.wire(link)));
            let is_picked = hovered == Some(index) || target == Some(index);
            let colour = if is_picked {
                frame.colours.accent
            } else if link.is_faulty {
                frame.colours.bad
            } else if is_lit {
                frame.colours.lit
            } else if is_new {
                frame.colours.good
            } else {
                let opacity = if frame.analysis.checked.is_reachable(link.to.node) { 0.9 } else { 0.35 };
                theme::pin_look(ty, ui.visuals().dark_mode).colour.gamma_multiply(opacity)
            };
            let width = if is_picked || is_lit || is_new {
                3.5
            } else if *ty == Type::Flow {
                2.4
            } else {
                1.6
            };
            let pulse = if is_lit && frame.model.sandbox.is_running() {
                let travelled = (ui.input(|input| input.time) * 40.0) as usize;
                Some(points[travelled % points.len()])
            } else {
                None
            };
            painter.add(Shape::line(points, Stroke::new(f32::max(width, 0.8 / zoom), colour)));
            for &bend in &link.bends {
                painter.circle_filled(bend, 4.5, colour);
            }
            if let Some(at) = pulse {
                painter.circle_filled(at, 5.5, colour);
            }
        }
        self.click_background(ui, background, hovered, frame);
    }

    fn click_background(
        &mut self,
        ui: &Ui,
        background: &Response,
        link: Option<usize>,
        frame: &mut Frame<'_>,
    ) {
        let Some(at) = self.pointer else { return };
        let Some(index) = link else {
            if background.secondary_clicked() || background.double_clicked() {
                self.open_palette(at, Vec::new());
            }
            return;
        };
        let wire = self.geometry.wire(&self.geometry.links[index]).clone();
        if background.clicked() && ui.input(|input| input.modifiers.alt) {
            self.edit(frame.out, None, GraphEdit::Disconnect(vec![wire]));
        } else if background.double_clicked() {
            self.edit(frame.out, None, self.bent(index, at));
        } else if background.secondary_clicked() {
            self.menu = Menu::open(ui, MenuTarget::Wire { wire, bend: Box::new(self.bent(index, at)), at });
        }
    }

    /// The wire with one more point, in the stretch where that makes the smallest detour.
    fn bent(&self, link: usize, at: Pos2) -> GraphEdit {
        let link = &self.geometry.links[link];
        let (from, to) = self.ends(link);
        let stops: Vec<_> = [from].iter().chain(&link.bends).chain([&to]).copied().collect();
        let detour = |place: usize| {
            at.distance(stops[place]) + at.distance(stops[place + 1])
                - stops[place].distance(stops[place + 1])
        };
        let mut through: Vec<_> = link.bends.iter().copied().map(point).collect();
        let stretch = (0..=link.bends.len()).min_by(|&a, &b| detour(a).total_cmp(&detour(b))).unwrap_or(0);
        through.insert(stretch, point(at));
        GraphEdit::Bend { wire: self.geometry.wire(link).clone(), through }
    }

    pub(super) fn bend_handles(&mut self, ui: &Ui, visible: Rect, frame: &mut Frame<'_>) {
        for index in 0..self.geometry.links.len() {
            for place in 0..self.geometry.links[index].bends.len() {
                let bend = &mut self.geometry.links[index].bends[place];
                if !visible.contains(*bend) {
                    continue;
                }
                let area = Rect::from_center_size(*bend, Vec2::splat(16.0));
                let id = ui.id().with(("bend", index, place));
                let response = hotspot(ui, area, id, Sense::click_and_drag(), || "Reroute point".to_owned());
                // Only the drawn point moves. The edit is made when the drag ends.
                if let Some(pointer) = self.pointer
                    && response.dragged()
                {
                    *bend = pointer;
                }
                let is_removed = response.secondary_clicked()
                    || (response.clicked() && ui.input(|input| input.modifiers.alt));
                if is_removed || response.drag_stopped() {
                    let link = &self.geometry.links[index];
                    let wire = self.geometry.wire(link).clone();
                    let mut through: Vec<_> = link.bends.iter().copied().map(point).collect();
                    if is_removed {
                        through.remove(place);
                    }
                    self.edit(frame.out, None, GraphEdit::Bend { wire, through });
                }
                response.on_hover_text("Drag to move, right-click to remove");
            }
        }
    }
}
