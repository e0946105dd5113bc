//! The presenter for a Choice.

use cardwave_battle::{Choice, Value};
use cardwave_workbench::scenario::{Command, describe_value, pick_of_option};
use egui::{Align, Button, Layout, Rect, ScrollArea, Sense, Ui, vec2};

use super::{Battlefield, Scene, hand, inside};
use crate::theme;
use crate::widgets::{CardFace, hotspot, named, primary_button, strong};

const WIDEST_PROMPT: f32 = 440.0;
/// More cards than this are listed by name.
const MOST_FACES: usize = 14;

impl Battlefield {
    pub(super) fn choice(&mut self, ui: &mut Ui, area: Rect, choice: &Choice<'_>, scene: &mut Scene<'_>) {
        let battle = scene.battle;
        let options = choice.options().collect::<Vec<_>>();
        self.picked.retain(|&place| place < options.len());
        let (top, room) = area.split_top_bottom_at_y(area.top() + 24.0);
        let top =
            Rect::from_center_size(top.center(), top.size().min(egui::vec2(WIDEST_PROMPT, top.height())));
        let mut is_answered =
            self.prompt(&mut inside(ui, top, Layout::right_to_left(Align::Min)), choice, scene);
        let card =
            |option: &Value| if let Value::Entity(entity) = option { battle.card(*entity) } else { None };
        let mut clicked = None;
        if options.is_empty() {
            ui.painter().text(
                room.center(),
                egui::Align2::CENTER_CENTER,
                "Nothing to respond with",
                theme::font(theme::BODY),
                theme::colours(ui).weak,
            );
        }
        if options.len() <= MOST_FACES && options.iter().all(|option| card(option).is_some()) {
            for (place, (rect, card)) in
                hand::fan(room, options.len()).zip(options.iter().filter_map(card)).enumerate()
            {
                let response = hotspot(ui, rect, ui.id().with(("option", place)), Sense::click(), || {
                    option_name(scene, place)
                });
                let face = CardFace::live(scene.model, card, None);
                let colours = theme::colours(ui);
                let outline = if self.picked.contains(&place) {
                    Some(colours.lit)
                } else if response.hovered() {
                    Some(colours.accent)
                } else {
                    None
                };
                face.paint(ui, ui.painter(), scene.model, rect, outline);
                if response.on_hover_ui(|ui| hand::enlarged(ui, &face, scene.model)).clicked() {
                    clicked = Some(place);
                }
            }
        } else {
            ScrollArea::vertical().show(&mut inside(ui, room, Layout::top_down(Align::Min)), |ui| {
                ui.horizontal_wrapped(|ui| {
                    for (place, option) in options.iter().enumerate().take(500) {
                        let words = match option {
                            Value::Entity(it) => scene.name_of(*it),
                            _ => describe_value(battle, option),
                        };
                        let button = Button::new(words)
                            .selected(self.picked.contains(&place))
                            .min_size(vec2(84.0, 34.0));
                        if named(ui.add(button), option_name(scene, place)).clicked() {
                            clicked = Some(place);
                        }
                    }
                });
            });
        }
        if let Some(place) = clicked {
            if let Some(known) = self.picked.iter().position(|&it| it == place) {
                self.picked.remove(known);
            } else if self.picked.len() < choice.most() {
                self.picked.push(place);
            }
            // A Choice of one has no Confirm button.
            is_answered = choice.most() == 1;
        }
        if is_answered {
            scene.out.give(Command::Choose(
                self.picked.drain(..).filter_map(|place| pick_of_option(battle, place)).collect(),
            ));
        }
    }

    /// True if the answer is to be given.
    fn prompt(&mut self, ui: &mut Ui, choice: &Choice<'_>, scene: &Scene<'_>) -> bool {
        let fewest = choice.fewest();
        let most = choice.most();
        let is_confirmed =
            most > 1 && ui.add_enabled(self.picked.len() >= fewest, primary_button("Confirm")).clicked();
        let is_skipped = choice.can_skip()
            && ui.button(if scene.battle.is_response_window() { "Pass" } else { "Skip" }).clicked();
        if is_skipped {
            self.picked.clear();
        }
        if most > 1 {
            ui.weak(format!("{} of {}{most}", self.picked.len(), if fewest < most { "up to " } else { "" }));
        }
        let prompt = choice.prompt();
        let prompt = if prompt.is_empty() { "Choose".to_owned() } else { prompt };
        let prompt = if scene.rival().is_some() {
            format!("{}: {prompt}", scene.battle.label(choice.chooser()))
        } else {
            prompt
        };
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            ui.add(egui::Label::new(strong(prompt).color(theme::colours(ui).lit)).truncate())
        });
        is_confirmed || is_skipped
    }
}

fn option_name(scene: &Scene<'_>, place: usize) -> String {
    format!("Option {}", pick_of_option(scene.battle, place).map(|pick| pick.to_string()).unwrap_or_default())
}
