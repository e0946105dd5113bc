//! What a game calls. It gives an input, runs the wave, and reads events and what the wave awaits.

mod abilities;
mod campaign;
mod debug;
mod forgetting;
mod inputs;
mod items;
mod loadout;
#[cfg(feature = "unstable-peer")]
pub mod peer;
mod sandbox;
mod save;
mod seat;
mod setup;
mod sight;
mod start;
mod text;
mod views;

use cardwave_runtime::{Awaiting, Choice, Decimal, Engine, Entity, Fault, Misuse, World};

use crate::content::{Content, Language};
use crate::rules::Rulebook;
use crate::state::{BattleState, Event, Outcome, Side};
pub use abilities::{AbilityView, LinkView};
pub use campaign::CampaignView;
pub use debug::Inspector;
pub use inputs::Refusal;
pub use loadout::{Carried, Loadout};
pub use sandbox::VariableView;
pub use seat::Seat;
pub use setup::{Setup, SetupError};
pub use sight::Report;
pub use text::TextPart;
pub use views::{CardView, Intent, ItemView, StatusView, UnitView};

/// One battle, or a whole [campaign](Setup::campaign) of them. Cloning it is cheap, and `clone_from` reuses its buffers.
///
/// Inputs such as [`play`](Self::play) only begin a wave. [`run`](Self::run) does the work.
pub struct Battle {
    engine: Engine<BattleState>,
    /// Only in a campaign: its camp during a fight, and between fights the buffers for the next.
    backstage: Option<Box<Engine<BattleState>>>,
    language: Language,
}

cardwave_runtime::clone_by_fields!(impl for Battle { engine, backstage, language });

impl Battle {
    /// Runs until the wave ends or needs something, adding what happens to `events`.
    ///
    /// After an [`Event::Cue`] it returns [`Awaiting::Steps`], so that the game can hold a gate before calling again.
    pub fn run(&mut self, events: &mut Vec<Event>) -> Awaiting {
        self.run_steps(u64::MAX, events)
    }

    /// Like [`run`](Self::run), but takes at most so many steps. How a wave is sliced never changes its result.
    pub fn run_steps(&mut self, steps: u64, events: &mut Vec<Event>) -> Awaiting {
        self.run_with(|engine| engine.run(steps, Some(events)))
    }

    /// Like [`run`](Self::run), but builds no events.
    #[inline]
    pub fn run_unwatched(&mut self) -> Awaiting {
        if self.backstage.is_some() {
            return self.run_campaign_unwatched();
        }
        self.engine.run(u64::MAX, None)
    }

    /// What is needed next, without running anything.
    pub fn awaiting(&self) -> Awaiting {
        if self.is_between_scenes() { Awaiting::Steps } else { self.engine.awaiting() }
    }

