use super::{Comparison, Formula, FormulaError, Operator, Rounding, Term};
use crate::problem::suggest;
use crate::value::Decimal;

const MOST_TERMS: u32 = 200;
const MOST_CHARACTERS: usize = 4_000;

/// Infix operators with their binding power. Longer spellings stand before their prefixes.
const INFIX: &[(&str, u8, Operator)] = &[
    ("||", 2, Operator::Or),
    ("or", 2, Operator::Or),
    ("&&", 3, Operator::And),
    ("and", 3, Operator::And),
    ("===", 5, Operator::Compare(Comparison::Equal)),
    ("!==", 5, Operator::Compare(Comparison::Unequal)),
    ("==", 5, Operator::Compare(Comparison::Equal)),
    ("!=", 5, Operator::Compare(Comparison::Unequal)),
    ("<=", 6, Operator::Compare(Comparison::AtMost)),
    (">=", 6, Operator::Compare(Comparison::AtLeast)),
    ("<", 6, Operator::Compare(Comparison::Less)),
    (">", 6, Operator::Compare(Comparison::More)),
    ("+", 7, Operator::Add),
    ("-", 7, Operator::Subtract),
    ("−", 7, Operator::Subtract),
    ("*", 8, Operator::Multiply),
    ("×", 8, Operator::Multiply),
    ("/", 8, Operator::Divide),
    ("÷", 8, Operator::Divide),
    ("%", 8, Operator::Remainder),
];

const PREFIX: &[(&str, u8, Operator)] = &[
    ("not", 4, Operator::Not),
    ("!", 9, Operator::Not),
    ("-", 9, Operator::Negate),
    ("−", 9, Operator::Negate),
];

const FUNCTIONS: &[(&str, Operator)] = &[
    ("min", Operator::Min),
    ("max", Operator::Max),
    ("rem", Operator::Leftover),
    ("abs", Operator::Abs),
    ("floor", Operator::Round(Rounding::Down)),
    ("round", Operator::Round(Rounding::Nearest)),
    ("ceil", Operator::Round(Rounding::Up)),
];

pub(super) fn parse(text: &str) -> Result<Formula, FormulaError> {
    check_length(text)?;
    let mut parser = Parser { rest: text, names: Vec::new(), size: 0, is_script: false };
    let root = parser.expression(0)?;
    if !parser.rest.trim().is_empty() {
        return Err(parser.unexpected("an operator such as + or *"));
    }
    Ok(Formula { root, names: parser.names, size: parser.size })
}

/// Parses statements with semicolons between them. Names may have `$` and dots, and any of them can be called or indexed.
pub fn parse_script(text: &str) -> Result<Vec<Term>, FormulaError> {
    check_length(text)?;
    let mut parser = Parser { rest: text, names: Vec::new(), size: 0, is_script: true };
    let mut statements = Vec::new();
    loop {
        let mut is_apart = statements.is_empty();
        while parser.take(";") {
            is_apart = true;
        }
        match parser.rest {
            "" => return Ok(statements),
            _ if is_apart => statements.push(parser.expression(0)?),
            _ => return Err(parser.unexpected("an operator such as + or *")),
        }
    }
}

fn check_length(text: &str) -> Result<(), FormulaError> {
    if text.chars().nth(MOST_CHARACTERS).is_some() {
        let message = format!("a formula has at most {MOST_CHARACTERS} characters");
        return Err(FormulaError::new(message, "split it into several"));
    }
    Ok(())
}

fn too_many_terms() -> FormulaError {
    let message = format!("a formula has at most {MOST_TERMS} terms, counting each pair of brackets as one");
    FormulaError::new(message, "split it into several")
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

struct Parser<'a> {
    rest: &'a str,
    names: Vec<String>,
    size: u32,
    is_script: bool,
}

