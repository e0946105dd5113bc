//! Lists and texts that outlive a step. Each lives in a block after the slots of its view, so a
//! view is one run of words that can be copied whole and needs no garbage collector.

use super::{AsWord, List, Word};

/// A value in the form that views and variables keep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stored {
    Scalar(Word),
    Sequence(Vec<Word>),
}

impl Stored {
    /// Puts the value in a slot of the view that starts at `base` and ends with `words`.
    pub(crate) fn write_to(&self, words: &mut Vec<Word>, base: usize, slot: usize) {
        words[base + slot] = match self {
            Self::Scalar(word) => *word,
            Self::Sequence(items) => write(words, base, words[base + slot], items),
        };
    }
}

#[inline]
pub(crate) fn read(view: &[Word], handle: Word) -> &[Word] {
    List::from_word(handle).of(view)
}

/// Replaces the sequence at `handle` and returns its new handle.
#[inline]
pub(crate) fn write(words: &mut Vec<Word>, base: usize, handle: Word, items: &[Word]) -> Word {
    extend(words, base, emptied(handle), items.iter().copied())
}

/// The same block with nothing in it.
#[inline(always)]
pub(crate) fn emptied(handle: Word) -> Word {
    List { len: 0, ..List::from_word(handle) }.to_word()
}

/// Appends to the sequence at `handle` and returns its new handle.
#[inline(always)]
pub(crate) fn extend(
    words: &mut Vec<Word>,
    base: usize,
    handle: Word,
    items: impl ExactSizeIterator<Item = Word>,
) -> Word {
    let old = List::from_word(handle);
    let more = items.len();
    if more == 0 {
        return handle;
    }
    // No block starts at 0, so this sequence has none yet. Its first is an exact fit.
    if old.start == 0 {
        let block = List { start: (words.len() + 1 - base) as u32, len: more as u32 };
        words.push(more as Word);
        words.extend(items);
        return block.to_word();
    }
    let block = reserve(words, base, old, old.len() + more);
    for (place, item) in words[base + block.start as usize + old.len()..].iter_mut().zip(items) {
        *place = item;
    }
    List { len: (old.len() + more) as u32, ..block }.to_word()
}

/// A block's capacity sits just before it. Growing by doubling bounds the space left behind.
#[inline(never)]
fn reserve(words: &mut Vec<Word>, base: usize, block: List, needed: usize) -> List {
    let start = base + block.start as usize;
    if needed <= words[start - 1] as usize {
        return block;
    }
    let capacity = needed.next_power_of_two().max(8);
    let moved = words.len() + 1;
    words.resize(moved + capacity, 0);
    words[moved - 1] = capacity as Word;
    if !block.is_empty() {
        words.copy_within(start..start + block.len(), moved);
    }
    List { start: (moved - base) as u32, len: block.len }
}
