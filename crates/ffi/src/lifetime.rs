//! Making and freeing content and battles.

use std::ffi::c_char;

use cardwave_battle::{Battle, Content, Setup, SetupError};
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
    hp: Option<i64>,
    statuses: Vec<(String, i64)>,
}

impl Lineup {
    fn start(&self, content: &Content, seed: u64) -> Result<Battle, SetupError> {
        let mut setup = self
            .encounter
            .as_ref()
            .map_or_else(|| Ok(Setup::new(content)), |id| Setup::encounter(content, id))?;
        self.enemies.iter().try_for_each(|id| setup.add_enemy(id).map(drop))?;
        self.allies.iter().try_for_each(|id| setup.add_ally(id).map(drop))?;
        self.statuses.iter().try_for_each(|(id, stacks)| setup.add_status(id, *stacks).map(drop))?;
        self.hp.map(|hp| setup.set_hp(hp)).transpose()?;
        if let Some(deck) = &self.deck {
            setup.clear_deck();
            deck.chunk_by(|a, b| a == b)
                .try_for_each(|copies| setup.add_cards(&copies[0], copies.len()).map(drop))?;
        }
        Battle::start(&setup, seed)
    }
}

impl CwBattle {
    pub(crate) fn new(battle: Battle) -> Self {
        Self { battle, events: Vec::new(), is_broken: false }
    }
}

fn present(content: Option<&CwContent>) -> Outcome<&Content> {
    content.map(|content| &content.0).ok_or_else(|| bad_argument("the content is null"))
}

/// Loads the text of an exported bundle, in RON or JSON. Free the result with `cw_content_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_content_load(bundle: *const c_char, content: *mut *mut CwContent) -> CwStatus {
    guarded(|| {
        // SAFETY: the caller's contract.
        let (bundle, out) = unsafe { (text(bundle, "the bundle")?, Out::new(content)?) };
        out.put(Box::into_raw(
            CwContent(Content::from_bundle(bundle).map_err(because(CwStatus::BadBundle))?).into(),
        ));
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
/// "deck": [id], "hp": number, "statuses": [[id, stacks]].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_start(
    content: Option<&CwContent>,
    setup: *const c_char,
    seed: u64,
    battle: *mut *mut CwBattle,
) -> CwStatus {
    guarded(|| {
        // SAFETY: the caller's contract.
        let (setup, out) = unsafe { (text(setup, "the setup")?, Out::new(battle)?) };
        let lineup: Lineup = serde_json::from_str(setup).map_err(because(CwStatus::BadSetup))?;
        out.put(Box::into_raw(
            CwBattle::new(lineup.start(present(content)?, seed).map_err(because(CwStatus::BadSetup))?).into(),
        ));
        Ok(())
    })
}

/// The whole battle as a text, at any step. Free it with `cw_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_save(battle: Option<&mut CwBattle>, save: *mut *mut c_char) -> CwStatus {
    // SAFETY: the caller's contract.
    with_battle(battle, |it| unsafe { Out::new(save) }.map(|out| out.put_text(&it.battle.save())))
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
        let (save, out) = unsafe { (text(save, "the save")?, Out::new(battle)?) };
        out.put(Box::into_raw(
            CwBattle::new(Battle::load(present(content)?, save).map_err(because(CwStatus::BadSave))?).into(),
        ));
        Ok(())
    })
}

/// Null is fine.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_free(battle: Option<Box<CwBattle>>) {
    drop(battle);
}
