//! What panels ask for. They only read the model; the app applies these in one place.

use std::path::PathBuf;

use cardwave_battle::authoring::{Definition, Preset};
use cardwave_runtime::NodeName;
use cardwave_workbench::editing::{Body, DocId, Gesture, GraphEdit, Point, Query};
use cardwave_workbench::scenario;

use crate::command::Command;
use crate::dialogs::{DeckTarget, Dialog};
use crate::model::{Baseline, PanelKind, Subject};
use crate::sandbox::Order;

pub enum Action {
    Run(Command),
    Graph {
        document: DocId,
        gesture: Option<Gesture>,
        edit: GraphEdit,
    },
    /// Copied nodes, or lines of Card Actions.
    Paste {
        document: DocId,
        text: String,
        at: Point,
    },
    Replace {
        document: DocId,
        gesture: Option<Gesture>,
        body: Body,
    },
    Create(Box<Definition>),
    /// Several documents, as one step with this name.
    ReplaceAll(&'static str, Vec<(DocId, Body)>),
    ReplaceFound(Query, String),
    SetDeck(DeckTarget, cardwave_battle::authoring::Deck),
    MoveTo {
        document: DocId,
        folder: String,
    },
    CompareWith(Option<Baseline>),
    Raise(PanelKind),
    Duplicate(DocId),
    Delete(DocId),
    Rename {
        document: DocId,
        id: String,
        name: String,
    },
    Collapse {
        document: DocId,
        nodes: Vec<String>,
        name: String,
    },
    Resolve {
        document: DocId,
        keep_mine: bool,
    },
    /// Opens a tab, and brings a node into view.
    Show(Subject, Option<String>),
    ShowNode(NodeName),
    /// The graph that has this node, as it was last left.
    ShowGraph(NodeName),
    Attach(cardwave_workbench::live::Listing),
    Ask(Dialog),
    AskPath(FilePurpose),
    /// Does it if nothing would be lost, and asks otherwise.
    Leave(Leaving),
    /// The designer's answer to that question.
    LeaveAnyway {
        then: Leaving,
        save: bool,
    },
    SaveDroppingComments,
    Recover(bool),
    /// Neither takes nor discards the edits that a crash left.
    PassOverRecovery,
    File(FilePurpose, PathBuf),
    /// Copies a translation over the project's own.
    ReplaceTranslation(PathBuf),
    /// With the address of the editor's site.
    CopyLink(String),
    AskPage(crate::platform::page::Request),
    /// One that the browser keeps.
    DeleteProject(PathBuf),
    Import(PathBuf, cardwave_workbench::import::Options),
    ImportSheet(cardwave_workbench::sheets::SheetPlan),
    /// Brings a language's file up to date, and may then ask for a sheet to write or take.
    Translate {
        language: String,
        sheet: Option<FilePurpose>,
    },
    /// The language of previews and the sandbox. `None` for the project's own.
    ShowIn(Option<String>),
    Sandbox(Order),
    /// Adds the sandbox's battle to the project, as a scenario with this file name.
    SaveAsTest {
        stem: String,
    },
    /// Opens a scenario in the debugger.
    Debug(DocId),
    /// Shows a battle that was played elsewhere.
    Adopt(Box<cardwave_workbench::debugger::History>),
    Notify(Notice),
}

/// A way to stop working on the open project.
#[derive(Clone, Debug)]
pub enum Leaving {
    Quit,
    Open(PathBuf),
    New(PathBuf, Preset),
    Link(Box<cardwave_workbench::editing::MomentLink>),
}

/// Something to do with a file or folder that the designer names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePurpose {
    NewProject(Preset),
    OpenProject,
    /// The open project, after its folder has moved.
    FindProject,
    SaveAs,
    Export,
    /// The bundle with its pictures.
    ExportFolder,
    /// The bundle that a patch comes after.
    PickRelease,
    ExportPatch,
    ExportZip,
    ExportPlaytest,
    /// Whatever its kind calls for, as if it had been dropped on the window.
    AddFile,
    Import,
    ExportSheet(cardwave_battle::DefinitionKind),
    ImportSheet,
    /// The language that was last named, as a sheet for a translator.
    ExportStrings,
    ImportStrings,
    SaveFigures,
    SaveSnapshot,
    SaveRecording,
    OpenBattle,
    PickArt(DocId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    pub is_failure: bool,
}

#[derive(Default)]
pub struct Actions(pub Vec<Action>);

impl Actions {
    pub fn push(&mut self, action: Action) {
        self.0.push(action);
    }

    pub fn order(&mut self, order: Order) {
        self.push(Action::Sandbox(order));
    }

    /// Gives the sandbox battle an input.
    pub fn give(&mut self, command: scenario::Command) {
        self.order(Order::Give(command));
    }

    pub fn tell(&mut self, text: impl ToString) {
        self.push(Action::Notify(Notice { text: sentence(&text.to_string()), is_failure: false }));
    }

    pub fn fail(&mut self, why: impl ToString) {
        self.push(Action::Notify(Notice { text: sentence(&why.to_string()), is_failure: true }));
    }

    pub fn set_definition(&mut self, document: DocId, widget: egui::Id, definition: Definition) {
        self.push(Action::Replace {
            document,
            gesture: gesture(widget),
            body: Body::Definition(definition.into()),
        });
    }
}

/// Edits from one widget are one undo step, until the next click or change of focus.
pub fn gesture(widget: egui::Id) -> Option<Gesture> {
    Some(Gesture(widget.value()))
}

/// Errors are worded to stand inside a line. Here they stand alone.
pub fn sentence(text: &str) -> String {
    let text = crate::platform::page::without_own_folders(text);
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
