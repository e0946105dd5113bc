//! Reads one line of a scenario.

use cardwave_battle::Decimal;
use cardwave_runtime::graph::Literal;
use cardwave_runtime::{format, suggest};

use super::command::{OUTCOMES, SWITCH, WAITS};
use super::{Command, CommandError, Expectation, Lineup, Pick, Roster, ZoneRef};

/// Every command's form, and what it does.
pub const HELP: &[(&str, &str)] = &[
    (
        "battle ENEMY… [deck=strike:5,defend] [seed=N]",
        "Start a battle. Also: encounter= player= enemy_deck= allies= hp= max_hp= statuses= relics= potions=",
    ),
    ("stage ENEMY… [seed=N]", "Start in the first turn, with full energy and no cards"),
    ("next ENEMY… [seed=N]", "Start a battle with all that lasts from this one"),
    ("campaign ID [seed=N]", "Start a campaign"),
    ("setup SEED JSON", "Start from a setup as a game gives it"),
    ("gain RELIC|POTION", "Give the player one. A relic's On Pickup runs"),
    ("use POTION [UNIT]", "Use a potion from the belt"),
    ("drop POTION", "Throw it away"),
    ("arrange RELIC|POTION N", "Move it to that place among its like"),
    ("add ZONE CARD…", "Add new cards, firing nothing"),
    ("set UNIT STAT N", "Set hp, max_hp, block, energy or any other stat"),
    ("status UNIT STATUS N", "Put a status there, firing nothing"),
    ("var NAME VALUE", "Set a battle or turn variable"),
    ("play CARD [UNIT]", "Play a card, by its id or as @2"),
    ("activate CARD|UNIT [ABILITY]", "Start a chain with an ability"),
    ("summon OWNER UNIT [CARD]", "Add a unit, standing for a card in `field`, firing nothing"),
    ("tag CARD|UNIT TAG on|off", "Give or take a tag"),
    ("raise EVENT [CARD|UNIT]", "Raise an event of a game's own catalogue"),
    ("bot UNIT|off", "Let a bot play that unit's side"),
    ("end", "End the turn"),
    ("choose OPTION…", "Answer the open Choice"),
    ("skip", "Pick nothing, where that is allowed"),
    ("pass", "Make no response: the same as `skip`"),
    ("as UNIT COMMAND…", "Play, activate, end or answer, if that is this unit's to do"),
    ("concede UNIT", "Give up for that unit's side"),
    ("clock manual|auto", "Say whether timers wait for `tick`"),
    ("tick SECONDS", "Let time pass"),
    ("stepping on|off", "Say whether waves wait for `step`"),
    ("step [N]", "Take one step, or N"),
    ("hold GATE", "Hold an animation gate"),
    ("release GATE", "Release it"),
    ("presenter on|off", "Say whether anyone can answer a Choice"),
    ("language TAG", "Give names and texts in another language, or in `pseudo`"),
    ("save FILE", "Save the battle as it stands"),
    ("load FILE", "Go on from a save"),
    ("restore TEXT", "Go on from the text of a save, as a game's recording does"),
    ("content FINGERPRINT", "Warn unless the content is what a recording was made with"),
    ("expect WHAT…", "Fail unless the battle is as stated"),
];

type Parsed<T> = Result<T, CommandError>;

fn syntax_error<T>(message: String) -> Parsed<T> {
    Err(CommandError::Syntax(message))
}

/// `None` for a line that is blank or only a comment.
pub fn parse_line(line: &str) -> Parsed<Option<Command>> {
    let mut words = Words { rest: line.trim_start_matches('\u{feff}'), form: "" };
    if words.is_done() { Ok(None) } else { words.command(false).map(Some) }
}

/// Reads `strike:5,defend`. A name without a count counts once.
pub fn parse_roster(text: &str) -> Parsed<Roster> {
    let entry = |entry: &str| match entry.split_once(':') {
        Some((name, count)) => Ok((name.trim().to_owned(), number(count.trim())?)),
        None => Ok((entry.to_owned(), 1)),
    };
    text.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(entry).collect()
}

/// Reads `pylon:2,mite` as three units.
pub fn parse_units(text: &str) -> Parsed<Vec<String>> {
    const MOST: i64 = 10_000;
    let units = parse_roster(text)?;
    // Each count is checked first, so that the sum cannot overflow.
    if units.iter().any(|(_, count)| !(1..=MOST).contains(count))
        || units.iter().map(|(_, count)| count).sum::<i64>() > MOST
    {
        return syntax_error(format!("a side starts with 1 to {MOST} units"));
    }
    Ok(units.into_iter().flat_map(|(id, count)| std::iter::repeat_n(id, count as usize)).collect())
}

