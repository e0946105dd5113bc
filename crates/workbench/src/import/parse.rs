//! From a line to an action.

use cardwave_runtime::suggest;
use cardwave_runtime::tooling::script::{Operator, Term, parse_script};

use super::action::{Action, Among, Cards, Destination, End, Pile};
use super::words::{Words, number};
use super::{Fault, Options, fault};

const MOST_BYTES: usize = 4_000;

/// Each first word, and the forms that it begins.
const VERBS: &[(&str, &str)] = &[
    ("draw", "`Draw X`, `Draw Until X`, `Draw X Type Y` or `Draw X from ZONE`"),
    ("discard", "`Discard X`, `Discard Until X` or `Discard X Type Y`"),
    ("remove", "`Remove X`, `Remove Until X`, `Remove X Type Y`, `Remove this` or `Remove selected`"),
    ("mill", "`Mill X`, `Mill X Type Y` or `Mill Until Type Y`"),
    (
        "move",
        "`Move X from ZONE to ZONE`, `Move all from ZONE to ZONE`, `Move this to ZONE` or `Move selected to ZONE`",
    ),
    ("add", "`Add SKILL to ZONE` or `Add selected to ZONE`"),
    ("copy", "`Copy X to ZONE`, `Copy This to ZONE` or `Copy Selected to ZONE`"),
    ("transform", "`Transform X into SKILL`, `Transform This into SKILL` or `Transform Selected into SKILL`"),
    ("search", "`Search For SKILL`"),
    ("shuffle", "`Shuffle ZONE`"),
    (
        "select",
        "`Select X from ZONE`, `Select X of Y from ZONE Top`, `Select All from ZONE` or `Select X from skills A, B`",
    ),
    ("clear", "`Clear Selected`"),
    ("selected", "`Selected Var(X) set Y` or `Selected Var(X) mod +Y`"),
    ("all", "`All Skill SKILL Var(X) set Y in ZONE`"),
    ("var", "`Var(X) set Y` or `Var(X) mod +Y`"),
    ("use", "`Use Skill SKILL on Selected`"),
    ("wait", "`Wait FRAMES`"),
    ("eval", "`Eval SCRIPT`"),
    ("if", "`if (CONDITION)`"),
    ("label", "`label NAME`"),
    ("jump", "`jump to NAME`"),
    ("battle", "`Battle Log: MESSAGE`"),
];

/// What follows some keywords, with its case and spacing.
fn after<'a>(line: &'a str, keywords: &[&str]) -> Option<&'a str> {
    keywords.iter().try_fold(line, |rest, keyword| {
        let (word, rest) = rest.split_at_checked(keyword.len())?;
        let is_whole = word.eq_ignore_ascii_case(keyword)
            && !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_');
        is_whole.then(|| rest.trim_start())
    })
}

pub(super) fn script(text: &str) -> Result<Vec<Term>, Fault> {
    let text =
        text.replace("\\v[", "v[").replace("\\V[", "v[").replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    parse_script(&text).or_else(|error| {
        let fix = "only expressions and setValue are translated, so build this from nodes";
        fault(
            format!("this JavaScript is not understood: {}", error.message.replace("formula", "script")),
            fix,
        )
    })
}

pub(super) fn expression(text: &str) -> Result<Term, Fault> {
    match <[Term; 1]>::try_from(script(text)?) {
        Ok([term]) => Ok(term),
        Err(_) => fault("exactly one expression belongs here", "write one, such as `user.handSize < 5`"),
    }
}

