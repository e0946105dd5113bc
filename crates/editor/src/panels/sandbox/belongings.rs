//! Above the battlefield: the player's relics, potions and lasting variables.

use cardwave_battle::ItemView;
use cardwave_workbench::scenario::{Command, describe_value, pick_of_item};
use egui::{Button, Popup, Ui};

use super::{Battlefield, Scene, overrides};
use crate::action::Action;
use crate::theme;
use crate::widgets::{CardFace, kind_of, named};

const MOST_SHOWN: usize = 60;

impl Battlefield {
    /// It takes no room in a battle that has none of these.
    pub(super) fn belongings(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) {
        let battle = scene.battle;
        if battle.campaign().is_none() && battle.relics().chain(battle.potions()).next().is_none() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            for variable in battle.variables(None).iter().filter(|it| it.is_lasting).take(MOST_SHOWN) {
                let words = format!("{} {}", describe_value(battle, &variable.value), variable.name);
                ui.colored_label(theme::colours(ui).lit, words);
            }
            for items in [Vec::from_iter(battle.relics()), Vec::from_iter(battle.potions())] {
                if !items.is_empty() {
                    ui.add_space(6.0);
                }
                for (place, &item) in items.iter().enumerate().take(MOST_SHOWN) {
                    let button = self.item(ui, item, scene);
                    Popup::context_menu(&button).show(|ui| menu(ui, item, place + 1, items.len(), scene));
                }
            }
        });
    }

    fn item(&mut self, ui: &mut Ui, item: ItemView<'_>, scene: &mut Scene<'_>) -> egui::Response {
        let entity = item.entity();
        let look = theme::kind_look(kind_of(item));
        let counter = item.counter().map(|counter| format!("  {counter}")).unwrap_or_default();
        let button = Button::new(format!("{} {}{counter}", look.glyph, item.name()))
            .selected(self.aiming == Some(entity));
        let hint = if item.is_potion() { "Click to use it." } else { "Click to open its graph." };
        let response =
            named(ui.add(button), format!("{} {}{counter}", look.name, item.name())).on_hover_ui(|ui| {
                CardFace::of_item(item).enlarged(ui, scene.model);
                ui.weak(format!("{hint} Right-click to move it."));
            });
        if response.clicked() && item.is_potion() {
            self.use_potion(item, scene);
        } else if response.clicked() {
            scene.out.0.extend(scene.subject_of(entity).map(|subject| Action::Show(subject, None)));
        }
        response
    }

    fn use_potion(&mut self, potion: ItemView<'_>, scene: &mut Scene<'_>) {
        let potion = potion.entity();
        let mut targets = Vec::new();
        scene.battle.targets(potion, &mut targets);
        match scene.battle.can_use(potion) {
            Err(refusal) => scene.out.fail(refusal),
            Ok(()) if targets.len() <= 1 => self.play(potion, None, scene),
            Ok(()) => self.aiming = Some(potion).filter(|_| self.aiming != Some(potion)),
        }
    }
}

/// `place` is among its like, from 1.
fn menu(ui: &mut Ui, item: ItemView<'_>, place: usize, count: usize, scene: &mut Scene<'_>) {
    let Some(pick) = pick_of_item(scene.battle, item.entity()) else { return };
    for (title, place) in [("Move Left", place - 1), ("Move Right", place + 1)] {
        if ui.add_enabled((1..=count).contains(&place), Button::new(title)).clicked() {
            scene.out.give(Command::Arrange { item: pick.clone(), place });
        }
    }
    if item.is_potion() && ui.button("Throw Away").clicked() {
        scene.out.give(Command::Drop(pick));
    }
    overrides::open(ui, item.entity(), scene);
}
