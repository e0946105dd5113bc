//! Above the battlefield: who fights, the seed, animation gates, and how the last edit changed the battle.

use super::Scene;
use std::collections::BTreeSet;

use cardwave_battle::{Awaiting, Battle};

use cardwave_workbench::debugger::Standing;
use cardwave_workbench::scenario::{Command, Lineup, display_name};
use egui::{Align, DragValue, Layout, Popup, PopupCloseBehavior, RichText, Ui};

use super::Battlefield;
use crate::action::Actions;
use crate::model::Model;
use crate::sandbox::Order;
use crate::theme::{self, icon};
use crate::widgets::{callout, counted, icon_button, named, picker};

const ALONE: &str = " alone";
const CAMPAIGN: &str = " (campaign)";

impl Battlefield {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        let colours = theme::colours(ui);
        let mut lineup = model.sandbox.lineup.clone();
        ui.horizontal(|ui| {
            if let Some(live) = model.sandbox.live() {
                ui.colored_label(
                    colours.good,
                    format!("{}  Following {}", icon::PLUGS_CONNECTED, live.name()),
                );
                if let Some(battle) = model.sandbox.battle() {
                    ui.weak(format!("Turn {}", battle.turn()));
                }
                if live.has_other_content {
                    ui.colored_label(colours.warning, "Its cards differ from these. Save to send it yours.");
                }
                return;
            }
            lineup_picker(ui, model, out);
            named(ui.add(DragValue::new(&mut lineup.seed).prefix("seed ").speed(0.1)), "Seed");
            if icon_button(ui, icon::ARROWS_CLOCKWISE, "Restart Battle").clicked()
                || lineup != model.sandbox.lineup
            {
                out.order(Order::Start(lineup));
            }
            let Some(battle) = model.sandbox.battle() else { return };
            let gates = icon_button(ui, icon::TRAFFIC_SIGNAL, "Animation gates");
            Popup::menu(&gates)
                .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
                .show(|ui| self.gates(ui, model, battle, out));
            self.hint.button(ui, model, battle);
            let rival = Scene { model, battle, out }.rival().map(|unit| battle.label(unit.entity()));
            let mut has_bot = model.sandbox.history().is_some_and(|it| it.bot_side().is_some());
            if let Some(rival) =
                rival.as_ref().filter(|_| ui.checkbox(&mut has_bot, "A bot plays the rival").changed())
            {
                out.give(Command::Bot(has_bot.then(|| rival.clone())));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let whose =
                    rival.map(|_| format!(": {}", display_name(battle, battle.active()))).unwrap_or_default();
                ui.weak(match battle.campaign() {
                    Some(campaign) if campaign.encounter.is_none() => {
                        format!("After {}", counted(campaign.fights as usize, "fight"))
                    }
                    Some(campaign) => format!("Fight {}, turn {}", campaign.fights, battle.turn()),
                    None => format!("Turn {}{whose}", battle.turn()),
                });
                if let Some(gate) = battle.awaited_gate() {
                    if ui.button("Release").clicked() {
                        out.give(Command::Release(gate.clone()));
                    }
                    ui.colored_label(colours.lit, format!("Waiting at the gate “{gate}”"));
                } else if battle.awaiting() == Awaiting::Timer {
                    ui.colored_label(
                        colours.lit,
                        format!("Waiting {} s", battle.time_left().unwrap_or_default()),
                    );
                }
                let warning = model
                    .compiler
                    .latest
                    .content
                    .is_none()
                    .then_some("The project has errors, so this is its last working version.");
                if let Some(words) = model.sandbox.failure.as_deref().or(warning) {
                    ui.add(egui::Label::new(RichText::new(words).color(colours.warning)).truncate());
                }
            });
        });
    }

    fn gates(&mut self, ui: &mut Ui, model: &Model, battle: &Battle, out: &mut Actions) {
        ui.set_width(240.0);
        ui.weak("A Wait on a held gate pauses until it is released, as it would for a game's animation.");
        let checker = model.workspace.checker();
        let nodes = model.workspace.definitions().flat_map(|(_, it)| it.graph().nodes.values());
        let in_graphs = nodes.filter_map(|node| checker.catalog().decl(&node.kind)?.meaning.gate_of(node));
        let gates: BTreeSet<_> = in_graphs
            .chain(battle.held_gates().iter().map(String::as_str))
            .chain([self.gate.trim()])
            .collect();
        for gate in gates.into_iter().filter(|gate| !gate.is_empty()) {
            let mut is_held = battle.held_gates().iter().any(|held| held == gate);
            if ui.checkbox(&mut is_held, format!("Hold {gate}")).changed() {
                out.give(if is_held {
                    Command::Hold(gate.to_owned())
                } else {
                    Command::Release(gate.to_owned())
                });
            }
        }
        named(ui.add(egui::TextEdit::singleline(&mut self.gate).hint_text("Another gate")), "Another gate");
    }
}

