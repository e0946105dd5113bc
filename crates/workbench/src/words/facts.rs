//! Reads the plain facts out of an English text: who is dealt, given or draws how much of what.
//!
//! An author's text and a graph's rough draft are read by the same rules, and what the rules do not cover is left alone.

use std::collections::BTreeMap;

use cardwave_battle::authoring::Definition;
use cardwave_runtime::tooling::words::{Leaf, Piece, Template};

use super::draft::GAP;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Figure {
    Fixed(i64),
    /// One of the card's numbers.
    Named(String),
    X,
}

impl std::fmt::Display for Figure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Fixed(figure) => figure.fmt(f),
            Self::Named(name) => write!(f, "{{{name}}}"),
            Self::X => f.write_str("X"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// In lower case. A sign is one too.
    Word(String),
    Figure(Figure),
    /// By its id. It is `misnamed` if it is called what players no longer see.
    Status {
        id: String,
        is_misnamed: bool,
    },
}

impl Token {
    pub(super) fn word(&self) -> &str {
        if let Self::Word(word) = self { word } else { "" }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Damage,
    Block,
    Draw,
    Heal,
    Energy,
    Status(String),
    Discard,
    Remove,
    Destroy,
    Upgrade,
    Negate,
    Reveal,
}

impl Action {
    /// How words that speak of it begin. The first is its name.
    pub(super) fn stems(&self) -> &'static [&'static str] {
        match self {
            Self::Damage => &["damage", "hp", "hit", "deal", "takes", "attack"],
            Self::Block => &["block", "armo", "shield"],
            Self::Draw => &["draw", "search", "take"],
            Self::Heal => &["heal", "restor", "hp", "life", "recover"],
            Self::Energy => &["energy", "mana"],
            Self::Status(_) => &[],
            Self::Discard => &["discard"],
            Self::Remove => &["remov", "exhaust", "banish", "exile"],
            Self::Destroy => &["destroy", "knock", "kill", "slay", "sacrific", "gone"],
            Self::Upgrade => &["upgrad"],
            Self::Negate => &["negat", "counter", "cancel"],
            Self::Reveal => &["reveal", "show", "look"],
        }
    }

    pub(super) const PLAIN: [Self; 11] = [
        Self::Damage,
        Self::Block,
        Self::Draw,
        Self::Heal,
        Self::Energy,
        Self::Discard,
        Self::Remove,
        Self::Destroy,
        Self::Upgrade,
        Self::Negate,
        Self::Reveal,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Whom {
    You,
    One,
    Random,
    AllEnemies,
    AllAllies,
    /// Of both sides, or of a side that is not named.
    All,
}

/// `None` is for what the words leave open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fact {
    pub(super) action: Action,
    pub(super) figure: Option<Figure>,
    pub(super) whom: Option<Whom>,
    pub(super) times: Option<Figure>,
}

/// Finds statuses by the words for them.
pub(super) struct Lexicon(BTreeMap<String, Vec<(Vec<Token>, Token)>>);

impl Lexicon {
    pub(super) fn new<'a>(statuses: impl Iterator<Item = &'a Definition> + Clone) -> Self {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        let titles = statuses.clone().map(|status| (status, status.title()));
        let ids = statuses.flat_map(|it| {
            it.former_ids().iter().map(String::as_str).chain([it.id()]).map(move |id| (it, id))
        });
        for (status, name) in titles.chain(ids) {
            let mut words = Vec::new();
            split(&name.replace('_', " "), &mut words);
            let is_misnamed =
                !status.title().to_lowercase().starts_with(&name.replace('_', " ").to_lowercase());
            let first = words.first().map_or("", Token::word).to_owned();
            let is_action =
                words.len() == 1 && ["block", "energy", "damage", "draw", "heal"].contains(&&*first);
            if !first.is_empty() && !is_action {
                names
                    .entry(first)
                    .or_default()
                    .push((words, Token::Status { id: status.id().to_owned(), is_misnamed }));
            }
        }
        for candidates in names.values_mut() {
            candidates.sort_by_key(|(words, _)| std::cmp::Reverse(words.len()));
        }
        Self(names)
    }

