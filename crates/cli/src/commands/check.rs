use std::path::PathBuf;

use cardwave_battle::{Content, DefinitionKind};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;

use super::counted;
use crate::exit::Exit;
use crate::output::outln;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cardwave check my-game\n  cardwave check my-game --compiled strike")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// Then print how the graph with this id is compiled: a line for each step, and which loops are fused.
    #[arg(long, value_name = "ID")]
    compiled: Option<String>,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let files = ProjectFiles::open(native(), &args.project)?;
    let verdict = files.check();
    let found = &verdict.diagnostics;
    for diagnostic in found.iter() {
        outln!("{}\n", diagnostic.render(true));
    }
    let errors = found.iter().filter(|diagnostic| diagnostic.problem.is_error()).count();
    let checked = counted(files.definitions.len(), "definition");
    match found.len() {
        0 => outln!("{checked}, no problems"),
        all => outln!("{checked}, {}, {}", counted(errors, "error"), counted(all - errors, "warning")),
    }
    if let (Some(id), Some(content)) = (&args.compiled, &verdict.content) {
        print_compiled(content, id)?;
    }
    Ok(Exit::success_if(errors == 0))
}

/// Definitions of different kinds may share an id.
fn print_compiled(content: &Content, id: &str) -> anyhow::Result<()> {
    let of_kind = |&kind: &DefinitionKind| Some((kind, content.listing(kind, id)?));
    let listings = Vec::from_iter(DefinitionKind::ALL.iter().filter_map(of_kind));
    anyhow::ensure!(!listings.is_empty(), "no finished definition has the id {id:?}");
    for (kind, listing) in listings {
        outln!("\n{kind} {id}\n{}", listing.trim_end());
    }
    Ok(())
}
