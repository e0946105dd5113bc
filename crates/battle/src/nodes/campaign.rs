//! The nodes that a campaign is made of, apart from its offers.

use cardwave_runtime::{
    Category, Control, Entity, Exit, Field, Flow, GraphId, Halt, List, NodeDecl, Reach, Trigger, Type,
};

use super::{Build, Node, marks};
use crate::definition::DefinitionKind;
use crate::rules::{Wave, campaign, custom_events, health, modifiers, outcome, units};
use crate::state::signal::Signal;
use crate::state::{ActionKind, Outcome, PendingAction, args};
use crate::tables::names::{EVENT, UNIT};

/// The custom event that Rest raises.
const RESTED: &str = "rested";

pub(super) fn all() -> Vec<Node> {
    vec![when_it_begins(), fight(), rest()]
}

fn when_it_begins() -> Node {
    NodeDecl::entry(
        "when_campaign_begins",
        "When the Campaign Begins",
        "The player is in camp with a deck. The campaign is won when this run reaches its end.",
    )
    .category(Category::Campaign)
    .marked(marks::ON_BEGINNING)
    .synonyms(&["start", "run"])
    .only_in(&["campaign"])
    .context("player", Field::Source, UNIT, "The player, who is the run's source.")
    .compiled(|node: &mut Build<'_>| {
        let mut trigger = Trigger::new(Signal::CampaignBegins.channel(), Reach::Called);
        // A campaign that is cut short by a fault must not count as won.
        trigger.essential = true;
        node.listen(trigger);
    })
}

fn fight() -> Node {
    NodeDecl::flow("fight", "Fight", "Plays a battle with all that lasts, and brings that back to camp.")
        .category(Category::Campaign)
        .control(Control::MayStop)
        .pauses()
        .rolls_dice()
        .synonyms(&["battle", "combat", "encounter", "boss"])
        .only_in(&["campaign", "function"])
        .input(
            "encounter",
            Type::name(DefinitionKind::Encounter.as_str()).list(),
            "Which. Of several, one at random, but not the one just fought.",
        )
        .required()
        .exit("won", "Runs after a win.")
        .exit(
            "lost",
            "Runs after a loss or a draw, with at least 1 HP. If it is unwired, the campaign is lost.",
        )
        .compiled(|node: &mut Build<'_>| {
            let encounters = node.input::<List>("encounter");
            let won = node.exit("won");
            let lost = node.exit("lost");
            node.step(move |wave| match campaign::take_result(wave) {
                Some(Outcome::Win) => Ok(Flow::Go(won)),
                Some(result) => Ok(Flow::Go(after_defeat(wave, result, lost))),
                None if wave.world().turn.outcome.is_some() => Ok(Flow::Go(Exit::STOP)),
                None => {
                    wave.settle();
                    if !wave.is_interrupted() {
                        let encounters = wave.get(&encounters)?;
                        let encounter = pick_encounter(wave, encounters)?;
                        campaign::call_for_fight(wave, encounter);
                    }
                    Ok(Flow::Again)
                }
            });
        })
}

fn after_defeat(wave: &mut Wave<'_>, result: Outcome, lost: Exit) -> Exit {
    let has_given_up = wave.world().course.is_some_and(|course| course.is_conceded);
    if result == Outcome::Fault || has_given_up || lost == Exit::STOP {
        outcome::declare(wave, if result == Outcome::Fault { result } else { Outcome::Loss });
        return Exit::STOP;
    }
    let player = wave.world().player();
    if let Some(player) = wave.world_mut().unit_mut(player) {
        player.hp = player.hp.max(1);
    }
    lost
}

fn pick_encounter(wave: &mut Wave<'_>, encounters: List) -> Result<GraphId, Halt> {
    let tables = wave.content();
    let graph_of = |name| tables.named(DefinitionKind::Encounter, name);
    let last = wave.world().course.map(|course| course.encounter);
    let others = wave.query(|eval| eval.filter(encounters, |_, name| Some(graph_of(name)) != last))?;
    let among = if others.is_empty() { encounters } else { others };
    // The enemies' dice, so that the player's picks do not change which fights come.
    let place = wave.world_mut().dice.enemies.below(among.len().max(1));
    Ok(graph_of(wave.item(among, place)))
}

fn rest() -> Node {
    NodeDecl::action(
        "rest",
        "Rest",
        "Heals the player by a share of max HP, and raises the custom event `rested`.",
    )
    .category(Category::Campaign)
    .synonyms(&["campfire", "sleep", "heal percent"])
    .input("percent", Type::Int, "Of max HP, rounded down. Modify Healing then applies.")
    .default(30)
    .output("healed", Type::Int, "The HP really gained.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let percent = node.input::<i64>("percent");
        let result = node.result("healed");
        let event = node.name(EVENT, RESTED);
        node.action(move |wave| {
            let player = wave.world().player();
            let full_hp = wave.world().unit(player).map_or(0, |unit| unit.full_hp);
            let base = full_hp.saturating_mul(wave.get(&percent)?) / 100;
            let amount = wave.query(|eval| modifiers::healing(eval, base, player, Entity::NONE))?;
            let heal = PendingAction::new(ActionKind::Heal, player, Entity::NONE, amount);
            let healed = health::heal(wave, &PendingAction { target: player, ..heal });
            wave.set(result, healed);
            custom_events::raise(
                wave,
                RESTED,
                player,
                Entity::NONE,
                Entity::NONE,
                args::Custom { value: healed, event },
            );
            units::after_action(wave);
            Ok(())
        });
    })
}
