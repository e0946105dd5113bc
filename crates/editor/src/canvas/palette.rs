//! The searchable list of nodes to add.

use cardwave_runtime::graph::PinRef;
use cardwave_runtime::{Port, Type};
use cardwave_workbench::editing::layout::HEADER;
use cardwave_workbench::editing::{GraphEdit, Offer, offered_elsewhere, offers};
use egui::text::LayoutJob;
use egui::{Area, Key, Order, Pos2, RichText, ScrollArea, TextFormat, Ui, vec2};

use super::{Canvas, Frame, point};
use crate::theme;
use crate::widgets::{ListKeys, heading, named, row, search_box, step_through};

const WIDTH: f32 = 280.0;

pub(super) struct Palette {
    at: Pos2,
    /// The pins that the new node is to be wired to.
    join: Vec<(PinRef, Port)>,
    offers: Option<Vec<Offer>>,
    /// Says where a node that was searched for can be had, if not here.
    elsewhere: Option<String>,
    search: String,
    cursor: usize,
}

impl Canvas {
    pub(super) fn open_palette(&mut self, at: Pos2, join: Vec<(PinRef, Port)>) {
        self.palette =
            Some(Palette { at, join, offers: None, elsewhere: None, search: String::new(), cursor: 0 });
    }

    pub(super) fn show_palette(&mut self, ui: &Ui, frame: &mut Frame<'_>) {
        let Some(palette) = &mut self.palette else { return };
        let is_new = palette.offers.is_none();
        if is_new {
            let mut all = offers(&frame.model.workspace.checker(), &frame.analysis.definition);
            all.retain(|offer| palette.join.iter().all(|(_, port)| offer.fits(port)));
            palette.offers = Some(all);
        }
        let checker = frame.model.workspace.checker();
        palette.elsewhere = offered_elsewhere(&checker, &frame.analysis.definition, &palette.search)
            .map(|decl| format!("{} is for the graph of a {}.", decl.title, decl.only_in.join(" or ")));
        let area = Area::new(egui::Id::new("palette"))
            .order(Order::Foreground)
            .fixed_pos(self.camera.to_screen(palette.at));
        let shown =
            area.show(ui.ctx(), |ui| egui::Frame::menu(ui.style()).show(ui, |ui| palette.contents(ui)).inner);
        // In the palette's first frame, such a press is the one that opened it, and must not close it.
        let is_pressed_elsewhere =
            ui.input(|input| input.pointer.any_pressed()) && !shown.response.contains_pointer();
        if let Some(offer) = shown.inner {
            // The new node's pin lands about where the wire was let go.
            let offset = match palette.join.first().map(|(_, port)| port) {
                Some(port) => vec2(
                    if port.role.is_output() { 0.0 } else { 150.0 },
                    HEADER / 2.0 + if port.ty == Type::Flow { 0.0 } else { HEADER },
                ),
                None => vec2(0.0, 0.0),
            };
            let join = palette.join.iter().map(|(pin, port)| (pin.clone(), port.role.is_output())).collect();
            let at = point(self.level_with_source(offset));
            self.edit(frame.out, None, GraphEdit::Add { node: offer.node, at, join });
            self.palette = None;
            self.has_keys = true;
        } else if (is_pressed_elsewhere && !is_new) || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.palette = None;
        }
    }

    /// A control wire that is nearly level becomes level.
    fn level_with_source(&self, offset: egui::Vec2) -> Pos2 {
        let Some(palette) = &self.palette else { return Pos2::ZERO };
        let mut corner = palette.at - offset;
        let source = palette.join.first().and_then(|(pin, _)| self.geometry.index(&pin.node));
        if let Some(node) = source {
            let top = self.geometry.nodes[node].rect.top();
            if (top - corner.y).abs() < 20.0 {
                corner.y = top;
            }
        }
        corner
    }
}

impl Palette {
    fn contents(&mut self, ui: &mut Ui) -> Option<Offer> {
        ui.set_width(WIDTH);
        let is_searching = !self.search.trim().is_empty();
        let mut ranked: Vec<_> =
            self.offers.iter().flatten().filter_map(|it| Some((it.rank(&self.search)?, it))).collect();
        ranked.sort_by_key(|(rank, offer)| (*rank, if is_searching { offer.title.len() } else { 0 }));
        let ListKeys { has_moved, is_entered } = step_through(ui, &mut self.cursor, ranked.len());
        let field = search_box(ui, &mut self.search, "Search nodes");
        field.request_focus();
        if field.changed() {
            self.cursor = 0;
        }
        if let Some((_, port)) = self.join.first() {
            ui.label(RichText::new(format!("Nodes that fit: {}", port.wants())).small().weak());
        }
        if let Some(words) = &self.elsewhere {
            ui.label(RichText::new(words).small().weak());
        }
        let mut described = ranked.get(self.cursor).map(|&(_, offer)| offer);
        let mut picked = if is_entered { described } else { None };
        let list = ScrollArea::vertical().max_height(250.0).min_scrolled_height(250.0).auto_shrink(false);
        list.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let mut category = None;
            for (index, &(_, offer)) in ranked.iter().enumerate() {
                // A search orders by rank, which mixes the categories.
                if !is_searching && category != Some(offer.category) {
                    heading(ui, &format!("{:?}", offer.category));
                }
                category = Some(offer.category);
                let response =
                    named(row(ui, index == self.cursor, entry(ui, offer)), format!("Add {}", offer.title));
                if (has_moved || field.changed()) && index == self.cursor {
                    response.scroll_to_me(None);
                }
                if response.hovered() && !has_moved {
                    described = Some(offer);
                }
                if response.clicked() {
                    picked = Some(offer);
                }
            }
        });
        ui.separator();
        ui.allocate_ui(vec2(WIDTH, 58.0), |ui| {
            ui.set_min_height(58.0);
            let help = described.map_or("No node matches.", |offer| &*offer.decl.help);
            ui.label(RichText::new(crate::widgets::help(help)).small().weak());
        });
        picked.cloned()
    }
}

fn entry(ui: &Ui, offer: &Offer) -> LayoutJob {
    let mut job = LayoutJob::default();
    let colours = theme::colours(ui);
    let tint = theme::category_colour(offer.category).lerp_to_gamma(colours.strong, 0.35);
    job.append(theme::node_icon(&offer.decl), 0.0, TextFormat::simple(theme::font(theme::BODY), tint));
    job.append(&offer.title, 8.0, TextFormat::simple(theme::font(theme::BODY), colours.text));
    job
}
