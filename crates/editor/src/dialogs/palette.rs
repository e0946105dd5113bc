//! Any command or definition, by typing a few of its letters.

use cardwave_battle::DefinitionKind;
use cardwave_workbench::editing::{GraphEdit, Offer, likeness, offers};
use egui::{Button, Ui};

use super::{Dialog, Naming};
use crate::action::{Action, Actions};
use crate::command::Command;
use crate::model::{Model, PanelKind, Subject};
use crate::theme::{self, icon};
use crate::widgets::{search_box, step_through};

const MOST_SHOWN: usize = 12;

#[derive(Default)]
pub struct CommandPalette {
    search: String,
    cursor: usize,
    /// The nodes that the open graph can be given.
    offers: Option<Vec<Offer>>,
}

struct Entry {
    glyph: &'static str,
    title: String,
    /// A command's shortcut, or what sort of thing it is.
    detail: String,
    action: Action,
}

/// With its rank, if it fits the search by its title or by one of its other names.
fn found(
    search: &str,
    glyph: &'static str,
    names: &[&str],
    detail: &str,
    action: impl FnOnce() -> Action,
) -> Option<(u32, Entry)> {
    let others = names[1..].iter().filter_map(|name| likeness(search, name)).filter(|&rank| rank <= 20);
    let rank = likeness(search, names[0]).into_iter().chain(others.map(|rank| rank + 1)).min()?;
    Some((rank, Entry { glyph, title: names[0].to_owned(), detail: detail.to_owned(), action: action() }))
}

/// What people also call a panel.
fn other_names(panel: PanelKind) -> &'static [&'static str] {
    match panel {
        PanelKind::Table => &["all cards", "spreadsheet", "balance"],
        PanelKind::Gallery => &["all cards", "pictures", "collection"],
        PanelKind::Changes => &["diff", "what changed", "patch notes"],
        PanelKind::Find => &["search", "replace"],
        PanelKind::Browser => &["project", "folders"],
        _ => &[],
    }
}

impl CommandPalette {
    fn entries(&mut self, ui: &Ui, model: &Model, selected: usize) -> Vec<(u32, Entry)> {
        let search = &self.search;
        let mut all = Vec::new();
        for command in Command::all().filter(|it| *it != Command::Palette && it.is_enabled(model, selected)) {
            let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
            all.extend(found(search, command.icon(), &[command.title()], &keys, || Action::Run(command)));
        }
        for (id, definition) in model.workspace.definitions() {
            let look = theme::kind_look(definition.kind());
            all.extend(found(search, look.glyph, &[definition.title()], look.name, || {
                Action::Show(Subject::Document(id), None)
            }));
        }
        for &kind in DefinitionKind::ALL
            .iter()
            .filter(|it| !matches!(it, DefinitionKind::Card | DefinitionKind::Catalogue))
        {
            let look = theme::kind_look(kind);
            let others: &[&str] = if kind == DefinitionKind::Unit {
                &["new enemy", "new monster", "new creature", "pattern of moves"]
            } else {
                &[]
            };
            let title = format!("New {}…", look.name);
            all.extend(found(search, look.glyph, &[&[&*title], others].concat(), "", || {
                Action::Ask(Dialog::Name(Naming::create(kind)))
            }));
        }
        for panel in PanelKind::ALL {
            let title = panel.title(model);
            let title = title.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
            all.extend(found(
                search,
                icon::LAYOUT,
                &[&[title], other_names(panel)].concat(),
                "Panel",
                || Action::Raise(panel),
            ));
        }
        let graph = model.focused_document().and_then(|id| Some((id, model.workspace.analysis(id)?)));
        let Some((document, analysis)) = graph.filter(|_| search.trim().len() > 2) else { return all };
        let below =
            analysis.positions.iter().fold((0, 0), |most, at| (most.0.min(at.0), most.1.max(at.1 + 150)));
        for offer in
            self.offers.get_or_insert_with(|| offers(&model.workspace.checker(), &analysis.definition))
        {
            let Some(rank) = offer.rank(search).filter(|&rank| rank < 40) else { continue };
            let edit = GraphEdit::Add { node: offer.node.clone(), at: below, join: Vec::new() };
            let action = Action::Graph { document, gesture: None, edit };
            let entry = Entry {
                glyph: theme::node_icon(&offer.decl),
                title: offer.title.clone(),
                detail: "Add this node".to_owned(),
                action,
            };
            // A card called Draw comes before the node.
            all.push((if rank <= 20 { rank + 12 } else { rank }, entry));
        }
        all
    }

    pub(super) fn show(&mut self, ui: &mut Ui, model: &Model, selected: usize, out: &mut Actions) -> bool {
        let mut ranked = self.entries(ui, model, selected);
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.truncate(MOST_SHOWN);
        let is_entered = step_through(ui, &mut self.cursor, ranked.len()).is_entered;
        let field = search_box(ui, &mut self.search, "A command, a card, a node…");
        field.request_focus();
        if field.changed() {
            self.cursor = 0;
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        if ranked.is_empty() {
            ui.weak("Nothing has such a name.");
        }
        let mut has_picked = false;
        for (index, (_, Entry { glyph, title, detail, action })) in ranked.into_iter().enumerate() {
            let entry = Button::selectable(index == self.cursor, format!("{glyph}   {title}"))
                .shortcut_text(detail)
                .truncate();
            if ui.add(entry.min_size([ui.available_width(), 24.0].into())).clicked()
                || (is_entered && index == self.cursor)
            {
                out.push(action);
                has_picked = true;
            }
        }
        has_picked
    }
}
