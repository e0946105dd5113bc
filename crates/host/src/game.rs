//! A game's battle: starting, saving and running it, and what it shows. Its inputs are in `inputs.rs`.

use cardwave_battle::{AbilityId, Awaiting, Battle, Content, Entity, LoadError, Refusal, UnknownLanguage};

use crate::describe::Eyes;
use crate::journal::Journal;
use crate::link::Tie;
use crate::setup::{Lineup, SetupError, from_json};
use crate::shapes::{self, Action, ActionKind, Card, EntityId, Event, Preview, State, Thing, to_json};
use crate::{changes, narrate, preview, printed};

/// A battle or a campaign, with the events that have yet to be cleared.
///
/// A `viewer` is a unit, who gets only what their side may see. With none, nothing is hidden.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) battle: Battle,
    pub(crate) events: Vec<cardwave_battle::Event>,
    /// The battle as it was when the events were last cleared.
    baseline: Battle,
    /// False only if it is sure to be as the baseline.
    pub(crate) has_changed: bool,
    /// Kept for a recording or for the link. After a change that it cannot tell, it is `None` until the next call.
    pub(crate) journal: Option<Journal>,
    is_recorded: bool,
    pub(crate) tie: Tie,
    /// Dropped whenever the battle changes.
    pub(crate) thinking: Option<Box<crate::thinking::Thinking>>,
}

impl From<Battle> for Game {
    fn from(battle: Battle) -> Self {
        let baseline = battle.clone();
        Self {
            battle,
            events: Vec::new(),
            baseline,
            has_changed: false,
            journal: None,
            is_recorded: false,
            tie: Tie::default(),
            thinking: None,
        }
    }
}

impl Game {
    /// Begins a battle or a campaign from a setup in JSON. Call [`run`](Self::run) next.
    pub fn start(content: &Content, setup: &str, seed: u64) -> Result<Self, SetupError> {
        let (battle, is_recorded) = on_latest(content, |content| {
            let lineup: Lineup = from_json(setup)?;
            let is_recorded = lineup.record;
            Ok::<_, SetupError>((lineup.start(content, seed)?, is_recorded))
        })?;
        let mut game = Self::from(battle);
        game.is_recorded = is_recorded;
        if game.wants_journal() {
            let setup = setup.trim_start_matches('\u{feff}').replace(['\r', '\n'], " ");
            game.begin_journal(Journal::new(&game.battle, format!("setup {seed} {}", setup.trim())));
        }
        Ok(game)
    }

    /// Goes on from a [save](Self::save). One that was recorded still is, from the start if the content is the same.
    pub fn load(content: &Content, save: &str) -> Result<Self, LoadError> {
        let (battle, note) = on_latest(content, |content| Battle::load_with_note(content, save))?;
        let mut game = Self::from(battle);
        if !note.is_empty() {
            let damaged = |error| {
                LoadError::from(cardwave_runtime::SnapshotError::Damaged(format!("its recording: {error}")))
            };
            let journal: Journal = serde_json::from_str(&note).map_err(damaged)?;
            game.is_recorded = true;
            if journal.fingerprint == game.battle.content().fingerprint() {
                game.begin_journal(journal);
            }
        }
        game.keep_journal();
        Ok(game)
    }

    /// The whole battle, at any step, with its recording if it has one.
    pub fn save(&mut self) -> String {
        self.keep_up();
        let journal = self.journal.as_ref().filter(|_| self.is_recorded);
        self.battle.save_with_note(journal.map(|journal| to_json(journal).to_string()).unwrap_or_default())
    }

    /// A scenario that plays the battle again up to now. `None` unless its setup had `"record": true`.
    pub fn recording(&mut self) -> Option<String> {
        self.keep_up();
        Some(self.journal.as_ref().filter(|_| self.is_recorded)?.scenario(&self.battle))
    }

    /// Moves it onto new content, as a save and a load would. If that is refused, nothing has changed.
    ///
    /// A recording then starts from here.
    pub fn reload(&mut self, content: &Content) -> Result<(), LoadError> {
        self.battle.reload(content)?;
        self.thinking = None;
        self.has_changed = true;
        self.journal = None;
        self.keep_journal();
        Ok(())
    }

    /// Has every name and text given in one of the content's languages, or in `pseudo`. It changes nothing in play, and
    /// is not saved.
    pub fn set_language(&mut self, language: &str) -> Result<(), UnknownLanguage> {
        self.has_changed = true;
        self.battle.set_language(language)
    }

