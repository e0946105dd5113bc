//! One node, close up.

use cardwave_runtime::{NodeShape, Port, Severity};
use cardwave_workbench::debugger::BreakOn;
use cardwave_workbench::editing::layout::{HEADER, MARGIN, ROW, caption, field_width};
use egui::{
    Align, Align2, CornerRadius, Layout, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, pos2, vec2,
};
use egui_graph::NodesCtx;

use super::geometry::{Pin, row_middle};
use super::{Canvas, Frame, paint};
use crate::action::{gesture, sentence};
use crate::model::is_in;
use crate::theme::{self, RADIUS, icon};
use crate::widgets::{Field, hotspot, is_in_use, paint_clipped, strong};

const DIMMED: f32 = 0.5;

impl Canvas {
    pub(super) fn node(
        &mut self,
        nodes: &mut NodesCtx<'_>,
        ui: &mut Ui,
        index: usize,
        frame: &mut Frame<'_>,
    ) {
        let key = self.geometry.nodes[index].key;
        let size = self.geometry.nodes[index].rect.size();
        let node = egui_graph::node::Node::from_id(key).animation_time(0.0).max_width(size.x);
        let shown = node.show(nodes, ui, |node| {
            node.framed_with(egui::Frame::NONE, |ui, _| {
                let (_, rect) = ui.allocate_space(size);
                self.geometry.nodes[index].rect = rect;
                let mut ui =
                    ui.new_child(UiBuilder::new().max_rect(rect).id(egui::Id::new((self.subject, key.0))));
                self.contents(&mut ui, index, rect, frame);
            })
        });
        shown.widget_info(|| {
            egui::WidgetInfo::labeled(
                egui::WidgetType::Other,
                true,
                format!("Node {}", self.geometry.id(index)),
            )
        });
        self.press_node(ui, &shown, index, frame);
        if self.pull.is_none()
            && self.grab.is_none()
            && self.pointer.is_some_and(|it| it.y < shown.rect.top() + HEADER)
        {
            shown.into_inner().response.on_hover_ui(|ui| self.node_help(ui, index, frame));
        }
    }

    fn contents(&mut self, ui: &mut Ui, index: usize, rect: Rect, frame: &mut Frame<'_>) {
        let colours = frame.colours;
        let analysis = frame.analysis;
        ui.painter().add(ui.visuals().popup_shadow.as_shape(rect.shrink(2.0), RADIUS));
        ui.painter().rect_filled(rect, RADIUS, colours.raised);
        self.outline(ui, index, rect, frame);
        if !analysis.checked.is_reachable(index) && analysis.checked.shape(index).is_some() {
            ui.set_opacity(DIMMED);
        }
        self.header(ui, index, rect, frame);
        let Some(shape) = analysis.checked.shape(index) else {
            let at = rect.min + vec2(MARGIN, row_middle(0));
            paint_clipped(
                ui.painter(),
                at,
                Align2::LEFT_CENTER,
                "Unknown kind, kept as it is",
                theme::font(theme::SMALL),
                colours.weak,
                rect.width() - MARGIN,
            );
            return;
        };
        self.rows(ui, index, shape, rect, frame);
        ui.set_opacity(1.0);
        for pin in self.geometry.pins(index).collect::<Vec<_>>() {
            self.pin(ui, pin, frame);
        }
        self.more_pins(ui, index, rect, frame);
    }

