//! Finding what a project's definitions hold, and replacing it.

use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Checker, Definition, id_fault};
use cardwave_runtime::graph::{Literal, Node};
use cardwave_runtime::tooling::words::{Leaf, Piece, Template};
use cardwave_runtime::{Decimal, Graph, Type, VARIABLE, suggest};

use super::mentions::{MOVE, Mention, Mentions, STAT, TAG, ZONE};
use super::{Body, DocId, Usage, Workspace};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct QueryError(String);

/// Terms such as `node:draw tag:attack`, all of which a definition must meet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query(Vec<Term>);

/// Its words are in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Term {
    /// Part of any name, text, note, comment, node or value.
    Anywhere(String),
    /// The id of a kind of node.
    Node(String),
    /// After a `node:`, only in such nodes.
    Value {
        value: String,
        node: Option<String>,
    },
    Text(String),
    /// A status, a tag or the like, by its id.
    Name {
        kind: &'static str,
        id: String,
    },
    Field {
        name: String,
        value: Option<String>,
    },
    Kind(DefinitionKind),
    Unfinished,
}

const OWN_PREFIXES: [&str; 6] = ["node", "value", "text", "field", "kind", "is"];

fn name_kinds() -> impl Iterator<Item = &'static str> {
    DefinitionKind::ALL.iter().map(|kind| kind.as_str()).chain([TAG, VARIABLE, STAT, ZONE, MOVE, "event"])
}

