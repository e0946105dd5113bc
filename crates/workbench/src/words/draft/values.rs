//! What the inputs and outputs of nodes are called.

use cardwave_battle::Target;
use cardwave_battle::authoring::{Definition, marks};
use cardwave_runtime::graph::{Literal, PinRef};
use cardwave_runtime::tooling::words::KEYWORD;
use cardwave_runtime::{Control, Field, NodeRole, PortRole, Type};

use super::english::{self, Mention};
use super::slots::{Filled, plain};
use super::{Frame, Scope, Site, Writer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Plain,
    /// Its words are a kind of thing, and it is how many there are.
    Count,
    /// Its words are a statement.
    Condition,
    /// The enemy that a card is aimed at, which need not be named.
    Implied,
}

#[derive(Clone, Debug)]
pub(super) struct Value {
    pub(super) words: String,
    pub(super) sort: Sort,
}

impl Value {
    pub(super) fn plain(words: impl Into<String>) -> Self {
        Self { words: words.into(), sort: Sort::Plain }
    }

    pub(super) fn is_kind(&self) -> bool {
        self.sort != Sort::Condition && english::is_kind(&self.words)
    }

    /// Whether a verb after it is not in the third person singular.
    pub(super) fn is_plural(&self, format: &str) -> bool {
        let is_picked_set =
            matches!(Mention::leading(&self.words), Some(Mention::Pick { is_plural: true, .. }));
        self.words == "you" || is_picked_set || (self.is_kind() && !["a", "one"].contains(&format))
    }
}

