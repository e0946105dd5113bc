//! The presenter for a Choice.

use cardwave_battle::{Battle, Choice, Entity, Value};
use cardwave_workbench::scenario::{Command, describe_value, pick_of_option};
use egui::{Align, Align2, Button, Layout, Rect, ScrollArea, Sense, Ui, vec2};

use super::{Battlefield, Scene, hand, inside};
use crate::theme::{self, icon};
use crate::widgets::{CardFace, hotspot, named, primary_button, strong};

const WIDEST_PROMPT: f32 = 440.0;
/// More cards than this are listed by name.
const MOST_FACES: usize = 14;

const PRICE_HEIGHT: f32 = 18.0;

/// A card, a relic or a potion that the Choice shows.
struct Offer {
    face: CardFace,
    /// Among the options. `None` for something that is for sale, but that the player cannot buy.
    place: Option<usize>,
    price: Option<i64>,
}

fn price_of(battle: &Battle, entity: Entity) -> Option<i64> {
    battle.wares().iter().find(|&&(ware, _)| ware == entity).map(|&(_, price)| price)
}

/// A relic that has just been bought may ask something else while the shop is open.
fn is_shop(options: &[Value], battle: &Battle) -> bool {
    matches!(options.first(), Some(&Value::Entity(first)) if price_of(battle, first).is_some())
}

/// `None` if any option has no face.
fn offers(options: &[Value], scene: &Scene<'_>) -> Option<Vec<Offer>> {
    let battle = scene.battle;
    let wares = Vec::from_iter(battle.wares().iter().map(|&(ware, _)| Value::Entity(ware)));
    let offer = |shown: &Value| {
        let &Value::Entity(entity) = shown else { return None };
        let card = battle.card(entity).map(|card| CardFace::live(scene.model, card, None));
        let face = card.or_else(|| battle.item(entity).map(CardFace::of_item))?;
        Some(Offer {
            face,
            place: options.iter().position(|option| option == shown),
            price: price_of(battle, entity),
        })
    };
    let shown = if is_shop(options, battle) { &wares } else { options };
    shown.iter().take(MOST_FACES + 1).map(offer).collect()
}

impl Battlefield {
    pub(super) fn choice(&mut self, ui: &mut Ui, area: Rect, choice: &Choice<'_>, scene: &mut Scene<'_>) {
        let battle = scene.battle;
        let options = choice.options().collect::<Vec<_>>();
        self.picked.retain(|&place| place < options.len());
        let (top, room) = area.split_top_bottom_at_y(area.top() + 24.0);
        let top =
            Rect::from_center_size(top.center(), top.size().min(egui::vec2(WIDEST_PROMPT, top.height())));
        let mut is_answered =
            self.prompt(&mut inside(ui, top, Layout::right_to_left(Align::Min)), choice, scene);

        let mut clicked = None;
        if options.is_empty() {
            ui.painter().text(
                room.center(),
                Align2::CENTER_CENTER,
                "Nothing to respond with",
                theme::font(theme::BODY),
                theme::colours(ui).weak,
            );
        }
        if let Some(offers) = offers(&options, scene).filter(|offers| offers.len() <= MOST_FACES) {
            clicked = self.faces(ui, room, &offers, scene);
        } else {
            ScrollArea::vertical().show(&mut inside(ui, room, Layout::top_down(Align::Min)), |ui| {
                ui.horizontal_wrapped(|ui| {
                    for (place, option) in options.iter().enumerate().take(500) {
                        let words = match option {
                            Value::Entity(it) => match price_of(battle, *it) {
                                Some(price) => format!("{}  {} {price}", scene.name_of(*it), icon::COINS),
                                None => scene.name_of(*it),
                            },
                            _ => battle.translate(&describe_value(battle, option)),
                        };
                        let button = Button::new(words)
                            .selected(self.picked.contains(&place))
                            .min_size(vec2(84.0, 34.0));
                        if named(ui.add(button), option_name(scene, place)).clicked() {
                            clicked = Some(place);
                        }
                    }
                });
            });
        }
        if let Some(place) = clicked {
            if let Some(known) = self.picked.iter().position(|&it| it == place) {
                self.picked.remove(known);
            } else if self.picked.len() < choice.most() {
                self.picked.push(place);
            }
            // A Choice of one has no Confirm button.
            is_answered = choice.most() == 1;
        }
        if is_answered {
            scene.out.give(Command::Choose(
                self.picked.drain(..).filter_map(|place| pick_of_option(battle, place)).collect(),
            ));
        }
    }