/// Parted at spaces, other than those within quotes.
fn words_of(typed: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut is_quoted = false;
    for letter in typed.chars() {
        match words.last_mut() {
            _ if "\"“”".contains(letter) => is_quoted ^= true,
            Some(word) if is_quoted || !letter.is_whitespace() || word.ends_with(':') => word.push(letter),
            _ => words.push(String::new()),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn is_called(wanted: &str, id: &str, title: &str) -> bool {
    [id, title].iter().any(|name| name.to_lowercase().replace('_', " ") == wanted.replace('_', " "))
}

fn unknown<'a>(what: &str, wanted: &str, known: impl IntoIterator<Item = &'a str>) -> QueryError {
    let advice = suggest(wanted, known).map(|it| format!("; {it}")).unwrap_or_default();
    QueryError(format!("there is no {what} {wanted:?}{advice}"))
}

impl Query {
    /// A node or a definition may be called by its id or its name.
    pub fn new(workspace: &Workspace, typed: &str) -> Result<Self, QueryError> {
        let mut terms = Vec::new();
        for word in words_of(&typed.to_lowercase()) {
            let term = match word.split_once(':').map(|(prefix, rest)| (prefix, rest.trim())) {
                None => Term::Anywhere(word),
                Some((prefix, "")) => return Err(QueryError(format!("say what to find after {prefix}:"))),
                Some((prefix, rest)) => Term::new(workspace, prefix, rest, terms.last())?,
            };
            terms.push(term);
        }
        Ok(Self(terms))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether its last term is of a sort that can be replaced.
    pub fn can_replace(&self) -> bool {
        matches!(self.0.last(), Some(Term::Node(_) | Term::Value { .. } | Term::Text(_) | Term::Name { .. }))
    }
}

fn node_kind(checker: &Checker, wanted: &str) -> Result<String, QueryError> {
    let decls = || checker.catalog().decls();
    let found = decls()
        .find(|decl| decl.id == wanted)
        .or_else(|| decls().find(|decl| is_called(wanted, &decl.id, &decl.title)));
    found
        .map(|decl| decl.id.to_string())
        .ok_or_else(|| unknown("node", wanted, decls().map(|decl| &*decl.id)))
}

/// A name that is no definition's is taken as it is, since a broken graph may have it.
fn id_called(workspace: &Workspace, kind: &str, wanted: &str) -> String {
    let of_kind = || workspace.definitions().map(|(_, it)| it).filter(|it| it.kind().as_str() == kind);
    let lower = wanted.to_lowercase();
    let found = of_kind()
        .find(|it| it.id() == wanted)
        .or_else(|| of_kind().find(|it| is_called(&lower, it.id(), it.title())));
    found.map_or(wanted, |it| it.id()).to_owned()
}

/// Shows each name in a graph, if one of them may be `id`. Checking a graph is what takes the time.
fn each_name_in_graph(
    checker: &Checker,
    definition: &mut Definition,
    id: &str,
    see: &mut dyn FnMut(&Mention<'_>, &mut String),
) {
    if may_name(definition, id) {
        let checked = checker.check_graph(definition);
        Mentions(see).in_graph(&checked, definition.graph_mut());
    }
}

fn may_name(definition: &Definition, id: &str) -> bool {
    let mut values =
        definition.graph().nodes.values().flat_map(|node| node.set.values()).flat_map(Literal::items);
    values.any(|value| value.as_text().is_some_and(|text| is_name(text, id)))
}

/// With each default that is in force on one kind of node written out.
fn with_defaults(checker: &Checker, definition: &Definition, kind: &str) -> Definition {
    let mut full = definition.clone();
    let Graph { nodes, wires, .. } = full.graph_mut();
    let ports = checker.catalog().decl(kind).map_or(&[][..], |decl| &decl.ports);
    for (id, node) in nodes.iter_mut().filter(|(_, node)| node.kind == kind) {
        let is_wired = |port: &str| wires.iter().any(|wire| wire.to.node == *id && wire.to.port == port);
        for port in
            ports.iter().filter(|port| !port.advanced && port.unwired.is_none() && !is_wired(&port.name))
        {
            if let Some(default) = &port.default {
                node.set.entry(port.name.to_string()).or_insert_with(|| default.clone());
            }
        }
    }
    full
}

fn decimal(text: &str) -> Option<Decimal> {
    Decimal::from_f64(text.parse().ok()?)
}

fn is_value(literal: &Literal, wanted: &str) -> bool {
    let is_number = decimal(wanted).is_some_and(|number| literal.as_decimal() == Some(number));
    is_number || literal.as_text().map_or_else(|| literal.plain(), str::to_lowercase) == wanted
}

fn is_name(text: &str, id: &str) -> bool {
    text.trim_end_matches('+').to_lowercase() == id.to_lowercase()
}

/// One definition that is being searched.
struct Searched<'a> {
    checker: &'a Checker,
    document: DocId,
    definition: &'a Definition,
}

impl Searched<'_> {
    fn field(&self, place: impl Into<String>) -> Usage {
        Usage { document: self.document, node: None, place: place.into() }
    }

    fn title<'a>(&'a self, node: &'a Node) -> &'a str {
        self.checker.catalog().decl(&node.kind).map_or(&node.kind, |decl| &decl.title)
    }

    fn nodes(&self, is_hit: impl Fn(&str, &Node) -> bool) -> Vec<Usage> {
        let hits = self.definition.graph().nodes.iter().filter(|(id, node)| is_hit(id, node));
        hits.map(|(id, node)| Usage { node: Some(id.clone()), ..self.field(self.title(node)) }).collect()
    }

    fn values(&self, is_hit: impl Fn(&Node, &str, &Literal) -> bool) -> Vec<Usage> {
        let mut hits = Vec::new();
        for (id, node) in &self.definition.graph().nodes {
            for (port, value) in
                node.set.iter().filter(|(port, it)| it.items().iter().any(|it| is_hit(node, port, it)))
            {
                let place = format!("{}: {} {}", self.title(node), port.replace('_', " "), value.plain());
                hits.push(Usage { node: Some(id.clone()), ..self.field(place) });
            }
        }
        hits
    }

    fn texts(&self, part: &str) -> Vec<Usage> {
        let has = |text: &str| text.to_lowercase().contains(part);
        let definition = self.definition;
        let upgraded = if let Definition::Card(card) = definition { &*card.upgraded_text } else { "" };
        let fields = [("text", definition.text()), ("upgraded text", upgraded)]
            .into_iter()
            .filter(|(_, text)| has(text));
        let mut hits = Vec::from_iter(fields.map(|(place, text)| self.field(format!("{place}: {text}"))));
        hits.extend(self.values(|node, port, it| {
            it.as_text().is_some_and(has) && is_free_text(self.checker, node, port)
        }));
        hits
    }

    fn anywhere(&self, part: &str) -> Vec<Usage> {
        let has = |text: &str| text.to_lowercase().contains(part);
        let definition = self.definition;
        let tags = definition.entity_fields().into_iter().flat_map(|it| it.tags).map(|tag| ("tag", &**tag));
        let comments = definition.graph().layout.comments.iter().map(|it| ("comment", &*it.text));
        let name = if has(definition.title()) { definition.title() } else { definition.id() };
        let fields = [("name", name), ("text", definition.text()), ("notes", definition.notes())];
        let fields = fields.into_iter().chain(tags).chain(comments).filter(|(_, text)| has(text));
        let mut hits = Vec::from_iter(fields.map(|(place, text)| self.field(format!("{place}: {text}"))));
        hits.extend(self.nodes(|_, node| has(self.title(node)) || has(&node.kind)));
        hits.extend(self.values(|_, _, it| it.as_text().is_some_and(has) || is_value(it, part)));
        hits
    }

    fn names(&self, kind: &str, id: &str) -> Vec<Usage> {
        let mut hits = Vec::new();
        let mut note = |mention: &Mention<'_>, name: &mut String| {
            if mention.kind == kind && is_name(name, id) {
                let place = if mention.node.is_some() {
                    format!("{}: {kind} {name}", mention.place)
                } else {
                    mention.place.to_owned()
                };
                hits.push(Usage { node: mention.node.map(str::to_owned), ..self.field(place) });
            }
        };
        if may_name(self.definition, id) {
            each_name_in_graph(self.checker, &mut self.definition.clone(), id, &mut note);
        }
        each_name_in_fields(&mut self.definition.with_graph(Graph::default()), &mut note);
        hits.dedup();
        hits
    }
}

fn is_free_text(checker: &Checker, node: &Node, port: &str) -> bool {
    let port =
        checker.catalog().decl(&node.kind).and_then(|decl| decl.ports.iter().find(|it| it.name == port));
    port.is_some_and(|port| *port.ty.item() == Type::Text && port.options.is_empty())
}

fn each_name_in_fields(definition: &mut Definition, see: &mut dyn FnMut(&Mention<'_>, &mut String)) {
    Mentions(see).in_fields(definition);
    if let Definition::Rules(rules) = definition {
        Mentions(see).keys(TAG, "destinations", &mut rules.destinations);
    }
    // Those of a card have been seen already.
    if definition.kind() != DefinitionKind::Card {
        for tag in definition.tags_mut().into_iter().flatten() {
            see(&Mention { kind: TAG, node: None, place: "tags" }, tag);
        }
    }
}

impl Term {
    fn new(
        workspace: &Workspace,
        prefix: &str,
        rest: &str,
        before: Option<&Self>,
    ) -> Result<Self, QueryError> {
        let kinds = || DefinitionKind::ALL.iter().copied();
        Ok(match prefix {
            "node" => Self::Node(node_kind(&workspace.checker(), rest)?),
            "value" => {
                let node = if let Some(Self::Node(kind)) = before { Some(kind.clone()) } else { None };
                Self::Value { value: rest.to_owned(), node }
            }
            "text" => Self::Text(rest.to_owned()),
            "field" => match rest.split_once('=') {
                Some((name, value)) => Self::Field { name: name.to_owned(), value: Some(value.to_owned()) },
                None => Self::Field { name: rest.to_owned(), value: None },
            },
            "kind" => Self::Kind(
                kinds()
                    .find(|kind| kind.as_str() == rest)
                    .ok_or_else(|| unknown("kind", rest, kinds().map(DefinitionKind::as_str)))?,
            ),
            "is" if rest == "unfinished" => Self::Unfinished,
            "is" => return Err(unknown("mark", rest, ["unfinished"])),
            _ => {
                let known = || OWN_PREFIXES.into_iter().chain(name_kinds());
                let kind = name_kinds()
                    .find(|kind| *kind == prefix)
                    .ok_or_else(|| unknown("way to search by", prefix, known()))?;
                Self::Name { kind, id: id_called(workspace, kind, rest) }
            }
        })
    }

    /// `None` if the definition does not meet it. A term that only narrows has no hits of its own.
    fn hits(&self, searched: &Searched<'_>) -> Option<Vec<Usage>> {
        let definition = searched.definition;
        let hits = match self {
            Self::Kind(kind) => return (definition.kind() == *kind).then(Vec::new),
            Self::Unfinished => return definition.is_unfinished().then(Vec::new),
            Self::Field { name, value } => {
                let (_, own) = definition.fields().iter().find(|(own, _)| own.to_lowercase() == *name)?;
                return value.as_ref().is_none_or(|value| own.to_lowercase() == *value).then(Vec::new);
            }
            Self::Anywhere(part) => searched.anywhere(part),
            Self::Node(kind) => searched.nodes(|_, node| node.kind == *kind),
            Self::Text(part) => searched.texts(part),
            Self::Name { kind, id } => searched.names(kind, id),
            Self::Value { value, node: only } => {
                let full = only.as_ref().map(|kind| with_defaults(searched.checker, definition, kind));
                let searched = Searched { definition: full.as_ref().unwrap_or(definition), ..*searched };
                let mut hits = searched.values(|node, _, it| {
                    only.as_ref().is_none_or(|kind| node.kind == *kind) && is_value(it, value)
                });
                if let (Definition::Card(card), None) = (definition, only) {
                    let numbers = card.numbers.iter().filter(|(_, it)| is_value(&it.base.into(), value));
                    hits.extend(numbers.map(|(name, it)| searched.field(format!("{name} {}", it.base))));
                }
                hits
            }
        };
        (!hits.is_empty()).then_some(hits)
    }

    fn replace(&self, checker: &Checker, definition: &mut Definition, new: &str) -> Result<(), QueryError> {
        if let Self::Name { kind, id } = self {
            let mut rename = |mention: &Mention<'_>, name: &mut String| {
                if mention.kind == *kind && is_name(name, id) {
                    new.clone_into(name);
                }
            };
            each_name_in_graph(checker, definition, id, &mut rename);
            each_name_in_fields(definition, &mut rename);
            return Ok(());
        }
        if let Self::Value { node: Some(kind), .. } = self {
            *definition = with_defaults(checker, definition, kind);
        }
        self.replace_in_fields(definition, new)?;
        for node in definition.graph_mut().nodes.values_mut() {
            if matches!(self, Self::Node(kind) if node.kind == *kind) {
                new.clone_into(&mut node.kind);
            }
            let bare = Node::new(&node.kind);
            for (port, value) in &mut node.set {
                let items = match value {
                    Literal::List(items) => items.as_mut_slice(),
                    one => std::slice::from_mut(one),
                };
                for item in items {
                    self.replace_item(checker, (&bare, port), item, new)?;
                }
            }
        }
        Ok(())
    }

    fn replace_in_fields(&self, definition: &mut Definition, new: &str) -> Result<(), QueryError> {
        match (self, &mut *definition) {
            (Self::Text(part), Definition::Card(card)) => {
                card.text = replaced(&card.text, part, new);
                card.upgraded_text = replaced(&card.upgraded_text, part, new);
            }
            (Self::Text(part), _) => *definition.words_mut().1 = replaced(definition.text(), part, new),
            (Self::Value { value, node: None }, Definition::Card(card)) => {
                for number in card.numbers.values_mut().filter(|it| is_value(&it.base.into(), value)) {
                    number.base = new.parse().map_err(|_| unfit(new, "a whole number"))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn replace_item(
        &self,
        checker: &Checker,
        (node, port): (&Node, &str),
        item: &mut Literal,
        new: &str,
    ) -> Result<(), QueryError> {
        match (self, &mut *item) {
            (Self::Text(part), Literal::Text(text)) if is_free_text(checker, node, port) => {
                *text = replaced(text, part, new)
            }
            (Self::Value { value, node: only }, old)
                if only.as_ref().is_none_or(|kind| node.kind == *kind) && is_value(old, value) =>
            {
                *item = match old {
                    Literal::Text(_) => new.into(),
                    Literal::Bool(_) => Literal::Bool(new.parse().map_err(|_| unfit(new, "true or false"))?),
                    _ => new
                        .parse()
                        .ok()
                        .map(Literal::Int)
                        .or(decimal(new).map(Literal::Float))
                        .ok_or_else(|| unfit(new, "a number"))?,
                };
            }
            _ => {}
        }
        Ok(())
    }
}

fn unfit(new: &str, wanted: &str) -> QueryError {
    QueryError(format!("{new:?} cannot stand where {wanted} does"))
}

/// In any letter case, and keeping a capital. Figures, names and the grammar of plurals stay.
fn replaced(text: &str, part: &str, new: &str) -> String {
    let template = Template::new(text);
    let runs = template
        .all()
        .into_iter()
        .filter_map(|piece| if let Piece::Leaf(Leaf::Words(words)) = piece { Some(*words) } else { None });
    let mut done = String::new();
    let mut copied = 0;
    // Each is a slice of the text, but for one that an escape stands for.
    for words in runs.filter(|words| text.as_bytes().as_ptr_range().contains(&words.as_ptr())) {
        let start = words.as_ptr().addr() - text.as_ptr().addr();
        done += &text[copied..start];
        done += &replaced_in_words(words, part, new);
        copied = start + words.len();
    }
    done + &text[copied..]
}

fn replaced_in_words(mut rest: &str, part: &str, new: &str) -> String {
    let length = part.chars().count();
    let mut done = String::new();
    while let Some(first) = rest.chars().next() {
        let end = rest.char_indices().nth(length).map_or(rest.len(), |(at, _)| at);
        if rest[..end].to_lowercase() != part {
            done.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        }
        let mut letters = new.chars();
        if first.is_uppercase() {
            done.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        }
        done.extend(letters);
        rest = &rest[end..];
    }
    done
}

impl Workspace {
    /// In the order of the documents. A definition that meets the query has at least one.
    pub fn search(&self, query: &Query) -> Vec<Usage> {
        let checker = self.checker();
        let mut all = Vec::new();
        for (document, definition) in self.definitions() {
            let searched = Searched { checker: &checker, document, definition };
            let Some(mut hits) = query.0.iter().map(|term| term.hits(&searched)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            for (place, term) in query.0.iter().enumerate() {
                if matches!(term, Term::Value { node: Some(_), .. }) {
                    hits[place - 1].clear();
                }
            }
            let hits = hits.concat();
            all.extend(hits.is_empty().then(|| searched.field(definition.kind().as_str())));
            all.extend(hits);
        }
        all
    }

    /// Replaces what the last term finds, in the definitions that meet them all, as one step. Returns how many changed.
    pub fn replace_found(&mut self, query: &Query, new: &str) -> Result<usize, QueryError> {
        let Some(term) = query.0.last().filter(|_| query.can_replace()) else {
            return Err(QueryError(
                "to replace, end the search with a term such as status:weak, value:3 or text:foe".to_owned(),
            ));
        };
        let checker = self.checker();
        let new = match term {
            Term::Node(_) => node_kind(&checker, &new.trim().to_lowercase())?,
            Term::Name { kind, .. } => self.replacement_name(kind, new.trim())?,
            Term::Value { .. } => new.trim().to_owned(),
            _ => new.to_owned(),
        };
        let mut documents = Vec::from_iter(self.search(query).into_iter().map(|hit| hit.document));
        documents.dedup();
        let mut changes = Vec::new();
        for (document, old) in documents.into_iter().filter_map(|id| Some((id, self.definition(id)?))) {
            let mut definition = Definition::clone(old);
            term.replace(&checker, &mut definition, &new)?;
            if let Term::Value { .. } = term {
                definition.tidy();
            }
            if let Term::Name { kind, .. } = term {
                keep_entries_apart(old, &mut definition, kind, &new)?;
            }
            changes.extend((definition != **old).then(|| (document, Body::Definition(Arc::new(definition)))));
        }
        let count = changes.len();
        self.replace_all("Replace", changes);
        Ok(count)
    }

    fn replacement_name(&self, kind: &str, typed: &str) -> Result<String, QueryError> {
        let id = id_called(self, kind, typed);
        let checker = self.checker();
        let known = || checker.schema().names.all(kind);
        if DefinitionKind::ALL.iter().any(|it| it.as_str() == kind) && known().all(|it| it != id) {
            return Err(unknown(kind, typed, known()));
        }
        id_fault(&id).map_or(Ok(id), |fault| Err(QueryError(fault)))
    }
}

/// A deck that has both names would lose the count of one of them. A tag that is there twice is kept once.
fn keep_entries_apart(
    old: &Definition,
    new: &mut Definition,
    kind: &str,
    name: &str,
) -> Result<(), QueryError> {
    let count = |definition: &Definition| {
        let mut count = 0;
        each_name_in_fields(&mut definition.clone(), &mut |mention, _| {
            count += usize::from(mention.kind == kind)
        });
        count
    };
    if count(new) < count(old) {
        return Err(QueryError(format!(
            "{} has an entry for {name} already; change that one by hand first",
            old.title()
        )));
    }
    if let Some(tags) = new.tags_mut() {
        *tags = indexmap::IndexSet::<_>::from_iter(tags.drain(..)).into_iter().collect();
    }
    Ok(())
}
