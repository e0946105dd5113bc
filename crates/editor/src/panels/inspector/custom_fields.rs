//! Fields of the project's own, such as rarity.

use cardwave_battle::authoring::FieldValues;
use egui::Ui;
use indexmap::IndexMap;

use super::form::{BUTTON_WIDTH, Form, Keys, Section};
use crate::action::sentence;
use crate::widgets::deferred_text;

const HELP: &str = "A field from the project's settings. Pools can go by it.";

pub fn declarations(ui: &mut Ui, form: &mut Form<'_>, fields: &mut IndexMap<String, Vec<String>>) {
    let section = Section {
        label: "Custom fields",
        help: "More fields for cards and relics, such as rarity or set. A pool can go by them.",
        keys: Keys::Typed("field"),
    };
    let options = |form: &mut Form<'_>, ui: &mut Ui, name: &str, options: &mut Vec<String>| {
        let width = ui.available_width() - BUTTON_WIDTH - 12.0;
        let (response, typed) = deferred_text(ui, &options.join(", "), width, &format!("Options of {name}"));
        if let Some(typed) = typed {
            *options =
                typed.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect();
            form.changed = Some(response.id);
        }
        response.on_hover_text("Its options, with commas between them. With none, any text will do.");
    };
    form.map(ui, section, fields, Vec::new(), options, |_, _, _| {});
}

pub fn values(ui: &mut Ui, form: &mut Form<'_>, values: &mut FieldValues) {
    let mut fields = form.model.workspace.settings().fields.clone();
    // One that the project no longer declares is shown too, so that it can be emptied.
    for field in values.keys() {
        fields.entry(field.clone()).or_default();
    }
    for (field, options) in &fields {
        let label = sentence(&field.replace('_', " "));
        let mut value = values.get(field).cloned().unwrap_or_default();
        if options.is_empty() {
            form.text(ui, &label, HELP, &mut value);
        } else {
            let mut choices = vec![(String::new(), "none")];
            choices.extend(options.iter().map(|option| (option.clone(), option.as_str())));
            form.choice(ui, &label, HELP, &choices, &mut value);
        }
        if value.is_empty() {
            values.shift_remove(field);
        } else {
            values.insert(field.clone(), value);
        }
    }
}
