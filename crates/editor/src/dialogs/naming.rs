//! Naming a new definition, or an old one anew.

use cardwave_battle::DefinitionKind;
use cardwave_workbench::editing::{DocId, Template, id_from_name, templates};
use egui::{TextEdit, Ui};

use super::{buttons, first_field};
use crate::action::{Action, Actions, sentence};
use crate::model::Model;
use crate::theme;
use crate::widgets::{heading, named, row};

pub struct Naming {
    purpose: Purpose,
    kind: DefinitionKind,
    name: String,
    /// `None` while it follows the name.
    id: Option<String>,
    is_new: bool,
}

enum Purpose {
    Create { templates: Vec<Template>, chosen: usize },
    Rename { document: DocId, old_id: String },
    Collapse { document: DocId, nodes: Vec<String> },
}

impl Naming {
    fn new(purpose: Purpose, kind: DefinitionKind) -> Self {
        Self { purpose, kind, name: format!("New {}", theme::kind_look(kind).name), id: None, is_new: true }
    }

    pub fn create(kind: DefinitionKind) -> Self {
        Self::new(Purpose::Create { templates: templates(kind), chosen: 0 }, kind)
    }

    pub fn collapse(document: DocId, nodes: Vec<String>) -> Self {
        Self::new(Purpose::Collapse { document, nodes }, DefinitionKind::Function)
    }

    pub fn rename(model: &Model, document: DocId) -> Option<Self> {
        let old = model.workspace.definition(document)?;
        let name = old.title().to_owned();
        let old_id = old.id().to_owned();
        // An id that was not made from the name does not follow it.
        let id = if id_from_name(&name) == old_id { None } else { Some(old_id.clone()) };
        Some(Self { name, id, ..Self::new(Purpose::Rename { document, old_id }, old.kind()) })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) -> bool {
        let kind = theme::kind_look(self.kind).name;
        let (title, verb, old_id) = match &self.purpose {
            Purpose::Create { .. } => (format!("New {kind}"), "Create", None),
            Purpose::Rename { old_id, .. } => (format!("Rename {kind}"), "Rename", Some(old_id.clone())),
            Purpose::Collapse { .. } => ("Collapse to Function".to_owned(), "Collapse", None),
        };
        ui.heading(title);
        first_field(ui, &mut self.name, "New name", &mut self.is_new);
        let derived = id_from_name(&self.name);
        let mut id = match &self.id {
            Some(typed) => typed.clone(),
            // A definition's own id is taken, but is free to itself.
            None if old_id.as_ref() == Some(&derived) => derived,
            None => model.workspace.free_id(self.kind, &derived),
        };
        if !matches!(self.purpose, Purpose::Collapse { .. }) {
            ui.horizontal(|ui| {
                ui.weak("Id in files and scenarios");
                let field = TextEdit::singleline(&mut id)
                    .code_editor()
                    .lock_focus(false)
                    .desired_width(f32::INFINITY);
                if named(ui.add(field), "New id").changed() {
                    self.id = Some(id.clone());
                }
            });
        }
        let keeps_id = old_id.as_ref() == Some(&id);
        let fault = if keeps_id { None } else { model.workspace.check_id(self.kind, &id).err() };
        if let Some(fault) = &fault {
            ui.colored_label(theme::colours(ui).bad, sentence(&fault.0));
        }
        match &mut self.purpose {
            Purpose::Create { templates, chosen } => {
                heading(ui, "Start from");
                ui.spacing_mut().item_spacing.y = 2.0;
                for (index, template) in templates.iter().enumerate() {
                    if row(ui, index == *chosen, template.title()).clicked() {
                        *chosen = index;
                    }
                }
            }
            Purpose::Rename { .. } => {
                ui.weak("Every graph, deck and scenario that names it follows.");
            }
            Purpose::Collapse { .. } => {
                ui.weak("The selected nodes become a function, and one node that calls it.");
            }
        }
        let pressed = buttons(ui, &[verb, "Cancel"], fault.is_none());
        let name = self.name.trim().to_owned();
        if pressed == Some(0) {
            out.push(match &self.purpose {
                Purpose::Create { templates, chosen } => {
                    Action::Create(templates[*chosen].instance(&id, &name).into())
                }
                Purpose::Rename { document, .. } => Action::Rename { document: *document, id, name },
                Purpose::Collapse { document, nodes } => {
                    Action::Collapse { document: *document, nodes: nodes.clone(), name }
                }
            });
        }
        pressed.is_some()
    }
}
