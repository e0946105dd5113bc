use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::Context;
use cardwave_battle::authoring::{Checker, Project};
use cardwave_workbench::platform::{git, native};
use cardwave_workbench::project::{ProjectFiles, SETTINGS_FILE};
use cardwave_workbench::versions::{Dispute, merge};

use crate::exit::Exit;
use crate::output::outln;

const ATTRIBUTE: &str = "*.ron merge=cardwave";

#[derive(clap::Args)]
#[command(after_help = "Example, once in each clone:\n  cardwave merge --set-up my-game\n\n\
    The result goes to OURS. The exit status is 0 if it is clean, and 1 for a conflict.")]
pub struct Args {
    /// The file as it was, as we have it, and as they have it.
    #[arg(num_args = 3, value_names = ["BASE", "OURS", "THEIRS"], required_unless_present = "set_up")]
    files: Vec<PathBuf>,
    /// Where the file belongs, so that the result is checked against the rest of its project.
    #[arg(long, allow_hyphen_values = true)]
    path: Option<PathBuf>,
    /// Make git merge a project's files with this command.
    #[arg(long, value_name = "PROJECT", conflicts_with_all = ["files", "path"])]
    set_up: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let store = &native().store;
    let [base, ours, theirs] = &args.files[..] else {
        return set_up(args.set_up.as_deref().context("give three files: BASE OURS THEIRS")?);
    };
    let path = args.path.as_ref().unwrap_or(ours);
    let whole_path = std::path::absolute(path)?;
    let home = whole_path.ancestors().skip(1).find(|folder| store.is_file(&folder.join(SETTINGS_FILE)));
    let files = home.map(|folder| ProjectFiles::open(native(), folder)).transpose()?;
    let settings =
        files.as_ref().and_then(|it| it.settings.read.clone().ok()).unwrap_or_else(|| Project::new(""));
    let others = files.as_ref().map(ProjectFiles::readable).unwrap_or_default();

    let our_text = store.read_text(ours)?;
    let merged = merge(&store.read_text(base)?, &our_text, &store.read_text(theirs)?, (&settings, &others));
    if merged.text != our_text {
        let has_crlf = store.read(ours)?.windows(2).any(|pair| pair == b"\r\n");
        store.write(ours, merged.text.replace('\n', if has_crlf { "\r\n" } else { "\n" }).as_bytes())?;
    }
    if merged.has_conflict {
        eprintln!("{} has a conflict. Open it in the editor to settle it", path.display());
        for point in
            Dispute::of(&merged.text, &Checker::new(&settings, &others)).iter().flat_map(|it| &it.points)
        {
            eprintln!("  {} ours: {}; theirs: {}", point.what, point.ours, point.theirs);
        }
    }
    Ok(Exit::success_if(!merged.has_conflict))
}

fn set_up(project: &Path) -> anyhow::Result<Exit> {
    let store = &native().store;
    let files = ProjectFiles::open(native(), project)?;
    let folder = files.home.folder().unwrap_or(project);
    // Git gives this line to a shell, once it has filled in its own % words.
    let program = std::env::current_exe()?.to_string_lossy().replace('\'', r"'\''").replace('%', "%%");
    git::configure(folder, "merge.cardwave.name", "Cardwave: by node, wire and field")?;
    git::configure(folder, "merge.cardwave.driver", &format!("'{program}' merge %O %A %B --path %P"))?;
    let path = folder.join(".gitattributes");
    let mut attributes = if store.exists(&path) { store.read_text(&path)? } else { String::new() };
    if attributes.lines().all(|line| line.trim() != ATTRIBUTE) {
        if !attributes.is_empty() && !attributes.ends_with('\n') {
            attributes.push('\n');
        }
        store.write(&path, format!("{attributes}{ATTRIBUTE}\n").as_bytes())?;
    }
    outln!(
        "git now merges this project with Cardwave. Commit {}, and run this once in each other clone",
        path.display()
    );
    Ok(Exit::Success)
}
