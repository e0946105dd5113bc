//! A text field that offers names once `{` is typed.

use egui::text::{CCursor, CCursorRange};
use egui::{Area, Frame, Id, Key, Modifiers, Order, Response, TextEdit, Ui};

use super::{named, row};

const MOST_OFFERED: usize = 8;

pub struct Completion {
    /// With its brackets.
    pub written: String,
    /// What players see of it.
    pub title: String,
}

/// What was on offer in the last frame.
#[derive(Clone, Default)]
struct Offer {
    /// Of the text, from the bracket to the cursor.
    bytes: std::ops::Range<usize>,
    written: Vec<String>,
    cursor: usize,
}

pub fn completing_field(
    ui: &mut Ui,
    text: &mut String,
    name: &str,
    all: impl FnOnce() -> Vec<Completion>,
) -> Response {
    let id = ui.make_persistent_id(("completing", name));
    let mut offer = ui.data_mut(|data| data.remove_temp::<Offer>(id)).unwrap_or_default();
    let mut is_taken = false;
    // Before the field, which would take these keys for itself.
    if !offer.written.is_empty() {
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        offer.cursor += usize::from(is_pressed(Key::ArrowDown))
            + if is_pressed(Key::ArrowUp) { offer.written.len() - 1 } else { 0 };
        offer.cursor %= offer.written.len();
        is_taken = (is_pressed(Key::Enter) || is_pressed(Key::Tab)) && take(ui, id, text, &offer);
    }
    let field = TextEdit::multiline(text).id(id).desired_rows(2).desired_width(f32::INFINITY);
    let shown = field.lock_focus(!offer.written.is_empty()).show(ui);
    let mut response = named(shown.response.response, name);
    // A press on the list takes the focus from the field, and the list must outlast that.
    let is_pressing = !offer.written.is_empty()
        && ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    let typed =
        shown.state.cursor.char_range().and_then(|range| open_bracket(text, range.primary.index.into()));
    if let Some(bytes) = typed.filter(|_| response.has_focus() || is_pressing) {
        let matches = matching(all(), &text[bytes.start + 1..bytes.end]);
        let cursor = if bytes == offer.bytes { offer.cursor } else { 0 };
        offer = Offer { bytes, written: matches.iter().map(|it| it.written.clone()).collect(), cursor };
        if let Some(clicked) = list(ui, id, &response, &matches, cursor) {
            is_taken |= take(ui, id, text, &Offer { cursor: clicked, ..offer });
        } else {
            ui.data_mut(|data| data.insert_temp(id, offer));
        }
    }
    if is_taken {
        response.mark_changed();
    }
    response
}

/// From a bracket to the cursor, if all between could begin a name and no bracket closes it.
fn open_bracket(text: &str, cursor: usize) -> Option<std::ops::Range<usize>> {
    let is_of_name = |letter: char| letter.is_alphanumeric() || "_:-".contains(letter);
    let end = text.char_indices().nth(cursor).map_or(text.len(), |(at, _)| at);
    let before = text[..end].trim_end_matches(is_of_name).strip_suffix('{')?;
    let is_closed = text[end..].trim_start_matches(is_of_name).starts_with(['}', '|']);
    (!is_closed && !before.ends_with('{')).then_some(before.len()..end)
}

fn matching(mut all: Vec<Completion>, typed: &str) -> Vec<Completion> {
    let typed = typed.to_lowercase();
    all.retain(|it| it.written.to_lowercase().contains(&typed) || it.title.to_lowercase().contains(&typed));
    all.sort_by_key(|it| !it.title.to_lowercase().starts_with(&typed));
    all.truncate(MOST_OFFERED);
    all
}

fn list(ui: &Ui, id: Id, field: &Response, matches: &[Completion], cursor: usize) -> Option<usize> {
    matches.first()?;
    let rows = |ui: &mut Ui| {
        ui.set_width(field.rect.width().max(200.0));
        ui.spacing_mut().item_spacing.y = 1.0;
        (0..matches.len()).filter(|&place| row(ui, place == cursor, &matches[place].written).clicked()).last()
    };
    let area = Area::new(id.with("list")).order(Order::Foreground).fixed_pos(field.rect.left_bottom());
    area.show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, rows).inner).inner
}

/// False if the text has changed under the offer.
fn take(ui: &Ui, id: Id, text: &mut String, offer: &Offer) -> bool {
    let Some(written) = offer.written.get(offer.cursor).filter(|_| text.get(offer.bytes.clone()).is_some())
    else {
        return false;
    };
    text.replace_range(offer.bytes.clone(), written);
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    let after = CCursor::new(text[..offer.bytes.start + written.len()].chars().count());
    state.cursor.set_char_range(Some(CCursorRange::one(after)));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
    true
}
