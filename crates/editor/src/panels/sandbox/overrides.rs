//! Setting the battle's state by hand. Each change is a scenario command, so it is recorded and replayed.

use cardwave_battle::{CardView, Entity, TextPart, UnitView};
use cardwave_workbench::scenario::{Command, Pick, ZoneRef};
use egui::containers::menu::{MenuConfig, SubMenuButton};
use egui::{DragValue, Grid, PopupCloseBehavior, Ui};

use super::Scene;
use crate::action::{Action, sentence};
use crate::model::Model;
use crate::sandbox::{Order, Question};
use crate::widgets::{named, pick_list, strong};

pub(super) fn unit(ui: &mut Ui, unit: UnitView<'_>, scene: &mut Scene<'_>) {
    let battle = scene.battle;
    let content = scene.battle.content();
    let subject = Pick::named(&battle.label(unit.entity()));
    ui.label(strong(format!("{} ({subject})", unit.name())));
    Grid::new("state").show(ui, |ui| {
        for stat in content.stats().filter(|stat| *stat != "cost") {
            let title = sentence(&stat.replace('_', " ").replace("hp", "HP"));
            let value = amount(ui, &title, unit.stat(stat).unwrap_or(0));
            if let Some(value) = value {
                scene.out.give(Command::Set { subject: subject.clone(), stat: stat.to_owned(), value });
            }
        }
        for status in battle.statuses(unit.entity()) {
            if let Some(stacks) = amount(ui, status.name(), status.stacks()) {
                scene.out.give(Command::Status {
                    subject: subject.clone(),
                    status: status.id().to_owned(),
                    stacks,
                });
            }
        }
    });
    ui.separator();
    if let Some(status) = submenu(ui, "Add Status", scene.model, "status") {
        scene.out.give(Command::Status { subject, status, stacks: 1 });
    }
    add_card(ui, unit, "hand", scene);
    for (title, kind) in [("Add Relic", "relic"), ("Add Potion", "potion")] {
        let ids = scene.model.names(kind);
        if unit.entity() == battle.player()
            && !ids.is_empty()
            && let Some(id) = submenu(ui, title, scene.model, kind)
        {
            scene.out.give(Command::Gain(id));
        }
    }
    if let Some(summon) = submenu(ui, "Add Unit to This Side", scene.model, "unit") {
        let card = scene.model.names("card").into_iter().find(|card| *card == summon);
        scene.out.give(Command::Summon { owner: battle.label(unit.entity()), unit: summon, card });
    }
    if let Some(tag) = submenu(ui, "Give or Take a Tag", scene.model, "tag") {
        scene.out.give(Command::Tag {
            subject: Pick::named(&battle.label(unit.entity())),
            has: !unit.has_tag(&tag),
            tag,
        });
    }
    if unit.entity() == battle.leader(unit.side())
        && battle.outcome().is_none()
        && ui.button("Concede").clicked()
    {
        scene.out.give(Command::Concede(battle.label(unit.entity())));
        ui.close();
    }
    open(ui, unit.entity(), scene);
}

pub(super) fn add_card(ui: &mut Ui, unit: UnitView<'_>, zone: &str, scene: &mut Scene<'_>) {
    if let Some(card) = submenu(ui, &format!("Add Card to {}", sentence(zone)), scene.model, "card") {
        let is_player = unit.entity() == scene.battle.player();
        let owner = if is_player { None } else { Some(scene.battle.label(unit.entity())) };
        let place = ZoneRef { unit: owner, zone: zone.to_owned() };
        scene.out.give(Command::Add { place, cards: vec![card] });
    }
}

pub(super) fn card(ui: &mut Ui, card: CardView<'_>, target: Option<Entity>, scene: &mut Scene<'_>) {
    for part in card.text_parts(target) {
        if let TextPart::Number { name, value, .. } = part
            && ui.button(format!("Why {value} {name}?")).clicked()
        {
            scene.out.order(Order::Explain(Some(Question::Number {
                card: card.entity(),
                name: name.to_owned(),
                target,
            })));
        }
    }
    if ui.button("Why This Cost?").clicked() {
        scene.out.order(Order::Explain(Some(Question::Cost(card.entity()))));
    }
    open(ui, card.entity(), scene);
}

pub(super) fn open(ui: &mut Ui, entity: Entity, scene: &mut Scene<'_>) {
    if ui.button("Why Is It Like This?").clicked() {
        scene.out.order(Order::Explain(Some(Question::State(entity))));
        ui.close();
    }
    if ui.button("Open Its Graph").clicked() {
        if let Some(subject) = scene.subject_of(entity) {
            scene.out.push(Action::Show(subject, None));
        }
        ui.close();
    }
}

fn submenu(ui: &mut Ui, title: &str, model: &Model, kind: &str) -> Option<String> {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let id = ui.id().with(title);
    let (button, shown) = SubMenuButton::new(title)
        .config(config)
        .ui(ui, |ui| pick_list(ui, id, model.titled(kind, model.choices(kind)), false));
    named(button, title);
    shown?.inner.map(|title| model.id_of(kind, &title))
}

/// A new value, once it has been typed or dragged to the end. Passing through 0 must not kill a unit.
fn amount(ui: &mut Ui, title: &str, now: i64) -> Option<i64> {
    ui.label(title);
    let id = ui.id().with(title);
    let mut value = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(now);
    let response = named(
        ui.add(DragValue::new(&mut value).speed(0.2).update_while_editing(false)),
        format!("Set {title}"),
    );
    ui.end_row();
    if response.dragged() {
        ui.data_mut(|data| data.insert_temp(id, value));
        return None;
    }
    if value == now { None } else { Some(value) }
}