    /// A tab on the lower edge of a node that has hidden pins.
    fn more_pins(&mut self, ui: &Ui, index: usize, rect: Rect, frame: &Frame<'_>) {
        let id = self.geometry.id(index).to_owned();
        let face = &self.geometry.nodes[index].face;
        let is_hidden = |(place, port): &(usize, &Port)| {
            port.advanced && !port.hidden && !face.left.contains(place) && !face.right.contains(place)
        };
        let hidden = Vec::from_iter(
            self.geometry.ports(index).iter().enumerate().filter(is_hidden).map(|(_, port)| caption(port)),
        );
        if hidden.is_empty() && !self.expanded.contains(&id) {
            return;
        }
        let tab = Rect::from_center_size(rect.center_bottom(), vec2(28.0, 11.0));
        let response = hotspot(ui, tab, ui.id().with("more pins"), Sense::click(), || {
            format!("{} hidden pins of {id}", hidden.len())
        });
        let colours = frame.colours;
        ui.painter().rect_filled(tab, 5.0, if response.hovered() { colours.hovered } else { colours.button });
        let words = if hidden.is_empty() { icon::CARET_UP.to_owned() } else { format!("+{}", hidden.len()) };
        ui.painter().text(tab.center(), Align2::CENTER_CENTER, words, theme::font(9.0), colours.text);
        let hint = if hidden.is_empty() {
            "Hide the rare pins".to_owned()
        } else {
            format!("Show {}", hidden.join(", "))
        };
        if response.on_hover_text(hint).clicked() {
            self.toggle_pins(&id);
        }
    }

    fn outline(&self, ui: &Ui, index: usize, rect: Rect, frame: &Frame<'_>) {
        let colours = frame.colours;
        let id = self.geometry.id(index);
        let is_here =
            |node: &cardwave_runtime::NodeName| node.node == id && is_in(node, &frame.analysis.definition);
        let is_waiting = frame.model.sandbox.highlight.iter().flat_map(|it| &it.enclosing).any(is_here);
        let stroke = match self.emphasis(index, frame) {
            Some(colour) => Stroke::new(2.0, colour),
            None if is_waiting => Stroke::new(1.5, colours.lit.gamma_multiply(0.5)),
            None => Stroke::new(1.0, colours.line),
        };
        if stroke.color == colours.lit {
            ui.painter().rect_stroke(
                rect,
                RADIUS,
                Stroke::new(7.0, colours.lit.gamma_multiply(0.22)),
                StrokeKind::Outside,
            );
        }
        ui.painter().rect_stroke(rect, RADIUS, stroke, StrokeKind::Outside);
        let glow = frame.model.sandbox.live().map_or(0.0, |live| live.glow_of(is_here));
        if glow > 0.0 {
            ui.painter().rect_stroke(
                rect,
                RADIUS,
                (4.0, colours.good.gamma_multiply(glow)),
                StrokeKind::Outside,
            );
        }
    }

    fn header(&self, ui: &Ui, index: usize, rect: Rect, frame: &Frame<'_>) {
        let Some((id, node)) = frame.analysis.graph().nodes.get_index(index) else { return };
        let painter = ui.painter();
        let colours = frame.colours;
        let header = rect.with_max_y(rect.top() + HEADER);
        // A node with no rows is all header, so the header's lower corners are rounded too.
        let foot = if rect.height() > HEADER + 1.0 { 0 } else { RADIUS };
        painter.rect_filled(
            header,
            CornerRadius { nw: RADIUS, ne: RADIUS, sw: foot, se: foot },
            frame.header_colour(index),
        );
        let glyph =
            frame.analysis.checked.shape(index).map_or(icon::QUESTION, |shape| theme::node_icon(&shape.decl));
        painter.text(
            header.left_center() + vec2(MARGIN + 9.0, 0.0),
            Align2::CENTER_CENTER,
            glyph,
            theme::font(theme::LARGE),
            theme::ON_COLOUR,
        );
        let title = frame.analysis.checked.shape(index).map_or(node.kind.as_str(), |shape| &shape.title);
        let at = header.left_center() + vec2(MARGIN + 22.0, 0.0);
        paint_clipped(
            painter,
            at,
            Align2::LEFT_CENTER,
            title,
            theme::strong_font(theme::BODY),
            theme::ON_COLOUR,
            header.width() - MARGIN - 30.0,
        );

        if let Some(severity) = self.geometry.nodes[index].severity {
            let colour = if severity == Severity::Error { colours.bad } else { colours.warning };
            let at = rect.right_top() + vec2(-14.0, -3.0);
            painter.circle(at, 7.5, colour, Stroke::new(1.5, colours.sunken));
            painter.text(at, Align2::CENTER_CENTER, "!", theme::strong_font(theme::SMALL), colours.sunken);
        }
        let is_here = |break_on: &BreakOn| match break_on {
            BreakOn::Node(name) => name.node == *id && is_in(name, &frame.analysis.definition),
            BreakOn::Event(..) => false,
        };
        if let Some(breakpoint) = frame.model.sandbox.breakpoints().iter().find(|it| is_here(&it.break_on)) {
            let fill = if breakpoint.enabled { colours.bad } else { colours.weak };
            painter.circle(rect.min + vec2(1.0, -1.0), 6.5, fill, Stroke::new(1.5, theme::ON_COLOUR));
        }
    }

