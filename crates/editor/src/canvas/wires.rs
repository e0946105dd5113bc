//! Drawing wires, and what can be done to one that is there.

use cardwave_runtime::Type;
use cardwave_workbench::editing::GraphEdit;
use egui::{Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2};
use egui_graph::edge::EdgeShape;

use super::geometry::{Link, Pin};
use super::menus::{About, Menu};
use super::selection::Grab;
use super::{Canvas, Frame, point};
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
        bounds
            .expand2(Vec2::new(bounds.size().max_elem() / 3.0, REACH))
            .intersects(area)
            .then(|| curve(from, through, to, 6.0 / self.camera.zoom()))
    }

    /// The wire that a dragged node with no wires of its own would be put on.
    pub(super) fn wire_under(&self, node: usize) -> Option<usize> {
        let placed =
            Some(&self.geometry.nodes[node]).filter(|it| it.wired.is_empty() && self.selection.len() == 1)?;
        let takes = |end: (usize, Option<usize>)| {
            end.1.is_some_and(|port| {
                self.geometry
                    .pins(node)
                    .any(|own| self.geometry.objection(Pin { node: end.0, port }, own).is_none())
            })
        };
        let has_moved = point(placed.rect.min) != self.geometry.analysis.positions[node];
        self.geometry.links.iter().position(|link| {
            let crosses = |points: Vec<Pos2>| points.iter().any(|&at| placed.rect.contains(at));
            has_moved
                && self.points(link, placed.rect).is_some_and(crosses)
                && takes(link.from)
                && takes(link.to)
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
        let pointer = self.pointer.filter(|_| background.hovered() && self.pull.is_none());
        let mut hovered = None;
        for (index, link) in self.geometry.links.iter().enumerate() {
            let is_lifted = self.pull.as_ref().is_some_and(|pull| pull.lifted == Some(index));
            let Some(points) = self.points(link, visible).filter(|_| !is_lifted) else { continue };
            if hovered.is_none() && pointer.is_some_and(|at| distance(&points, at) < REACH / zoom) {
                hovered = Some(index);
            }
            let ty = link
                .from
                .1
                .map_or(&Type::Any, |port| &self.geometry.port(Pin { node: link.from.0, port }).ty);
            let is_lit = *ty == Type::Flow
                && frame.highlight.is_some_and(|it| it.node.node == self.geometry.id(link.to.0))
                // With several ways in, which one control took is not known.
                && self.geometry.links.iter().filter(|other| other.to == link.to).count() == 1;
            let is_picked = hovered == Some(index) || target == Some(index);
            let colour = match theme::pin_look(ty, ui.visuals().dark_mode).0 {
                _ if is_picked => frame.colours.accent,
                _ if link.is_faulty => frame.colours.bad,
                _ if is_lit => frame.colours.lit,
                own => own.gamma_multiply(if frame.analysis.checked.is_reachable(link.to.0) {
                    0.9
                } else {
                    0.35
                }),
            };
            let width = if is_picked || is_lit {
                3.5
            } else if *ty == Type::Flow {
                2.4
            } else {
                1.6
            };
            let pulse = (is_lit && frame.model.sandbox.is_running())
                .then(|| points[(ui.input(|input| input.time) * 40.0) as usize % points.len()]);
            painter.add(Shape::line(points, Stroke::new(f32::max(width, 0.8 / zoom), colour)));
            for (&at, radius) in link.bends.iter().map(|at| (at, 4.5)).chain(pulse.iter().map(|at| (at, 5.5)))
            {
                painter.circle_filled(at, radius, colour);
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
        match link.map(|index| (index, self.geometry.wire(&self.geometry.links[index]).clone())) {
            Some((_, wire)) if background.clicked() && ui.input(|input| input.modifiers.alt) => {
                self.edit(frame.out, None, GraphEdit::Disconnect(vec![wire]));
            }
            Some((index, _)) if background.double_clicked() => {
                self.edit(frame.out, None, self.bent(index, at))
            }
            Some((index, wire)) if background.secondary_clicked() => {
                self.menu = Menu::open(ui, About::Wire { wire, bend: Box::new(self.bent(index, at)), at });
            }
            None if background.secondary_clicked() || background.double_clicked() => {
                self.open_palette(at, Vec::new())
            }
            _ => {}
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
        through.insert(
            (0..=link.bends.len()).min_by(|&a, &b| detour(a).total_cmp(&detour(b))).unwrap_or(0),
            point(at),
        );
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
                *bend = self.pointer.filter(|_| response.dragged()).unwrap_or(*bend);
                let is_removed = response.secondary_clicked()
                    || (response.clicked() && ui.input(|input| input.modifiers.alt));
                if is_removed || response.drag_stopped() {
                    let link = &self.geometry.links[index];
                    let kept =
                        link.bends.iter().enumerate().filter(|(other, _)| !is_removed || *other != place);
                    let wire = self.geometry.wire(link).clone();
                    let through = kept.map(|(_, &at)| point(at)).collect();
                    self.edit(frame.out, None, GraphEdit::Bend { wire, through });
                }
                response.on_hover_text("Drag to move, right-click to remove");
            }
        }
    }
}
