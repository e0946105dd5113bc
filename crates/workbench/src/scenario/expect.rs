use cardwave_battle::{Battle, DefinitionKind, Entity, ItemView, Misuse, Side, Value};
use cardwave_runtime::suggest;

use super::command::{OUTCOMES, SWITCH, WAITS, word_for};
use super::shorten::at_difference;
use super::{Command, CommandError, Expectation, Session, describe_value, lookup};

fn same(what: impl ToString, expected: impl ToString, found: impl ToString) -> Result<(), CommandError> {
    let shown = |text: String| if text.is_empty() { "empty".to_owned() } else { text };
    let expected = expected.to_string();
    let found = found.to_string();
    if expected == found {
        return Ok(());
    }
    let [expected, found] = at_difference(&expected, &found);
    Err(CommandError::Unmet { what: what.to_string(), expected: shown(expected), found: shown(found) })
}

/// A log with one space after each comma, as a line may itself hold commas.
fn normalised(log: &str) -> String {
    log.split(',').map(str::trim).collect::<Vec<_>>().join(", ")
}

fn ids<'a>(items: impl Iterator<Item = ItemView<'a>>) -> String {
    Vec::from_iter(items.map(ItemView::id)).join(" ")
}

impl Session {
    pub(super) fn expect(&mut self, expectation: &Expectation) -> Result<(), CommandError> {
        let battle = match expectation {
            Expectation::Refused(command) => return self.expect_refused(command),
            Expectation::Reason(words) if self.reason.contains(words) => return Ok(()),
            Expectation::Reason(words)
                if self.question_fault.as_ref().is_some_and(|it| it.contains(words)) =>
            {
                // It is accounted for, and needs no warning.
                self.question_fault = None;
                return Ok(());
            }
            Expectation::Reason(words) => {
                return same("the reason", format!("one with {words:?} in it"), &self.reason);
            }
            _ => self.battle.as_ref().ok_or(CommandError::NoBattle)?,
        };
        match expectation {
            Expectation::Amount { subject, name, value } => same(
                format!("{subject} {name}"),
                value,
                amount(battle, lookup::subject(battle, subject)?, name)?,
            ),
            Expectation::Zone { place, cards } => {
                same(place, cards.join(" "), lookup::labels(battle, lookup::zone(battle, place)?).join(" "))
            }
            Expectation::Count { place, count } => {
                same(format!("the count of {place}"), count, lookup::zone(battle, place)?.len())
            }
            Expectation::Log(lines) => same("the log", normalised(lines), normalised(&self.log.join(","))),
            Expectation::Waiting(wanted) => {
                same("what the wave waits for", word_for(WAITS, wanted), word_for(WAITS, &battle.awaiting()))
            }
            Expectation::Outcome(wanted) => {
                same("the outcome", word_for(OUTCOMES, wanted), word_for(OUTCOMES, &battle.outcome()))
            }
            Expectation::Winner(unit) => {
                let side = unit.as_ref().map(|unit| lookup::unit(battle, unit)).transpose()?;
                let side = side.and_then(|unit| battle.unit(unit)).map(|unit| unit.side());
                let words = |side| match side {
                    Some(Side::Player) => "the player's side",
                    Some(Side::Enemy) => "the enemy's side",
                    None => "none",
                };
                same("the winner", words(side), words(battle.winner()))
            }
            Expectation::Attached { bearer, cards } => {
                let found = Vec::from_iter(battle.attachments(lookup::unit(battle, bearer)?));
                same(
                    format!("what is attached to {bearer}"),
                    cards.join(" "),
                    lookup::labels(battle, &found).join(" "),
                )
            }
            Expectation::Faults(count) => {
                let what = self.faults.last().map_or(String::new(), |last| format!(" (the last: {last})"));
                same(format!("the number of faults{what}"), count, battle.faults())?;
                // They are accounted for, and no longer fail the scenario.
                self.faults.clear();
                Ok(())
            }
            Expectation::Var { name, value } => {
                same(name, value, describe_value(battle, &battle.variable(name)?))
            }
            Expectation::Turn(turn) => same("the turn", turn, battle.turn()),
            Expectation::Text { card, text } => {
                same(format!("the text of {card}"), text, lookup::text(battle, card)?)
            }
            Expectation::Relics(relics) => same("the list of relics", relics.join(" "), ids(battle.relics())),
            Expectation::Potions(potions) => same("the belt", potions.join(" "), ids(battle.potions())),
            Expectation::Deck(cards) => {
                same("the lasting deck", cards.join(" "), lookup::deck(battle)?.join(" "))
            }
            Expectation::Wares(wares) => {
                same("the list of wares", wares.join(" "), lookup::wares(battle).join(" "))
            }
            Expectation::Fight(encounter) => {
                let campaign = battle.campaign().ok_or(CommandError::NoCampaign)?;
                same(
                    "the fight",
                    encounter.as_deref().unwrap_or("none"),
                    campaign.encounter.unwrap_or("none"),
                )
            }
            Expectation::Intent { unit, intent, damage, hits } => {
                let found = battle.unit(lookup::unit(battle, unit)?).and_then(|unit| unit.intent());
                same(
                    format!("the intent of {unit}"),
                    intent,
                    found.as_ref().map_or("none", |found| if found.is_hidden { "hidden" } else { found.id }),
                )?;
                let shown = found.as_ref().and_then(|found| found.damage).unwrap_or(0);
                same(format!("the damage that {unit} shows"), damage.unwrap_or(shown), shown)?;
                let shown = found.map_or(0, |found| found.hits);
                same(format!("the number of hits that {unit} shows"), hits.unwrap_or(shown), shown)
            }
            Expectation::Living(units) => {
                let living = [Side::Player, Side::Enemy].map(|side| battle.living(side)).concat();
                same("the line of units", units.join(" "), lookup::labels(battle, &living).join(" "))
            }
            Expectation::Options(options) => {
                same("the list of options", options.join(" "), lookup::options(battle)?.join(" "))
            }
            Expectation::Prompt(prompt) => same(
                "the prompt",
                prompt,
                battle.translate(&battle.choice().ok_or(Misuse::NoChoice)?.prompt()),
            ),
            Expectation::Chain(holders) => same(
                "the chain",
                holders.join(" "),
                lookup::labels(battle, &battle.chain().map(|link| link.holder).collect::<Vec<_>>()).join(" "),
            ),
            Expectation::Chooser(unit) => {
                same("the chooser", unit, battle.label(battle.choice().ok_or(Misuse::NoChoice)?.chooser()))
            }
            Expectation::Actions(actions) => {
                same("the list of legal actions", actions.join(" "), lookup::actions(battle).join(" "))
            }
            Expectation::Tag { subject, tag, has } => {
                let entity = lookup::subject(battle, subject)?;
                let found = battle
                    .unit(entity)
                    .map(|unit| unit.has_tag(tag))
                    .or(battle.card(entity).map(|card| card.has_tag(tag)));
                same(
                    format!("the tag {tag} of {subject}"),
                    word_for(SWITCH, has),
                    word_for(SWITCH, &found.unwrap_or(false)),
                )
            }
            Expectation::Sees { viewer, place, cards } => {
                let unit = lookup::unit(battle, viewer)?;
                let seen = lookup::zone(battle, place)?.iter().map(|&card| {
                    if battle.can_see(unit, card) { battle.label(card) } else { "?".to_owned() }
                });
                same(
                    format!("{place} as {viewer} sees it"),
                    cards.join(" "),
                    seen.collect::<Vec<_>>().join(" "),
                )
            }
            Expectation::Delayed(count) => {
                same("the number of delayed triggers", count, battle.inspect().delayed().len())
            }
            Expectation::Refused(_) | Expectation::Reason(_) => Ok(()),
        }
    }

