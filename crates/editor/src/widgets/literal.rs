//! Editing the value of an unwired input or a setting, on the canvas and in the inspector alike.

use cardwave_battle::authoring::{Checker, Definition};
use cardwave_runtime::graph::{Literal, Node};
use cardwave_runtime::{Decimal, NodeShape, Port, Type};
use cardwave_workbench::editing::GraphEdit;
use egui::{DragValue, Popup, PopupCloseBehavior, Response, RichText, TextEdit, Ui, vec2};

use super::{icon_button, named, picker};
use crate::model::Model;
use crate::theme::icon;

/// One port of one node.
pub struct Field<'a> {
    pub model: &'a Model,
    pub checker: &'a Checker,
    pub definition: &'a Definition,
    pub id: &'a str,
    pub node: &'a Node,
    pub shape: &'a NodeShape,
    pub port: &'a Port,
}

impl Field<'_> {
    /// Returns the edit, with the widget that made it.
    pub fn show(&self, ui: &mut Ui, name: &str, width: f32) -> Option<(egui::Id, GraphEdit)> {
        let port = self.port;
        let set = self.node.set.get(&*self.port.name);
        let size = vec2(width, ui.spacing().interact_size.y);
        let start = || port.default.clone().or_else(|| Literal::default_for(&port.ty));
        match (set, &port.unwired, start()) {
            (None, meaning, None) => {
                ui.add(egui::Label::new(RichText::new(meaning.as_deref().unwrap_or("")).weak()).truncate());
                None
            }
            (None, Some(meaning), start) if !matches!(port.ty, Type::Name(_)) => {
                let button = egui::Button::new(RichText::new(&**meaning).weak()).truncate();
                let response = named(ui.add_sized(size, button), name).on_hover_text("Click to type a value");
                response.clicked().then(|| (response.id, self.set(start, true)))
            }
            (_, _, start) if port.ty.is_list() => {
                self.list(ui, name, size, set.or(start.as_ref()).map_or(&[], Literal::items))
            }
            (_, _, start) => {
                let mut value = set.cloned().or(start)?;
                let response = self.item(ui, name, width, &mut value);
                let mut edit = (response.changed() || response.lost_focus() || response.drag_stopped())
                    .then(|| {
                        self.set(
                            Some(value).filter(|it| it.as_text() != Some("") || port.unwired.is_none()),
                            is_settled(&response),
                        )
                    })
                    .filter(|_| response.changed() || set.is_some());
                if set.is_some() {
                    // With the id that a picker's own list has, a click would open that and close it again.
                    Popup::context_menu(&response).id(response.id.with("reset")).show(|ui| {
                        let back = format!("Reset to {}", port.unwired.as_deref().unwrap_or("the default"));
                        edit = ui.button(back).clicked().then(|| self.set(None, true)).or(edit.take());
                    });
                }
                edit.map(|edit| (response.id, edit))
            }
        }
    }

    fn set(&self, value: Option<Literal>, settled: bool) -> GraphEdit {
        GraphEdit::Set { node: self.id.to_owned(), port: self.port.name.to_string(), value, settled }
    }

    fn item_type(&self) -> &Type {
        match self.shape.item_type(self.port) {
            Type::Any => &Type::Int,
            ty => ty,
        }
    }

    /// Whether the port lists cases, which have a default beside them.
    fn lists_cases(&self) -> bool {
        let list = self.shape.meaning.exit_list.as_ref();
        list.is_some_and(|list| list.setting == self.port.name && list.cases_of.is_some())
    }

    fn item(&self, ui: &mut Ui, name: &str, width: f32, value: &mut Literal) -> Response {
        let port = self.port;
        let shown = value.plain();
        let spaced = |text: &str| text.replace('_', " ");
        let (mut response, picked) = match self.item_type() {
            _ if !port.options.is_empty() => {
                let (response, picked) = picker(ui, name, &spaced(&shown), width, false, || {
                    port.options.iter().map(|it| spaced(it)).collect()
                });
                (response, port.options.iter().find(|it| Some(spaced(it)) == picked).map(|it| it.to_string()))
            }
            Type::Name(kind) => {
                let blank = port.unwired.as_deref().unwrap_or(if port.required { "pick" } else { "none" });
                let names = || {
                    let ids = self
                        .checker
                        .names(self.definition, kind)
                        .into_iter()
                        .chain((!port.required).then(String::new));
                    self.model.titled(kind, ids)
                };
                let is_open = self.checker.schema().names.is_open(kind);
                let shown = self.model.title(kind, &shown);
                let (response, picked) =
                    picker(ui, name, if shown.is_empty() { blank } else { &shown }, width, is_open, names);
                (response, picked.map(|title| self.model.id_of(kind, &title)))
            }
            ty => return literal_editor(ui, name, width, ty, value),
        };
        if let Some(picked) = picked {
            *value = Literal::Text(picked);
            response.mark_changed();
        }
        response
    }

    fn list(
        &self,
        ui: &mut Ui,
        name: &str,
        size: egui::Vec2,
        items: &[Literal],
    ) -> Option<(egui::Id, GraphEdit)> {
        let kind = if let Type::Name(kind) = self.item_type() { &**kind } else { "" };
        let summary = self.model.titled(kind, items.iter().map(Literal::plain)).join(", ");
        let shown = if items.is_empty() { RichText::new("none").weak() } else { summary.into() };
        let button = named(ui.add_sized(size, egui::Button::new(shown).truncate()), name);
        // A list's own pickers open inside it, so it cannot be the one popup that egui remembers.
        let mut is_open = ui.data(|data| data.get_temp(button.id)).unwrap_or(false) ^ button.clicked();
        let closing = if Popup::is_any_open(ui.ctx()) {
            PopupCloseBehavior::IgnoreClicks
        } else {
            PopupCloseBehavior::CloseOnClickOutside
        };
        let popup = Popup::from_response(&button).open_bool(&mut is_open).close_behavior(closing);
        let edit = popup.show(|ui| self.rows(ui, name, items)).and_then(|shown| shown.inner);
        ui.data_mut(|data| data.insert_temp(button.id, is_open));
        edit
    }

    fn next_item(&self, items: &[Literal]) -> Option<Literal> {
        let last = items.last().and_then(Literal::as_int).filter(|_| *self.item_type() == Type::Int);
        last.map(|last| last.saturating_add(1).into()).or_else(|| Literal::default_for(self.item_type()))
    }

    /// A Switch counts its Default among its cases.
    fn case_count(&self, ui: &mut Ui, items: &[Literal]) -> Option<(egui::Id, GraphEdit)> {
        let (mut items, mut count) = (items.to_vec(), items.len() + 1);
        let line = |ui: &mut Ui| {
            ui.weak("Cases, with Default");
            ui.add(
                DragValue::new(&mut count)
                    .range(1..=cardwave_runtime::limits::PORTS)
                    .speed(0.05)
                    .update_while_editing(false),
            )
        };
        let response = named(ui.horizontal(line).inner, "Cases, with Default");
        items.truncate(count - 1);
        for _ in items.len()..count - 1 {
            items.extend(self.next_item(&items));
        }
        response.changed().then(|| (response.id, self.set(Some(Literal::List(items)), true)))
    }

    fn rows(&self, ui: &mut Ui, name: &str, items: &[Literal]) -> Option<(egui::Id, GraphEdit)> {
        let mut items = items.to_vec();
        let mut edit = None;
        if self.lists_cases() {
            edit = self.case_count(ui, &items);
        }
        for index in 0..items.len() {
            ui.horizontal(|ui| {
                let response = self.item(ui, &format!("{name} {}", index + 1), 150.0, &mut items[index]);
                if response.changed() {
                    edit = Some((
                        response.id,
                        self.set(Some(Literal::List(items.clone())), is_settled(&response)),
                    ));
                }
                let remove = icon_button(ui, icon::X, &format!("Remove item {}", index + 1));
                if remove.clicked() {
                    let node = self.id.to_owned();
                    let port = self.port.name.to_string();
                    edit = Some((remove.id, GraphEdit::RemoveItem { node, port, index }));
                }
            });
        }
        let add = named(ui.button(format!("{}  Add item", icon::PLUS)), "Add item");
        if add.clicked() {
            items.extend(self.next_item(&items));
            edit = Some((add.id, self.set(Some(Literal::List(items)), true)));
        }
        edit
    }
}

