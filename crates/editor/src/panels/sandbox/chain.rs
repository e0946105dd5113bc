//! The chain as a stack, and the abilities that start one.

use cardwave_battle::{Entity, LinkView, Negation};
use cardwave_workbench::scenario::activation;
use egui::{Align2, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use super::Scene;
use crate::action::{Action, sentence};
use crate::theme::{self, icon};
use crate::widgets::{hotspot, named, paint_clipped};

pub(super) const WIDTH: f32 = 190.0;
const LINK: f32 = 34.0;

/// The first link is at the bottom, and the one that resolves next is on top.
pub(super) fn stack(ui: &Ui, area: Rect, scene: &mut Scene<'_>) {
    let colours = theme::colours(ui);
    let count = scene.battle.chain().len();
    let title = paint_clipped(
        ui.painter(),
        area.center_bottom(),
        Align2::CENTER_BOTTOM,
        &format!("{} Chain", icon::LINK),
        theme::strong_font(theme::SMALL),
        colours.weak,
        area.width(),
    );
    let floor = title.top() - 3.0;
    // Links overlap when there are too many for the height.
    let stride = (LINK + 3.0).min((floor - area.top() - LINK) / (count.max(2) - 1) as f32);
    for (place, link) in scene.battle.chain().enumerate() {
        let rect = Rect::from_min_size(
            egui::pos2(area.left(), floor - LINK - stride * place as f32),
            vec2(area.width(), LINK),
        );
        let edge = if link.is_resolving {
            colours.lit
        } else if place + 1 == count {
            colours.accent
        } else {
            colours.line
        };
        ui.painter().rect(rect, theme::RADIUS, colours.raised, Stroke::new(1.5, edge), StrokeKind::Inside);
        let name = format!("{}  {}", place + 1, scene.name_of(link.holder));
        let detail = detail(&link, scene);
        let inner = rect.shrink2(vec2(7.0, 2.0));
        let ink = if link.negated.is_some() { colours.bad } else { colours.weak };
        paint_clipped(
            ui.painter(),
            inner.left_top(),
            Align2::LEFT_TOP,
            &name,
            theme::strong_font(theme::BODY),
            colours.strong,
            inner.width(),
        );
        paint_clipped(
            ui.painter(),
            inner.left_bottom(),
            Align2::LEFT_BOTTOM,
            &detail,
            theme::font(theme::SMALL),
            ink,
            inner.width(),
        );
        let response = hotspot(ui, rect, ui.id().with(("link", place)), Sense::click(), || {
            format!("Link {name}: {detail}")
        });
        let hint = format!("{detail}\nSpeed {}. Click to open its graph.", link.ability.speed);
        if response.on_hover_text(hint).clicked()
            && let Some(subject) = scene.subject_of(link.ability.host)
        {
            scene.out.push(Action::Show(subject, None));
        }
    }
}

fn detail(link: &LinkView<'_>, scene: &Scene<'_>) -> String {
    let targets: Vec<_> = link.targets.iter().map(|&target| scene.name_of(target)).collect();
    let modes = Vec::from_iter(link.modes.iter().map(|mode| scene.battle.translate(mode))).join(" + ");
    match link.negated {
        Some(Negation::Activation) => "Activation negated".to_owned(),
        Some(_) => "Effect negated".to_owned(),
        None if targets.is_empty() && modes.is_empty() => format!("By {}", scene.name_of(link.player)),
        None if targets.is_empty() => modes,
        None if modes.is_empty() => format!("At {}", targets.join(", ")),
        None => format!("{modes}, at {}", targets.join(", ")),
    }
}

pub(super) fn has_legal_ability(holder: Entity, scene: &Scene<'_>) -> bool {
    scene.battle.abilities(holder).any(|it| scene.battle.can_activate(it.host, it.id).is_ok())
}

/// A button for each ability, with the reason under one that cannot be activated.
pub(super) fn abilities(ui: &mut Ui, holder: Entity, scene: &mut Scene<'_>) {
    for ability in scene.battle.abilities(holder) {
        let refusal = scene.battle.can_activate(ability.host, ability.id).err();
        let button =
            egui::Button::new(format!("{}  {}", icon::LIGHTNING, sentence(&ability.name.replace('_', " "))));
        if named(ui.add_enabled(refusal.is_none(), button), format!("Activate {}", ability.name)).clicked() {
            if let Some(command) = activation(scene.battle, holder, &ability) {
                scene.out.give(command);
            }
            ui.close();
        }
        if let Some(why) = refusal {
            ui.label(egui::RichText::new(sentence(&why.to_string())).small().weak());
        }
    }
}
