//! Making a copy of a battle forget what a player cannot know, for a bot to look ahead on.

mod places;
mod stand_ins;
mod traces;

use cardwave_runtime::tooling::secrets::{self, Told, Viewpoint};
use cardwave_runtime::{Context, Engine, Entity, Name, Value, VariableId};

use super::Battle;
use crate::rules::{Rulebook, permissions};
use crate::state::{BattleState, Dice, Link, LinkStage, Side, Stream, Streams};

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
        self.forget_secret_uses(viewer);
        let places = self.deal_again(viewer, &offered, seed);
        self.drop_secret_triggers(side, &[]);
        self.hold_other_cards(&places, seed);
        let mut dice = Dice::new(!seed, Stream::Bots).0;
        self.guess_intents(side, &mut dice);
        let modified = self.unseen_modifiers(&places);
        let told = roll_again(&mut self.engine, modified, side, &mut dice);
        let has_wiped = self.wipe_cards(&told, &places, side, &mut dice);
        let has_mixed = self.mix_cards(&told, &places, viewer, &mut dice);
        // The graphs may have read what has only now changed.
        if has_wiped || has_mixed {
            let modified = self.unseen_modifiers(&places);
            roll_again(&mut self.engine, modified, side, &mut dice);
        }
        self.drop_secret_triggers(side, &told);
        self.wipe_what_is_under_way(&told);
        self.follow_parameters();
        if let Some(camp) = self.backstage.as_deref_mut() {
            camp.world_mut().dice = Streams::new(dice.next_seed());
            roll_again(camp, Vec::new(), side, &mut dice);
        }
    }

    /// Drops the triggers that wait for the chain, and that would tell of a hidden card, or of another secret.
    fn drop_secret_triggers(&mut self, viewer: Side, told: &[Told]) {
        let eyes = Eyes { tables: self.tables(), side: viewer };
        let is_secret = |link: &&Link| {
            // One that is due may be among the viewer's own options.
            let is_offered = link.stage == LinkStage::Due && self.state().side(link.player) == viewer;
            let is_told =
                |told: &Told| told.channel == secrets::PARKED_RUN && told.topic == i64::from(link.ticket);
            !is_offered
                && !link.finishes
                && (told.iter().any(is_told)
                    || secrets::is_parked_in_secret(&self.engine, link.ticket, &eyes))
        };
        let tickets =
            Vec::from_iter(self.state().chain.triggers.iter().filter(is_secret).map(|link| link.ticket));
        for ticket in tickets {
            _ = self.engine.edit(|wave| {
                wave.world_mut().chain.take_trigger(ticket);
                wave.drop_parked(ticket);
                Ok(())
            });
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

fn roll_again(
    engine: &mut Engine<BattleState>,
    told: Vec<Told>,
    side: Side,
    dice: &mut cardwave_runtime::Dice,
) -> Vec<Told> {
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
    secrets::roll_again(engine, &hosts, told, &Eyes { tables, side }, dice)
}
