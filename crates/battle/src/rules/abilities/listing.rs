//! Finding the abilities that a side could start now, without looking where the project has none.

use std::ops::ControlFlow;

use cardwave_runtime::{AsWord, Entity, GraphId, List, Name};

use super::code::AbilityCode;
use super::legality;
use crate::definition::DefinitionKind;
use crate::rules::{Eval, allowances};
use crate::state::signal::Signal;
use crate::state::{BattleState, EntityData, Side};
use crate::tables::AbilityId;
use crate::tables::names::HAND;

/// Which abilities a listing is about.
#[derive(Clone, Copy)]
pub(crate) enum Sought {
    /// All but a card's only played ability, which playing the card stands for.
    Activations,
    /// Those of this speed or more, which is at least 2.
    Responses(i64),
    /// The responses that resolve at once.
    AtOnce,
}

/// Where each kind of listing has to look.
#[derive(Default)]
pub(crate) struct AbilityIndex {
    activations: Places,
    responses: Places,
}

#[derive(Default)]
struct Places {
    /// By graph, a bit for each zone that it has such an ability in.
    by_graph: Vec<u64>,
    /// The zones in which a card, or a status on one, can have any.
    zones: Vec<Name>,
    /// Whether any unit or status has one.
    is_beyond_cards: bool,
}

/// Zones share bits from the 64th on. A unit or status is in no zone, which has a bit too.
#[inline(always)]
fn zone_bit(zone: Name) -> u64 {
    1 << (zone.to_word() % 64)
}

impl AbilityIndex {
    /// `has_played` says that its definition has a played ability already.
    pub(crate) fn add(&mut self, code: &AbilityCode, kind: DefinitionKind, has_played: bool) {
        for zone in code.activated.iter().flat_map(|(_, zones)| zones.iter().copied().chain([Name::NONE])) {
            self.activations.add(code.graph, kind, zone);
            if code.speed >= 2 {
                self.responses.add(code.graph, kind, zone);
            }
        }
        if code.played.is_some() {
            if has_played || kind != DefinitionKind::Card {
                self.activations.add(code.graph, kind, HAND);
            }
            if code.speed >= 2 {
                self.responses.add(code.graph, kind, HAND);
            }
        }
    }
}

impl Places {
    fn add(&mut self, graph: GraphId, kind: DefinitionKind, zone: Name) {
        let is_card = kind == DefinitionKind::Card;
        self.by_graph.resize(self.by_graph.len().max(graph.index() + 1), 0);
        self.by_graph[graph.index()] |= zone_bit(if is_card { zone } else { Name::NONE });
        self.is_beyond_cards |= !is_card;
        if kind != DefinitionKind::Unit && !zone.is_none() && !self.zones.contains(&zone) {
            self.zones.push(zone);
        }
    }

    /// Each entity of a side that has such an ability where it is.
    #[inline(never)]
    fn hosts(&self, eval: &mut Eval<'_>, side: Side) -> List {
        let state = eval.world();
        let start = eval.start_list();
        for unit in state.living(side) {
            if self.is_beyond_cards {
                self.gather(eval, state, unit, zone_bit(Name::NONE));
            }
            let piles = state.piles_of(unit);
            if piles.is_empty() {
                continue;
            }
            for &zone in &self.zones {
                let bit = zone_bit(zone);
                for &card in piles.get(zone.index()).map_or(&[][..], |pile| pile) {
                    self.gather(eval, state, card, bit);
                }
            }
        }
        eval.finish_list(start)
    }

    /// Adds those among one unit or card and the statuses on it. `zone` is the bit of where it is.
    #[inline(always)]
    fn gather(&self, eval: &mut Eval<'_>, state: &BattleState, holder: Entity, zone: u64) {
        let has_any = |data: &EntityData, zone: u64| {
            self.by_graph.get(data.graph.index()).is_some_and(|zones| zones & zone != 0)
        };
        let data = state.entity(holder);
        if has_any(data, zone) {
            eval.push(holder);
        }
        let mut status = data.first_status;
        while !status.is_none() {
            let data = state.entity(status);
            if has_any(data, zone_bit(Name::NONE)) {
                eval.push(status);
            }
            status = data.next_status;
        }
    }
}

/// Gives `found` each such ability that a side could start now, in no set order, until it breaks.
#[inline(never)]
fn search(
    eval: &mut Eval<'_>,
    side: Side,
    sought: Sought,
    found: &mut dyn FnMut(Entity, AbilityId) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let state = eval.world();
    let tables = eval.content();
    let index = &tables.ability_index;
    let (places, speed) = match sought {
        Sought::Activations => (&index.activations, i64::MIN),
        Sought::Responses(speed) => (&index.responses, speed),
        Sought::AtOnce => (&index.responses, 2),
    };
    // A card that is allowed more than it says may be anywhere.
    let hosts = if eval.is_heard(Signal::AllowPlay.channel()) {
        let all = (0..state.entities.len()).map(Entity::from_index);
        eval.list_of(all.filter(|&host| state.side(host) == side && state.entity(host).alive))
    } else {
        places.hosts(eval, side)
    };
    for place in 0..hosts.len() {
        let host = eval.item(hosts, place);
        for &ability in &tables.info(state.entity(host).graph).abilities {
            let code = tables.ability(ability);
            if has_speed(eval, code, host, speed)
                && legality::allows(eval, ability, host)
                && (code.is_unanswerable || !matches!(sought, Sought::AtOnce))
            {
                found(host, ability)?;
            }
        }
    }
    ControlFlow::Continue(())
}

fn has_speed(eval: &mut Eval<'_>, code: &AbilityCode, host: Entity, speed: i64) -> bool {
    code.speed >= speed || (code.played.is_some() && allowances::speed(eval, host) >= Some(speed))
}

/// Fills `all` with them, oldest host first.
pub(crate) fn list(eval: &mut Eval<'_>, side: Side, sought: Sought, all: &mut Vec<(Entity, AbilityId)>) {
    all.clear();
    _ = search(eval, side, sought, &mut |host, ability| {
        all.push((host, ability));
        ControlFlow::Continue(())
    });
    all.sort_unstable();
}

pub(crate) fn any(eval: &mut Eval<'_>, side: Side, sought: Sought) -> bool {
    search(eval, side, sought, &mut |_, _| ControlFlow::Break(())).is_break()
}
