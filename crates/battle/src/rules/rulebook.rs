//! All that a project's battles share: its tables, and the compiled code that the rules run for themselves.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::OnceLock;

use cardwave_runtime::tooling::words::Translation;
use cardwave_runtime::{GraphId, Name, Schema};

use super::NumberCode;
use super::abilities::code::AbilityCode;
use super::abilities::listing::AbilityIndex;
use super::game_events::CatalogueEvent;
use super::past::Recall;
use crate::definition::{Bundle, Definition, DefinitionKind, FORMAT, Project};
use crate::tables::{AbilityId, Part, Source, Tables};

/// Reads as its [`Tables`]. The code here reads a battle's state, which the tables must not know.
pub struct Rulebook {
    pub(crate) tables: Tables,
    /// By graph: a card's numbers, or the damage and then the hits of each of a unit's moves.
    pub(crate) numbers: Vec<Vec<NumberCode>>,
    /// Their nodes add these as they are compiled.
    pub(crate) abilities: Vec<AbilityCode>,
    pub(crate) ability_index: AbilityIndex,
    /// Whether any graph asks why an event happened.
    pub(crate) keeps_causes: bool,
    /// Whether a card's printed cost alone can say if it is playable: there are no abilities, and no side is ever empty.
    pub(crate) plays_as_printed: bool,
    /// Whether any graph can switch another off.
    pub(crate) suppresses: bool,
    /// Whether any graph has a Protect node. It is known before any is compiled.
    pub(crate) protects: bool,
    /// The same for Damage Together.
    pub(crate) holds_blows: bool,
    /// The same for Forbid Preventing.
    pub(crate) forbids_preventing: bool,
    /// The same for either of those, or Past Events.
    pub(crate) follows_blows: bool,
    /// Whether a replacement may keep an action's amount that is not shown. It is known before any graph is compiled.
    pub(crate) keeps_amounts: bool,
    /// Whether a card can be hidden in an open zone. It is known before any graph is compiled.
    pub(crate) conceals: bool,
    /// The same for an intent.
    pub(crate) hides_intents: bool,
    /// What the graphs ask about the past.
    pub(crate) recall: Recall,
    /// Whether any graph has an Ability. It is known before any is compiled.
    pub(crate) has_abilities: bool,
    /// Whether anything lasts until an attack ends.
    pub(crate) has_attack_ends: bool,
    /// Whether any graph asks how a card was before it moved.
    pub(crate) keeps_former_cards: bool,
    /// Whether any graph adds up the amounts of an action's events.
    pub(crate) totals_events: bool,
    pub(crate) grants_to_cards: bool,
    /// Whether any Forbid Targeting node guards cards too.
    pub(crate) guards_cards: bool,
    /// Whether any modifier of max HP can be about a unit that is not on its own side.
    pub(crate) max_hp_auras_cross_sides: bool,
    /// Whether any Forbid Playing node has no `tag`.
    pub(crate) forbids_any_card: bool,
    /// The bits of the tags that the others have.
    pub(crate) forbidden_tags: u64,
    /// The tags that any Modify Tag node names.
    pub(crate) modified_tags: BTreeSet<Name>,
    /// The graphs that, as cards, can change others' damage, healing or block from a hidden zone.
    pub(crate) modify_unseen: BTreeSet<GraphId>,
    /// The tags that any On Tag Changed node names.
    pub(crate) watched_tags: BTreeSet<Name>,
    pub(crate) function_categories: BTreeMap<String, BTreeSet<Part>>,
    pub(crate) function_sources: BTreeMap<String, BTreeSet<Source>>,
    /// The entry nodes of a game's catalogue.
    pub(crate) game_events: Vec<CatalogueEvent>,
    /// What it was compiled from.
    pub(crate) source: Bundle,
    /// The pseudo-language, once it has been asked for.
    pub(crate) pseudo: OnceLock<Translation>,
    /// Those that name something, by language and move, once one has been asked for.
    pub(crate) move_texts: OnceLock<BTreeMap<(String, String), String>>,
}

