//! What is wrong with some content, where, and how to mend it.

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
            #[doc(hidden)]
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            #[doc(hidden)]
            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    Unreadable = "unreadable", Error;
    Syntax = "syntax", Error;
    NewerFormat = "newer-format", Error;
    UnknownField = "unknown-field", Error;
    MissingField = "missing-field", Error;
    Duplicate = "duplicate", Error;
    BadId = "bad-id", Error;
    UnknownKind = "unknown-kind", Error;
    UnknownNode = "unknown-node", Error;
    UnknownPort = "unknown-port", Error;
    UnknownName = "unknown-name", Error;
    MisplacedNode = "misplaced-node", Error;
    WrongType = "wrong-type", Error;
    BadValue = "bad-value", Error;
    MissingValue = "missing-value", Error;
    BadWire = "bad-wire", Error;
    TooManyWires = "too-many-wires", Error;
    DataCycle = "data-cycle", Error;
    OutOfReach = "out-of-reach", Error;
    BadFormula = "bad-formula", Error;
    TooLarge = "too-large", Error;
    Unforeseeable = "unforeseeable", Error;
    Placeholder = "placeholder", Error;
    SequenceOvertakes = "sequence-overtakes", Warning;
    NeverRuns = "never-runs", Warning;
    SkippedCase = "skipped-case", Warning;
    NoLoop = "no-loop", Warning;
    OtherEntry = "other-entry", Warning;
    UnreadNumber = "unread-number", Warning;
    NoTarget = "no-target", Warning;
    NoAction = "no-action", Warning;
    Misspelt = "misspelt", Warning;
    SandboxOnly = "sandbox-only", Warning;
    MissingArt = "missing-art", Warning;
}

/// An error stops content from running; a warning does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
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
    Node {
        node: String,
        port: Option<String>,
    },
    /// A wire by its place in the list, and the end of it that is at fault.
    Wire {
        index: usize,
        node: String,
        port: String,
    },
}

impl Place {
    #[doc(hidden)]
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

/// A mend that needs no decision: set one port of the problem's node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    pub port: String,
    pub value: Literal,
}

/// One thing wrong with a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    pub code: Code,
    pub place: Place,
    pub message: String,
    /// What to do about it.
    pub mend: String,
    #[doc(hidden)]
    pub fix: Option<Fix>,
}

impl Problem {
    #[doc(hidden)]
    pub fn new(code: Code, place: Place, message: impl Into<String>, mend: impl Into<String>) -> Self {
        Self { code, place, message: message.into(), mend: mend.into(), fix: None }
    }

    /// A name that is not among `known`, with the likeliest one as its mend.
    #[doc(hidden)]
    pub fn unknown<'a>(
        place: Place,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mend = suggest(name, known).unwrap_or_else(|| format!("declare that {what} first"));
        Self::new(Code::UnknownName, place, format!("there is no {what} called {name:?}"), mend)
    }

    #[doc(hidden)]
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

/// The entry of `known` that `name` is most likely a slip for.
pub(crate) fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    // Edit distance is quadratic, and no slip of the finger is this long.
    let wanted = Some(plain(name)).filter(|wanted| wanted.len() <= 100)?;
    let score = |candidate: &str| {
        let candidate = plain(candidate);
        let contained = wanted.len().min(candidate.len()) >= 3
            && (candidate.contains(&wanted) || wanted.contains(&candidate));
        let likeness = strsim::normalized_damerau_levenshtein(&wanted, &candidate);
        if contained { likeness.max(0.6) } else { likeness }
    };
    let scored = known.into_iter().map(|candidate| (score(candidate), candidate));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (best.0 >= 0.5).then_some(best.1)
}

/// "did you mean …?", or else a list of what there is. `None` if `known` is empty.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LISTED: usize = 12;
    let known: Vec<_> = known.into_iter().collect();
    if let Some(likely) = closest(name, known.iter().copied()) {
        return Some(format!("did you mean {likely:?}?"));
    }
    let listed: Vec<_> = known.iter().take(LISTED).map(|name| format!("{name:?}")).collect();
    let more = if known.len() > LISTED { ", …" } else { "" };
    (!known.is_empty()).then(|| format!("use one of {}{more}", listed.join(", ")))
}
