//! Watches and breakpoint conditions: `hits`, `twice.index`, `player hp`, `count hand`, and `player hp < 20`.

use std::cmp::Ordering;

use cardwave_battle::Battle;

use crate::scenario::{CommandError, Pick, ZoneRef, amount, describe_value, lookup};

/// Longer spellings stand before their prefixes.
const COMPARISONS: [(&str, &[Ordering]); 7] = [
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("==", &[Ordering::Equal]),
    ("=", &[Ordering::Equal]),
    ("<", &[Ordering::Less]),
    (">", &[Ordering::Greater]),
];

/// The value of a watch, as one of the wave's paths sees it.
pub fn evaluate(battle: &Battle, path: usize, watch: &str) -> Result<String, CommandError> {
    if COMPARISONS.iter().any(|(symbol, _)| watch.contains(symbol)) {
        return holds(battle, path, watch).map(|holds| holds.to_string());
    }
    let zone = |name: &str| lookup::zone(battle, &ZoneRef { unit: None, zone: name.to_owned() });
    match *watch.split_whitespace().collect::<Vec<_>>() {
        ["turn"] => Ok(battle.turn().to_string()),
        ["count", name] => Ok(zone(name)?.len().to_string()),
        ["zone", name] => Ok(lookup::labels(battle, zone(name)?).join(" ")),
        [subject, name] => {
            Ok(amount(battle, lookup::subject(battle, &Pick::named(subject))?, name)?.to_string())
        }
        [name] => in_view(battle, path, name)
            .ok_or_else(|| CommandError::NotThere(format!("no variable or pin called {name:?} is in view"))),
        _ => Err(CommandError::Syntax("write a variable, node.pin, `player hp` or `count hand`".to_owned())),
    }
}

fn in_view(battle: &Battle, path: usize, name: &str) -> Option<String> {
    let own = || {
        let innermost = battle.inspect().paths().into_iter().nth(path)?.runs.pop()?;
        let (_, value) = innermost.variables.into_iter().find(|(variable, _)| variable == name)?;
        Some(value)
    };
    let pin = || {
        let mut pins = battle.inspect().pin_values(path).into_iter();
        pins.find(|pin| {
            name.rsplit_once('.').map_or(pin.port == name, |wanted| wanted == (&pin.node, &pin.port))
        })
    };
    let value = own().or_else(|| battle.variable(name).ok()).or_else(|| pin().map(|pin| pin.value));
    value.map(|value| describe_value(battle, &value))
}

/// Whether a condition holds. Its right side is a watch too, or else a plain value.
pub fn holds(battle: &Battle, path: usize, condition: &str) -> Result<bool, CommandError> {
    let split = COMPARISONS.iter().find_map(|(symbol, wanted)| Some((condition.split_once(symbol)?, wanted)));
    let Some(((left, right), wanted)) = split else {
        return evaluate(battle, path, condition)
            .map(|value| !matches!(value.as_str(), "0" | "false" | "none" | ""));
    };
    if COMPARISONS.iter().any(|(symbol, _)| left.contains(symbol) || right.contains(symbol)) {
        return Err(CommandError::Syntax(
            "a condition has one comparison, as in `player hp < 20`".to_owned(),
        ));
    }
    let left = evaluate(battle, path, left)?;
    let right = evaluate(battle, path, right).unwrap_or_else(|_| right.trim().trim_matches('"').to_owned());
    let order = match (left.parse::<f64>(), right.parse::<f64>()) {
        (Ok(left), Ok(right)) => left.total_cmp(&right),
        _ => left.cmp(&right),
    };
    Ok(wanted.contains(&order))
}
