//! Everything that a project's players can read, for translating.

use cardwave_runtime::graph::{Graph, Literal};
use cardwave_runtime::tooling::words::{KEYWORD, MESSAGE, context_of};
use cardwave_runtime::{NodeDecl, NodeRole, Type};
use indexmap::IndexMap;

use super::texts::own_figures;
use super::with_built_ins;
use crate::definition::{Definition, Project, Ruling};
use crate::nodes::{catalog, marks};

/// What the battle itself says to players.
const BUILT_IN: &[&str] = &[
    "input is locked until the present wave has ended",
    "the battle is over",
    "no Choice is open",
    "pick at most {most}",
    "pick at least {fewest}",
    "an option can be picked only once",
    "that is not one of the options",
    "that card is not in the hand of anyone whose turn it is",
    "that card cannot be played",
    "it costs {cost} energy, and there is only {have}",
    "{name} forbids it",
    "a rule forbids it",
    "something forbids it",
    "it has no legal target",
    "it needs a target, and there are several",
    "that is not a legal target for it",
    "that is not yours to decide",
    "the player does not hold that",
    "Choose a card to add to your deck.",
    "Choose a card to remove from your deck.",
    "Choose a card to upgrade.",
    "Choose a card to transform.",
];

/// And what it says only in a project that has abilities.
const OF_ABILITIES: &[&str] = &[
    "its ability asks for any targets after it is played, so play it with none",
    "it cannot be activated from where it is, or not by the side whose turn it is",
    "its condition does not hold",
    "it has reached its use limit",
    "its cost cannot be paid",
    "it would not have enough targets",
    "what its effect requires does not hold",
    "it has lost its abilities",
    "Use a triggered ability?",
    "Which trigger goes on the chain first?",
    "Respond to {name}",
    "Choose an ability of {name}",
    "Choose a mode of {name}",
    "Choose another mode of {name}",
    "Choose a target for {name}",
    "Choose what to pay for {name}",
    "Choose how much to pay for {name}",
    "Choose whether to pay for {name}",
];

/// And in one whose players order replacements.
const OF_REPLACEMENT_ORDER: &[&str] = &["Choose what applies first", "Choose what applies first to {name}"];

/// Value nodes that are followed back from a port, in search of its words.
const MOST_FOLLOWED: usize = 64;

/// One text to translate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub context: String,
    pub source: String,
    /// Where it stands, in a form that outlasts a change to its words.
    pub place: String,
    /// For the translator.
    pub note: String,
    /// What a translation may show besides what the source does.
    pub figures: Vec<String>,
}

/// `set_snare` gives `Set snare`.
pub fn in_words(id: &str) -> String {
    let mut letters = id.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What players call an ability. `None` if it has only the id that the editor gave its node.
pub fn ability_title(name: &str) -> Option<String> {
    (name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_') != "ability")
        .then(|| in_words(name))
}

/// The declaration of a kind of node, which may be one of a game's own.
pub fn decl_among<'a>(own: &'a [NodeDecl], kind: &str) -> Option<&'a NodeDecl> {
    own.iter().find(|decl| decl.id == kind).or_else(|| catalog().decl(kind))
}

/// The nodes of a project's catalogue, if it has one.
pub fn game_decls<'a>(definitions: &[&'a Definition]) -> &'a [NodeDecl] {
    let catalogue =
        definitions.iter().find_map(|it| if let Definition::Catalogue(it) = it { Some(it) } else { None });
    catalogue.map_or(&[], |catalogue| &catalogue.declares.nodes)
}

/// Each once, in the order of the definitions.
pub fn messages(project: &Project, definitions: &[&Definition]) -> Vec<Message> {
    let mut gatherer =
        Gatherer { decls: game_decls(definitions), found: IndexMap::new(), has_abilities: false };
    for (id, keyword) in &project.keywords {
        let title = keyword.title(id);
        gatherer.part(KEYWORD, id, "name", title, "The name of a keyword.".to_owned(), &[]);
        gatherer.part(KEYWORD, id, "text", &keyword.text, format!("What the keyword {title} means."), &[]);
    }
    // A game with its own world has none of the battle's units or refusals.
    let is_battle = gatherer.decls.is_empty();
    for definition in if is_battle { with_built_ins(definitions) } else { definitions.to_vec() } {
        gatherer.fields(definition);
        gatherer.graph(definition);
    }
    let of_abilities = if gatherer.has_abilities { OF_ABILITIES } else { &[] };
    let orders_replacements = project.rulings.contains(&Ruling::PlayersOrderReplacements);
    let of_order = if orders_replacements { OF_REPLACEMENT_ORDER } else { &[] };
    for source in BUILT_IN.iter().chain(of_abilities).chain(of_order).filter(|_| is_battle) {
        gatherer.message(
            source,
            String::new(),
            "The battle says this, as a prompt or to refuse something.".to_owned(),
        );
    }
    gatherer.found.into_values().collect()
}

struct Gatherer<'a> {
    decls: &'a [NodeDecl],
    found: IndexMap<(String, String), Message>,
    has_abilities: bool,
}

