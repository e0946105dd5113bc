//! Puts Arabic and Hebrew in their right order.
//!
//! egui shapes each word rightly, but sets the words from left to right. This moves the glyphs of every text that has
//! such words, just before it is drawn.

use std::sync::Arc;

use egui::epaint::text::{Glyph, Row};
use egui::{Context, FullOutput, Galley, Shape};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

pub(super) struct Bidi;

impl egui::Plugin for Bidi {
    fn debug_name(&self) -> &'static str {
        "bidi"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        for clipped in &mut output.shapes {
            visit(&mut clipped.shape);
        }
    }
}

fn visit(shape: &mut Shape) {
    match shape {
        Shape::Vec(shapes) => shapes.iter_mut().for_each(visit),
        Shape::Text(text)
            if !text.galley.text().is_ascii() && text.galley.text().chars().any(is_shaped_backwards) =>
        {
            reorder(Arc::make_mut(&mut text.galley));
        }
        _ => {}
    }
}

/// Whether it is in one of the scripts whose glyphs egui gives last first.
fn is_shaped_backwards(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

fn reorder(galley: &mut Galley) {
    let first_letter = galley
        .text()
        .chars()
        .map(bidi_class)
        .find(|it| matches!(it, BidiClass::L | BidiClass::R | BidiClass::AL));
    let level = if first_letter == Some(BidiClass::L) { Level::ltr() } else { Level::rtl() };
    for placed in &mut galley.rows {
        reorder_row(Arc::make_mut(&mut placed.row), level, galley.pixels_per_point);
    }
}

fn reorder_row(row: &mut Row, level: Level, pixels_per_point: f32) {
    let mut starts = Vec::new();
    let mut cursor = 0.0;
    for glyph in &row.glyphs {
        starts.push(cursor);
        cursor += glyph.advance_width;
    }
    let logical = logical_order(&row.glyphs);
    let text = String::from_iter(logical.iter().map(|&place| row.glyphs[place].chr));
    let levels = ParagraphBidiInfo::new(&text, Some(level)).reordered_levels_per_char(0..text.len());
    let mut cursor = 0.0;
    for turn in ParagraphBidiInfo::reorder_visual(&levels) {
        let glyph = &mut row.glyphs[logical[turn]];
        let shift = ((cursor - starts[logical[turn]]) * pixels_per_point).round() / pixels_per_point;
        cursor += glyph.advance_width;
        glyph.pos.x += shift;
        let first = glyph.first_vertex as usize;
        let Some(corners) =
            row.visuals.mesh.vertices.get_mut(first..first + 4).filter(|_| !glyph.uv_rect.is_nothing())
        else {
            continue;
        };
        let is_mirrored = levels[turn].is_rtl() && "()[]{}<>«»".contains(glyph.chr);
        let across = corners[0].uv.x + corners[1].uv.x;
        for corner in corners {
            corner.pos.x += shift;
            if is_mirrored {
                corner.uv.x = across - corner.uv.x;
            }
        }
    }
}

/// The places of a row's glyphs in the order that they were typed, without the spaces at its end.
fn logical_order(glyphs: &[Glyph]) -> Vec<usize> {
    let end = glyphs.iter().rposition(|glyph| !glyph.chr.is_whitespace()).map_or(0, |last| last + 1);
    // egui adds empty glyphs, so as to have one for each character.
    let is_real = |&place: &usize| glyphs[place].advance_width > 0.0 || !glyphs[place].uv_rect.is_nothing();
    let mut order = Vec::from_iter((0..end).filter(is_real));
    for word in
        order.chunk_by_mut(|&a, &b| is_shaped_backwards(glyphs[a].chr) && is_shaped_backwards(glyphs[b].chr))
    {
        word.reverse();
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From left to right.
    fn seen(text: &str) -> String {
        let ctx = Context::default();
        ctx.add_plugin(Bidi);
        let mut output = ctx.run_ui(Default::default(), |ui| _ = ui.label(text));
        output.textures_delta.clear();
        let galley = output
            .shapes
            .iter()
            .find_map(|it| if let Shape::Text(it) = &it.shape { Some(&it.galley) } else { None });
        let mut glyphs =
            Vec::from_iter(galley.unwrap().rows[0].glyphs.iter().filter(|it| it.advance_width > 0.0));
        glyphs.sort_by(|a, b| a.pos.x.total_cmp(&b.pos.x));
        glyphs.iter().map(|glyph| glyph.chr).collect()
    }

    #[test]
    fn words_run_from_the_right_and_figures_from_the_left() {
        // Each word is of one letter, since the built-in fonts cannot shape these scripts.
        assert_eq!(seen("\u{5d0} 12 \u{5d1}."), ".\u{5d1} 12 \u{5d0}");
        assert_eq!(seen("Say \u{627} \u{628} now"), "Say \u{628} \u{627} now");
    }
}
