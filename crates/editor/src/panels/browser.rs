//! Everything in the project, in its folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cardwave_battle::DefinitionKind;
use cardwave_workbench::editing::{Body, DocId, likeness};
use cardwave_workbench::platform::portable;
use egui::{Align, Layout, Popup, RichText, ScrollArea, Ui};

use crate::action::{Action, Actions, sentence};
use crate::dialogs::{Dialog, Naming};
use crate::model::{Model, Subject};
use crate::theme::{self, icon};
use crate::widgets::{Filter, icon_button, named, row, strong};

const ROW: f32 = 20.0;

/// It stands first, as a folder would, whichever folders its files are in.
const UNREADABLE: &str = "\0";

enum Line {
    /// With how many documents it has.
    Folder(PathBuf, usize),
    /// With how many folders deep it is.
    Document(DocId, String, usize),
}

pub struct Browser {
    filter: Filter,
    folded: BTreeSet<PathBuf>,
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
            filter: Filter::default(),
            folded: ["scenarios".into()].into(),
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
                let field = self.filter.show(ui, model, "Search project");
                if field.changed() {
                    self.listed = None;
                }
            });
        });
        self.filter.explain(ui);
        let revision = Some(model.workspace.revision());
        if self.listed != revision {
            self.listed = revision;
            self.list(model);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        let is_focus = |line: &Line| match line {
            Line::Document(id, ..) => model.focus == Some(Subject::Document(*id)),
            Line::Folder(..) => false,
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
                    Line::Document(id, title, depth) => entry(ui, model, *id, title, *depth, out),
                    Line::Folder(folder, count) => {
                        let is_folded = self.folded.contains(folder);
                        if header(ui, folder, *count, is_folded) {
                            if is_folded {
                                self.folded.remove(folder);
                            } else {
                                self.folded.insert(folder.clone());
                            }
                            self.listed = None;
                        }
                    }
                }
            }
        });
    }

    fn list(&mut self, model: &Model) {
        let search = self.filter.text.trim();
        let matched = if search.is_empty() { BTreeSet::new() } else { self.filter.found(model) };
        let is_found = |id: DocId, title: &str| {
            matched.contains(&id) || (!search.contains(':') && likeness(search, title).is_some())
        };
        let mut found = Vec::new();
        let mut counts = BTreeMap::<&Path, usize>::new();
        for (id, version) in model.workspace.documents() {
            let folder = match version.body {
                Body::Broken { .. } => Path::new(UNREADABLE),
                Body::Settings(_) => continue,
                _ => version.path.parent().unwrap_or(Path::new("")),
            };
            let title = version.title();
            if is_found(id, &title) {
                for above in folder.ancestors() {
                    *counts.entry(above).or_default() += 1;
                }
                found.push((folder, title, id));
            }
        }
        found.sort_by_cached_key(|(folder, title, _)| (order_of(folder), *folder, title.to_lowercase()));
        // A search looks into folded ones too.
        let is_hidden =
            |inside: &Path| search.is_empty() && inside.ancestors().any(|it| self.folded.contains(it));
        let mut listed = BTreeSet::from([Path::new("")]);
        self.lines.clear();
        for (folder, title, id) in found {
            for above in Vec::from_iter(folder.ancestors()).into_iter().rev() {
                if listed.insert(above) && !above.parent().is_some_and(is_hidden) {
                    self.lines.push(Line::Folder(above.to_owned(), counts[above]));
                }
            }
            if !is_hidden(folder) {
                self.lines.push(Line::Document(id, title, folder.iter().count()));
            }
        }
    }
}

/// What is most worked on comes first.
fn order_of(folder: &Path) -> usize {
    const FIRST: [&str; 6] = [UNREADABLE, "cards", "statuses", "units", "relics", "potions"];
    match folder.iter().next() {
        Some(top) if top == "scenarios" => FIRST.len() + 2,
        Some(top) => FIRST.iter().position(|it| top == *it).unwrap_or(FIRST.len()),
        None => FIRST.len() + 1,
    }
}

fn indent(depth: usize) -> String {
    "   ".repeat(depth.min(8))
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
fn header(ui: &mut Ui, folder: &Path, count: usize, is_folded: bool) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = if name == UNREADABLE { "Unreadable".to_owned() } else { sentence(&name) };
    let caret = if is_folded { icon::CARET_RIGHT } else { icon::CARET_DOWN };
    let title = strong(format!("{}{caret} {name}", indent(folder.iter().count() - 1)));
    let button =
        egui::Button::selectable(false, title).right_text(RichText::new(count.to_string()).small().weak());
    named(ui.add(button.min_size([ui.available_width(), 0.0].into())), name).clicked()
}

fn entry(ui: &mut Ui, model: &Model, id: DocId, title: &str, depth: usize, out: &mut Actions) {
    let subject = Subject::Document(id);
    let colours = theme::colours(ui);
    let worst = model.compiler.latest.problems.iter().find(|(other, _)| *other == id);
    let colour = worst
        .map_or(colours.text, |(_, problem)| if problem.is_error() { colours.bad } else { colours.warning });
    let text = RichText::new(format!("{}{}", indent(depth), super::title_of(model, subject))).color(colour);
    let response = named(row(ui, model.focus == Some(subject), text), format!("Open {title}"));
    let notes = model.workspace.definition(id).map_or("", |it| it.notes());
    let response = if notes.is_empty() { response } else { response.on_hover_text(notes) };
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
        if ui.button("Move to a Folder…").clicked() {
            let folder =
                model.workspace.version(id).and_then(|it| it.path.parent()).map(portable).unwrap_or_default();
            out.push(Action::Ask(Dialog::Move { document: id, folder, is_new: true }));
        }
        if ui.button("Delete").clicked() {
            let is_used = !model.workspace.usages(id).is_empty();
            out.push(if is_used { Action::Ask(Dialog::usages(model, id, true)) } else { Action::Delete(id) });
        }
    });
}
