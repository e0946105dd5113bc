//! Work in the background, and the time.

use std::any::Any;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use web_time::Instant;

/// Each call does a short slice of some work, until one breaks.
type Slices = Box<dyn FnMut() -> ControlFlow<()> + Send>;

pub trait Tasks: std::fmt::Debug + Send + Sync {
    /// Has the work done without holding up the caller.
    fn spawn(&self, work: Slices);

    /// Lends this thread to spawned work for a moment, if that has no thread of its own. False if it has.
    fn lend_time(&self) -> bool;

    /// Calls `work` on this thread and on others, `most` in all at most, and waits for them.
    fn together(&self, most: usize, work: &(dyn Fn() + Sync));

    /// How many threads can compute at once.
    fn cores(&self) -> usize;

    /// The time since some fixed moment.
    fn now(&self) -> Duration;

    /// Hands a message to a worker, where there are no threads and a slice must not be long.
    fn start_worker(&self, _message: &dyn Fn() -> Vec<u8>) -> Option<Box<dyn Worker>> {
        None
    }
}

/// A copy of this program that shares no memory with it. Dropping it ends that.
pub trait Worker: Send {
    /// What it has said last, if that is new, or why it has failed.
    fn listen(&mut self) -> Option<Result<Vec<u8>, String>>;
}

impl dyn Tasks + '_ {
    /// The result for each item, in their order, worked out on up to `threads` threads.
    pub fn map<T: Sync, U: Send>(
        &self,
        threads: usize,
        items: &[T],
        work: impl Fn(&T) -> U + Sync,
    ) -> Vec<U> {
        let next = AtomicUsize::new(0);
        let results = Mutex::new(Vec::with_capacity(items.len()));
        self.together(threads.min(items.len()), &|| {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { break };
                let result = work(item);
                locked(&results).push((index, result));
            }
        });
        let mut results = std::mem::take(&mut *locked(&results));
        results.sort_unstable_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn time_since_first_asked() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// The operating system's threads.
#[derive(Debug)]
pub struct Threads;

impl Tasks for Threads {
    fn spawn(&self, mut work: Slices) {
        std::thread::spawn(move || while work().is_continue() {});
    }

    fn lend_time(&self) -> bool {
        false
    }

    fn together(&self, most: usize, work: &(dyn Fn() + Sync)) {
        std::thread::scope(|scope| {
            // A thread that cannot be started only makes the others do more.
            let helpers: Vec<_> = (1..most)
                .filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            work();
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| resume_unwind(panic));
            }
        });
    }

    fn cores(&self) -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    fn now(&self) -> Duration {
        time_since_first_asked()
    }
}

/// Does spawned work a slice at a time, whenever someone asks for a result.
#[derive(Default)]
pub struct OneThread(Mutex<Vec<Slices>>);

impl std::fmt::Debug for OneThread {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("OneThread")
    }
}

impl Tasks for OneThread {
    fn spawn(&self, work: Slices) {
        locked(&self.0).push(work);
    }

    fn lend_time(&self) -> bool {
        // Taken out, so that a slice may spawn more.
        let mut all = std::mem::take(&mut *locked(&self.0));
        all.retain_mut(|work| work().is_continue());
        locked(&self.0).append(&mut all);
        true
    }

    fn together(&self, _: usize, work: &(dyn Fn() + Sync)) {
        work();
    }

    fn cores(&self) -> usize {
        1
    }

    fn now(&self) -> Duration {
        time_since_first_asked()
    }
}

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

/// A result that is being worked out in the background.
pub struct Task<T> {
    tasks: Arc<dyn Tasks>,
    result: mpsc::Receiver<Result<T, Panicked>>,
}

impl<T: Send + 'static> Task<T> {
    /// `wake` is called once the result can be taken.
    pub fn spawn(
        tasks: &Arc<dyn Tasks>,
        work: impl FnOnce() -> T + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let mut work = Some(work);
        Self::spawn_sliced(tasks, move || work.take().map(|work| work()), wake)
    }

    /// For long work: `slice` is called until it gives the result, and `wake` after each call.
    pub fn spawn_sliced(
        tasks: &Arc<dyn Tasks>,
        mut slice: impl FnMut() -> Option<T> + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (sender, result) = mpsc::channel();
        tasks.spawn(Box::new(move || {
            let outcome =
                catch_unwind(AssertUnwindSafe(&mut slice)).map_err(|payload| Panicked::of(&*payload));
            let flow = match outcome.transpose() {
                Some(result) => {
                    // Nobody listens if the task was dropped.
                    _ = sender.send(result);
                    ControlFlow::Break(())
                }
                None => ControlFlow::Continue(()),
            };
            wake();
            flow
        }));
        Self { tasks: tasks.clone(), result }
    }

    /// Takes the result if it comes within `patience`, and then empties the slot.
    pub fn finish(slot: &mut Option<Self>, patience: Duration) -> Option<Result<T, Panicked>> {
        let task = slot.as_ref()?;
        // With one thread there is nobody to wait for.
        let result = if task.tasks.lend_time() {
            task.result.try_recv().ok()?
        } else {
            task.result.recv_timeout(patience).ok()?
        };
        *slot = None;
        Some(result)
    }
}
