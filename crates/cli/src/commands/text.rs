use std::path::PathBuf;

use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::words::{Draft, Drafter};
use serde_json::json;

use super::playable;
use crate::exit::Exit;
use crate::output::outln;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cardwave text my-game\n  cardwave text my-game --json")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// Print a JSON list of objects with id, kind, name, text, draft and upgraded_draft. A draft is null where there is none.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let files = ProjectFiles::open(native(), &args.project)?;
    let (Some(content), Ok(settings)) = (playable(&args.project, &files.check()), &files.settings.read)
    else {
        return Ok(Exit::Failure);
    };
    let words = content.words("")?;
    let definitions = files.readable();
    let drafter = Drafter::new(settings, &definitions);
    let mut listed = Vec::new();
    for definition in definitions.iter().filter(|it| it.entity_fields().is_some()) {
        let draft = drafter.draft(definition);
        let text =
            draft.as_ref().filter(|_| definition.follows_draft()).map_or(definition.text(), |it| &it.text);
        let upgraded = draft.as_ref().map(|it| &it.upgraded_text).filter(|it| !it.is_empty());
        let drafted = draft.as_ref().map(|Draft { text, .. }| text);
        if args.json {
            listed.push(json!({
                "id": definition.id(),
                "kind": definition.kind().as_str(),
                "name": definition.title(),
                "text": text,
                "draft": drafted,
                "upgraded_draft": upgraded,
            }));
            continue;
        }
        outln!("{} {}", definition.kind(), definition.id());
        outln!("  text:   {}", if text.is_empty() { "(none)".to_owned() } else { words.with_names(text) });
        outln!("  draft:  {}", drafted.map_or("(none)".to_owned(), |it| words.with_names(it)));
        if let Some(upgraded) = upgraded {
            outln!("  draft+: {}", words.with_names(upgraded));
        }
    }
    if args.json {
        outln!("{:#}", json!(listed));
    }
    Ok(Exit::Success)
}
