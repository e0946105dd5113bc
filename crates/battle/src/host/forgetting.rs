//! Making a copy of a battle forget what a player cannot know, for a bot to look ahead on.

use cardwave_runtime::tooling::secrets::{self, Told, Viewpoint};
use cardwave_runtime::{Context, Engine, Entity, Name, Value, VariableId};

use super::Battle;
use crate::definition::DefinitionKind;
use crate::rules::{Rulebook, cards, permissions, statuses};
use crate::state::sight::Trace;
use crate::state::{BattleState, Dice, Mark, Side, Stream, Streams};

/// A hidden card, where it lies, and the card that is to lie there instead.
struct Place {
    unit: Entity,
    zone: Name,
    index: usize,
    old: Entity,
    new: Entity,
}

struct Eyes<'a> {
    tables: &'a Rulebook,
    side: Side,
}

impl Viewpoint<BattleState> for Eyes<'_> {
    /// What lasts, such as gold, is a thing that the player owns.
    fn is_shown(&self, state: &BattleState, variable: VariableId, host: Entity) -> bool {
        let own = &self.tables.info(state.entity(host).graph).lasting;
        self.tables.lasting.variables.contains(&variable) || own.variables.contains(&variable)
    }

    fn answers_for(&self, state: &BattleState, chooser: Entity) -> bool {
        state.side(chooser) == self.side
    }
}

impl Battle {
    /// Deals the cards that `viewer` cannot see into their places afresh, and reseeds the dice.
    ///
    /// Rolls that graphs have already made are kept. A [`Search`](crate::Search) forgets those too.
    pub fn forget_secrets(&mut self, viewer: Entity, seed: u64) {
        self.deal_again(viewer, &[], seed);
    }

    /// The same, and also for held rolls, the other side's answers and hidden intents.
    #[doc(hidden)]
    pub fn forget_all_secrets(&mut self, viewer: Entity, seed: u64) {
        let side = self.state().side(viewer);
        let own_choice = self.choice().filter(|choice| self.state().side(choice.chooser()) == side);
        let options = own_choice.iter().flat_map(|choice| choice.options());
        let offered = Vec::from_iter(options.filter_map(|option| match option {
            Value::Entity(entity) => Some(entity),
            _ => None,
        }));
        let places = self.deal_again(viewer, &offered, seed);
        let dealt_for = |card| places.iter().find(|place| place.old == card).map(|place| place.new);
        secrets::replace_entities(&mut self.engine, &dealt_for);
        let BattleState { chain, entities, past, .. } = self.engine.world_mut();
        for event in past {
            event.subject = dealt_for(event.subject).unwrap_or(event.subject);
        }
        for target in &mut chain.targets {
            if let Some(card) = dealt_for(target.entity) {
                target.entity = card;
                target.moves = entities[card.index()].moves;
            }
        }
        let mut dice = Dice::new(!seed, Stream::Bots).0;
        self.guess_intents(side, &mut dice);
        let told = roll_again(&mut self.engine, side, &mut dice);
        // The graphs may have read what has only now been wiped.
        if self.wipe_traces(&told, &places, side, &mut dice) {
            roll_again(&mut self.engine, side, &mut dice);
        }
        self.follow_parameters();
        if let Some(camp) = self.backstage.as_deref_mut() {
            camp.world_mut().dice = Streams::new(dice.next_seed());
            roll_again(camp, side, &mut dice);
        }
    }

    fn deal_again(&mut self, viewer: Entity, known: &[Entity], seed: u64) -> Vec<Place> {
        let mut dice = Dice::new(seed, Stream::Bots).0;
        let mut places = Vec::new();
        let mut cards = Vec::new();
        for unit in self.state().units.iter().map(|unit| unit.id) {
            let first = places.len();
            for zone in (0..self.tables().zones.len()).map(Name::from_index) {
                for (index, &old) in self.state().pile(unit, zone).iter().enumerate() {
                    if !self.can_see(viewer, old) && !known.contains(&old) {
                        places.push(Place { unit, zone, index, old, new: old });
                    }
                }
            }
            cards.clear();
            cards.extend(places[first..].iter().map(|place| place.old));
            // Sorted first, so that the new order says nothing about the true one.
            cards.sort_unstable();
            dice.shuffle(&mut cards);
            for (place, &card) in places[first..].iter_mut().zip(&cards) {
                place.new = card;
            }
        }
        let state = self.engine.world_mut();
        lay_out(state, &places);
        state.dice = Streams::new(seed);
        places
    }

