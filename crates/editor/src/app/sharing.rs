//! Passing work to others and taking it from them: links, playtests, and files that are dropped on the window.

use std::path::Path;

use anyhow::{Context, bail};
use cardwave_workbench::editing::{MomentLink, SaveError, write_playtest};
use cardwave_workbench::platform::player_folder;
use cardwave_workbench::project::SETTINGS_FILE;

use super::App;
use crate::action::{Action, FilePurpose};
use crate::dialogs::Dialog;
use crate::model::{PanelKind, Subject};
use crate::platform::page::Request;

impl App {
    pub(super) fn copy_link(&mut self, site: String) -> anyhow::Result<()> {
        let shown = self.model.focused_document();
        let history = self.model.sandbox.history_mut().context("no battle has begun")?;
        let address = self.model.workspace.link_to(history, shown)?.address(&site)?;
        self.pending.tell(format!("copied a link of {} characters", address.len()));
        self.ctx.copy_text(address);
        self.prefs.site = site;
        Ok(())
    }

    pub(super) fn open_link_text(&mut self, text: &str) -> bool {
        match MomentLink::parse(text) {
            Ok(link) => self.open_link(&link),
            Err(error) => {
                self.pending.fail(error);
                false
            }
        }
    }

    /// False, with a notice, if it cannot be opened.
    pub(super) fn open_link(&mut self, link: &MomentLink) -> bool {
        let opened = match link.open(&self.platform) {
            Ok(opened) => opened,
            Err(error) => {
                self.pending.fail(error);
                return false;
            }
        };
        self.take_up(opened.files);
        self.ask_page(Request::ShowLink(link.address("").unwrap_or_default()));
        let shown = self
            .model
            .workspace
            .documents()
            .find(|(_, version)| Some(&version.path) == opened.shown.as_ref());
        if let Some((id, _)) = shown {
            self.dock.close_documents();
            self.bring_up(Subject::Document(id));
        }
        self.model.sandbox.adopt(opened.history);
        self.model.sandbox.follow(&mut self.pending);
        self.dock.raise(PanelKind::Sandbox);
        self.dock.raise(PanelKind::Wave);
        true
    }

    pub(super) fn export_playtest(&mut self, folder: &Path) -> anyhow::Result<()> {
        if self.page.is_some() {
            self.awaited_playtest = Some(folder.to_owned());
            self.ask_page(Request::FetchPlayer);
            return Ok(());
        }
        self.write_playtest(&player_folder()?, folder)
    }

    pub(super) fn write_playtest(&mut self, player: &Path, folder: &Path) -> anyhow::Result<()> {
        let workspace = &self.model.workspace;
        let exported = write_playtest(workspace.store(), player, folder, |export| workspace.export(export));
        let exported = exported.context("not exported")?;
        if exported.unfinished > 0 {
            self.pending.tell(format!("left out {} unfinished", exported.unfinished));
        }
        for picture in exported.left_out {
            self.pending.fail(format!("a picture was left out: {picture}"));
        }
        self.pending.tell(format!("wrote {}; any static host can serve it", folder.display()));
        Ok(())
    }

    /// Does with a file what its kind calls for.
    pub(super) fn take_file(&mut self, path: &Path) -> anyhow::Result<()> {
        let name = path.file_name().unwrap_or_default().display();
        let purpose = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            _ if self.platform.store.is_file(&path.join(SETTINGS_FILE)) => FilePurpose::OpenProject,
            "zip" | "ron" => FilePurpose::OpenProject,
            "png" | "jpg" | "jpeg" => {
                let has_art = |&id: &_| {
                    self.model.workspace.definition(id).is_some_and(|it| it.entity_fields().is_some())
                };
                let document = self.model.focused_document().filter(has_art);
                FilePurpose::PickArt(
                    document
                        .with_context(|| format!("first open the card, unit or status that {name} is for"))?,
                )
            }
            "po" => return self.add_translation(path, false),
            "xlsx" | "csv" => FilePurpose::ImportSheet,
            "scenario" | "save" => FilePurpose::OpenBattle,
            "json" | "txt" => FilePurpose::Import,
            _ => {
                bail!("{name} is no project, picture, sheet, translation, recording or file of Card Actions")
            }
        };
        self.pending.push(Action::File(purpose, path.to_owned()));
        Ok(())
    }

    pub(super) fn add_translation(&mut self, file: &Path, may_replace: bool) -> anyhow::Result<()> {
        let workspace = &mut self.model.workspace;
        let folder = match workspace.own_folder() {
            Err(SaveError::NoFolder) => {
                bail!("save the project first, so that it has a folder for languages")
            }
            other => other?,
        };
        let store = workspace.store();
        let place =
            store.as_spelt(folder, &Path::new("languages").join(file.file_name().unwrap_or_default()));
        if store.exists(&folder.join(&place)) && !may_replace {
            self.dialogs.push(Dialog::ReplaceTranslation(file.to_owned()));
            return Ok(());
        }
        store.write(&folder.join(&place), &store.read(file)?)?;
        workspace.look_at_disk();
        self.pending.tell(format!("added {}", place.display()));
        Ok(())
    }
}
