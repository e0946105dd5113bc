//! Work in the background.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Duration;

/// Background work that ended in a panic.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Cardwave itself failed: {0}")]
pub struct Panicked(String);

impl Panicked {
    fn of(payload: &(dyn Any + Send)) -> Self {
        let literal = payload.downcast_ref::<&str>().copied();
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        Self(literal.or(formatted).unwrap_or("no reason was given").to_owned())
    }
}

/// A result that is being worked out on another thread.
pub struct Task<T>(mpsc::Receiver<Result<T, Panicked>>);

impl<T: Send + 'static> Task<T> {
    /// `wake` is called once the result can be taken.
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static, wake: impl FnOnce() + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(work)).map_err(|payload| Panicked::of(&*payload));
            // Nobody listens if the task was dropped.
            _ = sender.send(result);
            wake();
        });
        Self(receiver)
    }

    /// Takes the result if it comes within `patience`, and then empties the slot.
    pub fn finish(slot: &mut Option<Self>, patience: Duration) -> Option<Result<T, Panicked>> {
        let result = slot.as_ref()?.0.recv_timeout(patience).ok()?;
        *slot = None;
        Some(result)
    }
}
