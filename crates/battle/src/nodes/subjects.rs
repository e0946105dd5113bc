//! Compiled inputs that say whom an action is about.

use cardwave_runtime::{Entity, Field, Halt, List, Name};

use super::Build;
use super::lookups::Group;
use super::marks;
use crate::rules::protection::{self, Harm};
use crate::rules::subjects::Entities;
use crate::rules::{Input, Wave};
use crate::state::BattleState;

/// A compiled input that is a list of entities.
pub(super) enum Subjects {
    One(Input<Entity>),
    Many(Input<List>),
    /// A whole side, which is often one unit.
    Side(Line, Input<List>),
}

/// What a Units node with no filter gives, read straight from the state.
#[derive(Clone, Copy)]
pub(super) struct Line {
    is_opposing: bool,
}

impl Line {
    pub(super) fn of(units: &mut Build<'_>) -> Option<Self> {
        // A link's side is not always its source's.
        let is_plain = !units.content().has_abilities
            && !["of", "tag", "without_tag"].iter().any(|port| units.is_given(port));
        match units.option("side") {
            Group::Enemies if is_plain => Some(Self { is_opposing: true }),
            Group::Allies if is_plain => Some(Self { is_opposing: false }),
            _ => None,
        }
    }

    pub(super) fn wired_into(node: &mut Build<'_>, port: &str) -> Option<Self> {
        let from = node.wired_from(port).filter(|from| from.port == "units")?;
        node.visit(
            &from.node,
            |source| if source.is_marked(marks::LISTS_UNITS) { Self::of(source) } else { None },
        )?
    }

    /// Makes it the Units node's output.
    pub(super) fn compile(self, node: &mut Build<'_>) {
        node.value("units", move |eval| {
            let start = eval.start_list();
            for &unit in self.units(eval.world(), eval.field(Field::Source)) {
                eval.push(unit);
            }
            eval.finish_list(start)
        });
        let only = Input::computed(move |eval| match *self.units(eval.world(), eval.field(Field::Source)) {
            [only] => only,
            _ => Entity::NONE,
        });
        node.only_item("units", only);
    }

    #[inline(always)]
    pub(super) fn units(self, state: &BattleState, viewer: Entity) -> &[Entity] {
        &state.lines[self.side(state, viewer)]
    }

    /// Its place among the lines.
    #[inline(always)]
    pub(super) fn side(self, state: &BattleState, viewer: Entity) -> usize {
        state.side(viewer) as usize ^ usize::from(self.is_opposing)
    }
}

impl Subjects {
    pub(super) fn new(node: &mut Build<'_>, port: &str, unwired: Field) -> Self {
        match (node.single_or(port, unwired), Line::wired_into(node, port)) {
            (Some(one), _) => Self::One(one),
            (_, Some(line)) => Self::Side(line, node.input(port)),
            _ => Self::Many(node.entities_or(port, unwired)),
        }
    }

    /// The same, less any that is protected from the action.
    pub(super) fn open_to(node: &mut Build<'_>, port: &str, unwired: Field, harm: Harm) -> Self {
        if node.content().protects {
            Self::Many(open_to(node, port, unwired, harm))
        } else {
            Self::new(node, port, unwired)
        }
    }

    /// The one subject, if there is plainly only one. Otherwise none.
    #[inline(always)]
    pub(super) fn lone(&self, wave: &mut Wave<'_>) -> Result<Entity, Halt> {
        match self {
            Self::One(one) => wave.get(one),
            Self::Side(line, _) if let &[only] = line.units(wave.world(), wave.field(Field::Source)) => {
                Ok(only)
            }
            _ => Ok(Entity::NONE),
        }
    }

    #[inline(always)]
    pub(super) fn read(&self, wave: &mut Wave<'_>) -> Result<Entities, Halt> {
        match self {
            Self::One(one) => wave.get(one).map(Entities::One),
            Self::Side(line, _) if let &[only] = line.units(wave.world(), wave.field(Field::Source)) => {
                Ok(Entities::One(only))
            }
            Self::Many(many) | Self::Side(_, many) => wave.get(many).map(Entities::Many),
        }
    }
}

/// An action's targets, less any that is protected from it.
pub(super) fn open_to(node: &mut Build<'_>, port: &str, unwired: Field, harm: Harm) -> Input<List> {
    let all = node.entities_or(port, unwired);
    unprotected(node, all, harm)
}

/// It costs nothing in a project with no Protect node.
pub(super) fn unprotected(node: &Build<'_>, all: Input<List>, harm: Harm) -> Input<List> {
    unprotected_from(node, all, harm, Input::constant(Name::NONE))
}

/// The same, for a harm that names a tag or a zone.
pub(super) fn unprotected_from(
    node: &Build<'_>,
    all: Input<List>,
    harm: Harm,
    which: Input<Name>,
) -> Input<List> {
    if !node.content().protects {
        return all;
    }
    Input::computed(move |eval| {
        let all = eval.get(&all);
        let which = eval.get(&which);
        eval.filter(all, |eval, subject| protection::allows(eval, subject, harm, which))
    })
}
