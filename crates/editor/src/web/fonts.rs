//! Asks for the font of a script when a text in it is first drawn.

use std::collections::BTreeSet;

use egui::{Context, FullOutput, Shape};

use super::shell;

/// `.ci/web` puts these files in the site's `fonts`.
fn font_for(letter: char) -> Option<&'static str> {
    Some(match letter {
        '\u{180}'..='\u{52f}' | '\u{1e00}'..='\u{1fff}' => "NotoSans-Regular.ttf",
        '\u{530}'..='\u{58f}' => "NotoSansArmenian-Regular.ttf",
        '\u{590}'..='\u{5ff}' | '\u{fb1d}'..='\u{fb4f}' => "NotoSansHebrew-Regular.ttf",
        '\u{600}'..='\u{77f}' | '\u{fb50}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
            "NotoSansArabic-Regular.ttf"
        }
        '\u{900}'..='\u{97f}' => "NotoSansDevanagari-Regular.ttf",
        '\u{980}'..='\u{9ff}' => "NotoSansBengali-Regular.ttf",
        '\u{b80}'..='\u{bff}' => "NotoSansTamil-Regular.ttf",
        '\u{e00}'..='\u{e7f}' => "NotoSansThai-Regular.ttf",
        '\u{10a0}'..='\u{10ff}' => "NotoSansGeorgian-Regular.ttf",
        '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}' => "wqy-microhei.ttc",
        _ => return None,
    })
}

#[derive(Default)]
pub(super) struct FontFetcher {
    asked_for: BTreeSet<&'static str>,
}

impl FontFetcher {
    fn visit(&mut self, shape: &Shape) {
        match shape {
            Shape::Vec(shapes) => {
                for shape in shapes {
                    self.visit(shape);
                }
            }
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                for font in text.galley.text().chars().filter_map(font_for) {
                    if self.asked_for.insert(font) {
                        shell::fetch_font(font);
                    }
                }
            }
            _ => {}
        }
    }
}

impl egui::Plugin for FontFetcher {
    fn debug_name(&self) -> &'static str {
        "font fetcher"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        for clipped in &output.shapes {
            self.visit(&clipped.shape);
        }
    }
}
