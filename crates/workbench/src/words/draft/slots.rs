//! Picks a node's phrase, and fills its slots.

use cardwave_runtime::graph::Literal;
use cardwave_runtime::{NodeRole, PortRole};

use super::english::{self, GAP, ITEM, Mention};
use super::phrase::{Part, Phrase, parts};
use super::values::{Sort, Value};
use super::{Site, Writer};

/// One try at a phrase.
#[derive(Clone, Default)]
pub(super) struct Filling {
    /// The ports that it has accounted for.
    pub(super) used: Vec<String>,
    /// Of the last slot.
    pub(super) is_plural: bool,
    /// A slot that has no words becomes a gap.
    is_forced: bool,
    is_optional: bool,
}

pub(super) struct Filled<'a> {
    pub(super) phrase: Phrase<'a>,
    pub(super) words: String,
    pub(super) used: Vec<String>,
}

impl Writer<'_> {
    /// The first phrase for a port that can be filled, and that `is_whole` accepts.
    pub(super) fn say<'s>(
        &self,
        site: Site<'s>,
        port: &'s str,
        is_whole: impl Fn(&Filled<'s>) -> bool,
    ) -> Option<Filled<'s>> {
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        let may_force = self.is_rough && port.is_empty();
        for is_forced in [false, true].into_iter().take(1 + usize::from(may_force)) {
            for phrase in Phrase::all(site.decl, port) {
                let holds = |guard: &super::phrase::Guard<'_>| {
                    guard.takes_anything() || guard.admits(&self.reading(site, guard.port))
                };
                if !phrase.guards.iter().all(holds) {
                    continue;
                }
                let guarded = phrase.guards.iter().map(|guard| guard.port).chain(phrase.picks_from);
                let mut filling =
                    Filling { used: guarded.map(str::to_owned).collect(), is_forced, ..Filling::default() };
                let Some(words) = self.fill(site, phrase.words.trim_start_matches('^'), &mut filling) else {
                    continue;
                };
                let filled = Filled { phrase, words, used: filling.used };
                if is_whole(&filled) {
                    return Some(filled);
                }
                if is_forced {
                    // Something about it goes unsaid, so its figures and targets are not to be relied on.
                    return Some(Filled { words: format!("{GAP} {}", filled.words), ..filled });
                }
            }
        }
        None
    }

    /// Whether a phrase has left out nothing that is wired or set.
    pub(super) fn accounts_for_inputs(
        &self,
        site: Site<'_>,
        used: &[String],
        ignores_the_rest: bool,
    ) -> bool {
        let wires = site.frame.definition.graph().wires.iter();
        let wired = wires.filter(|wire| wire.to.node == site.id && !wire.is_flow()).map(|wire| &wire.to.port);
        let is_accounted_for = |input: &String| {
            !site.is_given(input)
                || used.contains(input)
                || site.input(input).is_some_and(|port| port.for_players)
                || Phrase::all(site.decl, input)
                    .any(|phrase| phrase.words.is_empty() && phrase.guards.is_empty())
        };
        ignores_the_rest || wired.chain(site.node.set.keys()).all(is_accounted_for)
    }

    /// What a guard compares with. It is empty for what is neither wired nor set.
    fn reading(&self, site: Site<'_>, port: &str) -> String {
        match port {
            "@kind" => return self.root.kind().to_string(),
            "@upgraded" => return self.is_upgraded.to_string(),
            _ => {}
        }
        let input = site.input(port);
        if input.is_none() {
            let mut wires = site.frame.definition.graph().wires.iter();
            return if wires.any(|it| it.from.node == site.id && it.from.port == port) {
                "wired"
            } else {
                ""
            }
            .to_owned();
        }
        let typed = self.literal(site, port).filter(|_| site.source_of(port).is_none());
        let value = match typed {
            Some(literal) => return Vec::from_iter(literal.items().iter().map(plain)).join(","),
            None => self.input(site, port),
        };
        match value {
            None if site.source_of(port).is_some() => GAP.to_owned(),
            None => String::new(),
            Some(value) if matches!(Mention::leading(&value.words), Some(Mention::Pick { .. })) => {
                "picked".to_owned()
            }
            Some(value) => english::settled(&super::formats::whole(&value).unwrap_or(value.words), "")
                .0
                .replace(' ', "_"),
        }
    }

    fn fill(&self, site: Site<'_>, words: &str, filling: &mut Filling) -> Option<String> {
        let mut text = String::new();
        for part in parts(words) {
            text += &match part {
                Part::Words(words) => words.to_owned(),
                Part::Item => ITEM.to_string(),
                Part::Number { one, many } => english::by_number(one, many),
                Part::Verb { third_person, other } => {
                    if filling.is_plural { other } else { third_person }.to_owned()
                }
                Part::Topic(inner) => Mention::Topic.of(inner, &self.fill(site, inner, filling)?),
                Part::Optional(inner) => self.optional(site, inner, filling),
                Part::Measure(inner) => self.measure(site, inner, filling)?,
                Part::Slot { port, format } => self.slot(site, port, format, filling)?,
            };
        }
        Some(text)
    }

    /// What is dropped here is not accounted for, so the whole phrase then fails if it was given.
    fn optional(&self, site: Site<'_>, words: &str, filling: &mut Filling) -> String {
        let mut trial = Filling { is_optional: true, ..filling.clone() };
        let Some(text) = self.fill(site, words, &mut trial) else { return String::new() };
        filling.used = trial.used;
        if text.contains(IMPLIED) { String::new() } else { text }
    }

    fn measure(&self, site: Site<'_>, words: &str, filling: &mut Filling) -> Option<String> {
        let Some(Part::Slot { port, format }) = parts(words).next() else { return None };
        let amount = self.slot(site, port, if format.is_empty() { "any" } else { format }, filling)?;
        let noun = self.fill(site, words.split_once("} ")?.1, filling)?;
        let is_short = english::is_figure(&amount) || amount == GAP;
        Some(if is_short { format!("{amount} {noun}") } else { format!("{noun} equal to {amount}") })
    }

    fn slot(&self, site: Site<'_>, port: &str, format: &str, filling: &mut Filling) -> Option<String> {
        let is_exit = port.ends_with('*') || site.port(port, |it| it.role == PortRole::FlowOut).is_some();
        let is_input = site.input(port).is_some();
        let is_plain_default =
            is_input && !site.is_given(port) && site.input(port).is_some_and(|it| it.unwired.is_none());
        if filling.is_optional && is_plain_default {
            return None;
        }
        let words = if is_exit {
            self.exit(site, port, format)
        } else {
            self.value_slot(site, port, format, filling)
        };
        let is_gap = filling.is_forced && (!filling.is_optional || site.is_given(port));
        let words = words.or_else(|| is_gap.then(|| GAP.to_owned()))?;
        filling.used.push(port.to_owned());
        Some(words)
    }

    fn value_slot(&self, site: Site<'_>, port: &str, format: &str, filling: &mut Filling) -> Option<String> {
        let value = match port {
            "@self" => Value::plain(self.holder()),
            "@stacks" => Value::plain("{stacks}"),
            _ if site.input(port).is_some() => self.worded_input(site, port, filling)?,
            _ => {
                let filled = self
                    .say(site, port, |_| true)
                    .filter(|it| !it.words.is_empty() || !it.used.is_empty())?;
                filling.used.extend(filled.used.iter().cloned());
                let value = self.value_of(site, port, filled)?;
                if value.words.is_empty() {
                    return Some(IMPLIED.to_string()).filter(|_| filling.is_optional);
                }
                value
            }
        };
        if value.sort == Sort::Implied && filling.is_optional {
            return Some(IMPLIED.to_string());
        }
        if port == "targets" && value.sort != Sort::Implied && value.words != self.holder() {
            self.has_other_targets.set(true);
        }
        // A condition on each unit has to become a clause about them.
        if site.decl.role != NodeRole::Value && value.words.contains(ITEM) && format != "that" {
            return None;
        }
        let words = self.formatted(site, port, format, &value, filling);
        filling.is_plural = value.is_plural(format);
        words
    }

    /// A typed value may have a phrase of its own, as `whose=enemy` does.
    fn worded_input(&self, site: Site<'_>, port: &str, filling: &mut Filling) -> Option<Value> {
        match self.say(site, port, |_| site.source_of(port).is_none()) {
            Some(filled) => {
                filling.used.extend(filled.used);
                Some(Value::plain(filled.words))
            }
            None => self.input(site, port),
        }
    }
}

/// Marks an optional part that is accounted for, and goes without saying.
const IMPLIED: char = '\u{8}';

/// `2.0` reads as 2.
pub(super) fn plain(literal: &Literal) -> String {
    literal.as_int().map_or_else(|| literal.plain(), |whole| whole.to_string())
}
