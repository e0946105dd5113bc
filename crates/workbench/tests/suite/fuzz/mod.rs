//! Damaged copies of real files must be refused or must work, and never panic.
//!
//! The cases are seeded. `CARDWAVE_FUZZ=100` runs a hundred times as many.

mod collapse;
mod endurance;
mod mirror;
mod mutate;
mod parsers;
mod patches;
mod recordings;
mod targets;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use cardwave_battle::{Dice, Stream};
use rayon::prelude::*;

fn seeds(cases: u64) -> Range<u64> {
    0..cases * std::env::var("CARDWAVE_FUZZ").map_or(1, |factor| factor.parse().expect("a whole number"))
}

/// Gives `read` damaged texts, each with what goes with its original. It says whether it accepted one.
fn fuzz<T: Sync>(
    name: &str,
    cases: u64,
    corpus: &[(T, String)],
    read: impl Fn(&T, &str, &mut Dice) -> bool + Sync,
) {
    let outcome = |seed| {
        let mut dice = Dice::new(seed, Stream::Bots);
        let (context, text) = &corpus[dice.below(corpus.len())];
        let (_, other) = &corpus[dice.below(corpus.len())];
        let text = mutate::damage(text, other, &mut dice);
        catch_unwind(AssertUnwindSafe(|| read(context, &text, &mut dice))).map_err(|_| {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{name}-{seed}.txt"));
            std::fs::write(&path, text).expect("a file");
            path
        })
    };
    let outcomes: Vec<_> = seeds(cases).into_par_iter().map(outcome).collect();
    let panics: Vec<_> = outcomes.iter().filter_map(|it| it.as_ref().err()).collect();
    assert!(panics.is_empty(), "{} panicked, such as {:?}", panics.len(), &panics[..panics.len().min(5)]);
    let accepted = outcomes.iter().filter(|it| **it == Ok(true)).count();
    println!("{name}: {accepted} of {} accepted", outcomes.len());
    assert!(0 < accepted && accepted < outcomes.len(), "the damage is too light or too heavy");
}
