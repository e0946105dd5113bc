//! Looking into the links of a chain from another graph, and redirecting them.

use cardwave_runtime::{Entity, Field, Halt, List, Name, Word};

use super::code::{CategoryPart, Playing};
use super::{bill, chain};
use crate::rules::{Eval, Rulebook, Wave};
use crate::state::{Link, LinkStage, LinkTarget, Side, args};

/// The key that marks a link as being looked into.
fn looking_into(link: &Link) -> u64 {
    u64::MAX / 4 - u64::from(link.ticket)
}

pub(crate) fn link_at<'a>(eval: &Eval<'a>, place: i64) -> Option<&'a Link> {
    eval.world().chain.links.get(usize::try_from(place).ok()?)
}

/// Whether a link is paid for and has yet to resolve. A Response Window is no ability, and does not count.
/// One that is still being announced counts for the triggers that hear of it, but cannot be its own target.
pub(crate) fn is_waiting(eval: &Eval<'_>, link: &Link) -> bool {
    let is_announced = || {
        link.stage == LinkStage::Paying
            && link.host != eval.field(Field::Host)
            && !eval.content().ability(link.ability).is_unanswerable
    };
    link.outer.is_none() && (link.stage == LinkStage::Ready || is_announced())
}

cardwave_runtime::options! {
    /// Which links are meant, by how they were started.
    pub(crate) enum Started { Any = "any", Played = "played", NotPlayed = "not_played" }
}

impl Started {
    pub(crate) fn admits(self, tables: &Rulebook, link: &Link) -> bool {
        self == Self::Any || is_played(tables, link) == (self == Self::Played)
    }
}

/// Whether a link is a card being played, or a copy of one.
pub(crate) fn is_played(tables: &Rulebook, link: &Link) -> bool {
    let code = tables.ability(link.ability);
    link.plays || link.finishes || (link.is_copy && (code.played.is_some() || code.plays != Playing::No))
}

/// The place of the link that plays a card, or else of the latest that it or a unit has, or else of its open window, or
/// else of its link that is resolving.
pub(crate) fn latest_of(eval: &Eval<'_>, holder: Entity, started: Started) -> Option<usize> {
    let state = eval.world();
    let latest = |is_wanted: &dyn Fn(&Link) -> bool| {
        state.chain.links.iter().rposition(|link| is_wanted(link) && state.anchor(link.host) == holder)
    };
    let is_wanted = |link: &Link| is_waiting(eval, link) && started.admits(eval.content(), link);
    latest(&|link| is_wanted(link) && Started::Played.admits(eval.content(), link))
        .or_else(|| latest(&is_wanted))
        .or_else(|| latest(&is_open_window))
        .or_else(|| {
            latest(&|link| link.stage == LinkStage::Resolving && started.admits(eval.content(), link))
        })
}

pub(crate) fn is_open_window(link: &Link) -> bool {
    link.stage == LinkStage::Ready && link.outer.is_some()
}

pub(crate) fn place_of(eval: &Eval<'_>, link: &Link) -> usize {
    eval.world().chain.links.iter().take_while(|it| it.ticket != link.ticket).count()
}

/// Reads some inputs as a link's own run sees them. Links that ask about each other soon get the default.
pub(crate) fn inside<T: Default>(
    eval: &mut Eval<'_>,
    link: &Link,
    inputs: usize,
    compute: impl FnOnce(&mut Eval<'_>) -> T,
) -> T {
    const MOST_NESTED: u64 = 4;
    let key = |depth| u64::MAX / 2 - depth;
    let graph = eval.content().ability(link.ability).graph;
    let look = |eval: &mut Eval<'_>| {
        eval.reach_into(graph, inputs, |eval| eval.within_parked(link.ticket, compute))?
    };
    let depth = (0..MOST_NESTED).find(|&depth| eval.unless_asking(key(depth), |_| ()).is_some());
    depth
        .and_then(|depth| eval.unless_asking(key(depth), |eval| eval.unless_asking(looking_into(link), look)))
        .flatten()
        .flatten()
        .unwrap_or_default()
}

pub(crate) fn legal_targets(eval: &mut Eval<'_>, link: &Link) -> List {
    inside(eval, link, 1, |eval| bill::legal_targets(eval, eval.content().ability(link.ability), link.host))
}

/// The place of the link that the asking graph answers, or -1. Inside a link that is being looked into, that is one below it.
pub(crate) fn answered(eval: &mut Eval<'_>) -> i64 {
    let links = &eval.world().chain.links;
    let own = links.iter().position(|link| eval.unless_asking(looking_into(link), |_| ()).is_none());
    eval.world().chain.answered(own.unwrap_or(links.len())).map_or(-1, |place| place as i64)
}

