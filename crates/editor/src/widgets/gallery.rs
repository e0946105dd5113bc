use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use cardwave_workbench::files;
use egui::{ColorImage, TextureHandle, TextureOptions};

/// Pictures are scaled down to this, which is more than a card shows.
const LONGEST_SIDE: u32 = 512;

/// The project's pictures, each read once.
#[derive(Default)]
pub struct Gallery(RefCell<BTreeMap<String, Option<TextureHandle>>>);

impl Gallery {
    pub fn picture(&self, ctx: &egui::Context, folder: Option<&Path>, art: &str) -> Option<TextureHandle> {
        let folder = folder.filter(|_| !art.is_empty())?;
        let load = || {
            let path = Some(folder.join(art)).filter(|path| files::is_inside(path, folder))?;
            let whole = image::ImageReader::open(path).ok()?.with_guessed_format().ok()?.decode().ok()?;
            let is_large = whole.width().max(whole.height()) > LONGEST_SIDE;
            let pixels =
                if is_large { whole.thumbnail(LONGEST_SIDE, LONGEST_SIDE) } else { whole }.into_rgba8();
            let size = [pixels.width() as usize, pixels.height() as usize];
            Some(ctx.load_texture(
                art,
                ColorImage::from_rgba_unmultiplied(size, &pixels),
                TextureOptions::LINEAR,
            ))
        };
        self.0.borrow_mut().entry(art.to_owned()).or_insert_with(load).clone()
    }

    pub fn forget(&self) {
        self.0.take();
    }
}
