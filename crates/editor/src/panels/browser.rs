//! Everything in the project, by kind.

use std::collections::BTreeSet;

use cardwave_battle::DefinitionKind;
use cardwave_workbench::editing::{Body, DocId, Version, likeness};
use egui::{Align, Layout, Popup, RichText, ScrollArea, Ui};

use crate::action::{Action, Actions};
use crate::dialogs::{Dialog, Naming};
use crate::model::{Model, Subject};
use crate::theme::{self, icon};
use crate::widgets::{icon_button, named, row, search_box, strong};

const ROW: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Unreadable,
    Kind(DefinitionKind),
    Scenarios,
}

enum Line {
    Group(Group, usize),
    Document(DocId, String),
}

/// A document that the search found. The order of the fields is the order of the list.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Match {
    group: Group,
    sort_key: String,
    id: DocId,
    title: String,
}

pub struct Browser {
    search: String,
    folded: BTreeSet<Group>,
    lines: Vec<Line>,
    /// The workspace's revision that `lines` are of.
    listed: Option<u64>,
    /// The tab in front, when the list last scrolled to it.
    followed: Option<Subject>,
    in_sight: std::ops::Range<usize>,
}

impl Default for Browser {
    fn default() -> Self {
        Self {
            search: String::new(),
            folded: [Group::Scenarios].into(),
            lines: Vec::new(),
            listed: None,
            followed: None,
            in_sight: 0..0,
        }
    }
}

impl Browser {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                Popup::menu(&icon_button(ui, icon::PLUS, "New")).show(|ui| new_menu(ui, out));
                let field = search_box(ui, &mut self.search, "Search project");
                if field.changed() {
                    self.listed = None;
                }
            });
        });
        let revision = Some(model.workspace.revision());
        if self.listed != revision {
            self.listed = revision;
            self.list(model);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        let is_focus = |line: &Line| match line {
            Line::Document(id, _) => model.focus == Some(Subject::Document(*id)),
            Line::Group(..) => false,
        };
        // Only when the focus moves, so that the designer can scroll away from it.
        let has_focus_moved = self.followed != model.focus;
        self.followed = model.focus;
        if has_focus_moved
            && let Some(place) = self.lines.iter().position(is_focus)
            && !self.in_sight.contains(&place)
        {
            area = area.vertical_scroll_offset((place as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW, self.lines.len(), |ui, rows| {
            self.in_sight = rows.start..rows.end.saturating_sub(1);
            for line in &self.lines[rows] {
                match line {
                    Line::Document(id, title) => entry(ui, model, *id, title, out),
                    Line::Group(group, count) => {
                        let is_folded = self.folded.contains(group);
                        if header(ui, *group, *count, is_folded) {
                            if is_folded {
                                self.folded.remove(group);
                            } else {
                                self.folded.insert(*group);
                            }
                            self.listed = None;
                        }
                    }
                }
            }
        });
    }

    fn list(&mut self, model: &Model) {
        let is_found = |version: &Version| {
            let definition = version.body.definition();
            let tags = definition
                .and_then(|it| it.entity_fields())
                .into_iter()
                .flat_map(|it| it.tags)
                .map(String::as_str);
            let mut words = definition.into_iter().flat_map(|it| [it.id(), it.text()]).chain(tags);
            likeness(&self.search, &version.title()).is_some()
                || words.any(|it| likeness(&self.search, it).is_some_and(|rank| rank <= 30))
        };
        let mut found = Vec::new();
        for (id, version) in model.workspace.documents() {
            let group = match &version.body {
                Body::Definition(definition) => Group::Kind(definition.kind()),
                Body::Scenario(_) => Group::Scenarios,
                Body::Broken { .. } => Group::Unreadable,
                Body::Settings(_) => continue,
            };
            if self.search.is_empty() || is_found(version) {
                let title = version.title();
                found.push(Match { group, sort_key: title.to_lowercase(), id, title });
            }
        }
        found.sort();
        self.lines.clear();
        for members in found.chunk_by(|a, b| a.group == b.group) {
            let group = members[0].group;
            self.lines.push(Line::Group(group, members.len()));
            // A search looks into folded groups too.
            if !self.folded.contains(&group) || !self.search.is_empty() {
                self.lines.extend(members.iter().map(|it| Line::Document(it.id, it.title.clone())));
            }
        }
    }
}

fn new_menu(ui: &mut Ui, out: &mut Actions) {
    for &kind in DefinitionKind::ALL.iter().filter(|&&kind| kind != DefinitionKind::Catalogue) {
        let theme::KindLook { glyph, name, .. } = theme::kind_look(kind);
        if named(ui.button(format!("{glyph}   {name}…")), format!("New {name}")).clicked() {
            out.push(Action::Ask(Dialog::Name(Naming::create(kind))));
        }
    }
}

/// True if it was clicked.
fn header(ui: &mut Ui, group: Group, count: usize, is_folded: bool) -> bool {
    let name = match group {
        Group::Unreadable => "Unreadable",
        Group::Kind(kind) => theme::kind_look(kind).plural,
        Group::Scenarios => "Scenarios",
    };
    let title = strong(format!("{} {name}", if is_folded { icon::CARET_RIGHT } else { icon::CARET_DOWN }));
    let button =
        egui::Button::selectable(false, title).right_text(RichText::new(count.to_string()).small().weak());
    named(ui.add(button.min_size([ui.available_width(), 0.0].into())), name).clicked()
}

fn entry(ui: &mut Ui, model: &Model, id: DocId, title: &str, out: &mut Actions) {
    let subject = Subject::Document(id);
    let colours = theme::colours(ui);
    let worst = model.compiler.latest.problems.iter().find(|(other, _)| *other == id);
    let colour = worst
        .map_or(colours.text, |(_, problem)| if problem.is_error() { colours.bad } else { colours.warning });
    let text = RichText::new(format!("   {}", super::title_of(model, subject))).color(colour);
    let response = named(row(ui, model.focus == Some(subject), text), format!("Open {title}"));
    if response.clicked() {
        out.push(Action::Show(subject, None));
    }
    response.context_menu(|ui| {
        if model.workspace.definition(id).is_some() {
            if ui.button("Rename…").clicked()
                && let Some(naming) = Naming::rename(model, id)
            {
                out.push(Action::Ask(Dialog::Name(naming)));
            }
            if ui.button("Duplicate").clicked() {
                out.push(Action::Duplicate(id));
            }
            if ui.button("Find Usages").clicked() {
                out.push(Action::Ask(Dialog::usages(model, id, false)));
            }
        }
        if ui.button("Delete").clicked() {
            let is_used = !model.workspace.usages(id).is_empty();
            out.push(if is_used { Action::Ask(Dialog::usages(model, id, true)) } else { Action::Delete(id) });
        }
    });
}
