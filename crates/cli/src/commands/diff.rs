use std::path::{Path, PathBuf};

use anyhow::Context;
use cardwave_battle::authoring::Checker;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::versions::{Snapshot, changes, patch_notes};
use serde_json::json;

use crate::exit::Exit;
use crate::output::{out, outln};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cardwave diff released.ron my-game\n  cardwave diff HEAD my-game\n  cardwave diff v1.0 v1.1 --project my-game"
)]
pub struct Args {
    #[command(flatten)]
    versions: Versions,
    /// Print a JSON list of objects with kind, id, name and change.
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Versions {
    /// The old version: a project's folder, a bundle, or a git revision.
    old: PathBuf,
    /// The new one.
    #[arg(default_value = ".")]
    new: PathBuf,
    /// The folder that a revision is of. If left out, the other version's, or else this one.
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
}

impl Versions {
    pub fn open(&self) -> anyhow::Result<[Snapshot; 2]> {
        let store = &native().store;
        let other_folder = [&self.new, &self.old].into_iter().find(|path| store.is_folder(path));
        let folder = self.project.as_ref().or(other_folder).map_or(Path::new("."), PathBuf::as_path);
        let open = |version: &Path| {
            if store.exists(version) {
                let files = ProjectFiles::open(native(), version)?;
                return Snapshot::of(&files).with_context(|| format!("in {}", version.display()));
            }
            Snapshot::at_revision(folder, &version.to_string_lossy()).with_context(|| {
                format!("{} is no folder or file, and cannot be read as a git revision", version.display())
            })
        };
        Ok([open(&self.old)?, open(&self.new)?])
    }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let [old, new] = args.versions.open()?;
    let checker = Checker::new(&new.settings, &Vec::from_iter(new.definitions.iter().map(|it| &**it)));
    let changes = changes(&checker, &old, &new);
    if args.json {
        let listed = changes.iter().map(|it| {
            let (kind, id) = it.subject.as_ref().map(|(kind, id)| (kind.as_str(), id)).unzip();
            json!({"kind": kind, "id": id, "name": it.title, "change": it.words})
        });
        outln!("{:#}", json!(Vec::from_iter(listed)));
    } else if changes.is_empty() {
        outln!("No changes");
    } else {
        out!("{}", patch_notes(&changes));
    }
    Ok(Exit::Success)
}
