//! Reading and building lists and texts.

use super::Eval;
use crate::compile::Form;
use crate::limits::{self, Limit};
use crate::value::{AsWord, DEFAULT_WORD, List, Text, Word, stored, string_of, words_of};
use crate::world::World;

/// The start of a list that is being built.
#[derive(Clone, Copy, Debug)]
pub struct ListStart(usize);

impl<W: World> Eval<'_, W> {
    /// Builds a list for this step or question. One that is too long meets a limit, and is empty.
    #[inline]
    pub fn list_of<T: AsWord>(&mut self, items: impl IntoIterator<Item = T>) -> List {
        let start = self.start_list();
        if !self.scratch.is_spent() {
            self.extend(items);
        }
        self.finish_list(start)
    }

    /// An item of a list, or the default past its end.
    #[inline(always)]
    pub fn item<T: AsWord>(&self, list: List, index: usize) -> T {
        T::from_word(self.scratch.item(list, index))
    }

    /// The items of `list` for which `keep` holds.
    #[inline]
    pub fn filter<T: AsWord>(&mut self, list: List, mut keep: impl FnMut(&mut Self, T) -> bool) -> List {
        let start = self.start_list();
        for index in 0..list.len() {
            let item = self.item::<T>(list, index);
            // Whatever the test builds is dropped, so that the list stays in one piece.
            let mark = self.scratch.words.len();
            let kept = keep(self, item);
            self.scratch.words.truncate(mark);
            if kept {
                self.push(item);
            }
        }
        self.finish_list(start)
    }

    /// The first of each item, in order.
    #[inline]
    pub fn distinct(&mut self, list: List) -> List {
        if self.words(list).is_sorted_by(|a, b| a < b) { list } else { self.distinct_unsorted(list) }
    }

    fn distinct_unsorted(&mut self, list: List) -> List {
        // Sorts (item, place) pairs, then flags in a row of its own the first place of each item.
        let words = &mut self.scratch.words;
        let flags = words.len();
        words.resize(flags + list.len(), 0);
        for place in 0..list.len() {
            words.extend([list.of(words).get(place).copied().unwrap_or(0), place as Word]);
        }
        let (is_first, pairs) = words[flags..].split_at_mut(list.len());
        let pairs = pairs.as_chunks_mut::<2>().0;
        pairs.sort_unstable();
        for same in pairs.chunk_by(|a, b| a[0] == b[0]) {
            is_first[same[0][1] as usize] = 1;
        }
        words.truncate(flags + list.len());
        let mut places = flags..;
        self.filter(list, |eval, _: Word| places.next().is_some_and(|flag| eval.scratch.words[flag] == 1))
    }

    /// Begins a list. Until it is finished, build no other.
    #[inline]
    pub fn start_list(&self) -> ListStart {
        ListStart(self.scratch.words.len())
    }

    /// Adds an item to the list that is being built.
    #[inline(always)]
    pub fn push<T: AsWord>(&mut self, item: T) {
        self.scratch.words.push(item.to_word());
    }

    /// Adds items to the list that is being built.
    #[inline]
    pub fn extend<T: AsWord>(&mut self, items: impl IntoIterator<Item = T>) {
        self.scratch.words.extend(items.into_iter().map(T::to_word));
    }

    /// Ends the list that [`start_list`](Self::start_list) began. One that is too long meets a limit, and is empty.
    #[inline(always)]
    pub fn finish_list(&mut self, ListStart(start): ListStart) -> List {
        let len = self.scratch.words.len().saturating_sub(start);
        if len > limits::LIST {
            self.scratch.fail(Limit::List);
        }
        if self.charge(len as u64) {
            return List { start: start as u32, len: len as u32 };
        }
        self.scratch.words.truncate(start);
        List::default()
    }

    /// Computes a plain value while a list is being built, dropping any lists that it builds on the way.
    #[inline]
    pub fn dropping_lists<T>(&mut self, compute: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scratch.words.len();
        let value = compute(self);
        self.scratch.words.truncate(mark);
        value
    }

    /// Builds a text for this step or question.
    pub fn text_of(&mut self, text: &str) -> Text {
        self.text_of_all(&[text])
    }

    /// Builds a text from several parts.
    pub fn text_of_all(&mut self, parts: &[&str]) -> Text {
        Text::built(self.characters_of(parts))
    }

    fn characters_of(&mut self, parts: &[&str]) -> List {
        let start = self.start_list();
        for part in parts {
            match part.is_ascii() {
                _ if self.scratch.is_spent() => break,
                true => self.extend(part.bytes().map(Word::from)),
                false => self.extend(words_of(part)),
            }
        }
        self.finish_list(start)
    }

    /// The characters of a text, in a form that outlives the step.
    pub fn string(&self, text: Text) -> String {
        match text.characters() {
            Ok(characters) => string_of(self.words(characters)),
            Err(constant) => self.program.constants.text(constant).to_owned(),
        }
    }

    /// A measure of a text's length, for [charging](Self::charge) work. A constant counts its bytes.
    pub fn length_of(&self, text: Text) -> usize {
        text.characters().map_or_else(|constant| self.program.constants.text(constant).len(), List::len)
    }

    pub(crate) fn same_text(&mut self, a: Text, b: Text) -> bool {
        // Constants are interned, so equal ones have one index.
        if let (Err(a), Err(b)) = (a.characters(), b.characters()) {
            return a == b;
        }
        let a = self.characters(a);
        let b = self.characters(b);
        self.words(a) == self.words(b)
    }

    pub(crate) fn characters(&mut self, text: Text) -> List {
        let program = self.program;
        text.characters().unwrap_or_else(|constant| self.characters_of(&[program.constants.text(constant)]))
    }

    #[inline]
    pub(crate) fn words(&self, list: List) -> &[Word] {
        list.of(&self.scratch.words)
    }

    /// Adds a whole list to the one being built.
    #[inline]
    pub(crate) fn push_all(&mut self, list: List) {
        let start = list.start as usize;
        let len = self.words(list).len();
        match len {
            0 => {}
            // A call to copy one item would cost more than the copying.
            1 => self.push(self.scratch.words[start]),
            _ => self.scratch.words.extend_from_within(start..start + len),
        }
    }

    /// The words of a list or text value.
    #[inline]
    pub(crate) fn sequence(&mut self, word: Word, form: Form) -> List {
        if form == Form::Text { self.characters(Text::from_word(word)) } else { List::from_word(word) }
    }

    /// Reads a stored value whose lists and texts live in `heap`.
    #[inline]
    pub(crate) fn load(&mut self, heap: &[Word], word: Word, form: Form) -> Word {
        if form == Form::Scalar { word } else { self.copy_in(stored::read(heap, word), form) }
    }

    pub(crate) fn copy_in(&mut self, items: &[Word], form: Form) -> Word {
        let list = self.list_of(items.iter().copied());
        if form == Form::Text { Text::built(list).to_word() } else { list.to_word() }
    }
}

impl super::Scratch {
    #[inline]
    pub(crate) fn item(&self, list: List, index: usize) -> Word {
        if index < list.len() {
            self.words
                .get(list.start as usize + index)
                .copied()
                .unwrap_or_else(|| crate::rarely(DEFAULT_WORD))
        } else {
            DEFAULT_WORD
        }
    }
}