    /// A refusal's message, in that language.
    pub fn explain(&self, refusal: &Refusal) -> String {
        self.battle.translate(&refusal.to_string())
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// For changes by hand, such as cheats. A recording then starts from the battle as they leave it.
    pub fn battle_mut(&mut self) -> &mut Battle {
        self.has_changed = true;
        self.journal = None;
        self.thinking = None;
        &mut self.battle
    }

    /// Runs until the wave ends or needs something, or for at most so many steps.
    ///
    /// While the editor holds the wave at a breakpoint, it takes no step and awaits more.
    pub fn run(&mut self, steps: u64) -> shapes::Awaiting {
        self.keep_up();
        if !matches!(self.battle.awaiting(), Awaiting::Input | Awaiting::Choice) {
            self.has_changed = true;
            self.thinking = None;
        }
        match &mut self.journal {
            Some(journal) if self.battle.awaiting() == Awaiting::Steps => {
                let allowed = self.tie.allowance(journal);
                journal.run(&mut self.battle, steps.min(allowed), &mut self.events);
            }
            _ => _ = self.battle.run_steps(steps, &mut self.events),
        }
        self.battle.awaiting().into()
    }

    /// Takes up what the editor has sent.
    pub(crate) fn keep_up(&mut self) {
        if let Some(content) = self.tie.take_edit() {
            Tie::report(self.reload(&content));
        }
        self.keep_journal();
    }

    fn wants_journal(&self) -> bool {
        self.is_recorded || self.tie.is_open()
    }

    fn keep_journal(&mut self) {
        if self.journal.is_none() && self.wants_journal() {
            self.begin_journal(Journal::from_now(&self.battle));
        }
    }

    fn begin_journal(&mut self, journal: Journal) {
        self.tie.begin(&self.battle, &journal);
        self.journal = Some(journal);
    }

    fn eyes(&self, viewer: Option<EntityId>) -> Eyes<'_> {
        Eyes { battle: &self.battle, viewer: viewer.map(EntityId::entity) }
    }

    pub fn state(&self, viewer: Option<EntityId>) -> State {
        self.eyes(viewer).state()
    }

    /// One entity, even if it has gone. A card's text has its numbers against `target`. `None` if it is hidden.
    pub fn thing(&self, viewer: Option<EntityId>, entity: EntityId, target: EntityId) -> Option<Thing> {
        self.eyes(viewer).thing(entity.entity(), target.optional())
    }

    /// The cards in a unit's own `deck`, by name, with nothing to tell which is where.
    pub fn deck(&self, viewer: EntityId) -> Vec<Card> {
        printed::deck_of(self.eyes(Some(viewer)), viewer.entity())
    }

    /// What has happened since the events were last cleared. [Applying](crate::apply) them to the state as it was
    /// then gives the state as it is now.
    pub fn events(&mut self, viewer: Option<EntityId>) -> Vec<Event> {
        self.keep_up();
        let eyes = self.eyes(viewer);
        let changes = if self.has_changed || !self.events.is_empty() {
            changes::between(
                &to_json(&Eyes { battle: &self.baseline, ..eyes }.state()),
                &to_json(&eyes.state()),
            )
        } else {
            Vec::new()
        };
        // Reading the state runs graphs too, and a fault there has no wave to report it.
        self.events.extend(self.battle.take_question_fault().map(cardwave_battle::Event::Fault));
        let reports = self.battle.reports(viewer.map(EntityId::entity), &self.events);
        let translated = |mut event: Event| {
            if let shapes::Happening::DrawForbidden { reason, .. } = &mut event.what {
                *reason = self.battle.translate(reason);
            }
            event
        };
        reports.filter_map(narrate::event).map(translated).chain(changes).collect()
    }

    /// Call it once every viewer has been given the events.
    pub fn clear_events(&mut self) {
        if std::mem::take(&mut self.has_changed) || !self.events.is_empty() {
            self.baseline.clone_from(&self.battle);
        }
        self.events.clear();
    }

    /// Ending the turn comes last. There are none during a wave, or once the battle is over.
    pub fn actions(&self) -> Vec<Action> {
        let battle = &self.battle;
        let mut cards = Vec::new();
        let mut abilities = Vec::new();
        battle.playable(&mut cards);
        battle.activatable(&mut abilities);
        let potions =
            battle.potions().map(|potion| potion.entity()).filter(|&potion| battle.can_use(potion).is_ok());
        let mut all = Vec::from_iter(cards.into_iter().flat_map(|card| self.aimed(ActionKind::Play, card)));
        all.extend(potions.flat_map(|potion| self.aimed(ActionKind::UsePotion, potion)));
        all.extend(abilities.into_iter().filter_map(|(host, ability)| self.activation(host, ability)));
        if battle.awaiting() == Awaiting::Input && battle.outcome().is_none() {
            all.push(Action::new(ActionKind::EndTurn, EntityId::NONE));
        }
        all
    }

    /// One for each target, or one with none.
    fn aimed(&self, kind: ActionKind, subject: Entity) -> impl Iterator<Item = Action> + use<> {
        let mut targets = Vec::new();
        self.battle.targets(subject, &mut targets);
        if targets.is_empty() {
            targets.push(Entity::NONE);
        }
        targets
            .into_iter()
            .map(move |target| Action { target: target.into(), ..Action::new(kind, subject.into()) })
    }

    /// The state lists the abilities of a status under the card or unit that holds it.
    pub(crate) fn activation(&self, host: Entity, ability: AbilityId) -> Option<Action> {
        let holder = self.battle.status(host).map_or(host, |status| status.holder());
        let place = self.battle.abilities(holder).position(|it| it.host == host && it.id == ability)?;
        Some(Action { ability: place as u32, ..Action::new(ActionKind::Activate, holder.into()) })
    }

    /// Whom a card or potion would hit, and for how much, without playing it. It is refused as playing it would be.
    pub fn preview(&self, subject: EntityId, target: EntityId) -> Result<Preview, Refusal> {
        preview::of(&self.battle, subject.entity(), target.optional())
    }
}

/// Begins on what the editor has sent, unless that refuses: an edit must not leave the game stuck.
fn on_latest<T, E>(content: &Content, begin: impl Fn(&Content) -> Result<T, E>) -> Result<T, E> {
    let edited = Tie::edited(content);
    begin(&edited).or_else(|error| if edited.is_same(content) { Err(error) } else { begin(content) })
}
