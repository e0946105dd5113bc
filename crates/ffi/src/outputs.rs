//! What a battle tells the game.

use std::ffi::c_char;

use cardwave_battle::{Awaiting, Battle, Entity, Event, Misuse};
use cardwave_runtime::AsWord;

use crate::boundary::{CwStatus, Out, Outcome, bad_argument, because, with_battle};
use crate::inputs::{CwEntity, entity, optional_entity};
use crate::{CwBattle, json};

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CwActionKind {
    Play = 0,
    Activate = 1,
    EndTurn = 2,
    UsePotion = 3,
}

/// Something that the side whose turn it is may do now.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CwAction {
    pub kind: CwActionKind,
    /// The card to play, the potion to use, or the card or unit with the ability.
    pub subject: CwEntity,
    /// For a card or a potion, if it takes one.
    pub target: CwEntity,
    /// For an activation.
    pub ability: u32,
}

/// What the open Choice asks for. Its prompt and options are in the state.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CwChoice {
    pub chooser: CwEntity,
    pub options: u32,
    pub fewest: u32,
    pub most: u32,
    pub can_skip: bool,
}

fn id(entity: Entity) -> CwEntity {
    entity.to_word() as CwEntity
}

fn legal_actions(battle: &Battle) -> Vec<CwAction> {
    let mut cards = Vec::new();
    let mut targets = Vec::new();
    let mut abilities = Vec::new();
    let mut all = Vec::new();
    let mut add = |kind, subject, target, ability| {
        all.push(CwAction { kind, subject: id(subject), target: id(target), ability })
    };
    battle.playable(&mut cards);
    let potions =
        battle.potions().map(|potion| potion.entity()).filter(|&potion| battle.can_use(potion).is_ok());
    let plays = cards.into_iter().map(|card| (CwActionKind::Play, card));
    for (kind, subject) in plays.chain(potions.map(|potion| (CwActionKind::UsePotion, potion))) {
        battle.targets(subject, &mut targets);
        if targets.is_empty() {
            add(kind, subject, Entity::NONE, 0);
        }
        for &target in &targets {
            add(kind, subject, target, 0);
        }
    }
    battle.activatable(&mut abilities);
    for (host, ability) in abilities {
        // The state lists the abilities of a status under the card or unit that holds it.
        let holder = battle.status(host).map_or(host, |status| status.holder());
        let place = battle.abilities(holder).position(|it| it.host == host && it.id == ability);
        if let Some(place) = place {
            add(CwActionKind::Activate, holder, Entity::NONE, place as u32);
        }
    }
    if battle.awaiting() == Awaiting::Input && battle.outcome().is_none() {
        add(CwActionKind::EndTurn, Entity::NONE, Entity::NONE, 0);
    }
    all
}

/// Counts the legal actions, and writes the first `capacity` of them. With a capacity of 0, `actions` may be null.
///
/// Ending the turn comes last. There are none during a wave, or once the battle is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_actions(
    battle: Option<&mut CwBattle>,
    actions: *mut CwAction,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    with_battle(battle, |it| {
        let all = legal_actions(&it.battle);
        // SAFETY: the caller's contract, which covers `capacity` places.
        unsafe {
            let out = Out::new(count)?;
            if capacity > 0 {
                // This only refuses a null pointer.
                Out::new(actions)?;
                actions.copy_from_nonoverlapping(all.as_ptr(), all.len().min(capacity));
            }
            out.put(all.len());
        }
        Ok(())
    })
}

/// Refused if no Choice is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_choice(battle: Option<&mut CwBattle>, choice: *mut CwChoice) -> CwStatus {
    with_battle(battle, |it| {
        let open = it.battle.choice().ok_or(Misuse::NoChoice).map_err(because(CwStatus::Refused))?;
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(choice) }?;
        out.put(CwChoice {
            chooser: id(open.chooser()),
            options: open.options().len() as u32,
            fewest: open.fewest() as u32,
            most: open.most() as u32,
            can_skip: open.can_skip(),
        });
        Ok(())
    })
}

/// `None` sees everything.
fn viewing_unit(battle: &Battle, viewer: CwEntity) -> Outcome<Option<Entity>> {
    let Some(viewer) = optional_entity(viewer) else { return Ok(None) };
    let unit = battle.unit(viewer).ok_or_else(|| bad_argument("the viewer is no unit"))?;
    Ok(Some(unit.entity()))
}

/// The battle as a JSON object, as the unit `viewer` may see it, or whole for 0. Free it with `cw_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_state(
    battle: Option<&mut CwBattle>,
    viewer: CwEntity,
    state: *mut *mut c_char,
) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(state) }?;
        let viewer = viewing_unit(&it.battle, viewer)?;
        out.put_text(&json::state(&it.battle, viewer).to_string());
        Ok(())
    })
}

/// What has happened since the events were last cleared, as a JSON array, for a `viewer` as above. Free it with `cw_text_free`.
///
/// With `clear`, they are forgotten afterwards. A game with two viewers clears with the second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_events(
    battle: Option<&mut CwBattle>,
    viewer: CwEntity,
    clear: bool,
    events: *mut *mut c_char,
) -> CwStatus {
    with_battle(battle, |it| {
        // Reading the state runs graphs too, and a fault there has no wave to report it.
        it.events.extend(it.battle.take_question_fault().map(Event::Fault));
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(events) }?;
        let viewer = viewing_unit(&it.battle, viewer)?;
        out.put_text(&json::events(&it.battle, &it.events, viewer).to_string());
        if clear {
            it.events.clear();
        }
        Ok(())
    })
}

/// One unit, card, status, relic or potion as JSON, even if it has gone; `null` if `viewer` cannot see it.
/// A card's text has its numbers against `target`, if that is not 0. Free it with `cw_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_entity(
    battle: Option<&mut CwBattle>,
    viewer: CwEntity,
    subject: CwEntity,
    target: CwEntity,
    json: *mut *mut c_char,
) -> CwStatus {
    with_battle(battle, |it| {
        let viewer = viewing_unit(&it.battle, viewer)?;
        let found = json::entity(&it.battle, entity(subject), viewer, optional_entity(target));
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(json) }?;
        out.put_text(&found.to_string());
        Ok(())
    })
}