pub(super) fn parse(line: &str, options: &Options) -> Result<Action, Fault> {
    if line.len() > MOST_BYTES {
        return fault(format!("a line has at most {MOST_BYTES} bytes"), "shorten it");
    }
    let name = |name: &str| name.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = |keywords: &[&str]| after(line, keywords).filter(|rest| !rest.is_empty());
    // These keep their capitals, so they are read before the line is split into words.
    if let Some(code) = text(&["if"]) {
        return expression(code).map(Action::If);
    } else if let Some(code) = text(&["eval"]) {
        return script(code).map(Action::Eval);
    } else if let Some(label) = text(&["label"]) {
        return Ok(Action::Label(name(label)));
    } else if let Some(label) = text(&["jump", "to"]) {
        return Ok(Action::Jump(name(label)));
    } else if let Some(message) = text(&["battle", "log"]) {
        return Ok(Action::Log(message.strip_prefix(':').unwrap_or(message).trim_start().to_owned()));
    }
    let mut words = Words::new(line);
    let mut modifiers = Modifiers { bypass: words.take("bypass"), overflow: None, end: None };
    if let Some(sought) = text(&["search", "for"]).or_else(|| text(&["bypass", "search", "for"])) {
        let skill = number(&sought.to_lowercase())
            .unwrap_or_else(|| Term::Text(name(sought.trim_matches(['"', '“', '”']))));
        return Ok(Action::Move(Cards::Sought(skill), modifiers.destination("hand".to_owned())));
    }
    modifiers.overflow = words.extract("overflow");
    // Bypass may also come after an Overflow that began the line.
    modifiers.bypass |= words.take("bypass");
    modifiers.end = words.last_end();

    let first = if words.peek().starts_with("var(") {
        "var".to_owned()
    } else {
        words.word("an action").unwrap_or_default()
    };
    let Some(&(verb, forms)) = VERBS.iter().find(|(verb, _)| *verb == first) else {
        let fix = suggest(&first, VERBS.iter().map(|(verb, _)| *verb)).unwrap_or_default();
        return fault(format!("there is no action called {first:?}"), fix);
    };
    words.forms = forms;
    let action = of_verb(verb, &mut words, &mut modifiers, options)?;
    match modifiers {
        _ if !words.is_empty() => words.unexpected("the end of the line"),
        // One that is still here was not used by the action.
        Modifiers { overflow: Some(_), .. } | Modifiers { end: Some(_), .. } => {
            fault("this action cannot take that modifier", format!("write it as {forms}"))
        }
        _ => Ok(action),
    }
}

/// Each is taken by the part of the action that uses it.
struct Modifiers {
    bypass: bool,
    overflow: Option<String>,
    end: Option<End>,
}

impl Modifiers {
    fn destination(&mut self, zone: String) -> Destination {
        Destination { zone, end: self.end.take(), bypass: self.bypass }
    }

    fn read_destination(&mut self, words: &mut Words) -> Result<Destination, Fault> {
        words.expect("to")?;
        Ok(self.destination(words.zone()?))
    }
}

fn of_verb(
    verb: &str,
    words: &mut Words,
    modifiers: &mut Modifiers,
    options: &Options,
) -> Result<Action, Fault> {
    Ok(match verb {
        "mill" if words.take("until") => {
            let Some(tag) = words.tag()? else { return words.unexpected("\"type\"") };
            Action::MillUntil(tag, modifiers.destination("discard".to_owned()))
        }
        "draw" | "discard" | "remove" | "mill" | "move" => movement(verb, words, modifiers, options)?,
        "add" if words.take("selected") => Action::AddSelected(modifiers.read_destination(words)?),
        "add" => Action::Add(words.number()?, modifiers.read_destination(words)?),
        "copy" => Action::Copy(from_hand(words)?, modifiers.read_destination(words)?),
        "transform" => {
            let cards = from_hand(words)?;
            words.expect("into")?;
            Action::Transform(cards, words.number()?)
        }
        "shuffle" => Action::Shuffle(words.zone()?),
        "select" => selection(words, modifiers)?,
        "clear" if words.take("selected") || words.take("selection") => Action::ClearSelection,
        "var" => variable(words, |_| Ok(Cards::This))?,
        "selected" => variable(words, |_| Ok(Cards::Selected))?,
        "all" => {
            words.expect("skill")?;
            let skill = words.number()?;
            variable(words, |words| {
                let zone = if words.take("in") { Some(words.zone()?) } else { None };
                Ok(Cards::CopiesOf(skill, zone))
            })?
        }
        "use" => {
            words.expect("skill")?;
            let skill = words.number()?;
            words.expect("on")?;
            words.expect("selected")?;
            Action::UseSkill(skill)
        }
        "wait" => {
            let frames = words.number()?;
            if !words.take("frames") {
                words.take("frame");
            }
            Action::Wait(frames)
        }
        _ => return words.unexpected("the rest of the action"),
    })
}

fn named_cards(words: &mut Words) -> Option<Cards> {
    if words.take("this") {
        Some(Cards::This)
    } else if words.take("selected") {
        Some(Cards::Selected)
    } else {
        None
    }
}

