//! A whole card: its damage, then its Target Actions, then its Card Actions.

use cardwave_battle::authoring::{Card, Checker, Definition, Number, Project, Role};
use cardwave_battle::{Cost, Target};
use cardwave_runtime::Graph;
use cardwave_runtime::tooling::script::{Rounding, Term};

use super::action::{Action, Line};
use super::builder::{GraphBuilder, Handle, Input};
use super::known::Known;
use super::script::ValueType;
use super::source::{Entry, HP_DAMAGE, HP_DRAIN, HP_RECOVER, MP_DAMAGE, MP_RECOVER};
use super::{Fault, Options, Remark, fault, parse, tags};

/// Whom a skill reaches.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Nobody,
    User,
    One(Target),
    /// A side, as the Units node names it.
    All(&'static str),
    RandomEnemies(i64),
}

impl Scope {
    fn of(code: i64) -> Result<Self, Fault> {
        Ok(match code {
            0 => Self::Nobody,
            1 => Self::One(Target::Enemy),
            2 => Self::All("enemies"),
            3..=6 => Self::RandomEnemies(code - 2),
            7 | 12 => Self::One(Target::Ally),
            8 | 13 => Self::All("allies"),
            11 => Self::User,
            14 => Self::All("all"),
            9 | 10 => return fault("a dead ally cannot be a target", "build the revival from a Summon node"),
            _ => return fault("there is no such scope", "use one from 0 to 14"),
        })
    }
}

/// Stands for a field of the database, so that a remark can point at it as at a line.
fn field(place: &str, text: &str) -> Line {
    Line { place: place.to_owned(), text: text.to_owned(), action: Ok(Action::Eval(Vec::new())) }
}

fn warning(message: &str, fix: &str) -> Fault {
    Fault { message: message.to_owned(), fix: fix.to_owned() }
}

/// The lines as they were written, for the comment around their nodes.
pub(super) fn original(heading: &str, lines: &[Line]) -> String {
    lines.iter().fold(heading.to_owned(), |text, line| format!("{text}\n{}", line.text))
}

pub(super) fn build(entry: &Entry, known: &Known) -> (Definition, Vec<Remark>) {
    let mut card = Card::new(&entry.id);
    let mut builder = GraphBuilder::new(&entry.id, known, true);
    card.name = entry.name.clone();
    // In a card's text, a single { would begin a number's name.
    card.text = entry.description.replace('{', "{{");
    card.cost = Cost::Energy(entry.cost);
    card.tags = entry.note.types.clone();
    let play = builder.add("on_play", []);
    let mut scope = Scope::Nobody;
    builder.open_exits = vec![play.pin("out")];
    builder.build_line(&field("scope", &format!("scope {}", entry.scope)), |_| {
        scope = Scope::of(entry.scope)?;
        Ok(())
    });
    if let Scope::One(target) = scope {
        card.target = target;
    }
    if entry.damage_type != 0 {
        builder.build_line(&field("damage formula", &entry.formula), |builder| {
            builder.damage(entry, scope, &play, &mut card)
        });
        builder.comment(format!("Formula\n{}", entry.formula));
    }
    builder.target = if matches!(scope, Scope::One(_)) { play.out("target") } else { Input::Nothing };
    if let Some(first) = entry.note.target_actions.first() {
        builder.target_actions(&entry.note.target_actions, scope, &play, first);
        builder.comment(original("Card Target Actions", &entry.note.target_actions));
    }
    // A card that has no comment yet gets one that says why it is empty.
    if !entry.note.actions.is_empty() || builder.graph.layout.comments.is_empty() {
        builder.list(&entry.note.actions);
        let heading = if entry.note.actions.is_empty() { "It has no Card Actions." } else { "Card Actions" };
        builder.comment(original(heading, &entry.note.actions));
    }
    for stray in &entry.note.strays {
        let fault =
            warning("this is outside <Card Actions>, so it does nothing", "move it inside if it should");
        builder.remark(stray, fault, false);
    }
    if entry.has_effects {
        builder.remark(
            &field("effects", &entry.name),
            warning(
                "RPG Maker's own effects, such as states, are not imported",
                "add them with Apply Status nodes",
            ),
            false,
        );
    }
    card.graph = builder.graph;
    card.battle_variables = builder.battle_variables;
    card.own_variables = builder.own_variables.unwrap_or_default();
    (Definition::Card(card), builder.remarks)
}

