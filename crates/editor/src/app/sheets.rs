//! Spreadsheets and languages' files.

use std::path::Path;

use anyhow::{Context, bail};
use cardwave_battle::DefinitionKind;
use cardwave_workbench::editing::{Body, SaveError};
use cardwave_workbench::project::LanguageUpdate;
use cardwave_workbench::sheets::{self, SheetPlan};

use super::App;
use crate::action::FilePurpose;
use crate::dialogs::Dialog;
use crate::widgets::counted;

impl App {
    /// What such a file holds would seem to have gone.
    fn ensure_all_read(&self) -> anyhow::Result<()> {
        let broken = self.model.workspace.documents().find(|(_, it)| matches!(it.body, Body::Broken { .. }));
        broken.map_or(Ok(()), |(_, it)| bail!("{} cannot be read; fix it first", it.path.display()))
    }

    pub(super) fn export_sheet(&mut self, kind: DefinitionKind, path: &Path) -> anyhow::Result<()> {
        self.ensure_all_read()?;
        let rows = sheets::export(&self.model.workspace, kind, path).context("not exported")?;
        self.pending.tell(format!("wrote {} to {}", counted(rows, "row"), path.display()));
        self.model.remember_path(FilePurpose::ImportSheet, path);
        Ok(())
    }

    pub(super) fn plan_sheet(&mut self, path: &Path) -> anyhow::Result<()> {
        self.ensure_all_read()?;
        let plan = SheetPlan::read(&self.model.workspace, path, None);
        self.dialogs
            .push(plan.map_or_else(|error| Dialog::SheetRefused(error.to_string()), Dialog::SheetChanges));
        Ok(())
    }

    pub(super) fn translate(&mut self, language: String, sheet: Option<FilePurpose>) {
        self.translated_language = language;
        match sheet {
            Some(purpose) => self.ask_path(purpose),
            None => {
                self.update_language(None).unwrap_or_else(|error| self.pending.fail(format!("{error:#}")))
            }
        }
    }

    pub(super) fn update_language(&mut self, sheet: Option<(FilePurpose, &Path)>) -> anyhow::Result<()> {
        self.ensure_all_read()?;
        let workspace = &self.model.workspace;
        let folder = match workspace.own_folder() {
            Err(SaveError::NoFolder) => {
                bail!("save the project first, so that it has a folder for languages")
            }
            other => other?,
        };
        let definitions = Vec::from_iter(workspace.definitions().map(|(_, it)| &**it));
        let mut update = LanguageUpdate::new(
            workspace.store(),
            folder,
            (&workspace.settings(), &definitions),
            &self.translated_language,
        )?;
        let mut kept = String::new();
        match sheet {
            Some((FilePurpose::ExportStrings, path)) => update.write_sheet(path)?,
            Some((_, path)) => match update.take_sheet(path) {
                Ok(taken) if taken.passed_over.is_empty() => {}
                Ok(taken) => {
                    let cells = Vec::from_iter(taken.passed_over.iter().map(|it| &*it.cell));
                    kept = format!("; it keeps its own in place of the outdated {}", cells.join(", "));
                }
                Err(error) => {
                    self.dialogs.push(Dialog::SheetRefused(error.to_string()));
                    return Ok(());
                }
            },
            None => {}
        }
        update.save()?;
        // A page's projects are in no folder that a translator could be sent a file from.
        if sheet.is_none() && self.page.is_some() {
            let name = update.path.file_name().unwrap_or_default().display().to_string();
            self.ask_page(crate::platform::page::Request::Download {
                name,
                bytes: workspace.store().read(&update.path)?,
            });
        }
        self.pending.tell(format!("wrote {}: {}{kept}", update.path.display(), update.progress()));
        self.model.workspace.look_at_disk();
        Ok(())
    }
}
