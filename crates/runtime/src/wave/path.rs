//! A path and its frames: plain data, with no closure and no native recursion.

use super::{DelayedTrigger, JoinId, RunId};
use crate::compile::{EntryId, Exit, Form, Pc, Program, Slot, Template};
use crate::eval::{Context, HEADER};
use crate::hint::{no_words, rarely};
use crate::limits;
use crate::value::{DEFAULT_WORD, Word, stored};
use crate::world::World;

/// What a path does next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum At {
    Node(Pc),
    /// An interrupted action.
    Again(Pc),
    /// The test of the loop in the top frame.
    Retest,
    /// This line of control has ended; the top frame decides.
    #[default]
    Return,
    /// Microseconds left, as for `Gate`.
    Timer {
        node: Pc,
        left: i64,
    },
    Gate {
        node: Pc,
        left: i64,
    },
    Choice {
        node: Pc,
        open: bool,
    },
}

impl At {
    pub(crate) fn node(self) -> Option<Pc> {
        match self {
            Self::Node(node)
            | Self::Again(node)
            | Self::Timer { node, .. }
            | Self::Gate { node, .. }
            | Self::Choice { node, .. } => Some(node),
            Self::Retest | Self::Return => None,
        }
    }
}

impl From<Exit> for At {
    #[inline]
    fn from(exit: Exit) -> Self {
        exit.target().map_or(Self::Return, Self::Node)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub(crate) kind: FrameKind,
    /// Set once a path has split off inside the present pass.
    pub(crate) join: Option<JoinId>,
    pub(crate) stop: Stop,
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum FrameKind {
    Sequence {
        node: Pc,
        next: u32,
        waits: bool,
    },
    Loop {
        node: Pc,
        next: i64,
        count: i64,
    },
    /// Its items are the path's from `start` on.
    Foreach {
        node: Pc,
        next: u32,
        start: u32,
        /// Its node's, kept at hand.
        done: Exit,
    },
    While {
        node: Pc,
    },
    /// The function's view starts at `top`, and the caller's at `outer`.
    Call {
        node: Pc,
        outer: u32,
        top: u32,
    },
    /// Runs the path's pending jobs down to `floor`, each in a view at `top`, then goes on at `then`.
    /// No pause splits across it, so the whole acting path waits.
    Jobs {
        then: Then,
        outer: u32,
        top: u32,
        floor: u32,
    },
}

impl FrameKind {
    pub(crate) fn node(self) -> Option<Pc> {
        match self {
            Self::Sequence { node, .. }
            | Self::Loop { node, .. }
            | Self::Foreach { node, .. }
            | Self::While { node }
            | Self::Call { node, .. } => Some(node),
            Self::Jobs { .. } => None,
        }
    }
}

/// Where an action goes on after the jobs that it raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Then {
    Go(Exit),
    Again(Pc),
}

impl From<Then> for At {
    #[inline]
    fn from(then: Then) -> Self {
        match then {
            Then::Go(exit) => exit.into(),
            Then::Again(node) => Self::Again(node),
        }
    }
}

/// Whether a Break or a Return has cut a frame short.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(crate) enum Stop {
    #[default]
    No,
    /// No more passes; a loop goes on through `done`.
    Done,
    /// No more passes, and no `done`.
    Silently,
}

/// Something that waits its turn to start.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Job<T> {
    Run {
        entry: EntryId,
        context: Context,
    },
    Task(T),
    Parked(u32),
    /// Waits for the pauses that have split off.
    AfterPauses,
    /// Runs the queue until it is empty.
    Settle,
    /// Settles, then lets the world go on or end the wave.
    Finish,
    /// Runs the delayed bodies that are due at this phase.
    Due(usize),
    /// Stands under a delayed body, to announce how it ended.
    Fired {
        trigger: DelayedTrigger,
        dropped: bool,
    },
}

const ESSENTIAL: Word = 1 << 32;

/// The first word of a view: the entry in the low 32 bits, then whether the run is essential, then its id.
#[inline]
pub(crate) fn first_word(entry: EntryId, essential: bool, run: RunId) -> Word {
    Word::from(entry.0) | if essential { ESSENTIAL } else { 0 } | run_bits(run)
}

#[inline]
pub(super) fn run_bits(run: RunId) -> Word {
    Word::from(run.0) << 33
}

pub(crate) fn run_of(first: Word) -> RunId {
    RunId((first as u64 >> 33) as u32)
}

pub(crate) fn entry_of(first: Word) -> EntryId {
    EntryId(first as u32)
}

pub(crate) fn is_essential(first: Word) -> bool {
    first & ESSENTIAL != 0
}

