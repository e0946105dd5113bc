use cardwave_battle::{
    AbilityView, Awaiting, Battle, Content, Dice, Entity, Event, Loadout, Refusal, Side, Stream,
};

use cardwave_host::Game;

use super::{Command, CommandError, Lineup, RandomBot, SaveFolder, lookup};

/// What to say of a session that [has other content](Session::has_other_content).
pub const OTHER_CONTENT: &str = "it was recorded with other content than this, so it may play differently";

/// A wave is saved and loaded after each of this many steps, and then at powers of two.
const RELOADED_STEPS: u64 = 2_000;

/// A bot that never ends its turn hands back after this many inputs.
const MOST_BOT_INPUTS: u32 = 2_000;

/// How a session slices its waves. The result must be the same for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Slicing {
    #[default]
    Whole,
    /// A fuel of one.
    StepByStep,
    /// Also saves to RON and loads again between steps.
    Reloading,
}

#[derive(Clone, Debug)]
struct BotPlayer {
    side: Side,
    dice: Dice,
}

/// A battle that is driven by commands, with the part of the game that surrounds it.
#[derive(Clone, Debug)]
pub struct Session {
    pub content: Content,
    pub slicing: Slicing,
    /// Whether `events` gets traces and notes too.
    pub tracing: bool,
    pub saves: SaveFolder,
    /// What has happened since the host last emptied this.
    pub events: Vec<Event>,
    /// Whether a `content` command has named content that is not this.
    pub has_other_content: bool,
    pub(super) battle: Option<Battle>,
    pub(crate) log: Vec<String>,
    /// Faults that no `expect faults` has accounted for.
    pub(super) faults: Vec<String>,
    /// Of the last refusal or fault.
    pub(super) reason: String,
    /// Of the first question that met a limit, in this battle or an earlier one, until it is taken.
    pub(super) question_fault: Option<String>,
    /// Where saves go instead of the disk, if anywhere.
    kept_saves: Option<std::collections::BTreeMap<String, String>>,
    bot: Option<BotPlayer>,
    /// Since the last command.
    bot_inputs: u32,
    seed: u64,
    stepping: bool,
    manual_clock: bool,
    presenter: bool,
    /// Empty for the project's own.
    language: String,
    /// Gates held before any battle began.
    early_holds: Vec<String>,
    wave_steps: u64,
}

impl Session {
    pub fn new(content: Content) -> Self {
        Self {
            content,
            slicing: Slicing::Whole,
            tracing: false,
            bot: None,
            bot_inputs: 0,
            seed: 0,
            stepping: false,
            kept_saves: None,
            saves: SaveFolder::default(),
            events: Vec::new(),
            has_other_content: false,
            battle: None,
            log: Vec::new(),
            faults: Vec::new(),
            reason: String::new(),
            question_fault: None,
            manual_clock: false,
            presenter: true,
            language: String::new(),
            early_holds: Vec::new(),
            wave_steps: 0,
        }
    }

    /// One whose `save` writes no file. `load` still finds what it saved.
    pub fn for_test(content: Content, saves: SaveFolder) -> Self {
        Self { saves, kept_saves: Some(Default::default()), ..Self::new(content) }
    }

    pub(crate) fn traced(content: Content, saves: SaveFolder) -> Self {
        Self { saves, tracing: true, ..Self::new(content) }
    }

    pub fn battle(&self) -> Option<&Battle> {
        self.battle.as_ref()
    }

    /// Carries out a command, and runs until the wave ends or needs something.
    pub fn execute(&mut self, command: &Command) -> Result<(), CommandError> {
        self.execute_watched(command, |_| {})
    }

    /// The same. `watch` sees the session after every slice of the wave.
    pub fn execute_watched(
        &mut self,
        command: &Command,
        mut watch: impl FnMut(&mut Self),
    ) -> Result<(), CommandError> {
        let begun = self.begin(command);
        self.keep_question_fault();
        begun?;
        watch(self);
        let mut allowed = match command {
            Command::Step(steps) => Some(*steps),
            _ => self.stepping.then_some(0),
        };
        while self.is_busy() && allowed != Some(0) {
            match (self.slicing, &mut allowed) {
                (_, Some(left)) => *left -= u64::from(self.step()),
                (Slicing::Whole, _) => self.advance(u64::MAX),
                (Slicing::Reloading, _) if self.wave_steps >= RELOADED_STEPS => {
                    self.advance((self.wave_steps + 1).next_power_of_two() - self.wave_steps);
                }
                _ => {
                    self.step();
                }
            }
            watch(self);
            self.keep_question_fault();
            if self.slicing == Slicing::Reloading
                && let Some(battle) = &mut self.battle
            {
                battle.reload(&self.content)?;
            }
        }
        Ok(())
    }

