//! Short work is done between frames, and the lab's in workers.

use std::ops::ControlFlow;
use std::time::Duration;

use cardwave_workbench::platform::{OneThread, Tasks, Worker};
use js_sys::Uint8Array;

use super::shell;

#[derive(Debug, Default)]
pub(super) struct PageTasks(OneThread);

impl Tasks for PageTasks {
    fn spawn(&self, work: Box<dyn FnMut() -> ControlFlow<()> + Send>) {
        self.0.spawn(work);
    }

    fn lend_time(&self) -> bool {
        self.0.lend_time()
    }

    fn together(&self, most: usize, work: &(dyn Fn() + Sync)) {
        self.0.together(most, work);
    }

    fn cores(&self) -> usize {
        self.0.cores()
    }

    fn now(&self) -> Duration {
        self.0.now()
    }

    fn start_worker(&self, message: &dyn Fn() -> Vec<u8>) -> Option<Box<dyn Worker>> {
        Some(Box::new(WebWorker(shell::start_worker(message()[..].into()))))
    }
}

/// By the number that the page knows it by.
struct WebWorker(u32);

impl Worker for WebWorker {
    fn listen(&mut self) -> Option<Result<Vec<u8>, String>> {
        let said = shell::listen_to_worker(self.0);
        match said.as_string() {
            Some(failure) => Some(Err(failure)),
            None => (!said.is_undefined()).then(|| Ok(Uint8Array::new(&said).to_vec())),
        }
    }
}

impl Drop for WebWorker {
    fn drop(&mut self) {
        shell::stop_worker(self.0);
    }
}
