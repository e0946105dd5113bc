//! The plugin's list of selected cards. Where lines run straight through it is only wires, and otherwise a variable.

use cardwave_runtime::Type;
use cardwave_runtime::graph::{Literal, Variable};
use cardwave_runtime::tooling::script::Term;

use super::Fault;
use super::action::{Action, Cards, Destination, Line};
use super::builder::{GraphBuilder, Input};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Cards,
    /// Definitions, which are in no zone.
    Skills,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Selection {
    is_in_variables: bool,
    cards: Selected,
    skills: Selected,
}

/// The selection of one kind.
#[derive(Clone, Debug, Default)]
struct Selected {
    /// Whether any line selects this kind.
    is_used: bool,
    /// What is selected so far, unless a variable holds it.
    wire: Option<Input>,
}

impl Selection {
    pub(super) fn for_lines(lines: &[Line]) -> Self {
        let any = |is: fn(&Action) -> bool| lines.iter().filter_map(|line| line.action.as_ref().ok()).any(is);
        Self {
            is_in_variables: any(|action| matches!(action, Action::If(_) | Action::Jump(_))),
            cards: Selected { is_used: any(|action| matches!(action, Action::Select(_))), wire: None },
            skills: Selected {
                is_used: any(|action| matches!(action, Action::SelectSkills(..))),
                wire: None,
            },
        }
    }

    fn of(&mut self, kind: Kind) -> &mut Selected {
        match kind {
            Kind::Cards => &mut self.cards,
            Kind::Skills => &mut self.skills,
        }
    }
}

impl GraphBuilder<'_> {
    /// Opens a Choice. If there is nothing to choose, the rest of the line is passed over.
    pub(super) fn choose(&mut self, options: Input, count: &Term, verb: &str) -> Result<Input, Fault> {
        let given = self.number(count)?;
        if !matches!(count, Term::Int(1..)) {
            let any = self.add("compare", [("a", given.clone()), ("op", ">".into()), ("b", 0.into())]);
            let branch = self.flow("branch", [("condition", any.out("result"))], "true");
            self.skip_exits.push(branch.pin("false"));
        }
        let prompt = format!("Choose what to {verb}");
        let inputs = [
            ("options", options),
            ("count", given),
            ("prompt", prompt.as_str().into()),
            ("chooser", self.user.clone()),
        ];
        let choice = self.flow("choice", inputs, "on_chosen");
        self.skip_exits.push(choice.pin("skipped"));
        Ok(choice.out("chosen"))
    }

    pub(super) fn select(&mut self, cards: &Cards) -> Result<(), Fault> {
        let mut picked = self.cards(cards, "select")?;
        // A Choice remembers its answer, but a zone's contents would be read again later.
        if !matches!(cards, Cards::Chosen { .. }) && !self.selection.is_in_variables {
            let earlier = self.selection.cards.wire.take();
            picked = self.joined(earlier, picked, Kind::Cards);
            self.store(picked, Kind::Cards);
            picked = self.load(Kind::Cards);
        }
        self.extend(picked, Kind::Cards);
        Ok(())
    }

    pub(super) fn select_skills(&mut self, count: &Term, skills: &[Term]) -> Result<(), Fault> {
        let skills = skills.iter().map(|skill| self.skill(skill)).collect::<Result<Vec<_>, _>>()?;
        let ids = |skills: &[Input]| {
            skills
                .iter()
                .map(|skill| if let Input::Value(id) = skill { Some(id.clone()) } else { None })
                .collect::<Option<Vec<_>>>()
        };
        let mut options = None;
        // Fixed skills in a row share one Card Pool. One whose number is computed has a node of its own.
        for run in skills.chunk_by(|a, b| matches!((a, b), (Input::Value(_), Input::Value(_)))) {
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
            self.selection.of(kind).wire = None;
            if self.selection.is_in_variables && self.selection.of(kind).is_used {
                self.store(Input::Nothing, kind);
            }
        }
    }

    pub(super) fn selected_cards(&mut self) -> Input {
        if let Some(cards) = self.selected(Kind::Cards) {
            return cards;
        }
        self.warnings.push(Fault {
            message: "no card in a zone is selected here".to_owned(),
            fix: "put a Select line before it".to_owned(),
        });
        // An empty list of cards, since an input with no wire would mean this card.
        let nothing = self.add("cards_in", []).out("cards");
        self.add("take", [("list", nothing), ("count", 0.into())]).out("taken")
    }

    pub(super) fn add_selected(&mut self, destination: &Destination) -> Result<(), Fault> {
        let skills = self.selected(Kind::Skills);
        // The warning that no card is selected is due only if no skill is either.
        let cards = if skills.is_some() { self.selected(Kind::Cards) } else { Some(self.selected_cards()) };
        if let Some(cards) = cards {
            self.for_each(cards, |builder, card| {
                let skill = builder.add("card_info", [("card", card)]).out("definition");
                builder.create(skill, destination)
            })?;
        }
        if let Some(skills) = skills {
            self.create(skills, destination)?;
        }
        Ok(())
    }

    fn selected(&mut self, kind: Kind) -> Option<Input> {
        if !self.selection.is_in_variables {
            return self.selection.of(kind).wire.clone();
        }
        if self.selection.of(kind).is_used { Some(self.load(kind)) } else { None }
    }

    fn extend(&mut self, picked: Input, kind: Kind) {
        let earlier = self.selected(kind);
        let all = self.joined(earlier, picked, kind);
        if self.selection.is_in_variables {
            self.store(all, kind);
        } else {
            self.selection.of(kind).wire = Some(all);
        }
    }

    /// A card can be selected once, and a skill again and again.
    fn joined(&mut self, earlier: Option<Input>, more: Input, kind: Kind) -> Input {
        let Some(earlier) = earlier else { return more };
        let keep = Input::maybe((kind == Kind::Skills).then_some("append"));
        self.add("combine", [("a", earlier), ("b", more), ("keep", keep)]).out("list")
    }

    fn store(&mut self, list: Input, kind: Kind) {
        let name = self.declare(kind);
        self.add_action("set_var", [("name", name), ("value", list)]);
    }

    fn load(&mut self, kind: Kind) -> Input {
        let name = self.declare(kind);
        self.add("get_var", [("name", name)]).out("value")
    }

    fn declare(&mut self, kind: Kind) -> Input {
        let name = if kind == Kind::Cards { "selected" } else { "selected_skills" };
        let ty = if kind == Kind::Cards { Type::entity("card") } else { Type::name("card") };
        self.graph.variables.insert(name.to_owned(), Variable::Empty(ty.list()));
        name.into()
    }
}