/// Whose link or waiting trigger this run is, if its unit has been taken since.
#[inline(always)]
fn former_player(eval: &mut Eval<'_>) -> Option<Entity> {
    let state = eval.world();
    if state.chain.is_idle() {
        return None;
    }
    let may_be_stolen =
        !state.chain.triggers.is_empty() || state.stolen_link(eval.field(Field::Host)).is_some();
    if may_be_stolen { player_before_theft(eval) } else { None }
}

#[inline(never)]
fn player_before_theft(eval: &mut Eval<'_>) -> Option<Entity> {
    let state = eval.world();
    let host = eval.field(Field::Host);
    let is_stolen =
        |link: &&Link| link.host == host && state.side(link.player) != state.side(state.unit_of(host));
    let waiting = state.chain.triggers.iter().filter(is_stolen);
    let own = state.stolen_link(host).into_iter().chain(waiting).find(|link| is_running(eval, link))?;
    Some(own.player)
}

/// Whether this run is that link's. Its host's auras and other triggers are about something else.
#[cold]
pub(super) fn is_running(eval: &mut Eval<'_>, link: &Link) -> bool {
    let about = |eval: &mut Eval<'_>| {
        [Field::Target, Field::Card, args::UNIT, args::ANY_AMOUNT, Field::TOPIC]
            .map(|field| eval.field::<Word>(field))
    };
    eval.within_parked(link.ticket, about) == Some(about(eval))
}

/// Who decides for the run: the controller of `host`, but a link stays with whoever activated it.
pub(crate) fn acting_player(eval: &mut Eval<'_>, host: Entity) -> Entity {
    former_player(eval).unwrap_or_else(|| eval.world().controller_of(host))
}

/// The unit whose side the run is on: its source, but a link stays with whoever activated it.
#[inline(always)]
pub(crate) fn viewpoint(eval: &mut Eval<'_>) -> Entity {
    former_player(eval).unwrap_or_else(|| eval.field(Field::Source))
}

pub(crate) fn own_side(eval: &mut Eval<'_>) -> Side {
    eval.world().side(viewpoint(eval))
}

/// The place of the link that Negate or Redirect Link means by default: an opponent's that is being activated, or
/// else the one answered.
pub(crate) fn opposed(eval: &mut Eval<'_>) -> i64 {
    let state = eval.world();
    let own = own_side(eval);
    match state.chain.links.last() {
        Some(last) if last.stage == LinkStage::Paying && state.side(last.player) != own => {
            state.chain.top() as i64
        }
        _ => answered(eval),
    }
}

/// Replaces a link's first targets with those of `wanted` that are legal and new to it. False if none changed.
///
/// For one that has yet to pick, they are kept to replace its picks.
pub(crate) fn redirect(wave: &mut Wave<'_>, place: i64, wanted: List) -> Result<bool, Halt> {
    let (is_aimed, new) = wave.query(|eval| {
        let Some(link) = link_at(eval, place).filter(|link| link.is_open()) else {
            return (true, List::default());
        };
        let old = eval.world().chain.targets_of(place as usize);
        let legal = legal_targets(eval, link);
        let wanted = eval.distinct(wanted);
        let new = eval.filter(wanted, |eval, new: Entity| {
            bill::is_among(eval, legal, new) && old.iter().all(|old| old.entity != new || old.group.is_some())
        });
        (link.is_aimed, new)
    })?;
    let link = place as usize;
    let chain = &wave.world().chain;
    let first = chain.target_places(link).start;
    let old = first..first + chain.targets_of(link).iter().filter(|it| it.group.is_none()).count();
    let changed = if is_aimed { old.len().min(new.len()) } else { new.len() };
    for index in 0..changed {
        let entity = wave.item(new, index);
        let state = wave.world_mut();
        let target = LinkTarget { link, entity, moves: state.entity(entity).moves, group: None };
        if index < old.len() {
            state.chain.targets[old.start + index] = target;
        } else {
            state.chain.targets.insert(old.start + index, target);
        }
    }
    if changed > 0 && is_aimed {
        chain::announce_targets(wave, link);
    }
    Ok(changed > 0)
}

/// Whether a link has a category that is wanted, in the modes that were picked for it.
#[inline(always)]
pub(crate) fn has_category(eval: &mut Eval<'_>, link: &Link, is_wanted: impl Fn(&Name) -> bool) -> bool {
    let mut parts = eval.content().ability(link.ability).categories.iter();
    parts.any(|part| is_wanted(&part.category) && counts(eval, link, part))
}

#[inline(always)]
pub(crate) fn counts(eval: &mut Eval<'_>, link: &Link, part: &CategoryPart) -> bool {
    let Some(is_picked) = &part.is_picked else { return true };
    eval.within_parked(link.ticket, |eval| eval.get(is_picked)) == Some(true)
}
