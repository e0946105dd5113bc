//! Wires a list of lines together. Labels and jumps become wires, and need no node.

use cardwave_runtime::tooling::script::{Operator, Rounding, Term};
use cardwave_runtime::{Decimal, suggest};

use super::action::{Action, Line};
use super::script::Sort;
use super::selection::Selection;
use super::sketch::{Given, Handle, Sketch};
use super::{Fault, fault};

const FRAMES_A_SECOND: i64 = 60;

/// What became of one line.
enum Stop {
    Node(Handle),
    /// Control passes straight on to this line.
    Through(usize),
}

impl Sketch<'_> {
    pub(super) fn list(&mut self, lines: &[Line]) {
        self.selection = Selection::for_lines(lines);
        // An earlier list, or this one for another ally, may have left a selection in the variable.
        if self.own_variables.is_some() && (self.user != Given::Nothing || !self.graph.variables.is_empty()) {
            self.clear_selection();
        }
        // Each exit, and the line that it leads to.
        let mut exits: Vec<_> = self.loose.drain(..).map(|exit| (exit, 0)).collect();
        let mut stops = Vec::new();
        for (place, line) in lines.iter().enumerate() {
            let mut next = place + 1;
            self.attempt(line, |sketch| match line.action.as_ref().map_err(Fault::clone)? {
                Action::Jump(label) => find_label(lines, label).map(|found| next = found),
                Action::If(condition) => {
                    let condition = sketch.expression(condition, Sort::Truth, Rounding::Down)?;
                    let branch = sketch.flow("branch", [("condition", condition)], "true");
                    exits.push((branch.pin("false"), place + 2));
                    Ok(())
                }
                action => sketch.action(action),
            });
            stops.push(self.first.take().map_or(Stop::Through(next), Stop::Node));
            exits.extend(self.loose.drain(..).map(|exit| (exit, place + 1)));
        }
        let mut leaving = Vec::new();
        for (exit, line) in exits {
            match self.follow(&mut stops, line) {
                Some(node) => self.lead(exit, &node),
                None => leaving.push(exit),
            }
        }
        self.loose = leaving;
    }

    /// The node that control reaches from a line, if it does not run off the end.
    fn follow(&mut self, stops: &mut [Stop], mut line: usize) -> Option<Handle> {
        for _ in 0..=stops.len() {
            match stops.get(line)? {
                Stop::Node(node) => return Some(node.clone()),
                Stop::Through(next) => line = *next,
            }
        }
        // Jumps with nothing between them go round for ever, so the guard needs a node to stop.
        let endless = self.add("while", [("condition", true.into())]);
        stops[line] = Stop::Node(endless.clone());
        Some(endless)
    }

    fn action(&mut self, action: &Action) -> Result<(), Fault> {
        match action {
            Action::Move(cards, landing) => self.move_cards(cards, landing)?,
            Action::Copy(cards, landing) => self.copy(cards, landing)?,
            Action::Add(skill, landing) => self.skill(skill).and_then(|skill| self.create(skill, landing))?,
            Action::AddSelected(landing) => self.add_selected(landing)?,
            Action::MillUntil(tag, landing) => self.mill_until(tag, landing)?,
            Action::Transform(cards, into) => {
                let inputs = [("cards", self.cards(cards, "transform")?), ("into", self.skill(into)?)];
                self.act("transform", inputs);
            }
            Action::Shuffle(zone) => {
                _ = self.act("shuffle", [("zone", self.zone(zone)?), ("units", self.user.clone())])
            }
            Action::Select(cards) => self.select(cards)?,
            Action::SelectSkills(count, skills) => self.select_skills(count, skills)?,
            Action::ClearSelection => self.clear_selection(),
            Action::UseSkill(skill) => self.use_skill(skill)?,
            Action::Var { of, index, adds, value } => {
                let (kind, port) = if *adds { ("change_var", "by") } else { ("set_var", "value") };
                let inputs = [
                    ("name", self.own_variable(*index)?.as_str().into()),
                    ("of", self.cards(of, "change")?),
                    (port, self.number(value)?),
                ];
                self.act(kind, inputs);
            }
            Action::Wait(frames) if self.waits => self.wait(frames)?,
            Action::Log(message) => self.log(message),
            Action::Eval(statements) => {
                statements.iter().try_for_each(|statement| self.statement(statement))?
            }
            Action::Wait(_) | Action::Label(_) | Action::If(_) | Action::Jump(_) => {}
        }
        Ok(())
    }

    fn wait(&mut self, frames: &Term) -> Result<(), Fault> {
        let seconds = match frames {
            Term::Int(frames) => {
                Decimal::from_millionths(frames.saturating_mul(Decimal::SCALE) / FRAMES_A_SECOND).into()
            }
            _ => self.expression(
                &Term::Apply(Operator::Divide, vec![frames.clone(), Term::Int(FRAMES_A_SECOND)]),
                Sort::Number,
                Rounding::None,
            )?,
        };
        self.act("wait", [("seconds", seconds)]);
        Ok(())
    }

    fn log(&mut self, mut message: &str) {
        let mut text = None;
        while let Some((before, index, after)) = next_variable(message) {
            let name = self.game_variable(index).0;
            let value = self.add("get_var", [("name", name.as_str().into())]).out("value");
            let (words, rest) = after.split_at(next_variable(after).map_or(after.len(), |next| next.0.len()));
            let inputs =
                [("text", text.unwrap_or_else(|| before.into())), ("value", value), ("after", words.into())];
            text = Some(self.add("join_text", inputs).out("result"));
            message = rest;
        }
        self.act("log", [("text", text.unwrap_or_else(|| Given::from(message)))]);
    }
}

/// What stands before the first `\v[n]`, its number, and what follows it.
fn next_variable(message: &str) -> Option<(&str, i64, &str)> {
    message.match_indices('\\').find_map(|(start, _)| {
        let (index, after) =
            message[start + 1..].strip_prefix(['v', 'V'])?.strip_prefix('[')?.split_once(']')?;
        Some((&message[..start], index.trim().parse::<u32>().ok()?.into(), after))
    })
}

fn find_label(lines: &[Line], wanted: &str) -> Result<usize, Fault> {
    let labels = || {
        lines.iter().enumerate().filter_map(|(place, line)| {
            if let Ok(Action::Label(name)) = &line.action { Some((place, &**name)) } else { None }
        })
    };
    match labels().find(|label| label.1 == wanted) {
        Some((place, _)) => Ok(place),
        None => {
            let mend = suggest(wanted, labels().map(|label| label.1))
                .unwrap_or_else(|| format!("add the line `label {wanted}`"));
            fault(format!("this list has no label {wanted:?}, and capitals count"), mend)
        }
    }
}