/// Half a number, or half a formula, must not cost the node its wires.
fn is_settled(response: &Response) -> bool {
    !response.has_focus() && !response.dragged()
}

/// Edits a number, a text, or true or false.
pub fn literal_editor(ui: &mut Ui, name: &str, width: f32, ty: &Type, value: &mut Literal) -> Response {
    let size = vec2(width, ui.spacing().interact_size.y);
    let (response, new) = match ty {
        Type::Bool => {
            let mut is_on = *value == Literal::Bool(true);
            (ui.add(egui::Checkbox::without_text(&mut is_on)), is_on.into())
        }
        Type::Int if value.as_int().is_some() || value.as_decimal().is_none() => {
            let mut number = value.as_int().unwrap_or(0);
            (ui.add_sized(size, DragValue::new(&mut number).speed(0.1)), number.into())
        }
        Type::Int | Type::Float => {
            let mut number = value.as_decimal().unwrap_or_default().to_f64();
            let shown = |number: f64, _| Decimal::from_f64(number).unwrap_or_default().to_string();
            let drag = DragValue::new(&mut number).speed(0.01).range(-9e12..=9e12).custom_formatter(shown);
            (ui.add_sized(size, drag), Decimal::from_f64(number).unwrap_or_default().into())
        }
        _ => {
            let mut text = value.plain();
            (ui.add_sized(size, TextEdit::singleline(&mut text).margin(vec2(4.0, 1.0))), Literal::Text(text))
        }
    };
    if response.changed() {
        *value = new;
    }
    named(response, name)
}