/// One line of control, with the views of the runs and calls that it is inside.
#[derive(Debug)]
pub(crate) struct Path<T> {
    pub(crate) at: At,
    pub(crate) frames: Vec<Frame>,
    /// Views, outermost first. Only the last is ever written, so only it grows.
    pub(crate) words: Vec<Word>,
    /// Where the last view starts.
    pub(crate) base: usize,
    /// The jobs of all `Jobs` frames; the last is next.
    pub(crate) pending: Vec<Job<T>>,
    /// The collections of all `Foreach` frames.
    pub(crate) items: Vec<Word>,
    /// The pass that this path split off inside.
    pub(crate) join: Option<JoinId>,
    /// When each word was last written. Kept only after a split, when `epoch` is not 0.
    pub(crate) stamps: Vec<u64>,
    pub(crate) epoch: u64,
}

crate::clone_by_fields!(impl[T: Clone] for Path<T> { at, base, join, epoch; frames, words, pending, items, stamps });

impl<T> Default for Path<T> {
    fn default() -> Self {
        Self {
            at: At::Return,
            frames: Vec::new(),
            words: Vec::new(),
            base: 0,
            pending: Vec::new(),
            items: Vec::new(),
            join: None,
            stamps: Vec::new(),
            epoch: 0,
        }
    }
}

impl<T> Path<T> {
    /// Leaves only the pending jobs.
    #[inline]
    pub(crate) fn clear_runs(&mut self) {
        self.frames.clear();
        self.words.clear();
        self.items.clear();
        self.stamps.clear();
        self.at = At::Return;
        self.base = 0;
        self.join = None;
        self.epoch = 0;
    }

    /// Makes this a path that only runs its pending jobs.
    #[inline]
    pub(crate) fn run_pending(&mut self) {
        self.clear_runs();
        self.push(FrameKind::Jobs { then: Then::Go(Exit::STOP), outer: 0, top: 0, floor: 0 });
    }

    /// Makes this the path of a new wave, which finishes once the jobs that are added next have run.
    #[inline(never)]
    pub(crate) fn await_task(&mut self) {
        self.run_pending();
        self.pending.clear();
        self.pending.push(Job::Finish);
    }

    /// Turns the jobs from `floor` on round, so that the first to be raised is next.
    #[inline(always)]
    pub(crate) fn put_in_order(&mut self, floor: usize) {
        if self.pending.len() > floor + 1 {
            match &mut self.pending[floor..] {
                // The usual counts need no loop.
                [first, second] | [first, _, second] => std::mem::swap(first, second),
                jobs => jobs.reverse(),
            }
        }
    }

    /// Takes an exit, on a path whose line of control has ended.
    #[inline(always)]
    pub(crate) fn go(&mut self, exit: Exit) -> Exit {
        debug_assert_eq!(self.at, At::Return);
        if let Some(node) = exit.target() {
            self.at = At::Node(node);
        }
        exit
    }

    /// Whether the path is the split-off part of a run, with a view under all its frames.
    pub(crate) fn is_split_off(&self) -> bool {
        !self.words.is_empty()
            && !matches!(self.frames.first().map(|frame| frame.kind), Some(FrameKind::Jobs { top: 0, .. }))
    }

