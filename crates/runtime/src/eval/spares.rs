//! Buffers that a game's nodes borrow for a moment, so that a warmed-up engine does not allocate.

use std::any::Any;

use super::Eval;
use crate::wave::Wave;
use crate::world::World;

#[derive(Debug, Default)]
pub(crate) struct Spares(Vec<Box<dyn Any + Send>>);

impl Spares {
    #[inline]
    pub(super) fn take<B: Any>(&mut self) -> Option<Box<B>> {
        // It is usually the one that was last given back.
        match self.0.pop()?.downcast() {
            Ok(last) => Some(last),
            Err(last) => {
                self.0.push(last);
                self.take_earlier()
            }
        }
    }

    fn take_earlier<B: Any>(&mut self) -> Option<Box<B>> {
        let place = self.0.iter().rposition(|spare| spare.is::<B>())?;
        self.0.swap_remove(place).downcast().ok()
    }

    pub(super) fn give(&mut self, spare: Box<dyn Any + Send>) {
        self.0.push(spare);
    }
}

impl<W: World> Eval<'_, W> {
    /// Lends `work` a buffer, which holds whatever its last user left in it.
    pub fn reusing<B: Any + Default + Send, T>(&mut self, work: impl FnOnce(&mut Self, &mut B) -> T) -> T {
        let mut buffer = self.scratch.spares.take().unwrap_or_default();
        let result = work(self, &mut buffer);
        self.scratch.spares.give(buffer);
        result
    }
}

impl<W: World> Wave<'_, W> {
    /// As [`Eval::reusing`].
    pub fn reusing<B: Any + Default + Send, T>(&mut self, work: impl FnOnce(&mut Self, &mut B) -> T) -> T {
        let mut buffer = self.state.buffers.scratch.spares.take().unwrap_or_default();
        let result = work(self, &mut buffer);
        self.state.buffers.scratch.spares.give(buffer);
        result
    }
}
