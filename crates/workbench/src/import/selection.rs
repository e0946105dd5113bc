//! The plugin's list of selected cards. Where lines run straight through it is only wires, and otherwise a variable.

use cardwave_runtime::Type;
use cardwave_runtime::graph::{Literal, Variable};
use cardwave_runtime::tooling::script::Term;

use super::Fault;
use super::action::{Action, Cards, Landing, Line};
use super::sketch::{Given, Sketch};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Cards,
    /// Definitions, which are in no zone.
    Skills,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Selection {
    is_in_variables: bool,
    /// By kind: whether any line selects it.
    is_used: [bool; 2],
    wires: [Option<Given>; 2],
}

impl Selection {
    pub(super) fn for_lines(lines: &[Line]) -> Self {
        let any = |is: fn(&Action) -> bool| lines.iter().filter_map(|line| line.action.as_ref().ok()).any(is);
        Self {
            is_in_variables: any(|action| matches!(action, Action::If(_) | Action::Jump(_))),
            is_used: [
                any(|action| matches!(action, Action::Select(_))),
                any(|action| matches!(action, Action::SelectSkills(..))),
            ],
            wires: [None, None],
        }
    }
}

impl Sketch<'_> {
    /// Opens a Choice. If there is nothing to choose, the rest of the line is passed over.
    pub(super) fn choose(&mut self, options: Given, count: &Term, verb: &str) -> Result<Given, Fault> {
        let given = self.number(count)?;
        if !matches!(count, Term::Int(1..)) {
            let any = self.add("compare", [("a", given.clone()), ("op", ">".into()), ("b", 0.into())]);
            let branch = self.flow("branch", [("condition", any.out("result"))], "true");
            self.skipping.push(branch.pin("false"));
        }
        let prompt = format!("Choose what to {verb}");
        let inputs = [
            ("options", options),
            ("count", given),
            ("prompt", prompt.as_str().into()),
            ("chooser", self.user.clone()),
        ];
        let choice = self.flow("choice", inputs, "on_chosen");
        self.skipping.push(choice.pin("skipped"));
        Ok(choice.out("chosen"))
    }

    pub(super) fn select(&mut self, cards: &Cards) -> Result<(), Fault> {
        let mut picked = self.cards(cards, "select")?;
        // A Choice remembers its answer, but a zone's contents would be read again later.
        if !matches!(cards, Cards::Chosen { .. }) && !self.selection.is_in_variables {
            let earlier = self.selection.wires[Kind::Cards as usize].take();
            picked = self.joined(earlier, picked, Kind::Cards);
            self.remember(picked, Kind::Cards);
            picked = self.recall(Kind::Cards);
        }
        self.extend(picked, Kind::Cards);
        Ok(())
    }

    pub(super) fn select_skills(&mut self, count: &Term, skills: &[Term]) -> Result<(), Fault> {
        let skills = skills.iter().map(|skill| self.skill(skill)).collect::<Result<Vec<_>, _>>()?;
        let ids = |skills: &[Given]| {
            skills
                .iter()
                .map(|skill| if let Given::Value(id) = skill { Some(id.clone()) } else { None })
                .collect::<Option<Vec<_>>>()
        };
        let mut options = None;
        for run in skills.chunk_by(|a, b| matches!((a, b), (Given::Value(_), Given::Value(_)))) {
            let part = match ids(run) {
                Some(ids) => self.add("card_pool", [("cards", Literal::List(ids).into())]).out("pool"),
                None => run[0].clone(),
            };
            options = Some(self.joined(options, part, Kind::Skills));
        }
        let picked = self.choose(options.unwrap_or_default(), count, "select")?;
        self.extend(picked, Kind::Skills);
        Ok(())
    }

    pub(super) fn clear_selection(&mut self) {
        for kind in [Kind::Cards, Kind::Skills] {
            self.selection.wires[kind as usize] = None;
            if self.selection.is_in_variables && self.selection.is_used[kind as usize] {
                self.remember(Given::Nothing, kind);
            }
        }
    }

    pub(super) fn selected_cards(&mut self) -> Given {
        self.selected(Kind::Cards).unwrap_or_else(|| {
            self.warnings.push(Fault {
                message: "no card in a zone is selected here".to_owned(),
                mend: "put a Select line before it".to_owned(),
            });
            let nothing = self.add("cards_in", []).out("cards");
            self.add("take", [("list", nothing), ("count", 0.into())]).out("taken")
        })
    }

    pub(super) fn add_selected(&mut self, landing: &Landing) -> Result<(), Fault> {
        let skills = self.selected(Kind::Skills);
        if let Some(cards) =
            if skills.is_some() { self.selected(Kind::Cards) } else { Some(self.selected_cards()) }
        {
            self.for_each(cards, |sketch, card| {
                let skill = sketch.add("card_info", [("card", card)]).out("definition");
                sketch.create(skill, landing)
            })?;
        }
        skills.map_or(Ok(()), |skills| self.create(skills, landing))
    }

    fn selected(&mut self, kind: Kind) -> Option<Given> {
        if !self.selection.is_in_variables {
            return self.selection.wires[kind as usize].clone();
        }
        self.selection.is_used[kind as usize].then(|| self.recall(kind))
    }

    fn extend(&mut self, picked: Given, kind: Kind) {
        let earlier = self.selected(kind);
        let all = self.joined(earlier, picked, kind);
        if self.selection.is_in_variables {
            self.remember(all, kind);
        } else {
            self.selection.wires[kind as usize] = Some(all);
        }
    }

    /// A card can be selected once, and a skill again and again.
    fn joined(&mut self, earlier: Option<Given>, more: Given, kind: Kind) -> Given {
        let Some(earlier) = earlier else { return more };
        self.add(
            "combine",
            [("a", earlier), ("b", more), ("keep", Given::maybe((kind == Kind::Skills).then_some("append")))],
        )
        .out("list")
    }

    fn remember(&mut self, list: Given, kind: Kind) {
        let name = self.declare(kind);
        self.act("set_var", [("name", name), ("value", list)]);
    }

    fn recall(&mut self, kind: Kind) -> Given {
        let name = self.declare(kind);
        self.add("get_var", [("name", name)]).out("value")
    }

    fn declare(&mut self, kind: Kind) -> Given {
        let (name, ty) = if kind == Kind::Cards {
            ("selected", Type::entity("card"))
        } else {
            ("selected_skills", Type::name("card"))
        };
        self.graph.variables.insert(name.to_owned(), Variable::Empty(ty.list()));
        name.into()
    }
}
