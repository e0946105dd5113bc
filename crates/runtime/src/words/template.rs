//! A text with `{figures}`, `{status:references}`, and plurals and choices as ICU MessageFormat writes them.
//!
//! Anything else in curly brackets is shown as it is, as it was before texts had those.

use icu_plurals::PluralRuleType;

use super::language::{is_plural_form, plural_form};

/// Choices within choices.
const DEEPEST: usize = 8;
/// Each broken choice may be read to the end of the text, so after these no more are tried.
const MOST_FAULTS: usize = 8;

/// A text, taken apart.
#[derive(Clone, Debug, Default)]
pub struct Template<'a> {
    /// In order.
    pub pieces: Vec<Piece<'a>>,
    /// What is wrong with each plural or choice that had to be left as words.
    pub faults: Vec<String>,
}

/// A part of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// One that has no branches.
    Leaf(Leaf<'a>),
    /// `{cards, plural, …}`, `selectordinal` or `select`.
    Choice(Choice<'a>),
}

/// A part of a text whose choices have been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaf<'a> {
    /// To be shown as they are.
    Words(&'a str),
    /// `{name}`, or a plural's `#`, which is less by that plural's offset.
    Number {
        /// Of the figure or variable.
        name: &'a str,
        /// To take from it.
        offset: i64,
    },
    /// `{status:weak}`.
    Reference(Reference<'a>),
}

/// The name of something else in the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    /// Such as `status` or `keyword`.
    pub kind: &'a str,
    /// Among those of its kind.
    pub id: &'a str,
    /// To show in place of its name, as in `{status:weak|weakened}`.
    pub words: Option<&'a str>,
    /// All of it, to show if there is no such thing.
    pub written: &'a str,
}

/// Branches, of which a figure or a variable picks one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice<'a> {
    /// Of the figure or variable.
    pub name: &'a str,
    /// `None` for a `select`.
    plural: Option<PluralRuleType>,
    offset: i64,
    /// One of them is `other`.
    pub branches: Vec<(&'a str, Vec<Piece<'a>>)>,
    /// All of it, to show if nothing has that name.
    pub written: &'a str,
}

impl<'a> Template<'a> {
    /// Any text is one.
    pub fn new(mut text: &'a str) -> Self {
        let mut template = Self::default();
        while let Some(first) = text.chars().next() {
            let depth = if template.faults.len() < MOST_FAULTS { 0 } else { DEEPEST };
            let mut parser = Parser { rest: text, depth };
            let piece = if parser.take("{{") {
                Some(Piece::Leaf(Leaf::Words("{")))
            } else {
                parser.bracket().unwrap_or_else(|fault| {
                    template.faults.push(fault);
                    None
                })
            };
            if let Some(piece) = piece {
                template.pieces.push(piece);
                text = parser.rest;
            } else {
                let start = first.len_utf8();
                let (words, rest) =
                    text.split_at(text[start..].find('{').map_or(text.len(), |at| start + at));
                template.pieces.push(Piece::Leaf(Leaf::Words(words)));
                text = rest;
            }
        }
        template
    }

    /// Every piece, in every branch.
    pub fn all(&self) -> Vec<&Piece<'a>> {
        let mut all = Vec::new();
        let mut unvisited = Vec::from_iter(self.pieces.iter().rev());
        while let Some(piece) = unvisited.pop() {
            if let Piece::Choice(choice) = piece {
                unvisited.extend(choice.branches.iter().flat_map(|(_, pieces)| pieces).rev());
            }
            all.push(piece);
        }
        all
    }

    /// The figures and variables that it shows or chooses by.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.all().into_iter().filter_map(|piece| match piece {
            Piece::Leaf(Leaf::Number { name, .. }) | Piece::Choice(Choice { name, .. }) => Some(*name),
            Piece::Leaf(_) => None,
        })
    }

    /// Those of every branch.
    pub fn references(&self) -> impl Iterator<Item = Reference<'a>> {
        self.all().into_iter().filter_map(|piece| match piece {
            Piece::Leaf(Leaf::Reference(reference)) => Some(*reference),
            _ => None,
        })
    }
}