    /// The open Choice, if any.
    pub fn choice(&self) -> Option<Choice<'_, BattleState>> {
        self.engine.choice()
    }

    /// Answers the open Choice with places among its options, from 0. An empty answer skips it, if that is allowed.
    /// A refused answer leaves it open.
    ///
    /// ```
    /// # use cardwave_battle::{Awaiting, Battle, Content, Misuse, Setup};
    /// # let content = Content::from_bundle(r#"Bundle(format: 1, project: (format: 1), definitions: [
    /// #     Card(format: 1, id: "fork", graph: (
    /// #         nodes: {
    /// #             "play": (kind: "on_play"),
    /// #             "ask": (kind: "choose_mode", set: {"modes": ["Guard", "Rest"], "prompt": "What now?"}),
    /// #             "guard": (kind: "gain_block", set: {"amount": 5}),
    /// #         },
    /// #         wires: [("play.out", "ask.in"), ("ask.mode1", "guard.in")],
    /// #     )),
    /// # ])"#)?;
    /// # let mut battle = Battle::stage(Setup::new(&content).add_enemy("dummy")?, 7)?;
    /// # battle.run_unwatched();
    /// # let card = battle.add_card(battle.player(), "hand", "fork")?;
    /// # let mut events = Vec::new();
    /// battle.play(card, None)?;
    /// assert_eq!(battle.run(&mut events), Awaiting::Choice);
    ///
    /// let choice = battle.choice().ok_or("no Choice is open")?;
    /// let labels: Vec<String> = choice.options().map(|option| option.to_string()).collect();
    /// assert_eq!(choice.prompt(), "What now?");
    /// assert_eq!(labels, ["Guard", "Rest"]);
    ///
    /// assert_eq!(battle.choose(&[0, 1]), Err(Misuse::TooMany { most: 1 }));
    /// battle.choose(&[0])?;
    /// assert_eq!(battle.run(&mut events), Awaiting::Input);
    /// assert_eq!(battle.unit(battle.player()).map(|player| player.block()), Some(5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn choose(&mut self, picks: &[usize]) -> Result<(), Misuse> {
        self.engine.choose(picks)
    }

    /// Lets time pass for the timer or gate that the wave is at. A surplus carries to the next timer.
    pub fn tick(&mut self, seconds: Decimal) {
        self.engine.tick(seconds);
    }

    /// The seconds until that timer ends or that gate times out.
    pub fn time_left(&self) -> Option<Decimal> {
        self.engine.time_left()
    }

    /// Holds an animation gate, so that a Wait on it pauses until it is released, or for five seconds at most.
    ///
    /// ```
    /// # use cardwave_battle::{Awaiting, Battle, Content, Event, Setup};
    /// # let content = Content::from_bundle(r#"Bundle(format: 1, project: (format: 1), definitions: [
    /// #     Card(format: 1, id: "comet", target: Enemy, graph: (
    /// #         nodes: {
    /// #             "play": (kind: "on_play"),
    /// #             "show": (kind: "cue", set: {"name": "comet"}),
    /// #             "impact": (kind: "wait", set: {"mode": "animation", "animation_id": "comet"}),
    /// #             "hit": (kind: "damage", set: {"amount": 4}),
    /// #         },
    /// #         wires: [("play.out", "show.in"), ("show.out", "impact.in"), ("impact.out", "hit.in")],
    /// #     )),
    /// # ])"#)?;
    /// # let mut battle = Battle::stage(Setup::new(&content).add_enemy("dummy")?, 7)?;
    /// # battle.run_unwatched();
    /// # let card = battle.add_card(battle.player(), "hand", "comet")?;
    /// # let mut events = Vec::new();
    /// // The card gives a cue, waits at the gate `comet`, and then deals 4 damage.
    /// battle.play(card, None)?;
    /// assert_eq!(battle.run(&mut events), Awaiting::Steps);
    /// assert!(matches!(events.last(), Some(Event::Cue { .. })));
    ///
    /// battle.hold("comet"); // The animation starts.
    /// assert_eq!(battle.run(&mut events), Awaiting::Gate);
    ///
    /// battle.release("comet"); // It has ended.
    /// assert_eq!(battle.run(&mut events), Awaiting::Input);
    /// assert_eq!(battle.units().last().map(|dummy| dummy.hp()), Some(96));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn hold(&mut self, gate: &str) {
        self.engine.hold(gate);
    }

    /// Lets a Wait on the gate go on at the next [`run`](Self::run). One release undoes any number of holds.
    pub fn release(&mut self, gate: &str) {
        self.engine.release(gate);
    }

    /// Those that have been neither released nor timed out, oldest first.
    pub fn held_gates(&self) -> &[String] {
        self.engine.held_gates()
    }

    /// The held gate that the wave is waiting at.
    pub fn awaited_gate(&self) -> Option<String> {
        self.engine.awaited_gate()
    }

    /// Says whether anyone can answer a Choice. Without a presenter, each is skipped.
    pub fn set_presenter(&mut self, present: bool) {
        self.engine.set_presenter(present);
    }

    /// What it was started or loaded with. Nothing is copied.
    pub fn content(&self) -> Content {
        Content { program: self.engine.program().clone() }
    }

    /// `None` until the battle is decided. Its last wave may still have steps to run.
    ///
    /// For a campaign, it is that of the whole, and not of the present fight.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.state().turn.outcome.filter(|_| self.waiting_camp().is_none())
    }

    /// The number of this turn, from 1.
    pub fn turn(&self) -> i64 {
        self.state().turn.number
    }

    /// How many waves the step limit has stopped.
    pub fn faults(&self) -> u64 {
        self.engine.faults().saturating_add(self.state().course.map_or(0, |course| course.other_faults))
    }

    /// The first limit that a question has met since this was last called. A question is any call that works
    /// something out between steps, such as [`playable`](Self::playable) or a card's cost or text.
    ///
    /// What it had not computed by then counted as 0, false or none, so a game should report this as it does
    /// an [`Event::Fault`]. The battle is unchanged, and neither a save nor a clone holds it.
    pub fn take_question_fault(&self) -> Option<Fault> {
        self.engine.take_question_fault().or_else(|| self.backstage.as_ref()?.take_question_fault())
    }

    /// The player's unit, alive or not.
    pub fn player(&self) -> Entity {
        self.state().player()
    }

    /// The unit whose turn it is.
    pub fn active(&self) -> Entity {
        self.state().turn.active
    }

    /// The living units of a side, in the order that they stand.
    pub fn living(&self, side: Side) -> &[Entity] {
        &self.state().lines[side as usize]
    }

    /// Every unit that has been in the battle, in order of arrival.
    pub fn units(&self) -> impl Iterator<Item = UnitView<'_>> {
        self.state().units.iter().filter_map(|unit| self.unit(unit.id))
    }

    /// What logs and scenarios call an entity: `player`, `ally1`, `enemy2`, `strike+`, `weak`.
    pub fn label(&self, entity: Entity) -> String {
        self.state().label(self.tables(), entity)
    }

    #[inline]
    pub(crate) fn state(&self) -> &BattleState {
        self.engine.world()
    }

    #[inline]
    pub(crate) fn tables(&self) -> &Rulebook {
        self.engine.program().content()
    }
}

impl std::fmt::Debug for Battle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Battle")
            .field("turn", &self.turn())
            .field("awaiting", &self.awaiting())
            .finish_non_exhaustive()
    }
}