    pub(super) fn tokens(&self, text: &str) -> Vec<Token> {
        let mut plain = Vec::new();
        flatten(&Template::new(text).pieces, &mut plain);
        let mut tokens = Vec::new();
        let mut rest = &plain[..];
        while let Some(first) = rest.first() {
            let named =
                self.0.get(first.word()).into_iter().flatten().find(|(words, _)| rest.starts_with(words));
            tokens.push(named.map_or(first, |(_, status)| status).clone());
            rest = &rest[named.map_or(1, |(words, _)| words.len())..];
        }
        tokens
    }
}

fn flatten(pieces: &[Piece<'_>], tokens: &mut Vec<Token>) {
    for piece in pieces {
        match piece {
            Piece::Leaf(Leaf::Words(words)) => split(words, tokens),
            Piece::Leaf(Leaf::Number { name, .. }) => {
                tokens.push(Token::Figure(Figure::Named((*name).to_owned())))
            }
            Piece::Leaf(Leaf::Reference(it)) if it.kind == "status" => {
                tokens.push(Token::Status { id: it.id.to_owned(), is_misnamed: false });
            }
            Piece::Leaf(Leaf::Reference(it)) => split(&it.id.replace('_', " "), tokens),
            Piece::Choice(choice) => {
                for (_, pieces) in choice.branches.iter().filter(|(selector, _)| *selector == "other") {
                    flatten(pieces, tokens);
                }
            }
        }
    }
}

fn without_thousands_marks(words: &str) -> Vec<char> {
    let letters = Vec::from_iter(words.chars());
    let is_mark = |place: usize| {
        let digits_after = letters[place + 1..].iter().take(4).take_while(|it| it.is_ascii_digit()).count();
        letters[place] == ','
            && digits_after == 3
            && letters[..place].last().is_some_and(char::is_ascii_digit)
    };
    (0..letters.len()).filter(|&place| !is_mark(place)).map(|place| letters[place]).collect()
}

/// Whether a text counts in words that these rules cannot follow, such as "again" or "6x2".
pub(super) fn counts_loosely(tokens: &[Token]) -> bool {
    let is_product = |token: &Token| {
        token.word().starts_with(|first: char| first.is_ascii_digit()) && token.word().contains('x')
    };
    let draws_another = tokens.windows(2).any(|pair| pair[0].word() == "draw" && pair[1].word() == "another");
    let ends_with_again = sentences(tokens).any(|it| it.last().is_some_and(|last| last.word() == "again"));
    let is_multiple =
        tokens.windows(2).any(|pair| ["twice", "times"].contains(&pair[0].word()) && pair[1].word() == "as");
    draws_another
        || is_multiple
        || ends_with_again
        || tokens.iter().any(is_product)
        || has_any(tokens, &["repeat", "pair", "couple", "split", "divided"])
}

fn split(words: &str, tokens: &mut Vec<Token>) {
    const COUNTS: [&str; 6] = ["two", "three", "four", "five", "six", "seven"];
    let letters = without_thousands_marks(words);
    for word in letters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric()).map(String::from_iter) {
        let lower = word.to_lowercase();
        let count = lower
            .parse()
            .ok()
            .or_else(|| COUNTS.iter().position(|it| *it == lower).map(|place| place as i64 + 2));
        match count {
            Some(count) => tokens.push(Token::Figure(Figure::Fixed(count))),
            None if word == "X" => tokens.push(Token::Figure(Figure::X)),
            None if word == "\n" => tokens.push(Token::Word(".".to_owned())),
            None if word.trim().is_empty() => {}
            None => tokens.push(Token::Word(lower)),
        }
    }
}

