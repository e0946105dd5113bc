//! Naming the test that the sandbox's battle becomes.

use cardwave_workbench::editing::id_from_name;
use egui::Ui;

use super::{buttons, first_field};
use crate::action::{Action, Actions};

pub struct TestName {
    name: String,
    is_new: bool,
}

impl TestName {
    pub fn new(suggestion: &str) -> Self {
        Self { name: suggestion.to_owned(), is_new: true }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, out: &mut Actions) -> bool {
        ui.heading("Save as Test");
        first_field(ui, &mut self.name, "Test name", &mut self.is_new);
        ui.weak("Say what the battle shows. The test fails if it ever goes another way.");
        let stem = id_from_name(&self.name);
        let pressed = buttons(ui, &["Add Test", "Cancel"], !stem.is_empty());
        if pressed == Some(0) {
            out.push(Action::SaveAsTest { stem });
        }
        pressed.is_some()
    }
}
