use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{bail, ensure};
use cardwave_workbench::editing::{Body, Query, Workspace};
use cardwave_workbench::platform::{native, portable};
use cardwave_workbench::project::{Home, ProjectFiles};
use serde_json::json;

use crate::exit::Exit;
use crate::output::{counted, outln};

const HELP: &str = "Terms, all of which a definition must meet:
  node:draw  status:weak  card:strike  tag:attack  value:3  text:\"all enemies\"
  field:rarity=rare  kind:relic  is:unfinished  or any word

Examples:
  cardwave find my-game node:draw tag:attack
  cardwave find my-game status:weak --replace frail";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    #[arg(required = true)]
    terms: Vec<String>,
    /// Put this in place of what the last term finds, and save.
    #[arg(long, value_name = "NEW", allow_hyphen_values = true)]
    replace: Option<String>,
    /// Print a JSON list of objects with kind, id, name, file, node and place.
    #[arg(long, conflicts_with = "replace")]
    json: bool,
}

/// The shell has taken the quotes off a term with spaces in it. Several terms in one argument stay several.
fn requoted(term: &str) -> String {
    let is_one = term.matches(':').count() <= 1 && !term.contains('"');
    if is_one { format!("\"{term}\"") } else { term.to_owned() }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let mut workspace = Workspace::new(ProjectFiles::open(native(), &args.project)?);
    let query = Query::new(&workspace, &Vec::from_iter(args.terms.iter().map(|it| requoted(it))).join(" "))?;
    for (_, version) in workspace.documents().filter(|(_, it)| matches!(it.body, Body::Broken { .. })) {
        eprintln!("warning: {} cannot be read, and was not searched", version.path.display());
    }
    let hits = workspace.search(&query);
    let mut listed = Vec::new();
    for hit in &hits {
        let (Some(version), Some(definition)) =
            (workspace.version(hit.document), workspace.definition(hit.document))
        else {
            continue;
        };
        let file = portable(&version.path);
        if args.json {
            listed.push(json!({
                "kind": definition.kind().as_str(),
                "id": definition.id(),
                "name": definition.title(),
                "file": file,
                "node": hit.node,
                "place": hit.place,
            }));
        } else {
            let node = hit.node.as_ref().map(|node| format!(" ({node})")).unwrap_or_default();
            outln!(
                "{}",
                format!("{file}: {} › {}{node}", definition.title(), hit.place)
                    .replace(char::is_control, " ")
            );
        }
    }
    if args.json {
        outln!("{:#}", json!(listed));
    } else if let Some(new) = &args.replace {
        outln!("{} changed", counted(replace(&mut workspace, &query, new)?, "definition"));
        return Ok(Exit::success_if(super::open_playable(&args.project)?.is_some()));
    } else {
        eprintln!("{}", counted(hits.len(), "hit"));
    }
    Ok(Exit::Success)
}

fn replace(workspace: &mut Workspace, query: &Query, new: &str) -> anyhow::Result<usize> {
    ensure!(
        matches!(workspace.home(), Home::Folder(_)),
        "a bundle cannot be changed; give a project's folder"
    );
    workspace.amends_files = true;
    let count = workspace.replace_found(query, new)?;
    if let Some(path) = workspace.comments_at_risk().first() {
        bail!("nothing has changed, since this would drop the // comments of {}", path.display());
    }
    workspace.save()?;
    Ok(count)
}
