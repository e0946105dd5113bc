//! The Ask to Pay node.

use cardwave_runtime::tooling::secrets;
use cardwave_runtime::{Category, ChoiceRequest, Field, Flow, NodeDecl, Type};

use super::{Build, Node, STAT, costs};
use crate::rules::abilities::bill;
use crate::rules::abilities::code::Resource;
use crate::rules::{Wave, stats, units};
use crate::tables::names::UNIT;

pub(super) fn node() -> Node {
    NodeDecl::flow(
        "ask_to_pay",
        "Ask to Pay",
        "Lets a player pay in the middle of an effect, for \"unless they pay\" and \"you may pay\". One who \
         cannot pay it all is not asked.",
    )
    .category(Category::Abilities)
    .pauses()
    .synonyms(&["unless", "you may pay", "tax", "upkeep", "ward"])
    .input("player", UNIT, "Who is asked, and pays.")
    .unwired("this one's player")
    .setting("stat", STAT, "Which stat. The last HP cannot be paid.")
    .default("energy")
    .required()
    .setting("or_from", STAT.list(), "Other stats that make up what it lacks, in this order.")
    .unwired("none")
    .advanced()
    .input("amount", Type::Int, "How much. It is the one option, which the player picks or skips.")
    .default(1)
    .input("prompt", Type::Text, "What the player is asked.")
    .for_players()
    .exit("paid", "Runs once it has been paid.")
    .exit("unpaid", "Runs otherwise.")
    .compiled(compile)
}

fn compile(node: &mut Build<'_>) {
    let player = super::player_or_own(node, "player");
    let sources = Vec::from_iter(std::iter::once(node.setting("stat")).chain(costs::fallbacks(node)));
    let amount = node.input::<i64>("amount");
    // Paying nothing shows nothing.
    if amount.as_constant().is_none_or(|amount| amount <= 0) {
        secrets::mark_answer(node, player.clone());
    }
    let prompt = node.input("prompt");
    let question = node.question("amount", Type::Int);
    let paid = node.exit("paid");
    let unpaid = node.exit("unpaid");
    node.step(move |wave| {
        let player = wave.get(&player)?;
        let answer = wave.is_resumed().then(|| wave.answer_to(question));
        let amount = match answer {
            Some(answer) if answer.is_empty() => return Ok(Flow::Go(unpaid)),
            Some(answer) => wave.item(answer, 0),
            None => wave.get(&amount)?.max(0),
        };
        let stock = |wave: &mut Wave<'_>, stat| {
            wave.query(|eval| bill::stock(eval, player, Resource::Stat(stat), false).max(0))
        };
        let mut owed = amount;
        for &stat in &sources {
            owed -= stock(wave, stat)?.min(owed);
        }
        if owed > 0 || !wave.world().entity(player).alive {
            return Ok(Flow::Go(unpaid));
        }
        if answer.is_none() {
            let options = wave.query(|eval| eval.list_of([amount]))?;
            let prompt = wave.get(&prompt)?;
            let prompt =
                super::offers::prompt_or(wave, prompt, wave.field(Field::Host), "Choose whether to pay for")?;
            return Ok(wave.ask(question, ChoiceRequest::new(options, prompt, player).can_skip(true)));
        }
        let mut owed = amount;
        for &stat in &sources {
            let part = stock(wave, stat)?.min(owed);
            let left = stats::base(wave.world(), wave.content(), player, stat) - part;
            stats::set(wave, player, stat, left);
            owed -= part;
        }
        units::after_action(wave);
        Ok(Flow::Go(paid))
    });
}
