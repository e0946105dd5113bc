//! Labelled fields that edit a value in place, and remember that they did.

use cardwave_battle::authoring::Deck;
use cardwave_workbench::editing::{DocId, Rename};
use egui::emath::Numeric;
use egui::{
    Align, ComboBox, DragValue, Label, Layout, Popup, PopupCloseBehavior, Response, RichText, TextEdit, Ui,
    vec2,
};
use indexmap::IndexMap;

use crate::action::{Action, Actions};
use crate::dialogs::{DeckBuilder, DeckTarget, Dialog};
use crate::model::Model;
use crate::theme::{self, icon};
use crate::widgets::{counted, deferred_text, heading, icon_button, named, pick_list, picker};

const LABEL_WIDTH: f32 = 92.0;
/// Of the button at the end of a list's line.
pub const BUTTON_WIDTH: f32 = 30.0;

/// The heading of a map's entries, and how they are named.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub label: &'a str,
    pub help: &'a str,
    pub keys: Keys,
}

pub struct Form<'a> {
    pub model: &'a Model,
    pub document: DocId,
    pub out: &'a mut Actions,
    /// The widget that changed something in this frame.
    pub changed: Option<egui::Id>,
    /// Names that nodes should follow.
    pub renamed: Vec<Rename>,
}

/// How the entries of a map are named.
#[derive(Clone, Copy)]
pub enum Keys {
    /// The designer makes the name up. It is of this kind.
    Typed(&'static str),
    /// It is one of the project's names of this kind.
    Picked(&'static str),
}

pub fn line<T>(ui: &mut Ui, label: &str, help: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let both = |ui: &mut Ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 20.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            let response =
                named(ui.add(Label::new(RichText::new(label).weak()).truncate()), format!("{label}:"));
            if !help.is_empty() {
                response.on_hover_text(help);
            }
        });
        contents(ui)
    };
    ui.push_id(label, |ui| ui.horizontal(both).inner).inner
}

/// Returns its button for adding an entry.
pub fn section_heading(ui: &mut Ui, label: &str, help: &str) -> Response {
    let title = |ui: &mut Ui| {
        ui.scope(|ui| heading(ui, label)).response.on_hover_text(help);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            icon_button(ui, icon::PLUS, &format!("Add to {label}"))
        })
        .inner
    };
    ui.add_space(4.0);
    ui.push_id(label, |ui| ui.horizontal(title).inner).inner
}

pub fn entry_frame(ui: &Ui) -> egui::Frame {
    egui::Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(theme::RADIUS).inner_margin(4)
}

/// At the end of a line.
pub fn remove_button(ui: &mut Ui, name: &str) -> Response {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        icon_button(ui, icon::TRASH, &format!("Remove {name}"))
    })
    .inner
}

impl<'a> Form<'a> {
    pub fn new(model: &'a Model, document: DocId, out: &'a mut Actions) -> Self {
        Self { model, document, out, changed: None, renamed: Vec::new() }
    }

    pub fn note(&mut self, response: Response) {
        if response.changed() {
            self.changed = Some(response.id);
        }
    }

    /// Whether a button that changes something was clicked.
    pub fn is_pressed(&mut self, button: &Response) -> bool {
        if button.clicked() {
            self.changed = Some(button.id);
        }
        button.clicked()
    }

