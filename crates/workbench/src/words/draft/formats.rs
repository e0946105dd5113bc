//! The formats of slots, as in `{list:one}`.

use cardwave_battle::authoring::Definition;
use cardwave_runtime::graph::Literal;
use cardwave_runtime::{Decimal, NodeRole, Type};

use super::english::{self, POSSESSIVE, by_number, indefinite, inflected, is_figure};
use super::slots::{Filling, plain};
use super::values::{Sort, Value};
use super::{Site, Writer};

const ORDINALS: [&str; 5] = ["next", "second", "third", "fourth", "fifth"];

/// "All enemies", or "the number of cards drawn".
pub(super) fn whole(value: &Value) -> Option<String> {
    match value.sort {
        _ if !value.is_kind() => Some(value.words.clone()),
        _ if value.words.starts_with('-') => None,
        Sort::Count => Some(format!("the number of {}", inflected(&value.words, true))),
        _ => Some(format!("all {}", inflected(&value.words, true))),
    }
}

/// The same, unless it is itself a sum or a pair of conditions, which would be ambiguous inside another.
pub(super) fn operand(value: &Value) -> Option<String> {
    let is_compound = |words: &str| {
        [" plus ", " minus ", " times ", " and ", "either ", "half of "].iter().any(|it| words.contains(it))
    };
    whole(value).filter(|words| !is_compound(words))
}

