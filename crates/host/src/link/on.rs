//! Tells the editor the inputs of the battle that last had one, and lets it hold that battle's waves.
//!
//! The editor plays each wave ahead of the game, and allows as many steps as it took before a breakpoint.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use cardwave_battle::{Battle, Content, LoadError};
use cardwave_link::LinkError;
use cardwave_link::tooling::{
    HALT_PAUSE, Input, InputId, Peer, Served, Server, ToEditor, ToGame, games_folder,
};

use crate::journal::Journal;

/// How long a wave waits to hear how far it may go, when the editor has breakpoints.
const PATIENCE: Duration = Duration::from_millis(500);

static LINK: OnceLock<(Arc<Shared>, Server)> = OnceLock::new();

/// Lists this game under a name in the editors of the same user, for as long as it runs. A second call does nothing.
pub fn open_link(name: &str) -> Result<(), LinkError> {
    open_link_in(&games_folder()?, name)
}

/// The same, for editors that look in another folder.
pub fn open_link_in(folder: &Path, name: &str) -> Result<(), LinkError> {
    if LINK.get().is_none() {
        let shared = Arc::<Shared>::default();
        let server = Server::open(folder, name, shared.clone())?;
        LINK.get_or_init(|| (shared, server));
    }
    Ok(())
}

#[derive(Default)]
struct Shared(Mutex<Live>);

#[derive(Default)]
struct Live {
    editor: Option<Editor>,
    followed: Option<Followed>,
    last_input: InputId,
    edit: Option<Edit>,
}

struct Editor {
    peer: Arc<Peer<ToEditor>>,
    /// What it was last sent.
    content: Option<Content>,
    is_gating: bool,
    allowance: Option<(InputId, u64)>,
}

struct Followed {
    tie: TieId,
    content: Content,
    inputs: Vec<Input>,
    last_given: Instant,
}

/// The latest content from the editor.
struct Edit {
    content: Content,
    /// The fingerprints of the contents that it stands in for.
    replaces: BTreeSet<u64>,
    /// Whether the followed battle has yet to try it.
    is_new: bool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Live> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn live() -> Option<MutexGuard<'static, Live>> {
    Some(LINK.get()?.0.lock())
}

impl Live {
    fn send(&self, message: ToEditor) {
        if let Some(editor) = &self.editor {
            editor.peer.send(message);
        }
    }

    fn send_battle(&mut self) {
        let (Some(editor), Some(followed)) = (&mut self.editor, &self.followed) else { return };
        let is_known =
            editor.content.replace(followed.content.clone()).is_some_and(|it| it.is_same(&followed.content));
        editor.peer.send(ToEditor::Began { bundle: (!is_known).then(|| followed.content.bundle().to_ron()) });
        editor.peer.send(ToEditor::Inputs { inputs: followed.inputs.clone(), last: self.last_input });
    }

    fn offer(&mut self, content: Content) {
        let mut replaces = self.edit.take().map(|edit| edit.replaces).unwrap_or_default();
        replaces.extend(self.followed.as_ref().map(|followed| followed.content.fingerprint()));
        self.edit = Some(Edit { content, replaces, is_new: true });
    }
}

impl Served for Shared {
    fn attach(&self, peer: Arc<Peer<ToEditor>>) {
        let mut live = self.lock();
        live.editor = Some(Editor { peer, content: None, is_gating: false, allowance: None });
        live.send_battle();
    }

    fn receive(&self, message: ToGame) {
        if let ToGame::Bundle(text) = message {
            // This is the link's thread, so the game does not wait for the compiler.
            return match Content::from_bundle(&text) {
                Ok(content) => self.lock().offer(content),
                Err(error) => self.lock().send(ToEditor::Reloaded(Err(error.to_string()))),
            };
        }
        match (&mut self.lock().editor, message) {
            (Some(editor), ToGame::Gate(is_gating)) => editor.is_gating = is_gating,
            (Some(editor), ToGame::Allow { input, steps }) => editor.allowance = Some((input, steps)),
            _ => {}
        }
    }

