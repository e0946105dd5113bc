use cardwave_runtime::format::{Writer, unique_map};
use cardwave_runtime::graph::Variables;

use super::{Stats, Target};

definition! {
    /// Something that the player holds from battle to battle. Its `text` shows a variable as `{name}`.
    Relic {
        /// The own variable that a game shows on its icon. It always lasts.
        #[serde(default)]
        counter: String = String::new(),
        #[serde(default)]
        tags: Vec<String> = Vec::new(),
        #[serde(default)]
        art: String = String::new(),
        #[serde(default, deserialize_with = "unique_map")]
        stats: Stats = Stats::new(),
        #[serde(default, deserialize_with = "unique_map")]
        own_variables: Variables = Variables::new(),
    }
    graph
}

impl Relic {
    pub(super) fn write_own_fields(&self, out: &mut Writer) {
        out.optional("counter", &self.counter);
        out.optional("tags", &self.tags);
    }
}

definition! {
    /// Something that the player uses once, from a belt. Its `text` shows a variable as `{name}`.
    Potion {
        #[serde(default)]
        target: Target = Target::None,
        #[serde(default)]
        tags: Vec<String> = Vec::new(),
        #[serde(default)]
        art: String = String::new(),
        #[serde(default, deserialize_with = "unique_map")]
        stats: Stats = Stats::new(),
        #[serde(default, deserialize_with = "unique_map")]
        own_variables: Variables = Variables::new(),
    }
    graph
}

impl Potion {
    pub(super) fn write_own_fields(&self, out: &mut Writer) {
        out.optional("target", &self.target);
        out.optional("tags", &self.tags);
    }
}
