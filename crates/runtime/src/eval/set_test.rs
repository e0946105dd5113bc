//! Tests on a whole set of picks, such as "total cost 5 or less".

use super::{Eval, Input};
use crate::catalog::NodeDecl;
use crate::compile::{Build, Output};
use crate::value::{AsWord, List, Type, Word, stored};
use crate::wave::entry_of;
use crate::world::World;

/// Which sets of options may be picked. Its inputs read the picks from the node's own result.
///
/// The player picks one at a time, and is offered only what can still be made into a set that passes.
pub struct SetTest<W: World> {
    picks: Output<List>,
    test: Input<W, bool>,
    enough: Input<W, bool>,
}

/// What a player may do after some picks.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NextPicks {
    /// Any one of these may be added.
    pub options: List,
    /// Whether the picks will do as they are.
    pub can_stop: bool,
}

#[derive(Default)]
struct Search {
    /// The picks, followed by the options being tried.
    set: Vec<Word>,
    /// The place among the options of each that is being tried.
    places: Vec<usize>,
    view: Vec<Word>,
}

impl NodeDecl {
    /// Adds the inputs `test` and `enough`, for a [`SetTest`].
    pub fn set_test(self) -> Self {
        self.input(
            "test",
            Type::Bool,
            "Must hold after each pick, as in \"total cost 5 or less\". Work it \
             out from this node's own picks.",
        )
        .default(true)
        .advanced()
        .input("enough", Type::Bool, "Must hold once all are picked, as in \"total level 8 or more\".")
        .default(true)
        .advanced()
    }
}

impl<W: World> SetTest<W> {
    /// Compiles the inputs that [`NodeDecl::set_test`] declared. `picks` names the node's list result.
    pub fn new(node: &mut Build<'_, W>, picks: &str) -> Self {
        Self { picks: node.result(picks), test: node.input("test"), enough: node.input("enough") }
    }

    /// One that every set passes, for a node that declares no test.
    pub fn allowing_all(node: &mut Build<'_, W>, picks: &str) -> Self {
        Self { picks: node.result(picks), test: Input::constant(true), enough: Input::constant(true) }
    }

    /// The picks that are being tried, for an input that is given to [`and_enough`](Self::and_enough).
    pub fn picks(&self) -> Input<W, List> {
        Input::of_result(self.picks)
    }

    /// Adds something else that must hold once all are picked.
    pub fn and_enough(self, enough: Input<W, bool>) -> Self {
        Self { enough: self.enough.and(enough), ..self }
    }

    /// Whether every set passes, so that all can be picked at once.
    pub fn allows_all(&self) -> bool {
        self.test.as_constant() == Some(true) && self.enough.as_constant() == Some(true)
    }

    /// Whether a set of `fewest` to `most` of the options passes. They must all differ.
    pub fn can_pass(&self, eval: &mut Eval<'_, W>, options: List, fewest: usize, most: usize) -> bool {
        eval.reusing(|eval, search: &mut Search| {
            search.set.clear();
            self.can_complete(eval, search, options, fewest, most)
        })
    }

    /// What may follow `picked`, on the way to such a set.
    pub fn next_picks(
        &self,
        eval: &mut Eval<'_, W>,
        options: List,
        picked: List,
        fewest: usize,
        most: usize,
    ) -> NextPicks {
        eval.reusing(|eval, search: &mut Search| {
            search.set.clear();
            search.set.extend_from_slice(eval.words(picked));
            let can_stop = picked.len() >= fewest && self.holds(eval, search, &self.enough);
            let options = eval.filter(options, |eval, option: Word| {
                search.set.truncate(picked.len());
                if picked.len() >= most || search.set.contains(&option) {
                    return false;
                }
                search.set.push(option);
                self.holds(eval, search, &self.test) && self.can_complete(eval, search, options, fewest, most)
            });
            NextPicks { options, can_stop }
        })
    }

    /// Tries, depth first, every way of adding options to the search's set.
    fn can_complete(
        &self,
        eval: &mut Eval<'_, W>,
        search: &mut Search,
        options: List,
        fewest: usize,
        most: usize,
    ) -> bool {
        let passes = |eval: &mut Eval<'_, W>, search: &mut Search| {
            search.set.len() >= fewest && self.holds(eval, search, &self.enough)
        };
        if passes(eval, search) {
            return true;
        }
        search.places.clear();
        let mut next = 0;
        while eval.charge(1 + search.set.len() as u64) {
            let left = options.len() - next;
            if left == 0 || search.set.len() >= most || search.set.len() + left < fewest {
                let Some(last) = search.places.pop() else { break };
                search.set.pop();
                next = last + 1;
                continue;
            }
            let option = eval.item(options, next);
            if !search.set.contains(&option) {
                search.set.push(option);
                if !self.holds(eval, search, &self.test) {
                    search.set.pop();
                } else if passes(eval, search) {
                    return true;
                } else {
                    search.places.push(next);
                }
            }
            next += 1;
        }
        false
    }

    /// Computes an input as if the node had picked the search's set.
    fn holds(&self, eval: &mut Eval<'_, W>, search: &mut Search, input: &Input<W, bool>) -> bool {
        if let Some(holds) = input.as_constant() {
            return holds;
        }
        let Search { set, view, .. } = search;
        eval.copy_view(view);
        let slot = self.picks.slot.index as usize;
        let Some(&old) = view.get(slot) else { return false };
        view[slot] = stored::write(view, 0, old, set);

        let built = eval.scratch.words.len();
        let holds = eval.charge(view.len() as u64) && eval.with_view(view).get(input);
        eval.scratch.words.truncate(built);
        holds
    }
}

impl<W: World> Eval<'_, W> {
    /// Computes something as if a node of this run had this whole number as its result.
    pub fn supposing<T>(
        &mut self,
        result: Output<i64>,
        value: i64,
        compute: impl FnOnce(&mut Eval<'_, W>) -> T,
    ) -> T {
        self.reusing(|eval, view: &mut Vec<Word>| {
            eval.copy_view(view);
            eval.charge(view.len() as u64);
            if let Some(word) = view.get_mut(result.slot.index as usize) {
                *word = value.to_word();
            }
            compute(&mut eval.with_view(view))
        })
    }

    fn copy_view(&self, copy: &mut Vec<Word>) {
        self.view.clone_into(copy);
        // Before a run has begun, its view is only a header.
        let entry = copy.first().and_then(|&first| self.program.entries.get(entry_of(first).0 as usize));
        if let Some(entry) = entry {
            let template = &self.program.graph(entry.origin.graph).template;
            copy.extend_from_slice(template.get(copy.len()..).unwrap_or_default());
        }
    }
}
