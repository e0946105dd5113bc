//! What a line means. A number is a script's term, since `\v[4]` may stand for any.

use cardwave_runtime::tooling::script::Term;

use super::Fault;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Line {
    pub(super) place: String,
    pub(super) text: String,
    pub(super) action: Result<Action, Fault>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Move(Cards, Destination),
    Copy(Cards, Destination),
    Add(Term, Destination),
    AddSelected(Destination),
    MillUntil(String, Destination),
    Transform(Cards, Term),
    Shuffle(String),
    Select(Cards),
    SelectSkills(Term, Vec<Term>),
    ClearSelection,
    UseSkill(Term),
    Var { of: Cards, index: i64, adds: bool, value: Term },
    Wait(Term),
    Log(String),
    Eval(Vec<Term>),
    If(Term),
    Label(String),
    Jump(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cards {
    This,
    Selected,
    All(Pile),
    /// With no end, the top; or from the hand, the player's choice.
    Taken {
        count: Term,
        pile: Pile,
        end: Option<End>,
        /// The zone that makes up for a pile that is too small.
        overflow: Option<String>,
    },
    /// The player picks from a pile, or from so many at one end of it.
    Chosen {
        count: Term,
        pile: Pile,
        among: Option<Among>,
    },
    /// In one zone, or in all.
    CopiesOf(Term, Option<String>),
    /// The deck's first copy of a skill, by its number or its name.
    Sought(Term),
}

/// So many cards at one end of a pile.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Among {
    pub(super) size: Term,
    pub(super) end: End,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Pile {
    pub(super) zone: String,
    pub(super) tag: Option<String>,
    /// The zones of a whole side, as the Units node names it.
    pub(super) side: Option<&'static str>,
}

impl Pile {
    pub(super) fn of(zone: &str) -> Self {
        Self { zone: zone.to_owned(), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Destination {
    pub(super) zone: String,
    pub(super) end: Option<End>,
    /// The cards arrive without setting off triggers.
    pub(super) bypass: bool,
}

cardwave_runtime::options! {
    pub(super) enum End { Top = "top", Middle = "middle", Bottom = "bottom", Random = "random" }
}