fn reads(term: &Term, is_sought: fn(&str) -> bool) -> bool {
    match term {
        Term::Name(name) => is_sought(name),
        Term::Call(name, parts) => is_sought(name) || parts.iter().any(|part| reads(part, is_sought)),
        Term::Apply(_, parts) => parts.iter().any(|part| reads(part, is_sought)),
        _ => false,
    }
}

/// Whether a name in a formula can stand for something else from one target to the next.
fn varies_by_target(name: &str) -> bool {
    // A drain, or a hit on the user's own side, changes the user's HP or MP.
    name.starts_with("b.") || name.starts_with("target.") || name.ends_with(".hp") || name.ends_with(".mp")
}

impl GraphBuilder<'_> {
    /// As in RPG Maker, all the targets are settled first, and each then takes all its hits in a row.
    fn damage(&mut self, entry: &Entry, scope: Scope, play: &Handle, card: &mut Card) -> Result<(), Fault> {
        let formula = parse::expression(&entry.formula)?;
        let mut hits = |builder: &mut Self, targets: Input| {
            builder.target = targets.clone();
            builder.repeated(entry.repeats, |builder| {
                builder.hit(entry.damage_type, &formula, targets, Some(card))
            })
        };
        match scope {
            Scope::Nobody => {
                self.warnings.push(warning(
                    "the skill has no scope, so its formula reaches nobody",
                    "give it a scope if it should",
                ));
                Ok(())
            }
            Scope::User => hits(self, play.out("source")),
            Scope::One(_) => hits(self, play.out("target")),
            // One node for all the targets would compute the formula once, and hit each of them once.
            Scope::All(side) if entry.repeats > 1 || reads(&formula, varies_by_target) => {
                let units = self.units_in_order(side);
                self.for_each(units, hits)
            }
            Scope::All(side) => {
                let units = self.units_of(side);
                hits(self, units)
            }
            Scope::RandomEnemies(count) => {
                let enemies = self.add("units", []).out("units");
                // Each pick is from all the enemies, so one can be picked twice.
                let mut picks: Vec<_> = (0..count)
                    .map(|_| self.add_action("pick", [("list", enemies.clone())]).out("item"))
                    .collect();
                if count == 1 {
                    return hits(self, picks.remove(0));
                }
                let items = ["item1", "item2", "item3", "item4"].into_iter().zip(picks);
                let list = self.add("make_list", items.chain([("items", count.into())])).out("list");
                self.for_each(list, hits)
            }
        }
    }

    fn units_of(&mut self, side: &'static str) -> Input {
        self.add("units", [("side", side.into())]).out("units")
    }

    /// A skill for everyone reaches the enemies first, where the Units node lists them last.
    fn units_in_order(&mut self, side: &'static str) -> Input {
        if side != "all" {
            return self.units_of(side);
        }
        let enemies = self.units_of("enemies");
        let allies = self.units_of("allies");
        self.add("combine", [("a", enemies), ("b", allies)]).out("list")
    }

    /// Adds what `body` adds, inside a Loop if it is to happen more than once.
    pub(super) fn repeated<T>(&mut self, times: i64, body: impl FnOnce(&mut Self) -> T) -> T {
        if times <= 1 {
            return body(self);
        }
        self.repeat("loop", ("count", times.into()), |builder, _| body(builder))
    }

    /// `kind` is RPG Maker's code for what a formula does.
    pub(super) fn hit(
        &mut self,
        kind: i64,
        formula: &Term,
        targets: Input,
        card: Option<&mut Card>,
    ) -> Result<(), Fault> {
        let amount = match (formula, kind, card) {
            // As a number of the card, it can be edited in the table and swept in the lab.
            (Term::Int(base), HP_DAMAGE | HP_DRAIN, Some(card)) => {
                let mut number = Number::default();
                number.base = *base;
                number.role = Role::Attack;
                card.numbers.insert("damage".to_owned(), number);
                self.add("number", [("name", "damage".into())]).out("value")
            }
            (_, MP_DAMAGE | MP_RECOVER, _) => {
                let amount = self.expression(formula, ValueType::Number, Rounding::Nearest)?;
                // Change Stat takes either sign, but a formula below 0 must do nothing.
                let change = if kind == MP_DAMAGE { "-max(0, amount)" } else { "max(0, amount)" };
                self.add("formula", [("formula", change.into()), ("amount", amount)]).out("result")
            }
            _ => self.expression(formula, ValueType::Number, Rounding::Nearest)?,
        };
        let inputs = [("targets", targets), ("amount", amount)];
        match kind {
            HP_DAMAGE => self.add_action("damage", inputs),
            MP_DAMAGE | MP_RECOVER => self.add_action("change_stat", inputs),
            HP_RECOVER => self.add_action("heal", inputs),
            HP_DRAIN => {
                let lost = self.add_action("damage", inputs).out("hp_lost");
                self.add_action("heal", [("amount", lost)])
            }
            _ => {
                return fault(
                    format!("damage of type {kind} is not translated"),
                    "build it from Change Stat nodes",
                );
            }
        };
        Ok(())
    }

    fn target_actions(&mut self, lines: &[Line], scope: Scope, play: &Handle, first: &Line) {
        let run_for = |builder: &mut Self, unit: Input| {
            let target = std::mem::replace(&mut builder.target, unit.clone());
            builder.user = unit;
            builder.list(lines);
            builder.user = Input::Nothing;
            builder.target = target;
        };
        match scope {
            Scope::User => run_for(self, play.out("source")),
            Scope::One(Target::Ally) => run_for(self, play.out("target")),
            Scope::All("allies" | "all") => {
                let allies = self.add("units", [("side", "allies".into())]).out("units");
                self.for_each(allies, run_for);
            }
            _ => {
                // The lines are left out, but their errors are still reported.
                for line in lines {
                    if let Err(fault) = &line.action {
                        self.build_line(line, |_| Err(fault.clone()));
                    }
                }
                self.remark(
                    first,
                    warning(
                        "the skill reaches no ally, so its Target Actions never run",
                        "give it an ally as its scope if they should",
                    ),
                    false,
                );
            }
        }
    }
}

