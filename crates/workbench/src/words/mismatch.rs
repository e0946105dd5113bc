//! Finds where a text and its graph disagree. Wherever either leaves something open, it says nothing.

use std::collections::BTreeSet;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Definition, catalog, marks};
use cardwave_runtime::graph::Literal;
use cardwave_runtime::tooling::words::Template;
use cardwave_runtime::{Code, Graph, Place, Problem};

use super::draft::Drafter;
use super::facts::{Action, Fact, Figure, Lexicon, Token, Whom, counts_loosely, facts, has_any, sentences};
use super::stat_line;

/// A longer text is no card's rules.
const LONGEST: usize = 2_000;

pub(super) struct Proofreader<'a> {
    drafter: &'a Drafter<'a>,
    lexicon: Lexicon,
}

impl<'a> Proofreader<'a> {
    pub(super) fn new(drafter: &'a Drafter<'a>) -> Self {
        let statuses = drafter.definitions.values().copied().filter(|it| it.kind() == DefinitionKind::Status);
        Self { drafter, lexicon: Lexicon::new(statuses) }
    }

    pub(super) fn check(&self, definition: &Definition) -> Vec<Problem> {
        let mut texts = vec![("text", definition.text(), false)];
        match definition {
            _ if !definition.is_text_checked() => return Vec::new(),
            Definition::Card(card) => texts.push(("upgraded_text", &card.upgraded_text, true)),
            Definition::Status(_) | Definition::Relic(_) | Definition::Potion(_) => {}
            _ => return Vec::new(),
        }
        let fix =
            "change the one that is wrong; if both are right, set `unchecked_text: true` (untick Check Text)";
        let mut problems = Vec::new();
        for (field, text, is_upgraded) in texts.into_iter().filter(|it| (1..LONGEST).contains(&it.1.len())) {
            let mut messages =
                self.compare(definition, text, is_upgraded).map(|it| it.disagreements()).unwrap_or_default();
            if messages.is_empty() {
                messages.extend(stat_line::disagreement(self.drafter, definition, text));
            }
            if messages.is_empty() && has_idle_ability(definition.graph()) {
                messages.push("the graph has an Ability that costs nothing and does nothing".to_owned());
            }
            let unique = indexmap::IndexSet::<_>::from_iter(messages);
            problems.extend(
                unique
                    .into_iter()
                    .map(|it| Problem::new(Code::TextMismatch, Place::field(&[field]), it, fix)),
            );
        }
        problems
    }

    fn compare<'c>(
        &'c self,
        definition: &'c Definition,
        text: &str,
        is_upgraded: bool,
    ) -> Option<Comparison<'c>> {
        let rough = self.drafter.rough(definition, is_upgraded)?;
        let text = self.lexicon.tokens(text);
        let graph = self.lexicon.tokens(&rough.text);
        let mut background = Vec::new();
        let mut background_figures = Vec::new();
        let mut is_partial = rough.is_partial;
        // A text may say what a status that it gives will do, or a card or unit that it makes.
        let named = BTreeSet::from_iter(Template::new(&rough.text).references().map(|it| (it.kind, it.id)));
        for other in named.into_iter().filter_map(|(kind, id)| self.drafter.find(kind, id)) {
            let other = self.drafter.rough(other, false);
            is_partial |= other.as_ref().is_none_or(|it| it.is_partial);
            let tokens = other.map(|it| self.lexicon.tokens(&it.text)).unwrap_or_default();
            background.extend(facts(&tokens));
            background_figures.extend(figures_in(&tokens).into_iter().map(|it| it.figure));
        }
        let said = facts(&text);
        let done = facts(&graph);
        Some(Comparison {
            reader: self,
            definition,
            is_upgraded,
            is_partial,
            text,
            graph,
            said,
            done,
            background,
            background_figures,
        })
    }
}

