//! Wires a list of lines together. Labels and jumps become wires, and need no node.

use cardwave_runtime::tooling::script::{Operator, Rounding, Term};
use cardwave_runtime::{Decimal, suggest};

use super::action::{Action, Line};
use super::builder::{GraphBuilder, Handle, Input};
use super::script::ValueType;
use super::selection::Selection;
use super::{Fault, fault};

const FRAMES_A_SECOND: i64 = 60;

/// Where control goes on reaching a line.
enum LineStart {
    Node(Handle),
    /// Control passes straight on to this line.
    Through(usize),
}

impl GraphBuilder<'_> {
    pub(super) fn list(&mut self, lines: &[Line]) {
        self.selection = Selection::for_lines(lines);
        // An earlier list, or this one for another ally, may have left a selection in the variable.
        if self.own_variables.is_some() && (self.user != Input::Nothing || !self.graph.variables.is_empty()) {
            self.clear_selection();
        }
        // Each exit, and the line that it leads to.
        let mut exits: Vec<_> = self.open_exits.drain(..).map(|exit| (exit, 0)).collect();
        let mut starts = Vec::new();
        for (place, line) in lines.iter().enumerate() {
            let mut next = place + 1;
            self.build_line(line, |builder| match line.action.as_ref().map_err(Fault::clone)? {
                Action::Jump(label) => {
                    next = find_label(lines, label)?;
                    Ok(())
                }
                Action::If(condition) => {
                    let condition = builder.expression(condition, ValueType::Bool, Rounding::Down)?;
                    let branch = builder.flow("branch", [("condition", condition)], "true");
                    // An `if` governs only the next line.
                    exits.push((branch.pin("false"), place + 2));
                    Ok(())
                }
                action => builder.action(action),
            });
            starts.push(self.first.take().map_or(LineStart::Through(next), LineStart::Node));
            exits.extend(self.open_exits.drain(..).map(|exit| (exit, place + 1)));
        }
        // A jump may go forwards, so the wires are laid only once every line has its nodes.
        let mut leaving = Vec::new();
        for (exit, line) in exits {
            match self.follow(&mut starts, line) {
                Some(node) => self.connect(exit, &node),
                None => leaving.push(exit),
            }
        }
        self.open_exits = leaving;
    }

    /// The node that control reaches from a line, if it does not run off the end.
    fn follow(&mut self, starts: &mut [LineStart], mut line: usize) -> Option<Handle> {
        // More hops than there are lines must have gone round in a circle.
        for _ in 0..=starts.len() {
            match starts.get(line)? {
                LineStart::Node(node) => return Some(node.clone()),
                LineStart::Through(next) => line = *next,
            }
        }
        // Jumps with nothing between them go round for ever, so the step limit needs a node to stop at.
        let endless = self.add("while", [("condition", true.into())]);
        starts[line] = LineStart::Node(endless.clone());
        Some(endless)
    }

    fn action(&mut self, action: &Action) -> Result<(), Fault> {
        match action {
            Action::Move(cards, destination) => self.move_cards(cards, destination)?,
            Action::Copy(cards, destination) => self.copy(cards, destination)?,
            Action::Add(skill, destination) => {
                let skill = self.skill(skill)?;
                self.create(skill, destination)?;
            }
            Action::AddSelected(destination) => self.add_selected(destination)?,
            Action::MillUntil(tag, destination) => self.mill_until(tag, destination)?,
            Action::Transform(cards, into) => {
                let inputs = [("cards", self.cards(cards, "transform")?), ("into", self.skill(into)?)];
                self.add_action("transform", inputs);
            }
            Action::Shuffle(zone) => {
                self.add_action("shuffle", [("zone", self.zone(zone)?), ("units", self.user.clone())]);
            }
            Action::Select(cards) => self.select(cards)?,
            Action::SelectSkills(count, skills) => self.select_skills(count, skills)?,
            Action::ClearSelection => self.clear_selection(),
            Action::UseSkill(skill) => self.use_skill(skill)?,
            Action::Var { of, index, adds, value } => {
                let kind = if *adds { "change_var" } else { "set_var" };
                let port = if *adds { "by" } else { "value" };
                let inputs = [
                    ("name", self.own_variable(*index)?.as_str().into()),
                    ("of", self.cards(of, "change")?),
                    (port, self.number(value)?),
                ];
                self.add_action(kind, inputs);
            }
            Action::Wait(frames) if self.waits => self.wait(frames)?,
            Action::Log(message) => self.log(message),
            Action::Eval(statements) => {
                for statement in statements {
                    self.statement(statement)?;
                }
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
                ValueType::Number,
                Rounding::None,
            )?,
        };
        self.add_action("wait", [("seconds", seconds)]);
        Ok(())
    }

    fn log(&mut self, mut message: &str) {
        let mut text = None;
        while let Some(Mention { before, index, after }) = next_variable(message) {
            let name = self.game_variable(index).name;
            let value = self.add("get_var", [("name", name.as_str().into())]).out("value");
            // Each Join Text adds one variable, and the words up to the next.
            let end = next_variable(after).map_or(after.len(), |next| next.before.len());
            let (words, rest) = after.split_at(end);
            let inputs =
                [("text", text.unwrap_or_else(|| before.into())), ("value", value), ("after", words.into())];
            text = Some(self.add("join_text", inputs).out("result"));
            message = rest;
        }
        self.add_action("log", [("text", text.unwrap_or_else(|| Input::from(message)))]);
    }
}

/// A `\v[n]` in a message.
struct Mention<'a> {
    before: &'a str,
    index: i64,
    after: &'a str,
}

fn next_variable(message: &str) -> Option<Mention<'_>> {
    message.match_indices('\\').find_map(|(start, _)| {
        let (index, after) =
            message[start + 1..].strip_prefix(['v', 'V'])?.strip_prefix('[')?.split_once(']')?;
        let index = index.trim().parse::<u32>().ok()?.into();
        Some(Mention { before: &message[..start], index, after })
    })
}

fn find_label(lines: &[Line], wanted: &str) -> Result<usize, Fault> {
    let mut labels = Vec::new();
    for (place, line) in lines.iter().enumerate() {
        match &line.action {
            Ok(Action::Label(name)) if name == wanted => return Ok(place),
            Ok(Action::Label(name)) => labels.push(name.as_str()),
            _ => {}
        }
    }
    let fix =
        suggest(wanted, labels.iter().copied()).unwrap_or_else(|| format!("add the line `label {wanted}`"));
    fault(format!("this list has no label {wanted:?}, and capitals count"), fix)
}
