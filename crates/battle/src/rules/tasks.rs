//! The stages of the battle's own procedures, which wait in a wave as jobs.

use cardwave_runtime::{Entity, Halt};

use super::abilities::{chain, paid_moves, replacing, windows};
use super::arrivals::Arrivals;
use super::{Wave, campaign, deaths, falls, game_events, intents, items, outcome, pending, playing, turns};
use crate::state::{Outcome, Side};

/// A stage of one of the battle's own procedures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    BeginBattle,
    EndTurn,
    /// The player plays a card from the hand.
    Play {
        card: Entity,
        target: Entity,
    },
    /// A card that an effect plays gets its turn.
    StartPlay(Entity),
    /// A card's own graph has ended.
    FinishPlay(Entity),
    /// The reactions to that have ended too.
    LeavePlay(Entity),
    /// Offers a pending action to its next replacement.
    Replace(u32),
    /// The replacements of a finished card's move have run.
    Move(u32),
    /// Every enemy picks its first intent, and nothing else happens.
    PlanAll,
    Plan(Entity),
    Act(Entity),
    SettleDeaths,
    /// The replacements of this batch of deaths have run.
    Bury(u32),
    /// The player activates the ability at this place among its host's.
    Activate {
        host: Entity,
        ability: u32,
    },
    /// Starts the chain's procedure, if any trigger waits for it.
    OpenChain,
    AdvanceChain,
    /// The same, as far as the Response Window whose link has this id.
    AdvanceWindow(i64),
    /// The same for the link of an Ability that replaces an action.
    AdvanceReplacement {
        link: i64,
        was_driven: bool,
    },
    /// The replacements of this defeat have run.
    Defeat(u32),
    /// Offers a fallen card's move to its replacements.
    OfferFall(u32),
    /// Those have run.
    Fall(u32),
    /// The replacements of this batch of destroyed cards' moves have run.
    DiscardDestroyed(u32),
    /// The cards that fell together have all moved.
    AnnounceMoves,
    /// The replacements of this batch of moves, which pay a cost, have run.
    PayMoves(u32),
    Concede(Side),
    /// The designer raises the event at this place in the game's catalogue.
    Raise {
        event: u32,
        holder: Entity,
    },
    /// Runs the pickups of new relics, and then begins the battle, or only lets the enemies plan.
    Equip {
        is_staged: bool,
    },
    /// Runs the pickups of new relics.
    Pickup,
    UsePotion {
        potion: Entity,
        target: Entity,
    },
    /// A potion's own graph has ended.
    UseUp(Entity),
    BeginCampaign,
    /// The campaign's graph has run to its end.
    EndCampaign,
    /// Lets the last triggers run, and then announces the end of the battle.
    WindUp,
    AnnounceEnd,
}

#[inline]
pub(crate) fn run_task(wave: &mut Wave<'_>, task: Task) -> Result<(), Halt> {
    match task {
        Task::BeginBattle => turns::begin_battle(wave),
        Task::EndTurn => turns::end_turn(wave),
        Task::Play { card, target } => playing::play_from_hand(wave.reborrow(), card, target),
        Task::StartPlay(card) => playing::start(wave, card),
        Task::FinishPlay(card) => playing::finish(wave.reborrow(), card),
        Task::LeavePlay(card) => playing::leave(wave, card),
        Task::Replace(ticket) => pending::offer(wave, ticket),
        Task::Move(ticket) => playing::complete_leaving(wave, ticket),
        Task::Activate { host, ability } => {
            let own = &wave.content().info(wave.world().entity(host).graph).abilities;
            if let Some(&ability) = own.get(ability as usize) {
                chain::activate(wave, host, ability);
            }
        }
        Task::Raise { event, holder } => return game_events::raise(wave, event, holder),
        Task::OpenChain => chain::drive(wave),
        Task::AdvanceChain => return chain::advance(wave),
        Task::AdvanceWindow(link) => return windows::advance(wave, link),
        Task::AdvanceReplacement { link, was_driven } => return replacing::advance(wave, link, was_driven),
        Task::Defeat(ticket) => outcome::defeat_unless_cancelled(wave, ticket),
        Task::OfferFall(ticket) => falls::offer(wave, ticket),
        Task::Fall(ticket) => falls::complete(wave, ticket),
        Task::DiscardDestroyed(batch) => falls::complete_discarding(wave, batch),
        Task::AnnounceMoves => Arrivals::finish(wave),
        Task::PayMoves(batch) => paid_moves::complete(wave, batch),
        Task::Concede(side) => outcome::concede(wave, side),
        Task::Equip { is_staged } => campaign::equip(wave, is_staged),
        Task::Pickup => items::pick_up_new(wave),
        Task::UsePotion { potion, target } => items::use_potion(wave, potion, target),
        Task::UseUp(potion) => items::lose(wave, potion),
        Task::BeginCampaign => campaign::begin(wave),
        Task::EndCampaign => outcome::declare(wave, Outcome::Win),
        Task::WindUp => outcome::wind_up(wave),
        Task::AnnounceEnd => outcome::announce_end(wave),
        Task::PlanAll => intents::plan_all(wave),
        Task::Plan(unit) => intents::plan(wave.reborrow(), unit),
        Task::Act(unit) => intents::act(wave.reborrow(), unit),
        Task::SettleDeaths => deaths::settle_deaths(wave),
        Task::Bury(batch) => deaths::finish_deaths_unless_saved(wave, batch),
    }
    Ok(())
}
