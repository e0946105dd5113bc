use std::sync::mpsc;
use std::time::Duration;

/// Work on another thread, which wakes the editor when it is done.
pub struct Job<T>(mpsc::Receiver<T>);

impl<T: Send + 'static> Job<T> {
    pub fn spawn(ctx: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
        std::thread::spawn(move || {
            _ = sender.send(work());
            ctx.request_repaint();
        });
        Self(receiver)
    }

    /// Takes the result if it comes within `patience`, and then empties the slot.
    pub fn finish(slot: &mut Option<Self>, patience: Duration) -> Option<T> {
        let result = slot.as_ref()?.0.recv_timeout(patience);
        slot.take_if(|_| !matches!(result, Err(mpsc::RecvTimeoutError::Timeout)));
        result.ok()
    }
}
