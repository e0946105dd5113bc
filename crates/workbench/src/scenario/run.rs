use super::{Command, CommandError, Session, parse_line};

/// The line at which a scenario failed.
#[derive(Debug)]
pub struct Failure {
    /// From 1.
    pub line: usize,
    pub text: String,
    pub error: CommandError,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn failure(self, error: CommandError) -> Box<Failure> {
        Box::new(Failure { line: self.number, text: self.text.trim().to_owned(), error })
    }
}

/// Runs every line. `watch` sees the session after every slice of a wave, and with the command before the first.
pub fn run_scenario(
    session: &mut Session,
    scenario: &str,
    mut watch: impl FnMut(Option<&Command>, &mut Session),
) -> Result<(), Box<Failure>> {
    let mut faulted_at = None;
    let unaccounted = |session: &Session, at: Option<Line<'_>>| match (at, session.faults.first()) {
        (Some(line), Some(fault)) => Err(line.failure(CommandError::Fault(fault.clone()))),
        _ => Ok(()),
    };
    for (number, text) in (1..).zip(scenario.lines()) {
        let line = Line { number, text };
        let Some(command) = parse_line(text).map_err(|error| line.failure(error))? else { continue };
        // A fault has to be expected before its battle is replaced.
        if command.begins_a_battle() {
            unaccounted(session, faulted_at)?;
        }
        let mut unseen = Some(&command);
        let show = |session: &mut Session| {
            watch(unseen.take(), session);
            session.events.clear();
        };
        session.execute_watched(&command, show).map_err(|error| line.failure(error))?;
        if session.faults.is_empty() {
            faulted_at = None;
        } else if faulted_at.is_none() {
            faulted_at = Some(line);
        }
    }
    unaccounted(session, faulted_at)
}
