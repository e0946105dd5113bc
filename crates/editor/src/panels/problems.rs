use cardwave_runtime::Problem;
use cardwave_workbench::editing::{DocId, GraphEdit};
use egui::{CollapsingHeader, RichText, ScrollArea, Ui};

use crate::action::{Action, Actions, sentence};
use crate::model::{Model, Subject};
use crate::theme::{self, icon};
use crate::widgets::{named, placeholder, strong};

const MOST_LISTED: usize = 200;

pub fn show(ui: &mut Ui, model: &Model, out: &mut Actions) {
    let problems = &model.compiler.latest.problems;
    if !model.compiler.has_checked() {
        return placeholder(ui, icon::HOURGLASS, "Checking…");
    }
    let untranslated = &model.compiler.latest.untranslated;
    if problems.is_empty() && untranslated.is_empty() {
        return placeholder(ui, icon::CHECK_CIRCLE, "Nothing is wrong with this project.");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (id, problem) in problems.iter().take(MOST_LISTED) {
            let Some(title) = model.workspace.version(*id).map(|version| version.title()) else { continue };
            let node = problem.place.pin().map(|(node, _)| node.to_owned());
            let place = node.as_ref().map_or(title.clone(), |node| format!("{title} › {node}"));
            if named(ui.link(strong(&place)), format!("Go to {place}")).clicked() {
                out.push(Action::Show(Subject::Document(*id), node));
            }
            describe(ui, Some(*id), problem, out);
            ui.separator();
        }
        if problems.len() > MOST_LISTED {
            ui.weak(format!("and {} more", problems.len() - MOST_LISTED));
        }
        if !untranslated.is_empty() {
            let section = CollapsingHeader::new(format!("For translators ({})", untranslated.len()))
                .id_salt("untranslated");
            section.show(ui, |ui| {
                for problem in untranslated.iter().take(MOST_LISTED) {
                    describe(ui, None, problem, out);
                    ui.separator();
                }
            });
        }
    });
}

/// What is wrong and how to fix it, with a button if that needs no decision.
pub fn describe(ui: &mut Ui, document: Option<DocId>, problem: &Problem, out: &mut Actions) {
    let colours = theme::colours(ui);
    let (glyph, colour) =
        if problem.is_error() { (icon::X_CIRCLE, colours.bad) } else { (icon::WARNING, colours.warning) };
    ui.label(RichText::new(format!("{glyph} {}", sentence(&problem.message))).color(colour));
    ui.weak(sentence(&problem.mend));
    if let Some(document) = document
        && let Some(fix) = &problem.fix
        && let Some((node, _)) = problem.place.pin()
        && ui.button("Fix It").clicked()
    {
        let edit = GraphEdit::Set {
            node: node.to_owned(),
            port: fix.port.clone(),
            value: Some(fix.value.clone()),
            settled: true,
        };
        out.push(Action::Graph { document, gesture: None, edit });
    }
}
