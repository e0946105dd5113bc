//! A form for each kind of definition.

use cardwave_battle::Look;
use cardwave_battle::authoring::{
    DecayTime, Definition, Function, Move, Potion, Relic, Rules, Stacking, Stats, Status, TurnOf, Unit,
    Visibility, Zone,
};
use cardwave_runtime::Type;
use cardwave_runtime::graph::Variables;
use egui::{RichText, Ui};

use super::form::{BUTTON_WIDTH, Form, Keys, Section, line};
use super::{card, custom_fields, encounter, words};
use crate::action::{Action, FilePurpose};
use crate::command::Command;
use crate::dialogs::DeckTarget;
use crate::panels::problems;
use crate::theme::{self, icon};
use crate::widgets::{callout, icon_button, named, steady};

/// `edited` has no nodes; `whole` is the definition as it stands.
pub fn show(ui: &mut Ui, form: &mut Form<'_>, edited: &mut Definition, whole: &Definition) {
    if let Definition::Card(card) = whole {
        card::preview(ui, form, card);
    } else if let Some(picture) = whole.entity_fields().and_then(|it| form.model.pictures.picture(it.art)) {
        ui.vertical_centered(|ui| {
            ui.add(egui::Image::new(&picture).max_height(56.0).corner_radius(theme::RADIUS))
        });
    }
    steady(ui, |ui| {
        let all = &form.model.compiler.latest.problems;
        for (_, problem) in all.iter().filter(|(id, it)| *id == form.document && it.place.pin().is_none()) {
            let colour = if problem.is_error() { theme::colours(ui).bad } else { theme::colours(ui).warning };
            callout(ui, colour, |ui| problems::describe(ui, None, problem, form.out));
        }
    });
    form.text(ui, "Name", "What players see.", edited.words_mut().0);
    words::text(ui, form, edited);
    match edited {
        Definition::Card(it) => card::fields(ui, form, it),
        Definition::Relic(it) => relic(ui, form, it),
        Definition::Potion(it) => potion(ui, form, it),
        Definition::Status(it) => status(ui, form, it),
        Definition::Unit(it) => unit(ui, form, it),
        Definition::Function(it) => function(ui, form, it),
        Definition::Rules(it) => rules(ui, form, it),
        Definition::Encounter(it) => encounter::fields(ui, form, it),
        Definition::Catalogue(it) => {
            ui.weak("The game writes this file. Its nodes are in the palette:");
            for decl in it.declares.nodes.iter() {
                ui.label(&*decl.title).on_hover_text(crate::widgets::help(&decl.help));
            }
        }
        _ => {}
    }
    if whole.entity_fields().is_some() {
        custom_fields::values(ui, form, edited.fields_mut());
    }
    if let Some((art, stats, own_variables)) = edited.entity_fields_mut() {
        entity_fields(ui, form, art, stats, own_variables);
    }
    form.variables(
        ui,
        "Run variables",
        "Each run of this graph starts with its own.",
        &mut edited.graph_mut().variables,
    );
    form.variables(
        ui,
        "Battle variables",
        "Shared by every graph, as those in the project's settings are.",
        edited.battle_variables_mut(),
    );
    form.lasting(ui, could_last(whole), edited.lasting_mut());
    ui.add_space(4.0);
    let help = "It stays out of exports and tests, and its errors hold up nothing else.";
    form.flag(ui, "Unfinished", help, edited.unfinished_mut());
    let notes = line(ui, "Notes", "For the team. Players never get them.", |ui| {
        named(
            ui.add(
                egui::TextEdit::multiline(edited.notes_mut()).desired_rows(2).desired_width(f32::INFINITY),
            ),
            "Notes",
        )
    });
    form.note(notes);
    line(ui, "Id", "What files, scenarios and games call it.", |ui| {
        if icon_button(ui, icon::PENCIL_SIMPLE, "Rename").clicked() {
            form.out.push(Action::Run(Command::Rename));
        }
        ui.add(egui::Label::new(RichText::new(whole.id()).monospace()).truncate());
    });
}