pub(super) fn sentences(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| [".", ";", "!"].contains(&token.word())).filter(|it| !it.is_empty())
}

pub(super) fn has_any(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().any(|token| words.contains(&token.word()))
}

pub(super) fn facts(tokens: &[Token]) -> Vec<Fact> {
    let mut facts = Vec::new();
    for sentence in sentences(tokens) {
        let mut is_in_condition = false;
        let mut verb = "";
        for (place, token) in sentence.iter().enumerate() {
            match token.word() {
                "whenever" | "when" | "if" | "unless" | "after" | "would" | "cannot" | "not" | "time" => {
                    is_in_condition = true
                }
                "," | ":" => is_in_condition = false,
                word if is_verb(word) => verb = word.strip_suffix('s').unwrap_or(word),
                _ => {}
            }
            if !is_in_condition {
                facts.extend(Clause { sentence, place, verb }.fact());
            }
        }
    }
    if counts_loosely(tokens) {
        for fact in &mut facts {
            fact.figure = None;
            fact.times = None;
        }
    }
    facts
}

fn is_verb(word: &str) -> bool {
    const VERBS: [&str; 13] = [
        "deal", "gain", "give", "apply", "applie", "draw", "heal", "restore", "lose", "take", "remove",
        "pay", "ha",
    ];
    VERBS.contains(&word.strip_suffix('s').unwrap_or(word)) || word == "have"
}

/// A place in a sentence, where a fact may begin.
struct Clause<'a> {
    sentence: &'a [Token],
    place: usize,
    /// The latest so far.
    verb: &'a str,
}