/// Makes a text's choices. `value_of` gives a figure or variable as it is shown.
pub fn pieces_of<'a>(
    text: &'a str,
    language: &str,
    value_of: &dyn Fn(&'a str) -> Option<String>,
) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    let mut unvisited = Template::new(text).pieces;
    unvisited.reverse();
    while let Some(piece) = unvisited.pop() {
        match piece {
            Piece::Leaf(leaf) => leaves.push(leaf),
            Piece::Choice(choice) => match value_of(choice.name) {
                Some(value) => unvisited.extend(choice.into_branch(language, &value).into_iter().rev()),
                None => leaves.push(Leaf::Words(choice.written)),
            },
        }
    }
    leaves
}

impl<'a> Choice<'a> {
    /// A form that a plural needs in a language and does not have, with a count that takes it.
    pub fn missing_form(&self, language: &str) -> Option<(&'static str, i64)> {
        // By then every language has used all its forms for whole numbers, apart from those for millions.
        const MOST: i64 = 111;
        let sort = self.plural?;
        let has = |wanted: &str| self.branches.iter().any(|(selector, _)| *selector == wanted);
        let mut counts =
            (0..=MOST).map(|count| (plural_form(language, sort, count), count.saturating_add(self.offset)));
        counts.find(|(form, count)| !has(form) && !has(&format!("={count}")))
    }

    fn into_branch(mut self, language: &str, value: &str) -> Vec<Piece<'a>> {
        let place_of = |wanted: &str| self.branches.iter().position(|(selector, _)| *selector == wanted);
        let picked = match (self.plural, value.parse::<i64>()) {
            (None, _) => place_of(value),
            (Some(sort), Ok(count)) => place_of(&format!("={count}"))
                .or_else(|| place_of(plural_form(language, sort, count.saturating_sub(self.offset)))),
            (Some(_), Err(_)) => None,
        };
        picked
            .or_else(|| place_of("other"))
            .map(|place| self.branches.swap_remove(place).1)
            .unwrap_or_default()
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'a> Parser<'a> {
    fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    /// `None` if what follows is only words.
    fn bracket(&mut self) -> Result<Option<Piece<'a>>, String> {
        let start = self.rest;
        if !self.take("{") {
            return Ok(None);
        }
        let name = self.take_while(is_name_letter);
        if !name.is_empty() && self.take("}") {
            return Ok(Some(Piece::Leaf(Leaf::Number { name, offset: 0 })));
        }
        if !name.is_empty() && self.take(":") {
            return Ok(self.reference(start, name).map(|reference| Piece::Leaf(Leaf::Reference(reference))));
        }
        self.rest = &start[1..];
        self.choice(start)
    }