fn entity_fields(
    ui: &mut Ui,
    form: &mut Form<'_>,
    art: &mut String,
    stats: &mut Stats,
    own_variables: &mut Variables,
) {
    ui.add_space(4.0);
    line(ui, "Picture", "A file in the project's folder.", |ui| {
        let field = egui::TextEdit::singleline(art)
            .hint_text("none")
            .desired_width(ui.available_width() - BUTTON_WIDTH);
        form.note(named(ui.add(field), "Picture"));
        if icon_button(ui, icon::IMAGE, "Choose a picture").clicked() {
            form.out.push(Action::AskPath(FilePurpose::PickArt(form.document)));
        }
    });
    form.counts(
        ui,
        "Stats",
        "Numbers of your own, such as power, that nodes can read and modify.",
        Keys::Typed("stat"),
        stats,
    );
    form.variables(ui, "Own variables", "Each copy keeps its own, for the whole battle.", own_variables);
}

fn status(ui: &mut Ui, form: &mut Form<'_>, status: &mut Status) {
    let moments = [
        (None, "Never"),
        (Some(DecayTime::TurnStart), "Turn start"),
        (Some(DecayTime::TurnEnd), "Turn end"),
        (Some(DecayTime::RoundEnd), "Round end"),
        (Some(DecayTime::AttackEnd), "Attack end"),
    ];
    let stackings = [
        (Stacking::Add, "Adds up"),
        (Stacking::Larger, "Keeps the larger"),
        (Stacking::Refresh, "Takes the new"),
        (Stacking::Separate, "Another copy"),
    ];
    form.flag(ui, "Debuff", "Whether it is bad for its holder.", &mut status.debuff);
    form.choice(
        ui,
        "Stacking",
        "What applying it does when it is there already.",
        &stackings,
        &mut status.stacking,
    );
    form.choice(ui, "Decays", "When it loses one stack.", &moments, &mut status.decays);
    form.choice(ui, "Expires", "When it goes altogether.", &moments, &mut status.expires);
    if status.decays.or(status.expires).is_some() || status.in_turn_of.is_some() {
        let sides = [
            (None, "Anyone"),
            (Some(TurnOf::Holder), "Its holder"),
            (Some(TurnOf::Opponent), "The opponent"),
        ];
        form.choice(
            ui,
            "In the turn of",
            "In a duel: whose turns count for that.",
            &sides,
            &mut status.in_turn_of,
        );
    }
    form.optional(ui, "Most stacks", "The most that it can have.", 1, &mut status.cap);
    form.flag(ui, "Below zero", "Whether its stacks can be negative.", &mut status.negative);
    form.flag(
        ui,
        "Grace",
        "Skips its first decay if an enemy put it on a player who had none.",
        &mut status.grace,
    );
    form.names(ui, "Tags", "Words that graphs can ask about.", "tag", &mut status.tags);
}

fn unit(ui: &mut Ui, form: &mut Form<'_>, unit: &mut Unit) {
    form.number(ui, "HP", "What it starts with.", &mut unit.hp);
    form.optional(ui, "HP up to", "Makes its HP a roll up to this.", unit.hp, &mut unit.hp_up_to);
    form.number(ui, "Energy", "A turn, if it plays cards.", &mut unit.energy);
    form.number(ui, "Draws", "Cards a turn, if it has a deck.", &mut unit.draw);
    form.flag(ui, "Vital", "Whether its side loses when it dies.", &mut unit.vital);
    form.names(ui, "Tags", "Words that graphs can ask about.", "tag", &mut unit.tags);
    let looks = [
        (Look::Attack, "Attack"),
        (Look::Defend, "Defend"),
        (Look::Buff, "Buff"),
        (Look::Debuff, "Debuff"),
        (Look::Unknown, "Unknown"),
    ];
    let look = |form: &mut Form<'_>, ui: &mut Ui, name: &str, it: &mut Move| {
        form.bare_choice(
            ui,
            &format!("Look of {name}"),
            ui.available_width() - BUTTON_WIDTH,
            &looks,
            &mut it.look,
        );
    };
    let more = |form: &mut Form<'_>, ui: &mut Ui, it: &mut Move| {
        form.text(ui, "Shown as", "Its name for players.", &mut it.name);
        line(ui, "Damage", "Before modifiers, and how many hits. On Move puts both out.", |ui| {
            form.bare_number(ui, "Move damage", &mut it.damage);
            ui.weak("×");
            form.bare_number(ui, "Move hits", &mut it.hits);
        });
        if it.look == Look::Attack || !it.damage_formula.is_empty() || !it.hits_formula.is_empty() {
            form.text(
                ui,
                "Damage is",
                "A formula in place of the figure, as in: base + rage * 2",
                &mut it.damage_formula,
            );
            form.text(ui, "Hits are", "The same for the hits.", &mut it.hits_formula);
        }
        form.template(ui, "Tooltip", "What the intent says.", &mut it.text);
    };
    let section = Section {
        label: "Moves",
        help: "What it can intend. On Plan picks one, and On Move carries it out.",
        keys: Keys::Typed("move"),
    };
    form.map(ui, section, &mut unit.moves, Move::default(), look, more);
    form.counts(ui, "Statuses", "Stacks that it starts with.", Keys::Picked("status"), &mut unit.statuses);
    form.deck(ui, "Deck", "The cards that it starts with.", DeckTarget::Own(form.document), &unit.deck);
}

