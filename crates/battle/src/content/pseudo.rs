//! A made-up language, in which a text that no translator is given stands out, and one that is cut off lacks its bracket.

use cardwave_runtime::tooling::words::{Leaf, Piece, Template, Translation};

use super::messages::messages;
use crate::definition::Bundle;

/// Its name, where a language's tag goes.
pub const PSEUDO: &str = "pseudo";

pub(super) fn translation(bundle: &Bundle) -> Translation {
    let mut translation = Translation::default();
    for message in messages(&bundle.project, &Vec::from_iter(&bundle.definitions)) {
        translation.insert(&message.context, &message.source, disguised(&message.source));
    }
    translation
}

/// It is about a third longer, as German or Polish tends to be.
fn disguised(source: &str) -> String {
    let template = Template::new(source);
    let mut text = source.to_owned();
    let mut letters = 0;
    // From the end, so that the places of earlier words hold.
    for piece in template.all().into_iter().rev() {
        let Piece::Leaf(Leaf::Words(words)) = piece else { continue };
        let start = words.as_ptr().addr().wrapping_sub(source.as_ptr().addr());
        if start < source.len() {
            text.replace_range(start..start + words.len(), &String::from_iter(words.chars().map(accented)));
            letters += words.chars().count();
        }
    }
    format!("[{text}{}]", " ~~~".repeat(letters.div_ceil(12)))
}

fn accented(letter: char) -> char {
    let place = "aeiouycnAEIOU".find(letter);
    place.and_then(|place| "áéíóúýçñÁÉÍÓÚ".chars().nth(place)).unwrap_or(letter)
}
