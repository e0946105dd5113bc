//! The options that the lab's commands share.

use anyhow::ensure;
use cardwave_battle::Search;
use cardwave_workbench::lab;
use cardwave_workbench::scenario::{Lineup, parse_roster, parse_units};

#[derive(clap::Args)]
pub struct LineupArgs {
    /// The player's cards, as in strike:5,defend:4,crack+. The player's own deck, if left out.
    #[arg(long, value_name = "CARDS")]
    deck: Option<String>,
    /// The cards of the enemies' leader, in the same form.
    #[arg(long, value_name = "CARDS")]
    enemy_deck: Option<String>,
    /// The enemies, as in pylon,pylon or pylon:2.
    #[arg(long, value_name = "UNITS")]
    enemies: Option<String>,
    /// The unit that the player is.
    #[arg(long, value_name = "UNIT")]
    player: Option<String>,
    /// Units beside the player.
    #[arg(long, value_name = "UNITS")]
    allies: Option<String>,
    /// A ready-made battle of the project.
    #[arg(long, value_name = "ID")]
    encounter: Option<String>,
    /// Play whole campaigns.
    #[arg(long, value_name = "ID", conflicts_with_all = ["encounter", "enemies", "allies", "enemy_deck", "statuses"])]
    campaign: Option<String>,
    /// Relics that the player has just picked up.
    #[arg(long, value_name = "IDS")]
    relics: Option<String>,
    /// Potions on the player's belt.
    #[arg(long, value_name = "IDS")]
    potions: Option<String>,
    /// The player's max HP, before relics.
    #[arg(long)]
    max_hp: Option<i64>,
    /// The player's starting HP.
    #[arg(long)]
    hp: Option<i64>,
    /// The player's starting statuses, as in strength:2,ward.
    #[arg(long, alias = "status")]
    statuses: Option<String>,
}

impl LineupArgs {
    pub fn lineup(&self, seed: u64) -> anyhow::Result<Lineup> {
        self.with_deck(self.deck.as_ref(), seed)
    }

    pub fn with_deck(&self, deck: Option<&String>, seed: u64) -> anyhow::Result<Lineup> {
        let roster = |list: &Option<String>| list.as_deref().map(parse_roster).transpose();
        let units = |list: &Option<String>| parse_units(list.as_deref().unwrap_or_default());
        let deck = roster(&deck.cloned())?;
        let enemy_deck = roster(&self.enemy_deck)?;
        ensure!(
            deck.iter().chain(&enemy_deck).flatten().all(|(_, count)| *count >= 0),
            "a card's count cannot be below 0"
        );
        Ok(Lineup {
            enemies: units(&self.enemies)?,
            allies: units(&self.allies)?,
            player: self.player.clone(),
            encounter: self.encounter.clone(),
            deck,
            enemy_deck,
            campaign: self.campaign.clone(),
            relics: units(&self.relics)?,
            potions: units(&self.potions)?,
            max_hp: self.max_hp,
            hp: self.hp,
            statuses: roster(&self.statuses)?.unwrap_or_default(),
            seed,
        })
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Bot {
    /// Any playable card at any legal target, until none is playable.
    Random,
    /// Whatever stands best a turn later. It cannot see hidden cards or future rolls, but knows those already made.
    Greedy,
    /// The best of many playouts, which know only what its seat does. It is the strongest, and the slowest.
    Search,
}

impl From<Bot> for lab::Bot {
    fn from(bot: Bot) -> Self {
        match bot {
            Bot::Random => Self::Random,
            Bot::Greedy => Self::Greedy,
            Bot::Search => Self::Search,
        }
    }
}

#[derive(clap::Args)]
pub struct BotArgs {
    /// Who plays the other side of a duel.
    #[arg(long, value_enum, value_name = "BOT", default_value_t = Bot::Random)]
    enemy_bot: Bot,
    /// The moves that the search bot plays out for each decision.
    #[arg(long, value_name = "MOVES", default_value_t = Search::BUDGET, value_parser = clap::value_parser!(u64).range(1..))]
    budget: u64,
}

impl BotArgs {
    pub fn with_player(&self, player: Bot) -> lab::Bots {
        lab::Bots { player: player.into(), enemy: self.enemy_bot.into(), budget: self.budget }
    }
}
