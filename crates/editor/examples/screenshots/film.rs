//! Draws egui's triangles on the CPU, so that pictures need no display and no driver.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use egui::epaint::{ImageData, Primitive, Vertex};
use egui::{ColorImage, Context, FullOutput, Pos2, Rect, TextureId, TexturesDelta, pos2};
use image::{Rgb, RgbImage};

#[derive(Clone, Default)]
pub struct Film(Rc<RefCell<BTreeMap<TextureId, ColorImage>>>);

impl egui_kittest::TestRenderer for Film {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        let mut textures = self.0.borrow_mut();
        for (id, change) in
            delta.set.drain().flat_map(|(id, changes)| changes.into_iter().map(move |change| (id, change)))
        {
            let ImageData::Color(patch) = change.image;
            match change.pos.zip(textures.get_mut(&id)) {
                Some(([x, y], whole)) => {
                    for (row, pixels) in patch.pixels.chunks(patch.size[0]).enumerate() {
                        whole.pixels[(y + row) * whole.size[0] + x..][..pixels.len()].copy_from_slice(pixels);
                    }
                }
                None => _ = textures.insert(id, ColorImage::clone(&patch)),
            }
        }
        delta.clear();
    }
}

impl Film {
    pub fn develop(&self, ctx: &Context, output: &FullOutput) -> RgbImage {
        let screen = ctx.content_rect();
        let textures = self.0.borrow();
        let mut picture = RgbImage::new(screen.width() as u32, screen.height() as u32);
        for clipped in ctx.tessellate(output.shapes.clone(), 1.0) {
            let Primitive::Mesh(mesh) = clipped.primitive else { continue };
            for corners in mesh.indices.as_chunks::<3>().0 {
                let corners = corners.map(|index| mesh.vertices[index as usize]);
                fill(&mut picture, corners, &textures[&mesh.texture_id], clipped.clip_rect.intersect(screen));
            }
        }
        picture
    }
}

fn fill(picture: &mut RgbImage, corners: [Vertex; 3], texture: &ColorImage, clip: Rect) {
    let [a, b, c] = corners.map(|corner| corner.pos);
    let area = |a: Pos2, b: Pos2, c: Pos2| (b - a).x * (c - a).y - (b - a).y * (c - a).x;
    let bounds = Rect::from_points(&[a, b, c]).expand(1.0).intersect(clip);
    let span = |range: egui::Rangef| range.min.round() as u32..range.max.round() as u32;
    for (x, y) in span(bounds.y_range()).flat_map(|y| span(bounds.x_range()).map(move |x| (x, y))) {
        // Slightly off centre, so that no pixel lies on the edge that two triangles share.
        let at = pos2(x as f32 + 0.503, y as f32 + 0.507);
        let weights = [area(at, b, c), area(a, at, c), area(a, b, at)].map(|part| part / area(a, b, c));
        if weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
            let mix = |of: &dyn Fn(&Vertex) -> f32| {
                corners.iter().zip(weights).map(|(corner, weight)| of(corner) * weight).sum::<f32>()
            };
            let texel = sample(texture, pos2(mix(&|it| it.uv.x), mix(&|it| it.uv.y)));
            let ink: [f32; 4] =
                std::array::from_fn(|channel| mix(&|it| it.color[channel].into()) * texel[channel] / 255.0);
            let Rgb(pixel) = picture.get_pixel_mut(x, y);
            *pixel = std::array::from_fn(|channel| {
                (ink[channel] + f32::from(pixel[channel]) * (1.0 - ink[3] / 255.0)).round() as u8
            });
        }
    }
}

fn sample(texture: &ColorImage, uv: Pos2) -> [f32; 4] {
    let [x, y] = [0, 1].map(|axis| (uv[axis] * texture.size[axis] as f32 - 0.5).max(0.0));
    let texel = |right: usize, down: usize| {
        texture[((x as usize + right).min(texture.size[0] - 1), (y as usize + down).min(texture.size[1] - 1))]
    };
    std::array::from_fn(|channel| {
        let row = |down| {
            egui::lerp(f32::from(texel(0, down)[channel])..=f32::from(texel(1, down)[channel]), x.fract())
        };
        egui::lerp(row(0)..=row(1), y.fract())
    })
}
