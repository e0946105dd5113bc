//! Everything that a menu, a shortcut and the command palette can do, declared once.

use cardwave_battle::DefinitionKind;
use egui::{Key, KeyboardShortcut, Modifiers};

use crate::model::Model;
use crate::platform::IN_PAGE;
use crate::theme::icon;

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

const ALT: Modifiers = Modifiers::ALT;
const ALT_SHIFT: Modifiers = ALT.plus(SHIFT);

macro_rules! commands {
    ($($menu:ident { $($name:ident $title:literal $icon:ident $(($modifiers:ident $key:ident))? $($rule:literal)?,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($name,)*)* }

        impl Command {
            /// Each menu's name and entries.
            pub const MENUS: &[(&str, &[Self])] = &[$((stringify!($menu), &[$(Self::$name),*])),*];

            pub fn title(self) -> &'static str {
                match self { $($(Self::$name => $title,)*)* }
            }

            pub fn icon(self) -> &'static str {
                match self { $($(Self::$name => icon::$icon,)*)* }
            }

            fn desktop_shortcut(self) -> Option<KeyboardShortcut> {
                match self { $($(Self::$name => [$(KeyboardShortcut::new($modifiers, Key::$key))?].first().copied(),)*)* }
            }

            /// Whether its menu draws a line below it.
            pub fn ends_group(self) -> bool {
                match self { $($(Self::$name => !stringify!($($rule)?).is_empty(),)*)* }
            }
        }
    };
}

