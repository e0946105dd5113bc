//! What a battle tells the game.

use std::ffi::c_char;

use cardwave_battle::{Battle, Entity, Event};
use cardwave_runtime::AsWord;

use crate::boundary::{CwStatus, Out, Outcome, bad_argument, with_battle};
use crate::inputs::{CwEntity, entity};
use crate::{CwBattle, json};

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CwActionKind {
    Play = 0,
    Activate = 1,
    EndTurn = 2,
}

/// Something that the side whose turn it is may do now.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CwAction {
    pub kind: CwActionKind,
    /// The card to play, or the card or unit with the ability.
    pub subject: CwEntity,
    /// For a play, if the card takes one.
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
    for card in cards {
        battle.targets(card, &mut targets);
        for target in targets.iter().copied().chain(targets.is_empty().then_some(Entity::NONE)) {
            add(CwActionKind::Play, card, target, 0);
        }
    }
    battle.activatable(&mut abilities);
    for (host, ability) in abilities {
        let holder = battle.status(host).map_or(host, |status| status.holder());
        let place = battle.abilities(holder).position(|it| (it.host, it.id) == (host, ability));
        if let Some(place) = place {
            add(CwActionKind::Activate, holder, Entity::NONE, place as u32);
        }
    }
    if battle.awaiting() == cardwave_battle::Awaiting::Input && battle.outcome().is_none() {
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
        let open = it
            .battle
            .choice()
            .ok_or(cardwave_battle::Misuse::NoChoice)
            .map_err(crate::boundary::because(CwStatus::Refused))?;
        let [options, fewest, most] =
            [open.options().len(), open.fewest(), open.most()].map(|count| count as u32);
        // SAFETY: the caller's contract.
        unsafe { Out::new(choice) }.map(|out| {
            out.put(CwChoice {
                chooser: id(open.chooser()),
                options,
                fewest,
                most,
                can_skip: open.can_skip(),
            })
        })
    })
}

fn eyes(battle: &Battle, viewer: CwEntity) -> Outcome<Option<Entity>> {
    (viewer != 0)
        .then(|| {
            battle
                .unit(entity(viewer))
                .map(|unit| unit.entity())
                .ok_or_else(|| bad_argument("the viewer is no unit"))
        })
        .transpose()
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
        unsafe { Out::new(state) }?.put_text(&json::state(&it.battle, eyes(&it.battle, viewer)?).to_string());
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
        it.events.extend(it.battle.take_question_fault().map(Event::Fault));
        // SAFETY: the caller's contract.
        unsafe { Out::new(events) }?
            .put_text(&json::events(&it.battle, &it.events, eyes(&it.battle, viewer)?).to_string());
        it.events.retain(|_| !clear);
        Ok(())
    })
}

/// One unit, card or status as JSON, even if it has gone; `null` if `viewer` cannot see it.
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
        let target = (target != 0).then(|| entity(target));
        let found = json::entity(&it.battle, entity(subject), eyes(&it.battle, viewer)?, target);
        // SAFETY: the caller's contract.
        unsafe { Out::new(json) }?.put_text(&found.to_string());
        Ok(())
    })
}
