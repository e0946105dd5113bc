//! How a battle stands.

use std::collections::BTreeMap;

use super::{Awaiting, Cost, EntityId, Look, Negation, Outcome, Side, Target};

/// By name. A viewer gets only those that last, since any other may hold a secret.
pub type Variables = BTreeMap<String, serde_json::Value>;

shapes! {
    /// The battle as one viewer may see it. Figures have their modifiers applied.
    pub struct State {
        /// From 1, and 0 in a campaign's camp.
        pub turn: i64,
        /// The unit whose turn it is.
        pub active: EntityId,
        pub player: EntityId,
        pub outcome: Option<Outcome>,
        pub winner: Option<Side>,
        /// Of the player's side, and of the enemy's.
        pub leaders: Vec<EntityId>,
        pub awaiting: Awaiting,
        /// On the timer or gate that the wave is at.
        pub seconds_left: Option<f64>,
        /// The gate that the wave is at.
        pub gate: Option<String>,
        pub held_gates: Vec<String>,
        /// The living units as they stand, the player's side first.
        pub line: Vec<EntityId>,
        /// Every unit that has been in the battle, in order of arrival.
        pub units: Vec<Unit>,
        pub choice: Option<OpenChoice>,
        /// First link first.
        pub chain: Vec<Link>,
        pub campaign: Option<Campaign>,
        pub variables: Variables,
        pub relics: Vec<Item>,
        pub potions: Vec<Item>,
        /// How many potions the belt holds.
        pub belt: i64,
        /// All that is for sale. The Choice has those that the player can buy.
        pub wares: Vec<Offer>,
        /// The tag of the language that names and texts are in.
        pub language: String,
    }

    /// Where a campaign stands.
    pub struct Campaign {
        pub id: String,
        pub name: String,
        /// How many have begun.
        pub fights: u32,
        /// The one that is being fought. There is none in camp.
        pub encounter: Option<String>,
    }

    /// A player, an ally or an enemy.
    pub struct Unit {
        pub entity: EntityId,
        pub id: String,
        pub name: String,
        /// The path of its picture from the bundle's folder, or empty.
        pub art: String,
        pub text: String,
        pub side: Side,
        pub is_alive: bool,
        pub hp: i64,
        pub max_hp: i64,
        pub block: i64,
        pub energy: i64,
        pub max_energy: i64,
        pub stats: BTreeMap<String, i64>,
        pub tags: Vec<String>,
        /// Those that it has been given during the battle.
        pub gained_tags: Vec<String>,
        /// The card that it stands for.
        pub card: Option<EntityId>,
        pub controller: EntityId,
        pub owner: EntityId,
        /// Whether it sits out.
        pub is_away: bool,
        pub is_suppressed: bool,
        pub attachments: Vec<EntityId>,
        pub intent: Option<Intent>,
        pub fields: BTreeMap<String, String>,
        pub variables: Variables,
        pub statuses: Vec<Status>,
        pub abilities: Vec<Ability>,
        /// Top card first. A hidden card is null.
        pub zones: BTreeMap<String, Vec<Option<Card>>>,
    }

    /// What a unit will do next.
    pub struct Intent {
        pub id: String,
        pub name: String,
        pub text: String,
        pub look: Look,
        /// Of each hit.
        pub damage: Option<i64>,
        pub hits: i64,
        pub target: EntityId,
        /// If so, the other fields say nothing.
        pub is_hidden: bool,
    }

    /// One copy of a card. One that is in no battle, or whose place is a secret, has the entity 0.
    pub struct Card {
        pub entity: EntityId,
        pub id: String,
        pub name: String,
        pub art: String,
        pub upgrades: i64,
        pub cost: Cost,
        pub printed_cost: Cost,
        pub target: Target,
        pub text: String,
        /// The text again, in parts to colour.
        pub parts: Vec<TextPart>,
        pub keywords: Vec<Keyword>,
        /// Its figures by name, whether or not the text shows them.
        pub numbers: BTreeMap<String, i64>,
        pub tags: Vec<String>,
        pub stats: BTreeMap<String, i64>,
        pub is_revealed: bool,
        pub is_face_down: bool,
        pub controller: EntityId,
        pub owner: EntityId,
        /// What it is attached to.
        pub bearer: Option<EntityId>,
        /// Why a card in the viewer's hand cannot be played.
        pub refusal: Option<String>,
        /// The same as a word that never changes, such as `not_enough_energy`.
        pub refusal_code: Option<String>,
        /// Its place in the setup's deck, from 0.
        pub deck_entry: Option<u32>,
        pub fields: BTreeMap<String, String>,
        pub variables: Variables,
        pub statuses: Vec<Status>,
        pub abilities: Vec<Ability>,
    }

    /// Some words of a card's text, or one figure in it.
    pub struct TextPart {
        pub text: String,
        pub number: Option<Figure>,
        /// What the words name, such as `status:weak` or `keyword:exhaust`.
        pub link: Option<String>,
    }

    /// A keyword or a status that a text names, or that is among a card's tags.
    pub struct Keyword {
        pub id: String,
        pub is_status: bool,
        pub name: String,
        /// What it means.
        pub text: String,
    }

    /// One of a card's numbers.
    pub struct Figure {
        pub name: String,
        /// What playing the card now would use.
        pub value: i64,
        /// What it is with no modifier.
        pub printed: i64,
    }

    /// A status on a unit or card.
    pub struct Status {
        pub entity: EntityId,
        pub id: String,
        pub name: String,
        pub art: String,
        pub tags: Vec<String>,
        pub stacks: i64,
        pub is_debuff: bool,
        pub is_granted: bool,
        pub text: String,
        pub keywords: Vec<Keyword>,
        pub fields: BTreeMap<String, String>,
        pub variables: Variables,
    }

    /// A relic or a potion.
    pub struct Item {
        pub entity: EntityId,
        pub id: String,
        pub name: String,
        pub art: String,
        pub text: String,
        pub keywords: Vec<Keyword>,
        pub is_potion: bool,
        pub target: Target,
        /// The figure on a relic's icon.
        pub counter: Option<i64>,
        pub tags: Vec<String>,
        pub stats: BTreeMap<String, i64>,
        pub fields: BTreeMap<String, String>,
        pub variables: Variables,
    }

    /// Something that a player can activate.
    pub struct Ability {
        /// What scenarios call it.
        pub name: String,
        /// What players are shown.
        pub title: String,
        pub speed: i64,
    }

    /// A question to one player. The other side gets no options and no counts.
    pub struct OpenChoice {
        pub chooser: EntityId,
        pub prompt: String,
        pub fewest: Option<u32>,
        pub most: Option<u32>,
        pub can_skip: bool,
        /// Whether it is a chance to respond, so that skipping is a pass.
        pub is_response: bool,
        pub options: Option<Vec<Offer>>,
    }

    /// An option of a Choice, or something that is for sale.
    pub struct Offer {
        /// What scenarios call it.
        pub label: String,
        /// What players are shown.
        pub name: String,
        pub entity: Option<EntityId>,
        /// For a card, or the name of one.
        pub card: Option<Card>,
        pub item: Option<Item>,
        pub price: Option<i64>,
    }

    /// One link of the chain.
    pub struct Link {
        /// 0, with no ability, title or speed, while a hidden card is used secretly.
        pub holder: EntityId,
        pub ability: String,
        /// What players are shown.
        pub title: String,
        pub speed: i64,
        pub player: EntityId,
        /// Those that its player has picked, as players are shown them.
        pub modes: Vec<String>,
        /// A hidden one is 0.
        pub targets: Vec<EntityId>,
        pub is_resolving: bool,
        pub negated: Option<Negation>,
    }

    /// Whatever an entity is.
    #[serde(untagged)]
    pub enum Thing {
        Unit(Box<Unit>),
        Card(Box<Card>),
        Status(Box<Status>),
        Item(Box<Item>),
    }
}
