//! English grammar. Words in progress carry marks for what is settled later: singular or plural, and name or pronoun.

const NUMBER: char = '\u{1}';
const DIVIDER: char = '\u{2}';
const NUMBER_END: char = '\u{3}';
const MENTION: char = '\u{4}';
const MENTION_END: char = '\u{5}';
/// Stands for the item that a condition is asked of.
pub(super) const ITEM: char = '\u{6}';
/// Follows an owner.
pub(super) const POSSESSIVE: char = '\u{7}';

/// What stands where a rough draft has no words.
pub const GAP: &str = "…";

pub(super) fn by_number(one: &str, many: &str) -> String {
    format!("{NUMBER}{one}{DIVIDER}{many}{NUMBER_END}")
}

/// Whether the words name a kind of thing, such as "enem(y|ies)".
pub(super) fn is_kind(words: &str) -> bool {
    words.contains(NUMBER)
}

pub(super) fn inflected(mut words: &str, is_plural: bool) -> String {
    let mut done = String::new();
    while let Some((before, rest)) = words.split_once(NUMBER)
        && let Some((forms, after)) = rest.split_once(NUMBER_END)
        && let Some((one, many)) = forms.split_once(DIVIDER)
    {
        done += before;
        done += if is_plural { many } else { one };
        words = after;
    }
    done + words
}

pub(super) fn article(noun: &str) -> &'static str {
    let noun = noun.to_lowercase();
    let sounds_like_you = ["uni", "use", "eu", "one"].iter().any(|start| noun.starts_with(start));
    if noun.starts_with(['a', 'e', 'i', 'o', 'u']) && !sounds_like_you { "an" } else { "a" }
}

/// "An enemy", or "another unit".
pub(super) fn indefinite(noun: &str) -> String {
    if noun.starts_with("other ") { format!("an{noun}") } else { format!("{} {noun}", article(noun)) }
}

/// "a, b and c".
pub(super) fn listed(items: &[String], last_link: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {last_link} {last}", most.join(", ")),
    }
}

/// A figure, one of the card's numbers, or X.
pub(super) fn is_figure(words: &str) -> bool {
    let size = words.strip_prefix('-').unwrap_or(words);
    let is_named =
        size.strip_prefix('{').and_then(|it| it.strip_suffix('}')).is_some_and(|it| !it.contains([':', ' ']));
    size == "X" || is_named || (!size.is_empty() && size.chars().all(|it| it.is_ascii_digit() || it == '.'))
}

/// How a mention reads when it is not the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mention {
    /// Something that can be named again, such as "the enemy".
    Topic,
    /// Something that was picked. Naming it again would read as a second pick.
    Pick { is_plural: bool, may_be_first: bool },
}

impl Mention {
    const ALL: [Self; 5] = [
        Self::Topic,
        Self::Pick { is_plural: false, may_be_first: false },
        Self::Pick { is_plural: false, may_be_first: true },
        Self::Pick { is_plural: true, may_be_first: false },
        Self::Pick { is_plural: true, may_be_first: true },
    ];

    /// Mentions with one key are of one thing.
    pub(super) fn of(self, key: &str, words: &str) -> String {
        let code = Self::ALL.iter().position(|&it| it == self).unwrap_or(0);
        format!("{MENTION}{code}{}{DIVIDER}{words}{MENTION_END}", Self::plain_key(key))
    }

    fn plain_key(key: &str) -> String {
        key.replace(char::is_control, "")
    }

    /// That which the words begin with, if any.
    pub(super) fn leading(words: &str) -> Option<Self> {
        Self::ALL.get(words.strip_prefix(MENTION)?.chars().next()?.to_digit(10)? as usize).copied()
    }

    pub(super) fn is_made(key: &str, words: &str) -> bool {
        words.contains(&format!("{}{DIVIDER}", Self::plain_key(key)))
    }
}

#[derive(Default)]
struct Mentions<'a> {
    seen: Vec<&'a str>,
    /// A pronoun would be unclear, or a pick comes too late to be read as one.
    is_muddled: bool,
}

impl<'a> Mentions<'a> {
    /// Up to the end of the mention that `words` are inside.
    fn resolve(&mut self, words: &mut &'a str) -> String {
        let mut done = String::new();
        while let Some(at) = words.find([MENTION, MENTION_END]) {
            done += &words[..at];
            let sort = Mention::leading(&words[at..]);
            *words = &words[at + 1..];
            let Some((sort, (key, rest))) = sort.zip(words.get(1..).and_then(|it| it.split_once(DIVIDER)))
            else {
                return done;
            };
            *words = rest;
            let known = self.seen.len();
            let is_latest = self.seen.last() == Some(&key);
            let is_first = !self.seen.contains(&key);
            let full = self.resolve(words);
            if is_latest {
                self.seen.truncate(known);
            }
            self.seen.push(key);
            match sort {
                Mention::Pick { is_plural: true, .. } if is_latest => done += "them",
                _ if is_latest => done += "it",
                Mention::Topic => done += &full,
                Mention::Pick { may_be_first, .. } => {
                    self.is_muddled |= !(is_first && may_be_first);
                    done += &full;
                }
            }
        }
        done + std::mem::take(words)
    }
}

