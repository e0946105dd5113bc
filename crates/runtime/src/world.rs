//! What the runtime asks of a game.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::compile::GraphId;
use crate::eval::Eval;
use crate::value::{AsWord, Entity};
use crate::wave::{Halt, Listening, Report, Wave};

/// A game's state, as far as graphs and waves need to know it.
///
/// Any [`Entity`] given to these methods may be none, or an id that the world never made.
pub trait World: Sized + 'static {
    /// Tables that never change during play. The program owns them.
    type Content: Send + Sync;
    /// A piece of the game's own procedure, such as "finish playing this card". Tasks survive a
    /// fault and the end of the battle, and are saved as they are, so they hold no [`Name`](crate::Name).
    type Task: Copy + Debug + Send + Serialize + DeserializeOwned;
    /// What the game reports to its host.
    type Event;

    /// The kinds of entity. A Foreach walks the first until it is wired.
    const ENTITY_KINDS: &'static [&'static str];
    /// The kind that a Choice offers until it is wired.
    const CHOICE_KIND: &'static str = Self::ENTITY_KINDS[0];
    /// The boundaries that a Delayed Trigger can count. The first is its default.
    const PHASES: &'static [&'static str];

    /// Whether the entity is still there. One that has gone starts no reaction, and no Choice offers it.
    fn is_alive(&self, entity: Entity) -> bool;

    /// A counter that changes whenever the entity moves, so that a Choice can drop it. 0 will do if nothing moves.
    fn moves(&self, entity: Entity) -> u32;

    /// The definition that the entity has now.
    fn graph_of(&self, entity: Entity) -> Option<GraphId>;

    /// Who answers a Choice that is put to this entity.
    fn decider(&self, entity: Entity) -> Entity {
        entity
    }

    /// Among reactions of one priority, that of the host with the lowest figure goes first.
    #[inline(always)]
    fn precedence(&self, host: Entity) -> u64 {
        host.to_word() as u64
    }

    /// Whether a Step of the run that is asking may pick the entity as a target.
    fn may_target(_eval: &mut Eval<'_, Self>, _entity: Entity) -> bool {
        true
    }

    /// Whether some player cannot see what the entity is.
    fn is_secret(&self, _content: &Self::Content, _entity: Entity) -> bool {
        false
    }

    /// Whether a pick among secrets is asked even when it leaves no choice, and one that may be skipped even with no options, so that not asking
    /// tells nothing.
    fn always_asks(_content: &Self::Content) -> bool {
        false
    }

    /// Called as the host is told of something, so that a game can note who could see it then.
    /// Nobody may be watching, so this must change nothing that play reads.
    fn note_report(&mut self, _content: &Self::Content, _report: Report<'_, Self::Event>) {}

    /// Called when a node has written a variable that outlives its run, if the host is collecting events.
    fn variable_written(_wave: &mut Wave<'_, Self>, _variable: crate::VariableId, _holder: Entity) {}

    /// What a Log node writes for the entity.
    fn label(&self, content: &Self::Content, entity: Entity) -> String;

    /// Everything whose graph is listening now. Asked when an engine starts or is restored.
    fn listeners(&self, content: &Self::Content) -> Vec<Listening>;

    /// Carries out a task. What it raises or schedules runs after it has returned.
    fn run_task(wave: &mut Wave<'_, Self>, task: Self::Task) -> Result<(), Halt>;

    /// Called for each event on a channel that is heard, before anything reacts. It may add to the context.
    #[inline(always)]
    fn complete_event(_wave: &mut Wave<'_, Self>, _channel: crate::Channel, _context: &mut crate::Context) {}

    /// Called when nothing is left to run. If this schedules nothing either, the wave ends.
    fn wave_quiet(_wave: &mut Wave<'_, Self>) {}

    /// Called when a run that the game cannot do without has met a limit. The battle is over.
    fn rules_ran_away(_wave: &mut Wave<'_, Self>) {}
}

/// What the [Random nodes](crate::random_nodes) and [Card Number](crate::number_node) ask of a game besides.
pub trait CardWorld: World {
    /// The dice that the graph of `host` rolls. One set will do for all.
    fn dice(&mut self, host: Entity) -> &mut crate::Dice;

    /// How often a card has been upgraded.
    fn upgrades(&self, _card: Entity) -> i64 {
        0
    }
}
