//! An encounter's units and decks.

use cardwave_battle::authoring::{Encounter, EnemyGroup, EnemyPick};
use egui::Ui;

use super::form::{Form, entry_frame, line, remove_button, section_heading};
use crate::dialogs::DeckTarget;

pub fn fields(ui: &mut Ui, form: &mut Form<'_>, encounter: &mut Encounter) {
    form.names(ui, "Enemies", "In the order that they stand.", "unit", &mut encounter.enemies);
    let help =
        "The unit that the player is, in place of the one that the rules name. A campaign keeps its own.";
    form.name(ui, "Play as", help, "unit", &mut encounter.player);
    form.names(ui, "Allies", "Units beside the player.", "unit", &mut encounter.allies);
    let help = "The player's cards, in place of the unit's own. A campaign brings its own deck.";
    form.deck(ui, "Deck", help, DeckTarget::Own(form.document), &encounter.deck);
    let help = "The cards of the enemies' leader, in place of its own.";
    form.deck(ui, "Enemy deck", help, DeckTarget::Enemy(form.document), &encounter.enemy_deck);
    random_enemies(ui, form, &mut encounter.random_enemies);
}

fn random_enemies(ui: &mut Ui, form: &mut Form<'_>, picks: &mut Vec<EnemyPick>) {
    if form.is_pressed(&section_heading(ui, "Random enemies", "More enemies, picked anew for each battle.")) {
        let mut pick = EnemyPick::default();
        pick.from.push(EnemyGroup::default());
        picks.push(pick);
    }
    let mut number = 0;
    picks.retain_mut(|it| {
        number += 1;
        ui.push_id(("pick", number), |ui| entry_frame(ui).show(ui, |ui| pick(ui, form, number, it)).inner)
            .inner
    });
}

/// False if it is to be removed.
fn pick(ui: &mut Ui, form: &mut Form<'_>, number: usize, pick: &mut EnemyPick) -> bool {
    let remove = line(ui, "Picks", "How many of the groups below come.", |ui| {
        form.bare_number(ui, "Picks", &mut pick.count);
        remove_button(ui, &format!("pick {number}"))
    });
    form.flag(ui, "Different", "Whether no group is picked twice.", &mut pick.different);
    let mut number = 0;
    pick.from.retain_mut(|it| {
        number += 1;
        ui.push_id(number, |ui| group(ui, form, number, it)).inner
    });
    if form.is_pressed(&ui.button("Add a Group")) {
        pick.from.push(EnemyGroup::default());
    }
    !form.is_pressed(&remove)
}

/// False if it is to be removed.
fn group(ui: &mut Ui, form: &mut Form<'_>, number: usize, group: &mut EnemyGroup) -> bool {
    ui.separator();
    form.names(ui, &format!("Group {number}"), "Enemies that come together.", "unit", &mut group.units);
    let remove = line(ui, "Odds", "Against those of the other groups.", |ui| {
        form.bare_number(ui, &format!("Odds of group {number}"), &mut group.weight);
        remove_button(ui, &format!("group {number}"))
    });
    !form.is_pressed(&remove)
}
