use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::{Context, ensure};
use cardwave_battle::DefinitionKind;
use cardwave_workbench::editing::Workspace;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{Home, ProjectFiles};
use cardwave_workbench::sheets::{self, SheetPlan};

use crate::exit::Exit;
use crate::output::{counted, outln};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("direction").required(true))]
#[command(after_help = "Examples:
  cardwave table my-game -o cards.xlsx
  cardwave table my-game --kind units -o units.csv
  cardwave table my-game --from cards.xlsx --dry-run")]
pub struct Args {
    /// A project's folder.
    project: PathBuf,
    /// The .csv or .xlsx sheet to write.
    #[arg(short, long, value_name = "SHEET", group = "direction")]
    output: Option<PathBuf>,
    /// A sheet to take changes from. New rows are added, and nothing is deleted.
    #[arg(long, value_name = "SHEET", group = "direction")]
    from: Option<PathBuf>,
    /// What the rows are. Without it, cards are written, and a sheet that is read is known by its columns.
    #[arg(long)]
    kind: Option<Kind>,
    /// Only list what the sheet would change.
    #[arg(long, conflicts_with = "output")]
    dry_run: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    #[value(alias = "card")]
    Cards,
    #[value(alias = "status")]
    Statuses,
    #[value(alias = "relic")]
    Relics,
    #[value(alias = "potion")]
    Potions,
    #[value(alias = "unit")]
    Units,
}

impl From<Kind> for DefinitionKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Cards => Self::Card,
            Kind::Statuses => Self::Status,
            Kind::Relics => Self::Relic,
            Kind::Potions => Self::Potion,
            Kind::Units => Self::Unit,
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let files = ProjectFiles::open(native(), &args.project)?;
    // Its row would be missing from the sheet, or be taken for a new one.
    let unread = files.definitions.iter().find(|file| file.read.is_err()).map(|file| &file.path);
    if let Some(path) = unread.or(files.settings.read.is_err().then_some(&files.settings.path)) {
        eprintln!("{} cannot be read; see `cardwave check`", files.full_path(path).display());
        return Ok(Exit::Failure);
    }
    let mut workspace = Workspace::new(files);
    let kind = args.kind.map(Into::into);
    if let Some(sheet) = &args.output {
        let rows = sheets::export(&workspace, kind.unwrap_or_default(), sheet);
        let rows = rows.with_context(|| format!("{} was not written", sheet.display()))?;
        outln!("wrote {} to {}", counted(rows, "row"), sheet.display());
    }
    args.from.as_ref().map_or(Ok(Exit::Success), |sheet| import(&mut workspace, sheet, kind, args.dry_run))
}

fn import(
    workspace: &mut Workspace,
    sheet: &Path,
    kind: Option<DefinitionKind>,
    is_dry: bool,
) -> anyhow::Result<Exit> {
    ensure!(
        matches!(workspace.home(), Home::Folder(_)),
        "a bundle cannot be changed; give a project's folder"
    );
    let plan = match SheetPlan::read(workspace, sheet, kind) {
        Ok(plan) => plan,
        Err(error) => return Ok(refused(sheet, &error)),
    };
    for column in &plan.unread {
        eprintln!("warning: cell {} {}", column.cell, column.message);
    }
    let changes = Vec::from_iter(plan.changes.iter().map(ToString::to_string));
    workspace.amends_files = true;
    plan.apply(workspace);
    if let Some(path) = workspace.comments_at_risk().first() {
        let why =
            format!("this change would drop the // comments of {}; make it there by hand", path.display());
        return Ok(refused(sheet, &why));
    }
    if !is_dry {
        workspace.save()?;
    }
    for change in &changes {
        outln!("{change}");
    }
    outln!("{} {}", counted(changes.len(), "definition"), if is_dry { "would change" } else { "changed" });
    Ok(Exit::Success)
}

pub(super) fn refused(sheet: &Path, why: &dyn std::fmt::Display) -> Exit {
    eprintln!("{} was not taken, and nothing has changed:\n{why}", sheet.display());
    Exit::Failure
}
