//! Whatever holds a hidden card gets another in its place, which tells neither what that is nor where it lies.

use std::cell::{LazyCell, RefCell};
use std::collections::BTreeMap;

use cardwave_runtime::Entity;
use cardwave_runtime::tooling::secrets;

use super::places::Place;
use crate::host::Battle;
use crate::state::{ActionKind, BattleState, BondKind, Deed, Dice, Stream};

struct StandIns<'a> {
    /// By the card that lay there.
    places: BTreeMap<Entity, &'a Place>,
    /// By unit, its cards that have yet to stand in, in a random order.
    unused: BTreeMap<Entity, Vec<Entity>>,
    picked: BTreeMap<Entity, Entity>,
}

impl<'a> StandIns<'a> {
    fn new(places: &'a [Place], seed: u64) -> Self {
        let mut unused = BTreeMap::<_, Vec<_>>::new();
        for place in places.iter().filter(|place| !place.is_in_sight) {
            unused.entry(place.unit).or_default().push(place.new);
        }
        let mut dice = Dice::new(seed, Stream::Shuffles).0;
        for cards in unused.values_mut() {
            dice.shuffle(cards);
        }
        Self {
            places: places.iter().map(|place| (place.old, place)).collect(),
            unused,
            picked: BTreeMap::new(),
        }
    }

    /// `None` unless it is a hidden card.
    fn of(&mut self, card: Entity) -> Option<Entity> {
        let place = self.places.get(&card)?;
        if place.is_in_sight {
            return Some(place.new);
        }
        let unused = self.unused.get_mut(&place.unit)?;
        Some(*self.picked.entry(card).or_insert_with(|| unused.pop().unwrap_or(card)))
    }
}

impl Battle {
    pub(super) fn hold_other_cards(&mut self, places: &[Place], seed: u64) {
        // Between waves, there is seldom anything that holds a card.
        let stand_ins = LazyCell::new(|| RefCell::new(StandIns::new(places, seed)));
        let is_hidden = |card| stand_ins.borrow().places.contains_key(&card);
        let stand_in = |card| stand_ins.borrow_mut().of(card);
        secrets::replace_entities(&mut self.engine, &is_hidden, &stand_in);
        let BattleState { chain, entities, past, bonds, pending, .. } = self.engine.world_mut();
        let replace = |card: &mut Entity| *card = stand_in(*card).unwrap_or(*card);
        past.retain(|event| event.deed != Deed::Activated || !is_hidden(event.subject));
        for event in past {
            if is_hidden(event.doer) {
                event.ability = None;
            }
            replace(&mut event.subject);
            replace(&mut event.doer);
        }
        for pick in &mut chain.picks {
            replace(&mut pick.entity);
        }
        for target in &mut chain.targets {
            if let Some(card) = stand_in(target.entity) {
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
            if let Some(card) = stand_in(action.card) {
                action.card = card;
                action.amount = entities[card.index()].moves.into();
            }
        }
    }
}
