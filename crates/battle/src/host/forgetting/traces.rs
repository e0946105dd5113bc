//! Wipes what secrets may have left where a viewer cannot see it.

use cardwave_runtime::tooling::secrets::{self, Told};
use cardwave_runtime::{Dice, Entity};

use super::places::Place;
use crate::definition::DefinitionKind;
use crate::host::Battle;
use crate::rules::{blows, cards, statuses};
use crate::state::sight::Trace;
use crate::state::signal::Signal;
use crate::state::{Side, Uses};

fn has_trace(told: &[Told], trace: Trace) -> bool {
    told.iter().any(|told| trace.is_left_by(told))
}

impl Battle {
    /// The ways by which the modifiers of hidden cards may have changed an amount that is not shown yet.
    pub(super) fn unseen_modifiers(&self, places: &[Place]) -> Vec<Told> {
        let modifies =
            |place: &Place| self.tables().modify_unseen.contains(&self.state().entity(place.new).graph);
        if self.tables().modify_unseen.is_empty() || !places.iter().any(modifies) {
            return Vec::new();
        }
        let replacements = [Signal::BeforeDamage, Signal::BeforeHeal, Signal::BeforeBlock];
        let to_replacements = replacements.map(|signal| (signal.channel(), secrets::ANY_TOPIC));
        let to_actions = [(secrets::WAITING_ACTION, 0), (Trace::CHANNEL, Trace::Blows as i64)];
        let told = |(channel, topic)| Told { channel, topic, source: Entity::NONE };
        to_replacements.into_iter().chain(to_actions).map(told).collect()
    }

    /// Gives back the uses of abilities that leave their card hidden, unless the viewer sees whose they are.
    pub(super) fn forget_secret_uses(&mut self, viewer: Entity) {
        if self.tables().secret_abilities.is_empty() {
            return;
        }
        let state = self.state();
        let is_known = |uses: &Uses| {
            let holder = state.anchor(uses.user);
            let is_own = state.side(holder) == state.side(viewer) && self.can_see(viewer, holder);
            is_own || !self.tables().secret_abilities.contains(&uses.ability)
        };
        let known = state.chain.uses.iter().copied().filter(is_known).collect();
        self.engine.world_mut().chain.uses = known;
    }

    /// False if there is nothing of the kind on the hidden cards.
    pub(super) fn wipe_cards(
        &mut self,
        told: &[Told],
        places: &[Place],
        viewer: Side,
        dice: &mut Dice,
    ) -> bool {
        let state = self.state();
        let has_changes = has_trace(told, Trace::Changes);
        let has_upgrades = has_trace(told, Trace::Upgrades);
        let has_transformations = has_trace(told, Trace::Transformations);
        let is_theirs =
            |told: &Told| Trace::OwnNewCards.is_left_by(told) && state.side(told.source) != viewer;
        let has_new_cards = has_trace(told, Trace::NewCards) || told.iter().any(is_theirs);
        // A granted status tells where its card lay, and is granted again if it is due.
        let has_grants = self.tables().grants_to_cards && !state.bonds.is_empty();
        if !(has_changes || has_upgrades || has_transformations || has_new_cards || has_grants) {
            return false;
        }
        let guesses = Vec::from_iter(self.tables().present(DefinitionKind::Card).map(|card| card.name));
        _ = self.engine.edit(|wave| {
            for &Place { new: card, .. } in places {
                if has_changes || wave.world().statuses(card).any(|status| wave.world().is_granted(status)) {
                    statuses::clear(wave, card, |_| true);
                }
                if has_changes {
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

    /// Makes it uncertain which cards have left play or changed sides unseen. False if none can have.
    pub(super) fn mix_cards(
        &mut self,
        told: &[Told],
        places: &[Place],
        viewer: Entity,
        dice: &mut Dice,
    ) -> bool {
        let state = self.state();
        let has_gone = |&card: &Entity| {
            let data = state.entity(card);
            !data.alive && data.kind == DefinitionKind::Card && !self.can_see(viewer, card)
        };
        let gone = Vec::from_iter((0..state.entities.len()).map(Entity::from_index).filter(has_gone));
        let is_one_pool = has_trace(told, Trace::Exchanges);
        if gone.is_empty() && !is_one_pool {
            return false;
        }
        let all = places.iter().map(|place| place.new).chain(gone);
        let pools: (Vec<_>, Vec<_>) = all.partition(|&card| is_one_pool || state.side(card) == Side::Player);
        for pool in [pools.0, pools.1] {
            self.deal_definitions(&pool, dice);
        }
        true
    }

    fn deal_definitions(&mut self, pool: &[Entity], dice: &mut Dice) {
        _ = self.engine.edit(|wave| {
            // What a card was before it moved is kept as one that has gone, and has never moved.
            let (former, real): (Vec<_>, Vec<_>) = pool
                .iter()
                .map(|&card| (card, *wave.world().entity(card)))
                .partition(|(_, data)| !data.alive && data.moves == 0);
            let mut definitions = Vec::from_iter(real.iter().map(|(_, data)| (data.graph, data.upgrades())));
            // Sorted first, so that the new order says nothing about the true one.
            definitions.sort_unstable();
            dice.shuffle(&mut definitions);
            for ((card, data), &(graph, upgrades)) in
                real.into_iter().chain(former).zip(definitions.iter().cycle())
            {
                if data.alive {
                    cards::transform(wave, card, wave.content().info(graph).name);
                    cards::upgrade(wave, card, upgrades);
                } else {
                    wave.world_mut().change(card, |data| data.graph = graph);
                    wave.world_mut().overrides.forget(card);
                }
            }
            Ok(())
        });
    }

    /// The actions that replacements are being asked about, how long bonds last, and what is to become of played cards.
    pub(super) fn wipe_what_is_under_way(&mut self, told: &[Told]) {
        let state = self.engine.world_mut();
        if told.iter().any(|told| told.channel == secrets::WAITING_ACTION) {
            for action in state.pending.iter_mut().filter(|action| action.action_kind.has_amount()) {
                action.cancelled = true;
            }
        }
        if has_trace(told, Trace::Blows) {
            let open = Vec::from_iter(
                state.pending.iter().filter(|head| blows::is_open(head)).map(|head| head.batch),
            );
            for blow in
                state.pending.iter_mut().filter(|it| it.action_kind.has_amount() && open.contains(&it.batch))
            {
                blow.cancelled = true;
            }
        }
        if has_trace(told, Trace::Terms) {
            for (_, times) in state.bonds.iter_mut().filter_map(|bond| bond.term.until.as_mut()) {
                *times = 1;
            }
        }
        if has_trace(told, Trace::Plays) {
            for play in &mut state.plays {
                play.destination = None;
                play.replays = 0;
            }
        }
    }
}
