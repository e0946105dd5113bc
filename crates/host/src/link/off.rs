//! A build without the link.

use cardwave_battle::{Battle, Content, LoadError};

use crate::journal::Journal;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tie {}

impl Tie {
    pub(crate) fn is_open(&self) -> bool {
        false
    }

    pub(crate) fn edited(content: &Content) -> Content {
        content.clone()
    }

    pub(crate) fn begin(&mut self, _: &Battle, _: &Journal) {}

    pub(crate) fn follow(&mut self, _: &Battle, _: &Journal) {}

    pub(crate) fn allowance(&self, _: &Journal) -> u64 {
        u64::MAX
    }

    pub(crate) fn take_edit(&self) -> Option<Content> {
        None
    }

    pub(crate) fn report(_: Result<(), LoadError>) {}
}
