//! A setup as JSON.

use cardwave_battle::{Battle, Carried, Content, Literal, Loadout, Setup};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A setup that no battle can be started with.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    #[error(transparent)]
    Language(#[from] cardwave_battle::UnknownLanguage),
    /// It is not JSON of the right shape.
    #[error(transparent)]
    Shape(#[from] serde_json::Error),
    /// It does not fit the content.
    #[error(transparent)]
    Content(#[from] cardwave_battle::SetupError),
}

/// Godot and others write every number as a decimal, so `40.0` is read as 40.
pub(crate) fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, SetupError> {
    let mut tree = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    make_whole(&mut tree);
    Ok(serde_json::from_value(tree)?)
}

fn make_whole(tree: &mut Value) {
    /// Up to here, a decimal holds every whole number exactly.
    const EXACT: f64 = (1_u64 << 53) as f64;
    match tree {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() <= EXACT) {
                *tree = Value::from(whole as i64);
            }
        }
        _ => {}
    }
}

// It has every field of a `Loadout`. Serde cannot flatten that in and still refuse unknown fields.
/// Who is in a battle, and what the player brings. Each field may be left out.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Setup"))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Lineup {
    /// Whether the battle keeps its inputs, for a recording.
    pub(crate) record: bool,
    campaign: Option<String>,
    encounter: Option<String>,
    player: Option<String>,
    enemies: Vec<String>,
    allies: Vec<String>,
    #[cfg_attr(test, schemars(with = "Option<Vec<crate::generated::Entry>>"))]
    enemy_deck: Option<Vec<Carried>>,
    statuses: Vec<(String, i64)>,
    hp: Option<i64>,
    max_hp: Option<i64>,
    #[cfg_attr(test, schemars(with = "crate::shapes::Variables"))]
    variables: IndexMap<String, Literal>,
    #[cfg_attr(test, schemars(with = "std::collections::BTreeMap<String, i64>"))]
    stats: IndexMap<String, i64>,
    #[cfg_attr(test, schemars(with = "Option<Vec<crate::generated::Entry>>"))]
    deck: Option<Vec<Carried>>,
    #[cfg_attr(test, schemars(with = "Vec<crate::generated::Entry>"))]
    relics: Vec<Carried>,
    #[cfg_attr(test, schemars(with = "Vec<crate::generated::Entry>"))]
    potions: Vec<Carried>,
}

impl Lineup {
    pub(crate) fn start(self, content: &Content, seed: u64) -> Result<Battle, SetupError> {
        let mut setup = match (&self.campaign, &self.encounter) {
            (Some(_), Some(_)) => return Err(cardwave_battle::SetupError::NotForCampaign.into()),
            (Some(id), None) => Setup::campaign(content, id)?,
            (None, Some(id)) => Setup::encounter(content, id)?,
            (None, None) => Setup::new(content),
        };
        if let Some(id) = &self.player {
            setup.set_player(id)?;
        }
        for id in &self.enemies {
            setup.add_enemy(id)?;
        }
        for id in &self.allies {
            setup.add_ally(id)?;
        }
        for (id, stacks) in &self.statuses {
            setup.add_status(id, *stacks)?;
        }
        if let Some(deck) = &self.enemy_deck {
            setup.set_enemy_deck(deck)?;
        }
        Ok(Battle::start(setup.carry(&self.into_loadout())?, seed)?)
    }

    fn into_loadout(self) -> Loadout {
        let mut loadout = Loadout::default();
        loadout.hp = self.hp;
        loadout.max_hp = self.max_hp;
        loadout.variables = self.variables;
        loadout.stats = self.stats;
        loadout.deck = self.deck;
        loadout.relics = self.relics;
        loadout.potions = self.potions;
        loadout
    }
}
