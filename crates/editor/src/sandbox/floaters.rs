//! The numbers that rise from a unit when something happens to it.

use cardwave_battle::{Entity, Event, GameEvent};
use cardwave_workbench::debugger::{History, Moment};

const SECONDS: f32 = 1.1;
const MOST: usize = 16;
/// Between two on one unit, as a share of a floater's life.
const GAP: f32 = 0.22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Harm,
    Help,
    Block,
    Plain,
}

pub struct Floater {
    pub over: Entity,
    pub text: String,
    pub tone: Tone,
    /// It shows from 0 to 1.
    pub age: f32,
}

pub(super) fn raise(floaters: &mut Vec<Floater>, history: &History, since: Moment) {
    let Some(battle) = history.battle() else { return };
    let words = |event: &Event| {
        Some(match event {
            Event::Game(GameEvent::Damaged { target, lost: 0, blocked: 1.., .. }) => {
                (*target, "Blocked".to_owned(), Tone::Block)
            }
            Event::Game(GameEvent::Damaged { target, amount, blocked, .. }) => {
                (*target, format!("−{}", amount - blocked), Tone::Harm)
            }
            Event::Game(GameEvent::Healed { target, amount, .. }) => {
                (*target, format!("+{amount}"), Tone::Help)
            }
            Event::Game(GameEvent::BlockGained { target, amount, .. }) => {
                (*target, format!("+{amount} block"), Tone::Block)
            }
            Event::Game(GameEvent::StatusChanged { holder, status, from, to, .. }) if to > from => {
                (*holder, battle.status(*status)?.name().to_owned(), Tone::Plain)
            }
            Event::Cue { name, at } => {
                (if at.is_none() { battle.player() } else { *at }, name.clone(), Tone::Plain)
            }
            _ => return None,
        })
    };
    // Those of a campaign's last scene are over units that have gone.
    let began = history.began();
    if began > since {
        floaters.clear();
    }
    let since = since.max(began.before());
    let room = MOST.saturating_sub(floaters.len());
    for (over, text, tone) in
        history.events(since, history.now()).filter_map(|(_, event)| words(event)).take(room)
    {
        // A negative age is a delay, which keeps those on one unit from covering each other.
        let age = floaters.iter().filter(|it| it.over == over).map(|it| it.age - GAP).fold(0.0, f32::min);
        floaters.push(Floater { over, text, tone, age });
    }
}

pub(super) fn age(floaters: &mut Vec<Floater>, ctx: &egui::Context) {
    let passed = ctx.input(|input| input.stable_dt).min(0.25) / SECONDS;
    floaters.retain_mut(|floater| {
        floater.age += passed;
        ctx.request_repaint();
        floater.age < 1.0
    });
}
