use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const KEY: &str = "preferences";
const MOST_RECENT: usize = 10;

/// What the editor remembers from one run to the next, apart from where its panels are.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Prefs {
    pub is_light: bool,
    /// Steps of a tenth from the normal size.
    pub scale: i8,
    pub recent: Vec<PathBuf>,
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

    pub fn remember(&mut self, project: &Path) {
        let project = std::path::absolute(project).unwrap_or_else(|_| project.to_owned());
        self.recent.retain(|other| *other != project);
        self.recent.insert(0, project);
        self.recent.truncate(MOST_RECENT);
    }
}
