use crate::eval::Input;
use crate::value::Word;
use crate::world::World;

/// An event or a question, as numbered by the world. `u16::MAX` is reserved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel(pub u16);

/// Whose events an entry node hears. Listeners are indexed by this, so narrow ones cost nothing elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// None: the world starts it with [`Wave::call`](crate::Wave::call).
    Called,
    /// Those about the [`Listening::anchor`](crate::Listening::anchor).
    Anchor,
    /// Those about the [`Listening::owner`](crate::Listening::owner).
    Owner,
    /// All on the channel, whatever they are about.
    Everyone,
}

crate::options! {
    /// When a reaction runs.
    pub enum Timing {
        /// Right after the action that raised the event.
        Immediate = "immediate",
        /// At the back of the wave.
        Queued = "queued",
    }
}

/// When an entry node starts a run, or an answer node gives its value.
#[non_exhaustive]
pub struct Trigger<W: World> {
    /// The event or question.
    pub channel: Channel,
    /// Whose events it hears.
    pub reach: Reach,
    /// Counts only for an event that is [raised](crate::Wave::raise).
    pub timing: Timing,
    /// Higher goes first.
    pub priority: i64,
    /// What [`Field::TOPIC`](crate::Field::TOPIC) must hold. This is cheaper than the same test in `when`.
    pub topic: Option<Word>,
    /// It fires only if this holds. Read when the event is raised.
    pub when: Input<W, bool>,
    /// An answer node's value.
    pub value: Input<W, Word>,
    /// Passed back with the answer, for the world's own use.
    pub detail: u32,
    /// Whether it runs even though its host has gone, as a death trigger must. Read when its turn comes.
    pub outlives_host: Input<W, bool>,
    /// Part of the game's rules: it goes on after a fault has dropped all effects.
    pub essential: bool,
    /// Whether it still runs once the battle has [ended](crate::Wave::end_battle).
    pub outlives_battle: bool,
}

impl<W: World> Trigger<W> {
    /// Immediate, of priority 0, with no topic or condition, and neither essential nor outliving its host.
    pub fn new(channel: Channel, reach: Reach) -> Self {
        Self {
            channel,
            reach,
            timing: Timing::Immediate,
            priority: 0,
            topic: None,
            when: Input::constant(true),
            value: Input::constant(0),
            detail: 0,
            outlives_host: Input::constant(false),
            essential: false,
            outlives_battle: false,
        }
    }
}
