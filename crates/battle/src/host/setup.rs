//! Who is in a battle.

use cardwave_runtime::{GraphId, Halt, Name, limits, suggest};

use super::{Carried, Loadout};
use crate::content::{Content, MOST_UNITS};
use crate::definition::{DefinitionKind, split_upgrades};
use crate::rules::lasting::{Kept, Kit};
use crate::state::{Course, Side};
use crate::tables::{DeckEntry, NO_GRAPH, Tables};

/// Something that a battle cannot be set up with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The content has no such name. `mend` suggests what may have been meant.
    #[error("there is no {kind} called {name:?}{}", mend.as_ref().map(|mend| format!("; {mend}")).unwrap_or_default())]
    Unknown { kind: &'static str, name: String, mend: Option<String> },
    /// The card with this id was named with more upgrades than it allows.
    #[error("{0} cannot be upgraded that often")]
    TooUpgraded(String),
    /// The setup has no unit on the enemy's side.
    #[error("a battle needs at least one enemy")]
    NoEnemies,
    /// The starting HP was 0 or less.
    #[error("the player needs at least 1 HP to start a battle, and has none")]
    NoHp,
    /// The battle would have more units, cards and statuses than it can hold.
    #[error(
        "a battle holds at most {} units, cards and statuses, and starts with at most half that",
        limits::ENTITIES
    )]
    TooMany,
    /// A side would start with more than 10,000 units.
    #[error("a side starts with at most {MOST_UNITS} units")]
    TooManyUnits,
    /// The entity is not in the battle, or cannot hold what it was given.
    #[error("that is not in the battle")]
    Gone,
    /// The variable with this name has another type, or is not a turn or battle variable.
    #[error(
        "the variable {0:?} does not hold a value of that type, or each entity has its own; decimals take a point"
    )]
    WrongVariable(String),
    /// The starting HP was more than the max HP that was given with it, even with the player's modifiers.
    #[error("the player cannot start with {hp} HP, since max HP is {max_hp}")]
    HpOverMax { hp: i64, max_hp: i64 },
    /// The max HP was 0 or less.
    #[error("max HP is at least 1")]
    NoMaxHp,
    /// The belt, which holds this many, has no room for a potion that is added by hand.
    #[error("the belt holds {0} potions")]
    BeltIsFull(i64),
    /// A carried variable or stat cannot take its value. `why` says what is wrong.
    #[error("{name:?} cannot be carried in: {why}")]
    NotCarried { name: String, why: String },
    /// A campaign was given units, which are for its encounters to bring, or was staged.
    #[error("a campaign takes no enemies, allies or statuses, and cannot be staged")]
    NotForCampaign,
    /// The battle comes from a save that was made before decks were recorded.
    #[error("this battle's save does not say which cards are the player's deck")]
    DeckUnknown,
}

impl From<Halt> for SetupError {
    fn from(_: Halt) -> Self {
        Self::TooMany
    }
}

impl Tables {
    pub(super) fn find(&self, kind: &'static str, name: &str) -> Result<Name, SetupError> {
        let unknown =
            || SetupError::Unknown { kind, name: name.to_owned(), mend: suggest(name, self.names.all(kind)) };
        self.names.find(kind, name).ok_or_else(unknown)
    }

    pub(super) fn find_graph(&self, kind: DefinitionKind, id: &str) -> Result<GraphId, SetupError> {
        Ok(self.named(kind, self.find(kind.as_str(), id)?))
    }

    /// Finds `strike` or `strike+`.
    pub(super) fn find_card(&self, card: &str) -> Result<(GraphId, i64), SetupError> {
        let (id, upgrades) = split_upgrades(card);
        let graph = self.find_graph(DefinitionKind::Card, id)?;
        if upgrades > self.info(graph).card.max_upgrades {
            Err(SetupError::TooUpgraded(id.to_owned()))
        } else {
            Ok((graph, upgrades))
        }
    }
}

