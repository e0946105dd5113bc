//! The search bot, as an opponent or a hint.

use cardwave_battle::{Misuse, Move, Refusal, Search};

use crate::Game;
use crate::shapes::{Action, ActionKind, EntityId, Thought};

/// A search that is under way.
#[derive(Clone, Debug)]
pub(crate) struct Thinking {
    search: Search,
    budget: u32,
}

impl Game {
    /// Has the bot think for whoever is to decide, knowing only what they do. Call it until the thought is done.
    ///
    /// `budget` is the moves that it plays out in all, or 0 for the usual 7,500. `slice` is how many in this call, or
    /// 0 for all. The result does not depend on the slices. Any input, or another budget, starts it afresh.
    pub fn think(&mut self, budget: u32, slice: u32) -> Result<Thought, Refusal> {
        self.keep_up();
        let mut thinking = match self.thinking.take().filter(|it| it.budget == budget) {
            Some(thinking) => thinking,
            None => {
                let misuse = if self.battle.outcome().is_some() { Misuse::Over } else { Misuse::Locked };
                let moves = if budget == 0 { Search::BUDGET } else { budget.into() };
                Box::new(Thinking { search: Search::new(&self.battle, moves).ok_or(misuse)?, budget })
            }
        };
        let search = &mut thinking.search;
        let is_done = search.think(if slice == 0 { u64::MAX } else { slice.into() });
        let picks = match search.best() {
            Move::Choose(picks) => picks.iter().map(|&pick| pick as u32).collect(),
            _ => Vec::new(),
        };
        let percent = (100.0 * search.progress()) as u32;
        let action = self.action_for(search.best());
        self.thinking = Some(thinking);
        Ok(Thought { is_done, percent, player: self.battle.decider().into(), action, picks })
    }

    /// Makes the move of a thought.
    pub fn follow(&mut self, thought: &Thought) -> Result<(), Refusal> {
        match thought.action {
            Some(action) => self.act(action),
            None => self.choose(&Vec::from_iter(thought.picks.iter().map(|&pick| pick as usize))),
        }
    }

    fn action_for(&self, chosen: &Move) -> Option<Action> {
        let aimed = |kind, subject: cardwave_battle::Entity, target: Option<cardwave_battle::Entity>| {
            Some(Action::new(kind, subject.into()).at(target.unwrap_or_default().into()))
        };
        match *chosen {
            Move::Play { card, target } => aimed(ActionKind::Play, card, target),
            Move::UsePotion { potion, target } => aimed(ActionKind::UsePotion, potion, target),
            Move::Activate { host, ability } => self.activation(host, ability),
            Move::EndTurn => Some(Action::new(ActionKind::EndTurn, EntityId::NONE)),
            _ => None,
        }
    }
}
