use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Context;
use cardwave_workbench::editing::{BundleFormat, Consequence, Export, ExportError, PatchError};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;

use super::{counted, playable};
use crate::exit::Exit;
use crate::output::outln;

/// How long the folder must be quiet, since one save writes several files.
const SETTLING: Duration = Duration::from_millis(30);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  cardwave export my-game -o cards.ron
  cardwave export my-game -o ../game/cards/ --watch
  cardwave export my-game --format json -o cards.json
  cardwave export my-game -o cards-1.1.ron --after cards-1.0.ron")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// The bundle to write. A folder, or a path that ends in a slash, gets cards.ron and the pictures that it names.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// RON, unless the file's name ends in .json.
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The bundle that players have. Its saves, and those of the bundles before it, go on in the new one.
    #[arg(long, value_name = "OLD")]
    after: Option<PathBuf>,
    /// Goes on, and exports again whenever the project is saved. Errors leave the last good bundle.
    #[arg(long)]
    watch: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Ron,
    Json,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let format =
        args.format.map(|it| if it == Format::Json { BundleFormat::Json } else { BundleFormat::Ron });
    let export = Export { output: args.output.clone(), format, after: args.after.clone() };
    let files = ProjectFiles::open(native(), &args.project)?;
    if args.watch { watch(args, &export, &files) } else { once(args, &export, &files) }
}

fn once(args: &Args, export: &Export, files: &ProjectFiles) -> anyhow::Result<Exit> {
    let verdict = files.check();
    let (Some(_), Ok(settings)) = (playable(&args.project, &verdict), &files.settings.read) else {
        return Ok(Exit::Failure);
    };
    let definitions = files.readable();
    let sources = files.definitions.iter().map(|file| &*file.path).chain([&*files.settings.path]);
    let exported = match export.write(&*files.platform.store, &files.home, (settings, &definitions), sources)
    {
        Err(ExportError::Patch(PatchError::BreaksSaves(causes))) => {
            report("error", &causes);
            eprintln!("nothing was exported, since old saves would not load");
            return Ok(Exit::Failure);
        }
        Err(error @ ExportError::SandboxOnly) => {
            eprintln!("{error}");
            return Ok(Exit::Failure);
        }
        other => other?,
    };
    report("warning", &exported.warnings);
    for picture in &exported.left_out {
        eprintln!("warning: a picture was left out: {picture}");
    }
    let pictures = if exported.pictures > 0 {
        format!(", with {}", counted(exported.pictures, "picture"))
    } else {
        String::new()
    };
    let unfinished = if exported.unfinished > 0 {
        format!(", without {} unfinished", exported.unfinished)
    } else {
        String::new()
    };
    outln!(
        "exported {} to {}{pictures}{unfinished}",
        counted(definitions.len() - exported.unfinished, "definition"),
        exported.bundle.display()
    );
    if !verdict.diagnostics.is_empty() {
        eprintln!(
            "the project has {}; `cardwave check` lists them",
            counted(verdict.diagnostics.len(), "warning")
        );
    }
    Ok(Exit::Success)
}

fn watch(args: &Args, export: &Export, first: &ProjectFiles) -> anyhow::Result<Exit> {
    let store = &native().store;
    let bundle = export.bundle_path(&**store);
    let is_own_release = export.after.as_ref().is_some_and(|after| store.is_inside(&bundle, after));
    anyhow::ensure!(!is_own_release, "with --watch, the bundle that --after names must not be written over");
    let (sender, changes) = mpsc::channel();
    let folder = store.resolve(first.home.folder().context("there is no folder to watch")?);
    let watcher = store.watch(&folder, Box::new(move || _ = sender.send(())));
    let _watcher = watcher.with_context(|| format!("{} cannot be watched", folder.display()))?;
    eprintln!("watching {}; Ctrl+C stops", args.project.display());
    let mut exported = None;
    loop {
        let outcome = ProjectFiles::open(native(), &args.project).map_err(Into::into).and_then(|files| {
            // An export into the watched folder must not set off another.
            let state = Some(files.fingerprint());
            if std::mem::replace(&mut exported, state) == state {
                Ok(Exit::Success)
            } else {
                once(args, export, &files)
            }
        });
        if let Err(error) = &outcome {
            eprintln!("error: {error:#}");
        }
        if !matches!(outcome, Ok(Exit::Success)) {
            eprintln!("{} is left as it was", bundle.display());
        }
        changes.recv()?;
        while changes.recv_timeout(SETTLING).is_ok() {}
    }
}

fn report(level: &str, consequences: &[Consequence]) {
    for Consequence { message, fix } in consequences {
        eprintln!("{level}: {message}\n  help: {fix}");
    }
}