/// The units and cards that battles start with. Names are looked up once, so starting many is cheap.
///
/// ```
/// # use cardwave_battle::{Battle, Content, Setup, Side};
/// # let content = Content::from_bundle(r#"Bundle(format: 1, project: (format: 1), definitions: [
/// #     Card(format: 1, id: "jab", target: Enemy, graph: (
/// #         nodes: {"play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": 4})},
/// #         wires: [("play.out", "hit.in")],
/// #     )),
/// # ])"#)?;
/// let mut setup = Setup::new(&content);
/// setup.add_enemy("dummy")?.add_enemy("dummy")?.add_cards("jab", 10)?.set_hp(40)?;
/// assert!(setup.add_enemy("dumy").is_err());
///
/// let mut battle = Battle::start(&setup, 7)?;
/// battle.run_unwatched();
/// assert_eq!(battle.living(Side::Enemy).len(), 2);
/// assert_eq!(battle.unit(battle.player()).map(|player| player.hp()), Some(40));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    pub(super) content: Content,
    pub(super) encounter: GraphId,
    pub(super) player: GraphId,
    /// Allies and enemies.
    pub(super) sides: [Vec<GraphId>; 2],
    /// Of each side's leader, in place of its own.
    pub(super) decks: [Option<Vec<DeckEntry>>; 2],
    /// What the first cards of the enemy's deck have of their own, in order.
    pub(super) enemy_kept: Vec<Kept>,
    pub(super) hp: Option<i64>,
    pub(super) statuses: Vec<(GraphId, i64)>,
    /// What is carried in, if that is more than HP and plain cards.
    pub(super) kit: Option<Box<Kit>>,
    /// That of a campaign's camp, or of one of its fights.
    pub(super) course: Option<Course>,
}

impl Setup {
    /// The player alone, with the deck of that unit's definition.
    pub fn new(content: &Content) -> Self {
        Self {
            content: content.clone(),
            encounter: NO_GRAPH,
            player: content.tables().player,
            sides: Default::default(),
            decks: Default::default(),
            enemy_kept: Vec::new(),
            hp: None,
            statuses: Vec::new(),
            kit: None,
            course: None,
        }
    }

    /// The units, deck and graph of an `Encounter`.
    pub fn encounter(content: &Content, id: &str) -> Result<Self, SetupError> {
        Ok(Self::of_encounter(content, content.tables().find_graph(DefinitionKind::Encounter, id)?))
    }

