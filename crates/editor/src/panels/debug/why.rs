use egui::{Align2, Grid, RichText, Ui, Window};

use crate::action::{Action, Actions};
use crate::model::Model;
use crate::sandbox::{Order, Term};
use crate::widgets::{named, strong};

/// A figure's base, each modifier and replacement, and where they come from.
pub fn why(ui: &Ui, model: &Model, out: &mut Actions) {
    let Some(why) = &model.sandbox.why else { return };
    let mut is_open = true;
    let at = ui.ctx().content_rect().lerp_inside([0.6, 0.55]);
    let title = if why.figure.is_some() { "Why this number?" } else { "Why is it like this?" };
    let window = Window::new(strong(title)).open(&mut is_open).collapsible(false).resizable(false);
    window.order(egui::Order::Foreground).pivot(Align2::CENTER_BOTTOM).default_pos(at).show(ui.ctx(), |ui| {
        ui.set_min_width(210.0);
        ui.weak(&why.title);
        Grid::new("terms").spacing([14.0, 4.0]).show(ui, |ui| {
            let Some((base, result)) = why.figure else {
                if why.terms.is_empty() {
                    ui.label("Nothing modifies it.");
                }
                for it in &why.terms {
                    term(ui, it, out);
                }
                return;
            };
            named(ui.label(base.to_string()), format!("Base {base}"));
            match &why.origin {
                Some(node) => {
                    let title =
                        model.subject_of(node).and_then(|it| model.definition(it)).map(|it| it.title());
                    let link = ui.link(format!("Base, in {}", title.unwrap_or(&node.definition)));
                    if link.on_hover_text("Go to the node").clicked() {
                        out.push(Action::ShowNode(node.clone()));
                    }
                }
                None => {
                    ui.weak("Base");
                }
            }
            ui.end_row();
            for it in why.terms.iter() {
                term(ui, it, out);
            }
            ui.label(strong(format!("= {result}")));
            ui.label(
                RichText::new(if why.terms.is_empty() { "Nothing modifies it" } else { "Rounded down once" })
                    .weak(),
            );
            ui.end_row();
            for it in why.replacements.iter() {
                term(ui, it, out);
            }
        });
    });
    if !is_open {
        out.order(Order::Explain(None));
    }
}

fn term(ui: &mut Ui, term: &Term, out: &mut Actions) {
    ui.label(&term.effect);
    let link = named(ui.link(&term.source), format!("Source {}", term.source));
    if link.on_hover_text("Go to the node").clicked()
        && let Some(node) = &term.node
    {
        out.push(Action::ShowNode(node.clone()));
    }
    ui.end_row();
}
