//! Making and freeing content and battles.

use std::ffi::c_char;

use cardwave_host::{Content, Game, printed_cards};

use crate::boundary::{CwStatus, Out, Outcome, bad_argument, because, guarded, text, with_battle};

use crate::{CwBattle, CwContent};

impl CwBattle {
    pub(crate) fn new(game: Game) -> Self {
        Self { game, is_broken: false }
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

/// Cards with their texts and figures outside any battle, as a JSON array. Free it with `cw_text_free`.
///
/// `deck` is a JSON array as in a setup, or null for every card of the content. `language` may be null too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_content_cards(
    content: Option<&CwContent>,
    deck: *const c_char,
    language: *const c_char,
    cards: *mut *mut c_char,
) -> CwStatus {
    guarded(|| {
        // SAFETY: the caller's contract.
        let deck = (!deck.is_null()).then(|| unsafe { text(deck, "the deck") }).transpose()?;
        // SAFETY: the caller's contract.
        let language = if language.is_null() { "" } else { unsafe { text(language, "the language") }? };
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(cards) }?;
        out.put_json(
            &printed_cards(required(content)?, deck, language).map_err(because(CwStatus::BadSetup))?,
        );
        Ok(())
    })
}

/// The tags of its languages as a JSON array, first the one that it is written in. Free it with `cw_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_content_languages(
    content: Option<&CwContent>,
    languages: *mut *mut c_char,
) -> CwStatus {
    guarded(|| {
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(languages) }?;
        out.put_json(&Vec::from_iter(required(content)?.languages()));
        Ok(())
    })
}

/// Has every name, text and refusal given in one of the content's languages, or in "pseudo". It works at any time,
/// changes nothing in play, and is not saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_set_language(
    battle: Option<&mut CwBattle>,
    language: *const c_char,
) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        it.game
            .set_language(unsafe { text(language, "the language") }?)
            .map_err(because(CwStatus::BadArgument))
    })
}

/// Battles that were started from it go on working. Null is fine.
#[unsafe(no_mangle)]
pub extern "C" fn cw_content_free(content: Option<Box<CwContent>>) {
    drop(content);
}

/// Begins a battle; call `cw_battle_run` next. Free it with `cw_battle_free`.
///
/// `setup` is a JSON object with any of: "encounter": id, "player": id, "enemies": [id], "allies": [id],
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
        let started = Game::start(required(content)?, setup, seed).map_err(because(CwStatus::BadSetup))?;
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
        let loadout = it.game.battle().carry_over().map_err(because(CwStatus::Refused))?;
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
        out.put_text(&it.game.save());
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
        let loaded = Game::load(required(content)?, save).map_err(because(CwStatus::BadSave))?;
        out.put_boxed(CwBattle::new(loaded));
        Ok(())
    })
}

/// Moves a battle in progress onto new content, as a save and a load would. If it does not fit, the status is
/// `CW_STATUS_BAD_SAVE`, and the battle goes on as it was.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_reload(battle: Option<&mut CwBattle>, content: Option<&CwContent>) -> CwStatus {
    with_battle(battle, |it| it.game.reload(required(content)?).map_err(because(CwStatus::BadSave)))
}

/// Null is fine.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_free(battle: Option<Box<CwBattle>>) {
    drop(battle);
}
