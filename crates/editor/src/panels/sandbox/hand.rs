//! The cards in hand, and playing one by a click or a drag.

use super::chain;
use cardwave_battle::{CardView, Entity, Target};
use cardwave_workbench::scenario::{Command, pick_of_card, pick_of_item};
use egui::epaint::QuadraticBezierShape;
use egui::{Align2, Color32, LayerId, Order as Layer, Popup, Rect, Response, Sense, Stroke, Ui, pos2, vec2};

use super::{Battlefield, Scene, overrides};
use crate::action::sentence;
use crate::sandbox::{Order, Question};
use crate::theme;
use crate::widgets::{CardFace, hotspot};

const TALLEST: f32 = 220.0;
const MOST_SHOWN: usize = 60;

/// Places for so many cards in a row, narrowed and then overlapping if they must.
pub(super) fn fan(area: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let height = area.height().min(TALLEST);
    let snug = (area.width() + 6.0) / count.max(1) as f32 - 6.0;
    let size = vec2((height * CardFace::ASPECT).min(snug).max(88.0), height);
    let stride = (size.x + 6.0).min((area.width() - size.x) / (count.max(2) - 1) as f32);
    let left = area.center().x - (size.x + stride * count.saturating_sub(1) as f32) / 2.0;
    (0..count).map(move |place| {
        Rect::from_min_size(pos2(left + stride * place as f32, area.bottom() - height), size)
    })
}

impl Battlefield {
    /// Of the card that is being aimed.
    pub(super) fn targets(&self, scene: &Scene<'_>) -> Vec<Entity> {
        let mut targets = Vec::new();
        if let Some(card) = self.aiming {
            scene.battle.targets(card, &mut targets);
        }
        targets
    }

    /// Plays a card, or uses a potion.
    pub(super) fn play(&mut self, card: Entity, target: Option<Entity>, scene: &mut Scene<'_>) {
        self.aiming = None;
        let target = target.map(|unit| scene.battle.label(unit));
        if let Some(card) = pick_of_card(scene.battle, card) {
            scene.out.give(Command::Play { card, target });
        } else if let Some(potion) = pick_of_item(scene.battle, card) {
            scene.out.give(Command::Use { potion, target });
        }
    }

    pub(super) fn hand(&mut self, ui: &mut Ui, area: Rect, scene: &mut Scene<'_>) {
        let battle = scene.battle;
        let side = scene.seat().map(|unit| unit.side()).unwrap_or_default();
        let held = battle.living(side).iter().filter_map(|&unit| battle.unit(unit)?.zone("hand")).flatten();
        let at_hand = held.copied().chain(battle.beside_hand(side));
        let cards: Vec<_> = at_hand.filter_map(|card| battle.card(card)).take(MOST_SHOWN).collect();
        if cards.is_empty() {
            let hint = if scene.model.sandbox.takes_input() {
                "The hand is empty. Right-click a unit to add a card."
            } else {
                ""
            };
            ui.painter().text(
                area.center(),
                Align2::CENTER_CENTER,
                hint,
                theme::font(theme::BODY),
                theme::colours(ui).weak,
            );
        }
        for (rect, &card) in fan(area, cards.len()).zip(&cards) {
            self.card(ui, rect, area, card, scene);
        }
    }

