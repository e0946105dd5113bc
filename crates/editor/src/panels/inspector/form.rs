//! Labelled fields that edit a value in place, and remember that they did.

use cardwave_workbench::editing::DocId;
use egui::emath::Numeric;
use egui::{
    Align, ComboBox, DragValue, Label, Layout, Popup, PopupCloseBehavior, Response, RichText, TextEdit, Ui,
    vec2,
};
use indexmap::IndexMap;

use crate::action::Actions;
use crate::model::Model;
use crate::theme::{self, icon};
use crate::widgets::{deferred_text, heading, icon_button, named, pick_list, picker};

const LABEL_WIDTH: f32 = 84.0;
/// Of the button at the end of a list's line.
pub const BUTTON_WIDTH: f32 = 30.0;

/// A field's label, and its help.
pub type Words<'a> = (&'a str, &'a str);

pub struct Form<'a> {
    pub model: &'a Model,
    pub document: DocId,
    pub out: &'a mut Actions,
    /// The widget that changed something in this frame.
    pub changed: Option<egui::Id>,
    /// Names that nodes should follow: their kind, the old and the new.
    pub renamed: Vec<(&'static str, String, String)>,
}

/// How the entries of a map are named.
#[derive(Clone, Copy)]
pub enum Keys {
    /// The designer makes the name up. It is of this kind.
    Typed(&'static str),
    /// It is one of the project's names of this kind.
    Picked(&'static str),
}

pub fn line<T>(ui: &mut Ui, (label, help): Words<'_>, contents: impl FnOnce(&mut Ui) -> T) -> T {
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

impl<'a> Form<'a> {
    pub fn new(model: &'a Model, document: DocId, out: &'a mut Actions) -> Self {
        Self { model, document, out, changed: None, renamed: Vec::new() }
    }

    pub fn note(&mut self, response: Response) {
        self.changed = response.changed().then_some(response.id).or(self.changed);
    }

    pub fn text(&mut self, ui: &mut Ui, words: Words<'_>, text: &mut String) {
        self.note(line(ui, words, |ui| {
            named(ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY)), words.0)
        }));
    }

    pub fn paragraph(&mut self, ui: &mut Ui, words: Words<'_>, text: &mut String) {
        let field = TextEdit::multiline(text).desired_rows(2).desired_width(f32::INFINITY);
        self.note(line(ui, words, |ui| named(ui.add(field), words.0)));
    }

    pub fn bare_number<N: Numeric>(&mut self, ui: &mut Ui, name: &str, number: &mut N) {
        self.note(named(ui.add(DragValue::new(number).speed(0.1)), name));
    }

    pub fn number<N: Numeric>(&mut self, ui: &mut Ui, words: Words<'_>, number: &mut N) {
        line(ui, words, |ui| self.bare_number(ui, words.0, number));
    }

    pub fn flag(&mut self, ui: &mut Ui, words: Words<'_>, flag: &mut bool) {
        self.note(line(ui, words, |ui| named(ui.add(egui::Checkbox::without_text(flag)), words.0)));
    }

    pub fn optional<N: Numeric>(&mut self, ui: &mut Ui, words: Words<'_>, start: N, number: &mut Option<N>) {
        line(ui, words, |ui| {
            let mut is_set = number.is_some();
            self.note(named(ui.add(egui::Checkbox::without_text(&mut is_set)), format!("Has {}", words.0)));
            *number = is_set.then(|| number.unwrap_or(start));
            for number in number.iter_mut() {
                self.bare_number(ui, words.0, number);
            }
        });
    }

    pub fn bare_choice<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        (name, width): (&str, f32),
        options: &[(T, &str)],
        value: &mut T,
    ) {
        let shown = options.iter().find(|option| option.0 == *value).map_or("other", |option| option.1);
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
        words: Words<'_>,
        options: &[(T, &str)],
        value: &mut T,
    ) {
        line(ui, words, |ui| self.bare_choice(ui, (words.0, ui.available_width()), options, value));
    }

    pub fn bare_name(&mut self, ui: &mut Ui, (label, width): (&str, f32), kind: &str, name: &mut String) {
        let options = || self.model.names(kind).into_iter().chain([String::new()]).collect();
        if let (response, Some(picked)) =
            picker(ui, (label, if name.is_empty() { "none" } else { name }), width, false, options)
        {
            *name = picked;
            self.changed = Some(response.id);
        }
    }

