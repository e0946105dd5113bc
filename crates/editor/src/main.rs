#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use std::path::PathBuf;

use anyhow::anyhow;
use cardwave_editor::{App, Launch, system_dialog};
use cardwave_workbench::editing::is_link;
use clap::Parser;

const APP_ID: &str = "cardwave-editor";

/// Wire card effects, and step through them in a sandbox battle.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  cardwave-editor            Open the starter project\n  cardwave-editor my-cards   Open the project in that folder"
)]
struct Args {
    /// A project's folder or zip, a bundle, or a link to a moment. The built-in starter if left out.
    project: Option<PathBuf>,
}

fn main() -> anyhow::Result<()> {
    let mut project = Args::parse().project;
    let link =
        project.take_if(|it| is_link(&it.to_string_lossy())).map(|it| it.to_string_lossy().into_owned());
    let launch = Launch {
        project,
        link,
        page: None,
        recovery_folder: eframe::storage_dir(APP_ID).map(|folder| folder.join("recovery")),
        games_folder: cardwave_workbench::live::games_folder().ok(),
        system_fonts: true,
        welcomes: true,
        file_dialog: system_dialog(),
        platform: cardwave_workbench::platform::native().clone(),
    };
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_inner_size([1600.0, 900.0])
        .with_min_inner_size([900.0, 560.0])
        .with_icon(eframe::icon_data::from_png_bytes(cardwave_assets::ICON_PNG)?);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native(
        "Cardwave",
        options,
        Box::new(|creation| Ok(Box::new(App::new(&creation.egui_ctx, creation.storage, launch)))),
    )
    .map_err(|error| {
        anyhow!("cannot open a window: {error}\nThe README lists the libraries that Linux needs for one.")
    })
}
