//! The selected node, or else the definition in front.

mod card;
mod custom_fields;
mod definition;
mod encounter;
mod form;
mod node;
mod rulings;
mod stand_in;
mod variables;
mod words;

use std::sync::Arc;

use cardwave_battle::authoring::{Definition, Project};
use cardwave_runtime::limits;
use cardwave_workbench::editing::Body;
use egui::{ScrollArea, Ui};

use crate::action::{Action, Actions, gesture};
use crate::canvas::Canvas;
use crate::model::Model;
use crate::theme::icon;
use crate::widgets::placeholder;
use form::Form;

pub fn show(ui: &mut Ui, model: &Model, canvas: Option<&Canvas>, out: &mut Actions) {
    let Some((subject, analysis)) = model.focus.and_then(|it| Some((it, model.analysis(it)?))) else {
        return placeholder(ui, icon::CURSOR_CLICK, "Open a card, a status or a unit to edit it here.");
    };
    let selected = canvas
        .filter(|it| it.selection.len() == 1)
        .and_then(|it| analysis.graph().nodes.get_index_of(it.selection.first()?));
    if let Some(document) = subject.document().filter(|_| analysis.definition.entity_fields().is_some()) {
        let strip = egui::Panel::bottom("draft")
            .resizable(false)
            .exact_size(words::DRAFT_HEIGHT)
            .frame(egui::Frame::new().inner_margin(2));
        strip.show(ui, |ui| words::draft(ui, model, document, &analysis.definition, out));
    }
    ScrollArea::vertical().id_salt((subject, selected)).auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(ui.available_width() - 6.0);
        if let Some(index) = selected {
            return node::show(ui, model, subject.document(), &analysis, index, out);
        }
        let Some(document) = subject.document() else {
            ui.weak("This definition is built in.");
            return;
        };
        let mut edited = without_nodes(&analysis.definition);
        let mut form = Form::new(model, document, out);
        ui.push_id(document, |ui| definition::show(ui, &mut form, &mut edited, &analysis.definition));
        if let Some(widget) = form.changed {
            // The copy gets its nodes back. Of its graph, the form edits only the variables.
            let variables = std::mem::take(&mut edited.graph_mut().variables);
            *edited.graph_mut() = analysis.graph().clone();
            edited.graph_mut().variables = variables;
            commit(form, widget, Body::Definition(edited.into()));
        }
    });
}

/// The form edits a copy each frame, and has no use for a thousand nodes.
fn without_nodes(definition: &Definition) -> Definition {
    let mut graph = cardwave_runtime::Graph::default();
    graph.variables = definition.graph().variables.clone();
    definition.with_graph(graph)
}

pub fn settings(ui: &mut Ui, model: &Model, settings: &Arc<Project>, out: &mut Actions) {
    let mut edited = Project::clone(settings);
    let mut form = Form::new(model, model.workspace.settings_id(), out);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(ui.available_width().min(520.0));
        ui.heading("Project Settings");
        form.text(ui, "Name", "What games and bundles call this project.", &mut edited.name);
        form.text(
            ui,
            "Written in",
            "The tag of its texts' language, such as pl, for their plurals. Empty for English.",
            &mut edited.language,
        );
        form.name(ui, "Rules", "Which rules to play by, if there are several.", "rules", &mut edited.rules);

        let help = "Steps that one wave may take before it is stopped as endless.";
        form.optional(ui, "Step limit", help, limits::DEFAULT_STEP_LIMIT, &mut edited.guard);
        form.variables(
            ui,
            "Battle variables",
            "Shared by every graph, for the whole battle.",
            &mut edited.battle_variables,
        );
        form.lasting(ui, edited.battle_variables.keys().cloned().collect(), &mut edited.lasting);
        form.variables(
            ui,
            "Turn variables",
            "Shared too, and set back when a turn starts.",
            &mut edited.turn_variables,
        );
        custom_fields::declarations(ui, &mut form, &mut edited.fields);
        words::glossary(ui, &mut form, &mut edited.keywords);
        rulings::show(ui, &mut form, &mut edited);
    });
    if let Some(widget) = form.changed {
        commit(form, widget, Body::Settings(edited.into()));
    }
}

/// Replaces the form's document, and with it all that names a part which it has renamed.
fn commit(form: Form<'_>, widget: egui::Id, mut body: Body) {
    let mut changes = Vec::new();
    for rename in &form.renamed {
        changes.extend(form.model.workspace.rename_part(form.document, &mut body, rename));
    }
    for (document, body) in [(form.document, body)].into_iter().chain(changes) {
        form.out.push(Action::Replace { document, gesture: gesture(widget), body });
    }
}
