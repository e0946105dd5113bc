//! What players read: a text, its draft, and the glossary.

use cardwave_battle::authoring::{Definition, own_figures};
use cardwave_runtime::tooling::words::{KEYWORD, Keyword};
use cardwave_workbench::editing::{Body, DocId};
use egui::{Button, RichText, ScrollArea, TextEdit, Ui};
use indexmap::IndexMap;

use super::form::{BUTTON_WIDTH, Form, Keys, Section, line};
use crate::action::{Action, Actions};
use crate::model::Model;
use crate::widgets::{Completion, completing_field, heading, named};

/// Of the strip that shows the draft.
pub const DRAFT_HEIGHT: f32 = 58.0;

impl Form<'_> {
    /// A text that can show figures, and name other things.
    pub fn template(&mut self, ui: &mut Ui, label: &str, help: &str, text: &mut String) {
        let response = line(ui, label, help, |ui| {
            completing_field(ui, text, label, || completions(self.model, self.document))
        });
        self.note(response);
    }
}

fn completions(model: &Model, document: DocId) -> Vec<Completion> {
    let figures = model.workspace.definition(document).map(|it| own_figures(it)).unwrap_or_default();
    let completion = |written, title: &str| Completion { written, title: title.to_owned() };
    let mut all = Vec::from_iter(figures.iter().map(|name| completion(format!("{{{name}}}"), name)));
    all.extend(
        model
            .workspace
            .settings()
            .keywords
            .iter()
            .map(|(id, it)| completion(format!("{{{KEYWORD}:{id}}}"), it.title(id))),
    );
    let mut named = Vec::from_iter(
        model.workspace.definitions().map(|(_, it)| it).filter(|it| it.entity_fields().is_some()),
    );
    named.sort_by_key(|it| !matches!(***it, Definition::Status(_)));
    all.extend(named.iter().map(|it| completion(format!("{{{}:{}}}", it.kind(), it.id()), it.title())));
    all.extend(
        figures.iter().map(|name| {
            completion(format!("{{{name}, plural, one {{# card}} other {{# cards}}}}"), "plural")
        }),
    );
    all
}

pub fn text(ui: &mut Ui, form: &mut Form<'_>, edited: &mut Definition) {
    let help = "Type { for a figure, a status, a card, a keyword or a plural.";
    form.template(ui, "Text", help, edited.words_mut().1);
}

/// The switch that ties a text to its graph. Gives the definition as it is once that is clicked.
fn switch(ui: &mut Ui, definition: &Definition) -> Option<Definition> {
    let has_text = !definition.text().is_empty();
    let (label, help, mut is_on) = if has_text {
        ("Check text", "Warn when the text and the graph disagree.", definition.is_text_checked())
    } else {
        ("Follow draft", "Players read this draft, which changes as you wire.", definition.follows_draft())
    };
    ui.checkbox(&mut is_on, label).on_hover_text(help).changed().then(|| {
        let mut switched = definition.clone();
        if has_text {
            *switched.unchecked_text_mut() = !is_on;
        } else {
            *switched.follows_draft_mut() = is_on;
        }
        switched
    })
}

pub fn draft(ui: &mut Ui, model: &Model, document: DocId, definition: &Definition, out: &mut Actions) {
    let draft = model.workspace.draft(document);
    let taken = draft.clone().map(|draft| {
        let mut taken = definition.clone();
        draft.put_in(&mut taken);
        taken
    });
    ui.horizontal(|ui| {
        heading(ui, "Draft");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let taken = taken.filter(|taken| taken != definition);
            let button = ui.add_enabled(taken.is_some(), Button::new("Use as Text").small());
            if let Some(edited) = switch(ui, definition).or(taken.filter(|_| button.clicked())) {
                out.push(Action::Replace { document, gesture: None, body: Body::Definition(edited.into()) });
            }
        });
    });
    ScrollArea::vertical().id_salt("draft").min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
        let Some(draft) = draft else {
            ui.weak("None: the graph does nothing yet, or more than a draft could say plainly.");
            return;
        };
        // A draft is in the project's own language, whichever is being previewed.
        let words = model.sandbox.content().and_then(|content| content.words("").ok());
        let with_names =
            |text: &str| words.as_ref().map_or_else(|| text.to_owned(), |words| words.with_names(text));
        let text = with_names(&draft.text);
        named(ui.label(RichText::new(&text).italics()), format!("Draft: {text}"));
        if !draft.upgraded_text.is_empty() {
            ui.label(
                RichText::new(format!("Upgraded: {}", with_names(&draft.upgraded_text))).italics().weak(),
            );
        }
    });
}

pub fn glossary(ui: &mut Ui, form: &mut Form<'_>, keywords: &mut IndexMap<String, Keyword>) {
    let section = Section {
        label: "Keywords",
        help: "Words that players can look up. A text names one as {keyword:id}, and a card with a tag of that id has it.",
        keys: Keys::Typed(KEYWORD),
    };
    let name = |form: &mut Form<'_>, ui: &mut Ui, id: &str, keyword: &mut Keyword| {
        let width = ui.available_width() - BUTTON_WIDTH - 12.0;
        let field =
            TextEdit::singleline(&mut keyword.name).hint_text("Its name for players").desired_width(width);
        form.note(named(ui.add(field), format!("Title of {id}")));
    };
    let meaning = |form: &mut Form<'_>, ui: &mut Ui, keyword: &mut Keyword| {
        form.template(ui, "Means", "What its tooltip says.", &mut keyword.text);
    };
    form.map(ui, section, keywords, Keyword::default(), name, meaning);
}
