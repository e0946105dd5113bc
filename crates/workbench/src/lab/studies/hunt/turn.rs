//! Tries the ways to play one turn, shortest first.

use cardwave_battle::moves::{Key, Moves};
use cardwave_battle::{Awaiting, Battle, Event, GameEvent, Move, Outcome};

use super::Flaw;
use crate::lab::battle::{command_of, run_to_decision};
use crate::scenario::{Command, Expectation, Pick};

const MOST_POSITIONS: usize = 400;
/// A loop is endless once it has gone round this often.
const LAPS: usize = 1_000;
/// Or this often, if it then kills a unit that nothing should, or meets a limit.
const LAPS_TO_OVERFLOW: usize = 20;
/// Moves for testing one turn's loops, of which each near miss can take many.
const MOST_LAP_MOVES: usize = 60_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quarry {
    Loops,
    Kills,
}

struct Position {
    battle: Battle,
    /// The position before, and the move from there.
    parent: Option<(usize, Key, Move)>,
}

#[derive(Default)]
pub(super) struct Explorer {
    positions: Vec<Position>,
    moves: Moves,
    lap_moves: usize,
}

fn energy(battle: &Battle) -> i64 {
    battle.unit(battle.player()).map_or(0, |player| player.energy())
}

fn has_faulted(battle: &Battle) -> bool {
    battle.faults() > 0 || battle.take_question_fault().is_some()
}

impl Explorer {
    /// The first flaw, with the lines that play it and expect it.
    pub(super) fn look(&mut self, start: &Battle, quarry: Quarry) -> Option<(Flaw, Vec<Command>)> {
        self.positions.clear();
        self.positions.push(Position { battle: start.clone(), parent: None });
        self.lap_moves = 0;
        let mut place = 0;
        while let Some(Position { battle, .. }) = self.positions.get(place) {
            let is_same_turn = battle.turn() == start.turn();
            let moves = self.moves.list(battle).to_vec();
            if has_faulted(battle) {
                let faults = Expectation::Faults(battle.faults() as i64);
                return Some((Flaw::Fault, self.lines_to(place, faults)?));
            }
            if quarry == Quarry::Kills && is_same_turn && battle.outcome() == Some(Outcome::Win) {
                return Some((
                    Flaw::FirstTurnKill,
                    self.lines_to(place, Expectation::Outcome(battle.outcome()))?,
                ));
            }
            if quarry == Quarry::Loops
                && let Some(found) = self.endless_from(place, &moves)
            {
                return Some(found);
            }
            if is_same_turn {
                self.expand(place, moves, quarry);
            }
            place += 1;
        }
        None
    }

    fn expand(&mut self, place: usize, moves: Vec<(Key, Move)>, quarry: Quarry) {
        // The turn's end is tried for its faults, before any card and after the last.
        let may_end = quarry == Quarry::Kills && (place == 0 || moves.len() == 1);
        for (key, next) in moves {
            if self.positions.len() == MOST_POSITIONS || (next == Move::EndTurn && !may_end) {
                continue;
            }
            let mut battle = self.positions[place].battle.clone();
            if battle.make(&next).is_ok() {
                run_to_decision(&mut battle);
                self.positions.push(Position { battle, parent: Some((place, key, next)) });
            }
        }
    }

    /// Each move that led to a position, last first, with the position that it was made in.
    fn way_back(&self, place: usize) -> impl Iterator<Item = &(usize, Key, Move)> {
        let parent = |place: usize| self.positions[place].parent.as_ref();
        std::iter::successors(parent(place), move |(before, ..)| parent(*before))
    }

    fn lines_to(&self, place: usize, expectation: Expectation) -> Option<Vec<Command>> {
        let mut lines = vec![Command::Expect(expectation)];
        for (before, _, made) in self.way_back(place) {
            lines.push(command_of(&self.positions[*before].battle, made)?);
        }
        lines.reverse();
        Some(lines)
    }

    /// Tries as a loop each run of the last moves that could begin again now, and that cost no energy in all.
    fn endless_from(&mut self, place: usize, open: &[(Key, Move)]) -> Option<(Flaw, Vec<Command>)> {
        let now = &self.positions[place].battle;
        let mut lap = Vec::new();
        let mut laps = Vec::new();
        for (before, key, _) in self.way_back(place) {
            lap.insert(0, *key);
            if open.iter().any(|(it, _)| it == key) && energy(now) >= energy(&self.positions[*before].battle)
            {
                laps.push(lap.clone());
            }
        }
        let lap = laps.into_iter().find(|lap| self.is_endless(place, lap))?;
        self.show_loop(place, &lap)
    }

    fn is_endless(&mut self, place: usize, lap: &[Key]) -> bool {
        let mut battle = self.positions[place].battle.clone();
        for done in 0..LAPS {
            for &key in lap {
                self.lap_moves += 1;
                let next = next_in_lap(&mut self.moves, &battle, key, lap)
                    .filter(|_| self.lap_moves < MOST_LAP_MOVES);
                if next.is_none_or(|next| battle.make(&next).is_err()) {
                    return false;
                }
                if run_to_decision(&mut battle).is_none() || battle.faults() > 0 {
                    return done >= LAPS_TO_OVERFLOW && battle.outcome() != Some(Outcome::Loss);
                }
            }
        }
        true
    }

    fn show_loop(&mut self, place: usize, lap: &[Key]) -> Option<(Flaw, Vec<Command>)> {
        let mut battle = self.positions[place].battle.clone();
        let mut lines = self.lines_to(place, Expectation::Faults(0))?;
        lines.pop();
        let before = energy(&battle);
        let mut events = Vec::new();
        // The way here was the first lap. More follow, until some card must have been played twice.
        let hand = self.positions[0].battle.unit(battle.player()).and_then(|player| player.zone("hand"));
        let laps = hand.map_or(1, |hand| hand.len() / lap.len()).max(1);
        for &key in lap.iter().cycle().take(laps * lap.len()) {
            let next = next_in_lap(&mut self.moves, &battle, key, lap)?;
            lines.push(command_of(&battle, &next)?);
            battle.make(&next).ok()?;
            while !matches!(battle.run(&mut events), Awaiting::Input | Awaiting::Choice) {
                battle.tick(battle.time_left().unwrap_or_default());
            }
        }
        let is_draw = |event: &Event| {
            matches!(event, Event::Game(GameEvent::CardMoved { from, to, .. })
                if from.as_deref() == Some("deck") && to.as_deref() == Some("hand"))
        };
        let flaw = if energy(&battle) > before {
            Flaw::EndlessEnergy
        } else if events.iter().any(is_draw) {
            Flaw::EndlessDraw
        } else {
            Flaw::EndlessLoop
        };
        let subject = Pick::named("player");
        lines.push(Command::Expect(Expectation::Amount {
            subject,
            name: "energy".to_owned(),
            value: energy(&battle),
        }));
        Some((flaw, lines))
    }
}

/// A shuffle may bring a loop's cards in another order, so any of its moves will do where the next is missing.
fn next_in_lap(moves: &mut Moves, battle: &Battle, key: Key, lap: &[Key]) -> Option<Move> {
    let open = moves.list(battle);
    let exact = open.iter().find(|(it, _)| *it == key);
    let other = || open.iter().find(|(it, _)| lap.contains(it));
    let any_answer = || open.first().filter(|_| battle.choice().is_some());
    Some(exact.or_else(other).or_else(any_answer)?.1.clone())
}
