//! Copying an engine's state into the buffers of another.

use super::{Buffers, Delayed, Path, State};
use crate::world::World;

impl<W: World + Clone> Clone for State<W> {
    fn clone(&self) -> Self {
        let mut copy = Self::on(self.globals.clone());
        copy.copy_waves(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.globals.clone_from(&source.globals);
        self.copy_waves(source);
    }
}

impl<W: World> State<W> {
    /// All but the globals.
    #[inline]
    fn copy_waves(&mut self, source: &Self) {
        // Naming every field makes the compiler point here when one is added.
        let Self {
            globals: _,
            path,
            just_paused,
            paused_paths,
            queue,
            joins,
            offered,
            delayed,
            delayed_count,
            secret_counts,
            limiter,
            faults,
            runs_started,
            epoch,
            credit,
            held,
            presenter,
            in_wave,
            over,
            buffers,
        } = source;
        self.path.clone_from(path);
        self.joins.clone_from(joins);
        self.limiter.clone_from(limiter);
        self.delayed_count = *delayed_count;
        self.faults = *faults;
        self.runs_started = *runs_started;
        self.epoch = *epoch;
        self.credit = *credit;
        self.presenter = *presenter;
        self.in_wave = *in_wave;
        self.over = *over;
        self.buffers.is_path_ready = buffers.is_path_ready;
        self.buffers.scratch.reset(buffers.scratch.wave_work());
        // Between waves these lists are all empty, and one test is cheaper than a copy of each.
        if self.waiting_count() | source.waiting_count() == 0 {
            return;
        }
        self.buffers.copy_paths(&mut self.just_paused, just_paused);
        self.buffers.copy_paths(&mut self.paused_paths, paused_paths);
        self.queue.clone_from(queue);
        self.offered.clone_from(offered);
        self.held.clone_from(held);
        self.secret_counts.clone_from(secret_counts);
        self.buffers.spare_views.extend(self.delayed.drain(..).map(|body| body.view));
        self.delayed.extend(delayed.iter().map(|body| {
            let mut view = self.buffers.spare_views.pop().unwrap_or_default();
            view.clone_from(&body.view);
            Delayed { view, ..*body }
        }));
    }

    /// The items in the lists that are usually empty.
    #[inline(always)]
    fn waiting_count(&self) -> usize {
        self.just_paused.len()
            + self.paused_paths.len()
            + self.queue.len()
            + self.offered.len()
            + self.delayed.len()
            + self.held.len()
            + self.secret_counts.len()
    }
}

impl<W: World> Buffers<W> {
    fn copy_paths(&mut self, paths: &mut Vec<Path<W::Task>>, source: &[Path<W::Task>]) {
        self.spare_paths.extend(paths.drain(source.len().min(paths.len())..).rev());
        paths.resize_with(source.len(), || self.spare_paths.pop().unwrap_or_default());
        paths.clone_from_slice(source);
    }
}
