//! Drafts a definition's text from the phrases of its nodes.
//!
//! A phrase is used only if it accounts for all that is wired or set on its node, so a draft leaves nothing out. Where no
//! phrase fits there is no draft. A *rough* draft has gaps there instead, and is what a text is checked against.

mod english;
mod flow;
mod formats;
mod formula;
mod phrase;
mod slots;
mod values;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use cardwave_battle::authoring::{Definition, Project, decl_among, game_decls, marks};
use cardwave_battle::{Cost, DefinitionKind};
use cardwave_runtime::graph::{Node, PinRef};
use cardwave_runtime::{NodeDecl, NodeRole, Port};

pub(super) use english::GAP;

/// A larger graph has no text that a player would read.
const MOST_NODES: usize = 120;
/// Slots that one draft may fill. Phrases are tried in turn, and a graph that is being edited may have cycles.
const FUEL: u32 = 4_000;
const DEEPEST: u8 = 24;
const LONGEST: usize = 420;

/// The tags that the default rules act on.
pub(super) const RULE_KEYWORDS: [&str; 4] = ["innate", "retain", "fleeting", "exhaust"];

/// A card's text, and that of its upgrade if that differs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draft {
    pub text: String,
    pub upgraded_text: String,
}

impl Draft {
    pub fn put_in(self, definition: &mut Definition) {
        *definition.words_mut().1 = self.text;
        *definition.follows_draft_mut() = false;
        if let Definition::Card(card) = definition {
            card.upgraded_text = self.upgraded_text;
        }
    }
}

pub(super) struct RoughDraft {
    pub(super) text: String,
    /// Whether some action had no phrase at all.
    pub(super) is_partial: bool,
}

/// Knows what a project's drafts can name.
pub struct Drafter<'a> {
    pub(super) project: &'a Project,
    pub(super) definitions: BTreeMap<(&'static str, &'a str), &'a Definition>,
    decls: &'a [NodeDecl],
    /// Tags that units are made with, which are taken for nouns.
    unit_tags: BTreeSet<&'a str>,
    /// Statuses that most units start with, which are rules more than they are abilities.
    usual_statuses: BTreeSet<&'a str>,
}

impl<'a> Drafter<'a> {
    pub fn new(project: &'a Project, definitions: &[&'a Definition]) -> Self {
        let units = Vec::from_iter(
            definitions.iter().filter_map(|it| if let Definition::Unit(it) = it { Some(it) } else { None }),
        );
        let mut holders = BTreeMap::<&str, usize>::new();
        for status in units.iter().flat_map(|unit| unit.statuses.keys()) {
            *holders.entry(status).or_default() += 1;
        }
        holders.retain(|_, count| *count > 1 && *count * 2 > units.len());
        Self {
            project,
            definitions: definitions.iter().map(|&it| ((it.kind().as_str(), it.id()), it)).collect(),
            decls: game_decls(definitions),
            unit_tags: units.iter().flat_map(|unit| &unit.tags).map(String::as_str).collect(),
            usual_statuses: holders.into_keys().collect(),
        }
    }

    /// Whether the project's texts are in the language of the drafts.
    pub fn is_english(&self) -> bool {
        self.project
            .source_language()
            .split(['-', '_'])
            .next()
            .is_some_and(|it| it.eq_ignore_ascii_case("en"))
    }

    /// `None` if it would be wrong, unreadable or empty.
    pub fn draft(&self, definition: &Definition) -> Option<Draft> {
        let text = Writer::new(self, definition, false, false).text()?;
        let mut upgraded_text = String::new();
        if matches!(definition, Definition::Card(card) if card.max_upgrades > 0) {
            upgraded_text = Writer::new(self, definition, true, false).text()?;
        }
        if upgraded_text == text {
            upgraded_text.clear();
        }
        (!text.is_empty() && text.len() <= LONGEST).then_some(Draft { text, upgraded_text })
    }

    pub(super) fn rough(&self, definition: &Definition, is_upgraded: bool) -> Option<RoughDraft> {
        let writer = Writer::new(self, definition, is_upgraded, true);
        Some(RoughDraft { text: writer.text()?, is_partial: writer.is_partial.get() })
    }

    pub(super) fn find(&self, kind: &str, id: &str) -> Option<&'a Definition> {
        let kind = DefinitionKind::ALL.iter().find(|known| known.as_str() == kind)?;
        self.definitions.get(&(kind.as_str(), id)).copied()
    }

    /// Whether players are to be told of a card's tag.
    pub(super) fn is_keyword(&self, tag: &str) -> bool {
        RULE_KEYWORDS.contains(&tag) || self.project.keywords.contains_key(tag)
    }
}

/// A graph, and the call that led into it.
struct Frame<'a> {
    definition: &'a Definition,
    call: Option<Site<'a>>,
}

/// A node, as it is reached.
#[derive(Clone, Copy)]
struct Site<'a> {
    frame: &'a Frame<'a>,
    id: &'a str,
    node: &'a Node,
    decl: &'a NodeDecl,
    scope: Scope<'a>,
}

#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    /// The node of the drafted graph that began the run.
    entry: &'a str,
    /// Where the branch that is being worded meets the others again.
    join: Option<&'a str>,
    loops: u8,
    depth: u8,
    is_in_condition: bool,
}

