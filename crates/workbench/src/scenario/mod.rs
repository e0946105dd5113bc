//! The scenario language, which serves tests, `cardwave play`, the editor's console and its recordings.

mod accept;
mod bot;
mod command;
mod describe;
mod expect;
mod lineup;
pub(crate) mod lookup;
mod parse;
mod run;
mod saves;
mod session;
mod shorten;

use cardwave_battle::{LoadError, Misuse, Refusal, SetupError};

pub use accept::{Accepted, NewResult, accept};
pub(crate) use bot::usable_potions;
pub use bot::{Decision, RandomBot};
pub use cardwave_host::naming::{Pick, pick_of_card, pick_of_item};
pub use command::{Command, Expectation, ZoneRef};
pub use describe::{
    describe_battle, describe_event, describe_move, describe_value, display_name, narrate_event,
};
pub(crate) use expect::amount;
pub use lineup::{Lineup, Roster};
pub use lookup::{activation, pick_of_option};
pub use parse::{HELP, parse_line, parse_roster, parse_units};
pub use run::{Failure, run_scenario};
pub use saves::SaveFolder;
pub use session::{OTHER_CONTENT, Session, Slicing};

use crate::platform::FileError;

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    /// The line is no command.
    #[error("{0}")]
    Syntax(String),
    #[error("no battle has begun; start one with `battle` or `stage`")]
    NoBattle,
    #[error("this battle is no campaign; start one with `campaign`")]
    NoCampaign,
    /// It names a unit, a card or an option that is not there.
    #[error("{0}")]
    NotThere(String),
    #[error("{what} is {found}, and not {expected}")]
    Unmet { what: String, expected: String, found: String },
    #[error("`{0}` was not refused")]
    NotRefused(String),
    #[error("{0}; no `expect faults` accounts for this")]
    Fault(String),
    #[error("{0:?} is outside the project, or is hidden or no plain file")]
    Outside(String),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the setup is refused: {0}")]
    GameSetup(#[from] cardwave_host::SetupError),
    #[error("refused: {0}{advice}", advice = advice_on(.0))]
    Refusal(#[from] Refusal),
    #[error("refused: {0}")]
    Misuse(#[from] Misuse),
    #[error(transparent)]
    Language(#[from] cardwave_battle::UnknownLanguage),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    File(#[from] FileError),
}

fn advice_on(refusal: &Refusal) -> &'static str {
    match refusal {
        Refusal::Misuse(Misuse::Locked) => {
            "; if a Choice or a chance to respond is open, `choose` or `pass` first"
        }
        _ => "",
    }
}
