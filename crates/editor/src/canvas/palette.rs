//! The searchable list of nodes to add.

use cardwave_runtime::graph::PinRef;
use cardwave_runtime::{Port, Type};
use cardwave_workbench::editing::layout::HEADER;
use cardwave_workbench::editing::{GraphEdit, Offer, offers};
use egui::text::LayoutJob;
use egui::{Area, Key, Order, Pos2, RichText, ScrollArea, TextFormat, Ui, vec2};

use super::{Canvas, Frame, point};
use crate::theme;
use crate::widgets::{heading, named, row, search_box, step_through};

const WIDTH: f32 = 280.0;

pub(super) struct Palette {
    at: Pos2,
    /// The pins that the new node is to be wired to.
    join: Vec<(PinRef, Port)>,
    offers: Option<Vec<Offer>>,
    search: String,
    place: usize,
}

impl Canvas {
    pub(super) fn open_palette(&mut self, at: Pos2, join: Vec<(PinRef, Port)>) {
        self.palette = Some(Palette { at, join, offers: None, search: String::new(), place: 0 });
    }

    pub(super) fn show_palette(&mut self, ui: &Ui, frame: &mut Frame<'_>) {
        let Some(palette) = &mut self.palette else { return };
        let is_new = palette.offers.is_none();
        if is_new {
            let mut all = offers(&frame.model.workspace.checker(), &frame.analysis.definition);
            all.retain(|offer| palette.join.iter().all(|(_, port)| offer.fits(port)));
            palette.offers = Some(all);
        }
        let area = Area::new(egui::Id::new("palette"))
            .order(Order::Foreground)
            .fixed_pos(self.camera.to_screen(palette.at));
        let shown =
            area.show(ui.ctx(), |ui| egui::Frame::menu(ui.style()).show(ui, |ui| palette.contents(ui)).inner);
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
        if let Some(top) = source
            .map(|node| self.geometry.nodes[node].rect.top())
            .filter(|top| (top - corner.y).abs() < 20.0)
        {
            corner.y = top;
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
        let (has_moved, is_entered) = step_through(ui, &mut self.place, ranked.len());
        let field = search_box(ui, &mut self.search, "Search nodes");
        field.request_focus();
        self.place = if field.changed() { 0 } else { self.place };
        if let Some((_, port)) = self.join.first() {
            ui.label(RichText::new(format!("Nodes that fit: {}", port.wants())).small().weak());
        }
        let mut described = ranked.get(self.place).map(|it| it.1);
        let mut picked = described.filter(|_| is_entered);
        ScrollArea::vertical().max_height(250.0).min_scrolled_height(250.0).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for (index, &(_, offer)) in ranked.iter().enumerate() {
                    if !is_searching
                        && index
                            .checked_sub(1)
                            .is_none_or(|before| ranked[before].1.category != offer.category)
                    {
                        heading(ui, &format!("{:?}", offer.category));
                    }
                    let response =
                        named(row(ui, index == self.place, entry(ui, offer)), format!("Add {}", offer.title));
                    if (has_moved || field.changed()) && index == self.place {
                        response.scroll_to_me(None);
                    }
                    described = if response.hovered() && !has_moved { Some(offer) } else { described };
                    picked = if response.clicked() { Some(offer) } else { picked };
                }
            },
        );
        ui.separator();
        ui.allocate_ui(vec2(WIDTH, 58.0), |ui| {
            ui.set_min_height(58.0);
            ui.label(
                RichText::new(crate::widgets::help(
                    described.map_or("No node matches.", |offer| &*offer.decl.help),
                ))
                .small()
                .weak(),
            );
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
