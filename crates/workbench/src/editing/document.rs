use cardwave_runtime::{Code, Place};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardwave_battle::authoring::{Definition, Project};
use cardwave_runtime::Problem;

use crate::platform::Stamp;
use crate::project::{SETTINGS_FILE, SourceFile};

slotmap::new_key_type! {
    /// A document of a workspace. A deleted one keeps its slot, so the key outlives a rename and an undone deletion.
    pub struct DocId;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Settings(Arc<Project>),
    Definition(Arc<Definition>),
    Scenario(Arc<str>),
    /// A file that could not be understood. It is kept, and can be fixed, as text.
    Broken {
        text: Arc<str>,
        problem: Arc<Problem>,
    },
}

impl Body {
    /// What a file at this path of the project holds.
    pub fn parse(path: &Path, text: &str) -> Self {
        let read = match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("scenario") => Ok(Self::Scenario(text.into())),
            _ if path == Path::new(SETTINGS_FILE) => {
                Project::from_ron(text).map(|it| Self::Settings(Arc::new(it)))
            }
            _ => Definition::from_ron(text).map(|it| Self::Definition(Arc::new(it))),
        };
        read.unwrap_or_else(|problem| Self::Broken { text: text.into(), problem: problem.into() })
    }

    /// Whether even its text is unknown, so that to write it would be to empty the file.
    pub fn is_unread(&self) -> bool {
        matches!(self, Self::Broken { problem, .. } if problem.code == Code::Unreadable)
    }

    pub(super) fn unread(cause: &str) -> Self {
        let message = format!("this file cannot be read: {cause}");
        let problem = Problem::new(Code::Unreadable, Place::Offset(0), message, "fix or remove the file");
        Self::Broken { text: "".into(), problem: problem.into() }
    }

    pub(super) fn of<T>(file: SourceFile<T>, wrap: fn(Arc<T>) -> Self) -> Self {
        file.read.map_or_else(
            |problem| Self::Broken { text: file.text, problem: problem.into() },
            |it| wrap(Arc::new(it)),
        )
    }

    pub fn text(&self) -> String {
        match self {
            Self::Settings(settings) => settings.to_ron(),
            Self::Definition(definition) => definition.to_ron(),
            Self::Scenario(text) | Self::Broken { text, .. } => text.to_string(),
        }
    }

    pub fn definition(&self) -> Option<&Arc<Definition>> {
        if let Self::Definition(definition) = self { Some(definition) } else { None }
    }

    /// Whether the two would be saved alike. Equality alone overlooks the order of a map.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Definition(a), Self::Definition(b)) if Arc::ptr_eq(a, b) => true,
            _ => self == other && self.text() == other.text(),
        }
    }

    /// Whether the two differ only in where nodes and comments stand.
    pub(super) fn differs_only_in_layout(&self, other: &Self) -> bool {
        let (Self::Definition(a), Self::Definition(b)) = (self, other) else { return false };
        if a.graph().layout == b.graph().layout {
            return false;
        }
        let mut moved = Definition::clone(a);
        moved.graph_mut().layout.clone_from(&b.graph().layout);
        moved == **b && a.graph().nodes.keys().eq(b.graph().nodes.keys())
    }
}

/// A document as it stands at one time.
#[derive(Clone, Debug)]
pub struct Version {
    /// From the project's folder.
    pub path: PathBuf,
    pub body: Body,
}

impl Version {
    pub fn title(&self) -> String {
        match &self.body {
            Body::Settings(_) => "Project Settings".to_owned(),
            Body::Definition(definition) => definition.title().to_owned(),
            Body::Scenario(_) => self.path.file_stem().unwrap_or_default().display().to_string(),
            Body::Broken { .. } => self.path.file_name().unwrap_or_default().display().to_string(),
        }
    }
}

pub(super) fn are_same(a: Option<&Version>, b: Option<&Version>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| a.path == b.path && a.body.is_same(&b.body))
}

/// What the disk held when it was last looked at.
#[derive(Clone, Debug)]
pub(super) struct Saved {
    pub(super) version: Version,
    pub(super) text: Arc<str>,
    pub(super) stamp: Option<Stamp>,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// `None` once deleted.
    pub(super) now: Option<Version>,
    /// `None` if it has no file.
    pub(super) saved: Option<Saved>,
    /// Its file changed while it had edits, and the designer has not yet said which to keep.
    pub(super) in_conflict: bool,
}

impl Document {
    pub(super) fn is_dirty(&self) -> bool {
        !are_same(self.now.as_ref(), self.saved.as_ref().map(|saved| &saved.version))
    }
}
