//! Where the panels and tabs are.

use egui::{Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use serde::{Deserialize, Serialize};

use crate::action::Actions;
use crate::command::Command;
use crate::model::PanelKind;
use crate::model::{Model, Subject};
use crate::panels::{Panels, title_of};
use crate::theme;
use crate::widgets::named;

const KEY: &str = "panels";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Tab {
    Panel(PanelKind),
    /// Never stored: a document's key means nothing to another run.
    #[serde(skip)]
    Subject(Subject),
}

const NARROW_TAB: f32 = 115.0;
const WIDE_TAB: f32 = 170.0;
/// Documents open beside it.
const ANCHOR: Tab = Tab::Panel(PanelKind::Table);

pub struct Dock {
    state: DockState<Tab>,
    /// The documents that were drawn in the last frame.
    showing: Vec<Subject>,
    /// The tab that was under the pointer then.
    hovered: Option<Tab>,
    /// The one that has the whole window.
    filling: Option<Tab>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    Wiring,
    Debugging,
    Balancing,
}

fn layout(arrangement: Arrangement) -> DockState<Tab> {
    use PanelKind::*;
    let tabs = |kinds: &[PanelKind]| kinds.iter().copied().map(Tab::Panel).collect::<Vec<_>>();
    let lists = tabs(&[Browser, Find, Changes]);
    if arrangement == Arrangement::Wiring {
        let mut state = DockState::new(tabs(&[Table, Gallery, Sandbox, Lab]));
        let tree = state.main_surface_mut();
        let [middle, _] = tree.split_left(NodeIndex::root(), 0.16, lists);
        let [_, right] = tree.split_right(middle, 0.735, tabs(&[Inspector]));
        tree.split_below(right, 0.76, tabs(&[Problems, Wave, Log, Watch, Console, Tests]));
        return state;
    }
    let mut state = DockState::new(tabs(&[Table, Gallery]));
    let tree = state.main_surface_mut();
    let (trials, results, share) = match arrangement {
        Arrangement::Balancing => ([Lab, Sandbox], [Tests, Problems, Log, Wave, Watch, Console], 0.7),
        _ => ([Sandbox, Lab], [Wave, Log, Problems, Watch, Console, Tests], 0.62),
    };
    let [top, bottom] = tree.split_below(NodeIndex::root(), 0.545, tabs(&trials));
    tree.split_right(bottom, share, tabs(&results));
    let [middle, _] = tree.split_left(top, 0.16, lists);
    tree.split_right(middle, 0.735, tabs(&[Inspector]));
    state
}

fn first_layout() -> DockState<Tab> {
    layout(Arrangement::Debugging)
}

fn without_documents(state: &DockState<Tab>) -> DockState<Tab> {
    state.filter_tabs(|tab| matches!(tab, Tab::Panel(_)))
}

impl Dock {
    pub fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        let has_every_panel = |state: &DockState<Tab>| {
            first_layout().iter_all_tabs().all(|(_, tab)| state.find_tab(tab).is_some())
        };
        // Panels cannot be closed or reopened, so a layout that lacks one would hide it for good.
        let saved = storage.and_then(|storage| eframe::get_value(storage, KEY)).filter(has_every_panel);
        Self { state: saved.unwrap_or_else(first_layout), showing: Vec::new(), hovered: None, filling: None }
    }

    pub fn save(&self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, KEY, &without_documents(&self.state));
    }

    pub fn arrange(&mut self, arrangement: Arrangement) {
        self.filling = None;
        let open: Vec<_> = self.subjects().collect();
        self.state = layout(arrangement);
        for subject in open.into_iter().chain(self.showing.clone()) {
            self.open(subject);
        }
        if arrangement == Arrangement::Balancing {
            self.raise(PanelKind::Table);
        }
    }

    /// Gives the window to the panel under the pointer, or else to the open graph. A second call gives it back.
    /// Moves the split above a panel up, if that panel has less than this share of the height.
    pub fn make_room(&mut self, panel: PanelKind, share: f32) {
        let tree = self.state.main_surface_mut();
        let Some((mut node, _)) = tree.find_tab(&Tab::Panel(panel)) else { return };
        while let Some(parent) = node.parent().filter(|&parent| parent != NodeIndex::root()) {
            node = parent;
        }
        if let egui_dock::Node::Vertical(split) = &mut tree[NodeIndex::root()]
            && node.is_right()
        {
            split.fraction = split.fraction.min(1.0 - share);
        }
    }

    pub fn toggle_filling(&mut self, focus: Option<Subject>) {
        self.filling = self.hovered.or(focus.map(Tab::Subject)).filter(|_| self.filling.is_none());
    }

    pub fn close_documents(&mut self) {
        for subject in self.subjects().collect::<Vec<_>>() {
            self.close(Some(subject));
        }
    }

    pub fn open(&mut self, subject: Subject) {
        let tab = Tab::Subject(subject);
        if self.state.find_tab(&tab).is_none()
            && let Some(anchor) = self.state.find_tab(&ANCHOR)
        {
            self.state[anchor.surface][anchor.node].append_tab(tab);
        }
        if !self.showing.contains(&subject) && let Some(path) = self.state.find_tab(&tab)
            && let Some(leaf) = self.state[path.surface][path.node].get_leaf_mut()
            // A leaf has no size until it has been drawn.
            && leaf.rect.is_finite()
        {
            // The bar clamps this, and does not tell how wide its tabs are.
            let width = if path.tab.0 + 1 == leaf.tabs.len() { WIDE_TAB } else { NARROW_TAB };
            leaf.scroll = (leaf.rect.width() / 2.0 - width * path.tab.0 as f32).min(0.0);
        }
        self.activate(tab);
        self.showing.push(subject);
    }

    pub fn close(&mut self, subject: Option<Subject>) {
        if let Some(path) = subject.and_then(|it| self.state.find_tab(&Tab::Subject(it))) {
            self.state.remove_tab(path);
        }
    }

    pub fn raise(&mut self, panel: PanelKind) {
        self.activate(Tab::Panel(panel));
    }

    pub fn is_showing(&self, subject: Option<Subject>) -> bool {
        subject.is_some_and(|subject| self.showing.contains(&subject))
    }

    /// Closes the tabs of deleted documents. Returns the focus, if it still has a tab.
    pub fn tidy(&mut self, model: &Model) -> Option<Subject> {
        let gone =
            self.subjects().find(|it| it.document().is_some_and(|id| model.workspace.version(id).is_none()));
        self.close(gone);
        model.focus.filter(|focus| self.subjects().any(|it| it == *focus))
    }

    /// Returns the document that the designer has turned to, if any.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        panels: &mut Panels,
        out: &mut Actions,
    ) -> Option<Subject> {
        let mut viewer = Viewer { model, panels, out, shown: Vec::new(), pressed: None, hovered: None };
        self.filling.take_if(|tab| self.state.find_tab(tab).is_none());
        let mut alone = self.filling.map(|tab| DockState::new(vec![tab]));
        let corner = ui.available_rect_before_wrap().right_top();
        DockArea::new(alone.as_mut().unwrap_or(&mut self.state))
            .show_close_buttons(self.filling.is_none())
            .style(theme::dock_style(ui))
            .show_leaf_collapse_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_inside(ui, &mut viewer);
        if self.filling.is_some() {
            let place = egui::Rect::from_min_size(corner - egui::vec2(190.0, -2.0), egui::vec2(184.0, 20.0));
            let keys = Command::FillWindow
                .shortcut()
                .map(|keys| ui.ctx().format_shortcut(&keys))
                .unwrap_or_default();
            if named(
                ui.place(place, egui::Button::new("Show All Panels").shortcut_text(keys)),
                "Show All Panels",
            )
            .clicked()
            {
                self.filling = None;
            }
        }
        self.hovered = viewer.hovered;
        self.showing = viewer.shown;
        if viewer.pressed.is_some() || self.is_showing(model.focus) {
            return viewer.pressed;
        }
        // The focus is out of sight, so it passes to a document that is not.
        self.showing.first().copied()
    }

    fn activate(&mut self, tab: Tab) {
        // One graph takes another's place, and a filled Sandbox keeps its own while the debugger moves among graphs.
        self.filling = match (self.filling, tab) {
            (Some(Tab::Subject(_)), Tab::Subject(_)) => Some(tab),
            (Some(Tab::Panel(PanelKind::Sandbox)), Tab::Subject(_)) => self.filling,
            (filling, _) => filling.filter(|it| *it == tab),
        };
        if let Some(path) = self.state.find_tab(&tab) {
            // It fails only for a tab that is not there.
            self.state.set_active_tab(path).ok();
        }
    }

    fn subjects(&self) -> impl Iterator<Item = Subject> {
        self.state
            .iter_all_tabs()
            .filter_map(|(_, tab)| if let Tab::Subject(subject) = tab { Some(*subject) } else { None })
    }
}

