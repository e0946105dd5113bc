//! The nodes that offer the player cards, relics and potions to keep.

use cardwave_runtime::{
    Category, ChoiceRequest, Entity, Exit, Flow, Halt, List, Name, NodeDecl, Output, Question, Text, Type,
    VARIABLE, VariableId,
};

use super::{Build, CARD_NAME, Node, POTION_NAME, RELIC_NAME, STAT, amount, marks};
use crate::definition::DefinitionKind;
use crate::rules::{Input, Wave, campaign, stats};
use crate::tables::names::CARD;

pub(super) fn all() -> Vec<Node> {
    vec![offer_cards(), shop()]
}

fn offering(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
    NodeDecl::action(id, title, help).category(Category::Campaign).pauses().rolls_dice()
}

/// Puts up to `count` different definitions of a pool on offer, and adds them to `stock`.
fn stock_up(
    wave: &mut Wave<'_>,
    kind: DefinitionKind,
    pool: List,
    count: i64,
    upgrades: i64,
    stock: Output<List>,
) -> Result<(), Halt> {
    let pool = wave.query(|eval| eval.distinct(pool))?;
    let picked = wave.sample(pool, amount(count), |state, left| state.dice.effects.below(left))?;
    for place in 0..picked.len() {
        let ware =
            campaign::put_on_offer(wave, wave.content().named(kind, wave.item(picked, place)), upgrades)?;
        if !ware.is_none() {
            wave.append(stock, ware);
        }
    }
    Ok(())
}

fn offer_cards() -> Node {
    offering(
        "offer_cards",
        "Offer Cards",
        "Shows the player some cards of a pool, and adds the pick to the deck for good.",
    )
    .synonyms(&["reward", "draft", "card reward", "loot"])
    .input("pool", CARD_NAME.list(), "What to pick them from, at random.")
    .required()
    .input("count", Type::Int, "How many are shown.")
    .default(3)
    .input("picks", Type::Int, "How many the player may take.")
    .default(1)
    .advanced()
    .input("upgrades", Type::Int, "How often they are upgraded.")
    .advanced()
    .setting("can_skip", Type::Bool, "Whether the player may take fewer, or none.")
    .default(true)
    .advanced()
    .input("prompt", Type::Text, "What the player is asked.")
    .for_players()
    .default("Choose a card for your deck.")
    .advanced()
    .output("taken", CARD.list(), "The cards that the player took.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let pool = node.input("pool");
        let count = node.input("count");
        let picks = node.input("picks");
        let upgrades = node.input("upgrades");
        let can_skip = node.setting("can_skip");
        let prompt = node.input("prompt");
        let question = node.question("card", CARD);
        let stock = node.progress::<List>("stock", &CARD.list());
        let taken = node.result::<List>("taken");
        let out = node.exit("out");
        node.step(move |wave| {
            if wave.is_resumed() {
                let picked = wave.answer_to(question);
                wave.set(taken, picked);
                for place in 0..picked.len() {
                    campaign::take(wave, wave.item(picked, place));
                }
                let offered = wave.read(stock);
                campaign::withdraw(wave, offered);
                return Ok(Flow::Go(out));
            }
            let pool = wave.get(&pool)?;
            let count = wave.get(&count)?;
            let upgrades = wave.get(&upgrades)?;
            let most = amount(wave.get(&picks)?);
            wave.clear(stock);
            stock_up(wave, DefinitionKind::Card, pool, if most == 0 { 0 } else { count }, upgrades, stock)?;
            let request = ChoiceRequest::new(wave.read(stock), wave.get(&prompt)?, wave.world().player());
            Ok(wave.ask(question, request.picks(if can_skip { 1 } else { most }, most).can_skip(can_skip)))
        });
    })
}

/// For each kind of ware: its pool's pin, its count's, and its price's.
const SHELVES: [(DefinitionKind, [&str; 3]); 3] = [
    (DefinitionKind::Card, ["cards", "card_count", "card_price"]),
    (DefinitionKind::Relic, ["relics", "relic_count", "relic_price"]),
    (DefinitionKind::Potion, ["potions", "potion_count", "potion_price"]),
];

