use cardwave_battle::authoring::{Card, Number, Role};
use cardwave_battle::{Cost, Target};
use egui::{CollapsingHeader, Sense, Ui, vec2};

use super::form::{Form, Keys, Section, line};
use crate::action::Action;
use crate::dialogs::Dialog;
use crate::widgets::CardFace;

pub const TARGETS: [(Target, &str); 4] = [
    (Target::None, "None"),
    (Target::Enemy, "An enemy"),
    (Target::Ally, "An ally"),
    (Target::AnyUnit, "Any unit"),
];

/// The card, and beside it its upgrade.
pub fn preview(ui: &mut Ui, form: &mut Form<'_>, card: &Card) {
    let width = ((ui.available_width() - 10.0) / 2.0).min(110.0);
    let versions: &[bool] = if card.max_upgrades > 0 { &[false, true] } else { &[false] };
    // A long text makes the card taller, so that it is never cut short.
    let whole =
        |&is_upgraded: &bool| CardFace::printed(form.model, card, is_upgraded).whole_height(ui, width);
    let height = versions.iter().map(whole).fold(width / CardFace::ASPECT, f32::max);
    ui.horizontal(|ui| {
        ui.add_space((ui.available_width() - (width + 6.0) * versions.len() as f32).max(0.0) / 2.0 + 2.0);
        for &is_upgraded in versions {
            let face = CardFace::printed(form.model, card, is_upgraded);
            let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::click());
            face.paint(ui, ui.painter(), form.model, rect.shrink(1.0), None);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("Preview: {}", face.text()))
            });
            let hint = |ui: &mut Ui| {
                face.enlarged(ui, form.model);
                ui.weak("Click to see it large, and to crop its picture.");
            };
            if response.on_hover_ui(hint).clicked() {
                form.out.push(Action::Ask(Dialog::Card(form.document)));
            }
        }
    });
}

pub fn fields(ui: &mut Ui, form: &mut Form<'_>, card: &mut Card) {
    line(ui, "Cost", "What playing it takes.", |ui| {
        // The option carries the card's own cost, or it would not show as the one selected.
        let energy = if let Cost::Energy(_) = card.cost { card.cost } else { Cost::Energy(1) };
        let kinds = [(energy, "Energy"), (Cost::X, "X: all energy"), (Cost::Unplayable, "Unplayable")];
        form.bare_choice(ui, "Kind of cost", 96.0, &kinds, &mut card.cost);
        if let Cost::Energy(energy) = &mut card.cost {
            form.bare_number(ui, "Cost", energy);
        }
    });

    form.choice(ui, "Target", "Whom the player aims it at.", &TARGETS, &mut card.target);
    form.names(ui, "Tags", "Words that other cards and the rules can ask about.", "tag", &mut card.tags);

    let section = Section {
        label: "Numbers",
        help: "Figures that a Card Number node reads, and that the text shows as {name}.",
        keys: Keys::Typed("number"),
    };
    let brief = |form: &mut Form<'_>, ui: &mut Ui, name: &str, number: &mut Number| {
        form.bare_number(ui, &format!("Base {name}"), &mut number.base);
        ui.weak("+").on_hover_text("Added for each upgrade");
        form.bare_number(ui, &format!("Upgrade {name}"), &mut number.upgrade);
    };
    let more = |form: &mut Form<'_>, ui: &mut Ui, number: &mut Number| {
        let roles =
            [(Role::Plain, "A plain number"), (Role::Attack, "Attack damage"), (Role::Block, "Block")];
        form.choice(
            ui,
            "Shown as",
            "Which modifiers the card's text applies to it.",
            &roles,
            &mut number.role,
        );
        form.text(ui, "Formula", "Replaces the figure, as in: base + strength * 2", &mut number.formula);
    };
    form.map(ui, section, &mut card.numbers, Number::default(), brief, more);

    form.number(ui, "Upgrades", "How often one copy can be upgraded.", &mut card.max_upgrades);
    form.optional(
        ui,
        "Upgraded cost",
        "Its cost once upgraded, if that changes.",
        0,
        &mut card.upgraded_cost,
    );
    let has_more =
        !card.upgraded_text.is_empty() || card.upgraded_tags.is_some() || card.upgraded_target.is_some();
    CollapsingHeader::new("More that an upgrade changes")
        .default_open(has_more)
        .show_unindented(ui, |ui| upgrade(ui, form, card));
}

fn upgrade(ui: &mut Ui, form: &mut Form<'_>, card: &mut Card) {
    form.template(ui, "Upgraded text", "Its text once upgraded, if that changes.", &mut card.upgraded_text);
    let mut targets = vec![(None, "The same")];
    targets.extend(TARGETS.map(|(target, title)| (Some(target), title)));
    form.choice(
        ui,
        "Upgraded target",
        "Whom the player aims it at once upgraded.",
        &targets,
        &mut card.upgraded_target,
    );
    let mut has_other_tags = card.upgraded_tags.is_some();
    form.flag(ui, "Other tags", "Whether an upgrade changes its tags.", &mut has_other_tags);
    if has_other_tags {
        let tags = card.upgraded_tags.get_or_insert_with(|| card.tags.clone());
        form.names(ui, "Upgraded tags", "All its tags once upgraded.", "tag", tags);
    } else {
        card.upgraded_tags = None;
    }
}
