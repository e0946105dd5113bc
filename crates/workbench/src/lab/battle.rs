//! One battle, from its start to its end or its cap.

use cardwave_battle::{Awaiting, Battle, Content, Dice, Move, Outcome, Search, Side, Stream};

use super::greedy::Greedy;
use crate::debugger::History;
use crate::scenario::{
    Command, CommandError, Decision, Lineup, RandomBot, activation, pick_of_card, pick_of_item,
    pick_of_option,
};

/// A battle that reaches either of these is stopped, and counted apart.
pub const MOST_TURNS: i64 = 1_000;
pub const MOST_INPUTS: u64 = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Bot {
    #[default]
    Random,
    Greedy,
    Search,
}

/// Who plays each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Bots {
    pub player: Bot,
    /// It matters only where the other side decides anything, as in a duel.
    pub enemy: Bot,
    /// The search bot's, for each decision.
    pub budget: u64,
}

impl From<Bot> for Bots {
    fn from(player: Bot) -> Self {
        Self { player, enemy: Bot::Random, budget: Search::BUDGET }
    }
}

impl Bots {
    /// About how many battles they play in a tenth of a second.
    pub(super) fn batch(self) -> u64 {
        let of = |bot| match bot {
            Bot::Random => 4_000,
            Bot::Greedy => 100,
            Bot::Search => 1,
        };
        of(self.player).min(of(self.enemy))
    }

    pub(super) fn look_ahead(self) -> bool {
        self.player != Bot::Random || self.enemy != Bot::Random
    }
}

impl Default for Bots {
    fn default() -> Self {
        Bot::Random.into()
    }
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

impl Played {
    /// Whether it met a limit or never ended, so that its figures say little.
    pub(super) fn is_spoiled(self) -> bool {
        self.faulted || self.ending == Ending::Unfinished
    }
}

/// A bot, with the buffers that it keeps from one battle to the next.
#[derive(Debug, Default)]
pub struct Player {
    random: RandomBot,
    bots: Bots,
    greedy: Box<Greedy>,
    /// The fight of a campaign that it is in, and the input with which that began.
    fight: (u32, u64),
}

impl Player {
    pub fn new(bots: impl Into<Bots>) -> Self {
        Self { bots: bots.into(), ..Self::default() }
    }

    #[inline(never)]
    fn think(&mut self, battle: &Battle, input: u64, dice: &mut Dice) -> Decision {
        let campaign = battle.campaign();
        let fight = campaign.map_or(0, |campaign| campaign.fights);
        if input == 0 || fight != self.fight.0 {
            self.fight = (fight, input);
        }
        let is_in_camp = campaign.is_some_and(|campaign| campaign.encounter.is_none());
        let chooser = battle.choice().map_or(battle.active(), |choice| choice.chooser());
        let side = battle.unit(chooser).map_or(Side::Player, |unit| unit.side());
        let bot = if side == Side::Player { self.bots.player } else { self.bots.enemy };
        let decision = match bot {
            _ if !thinks_about(input - self.fight.1) => None,
            Bot::Greedy if !is_in_camp => Some(self.greedy.decide(battle, side, &mut self.random, dice)),
            Bot::Search => best_move(battle, self.bots.budget).and_then(|best| self.decision_for(best)),
            _ => None,
        };
        decision.unwrap_or_else(|| self.random.decide(battle, battle.awaiting(), dice))
    }

    fn decision_for(&mut self, chosen: Move) -> Option<Decision> {
        Some(match chosen {
            Move::Play { card, target } => Decision::Play(card, target),
            Move::Activate { host, ability } => Decision::Activate(host, ability),
            Move::UsePotion { potion, target } => Decision::UsePotion(potion, target),
            Move::EndTurn => Decision::EndTurn,
            Move::Choose(picks) => {
                self.random.picks = picks;
                Decision::Answer
            }
            _ => return None,
        })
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
        let looks_ahead = self.bots.look_ahead();
        for input in 0.. {
            let Some(awaiting) = run_to_decision(battle) else { break };
            if battle.turn() > MOST_TURNS || input == MOST_INPUTS {
                break;
            }
            let decision = if looks_ahead {
                self.think(battle, input, &mut dice)
            } else {
                self.random.decide(battle, awaiting, &mut dice)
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

/// Later inputs of a fight are made at random, so that one without end soon meets its cap. They count from 0.
fn thinks_about(input: u64) -> bool {
    input < 1_000
}

/// What the search bot would do. `None` if nobody is to decide.
pub fn best_move(battle: &Battle, budget: u64) -> Option<Move> {
    let mut search = Search::new(battle, budget)?;
    search.think(u64::MAX);
    Some(search.best().clone())
}

/// `None` once the battle is over.
#[inline(always)]
pub(super) fn run_to_decision(battle: &mut Battle) -> Option<Awaiting> {
    cardwave_battle::moves::run_to_decision(battle, MOST_TURNS)
}

/// The battle of the lineup's seed, as the bot plays it, for the debugger. It ends at the first fault, if there is one.
pub fn recorded(content: &Content, lineup: &Lineup, bots: impl Into<Bots>) -> Result<History, CommandError> {
    const MOST_RECORDED: usize = 5_000;
    let mut commands = vec![Command::Battle(lineup.clone())];
    let mut battle = Battle::start(&lineup.setup(content)?, lineup.seed)?;
    Player::new(bots).play_watched(&mut battle, lineup.seed, |battle, decision, picks| {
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

/// The scenario's line for a move.
pub fn command_of(battle: &Battle, chosen: &Move) -> Option<Command> {
    let mut player = Player::default();
    let decision = player.decision_for(chosen.clone())?;
    command_for(battle, decision, &player.random.picks)
}

pub(super) fn command_for(battle: &Battle, decision: Decision, picks: &[usize]) -> Option<Command> {
    Some(match decision {
        Decision::Play(card, target) => {
            Command::Play { card: pick_of_card(battle, card)?, target: target.map(|unit| battle.label(unit)) }
        }
        Decision::Activate(host, id) => {
            let holder = battle.status(host).map_or(host, |status| status.holder());
            let ability = battle.abilities(holder).find(|it| it.host == host && it.id == id)?;
            activation(battle, holder, &ability)?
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_thousand_inputs_are_searched() {
        assert_eq!((0..2_000).filter(|&input| super::thinks_about(input)).count(), 1_000);
    }
}
