//! The language that phrases are written in. docs/text.md describes it.

use cardwave_runtime::NodeDecl;

/// A catalogue could have any text here, and brackets nest.
const LONGEST: usize = 400;

pub(super) struct Phrase<'a> {
    /// What it words: an output, an input, or a part that other phrases use. Empty for the node itself.
    port: &'a str,
    pub(super) guards: Vec<Guard<'a>>,
    /// `*`: whatever else is wired or set makes no difference to a player.
    pub(super) ignores_the_rest: bool,
    /// `^list`: if that input is given, the node picks something from it, which the draft must then mention.
    pub(super) picks_from: Option<&'a str>,
    pub(super) words: &'a str,
}

/// `port=a|b`, `port!=a`, or `port=a*` for anything that begins so.
pub(super) struct Guard<'a> {
    pub(super) port: &'a str,
    values: &'a str,
    is_negated: bool,
}

impl Guard<'_> {
    pub(super) fn takes_anything(&self) -> bool {
        self.values == "*"
    }

    pub(super) fn admits(&self, value: &str) -> bool {
        let fits =
            |wanted: &str| wanted.strip_suffix('*').map_or(wanted == value, |start| value.starts_with(start));
        self.values.split('|').any(fits) != self.is_negated
    }
}

impl<'a> Phrase<'a> {
    /// Those that a node has for a port, in order.
    pub(super) fn all(decl: &'a NodeDecl, port: &'a str) -> impl Iterator<Item = Self> {
        let likely = decl.phrases.iter().filter(move |text| text.len() <= LONGEST && text.starts_with(port));
        likely.map(|text| Self::new(text)).filter(move |phrase| phrase.port == port)
    }

    fn new(text: &'a str) -> Self {
        let (head, words) =
            text.strip_prefix("->").map(|words| ("", words)).or(text.split_once(" ->")).unwrap_or(("", text));
        let mut phrase = Self {
            port: "",
            guards: Vec::new(),
            ignores_the_rest: false,
            picks_from: None,
            words: words.trim_start(),
        };
        for word in head.split_whitespace() {
            if let Some((port, values)) = word.split_once('=') {
                phrase.guards.push(Guard {
                    port: port.trim_end_matches('!'),
                    values,
                    is_negated: port.ends_with('!'),
                });
            } else if let Some(input) = word.strip_prefix('^') {
                phrase.picks_from = Some(input);
            } else if word == "*" {
                phrase.ignores_the_rest = true;
            } else {
                phrase.port = word;
            }
        }
        phrase
    }

    /// Whether it has a slot or a guard for an exit, whether or not that came to anything.
    pub(super) fn speaks_of(&self, exit: &str) -> bool {
        let family = exit.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let slots = [format!("{{{exit}}}"), format!("{{{exit}:"), format!("{{{family}*")];
        slots.iter().any(|slot| self.words.contains(slot))
            || self.guards.iter().any(|guard| guard.port == exit)
    }
}

pub(super) enum Part<'a> {
    Words(&'a str),
    /// `{port}` or `{port:format}`.
    Slot {
        port: &'a str,
        format: &'a str,
    },
    /// `[…]`, which is left out if a slot in it has nothing to say.
    Optional(&'a str),
    /// `<{amount} damage>`, which can become "damage equal to your block".
    Measure(&'a str),
    /// `«the enemy»`, which becomes "it" when it comes again.
    Topic(&'a str),
    /// `enem(y|ies)` or `card(s)`, by how many are meant.
    Number {
        one: &'a str,
        many: &'a str,
    },
    /// `(has/have)`, by the slot before.
    Verb {
        third_person: &'a str,
        other: &'a str,
    },
    /// `§`: the item that a condition is asked of.
    Item,
}

/// The outermost parts of some words.
pub(super) fn parts(mut words: &str) -> impl Iterator<Item = Part<'_>> {
    std::iter::from_fn(move || {
        let first = words.chars().next()?;
        let after = &words[first.len_utf8()..];
        let closer =
            [('{', '}'), ('[', ']'), ('<', '>'), ('«', '»'), ('(', ')')].into_iter().find(|it| it.0 == first);
        let enclosed = closer.and_then(|(_, closer)| after.split_once(closer));
        let (part, rest) = match (first, enclosed) {
            ('§', _) => (Part::Item, after),
            ('{', Some((slot, rest))) => {
                let (port, format) = slot.split_once(':').unwrap_or((slot, ""));
                (Part::Slot { port, format }, rest)
            }
            ('[', Some((inner, rest))) => (Part::Optional(inner), rest),
            ('<', Some((inner, rest))) => (Part::Measure(inner), rest),
            ('«', Some((inner, rest))) => (Part::Topic(inner), rest),
            ('(', Some((inner, rest))) if !inner.contains(' ') => match inner.split_once('/') {
                Some((third_person, other)) => (Part::Verb { third_person, other }, rest),
                None => {
                    let (one, many) = inner.split_once('|').unwrap_or(("", inner));
                    (Part::Number { one, many }, rest)
                }
            },
            _ => {
                let length = after.find(['{', '[', '<', '«', '(', '§']).unwrap_or(after.len());
                (Part::Words(&words[..first.len_utf8() + length]), &after[length..])
            }
        };
        words = rest;
        Some(part)
    })
}