    fn rows(&self, ui: &mut Ui, index: usize, shape: &NodeShape, rect: Rect, frame: &mut Frame<'_>) {
        let analysis = frame.analysis;
        let placed = &self.geometry.nodes[index];
        let Some((id, node)) = analysis.graph().nodes.get_index(index) else { return };
        let font = theme::font(theme::BODY - 0.5);
        let ink = frame.colours.text;
        let checker = frame.model.workspace.checker();
        for (row, &place) in placed.face.right.iter().enumerate() {
            let at = pos2(rect.right() - MARGIN - 1.0, rect.top() + row_middle(row));
            paint_clipped(
                ui.painter(),
                at,
                Align2::RIGHT_CENTER,
                &caption(&shape.ports[place]),
                font.clone(),
                ink,
                184.0,
            );
        }
        ui.spacing_mut().interact_size = vec2(20.0, ROW - 4.0);
        ui.spacing_mut().button_padding = vec2(5.0, 0.0);
        ui.style_mut().override_font_id = Some(font.clone());
        for (row, &place) in placed.face.left.iter().enumerate() {
            let port = &shape.ports[place];
            let start = pos2(rect.left() + MARGIN + 1.0, rect.top() + row_middle(row));
            let is_faulty = |&problem: &usize| {
                analysis.checked.problems()[problem].place.pin() == Some((id, Some(&port.name)))
            };
            let colour = if placed.problems.iter().any(is_faulty) { frame.colours.warning } else { ink };
            ui.painter().text(start, Align2::LEFT_CENTER, caption(port), font.clone(), colour);
            if !placed.wired.contains(&place) {
                let width = field_width(port, node.set.get(&*port.name));
                // A formula gains a pin with each name, and a longer caption must not push the field that is typed in.
                let indent_id = ui.id().with((&port.name, "indent"));
                let whole_row =
                    Rect::from_center_size(pos2(rect.center().x, start.y), vec2(rect.width(), ROW));
                let is_held = is_in_use(ui, whole_row);
                let held_indent = if is_held { ui.data(|data| data.get_temp(indent_id)) } else { None };
                let indent = held_indent.unwrap_or(placed.face.label_width + 6.0);
                ui.data_mut(|data| data.insert_temp(indent_id, indent));
                let room =
                    Rect::from_min_size(start + vec2(indent, 2.0 - ROW / 2.0), vec2(width + 4.0, ROW - 4.0));
                let builder = UiBuilder::new()
                    .id(ui.id().with(&port.name))
                    .max_rect(room)
                    .layout(Layout::left_to_right(Align::Center));
                let field = Field {
                    model: frame.model,
                    checker: &checker,
                    definition: &analysis.definition,
                    id,
                    node,
                    shape,
                    port,
                };
                if let Some((widget, edit)) =
                    field.show(&mut ui.new_child(builder), &format!("{id} {}", port.name), width)
                {
                    self.edit(frame.out, gesture(widget), edit);
                }
            }
        }
    }

