//! Damages text a token at a time, so that much of it still parses and gets further in.

use cardwave_battle::Dice;

const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "-1",
    "40",
    "1000",
    "65536",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "0.0000001",
    "1e308",
];
const ODDITIES: [&str; 16] =
    ["(", ")", "[", "]", "{", "\"", "\\", ",", ":", "@", "\n", "\0", "\u{feff}", "é", "札", "/*"];

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Number,
    Word,
    Other,
}

fn sort_of(token: &str) -> Sort {
    match token.chars().next() {
        Some('0'..='9') => Sort::Number,
        Some(first) if first.is_alphabetic() => Sort::Word,
        _ => Sort::Other,
    }
}

fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let word = text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len());
        let (token, rest) = text.split_at(word.max(first.len_utf8()));
        tokens.push(token);
        text = rest;
    }
    tokens
}

fn any_of(sort: Sort, tokens: &[&str], dice: &mut Dice) -> usize {
    let places: Vec<_> = (0..tokens.len()).filter(|&place| sort_of(tokens[place]) == sort).collect();
    places.get(dice.below(places.len().max(1))).copied().unwrap_or(0)
}

/// Makes one to three changes, some with pieces of `other`.
pub fn damage(text: &str, other: &str, dice: &mut Dice) -> String {
    (0..=dice.below(3))
        .fold(text.to_owned(), |text, _| damage_once(&format!("{text} "), &format!("{other} "), dice))
}

fn damage_once(text: &str, other: &str, dice: &mut Dice) -> String {
    let by_lines = dice.below(4) == 0;
    let [mut pieces, spare] =
        [text, other].map(|text| if by_lines { text.split_inclusive('\n').collect() } else { tokens(text) });
    let here = dice.below(pieces.len());
    let there = dice.below(pieces.len());
    let number = any_of(Sort::Number, &pieces, dice);
    let word = any_of(Sort::Word, &pieces, dice);
    match dice.below(if by_lines { 4 } else { 20 }) {
        0 => _ = pieces.remove(here),
        1 => pieces.insert(here, pieces[here]),
        2 => pieces.swap(here, there),
        3 => pieces.insert(here, spare[dice.below(spare.len())]),
        4 => pieces.insert(here, ODDITIES[dice.below(ODDITIES.len())]),
        5 => pieces.truncate(here),
        6 => {
            _ = pieces
                .splice(here..here, pieces[here..].iter().take(2).copied().collect::<Vec<_>>().repeat(3_000))
        }
        7..=8 => pieces[word] = pieces[any_of(Sort::Word, &pieces, dice)],
        9..=10 => pieces[word] = spare[any_of(Sort::Word, &spare, dice)],
        11..=13 => pieces[number] = pieces[any_of(Sort::Number, &pieces, dice)],
        _ => pieces[number] = NUMBERS[dice.below(NUMBERS.len())],
    }
    pieces.concat()
}