impl Gatherer<'_> {
    fn add(&mut self, message: Message) {
        if !message.source.trim().is_empty() {
            self.found.entry((message.context.clone(), message.source.clone())).or_insert(message);
        }
    }

    fn part(&mut self, kind: &str, id: &str, part: &str, source: &str, note: String, figures: &[&str]) {
        let context = context_of(kind, id, part);
        let figures = figures.iter().map(|&name| name.to_owned()).collect();
        self.add(Message { place: String::new(), context, source: source.to_owned(), note, figures });
    }

    fn message(&mut self, source: &str, place: String, note: String) {
        let context = MESSAGE.to_owned();
        self.add(Message { context, source: source.to_owned(), place, note, figures: Vec::new() });
    }

    fn fields(&mut self, definition: &Definition) {
        if matches!(definition, Definition::Function(_) | Definition::Rules(_) | Definition::Catalogue(_)) {
            return;
        }
        let kind = definition.kind().as_str();
        let title = definition.title();
        let mut add = |part: &str, source: &str, note: String, figures: &[&str]| {
            self.part(kind, definition.id(), part, source, note, figures);
        };
        add("name", title, format!("The name of this {kind}."), &[]);
        if definition.entity_fields().is_none() {
            return;
        }
        let mut figures = own_figures(definition);
        if let Definition::Card(_) = definition {
            figures.push(super::texts::UPGRADED);
        }
        add("text", definition.text(), format!("The text of the {kind} {title}."), &figures);
        match definition {
            Definition::Card(card) => {
                add(
                    "upgraded_text",
                    &card.upgraded_text,
                    format!("The text of the upgraded {title}."),
                    &figures,
                );
            }
            Definition::Unit(unit) => {
                for (id, shown) in &unit.moves {
                    let name = if shown.name.is_empty() { id } else { &shown.name };
                    add(&format!("{id}/name"), name, format!("A move that {title} can intend."), &[]);
                    add(&format!("{id}/text"), &shown.text, format!("What {title}'s move {name} does."), &[]);
                }
            }
            _ => {}
        }
    }

    fn graph(&mut self, definition: &Definition) {
        let graph = definition.graph();
        let owner = format!("the {} {}", definition.kind(), definition.title());
        for (id, node) in &graph.nodes {
            let Some(decl) = decl_among(self.decls, &node.kind) else { continue };
            let place = |port: &str, item: usize| {
                let part = format!("{id}/{port}/{item}").replace(char::is_whitespace, "_");
                context_of(definition.kind().as_str(), definition.id(), &part)
            };
            if decl.meaning.is_marked(marks::ABILITY) {
                self.has_abilities = true;
                let name =
                    node.set.get("name").and_then(Literal::as_text).filter(|it| !it.is_empty()).unwrap_or(id);
                let title = ability_title(name).unwrap_or_default();
                self.message(
                    &title,
                    place("name", 0),
                    format!("An ability of {owner}, as a button says it."),
                );
            }
            for port in decl.ports.iter().filter(|port| port.for_players) {
                let mut budget = MOST_FOLLOWED;
                let mut texts = self.texts_at(graph, id, &port.name, &mut budget);
                if texts.is_empty() && port.unwired.is_some() {
                    texts.push(id.clone());
                }
                for (item, source) in texts.iter().enumerate() {
                    self.message(source, place(&port.name, item), format!("In {owner}: {}", port.help));
                }
            }
            // What a function is given may become a prompt inside it.
            let arguments =
                node.set.iter().filter(|(port, _)| decl.meaning.calls.as_ref().is_some_and(|it| it != *port));
            for (port, text) in arguments.filter_map(|(port, value)| Some((port, value.as_text()?))) {
                if text.contains(' ') {
                    self.message(
                        text,
                        place(port, 0),
                        format!("In {owner}: a text that a function is given."),
                    );
                }
            }
        }
    }

    /// The texts that can reach an input. One that Join Text builds has a `{gap}` for each value.
    fn texts_at(&self, graph: &Graph, id: &str, port: &str, budget: &mut usize) -> Vec<String> {
        let Some(node) = graph.nodes.get(id).filter(|_| *budget > 0) else { return Vec::new() };
        *budget -= 1;
        let wire_into =
            |id: &str, port: &str| graph.wires.iter().find(|it| it.to.node == id && it.to.port == port);
        let Some(wire) = wire_into(id, port) else {
            let declared =
                decl_among(self.decls, &node.kind).and_then(|it| it.ports.iter().find(|it| it.name == port));
            let typed = node.set.get(port).or(declared.and_then(|port| port.default.as_ref()));
            let texts = typed.into_iter().flat_map(Literal::items).filter_map(Literal::as_text);
            return texts.filter(|text| !text.is_empty()).map(str::to_owned).collect();
        };
        let source = &wire.from.node;
        let decl = graph.nodes.get(source).and_then(|node| decl_among(self.decls, &node.kind));
        let Some(decl) = decl.filter(|decl| decl.role == NodeRole::Value) else { return Vec::new() };
        let inputs =
            decl.ports.iter().filter(|it| it.role.takes_value() && matches!(it.ty, Type::Text | Type::Any));
        if !decl.meaning.is_marked(marks::JOINS_TEXT) {
            return inputs.flat_map(|input| self.texts_at(graph, source, &input.name, budget)).collect();
        }
        let mut pattern = String::new();
        for input in inputs {
            let typed = graph.nodes[source].set.get(&*input.name);
            match &self.texts_at(graph, source, &input.name, budget)[..] {
                [only] => pattern += only,
                _ if wire_into(source, &input.name).is_some() => {
                    pattern += &format!("{{value{}}}", pattern.matches('{').count() + 1)
                }
                _ => pattern += &typed.map(Literal::plain).unwrap_or_default(),
            }
        }
        vec![pattern]
    }
}
