//! Pointers, texts, errors and panics, where they meet the caller.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use cardwave_host::Refusal;
use cardwave_host::shapes::to_json;

use crate::CwBattle;

/// How a call came out. Later versions may add codes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CwStatus {
    Ok = 0,
    /// A null pointer, a text that is not UTF-8, or a number that means nothing here.
    BadArgument = 1,
    BadBundle = 2,
    BadSetup = 3,
    BadSave = 4,
    /// The battle does not allow that now. The message is fit for a player.
    Refused = 5,
    /// A bug in Cardwave. The battle can only be freed.
    Internal = 6,
    /// The live link could not be opened, or this build has none.
    NoLink = 7,
}

pub(crate) struct Failure {
    status: CwStatus,
    message: String,
    /// Of a refusal.
    code: &'static str,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Turns any error into a failure with this status.
pub(crate) fn because<E: ToString>(status: CwStatus) -> impl Fn(E) -> Failure {
    move |error| Failure { status, message: error.to_string(), code: "" }
}

pub(crate) fn refused(refusal: impl Into<Refusal>) -> Failure {
    let refusal = refusal.into();
    Failure { code: refusal.code(), ..because(CwStatus::Refused)(refusal) }
}

pub(crate) fn bad_argument(message: &str) -> Failure {
    Failure { status: CwStatus::BadArgument, message: message.to_owned(), code: "" }
}

fn internal(message: &str) -> Failure {
    Failure { status: CwStatus::Internal, message: message.to_owned(), code: "" }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
 static LAST_REFUSAL: RefCell<CString> = RefCell::default();
}

fn c_string(text: &str) -> CString {
    // A zero byte would end the text early.
    CString::new(text.replace('\0', "\\u{0}")).unwrap_or_default()
}

/// Runs a call so that no panic reaches C, and keeps its error for `cw_last_error`.
pub(crate) fn guarded(call: impl FnOnce() -> Outcome) -> CwStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call))
        .unwrap_or_else(|_| Err(internal("Cardwave met a bug of its own")));
    let Err(failure) = outcome else { return CwStatus::Ok };
    // This fails only while the thread is ending, when nobody can ask for the message.
    LAST_ERROR.try_with(|last| *last.borrow_mut() = c_string(&failure.message)).ok();
    LAST_REFUSAL.try_with(|last| *last.borrow_mut() = c_string(failure.code)).ok();
    failure.status
}

pub(crate) fn with_battle(
    battle: Option<&mut CwBattle>,
    call: impl FnOnce(&mut CwBattle) -> Outcome,
) -> CwStatus {
    guarded(|| {
        let battle = battle.ok_or_else(|| bad_argument("the battle is null"))?;
        if battle.is_broken {
            return Err(internal("an earlier call met a bug, so this battle can only be freed"));
        }
        // A panic skips the line that clears this.
        battle.is_broken = true;
        let mut outcome = call(battle);
        if let Err(refusal @ Failure { status: CwStatus::Refused, .. }) = &mut outcome {
            refusal.message = battle.game.battle().translate(&refusal.message);
        }
        battle.is_broken = false;
        outcome
    })
}

/// Where a result goes. It may be uninitialised, so it is only ever written.
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub(crate) unsafe fn new(place: *mut T) -> Outcome<Self> {
        if place.is_null() { Err(bad_argument("the place for the result is null")) } else { Ok(Self(place)) }
    }

    pub(crate) fn put(self, value: T) {
        // SAFETY: whoever made this promised a valid pointer, and it is not null.
        unsafe { self.0.write(value) }
    }
}

impl<T> Out<*mut T> {
    /// Hands a value over to the caller, who must free it.
    pub(crate) fn put_boxed(self, value: T) {
        self.put(Box::into_raw(Box::new(value)));
    }
}

impl Out<*mut c_char> {
    pub(crate) fn put_text(self, text: &str) {
        self.put(c_string(text).into_raw());
    }

    pub(crate) fn put_json(self, shape: &impl serde::Serialize) {
        self.put_text(&to_json(shape).to_string());
    }
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, what: &str) -> Outcome<&'a str> {
    if pointer.is_null() {
        return Err(bad_argument(&format!("{what} is null")));
    }
    // SAFETY: the caller's contract.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| bad_argument(&format!("{what} is not UTF-8")))
}

/// The library's version, such as "0.1.0". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn cw_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's last failed call failed. It lasts until the next one that fails. Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn cw_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// If that call was refused, a word for why that never changes, such as "not_enough_energy". Otherwise it is empty.
#[unsafe(no_mangle)]
pub extern "C" fn cw_last_refusal() -> *const c_char {
    LAST_REFUSAL.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Frees a text that a function here gave out. Null is fine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_text_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: it came from `put_text`.
        drop(unsafe { CString::from_raw(text) });
    }
}

fn layout(bytes: usize) -> Option<std::alloc::Layout> {
    // The allocator forbids a size of 0, and no argument needs more alignment than 8.
    std::alloc::Layout::from_size_align(bytes.max(1), 8).ok()
}

/// Zeroed memory for arguments, for a host that has no other way to get it, such as JavaScript. Null if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn cw_alloc(bytes: usize) -> *mut u8 {
    // SAFETY: the layout's size is not zero.
    layout(bytes).map_or(std::ptr::null_mut(), |layout| unsafe { std::alloc::alloc_zeroed(layout) })
}

/// Frees what `cw_alloc` gave, with the same size. Null is fine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_free(memory: *mut u8, bytes: usize) {
    if let Some(layout) = layout(bytes).filter(|_| !memory.is_null()) {
        // SAFETY: the caller's contract.
        unsafe { std::alloc::dealloc(memory, layout) }
    }
}

#[cfg(test)]
mod tests {
    use cardwave_battle::{Battle, Content, Setup};

    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_retires_the_battle() {
        let content =
            Content::from_bundle("Bundle(format: 1, project: (format: 1), definitions: [])").unwrap();
        let mut battle =
            CwBattle::new(Battle::start(Setup::new(&content).add_enemy("dummy").unwrap(), 0).unwrap().into());
        assert_eq!(with_battle(Some(&mut battle), |_| panic!("on purpose")), CwStatus::Internal);
        assert_eq!(with_battle(Some(&mut battle), |_| Ok(())), CwStatus::Internal);
    }
}