impl Deref for Rulebook {
    type Target = Tables;

    #[inline]
    fn deref(&self) -> &Tables {
        &self.tables
    }
}

impl Rulebook {
    /// One with a single blank definition, for the catalogue to try its nodes in.
    pub(crate) fn for_trial() -> Self {
        let blank = Definition::new(DefinitionKind::Card, "trial");
        Self::new(Tables::new(&Project::new(""), &[&blank], &Schema::default()))
    }

    /// One with no code yet.
    pub(crate) fn new(tables: Tables) -> Self {
        Self {
            source: Bundle { format: FORMAT, project: Project::new(""), definitions: Vec::new() },
            tables,
            pseudo: OnceLock::new(),
            move_texts: OnceLock::new(),
            numbers: Vec::new(),
            abilities: Vec::new(),
            ability_index: AbilityIndex::default(),
            keeps_causes: false,
            plays_as_printed: true,
            suppresses: false,
            protects: false,
            holds_blows: false,
            follows_blows: false,
            conceals: false,
            hides_intents: false,
            recall: Recall::default(),
            has_abilities: false,
            has_attack_ends: false,
            keeps_former_cards: false,
            totals_events: false,
            grants_to_cards: false,
            guards_cards: false,
            max_hp_auras_cross_sides: false,
            forbids_any_card: false,
            forbidden_tags: 0,
            modified_tags: BTreeSet::new(),
            modify_unseen: BTreeSet::new(),
            keeps_amounts: false,
            watched_tags: BTreeSet::new(),
            function_categories: BTreeMap::new(),
            function_sources: BTreeMap::new(),
            forbids_preventing: false,
            game_events: Vec::new(),
        }
    }

    pub(crate) fn numbers(&self, graph: GraphId) -> &[NumberCode] {
        self.numbers.get(graph.index()).map_or(&[], Vec::as_slice)
    }

    /// The name of the unit that has a card's id, or none.
    pub(crate) fn unit_of_card(&self, card: GraphId) -> Name {
        self.names.find(DefinitionKind::Unit.as_str(), &self.info(card).id).unwrap_or_default()
    }

    /// The unit that has a card's id, or the card that has a unit's.
    pub(crate) fn other_half(&self, graph: GraphId) -> GraphId {
        let info = self.info(graph);
        let kind = match info.kind {
            DefinitionKind::Card => DefinitionKind::Unit,
            DefinitionKind::Unit => DefinitionKind::Card,
            _ => return crate::tables::NO_GRAPH,
        };
        self.named(kind, self.names.find(kind.as_str(), &info.id).unwrap_or_default())
    }

    pub(crate) fn ability_at(&self, graph: GraphId, node: &str) -> Option<AbilityId> {
        self.info(graph).abilities.iter().copied().find(|&ability| self.ability(ability).node == node)
    }

    pub(crate) fn ability(&self, AbilityId(place): AbilityId) -> &AbilityCode {
        &self.abilities[place as usize]
    }

    pub(crate) fn add_ability(&mut self, code: AbilityCode) {
        let has_played = self.played_abilities(code.graph).next().is_some();
        self.ability_index.add(&code, self.tables.info(code.graph).kind, has_played);
        self.tables.list_ability(code.graph, AbilityId(self.abilities.len() as u32));
        if code.is_secret {
            self.tables.secret_abilities.push(AbilityId(self.abilities.len() as u32));
        }
        self.abilities.push(code);
        self.plays_as_printed = false;
    }

    /// Has every card move by itself, so that each move can be noted.
    pub(crate) fn forgo_quiet_moves(&mut self) {
        for zone in &mut self.tables.zones {
            zone.quiet_capacity = 0;
        }
    }

    /// The abilities that playing a card activates one of.
    pub(crate) fn played_abilities(&self, graph: GraphId) -> impl Iterator<Item = AbilityId> {
        self.info(graph).abilities.iter().copied().filter(|&ability| self.ability(ability).played.is_some())
    }
}
