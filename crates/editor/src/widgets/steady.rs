//! Keeping a field where it is while someone is using it.

use egui::{Rect, ScrollArea, Ui, UiBuilder, vec2};

/// Whether a widget in this part of the `ui`'s layer is being typed into or dragged.
pub fn is_in_use(ui: &Ui, area: Rect) -> bool {
    let ctx = ui.ctx();
    let typed_into = ctx.memory(egui::Memory::focused).filter(|_| ctx.text_edit_focused());
    let widget = typed_into.or(ctx.dragged_id()).and_then(|id| ctx.read_response(id));
    widget.is_some_and(|widget| widget.layer_id == ui.layer_id() && area.contains(widget.rect.center()))
}

/// Notices that come and go above some fields. While one of those is in use, the notices keep the room that they had.
pub fn steady(ui: &mut Ui, notices: impl FnOnce(&mut Ui)) {
    let id = ui.id().with("steady");
    let room = ui.available_rect_before_wrap();
    let below = Rect::from_x_y_ranges(room.x_range(), room.top()..=ui.clip_rect().bottom());
    let is_held = is_in_use(ui, below) || egui::Popup::is_any_open(ui.ctx());
    let held_height = ui.data(|data| data.get_temp::<f32>(id)).filter(|_| is_held);
    // One child, whatever it holds, so that the widgets after it keep their ids and so the focus.
    let mut child = ui.new_child(UiBuilder::new().id(id).max_rect(room));
    let height = match held_height {
        Some(0.0) => 0.0,
        Some(height) => {
            ScrollArea::vertical().min_scrolled_height(0.0).max_height(height).show(&mut child, notices);
            height
        }
        None => {
            notices(&mut child);
            child.min_rect().height()
        }
    };
    ui.data_mut(|data| data.insert_temp(id, height));
    ui.allocate_space(vec2(room.width(), height));
}
