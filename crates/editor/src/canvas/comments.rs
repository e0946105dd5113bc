//! Comment boxes. One fits itself around its nodes, and carries them when it is dragged.

use cardwave_runtime::graph::Comment;
use cardwave_workbench::editing::GraphEdit;
use cardwave_workbench::editing::layout::{COMMENT_PADDING, comment_heading};
use egui::epaint::RectShape;
use egui::{Key, Painter, Rect, Sense, Shape, Stroke, StrokeKind, TextEdit, Ui, UiBuilder, vec2};

use super::menus::{Menu, MenuTarget};
use super::selection::{Grab, is_pressed};
use super::{Canvas, Frame, Geometry, point};
use crate::action::gesture;
use crate::theme;
use crate::widgets::{hotspot, named};

const NOTE_WIDTH: f32 = 420.0;

impl Geometry {
    pub fn comment(&self, index: usize) -> &Comment {
        &self.analysis.graph().layout.comments[index]
    }

    pub fn comment_rect(&self, index: usize) -> Rect {
        let heading = self.heading_rect(index);
        self.groups[index]
            .iter()
            .fold(heading, |all, &node| all.union(self.nodes[node].rect.expand2(vec2(0.0, COMMENT_PADDING))))
    }

    fn heading_rect(&self, index: usize) -> Rect {
        let height = |width| comment_heading(&self.comment(index).text, width) + COMMENT_PADDING / 2.0;
        match self.groups[index].iter().map(|&node| self.nodes[node].rect).reduce(Rect::union) {
            Some(nodes) => {
                let wide = nodes.expand2(vec2(COMMENT_PADDING, 0.0));
                Rect::from_x_y_ranges(wide.x_range(), wide.top() - height(wide.width())..=wide.top())
            }
            None => Rect::from_min_size(self.notes[index], vec2(NOTE_WIDTH, height(NOTE_WIDTH))),
        }
    }

    fn words_rect(&self, index: usize) -> Rect {
        self.heading_rect(index).shrink2(vec2(COMMENT_PADDING, 8.0))
    }
}

impl Canvas {
    pub(super) fn comment_handles(&mut self, ui: &mut Ui, visible: Rect, frame: &mut Frame<'_>) {
        for index in 0..self.geometry.groups.len() {
            let heading = self.geometry.heading_rect(index);
            if self.edited_comment == Some(index) {
                self.edit_comment(ui, index, frame);
            } else if heading.intersects(visible) {
                let name = || format!("Comment {}", self.geometry.comment(index).text);
                let response =
                    hotspot(ui, heading, ui.id().with(("comment", index)), Sense::click_and_drag(), name);
                if let Some(at) = self.pointer
                    && is_pressed(ui, &response)
                {
                    let nodes = self.geometry.groups[index].clone();
                    self.grab =
                        Some(if nodes.is_empty() { Grab::Note(index, at) } else { Grab::Nodes(nodes, at) });
                    self.selected_comment = Some(index);
                    self.selection.clear();
                }
                if response.double_clicked() {
                    self.edited_comment = Some(index);
                } else if response.secondary_clicked() {
                    self.menu = Menu::open(ui, MenuTarget::Comment(index));
                }
            }
        }
    }

    fn edit_comment(&mut self, ui: &mut Ui, index: usize, frame: &mut Frame<'_>) {
        let mut comment = self.geometry.comment(index).clone();
        let room = self.geometry.words_rect(index);
        let field = TextEdit::multiline(&mut comment.text)
            .id(ui.id().with(("comment text", index)))
            .frame(egui::Frame::NONE)
            .desired_rows(1)
            .desired_width(room.width())
            .hint_text("Say what these nodes are for")
            .return_key(egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, Key::Enter));
        let response = named(ui.new_child(UiBuilder::new().max_rect(room)).add(field), "Comment text");
        if response.changed() {
            self.edit(
                frame.out,
                gesture(response.id),
                GraphEdit::Comment { index: Some(index), comment: Some(comment) },
            );
        }
        // Shift+Enter is the field's own line break.
        let is_finished = ui.input(|input| {
            input.key_pressed(Key::Escape) || (input.key_pressed(Key::Enter) && !input.modifiers.shift)
        });
        if response.lost_focus() || is_finished {
            self.edited_comment = None;
        } else if !response.has_focus() {
            response.request_focus();
        }
    }

    pub(super) fn comment_shapes(&self, painter: &Painter, visible: Rect, frame: &Frame<'_>) -> Vec<Shape> {
        let colours = frame.colours;
        let mut shapes = Vec::new();
        for index in 0..self.geometry.groups.len() {
            let rect = self.geometry.comment_rect(index);
            if !rect.intersects(visible) {
                continue;
            }
            let edge = if self.selected_comment == Some(index) { colours.accent } else { colours.line };
            let fill = colours.weak.gamma_multiply(0.07);
            shapes.push(RectShape::new(rect, 8, fill, Stroke::new(1.0, edge), StrokeKind::Inside).into());
            if self.edited_comment != Some(index) && self.camera.zoom() > 0.2 {
                let text = self.geometry.comment(index).text.clone();
                let room = self.geometry.words_rect(index);
                let galley = painter.layout(text, theme::font(theme::BODY), colours.weak, room.width());
                shapes.push(Shape::galley(room.min, galley, colours.weak));
            }
        }
        shapes
    }

    pub(super) fn drop_note(&self, index: usize, frame: &mut Frame<'_>) {
        let mut comment = self.geometry.comment(index).clone();
        let at = Some(point(self.geometry.notes[index]));
        if comment.at != at {
            comment.at = at;
            self.edit(frame.out, None, GraphEdit::Comment { index: Some(index), comment: Some(comment) });
        }
    }

    /// Nodes that are in no comment join the one that they are dropped in.
    pub(super) fn join_comment(&self, moved: &[usize]) -> Option<GraphEdit> {
        let geometry = &self.geometry;
        let is_free = |node: usize| !geometry.groups.iter().any(|group| group.contains(&node));
        for (index, group) in geometry.groups.iter().enumerate() {
            if group.is_empty() {
                continue;
            }
            let rect = geometry.comment_rect(index);
            let mut comment = geometry.comment(index).clone();
            for &node in moved {
                if is_free(node) && rect.contains(geometry.nodes[node].rect.center()) {
                    comment.around.push(geometry.id(node).to_owned());
                }
            }
            if comment != *geometry.comment(index) {
                return Some(GraphEdit::Comment { index: Some(index), comment: Some(comment) });
            }
        }
        None
    }
}
