//! The commands that act on a canvas and its selection.

use cardwave_runtime::NodeRole;
use cardwave_runtime::graph::Comment;
use cardwave_workbench::editing::{Alignment, GraphEdit, copy_nodes};
use egui::{Pos2, Rect, vec2};

use super::{Canvas, point};
use crate::action::{Action, Actions};
use crate::command::Command;
use crate::dialogs::{Dialog, Naming};
use crate::model::node_name;
use crate::sandbox::{Order, RunTo};

impl Canvas {
    pub fn run(&mut self, ctx: &egui::Context, command: Command, out: &mut Actions) {
        let analysis = self.geometry.analysis.clone();
        // In the graph's order, where the selection is in that of the ids.
        let nodes: Vec<_> =
            analysis.graph().nodes.keys().filter(|id| self.selection.contains(*id)).cloned().collect();
        let bounds =
            self.selected().into_iter().map(|node| self.geometry.nodes[node].rect).reduce(Rect::union);
        let takes_steps = |id: &&String| {
            let shape =
                analysis.graph().nodes.get_index_of(*id).and_then(|index| analysis.checked.shape(index));
            shape.is_some_and(|shape| matches!(shape.role, NodeRole::Control | NodeRole::Entry))
        };
        let names = nodes.iter().filter(takes_steps).map(|node| node_name(&analysis.definition, node));
        match command {
            Command::Copy => ctx.copy_text(copy_nodes(&analysis, &nodes)),
            Command::Cut => {
                ctx.copy_text(copy_nodes(&analysis, &nodes));
                self.edit(out, None, GraphEdit::Remove(nodes));
            }
            // The clipboard's text arrives later, as an event.
            Command::Paste => ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Command::Duplicate => {
                let at =
                    point(bounds.map_or(self.insertion_point(), |it| it.left_bottom() + vec2(0.0, 24.0)));
                self.paste_at(copy_nodes(&analysis, &nodes), at, out);
            }
            Command::Delete => match self.selected_comment.take() {
                Some(index) => self.edit(out, None, GraphEdit::Comment { index: Some(index), comment: None }),
                None if nodes.is_empty() => {}
                None => self.edit(out, None, GraphEdit::Remove(nodes)),
            },
            Command::SelectAll => {
                self.selection = analysis.graph().nodes.keys().cloned().collect();
                self.selected_comment = None;
            }
            Command::AddNode => self.open_palette(self.insertion_point(), Vec::new()),
            Command::Comment => {
                let mut comment = Comment::default();
                // A comment around nodes takes its position from them.
                if nodes.is_empty() {
                    comment.at = Some(point(self.insertion_point()));
                }
                comment.around = nodes;
                self.edited_comment = Some(analysis.graph().layout.comments.len());
                self.edit(out, None, GraphEdit::Comment { index: None, comment: Some(comment) });
            }
            Command::Collapse => {
                if let Some(document) = self.subject.document() {
                    out.push(Action::Ask(Dialog::Name(Naming::collapse(document, nodes))));
                }
            }
            Command::AlignLeft => self.edit(out, None, GraphEdit::Align(nodes, Alignment::Left)),
            Command::AlignTop => self.edit(out, None, GraphEdit::Align(nodes, Alignment::Top)),
            Command::LayOut => self.edit(out, None, GraphEdit::LayOut),
            Command::Fit => self.camera.fit(bounds),
            Command::Breakpoint | Command::RunToNode if names.clone().next().is_none() => {
                out.fail("values and modifiers take no step to stop at; pick the node that uses this one")
            }
            Command::Breakpoint => {
                for node in names {
                    out.order(Order::ToggleBreakpoint(node));
                }
            }
            Command::RunToNode => {
                for node in names {
                    out.order(Order::Go(RunTo::To(node)));
                }
            }
            _ => {}
        }
    }

    pub fn paste(&self, text: String, out: &mut Actions) {
        self.paste_at(text, point(self.insertion_point()), out);
    }

    fn paste_at(&self, text: String, at: cardwave_workbench::editing::Point, out: &mut Actions) {
        match self.subject.document() {
            Some(document) => out.push(Action::Paste { document, text, at }),
            None => out.fail(super::BUILT_IN),
        }
    }

    /// Where new things go: under the pointer, or else near the middle.
    fn insertion_point(&self) -> Pos2 {
        self.pointer.unwrap_or(self.camera.visible().center() - vec2(100.0, 60.0))
    }
}