impl Clause<'_> {
    fn word(&self, offset: usize) -> &str {
        self.sentence.get(self.place + offset).map_or("", Token::word)
    }

    fn is_imperative(&self) -> bool {
        self.place == 0
            || [",", ":", "and", "then", "or", "may", "to", GAP]
                .contains(&self.sentence[self.place - 1].word())
    }

    fn fact(&self) -> Option<Fact> {
        let is_continued =
            ["and", "then", ","].contains(&self.word(0)) && ["gain", "apply"].contains(&self.verb);
        if !is_verb(self.word(0)) && !is_continued {
            return self.without_figure();
        }
        let (figure, noun_at) = match self.sentence.get(self.place + 1)? {
            Token::Figure(figure) => (Some(figure.clone()), 2),
            Token::Word(word) if self.verb == "draw" && ["a", "one"].contains(&&**word) => {
                (Some(Figure::Fixed(1)), 2)
            }
            Token::Word(word) if word == GAP && self.is_imperative() => (None, 2),
            _ if is_continued || !self.is_imperative() => return None,
            _ if self.word(1) == "that" && ["much", "many"].contains(&self.word(2)) => (None, 3),
            _ => (None, 1),
        };
        // As in "3 more", "3 to 6" and "25%".
        if ["more", "less", "fewer", "extra", "additional", "%", "-", "+", "/", "to", "times"]
            .contains(&self.word(noun_at))
            && figure.is_some()
        {
            return None;
        }
        let action = match (self.verb, self.sentence.get(self.place + noun_at)) {
            ("deal" | "take", _) if self.word(noun_at) == "damage" || self.word(noun_at + 1) == "damage" => {
                Action::Damage
            }
            ("gain" | "give" | "apply" | "applie", Some(Token::Status { id, .. })) => {
                Action::Status(id.clone())
            }
            ("gain" | "give", _) if self.word(noun_at) == "block" => Action::Block,
            ("gain", _) if self.word(noun_at) == "energy" => Action::Energy,
            ("draw", _) if figure.is_some() || self.is_imperative() => Action::Draw,
            ("heal", _) => Action::Heal,
            ("restore", _) if self.word(noun_at) == "hp" => Action::Heal,
            _ => return self.without_figure(),
        };
        let rest = &self.sentence[self.place + 1..];
        let own = &rest[..rest.iter().position(|token| is_verb(token.word())).unwrap_or(rest.len())];
        let before = &self.sentence[..self.place];
        // As in "Two times, deal 3 damage".
        let opens_with_count = before.iter().take(2).any(|token| ["times", "twice"].contains(&token.word()))
            && !has_any(before, &["per", "each", "a"]);
        let is_vague =
            opens_with_count || has_any(before, &[GAP, "long"]) || has_any(self.sentence, &["for", "this"]);
        let times = times(own).or(Some(Figure::Fixed(1)).filter(|_| !is_vague));
        // "Draw 1 twice" may fairly be written as "Draw 2".
        let is_repeated = action != Action::Damage
            && times != Some(Figure::Fixed(1))
            && !has_any(self.sentence, &["each", "this"]);
        let whom =
            self.whom(own).filter(|_| matches!(action, Action::Damage | Action::Block | Action::Status(_)));
        Some(Fact { action, figure: figure.filter(|_| !is_repeated), whom, times })
    }

    fn without_figure(&self) -> Option<Fact> {
        const OBJECTS: [&str; 11] =
            ["a", "an", "all", "every", "your", "up", "that", "the", "one", "it", GAP];
        let action = match self.word(0) {
            "discard" => Action::Discard,
            "remove" if has_any(self.sentence, &["card", "cards", "hand"]) => Action::Remove,
            "destroy" => Action::Destroy,
            "upgrade" => Action::Upgrade,
            "negate" => Action::Negate,
            "reveal" => Action::Reveal,
            _ => return None,
        };
        let has_object = OBJECTS.contains(&self.word(1))
            || matches!(self.sentence.get(self.place + 1), Some(Token::Figure(_)));
        (self.is_imperative() && has_object).then_some(Fact { action, figure: None, whom: None, times: None })
    }

    /// `own` is what follows its verb, up to the next.
    fn whom(&self, own: &[Token]) -> Option<Whom> {
        if has_any(self.sentence, &["area", "whole", "entire", "team", "among", "randomly"]) {
            return None;
        }
        let is_to =
            |place: &usize| own[*place].word() == "to" && (*place == 0 || own[place - 1].word() != "equal");
        let Some(to) = (0..own.len()).find(is_to) else {
            let names_others = ["all", "every", "random", "enemies", "they", "both", GAP];
            let has_a_to =
                self.sentence.windows(2).any(|pair| pair[1].word() == "to" && pair[0].word() != "equal");
            let is_doubtful = has_a_to
                || has_any(self.sentence, &names_others)
                || !self.is_imperative()
                || has_any(&self.sentence[..self.place], &["each"]);
            return (!is_doubtful).then_some(if ["gain", "take"].contains(&self.verb) {
                Whom::You
            } else {
                Whom::One
            });
        };
        let after = &own[to + 1..own.len().min(to + 4)];
        match after.first()?.word() {
            _ if has_any(after, &["random"]) => Some(Whom::Random),
            "all" | "every" | "each" | "both"
                if has_any(after, &["enemy", "enemies", "foes", "opponents"]) =>
            {
                Some(Whom::AllEnemies)
            }
            "all" | "every" | "each" | "both" if has_any(after, &["friendly", "ally", "allies", "your"]) => {
                Some(Whom::AllAllies)
            }
            "all" | "every" | "each" | "both" => Some(Whom::All),
            "a" | "an" | "any" => Some(Whom::One),
            "the" if has_any(after, &["enemy", "target"]) => Some(Whom::One),
            "you" | "yourself" => Some(Whom::You),
            _ => None,
        }
    }
}

fn times(own: &[Token]) -> Option<Figure> {
    own.windows(2).find_map(|pair| match (&pair[0], pair[1].word()) {
        (_, "twice") => Some(Figure::Fixed(2)),
        (_, "thrice") => Some(Figure::Fixed(3)),
        (Token::Figure(count), "times") => Some(count.clone()),
        _ => None,
    })
}