/// Settles every mark. False if a player could not follow the result.
pub(super) fn settled(words: &str, noun_for_this: &str) -> (String, bool) {
    let singular = inflected(words, false);
    let mut mentions = Mentions::default();
    let resolved = mentions.resolve(&mut singular.as_str());
    let mut text = String::new();
    for piece in resolved.split_inclusive(POSSESSIVE) {
        let Some(owner) = piece.strip_suffix(POSSESSIVE) else {
            text += piece;
            continue;
        };
        let (before, last) = owner.split_at(owner.rfind(' ').map_or(0, |space| space + 1));
        text += before;
        text += &match last {
            "you" => "your".to_owned(),
            "it" => "its".to_owned(),
            "them" => "their".to_owned(),
            "this" => format!("this {noun_for_this}'s"),
            _ if last.ends_with('s') => format!("{last}'"),
            _ => format!("{last}'s"),
        };
    }
    let is_clear = !mentions.is_muddled && !text.contains(ITEM);
    (text.replace("it's ", "its ").replace(ITEM, "it"), is_clear)
}

/// With capitals and a full stop.
pub(super) fn as_sentences(words: &str) -> String {
    let capitalised = |sentence: &str| {
        let mut letters = sentence.chars();
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    let sentences = words.trim_end_matches('.').split(". ").filter(|it| !it.is_empty());
    Vec::from_iter(sentences.map(|sentence| capitalised(sentence) + ".")).join(" ")
}

/// A condition on the item as a clause about it: "whose cost is 2", "that can be upgraded".
pub(super) fn relative_clause(condition: &str) -> Option<String> {
    let rest = condition.strip_prefix(ITEM)?;
    let clause = if let Some(owned) = rest.strip_prefix(POSSESSIVE) {
        format!("whose{owned}")
    } else if let Some(rest) = rest.strip_prefix(" is ") {
        format!("that {} {rest}", by_number("is", "are"))
    } else {
        format!("that{rest}")
    };
    Some(
        clause
            .replace(&format!("{ITEM}{POSSESSIVE}"), &by_number("its", "their"))
            .replace(ITEM, &by_number("it", "them")),
    )
}

/// `None` unless the condition is a single statement.
pub(super) fn negated(condition: &str) -> Option<String> {
    const OPPOSITES: [(&str, &str); 5] = [
        (" is not ", " is "),
        ("there is a ", "there is no "),
        (" is ", " is not "),
        (" are ", " are not "),
        (" can ", " cannot "),
    ];
    if condition.contains(" and ") || condition.contains(" or ") {
        return None;
    }
    let (words, opposite) = OPPOSITES.iter().find(|(words, _)| condition.contains(words))?;
    Some(condition.replacen(words, opposite, 1))
}

fn is_compound(clause: &str) -> bool {
    [", ", ". ", ": "].iter().any(|sign| clause.contains(sign))
}

/// As one clause, which can follow a condition. `None` if a reader could not tell how far that condition reaches.
pub(super) fn as_one(clauses: &[String]) -> Option<String> {
    match clauses {
        [only] => (!only.contains(". ")).then(|| only.clone()),
        _ => {
            (clauses.len() <= 4 && !clauses.iter().any(|it| is_compound(it))).then(|| listed(clauses, "and"))
        }
    }
}

pub(super) fn is_simple(clause: &str) -> bool {
    !is_compound(clause)
        && !clause.contains(" and ")
        && !clause.ends_with(" times")
        && !clause.ends_with(" twice")
}

/// Says a repeated clause once, and gives neighbours one verb, as in "gain 2 Strength and 1 Ward".
pub(super) fn merged(clauses: Vec<String>) -> Vec<String> {
    let mut done: Vec<String> = Vec::new();
    for run in clauses.chunk_by(|a, b| a == b && is_simple(a)) {
        let clause = match run.len() {
            1 => run[0].clone(),
            2 => format!("{} twice", run[0]),
            times => format!("{} {times} times", run[0]),
        };
        match (done.last_mut(), verb_and_amount(&clause)) {
            (Some(last), Some((verb, amount))) if verb_and_amount(last).is_some_and(|it| it.0 == verb) => {
                *last += &format!(" and {amount}");
            }
            _ => done.push(clause),
        }
    }
    done
}

fn verb_and_amount(clause: &str) -> Option<(&str, &str)> {
    let (verb, amount) = clause.split_once(' ')?;
    let (figure, noun) = amount.split_once(' ')?;
    (["gain", "apply"].contains(&verb) && is_figure(figure) && !noun.contains(' ')).then_some((verb, amount))
}

/// Joins "they have a" and "they have b". False if the two are not like that.
pub(super) fn adds_to_what_it_has(sentence: &mut String, next: &str) -> bool {
    let Some((subject, object)) = next.split_once(" have ").filter(|_| !is_compound(next)) else {
        return false;
    };
    let is_alike = !is_compound(sentence) && sentence.starts_with(&format!("{subject} have "));
    if is_alike {
        *sentence += &format!(" and {object}");
    }
    is_alike
}