    /// Takes one step, or lets the timer that the wave is at elapse. False if the wave cannot go on.
    pub fn step(&mut self) -> bool {
        let is_busy = self.is_busy();
        let at_step = self.battle.as_ref().map(Battle::awaiting) == Some(Awaiting::Steps);
        if is_busy {
            self.advance(at_step.into());
        }
        is_busy
    }

    /// Whether the wave can go on with no further command.
    pub fn is_busy(&self) -> bool {
        match self.battle.as_ref().map(Battle::awaiting) {
            Some(Awaiting::Steps) => true,
            Some(Awaiting::Timer | Awaiting::Gate) => !self.manual_clock,
            _ => self.awaits_bot(),
        }
    }

    /// The first fault that no `expect faults` has accounted for.
    pub fn open_fault(&self) -> Option<&str> {
        self.faults.first().map(String::as_str)
    }

    /// The first limit that a question has met since this was last called. It fails no scenario.
    pub fn take_question_fault(&mut self) -> Option<String> {
        self.keep_question_fault();
        self.question_fault.take()
    }

    /// Call this before the battle is replaced, since a copy or a reload forgets it.
    fn keep_question_fault(&mut self) {
        let fault = self.battle.as_ref().and_then(Battle::take_question_fault);
        if self.question_fault.is_none() {
            self.question_fault = fault.map(|fault| fault.to_string());
        }
    }

    /// The unit whose eyes a person at the prompt has: the bot's opponent, or whoever is to act.
    pub fn viewer(&self) -> Option<cardwave_battle::Entity> {
        let battle = self.battle()?;
        let to_act = battle.choice().map_or(battle.active(), |choice| choice.chooser());
        Some(self.bot_side().map(|side| battle.leader(side.other())).unwrap_or(to_act))
    }

    /// The side that a bot plays, if any.
    pub fn bot_side(&self) -> Option<Side> {
        self.bot.as_ref().map(|bot| bot.side)
    }

    fn awaits_bot(&self) -> bool {
        let Some(battle) = &self.battle else { return false };
        let Some(bot) = &self.bot else { return false };
        let unit = match battle.awaiting() {
            Awaiting::Input if battle.outcome().is_none() => Some(battle.active()),
            _ => battle.choice().map(|choice| choice.chooser()),
        };
        self.bot_inputs < MOST_BOT_INPUTS
            && unit.and_then(|unit| battle.unit(unit)).is_some_and(|unit| unit.side() == bot.side)
    }

    /// Takes at most so many steps. Unless the clock is manual, the timer that the wave is at elapses first.
    fn advance(&mut self, steps: u64) {
        let awaits_bot = self.awaits_bot();
        let Some(battle) = &mut self.battle else { return };
        if awaits_bot && let Some(bot) = &mut self.bot {
            RandomBot::default().act(battle, &mut bot.dice);
            self.bot_inputs += 1;
        }
        if matches!(battle.awaiting(), Awaiting::Timer | Awaiting::Gate) && !self.manual_clock {
            battle.tick(battle.time_left().unwrap_or_default());
        }
        let known = self.events.len();
        if self.tracing {
            battle.run_traced(steps, &mut self.events);
        } else {
            battle.run_steps(steps, &mut self.events);
        }
        // Capped, so that the next power of two cannot overflow.
        self.wave_steps = self.wave_steps.saturating_add(steps).min(u64::MAX / 4);
        for event in &self.events[known..] {
            match event {
                Event::Log(line) => self.log.push(line.clone()),
                Event::Fault(fault) => {
                    self.reason = fault.to_string();
                    self.faults.push(fault.to_string());
                }
                Event::WaveEnded => self.wave_steps = 0,
                _ => {}
            }
        }
    }

