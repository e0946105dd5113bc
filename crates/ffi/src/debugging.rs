//! Recordings, and the live link.

use std::ffi::c_char;

use crate::CwBattle;
use crate::boundary::{CwStatus, Out, bad_argument, because, guarded, text, with_battle};

/// A scenario that plays the battle again up to now, if its setup had `"record": true`. Free it with `cw_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_recording(
    battle: Option<&mut CwBattle>,
    scenario: *mut *mut c_char,
) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(scenario) }?;
        let unrecorded =
            || bad_argument("this battle keeps no inputs; start it with \"record\": true in its setup");
        out.put_text(&it.game.recording().ok_or_else(unrecorded)?);
        Ok(())
    })
}

/// Lists this game under a name in the editors of the same user, which can then follow its battles.
/// It starts threads and listens on loopback until the game ends. A second call does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_link_open(name: *const c_char) -> CwStatus {
    guarded(|| {
        // SAFETY: the caller's contract.
        let name = unsafe { text(name, "the name") }?;
        open_link(name).map_err(because(CwStatus::NoLink))
    })
}

#[cfg(feature = "link")]
use cardwave_host::open_link;

#[cfg(not(feature = "link"))]
fn open_link(_: &str) -> Result<(), &'static str> {
    Err("this build of Cardwave has no live link")
}