impl Writer<'_> {
    /// `None` if the value does not suit the format.
    pub(super) fn formatted(
        &self,
        site: Site<'_>,
        port: &str,
        format: &str,
        value: &Value,
        filling: &mut Filling,
    ) -> Option<String> {
        if let Some(format) = format.strip_suffix("'s") {
            return Some(format!("{}{POSSESSIVE}", self.formatted(site, port, format, value, filling)?));
        }
        let words = &value.words;
        let size = words.strip_prefix('-').unwrap_or(words);
        let kind = || Some(size).filter(|_| value.is_kind());
        let typed = || self.literal(site, port).filter(|_| site.source_of(port).is_none());
        let name = || match typed()?.items() {
            [Literal::Text(name)] => Some(name.as_str()),
            _ => None,
        };
        let names = |format: &dyn Fn(&str) -> String| {
            Some(english::listed(&Vec::from_iter(typed()?.items().iter().map(|it| format(&plain(it)))), "or"))
        };
        let name_kind =
            if let Some(Type::Name(kind)) = site.input(port).map(|it| it.ty.item()) { &**kind } else { "" };
        let is_amount = site.input(port).is_some_and(|it| matches!(it.ty, Type::Int | Type::Float));
        match format {
            "" if is_amount && site.decl.role != NodeRole::Value => is_figure(words).then(|| words.clone()),
            "" | "any" => whole(value).filter(|words| is_figure(words) || !words.starts_with('-')),
            "raw" => Some(words.clone()),
            "yours" => whole(value).filter(|words| {
                words == "this" || words.contains("your ") || words.contains(&format!("you{POSSESSIVE}"))
            }),
            "simple" => operand(value),
            "size" => whole(&Value { words: size.to_owned(), ..*value }),
            "kind" => kind().map(str::to_owned),
            "narrowed" => kind().map(|kind| {
                let has_a_clause = kind.contains(" that ") || kind.contains(" whose ");
                format!("{kind}{}", if has_a_clause { " and" } else { "" })
            }),
            "as" => Some(inflected(&self.formatted(site, port, "is", value, filling)?, filling.is_plural)),
            "one" => kind().map(|kind| inflected(kind, false)),
            "many" => Some(inflected(words, true)),
            "a" if value.is_kind() => Some(indefinite(&inflected(words, false))),
            "a" if !name_kind.is_empty() && self.drafter.find(name_kind, name().unwrap_or("")).is_some() => {
                self.one_named(name_kind, name()?)
            }
            "a" => Some(words.clone()),
            "or" => names(&|name| self.name(name_kind, name)),
            "any_of" => names(&|name| indefinite(&self.name(name_kind, name))),
            "that" => english::relative_clause(words),
            "not" => english::negated(words),
            "nth" => ORDINALS.get(words.parse::<usize>().ok()?.checked_sub(1)?).map(|&word| word.to_owned()),
            "more" => is_figure(words)
                .then(|| format!("{size} {}", if words.starts_with('-') { "less" } else { "more" })),
            "percent" => percent(typed()?.as_decimal()?),
            "is" if self.drafter.unit_tags.contains(name()?) => {
                Some(by_number(&indefinite(words), &format!("{words}s")))
            }
            "is" => Some(words.clone()),
            "unit" if self.drafter.unit_tags.contains(name()?) => Some(words.clone() + &by_number("", "s")),
            "unit" => Some(format!("unit{} that {} {words}", by_number("", "s"), by_number("is", "are"))),
            "formula" => self.formula(site, name()?),
            "figure" => self.figure(name()?),
            "growth" => {
                self.grown_by(name()?).map(|number| format!("this{POSSESSIVE} {}", self.name("", number)))
            }
            "term" => Some(
                if self.root.lasting().iter().any(|it| Some(&**it) == name()) {
                    " for good"
                } else {
                    " this battle"
                }
                .to_owned(),
            ),
            "effect" => self.effect_of(name()?),
            "creature" => self.creature(name()?),
            // Any other format names the input that says how many.
            count_port => {
                let count = self.input(site, count_port).map(|it| it.words).filter(|it| is_figure(it))?;
                filling.used.push(count_port.to_owned());
                match (kind(), &*count) {
                    (Some(kind), _) => Some(counted(kind, &count)),
                    (None, "1") => self.one_named(name_kind, name()?),
                    (None, _) => name().map(|_| format!("{count} copies of {words}")),
                }
            }
        }
    }

    fn one_named(&self, kind: &str, id: &str) -> Option<String> {
        let title = self.drafter.find(kind, id.trim_end_matches('+'))?.title();
        Some(format!("{} {}", english::article(title), self.name(kind, id)))
    }

    /// One of the card's numbers. A formula that the graph does not explain is said in words, if it can be.
    fn figure(&self, name: &str) -> Option<String> {
        let Definition::Card(card) = self.root else { return None };
        let formula = card.numbers.get(name)?.formula.trim();
        let is_grown = card.own_variables.keys().any(|variable| self.grown_by(variable) == Some(name));
        let is_stat = ["hp", "max_hp", "block", "energy"].contains(&formula);
        let is_status = self.drafter.find("status", formula).is_some();
        if formula.is_empty() || is_grown || self.is_rough {
            Some(format!("{{{name}}}"))
        } else {
            let owned = self.name(if is_stat { "stat" } else { "status" }, formula);
            (is_stat || is_status).then(|| format!("your {owned} ({{{name}}})"))
        }
    }

    /// The number of the card whose formula is `base + variable`.
    fn grown_by(&self, variable: &str) -> Option<&str> {
        let Definition::Card(card) = self.root else { return None };
        card.own_variables.get(variable)?;
        let sums = [format!("base+{variable}"), format!("{variable}+base")];
        let grown = card.numbers.iter().find(|(_, number)| sums.contains(&number.formula.replace(' ', "")));
        grown.map(|(name, _)| name.as_str())
    }

    /// A status that is only on or off says more by its text than by its name.
    fn effect_of(&self, status: &str) -> Option<String> {
        let Definition::Status(status) = self.drafter.find("status", status)? else { return None };
        let has_figures =
            cardwave_runtime::tooling::words::Template::new(&status.text).names().next().is_some();
        let mut letters = status.text.trim_end_matches('.').chars();
        let is_usable = status.cap == Some(1) && !has_figures && !self.is_rough;
        Some(letters.next().filter(|_| is_usable)?.to_lowercase().chain(letters).collect())
    }

    /// A card that stands for a unit reads as that unit.
    fn creature(&self, id: &str) -> Option<String> {
        let definition =
            self.drafter.find("unit", id).filter(|_| matches!(self.root, Definition::Card(_)))?;
        let Definition::Unit(unit) = definition else { return None };
        let writer = Writer::new(self.drafter, definition, false, self.is_rough);
        let abilities = writer.text()?;
        self.is_partial.set(self.is_partial.get() || writer.is_partial.get());
        let mut figures = Vec::from_iter(
            unit.stats.iter().map(|(stat, value)| format!("{value} {}", self.name("stat", stat))),
        );
        figures.push(
            unit.hp_up_to.map_or(format!("{} HP", unit.hp), |most| format!("{} to {most} HP", unit.hp)),
        );
        let statuses =
            unit.statuses.iter().filter(|(status, _)| !self.drafter.usual_statuses.contains(status.as_str()));
        figures.extend(statuses.map(|(status, stacks)| format!("{stacks} {}", self.name("status", status))));
        // The card's own keywords come at its end.
        let is_said_later = |tag: &String| {
            self.drafter.is_keyword(tag) && self.root.entity_fields().is_some_and(|it| it.tags.contains(tag))
        };
        let tags = Vec::from_iter(
            unit.tags.iter().filter(|tag| !is_said_later(tag)).map(|tag| self.name("tag", tag)),
        );
        let sort = if tags.is_empty() { "unit".to_owned() } else { tags.join(", ") };
        Some(format!("{sort}: {}. {abilities}", figures.join(", ")).trim_end_matches(['.', ' ']).to_owned())
    }
}

fn counted(kind: &str, count: &str) -> String {
    let one = inflected(kind, false);
    let many = inflected(kind, true);
    match count.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
        _ if count == "1" => indefinite(&one),
        Some(name) => format!("{{{name}, plural, one {{# {one}}} other {{# {many}}}}}"),
        None => format!("{count} {many}"),
    }
}

/// 1.5 gives "50% more".
fn percent(factor: Decimal) -> Option<String> {
    let change = factor.millionths().checked_sub(1_000_000).filter(|change| change % 10_000 == 0)? / 10_000;
    Some(format!("{}% {}", change.abs(), if change < 0 { "less" } else { "more" }))
}