struct Viewer<'a> {
    model: &'a Model,
    panels: &'a mut Panels,
    out: &'a mut Actions,
    shown: Vec<Subject>,
    pressed: Option<Subject>,
    hovered: Option<Tab>,
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::new(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        match *tab {
            Tab::Panel(kind) => kind.title(self.model).into(),
            Tab::Subject(subject) => title_of(self.model, subject).into(),
        }
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        let name = match *tab {
            Tab::Panel(kind) => format!("{kind:?}"),
            Tab::Subject(subject) => {
                self.model.definition(subject).map_or("File", |it| it.title()).to_owned()
            }
        };
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{name} tab")));
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        if ui.input(|input| input.pointer.hover_pos()).is_some_and(|at| ui.max_rect().contains(at)) {
            self.hovered = Some(*tab);
        }
        match *tab {
            Tab::Panel(kind) => self.panels.show(ui, kind, self.model, self.out),
            Tab::Subject(subject) => {
                self.shown.push(subject);
                if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect()) {
                    self.pressed = Some(subject);
                }
                self.panels.show_subject(ui, subject, self.model, self.out);
            }
        }
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        matches!(tab, Tab::Subject(_))
    }

    fn allowed_in_windows(&self, _: &mut Tab) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }

    fn tab_style_override(&self, tab: &Tab, style: &egui_dock::TabStyle) -> Option<egui_dock::TabStyle> {
        let Tab::Subject(subject) = *tab else { return None };
        // Only a definition is shown as a canvas, which fills its tab to the edges.
        self.model.definition(subject)?;
        let mut style = style.clone();
        style.tab_body.inner_margin = 0.into();
        Some(style)
    }
}
