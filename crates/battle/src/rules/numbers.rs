//! A card's named numbers, in the form that play reads.

use cardwave_runtime::{Context, Entity, Name};

use super::{Eval, Input};
use crate::definition::{Number, Role};

pub(crate) struct NumberCode {
    pub(crate) name: Name,
    pub(crate) role: Role,
    pub(crate) number: Number,
    pub(crate) formula: Option<Input<i64>>,
}

impl NumberCode {
    /// The base and what each upgrade adds, unless a formula decides.
    pub(crate) fn printed(&self) -> Option<(i64, i64)> {
        self.formula.is_none().then_some((self.number.base, self.number.upgrade))
    }

    /// The figure for one copy of the card, or for the unit whose move has it, before any modifier.
    #[inline]
    pub(crate) fn value(&self, eval: &mut Eval<'_>, card: Entity) -> i64 {
        let data = eval.world().entity(card);
        let base = self.number.at(data.upgrades());
        let Some(formula) = &self.formula else { return base };
        eval.within(
            &Context {
                host: card,
                source: eval.world().unit_of(card),
                card,
                args: [base, 0, 0, 0, 0],
                ..Context::default()
            },
            |eval| eval.get(formula),
        )
    }
}
