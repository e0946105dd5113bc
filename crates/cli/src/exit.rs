use std::process::ExitCode;

pub const WRONG_CALL: u8 = 2;

/// How a command that was rightly called came out. An error means that the call was wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success,
    /// The content has problems, or a test failed.
    Failure,
}

impl Exit {
    pub fn success_if(holds: bool) -> Self {
        if holds { Self::Success } else { Self::Failure }
    }
}

pub fn finish(result: anyhow::Result<Exit>) -> ExitCode {
    match result {
        Ok(Exit::Success) => ExitCode::SUCCESS,
        Ok(Exit::Failure) => ExitCode::from(1),
        Err(error) => {
            anstream::eprintln!("error: {error:#}");
            ExitCode::from(WRONG_CALL)
        }
    }
}