impl<'a> Site<'a> {
    fn port(self, name: &str, has_role: impl Fn(&Port) -> bool) -> Option<&'a Port> {
        self.decl.ports.iter().find(|port| port.name == name && has_role(port))
    }

    fn input(self, name: &str) -> Option<&'a Port> {
        self.port(name, |port| port.role.takes_value())
    }

    fn source_of(self, input: &str) -> Option<&'a PinRef> {
        let wires = &self.frame.definition.graph().wires;
        wires.iter().find(|wire| wire.to.node == self.id && wire.to.port == input).map(|wire| &wire.from)
    }

    /// Each wired exit, with the node that it leads to.
    fn exits(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let wires = self.frame.definition.graph().wires.iter();
        wires
            .filter(move |it| it.from.node == self.id && it.is_flow())
            .map(|it| (&*it.from.port, &*it.to.node))
    }

    fn is_given(self, input: &str) -> bool {
        let is_default = |value| {
            self.input(input).is_some_and(|it| it.unwired.is_none() && it.default.as_ref() == Some(value))
        };
        self.source_of(input).is_some() || self.node.set.get(input).is_some_and(|value| !is_default(value))
    }

    /// It differs for each call of a function.
    fn key(self) -> String {
        format!("{}<{}>", self.frame.call.map(Site::key).unwrap_or_default(), self.id)
    }
}

/// Writes one text.
struct Writer<'a> {
    drafter: &'a Drafter<'a>,
    root: &'a Definition,
    is_upgraded: bool,
    is_rough: bool,
    fuel: Cell<u32>,
    is_partial: Cell<bool>,
    /// How many loops deep each control node's results hold, by its key.
    loops_at: RefCell<BTreeMap<String, u8>>,
    /// The nodes whose picks must be mentioned.
    pickers: RefCell<BTreeSet<String>>,
    /// The key of the last action of each kind so far, which is the one that "that" would be taken to mean.
    latest_actions: RefCell<BTreeMap<String, String>>,
    /// Whether an action has been done to someone besides you and the enemy that is aimed at.
    has_other_targets: Cell<bool>,
}

impl<'a> Writer<'a> {
    fn new(drafter: &'a Drafter<'a>, root: &'a Definition, is_upgraded: bool, is_rough: bool) -> Self {
        Self {
            drafter,
            root,
            is_upgraded,
            is_rough,
            fuel: FUEL.into(),
            is_partial: false.into(),
            loops_at: RefCell::default(),
            pickers: RefCell::default(),
            latest_actions: RefCell::default(),
            has_other_targets: false.into(),
        }
    }

    /// Another node of a graph, one step further in.
    fn site<'s>(&'s self, frame: &'s Frame<'s>, id: &'s str, scope: Scope<'s>) -> Option<Site<'s>> {
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        let graph = frame.definition.graph();
        if scope.depth >= DEEPEST || graph.nodes.len() > MOST_NODES || graph.wires.len() > 4 * MOST_NODES {
            self.fuel.set(0);
            return None;
        }
        let node = graph.nodes.get(id)?;
        let decl = decl_among(self.drafter.decls, &node.kind)?;
        Some(Site { frame, id, node, decl, scope: Scope { depth: scope.depth + 1, ..scope } })
    }

    fn text(&self) -> Option<String> {
        self.root.entity_fields().filter(|_| self.drafter.is_english())?;
        let frame = Frame { definition: self.root, call: None };
        let mut sentences = Vec::new();
        let mut can_be_activated = false;
        for id in self.root.graph().nodes.keys() {
            let site = self.site(&frame, id, Scope { entry: id, ..Scope::default() })?;
            let is_idle = site.decl.role == NodeRole::Entry && site.exits().next().is_none();
            if !is_idle && matches!(site.decl.role, NodeRole::Entry | NodeRole::Answer) {
                can_be_activated |= site.decl.meaning.is_marked(marks::ON_ACTIVATE);
                // What playing it does comes first.
                let place = if site.decl.meaning.is_marked(marks::ON_PLAY) { 0 } else { sentences.len() };
                sentences.insert(place, self.listener(site)?);
            }
        }
        let is_mentioned = |key: &String| sentences.iter().any(|words| english::Mention::is_made(key, words));
        let mut is_clear = self.pickers.borrow().iter().all(is_mentioned);
        for sentence in &mut sentences {
            let (words, can_be_followed) = english::settled(sentence, self.root.kind().as_str());
            *sentence = words;
            is_clear &= can_be_followed;
        }
        if let Definition::Card(card) = self.root {
            if card.cost == Cost::Unplayable && !can_be_activated {
                sentences.insert(0, "unplayable".to_owned());
            }
            let tags = card.upgraded_tags.as_ref().filter(|_| self.is_upgraded).unwrap_or(&card.tags);
            sentences.extend(
                tags.iter().filter(|tag| self.drafter.is_keyword(tag)).map(|tag| self.name("tag", tag)),
            );
        }
        sentences.retain(|sentence| !sentence.is_empty());
        sentences.dedup_by(|next, sentence| english::adds_to_what_it_has(sentence, next));
        ((is_clear || self.is_rough) && self.fuel.get() > 0)
            .then(|| english::as_sentences(&sentences.join(". ")))
    }
}
