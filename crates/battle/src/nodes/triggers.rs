//! The nodes at which a reaction begins.

use cardwave_runtime::{AsWord, Channel, Entity, Field, Name, NodeDecl, Reach, Timing, Trigger, Type};

use super::hearing::{About, Filter, Hearing, Whose, always, hear, matching, of_kind, tagged};
use super::{Build, EVENT, MOVE, Node, STATUS_NAME, TAG, ZONE, marks};
use crate::definition::{DefinitionKind, Ruling};
use crate::rules::Input;
use crate::rules::statuses::Polarity;
use crate::state::signal::Signal;
use crate::state::{Phase, args};
use crate::tables::NO_GRAPH;
use crate::tables::names::{CARD, DECK, FIELD, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![
        on_play(),
        on_phase(),
        card_play(
            Signal::CardPlayed,
            "on_card_played",
            "On Card Played",
            "A card has been paid for, and its own graph is about to run.",
        ),
        card_play(
            Signal::CardFinished,
            "on_card_finished",
            "On Card Finished",
            "A card's play is over, and it is about to leave `resolving`.",
        ),
        on_drawn(),
        zone_change(
            Signal::ZoneEntered,
            "on_zone_entered",
            "On Zone Entered",
            "A card has arrived in a zone: discarded, removed, returned…",
            "from",
        ),
        zone_change(Signal::ZoneLeft, "on_zone_left", "On Zone Left", "A card has left a zone.", "to"),
        zone_event(
            Signal::ZoneEmptied,
            "on_zone_emptied",
            "On Zone Emptied",
            "The last card has left a zone.",
        ),
        on_out_of_cards(),
        zone_event(Signal::Shuffled, "on_shuffled", "On Shuffled", "A zone has been shuffled."),
        on_attacked(),
        on_hp_lost(),
        on_damage_dealt(),
        gain(Signal::Healed, "on_healed", "On Healed", "A unit has got HP back."),
        gain(Signal::BlockGained, "on_block_gained", "On Block Gained", "A unit has gained block."),
        on_died(),
        on_left(),
        on_side_changed(),
        on_tag_changed(),
        on_summoned(),
        on_arrival(),
        on_potion_used(),
        on_status_applied(),
        on_status_removed(),
        on_event(),
        on_targeted(),
        on_ability(),
        on_ability_finished(),
        on_battle_end(),
        on_plan(),
        on_move(),
    ]
}