fn from_hand(words: &mut Words) -> Result<Cards, Fault> {
    if let Some(cards) = named_cards(words) {
        return Ok(cards);
    }
    let end = words.end();
    let count = words.number()?;
    let pile = Pile::of("hand");
    Ok(if end.is_some() {
        Cards::Taken { count, pile, end, overflow: None }
    } else {
        Cards::Chosen { count, pile, among: None }
    })
}

fn movement(
    verb: &str,
    words: &mut Words,
    modifiers: &mut Modifiers,
    options: &Options,
) -> Result<Action, Fault> {
    let cards = match named_cards(words) {
        Some(cards) => cards,
        None => {
            let end = words.end();
            let until = words.take("until");
            let end = end.or_else(|| words.end());
            let count = if !until && words.take("all") { None } else { Some(words.number()?) };
            let tag = words.tag()?;
            let zone = match verb {
                _ if words.take("from") => words.zone()?,
                "move" => return words.unexpected("\"from\""),
                "discard" | "remove" if tag.is_none() || !options.typed_from_deck => "hand".to_owned(),
                _ => "deck".to_owned(),
            };
            let pile = Pile { tag, ..Pile::of(&zone) };
            let hand = Term::Name("user.handSize".to_owned());
            // Until gives the size that the hand should end with. No count means all the cards.
            let count = match count {
                Some(size) if until && verb == "draw" => {
                    Some(Term::Apply(Operator::Subtract, vec![size, hand]))
                }
                Some(_) if until && zone != "hand" => {
                    return fault(
                        "Until counts the hand, and these cards do not come from it",
                        "give a number of cards",
                    );
                }
                Some(Term::Int(0)) if until => None,
                Some(size) if until => Some(Term::Apply(Operator::Subtract, vec![hand, size])),
                count => count,
            };
            match count {
                Some(count) => Cards::Taken { count, pile, end, overflow: modifiers.overflow.take() },
                None => Cards::All(pile),
            }
        }
    };
    let destination = match verb {
        "move" => modifiers.read_destination(words)?,
        "draw" => modifiers.destination("hand".to_owned()),
        "remove" => modifiers.destination("removed".to_owned()),
        _ => modifiers.destination("discard".to_owned()),
    };
    Ok(Action::Move(cards, destination))
}

fn selection(words: &mut Words, modifiers: &mut Modifiers) -> Result<Action, Fault> {
    let end = words.end();
    let count = if words.take("all") { None } else { Some(words.number()?) };
    let among = if words.take("of") { Some(words.number()?) } else { None };
    let tag = words.tag()?;
    words.expect("from")?;
    let is_plain = end.is_none() && among.is_none() && tag.is_none();
    if let Some(count) = &count
        && is_plain
        && matches!(words.peek(), "skills" | "skill")
    {
        words.word("")?;
        let mut skills = vec![words.number()?];
        while !words.is_empty() {
            skills.push(words.number()?);
        }
        return Ok(Action::SelectSkills(count.clone(), skills));
    }
    let mut zone = words.zone()?;
    let side = match &*zone {
        "ally" | "party" => Some("allies"),
        "opponent" | "troop" => Some("enemies"),
        _ => None,
    };
    if side.is_some() {
        words.expect("field")?;
        zone = "field".to_owned();
    }
    let pile = Pile { zone, tag, side };
    Ok(Action::Select(match (count, among) {
        (Some(count), None) if end.is_some() => {
            Cards::Taken { count, pile, end, overflow: modifiers.overflow.take() }
        }
        (Some(count), None) => Cards::Chosen { count, pile, among: None },
        (Some(count), Some(size)) => {
            let end = modifiers.end.take().or(end).unwrap_or(End::Top);
            Cards::Chosen { count, pile, among: Some(Among { size, end }) }
        }
        (None, Some(count)) => {
            Cards::Taken { count, pile, end: modifiers.end.take().or(Some(End::Top)), overflow: None }
        }
        (None, None) => Cards::All(pile),
    }))
}

fn variable(words: &mut Words, of: impl FnOnce(&mut Words) -> Result<Cards, Fault>) -> Result<Action, Fault> {
    let index =
        words.peek().strip_prefix("var(").and_then(|rest| rest.strip_suffix(')')?.parse::<u32>().ok());
    let Some(index) = index.map(i64::from) else { return words.unexpected("Var() with a fixed number") };
    words.word("")?;
    let adds = words.take("mod");
    if !adds && !words.take("set") {
        return words.unexpected("\"set\" or \"mod\"");
    }
    let value = words.number()?;
    Ok(Action::Var { of: of(words)?, index, adds, value })
}
