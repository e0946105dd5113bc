use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use cardwave_workbench::editing::Workspace;
use cardwave_workbench::platform::Stamp;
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
    pub fn look_at_disk(&mut self, workspace: &Workspace) {
        let folder = workspace.home().folder();
        for (art, picture) in self.pictures.get_mut() {
            picture.is_current &=
                picture.stamp == folder.and_then(|folder| workspace.store().stamp(&folder.join(art)));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.decoding.is_some()
    }

    /// Call this every frame, after drawing.
    pub fn update(&mut self, ctx: &egui::Context, workspace: &Workspace, out: &mut Actions) {
        let pictures = self.pictures.get_mut();
        if let Some(Decoded { art, image }) = Job::finish(&mut self.decoding, Duration::ZERO, out) {
            let report = |error| out.fail(format!("the picture {art:?} cannot be shown: {error}"));
            let image = image.and_then(|image| image.map_err(report).ok());
            let texture = image.map(|image| ctx.load_texture(&art, image, TextureOptions::LINEAR));
            pictures.entry(art).or_default().texture = texture;
            ctx.request_repaint();
        }
        if self.decoding.is_none()
            && let Some((art, picture)) = pictures.iter_mut().find(|(_, picture)| !picture.is_current)
        {
            picture.stamp =
                workspace.home().folder().and_then(|folder| workspace.store().stamp(&folder.join(art)));
            picture.is_current = true;
            let home = workspace.home().clone();
            let art = art.clone();
            let store = workspace.platform().store.clone();
            // The Problems list has a warning for a file that cannot be read.
            let work = move || Decoded {
                image: picture::read(&*store, &home, &art).ok().map(|bytes| decode(&bytes)),
                art,
            };
            self.decoding = Some(Job::spawn(ctx, workspace.platform(), work));
        }
    }
}

fn decode(bytes: &[u8]) -> image::ImageResult<ColorImage> {
    let whole = image::load_from_memory(bytes)?;
    let is_large = whole.width().max(whole.height()) > LONGEST_SIDE;
    let pixels = if is_large { whole.thumbnail(LONGEST_SIDE, LONGEST_SIDE) } else { whole }.into_rgba8();
    Ok(ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], &pixels))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use cardwave_workbench::platform::Platform;
    use cardwave_workbench::project::{ProjectFiles, write_starter};

    use super::*;

    fn write_picture(workspace: &Workspace, width: u32, height: u32) {
        let mut png = std::io::Cursor::new(Vec::new());
        image::RgbImage::new(width, height).write_to(&mut png, image::ImageFormat::Png).unwrap();
        workspace.store().write(Path::new("game/a.png"), png.get_ref()).unwrap();
    }

    fn settled(gallery: &mut Gallery, ctx: &egui::Context, workspace: &Workspace) -> TextureHandle {
        gallery.look_at_disk(workspace);
        gallery.update(ctx, workspace, &mut Actions::default());
        while gallery.is_busy() {
            gallery.update(ctx, workspace, &mut Actions::default());
        }
        gallery.picture("a.png").unwrap()
    }

    #[test]
    fn a_picture_is_decoded_in_the_background_scaled_down_and_kept_until_it_changes() {
        let platform = Platform::in_memory(Default::default());
        write_starter(&*platform.store, Path::new("game")).unwrap();
        let workspace = Workspace::new(ProjectFiles::open(&platform, Path::new("game")).unwrap());
        let ctx = egui::Context::default();
        let mut gallery = Gallery::default();
        write_picture(&workspace, 1024, 256);
        assert!(gallery.picture("a.png").is_none());
        let first = settled(&mut gallery, &ctx, &workspace);
        assert_eq!(first.size(), [512, 128]);
        assert_eq!(settled(&mut gallery, &ctx, &workspace).id(), first.id());

        write_picture(&workspace, 8, 8);
        assert_eq!(settled(&mut gallery, &ctx, &workspace).size(), [8, 8]);
    }
}
