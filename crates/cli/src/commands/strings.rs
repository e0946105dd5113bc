use std::path::PathBuf;

use anyhow::{Context, bail};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{Home, LanguageUpdate, ProjectFiles};

use super::playable;
use crate::exit::Exit;
use crate::output::{counted, outln};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  cardwave strings my-game --language pl
  cardwave strings my-game --language pl -o polish.csv
  cardwave strings my-game --language pl --from polish.csv")]
pub struct Args {
    /// A project's folder.
    project: PathBuf,
    /// A tag such as pl or pt-BR. Its file in the project's `languages` folder is written or brought up to date.
    #[arg(long)]
    language: String,
    /// Also write the language as a .csv or .xlsx sheet, for a translator.
    #[arg(short, long, value_name = "SHEET")]
    output: Option<PathBuf>,
    /// Take the translations from such a sheet.
    #[arg(long, value_name = "SHEET")]
    from: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let files = ProjectFiles::open(native(), &args.project)?;
    let Home::Folder(folder) = &files.home else {
        bail!("a bundle has no folder for languages; give a project's folder")
    };
    // The texts of a file that cannot be read would seem to have gone.
    let (Some(_), Ok(settings)) = (playable(&args.project, &files.check()), &files.settings.read) else {
        return Ok(Exit::Failure);
    };
    let mut update =
        LanguageUpdate::new(&*files.platform.store, folder, (settings, &files.readable()), &args.language)?;
    if let Some(sheet) = &args.from {
        match update.take_sheet(sheet) {
            Ok(taken) => {
                for row in &taken.passed_over {
                    eprintln!("warning: cell {} {}", row.cell, row.message);
                }
                outln!("took {} from {}", counted(taken.changed, "translation"), sheet.display());
            }
            Err(error) => return Ok(super::table::refused(sheet, &error)),
        }
    }
    if let Some(sheet) = &args.output {
        update.write_sheet(sheet).with_context(|| format!("{} was not written", sheet.display()))?;
        outln!("wrote {}", sheet.display());
    }
    update.save()?;
    outln!("{}: {}", update.path.display(), update.progress());
    Ok(Exit::Success)
}