commands! {
    File {
        NewCard "New Card…" PLUS (CTRL N),
        NewProject "New Project…" FOLDER_PLUS (CTRL_SHIFT N),
        OpenProject "Open Project…" FOLDER_OPEN (CTRL O),
        OpenLink "Open a Link…" LINK "-",
        Save "Save" FLOPPY_DISK (CTRL S),
        SaveAs "Save a Copy As…" COPY (CTRL_SHIFT S),
        ExportZip "Export the Project as a Zip…" FILE_ZIP,
        AddFile "Add a Picture or a Translation…" FILE_PLUS,
        Import "Import Card Actions…" DOWNLOAD_SIMPLE (CTRL I),
        Export "Export for a Game…" EXPORT (CTRL E),
        ExportFolder "Export with Pictures…" IMAGES,
        ExportOnSave "Export on Each Save" SQUARE,
        ExportPatch "Export a Patch…" BANDAIDS,
        ExportPlaytest "Export a Playtest…" GAME_CONTROLLER "-",
        ExportSheet "Export a Spreadsheet…" TABLE,
        ImportSheet "Import a Spreadsheet…" FILE_XLS,
        Translate "Update Translations…" TRANSLATE "-",
        Settings "Project Settings" GEAR,
        CloseTab "Close Tab" X (CTRL W),
        Quit "Quit" SIGN_OUT (CTRL Q),
    }
    Edit {
        Undo "Undo" ARROW_COUNTER_CLOCKWISE (CTRL Z),
        Redo "Redo" ARROW_CLOCKWISE (CTRL_SHIFT Z) "-",
        Cut "Cut" SCISSORS (CTRL X),
        Copy "Copy" COPY (CTRL C),
        Paste "Paste" CLIPBOARD (CTRL V),
        Duplicate "Duplicate" COPY_SIMPLE (CTRL D),
        Delete "Delete" TRASH (NONE Delete),
        SelectAll "Select All" SELECTION_ALL (CTRL A) "-",
        Rename "Rename…" PENCIL_SIMPLE (NONE F2),
        Find "Find in Project…" LIST_MAGNIFYING_GLASS (CTRL F),
        FindUsages "Find Usages" MAGNIFYING_GLASS (SHIFT F12),
    }
    Graph {
        AddNode "Add Node…" PLUS_SQUARE (NONE Space),
        Comment "Add Comment" CHAT_TEXT (NONE C),
        Collapse "Collapse to Function…" FUNCTION (CTRL G) "-",
        AlignLeft "Align Left" ALIGN_LEFT (SHIFT A),
        AlignTop "Align Top" ALIGN_TOP (SHIFT W),
        LayOut "Lay Out" TREE_STRUCTURE (NONE L),
        Fit "Fit to View" CORNERS_OUT (NONE F),
    }
    Debug {
        TryCard "Try This Card" FLASK (CTRL Enter),
        Restart "Restart Battle" ARROWS_CLOCKWISE (CTRL R),
        EndTurn "End Turn" HOURGLASS (CTRL T) "-",
        Continue "Continue" PLAY (NONE F5),
        Pause "Pause" PAUSE (NONE F6),
        StepInto "Step" ARROW_RIGHT (NONE F11),
        StepOver "Step Over" ARROW_ARC_RIGHT (NONE F10),
        StepOut "Step Out" ARROW_UP (SHIFT F11),
        NextRun "To Next Run" ARROW_LINE_RIGHT (NONE F8),
        FinishWave "To End of Wave" SKIP_FORWARD (SHIFT F8),
        RunToNode "Run to Selected Node" CROSSHAIR (CTRL F10) "-",
        StepBack "Step Back" ARROW_LEFT (NONE F7),
        RunBack "Run Back" SKIP_BACK (SHIFT F7),
        Breakpoint "Toggle Breakpoint" RECORD (NONE F9) "-",
        CopyLink "Copy a Link to This Moment…" LINK,
        SaveSnapshot "Save Snapshot…" CAMERA,
        SaveRecording "Save Recording…" FILM_STRIP,
        OpenBattle "Open Snapshot or Recording…" FOLDER_OPEN,
        SaveAsTest "Save as Test" CHECK_SQUARE,
        RunTests "Run Tests" LIST_CHECKS (CTRL_SHIFT T),
        Simulate "Simulate in the Lab" CHART_BAR (CTRL L),
    }
    View {
        Palette "Command Palette…" COMMAND (CTRL K) "-",
        Theme "Switch Dark and Light" CIRCLE_HALF,
        Larger "Larger Interface" MAGNIFYING_GLASS_PLUS (CTRL Equals),
        Smaller "Smaller Interface" MAGNIFYING_GLASS_MINUS (CTRL Minus),
        NormalSize "Normal Size" TEXT_AA (CTRL Num0) "-",
        WiringLayout "Layout for Wiring" GRAPH (CTRL Num1),
        DebuggingLayout "Layout for Debugging" BUG (CTRL Num2),
        BalancingLayout "Layout for Balancing" SCALES (CTRL Num3),
        FillWindow "Fill the Window with a Panel" ARROWS_OUT (CTRL M),
        ResetPanels "Reset Panels" LAYOUT,
    }
    Help {
        Welcome "Welcome Screen" HAND_WAVING,
        Shortcuts "Keyboard and Mouse" KEYBOARD (NONE F1),
    }
}

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::MENUS.iter().flat_map(|(_, commands)| commands.iter().copied()).filter(|it| it.is_offered())
    }

    /// False for what cannot work in a page, if this is one.
    pub fn is_offered(self) -> bool {
        !IN_PAGE || !matches!(self, Self::Quit | Self::ExportOnSave)
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        if IN_PAGE { self.page_shortcut() } else { self.desktop_shortcut() }
    }

    /// A browser keeps its keys for tabs, windows, reloading, zooming and its own tools.
    fn page_shortcut(self) -> Option<KeyboardShortcut> {
        use Command::*;
        let (modifiers, key) = match self {
            NewCard => (ALT, Key::N),
            NewProject => (ALT_SHIFT, Key::N),
            CloseTab => (ALT, Key::W),
            Restart => (ALT, Key::R),
            EndTurn => (ALT, Key::T),
            RunTests => (ALT_SHIFT, Key::R),
            Simulate => (ALT, Key::L),
            Continue => (ALT, Key::C),
            Pause => (ALT, Key::P),
            StepInto => (ALT, Key::S),
            StepOver => (ALT, Key::O),
            StepOut => (ALT, Key::U),
            StepBack => (ALT, Key::Z),
            RunBack => (ALT_SHIFT, Key::Z),
            FindUsages => (ALT, Key::G),
            Quit | Larger | Smaller | NormalSize | WiringLayout | DebuggingLayout | BalancingLayout => {
                return None;
            }
            _ => return self.desktop_shortcut(),
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }

    /// Whether it acts on the canvas, so that its keys belong to a text field while one has the focus.
    pub fn is_for_canvas(self) -> bool {
        use Command::*;
        matches!(
            self,
            Cut | Copy
                | Paste
                | Duplicate
                | Delete
                | SelectAll
                | AddNode
                | Comment
                | Collapse
                | AlignLeft
                | AlignTop
                | LayOut
                | Fit
                | RunToNode
                | Breakpoint
        )
    }

    pub fn is_enabled(self, model: &Model, selected: usize) -> bool {
        use Command::*;
        let history = model.sandbox.history();
        let definition = model.focus.and_then(|it| model.definition(it));
        let is_editable = definition.is_some() && model.focused_document().is_some();
        match self {
            Undo => model.workspace.undo_label().is_some(),
            Redo => model.workspace.redo_label().is_some(),
            CloseTab => model.focus.is_some(),
            Rename | FindUsages | Paste | AddNode | Comment | LayOut | Delete => is_editable,
            SelectAll | Fit => definition.is_some(),
            Copy | Breakpoint => selected > 0,
            Cut | Duplicate | Collapse => is_editable && selected > 0,
            AlignLeft | AlignTop => is_editable && selected > 1,
            TryCard => definition.is_some_and(|it| {
                use DefinitionKind::*;
                matches!(it.kind(), Card | Status | Unit | Encounter | Relic | Potion | Campaign)
            }),
            RunToNode => selected == 1 && history.is_some(),
            Pause => model.sandbox.is_running(),
            Continue | StepInto | StepOver | StepOut | NextRun | FinishWave => {
                model.sandbox.position().is_some_and(|(.., has_future)| has_future)
            }
            StepBack | RunBack => model.sandbox.position().is_some_and(|(_, has_past, _)| has_past),
            EndTurn => model.sandbox.takes_input(),
            SaveSnapshot | SaveRecording | SaveAsTest | CopyLink => history.is_some(),
            _ => true,
        }
    }

    /// The commands whose keys were pressed, which nothing else then sees.
    pub fn pressed(ctx: &egui::Context, canvas_has_keys: bool) -> Vec<Self> {
        let is_typing = ctx.text_edit_focused();
        let is_heard = |command: &Self| match command {
            // The system turns their keys into clipboard events.
            Self::Cut | Self::Copy | Self::Paste => false,
            Self::Undo | Self::Redo => !is_typing,
            Self::Breakpoint | Self::RunToNode => true,
            _ => !command.is_for_canvas() || canvas_has_keys,
        };
        let aliases = [
            (Self::Redo, CTRL, Key::Y),
            (Self::Delete, NONE, Key::Backspace),
            (Self::Larger, CTRL, Key::Plus),
            (Self::Palette, CTRL, Key::P),
        ];
        let mut bindings: Vec<_> =
            Self::all().filter_map(|command| Some((command, command.shortcut()?))).collect();
        for (command, modifiers, key) in aliases.into_iter().filter(|alias| alias.0.shortcut().is_some()) {
            bindings.push((command, KeyboardShortcut::new(modifiers, key)));
        }
        // A shortcut without Shift or Alt also matches with them, so those that have them go first.
        bindings.sort_by_key(|(_, keys)| (!keys.modifiers.alt, !keys.modifiers.shift));
        let mut pressed = Vec::new();
        for (command, keys) in bindings {
            if is_heard(&command) && ctx.input_mut(|input| input.consume_shortcut(&keys)) {
                pressed.push(command);
            }
        }
        if !pressed.is_empty() {
            // The letter of a shortcut must not land in a field.
            ctx.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Text(_))));
        }
        pressed
    }
}
