//! A search box that narrows a list of definitions, with a menu of the project's tags and fields.

use std::collections::BTreeSet;

use cardwave_battle::DefinitionKind;
use cardwave_workbench::editing::{DocId, Query};
use egui::{Align, Layout, Popup, Response, ScrollArea, Ui};

use super::{heading, icon_button, named, search_box};
use crate::action::sentence;
use crate::model::Model;
use crate::theme::{self, icon};

#[derive(Default)]
pub struct Filter {
    pub text: String,
    /// Why the text is no query.
    fault: Option<String>,
}

impl Filter {
    /// It has changed if the list must be made again.
    pub fn show(&mut self, ui: &mut Ui, model: &Model, hint: &str) -> Response {
        let line = |ui: &mut Ui| {
            let button = named(
                icon_button(ui, icon::FUNNEL, "Filter by a tag or a field"),
                format!("Filters of {hint}"),
            );
            let picked = Popup::menu(&button).show(|ui| terms(ui, model)).and_then(|shown| shown.inner);
            let mut field = search_box(ui, &mut self.text, hint);
            if let Some(term) = picked {
                self.text = format!("{} {term}", self.text).trim().to_owned();
                field.mark_changed();
            }
            field
        };
        let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
        let field = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), line).inner;
        if field.changed() {
            self.fault =
                Query::new(&model.workspace, &self.text).err().map(|error| sentence(&error.to_string()));
        }
        field
    }

    /// Says why nothing is found, if the text is at fault.
    pub fn explain(&self, ui: &mut Ui) {
        if let Some(fault) = &self.fault {
            ui.colored_label(theme::colours(ui).warning, fault);
        }
    }

    pub fn found(&self, model: &Model) -> BTreeSet<DocId> {
        let hits = Query::new(&model.workspace, &self.text).map(|query| model.workspace.search(&query));
        hits.unwrap_or_default().into_iter().map(|hit| hit.document).collect()
    }

    /// Those of one kind, by name.
    pub fn listed(&self, model: &Model, kind: DefinitionKind) -> Vec<DocId> {
        let found = self.found(model);
        let mut all = Vec::from_iter(
            model.workspace.definitions().filter(|(id, it)| it.kind() == kind && found.contains(id)),
        );
        all.sort_by_cached_key(|(_, it)| it.title().to_lowercase());
        all.into_iter().map(|(id, _)| id).collect()
    }
}

fn terms(ui: &mut Ui, model: &Model) -> Option<String> {
    let definitions = || model.workspace.definitions().map(|(_, it)| it);
    let tags = BTreeSet::from_iter(definitions().filter_map(|it| it.entity_fields()).flat_map(|it| it.tags));
    let fields = BTreeSet::from_iter(definitions().flat_map(|it| it.fields()));
    let mut picked = None;
    let mut offer = |ui: &mut Ui, words: &str, term: String| {
        if named(ui.button(words), format!("Only {words}")).clicked() {
            picked = Some(if term.contains(' ') { format!("\"{term}\"") } else { term });
        }
    };
    ScrollArea::vertical().max_height(340.0).min_scrolled_height(340.0).show(ui, |ui| {
        offer(ui, "unfinished", "is:unfinished".to_owned());
        if !fields.is_empty() {
            heading(ui, "Fields");
        }
        for (name, value) in fields {
            offer(ui, &format!("{name}: {value}"), format!("field:{name}={value}"));
        }
        heading(ui, "Tags");
        for tag in tags {
            offer(ui, tag, format!("tag:{tag}"));
        }
    });
    picked
}