    fn pin(&mut self, ui: &Ui, pin: Pin, frame: &mut Frame<'_>) {
        let at = self.geometry.pin_position(pin);
        let port = self.geometry.port(pin);
        let id = self.geometry.id(pin.node);
        let is_output = port.role.is_output();
        let area =
            Rect::from_center_size(at + vec2(if is_output { 2.0 } else { -2.0 }, 0.0), Vec2::splat(ROW));
        let name = || format!("{} {id}.{}", if is_output { "Output" } else { "Input" }, port.name);
        let response = hotspot(ui, area, ui.id().with(("pin", pin.port)), Sense::click_and_drag(), name);
        let mut look = theme::pin_look(&port.ty, ui.visuals().dark_mode);
        let is_wired = self.geometry.nodes[pin.node].wired.contains(&pin.port);
        let refuses_wire = self
            .pull
            .as_ref()
            .is_some_and(|pull| pull.anchor != pin && self.geometry.mismatch(pull.anchor, pin).is_some());
        if refuses_wire {
            look.colour = look.colour.lerp_to_gamma(frame.colours.raised, 0.8);
        }
        let size = if response.contains_pointer() && !refuses_wire { 1.3 } else { 1.0 };
        let hollow = if is_wired { None } else { Some(frame.colours.raised) };
        paint::pin(ui.painter(), at, look, hollow, size);

        let value =
            if is_output { frame.highlight.and_then(|it| it.values.get(id)?.get(&*port.name)) } else { None };
        if let Some(value) = value
            && (is_wired || value != "none")
        {
            let words = crate::widgets::clipped(
                ui.painter(),
                value,
                theme::strong_font(theme::SMALL - 0.5),
                frame.colours.lit,
                96.0,
            );
            let chip = Align2::LEFT_CENTER.anchor_size(at + vec2(9.0, 0.0), words.size() + vec2(8.0, 2.0));
            // Above the neighbouring nodes.
            let layer = egui::LayerId::new(egui::Order::Middle, egui::Id::new((self.subject, "values")));
            ui.ctx().set_transform_layer(layer, self.camera.transform());
            let painter = egui::Painter::new(ui.ctx().clone(), layer, self.camera.visible());
            painter.rect(
                chip,
                3.0,
                frame.colours.panel,
                Stroke::new(1.0, frame.colours.lit.gamma_multiply(0.5)),
                StrokeKind::Inside,
            );
            painter.galley(chip.min + vec2(4.0, 1.0), words, frame.colours.lit);
            hotspot(ui, chip, response.id.with("value"), Sense::hover(), || {
                format!("{id}.{} is {value}", port.name)
            });
        }
        if self.pull.is_none() {
            response.clone().on_hover_ui(|ui| pin_help(ui, port, value));
        }
        self.press_pin(ui, &response, pin, frame);
    }

    fn node_help(&self, ui: &mut Ui, index: usize, frame: &Frame<'_>) {
        let decl = frame.analysis.checked.shape(index).map(|shape| &*shape.decl);
        if let Some(decl) = decl {
            ui.label(strong(&*decl.title));
            ui.label(crate::widgets::help(&decl.help));
        }
        for &problem in &self.geometry.nodes[index].problems {
            let problem = &frame.analysis.checked.problems()[problem];
            let colour = if problem.is_error() { frame.colours.bad } else { frame.colours.warning };
            ui.colored_label(colour, sentence(&problem.message));
            ui.weak(sentence(&problem.mend));
        }
    }
}

fn pin_help(ui: &mut Ui, port: &Port, value: Option<&String>) {
    ui.horizontal(|ui| {
        ui.label(strong(caption(port)));
        ui.colored_label(theme::pin_look(&port.ty, ui.visuals().dark_mode).colour, port.wants());
    });
    ui.label(crate::widgets::help(&port.help));
    if let Some(value) = value {
        ui.label(format!("Now: {value}"));
    }
}
