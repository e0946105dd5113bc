use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cardwave_workbench::platform::Store;
use serde::{Deserialize, Serialize};

const KEY: &str = "preferences";
const MOST_RECENT: usize = 10;
/// Where the README serves the web editor.
const LOCAL_SITE: &str = "http://localhost:8000/";

/// What the editor remembers from one run to the next, apart from where its panels are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Prefs {
    pub is_light: bool,
    /// Steps of a tenth from the normal size.
    pub scale: i8,
    pub recent: Vec<PathBuf>,
    /// Where each project was last exported to.
    exports: BTreeMap<PathBuf, PathBuf>,
    /// Those of these bundles that are written on each save.
    exported_on_save: BTreeSet<PathBuf>,
    /// The address of the web editor that links lead to.
    pub site: String,
}

impl Prefs {
    pub fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        storage.and_then(|storage| eframe::get_value(storage, KEY)).unwrap_or_default()
    }

    pub fn save(&self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, KEY, self);
    }

    pub fn apply(&self, ctx: &egui::Context) {
        ctx.set_theme(if self.is_light { egui::Theme::Light } else { egui::Theme::Dark });
        ctx.set_zoom_factor(1.0 + f32::from(self.scale) / 10.0);
    }

    pub fn site(&self) -> &str {
        if self.site.is_empty() { LOCAL_SITE } else { &self.site }
    }

    pub fn export_of(&self, store: &dyn Store, project: &Path) -> Option<&Path> {
        self.exports.get(&store.resolve(project)).map(PathBuf::as_path)
    }

    pub fn remember_export(&mut self, store: &dyn Store, project: &Path, bundle: &Path) {
        self.exports.insert(store.resolve(project), bundle.to_owned());
    }

    pub fn is_exported_on_save(&self, bundle: &Path) -> bool {
        self.exported_on_save.contains(bundle)
    }

    pub fn set_exported_on_save(&mut self, bundle: &Path, is_on: bool) {
        self.exported_on_save.remove(bundle);
        self.exported_on_save.extend(is_on.then(|| bundle.to_owned()));
    }

    pub fn remember(&mut self, project: &Path) {
        let project = std::path::absolute(project).unwrap_or_else(|_| project.to_owned());
        self.recent.retain(|other| *other != project);
        self.recent.insert(0, project);
        self.recent.truncate(MOST_RECENT);
    }
}
