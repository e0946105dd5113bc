//! Small helpers that shape the code of the hottest paths.

/// Marks a fallback as all but never taken, so that the usual way is a branch and no conditional move.
#[inline(always)]
pub fn rarely<T>(fallback: T) -> T {
    std::hint::cold_path();
    fallback
}

/// `saturating_add`, in a third of the instructions when it does not saturate.
#[inline(always)]
pub fn sum(a: i64, b: i64) -> i64 {
    a.checked_add(b).unwrap_or_else(|| rarely(if b < 0 { i64::MIN } else { i64::MAX }))
}

/// The same for an empty slice, which the compiler would still pick by a conditional move.
#[cold]
#[inline(never)]
pub(crate) fn no_words() -> &'static [crate::Word] {
    std::hint::black_box(&[])
}
