//! Finding and setting off the abilities that have a keyword.

use cardwave_runtime::{AsWord, Context, Entity, EntryPoint, GraphId, Halt, Name};

use super::code::AbilityCode;
use super::legality;
use crate::definition::DefinitionKind;
use crate::rules::{Eval, Rulebook, Wave, grants};
use crate::state::{BattleState, args};

/// Keeps this question apart from those about stats, tags, suppression and protection.
const LEGALITY_QUESTION: u64 = 1 << 57;

/// Which abilities are meant, and how they are to run.
#[derive(Clone, Copy)]
pub(crate) struct Calling {
    pub(crate) keyword: Name,
    /// The card to give their runs, or none for their own.
    pub(crate) card: Entity,
    /// The unit or card that runs them as its own, or none.
    pub(crate) user: Entity,
    pub(crate) is_unasked: bool,
}

/// A graph whose abilities may be meant.
#[derive(Clone, Copy)]
struct ListedGraph {
    graph: GraphId,
    /// Who is to run it.
    host: Entity,
    is_suppressed: bool,
}

impl Calling {
    fn context(self, state: &BattleState, host: Entity) -> Context {
        let own = state.context_of(host);
        let mut context = Context { card: if self.card.is_none() { own.card } else { self.card }, ..own };
        args::mark_as_set_off(&mut context, self.is_unasked);
        context
    }

    /// Each with the first entry that leads to it.
    fn abilities(
        self,
        tables: &Rulebook,
        listed: ListedGraph,
    ) -> impl Iterator<Item = (&AbilityCode, EntryPoint)> + Clone {
        tables.info(listed.graph).abilities.iter().filter_map(move |&ability| {
            let code = tables.ability(ability);
            let own = code.keyword.filter(|own| own.word == self.keyword)?;
            (own.is_always_on || !listed.is_suppressed).then_some((code, own.entry))
        })
    }

    /// Those of a unit, its card and their statuses.
    fn list_graphs(self, eval: &mut Eval<'_>, holder: Entity, graphs: &mut Vec<ListedGraph>) {
        let state = eval.world();
        let tables = eval.content();
        graphs.clear();
        let other_half = state.card_of(holder).max(state.summon_of(holder));
        let parts = [holder, other_half].into_iter().filter(|part| !part.is_none());
        // A card lends what is printed on it, whatever has become of it or its unit.
        let is_lent = !self.user.is_none() && state.entity(holder).kind == DefinitionKind::Card;
        for host in parts.flat_map(|part| std::iter::once(part).chain(state.statuses(part))) {
            let is_printed = is_lent && [holder, other_half].contains(&host);
            if eval.charge(1) {
                graphs.push(ListedGraph {
                    graph: state.entity(host).graph,
                    host: if self.user.is_none() { host } else { self.user },
                    is_suppressed: !is_printed && grants::is_locked(eval, host),
                });
            }
        }
        // A card that has no unit now still has that unit's abilities to lend.
        if is_lent && other_half.is_none() {
            let graph = tables.other_half(state.entity(holder).graph);
            graphs.push(ListedGraph { graph, host: self.user, is_suppressed: false });
        }
    }
}

/// Sets them off as if their event had come.
pub(crate) fn set_off(wave: &mut Wave<'_>, holder: Entity, calling: Calling) -> Result<(), Halt> {
    wave.reusing(|wave, graphs: &mut Vec<ListedGraph>| {
        wave.query(|eval| calling.list_graphs(eval, holder, graphs))?;
        for &listed in graphs.iter() {
            let entries = calling.abilities(wave.content(), listed).map(|(_, entry)| entry);
            for (place, entry) in entries.clone().enumerate() {
                // One trigger may lead to several.
                if entries.clone().take(place).all(|earlier| earlier != entry) {
                    wave.enter(entry, &calling.context(wave.world(), listed.host));
                }
            }
        }
        Ok(())
    })
}

pub(crate) fn has_any(eval: &mut Eval<'_>, holder: Entity, calling: Calling, must_be_legal: bool) -> bool {
    eval.reusing(|eval, graphs: &mut Vec<ListedGraph>| {
        calling.list_graphs(eval, holder, graphs);
        graphs.iter().any(|&listed| {
            let context = calling.context(eval.world(), listed.host);
            let mut abilities = calling.abilities(eval.content(), listed);
            abilities.any(|(code, entry)| !must_be_legal || is_legal(eval, code, entry, &context))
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
