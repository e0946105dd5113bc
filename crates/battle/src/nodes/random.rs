//! Chance: the runtime's nodes, and a pick among hidden cards.

use cardwave_runtime::{Category, ChoiceRequest, Flow, List, NodeDecl, Type, Word};

use super::{Build, Node, amount};
use crate::tables::names::{CARD, UNIT};

pub(super) fn all() -> Vec<Node> {
    cardwave_runtime::random_nodes().into_iter().chain([pick_blind()]).collect()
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
    .for_players()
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
