//! Marks for what differs from the version that is being compared with.

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwave_battle::authoring::Definition;
use cardwave_runtime::graph::Wire;
use cardwave_workbench::versions::differences;
use egui::{Align2, Painter, Rect, Sense, Shape, Stroke, StrokeKind, Ui, vec2};

use super::{Canvas, Frame, position};
use crate::model::Model;
use crate::theme;
use crate::widgets::{hotspot, paint_clipped};

pub(super) struct Changes {
    old: Arc<Definition>,
    new: Arc<Definition>,
    /// By node.
    words: BTreeMap<String, Vec<String>>,
}

impl Changes {
    pub(super) fn is_new(&self, wire: &Wire) -> bool {
        !self.old.graph().wires.contains(wire)
    }
}

impl Canvas {
    pub(super) fn compare(&mut self, model: &Model) {
        let new = self.geometry.analysis.definition.clone();
        let Some(old) = self.subject.document().and_then(|id| model.earlier(id)) else {
            return self.changes = None;
        };
        let is_known = |it: &Changes| {
            Arc::ptr_eq(&it.new, &new) && old.as_ref().is_some_and(|old| Arc::ptr_eq(old, &it.old))
        };
        if self.changes.as_ref().is_some_and(is_known) {
            return;
        }
        let mut words = BTreeMap::<_, Vec<_>>::new();
        for (node, change) in old.iter().flat_map(|old| differences(&model.workspace.checker(), old, &new)) {
            words.entry(node.unwrap_or_default()).or_default().push(change);
        }
        let old = old.unwrap_or_else(|| Definition::new(new.kind(), new.id()).into());
        self.changes = Some(Changes { old, new, words });
    }

    pub(super) fn paint_changes(&self, ui: &Ui, painter: &Painter, visible: Rect, frame: &Frame<'_>) {
        let Some(changes) = &self.changes else { return };
        let colours = frame.colours;
        let old = changes.old.graph();
        let caption = |id: &str, rect: Rect, words: &str, colour| {
            let at = rect.left_bottom() + vec2(0.0, 6.0);
            let room = paint_clipped(
                painter,
                at,
                Align2::LEFT_TOP,
                words,
                theme::strong_font(theme::SMALL),
                colour,
                rect.width().max(240.0),
            );
            hotspot(ui, room, ui.id().with(("change", id)), Sense::hover(), || format!("{id}: {words}"));
        };
        for (index, placed) in
            self.geometry.nodes.iter().enumerate().filter(|(_, it)| it.rect.intersects(visible))
        {
            let id = self.geometry.id(index);
            let (words, colour) = match changes.words.get(id) {
                _ if !old.nodes.contains_key(id) => ("New".to_owned(), colours.good),
                Some(words) => (words.join(", "), colours.warning),
                None => continue,
            };
            painter.rect_stroke(
                placed.rect.expand(2.0),
                theme::RADIUS + 2,
                Stroke::new(2.5, colour),
                StrokeKind::Outside,
            );
            caption(id, placed.rect, &words, colour);
        }
        let faint = Stroke::new(1.5, colours.bad.gamma_multiply(0.7));
        let place_of = |id: &str| {
            let ghost =
                || Some(Rect::from_min_size(position(*old.layout.positions.get(id)?), vec2(150.0, 28.0)));
            self.geometry.index(id).map(|index| self.geometry.nodes[index].rect).or_else(ghost)
        };
        for id in old.nodes.keys().filter(|id| self.geometry.index(id).is_none()) {
            let Some(rect) = place_of(id) else { continue };
            let corners =
                [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
            painter.extend(Shape::dashed_line(&corners, faint, 6.0, 4.0));
            caption(
                id,
                rect,
                &changes.words.get(id).map(|it| it.join(", ")).unwrap_or_default(),
                colours.bad,
            );
        }
        for wire in old.wires.iter().filter(|wire| !frame.analysis.graph().wires.contains(wire)) {
            let Some((from, to)) = place_of(&wire.from.node).zip(place_of(&wire.to.node)) else { continue };
            let ends = [from.right_top() + vec2(0.0, 14.0), to.left_top() + vec2(0.0, 14.0)];
            if ends[0].distance(ends[1]) < 5_000.0 {
                painter.extend(Shape::dashed_line(&ends, faint, 6.0, 4.0));
            }
        }
    }
}
