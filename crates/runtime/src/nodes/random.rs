//! Chance. These are actions with a stored result, so two wires read one answer.

use super::LENT;
use crate::{
    Build, CardWorld, Category, Class, Control, Dice, Exit, Field, Flow, Input, List, NodeDecl, NodeKind,
    Port, PortRole, Type, Wave, Word,
};

/// Roll, Chance, Pick at Random, Weighted Pick and Random Branch, for a game to add to its own nodes.
pub fn random_nodes<W: CardWorld>() -> [NodeKind<W>; 5] {
    [roll(), chance(), pick(), weighted_pick(), random_branch()]
}

impl<W: CardWorld> Wave<'_, W> {
    /// The dice of the run that is rolling.
    pub fn dice(&mut self) -> &mut Dice {
        let host = self.field(Field::Host);
        self.world_mut().dice(host)
    }

    /// One of `count` places, by weight; even odds if there are no weights. None if nothing has a chance.
    pub fn weighted_place(&mut self, count: usize, weights: List) -> Option<usize> {
        if weights.is_empty() {
            return (count > 0).then(|| if count == 1 { 0 } else { self.dice().below(count) });
        }
        // Weights that add up to more than a whole number holds are all halved until they do not.
        let sum: u128 = (0..count).map(|place| self.item::<i64>(weights, place).max(0) as u128).sum();
        let halvings = (u128::BITS - sum.leading_zeros()).saturating_sub(i64::BITS - 1);
        let weight = |wave: &Self, place| wave.item::<i64>(weights, place).max(0) >> halvings;
        let total =
            if halvings == 0 { sum as i64 } else { (0..count).map(|place| weight(self, place)).sum() };
        let mut left = self.dice().between(1, total);
        (0..count).find(|&place| {
            left -= weight(self, place);
            left <= 0
        })
    }
}

fn roll<W: CardWorld>() -> NodeKind<W> {
    NodeDecl::action("roll", "Roll", "Rolls a whole number. Each is as likely as any other.")
        .rolls_dice()
        .category(Category::Random)
        .marked(LENT)
        .synonyms(&["dice", "random number"])
        .input("min", Type::Int, "The lowest.")
        .default(1)
        .input("max", Type::Int, "The highest.")
        .default(6)
        .output("value", Type::Int, "What came up.")
        .compiled(|node: &mut Build<'_, W>| {
            let min = node.input("min");
            let max = node.input("max");
            let value = node.result("value");
            node.action(move |wave| {
                let min = wave.get(&min)?;
                let max = wave.get(&max)?;
                let rolled = wave.dice().between(min, max);
                wave.set(value, rolled);
                Ok(())
            });
        })
}

fn chance<W: CardWorld>() -> NodeKind<W> {
    NodeDecl::flow("chance", "Chance", "Goes one way some of the time, and the other way the rest.")
        .rolls_dice()
        .category(Category::Random)
        .marked(LENT)
        .synonyms(&["percent", "coin", "maybe"])
        .input("percent", Type::Int, "The odds of `yes`, out of 100.")
        .default(50)
        .exit("yes", "Runs that often.")
        .exit("no", "Runs otherwise.")
        .compiled(|node: &mut Build<'_, W>| {
            let percent = node.input::<i64>("percent");
            let yes = node.exit("yes");
            let no = node.exit("no");
            node.step(move |wave| {
                Ok(Flow::Go(if wave.get(&percent)? >= wave.dice().between(1, 100) { yes } else { no }))
            });
        })
}

fn picking<W: CardWorld>(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
    NodeDecl::action(id, title, help)
        .rolls_dice()
        .category(Category::Random)
        .marked(LENT)
        .inferred(Class::Item, Type::entity(W::ENTITY_KINDS[0]))
        .input("list", Type::Any.list(), "What to pick from.")
        .output("item", Type::Any, "The first pick; none if there was nothing to pick.")
}

fn pick<W: CardWorld>() -> NodeKind<W> {
    picking::<W>("pick", "Pick at Random", "Picks different items of a list.")
        .synonyms(&["random enemy", "random card", "sample"])
        .input("count", Type::Int, "How many, at most.")
        .default(1)
        .output("picked", Type::Any.list(), "All the picks.")
        .compiled(|node: &mut Build<'_, W>| {
            let list = node.input::<List>("list");
            let count = node.input("count");
            let item = node.result::<Word>("item");
            let picked = node.result("picked");
            node.action(move |wave| {
                let list = wave.get(&list)?;
                let count = usize::try_from(wave.get::<i64>(&count)?.max(0)).unwrap_or(usize::MAX);
                let host = wave.field(Field::Host);
                let picks = wave.sample(list, count, |state, left| state.dice(host).below(left))?;
                wave.set(item, wave.item(picks, 0));
                wave.set(picked, picks);
                Ok(())
            });
        })
}

fn weighted_pick<W: CardWorld>() -> NodeKind<W> {
    picking::<W>("weighted_pick", "Weighted Pick", "Picks one item of a list, each by its own odds.")
        .synonyms(&["odds", "loot", "rarity"])
        .input(
            "weights",
            Type::Int.list(),
            "The odds of each item, in order. One without a weight is never picked.",
        )
        .unwired("even")
        .compiled(|node: &mut Build<'_, W>| {
            let list = node.input::<List>("list");
            let weights = node.input("weights");
            let item = node.result::<Word>("item");
            node.action(move |wave| {
                let list = wave.get(&list)?;
                let weights = wave.get(&weights)?;
                let place = wave.weighted_place(list.len(), weights);
                wave.set(item, place.map_or(0, |place| wave.item(list, place)));
                Ok(())
            });
        })
}

fn random_branch<W: CardWorld>() -> NodeKind<W> {
    NodeDecl::flow("random_branch", "Random Branch", "Takes one of several ways, each by its own odds.")
        .rolls_dice()
        .control(Control::MayStop)
        .category(Category::Random)
        .marked(LENT)
        .synonyms(&["weighted", "one of"])
        .setting("outputs", Type::Int, "How many ways there are: `way1` with `weight1`, and so on.")
        .default(2)
        .compiled(|node: &mut Build<'_, W>| {
            let exits = node.exits();
            let weights: Vec<Input<W, i64>> =
                (1..=exits.len()).map(|number| node.input(&format!("weight{number}"))).collect();
            let weights = Input::list_of(weights);
            node.step(move |wave| {
                let weights = wave.get(&weights)?;
                Ok(Flow::Go(
                    wave.weighted_place(exits.len(), weights).map_or(Exit::STOP, |place| exits[place]),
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
