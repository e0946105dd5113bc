//! Loops that are under way, and whose length a secret may have decided.

use super::Rehearsal;
use crate::compile::{Op, Pc, Secret};
use crate::eval::Context;
use crate::value::Word;
use crate::wave::replacing::is_kept_from;
use crate::wave::{FrameKind, Path};
use crate::world::World;

impl<W: World> Rehearsal<'_, '_, W> {
    /// Gives each loop that follows a secret the count, or the items, that it would now have. `before` is the view
    /// as it was.
    pub(super) fn count_again(
        &mut self,
        path: &mut Path<W::Task>,
        secrets: &[&Secret],
        before: &[Word],
        view: &mut [Word],
    ) {
        let program = self.wave.program;
        for place in 0..path.frames.len() {
            let Some(node) = path.frames[place].kind.node() else { continue };
            let is_own = program.origin(node).graph == self.graph_of(view);
            if !is_own || !secrets.iter().any(|secret| secret.after.contains_key(&node)) {
                continue;
            }
            // A loop reads its input once, and its body may have changed that since. So it keeps a length that no
            // secret has a part in.
            let length = self.length_of(node, view);
            let is_secret = length != self.length_of(node, before) || self.reads_secret(node, view);
            self.enter(view);
            match (&mut path.frames[place].kind, program.op(node)) {
                (FrameKind::Loop { count, .. }, _) if is_secret => *count = length,
                (&mut FrameKind::Foreach { next, start, .. }, Op::Foreach { collection, element, .. }) => {
                    let list = self.wave.get(collection).unwrap_or_default();
                    let length =
                        if is_secret { list.len() } else { path.items_from(place + 1) - start as usize };
                    let items = (0..length).map(|index| self.wave.item(list, index)).collect();
                    replace_items(path, place, start as usize, items);
                    view[element.index as usize] = self.wave.item(list, next.saturating_sub(1) as usize);
                }
                _ => {}
            }
        }
    }

    /// How many passes a loop would make if it began now, in this view.
    pub(super) fn length_of(&mut self, node: Pc, view: &[Word]) -> i64 {
        self.enter(view);
        match self.wave.program.op(node) {
            Op::Loop { count, .. } => self.wave.get(count).unwrap_or_default(),
            Op::Foreach { collection, .. } => self.wave.get(collection).unwrap_or_default().len() as i64,
            _ => 0,
        }
    }

    /// Whether a node's inputs go by hidden cards, or may go by a variable that has been forgotten.
    fn reads_secret(&self, node: Pc, view: &[Word]) -> bool {
        let program = self.wave.program;
        let source = Context::of_view(view).source;
        is_kept_from(self.viewpoint, self.wave.world(), program.wiring(node).looks, source)
            || self.reads_forgotten(self.graph_of(view))
    }
}

/// Gives other items to the Foreach frame at this place, whose own begin at `start`.
fn replace_items<T>(path: &mut Path<T>, place: usize, start: usize, items: Vec<Word>) {
    let end = path.items_from(place + 1);
    let new_end = start + items.len();
    path.items.splice(start..end, items);
    for frame in &mut path.frames[place + 1..] {
        if let FrameKind::Foreach { start, .. } = &mut frame.kind {
            *start = (*start as usize - end + new_end) as u32;
        }
    }
}
