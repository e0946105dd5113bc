//! Checks a creature's figures, as in "2000/3", against the unit that its card summons.

use cardwave_battle::authoring::Definition;

use super::draft::Drafter;

/// Only the first such pair counts, and only if one of its halves is right. Any other may be about something else.
pub(super) fn disagreement(drafter: &Drafter<'_>, card: &Definition, text: &str) -> Option<String> {
    let Definition::Unit(unit) = drafter.find("unit", card.id())? else { return None };
    if !matches!(card, Definition::Card(_)) || unit.hp_up_to.is_some() {
        return None;
    }
    let (power, hp) = text.split_whitespace().find_map(pair)?;
    let has_power = unit.stats.values().any(|&stat| stat == power);
    match (has_power, hp == unit.hp) {
        (true, false) => Some(format!("the text says {power}/{hp}, and its unit has {} HP", unit.hp)),
        (false, true) if !unit.stats.is_empty() => {
            Some(format!("the text says {power}/{hp}, and its unit has no stat of {power}"))
        }
        _ => None,
    }
}

/// The two figures of a word such as "2000/3.". With a sign they are a boost, and no creature's own.
fn pair(word: &str) -> Option<(i64, i64)> {
    let (power, hp) = word.trim_end_matches(['.', ',', ':', ';']).split_once('/')?;
    let figure = |text: &str| text.parse().ok().filter(|_| !text.starts_with(['+', '-']));
    figure(power).zip(figure(hp))
}
