//! Puts a short formula into words.

use cardwave_runtime::tooling::script::{Comparison, Operator, Term, parse_script};

use super::formats::operand;
use super::values::Value;
use super::{Site, Writer};

impl Writer<'_> {
    pub(super) fn formula(&self, site: Site<'_>, formula: &str) -> Option<String> {
        let [term] = &parse_script(formula).ok()?[..] else { return None };
        self.term(site, term)
    }

    fn operand(&self, site: Site<'_>, term: &Term) -> Option<String> {
        match term {
            Term::Name(name) => operand(&self.input(site, name)?),
            _ => operand(&Value::plain(self.term(site, term)?)),
        }
    }

    fn term(&self, site: Site<'_>, term: &Term) -> Option<String> {
        let (operator, a, b) = match term {
            Term::Int(figure) => return Some(figure.to_string()),
            Term::Name(_) => return self.operand(site, term),
            Term::Apply(operator, operands) if operands.len() == 2 => (*operator, &operands[0], &operands[1]),
            _ => return None,
        };
        let say = |term| self.operand(site, term);
        let link = match (operator, a, b) {
            (
                Operator::And,
                Term::Apply(Operator::Compare(Comparison::AtLeast), low),
                Term::Apply(Operator::Compare(Comparison::AtMost), high),
            ) if low[0] == high[0] => {
                let least = say(&low[1])?;
                let range = if least == "0" { "at most".to_owned() } else { format!("from {least} to") };
                return Some(format!("{} is {range} {}", say(&low[0])?, say(&high[1])?));
            }
            (Operator::Compare(comparison), Term::Apply(Operator::Multiply, doubled), _)
                if doubled[1] == Term::Int(2) =>
            {
                return Some(format!("{} {} half of {}", say(&doubled[0])?, words_of(comparison), say(b)?));
            }
            (Operator::Compare(comparison), ..) => words_of(comparison),
            (Operator::Add, ..) => "plus",
            (Operator::Subtract, ..) => "minus",
            (Operator::Multiply, ..) => "times",
            (Operator::And, ..) => "and",
            (Operator::Or, ..) => return Some(format!("either {} or {}", say(a)?, say(b)?)),
            _ => return None,
        };
        Some(format!("{} {link} {}", say(a)?, say(b)?))
    }
}

fn words_of(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "is",
        Comparison::Unequal => "is not",
        Comparison::Less => "is less than",
        Comparison::AtMost => "is at most",
        Comparison::AtLeast => "is at least",
        Comparison::More => "is more than",
    }
}
