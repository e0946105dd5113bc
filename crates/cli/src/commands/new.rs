use std::path::PathBuf;

use cardwave_battle::authoring::Preset;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::write_new;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::exit::Exit;
use crate::output::outln;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cardwave new my-game\n  cardwave new my-duel --preset stack-duel")]
pub struct Args {
    /// A folder that is new or empty.
    dir: PathBuf,
    /// The family of game. It sets the rules that games disagree on, and picks the sample to start from.
    #[arg(long, default_value = "deck-builder", value_parser = presets())]
    preset: Preset,
}

fn word_for(preset: Preset) -> String {
    preset.help().title.to_lowercase().replace(' ', "-")
}

fn presets() -> impl TypedValueParser<Value = Preset> {
    let all = Preset::ALL
        .iter()
        .map(|&preset| PossibleValue::new(&*word_for(preset).leak()).help(preset.help().meaning));
    PossibleValuesParser::new(all).try_map(|word| {
        Preset::ALL.iter().copied().find(|&preset| word_for(preset) == word).ok_or("no such preset")
    })
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    write_new(&*native().store, &args.dir, args.preset)?;
    let what = if args.preset == Preset::DeckBuilder { "starter project" } else { "duel sample" };
    outln!("wrote the {what} to {}", args.dir.display());
    Ok(Exit::Success)
}
