//! What a game is told, as Rust types and so as JSON. Fields and variants may be added, and none may change.

/// Declares shapes, with what they all derive.
macro_rules! shapes {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[non_exhaustive]
        $item
    )*};
}

mod events;
mod inputs;
mod state;
mod words;

pub use events::*;
pub use inputs::*;
pub use state::*;
pub use words::*;

use cardwave_runtime::AsWord;

/// A unit, card, status, relic or potion of one battle. 0 is none.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct EntityId(pub u32);

impl EntityId {
    pub const NONE: Self = Self(0);

    pub fn is_none(&self) -> bool {
        *self == Self::NONE
    }

    /// As `cardwave-battle` takes it.
    pub fn entity(self) -> cardwave_battle::Entity {
        AsWord::from_word(self.0.into())
    }

    pub(crate) fn optional(self) -> Option<cardwave_battle::Entity> {
        (!self.is_none()).then(|| self.entity())
    }
}

impl From<cardwave_battle::Entity> for EntityId {
    fn from(entity: cardwave_battle::Entity) -> Self {
        Self(entity.to_word() as u32)
    }
}

/// Any shape as a JSON tree, whose keys are in alphabetical order.
pub fn to_json(shape: &impl serde::Serialize) -> serde_json::Value {
    // No shape has a map whose keys are not texts, which is all that could fail.
    serde_json::to_value(shape).unwrap_or_default()
}
