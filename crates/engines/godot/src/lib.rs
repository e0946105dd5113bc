//! Two classes over `cardwave-host`, which the addon's scripts wrap. A call that can fail returns its error as a text,
//! which is empty if there is none.

mod game;
mod variants;

use cardwave_host::{Content, printed_cards};
use godot::prelude::*;

use variants::{error_text, to_variant};

struct Extension;

// SAFETY: this is the library's only extension, and it keeps no object of Godot's beyond a call.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
struct CardwaveContent {
    content: Option<Content>,
}

#[godot_api]
impl CardwaveContent {
    #[func]
    fn compile(&mut self, bundle: String) -> String {
        error_text(Content::from_bundle(&bundle).map(|content| self.content = Some(content)))
    }

    /// An array of cards, or else an error. `deck` is JSON, or empty for every card.
    #[func]
    fn cards(&self, deck: String, language: String) -> Variant {
        let Some(content) = &self.content else { return NO_BUNDLE.to_variant() };
        match printed_cards(content, Some(deck.as_str()).filter(|deck| !deck.is_empty()), &language) {
            Ok(cards) => to_variant(&cards),
            Err(error) => error.to_string().to_variant(),
        }
    }

    #[func]
    fn languages(&self) -> PackedStringArray {
        self.content.iter().flat_map(Content::languages).map(GString::from).collect()
    }

    #[func]
    fn open_link(name: String) -> String {
        error_text(open_link(&name))
    }
}

const NO_BUNDLE: &str = "no bundle has been loaded";

#[cfg(feature = "link")]
use cardwave_host::open_link;

#[cfg(not(feature = "link"))]
fn open_link(_: &str) -> Result<(), &'static str> {
    Err("this build of Cardwave has no live link")
}
