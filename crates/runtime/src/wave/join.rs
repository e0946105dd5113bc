//! Rule 3: a pass waits for the paths that split off inside it, then takes their writes.

use super::{FrameKind, Path, Wave, entry_of};
use crate::compile::{Form, Program};
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JoinId(pub(crate) u32);

#[derive(Debug, Default)]
pub(crate) struct Join {
    /// Split-off paths that have not ended.
    pub(crate) open: u32,
    /// The merged views of those that have; no words until the first.
    pub(crate) writes: Path<()>,
}

crate::clone_by_fields!(impl for Join { open, writes });

#[derive(Debug, Default)]
pub(crate) struct Joins {
    pub(crate) all: Vec<Join>,
    free: Vec<JoinId>,
}

crate::clone_by_fields!(impl for Joins { ; all, free });

impl Joins {
    pub(crate) fn open(&mut self) -> JoinId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.all.push(Join::default());
            JoinId(self.all.len() as u32 - 1)
        });
        let join = self.get(id);
        join.open = 0;
        join.writes.clear_runs();
        id
    }

    pub(crate) fn clear(&mut self) {
        self.free.clear();
        self.free.extend((0..self.all.len() as u32).map(JoinId));
    }

    pub(crate) fn get(&mut self, id: JoinId) -> &mut Join {
        &mut self.all[id.0 as usize]
    }

    pub(crate) fn is_waiting(&self, id: JoinId) -> bool {
        self.all[id.0 as usize].open > 0
    }

    /// Works out again which joins are in use and what they wait for, after paths were cut short.
    pub(crate) fn recount<T>(&mut self, mut groups: [&mut [Path<T>]; 3]) {
        // A join is in use only if a frame that survived holds it.
        const UNUSED: u32 = u32::MAX;
        for join in &mut self.all {
            join.open = UNUSED;
        }
        for join in groups
            .iter()
            .flat_map(|paths| &**paths)
            .flat_map(|path| &path.frames)
            .filter_map(|frame| frame.join)
        {
            self.get(join).open = 0;
        }
        for path in groups.iter_mut().flat_map(|paths| &mut **paths) {
            path.join = path.join.filter(|&join| self.get(join).open != UNUSED);
            if let Some(join) = path.join {
                self.get(join).open += 1;
            }
        }
        self.free.clear();
        self.free.extend(
            (0..).zip(&self.all).filter(|(_, join)| join.open == UNUSED).map(|(index, _)| JoinId(index)),
        );
    }
}

impl<W: World> Wave<'_, W> {
    /// Hands the writes of a path that has ended to the pass that it split off inside.
    pub(super) fn report_to_join(&mut self) {
        let path = &self.state.path;
        let Some(id) = path.join else { return };
        let join = self.state.joins.get(id);
        join.open -= 1;
        // The first path to end has nothing to be merged with.
        if join.writes.words.is_empty() {
            join.writes.words.clone_from(&path.words);
            join.writes.stamps.clone_from(&path.stamps);
        } else {
            merge(self.program, path, &mut join.writes);
        }
    }

    /// Ends the wait of the top frame, whose split-off paths have all ended.
    #[inline(never)]
    pub(super) fn close_join(&mut self, id: JoinId) {
        let state = &mut *self.state;
        let Some(frame) = state.path.frames.last_mut() else { return };
        frame.join = None;
        // The view above a `Jobs` frame is about to be dropped.
        if !matches!(frame.kind, FrameKind::Jobs { .. }) {
            merge(self.program, &state.joins.get(id).writes, &mut state.path);
        }
        state.joins.free.push(id);
    }
}

/// Copies each slot that `from` wrote later than `into` did.
fn merge<W: World, A, B>(program: &Program<W>, from: &Path<A>, into: &mut Path<B>) {
    let graph_of = |view: &[i64]| view.first().map(|&first| program.entry(entry_of(first)).origin.graph);
    let Some(graph) = graph_of(from.view()).filter(|&graph| Some(graph) == graph_of(into.view())) else {
        return;
    };
    for &(slot, _) in program.graph(graph).slots.values() {
        let written = from.stamp_of(from.base, slot);
        if written > into.stamp_of(into.base, slot) {
            match slot.form {
                Form::Scalar => into.write(slot, from.read(slot)),
                Form::List | Form::Text => into.write_sequence(slot, from.read_sequence(slot)),
            }
            // The slot keeps the time of the write itself, and not of this merge.
            into.stamp(into.base + slot.index as usize, written);
        }
    }
}