    fn reference(&mut self, start: &'a str, kind: &'a str) -> Option<Reference<'a>> {
        let id = self.take_while(|letter| !letter.is_whitespace() && !"{}|".contains(letter));
        let words = self.take("|").then(|| self.take_while(|letter| !"{}".contains(letter)));
        (!id.is_empty() && self.take("}")).then(|| Reference { kind, id, words, written: self.since(start) })
    }

    fn word_and_comma(&mut self) -> (&'a str, bool) {
        self.skip_spaces();
        let word = self.take_while(is_name_letter);
        self.skip_spaces();
        (word, self.take(","))
    }

    fn choice(&mut self, start: &'a str) -> Result<Option<Piece<'a>>, String> {
        let (name, true) = self.word_and_comma() else { return Ok(None) };
        let (sort, has_comma) = self.word_and_comma();
        let plural = match sort {
            "plural" => Some(PluralRuleType::Cardinal),
            "selectordinal" => Some(PluralRuleType::Ordinal),
            "select" => None,
            _ => return Ok(None),
        };
        let fault = |what: &str| format!("the {sort} of {{{name}}} {what}");
        if !has_comma {
            return Err(fault("needs a comma before its branches"));
        }
        if self.depth == DEEPEST {
            return Err(fault(&format!("is inside more than {DEEPEST} others")));
        }
        self.skip_spaces();
        let mut offset = 0;
        if plural.is_some() && self.take("offset:") {
            self.skip_spaces();
            offset =
                self.take_while(|it| it.is_ascii_digit()).parse().map_err(|_| fault("has a bad offset"))?;
        }
        let count = plural.map(|_| Leaf::Number { name, offset });
        let mut branches = Vec::new();
        loop {
            self.skip_spaces();
            if self.take("}") {
                break;
            }
            let selector = self.take_while(|letter| is_name_letter(letter) || "=-".contains(letter));
            self.skip_spaces();
            if selector.is_empty() || !self.take("{") {
                return Err(fault("lacks a closing bracket, or has a branch that is not like one {…}"));
            }
            let is_exact = selector.strip_prefix('=').is_some_and(|figure| figure.parse::<i64>().is_ok());
            if plural.is_some() && !is_exact && !is_plural_form(selector) {
                return Err(fault(&format!(
                    "has {selector:?}, and not zero, one, two, few, many, other or =N"
                )));
            }
            branches.push((selector, self.branch(count)?.ok_or_else(|| fault("lacks a closing bracket"))?));
        }
        if branches.iter().all(|(selector, _)| *selector != "other") {
            return Err(fault("has no branch `other`"));
        }
        Ok(Some(Piece::Choice(Choice { name, plural, offset, branches, written: self.since(start) })))
    }

    /// `None` if it never ends. `count` is what `#` stands for.
    fn branch(&mut self, count: Option<Leaf<'a>>) -> Result<Option<Vec<Piece<'a>>>, String> {
        let mut pieces = Vec::new();
        while !self.take("}") {
            let piece = match self.rest.chars().next() {
                None => return Ok(None),
                Some('{') => {
                    self.depth += 1;
                    let inner = self.bracket()?;
                    self.depth -= 1;
                    inner.ok_or("a bracket inside a branch holds no name; write '{' for a plain one")?
                }
                Some(_) if self.take("#") => Piece::Leaf(count.unwrap_or(Leaf::Words("#"))),
                Some(_) if self.take("'") => Piece::Leaf(Leaf::Words(self.quoted())),
                Some(_) => Piece::Leaf(Leaf::Words(self.take_while(|letter| !"{}#'".contains(letter)))),
            };
            pieces.push(piece);
        }
        Ok(Some(pieces))
    }

    /// An apostrophe is only special before another, or before a sign that it then quotes.
    fn quoted(&mut self) -> &'a str {
        let words =
            if self.rest.starts_with(['{', '}', '#']) { self.take_while(|it| it != '\'') } else { "'" };
        self.take("'");
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, language: &str, value: i64) -> String {
        let show = |leaf| match leaf {
            Leaf::Words(words) => words.to_owned(),
            Leaf::Number { offset, .. } => (value - offset).to_string(),
            Leaf::Reference(reference) => format!("<{}>", reference.words.unwrap_or(reference.id)),
        };
        pieces_of(text, language, &|name| (name == "n").then(|| value.to_string()))
            .into_iter()
            .map(show)
            .collect()
    }

    #[test]
    fn each_language_has_its_own_plurals() {
        let text = "{n, plural, zero {z} one {1} two {2} few {f} many {m} other {o}}";
        let forms =
            |language| [0, 1, 2, 3, 5, 11, 12, 22, 100, 103].map(|n| shown(text, language, n)).concat();
        assert_eq!(forms("en"), "o1oooooooo");
        assert_eq!(forms("pl"), "m1ffmmmfmf");
        assert_eq!(forms("ar"), "z12ffmmmof");
        assert_eq!(forms("ja"), "oooooooooo");
    }

    #[test]
    fn branches_nest_and_quote() {
        let text = "{n,plural,offset:1 =0{none} one{# '#' it's {status:weak|weakly}} other{{n, select, 3 {three} other {{n}}}}}.";
        assert_eq!([0, 2, 3, 4].map(|n| shown(text, "", n)), ["none.", "1 # it's <weakly>.", "three.", "4."]);
        assert_eq!(shown("{n, selectordinal, two {#nd} other {#th}}", "en", 22), "22nd");
    }

    #[test]
    fn other_brackets_are_words() {
        for text in
            ["a {b c} {} {x: y} } {", "'{' #", "{m, plural, other {# x}}", "{n, plural, one {# x}}", "{a, b}"]
        {
            assert_eq!(shown(text, "", 1), text);
        }
        assert_eq!(shown("{{n} {n}", "", 1), "{n} 1");
        assert_eq!(
            Template::new("{n, plural, one {# x}}").faults,
            ["the plural of {n} has no branch `other`"]
        );
        assert!(Template::new(&"{n, select, other {".repeat(9)).faults[0].contains("inside more than 8"));
    }
}
