//! Choosing one name from many.

use cardwave_workbench::editing::likeness;
use egui::{Key, Modifiers, Popup, PopupCloseBehavior, Response, ScrollArea, Ui};

use super::{named, row, search_box};
use crate::theme::icon;

/// A button that opens a searchable list. If `is_open`, a name that is not listed can be typed.
pub fn picker(
    ui: &mut Ui,
    (name, shown): (&str, &str),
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

/// The list itself, for use inside a menu.
pub fn pick_list(ui: &mut Ui, id: egui::Id, options: Vec<String>, is_open: bool) -> Option<String> {
    const MOST_SHOWN: usize = 200;
    ui.set_max_width(220.0);
    let pass = ui.ctx().cumulative_pass_nr();
    let kept = ui.data(|data| data.get_temp::<(u64, String, usize)>(id)).filter(|kept| kept.0 + 1 >= pass);
    let (_, mut search, mut place) = kept.unwrap_or_default();
    let mut ranked: Vec<_> =
        options.into_iter().filter_map(|it| Some((likeness(&search, &it)?, it))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    if is_open && !search.trim().is_empty() && ranked.first().is_none_or(|best| best.0 > 0) {
        ranked.insert(0, (0, search.trim().to_owned()));
    }
    ranked.truncate(MOST_SHOWN);
    let (has_moved, is_entered) = step_through(ui, &mut place, ranked.len());
    let field = search_box(ui, &mut search, if is_open { "Search, or type a new one" } else { "Search" });
    field.request_focus();
    place = if field.changed() { 0 } else { place };
    let mut picked = ranked.get(place).filter(|_| is_entered).map(|it| it.1.clone());
    ScrollArea::vertical().max_height(260.0).min_scrolled_height(ranked.len().min(10) as f32 * 22.0).show(
        ui,
        |ui| {
            for (index, (_, option)) in ranked.iter().enumerate() {
                let response = row(ui, index == place, if option.is_empty() { "none" } else { option });
                if has_moved && index == place {
                    response.scroll_to_me(None);
                }
                picked = response.clicked().then(|| option.clone()).or(picked.take());
            }
            if ranked.is_empty() {
                ui.weak("Nothing to choose");
            }
        },
    );
    ui.data_mut(|data| data.insert_temp(id, (pass, search, place)));
    if picked.is_some() {
        ui.close();
    }
    picked
}

/// Moves through a list with the arrow keys. Returns whether it moved, and whether Enter was pressed.
pub fn step_through(ui: &Ui, place: &mut usize, length: usize) -> (bool, bool) {
    let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
        .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
    *place = (*place + down).saturating_sub(up).min(length.saturating_sub(1));
    (up + down > 0, enter > 0)
}
