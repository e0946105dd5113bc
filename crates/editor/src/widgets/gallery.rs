use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use cardwave_workbench::files::{self, Stamp};
use cardwave_workbench::project::picture;
use egui::{ColorImage, TextureHandle, TextureOptions};

use crate::action::Actions;
use crate::job::Job;

/// Pictures are scaled down to this, which is more than a card shows.
const LONGEST_SIDE: u32 = 512;

/// The project's pictures. Each is decoded in the background, and again only if its file changes.
#[derive(Default)]
pub struct Gallery {
    /// By their paths from the project's folder.
    pictures: RefCell<BTreeMap<String, Picture>>,
    /// One at a time, since a large picture takes much memory until it is scaled.
    decoding: Option<Job<Decoded>>,
}

#[derive(Default)]
struct Picture {
    texture: Option<TextureHandle>,
    /// Of the file that was decoded.
    stamp: Option<Stamp>,
    is_current: bool,
}

struct Decoded {
    art: String,
    /// `None` if the file is one that the Problems list has a warning for.
    image: Option<image::ImageResult<ColorImage>>,
}

impl Gallery {
    /// `None` until it has been decoded, and for good if it cannot be.
    pub fn picture(&self, art: &str) -> Option<TextureHandle> {
        if art.is_empty() {
            return None;
        }
        self.pictures.borrow_mut().entry(art.to_owned()).or_default().texture.clone()
    }

    /// Call this when files may have changed. An outdated picture stays on show until its successor is ready.
    pub fn look_at_disk(&mut self, folder: Option<&Path>) {
        for (art, picture) in self.pictures.get_mut() {
            picture.is_current &= picture.stamp == folder.and_then(|folder| Stamp::of(&folder.join(art)));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.decoding.is_some()
    }

    /// Call this every frame, after drawing.
    pub fn update(&mut self, ctx: &egui::Context, folder: Option<&Path>, out: &mut Actions) {
        let pictures = self.pictures.get_mut();
        if let Some(Decoded { art, image }) = Job::finish(&mut self.decoding, Duration::ZERO, out) {
            let report = |error| out.fail(format!("the picture {art:?} cannot be shown: {error}"));
            let image = image.and_then(|image| image.map_err(report).ok());
            let texture = image.map(|image| ctx.load_texture(&art, image, TextureOptions::LINEAR));
            pictures.entry(art).or_default().texture = texture;
            ctx.request_repaint();
        }
        let Some(folder) = folder.filter(|_| self.decoding.is_none()) else { return };
        if let Some((art, picture)) = pictures.iter_mut().find(|(_, picture)| !picture.is_current) {
            picture.stamp = Stamp::of(&folder.join(art));
            picture.is_current = true;
            let folder = folder.to_owned();
            let art = art.clone();
            self.decoding = Some(Job::spawn(ctx, move || {
                let image = sound_file(&folder, &art).ok().map(|path| decode(&path));
                Decoded { art, image }
            }));
        }
    }
}

fn sound_file(folder: &Path, art: &str) -> anyhow::Result<PathBuf> {
    let path = folder.join(art);
    ensure!(path.is_file() && files::is_inside(&path, folder));
    picture::check(&path)?;
    Ok(path)
}

fn decode(path: &Path) -> image::ImageResult<ColorImage> {
    let whole = image::ImageReader::open(path)?.with_guessed_format()?.decode()?;
    let is_large = whole.width().max(whole.height()) > LONGEST_SIDE;
    let pixels = if is_large { whole.thumbnail(LONGEST_SIDE, LONGEST_SIDE) } else { whole }.into_rgba8();
    Ok(ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], &pixels))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(gallery: &mut Gallery, ctx: &egui::Context, folder: &Path) -> TextureHandle {
        gallery.look_at_disk(Some(folder));
        gallery.update(ctx, Some(folder), &mut Actions::default());
        while gallery.is_busy() {
            std::thread::yield_now();
            gallery.update(ctx, Some(folder), &mut Actions::default());
        }
        gallery.picture("a.png").unwrap()
    }

    #[test]
    fn a_picture_is_decoded_in_the_background_scaled_down_and_kept_until_it_changes() {
        let folder = tempfile::tempdir().unwrap();
        let ctx = egui::Context::default();
        let mut gallery = Gallery::default();
        image::RgbImage::new(1024, 256).save(folder.path().join("a.png")).unwrap();
        assert!(gallery.picture("a.png").is_none());
        let first = settled(&mut gallery, &ctx, folder.path());
        assert_eq!(first.size(), [512, 128]);
        assert_eq!(settled(&mut gallery, &ctx, folder.path()).id(), first.id());

        image::RgbImage::new(8, 8).save(folder.path().join("a.png")).unwrap();
        assert_eq!(settled(&mut gallery, &ctx, folder.path()).size(), [8, 8]);
    }
}