    /// Gives the battle a command's input, and stops before the next step. A command that fails has changed nothing.
    pub fn begin(&mut self, command: &Command) -> Result<(), CommandError> {
        self.show_in(None);
        match (command, &mut self.battle) {
            (Command::Battle(lineup), _) => self.start(lineup, Loadout::default(), Battle::start)?,
            (Command::Stage(lineup), _) => self.start(lineup, Loadout::default(), Battle::stage)?,
            (Command::Next(lineup), Some(battle)) => {
                let loadout = battle.carry_over()?;
                self.start(lineup, loadout, Battle::start)?;
            }
            (Command::Setup { seed, json }, _) => {
                self.take_up(Game::start(&self.content, json, *seed)?.battle().clone(), *seed)
            }
            (Command::Restore(save), _) => self.restore(save)?,
            (Command::Content(fingerprint), _) => {
                self.has_other_content |= *fingerprint != self.content.fingerprint()
            }
            (Command::Clock { manual }, _) => self.manual_clock = *manual,
            (Command::Language(tag), _) => {
                self.content.words(tag)?;
                self.language.clone_from(tag);
            }
            (Command::Stepping(on), _) => self.stepping = *on,
            (Command::Presenter(on), battle) => {
                self.presenter = *on;
                if let Some(battle) = battle {
                    battle.set_presenter(*on);
                }
            }
            (Command::Load(file), _) => self.restore(&self.read(file)?)?,
            (Command::Hold(gate), None) => self.early_holds.push(gate.clone()),
            (Command::Release(gate), None) => self.early_holds.retain(|held| held != gate),
            (Command::Expect(expectation), _) => self.expect(expectation)?,
            (Command::Bot(None), _) => self.bot = None,
            (_, None) => return Err(CommandError::NoBattle),
            (Command::Bot(Some(unit)), Some(battle)) => {
                let side =
                    battle.unit(lookup::unit(battle, unit)?).map(|unit| unit.side()).unwrap_or_default();
                self.bot = Some(BotPlayer { side, dice: Dice::new(self.seed, Stream::Bots) });
            }
            (Command::Save(file), Some(battle)) => {
                let text = battle.save();
                // A test refuses the same names, though it writes nothing.
                self.saves.path(file)?;
                match &mut self.kept_saves {
                    Some(kept) => {
                        kept.insert(file.clone(), text);
                    }
                    None => self.saves.write(file, &text)?,
                }
            }
            (_, Some(battle)) => give(battle, command)?,
        }
        self.bot_inputs = 0;
        self.show_in(None);
        let awaiting = self.battle.as_ref().map(Battle::awaiting);
        // Time that is spent at a gate must not be left over for the next timer.
        let has_ticked_at_gate =
            awaiting == Some(Awaiting::Gate) && self.manual_clock && matches!(command, Command::Tick(_));
        if awaiting == Some(Awaiting::Steps) || has_ticked_at_gate {
            self.advance(0);
        }
        Ok(())
    }

    /// Until the next command, gives the battle's words in a language, or else in that of the last `language` command.
    pub fn show_in(&mut self, language: Option<&str>) {
        if let Some(battle) = &mut self.battle {
            // The content may have lost that language since, and the battle then stays as it is.
            _ = battle.set_language(language.unwrap_or(&self.language));
        }
    }

    /// Goes on from the text of a save.
    pub(crate) fn restore(&mut self, save: &str) -> Result<(), CommandError> {
        self.battle = Some(Battle::load(&self.content, save)?);
        Ok(())
    }

    pub(crate) fn read(&self, file: &str) -> Result<String, CommandError> {
        match self.kept_saves.as_ref().and_then(|kept| kept.get(file)) {
            Some(save) => Ok(save.clone()),
            None => self.saves.read(file),
        }
    }

    fn start(
        &mut self,
        lineup: &Lineup,
        loadout: Loadout,
        start: fn(&cardwave_battle::Setup, u64) -> Result<Battle, cardwave_battle::SetupError>,
    ) -> Result<(), CommandError> {
        self.take_up(start(&lineup.setup_carrying(&self.content, loadout)?, lineup.seed)?, lineup.seed);
        Ok(())
    }

    fn take_up(&mut self, battle: Battle, seed: u64) {
        let battle = self.battle.insert(battle);
        battle.set_presenter(self.presenter);
        for gate in self.early_holds.drain(..) {
            battle.hold(&gate);
        }
        self.log.clear();
        self.bot = None;
        self.seed = seed;
        self.wave_steps = 0;
    }
}