    /// One of the project's names of a kind, or none.
    pub fn name(&mut self, ui: &mut Ui, words: Words<'_>, kind: &str, name: &mut String) {
        line(ui, words, |ui| self.bare_name(ui, (words.0, ui.available_width()), kind, name));
    }

    /// Several of them, as chips.
    pub fn names(&mut self, ui: &mut Ui, words: Words<'_>, kind: &str, names: &mut Vec<String>) {
        line(ui, words, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
                names.retain(|name| {
                    let chip = named(ui.button(format!("{name} {}", icon::X)), format!("Remove {name}"));
                    self.changed = chip.clicked().then_some(chip.id).or(self.changed);
                    !chip.clicked()
                });
                let add = icon_button(ui, icon::PLUS, &format!("Add to {}", words.0));
                names.extend(self.pick(&add, kind, |_| true));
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
            let upgrades = |name: String| {
                [Some(name.clone()), (kind == "card").then(|| name + "+")].into_iter().flatten()
            };
            pick_list(
                ui,
                button.id,
                self.model.names(kind).into_iter().flat_map(upgrades).filter(is_offered).collect(),
                is_open,
            )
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
        (words, keys): (Words<'_>, Keys),
        (map, fresh): (&mut IndexMap<String, T>, T),
        mut brief: impl FnMut(&mut Self, &mut Ui, &str, &mut T),
        mut more: impl FnMut(&mut Self, &mut Ui, &mut T),
    ) {
        let title = |ui: &mut Ui| {
            ui.scope(|ui| heading(ui, words.0)).response.on_hover_text(words.1);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                icon_button(ui, icon::PLUS, &format!("Add to {}", words.0))
            })
            .inner
        };
        ui.add_space(4.0);
        let add = ui.push_id(words.0, |ui| ui.horizontal(title).inner).inner;
        let added = match keys {
            Keys::Picked(kind) => self.pick(&add, kind, |name| !map.contains_key(name)),
            Keys::Typed(kind) => (1..)
                .map(|number| format!("{kind}{number}"))
                .find(|name| !map.contains_key(name))
                .filter(|_| add.clicked()),
        };
        if let Some(name) = added {
            map.entry(name).or_insert(fresh);
            self.changed = Some(add.id);
        }
        for index in 0..map.len() {
            let frame = egui::Frame::new()
                .fill(ui.visuals().faint_bg_color)
                .corner_radius(theme::RADIUS)
                .inner_margin(4);
            let entry = |ui: &mut Ui| {
                let is_removed = ui.horizontal(|ui| {
                    let name = self.key(ui, keys, map, index);
                    brief(self, ui, &name, &mut map[index]);
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        icon_button(ui, icon::TRASH, &format!("Remove {name}"))
                    })
                    .inner
                });
                more(self, ui, &mut map[index]);
                is_removed.inner
            };
            let remove = ui.push_id((words.0, index), |ui| frame.show(ui, entry).inner).inner;
            if remove.clicked() {
                map.shift_remove_index(index);
                return self.changed = Some(remove.id);
            }
        }
    }

    fn key<T>(&mut self, ui: &mut Ui, keys: Keys, map: &mut IndexMap<String, T>, index: usize) -> String {
        let name = map.get_index(index).map(|entry| entry.0.clone()).unwrap_or_default();
        let Keys::Typed(kind) = keys else {
            ui.allocate_ui_with_layout(
                vec2(LABEL_WIDTH + 20.0, 20.0),
                Layout::left_to_right(Align::Center),
                |ui| {
                    ui.set_min_width(LABEL_WIDTH + 20.0);
                    ui.add(Label::new(&name).truncate());
                },
            );
            return name;
        };
        if let (response, Some(typed)) =
            deferred_text(ui, &name, LABEL_WIDTH - 8.0, &format!("Name of {name}"))
        {
            let new = typed.split_whitespace().collect::<Vec<_>>().join("_");
            if new.is_empty() || map.replace_index(index, new.clone()).is_err() {
                self.out.fail(format!("each {kind} needs a name of its own"));
            } else {
                self.renamed.push((kind, name.clone(), new));
                self.changed = Some(response.id);
            }
        }
        name
    }

    /// Names with a number each.
    pub fn counts<N: Numeric>(
        &mut self,
        ui: &mut Ui,
        words: Words<'_>,
        keys: Keys,
        map: &mut IndexMap<String, N>,
    ) {
        self.map(
            ui,
            (words, keys),
            (map, N::from_f64(1.0)),
            |form, ui, name, count| form.bare_number(ui, &format!("{} {name}", words.0), count),
            |_, _, _| {},
        );
    }
}
