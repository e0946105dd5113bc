//! Making and freeing content and battles.

use std::ffi::c_char;

use cardwave_battle::{Battle, Content};

use crate::boundary::{CwStatus, Out, Outcome, bad_argument, because, guarded, text, with_battle};
use crate::setup::Lineup;
use crate::{CwBattle, CwContent};

impl CwBattle {
    pub(crate) fn new(battle: Battle) -> Self {
        Self { battle, events: Vec::new(), is_broken: false }
    }
}

fn required(content: Option<&CwContent>) -> Outcome<&Content> {
    content.map(|content| &content.0).ok_or_else(|| bad_argument("the content is null"))
}

/// Loads the text of an exported bundle, in RON or JSON. Free the result with `cw_content_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_content_load(bundle: *const c_char, content: *mut *mut CwContent) -> CwStatus {
    guarded(|| {
        // SAFETY: the caller's contract.
        let bundle = unsafe { text(bundle, "the bundle") }?;
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(content) }?;
        let loaded = Content::from_bundle(bundle).map_err(because(CwStatus::BadBundle))?;
        out.put_boxed(CwContent(loaded));
        Ok(())
    })
}

/// Battles that were started from it go on working. Null is fine.
#[unsafe(no_mangle)]
pub extern "C" fn cw_content_free(content: Option<Box<CwContent>>) {
    drop(content);
}

/// Begins a battle; call `cw_battle_run` next. Free it with `cw_battle_free`.
///
/// `setup` is a JSON object with any of: "encounter": id, "enemies": [id], "allies": [id],
/// "deck": [id], "enemy_deck": [id], "hp": number, "statuses": [[id, stacks]], and all that
/// `cw_battle_carry_over` gives. With "campaign": id in place of the units, it begins a whole campaign.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_start(
    content: Option<&CwContent>,
    setup: *const c_char,
    seed: u64,
    battle: *mut *mut CwBattle,
) -> CwStatus {
    guarded(|| {
        // SAFETY: the caller's contract.
        let setup = unsafe { text(setup, "the setup") }?;
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(battle) }?;
        let lineup: Lineup = serde_json::from_str(setup).map_err(because(CwStatus::BadSetup))?;
        let started = lineup.start(required(content)?, seed).map_err(because(CwStatus::BadSetup))?;
        out.put_boxed(CwBattle::new(started));
        Ok(())
    })
}

/// All that lasts, as a JSON setup that needs only its enemies: "hp", "max_hp", "variables", "stats", "deck",
/// "relics" and "potions". Free it with `cw_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_carry_over(
    battle: Option<&mut CwBattle>,
    setup: *mut *mut c_char,
) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(setup) }?;
        let loadout = it.battle.carry_over().map_err(because(CwStatus::Refused))?;
        out.put_text(&serde_json::to_string(&loadout).map_err(because(CwStatus::Internal))?);
        Ok(())
    })
}

/// The whole battle as a text, at any step. Free it with `cw_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_save(battle: Option<&mut CwBattle>, save: *mut *mut c_char) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(save) }?;
        out.put_text(&it.battle.save());
        Ok(())
    })
}

/// A new battle that goes on from a save. Free it with `cw_battle_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_load(
    content: Option<&CwContent>,
    save: *const c_char,
    battle: *mut *mut CwBattle,
) -> CwStatus {
    guarded(|| {
        // SAFETY: the caller's contract.
        let save = unsafe { text(save, "the save") }?;
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(battle) }?;
        let loaded = Battle::load(required(content)?, save).map_err(because(CwStatus::BadSave))?;
        out.put_boxed(CwBattle::new(loaded));
        Ok(())
    })
}

/// Null is fine.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_free(battle: Option<Box<CwBattle>>) {
    drop(battle);
}