fn number<T: std::str::FromStr>(word: &str) -> Parsed<T> {
    word.replace('−', "-")
        .parse()
        .or_else(|_| syntax_error(format!("{word:?} is not a whole number that can go here")))
}

struct Words<'a> {
    rest: &'a str,
    /// Of the command being read.
    form: &'static str,
}

impl Words<'_> {
    fn command(&mut self, nested: bool) -> Parsed<Command> {
        let verb = self.word()?.to_lowercase();
        let verb_of = |form: &'static str| form.split(' ').next().unwrap_or(form);
        let Some((form, _)) = HELP.iter().find(|(form, _)| verb_of(form) == verb) else {
            let fix = suggest(&verb, HELP.iter().map(|(form, _)| verb_of(form))).unwrap_or_default();
            return syntax_error(format!("there is no command called {verb:?}; {fix}"));
        };
        self.form = form;
        let command = match verb.as_str() {
            "battle" => Command::Battle(self.lineup()?),
            "stage" => Command::Stage(self.lineup()?),
            "next" => Command::Next(self.lineup()?),
            "campaign" => Command::Battle(Lineup { campaign: Some(self.word()?), ..self.lineup()? }),
            "setup" => Command::Setup {
                seed: number(&self.word()?)?,
                json: std::mem::take(&mut self.rest).trim().to_owned(),
            },
            "restore" => Command::Restore(self.word()?),
            "content" => Command::Content(number(&self.word()?)?),
            "gain" => Command::Gain(self.word()?),
            "use" => Command::Use { potion: self.pick()?, target: self.optional(Self::word)? },
            "drop" => Command::Drop(self.pick()?),
            "arrange" => Command::Arrange {
                item: self.pick()?,
                place: number::<std::num::NonZeroUsize>(&self.word()?)?.get(),
            },
            "add" => Command::Add { place: self.zone()?, cards: self.some(Self::word)? },
            "set" => Command::Set { subject: self.pick()?, stat: self.word()?, value: self.number()? },
            "status" => {
                Command::Status { subject: self.pick()?, status: self.word()?, stacks: self.number()? }
            }
            "var" => Command::Var { name: self.word()?, value: self.literal()? },
            "play" => Command::Play { card: self.pick()?, target: self.optional(Self::word)? },
            "activate" => Command::Activate { subject: self.pick()?, ability: self.optional(Self::word)? },
            "summon" => {
                Command::Summon { owner: self.word()?, unit: self.word()?, card: self.optional(Self::word)? }
            }
            "tag" => Command::Tag { subject: self.pick()?, tag: self.word()?, has: self.one_of(SWITCH)? },
            "raise" => Command::Raise { event: self.word()?, subject: self.optional(Self::pick)? },
            "bot" => {
                let unit = self.word()?;
                Command::Bot(if unit.eq_ignore_ascii_case("off") { None } else { Some(unit) })
            }
            "end" => Command::End,
            "as" => self.seated(nested)?,
            "concede" => Command::Concede(self.word()?),
            // An empty answer can be tested for, but is otherwise spelt `skip`.
            "choose" if nested => Command::Choose(self.all(Self::pick)?),
            "choose" => Command::Choose(self.some(Self::pick)?),
            "skip" | "pass" => Command::Choose(Vec::new()),
            "clock" => Command::Clock { manual: self.one_of(&[("manual", true), ("auto", false)])? },
            "tick" => Command::Tick(self.seconds()?),
            "stepping" => Command::Stepping(self.one_of(SWITCH)?),
            "step" => Command::Step(self.optional(|words| number(&words.word()?))?.unwrap_or(1)),
            "hold" => Command::Hold(self.name()?),
            "release" => Command::Release(self.name()?),
            "presenter" => Command::Presenter(self.one_of(SWITCH)?),
            "language" => Command::Language(self.name()?),
            "save" => Command::Save(self.name()?),
            "load" => Command::Load(self.name()?),
            _ if nested => return syntax_error("an `expect` cannot be refused".to_owned()),
            _ => Command::Expect(self.expectation()?),
        };
        if self.is_done() {
            Ok(command)
        } else {
            syntax_error(format!("{:?} is one word too many for `{}`", self.word()?, self.form))
        }
    }

    fn seated(&mut self, nested: bool) -> Parsed<Command> {
        let unit = self.word()?;
        let verb = self.rest.split_whitespace().next().unwrap_or_default().to_lowercase();
        if !["play", "activate", "use", "end", "choose", "skip", "pass"].contains(&verb.as_str()) {
            return syntax_error(
                "after `as UNIT` comes play, activate, use, end, choose, skip or pass".to_owned(),
            );
        }
        Ok(Command::As { unit, input: Box::new(self.command(nested)?) })
    }

    /// Whether the rest is a name and a number, as it is after a card that shares its id with a keyword.
    fn is_amount(&self) -> bool {
        let mut rest = Words { rest: self.rest, form: self.form };
        rest.word().is_ok() && rest.number().is_ok() && rest.is_done()
    }

    fn expectation(&mut self) -> Parsed<Expectation> {
        let before = self.rest;
        Ok(match self.word()?.to_lowercase().as_str() {
            "zone" => Expectation::Zone { place: self.zone()?, cards: self.all(Self::word)? },
            "count" => Expectation::Count { place: self.zone()?, count: self.number()? },
            "log" => Expectation::Log(self.log()?),
            "waiting" => Expectation::Waiting(self.one_of(WAITS)?),
            "outcome" => Expectation::Outcome(self.one_of(OUTCOMES)?),
            "winner" if !self.is_amount() => {
                Expectation::Winner(Some(self.word()?).filter(|unit| !unit.eq_ignore_ascii_case("none")))
            }
            "attached" if !self.is_amount() => {
                Expectation::Attached { bearer: self.word()?, cards: self.all(Self::word)? }
            }
            "faults" => Expectation::Faults(self.number()?),
            "refused" => Expectation::Refused(Box::new(self.command(true)?)),
            "var" => Expectation::Var { name: self.word()?, value: self.remainder()? },
            "turn" => Expectation::Turn(self.number()?),
            "text" => Expectation::Text { card: self.pick()?, text: self.remainder()? },
            "intent" => Expectation::Intent {
                unit: self.word()?,
                intent: self.word()?,
                damage: self.optional(Self::number)?,
                hits: self.optional(Self::number)?,
            },
            "relics" if !self.is_amount() => Expectation::Relics(self.all(Self::word)?),
            "potions" if !self.is_amount() => Expectation::Potions(self.all(Self::word)?),
            "deck" if !self.is_amount() => Expectation::Deck(self.all(Self::word)?),
            "wares" if !self.is_amount() => Expectation::Wares(self.all(Self::word)?),
            "fight" if !self.is_amount() => {
                Expectation::Fight(Some(self.word()?).filter(|id| !id.eq_ignore_ascii_case("none")))
            }
            "living" => Expectation::Living(self.all(Self::word)?),
            "options" => Expectation::Options(self.all(Self::word)?),
            "prompt" => Expectation::Prompt(self.remainder()?),
            "chain" => Expectation::Chain(self.all(Self::word)?),
            "chooser" => Expectation::Chooser(self.word()?),
            "actions" => Expectation::Actions(self.all(Self::word)?),
            "tag" => Expectation::Tag { subject: self.pick()?, tag: self.word()?, has: self.one_of(SWITCH)? },
            "sees" => {
                Expectation::Sees { viewer: self.word()?, place: self.zone()?, cards: self.all(Self::word)? }
            }
            "delayed" => Expectation::Delayed(self.number()?),
            "reason" => Expectation::Reason(self.name()?),
            _ => {
                // The word was no keyword, so it is read again as a subject.
                self.rest = before;
                self.form = "expect UNIT STAT N";
                Expectation::Amount { subject: self.pick()?, name: self.word()?, value: self.number()? }
            }
        })
    }

    fn lineup(&mut self) -> Parsed<Lineup> {
        let mut lineup = Lineup::default();

        while !self.is_done() {
            let mut word = self.token(false)?;
            // A list may have spaces after its commas.
            while word.ends_with(',') && !self.is_done() {
                word += &self.token(false)?;
            }
            match word.split_once('=') {
                None => lineup.enemies.extend(parse_units(&word)?),
                Some(("deck", deck)) => lineup.deck = Some(parse_roster(deck)?),
                Some(("enemy_deck", deck)) => lineup.enemy_deck = Some(parse_roster(deck)?),
                Some(("seed", seed)) => lineup.seed = number(seed)?,
                Some(("encounter", id)) => lineup.encounter = Some(id.to_owned()),
                Some(("player", id)) => lineup.player = Some(id.to_owned()),
                Some(("allies", allies)) => lineup.allies = parse_units(allies)?,
                Some(("hp", hp)) => lineup.hp = Some(number(hp)?),
                Some(("max_hp", max_hp)) => lineup.max_hp = Some(number(max_hp)?),
                Some(("relics", relics)) => lineup.relics = parse_units(relics)?,
                Some(("potions", potions)) => lineup.potions = parse_units(potions)?,
                Some(("statuses", statuses)) => lineup.statuses = parse_roster(statuses)?,
                Some((other, _)) => {
                    let fix = suggest(
                        other,
                        [
                            "deck",
                            "enemy_deck",
                            "seed",
                            "encounter",
                            "player",
                            "allies",
                            "hp",
                            "max_hp",
                            "statuses",
                            "relics",
                            "potions",
                        ],
                    );
                    return syntax_error(format!(
                        "a battle has no option {other:?}; {}",
                        fix.unwrap_or_default()
                    ));
                }
            }
        }
        Ok(lineup)
    }

    fn is_done(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    fn missing<T>(&self) -> Parsed<T> {
        syntax_error(format!("the line ends too early; it goes `{}`", self.form))
    }

    /// The next word, or text in quotes. A comma after it is only punctuation.
    fn word(&mut self) -> Parsed<String> {
        let is_quoted = !self.is_done() && self.rest.starts_with(['"', '“']);
        let word = self.token(false)?;
        Ok(if is_quoted { word } else { word.trim_end_matches(',').to_owned() })
    }

    fn token(&mut self, stop_at_ordinal: bool) -> Parsed<String> {
        if self.is_done() {
            return self.missing();
        }
        let Some(quoted) = self.rest.strip_prefix(['"', '“']) else {
            let ends = |c: char| c.is_whitespace() || c == '#' || (stop_at_ordinal && matches!(c, '@' | ','));
            let (word, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
            self.rest = rest;
            return Ok(word.to_owned());
        };
        let close = if self.rest.starts_with('"') { '"' } else { '”' };
        let mut word = String::new();
        let mut characters = quoted.chars();
        while let Some(character) = characters.next() {
            match character {
                '\\' => match characters.next() {
                    Some('n') => word.push('\n'),
                    Some(escaped) => word.push(escaped),
                    None => {}
                },
                _ if character == close => {
                    self.rest = characters.as_str();
                    return Ok(word);
                }
                _ => word.push(character),
            }
        }
        syntax_error("a quote is never closed".to_owned())
    }

    /// The rest of the line, which may be nothing.
    fn remainder(&mut self) -> Parsed<String> {
        if !self.is_done() && self.rest.starts_with(['"', '“']) {
            return self.token(false);
        }
        Ok(std::mem::take(&mut self.rest).split('#').next().unwrap_or_default().trim().to_owned())
    }

    /// Lines with commas between them. Any may be in quotes.
    fn log(&mut self) -> Parsed<String> {
        let mut lines = Vec::new();
        while !self.is_done() {
            if self.rest.starts_with(['"', '“']) {
                lines.push(self.token(false)?);
            } else {
                let (line, rest) = self.rest.split_at(self.rest.find([',', '#']).unwrap_or(self.rest.len()));
                lines.push(line.trim().to_owned());
                self.rest = rest;
            }
            if let Some(rest) = self.rest.trim_start().strip_prefix(',') {
                self.rest = rest;
                // A comma at the end stands before an empty line of the log.
                if self.is_done() {
                    lines.push(String::new());
                }
            }
        }
        Ok(lines.join(", "))
    }

    fn name(&mut self) -> Parsed<String> {
        if self.is_done() { self.missing() } else { self.remainder() }
    }

    fn number(&mut self) -> Parsed<i64> {
        number(&self.word()?)
    }

    fn seconds(&mut self) -> Parsed<Decimal> {
        let word = self.word()?;
        let seconds = word.parse().ok().and_then(Decimal::from_f64);
        let advice =
            if word.contains(',') { "; write decimals with a point, as in 0.5" } else { ", such as 0.5" };
        seconds.map_or_else(|| syntax_error(format!("{word:?} is not a number of seconds{advice}")), Ok)
    }

    fn literal(&mut self) -> Parsed<Literal> {
        let is_quoted = !self.is_done() && self.rest.starts_with(['"', '“']);
        let text = self.name()?;
        if is_quoted {
            return Ok(Literal::Text(text));
        }
        Ok(format::read_fragment(&text).unwrap_or(Literal::Text(text)))
    }

    fn pick(&mut self) -> Parsed<Pick> {
        let mut pick = Pick { name: self.token(true)?, ordinal: 1 };
        if let Some(rest) = self.rest.strip_prefix('@') {
            self.rest = rest;
            pick.ordinal = number(&self.token(true)?)?;
        } else if pick.name.is_empty() {
            return syntax_error(format!("a name is missing; the line goes `{}`", self.form));
        }
        self.rest = self.rest.strip_prefix(',').unwrap_or(self.rest);
        Ok(pick)
    }

    fn zone(&mut self) -> Parsed<ZoneRef> {
        let word = self.word()?;
        let is_unit = |name: &str| {
            matches!(name.trim_end_matches(|c: char| c.is_ascii_digit()), "player" | "ally" | "enemy")
        };
        Ok(match word.split_once('.').filter(|(unit, _)| is_unit(unit)) {
            Some((unit, zone)) => ZoneRef { unit: Some(unit.to_owned()), zone: zone.to_owned() },
            None => ZoneRef { unit: None, zone: word },
        })
    }

    fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<T> {
        let word = self.word()?;
        if let Some(&(_, meaning)) = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word)) {
            return Ok(meaning);
        }
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        syntax_error(format!("{word:?} cannot go here; use one of {}", names.join(", ")))
    }

    fn optional<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.is_done() { Ok(None) } else { read(self).map(Some) }
    }

    fn all<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.is_done() {
            items.push(read(self)?);
        }
        Ok(items)
    }

    fn some<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if self.is_done() { self.missing() } else { self.all(read) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn canonical(line: &str) -> String {
        parse_line(line).map_or_else(
            |error| error.to_string(),
            |command| command.map_or(String::new(), |it| it.to_string()),
        )
    }

    #[test]
    fn commands_print_as_they_are_typed() {
        for line in [
            "battle a b encounter=e player=p allies=c,d deck=strike:5,defend+ hp=3 statuses=weak:-2 seed=7",
            "campaign road max_hp=90 relics=a,b potions=c seed=2",
            "next a",
            "use tonic@2 enemy1",
            "arrange bell 2",
            "expect wares strike:50 bell:150",
            "expect fight none",
            "add ally1.hand strike strike+",
            "play strike@2 enemy1",
            "choose @2 \"Deal 3 #1\" strike",
            "var mood \"a # b\"",
            "hold Flow Wait",
            "tick 0.1",
            "activate ally1 attack",
            "summon enemy1 imp imp",
            "tag ally1 rested on",
            "bot enemy1",
            "expect sees player enemy1.hand ? imp",
            "expect log A, B 2",
            "expect refused skip",
            "expect intent enemy1 beam 9",
        ] {
            assert_eq!(canonical(line), line);
        }
    }

    #[test]
    fn loose_typing_reads_as_the_clean_line() {
        assert_eq!(canonical("\u{feff} \tBattle a,  b deck=x:2, y   # why"), "battle a b deck=x:2,y");
        assert_eq!(canonical("choose a, @2,“b c”"), "choose a @2 \"b c\"");
        assert_eq!(canonical("status player\u{a0}strength −2"), "status player strength -2");
        assert_eq!(canonical("stage a:2 allies=b:2"), "stage a a allies=b,b");
        assert_eq!(canonical("  # only a comment"), "");
    }

    #[test]
    fn mistakes_are_named() {
        assert_eq!(canonical("paly x"), "there is no command called \"paly\"; did you mean \"play\"?");
        assert_eq!(canonical("set player hp"), "the line ends too early; it goes `set UNIT STAT N`");
        assert_eq!(canonical("end now"), "\"now\" is one word too many for `end`");
        assert_eq!(canonical("tick soon"), "\"soon\" is not a number of seconds, such as 0.5");
    }

    proptest! {
        #[test]
        fn any_text_survives_a_recording(text in "\\PC{1,12}") {
            for command in [Command::Choose(vec![Pick { name: text.clone(), ordinal: 2 }]), Command::Hold(text.clone())] {
                prop_assert_eq!(parse_line(&command.to_string()).unwrap(), Some(command));
            }
        }
    }
}