    fn detach(&self) {
        self.lock().editor = None;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct TieId(u64);

/// What a game's battle has of the link.
#[derive(Debug)]
pub(crate) struct Tie {
    /// `None` for a copy, such as a bot makes, which the editor does not follow.
    id: Option<TieId>,
}

impl Default for Tie {
    fn default() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self { id: Some(TieId(COUNT.fetch_add(1, Ordering::Relaxed))) }
    }
}

impl Clone for Tie {
    fn clone(&self) -> Self {
        Self { id: None }
    }
}

fn inputs_of(journal: &Journal, known: usize) -> Vec<Input> {
    let new = journal.entries.iter().skip(known);
    new.map(|entry| Input { interrupts_after: entry.interrupts_after, line: entry.line.clone() }).collect()
}

impl Tie {
    pub(crate) fn is_open(&self) -> bool {
        self.id.is_some() && LINK.get().is_some()
    }

    /// What the editor has sent in this content's place, or else the content itself.
    pub(crate) fn edited(content: &Content) -> Content {
        let edit = live().and_then(|mut live| {
            let edit = live.edit.as_mut()?;
            // It came before any battle had begun.
            if edit.replaces.is_empty() {
                edit.replaces.insert(content.fingerprint());
            }
            edit.replaces.contains(&content.fingerprint()).then(|| edit.content.clone())
        });
        edit.unwrap_or_else(|| content.clone())
    }

    /// Makes this the battle that the editor follows, from its journal's start.
    pub(crate) fn begin(&mut self, battle: &Battle, journal: &Journal) {
        let (Some(tie), Some(mut live)) = (self.id, live()) else { return };
        let inputs = inputs_of(journal, 0);
        live.followed = Some(Followed { tie, content: battle.content(), inputs, last_given: Instant::now() });
        live.last_input.0 += 1;
        live.send_battle();
    }

    /// Call it when the journal has grown.
    pub(crate) fn follow(&mut self, battle: &Battle, journal: &Journal) {
        let Some(mut live) = live() else { return };
        let Some(followed) = live.followed.as_mut().filter(|followed| Some(followed.tie) == self.id) else {
            drop(live);
            return self.begin(battle, journal);
        };
        let inputs = inputs_of(journal, followed.inputs.len());
        followed.inputs.extend_from_slice(&inputs);
        followed.last_given = Instant::now();
        live.last_input.0 += 1;
        live.send(ToEditor::Inputs { inputs, last: live.last_input });
    }

    /// How many more steps the wave may take now.
    pub(crate) fn allowance(&self, journal: &Journal) -> u64 {
        let allowed = live().and_then(|live| {
            let followed = live.followed.as_ref().filter(|followed| Some(followed.tie) == self.id)?;
            match live.editor.as_ref().filter(|editor| editor.is_gating)?.allowance {
                Some((input, steps)) if input == live.last_input => Some(steps.saturating_sub(journal.steps)),
                _ => (followed.last_given.elapsed() < PATIENCE).then_some(0),
            }
        });
        if allowed == Some(0) {
            std::thread::sleep(HALT_PAUSE);
        }
        allowed.unwrap_or(u64::MAX)
    }

    /// Content that the editor has sent for this battle, once.
    pub(crate) fn take_edit(&self) -> Option<Content> {
        let mut live = live()?;
        live.followed.as_ref().filter(|followed| Some(followed.tie) == self.id)?;
        let edit = live.edit.as_mut()?;
        std::mem::take(&mut edit.is_new).then(|| edit.content.clone())
    }

    pub(crate) fn report(outcome: Result<(), LoadError>) {
        if let Some(live) = live() {
            live.send(ToEditor::Reloaded(outcome.map_err(|error| error.to_string())));
        }
    }
}
