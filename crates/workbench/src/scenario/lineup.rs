//! Who is in a battle, by name.

use cardwave_battle::{Carried, Content, DefinitionKind, Loadout, Setup, SetupError, Side};

/// Names with counts, as in `strike:5,defend`.
pub type Roster = Vec<(String, i64)>;

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Lineup {
    pub enemies: Vec<String>,
    pub allies: Vec<String>,
    /// The unit that the player is.
    pub player: Option<String>,
    pub encounter: Option<String>,
    /// A whole campaign, in place of one battle.
    pub campaign: Option<String>,
    pub deck: Option<Roster>,
    /// That of the enemies' leader.
    pub enemy_deck: Option<Roster>,
    pub hp: Option<i64>,
    pub max_hp: Option<i64>,
    pub statuses: Roster,
    /// The player has just picked these up.
    pub relics: Vec<String>,
    pub potions: Vec<String>,
    pub seed: u64,
}

impl Lineup {
    pub fn setup(&self, content: &Content) -> Result<Setup, SetupError> {
        self.setup_carrying(content, Loadout::default())
    }

    /// The lineup's relics and potions join those that are carried in. All else that it gives takes their place.
    pub fn setup_carrying(&self, content: &Content, mut loadout: Loadout) -> Result<Setup, SetupError> {
        let mut setup = self.bare_setup(content)?;
        if let Some(id) = &self.player {
            setup.set_player(id)?;
        }
        loadout.max_hp = self.max_hp.or(loadout.max_hp);
        loadout.potions.extend(self.potions.iter().map(|id| Carried::new(id)));
        for id in &self.relics {
            let mut relic = Carried::new(id);
            relic.is_new = true;
            loadout.relics.push(relic);
        }
        setup.carry(&loadout)?;
        for enemy in &self.enemies {
            setup.add_enemy(enemy)?;
        }
        for ally in &self.allies {
            setup.add_ally(ally)?;
        }
        for (status, stacks) in &self.statuses {
            setup.add_status(status, *stacks)?;
        }
        if let Some(hp) = self.hp {
            setup.set_hp(hp)?;
        }
        for (side, deck) in [(Side::Player, &self.deck), (Side::Enemy, &self.enemy_deck)] {
            let Some(deck) = deck else { continue };
            setup.clear_deck_of(side);
            for (card, count) in deck {
                setup.add_cards_of(side, card, usize::try_from(*count).map_err(|_| SetupError::TooMany)?)?;
            }
        }
        Ok(setup)
    }

    fn bare_setup(&self, content: &Content) -> Result<Setup, SetupError> {
        match (&self.campaign, &self.encounter) {
            (Some(_), Some(_)) => Err(SetupError::NotForCampaign),
            (Some(id), None) => Setup::campaign(content, id),
            (None, Some(id)) => Setup::encounter(content, id),
            (None, None) => match content.ids(DefinitionKind::Encounter).collect::<Vec<_>>()[..] {
                [only] if self.enemies.is_empty() => Setup::encounter(content, only),
                _ => Ok(Setup::new(content)),
            },
        }
    }
}
