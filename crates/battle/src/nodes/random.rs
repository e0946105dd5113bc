//! Chance. These are actions with a stored result, so two wires read one answer.

use cardwave_runtime::{
    Category, ChoiceRequest, Class, Control, Field, Flow, List, NodeDecl, Port, PortRole, Type, Word,
};

use super::{Build, Node, amount};
use crate::rules::{Input, random};
use crate::tables::names::{CARD, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![roll(), chance(), pick(), pick_blind(), weighted_pick(), random_branch()]
}

fn roll() -> Node {
    NodeDecl::action("roll", "Roll", "Rolls a whole number. Each is as likely as any other.")
        .rolls_dice()
        .category(Category::Random)
        .synonyms(&["dice", "random number"])
        .input("min", Type::Int, "The lowest.")
        .default(1)
        .input("max", Type::Int, "The highest.")
        .default(6)
        .output("value", Type::Int, "What came up.")
        .compiled(|node: &mut Build<'_>| {
            let min = node.input("min");
            let max = node.input("max");
            let value = node.result("value");
            node.action(move |wave| {
                let min = wave.get(&min)?;
                let max = wave.get(&max)?;
                let rolled = random::dice(wave).between(min, max);
                wave.set(value, rolled);
                Ok(())
            });
        })
}

fn chance() -> Node {
    NodeDecl::flow("chance", "Chance", "Goes one way some of the time, and the other way the rest.")
        .rolls_dice()
        .category(Category::Random)
        .synonyms(&["percent", "coin", "maybe"])
        .input("percent", Type::Int, "The odds of `yes`, out of 100.")
        .default(50)
        .exit("yes", "Runs that often.")
        .exit("no", "Runs otherwise.")
        .compiled(|node: &mut Build<'_>| {
            let percent = node.input::<i64>("percent");
            let yes = node.exit("yes");
            let no = node.exit("no");
            node.step(move |wave| {
                Ok(Flow::Go(if wave.get(&percent)? >= random::dice(wave).between(1, 100) { yes } else { no }))
            });
        })
}

fn picking(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
    NodeDecl::action(id, title, help)
        .rolls_dice()
        .category(Category::Random)
        .inferred(Class::Item, UNIT)
        .input("list", Type::Any.list(), "What to pick from.")
        .output("item", Type::Any, "The first pick; none if there was nothing to pick.")
}

fn pick() -> Node {
    picking("pick", "Pick at Random", "Picks different items of a list.")
        .synonyms(&["random enemy", "random card", "sample"])
        .input("count", Type::Int, "How many, at most.")
        .default(1)
        .output("picked", Type::Any.list(), "All the picks.")
        .compiled(|node: &mut Build<'_>| {
            let list = node.input::<List>("list");
            let count = node.input("count");
            let item = node.result::<Word>("item");
            let picked = node.result("picked");
            node.action(move |wave| {
                let list = wave.get(&list)?;
                let count = amount(wave.get(&count)?);
                let host = wave.field(Field::Host);
                let picks = wave.sample(list, count, |state, left| state.dice_for(host).below(left))?;
                wave.set(item, wave.item(picks, 0));
                wave.set(picked, picks);
                Ok(())
            });
        })
}

fn pick_blind() -> Node {
    NodeDecl::action(
        "pick_blind",
        "Pick Blind",
        "Has a player pick among cards that are shuffled and held face down. The options are only numbers.",
    )
    .rolls_dice()
    .pauses()
    .category(Category::Random)
    .synonyms(&["without looking", "face down", "opponent's hand", "hidden"])
    .input("cards", CARD.list(), "What to pick from.")
    .required()
    .input("count", Type::Int, "How many. With no more cards than this, nobody is asked.")
    .default(1)
    .input("prompt", Type::Text, "What the player is asked.")
    .default("Pick a face-down card.")
    .input("chooser", UNIT, "Who picks.")
    .unwired("this one's player")
    .advanced()
    .output("picked", CARD.list(), "The cards picked. Picking does not reveal them.")
    .compiled(|node: &mut Build<'_>| {
        let kept_cards = node.kept::<List>("cards");
        let count = node.input("count");
        let prompt = node.input("prompt");
        let chooser = super::player_or_own(node, "chooser");
        let question = node.question("place", Type::Int);
        let picked = node.result::<List>("picked");
        let out = node.exit("out");
        node.step(move |wave| {
            let cards = wave.kept(&kept_cards)?;
            if wave.is_resumed() {
                // Shuffled only now, so that not even a save knows which is where.
                let places = wave.answer_to(question);
                let shuffled =
                    wave.sample(cards, cards.len(), |state, left| state.dice.effects.below(left))?;
                wave.clear(picked);
                for index in 0..places.len() {
                    let place = amount(wave.item::<i64>(places, index).saturating_sub(1));
                    wave.append(picked, wave.item::<Word>(shuffled, place));
                }
                return Ok(Flow::Go(out));
            }
            let count = amount(wave.get(&count)?);
            if count == 0 || cards.len() <= count {
                wave.set(picked, cards.slice(0, count));
                return Ok(Flow::Go(out));
            }
            wave.keep(&kept_cards, cards);
            let places = wave.query(|eval| eval.list_of(1..=cards.len() as i64))?;
            let request = ChoiceRequest::new(places, wave.get(&prompt)?, wave.get(&chooser)?);
            Ok(wave.ask(question, request.picks(count, count)))
        });
    })
}

fn weighted_pick() -> Node {
    picking("weighted_pick", "Weighted Pick", "Picks one item of a list, each by its own odds.")
        .synonyms(&["odds", "loot", "rarity"])
        .input(
            "weights",
            Type::Int.list(),
            "The odds of each item, in order. One without a weight is never picked.",
        )
        .unwired("even")
        .compiled(|node: &mut Build<'_>| {
            let list = node.input::<List>("list");
            let weights = node.input("weights");
            let item = node.result::<Word>("item");
            node.action(move |wave| {
                let list = wave.get(&list)?;
                let weights = wave.get(&weights)?;
                let place = random::weighted_place(wave, list.len(), weights);
                wave.set(item, place.map_or(0, |place| wave.item(list, place)));
                Ok(())
            });
        })
}

fn random_branch() -> Node {
    NodeDecl::flow("random_branch", "Random Branch", "Takes one of several ways, each by its own odds.")
        .rolls_dice()
        .control(Control::MayStop)
        .category(Category::Random)
        .synonyms(&["weighted", "one of"])
        .setting("outputs", Type::Int, "How many ways there are: `way1` with `weight1`, and so on.")
        .default(2)
        .compiled(|node: &mut Build<'_>| {
            let exits = node.exits();
            let weights: Vec<Input<i64>> =
                (1..=exits.len()).map(|number| node.input(&format!("weight{number}"))).collect();
            let weights = Input::list_of(weights);
            node.step(move |wave| {
                let weights = wave.get(&weights)?;
                Ok(Flow::Go(
                    random::weighted_place(wave, exits.len(), weights)
                        .map_or(cardwave_runtime::Exit::STOP, |place| exits[place]),
                ))
            });
        })
        .shaped(|shape| {
            for number in 1..=shape.port_count("outputs") {
                let mut weight =
                    Port::new(format!("weight{number}"), PortRole::Input, Type::Int, "The odds of this way.");
                weight.default = Some(1.into());
                shape.add(weight);
                shape.add_exit(format!("way{number}"), None, "Runs by its weight.");
            }
        })
}