/// Whatever the text says of such an Ability is untrue. One that is used `secretly` may only lay its card down.
fn has_idle_ability(graph: &Graph) -> bool {
    let leading_on = BTreeSet::from_iter(graph.wires.iter().map(|wire| &*wire.from.node));
    graph.nodes.iter().any(|(id, node)| {
        let is_ability =
            catalog().decl(&node.kind).is_some_and(|decl| decl.meaning.is_marked(marks::ABILITY));
        let moves_its_card = ["secretly", "ends_in"].iter().any(|port| node.set.contains_key(*port));
        is_ability && !moves_its_card && !leading_on.contains(id.as_str())
    })
}

struct Comparison<'a> {
    reader: &'a Proofreader<'a>,
    definition: &'a Definition,
    is_upgraded: bool,
    /// Whether the graph may do things that have no words.
    is_partial: bool,
    text: Vec<Token>,
    graph: Vec<Token>,
    said: Vec<Fact>,
    done: Vec<Fact>,
    background: Vec<Fact>,
    background_figures: Vec<Figure>,
}

/// A figure, with the words on either side.
#[derive(Clone)]
struct Placed<'a> {
    figure: Figure,
    before: &'a str,
    after: &'a str,
}

/// Without percentages, which a graph has as factors.
fn figures_in(tokens: &[Token]) -> Vec<Placed<'_>> {
    let word = |place: usize| tokens.get(place).map_or("", Token::word);
    let placed = |(place, token): (usize, &Token)| {
        let figure = match token {
            Token::Figure(figure) if word(place + 1) != "%" => figure.clone(),
            _ if token.word() == "twice" => Figure::Fixed(2),
            _ => return None,
        };
        Some(Placed { figure, before: word(place.wrapping_sub(1)), after: word(place + 1) })
    };
    tokens.iter().enumerate().filter_map(placed).collect()
}

/// `None` unless each has a fixed figure.
fn sum_of(facts: &[&Fact]) -> Option<Figure> {
    let fixed =
        |fact: &&Fact| if let Some(Figure::Fixed(figure)) = fact.figure { Some(figure) } else { None };
    facts.iter().map(fixed).try_fold(0_i64, |sum, figure| sum.checked_add(figure?)).map(Figure::Fixed)
}

fn mentions(tokens: &[Token], action: &Action) -> bool {
    tokens.iter().any(|token| match (token, action) {
        (Token::Status { id, .. }, Action::Status(wanted)) => id == wanted,
        _ => action.stems().iter().any(|stem| token.word().starts_with(stem)),
    })
}

