//! Tries each decision on a copy of the battle that has forgotten all that its player cannot know.

use cardwave_battle::{Awaiting, Battle, Dice, Entity, Outcome, Side, Stream};

use super::battle::run_to_decision;
use crate::scenario::{Decision, RandomBot, usable_potions};

/// Deals of the hidden cards that each decision is tried on.
const SAMPLES: usize = 4;
const MOST_TRIED: usize = 40;
/// Decisions in one look ahead, which a turn without end would otherwise never leave.
const HORIZON: usize = 40;
/// In HP. A potion that does less than this now is kept.
const POTION_WORTH: i128 = 10;

#[derive(Debug, Default)]
pub(super) struct Greedy {
    /// One deal, and the copy of it that is played on.
    copies: Option<[Battle; 2]>,
    playout: RandomBot,
}

impl Greedy {
    pub(super) fn decide(
        &mut self,
        battle: &Battle,
        side: Side,
        bot: &mut RandomBot,
        dice: &mut Dice,
    ) -> Decision {
        let viewer = if side == Side::Player { battle.player() } else { battle.decider() };
        let mut options = options(battle, bot, dice);
        let mut scores = vec![0_i128; options.len()];
        let [deal, trial] = self.copies.get_or_insert_with(|| [battle.clone(), battle.clone()]);
        // A sole option needs no trying.
        let samples = if options.len() > 1 { SAMPLES } else { 0 };
        for _ in 0..samples {
            let seed = dice.below(u32::MAX as usize) as u64;
            deal.clone_from(battle);
            deal.leave_campaign();
            deal.forget_secrets(viewer, seed);
            for ((decision, picks), score) in options.iter().zip(&mut scores) {
                trial.clone_from(deal);
                self.playout.picks.clone_from(picks);
                // Every option gets the same deal and the same dice, so that luck does not rank them.
                let mut playout_dice = Dice::new(seed.wrapping_add(1), Stream::Bots);
                *score += look_ahead(trial, side, *decision, &mut self.playout, &mut playout_dice);
            }
        }
        // The first of the best, so that the turn ends only when that is better than going on.
        let best = (0..options.len()).rev().max_by_key(|&place| scores[place]).unwrap_or(0);
        let (decision, picks) = options.swap_remove(best);
        bot.picks = picks;
        decision
    }
}

/// There is always at least one.
fn options(battle: &Battle, bot: &mut RandomBot, dice: &mut Dice) -> Vec<(Decision, Vec<usize>)> {
    let mut all = Vec::new();
    if let Some(choice) = battle.choice() {
        if choice.fewest() == 1 {
            all.extend((0..choice.options().len()).take(MOST_TRIED).map(|place| vec![place]));
        }
        // Sets of options can be too many to list, so some are drawn at random.
        if choice.most() > 1 {
            for _ in 0..MOST_TRIED / 4 {
                bot.pick_answer(battle, dice);
                all.push(bot.picks.clone());
            }
        }
        if choice.can_skip() {
            all.push(Vec::new());
        }
        return all.into_iter().map(|picks| (Decision::Answer, picks)).collect();
    }
    let mut cards = Vec::new();
    let mut targets = Vec::new();
    let mut abilities = Vec::new();
    let mut decisions = Vec::new();
    battle.playable(&mut cards);
    battle.activatable(&mut abilities);
    // Of copies with the same cost and text, one is tried for all.
    let mut seen = std::collections::BTreeSet::new();
    cards.retain(|&card| {
        battle.card(card).is_some_and(|it| seen.insert((it.id(), it.cost().to_string(), it.text(None))))
    });
    let mut add = |subject, decision: fn(Entity, Option<Entity>) -> Decision| {
        battle.targets(subject, &mut targets);
        if targets.is_empty() {
            decisions.push(decision(subject, None));
        }
        decisions.extend(targets.iter().map(|&target| decision(subject, Some(target))));
    };
    for card in cards {
        add(card, Decision::Play);
    }
    for potion in usable_potions(battle) {
        add(potion, Decision::UsePotion);
    }
    decisions.extend(abilities.into_iter().map(|(host, ability)| Decision::Activate(host, ability)));
    decisions.truncate(MOST_TRIED);
    decisions.into_iter().chain([Decision::EndTurn]).map(|decision| (decision, Vec::new())).collect()
}

/// Makes the decision, plays on at random until the player's next turn, and scores that.
fn look_ahead(
    battle: &mut Battle,
    side: Side,
    mut decision: Decision,
    bot: &mut RandomBot,
    dice: &mut Dice,
) -> i128 {
    let turn = battle.turn();
    for _ in 0..HORIZON {
        if !bot.carry_out(battle, decision) {
            break;
        }
        let Some(awaiting) = run_to_decision(battle) else { break };
        let is_ours = battle.unit(battle.active()).is_some_and(|unit| unit.side() == side);
        if battle.turn() > turn && is_ours && awaiting == Awaiting::Input {
            break;
        }
        decision = bot.decide(battle, awaiting, dice);
    }
    score(battle, side)
}

/// HP is what counts. Each living unit and each stack of a status stands for a little of what later turns will bring.
fn score(battle: &Battle, side: Side) -> i128 {
    const DECIDED: i128 = 1 << 70;
    let worth = |side| -> i128 {
        let units = battle.living(side).iter().filter_map(|&unit| battle.unit(unit));
        let stacks = |unit| {
            battle
                .statuses(unit)
                .map(|it| {
                    i128::from(it.stacks().unsigned_abs().min(10)) * if it.is_debuff() { -1 } else { 2 }
                })
                .sum::<i128>()
        };
        units.map(|unit| i128::from(unit.hp()) + 8 + stacks(unit.entity())).sum()
    };
    let verdict = match battle.outcome() {
        None => 0,
        _ if battle.winner() == Some(side) => DECIDED,
        Some(Outcome::Draw) => -DECIDED / 2,
        Some(_) => -DECIDED,
    };
    let potions = if side == Side::Player { POTION_WORTH * battle.potions().count() as i128 } else { 0 };
    verdict + potions + worth(side) - worth(side.other())
}

#[cfg(test)]
mod tests {
    use cardwave_battle::{Content, Setup};

    use super::*;

    fn against(enemies: usize) -> Battle {
        let bundle = r#"Bundle(format: 1, project: (format: 1), definitions: [
            Card(format: 1, id: "jab", target: Enemy, graph: (nodes: {}, wires: [])),
            Status(format: 1, id: "boon", graph: (nodes: {}, wires: [])),
        ])"#;
        let mut setup = Setup::new(&Content::from_bundle(bundle).unwrap());
        for _ in 0..enemies {
            setup.add_enemy("dummy").unwrap();
        }
        let mut battle = Battle::start(setup.add_cards("jab", 1).unwrap(), 1).unwrap();
        battle.run_unwatched();
        battle
    }

    #[test]
    fn forty_plays_are_tried_besides_ending_the_turn() {
        let tried = |enemies| {
            options(&against(enemies), &mut RandomBot::default(), &mut Dice::new(1, Stream::Bots)).len()
        };
        assert_eq!([39, 40, 41].map(tried), [40, 41, 41]);
    }

    #[test]
    fn ten_stacks_of_a_status_count() {
        let mut battle = against(1);
        let bare = score(&battle, Side::Player);
        let worth = |stacks| {
            battle.set_status(battle.player(), "boon", stacks).unwrap();
            score(&battle, Side::Player) - bare
        };
        assert_eq!([9, 10, 11].map(worth), [18, 20, 20]);
    }
}