fn shop() -> Node {
    let mut decl = offering(
        "shop",
        "Shop",
        "Lets the player buy cards, relics and potions, one at a time, until they leave.",
    )
    .marked(marks::SPENDS_CURRENCY)
    .marked(marks::UPGRADES_CARDS)
    .reads_variable("currency")
    .writes_variable("currency")
    .synonyms(&["buy", "merchant", "store", "gold"])
    .setting("currency", Type::name(VARIABLE), "The battle variable that pays.")
    .required();
    let defaults = [(CARD_NAME, 3, 50), (RELIC_NAME, 1, 150), (POTION_NAME, 1, 40)];
    for ((_, [pool, count, price]), (name, usual_count, usual_price)) in SHELVES.into_iter().zip(defaults) {
        decl = decl
            .input(pool, name.list(), "What to stock from, at random.")
            .input(count, Type::Int, "How many of those are for sale.")
            .default(usual_count)
            .advanced()
            .input(price, Type::Int, "What each costs.")
            .default(usual_price);
    }
    decl.setting("price_stat", STAT, "A stat that is the price of whatever has it above 0.")
        .unwired("none")
        .advanced()
        .input("prompt", Type::Text, "What the player is asked.")
        .for_players()
        .default("Buy something, or leave.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            let currency = node.literal("currency").map(|name| name.plain()).unwrap_or_default();
            let Some(&(currency, _)) = node.content().variables.get(&currency) else {
                return node.action(|_| Ok(()));
            };
            let shop = Shop {
                shelves: SHELVES.map(|(kind, [pool, count, price])| Shelf {
                    kind,
                    pool: node.input(pool),
                    count: node.input(count),
                    price: node.input(price),
                }),
                currency,
                price_stat: node.setting("price_stat"),
                prompt: node.input("prompt"),
                question: node.question("ware", Type::ENTITY),
                stock: node.progress("stock", &Type::ENTITY.list()),
                is_asking: node.progress("is_asking", &Type::Bool),
                out: node.exit("out"),
            };
            node.step(move |wave| shop.run(wave));
        })
}

struct Shelf {
    kind: DefinitionKind,
    pool: Input<List>,
    count: Input<i64>,
    price: Input<i64>,
}

struct Shop {
    shelves: [Shelf; 3],
    currency: VariableId,
    price_stat: Name,
    prompt: Input<Text>,
    question: Question,
    stock: Output<List>,
    is_asking: Output<bool>,
    out: Exit,
}

impl Shop {
    fn run(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        if !wave.is_resumed() {
            self.open(wave)?;
        } else if wave.read(self.is_asking) {
            return self.take_answer(wave);
        }
        let stock = wave.read(self.stock);
        wave.charge((stock.len() * stock.len()) as u64)?;
        let options =
            wave.query(|eval| eval.filter(stock, |eval, ware| campaign::can_buy(eval, ware, self.currency)))?;
        wave.set(self.is_asking, true);
        let request = ChoiceRequest::new(options, wave.get(&self.prompt)?, wave.world().player());
        Ok(wave.ask(self.question, request.can_skip(true)))
    }

    fn open(&self, wave: &mut Wave<'_>) -> Result<(), Halt> {
        wave.clear(self.stock);
        for shelf in &self.shelves {
            let first = wave.read(self.stock).len();
            let pool = wave.get(&shelf.pool)?;
            let count = wave.get(&shelf.count)?;
            let usual_price = wave.get(&shelf.price)?;
            stock_up(wave, shelf.kind, pool, count, 0, self.stock)?;
            let stock = wave.read(self.stock);
            for place in first..stock.len() {
                let ware: Entity = wave.item(stock, place);
                let own_price = stats::base(wave.world(), wave.content(), ware, self.price_stat);
                wave.world_mut()
                    .wares
                    .push((ware, if own_price > 0 { own_price } else { usual_price.max(0) }));
            }
        }
        Ok(())
    }

    fn take_answer(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        wave.set(self.is_asking, false);
        let answer = wave.answer_to(self.question);
        if answer.is_empty() {
            let stock = wave.read(self.stock);
            campaign::withdraw(wave, stock);
            return Ok(Flow::Go(self.out));
        }
        let ware = wave.item(answer, 0);
        // Another path may have spent the money while this one waited to ask.
        if wave.query(|eval| campaign::can_buy(eval, ware, self.currency))? {
            campaign::buy(wave, ware, self.currency)?;
        }
        Ok(Flow::Again)
    }
}
