//! Choosing one name from many.

use cardwave_workbench::editing::likeness;
use egui::{Key, Modifiers, Popup, PopupCloseBehavior, Response, ScrollArea, Ui};

use super::{named, row, search_box};
use crate::theme::icon;

/// A button that opens a searchable list. If `is_open`, a name that is not listed can be typed.
pub fn picker(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    width: f32,
    is_open: bool,
    options: impl FnOnce() -> Vec<String>,
) -> (Response, Option<String>) {
    let caret = egui::RichText::new(icon::CARET_DOWN).size(9.0).weak();
    let button = egui::Button::new(shown).right_text(caret).truncate().gap(2.0);
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    let response = named(ui.add_sized(size, button.min_size(size)), name);
    let popup = Popup::menu(&response)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .width(width.max(170.0));
    let picked =
        popup.show(|ui| pick_list(ui, response.id, options(), is_open)).and_then(|shown| shown.inner);
    (response, picked)
}

/// What an open list remembers from one frame to the next.
#[derive(Clone, Default)]
struct ListState {
    /// The last pass that showed it.
    pass: u64,
    search: String,
    cursor: usize,
}

/// The list itself, for use inside a menu.
pub fn pick_list(ui: &mut Ui, id: egui::Id, options: Vec<String>, is_open: bool) -> Option<String> {
    const MOST_SHOWN: usize = 200;
    ui.set_max_width(220.0);
    let pass = ui.ctx().cumulative_pass_nr();
    // A list that missed a pass was closed, and opens afresh.
    let kept = ui.data(|data| data.get_temp::<ListState>(id)).filter(|kept| kept.pass + 1 >= pass);
    let ListState { mut search, mut cursor, .. } = kept.unwrap_or_default();
    let mut ranked: Vec<_> =
        options.into_iter().filter_map(|it| Some((likeness(&search, &it)?, it))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    if is_open && !search.trim().is_empty() && ranked.first().is_none_or(|&(rank, _)| rank > 0) {
        ranked.insert(0, (0, search.trim().to_owned()));
    }
    ranked.truncate(MOST_SHOWN);
    let ListKeys { has_moved, is_entered } = step_through(ui, &mut cursor, ranked.len());
    let field = search_box(ui, &mut search, if is_open { "Search, or type a new one" } else { "Search" });
    field.request_focus();
    if field.changed() {
        cursor = 0;
    }
    let mut picked = None;
    if is_entered && let Some((_, option)) = ranked.get(cursor) {
        picked = Some(option.clone());
    }
    ScrollArea::vertical().max_height(260.0).min_scrolled_height(ranked.len().min(10) as f32 * 22.0).show(
        ui,
        |ui| {
            for (index, (_, option)) in ranked.iter().enumerate() {
                let response = row(ui, index == cursor, if option.is_empty() { "none" } else { option });
                if has_moved && index == cursor {
                    response.scroll_to_me(None);
                }
                if response.clicked() {
                    picked = Some(option.clone());
                }
            }
            if ranked.is_empty() {
                ui.weak("Nothing to choose");
            }
        },
    );
    ui.data_mut(|data| data.insert_temp(id, ListState { pass, search, cursor }));
    if picked.is_some() {
        ui.close();
    }
    picked
}

/// What the keys did to a list in this frame.
pub struct ListKeys {
    pub has_moved: bool,
    pub is_entered: bool,
}

/// Moves through a list with the arrow keys. Call it before the search box is made, which would use them too.
pub fn step_through(ui: &Ui, cursor: &mut usize, length: usize) -> ListKeys {
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    let up = presses(Key::ArrowUp);
    let down = presses(Key::ArrowDown);
    let enter = presses(Key::Enter);
    *cursor = (*cursor + down).saturating_sub(up).min(length.saturating_sub(1));
    ListKeys { has_moved: up + down > 0, is_entered: enter > 0 }
}
