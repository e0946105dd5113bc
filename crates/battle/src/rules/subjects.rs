//! The entities that an action is about. Most have one, which then needs no list.

use cardwave_runtime::{Entity, Halt, List};

use super::Wave;

/// One entity, or a list of them.
#[derive(Clone, Copy)]
pub(crate) enum Entities {
    One(Entity),
    Many(List),
}

impl Entities {
    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        match self {
            Self::One(one) => usize::from(!one.is_none()),
            Self::Many(list) => list.len(),
        }
    }

    #[inline(always)]
    pub(crate) fn item(self, wave: &Wave<'_>, index: usize) -> Entity {
        match self {
            Self::One(one) => one,
            Self::Many(list) => wave.item(list, index),
        }
    }

    pub(crate) fn listed(self, wave: &mut Wave<'_>) -> Result<List, Halt> {
        match self {
            Self::One(one) => wave.query(|eval| eval.list_of((!one.is_none()).then_some(one))),
            Self::Many(list) => Ok(list),
        }
    }
}

impl From<List> for Entities {
    #[inline(always)]
    fn from(list: List) -> Self {
        Self::Many(list)
    }
}

/// Does something to each that is alive.
#[inline(always)]
pub(crate) fn for_living(
    wave: &mut Wave<'_>,
    subjects: impl Into<Entities>,
    mut each: impl FnMut(&mut Wave<'_>, Entity) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let subjects = subjects.into();
    for index in 0..subjects.len() {
        let entity = subjects.item(wave, index);
        if wave.world().entity(entity).alive {
            each(wave, entity)?;
        }
    }
    Ok(())
}
