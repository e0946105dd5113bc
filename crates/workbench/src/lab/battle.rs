//! One battle, from its start to its end or its cap.

use cardwave_battle::{Awaiting, Battle, Content, Dice, Outcome, Stream};

use super::greedy::Greedy;
use crate::debugger::History;
use crate::scenario::{
    Command, CommandError, Decision, Lineup, RandomBot, activation, pick_of_card, pick_of_item,
    pick_of_option,
};

/// A battle that reaches either of these is stopped, and counted apart.
pub const MOST_TURNS: i64 = 1_000;
pub const MOST_INPUTS: u64 = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bot {
    #[default]
    Random,
    Greedy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Win,
    Loss,
    Draw,
    /// It met the cap on turns or inputs, or its rules ran away.
    Unfinished,
}

/// How one battle went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Played {
    pub ending: Ending,
    /// 0 unless it was won.
    pub hp: i64,
    pub turns: i64,
    pub plays: u64,
    /// Whether a limit stopped any wave, or cut a question short.
    pub faulted: bool,
}

/// A bot, with the buffers that it keeps from one battle to the next.
#[derive(Debug, Default)]
pub struct Player {
    random: RandomBot,
    greedy: Option<Box<Greedy>>,
}

impl Player {
    pub fn new(bot: Bot) -> Self {
        let greedy = match bot {
            Bot::Random => None,
            Bot::Greedy => Some(Box::default()),
        };
        Self { random: RandomBot::default(), greedy }
    }

    pub fn play_out(&mut self, battle: &mut Battle, seed: u64) -> Played {
        self.play_watched(battle, seed, |_, _, _| {})
    }

    /// `watch` sees the battle before each decision, with the picks of an answer.
    #[inline(always)]
    pub(super) fn play_watched(
        &mut self,
        battle: &mut Battle,
        seed: u64,
        mut watch: impl FnMut(&Battle, Decision, &[usize]),
    ) -> Played {
        let mut dice = Dice::new(seed, Stream::Bots);
        let mut plays = 0;
        for input in 0.. {
            let Some(awaiting) = run_to_decision(battle) else { break };
            if battle.turn() > MOST_TURNS || input == MOST_INPUTS {
                break;
            }
            let decision = match &mut self.greedy {
                Some(greedy) => greedy.decide(battle, input, &mut self.random, &mut dice),
                None => self.random.decide(battle, awaiting, &mut dice),
            };
            watch(battle, decision, &self.random.picks);
            if !self.random.carry_out(battle, decision) {
                break;
            }
            plays += u64::from(matches!(decision, Decision::Play(..)));
        }
        let ending = match battle.outcome() {
            Some(Outcome::Win) => Ending::Win,
            Some(Outcome::Loss) => Ending::Loss,
            Some(Outcome::Draw) => Ending::Draw,
            _ => Ending::Unfinished,
        };
        let hp = match battle.unit(battle.player()) {
            Some(player) if ending == Ending::Win => player.hp(),
            _ => 0,
        };
        let faulted = battle.take_question_fault().is_some() || battle.faults() > 0;
        Played { ending, hp, turns: battle.turn().min(MOST_TURNS), plays, faulted }
    }
}

/// Runs through timers and gates. `None` once the battle is over.
#[inline(always)]
pub(super) fn run_to_decision(battle: &mut Battle) -> Option<Awaiting> {
    loop {
        match battle.run_unwatched() {
            Awaiting::Input if battle.outcome().is_some() => return None,
            awaiting @ (Awaiting::Input | Awaiting::Choice) => return Some(awaiting),
            _ if battle.turn() > MOST_TURNS => return None,
            _ => battle.tick(battle.time_left().unwrap_or_default()),
        }
    }
}

/// The battle of the lineup's seed, as the bot plays it, for the debugger. It ends at the first fault, if there is one.
pub fn recorded(content: &Content, lineup: &Lineup, bot: Bot) -> Result<History, CommandError> {
    const MOST_RECORDED: usize = 5_000;
    let mut commands = vec![Command::Battle(lineup.clone())];
    let mut battle = Battle::start(&lineup.setup(content)?, lineup.seed)?;
    Player::new(bot).play_watched(&mut battle, lineup.seed, |battle, decision, picks| {
        if battle.faults() == 0 && commands.len() <= MOST_RECORDED {
            commands.extend(command_for(battle, decision, picks));
        }
    });
    let mut history = History::new(content.clone(), Default::default());
    for command in commands {
        history.execute(command)?;
        while history.forward() {}
    }
    Ok(history)
}

fn command_for(battle: &Battle, decision: Decision, picks: &[usize]) -> Option<Command> {
    Some(match decision {
        Decision::Play(card, target) => {
            Command::Play { card: pick_of_card(battle, card)?, target: target.map(|unit| battle.label(unit)) }
        }
        Decision::Activate(host, id) => {
            let holder = battle.status(host).map_or(host, |status| status.holder());
            let ability = battle.abilities(holder).find(|it| it.host == host && it.id == id)?;
            activation(battle, holder, ability.name)?
        }
        Decision::UsePotion(potion, target) => Command::Use {
            potion: pick_of_item(battle, potion)?,
            target: target.map(|unit| battle.label(unit)),
        },
        Decision::EndTurn => Command::End,
        Decision::Answer => {
            Command::Choose(picks.iter().map(|&place| pick_of_option(battle, place)).collect::<Option<_>>()?)
        }
    })
}
