use cardwave_runtime::graph::{Literal, Variable, Variables};
use cardwave_runtime::{Type, VARIABLE};
use egui::Ui;

use super::form::{BUTTON_WIDTH, Form, Keys, Section, line};
use crate::widgets::{literal_editor, named};

fn types() -> Vec<(Type, &'static str)> {
    let unit = Type::entity("unit");
    let card = Type::entity("card");
    let status = Type::entity("status");
    vec![
        (Type::Int, "Whole number"),
        (Type::Float, "Decimal"),
        (Type::Bool, "True or false"),
        (Type::Text, "Text"),
        (unit.clone(), "Unit"),
        (card.clone(), "Card"),
        (status.clone(), "Status"),
        (Type::Int.list(), "Numbers"),
        (unit.list(), "Units"),
        (card.list(), "Cards"),
        (status.list(), "Statuses"),
        (Type::name("card"), "Card name"),
        (Type::name("status"), "Status name"),
        (Type::name("unit"), "Unit name"),
        (Type::name("zone"), "Zone name"),
        (Type::name("tag"), "Tag name"),
    ]
}

impl Form<'_> {
    /// A box to tick for each variable or stat that could carry over. With none, it shows nothing.
    pub fn lasting(&mut self, ui: &mut Ui, mut names: Vec<String>, lasting: &mut Vec<String>) {
        // One that has since been removed is listed too, so that it can be unticked.
        let gone = Vec::from_iter(lasting.iter().filter(|name| !names.contains(name)).cloned());
        names.extend(gone);
        if names.is_empty() {
            return;
        }
        let boxes = |ui: &mut Ui| {
            for name in names {
                let mut lasts = lasting.contains(&name);
                let response = named(ui.checkbox(&mut lasts, &name), format!("{name} lasts"));
                if response.changed() {
                    lasting.retain(|other| *other != name);
                    lasting.extend(lasts.then_some(name));
                }
                self.note(response);
            }
        };
        line(ui, "Lasting", "Those that carry over from one battle to the next.", |ui| {
            ui.horizontal_wrapped(boxes)
        });
    }

    pub fn variables(&mut self, ui: &mut Ui, label: &str, help: &str, variables: &mut Variables) {
        let kind = |form: &mut Self, ui: &mut Ui, name: &str, variable: &mut Variable| {
            let mut ty = variable.ty();
            form.bare_choice(
                ui,
                &format!("Type of {name}"),
                ui.available_width() - BUTTON_WIDTH,
                &types(),
                &mut ty,
            );
            if ty != variable.ty() {
                // A starting value is all that says its variable's type, so it must be of just that type.
                let start =
                    Literal::default_for(&ty).filter(|start| start.natural_type() == ty && !ty.is_list());
                *variable = start.map_or(Variable::Empty(ty), Variable::Starting);
            }
        };
        let start = |form: &mut Self, ui: &mut Ui, variable: &mut Variable| {
            let ty = variable.ty();
            if let Variable::Starting(value) = variable
                && !ty.is_list()
            {
                form.note(line(ui, "Starts as", "", |ui| {
                    literal_editor(ui, "Starts as", ui.available_width().min(90.0), &ty, value)
                }));
            }
        };
        let section = Section { label, help, keys: Keys::Typed(VARIABLE) };
        self.map(ui, section, variables, Variable::Starting(0.into()), kind, start);
    }
}