impl Comparison<'_> {
    fn disagreements(&self) -> Vec<String> {
        const RULES_WORDS: [&str; 9] =
            ["cost", "costs", "card", "cards", "turn", "hand", "deck", "played", "unplayable"];
        // It may be flavour, or another language.
        let is_rules_text = !self.said.is_empty()
            || has_any(&self.text, &RULES_WORDS)
            || self.text.iter().any(|token| token.word().len() > 3 && self.graph.contains(token))
            || Action::PLAIN.iter().any(|action| has_any(&self.text, &action.stems()[..1]));
        if !is_rules_text {
            return Vec::new();
        }
        let mut found = Vec::from_iter(self.said.iter().filter_map(|fact| self.unfounded(fact)));
        if found.is_empty() {
            found.extend(self.done.iter().filter_map(|fact| self.unsaid(fact)));
        }
        if found.is_empty() && !counts_loosely(&self.text) {
            found.extend(self.stray_figure());
        }
        found.extend(self.keywords());
        found
    }

    /// What is wrong with something that the text says.
    fn unfounded(&self, said: &Fact) -> Option<String> {
        let is_misnamed = |token: &Token| matches!((token, &said.action), (Token::Status { id, is_misnamed: true }, Action::Status(it)) if id == it);
        if let Action::Status(id) = &said.action
            && self.text.iter().any(is_misnamed)
        {
            return Some(format!(
                "the text has an old name for {}; {{status:{id}}} follows its name",
                self.noun(&said.action)
            ));
        }
        if self.background.iter().any(|it| it.action == said.action) {
            return None;
        }
        let done = Vec::from_iter(self.done.iter().filter(|it| it.action == said.action));
        let Some(first) = done.first() else {
            let is_sure = !self.is_partial && !self.graph_may(&said.action);
            return is_sure
                .then(|| format!("the text says {}, and the graph does no such thing", self.describe(said)));
        };
        let sum = sum_of(&done);
        // As in "deal 2 to one, and then 2 to another".
        let repeats = figures_in(&self.text)
            .iter()
            .filter(|it| Some(&it.figure) == said.figure.as_ref() && it.after == "to")
            .count();
        let is_sole = repeats == 0
            && done.len() == 1
            && self.said.iter().filter(|it| it.action == said.action).count() == 1;
        let fits = |done: &&Fact| {
            (self.agree(&said.figure, &done.figure) || (said.figure == sum && !is_sole))
                && reaches(said.whom, done.whom)
                && (said.action != Action::Damage || !is_sole || self.agree(&said.times, &done.times))
        };
        let is_wrong = !done.iter().any(fits) && !self.is_partial;
        is_wrong.then(|| {
            format!("the text says {}, and the graph does {}", self.describe(said), self.describe(first))
        })
    }

    /// Whether the draft has words for it that are no plain fact.
    fn graph_may(&self, action: &Action) -> bool {
        match action {
            Action::Damage => has_any(&self.graph, &["deal", "take", "lose"]),
            Action::Heal => {
                has_any(&self.graph, &["heal", "restore", "gain"]) && has_any(&self.graph, &["hp"])
            }
            Action::Draw => {
                has_any(&self.graph, &["draw"])
                    || (has_any(&self.graph, &["put"]) && has_any(&self.graph, &["hand"]))
            }
            // A setting such as `ends_in` can send a card there, and has no words in the draft.
            Action::Remove if self.names_zone("removed") => true,
            _ => mentions(&self.graph, action),
        }
    }

    fn names_zone(&self, zone: &str) -> bool {
        let mut settings = self.definition.graph().nodes.values().flat_map(|node| node.set.values());
        settings.any(|setting| setting.as_text() == Some(zone))
    }

    fn agree(&self, said: &Option<Figure>, done: &Option<Figure>) -> bool {
        let Some((said, done)) = said.as_ref().zip(done.as_ref()) else { return true };
        said == done || self.values(said).zip(self.values(done)).is_none_or(|(a, b)| a == b)
    }

    /// What a figure comes to wherever this text is shown. `None` if only a battle can tell.
    fn values(&self, figure: &Figure) -> Option<[Option<i64>; 2]> {
        match (figure, self.definition) {
            (Figure::Fixed(figure), _) => Some([Some(*figure); 2]),
            (Figure::X, _) => Some([None; 2]),
            (Figure::Named(name), Definition::Card(card)) => {
                let number = card.numbers.get(name).filter(|it| it.formula.is_empty())?;
                let first = i64::from(self.is_upgraded);
                let last =
                    if self.is_upgraded || card.upgraded_text.is_empty() { card.max_upgrades } else { 0 };
                Some([first, last].map(|upgrades| {
                    Some(number.base.saturating_add(number.upgrade.saturating_mul(upgrades)))
                }))
            }
            _ => None,
        }
    }

    /// Something that the graph does, and of which the text has no word.
    fn unsaid(&self, done: &Fact) -> Option<String> {
        let may_be_a_cost = matches!(done.action, Action::Discard | Action::Remove | Action::Destroy)
            && has_any(&self.text, &["costs"]);
        let is_said = may_be_a_cost
            || mentions(&self.text, &done.action)
            || matches!(&done.action, Action::Status(id) if self.explains(id));
        // A second block or draw may hide behind the words of the first.
        let is_extra = done.figure.as_ref().is_some_and(|figure| {
            let alike = Vec::from_iter(self.done.iter().filter(|it| it.action == done.action));
            let said = figures_in(&self.text);
            let is_shown = |figure: &Figure| said.iter().any(|it| self.is_same(&it.figure, figure));
            alike.len() > 1
                && !counts_loosely(&self.text)
                && *figure != Figure::Fixed(1)
                && !is_shown(figure)
                && !sum_of(&alike).is_some_and(|sum| is_shown(&sum))
        });
        (!is_said || is_extra)
            .then(|| format!("the graph does {}, and the text does not say so", self.describe(done)))
    }

    fn is_same(&self, a: &Figure, b: &Figure) -> bool {
        a == b || self.values(a).is_some_and(|it| Some(it) == self.values(b))
    }

    /// A figure that only the text has may be worked out from others. With one that only the graph has, it is a slip.
    fn stray_figure(&self) -> Option<String> {
        let graph = self.definition.graph();
        let mut done = figures_in(&self.graph);
        let wired =
            graph.nodes.iter().filter(|(id, _)| graph.wires.iter().any(|wire| wire.from.node == **id));
        let read =
            wired.filter_map(|(_, node)| Some(Figure::Named(node.set.get("name")?.as_text()?.to_owned())));
        let typed = graph.nodes.values().flat_map(|node| node.set.values()).filter_map(Literal::as_int);
        // What the draft has no words for.
        for figure in read.chain(typed.map(|figure| Figure::Fixed(figure.saturating_abs()))) {
            if self.values(&figure).is_some() && done.iter().all(|it| it.figure != figure) {
                done.push(Placed { figure, before: "", after: "" });
            }
        }
        let mut unsaid = done.clone();
        let mut strays = figures_in(&self.text);
        strays.retain(|said| {
            let twin = unsaid.iter().position(|it| self.is_same(&it.figure, &said.figure));
            twin.map(|place| unsaid.remove(place)).is_none() && self.values(&said.figure).is_some()
        });
        let is_slip = |(stray, unsaid): &(&Placed<'_>, &Placed<'_>)| {
            // A 1 is often written as "a", so it counts only between the same words.
            let is_alike = |a: &str, b: &str| a == b && a.len() > 1;
            let is_in_its_place =
                is_alike(stray.before, unsaid.before) || is_alike(stray.after, unsaid.after);
            is_in_its_place
                || (unsaid.figure != Figure::Fixed(1) && !self.background_figures.contains(&stray.figure))
        };
        let mut pairs = strays.iter().flat_map(|stray| unsaid.iter().map(move |unsaid| (stray, unsaid)));
        let (stray, unsaid) = pairs.find(is_slip).filter(|_| !self.is_partial)?;
        Some(format!("the text has the figure {}, and the graph has {} instead", stray.figure, unsaid.figure))
    }

    /// Whether the text may say what a status does, in place of its name.
    fn explains(&self, status: &str) -> bool {
        const COMMON: [&str; 12] =
            ["the", "you", "your", "has", "more", "this", "until", "turn", "ends", "left", "rounds", "uses"];
        let own = self
            .reader
            .drafter
            .find("status", status)
            .map(|it| self.reader.lexicon.tokens(it.text()))
            .unwrap_or_default();
        let telling = Vec::from_iter(
            own.iter().map(Token::word).filter(|word| word.len() > 2 && !COMMON.contains(word)),
        );
        let shared = telling.iter().filter(|word| has_any(&self.text, &[word])).count();
        let is_unexplained =
            self.said.iter().all(|said| self.done.iter().any(|done| done.action == said.action));
        let has_spare_words = sentences(&self.text).count() > self.said.len();
        (!telling.is_empty() && shared * 2 >= telling.len())
            || !is_unexplained
            || (telling.is_empty() && has_spare_words)
    }

    fn keywords(&self) -> Vec<String> {
        let Definition::Card(card) = self.definition else { return Vec::new() };
        let drafter = self.reader.drafter;
        let tags = card.upgraded_tags.as_ref().filter(|_| self.is_upgraded).unwrap_or(&card.tags);
        let title =
            |tag: &'_ str| drafter.project.keywords.get(tag).map_or(tag, |it| it.title(tag)).to_owned();
        let spellings =
            |tag: &str| [tag.replace('_', " "), title(tag)].map(|name| self.reader.lexicon.tokens(&name));
        let is_said = |tag: &str| {
            let is_spelt = spellings(tag)
                .iter()
                .any(|words| self.text.windows(words.len().max(1)).any(|it| it == words));
            is_spelt || (["exhaust", "fleeting"].contains(&tag) && self.says_it_is_removed())
        };
        let unsaid = tags.iter().filter(|tag| drafter.is_keyword(tag) && !is_said(tag));
        let mut found = Vec::from_iter(
            unsaid
                .map(|tag| format!("the card has the keyword {}, and its text does not say so", title(tag))),
        );
        for sentence in sentences(&self.text) {
            let head = sentence.split(|token| token.word() == ":").next().unwrap_or_default();
            let tag = Vec::from_iter(head.iter().map(Token::word)).join("_");
            // A glossary's word before a colon may only head an ability.
            let is_claimed = drafter.is_keyword(&tag)
                && (head.len() == sentence.len() || super::draft::RULE_KEYWORDS.contains(&&*tag));
            let is_wired = tag == "exhaust"
                && self.graph.windows(2).any(|it| it[0].word() == "remove" && it[1].word() == "this");
            if is_claimed && !tags.contains(&tag) && !is_wired && !self.is_partial {
                found.push(format!("the text says {}, and the card has no tag {tag:?}", title(&tag)));
            }
        }
        found
    }

    fn says_it_is_removed(&self) -> bool {
        let is_about_it = |sentence: &[Token]| {
            let names_it = |place: usize| {
                sentence[place].word() == "this"
                    && sentence.get(place + 1).is_none_or(|next| next.word() != "turn")
            };
            has_any(sentence, &["it", "once", "after"]) || (0..sentence.len()).any(names_it)
        };
        sentences(&self.text).any(|it| mentions(it, &Action::Remove) && is_about_it(it))
    }

    fn noun(&self, action: &Action) -> String {
        match action {
            Action::Status(id) => {
                self.reader.drafter.find("status", id).map_or(id.as_str(), |it| it.title()).to_owned()
            }
            _ => format!("{action:?}").to_lowercase(),
        }
    }

    fn describe(&self, fact: &Fact) -> String {
        let noun = self.noun(&fact.action);
        let mut words = match (&fact.figure, &fact.action) {
            (None, _) => noun,
            (Some(figure), Action::Draw | Action::Heal) => format!("{noun} {figure}"),
            (Some(figure), _) => format!("{figure} {noun}"),
        };
        words += match fact.whom {
            Some(Whom::You) => " to you",
            Some(Whom::One) => " to one target",
            Some(Whom::Random) => " to a random target",
            Some(Whom::AllEnemies) => " to all enemies",
            Some(Whom::AllAllies) => " to all allies",
            Some(Whom::All) => " to everyone",
            None => "",
        };
        if let Some(times) = fact.times.as_ref().filter(|it| **it != Figure::Fixed(1)) {
            words += &format!(", {times} times");
        }
        format!("“{words}”")
    }
}

/// A text's "every creature" may mean either side, or both.
fn reaches(said: Option<Whom>, done: Option<Whom>) -> bool {
    match said.zip(done) {
        Some((Whom::All, done)) => matches!(done, Whom::All | Whom::AllEnemies | Whom::AllAllies),
        Some((said, done)) => said == done,
        None => true,
    }
}