/// Finishes a trigger whose run is a reaction.
fn reaction(decl: NodeDecl, signal: Signal, about: About, filter: fn(&mut Build<'_>) -> Filter) -> Node {
    timed(decl.hearing(Whose::Own)).compiled(move |node| {
        let filter = filter(node);
        let filter = filter.and(is_conscious(node, Some(signal))).and(keeps_its_farewell(node, signal));
        let survives = match signal {
            Signal::Died | Signal::UnitLeft if node.content().follows(Ruling::DeathsSeenTogether) => {
                Input::constant(true)
            }
            _ => is_own_departure(signal),
        };
        react(node, signal.channel(), about, filter, survives);
    })
}

/// Holds unless the listener's unit is at 0 HP, in a project where the dying hear nothing.
fn is_conscious(node: &Build<'_>, signal: Option<Signal>) -> Filter {
    use Signal::{Attacked, DamageDealt, Died, HpLost, UnitLeft};
    if !node.content().follows(Ruling::DyingAreDeaf) || matches!(signal, Some(Died | UnitLeft)) {
        return always();
    }
    let is_blow = matches!(signal, Some(Attacked | HpLost | DamageDealt));
    Filter::when(move |eval| {
        let own = eval.field(Field::Source);
        !eval.world().is_down(own) || (is_blow && own == eval.field(args::UNIT))
    })
}

/// Holds unless a card hears of its own going, and was switched off along with its unit until then.
fn keeps_its_farewell(node: &Build<'_>, signal: Signal) -> Filter {
    let zone_left = match signal {
        _ if !node.content().suppresses || node.content().info(node.graph()).kind != DefinitionKind::Card => {
            return always();
        }
        Signal::Died | Signal::UnitLeft => None,
        Signal::ZoneLeft => Some(args::ZoneChange::ZONE),
        Signal::ZoneEntered => Some(args::ZoneChange::OTHER_ZONE),
        _ => return always(),
    };
    Filter::when(move |eval| {
        let state = eval.world();
        let card = eval.field(Field::Host);
        let is_going = match zone_left {
            Some(zone) => card == eval.field(Field::Card) && FIELD == eval.field(zone),
            None => state.entity(card).zone == FIELD || state.card_of(eval.field(args::UNIT)) == card,
        };
        !is_going || !state.went_suppressed(card)
    })
}

/// Whether an event is the listener's own going, which it still hears.
fn is_own_departure(signal: Signal) -> Input<bool> {
    let is = |a: Field, b: Field| Input::computed(move |eval| eval.field::<Entity>(a) == eval.field(b));
    match signal {
        Signal::Died | Signal::UnitLeft | Signal::StatusRemoved => is(args::UNIT, Field::Source),
        Signal::ZoneLeft => is(Field::Card, Field::Host),
        _ => Input::constant(false),
    }
}

fn timed(decl: NodeDecl) -> NodeDecl {
    decl.options::<Timing>(
        "timing",
        "`immediate` runs right after the action; `queued` after the whole card or move.",
    )
}

fn react(
    node: &mut Build<'_>,
    channel: Channel,
    about: About,
    filter: Filter,
    is_own_departure: Input<bool>,
) {
    let mut trigger = hear(node, channel, about, filter);
    trigger.timing = node.option("timing");
    trigger.outlives_host = Input::computed(move |eval| {
        eval.get(&is_own_departure) || args::is_set_off(eval.field(args::TICKET))
    });
    trigger.outlives_battle = node.content().follows(Ruling::LastTriggersFire);
    // A reshuffle is part of the draw, so the rules' own goes on after the step limit has stopped all effects.
    let graph = node.graph();
    let tables = &mut node.content_mut().tables;
    trigger.essential =
        channel == Signal::OutOfCards.channel() && [tables.rules, tables.extended_rules].contains(&graph);
    if trigger.essential
        && graph == tables.rules
        && trigger.topic.is_none_or(|zone| Name::from_word(zone) == DECK)
    {
        tables.refilling_rules = NO_GRAPH;
    }
    node.listen(trigger);
}

fn on_play() -> Node {
    NodeDecl::entry("on_play", "On Play", "This card is played.")
        .marked(marks::ON_PLAY)
        .synonyms(&["start", "cast", "use"])
        .only_in(&["card"])
        .context("source", Field::Source, UNIT, "Who played it.")
        .context("target", Field::Target, UNIT, "The unit picked, if the card has a target.")
        .context("card", Field::Card, CARD, "This copy of the card.")
        .context("energy", args::CardPlay::ENERGY, Type::Int, "The energy spent: the X of an X cost.")
        .context("is_replay", args::CardPlay::IS_REPLAY, Type::Bool, "Whether this is a replay.")
        .advanced()
        .compiled(|node| node.listen(Trigger::new(Signal::Play.channel(), Reach::Called)))
}

fn on_phase() -> Node {
    let decl =
        NodeDecl::entry("on_phase", "On Phase", "The battle, a turn or the enemy phase starts or ends.")
            .marked(marks::ON_PHASE)
            .synonyms(&["turn start", "turn end", "battle start", "round", "each turn"])
            .options::<Phase>("phase", "Which boundary. `player_turn_start` is before the draw.")
            .unit("Whose turn it is.")
            .hearing(Whose::Anyone);
    timed(decl).compiled(|node| {
        let filter = is_conscious(node, None);
        react(node, node.option::<Phase>("phase").channel(), About::Unit, filter, Input::constant(false))
    })
}

fn card_play(signal: Signal, id: &'static str, title: &'static str, help: &'static str) -> Node {
    let decl = NodeDecl::entry(id, title, help)
        .tag_filter()
        .setting("replays", Type::Bool, "Whether a replay counts too.")
        .advanced()
        .unit("Who played it.")
        .context("card", Field::Card, CARD, "The card.")
        .context("target", Field::Target, UNIT, "Its target, if any.")
        .context("energy", args::CardPlay::ENERGY, Type::Int, "The energy spent on it.")
        .advanced();
    reaction(decl, signal, About::Card, |node| {
        let counts =
            if node.setting("replays") { always() } else { Filter::slot(args::CardPlay::IS_REPLAY, false) };
        counts.and(tagged(node))
    })
}

fn with_card(decl: NodeDecl) -> NodeDecl {
    decl.tag_filter().unit("The card's owner.").context("card", Field::Card, CARD, "The card.")
}

fn on_drawn() -> Node {
    reaction(
        with_card(NodeDecl::entry("on_drawn", "On Drawn", "A card has been drawn into a hand.")),
        Signal::Drawn,
        About::Card,
        tagged,
    )
}

fn in_zone(decl: NodeDecl) -> NodeDecl {
    decl.setting("zone", ZONE, "Which zone.").unwired("any")
}

fn zone_change(
    signal: Signal,
    id: &'static str,
    title: &'static str,
    help: &'static str,
    other: &'static str,
) -> Node {
    let mark = if matches!(signal, Signal::ZoneLeft) { marks::ON_DEPARTURE } else { marks::ON_ARRIVAL };
    let decl = with_card(in_zone(NodeDecl::entry(id, title, help)))
        .marked(mark)
        .synonyms(&["discarded", "exhausted", "removed", "moved"])
        .context(
            other,
            args::ZoneChange::OTHER_ZONE,
            ZONE,
            "The zone at the other end of the move; none for a card that is made or destroyed.",
        );
    reaction(decl, signal, About::Card, |node| {
        matching(node, "zone", args::ZoneChange::ZONE).and(tagged(node))
    })
}

fn zone_event(signal: Signal, id: &'static str, title: &'static str, help: &'static str) -> Node {
    let decl =
        in_zone(NodeDecl::entry(id, title, help)).synonyms(&["reshuffle", "deck"]).unit("Whose zone it is.");
    match signal {
        Signal::Shuffled => {
            reaction(decl, signal, About::Unit, |node| matching(node, "zone", args::Shuffle::ZONE))
        }
        _ => reaction(decl, signal, About::Unit, |node| matching(node, "zone", args::ZoneChange::ZONE)),
    }
}

fn on_out_of_cards() -> Node {
    let decl = in_zone(NodeDecl::entry(
        "on_out_of_cards",
        "On Out of Cards",
        "A draw found a zone empty. It waits for this run, then tries again.",
    ))
    .synonyms(&["reshuffle", "deck"])
    .unit("Whose zone it is.")
    .context("taken", args::OutOfCards::TAKEN, Type::Int, "The cards that the draw has taken so far.")
    .advanced();
    reaction(decl, Signal::OutOfCards, About::Unit, |node| matching(node, "zone", args::OutOfCards::ZONE))
}

fn with_hit(decl: NodeDecl, unit: &'static str, other: &'static str, help: &'static str) -> NodeDecl {
    decl.unit(unit)
        .context(other, Field::Target, UNIT, help)
        .context("hp_lost", args::Hit::LOST, Type::Int, "The HP that it cost.")
        .context("amount", args::Hit::AMOUNT, Type::Int, "The damage before block.")
        .advanced()
        .context("card", Field::Card, CARD, "The card that did it, if any.")
        .advanced()
}

fn on_attacked() -> Node {
    let decl = NodeDecl::entry(
        "on_attacked",
        "On Attacked",
        "An attack has hit a unit, even if block took it all. Where units die at once, one that it kills \
         no longer reacts.",
    )
    .synonyms(&["hit", "thorns", "struck"]);
    reaction(
        with_hit(decl, "Who was hit.", "attacker", "Who attacked. It is the run's target."),
        Signal::Attacked,
        About::Unit,
        |_| always(),
    )
}

fn on_hp_lost() -> Node {
    let decl = NodeDecl::entry(
        "on_hp_lost",
        "On HP Lost",
        "Damage has cost a unit HP. Where units die at once, one that it kills no longer reacts.",
    )
    .synonyms(&["hurt", "damaged", "wounded"])
    .kind_filter("any");
    reaction(
        with_hit(decl, "Who lost it.", "attacker", "Who caused it. It is the run's target."),
        Signal::HpLost,
        About::Unit,
        |node| of_kind(node, args::Hit::KIND),
    )
}

fn on_damage_dealt() -> Node {
    let decl = NodeDecl::entry(
        "on_damage_dealt",
        "On Damage Dealt",
        "A unit has dealt damage, even if block took it all.",
    )
    .synonyms(&["lifesteal"]);
    let decl = with_hit(decl.kind_filter("attack"), "Who dealt it.", "target", "Who was hit.");
    reaction(decl, Signal::DamageDealt, About::Card, |node| of_kind(node, args::Hit::KIND))
}

fn gain(signal: Signal, id: &'static str, title: &'static str, help: &'static str) -> Node {
    let decl = NodeDecl::entry(id, title, help).unit("Who.").context(
        "amount",
        args::Gain::AMOUNT,
        Type::Int,
        "How much.",
    );
    reaction(decl, signal, About::Unit, |_| always())
}

fn on_died() -> Node {
    let decl = NodeDecl::entry(
        "on_died",
        "On Died",
        "A unit has died, and still reads as it last was. A death that decides the battle sets it off \
         only under the ruling `LastTriggersFire`.",
    )
    .synonyms(&["death", "killed", "deathrattle"])
    .unit("Who died.")
    .context("killer", Field::Target, UNIT, "Who killed it, if anyone.");
    reaction(decl, Signal::Died, About::Unit, |_| always())
}

fn on_left() -> Node {
    let decl = NodeDecl::entry(
        "on_left",
        "On Unit Left",
        "A unit has left the battle, by dying or in any other way.",
    )
    .synonyms(&["leaves play", "bounced", "removed"])
    .unit("Who left. It still reads as it last was.")
    .context("card", Field::Card, CARD, "The card that it stood for, if any.")
    .context("died", args::Departure::DIED, Type::Bool, "Whether it died.");
    reaction(decl, Signal::UnitLeft, About::Card, |_| always())
}

fn on_side_changed() -> Node {
    let decl =
        NodeDecl::entry("on_side_changed", "On Side Changed", "A unit has been taken, or has gone back.")
            .synonyms(&["control changed", "stolen"])
            .unit("Who has changed sides. It is on the new one already.")
            .context("card", Field::Card, CARD, "The card that it stands for, if any.");
    reaction(decl, Signal::SideChanged, About::Card, |_| always())
}

cardwave_runtime::options! { enum Change { Gained = "gained", Lost = "lost", Either = "either" } }

fn on_tag_changed() -> Node {
    let decl = NodeDecl::entry(
        "on_tag_changed",
        "On Tag Changed",
        "A unit, or a face-up card in `field`, has gained or lost a tag, by an action, a cost or a Modify Tag.",
    )
    .synonyms(&["becomes rested", "becomes tapped", "turned face up", "state trigger", "as soon as"])
    .setting("tag", TAG, "Which tag.")
    .required()
    .options::<Change>("change", "Which way.")
    .unit("The unit, or the one whose card it is.")
    .context("card", Field::Card, CARD, "The card, or the one that the unit stands for.")
    .context("subject", args::TagChange::SUBJECT, Type::ENTITY, "The unit or card whose tag it is.")
    .advanced()
    .context("has", args::TagChange::HAS, Type::Bool, "Whether it has the tag now.")
    .advanced();
    reaction(decl, Signal::TagChanged, About::Card, |node| {
        let tag = node.setting::<Name>("tag");
        node.content_mut().watched_tags.insert(tag);
        node.content_mut().tables.watches_tags = true;
        let is_wanted = match node.option("change") {
            Change::Either => always(),
            change => Filter::slot(args::TagChange::HAS, change == Change::Gained),
        };
        Filter::slot(args::TagChange::TAG, tag).and(is_wanted)
    })
}

fn on_targeted() -> Node {
    let decl = NodeDecl::entry(
        "on_targeted",
        "On Targeted",
        "An Ability or a Response Window has been aimed at a unit or card.",
    )
    .synonyms(&["ward", "becomes the target", "when attacked"])
    .unit("The unit, or the one whose card it is.")
    .context("card", Field::Card, CARD, "The card, or the one that the unit stands for.")
    .context("player", Field::Target, UNIT, "Who aimed it.")
    .context("id", args::AboutLink::ID, Type::Int, "The link, for a `link` pin.");
    reaction(decl, Signal::Targeted, About::Card, |_| always())
}

fn on_summoned() -> Node {
    let decl = NodeDecl::entry("on_summoned", "On Summoned", "A unit has been summoned.")
        .marked(marks::ON_SUMMONED)
        .unit("The new unit.")
        .context("summoner", Field::Target, UNIT, "Who summoned it.");
    reaction(decl, Signal::Summoned, About::Unit, |_| always())
}

fn on_arrival() -> Node {
    let decl = NodeDecl::entry(
        "on_arrival",
        "On Arrival",
        "A unit has entered the battle, at its start or by being summoned. It has yet to pick an intent.",
    )
    .synonyms(&["enters", "spawn", "appears", "battlecry"])
    .unit("The new unit.");
    reaction(decl, Signal::Arrived, About::Unit, |_| always())
}

fn on_potion_used() -> Node {
    let decl = NodeDecl::entry(
        "on_potion_used",
        "On Potion Used",
        "A potion has left the belt, and its own graph is about to run.",
    )
    .unit("The player.")
    .context("target", Field::Target, UNIT, "Its target, if any.");
    reaction(decl, Signal::PotionUsed, About::Unit, |_| always())
}

pub(super) fn with_status(decl: NodeDecl) -> NodeDecl {
    decl.setting("status", STATUS_NAME, "Only for this status.")
        .unwired("any")
        .unit("The unit that has it, or whose card has.")
        .context("which", args::StatusChange::STATUS, STATUS_NAME, "Which status it is.")
        .context("stacks", args::StatusChange::STACKS, Type::Int, "The stacks concerned.")
}

/// Adds what goes with applying a status.
pub(super) fn with_applier(decl: NodeDecl) -> NodeDecl {
    with_status(decl).options::<Polarity>("only", "Only for debuffs, or only for the rest.").context(
        "applier",
        Field::Target,
        UNIT,
        "Who applies it.",
    )
}

pub(super) fn applied_filter(node: &mut Build<'_>) -> Filter {
    let leans = match node.option("only") {
        Polarity::Any => always(),
        only => Filter::slot(args::StatusChange::IS_DEBUFF, only == Polarity::Debuffs),
    };
    matching(node, "status", args::StatusChange::STATUS).and(leans)
}

fn on_status_applied() -> Node {
    let decl = NodeDecl::entry(
        "on_status_applied",
        "On Status Applied",
        "A status has been applied. A new one hears of its own arrival.",
    );
    reaction(with_applier(decl), Signal::StatusApplied, About::Card, applied_filter)
}

fn on_status_removed() -> Node {
    let decl = NodeDecl::entry(
        "on_status_removed",
        "On Status Removed",
        "A status has run out or been removed. It hears of its own going.",
    );
    reaction(with_status(decl.synonyms(&["expired"])), Signal::StatusRemoved, About::Card, |node| {
        matching(node, "status", args::StatusChange::STATUS)
    })
}

fn on_event() -> Node {
    let decl = NodeDecl::entry("on_event", "On Custom Event", "An Emit Event node has run.")
        .synonyms(&["signal", "keyword", "message"])
        .setting("event", EVENT, "The event's name.")
        .required()
        .unit("Whose event it is.")
        .context("target", Field::Target, UNIT, "The target passed with it.")
        .context("card", Field::Card, CARD, "The card passed with it.")
        .context("value", args::Custom::VALUE, Type::Int, "The number passed with it.");
    reaction(decl, Signal::Custom, About::Unit, |node| matching(node, "event", args::Custom::EVENT))
}

fn on_ability() -> Node {
    let decl = NodeDecl::entry(
        "on_ability",
        "On Ability Activated",
        "An Ability has gone on the chain and been paid for. Its targets come later: see On Targeted.",
    )
    .unit("The unit that has it, or whose card has.")
    .context("card", Field::Card, CARD, "The card that has it, or that its unit stands for.")
    .context(
        "id",
        args::Activation::ID,
        Type::Int,
        "The link, for a `link` pin. It never comes to mean another.",
    )
    .context("link", args::Activation::LINK, Type::Int, "Its place in the chain, from 1.")
    .advanced()
    .marked(marks::ON_ACTIVATION);
    reaction(decl, Signal::Activate, About::Card, |_| always())
}

fn on_ability_finished() -> Node {
    let decl = NodeDecl::entry(
        "on_ability_finished",
        "On Ability Finished",
        "An Ability has left the chain, and was neither negated nor used secretly. It may have lost its targets.",
    )
    .synonyms(&["after attacking", "after you use", "resolved", "end of battle"])
    .category_filter()
    .unit("The unit that has it, or whose card has.")
    .context("card", Field::Card, CARD, "The card that has it, or that its unit stands for.")
    .context("target", Field::Target, UNIT, "The first unit that it targeted, even if that has gone.");
    reaction(decl, Signal::AbilityFinished, About::Card, |node| {
        super::hearing::in_category(node, args::Finish::ABILITY)
    })
}

fn on_battle_end() -> Node {
    NodeDecl::entry(
        "on_battle_end",
        "On Battle End",
        "The battle has been decided. Nothing reacts to what this does, and it cannot pause.",
    )
    .marked(marks::ON_BATTLE_END)
    .synonyms(&["victory", "after combat", "win"])
    .context("player_won", args::BattleEnd::PLAYER_WON, Type::Bool, "Whether the player's side won.")
    .context("is_draw", args::BattleEnd::IS_DRAW, Type::Bool, "Whether neither side won.")
    .advanced()
    .compiled(|node| {
        let mut trigger = Trigger::new(Signal::BattleEnded.channel(), Reach::Everyone);
        trigger.essential = true;
        node.listen(trigger);
    })
}

fn on_plan() -> Node {
    NodeDecl::entry(
        "on_plan",
        "On Plan",
        "This unit picks its next intent: when it arrives, and after each move.",
    )
    .marked(marks::ON_PLAN)
    .synonyms(&["ai", "behaviour", "intent", "think"])
    .only_in(&["unit"])
    .compiled(|node| node.listen(Trigger::new(Signal::Plan.channel(), Reach::Called)))
}

fn on_move() -> Node {
    NodeDecl::entry("on_move", "On Move", "This unit acts on an intent.")
        .marked(marks::ON_MOVE)
        .synonyms(&["act", "attack", "enemy turn"])
        .only_in(&["unit"])
        .setting("move", MOVE, "Which of its moves.")
        .required()
        .context(
            "target",
            Field::Target,
            UNIT,
            "Whom it is aimed at: the player, unless Set Intent said otherwise.",
        )
        .context(
            "damage",
            args::UnitMove::DAMAGE,
            Type::Int,
            "The damage that the intent shows, before modifiers.",
        )
        .context("hits", args::UnitMove::HITS, Type::Int, "The hits that the intent shows.")
        .compiled(|node| {
            let mut trigger = Trigger::new(Signal::Move.channel(), Reach::Called);
            trigger.topic = matching(node, "move", args::UnitMove::NAME).topic;
            node.listen(trigger);
        })
}