/// Pasted lines as laid-out nodes, with their variables declared in `host`. `None` if no line is an action.
pub(crate) fn fragment(
    text: &str,
    project: &Project,
    all: &[&Definition],
    host: &mut Definition,
) -> Option<Graph> {
    let note = tags::read(text, "line", true, &Options::default());
    if note.actions.iter().chain(&note.target_actions).all(|line| line.action.is_err()) {
        return None;
    }
    let entry = [Entry { id: host.id().to_owned(), name: host.title().to_owned(), note, ..Entry::default() }];
    let known = Known::new(&Checker::new(project, all), all, &entry);
    let note = &entry[0].note;
    let mut builder = GraphBuilder::new(host.id(), &known, matches!(host, Definition::Card(_)));
    if !note.target_actions.is_empty() {
        builder.user = builder.add("context", []).out("target");
        builder.list(&note.target_actions);
        builder.comment(original("Card Target Actions", &note.target_actions));
    }
    if !note.actions.is_empty() {
        builder.user = Input::Nothing;
        builder.list(&note.actions);
        builder.comment(original("Card Actions", &note.actions));
    }
    let own = builder.own_variables.into_iter().flatten();
    for (name, variable) in builder.battle_variables {
        host.battle_variables_mut().entry(name).or_insert(variable);
    }
    if let Definition::Card(card) = host {
        for (name, variable) in own {
            card.own_variables.entry(name).or_insert(variable);
        }
    }
    // The layout needs the pins' types, so the nodes are checked as if they were the host's whole graph.
    let mut pasted = host.with_graph(builder.graph);
    pasted.tidy();
    let others = all.iter().copied().filter(|other| other.kind() != host.kind() || other.id() != host.id());
    let checked = Checker::new(project, &others.chain([&pasted]).collect::<Vec<_>>()).check_graph(&pasted);
    crate::editing::layout::lay_out(pasted.graph_mut(), &checked);
    Some(pasted.graph().clone())
}
