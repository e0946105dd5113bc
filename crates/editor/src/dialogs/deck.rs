//! Building a deck by clicking cards.

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::Deck;
use cardwave_workbench::editing::DocId;
use egui::{Align, Align2, Label, Layout, ScrollArea, Ui, vec2};

use super::{buttons, ignore_enter};
use crate::action::{Action, Actions};
use crate::model::Model;
use crate::theme::{self, icon};
use crate::widgets::{Filter, card_grid, counted, icon_button, strong};

const LIST_WIDTH: f32 = 230.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeckTarget {
    /// That of a unit, or the player's in an encounter.
    Own(DocId),
    Enemy(DocId),
    Lab,
    LabOther,
}

pub struct DeckBuilder {
    target: DeckTarget,
    deck: Deck,
    filter: Filter,
    adds_upgraded: bool,
    cards: Option<Vec<DocId>>,
}

impl DeckBuilder {
    pub fn new(target: DeckTarget, deck: Deck) -> Self {
        Self { target, deck, filter: Filter::default(), adds_upgraded: false, cards: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) -> bool {
        ui.heading("Build a Deck");
        let height = (ui.ctx().content_rect().height() * 0.88 - 120.0).min(560.0);
        let column = Layout::top_down(Align::Min);
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(ui.available_width() - LIST_WIDTH - 8.0, height), column, |ui| {
                self.pool(ui, model)
            });
            ui.allocate_ui_with_layout(vec2(LIST_WIDTH, height), column, |ui| self.list(ui, model));
        });
        ignore_enter(ui);
        let pressed = buttons(ui, &["Use This Deck", "Cancel"], true);
        if pressed == Some(0) {
            out.push(Action::SetDeck(self.target, self.deck.clone()));
        }
        pressed.is_some()
    }

    fn pool(&mut self, ui: &mut Ui, model: &Model) {
        if self.filter.show(ui, model, "Find a card").changed() {
            self.cards = None;
        }
        self.filter.explain(ui);
        let cards = self.cards.get_or_insert_with(|| self.filter.listed(model, DefinitionKind::Card));
        card_grid(ui, model, cards, (104.0, "Take"), |ui, _, card, response| {
            let id = format!("{}{}", card.id(), if self.adds_upgraded { "+" } else { "" });
            if let Some(count) = self.deck.get(&id) {
                let at = response.rect.right_top() + vec2(-14.0, 14.0);
                ui.painter().circle(at, 11.0, theme::PRIMARY, (1.0, theme::ON_COLOUR));
                ui.painter().text(
                    at,
                    Align2::CENTER_CENTER,
                    count,
                    theme::strong_font(theme::BODY),
                    theme::ON_COLOUR,
                );
            }
            if response.clicked() {
                *self.deck.entry(id).or_default() += 1;
            } else if response.secondary_clicked() {
                self.deck.entry(id).and_modify(|count| *count = count.saturating_sub(1));
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, model: &Model) {
        self.deck.retain(|_, count| *count > 0);
        ui.label(strong(counted(self.deck.values().sum(), "card")));
        ui.checkbox(&mut self.adds_upgraded, "Take upgraded ones");
        ui.weak("Click a card to take it, and right-click to put one back.");
        ScrollArea::vertical().id_salt("deck").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            for (card, count) in &mut self.deck {
                let title = model.title("card", card);
                ui.horizontal(|ui| {
                    if icon_button(ui, icon::MINUS, &format!("One {title} fewer")).clicked() {
                        *count -= 1;
                    }
                    if icon_button(ui, icon::PLUS, &format!("One {title} more")).clicked() {
                        *count += 1;
                    }
                    ui.add(Label::new(format!("{count} × {title}")).truncate());
                });
            }
        });
    }
}
