//! What is wrong with some content, where, and how to fix it.

use std::fmt;

use crate::graph::Literal;

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $text:literal, $severity:ident;)*) => {
        /// The stable name of a kind of problem.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$doc])* $variant,)*
        }

        impl Code {
            /// The spelling that messages and `cardwave check` use, such as `unknown-port`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// Whether a problem of this kind stops content from running.
            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    /// The file cannot be opened, or is not text in a known encoding.
    Unreadable = "unreadable", Error;
    /// The text is not valid RON of the expected shape.
    Syntax = "syntax", Error;
    /// The file needs a later release.
    NewerFormat = "newer-format", Error;
    /// A record has a field that its kind does not.
    UnknownField = "unknown-field", Error;
    /// A record lacks a required field.
    MissingField = "missing-field", Error;
    /// An id or key is used twice, or there are several of what a project has one of.
    Duplicate = "duplicate", Error;
    /// An id is empty, too long, or has a character that ids cannot have.
    BadId = "bad-id", Error;
    /// The catalogue has no such kind of node.
    UnknownKind = "unknown-kind", Error;
    /// A wire names a node that is not in the graph.
    UnknownNode = "unknown-node", Error;
    /// A wire or a `set` names a port that the node does not have.
    UnknownPort = "unknown-port", Error;
    /// There is no such card, status, zone, variable or the like.
    UnknownName = "unknown-name", Error;
    /// The node cannot be used in this kind of definition, or in this part of a graph.
    MisplacedNode = "misplaced-node", Error;
    /// A wire or value is not of the type that the port takes.
    WrongType = "wrong-type", Error;
    /// A value is not one of those allowed.
    BadValue = "bad-value", Error;
    /// A required port is neither wired nor set.
    MissingValue = "missing-value", Error;
    /// A wire does not go from an output to an input, or leads where its node may not.
    BadWire = "bad-wire", Error;
    /// A pin that takes one wire has more.
    TooManyWires = "too-many-wires", Error;
    /// A value depends on itself.
    DataCycle = "data-cycle", Error;
    /// A value is read where it does not exist, such as a Filter's item outside that Filter.
    OutOfReach = "out-of-reach", Error;
    /// A formula cannot be understood.
    BadFormula = "bad-formula", Error;
    /// A file, graph or value is past a limit.
    TooLarge = "too-large", Error;
    /// Whether an ability is legal cannot be told in advance.
    Unforeseeable = "unforeseeable", Error;
    /// A To Do node is still there.
    Placeholder = "placeholder", Error;
    /// Warning: a step of a Sequence can pause, and later steps will not wait for it.
    SequenceOvertakes = "sequence-overtakes", Warning;
    /// Warning: control never reaches the node, or never gets past it.
    NeverRuns = "never-runs", Warning;
    /// Warning: a Switch has no cases, or one that is blank, repeated or of the wrong kind.
    SkippedCase = "skipped-case", Warning;
    /// Warning: a Break is outside every loop.
    NoLoop = "no-loop", Warning;
    /// Warning: a node reads the pins of a trigger that does not lead to it.
    OtherEntry = "other-entry", Warning;
    /// Warning: a text or an intent shows a number that the graph does not use.
    UnreadNumber = "unread-number", Warning;
    /// Warning: a card with no target has an action that reaches only the target.
    NoTarget = "no-target", Warning;
    /// Warning: a Cancel, Edit or Redirect Action has no Before node before it.
    NoAction = "no-action", Warning;
    /// Warning: a tag, event or category is one letter off one that the project has.
    Misspelt = "misspelt", Warning;
    /// Warning: a graph uses a node that the game's catalogue lacks.
    SandboxOnly = "sandbox-only", Warning;
    /// Warning: a definition's picture is not there.
    MissingArt = "missing-art", Warning;
    /// Warning: something in the project's folder, such as a linked folder, is left unread.
    NotRead = "not-read", Warning;
    /// Warning: a picture is damaged, is a git-LFS pointer, or is too large.
    BadArt = "bad-art", Warning;
    /// Warning: an id or a path works on some systems and not on others.
    Unportable = "unportable", Warning;
    /// Cardwave itself failed while it checked or compiled the project.
    Internal = "internal", Error;
    /// Warning: a card's formula names a stat of the card's own, and reads its owner's.
    OwnerStat = "owner-stat", Warning;
    /// Warning: a Set Intent has no move to pick.
    NoMove = "no-move", Warning;
    /// Warning: a former id is another definition's id or former id, so old saves may get the wrong one.
    ReusedId = "reused-id", Warning;
    /// Warning: a comma in a formula parts two values, and looks like a decimal's.
    DecimalComma = "decimal-comma", Warning;
    /// Warning: a definition has a custom field that its project does not declare.
    UndeclaredField = "undeclared-field", Warning;
    /// Warning: a text has a broken plural or names something unknown, or is to follow a draft that there is not.
    BadText = "bad-text", Warning;
    /// Warning: a text and its graph disagree on a fact.
    TextMismatch = "text-mismatch", Warning;
    /// Warning: what would be an error, were its definition not marked as unfinished.
    Unfinished = "unfinished", Warning;
    /// Warning: a language lacks a text.
    MissingTranslation = "missing-translation", Warning;
    /// Warning: a text has changed since it was translated.
    StaleTranslation = "stale-translation", Warning;
    /// Warning: a translation, or its file, cannot be used.
    BadTranslation = "bad-translation", Warning;
}

