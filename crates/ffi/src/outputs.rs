//! What a battle tells the game.

use std::ffi::c_char;

use cardwave_battle::Misuse;
use cardwave_host::Game;
use cardwave_host::shapes::{Action, ActionKind, EntityId};

use crate::CwBattle;
use crate::boundary::{CwStatus, Out, Outcome, bad_argument, refused, with_battle};
use crate::inputs::CwEntity;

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

fn c_action(action: Action) -> CwAction {
    let kind = match action.kind {
        ActionKind::Play => CwActionKind::Play,
        ActionKind::Activate => CwActionKind::Activate,
        ActionKind::UsePotion => CwActionKind::UsePotion,
        _ => CwActionKind::EndTurn,
    };
    CwAction { kind, subject: action.subject.0, target: action.target.0, ability: action.ability }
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
        let all = Vec::from_iter(it.game.actions().into_iter().map(c_action));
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
        let open = it.game.battle().choice().ok_or(Misuse::NoChoice).map_err(refused)?;
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(choice) }?;
        out.put(CwChoice {
            chooser: EntityId::from(open.chooser()).0,
            options: open.options().len() as u32,
            fewest: open.fewest() as u32,
            most: open.most() as u32,
            can_skip: open.can_skip(),
        });
        Ok(())
    })
}

/// `None` sees everything.
fn viewing_unit(game: &Game, viewer: CwEntity) -> Outcome<Option<EntityId>> {
    match EntityId(viewer) {
        EntityId::NONE => Ok(None),
        viewer if game.battle().unit(viewer.entity()).is_some() => Ok(Some(viewer)),
        _ => Err(bad_argument("the viewer is no unit")),
    }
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
        let viewer = viewing_unit(&it.game, viewer)?;
        out.put_json(&it.game.state(viewer));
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
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(events) }?;
        let viewer = viewing_unit(&it.game, viewer)?;
        out.put_json(&it.game.events(viewer));
        if clear {
            it.game.clear_events();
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
        let viewer = viewing_unit(&it.game, viewer)?;
        let found = it.game.thing(viewer, EntityId(subject), EntityId(target));
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(json) }?;
        out.put_json(&found);
        Ok(())
    })
}

/// The cards in the `deck` of the unit `viewer`, by name and with the entity 0, as a JSON array. Free it with `cw_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_deck(
    battle: Option<&mut CwBattle>,
    viewer: CwEntity,
    cards: *mut *mut c_char,
) -> CwStatus {
    with_battle(battle, |it| {
        let viewer = viewing_unit(&it.game, viewer)?.ok_or_else(|| bad_argument("a deck needs a viewer"))?;
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(cards) }?;
        out.put_json(&it.game.deck(viewer));
        Ok(())
    })
}

/// Whom a card or potion would hit and for how much, as a JSON object, without playing it. It is refused as playing it
/// would be. Free it with `cw_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_preview(
    battle: Option<&mut CwBattle>,
    subject: CwEntity,
    target: CwEntity,
    preview: *mut *mut c_char,
) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(preview) }?;
        out.put_json(&it.game.preview(EntityId(subject), EntityId(target)).map_err(refused)?);
        Ok(())
    })
}

/// Has the search bot think for whoever is to decide, and gives its best move so far as a JSON object. Call it until
/// that has `"is_done": true`. `budget` is the moves that it plays out in all, or 0 for the usual 7,500, and `slice` is
/// how many in this call, or 0 for all. Free it with `cw_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_think(
    battle: Option<&mut CwBattle>,
    budget: u32,
    slice: u32,
    thought: *mut *mut c_char,
) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(thought) }?;
        out.put_json(&it.game.think(budget, slice).map_err(refused)?);
        Ok(())
    })
}
