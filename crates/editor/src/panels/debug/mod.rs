//! Views of the sandbox's history.

mod console;
mod log;
mod odds;
mod own_world;
mod watch;
mod wave;
mod why;

use cardwave_workbench::debugger::{History, Moment};
use egui::{Slider, Ui};

pub use console::Console;
pub use log::Log;
pub use odds::Odds;
pub use own_world::story;
pub use watch::Watches;
pub use wave::wave;
pub use why::why;

use crate::action::Actions;
use crate::model::Model;
use crate::sandbox::Order;
use crate::theme::{self, icon};
use crate::widgets::{named, placeholder};

/// The history, or else a word on why there is none.
fn history<'a>(ui: &mut Ui, model: &'a Model) -> Option<(&'a History, &'a cardwave_battle::Battle)> {
    let found = model.sandbox.history().zip(model.sandbox.battle());
    if found.is_none() {
        placeholder(ui, icon::SWORD, "No battle has begun.");
    }
    found
}

/// The whole battle from left to right, with a mark for each input. Gives the ends of its rail.
fn timeline(ui: &mut Ui, history: &History, out: &mut Actions) -> egui::Rangef {
    let first = history.start().0;
    let last = history.end().0;
    let mut now = history.now().0;
    ui.horizontal(|ui| {
        let count = |now| egui::RichText::new(format!("{} of {}", now - first, last - first)).small().weak();
        // Room for the longest count, so that the rail stays still while it is dragged.
        let longest = egui::WidgetText::from(count(last)).into_galley(
            ui,
            Some(egui::TextWrapMode::Extend),
            f32::INFINITY,
            egui::TextStyle::Small,
        );
        ui.spacing_mut().slider_width =
            (ui.available_width() - (longest.size().x + 20.0).max(96.0)).max(40.0);
        let response = named(ui.add(Slider::new(&mut now, first..=last).show_value(false)), "Timeline");
        let rail = response.rect.shrink2(egui::vec2(8.0, 0.0));
        for input in history.inputs().iter().rev().take(300).filter(|it| it.moment.0 > first) {
            let x = rail.left() + rail.width() * (input.moment.0 - first) as f32 / (last - first) as f32;
            ui.painter().vline(x, rail.bottom() - 4.0..=rail.bottom(), (1.0, theme::colours(ui).weak));
        }
        ui.label(count(now));
        if response.changed() {
            out.order(Order::Seek(Moment(now)));
        }
        rail.x_range()
    })
    .inner
}