    /// Takes off the hidden cards what a secret may have left there. False if there is nothing of the kind.
    fn wipe_traces(
        &mut self,
        told: &[Told],
        places: &[Place],
        viewer: Side,
        dice: &mut cardwave_runtime::Dice,
    ) -> bool {
        let leavers = |trace: Trace| {
            told.iter().filter(move |told| told.channel == Trace::CHANNEL && told.topic == trace as i64)
        };
        let [has_changes, has_upgrades, has_transformations] =
            [Trace::Changes, Trace::Upgrades, Trace::Transformations]
                .map(|trace| leavers(trace).next().is_some());
        let has_new_cards = leavers(Trace::NewCards).next().is_some()
            || leavers(Trace::OwnNewCards).any(|told| self.state().side(told.source) != viewer);
        if !(has_changes || has_upgrades || has_transformations || has_new_cards) {
            return false;
        }
        let guesses = Vec::from_iter(self.tables().present(DefinitionKind::Card).map(|card| card.name));
        _ = self.engine.edit(|wave| {
            for &Place { new: card, .. } in places {
                if has_changes {
                    statuses::clear(wave, card, |_| true);
                    wave.world_mut().overrides.forget(card);
                }
                if has_upgrades {
                    cards::upgrade(wave, card, i64::MIN);
                }
                let is_new = card.index() >= wave.world().turn.first_made as usize;
                if has_transformations || (has_new_cards && is_new) {
                    let guess = guesses.get(dice.below(guesses.len())).copied().unwrap_or_default();
                    cards::transform(wave, card, guess);
                    wave.reset_variables(card);
                }
            }
            Ok(())
        });
        true
    }

    /// Gives each link the parameter that its run now holds.
    fn follow_parameters(&mut self) {
        for place in 0..self.state().chain.links.len() {
            let link = self.state().chain.links[place];
            let held = self.engine.query(|eval| {
                let parameter = eval.content().ability(link.ability).parameter.as_ref()?;
                eval.within_parked(link.ticket, |eval| eval.get(parameter))
            });
            self.engine.world_mut().chain.links[place].parameter = held.unwrap_or(link.parameter);
        }
    }

    fn guess_intents(&mut self, viewer: Side, dice: &mut cardwave_runtime::Dice) {
        for unit in self.living(viewer.other()).to_vec() {
            if self.engine.query(|eval| permissions::may_see_intent(eval, unit).is_ok()) {
                continue;
            }
            let moves = &self.tables().info(self.state().entity(unit).graph).unit.moves;
            let guess = moves.get(dice.below(moves.len())).map_or(Name::NONE, |it| it.0);
            if let Some(unit) = self.engine.world_mut().unit_mut(unit) {
                unit.intent = guess;
                unit.intent_target = Entity::NONE;
            }
        }
    }
}

fn lay_out(state: &mut BattleState, places: &[Place]) {
    // What lies face down stays so, and keeps any unit that stands for it.
    let face_down = Vec::from_iter(places.iter().filter(|place| state.is_face_down(place.old)));
    for place in &face_down {
        state.show(place.old, Mark::None);
    }
    for place in &face_down {
        state.show(place.new, Mark::FaceDown);
    }
    for summon in &mut state.units {
        if let Some(place) = face_down.iter().find(|place| place.old == summon.card) {
            summon.card = place.new;
        }
    }
    for place in places {
        if let Some(pile) = state.pile_mut(place.unit, place.zone) {
            pile[place.index] = place.new;
        }
        state.change(place.new, |data| data.zone = place.zone);
    }
}

fn roll_again(engine: &mut Engine<BattleState>, side: Side, dice: &mut cardwave_runtime::Dice) -> Vec<Told> {
    let program = engine.program().clone();
    let tables = program.content();
    let state = engine.world();
    let for_nobody = Context { host: Entity::NONE, ..state.context_of(state.player()) };
    let global = state.global_listeners(tables).into_iter().chain(state.campaign_listener());
    let mut hosts = Vec::from_iter(global.map(|listening| (listening.graph, for_nobody)));
    for (index, data) in state.entities.iter().enumerate() {
        if secrets::keeps_any(engine, data.graph) {
            hosts.push((data.graph, state.context_of(Entity::from_index(index))));
        }
    }
    secrets::roll_again(engine, &hosts, &Eyes { tables, side }, dice)
}