/// The commands that concern only the battle.
fn give(battle: &mut Battle, command: &Command) -> Result<(), CommandError> {
    match command {
        Command::Add { place, cards } => {
            battle.add_cards(lookup::holder(battle, place)?, &place.zone, cards)?
        }
        Command::Set { subject, stat, value } => {
            battle.set_stat(lookup::subject(battle, subject)?, stat, *value)?
        }
        Command::Status { subject, status, stacks } => {
            battle.set_status(lookup::subject(battle, subject)?, status, *stacks)?
        }
        Command::Gain(id) => _ = battle.add_item(id)?,
        Command::Use { potion, target } => {
            let target = target.as_ref().map(|name| lookup::unit(battle, name)).transpose()?;
            battle.use_potion(lookup::item(battle, potion)?, target)?;
        }
        Command::Drop(potion) => battle.discard_potion(lookup::item(battle, potion)?)?,
        Command::Arrange { item, place } => {
            battle.move_item(lookup::item(battle, item)?, place.saturating_sub(1))?
        }
        Command::Var { name, value } => battle.set_variable(name, value)?,
        Command::Play { card, target } => {
            let target = target.as_ref().map(|name| lookup::unit(battle, name)).transpose()?;
            battle.play(lookup::card_in_hand(battle, card)?, target)?;
        }
        Command::Activate { subject, ability } => {
            let AbilityView { host, id, .. } = lookup::ability(battle, subject, ability.as_deref())?;
            battle.activate(host, id)?;
        }
        Command::Summon { owner, unit, card } => {
            battle.add_unit(lookup::unit(battle, owner)?, unit, card.as_deref())?;
        }
        Command::Tag { subject, tag, has } => battle.set_tag(lookup::subject(battle, subject)?, tag, *has)?,
        Command::Raise { event, subject } => {
            battle.raise(event, subject.as_ref().map(|it| lookup::subject(battle, it)).transpose()?)??
        }
        Command::End => battle.end_turn()?,
        Command::As { unit, input } => give_as(battle, lookup::unit(battle, unit)?, input)?,
        Command::Concede(unit) => battle.seat(lookup::unit(battle, unit)?).concede()?,
        Command::Choose(picks) => battle.choose(&lookup::answer(battle, picks)?)?,
        Command::Tick(seconds) if *seconds < Default::default() => {
            return Err(CommandError::Syntax("time cannot run backwards".to_owned()));
        }
        Command::Tick(seconds) => battle.tick(*seconds),
        Command::Hold(gate) => battle.hold(gate),
        Command::Release(gate) => battle.release(gate),
        _ => {}
    }
    Ok(())
}

fn give_as(battle: &mut Battle, player: Entity, input: &Command) -> Result<(), CommandError> {
    // Cards are looked up on the side whose turn it is, and no message may list another's hand.
    let side = |unit| battle.unit(unit).map(|unit| unit.side());
    let decider = battle.choice().map(|choice| choice.chooser()).filter(|chooser| !chooser.is_none());
    if side(player) != side(decider.unwrap_or(battle.active())) {
        return Err(Refusal::NotYours.into());
    }
    match input {
        Command::Play { card, target } => {
            let target = target.as_ref().map(|name| lookup::unit(battle, name)).transpose()?;
            let card = lookup::card_in_hand(battle, card)?;
            battle.seat(player).play(card, target)?;
        }
        Command::Activate { subject, ability } => {
            let AbilityView { host, id, .. } = lookup::ability(battle, subject, ability.as_deref())?;
            battle.seat(player).activate(host, id)?;
        }
        Command::Choose(picks) => {
            let picks = lookup::answer(battle, picks)?;
            battle.seat(player).choose(&picks)?;
        }
        Command::Use { potion, target } => {
            let target = target.as_ref().map(|name| lookup::unit(battle, name)).transpose()?;
            let potion = lookup::item(battle, potion)?;
            battle.seat(player).use_potion(potion, target)?;
        }
        Command::End => battle.seat(player).end_turn()?,
        other => return Err(CommandError::Syntax(format!("`{other}` is no player's input"))),
    }
    Ok(())
}
