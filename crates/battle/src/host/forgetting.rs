//! Making a copy of a battle forget what a player cannot know, for a bot to look ahead on.

use cardwave_runtime::tooling::secrets::{self, Told, Viewpoint};
use cardwave_runtime::{Context, Engine, Entity, Name, Value, VariableId};

use super::Battle;
use super::hidden_places::{Place, StandIns, lay_out};
use crate::definition::DefinitionKind;
use crate::rules::{Rulebook, cards, permissions, statuses};
use crate::state::sight::Trace;
use crate::state::{ActionKind, BattleState, BondKind, Dice, Link, LinkStage, Side, Stream, Streams};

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
        self.drop_secret_triggers(side);
        self.hold_other_cards(&places, seed);
        let mut dice = Dice::new(!seed, Stream::Bots).0;
        self.guess_intents(side, &mut dice);
        let told = roll_again(&mut self.engine, side, &mut dice);
        // The graphs may have read what has only now been wiped.
        if self.wipe_traces(&told, &places, side, &mut dice) {
            roll_again(&mut self.engine, side, &mut dice);
        }
        self.forget_what_is_under_way(&told);
        self.follow_parameters();
        if let Some(camp) = self.backstage.as_deref_mut() {
            camp.world_mut().dice = Streams::new(dice.next_seed());
            roll_again(camp, side, &mut dice);
        }
    }

    /// Drops the triggers that wait for the chain, and that would tell of a hidden card.
    fn drop_secret_triggers(&mut self, viewer: Side) {
        let eyes = Eyes { tables: self.tables(), side: viewer };
        let is_secret = |link: &&Link| {
            // One that is due may be among the viewer's own options.
            let is_offered = link.stage == LinkStage::Due && self.state().side(link.player) == viewer;
            !is_offered && secrets::is_parked_in_secret(&self.engine, link.ticket, &eyes)
        };
        let tickets =
            Vec::from_iter(self.state().chain.triggers.iter().filter(is_secret).map(|link| link.ticket));
        for ticket in tickets {
            self.engine.world_mut().chain.take_trigger(ticket);
        }
    }

    /// Whatever holds a hidden card gets another in its place.
    fn hold_other_cards(&mut self, places: &[Place], seed: u64) {
        let stand_ins = StandIns::new(places, seed);
        let is_hidden = |card| places.iter().any(|place| place.old == card);
        secrets::replace_entities(&mut self.engine, &is_hidden, &|card| stand_ins.of(card));
        let BattleState { chain, entities, past, bonds, pending, .. } = self.engine.world_mut();
        let replace = |card: &mut Entity| *card = stand_ins.of(*card).unwrap_or(*card);
        for event in past {
            replace(&mut event.subject);
        }
        for pick in &mut chain.picks {
            replace(&mut pick.entity);
        }
        for target in &mut chain.targets {
            if let Some(card) = stand_ins.of(target.entity) {
                target.entity = card;
                target.moves = entities[card.index()].moves;
            }
        }
        for bond in bonds {
            replace(&mut bond.subject);
            if let BondKind::Attachment { bearer, .. } = &mut bond.kind {
                replace(bearer);
            }
        }
        for action in pending.iter_mut().filter(|action| matches!(action.action_kind, ActionKind::Move(_))) {
            if let Some(card) = stand_ins.of(action.card) {
                action.card = card;
                action.amount = entities[card.index()].moves.into();
            }
        }
    }

    fn deal_again(&mut self, viewer: Entity, known: &[Entity], seed: u64) -> Vec<Place> {
        let mut dice = Dice::new(seed, Stream::Bots).0;
        let side = self.state().side(viewer);
        let mut places = Vec::new();
        let mut cards = Vec::new();
        for unit in self.state().units.iter().map(|unit| unit.id) {
            let first = places.len();
            for zone in (0..self.tables().zones.len()).map(Name::from_index) {
                for (index, &old) in self.state().pile(unit, zone).iter().enumerate() {
                    if !self.can_see(viewer, old) && !known.contains(&old) {
                        let is_in_sight = self.state().zone_shows(self.tables(), side, unit, zone);
                        places.push(Place { unit, zone, index, is_in_sight, old, new: old });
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
        let leavers = |trace: Trace| told.iter().filter(move |told| trace.is_left_by(told));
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

    /// The amounts that replacements are being asked about, and where played cards are bound.
    fn forget_what_is_under_way(&mut self, told: &[Told]) {
        let state = self.engine.world_mut();
        if told.iter().any(|told| told.channel == secrets::WAITING_ACTION) {
            for action in state.pending.iter_mut().filter(|action| action.action_kind.has_amount()) {
                action.amount = 0;
            }
        }
        if told.iter().any(|told| Trace::Destinations.is_left_by(told)) {
            for play in &mut state.plays {
                play.destination = None;
            }
        }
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
