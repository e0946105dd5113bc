//! What only Cardwave's own editor, checker and importer need. It is outside the compatibility promises.

pub use crate::catalog::export::offer_phases;
pub use crate::format::locate::has_comments;
pub use crate::format::salvage::{Salvage, salvage};
pub use crate::formula::decimal_comma;
pub use crate::speller::Speller;

/// The formula parser, for the expressions of other tools' scripts.
pub mod script {
    pub use crate::formula::parse::parse_script;
    pub use crate::formula::ratio::Rounding;
    pub use crate::formula::term::{Comparison, Operator, Term};
}
#[cfg(feature = "json")]
pub use crate::format::json::read_json;

/// Texts and their translations.
pub mod words {
    pub use crate::words::*;
}

/// Gives a kind of node one more [phrase](crate::NodeDecl::phrase).
pub fn add_phrase<W: crate::World>(catalog: &mut crate::Catalog<W>, kind: &str, phrase: &'static str) {
    catalog.add_phrase(kind, phrase);
}

/// A graph's compiled form, with a line for each op.
pub fn listing<W: crate::World>(program: &crate::Program<W>, graph: crate::GraphId) -> String {
    program.listing(graph)
}

/// Has the [`listing`] say that a control node does the work of the value node `other` itself, where it can.
pub fn note_fused<W: crate::World>(node: &mut crate::Build<'_, W>, other: &str) {
    node.note_fused(other);
}

/// Whether a text is to be read as JSON, and not as RON.
pub fn is_json(text: &str) -> bool {
    crate::format::is_json(text)
}

/// A hash that is the same on every platform and in every version.
pub fn stable_hash(parts: &[&str]) -> u64 {
    crate::compile::fnv(parts)
}

/// Making a copy of an engine forget what a player has not been shown.
pub mod secrets {
    pub use crate::compile::KnownTo;
    pub use crate::wave::{ANY_TOPIC, PARKED_RUN, Told, Viewpoint, WAITING_ACTION};
    use crate::{Build, Channel, Context, Dice, Engine, Entity, GraphId, Output, Word, World};

    /// Says that an output lists hidden cards, so that what a graph works out from it is a secret too.
    pub fn mark_output<W: World>(node: &mut Build<'_, W>, port: &str, known_to: KnownTo) {
        node.mark_secret(port, known_to);
    }

    /// Says that a trigger's running can tell of a hidden card.
    pub fn mark_entry<W: World>(node: &mut Build<'_, W>, known_to: KnownTo) {
        node.mark_secret_entry(known_to);
    }

    /// Says that an action keeps an input in this result, and does not show it.
    pub fn mark_kept_input<W: World, T>(node: &mut Build<'_, W>, result: Output<T>) {
        node.mark_kept_input(result.slot);
    }

    /// Says that only this chooser knows the answer to an action's question, and so which exit it took.
    pub fn mark_answer<W: World>(node: &mut Build<'_, W>, chooser: crate::Input<W, Entity>) {
        node.mark_asker(crate::compile::Asker { chooser, picking: None });
    }

    /// Says that a node can pass a secret on by this channel and topic, as an event does to other graphs.
    pub fn mark_emitter<W: World>(node: &mut Build<'_, W>, channel: Channel, topic: Word) {
        node.mark_telling(channel, topic);
    }

    /// Rolls again what the graphs of `hosts`, and all runs under way, hold of chance and of others' answers.
    pub fn roll_again<W: World>(
        engine: &mut Engine<W>,
        hosts: &[(GraphId, Context)],
        told: Vec<Told>,
        viewpoint: &dyn Viewpoint<W>,
        dice: &mut Dice,
    ) -> Vec<Told> {
        engine.roll_again(hosts, told, viewpoint, dice)
    }

    /// Makes every variable and result that holds one entity hold another, and drops the hidden ones' delayed triggers.
    pub fn replace_entities<W: World>(
        engine: &mut Engine<W>,
        is_hidden: &dyn Fn(Entity) -> bool,
        replacement: &dyn Fn(Entity) -> Option<Entity>,
    ) {
        engine.replace_entities(is_hidden, replacement);
    }

    /// Whether a parked run's having begun tells the viewer of a hidden card.
    pub fn is_parked_in_secret<W: World>(
        engine: &Engine<W>,
        ticket: u32,
        viewpoint: &dyn Viewpoint<W>,
    ) -> bool {
        engine.is_parked_in_secret(ticket, viewpoint)
    }

    /// Whether a graph writes any variable that outlives its run, or tells other graphs anything.
    pub fn keeps_any<W: World>(engine: &Engine<W>, graph: GraphId) -> bool {
        engine
            .program()
            .secrets(graph)
            .iter()
            .any(|secret| !(secret.variables.is_empty() && secret.tells.is_empty()))
    }
}
