//! Whom an action is about. Most have one subject, which then needs no list.

use cardwave_runtime::{Entity, Field, Halt, List};

use super::{Build, Input};
use crate::mechanics::Wave;

/// A compiled input that is a list of entities.
pub(super) enum Subjects {
    One(Input<Entity>),
    Many(Input<List>),
}

/// What such an input gave.
#[derive(Clone, Copy)]
pub(super) enum Several {
    One(Entity),
    Many(List),
}

impl Subjects {
    pub(super) fn new(node: &mut Build<'_>, port: &str, unwired: Field) -> Self {
        node.single_or(port, unwired).map_or_else(|| Self::Many(node.entities_or(port, unwired)), Self::One)
    }

    #[inline(always)]
    pub(super) fn read(&self, wave: &mut Wave<'_>) -> Result<Several, Halt> {
        match self {
            Self::One(one) => wave.get(one).map(Several::One),
            Self::Many(many) => wave.get(many).map(Several::Many),
        }
    }
}

impl Several {
    #[inline(always)]
    pub(super) fn len(self) -> usize {
        match self {
            Self::One(one) => usize::from(!one.is_none()),
            Self::Many(list) => list.len(),
        }
    }

    #[inline(always)]
    pub(super) fn item(self, wave: &Wave<'_>, index: usize) -> Entity {
        match self {
            Self::One(one) => one,
            Self::Many(list) => wave.item(list, index),
        }
    }

    pub(super) fn listed(self, wave: &mut Wave<'_>) -> Result<List, Halt> {
        match self {
            Self::One(one) => wave.query(|eval| eval.list_of((!one.is_none()).then_some(one))),
            Self::Many(list) => Ok(list),
        }
    }
}

impl From<List> for Several {
    #[inline(always)]
    fn from(list: List) -> Self {
        Self::Many(list)
    }
}

/// Does something to each that is alive.
#[inline(always)]
pub(super) fn for_living(
    wave: &mut Wave<'_>,
    subjects: impl Into<Several>,
    mut each: impl FnMut(&mut Wave<'_>, Entity) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let subjects = subjects.into();
    for index in 0..subjects.len() {
        let entity = subjects.item(wave, index);
        if wave.world().thing(entity).alive {
            each(wave, entity)?;
        }
    }
    Ok(())
}