/// An error stops content from running; a warning does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The content cannot run.
    Error,
    /// The content runs, though probably not as it was meant to.
    Warning,
}

/// A place in a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A byte offset in a file that could not be read.
    Offset(usize),
    /// Field names and map keys, from the outside in. Empty for the definition as a whole.
    Field(Vec<String>),
    /// A node by its id in the graph, and the port at fault if there is one.
    Node {
        /// The node's id.
        node: String,
        /// The port's name.
        port: Option<String>,
    },
    /// A wire by its place in the list, and the end of it that is at fault.
    Wire {
        /// Its place, from 0.
        index: usize,
        /// The node at that end.
        node: String,
        /// The port at that end. It is empty if the wire names none.
        port: String,
    },
}

impl Place {
    /// A field by its path, such as `["numbers", "damage"]`.
    pub fn field(path: &[&str]) -> Self {
        Self::Field(path.iter().map(|&step| step.to_owned()).collect())
    }

    pub(crate) fn node(node: &str) -> Self {
        Self::Node { node: node.to_owned(), port: None }
    }

    pub(crate) fn port(node: &str, port: &str) -> Self {
        Self::Node { node: node.to_owned(), port: Some(port.to_owned()) }
    }

    /// The node and port concerned, if any.
    pub fn pin(&self) -> Option<(&str, Option<&str>)> {
        match self {
            Self::Node { node, port } => Some((node, port.as_deref())),
            Self::Wire { node, port, .. } => {
                Some((node, Some(port.as_str()).filter(|port| !port.is_empty())))
            }
            Self::Offset(_) | Self::Field(_) => None,
        }
    }
}

/// A fix that needs no decision: set one port of the problem's node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The port to set.
    pub port: String,
    /// What to set it to.
    pub value: Literal,
}

/// One thing wrong with a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What to match on. The wording of the texts may change.
    pub code: Code,
    /// Where it is.
    pub place: Place,
    /// What is wrong, in a designer's words.
    pub message: String,
    /// What to do about it.
    pub mend: String,
    /// The edit that an editor can offer for it, if there is one.
    pub fix: Option<Fix>,
}

impl Problem {
    /// A problem that a game's own check has found. `advice` says what to do about it.
    pub fn new(code: Code, place: Place, message: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { code, place, message: message.into(), mend: advice.into(), fix: None }
    }

    /// A name that is not among `known`, with the likeliest one as its advice.
    pub fn unknown<'a>(
        place: Place,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let advice = suggest(name, known).unwrap_or_else(|| format!("declare that {what} first"));
        Self::new(Code::UnknownName, place, format!("there is no {what} called {name:?}"), advice)
    }

    /// Whether it stops the content from running.
    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place.pin() {
            Some((node, Some(port))) => write!(f, "node {node:?}, port {port:?}: ")?,
            Some((node, None)) => write!(f, "node {node:?}: ")?,
            None => {}
        }
        write!(f, "{} ({}) [{}]", self.message, self.mend, self.code.as_str())
    }
}

/// Edit distance is quadratic, and no typo is longer than this.
pub(crate) const LONGEST_TYPO: usize = 100;
/// Names that are listed when none is a likely one.
pub(crate) const LISTED: usize = 12;

/// A name without what typos most often differ in: capitals and separators.
pub(crate) fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

/// The entry of `known` that `name` is most likely a typo for.
pub(crate) fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = Some(plain(name)).filter(|wanted| wanted.len() <= LONGEST_TYPO)?;
    let score = |candidate: &str| {
        let candidate = plain(candidate);
        let contained = wanted.len().min(candidate.len()) >= 3
            && (candidate.contains(&wanted) || wanted.contains(&candidate));
        let likeness = strsim::normalized_damerau_levenshtein(&wanted, &candidate);
        // A name that is part of the other is a fair guess, however much longer that is.
        if contained { likeness.max(0.6) } else { likeness }
    };
    let scored = known.into_iter().map(|candidate| (score(candidate), candidate));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (best.0 >= 0.5).then_some(best.1)
}

/// "did you mean …?", or else a list of what there is. `None` if `known` is empty.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let known: Vec<_> = known.into_iter().collect();
    if let Some(likely) = closest(name, known.iter().copied()) {
        return Some(format!("did you mean {likely:?}?"));
    }
    let listed: Vec<_> = known.iter().take(LISTED).map(|name| format!("{name:?}")).collect();
    let more = if known.len() > LISTED { ", …" } else { "" };
    (!known.is_empty()).then(|| format!("use one of {}{more}", listed.join(", ")))
}
