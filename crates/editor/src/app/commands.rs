//! What each command does.

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::Preset;
use cardwave_workbench::scenario;

use super::App;
use super::dock::Arrangement;
use crate::action::{Action, FilePurpose, Leaving};
use crate::command::Command;
use crate::dialogs::{Dialog, LanguageDialog, LinkDialog, Naming, TestName};
use crate::model::PanelKind;
use crate::model::Subject;
use crate::sandbox::{Order, RunTo};

impl App {
    pub(super) fn run(&mut self, command: Command) {
        if !command.is_enabled(&self.model, self.selected()) {
            return;
        }
        let model = &mut self.model;
        let out = &mut self.pending;
        match command {
            Command::NewProject => self.dialogs.push(Dialog::NewProject(Preset::DeckBuilder)),
            Command::OpenProject => self.ask_path(FilePurpose::OpenProject),
            Command::SaveAs => self.ask_path(FilePurpose::SaveAs),
            Command::OpenLink => self.dialogs.push(Dialog::OpenLink(LinkDialog::new(String::new()))),
            Command::CopyLink => match &self.page {
                Some(page) => out.push(Action::CopyLink(page.address.clone())),
                None => self.dialogs.push(Dialog::CopyLink(LinkDialog::new(self.prefs.site().to_owned()))),
            },
            Command::ExportZip => self.ask_path(FilePurpose::ExportZip),
            Command::ExportPlaytest => self.ask_path(FilePurpose::ExportPlaytest),
            Command::AddFile => self.ask_path(FilePurpose::AddFile),
            Command::Import => self.ask_path(FilePurpose::Import),
            Command::Export => self.ask_path(FilePurpose::Export),
            Command::ExportFolder => self.ask_path(FilePurpose::ExportFolder),
            Command::ExportOnSave => self.toggle_export_on_save(),
            Command::ExportPatch => self.ask_path(FilePurpose::PickRelease),
            Command::ExportSheet => self.dialogs.push(Dialog::SheetKind(DefinitionKind::Card)),
            Command::ImportSheet => self.ask_path(FilePurpose::ImportSheet),
            Command::Translate => self.dialogs.push(Dialog::Language(LanguageDialog::new(model))),
            Command::SaveSnapshot => self.ask_path(FilePurpose::SaveSnapshot),
            Command::SaveRecording => self.ask_path(FilePurpose::SaveRecording),
            Command::OpenBattle => self.ask_path(FilePurpose::OpenBattle),
            Command::NewCard => self.dialogs.push(Dialog::Name(Naming::create(DefinitionKind::Card))),
            Command::Save => self.save(None, false),
            Command::Settings => self.bring_up(Subject::Document(self.model.workspace.settings_id())),
            Command::CloseTab => self.dock.close(model.focus),
            Command::Quit => out.push(Action::Leave(Leaving::Quit)),
            Command::Undo | Command::Redo => {
                let about =
                    if command == Command::Undo { model.workspace.undo() } else { model.workspace.redo() };
                // An edit made in the card table is seen there.
                let about = about
                    .filter(|&id| model.workspace.version(id).is_some() && self.dock.is_showing(model.focus));
                if let Some(id) = about {
                    self.bring_up(Subject::Document(id));
                }
            }
            Command::Rename => self
                .dialogs
                .extend(model.focused_document().and_then(|id| Naming::rename(model, id)).map(Dialog::Name)),
            Command::FindUsages => {
                self.dialogs.extend(model.focused_document().map(|id| Dialog::usages(model, id, false)))
            }
            Command::TryCard => {
                out.0.extend(
                    model
                        .focus
                        .and_then(|it| model.definition(it))
                        .map(|it| Action::Sandbox(Order::Try(it.kind(), it.id().to_owned()))),
                );
                self.dock.raise(PanelKind::Sandbox);
            }
            Command::Restart => out.order(Order::Start(model.sandbox.lineup.clone())),
            Command::EndTurn => out.give(scenario::Command::End),
            Command::Continue => out.order(Order::Go(RunTo::Continue)),
            Command::StepInto => out.order(Order::Go(RunTo::Into)),
            Command::StepOver => out.order(Order::Go(RunTo::Over)),
            Command::StepOut => out.order(Order::Go(RunTo::Out)),
            Command::NextRun => out.order(Order::Go(RunTo::NextRun)),
            Command::FinishWave => out.order(Order::Go(RunTo::WaveEnd)),
            Command::Pause => out.order(Order::Pause),
            Command::StepBack => out
                .0
                .extend(model.sandbox.position().map(|(now, ..)| Action::Sandbox(Order::Seek(now.before())))),
            Command::RunBack => out.order(Order::RunBack),
            Command::SaveAsTest => {
                let name = TestName::new(self.focused_id().unwrap_or("battle"));
                self.dialogs.push(Dialog::NameTest(name))
            }
            Command::RunTests => {
                self.panels.tests.run();
                self.dock.raise(PanelKind::Tests);
            }
            Command::Simulate => {
                self.panels.lab.start(&self.ctx, model, out);
                self.dock.raise(PanelKind::Lab);
            }
            Command::Palette => self.dialogs.push(Dialog::Palette(Default::default())),
            Command::Shortcuts => self.dialogs.push(Dialog::Shortcuts),
            Command::Welcome => self.dialogs.push(Dialog::Welcome(self.prefs.recent.clone())),
            Command::Find => {
                self.panels.find.take_keys();
                self.dock.raise(PanelKind::Find);
            }
            Command::ResetPanels | Command::DebuggingLayout => self.dock.arrange(Arrangement::Debugging),
            Command::WiringLayout => self.dock.arrange(Arrangement::Wiring),
            Command::BalancingLayout => self.dock.arrange(Arrangement::Balancing),
            Command::FillWindow => self.dock.toggle_filling(model.focus),
            Command::Theme | Command::Larger | Command::Smaller | Command::NormalSize => {
                self.restyle(command)
            }
            _ => {
                if let Some(it) = model.focus.and_then(|it| self.panels.canvases.get_mut(&it)) {
                    it.run(&self.ctx, command, out);
                }
            }
        }
    }

    fn restyle(&mut self, command: Command) {
        match command {
            Command::Theme => self.prefs.is_light ^= true,
            Command::Larger => self.prefs.scale = (self.prefs.scale + 1).min(10),
            Command::Smaller => self.prefs.scale = (self.prefs.scale - 1).max(-3),
            _ => self.prefs.scale = 0,
        }
        self.prefs.apply(&self.ctx);
    }
}
