use cardwave_battle::authoring::catalog;
use cardwave_runtime::{NodeRole, NodeShape, Port};
use cardwave_workbench::debugger::TriggerOutcome;
use cardwave_workbench::editing::layout::caption;
use cardwave_workbench::editing::{Analysis, DocId};
use egui::{RichText, Ui};

use super::form::line;
use crate::action::{Action, Actions, gesture};
use crate::model::{Model, node_name};
use crate::panels::problems;
use crate::sandbox::Order;
use crate::theme;
use crate::widgets::{Field, callout, heading, steady};

pub fn show(
    ui: &mut Ui,
    model: &Model,
    document: Option<DocId>,
    analysis: &Analysis,
    index: usize,
    out: &mut Actions,
) {
    let Some((id, node)) = analysis.graph().nodes.get_index(index) else { return };
    let colours = theme::colours(ui);
    let shape = analysis.checked.shape(index);
    if let Some(shape) = shape {
        ui.heading(format!("{}  {}", theme::node_icon(&shape.decl), shape.title));
        ui.label(crate::widgets::help(&shape.decl.help));
    } else {
        ui.heading(node.kind.clone());
    }
    ui.label(RichText::new(format!("Id, for watches: {id}")).small().weak());
    steady(ui, |ui| {
        for problem in
            analysis.checked.problems().iter().filter(|it| it.place.pin().is_some_and(|(node, _)| node == id))
        {
            let colour = if problem.is_error() { colours.bad } else { colours.warning };
            callout(ui, colour, |ui| problems::describe(ui, document, problem, out));
        }
        if shape.is_some_and(|shape| shape.role == NodeRole::Entry) {
            trigger_outcome(ui, model, analysis, id, out);
        }
    });
    let Some(shape) = shape else { return };
    let checker = model.workspace.checker();
    // A known node that is not built in comes from a game's catalogue.
    if catalog().decl(&node.kind).is_none() {
        super::stand_in::show(ui, model, &shape.decl, out);
    }
    for port in section(ui, "Inputs", shape, |port| port.role.takes_value()) {
        line(ui, &caption(port), &port.wants(), |ui| {
            match analysis.graph().wires.iter().find(|wire| wire.to.node == *id && wire.to.port == port.name)
            {
                Some(wire) => {
                    ui.add(egui::Label::new(format!("from {}", wire.from)).truncate());
                }
                None => {
                    let field = Field {
                        model,
                        checker: &checker,
                        definition: &analysis.definition,
                        id,
                        node,
                        shape,
                        port,
                    };
                    let edited = field.show(ui, &format!("Setting {}", port.name), ui.available_width());
                    if let Some((widget, edit)) = edited
                        && let Some(document) = document
                    {
                        out.push(Action::Graph { document, gesture: gesture(widget), edit });
                    }
                }
            }
        });
        ui.label(RichText::new(crate::widgets::help(&port.help)).small().weak());
    }
    for port in section(ui, "Outputs", shape, |port| port.role.is_output()) {
        ui.horizontal(|ui| {
            ui.label(caption(port));
            ui.label(
                RichText::new(port.ty.to_string())
                    .small()
                    .color(theme::pin_look(&port.ty, ui.visuals().dark_mode).colour),
            );
        });
        ui.label(RichText::new(crate::widgets::help(&port.help)).small().weak());
    }
}

fn section<'a>(
    ui: &mut Ui,
    title: &str,
    shape: &'a NodeShape,
    is_wanted: impl Fn(&Port) -> bool,
) -> Vec<&'a Port> {
    let ports: Vec<_> = shape.ports.iter().filter(|port| !port.hidden && is_wanted(port)).collect();
    if !ports.is_empty() {
        heading(ui, title);
    }
    ports
}

/// Why a trigger did or did not fire.
fn trigger_outcome(ui: &mut Ui, model: &Model, analysis: &Analysis, id: &str, out: &mut Actions) {
    let Some(history) = model.sandbox.history() else { return };
    let Some(entry) = history.content().find_node(&node_name(&analysis.definition, id)) else { return };
    let (words, moment) = match history.outcome_of(entry) {
        TriggerOutcome::Fired(moment) => ("It fired in the last wave.", Some(moment)),
        TriggerOutcome::Waiting(moment) => ("It was set off, and is waiting its turn.", Some(moment)),
        TriggerOutcome::Declined(moment) => (
            "Its event came, but its filters or its condition did not hold, or its graph was switched off.",
            Some(moment),
        ),
        TriggerOutcome::Skipped(moment) => {
            ("It was set off, but by its turn its host had gone or the wave was over.", Some(moment))
        }
        TriggerOutcome::NoEvent => {
            ("It is in play, but its event did not come in the last wave, or was someone else's.", None)
        }
        TriggerOutcome::NotInPlay => ("It did not fire: nothing in the battle is listening with it.", None),
    };
    callout(ui, theme::colours(ui).accent, |ui| {
        ui.label(words);
        if let Some(moment) = moment
            && ui.link("Go to that moment").clicked()
        {
            out.order(Order::Seek(moment));
        }
    });
}