    pub fn text(&mut self, ui: &mut Ui, label: &str, help: &str, text: &mut String) {
        self.note(line(ui, label, help, |ui| {
            named(ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY)), label)
        }));
    }

    pub fn bare_number<N: Numeric>(&mut self, ui: &mut Ui, name: &str, number: &mut N) {
        self.note(named(ui.add(DragValue::new(number).speed(0.1)), name));
    }

    pub fn number<N: Numeric>(&mut self, ui: &mut Ui, label: &str, help: &str, number: &mut N) {
        line(ui, label, help, |ui| self.bare_number(ui, label, number));
    }

    pub fn flag(&mut self, ui: &mut Ui, label: &str, help: &str, flag: &mut bool) {
        self.note(line(ui, label, help, |ui| named(ui.add(egui::Checkbox::without_text(flag)), label)));
    }

    pub fn optional<N: Numeric>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        help: &str,
        start: N,
        number: &mut Option<N>,
    ) {
        line(ui, label, help, |ui| {
            let mut is_set = number.is_some();
            self.note(named(ui.add(egui::Checkbox::without_text(&mut is_set)), format!("Has {label}")));
            if is_set {
                self.bare_number(ui, label, number.get_or_insert(start));
            } else {
                *number = None;
            }
        });
    }

    pub fn bare_choice<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        name: &str,
        width: f32,
        options: &[(T, &str)],
        value: &mut T,
    ) {
        let shown = options.iter().find(|(option, _)| option == value).map_or("other", |&(_, title)| title);
        let combo =
            ComboBox::from_id_salt(name).selected_text(shown).width(width).truncate().show_ui(ui, |ui| {
                for (option, title) in options.iter() {
                    self.note(ui.selectable_value(value, option.clone(), *title));
                }
            });
        named(combo.response, name);
    }

    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        help: &str,
        options: &[(T, &str)],
        value: &mut T,
    ) {
        line(ui, label, help, |ui| self.bare_choice(ui, label, ui.available_width(), options, value));
    }

    pub fn bare_name(&mut self, ui: &mut Ui, label: &str, width: f32, kind: &str, name: &mut String) {
        let options = || self.model.titled(kind, self.model.names(kind).into_iter().chain([String::new()]));
        let shown = self.model.title(kind, name);
        if let (response, Some(picked)) =
            picker(ui, label, if name.is_empty() { "none" } else { &shown }, width, false, options)
        {
            *name = self.model.id_of(kind, &picked);
            self.changed = Some(response.id);
        }
    }

    /// One of the project's names of a kind, or none.
    pub fn name(&mut self, ui: &mut Ui, label: &str, help: &str, kind: &str, name: &mut String) {
        line(ui, label, help, |ui| self.bare_name(ui, label, ui.available_width(), kind, name));
    }

    /// Several of them, as chips.
    pub fn names(&mut self, ui: &mut Ui, label: &str, help: &str, kind: &str, names: &mut Vec<String>) {
        line(ui, label, help, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
                names.retain(|name| {
                    let chip = named(
                        ui.button(format!("{} {}", self.model.title(kind, name), icon::X)),
                        format!("Remove {name}"),
                    );
                    if chip.clicked() {
                        self.changed = Some(chip.id);
                    }
                    !chip.clicked()
                });
                let add = icon_button(ui, icon::PLUS, &format!("Add to {label}"));
                if let Some(picked) = self.pick(&add, kind, |_| true) {
                    names.push(picked);
                }
            })
        });
    }

    fn pick(
        &mut self,
        button: &Response,
        kind: &str,
        is_offered: impl Fn(&String) -> bool,
    ) -> Option<String> {
        let is_open = self.model.workspace.checker().schema().names.is_open(kind);
        let list = |ui: &mut Ui| {
            let mut options = self.model.choices(kind);
            options.retain(is_offered);
            pick_list(ui, button.id, self.model.titled(kind, options), is_open)
                .map(|title| self.model.id_of(kind, &title))
        };
        let picked =
            Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(list)?.inner?;
        self.changed = Some(button.id);
        Some(picked)
    }

    /// A section with a line for each entry, on which `brief` edits its value. `more` adds lines below.
    pub fn map<T>(
        &mut self,
        ui: &mut Ui,
        section: Section<'_>,
        map: &mut IndexMap<String, T>,
        fresh: T,
        mut brief: impl FnMut(&mut Self, &mut Ui, &str, &mut T),
        mut more: impl FnMut(&mut Self, &mut Ui, &mut T),
    ) {
        let Section { label, help, keys } = section;
        let add = section_heading(ui, label, help);
        let added = match keys {
            Keys::Picked(kind) => self.pick(&add, kind, |name| !map.contains_key(name)),
            Keys::Typed(kind) if add.clicked() => {
                (1..).map(|number| format!("{kind}{number}")).find(|name| !map.contains_key(name))
            }
            Keys::Typed(_) => None,
        };
        if let Some(name) = added {
            map.entry(name).or_insert(fresh);
            self.changed = Some(add.id);
        }
        for index in 0..map.len() {
            let frame = entry_frame(ui);
            let entry = |ui: &mut Ui| {
                let first_line = ui.horizontal(|ui| {
                    let name = self.key(ui, keys, map, index);
                    brief(self, ui, &name, &mut map[index]);
                    remove_button(ui, &name)
                });
                more(self, ui, &mut map[index]);
                first_line.inner
            };
            let remove = ui.push_id((label, index), |ui| frame.show(ui, entry).inner).inner;
            if remove.clicked() {
                map.shift_remove_index(index);
                self.changed = Some(remove.id);
                // The loop's range is now one too long.
                return;
            }
        }
    }

    fn key<T>(&mut self, ui: &mut Ui, keys: Keys, map: &mut IndexMap<String, T>, index: usize) -> String {
        let name = map.get_index(index).map(|(name, _)| name.clone()).unwrap_or_default();
        let (Keys::Typed(kind) | Keys::Picked(kind)) = keys;
        if let Keys::Picked(_) = keys {
            ui.allocate_ui_with_layout(
                vec2(LABEL_WIDTH + 20.0, 20.0),
                Layout::left_to_right(Align::Center),
                |ui| {
                    ui.set_min_width(LABEL_WIDTH + 20.0);
                    ui.add(Label::new(self.model.title(kind, &name)).truncate());
                },
            );
            return name;
        }
        if let (response, Some(typed)) =
            deferred_text(ui, &name, LABEL_WIDTH - 8.0, &format!("Name of {name}"))
        {
            let new = typed.split_whitespace().collect::<Vec<_>>().join("_");
            if new.is_empty() || map.replace_index(index, new.clone()).is_err() {
                self.out.fail(format!("each {kind} needs a name of its own"));
            } else {
                self.renamed.push(Rename { kind, old: name.clone(), new });
                self.changed = Some(response.id);
            }
        }
        name
    }

    /// What a deck has, and the way to the deck builder.
    pub fn deck(&mut self, ui: &mut Ui, label: &str, help: &str, target: DeckTarget, deck: &Deck) {
        let size = deck.values().sum();
        line(ui, label, help, |ui| {
            let button = ui.button(format!("{}  {}…", icon::CARDS, counted(size, "card")));
            if named(button, format!("Build {label}")).clicked() {
                self.out.push(Action::Ask(Dialog::Deck(DeckBuilder::new(target, deck.clone()))));
            }
        });
        if !deck.is_empty() {
            let entries =
                deck.iter().map(|(card, count)| format!("{count} {}", self.model.title("card", card)));
            ui.label(RichText::new(Vec::from_iter(entries).join(", ")).small().weak());
        }
    }

    /// Names with a number each.
    pub fn counts<N: Numeric>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        help: &str,
        keys: Keys,
        map: &mut IndexMap<String, N>,
    ) {
        self.map(
            ui,
            Section { label, help, keys },
            map,
            N::from_f64(1.0),
            |form, ui, name, count| form.bare_number(ui, &format!("{label} {name}"), count),
            |_, _, _| {},
        );
    }
}
