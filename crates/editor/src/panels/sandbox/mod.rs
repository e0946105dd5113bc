//! The sandbox battle, drawn as a card game.

mod belongings;
mod board;
mod chain;
mod choice;
mod hand;
mod hint;
mod overrides;
mod piles;
mod toolbar;
mod units;

pub use toolbar::lineup_picker;

use cardwave_battle::{Battle, DefinitionKind, Entity, Outcome, Side, UnitView};
use cardwave_workbench::scenario::display_name;
use egui::{Align2, Rect, Ui, UiBuilder, vec2};

use crate::action::{Action, Actions, sentence};
use crate::model::{Model, Subject};
use crate::theme::{self, icon};
use crate::widgets::{callout, hotspot, kind_of, placeholder};

/// The height that the hand needs. A smaller panel scrolls.
const LEAST_TABLE: f32 = 120.0;

#[derive(Default)]
pub struct Battlefield {
    /// The card or potion that waits for a target.
    aiming: Option<Entity>,
    /// Places among the open Choice's options.
    picked: Vec<usize>,
    /// Where each unit was drawn in this frame.
    places: Vec<(Entity, Rect)>,
    gate: String,
    pub hint: hint::Hint,
}

/// What every part of the battlefield needs during one frame.
struct Scene<'a> {
    model: &'a Model,
    battle: &'a Battle,
    out: &'a mut Actions,
}

impl<'a> Scene<'a> {
    fn name_of(&self, entity: Entity) -> String {
        display_name(self.battle, entity)
    }

    fn subject_of(&self, entity: Entity) -> Option<Subject> {
        let battle = self.battle;
        let find = |kind, id| self.model.find(kind, id);
        let unit = || find(DefinitionKind::Unit, battle.unit(entity)?.id());
        unit()
            .or_else(|| find(DefinitionKind::Card, battle.card(entity)?.id()))
            .or_else(|| find(DefinitionKind::Status, battle.status(entity)?.id()))
            .or_else(|| battle.item(entity).and_then(|item| find(kind_of(item), item.id())))
    }

    /// The unit whose hand and piles are shown: whoever's turn it is, unless a bot plays that side.
    fn seat(&self) -> Option<UnitView<'a>> {
        let battle = self.battle;
        let bot = self.model.sandbox.history().and_then(|it| it.bot_side());
        let is_played = |unit: &UnitView<'_>| unit.intent().is_none() && Some(unit.side()) != bot;
        battle.unit(battle.active()).filter(is_played).or(battle.unit(battle.player()))
    }

    /// Whether a campaign is between its fights.
    fn is_in_camp(&self) -> bool {
        self.battle.campaign().is_some_and(|campaign| campaign.encounter.is_none())
    }

    fn rival(&self) -> Option<UnitView<'a>> {
        rival_in(self.battle)
    }
}

fn inside(ui: &mut Ui, rect: Rect, layout: egui::Layout) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(layout))
}