/// The present moment, beside the same moment before an edit or a change of mind.
pub(super) fn comparison(ui: &mut Ui, model: &Model, out: &mut Actions) {
    let (Some(comparison), Some(history)) = (&model.sandbox.comparison, model.sandbox.history()) else {
        return;
    };
    let colours = theme::colours(ui);
    let line = |ui: &mut Ui| {
        if icon_button(ui, icon::X, "Dismiss comparison").clicked() {
            out.order(Order::DismissComparison);
        }
        ui.with_layout(Layout::left_to_right(Align::Center).with_main_wrap(true), |ui| {
            match &model.sandbox.standing_before {
                Some(before) => ui.label(differences(before, &history.standing())),
                None => ui.label("The earlier battle has no moment like this one."),
            };
            if let Some((input, why)) = &comparison.refused {
                ui.colored_label(colours.warning, format!("The replay stopped at `{input}`: {why}"));
            } else if let Some((moment, before, now)) = &comparison.first_difference
                && ui.link(format!("First difference: {now} (was: {before})")).clicked()
            {
                out.order(Order::Seek(*moment));
            }
        });
    };
    callout(ui, colours.accent, |ui| {
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), line))
    });
}

fn differences(before: &Standing, now: &Standing) -> String {
    let was =
        |label: &String| before.units.iter().find(|unit| unit.label == *label).map_or(0, |unit| unit.hp);
    let changed = now.units.iter().filter(|unit| was(&unit.label) != unit.hp);
    let mut parts: Vec<_> = changed
        .take(4)
        .map(|unit| format!("{} {} HP (was {})", unit.name, unit.hp, was(&unit.label)))
        .collect();
    let ending = |standing: &Standing| {
        standing.outcome.map_or("undecided".to_owned(), |it| format!("{it:?}").to_lowercase())
    };
    parts
        .extend((before.outcome != now.outcome).then(|| format!("{} (was {})", ending(now), ending(before))));
    parts.extend((before.turn != now.turn).then(|| format!("turn {} (was {})", now.turn, before.turn)));
    if parts.is_empty() {
        "At this point, everyone's HP is as before.".to_owned()
    } else {
        format!("At this point: {}.", parts.join(", "))
    }
}

/// Who fights, in the sandbox and in the lab alike.
pub fn lineup_picker(ui: &mut Ui, model: &Model, out: &mut Actions) {
    let lineup = &model.sandbox.lineup;
    let campaign = lineup.campaign.as_ref().map(|id| model.title("campaign", id));
    let encounter = lineup.encounter.as_ref().map(|id| model.title("encounter", id));
    let shown =
        campaign.or(encounter).unwrap_or_else(|| model.titled("unit", lineup.enemies.clone()).join(", "));
    let options = || {
        let marked =
            |(kind, mark)| model.titled(kind, model.names(kind)).into_iter().map(move |title| title + mark);
        [("campaign", CAMPAIGN), ("encounter", ""), ("unit", ALONE)].into_iter().flat_map(marked).collect()
    };
    if let (_, Some(picked)) = picker(ui, "Encounter", &shown, 150.0, false, options) {
        let mut lineup = Lineup { seed: lineup.seed, ..Lineup::default() };
        if let Some(enemy) = picked.strip_suffix(ALONE) {
            lineup.enemies.push(model.id_of("unit", enemy));
        } else if let Some(campaign) = picked.strip_suffix(CAMPAIGN) {
            lineup.campaign = Some(model.id_of("campaign", campaign));
        } else {
            lineup.encounter = Some(model.id_of("encounter", &picked));
        }
        out.order(Order::Start(lineup));
    }
}
