//! Making and freeing content and battles.

use std::ffi::c_char;

use cardwave_battle::{Battle, Content, Setup, SetupError, Side};
use serde::Deserialize;

use crate::boundary::{CwStatus, Out, Outcome, bad_argument, because, guarded, text, with_battle};
use crate::{CwBattle, CwContent};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Lineup {
    encounter: Option<String>,
    enemies: Vec<String>,
    allies: Vec<String>,
    deck: Option<Vec<String>>,
    enemy_deck: Option<Vec<String>>,
    hp: Option<i64>,
    statuses: Vec<(String, i64)>,
}

impl Lineup {
    fn start(&self, content: &Content, seed: u64) -> Result<Battle, SetupError> {
        let mut setup = match &self.encounter {
            Some(id) => Setup::encounter(content, id)?,
            None => Setup::new(content),
        };
        for id in &self.enemies {
            setup.add_enemy(id)?;
        }
        for id in &self.allies {
            setup.add_ally(id)?;
        }
        for (id, stacks) in &self.statuses {
            setup.add_status(id, *stacks)?;
        }
        if let Some(hp) = self.hp {
            setup.set_hp(hp)?;
        }
        for (side, deck) in [(Side::Player, &self.deck), (Side::Enemy, &self.enemy_deck)] {
            let Some(deck) = deck else { continue };
            // A given deck replaces the unit's own.
            setup.clear_deck_of(side);
            for copies in deck.chunk_by(|a, b| a == b) {
                setup.add_cards_of(side, &copies[0], copies.len())?;
            }
        }
        Battle::start(&setup, seed)
    }
}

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
/// "deck": [id], "enemy_deck": [id], "hp": number, "statuses": [[id, stacks]].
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