fn function(ui: &mut Ui, form: &mut Form<'_>, function: &mut Function) {
    form.flag(
        ui,
        "Only values",
        "It computes and changes nothing, so its call needs no control wire.",
        &mut function.pure,
    );
    form.variables(ui, "Inputs", "Pins of its call, and of Function Start.", &mut function.inputs);
    form.variables(ui, "Outputs", "Pins of Return, and of its call.", &mut function.outputs);
}

fn rules(ui: &mut Ui, form: &mut Form<'_>, rules: &mut Rules) {
    form.flag(
        ui,
        "Extends default",
        "Keeps the default rules' turns, zones and destinations, but for the parts and settings that these give.",
        &mut rules.extends_default,
    );
    form.optional(
        ui,
        "Units a side",
        "The most that a side may have, not counting vital ones.",
        5,
        &mut rules.units_a_side,
    );
    form.name(ui, "Player", "The unit that the player is.", "unit", &mut rules.player);
    let zone = |form: &mut Form<'_>, ui: &mut Ui, zone: &mut Zone| {
        form.optional(ui, "Capacity", "The most cards that it holds.", 10, &mut zone.capacity);
        form.name(ui, "Overflow", "Where a card goes if it is full.", "zone", &mut zone.overflow);
        let viewers = [
            (None, "As usual"),
            (Some(Visibility::Everyone), "Everyone"),
            (Some(Visibility::Owner), "Its owner"),
            (Some(Visibility::Nobody), "Nobody"),
        ];
        form.choice(
            ui,
            "Seen by",
            "Who may see its cards. Usually nobody sees a deck, and only its owner a hand.",
            &viewers,
            &mut zone.seen_by,
        );
    };
    let section = Section {
        label: "Zones",
        help: "More zones, and settings for deck, hand, discard, removed, resolving or field.",
        keys: Keys::Typed("zone"),
    };
    form.map(ui, section, &mut rules.zones, Zone::default(), |_, _, _, _| {}, zone);
    let destination = |form: &mut Form<'_>, ui: &mut Ui, tag: &str, zone: &mut String| {
        form.bare_name(
            ui,
            &format!("Destination of {tag}"),
            ui.available_width() - BUTTON_WIDTH,
            "zone",
            zone,
        );
    };
    let section = Section {
        label: "Destinations",
        help: "Where a played card with a tag ends, instead of the discard pile.",
        keys: Keys::Picked("tag"),
    };
    form.map(ui, section, &mut rules.destinations, String::new(), destination, |_, _, _| {});
}

fn relic(ui: &mut Ui, form: &mut Form<'_>, relic: &mut Relic) {
    let numbers = relic.own_variables.iter().filter(|(_, variable)| variable.ty() == Type::Int);
    let mut counters = vec![(String::new(), "none")];
    counters.extend(numbers.map(|(name, _)| (name.clone(), name.as_str())));
    let help = "One of its own variables, which shows on its icon and lasts from battle to battle.";
    form.choice(ui, "Counter", help, &counters, &mut relic.counter);
    form.names(ui, "Tags", "Words that graphs and pools can ask about.", "tag", &mut relic.tags);
}

fn potion(ui: &mut Ui, form: &mut Form<'_>, potion: &mut Potion) {
    form.choice(ui, "Target", "Whom the player aims it at.", &card::TARGETS, &mut potion.target);
    form.names(ui, "Tags", "Words that graphs and pools can ask about.", "tag", &mut potion.tags);
}

/// The names of what could carry over to the next battle.
fn could_last(definition: &Definition) -> Vec<String> {
    let is_carried = !matches!(definition, Definition::Status(_));
    let own = definition.entity_fields().filter(|_| is_carried);
    let own = own.into_iter().flat_map(|fields| fields.stats.keys().chain(fields.own_variables.keys()));
    own.chain(definition.battle_variables().keys()).cloned().collect()
}