    /// Returns the place of the option that was clicked.
    fn faces(&self, ui: &mut Ui, room: Rect, offers: &[Offer], scene: &Scene<'_>) -> Option<usize> {
        let colours = theme::colours(ui);
        let has_prices = offers.iter().any(|offer| offer.price.is_some());
        let room = room.with_max_y(room.bottom() - if has_prices { PRICE_HEIGHT } else { 0.0 });
        let mut clicked = None;
        for (index, (rect, offer)) in hand::fan(room, offers.len()).zip(offers).enumerate() {
            let name = || {
                offer.place.map_or_else(
                    || format!("Cannot buy {}", offer.face.name),
                    |place| option_name(scene, place),
                )
            };
            let response = hotspot(ui, rect, ui.id().with(("option", index)), Sense::click(), name);
            let mut painter = ui.painter().clone();
            let outline = match offer.place {
                Some(place) if self.picked.contains(&place) => Some(colours.lit),
                Some(_) => response.hovered().then_some(colours.accent),
                None => {
                    painter.rect_filled(rect, theme::RADIUS, colours.sunken);
                    painter.set_opacity(0.45);
                    None
                }
            };
            offer.face.paint(ui, &painter, scene.model, rect, outline);
            if let Some(price) = offer.price {
                let at = rect.center_bottom() + vec2(0.0, 2.0);
                painter.text(
                    at,
                    Align2::CENTER_TOP,
                    format!("{} {price}", icon::COINS),
                    theme::strong_font(theme::BODY),
                    colours.lit,
                );
            }
            if response.on_hover_ui(|ui| offer.face.enlarged(ui, scene.model)).clicked() {
                clicked = offer.place;
            }
        }
        clicked
    }

    /// True if the answer is to be given.
    fn prompt(&mut self, ui: &mut Ui, choice: &Choice<'_>, scene: &Scene<'_>) -> bool {
        let fewest = choice.fewest();
        let most = choice.most();
        let is_confirmed =
            most > 1 && ui.add_enabled(self.picked.len() >= fewest, primary_button("Confirm")).clicked();
        let skip = if scene.battle.is_response_window() {
            "Pass"
        } else if is_shop(&Vec::from_iter(choice.options()), scene.battle) {
            "Leave"
        } else {
            "Skip"
        };
        let is_skipped = choice.can_skip() && ui.button(skip).clicked();
        if is_skipped {
            self.picked.clear();
        }
        if most > 1 {
            ui.weak(format!("{} of {}{most}", self.picked.len(), if fewest < most { "up to " } else { "" }));
        }
        let prompt = scene.battle.translate(&choice.prompt());
        let prompt = if prompt.is_empty() { "Choose".to_owned() } else { prompt };
        let prompt = if scene.rival().is_some() {
            format!("{}: {prompt}", scene.name_of(choice.chooser()))
        } else {
            prompt
        };
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            ui.add(egui::Label::new(strong(prompt).color(theme::colours(ui).lit)).truncate())
        });
        is_confirmed || is_skipped
    }
}

fn option_name(scene: &Scene<'_>, place: usize) -> String {
    format!("Option {}", pick_of_option(scene.battle, place).map(|pick| pick.to_string()).unwrap_or_default())
}
