//! What the battle's checks and tools ask of a node, beyond the runtime's [`Meaning`](cardwave_runtime::Meaning).

/// A run that begins when its card is played.
pub const ON_PLAY: &str = "on_play";
/// A run that begins when the player activates the ability that it leads to.
pub const ON_ACTIVATE: &str = "on_activate";
/// A run that begins once the battle is decided.
pub const ON_BATTLE_END: &str = "on_battle_end";
/// A run that begins at a boundary of the turn, and is about no card.
pub const ON_PHASE: &str = "on_phase";
/// A run in which a unit picks its intent.
pub const ON_PLAN: &str = "on_plan";
/// A run in which a unit makes the move in its setting `move`.
pub const ON_MOVE: &str = "on_move";
/// It hears of a card that has arrived in its `zone`.
pub const ON_ARRIVAL: &str = "on_arrival";
/// It hears of a unit that has been summoned.
pub(crate) const ON_SUMMONED: &str = "on_summoned";
/// It hears of a card that has left its `zone`.
pub const ON_DEPARTURE: &str = "on_departure";

/// It puts its `operation` on a chain, once its `cost` is paid.
pub const ABILITY: &str = "ability";
/// It is one part of an ability's cost.
pub const COST: &str = "cost";
/// It gives its `units` the intent `move`.
pub const SETS_INTENT: &str = "sets_intent";
/// It can change a card's upgrades, and so its numbers.
pub const UPGRADES_CARDS: &str = "upgrades_cards";
/// It summons a unit, which can stand for the card in its input `stands_for`.
pub(crate) const SUMMONS: &str = "summons";
/// It can run any card's graph.
pub const PLAYS_CARDS: &str = "plays_cards";
/// It takes cards from the zone `from`.
pub const DRAWS: &str = "draws";
/// It moves cards to a hand. That is a search if they come from a deck.
pub const MOVES_TO_HAND: &str = "moves_to_hand";
/// The tags, events and categories that are typed into it exist from then on.
pub const GIVES_NAMES: &str = "gives_names";

/// Its output `card` is the one that the run is about.
pub const READS_CONTEXT: &str = "reads_context";
/// It tells of the event that began the run.
pub const READS_EVENT: &str = "reads_event";
/// It gives the card's number that is in its setting `name`.
pub const READS_NUMBER: &str = "reads_number";
/// It reads stats or stacks, which paying a cost can change.
pub const READS_AMOUNTS: &str = "reads_amounts";
/// It gives the cards of a deck.
pub const LISTS_DECK: &str = "lists_deck";
/// Its output `cards` is those of a `zone`.
pub const LISTS_ZONE: &str = "lists_zone";
/// Its output `units` is a side.
pub const LISTS_UNITS: &str = "lists_units";
/// As a cost, it spends its `amount` of a `stat`.
pub const SPENDS_STAT: &str = "spends_stat";
/// As a cost, it spends its `amount` of stacks of a `status`.
pub const SPENDS_STACKS: &str = "spends_stacks";
/// As a cost, it moves cards to the zone `to`.
pub const PAYS_BY_MOVING: &str = "pays_by_moving";
/// As a cost, it gives or takes a `tag`.
pub const PAYS_BY_TAGGING: &str = "pays_by_tagging";
/// As a cost, it reveals cards.
pub const PAYS_BY_SHOWING: &str = "pays_by_showing";
/// Its `targets`, if unwired, are the run's target.
pub const REACHES_TARGET: &str = "reaches_target";

/// It keeps an intent from the player.
pub const HIDES_INTENTS: &str = "hides_intents";
/// It hides cards where they lie.
pub const CONCEALS: &str = "conceals";
/// It can switch other graphs off.
pub const SUPPRESSES: &str = "suppresses";
/// It sends the action that is being replaced elsewhere.
pub const REDIRECTS: &str = "redirects";
/// It can make actions pass over a unit or card.
pub const PROTECTS: &str = "protects";
/// It stands among the costs, and picks targets.
pub(crate) const AIMS: &str = "aims";
/// It stands first among the costs, and picks modes. Each port that ends in a number belongs to that mode.
pub const PICKS_MODES: &str = "picks_modes";
/// It can have Damage wait.
pub(crate) const HOLDS_BLOWS: &str = "holds_blows";
/// It can make any Damage unstoppable.
pub(crate) const FORBIDS_PREVENTING: &str = "forbids_preventing";
/// It needs Damage to do more than land.
pub(crate) const FOLLOWS_BLOWS: &str = "follows_blows";
/// A run that begins before an action, which it may replace.
pub(crate) const REPLACES: &str = "replaces";
/// Its output `link` is the place of the link that has just been activated.
pub const ON_ACTIVATION: &str = "on_activation";
/// It spends the battle variable in its setting `currency`.
pub const SPENDS_CURRENCY: &str = "spends_currency";
/// A run that begins when its potion is used.
pub const ON_USE: &str = "on_use";
/// An entry that runs once, as its relic is picked up or its campaign begins.
pub const ON_BEGINNING: &str = "on_beginning";
/// Its result is its inputs, one after another.
pub const JOINS_TEXT: &str = "joins_text";