impl Battlefield {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        self.toolbar(ui, model, out);
        self.hint.show(ui, model, out);
        if let Some(waves) = model.sandbox.waves() {
            return super::debug::story(ui, waves);
        }
        if model.sandbox.live().is_some() && model.sandbox.battle().is_none() {
            return placeholder(ui, icon::PLUGS_CONNECTED, "The game has yet to begin a battle.");
        }
        let Some(battle) = model.sandbox.battle() else {
            let why = model
                .sandbox
                .failure
                .as_deref()
                .unwrap_or("the battle starts once the project has no errors");
            return placeholder(ui, icon::SWORD, &sentence(why));
        };
        toolbar::comparison(ui, model, out);
        let mut scene = Scene { model, battle, out };
        self.belongings(ui, &mut scene);
        let least =
            LEAST_TABLE + if scene.rival().is_some() { 2.0 * board::LEAST_ROW } else { units::LEAST_HEIGHT };
        let height = ui.available_height().max(least);
        let scroll = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        scroll.show(ui, |ui| {
            let (_, area) = ui.allocate_space(vec2(ui.available_width(), height));
            self.battle(ui, area, &mut scene);
        });
    }

    fn battle(&mut self, ui: &mut Ui, area: Rect, scene: &mut Scene<'_>) {
        let battle = scene.battle;
        ui.painter().rect_filled(area, theme::RADIUS, theme::colours(ui).sunken);
        let area = area.shrink(6.0);
        let field_height = match scene.rival() {
            Some(_) => (area.height() * 0.54).clamp(2.0 * board::LEAST_ROW, 420.0),
            None => (area.height() * 0.42).clamp(units::LEAST_HEIGHT, 260.0),
        };
        let (field, table) = area.split_top_bottom_at_y(area.top() + field_height);
        if let Some(card) = self.aiming
            && ((battle.can_play(card).is_err() && battle.can_use(card).is_err())
                || ui.input(|input| input.key_pressed(egui::Key::Escape)))
        {
            self.aiming = None;
        }
        self.places.clear();
        if scene.rival().is_some() {
            self.board(ui, field, scene);
        } else {
            let crowd = |side| units::shown(battle, side).len().max(1) as f32 + 0.6;
            let our_share = crowd(Side::Player) / (crowd(Side::Player) + crowd(Side::Enemy));
            let (ours, theirs) = field.split_left_right_at_fraction(our_share);
            self.line_up(ui, ours, &units::shown(battle, Side::Player), scene);
            self.line_up(ui, theirs, &units::shown(battle, Side::Enemy), scene);
            if scene.is_in_camp() {
                camp(ui, theirs, battle);
            }
        }

        let table = table.with_min_y(table.top() + 6.0);
        let (left, rest) = table.split_left_right_at_x(table.left() + 92.0);
        let (middle, right) = rest.split_left_right_at_x(rest.right() - 100.0);
        piles::show(ui, left, right, scene);
        let mut middle = middle.shrink2(vec2(8.0, 0.0));
        if battle.chain().len() > 0 {
            chain::stack(ui, middle.with_min_x(middle.right() - chain::WIDTH), scene);
            middle.max.x -= chain::WIDTH + 8.0;
        }
        match (battle.outcome(), battle.choice()) {
            (Some(outcome), _) => ending(ui, middle, outcome),
            (_, Some(choice)) => self.choice(ui, middle, &choice, scene),
            _ => {
                self.picked.clear();
                self.hand(ui, middle, scene);
            }
        }
        self.floaters(ui, scene.model);
        // Last, since drawing the units and cards is what asks the questions.
        question_fault(ui, area, scene);
    }
}

/// Says so if something that this frame shows was cut short by a limit. It lies over the battle, so nothing moves.
fn question_fault(ui: &mut Ui, area: Rect, scene: &mut Scene<'_>) {
    let Some(fault) = scene.battle.take_question_fault() else { return };
    let colours = theme::colours(ui);
    let mut strip = inside(ui, area, egui::Layout::top_down(egui::Align::Min));
    let backing = egui::Frame::new().fill(colours.sunken).corner_radius(theme::RADIUS);
    let link =
        backing.show(&mut strip, |ui| callout(ui, colours.bad, |ui| ui.link(sentence(&fault.to_string()))));
    if link.inner.clicked()
        && let Some(node) = fault.nodes.first()
    {
        scene.out.push(Action::ShowNode(node.clone()));
    }
}

/// In the place of the enemies.
fn camp(ui: &Ui, rect: Rect, battle: &Battle) {
    let (glyph, words) =
        if battle.wares().is_empty() { (icon::CAMPFIRE, "In camp") } else { (icon::STOREFRONT, "In a shop") };
    let colour = theme::colours(ui).weak;
    let place = ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        format!("{glyph}  {words}"),
        theme::font(20.0),
        colour,
    );
    hotspot(ui, place, ui.id().with("camp"), egui::Sense::hover(), || words.to_owned());
}

fn ending(ui: &Ui, rect: Rect, outcome: Outcome) {
    let colours = theme::colours(ui);
    let (words, colour) = match outcome {
        Outcome::Win => ("Victory", colours.good),
        Outcome::Loss => ("Defeat", colours.bad),
        Outcome::Draw => ("Draw", colours.strong),
        _ => ("The rules ran away", colours.warning),
    };
    let place =
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, words, theme::strong_font(26.0), colour);
    hotspot(ui, place, ui.id().with("ending"), egui::Sense::hover(), || words.to_owned());
}

/// The first enemy that holds cards, which makes the battle a duel.
pub fn rival_in(battle: &Battle) -> Option<UnitView<'_>> {
    let has_cards = |unit: &UnitView<'_>| {
        ["deck", "hand", "discard", "resolving"]
            .iter()
            .any(|zone| unit.zone(zone).is_some_and(|it| !it.is_empty()))
    };
    battle
        .units()
        .find(|unit| unit.side() == Side::Enemy && (has_cards(unit) || unit.entity() == battle.active()))
}
