use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::Context;
use cardwave_battle::{Content, Event};
use cardwave_workbench::debugger::{Coverage, Tracer};
use cardwave_workbench::platform::Store;

use cardwave_workbench::project::{Home, ProjectFiles};
use cardwave_workbench::scenario::{SaveFolder, Session, Slicing, accept, run_scenario};

use cardwave_workbench::words::{finished, unfinished_in};

use super::open_playable;
use crate::excerpt::Excerpt;
use crate::exit::Exit;
use crate::output::outln;

/// Lines of one command's trace that are printed before any is left out.
const FIRST_LINES: usize = 1_000;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cardwave test my-game\n  cardwave test my-game scenarios/echo.scenario --trace"
)]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// The scenarios to run. All in the project, if none is given.
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Save to RON and load again after each of a wave's first 2,000 steps, and at powers of two after that.
    #[arg(long)]
    reload_every_step: bool,
    /// Run each wave one step at a time.
    #[arg(long, conflicts_with = "reload_every_step")]
    step_by_step: bool,
    /// Print each wave as a tree of runs, steps and what they did.
    #[arg(long, conflicts_with = "reload_every_step")]
    trace: bool,
    /// Print every line of a trace, however long.
    #[arg(long, requires = "trace")]
    full: bool,
    /// List the nodes that no scenario reaches.
    #[arg(long, conflicts_with = "reload_every_step")]
    coverage: bool,
    /// First write the figures that the battles now give into the `expect` lines that have others.
    #[arg(long)]
    accept: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((project, content)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let scenarios: Vec<_> = match args.files.is_empty() {
        true => project.scenarios.iter().map(|path| project.full_path(path)).collect(),
        false => args.files.iter().map(|file| find(&project, file)).collect::<Result<_, _>>()?,
    };
    if scenarios.is_empty() && matches!(project.home, Home::Bundle(_)) {
        anyhow::bail!("a bundle holds no scenarios; name the files to run");
    }
    if scenarios.is_empty() {
        eprintln!("{} has no .scenario files", args.project.display());
    }
    let store = &project.platform.store;
    let mut failed = 0;
    let mut skipped = 0;
    let definitions = project.readable();
    let mut coverage = args.coverage.then(Coverage::default);
    for path in &scenarios {
        let mut session = Session::new(content.clone());
        session.tracing = args.trace || args.coverage;
        session.slicing = match (args.reload_every_step, args.step_by_step || session.tracing) {
            (true, _) => Slicing::Reloading,
            (_, true) => Slicing::StepByStep,
            _ => Slicing::Whole,
        };
        session.saves = SaveFolder::beside(store, path);
        let outcome = fence_in(&mut session, &project, path)
            .and_then(|()| {
                if args.accept {
                    accept_figures(&**store, &content, &session, path).map_err(|error| format!("{error:#}"))
                } else {
                    Ok(())
                }
            })
            .and_then(|()| run_one(&**store, &mut session, path, args, &mut coverage));
        let excuse =
            outcome.as_ref().err().and_then(|_| unfinished_in(&store.read_text(path).ok()?, &definitions));
        match (outcome, excuse) {
            (Ok(()), _) => outln!("ok    {}", path.display()),
            (_, Some(unfinished)) => {
                skipped += 1;
                outln!("skip  {}: {} is unfinished", path.display(), unfinished.title());
            }
            (Err(report), _) => {
                failed += 1;
                outln!("FAIL  {report}");
            }
        }
        if session.has_other_content {
            eprintln!("warning: {}: {}", path.display(), cardwave_workbench::scenario::OTHER_CONTENT);
        }
        if let Some(fault) = session.take_question_fault() {
            eprintln!("warning: {}: {fault}", path.display());
        }
    }
    if let Some(unreached) = coverage.map(|coverage| coverage.unreached(&content, &finished(&definitions))) {
        for name in unreached.iter() {
            outln!("not reached: {} {}, node {}", name.kind, name.definition, name.node);
        }
        outln!("{} not reached", super::counted(unreached.len(), "node"));
    }
    let also = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
    outln!("{} passed, {failed} failed{also}", scenarios.len() - failed - skipped);
    Ok(Exit::success_if(failed == 0))
}

/// A file is looked for from here, and then from the project's folder.
fn find(project: &ProjectFiles, file: &Path) -> anyhow::Result<PathBuf> {
    let found = [file.to_owned(), project.full_path(file)]
        .into_iter()
        .find(|path| project.platform.store.exists(path) && !project.platform.store.is_folder(path));
    found.with_context(|| format!("there is no scenario file {}", file.display()))
}

/// Keeps a project's own scenario to the project's files. One from elsewhere was named by the user, and may go anywhere.
fn fence_in(session: &mut Session, project: &ProjectFiles, path: &Path) -> Result<(), String> {
    let store = &project.platform.store;
    let Home::Folder(folder) = &project.home else { return Ok(()) };
    // A link inside the project is still the project's, wherever it leads.
    if !path.ancestors().skip(1).any(|above| store.is_inside(above, folder)) {
        return Ok(());
    }
    if !store.is_inside(path, folder) || !store.is_file(path) {
        return Err(format!("{} is a link out of the project, or no plain file", path.display()));
    }
    session.saves = session.saves.clone().fenced(folder);
    Ok(())
}

fn accept_figures(
    store: &dyn Store,
    content: &Content,
    session: &Session,
    path: &Path,
) -> anyhow::Result<()> {
    // Not as text, so that its line ends and its byte order mark stay as they are.
    let Ok(text) = String::from_utf8(store.read(path)?) else {
        eprintln!("warning: {} is not UTF-8, so no figure in it is changed", path.display());
        return Ok(());
    };
    let accepted = accept(&mut Session::for_test(content.clone(), session.saves.clone()), &text);
    for result in &accepted.results {
        outln!("new   {}:{}: {result}", path.display(), result.line);
    }
    if accepted.text != text {
        store.write(path, accepted.text.as_bytes())?;
    }
    Ok(())
}

fn run_one(
    store: &dyn Store,
    session: &mut Session,
    path: &Path,
    args: &Args,
    coverage: &mut Option<Coverage>,
) -> Result<(), String> {
    let text = store.read_text(path).map_err(|error| error.to_string())?;
    let mut tracer = Tracer::default();
    let mut excerpt = Excerpt::new(if args.full { usize::MAX } else { FIRST_LINES });
    let outcome = run_scenario(session, &text, |command, session| {
        for coverage in coverage.iter_mut() {
            coverage.watch(session);
        }
        if !args.trace {
            return;
        }
        if let Some(command) = command {
            excerpt.finish();
            outln!("> {command}");
        }
        let has_fault = session.events.iter().any(|event| matches!(event, Event::Fault(_)));
        for line in tracer.lines(session) {
            if has_fault && line.trim_start().starts_with("fault: ") {
                excerpt.print_always(&format!("  {line}"));
            } else {
                excerpt.print(format!("  {line}"));
            }
        }
    });
    excerpt.finish();
    outcome.map_err(|failure| {
        format!("{}:{}: {}\n      {}", path.display(), failure.line, failure.text, failure.error)
    })
}
