//! The node that changes the player's deck for good.

use cardwave_runtime::{
    Category, ChoiceRequest, Entity, Exit, Flow, Halt, List, NodeDecl, Output, Question, Text, Type,
};

use super::{Build, CARD_NAME, Node, amount, marks};
use crate::definition::DefinitionKind;
use crate::rules::{Input, Wave, deck, units};
use crate::tables::names::CARD;

pub(super) fn all() -> Vec<Node> {
    vec![change_deck()]
}

cardwave_runtime::options! {
    enum Change { Add = "add", Remove = "remove", Upgrade = "upgrade", Transform = "transform" }
}

fn change_deck() -> Node {
    NodeDecl::action(
        "change_deck",
        "Change Deck",
        "Adds, removes, upgrades or transforms cards of the player's deck for good, in camp or in a battle.",
    )
    .category(Category::Campaign)
    .marked(marks::UPGRADES_CARDS)
    .pauses()
    .rolls_dice()
    .synonyms(&["permanently", "smith", "purge", "curse", "lasting", "add to deck"])
    .options::<Change>("how", "A card that is added during a battle is first dealt in the next.")
    .input("new", CARD_NAME.list(), "The cards to add; or what to transform into, one at random for each.")
    .input(
        "cards",
        CARD.list(),
        "The cards to change, or to add as they are. With `pick`, those to pick from.",
    )
    .unwired("the run's card, or with `pick` the whole deck")
    .input("pick", Type::Int, "How many the player picks.")
    .unwired("no pick")
    .setting("can_skip", Type::Bool, "Whether the player may pick fewer, or none.")
    .advanced()
    .input("prompt", Type::Text, "What the player is asked.")
    .for_players()
    .advanced()
    .output("changed", CARD.list(), "The cards that joined, left or changed.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let how = node.option("how");
        let pick = node.is_given("pick").then(|| node.input("pick"));
        let cards = match (node.is_given("cards"), &pick) {
            (false, Some(_)) => {
                Input::computed(|eval| eval.list_of(eval.world().deck_entries().map(|entry| entry.card)))
            }
            (false, None) if how == Change::Add && node.is_given("new") => Input::constant(List::default()),
            _ => super::cards_or_own(node),
        };
        let code = ChangeDeck {
            how,
            cards,
            pick,
            new: node.input("new"),
            can_skip: node.setting("can_skip"),
            prompt: node.input("prompt"),
            question: node.question("card", CARD),
            changed: node.result("changed"),
            out: node.exit("out"),
        };
        node.step(move |wave| code.run(wave));
    })
    .shaped(|shape| {
        let asks = shape.is_wired("pick") || shape.set_value("pick").is_some();
        shape.meaning_mut().pauses = asks;
        let needs_new = shape.text("how") == "transform";
        shape.change("new", |new| new.required = needs_new);
    })
}

struct ChangeDeck {
    how: Change,
    new: Input<List>,
    cards: Input<List>,
    pick: Option<Input<i64>>,
    can_skip: bool,
    prompt: Input<Text>,
    question: Question,
    changed: Output<List>,
    out: Exit,
}

impl ChangeDeck {
    fn run(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        let cards = if wave.is_resumed() { wave.answer_to(self.question) } else { wave.get(&self.cards)? };
        wave.charge((cards.len() * wave.world().deck_entries().count()) as u64)?;
        if let Some(pick) = self.pick.as_ref().filter(|_| !wave.is_resumed()) {
            let count = amount(wave.get(pick)?);
            return self.ask(wave, if count == 0 { List::default() } else { cards }, count);
        }
        let new = wave.get(&self.new)?;
        wave.clear(self.changed);
        for place in 0..cards.len() {
            let card = wave.item(cards, place);
            if self.change(wave, card, new) {
                wave.append(self.changed, card);
            }
        }
        for place in (0..new.len()).filter(|_| self.how == Change::Add) {
            wave.charge(wave.world().deck_entries().count() as u64)?;
            let card =
                deck::add_new(wave, wave.content().named(DefinitionKind::Card, wave.item(new, place)), 0)?;
            if !card.is_none() {
                wave.append(self.changed, card);
            }
        }
        units::after_action(wave);
        Ok(Flow::Go(self.out))
    }

    fn ask(&self, wave: &mut Wave<'_>, cards: List, count: usize) -> Result<Flow, Halt> {
        let mut prompt = wave.get(&self.prompt)?;
        let options = wave.query(|eval| {
            if eval.length_of(prompt) == 0 {
                prompt = eval.text_of(self.usual_prompt());
            }
            eval.filter(cards, |eval, card| match (self.how, eval.world().entry_of(card)) {
                (Change::Add, entry) => entry.is_none(),
                (Change::Upgrade, entry) => entry.is_some_and(|entry| entry.can_upgrade(eval.content())),
                (_, entry) => entry.is_some(),
            })
        })?;
        let request = ChoiceRequest::new(options, prompt, wave.world().player());
        Ok(wave.ask(
            self.question,
            request.picks(if self.can_skip { 1 } else { count }, count).can_skip(self.can_skip),
        ))
    }

    fn usual_prompt(&self) -> &'static str {
        match self.how {
            Change::Add => "Choose a card to add to your deck.",
            Change::Remove => "Choose a card to remove from your deck.",
            Change::Upgrade => "Choose a card to upgrade.",
            Change::Transform => "Choose a card to transform.",
        }
    }

    fn change(&self, wave: &mut Wave<'_>, card: Entity, new: List) -> bool {
        match self.how {
            Change::Add => wave.world().entity(card).kind == DefinitionKind::Card && deck::add(wave, card),
            Change::Remove => deck::remove(wave, card),
            Change::Upgrade => deck::upgrade(wave, card),
            Change::Transform => {
                let place = wave.world_mut().dice.effects.below(new.len().max(1));
                deck::transform(wave, card, wave.item(new, place))
            }
        }
    }
}
