//! The project's settings for the rules that games disagree on.

use cardwave_battle::authoring::{DeathOrder, Deaths, Preset, Project, Ruling, SettingHelp};
use egui::Ui;

use super::form::Form;
use crate::widgets::{explained, heading, named};

const AT_ONCE: &str = "A unit at 0 HP dies straight away. A heal later in the same effect comes too late.";
const AFTER_EFFECT: &str =
    "A unit at 0 HP dies when the effect ends. \"Deal 2, then heal 2\" leaves a 2 HP creature standing.";

pub fn show(ui: &mut Ui, form: &mut Form<'_>, project: &mut Project) {
    ui.add_space(8.0);
    heading(ui, "Rules that games disagree on");
    preset(ui, form, project);

    let deaths = [(Deaths::AtOnce, "At once"), (Deaths::AfterEffect, "After the effect")];
    form.choice(ui, "Deaths", "When a unit at 0 HP dies.", &deaths, &mut project.deaths);
    ui.weak(if project.deaths == Deaths::AtOnce { AT_ONCE } else { AFTER_EFFECT });

    let orders = Vec::from_iter(DeathOrder::ALL.iter().map(|&order| (order, order.help().title)));
    form.choice(ui, "Death order", "For those that die together.", &orders, &mut project.death_order);
    sentence_and_example(ui, project.death_order.help());

    for (is_competitive, title) in [(false, None), (true, Some("For competitive play"))] {
        ui.add_space(8.0);
        if let Some(title) = title {
            heading(ui, title);
        }
        for &ruling in Ruling::ALL.iter().filter(|ruling| ruling.is_competitive() == is_competitive) {
            switch(ui, form, project, ruling);
        }
    }
}

fn sentence_and_example(ui: &mut Ui, help: SettingHelp) {
    ui.weak(format!("{} {}", help.meaning, help.example));
}

fn preset(ui: &mut Ui, form: &mut Form<'_>, project: &mut Project) {
    let before = Preset::of(project);
    let mut presets = Vec::from_iter(Preset::ALL.iter().map(|&preset| (Some(preset), preset.help().title)));
    if before.is_none() {
        presets.push((None, "Your own mix"));
    }
    let mut picked = before;
    form.choice(ui, "Preset", "Sets all of these at once, for a family of games.", &presets, &mut picked);
    if let Some(preset) = picked {
        sentence_and_example(ui, preset.help());
        if picked != before {
            preset.apply(project);
        }
    }
}

fn switch(ui: &mut Ui, form: &mut Form<'_>, project: &mut Project, ruling: Ruling) {
    let help = ruling.help();
    let mut is_on = project.rulings.contains(&ruling);
    form.note(named(ui.checkbox(&mut is_on, help.title), help.title));
    explained(ui, help.meaning, &format!("Example: {}", help.example));
    if is_on {
        project.rulings.insert(ruling);
    } else {
        project.rulings.remove(&ruling);
    }
}