impl Writer<'_> {
    /// Whom a graph acts for.
    pub(super) fn holder(&self) -> &'static str {
        if let Definition::Unit(_) = self.root { "this" } else { "you" }
    }

    /// What is typed into an input, or else its default.
    pub(super) fn literal<'s>(&self, site: Site<'s>, port: &str) -> Option<&'s Literal> {
        let default = || site.input(port).filter(|it| it.unwired.is_none())?.default.as_ref();
        site.node.set.get(port).or_else(default)
    }

    /// `None` if it has no words.
    pub(super) fn input(&self, site: Site<'_>, port: &str) -> Option<Value> {
        let declared = site.input(port);
        if let Some(source) = site.source_of(port) {
            let is_in_condition =
                site.scope.is_in_condition || declared.is_some_and(|it| it.ty == Type::Bool);
            return self.output(site.frame, source, Scope { is_in_condition, ..site.scope });
        }
        let Some(literal) = self.literal(site, port) else {
            return self.unwired(site, declared?.unwired.as_deref()?);
        };
        let kind = if let Some(Type::Name(kind)) = declared.map(|it| it.ty.item()) { kind } else { "" };
        let items = Vec::from_iter(literal.items().iter().map(|item| self.name(kind, &plain(item))));
        Some(english::listed(&items, "and")).filter(|words| !words.is_empty()).map(Value::plain)
    }

    /// A definition or a keyword is referred to, so that the text follows its name.
    pub(super) fn name(&self, kind: &str, name: &str) -> String {
        match (kind, name) {
            _ if self.drafter.find(kind, name).is_some_and(|it| it.entity_fields().is_some()) => {
                format!("{{{kind}:{name}}}")
            }
            ("tag", _) if self.drafter.project.keywords.contains_key(name) => format!("{{{KEYWORD}:{name}}}"),
            ("zone", "discard") => "discard pile".to_owned(),
            ("zone", "removed") => "removed cards".to_owned(),
            ("stat", "hp") => "HP".to_owned(),
            ("stat", "max_hp") => "max HP".to_owned(),
            ("stat", "draw") => "draw a turn".to_owned(),
            ("card", _) if name.ends_with('+') => self.name(kind, name.trim_end_matches('+')) + "+",
            _ => name.replace('_', " ").replace('{', "{{").replace(char::is_control, ""),
        }
    }

    /// By what the declaration says that an unwired input means.
    fn unwired(&self, site: Site<'_>, meaning: &str) -> Option<Value> {
        match meaning {
            "the source" => Some(Value::plain(self.holder())),
            "this" => Some(Value::plain("this")),
            "the target" => self.of_entry(site, Field::Target)?,
            "the run's card" => self.of_entry(site, Field::Card).unwrap_or(Some(Value::plain("this"))),
            _ => None,
        }
    }

    /// The outer `None` is for an entry that has no such output.
    fn of_entry(&self, site: Site<'_>, field: Field) -> Option<Option<Value>> {
        let root = Frame { definition: self.root, call: None };
        let entry = self.site(&root, site.scope.entry, site.scope)?;
        let port = entry.decl.ports.iter().find(|port| port.role == PortRole::Context(field))?;
        Some(self.output(&root, &PinRef::new(entry.id, &port.name), site.scope))
    }

    fn output(&self, frame: &Frame<'_>, pin: &PinRef, scope: Scope<'_>) -> Option<Value> {
        let site = self.site(frame, &pin.node, scope)?;
        let meaning = &site.decl.meaning;
        if meaning.starts_function {
            return self.argument(site, &pin.port);
        }
        if meaning.calls.is_some() {
            let callee = Frame { definition: self.callee(site)?, call: Some(site) };
            let mut ids = callee.definition.graph().nodes.keys();
            let mut returns = std::iter::from_fn(|| {
                ids.find_map(|id| {
                    self.site(&callee, id, site.scope)
                        .filter(|it| it.decl.meaning.control == Control::Returns)
                })
            });
            let only = returns.next().filter(|_| returns.next().is_none())?;
            return self.input(only, &pin.port);
        }
        let is_target = site.port(&pin.port, |it| it.role == PortRole::Context(Field::Target)).is_some();
        if is_target && (meaning.is_marked(marks::ON_PLAY) || meaning.is_marked(marks::ON_USE)) {
            return self.aimed_at();
        }
        let is_overtaken =
            self.latest_actions.borrow().get(&site.node.kind).is_some_and(|key| *key != site.key());
        if is_overtaken {
            return None;
        }
        // A control node's own phrase accounts for its inputs.
        let is_whole = |filled: &Filled<'_>| {
            site.decl.role != NodeRole::Value
                || self.accounts_for_inputs(site, &filled.used, filled.phrase.ignores_the_rest)
        };
        self.value_of(site, &pin.port, self.say(site, &pin.port, is_whole)?)
    }

    pub(super) fn value_of(&self, site: Site<'_>, port: &str, filled: Filled<'_>) -> Option<Value> {
        let Filled { phrase, mut words, .. } = filled;
        if phrase.words.starts_with('^') {
            let key = site.key();
            // Inside a loop or a condition, "a random enemy" would be read as a new pick.
            let may_be_first =
                !site.scope.is_in_condition && Some(&site.scope.loops) == self.loops_at.borrow().get(&key);
            words =
                Mention::Pick { is_plural: phrase.words.starts_with("^^"), may_be_first }.of(&key, &words);
        }
        let sort = match site.port(port, |it| it.role.is_output()).map(|it| &it.ty) {
            Some(Type::Bool) => Sort::Condition,
            Some(Type::Int) if english::is_kind(&words) => Sort::Count,
            _ => Sort::Plain,
        };
        Some(Value { words, sort })
    }

    fn aimed_at(&self) -> Option<Value> {
        let target = match self.root {
            Definition::Card(card) => {
                card.upgraded_target.filter(|_| self.is_upgraded).unwrap_or(card.target)
            }
            Definition::Potion(potion) => potion.target,
            _ => Target::None,
        };
        let picked =
            |words| Value::plain(Mention::Pick { is_plural: false, may_be_first: true }.of("target", words));
        match target {
            Target::Enemy if self.has_other_targets.get() => {
                Some(Value::plain(Mention::Topic.of("target", "the target")))
            }
            Target::Enemy => {
                Some(Value { words: Mention::Topic.of("target", "the enemy"), sort: Sort::Implied })
            }
            Target::Ally => Some(picked("an ally")),
            Target::AnyUnit => Some(picked("any unit")),
            _ => None,
        }
    }

    pub(super) fn callee(&self, call: Site<'_>) -> Option<&Definition> {
        self.drafter.find(cardwave_runtime::FUNCTION, call.decl.meaning.callee_of(call.node)?)
    }

    fn argument(&self, start: Site<'_>, name: &str) -> Option<Value> {
        let call = start.frame.call?;
        if call.is_given(name) {
            return self.input(Site { scope: Scope { join: None, ..start.scope }, ..call }, name);
        }
        let Definition::Function(function) = start.frame.definition else { return None };
        Some(Value::plain(plain(function.inputs.get(name)?.start()?)))
    }
}
