use std::io::IsTerminal;
use std::path::PathBuf;

use anstream::eprintln;
use cardwave_battle::{DefinitionKind, Event};
use cardwave_workbench::platform::native;
use cardwave_workbench::scenario::{
    Command, CommandError, HELP, SaveFolder, Session, describe_battle, describe_event, parse_line,
};
use rustyline::error::ReadlineError;

use super::open_playable;
use crate::excerpt::Excerpt;
use crate::exit::Exit;
use crate::output::outln;

/// Lines of one command that are printed before any is left out.
const FIRST_LINES: usize = 200;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cardwave play my-game\n  cardwave play cards.ron < opening.scenario")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// Print every line, however much one command does.
    #[arg(long)]
    full: bool,
}

/// At a terminal a failed command is only a slip. In a piped script it fails the run, though the rest is still played.
pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((_, content)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let is_typed = std::io::stdin().is_terminal();
    if is_typed {
        let first = content.ids(DefinitionKind::Encounter).next();
        let start = first.map_or("stage dummy".to_owned(), |id| format!("battle encounter={id}"));
        eprintln!("{}. Try `{start}`; `help` lists the commands.", content.name());
    }
    let mut session = Session::new(content);
    session.saves = SaveFolder::new(&native().store, std::path::Path::new(""));
    let mut prompt = rustyline::DefaultEditor::new()?;
    let mut sound = true;
    let mut excerpt = Excerpt::new(if args.full { usize::MAX } else { FIRST_LINES });
    // What is left of a line that old Mac line ends have run together.
    let mut rest = std::collections::VecDeque::new();
    for number in 1_u64.. {
        let line =
            match rest.pop_front().map_or_else(|| prompt.readline(if is_typed { "> " } else { "" }), Ok) {
                Ok(line) if line.trim_end().contains('\r') => {
                    rest.extend(line.split('\r').map(str::to_owned));
                    rest.pop_front().unwrap_or_default()
                }
                Ok(line) => line,
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => break,
                Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                    anyhow::bail!(
                        "line {number} is not UTF-8; save the script as UTF-8, or run it with `cardwave test`"
                    )
                }
                Err(error) => return Err(error.into()),
            };
        prompt.add_history_entry(&line)?;
        match line.trim() {
            "quit" | "exit" => break,
            "help" | "?" => {
                let own = [("show", "Show the battle"), ("quit", "Leave")];
                for (form, meaning) in HELP.iter().chain(&own) {
                    outln!("{form:<47}{meaning}");
                }
            }
            "show" => {
                outln!("{}", session.battle().map_or(CommandError::NoBattle.to_string(), describe_battle))
            }
            line => {
                if let Err(error) = obey(&mut session, line, &mut excerpt) {
                    let place = if is_typed { String::new() } else { format!("line {number}: ") };
                    eprintln!("error: {place}{error}");
                    sound = false;
                }
            }
        }
        if std::mem::take(&mut session.has_other_content) {
            eprintln!("warning: {}", cardwave_workbench::scenario::OTHER_CONTENT);
        }
        if let Some(fault) = session.take_question_fault() {
            eprintln!("warning: {fault}");
        }
    }
    if let Some(fault) = session.open_fault().filter(|_| !is_typed) {
        eprintln!("error: {}", CommandError::Fault(fault.to_owned()));
        sound = false;
    }
    Ok(Exit::success_if(sound || is_typed))
}

fn obey(session: &mut Session, line: &str, excerpt: &mut Excerpt) -> Result<(), CommandError> {
    let Some(command) = parse_line(line)? else { return Ok(()) };
    session.events.clear();
    // A campaign's scenes number their entities afresh, so each is told before the next begins.
    session.execute_watched(&command, |session| {
        if session.battle().is_some_and(|battle| battle.campaign().is_some()) {
            tell(session, excerpt);
        }
    })?;
    tell(session, excerpt);
    excerpt.finish();
    match (session.battle(), command) {
        (Some(_), Command::Expect(_) | Command::Save(_)) | (None, _) => outln!("ok"),
        (Some(battle), _) => {
            for line in describe_battle(battle).lines() {
                excerpt.print(line.to_owned());
            }
            excerpt.finish();
        }
    }
    Ok(())
}

/// Prints the session's events, and empties them.
fn tell(session: &mut Session, excerpt: &mut Excerpt) {
    let events = std::mem::take(&mut session.events);
    let Some(battle) = session.battle() else { return };
    let viewer = session.viewer().unwrap_or_default();
    let mut faults = events.iter().filter(|event| matches!(event, Event::Fault(_)));
    for event in battle.events_seen_by(viewer, &events) {
        // Whoever sits at this prompt has the project, and needs a fault's nodes in order to fix it.
        let is_fault = matches!(event, Event::Fault(_));
        let event = if is_fault { faults.next().cloned().unwrap_or(event) } else { event };
        let Some(line) = describe_event(battle, &event) else { continue };
        if is_fault {
            excerpt.print_always(&format!("· {line}"));
        } else {
            excerpt.print(format!("· {line}"));
        }
    }
}
