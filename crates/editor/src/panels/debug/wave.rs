//! The wave as a tree of runs, with what is paused, queued and delayed.

use cardwave_battle::{Battle, Entity, Phase};
use cardwave_runtime::{NodeId, Options, PathState};
use cardwave_workbench::debugger::{Cause, History};
use cardwave_workbench::scenario::display_name;
use egui::{RichText, ScrollArea, Ui};

use crate::action::{Action, Actions};
use crate::model::Model;
use crate::sandbox::Order;
use crate::theme::{self, icon};
use crate::widgets::{counted, heading, named, row};

const MOST_LISTED: usize = 150;
const DEEPEST: usize = 12;

pub fn wave(ui: &mut Ui, odds: &mut super::Odds, model: &Model, out: &mut Actions) {
    if let Some(waves) = model.sandbox.waves() {
        return super::own_world::wave(ui, model, waves, out);
    }
    let Some((history, battle)) = super::history(ui, model) else { return };
    let rail = super::timeline(ui, history, out);
    odds.show(ui, rail, model, history, out);
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        runs(ui, model, history, battle, out);
        paths(ui, model, battle, out);
        if battle.chain().len() > 0 {
            heading(ui, "Chain, last link first");
        }
        for (place, link) in battle.chain().enumerate().rev().take(MOST_LISTED) {
            let state = if link.negated.is_some() {
                " (negated)"
            } else if link.is_resolving {
                " (resolving)"
            } else {
                ""
            };
            ui.label(format!(
                "  {}  {}  {} › {}{state}",
                icon::LINK,
                place + 1,
                display_name(battle, link.holder),
                link.ability.name
            ));
        }
        let inspector = battle.inspect();
        let paths = battle.inspect().paths();
        let queued: Vec<_> = paths
            .into_iter()
            .flat_map(|path| path.starts_next)
            .chain(inspector.queued())
            .take(MOST_LISTED)
            .collect();
        if !queued.is_empty() {
            heading(ui, "Waiting their turn");
        }
        for (entry, host) in queued {
            let text = format!("{}  {}", icon::QUEUE, title(model, battle, entry, host));
            if row(ui, false, text).clicked()
                && let Some(node) = battle.content().name_of(entry)
            {
                out.push(Action::ShowNode(node));
            }
        }
        if !inspector.delayed().is_empty() {
            heading(ui, "Delayed triggers");
        }
        for pending in inspector.delayed().into_iter().take(MOST_LISTED) {
            let phase = Phase::NAMES.get(pending.trigger.phase).unwrap_or(&"turn").replace('_', " ");
            let (definition, _) = model.titles(&pending.node);
            let words = format!("{definition}: in {}", counted(pending.turns.max(0) as usize, &phase));
            if named(row(ui, false, format!("{}  {words}", icon::ALARM)), words).clicked() {
                out.push(Action::ShowNode(pending.node));
            }
        }
    });
}

fn title(model: &Model, battle: &Battle, node: NodeId, host: Entity) -> String {
    let (definition, node) =
        battle.content().name_of(node).map(|name| model.titles(&name)).unwrap_or_default();
    if !host.is_none() && battle.unit(host).is_some() {
        let name = display_name(battle, host);
        if name.starts_with(&definition) {
            format!("{name} › {node}")
        } else {
            format!("{definition} ({name}) › {node}")
        }
    } else {
        format!("{definition} › {node}")
    }
}

fn runs(ui: &mut Ui, model: &Model, history: &History, battle: &Battle, out: &mut Actions) {
    let start = history.wave_start();
    let colours = theme::colours(ui);
    let input = history
        .inputs()
        .iter()
        .find(|it| it.moment == start)
        .map(|it| it.input.to_string())
        .unwrap_or_default();
    let title_line =
        ui.scope(|ui| heading(ui, if history.position().is_some() { "This wave" } else { "Last wave" }));
    title_line.response.on_hover_text(format!("It began with `{input}`"));
    let open: Vec<_> =
        battle.inspect().paths().into_iter().flat_map(|path| path.runs).map(|run| run.id).collect();
    for index in history.tree().outline(start, history.now(), MOST_LISTED) {
        let run = history.tree().run(index);
        let (glyph, colour) = if history.running() == Some(index) {
            (icon::CARET_RIGHT, colours.lit)
        } else if open.contains(&run.id) {
            (icon::DOTS_THREE, colours.text)
        } else {
            (icon::CHECK, colours.weak)
        };
        let cause = match run.cause {
            Cause::Nested | Cause::Chained => "",
            Cause::Queued => "  (queued)",
            Cause::Delayed => "  (delayed)",
        };
        let mut words = title(model, battle, run.entry, run.host);
        if run.cause == Cause::Chained {
            words += &format!(": {}", history.chain_step(run.began).unwrap_or("on the chain"));
        }
        let text =
            RichText::new(format!("{}{glyph}  {words}{cause}", "     ".repeat(run.depth.min(DEEPEST))))
                .color(colour);
        let response = named(row(ui, false, text), format!("Run {words}"))
            .on_hover_text("Click to see it; double-click to go back to its start");
        if response.clicked()
            && let Some(node) = battle.content().name_of(run.entry)
        {
            out.push(Action::ShowNode(node));
        }
        if response.double_clicked() {
            out.order(Order::Seek(run.began));
        }
    }
}

fn paths(ui: &mut Ui, model: &Model, battle: &Battle, out: &mut Actions) {
    let paths = battle.inspect().paths();
    if paths.len() > 1 || paths.iter().any(|path| path.state != PathState::Running) {
        heading(ui, "Paths");
        for (place, path) in paths.iter().enumerate().take(MOST_LISTED) {
            let state = match path.state {
                PathState::Running => "Running",
                PathState::Timer => "Paused for a timer",
                PathState::Gate => "Paused at a gate",
                PathState::Choice => "Paused for a Choice",
                _ => "Behind the others",
            };
            let at = path.runs.last().and_then(|run| Some(title(model, battle, run.at?, run.context.host)));
            let text = format!("{state}: {}", at.as_deref().unwrap_or("the battle's own procedure"));
            if row(ui, place == model.sandbox.path, text).clicked() {
                out.order(Order::SelectPath(place));
            }
        }
    }
}
