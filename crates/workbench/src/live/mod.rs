//! The editor's end of the live link.

mod waves;

use std::collections::VecDeque;

use cardwave_battle::{Battle, BundleError, Content};
use cardwave_link::LinkError;
use cardwave_link::tooling::{Connection, Input, InputId, ToEditor, ToGame};
pub use cardwave_link::tooling::{Listing, Run, Step, games_folder, running_games};
use cardwave_runtime::NodeName;

use crate::debugger::{History, Moment};
use crate::editing::Patch;
use crate::scenario::{Command, CommandError, SaveFolder, parse_line};
pub use waves::{RunRow, Waves};

/// Why the editor can follow a game no further.
#[derive(Debug, thiserror::Error)]
pub enum LiveError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error("its cards cannot be played here: {0}")]
    Bundle(#[from] BundleError),
    #[error("it sent a battle with no cards")]
    NoBundle,
    #[error("it sent a command that no game gives")]
    NoInput,
    #[error("its battle plays differently here: {0}")]
    Input(#[from] CommandError),
}

/// Something that the game has said.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "it is never kept")]
pub enum News {
    /// A battle that has had no input yet.
    Began(Box<History>),
    Input(GameInput),
    /// The game has its own world.
    Steps(Vec<Step>),
    Reloaded(Result<(), String>),
}

#[derive(Debug)]
pub struct GameInput {
    interrupts_after: Option<u64>,
    pub command: Command,
    /// Whether the game gave it before the editor attached, or has given more since.
    pub is_past: bool,
}

#[derive(Debug)]
pub struct Attachment {
    pub game: Listing,
    connection: Connection,
    /// That of the game's battle.
    content: Option<Content>,
    inputs: VecDeque<Input>,
    last_input: InputId,
    /// What the game was last told, of each kind that is said only when it changes.
    told: [Option<ToGame>; 3],
}

impl Attachment {
    /// `wake` is called from another thread whenever there is news.
    pub fn open(game: Listing, wake: impl Fn() + Send + 'static) -> Result<Self, LiveError> {
        let connection = Connection::open(&game, wake)?;
        let last_input = InputId::default();
        Ok(Self {
            game,
            connection,
            content: None,
            inputs: VecDeque::new(),
            last_input,
            told: Default::default(),
        })
    }

    pub fn content(&self) -> Option<&Content> {
        self.content.as_ref()
    }

    /// It does not wait.
    pub fn next_news(&mut self) -> Result<Option<News>, LiveError> {
        while self.inputs.is_empty() {
            match self.connection.receive()? {
                None => return Ok(None),
                Some(ToEditor::Began { bundle }) => return Ok(Some(News::Began(self.begin(bundle)?.into()))),
                Some(ToEditor::Steps(steps)) => return Ok(Some(News::Steps(steps))),
                Some(ToEditor::Reloaded(outcome)) => return Ok(Some(News::Reloaded(outcome))),
                Some(ToEditor::Inputs { inputs, last }) => {
                    self.inputs = inputs.into();
                    self.last_input = last;
                }
            }
        }
        let Some(Input { interrupts_after, line }) = self.inputs.pop_front() else { return Ok(None) };
        let command = parse_line(&line)?.filter(is_a_games).ok_or(LiveError::NoInput)?;
        Ok(Some(News::Input(GameInput { interrupts_after, command, is_past: !self.inputs.is_empty() })))
    }

    fn begin(&mut self, bundle: Option<String>) -> Result<History, LiveError> {
        if let Some(bundle) = bundle {
            self.content = Some(Content::from_bundle(&bundle)?);
        }
        let mut history =
            History::new(self.content.clone().ok_or(LiveError::NoBundle)?, SaveFolder::default());
        history.execute(Command::Clock { manual: true })?;
        Ok(history)
    }

    /// With `is_gating`, the game's wave goes no further than the history has.
    pub fn lead(&mut self, history: &History, is_gating: bool) {
        self.tell(0, ToGame::Gate(is_gating));
        if is_gating && self.inputs.is_empty() && history.now() == history.end() {
            let steps = if history.is_busy() { history.end().0 - last_input(history).0 } else { u64::MAX };
            self.tell(1, ToGame::Allow { input: self.last_input, steps });
        }
    }

    /// For a game's own world.
    pub fn watch(&mut self, breakpoints: Vec<NodeName>, stops_at_start: bool) {
        self.tell(2, ToGame::Watch { breakpoints, stops_at_start });
    }

    /// Lets such a game go on, to a breakpoint or else the next step that is inside at most so many runs.
    pub fn go(&self, depth: Option<usize>) {
        self.connection.send(ToGame::Go { depth });
    }

    fn tell(&mut self, kind: usize, message: ToGame) {
        if self.told[kind].as_ref() != Some(&message) {
            self.connection.send(self.told[kind].insert(message).clone());
        }
    }

    /// Sends the game new content. If its battle has work waiting that the edit would upset, it goes as a patch.
    pub fn send(&self, content: &Content, battle: Option<&Battle>) {
        let is_upset = battle.is_some_and(|battle| Battle::load(content, &battle.save()).is_err());
        let old = self.content.as_ref().filter(|_| is_upset);
        // Where no patch can be made either, the game refuses the plain bundle and says why.
        let patch = old.and_then(|old| Patch::after(old.bundle(), content.bundle().clone()).ok());
        let bundle = patch.as_ref().map_or(content.bundle(), |patch| &patch.bundle);
        self.connection.send(ToGame::Bundle(bundle.to_ron()));
    }
}

/// None of these reads or writes a file.
fn is_a_games(command: &Command) -> bool {
    use Command::*;
    matches!(
        command,
        Setup { .. }
            | Restore(_)
            | Play { .. }
            | Use { .. }
            | Activate { .. }
            | End
            | Choose(_)
            | Concede(_)
            | Drop(_)
            | Arrange { .. }
            | Tick(_)
            | Hold(_)
            | Release(_)
            | Presenter(_)
    )
}

fn last_input(history: &History) -> Moment {
    history.inputs().last().map_or(Moment(0), |input| input.moment)
}

impl GameInput {
    /// Takes a history to where the game was when it gave this. `visit` sees each moment that is new on the way.
    pub fn catch_up(&self, history: &mut History, mut visit: impl FnMut(&History)) {
        let moment = Moment(last_input(history).0.saturating_add(self.interrupts_after.unwrap_or(u64::MAX)));
        history.seek(moment);
        while history.now() < moment && history.forward() {
            visit(history);
        }
    }
}
