//! Finding and setting off the abilities that have a keyword.

use cardwave_runtime::{AsWord, Context, Entity, EntryPoint, Halt, Name};

use super::code::AbilityCode;
use super::legality;
use crate::rules::{Eval, Rulebook, Wave, grants};
use crate::state::{BattleState, args};

/// Keeps this question apart from those about stats, tags, suppression and protection.
const LEGALITY_QUESTION: u64 = 1 << 57;

/// Which abilities are meant, and the card to give their runs, or none for their own.
#[derive(Clone, Copy)]
pub(crate) struct Calling {
    pub(crate) keyword: Name,
    pub(crate) card: Entity,
}

impl Calling {
    fn context(self, state: &BattleState, host: Entity) -> Context {
        let own = state.context_of(host);
        let mut context = Context { card: if self.card.is_none() { own.card } else { self.card }, ..own };
        args::mark_as_set_off(&mut context);
        context
    }

    /// Each with the first entry that leads to it.
    fn abilities<'a>(
        self,
        state: &BattleState,
        tables: &'a Rulebook,
        host: Entity,
    ) -> impl Iterator<Item = (&'a AbilityCode, EntryPoint)> + Clone + use<'a> {
        tables.info(state.entity(host).graph).abilities.iter().filter_map(move |&ability| {
            let code = tables.ability(ability);
            code.keyword.filter(|(own, _)| *own == self.keyword).map(|(_, entry)| (code, entry))
        })
    }
}

/// A unit, its card and their statuses.
fn hosts(state: &BattleState, holder: Entity) -> impl Iterator<Item = Entity> {
    let other_half = state.card_of(holder).max(state.summon_of(holder));
    let parts = [holder, other_half].into_iter().filter(|part| !part.is_none());
    parts.flat_map(|part| std::iter::once(part).chain(state.statuses(part)))
}

/// Sets them off as if their event had come.
pub(crate) fn set_off(wave: &mut Wave<'_>, holder: Entity, calling: Calling) -> Result<(), Halt> {
    let open = wave.query(|eval| {
        let all = eval.list_of(hosts(eval.world(), holder));
        eval.filter(all, |eval, host| !grants::is_locked(eval, host))
    })?;
    for place in 0..open.len() {
        let host = wave.item(open, place);
        let entries = calling.abilities(wave.world(), wave.content(), host).map(|(_, entry)| entry);
        for (place, entry) in entries.clone().enumerate() {
            // One trigger may lead to several.
            if entries.clone().take(place).all(|earlier| earlier != entry) {
                wave.enter(entry, &calling.context(wave.world(), host));
            }
        }
    }
    Ok(())
}

pub(crate) fn has_any(eval: &mut Eval<'_>, holder: Entity, calling: Calling, must_be_legal: bool) -> bool {
    let state = eval.world();
    hosts(state, holder).any(|host| {
        let context = calling.context(state, host);
        eval.charge(1)
            && calling.abilities(state, eval.content(), host).any(|(code, entry)| {
                !grants::is_locked(eval, host) && (!must_be_legal || is_legal(eval, code, entry, &context))
            })
    })
}

/// One whose legality depends on itself is not.
fn is_legal(eval: &mut Eval<'_>, code: &AbilityCode, entry: EntryPoint, context: &Context) -> bool {
    let judge = |eval: &mut Eval<'_>| {
        eval.within_entry(entry, context, |eval| legality::could_trigger(eval, code, context.host))
    };
    let key = LEGALITY_QUESTION | context.host.to_word() as u64;
    eval.unless_asking(key, |eval| eval.reach_into(code.graph, code.inputs(), judge)) == Some(Some(true))
}