    /// A whole `Campaign`. It is played as one battle is: its offers come as Choices, and its fights as turns.
    ///
    /// ```
    /// # use cardwave_battle::{Awaiting, Battle, Content, Setup};
    /// # let content = Content::from_bundle(r#"Bundle(format: 1, project: (format: 1), definitions: [
    /// #     Encounter(format: 1, id: "yard", enemies: ["dummy"]),
    /// #     Campaign(format: 1, id: "drill", graph: (
    /// #         nodes: {"start": (kind: "when_campaign_begins"), "fight": (kind: "fight", set: {"encounter": ["yard"]})},
    /// #         wires: [("start.out", "fight.in")],
    /// #     )),
    /// # ])"#)?;
    /// let mut battle = Battle::start(&Setup::campaign(&content, "drill")?, 7)?;
    /// assert_eq!(battle.run_unwatched(), Awaiting::Input);
    /// assert_eq!(battle.campaign().and_then(|campaign| campaign.encounter), Some("yard"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn campaign(content: &Content, id: &str) -> Result<Self, SetupError> {
        let campaign = content.tables().find_graph(DefinitionKind::Campaign, id)?;
        Ok(Self { encounter: campaign, course: Some(Course::new(campaign)), ..Self::new(content) })
    }

    pub(super) fn of_fight(content: &Content, course: Course, player: GraphId, kit: Kit) -> Self {
        let mut setup =
            Self { course: Some(course), player, ..Self::of_encounter(content, course.encounter) };
        setup.decks[Side::Player as usize] = Some(Vec::new());
        setup.set_kit(kit);
        setup
    }

    fn of_encounter(content: &Content, encounter: GraphId) -> Self {
        let info = content.tables().info(encounter);
        let decks = [&info.deck, &info.enemy_deck].map(|deck| (!deck.is_empty()).then(|| deck.clone()));
        let player = info.player.unwrap_or(content.tables().player);
        Self { encounter, player, sides: info.sides.clone(), decks, ..Self::new(content) }
    }

    /// Gives the player all that a [`Loadout`] has, in place of what an earlier one gave. Former ids will do in it.
    pub fn carry(&mut self, loadout: &Loadout) -> Result<&mut Self, SetupError> {
        let kit = loadout.resolve(&self.content, self.player)?;
        if loadout.deck.is_some() {
            self.clear_deck();
        }
        self.set_kit(kit);
        self.kit.take_if(|_| loadout.is_plain());
        Ok(self)
    }

    /// The kit's cards join the player's deck, which must be empty if there are any.
    fn set_kit(&mut self, kit: Kit) {
        let tables = self.content.tables();
        if let Some(deck) = &mut self.decks[Side::Player as usize] {
            deck.extend(kit.deck.iter().map(|card| tables.deck_entry(card.graph, card.upgrades, 1)));
        }
        self.hp = kit.hp.or(self.hp);
        self.kit = Some(Box::new(kit));
    }

    pub(super) fn is_campaign(&self) -> bool {
        self.course.is_some_and(|course| course.campaign == self.encounter)
    }

    /// Makes the player another unit than the encounter or the rules say, with that unit's HP, deck and graph.
    /// Call it before [`carry`](Self::carry), which checks a loadout against that unit.
    pub fn set_player(&mut self, id: &str) -> Result<&mut Self, SetupError> {
        self.player = self.content.tables().find_graph(DefinitionKind::Unit, id)?;
        Ok(self)
    }

    /// Puts a unit at the end of the enemy's line. A battle needs at least one.
    pub fn add_enemy(&mut self, id: &str) -> Result<&mut Self, SetupError> {
        self.add_unit(Side::Enemy, id)
    }

    /// Puts a unit at the end of the player's line.
    pub fn add_ally(&mut self, id: &str) -> Result<&mut Self, SetupError> {
        self.add_unit(Side::Player, id)
    }

    /// Empties the player's deck, so that it holds only what is added from now on.
    pub fn clear_deck(&mut self) -> &mut Self {
        self.clear_deck_of(Side::Player)
    }

    /// The same for either side's leader.
    pub fn clear_deck_of(&mut self, side: Side) -> &mut Self {
        self.decks[side as usize] = Some(Vec::new());
        match (side, &mut self.kit) {
            (Side::Enemy, _) => self.enemy_kept.clear(),
            (Side::Player, Some(kit)) => kit.deck.clear(),
            (Side::Player, None) => {}
        }
        self
    }

    /// Gives the enemies' leader this deck, whose cards may have variables and stats as a [`Loadout`]'s do.
    pub fn set_enemy_deck(&mut self, cards: &[Carried]) -> Result<&mut Self, SetupError> {
        let pieces = super::loadout::resolve_deck(&self.content, cards)?;
        let tables = self.content.tables();
        let deck = pieces.iter().map(|card| tables.deck_entry(card.graph, card.upgrades, 1));
        self.decks[Side::Enemy as usize] = Some(deck.collect());
        self.enemy_kept = pieces.into_iter().map(|card| card.kept).collect();
        Ok(self)
    }

    /// Adds to the player's deck, which from the first call replaces the unit's own. `strike+` is upgraded.
    pub fn add_cards(&mut self, card: &str, count: usize) -> Result<&mut Self, SetupError> {
        self.add_cards_of(Side::Player, card, count)
    }

    /// The same for either side's leader. Whether a deck is legal is for the game to say.
    pub fn add_cards_of(&mut self, side: Side, card: &str, count: usize) -> Result<&mut Self, SetupError> {
        let (graph, upgrades) = self.content.tables().find_card(card)?;
        let deck = &mut self.decks[side as usize];
        if deck.iter().flatten().fold(count, |size, cards| size.saturating_add(cards.count))
            > limits::ENTITIES / 2
        {
            return Err(SetupError::TooMany);
        }
        deck.get_or_insert_default().push(self.content.tables().deck_entry(graph, upgrades, count));
        Ok(self)
    }

    /// Sets the player's starting HP, raising max HP if need be.
    pub fn set_hp(&mut self, hp: i64) -> Result<&mut Self, SetupError> {
        if hp <= 0 {
            return Err(SetupError::NoHp);
        }
        self.hp = Some(hp);
        Ok(self)
    }

    /// Gives the player a status to start with.
    pub fn add_status(&mut self, id: &str, stacks: i64) -> Result<&mut Self, SetupError> {
        self.statuses.push((self.content.tables().find_graph(DefinitionKind::Status, id)?, stacks));
        Ok(self)
    }

    fn add_unit(&mut self, side: Side, id: &str) -> Result<&mut Self, SetupError> {
        if self.sides[side as usize].len() >= MOST_UNITS {
            return Err(SetupError::TooManyUnits);
        }
        self.sides[side as usize].push(self.content.tables().find_graph(DefinitionKind::Unit, id)?);
        Ok(self)
    }
}
