//! During play every value is one untagged word; the checker has already proved its type.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Decimal;

/// The raw form of any value. Zero is every type's default.
pub type Word = i64;

/// Every type's default: 0, false, none, the empty text and the empty list.
pub(crate) const DEFAULT_WORD: Word = 0;

/// A Rust type that a pin's word can be read as. Nothing checks that it suits the port's [`Type`](super::Type).
pub trait AsWord: Copy + Send + Sync + 'static {
    /// Undoes [`to_word`](Self::to_word). A word of another type gives a meaningless value.
    fn from_word(word: Word) -> Self;
    /// The form in which a [`Context`](crate::Context) carries it.
    fn to_word(self) -> Word;
}

macro_rules! as_word {
    ($type:ty, |$word:ident| $from:expr, |$value:ident| $to:expr) => {
        impl AsWord for $type {
            #[inline(always)]
            fn from_word($word: Word) -> Self {
                $from
            }

            #[inline(always)]
            fn to_word(self) -> Word {
                let $value = self;
                $to
            }
        }
    };
}

as_word!(i64, |word| word, |value| value);
as_word!(bool, |word| word != 0, |value| value.into());
as_word!(Decimal, |word| Decimal::from_millionths(word), |value| value.millionths());
as_word!(Entity, |word| Entity(word as u32), |value| value.0.into());
as_word!(Name, |word| Name(word as u32), |value| value.0.into());
as_word!(Text, |word| Text(word), |value| value.0);
as_word!(List, |word| List { start: word as u32, len: (word >> 32) as u32 }, |value| {
    Word::from(value.start) | Word::from(value.len) << 32
});

macro_rules! optional_index {
    ($type:ident) => {
        impl $type {
            /// The default, which stands for nothing. Its word is 0.
            pub const NONE: Self = Self(0);

            /// The one at this place in its table.
            #[inline]
            pub const fn from_index(index: usize) -> Self {
                Self((index as u32).wrapping_add(1))
            }

            /// Its place in its table. For `NONE` this is past the end of any table.
            #[inline]
            pub const fn index(self) -> usize {
                self.0.wrapping_sub(1) as usize
            }

            /// Whether it is [`NONE`](Self::NONE).
            #[inline]
            pub const fn is_none(self) -> bool {
                self.0 == 0
            }
        }
    };
}

/// Something in the world, or none. Ids are never reused within a battle, and a lower id is older.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Entity(u32);
optional_index!(Entity);

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A name of some kind, as its place in [`Names`](super::Names), or none. Never saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(u32);
optional_index!(Name);

/// A list that lasts until the end of the current step or question.
/// Read it with [`Wave::items`](crate::Wave::items) or [`Eval::item`](crate::Eval::item).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct List {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl List {
    /// How many items it has.
    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// True for the default list too.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// Up to `count` items, leaving out the first `skip`.
    pub fn slice(self, skip: usize, count: usize) -> Self {
        let skip = skip.min(self.len());
        Self { start: self.start + skip as u32, len: count.min(self.len() - skip) as u32 }
    }

    #[inline]
    pub(crate) fn of(self, words: &[Word]) -> &[Word] {
        words
            .get(self.start as usize..self.start as usize + self.len())
            .unwrap_or_else(|| crate::hint::no_words())
    }
}

/// A text: one of the program's constants, or characters that last until the end of the current step.
/// Read it with [`Eval::string`](crate::Eval::string).
#[derive(Clone, Copy, Debug, Default)]
pub struct Text(Word);

impl Text {
    pub(crate) fn constant(index: usize) -> Self {
        Self(index as Word)
    }

    pub(crate) fn built(characters: List) -> Self {
        // Flipping the bits makes the word negative, which no constant is.
        Self(!characters.to_word())
    }

    /// The built characters, or else the constant's index.
    pub(crate) fn characters(self) -> Result<List, usize> {
        if self.0 < 0 { Ok(List::from_word(!self.0)) } else { Err(self.0 as usize) }
    }
}

pub(crate) fn string_of(words: &[Word]) -> String {
    words.iter().filter_map(|&word| char::from_u32(word as u32)).collect()
}

pub(crate) fn words_of(text: &str) -> impl Iterator<Item = Word> {
    text.chars().map(|character| u32::from(character).into())
}