    /// The node that the path is about to run, or is paused at.
    pub(crate) fn next_node(&self) -> Option<Pc> {
        self.at.node().or_else(|| self.frames.last()?.kind.node())
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, kind: FrameKind) {
        self.frames.push(Frame { kind, join: None, stop: Stop::No });
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> &[Word] {
        self.words.get(self.base..).unwrap_or_else(|| no_words())
    }

    /// Where each of its views lies, outermost first.
    pub(crate) fn views(&self) -> Vec<std::ops::Range<usize>> {
        let tops = self.frames.iter().filter_map(|frame| match frame.kind {
            FrameKind::Call { top, .. } | FrameKind::Jobs { top, .. } => Some(top as usize),
            _ => None,
        });
        let bounds = Vec::from_iter([0].into_iter().chain(tops).chain([self.words.len()]));
        bounds.windows(2).map(|pair| pair[0]..pair[1]).filter(|range| !range.is_empty()).collect()
    }

    /// Adds a view above the others.
    #[inline(always)]
    pub(crate) fn open_view(&mut self, header: [Word; HEADER], template: Template<'_>) {
        let start = self.words.len();
        self.base = start;
        let length = template.words.len();
        if !template.is_blank {
            std::hint::cold_path();
            self.words.extend_from_slice(template.words);
            if let Some(first) = self.words[start..].first_chunk_mut() {
                *first = header;
            }
            return;
        }
        // Most views start blank, and filling blocks of a fixed length needs no call.
        self.add_block(header);
        while self.words.len() < start + length {
            self.add_block([DEFAULT_WORD; HEADER]);
        }
        self.words.truncate(start + length);
    }

    #[inline(always)]
    fn add_block(&mut self, header: [Word; HEADER]) {
        const BLOCK: usize = 16;
        self.words.extend((0..BLOCK).map(|place| header.get(place).copied().unwrap_or(DEFAULT_WORD)));
    }

    /// Whether there is no room for so many copies of the path's last view, or of all that it holds, to wait.
    /// Only what a save would hold counts, so that neither watching nor reloading changes the answer.
    #[inline(always)]
    pub(crate) fn overflows<W: World>(
        &mut self,
        program: &Program<W>,
        copies: usize,
        size: impl Fn(&Self) -> usize,
    ) -> bool {
        let is_too_large = |path: &Self| copies.saturating_mul(size(path)) > limits::VIEW_WORDS;
        if is_too_large(self) {
            self.compact_view(program);
        }
        copies >= limits::WAITING || is_too_large(self)
    }

    /// Drops the last view's unread lists, and the room that its others have to spare.
    #[cold]
    fn compact_view<W: World>(&mut self, program: &Program<W>) {
        let Some(&first) = self.view().first() else { return };
        let code = program.graph(program.entry(entry_of(first)).origin.graph);
        let old = self.words.split_off(self.base);
        self.words.extend(old.iter().take(HEADER + code.slots.len()));
        for (key, (slot, _)) in code.slots.iter().filter(|(_, (slot, _))| slot.form != Form::Scalar) {
            let place = slot.index as usize;
            let items = if code.unread.contains(key) { &[] } else { stored::read(&old, old[place]) };
            self.words[self.base + place] = stored::write(&mut self.words, self.base, DEFAULT_WORD, items);
        }
    }

    /// Adds a copy of a view above the others, with another first word.
    pub(crate) fn reopen_view(&mut self, first: Word, view: &[Word]) {
        self.base = self.words.len();
        self.words.extend_from_slice(view);
        self.words[self.base] = first;
    }

    /// Opens the view of the run that is the next pending job, and takes that off.
    #[inline(always)]
    pub(crate) fn open_pending(&mut self, first: Word, template: Template<'_>) {
        if let Some(Job::Run { context, .. }) = self.pending.pop() {
            self.open_view(context.header(first), template);
        }
    }

    /// Drops the views from `top` on and returns to the one at `outer`.
    #[inline(always)]
    pub(crate) fn close_view(&mut self, outer: u32, top: u32) {
        self.words.truncate(top as usize);
        self.stamps.truncate(top as usize);
        self.base = outer as usize;
    }

    #[inline(always)]
    pub(crate) fn read(&self, slot: Slot) -> Word {
        self.words.get(self.base + slot.index as usize).copied().unwrap_or_else(|| rarely(DEFAULT_WORD))
    }

    pub(crate) fn read_sequence(&self, slot: Slot) -> &[Word] {
        stored::read(self.view(), self.read(slot))
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, slot: Slot, word: Word) {
        let index = self.base + slot.index as usize;
        if let Some(place) = self.words.get_mut(index) {
            *place = word;
            if self.epoch != 0 {
                std::hint::cold_path();
                self.stamp(index, self.epoch);
            }
        }
    }

    /// Changes several slots of the last view.
    #[inline(always)]
    pub(crate) fn update<const N: usize>(
        &mut self,
        slot: impl Fn(usize) -> Slot,
        change: impl Fn(usize, Word) -> Word,
    ) {
        let base = self.base;
        let words = &mut self.words[..];
        for place in 0..N {
            match words.get_mut(base + slot(place).index as usize) {
                Some(word) => *word = change(place, *word),
                None => rarely(()),
            }
        }
        if self.epoch != 0 {
            std::hint::cold_path();
            for place in 0..N {
                self.stamp(base + slot(place).index as usize, self.epoch);
            }
        }
    }

    #[inline]
    pub(crate) fn write_sequence(&mut self, slot: Slot, items: &[Word]) {
        let old = self.read(slot);
        // A call to copy one item would cost more than the copying.
        let handle = match *items {
            [] => stored::emptied(old),
            [only] => stored::extend(&mut self.words, self.base, stored::emptied(old), [only].into_iter()),
            _ => stored::write(&mut self.words, self.base, old, items),
        };
        self.write(slot, handle);
    }

    #[inline(always)]
    pub(crate) fn append(&mut self, slot: Slot, items: impl ExactSizeIterator<Item = Word>) {
        let old = self.read(slot);
        let handle = stored::extend(&mut self.words, self.base, old, items);
        self.write(slot, handle);
    }

    #[inline(never)]
    pub(crate) fn stamp(&mut self, index: usize, epoch: u64) {
        if self.stamps.len() <= index {
            self.stamps.resize(index + 1, 0);
        }
        self.stamps[index] = epoch;
    }

    /// When a slot of the view at `base` was last written; 0 if before any split.
    pub(crate) fn stamp_of(&self, base: usize, slot: Slot) -> u64 {
        self.stamps.get(base + slot.index as usize).copied().unwrap_or(0)
    }

    /// Where the items of the `Foreach` frames from `frame` on begin.
    pub(crate) fn items_from(&self, frame: usize) -> usize {
        let starts = self.frames[frame..].iter().find_map(|frame| match frame.kind {
            FrameKind::Foreach { start, .. } => Some(start as usize),
            _ => None,
        });
        starts.unwrap_or(self.items.len())
    }
}