impl<'a> Parser<'a> {
    /// Parses as far as operators bind more tightly than `power`.
    fn expression(&mut self, power: u8) -> Result<Term, FormulaError> {
        let mut left = self.operand()?;
        // Read as two signs, `x++ + 1` would silently mean something else.
        if self.is_script && ["++", "--"].iter().any(|step| self.rest.trim_start().starts_with(step)) {
            return Err(self.unexpected("an operator such as + or *"));
        }
        while let Some(&(_, own, operator)) =
            INFIX.iter().find(|(symbol, own, _)| *own > power && self.take(symbol))
        {
            left = Term::Apply(operator, vec![left, self.expression(own)?]);
        }
        if power == 0 && self.take("?") {
            let yes = self.expression(0)?;
            self.expect(":")?;
            left = Term::Apply(Operator::If, vec![left, yes, self.expression(0)?]);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Term, FormulaError> {
        self.size += 1;
        if self.size > MOST_TERMS {
            return Err(too_many_terms());
        }
        if let Some(&(_, power, operator)) = PREFIX.iter().find(|(symbol, ..)| self.take(symbol)) {
            return Ok(Term::Apply(operator, vec![self.expression(power)?]));
        }
        if self.take("(") {
            let inner = self.expression(0)?;
            return self.expect(")").map(|()| inner);
        }
        match self.rest.chars().next() {
            Some(quote @ ('"' | '\'')) => {
                let (text, rest) = self.rest[1..]
                    .split_once(quote)
                    .ok_or(FormulaError::new("a text never ends", "close its quote"))?;
                self.rest = rest;
                Ok(Term::Text(text.to_owned()))
            }
            Some('0'..='9' | '.') => self.number(),
            Some(first) if self.is_script && (is_word(first) || first == '$') => self.reference(),
            Some(first) if is_word(first) => self.word(),
            _ => Err(self.unexpected("a number, a name or a bracket")),
        }
    }

    fn number(&mut self) -> Result<Term, FormulaError> {
        let digits = self.take_while(|character| character.is_ascii_digit() || character == '.');
        let decimal = || {
            digits
                .parse()
                .ok()
                .filter(|_| digits.contains('.'))
                .and_then(Decimal::from_f64)
                .map(Term::Decimal)
        };
        let number = digits.parse().ok().map(Term::Int).or_else(decimal);
        number.ok_or_else(|| {
            FormulaError::new(format!("{digits} is not a usable number"), "write one such as 3 or 0.75")
        })
    }

    fn word(&mut self) -> Result<Term, FormulaError> {
        let word = self.take_while(is_word);
        if let Ok(value) = word.parse() {
            return Ok(Term::Bool(value));
        }
        if !self.take("(") {
            if !self.names.iter().any(|name| name == word) {
                self.names.push(word.to_owned());
            }
            return Ok(Term::Name(word.to_owned()));
        }
        let Some(&(_, operator)) = FUNCTIONS.iter().find(|(name, _)| *name == word) else {
            let advice = suggest(word, FUNCTIONS.iter().map(|(name, _)| *name)).unwrap_or_default();
            return Err(FormulaError::new(format!("formulas have no function called {word:?}"), advice));
        };
        let first = self.expression(0)?;
        let mut term = match operator {
            Operator::Min | Operator::Max => first,
            Operator::Leftover => {
                Term::Apply(operator, vec![first, self.expect(",").and_then(|()| self.expression(0))?])
            }
            _ => Term::Apply(operator, vec![first]),
        };
        while matches!(operator, Operator::Min | Operator::Max) && self.take(",") {
            term = Term::Apply(operator, vec![term, self.expression(0)?]);
        }
        self.expect(")").map(|()| term)
    }

    fn reference(&mut self) -> Result<Term, FormulaError> {
        let name =
            self.take_while(|character| is_word(character) || matches!(character, '$' | '.')).to_owned();
        let Some((_, close)) = [("(", ")"), ("[", "]")].into_iter().find(|(open, _)| self.take(open)) else {
            return Ok(name.parse().map_or(Term::Name(name), Term::Bool));
        };
        let mut arguments = Vec::new();
        while !self.take(close) {
            if !arguments.is_empty() && !self.take(",") {
                return Err(self.unexpected(&format!("\"{close}\"")));
            }
            arguments.push(self.expression(0)?);
        }
        Ok(Term::Call(name, arguments))
    }

    /// Moves past `symbol` if it comes next.
    fn take(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        if self.is_script && self.rest.starts_with("//") {
            self.rest = "";
        }
        let Some(after) = self.rest.strip_prefix(symbol) else { return false };
        // `or` is no operator at the start of `orb`.
        if symbol.starts_with(is_word) && after.starts_with(is_word) {
            return false;
        }
        self.rest = after.trim_start();
        true
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|character| !wanted(character)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn expect(&mut self, symbol: &str) -> Result<(), FormulaError> {
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected(&format!("\"{symbol}\""))) }
    }

    fn unexpected(&self, wanted: &str) -> FormulaError {
        let shown: String = self.rest.trim().chars().take(12).collect();
        match shown.chars().next() {
            None => FormulaError::new("the formula ends too early", format!("add {wanted}")),
            Some('=') => FormulaError::new("a single = does not compare", "write =="),
            Some(',') => {
                FormulaError::new("a comma is out of place", "write decimals with a point, as in 0.5")
            }
            Some(_) => FormulaError::new(
                format!("the formula makes no sense from {shown:?} on"),
                format!("put {wanted} there"),
            ),
        }
    }
}
