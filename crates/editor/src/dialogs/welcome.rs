//! Where to begin: a sample, a new project, or one that was open before.

use std::path::PathBuf;

use cardwave_battle::authoring::Preset;
use cardwave_workbench::project::Home;
use egui::{Align2, Rect, RichText, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::action::{Action, Actions, FilePurpose, Leaving};
use crate::command::Command;
use crate::model::Model;
use crate::platform::{IN_PAGE, page};
use crate::theme::{self, icon};
use crate::widgets::{heading, hotspot, named, row};

const COPY: &str = if IN_PAGE { "Make a copy…" } else { "Copy to a folder…" };
const MOST_RECENT: usize = 6;

struct Sample {
    title: &'static str,
    words: &'static str,
    art: [&'static str; 3],
}

const STARTER: Sample = Sample {
    title: "A deck-builder",
    words: "Cards, enemies, relics and a campaign. Start here.",
    art: ["art/cards/strike.png", "art/cards/comet_drop.png", "art/cards/burr_coat.png"],
};
const DUEL: Sample = Sample {
    title: "A duel",
    words: "Two players, creatures and a chain of responses.",
    art: ["art/cards/reef_shark.png", "art/cards/broadside.png", "art/cards/lantern_wisp.png"],
};

/// True once something has been picked.
pub(super) fn show(ui: &mut Ui, model: &Model, recent: &[PathBuf], out: &mut Actions) -> bool {
    let known = out.0.len();
    let mut stays = false;
    ui.label(RichText::new("Welcome to Cardwave").font(theme::strong_font(24.0)).strong());
    ui.weak("Wire a card, play it at once, and step through what it did.");
    heading(ui, "Samples");
    ui.columns(2, |columns| {
        let is_open = *model.workspace.home() == Home::BuiltIn;
        if tile(&mut columns[0], model, &STARTER, if is_open { "Open" } else { COPY }) {
            stays = is_open;
            out.0.extend((!is_open).then_some(Action::AskPath(FilePurpose::NewProject(Preset::DeckBuilder))));
        }
        if tile(&mut columns[1], model, &DUEL, COPY) {
            out.push(Action::AskPath(FilePurpose::NewProject(Preset::ChainDuel)));
        }
    });
    heading(ui, "Your projects");
    ui.horizontal(|ui| {
        for command in [Command::NewProject, Command::OpenProject] {
            if named(ui.button(format!("{}  {}", command.icon(), command.title())), command.title()).clicked()
            {
                out.push(Action::Run(command));
            }
        }
    });
    ui.spacing_mut().item_spacing.y = 1.0;
    for path in recent.iter().take(MOST_RECENT) {
        let line = row(ui, false, format!("{}  {}", icon::CLOCK_COUNTER_CLOCKWISE, page::shown(path)));
        if named(line, format!("Reopen {}", path.display())).clicked() {
            out.push(Action::Leave(Leaving::Open(path.clone())));
        }
    }
    stays || out.0.len() > known
}

/// True if it was clicked.
fn tile(ui: &mut Ui, model: &Model, sample: &Sample, verb: &str) -> bool {
    let colours = theme::colours(ui);
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), 150.0));
    let response = hotspot(ui, rect, id, Sense::click(), || sample.title.to_owned());
    let edge =
        if response.hovered() { Stroke::new(2.0, colours.accent) } else { Stroke::new(1.0, colours.line) };
    ui.painter().rect(rect, theme::RADIUS + 3, colours.sunken, edge, StrokeKind::Inside);
    let inner = rect.shrink(10.0);
    let width = (inner.width() - 12.0) / 3.0;
    for (place, art) in sample.art.iter().enumerate() {
        let frame = Rect::from_min_size(
            inner.min + vec2(place as f32 * (width + 6.0), 0.0),
            vec2(width, width / 1.5),
        );
        if let Some(picture) = model.pictures.of_sample(art) {
            egui::Image::new(&picture).corner_radius(theme::RADIUS).paint_at(ui, frame);
        }
    }
    let painter = ui.painter();
    let above = vec2(0.0, 20.0);
    painter.text(
        inner.left_bottom() - above,
        Align2::LEFT_BOTTOM,
        sample.title,
        theme::strong_font(theme::LARGE),
        colours.strong,
    );
    painter.text(
        inner.right_bottom() - above,
        Align2::RIGHT_BOTTOM,
        verb,
        theme::font(theme::BODY),
        colours.accent,
    );
    painter.text(
        inner.left_bottom(),
        Align2::LEFT_BOTTOM,
        sample.words,
        theme::font(theme::BODY),
        colours.weak,
    );
    response.clicked()
}