    fn card(&mut self, ui: &mut Ui, rect: Rect, hand: Rect, card: CardView<'_>, scene: &mut Scene<'_>) {
        let entity = card.entity();
        let colours = theme::colours(ui);
        let pointer = ui.input(|input| input.pointer.latest_pos());
        let name = || {
            format!(
                "Card {}",
                pick_of_card(scene.battle, entity).map(|pick| pick.to_string()).unwrap_or_default()
            )
        };
        let response = hotspot(ui, rect, ui.id().with(entity), Sense::click_and_drag(), name);
        let unplayable = scene.battle.can_play(entity).err();
        let mut targets = Vec::new();
        // A card that is activated from the hand, or in several ways, asks which.
        let has_menu = chain::has_legal_ability(entity, scene)
            && (unplayable.is_some() || scene.battle.abilities(entity).count() > 1);
        let refusal = unplayable.filter(|_| !has_menu).map(|why| scene.model.translate(&why));
        scene.battle.targets(entity, &mut targets);
        let under_pointer = self
            .places
            .iter()
            .find(|(unit, place)| targets.contains(unit) && pointer.is_some_and(|at| place.contains(at)))
            .map(|&(unit, _)| unit);
        let is_aiming = self.aiming == Some(entity);
        let aim = match targets[..] {
            // A sole target needs no aiming.
            [only] => Some(only),
            _ if is_aiming => under_pointer,
            _ => None,
        };
        let face = CardFace::live(scene.model, card, aim);

        let is_raised = is_aiming || (response.hovered() && refusal.is_none());
        // Cards overlap, so a raised one and its arrow are painted on a higher layer.
        let above = ui.ctx().layer_painter(LayerId::new(Layer::Middle, response.id));
        let mut painter = if is_raised { above.clone() } else { ui.painter().clone() };
        let shown = rect.translate(vec2(0.0, if is_raised { -5.0 } else { 0.0 }));
        if refusal.is_some() {
            // A backing, or the card beneath would show through the faded one.
            painter.rect_filled(shown, theme::RADIUS, colours.sunken);
            painter.set_opacity(0.5);
        }
        let outline = if is_aiming {
            Some(colours.lit)
        } else if is_raised {
            Some(colours.accent)
        } else {
            None
        };
        face.paint(ui, &painter, scene.model, shown, outline);
        if let Some(zone) = card.zone().filter(|&zone| zone != "hand") {
            let label =
                painter.layout_no_wrap(format!("From {zone}"), theme::font(theme::SMALL), colours.strong);
            let place = Align2::CENTER_BOTTOM.anchor_size(shown.center_bottom(), label.size());
            painter.rect_filled(place.expand2(vec2(4.0, 0.0)), theme::RADIUS, colours.sunken);
            painter.galley(place.min, label, colours.strong);
        }
        if is_aiming && let Some(at) = pointer {
            let bow = [shown.center_top(), pos2(shown.center().x, at.y), at];
            above.add(QuadraticBezierShape::from_points_stroke(
                bow,
                false,
                Color32::TRANSPARENT,
                Stroke::new(3.0, colours.lit),
            ));
            above.circle_filled(at, 5.0, colours.lit);
        }

        match &refusal {
            _ if has_menu => {
                Popup::menu(&response)
                    .id(response.id.with("abilities"))
                    .show(|ui| chain::abilities(ui, entity, scene));
            }
            Some(why) if response.clicked() || response.drag_started() => scene.out.fail(why),
            None if response.clicked() && targets.len() <= 1 => self.play(entity, aim, scene),
            None if response.clicked() => self.aiming = if is_aiming { None } else { Some(entity) },
            None if response.drag_started() => self.aiming = Some(entity),
            None if response.drag_stopped() && self.aiming.is_some() => {
                self.aiming = None;
                let is_thrown = card.target() == Target::None && pointer.is_some_and(|at| at.y < hand.top());
                if is_thrown || under_pointer.is_some() {
                    self.play(entity, under_pointer, scene);
                }
            }
            _ => {}
        }
        Popup::context_menu(&response).show(|ui| overrides::card(ui, card, aim, scene));
        cost_badge(ui, &response, card, scene);
        if self.aiming.is_none() {
            response.on_hover_ui(|ui| {
                face.enlarged(ui, scene.model);
                if let Some(why) = refusal {
                    ui.colored_label(colours.bad, sentence(&why));
                }
            });
        }
    }
}

fn cost_badge(ui: &Ui, whole: &Response, card: CardView<'_>, scene: &mut Scene<'_>) {
    let badge = hotspot(ui, CardFace::cost_rect(whole.rect), whole.id.with("cost"), Sense::click(), || {
        format!("Cost of {}", card.name())
    });
    if badge.on_hover_text("Why this cost?").clicked() {
        scene.out.order(Order::Explain(Some(Question::Cost(card.entity()))));
    }
}
