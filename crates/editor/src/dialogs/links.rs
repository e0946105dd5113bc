//! Making and opening links to a moment.

use cardwave_workbench::editing::MomentLink;
use egui::Ui;

use super::{buttons, first_field};
use crate::action::{Action, Actions, Leaving, sentence};
use crate::theme;

pub struct LinkDialog {
    text: String,
    is_new: bool,
    failure: Option<String>,
}

impl LinkDialog {
    pub fn new(text: String) -> Self {
        Self { text, is_new: true, failure: None }
    }

    /// Asks where the link is to lead.
    pub(super) fn copy(&mut self, ui: &mut Ui, out: &mut Actions) -> bool {
        ui.heading("Copy a Link to This Moment");
        ui.weak(
            "The link holds the battle so far and the cards that it needs. It opens in the web editor at this address, \
             or by File > Open a Link.",
        );
        first_field(ui, &mut self.text, "Address of the web editor", &mut self.is_new);
        let pressed = buttons(ui, &["Copy", "Cancel"], true);
        if pressed == Some(0) {
            out.push(Action::CopyLink(self.text.trim().to_owned()));
        }
        pressed.is_some()
    }

    pub(super) fn open(&mut self, ui: &mut Ui, out: &mut Actions) -> bool {
        ui.heading("Open a Link");
        ui.weak(
            "Paste a link to a moment. You can step and edit it, and your own projects stay as they are.",
        );
        if first_field(ui, &mut self.text, "Link", &mut self.is_new).changed() {
            self.failure = None;
        }
        if let Some(failure) = &self.failure {
            ui.colored_label(theme::colours(ui).bad, failure);
        }
        let pressed = buttons(ui, &["Open", "Cancel"], !self.text.trim().is_empty());
        if pressed == Some(0) {
            match MomentLink::parse(&self.text) {
                Ok(link) => out.push(Action::Leave(Leaving::Link(link.into()))),
                Err(error) => self.failure = Some(sentence(&error.to_string())),
            }
        }
        pressed == Some(1) || (pressed.is_some() && self.failure.is_none())
    }
}
