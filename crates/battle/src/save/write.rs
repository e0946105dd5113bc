//! Turns a live battle into the text of a save.

use cardwave_runtime::format::is_default;
use cardwave_runtime::{Engine, Entity, Name, Options, format};

use super::actions::{SavedAction, SavedPlay};
use super::belongings::{SavedCourse, SavedDeck};
use super::bonds::{SavedBond, SavedMove};
use super::causes::SavedCauses;
use super::chain::SavedChain;
use super::migrations::SAVE_FORMAT;
use super::past::SavedEvent;
use super::shapes::{Save, SavedCount, SavedDice, SavedEntity, SavedTurn, SavedUnit};
use crate::definition::DefinitionKind;
use crate::rules::intents;
use crate::state::{BattleState, EntityData, Mark, Property, Side, Tally, UnitState};
use crate::tables::{Tables, names};

/// `camp` is the one that waits, if this is a campaign's fight.
pub(crate) fn write(
    engine: &Engine<BattleState>,
    camp: Option<&Engine<BattleState>>,
    note: String,
) -> String {
    let save = Save { note, camp: camp.map(|camp| Box::new(save_of(camp))), ..save_of(engine) };
    format!("Save{}\n", format::pretty(&save, 2))
}

fn save_of(engine: &Engine<BattleState>) -> Save {
    let state = engine.world();
    let rulebook = engine.program().content();
    let mut stats = Vec::new();
    let mut tags = Vec::new();
    let mut last_stats = Vec::new();
    let mut last_tags = Vec::new();
    let mut heard_tags = Vec::new();
    let mut last_attachments = Vec::new();
    // A graph can bring a tag that no definition has, and only the program knows those.
    let tag_name = |tag| engine.program().names().text(names::TAG, tag).to_owned();
    for &(entity, property, value) in state.overrides.all() {
        match property {
            Property::Stat(stat) => {
                stats.push((entity, rulebook.names.text(names::STAT, stat).to_owned(), value))
            }
            Property::LastKnown(stat) => {
                last_stats.push((entity, rulebook.names.text(names::STAT, stat).to_owned(), value))
            }
            Property::Tag(tag) => tags.push((entity, tag_name(tag), value != 0)),
            Property::HeardTag(tag) => heard_tags.push((entity, tag_name(tag), value != 0)),
            Property::LastAttachment(card) => last_attachments.push((entity, card)),
            Property::LastTag(tag) => last_tags.push((entity, tag_name(tag), value != 0)),
        }
    }
    Save {
        format: SAVE_FORMAT,
        encounter: if state.is_camp() { String::new() } else { rulebook.info(state.encounter).id.clone() },
        turn: SavedTurn::of(&state.turn),
        dice: SavedDice::of(&state.dice),
        entities: state.entities.iter().map(|data| saved_entity(data, rulebook)).collect(),
        units: state.units.iter().map(|unit| saved_unit(unit, state, rulebook)).collect(),
        line: state.lines.concat(),
        stats,
        tags,
        played_this_turn: state.played_this_turn.clone(),
        past: state.past.iter().map(|event| SavedEvent::of(event, rulebook)).collect(),
        plays: state.plays.iter().map(|play| SavedPlay::of(play, rulebook)).collect(),
        pending: state.pending.iter().map(|action| SavedAction::of(action, rulebook)).collect(),
        dying: state.dying.iter().map(|dying| (dying.unit, dying.killer, dying.card)).collect(),
        destroyed: state
            .dying
            .iter()
            .enumerate()
            .filter_map(|(place, dying)| Some((place, dying.destroyed_at?)))
            .collect(),
        excess: excess(state),
        last_stats,
        last_tags,
        heard_tags,
        last_attachments,
        arrivals: state.dates.all().collect(),
        order: order(state),
        bonds: state.bonds.iter().map(|bond| SavedBond::of(bond, rulebook)).collect(),
        unannounced: state.unannounced.iter().map(|moved| SavedMove::of(moved, rulebook)).collect(),
        chain: SavedChain::of(&state.chain, rulebook),
        causes: SavedCauses::of(&state.causes, rulebook),
        deck: SavedDeck::of(state, rulebook),
        items: state.items.clone(),
        wares: state.wares.clone(),
        campaign: state.course.as_ref().map(|course| SavedCourse::of(course, rulebook)),
        engine: engine.snapshot(),
        camp: None,
        note: String::new(),
    }
}

fn excess(state: &BattleState) -> Vec<i64> {
    if state.dying.iter().all(|dying| dying.excess == 0) {
        return Vec::new();
    }
    state.dying.iter().map(|dying| dying.excess).collect()
}

fn order(state: &BattleState) -> Vec<Entity> {
    if state.units.is_sorted_by_key(|unit| unit.rank) {
        return Vec::new();
    }
    let mut units = Vec::from_iter(&state.units);
    units.sort_by_key(|unit| unit.rank);
    units.into_iter().map(|unit| unit.id).collect()
}

fn saved_entity(data: &EntityData, tables: &Tables) -> SavedEntity {
    let is_status = data.kind == DefinitionKind::Status;
    SavedEntity {
        kind: data.definition_kind(),
        id: tables.info(data.graph).id.clone(),
        owner: if is_status { data.holder() } else { data.controller() },
        amount: if is_status { data.stacks() } else { data.upgrades() },
        moves: data.moves,
        marked: matches!(data.mark, Mark::Revealed | Mark::SkipsDecay | Mark::DeathPending | Mark::NewRelic),
        granted: data.mark == Mark::Granted,
        seen_by: match data.mark {
            Mark::ShownTo(side) => Some([side == Side::Player, side == Side::Enemy]),
            Mark::Unseen => Some([false; 2]),
            _ => None,
        },
        face_down: data.mark == Mark::FaceDown,
        gone: !data.alive,
    }
}

fn saved_unit(unit: &UnitState, state: &BattleState, tables: &Tables) -> SavedUnit {
    let names = &tables.names;
    let history = Tally::ALL.iter().map(|&tally| {
        let in_battle = SavedCount::of(unit.tallies.battle[tally as usize]);
        let before_turn = SavedCount::of(unit.tallies.before_turn[tally as usize]);
        (tally.name().to_owned(), (in_battle, before_turn))
    });
    let zones = names
        .all(names::ZONE)
        .enumerate()
        .map(|(index, zone)| (zone.to_owned(), state.pile(unit.id, Name::from_index(index)).to_vec()));
    SavedUnit {
        entity: unit.id,
        side: unit.side,
        crossed: unit.first_side != unit.side,
        last_seen: (unit.last_seen.position, unit.last_seen.neighbours, unit.last_seen.controller),
        went_suppressed: unit.last_seen.was_suppressed,
        vital: unit.vital,
        hp: unit.hp,
        max_hp: unit.max_hp,
        full_hp: unit.full_hp,
        block: unit.block,
        energy: unit.energy,
        max_energy: unit.max_energy,
        draw: unit.draw,
        card: unit.card,
        intent: (names.text(names::MOVE, unit.intent).to_owned(), unit.intent_target),
        last_move: (names.text(names::MOVE, unit.last_move).to_owned(), unit.streak),
        has_intent: intents::intent_of(state, tables, unit.id).is_some(),
        moves_made: unit.moves_made,
        history: history.filter(|(_, counts)| !is_default(counts)).collect(),
        zones: zones.filter(|(_, cards)| !cards.is_empty()).collect(),
    }
}
