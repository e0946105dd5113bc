use std::path::PathBuf;

use anstream::eprintln;
use cardwave_workbench::import::{ImportFailure, import_into};
use cardwave_workbench::import::{List, Options};
use cardwave_workbench::platform::native;

use super::counted;
use crate::exit::Exit;
use crate::output::outln;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  cardwave import data/Skills.json --into my-game
  cardwave import fireball.txt --into my-game --overwrite
  cardwave import opening.txt --into my-game --as battle-start")]
pub struct Args {
    /// RPG Maker's Skills.json or Items.json, or a text file with one card's tags or action lines.
    file: PathBuf,
    /// A project's folder. A new one gets the plugin's rules.
    #[arg(long, value_name = "DIR")]
    into: PathBuf,
    /// Import a text file as a list of the rules: battle-start, turn-start, or a zone as in deck-emptied.
    #[arg(long = "as", value_name = "LIST")]
    list: Option<List>,
    /// Where `Discard X Type Y` and `Remove X Type Y` find their cards.
    #[arg(long, value_enum, default_value_t = TypedFrom::Hand)]
    typed_from: TypedFrom,
    /// Replace definitions that the project already has.
    #[arg(long, alias = "force")]
    overwrite: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum TypedFrom {
    /// The player chooses, as in the plugin.
    Hand,
    /// The first matches, as in its manual.
    Deck,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let options = Options {
        list: args.list.clone(),
        typed_from_deck: args.typed_from == TypedFrom::Deck,
        overwrite: args.overwrite,
    };
    let report = match import_into(native(), &args.into, &args.file, &options) {
        Err(ImportFailure::Content(error)) => {
            eprintln!("error: {error}");
            return Ok(Exit::Failure);
        }
        other => other?,
    };
    for remark in &report.remarks {
        eprintln!("{}: {}: {remark}", if remark.is_error { "error" } else { "warning" }, args.file.display());
    }
    for kept in &report.kept {
        eprintln!(
            "error: the project already has a different {kept}, which was kept; --overwrite replaces it"
        );
    }
    let unchanged =
        if report.unchanged > 0 { format!("; {} unchanged", report.unchanged) } else { String::new() };
    outln!("wrote {} to {}{unchanged}", counted(report.written.len(), "definition"), args.into.display());
    Ok(Exit::success_if(report.is_clean()))
}
