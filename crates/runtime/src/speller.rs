//! Narrows many names down to the few that a misspelling could be meant for.
//!
//! Comparing each unknown name with every known one is quadratic in a project where many are unknown.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::problem::{LISTED, LONGEST_TYPO, plain};

/// Up to this many names are simply all compared.
const FEW: usize = 100;
/// Names taken from each side of where the unknown one would stand in a sorted list.
const NEIGHBOURS: usize = 3;
/// Names taken for each way of dropping a letter.
const MOST_ALIKE: usize = 16;

/// A list of names, indexed by their spelling.
#[derive(Clone, Debug, Default)]
pub struct Speller {
    names: Vec<String>,
    /// Each of these is sorted, and pairs a key with a place in `names`.
    by_variant: Vec<(u64, usize)>,
    by_start: Vec<(String, usize)>,
    by_end: Vec<(String, usize)>,
}

impl Speller {
    /// Indexes the names, if there are enough for that to pay.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut speller = Self { names: names.into_iter().map(str::to_owned).collect(), ..Self::default() };
        if speller.names.len() <= FEW {
            return speller;
        }
        for (place, name) in speller.names.iter().enumerate() {
            let name = plain(name);
            speller.by_variant.extend(variants(&name).into_iter().map(|variant| (variant, place)));
            speller.by_end.push((reversed(&name), place));
            speller.by_start.push((name, place));
        }
        speller.by_variant.sort_unstable();
        speller.by_variant.dedup();
        speller.by_start.sort_unstable();
        speller.by_end.sort_unstable();
        speller
    }

    /// The names worth handing to [`suggest`](crate::suggest), in their own order: those one typo away,
    /// those that start or end most alike, and the first few, for it to list.
    pub fn candidates(&self, unknown: &str) -> Vec<&str> {
        if self.names.len() <= FEW {
            return self.names.iter().map(String::as_str).collect();
        }
        let unknown = plain(unknown);
        // One more than is listed, so that `suggest` can tell that there are others.
        let mut places: Vec<_> = (0..=LISTED).collect();
        for variant in variants(&unknown) {
            let first = self.by_variant.partition_point(|entry| entry.0 < variant);
            let alike = self.by_variant[first..].iter().take_while(|entry| entry.0 == variant);
            places.extend(alike.take(MOST_ALIKE).map(|entry| entry.1));
        }
        places.extend(neighbours(&self.by_start, &unknown));
        places.extend(neighbours(&self.by_end, &reversed(&unknown)));
        places.sort_unstable();
        places.dedup();
        places.into_iter().map(|place| self.names[place].as_str()).collect()
    }
}

/// Hashes of the name, whole and without each letter in turn. Two names share one if a letter
/// was added, dropped, changed or swapped with the next.
fn variants(name: &str) -> Vec<u64> {
    if name.len() > LONGEST_TYPO {
        return Vec::new();
    }
    let mut variants = vec![hash(name)];
    let mut shorter = String::new();
    for (at, letter) in name.char_indices() {
        shorter.clear();
        shorter.push_str(&name[..at]);
        shorter.push_str(&name[at + letter.len_utf8()..]);
        variants.push(hash(&shorter));
    }
    variants
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

fn reversed(name: &str) -> String {
    name.chars().rev().collect()
}

fn neighbours<'a>(sorted: &'a [(String, usize)], key: &str) -> impl Iterator<Item = usize> + use<'a> {
    let place = sorted.partition_point(|entry| entry.0.as_str() < key);
    sorted[place.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS).map(|entry| entry.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suggest;

    #[test]
    fn a_typo_among_thousands_of_names_is_found_from_a_few_candidates() {
        let mut names: Vec<_> = (0..3_000).map(|number| format!("card_{number}")).collect();
        names.extend(["fire_ball", "火球術"].map(str::to_owned));
        let speller = Speller::new(names.iter().map(String::as_str));
        for (typo, meant) in [
            ("crad_2417", "card_2417"),
            ("ard_2417", "card_2417"),
            ("carrd_2417", "card_2417"),
            ("xard_2417", "card_2417"),
            ("FireBall", "fire_ball"),
            ("fire_bowls", "fire_ball"),
            ("big_fire_ball", "fire_ball"),
            ("水球術", "火球術"),
        ] {
            let candidates = speller.candidates(typo);
            assert!(candidates.len() < 100, "{typo}");
            assert_eq!(suggest(typo, candidates), Some(format!("did you mean {meant:?}?")));
        }
        let all = names.iter().map(String::as_str);
        assert_eq!(suggest("zzz", speller.candidates("zzz")), suggest("zzz", all));
    }
}
