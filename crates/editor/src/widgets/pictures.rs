use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use cardwave_workbench::editing::Workspace;
use cardwave_workbench::platform::Stamp;
use cardwave_workbench::project::{Home, picture};
use egui::{ColorImage, TextureHandle, TextureOptions};

use crate::action::Actions;
use crate::job::Job;

/// Pictures are scaled down to this, which is more than a card shows.
const LONGEST_SIDE: u32 = 512;
/// No path can begin with it.
const OF_A_SAMPLE: char = '\0';

/// The project's pictures. Each is decoded in the background, and again only if its file changes.
#[derive(Default)]
pub struct Pictures {
    /// By their paths from the project's folder.
    by_path: RefCell<BTreeMap<String, Picture>>,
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

impl Pictures {
    /// `None` until it has been decoded, and for good if it cannot be.
    pub fn picture(&self, art: &str) -> Option<TextureHandle> {
        if art.is_empty() {
            return None;
        }
        self.by_path.borrow_mut().entry(art.to_owned()).or_default().texture.clone()
    }

    /// One of the built-in samples', whichever project is open.
    pub fn of_sample(&self, art: &str) -> Option<TextureHandle> {
        self.picture(&format!("{OF_A_SAMPLE}{art}"))
    }

    /// Call this when files may have changed. An outdated picture stays on show until its successor is ready.
    pub fn look_at_disk(&mut self, workspace: &Workspace) {
        let folder = workspace.home().folder();
        for (art, picture) in self.by_path.get_mut() {
            picture.is_current &=
                picture.stamp == folder.and_then(|folder| workspace.store().stamp(&folder.join(art)));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.decoding.is_some()
    }

    /// Call this every frame, after drawing.
    pub fn update(&mut self, ctx: &egui::Context, workspace: &Workspace, out: &mut Actions) {
        let pictures = self.by_path.get_mut();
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
            let home = if art.starts_with(OF_A_SAMPLE) { Home::BuiltIn } else { workspace.home().clone() };
            let art = art.clone();
            let store = workspace.platform().store.clone();
            // The Problems list has a warning for a file that cannot be read.
            let work = move || Decoded {
                image: picture::read(&*store, &home, art.trim_start_matches(OF_A_SAMPLE))
                    .ok()
                    .map(|bytes| decode(&bytes)),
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

    fn settled(pictures: &mut Pictures, ctx: &egui::Context, workspace: &Workspace) -> TextureHandle {
        pictures.look_at_disk(workspace);
        pictures.update(ctx, workspace, &mut Actions::default());
        while pictures.is_busy() {
            pictures.update(ctx, workspace, &mut Actions::default());
        }
        pictures.picture("a.png").unwrap()
    }

    #[test]
    fn a_picture_is_decoded_in_the_background_scaled_down_and_kept_until_it_changes() {
        let platform = Platform::in_memory(Default::default());
        write_starter(&*platform.store, Path::new("game")).unwrap();
        let workspace = Workspace::new(ProjectFiles::open(&platform, Path::new("game")).unwrap());
        let ctx = egui::Context::default();
        let mut pictures = Pictures::default();
        write_picture(&workspace, 1024, 256);
        assert!(pictures.picture("a.png").is_none());
        let first = settled(&mut pictures, &ctx, &workspace);
        assert_eq!(first.size(), [512, 128]);
        assert_eq!(settled(&mut pictures, &ctx, &workspace).id(), first.id());

        write_picture(&workspace, 8, 8);
        assert_eq!(settled(&mut pictures, &ctx, &workspace).size(), [8, 8]);
    }
}
