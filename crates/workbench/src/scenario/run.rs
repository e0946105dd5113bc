use super::{Command, CommandError, Session, parse_line};

/// The line at which a scenario failed.
#[derive(Debug)]
pub struct Failure {
    /// From 1.
    pub line: usize,
    pub text: String,
    pub error: CommandError,
}

/// Runs every line. `watch` sees the session after every slice of a wave, and with the command before the first.
pub fn run_scenario(
    session: &mut Session,
    scenario: &str,
    mut watch: impl FnMut(Option<&Command>, &mut Session),
) -> Result<(), Box<Failure>> {
    let mut faulted_at = None;
    let fail = |(index, text): (usize, &str), error| {
        Box::new(Failure { line: index + 1, text: text.trim().to_owned(), error })
    };
    let unaccounted = |session: &Session, at| match (at, session.faults.first()) {
        (Some(line), Some(fault)) => Err(fail(line, CommandError::Fault(fault.clone()))),
        _ => Ok(()),
    };
    for line in scenario.lines().enumerate() {
        let Some(command) = parse_line(line.1).map_err(|error| fail(line, error))? else { continue };
        if matches!(command, Command::Battle(_) | Command::Stage(_)) {
            unaccounted(session, faulted_at)?;
        }
        let mut unseen = Some(&command);
        let show = |session: &mut Session| {
            watch(unseen.take(), session);
            session.events.clear();
        };
        session.execute_watched(&command, show).map_err(|error| fail(line, error))?;
        faulted_at = faulted_at.or(Some(line)).filter(|_| !session.faults.is_empty());
    }
    unaccounted(session, faulted_at)
}