    fn expect_refused(&mut self, command: &Command) -> Result<(), CommandError> {
        // On a copy, so that a command which is not refused leaves this session as it was.
        let mut trial = self.clone();
        let tried = trial.begin(command);
        self.question_fault = trial.take_question_fault();
        let Err(refusal) = tried else {
            return Err(CommandError::NotRefused(command.to_string()));
        };
        if trial.battle.as_ref().map(Battle::save) != self.battle.as_ref().map(Battle::save) {
            return same("the battle after the refusal", "as it was", "changed");
        }
        self.reason = match (&refusal, &self.battle) {
            (CommandError::Refusal(why), Some(battle)) => {
                format!("refused: {}", battle.translate(&why.to_string()))
            }
            _ => refusal.to_string(),
        };
        Ok(())
    }
}

pub(crate) fn amount(battle: &Battle, entity: Entity, name: &str) -> Result<i64, CommandError> {
    let content = battle.content();
    let stat = match battle.unit(entity) {
        Some(unit) => unit.stat(name),
        None => {
            battle.card(entity).and_then(|card| card.stat(name)).or_else(|| battle.item(entity)?.stat(name))
        }
    };
    let own_variable = || match battle.variables(Some(entity)).into_iter().find(|it| it.name == name)?.value {
        Value::Int(value) => Some(value),
        _ => None,
    };
    let stacks = || {
        if !content.ids(DefinitionKind::Status).any(|id| id == name) {
            return None;
        }
        let copies = battle.statuses(entity).filter(|status| status.id() == name);
        Some(copies.fold(0_i64, |total, status| total.saturating_add(status.stacks())))
    };
    stat.or_else(stacks).or_else(own_variable).ok_or_else(|| {
        let fix =
            suggest(name, content.stats().chain(content.ids(DefinitionKind::Status))).unwrap_or_default();
        CommandError::NotThere(format!("there is no stat or status called {name:?}; {fix}"))
    })
}
