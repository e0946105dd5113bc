use crate::catalog::{Category, Class, NodeDecl, NodeKind, Port, PortRole};
use crate::compile::Build;
use crate::eval::{Eval, Input};
use crate::limits;
use crate::value::{DEFAULT_WORD, List, Type, Word};
use crate::world::World;

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![
        make_list(),
        range(),
        count(),
        item_at(),
        find(),
        take(),
        neighbours(),
        different(),
        combine(),
        filter(),
        sum(),
        extremes(),
        sort(),
    ]
}

fn of_lists<W: World>(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
    NodeDecl::value(id, title, help)
        .category(Category::Lists)
        .inferred(Class::Item, Type::entity(W::ENTITY_KINDS[0]))
}

fn on_list<W: World>(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
    of_lists::<W>(id, title, help).input("list", Type::Any.list(), "The list.")
}

/// Adds the `item` output, and the input that is computed from it for each item.
fn per_item(decl: NodeDecl, input: &'static str, ty: Type, help: &'static str) -> NodeDecl {
    decl.port(
        "item",
        PortRole::Item,
        Type::Any,
        "Each item in turn. Wire it through other value nodes and back into this one.",
    )
    .port(input, PortRole::EachInput, ty, help)
}

fn size(number: i64) -> usize {
    usize::try_from(number.max(0)).unwrap_or(usize::MAX)
}

/// Compiles an `EachInput` that is a number. Left unwired on a list of whole numbers, it is the item itself.
fn measure<W: World>(
    node: &mut Build<'_, W>,
    port: &str,
) -> impl Fn(&mut Eval<'_, W>, Word) -> Word + Clone + Send + Sync + use<W> {
    let itself = !node.is_given(port) && *node.type_of("item") == Type::Int;
    let input = node.input::<Word>(port);
    let place = node.node;
    let cost = node.effort().cost;
    move |eval, item| match itself {
        true => item,
        false if eval.charge(cost) => eval.for_item(place, item, &input),
        false => DEFAULT_WORD,
    }
}

fn make_list<W: World>() -> NodeKind<W> {
    of_lists::<W>("make_list", "Make List", "A list of single values. An unwired item is none.")
        .synonyms(&["array", "group", "collect"])
        .setting("items", Type::Int, "How many inputs there are: `item1`, `item2` and so on.")
        .default(2)
        .output("list", Type::Any.list(), "The items, in order.")
        .compiled(|node| {
            let ports = node.ports().iter().filter(|port| port.role == PortRole::Input);
            let items: Vec<Input<W, Word>> = ports.map(|port| node.input(&port.name)).collect();
            node.forward("list", Input::list_of(items));
        })
        .shaped(|shape| {
            for number in 1..=shape.port_count("items") {
                shape.add(Port::new(format!("item{number}"), PortRole::Input, Type::Any, "One item."));
            }
        })
}

fn range<W: World>() -> NodeKind<W> {
    NodeDecl::value("range", "Range", "The whole numbers from one to another, both included.")
        .category(Category::Lists)
        .synonyms(&["numbers", "from to"])
        .input("from", Type::Int, "The first.")
        .default(1)
        .input("to", Type::Int, "The last. If it is below the first, the list is empty.")
        .output("list", Type::Int.list(), "The numbers.")
        .compiled(|node| {
            let from = node.input::<i64>("from");
            let to = node.input::<i64>("to");
            node.value("list", move |eval| {
                let numbers = eval.get(&from)..=eval.get(&to);
                // One past the limit is enough to meet it, however wide the range.
                eval.list_of(numbers.take(limits::LIST + 1))
            });
        })
}

fn count<W: World>() -> NodeKind<W> {
    on_list::<W>("count", "Count", "How many items a list has.")
        .synonyms(&["size", "length", "how many", "empty"])
        .output("count", Type::Int, "The number of items.")
        .output("any", Type::Bool, "Whether there is at least one.")
        .compiled(|node| {
            let list = node.input::<List>("list");
            node.forward("count", list.clone().map(|list| list.len() as i64));
            node.forward("any", list.map(|list| !list.is_empty()));
        })
}

fn item_at<W: World>() -> NodeKind<W> {
    on_list::<W>("item_at", "Item At", "One item of a list, or none if there is no such place.")
        .synonyms(&["first", "last", "top", "nth"])
        .input("position", Type::Int, "1 is the first or top; -1 is the last.")
        .default(1)
        .output("item", Type::Any, "The item.")
        .compiled(|node| {
            let list = node.input::<List>("list");
            let position = node.input::<i64>("position");
            node.value("item", move |eval| {
                let list = eval.get(&list);
                let position = eval.get(&position);
                let index = if position < 0 { position + list.len() as i64 } else { position - 1 };
                usize::try_from(index).map_or(DEFAULT_WORD, |index| eval.item::<Word>(list, index))
            });
        })
}

fn locate<W: World>(
    node: &mut Build<'_, W>,
) -> impl Fn(&mut Eval<'_, W>) -> (List, Option<usize>) + Clone + Send + Sync + use<W> {
    let list = node.input::<List>("list");
    let item = node.input::<Word>("item");
    move |eval| {
        let list = eval.get(&list);
        let item = eval.get(&item);
        (list, eval.words(list).iter().position(|&word| word == item))
    }
}

fn find<W: World>() -> NodeKind<W> {
    on_list::<W>("find", "Find", "Whether and where a list has an item.")
        .synonyms(&["contains", "position", "index of"])
        .input("item", Type::Any, "What to look for.")
        .output("found", Type::Bool, "Whether it is there.")
        .output("position", Type::Int, "Its first place, from 1; 0 if it is not there.")
        .compiled(|node| {
            let locate = locate(node);
            let position = Input::computed(move |eval| locate(eval).1.map_or(0, |index| index as i64 + 1));
            node.forward("found", position.clone().map(|position| position > 0));
            node.forward("position", position);
        })
}

fn neighbours<W: World>() -> NodeKind<W> {
    on_list::<W>("neighbours", "Neighbours", "The items on either side of one item.")
        .synonyms(&["adjacent", "next to", "cleave"])
        .input("item", Type::Any, "The one in the middle.")
        .output("neighbours", Type::Any.list(), "The one before and the one after, where there are any.")
        .compiled(|node| {
            let locate = locate(node);
            node.value("neighbours", move |eval| {
                let (list, index) = locate(eval);
                let beside =
                    [-1, 1].map(|step| eval.words(list).get(index?.checked_add_signed(step)?).copied());
                eval.list_of(beside.into_iter().flatten())
            });
        })
}

crate::options! {
    enum End { First = "first", Last = "last" }
}

fn take<W: World>() -> NodeKind<W> {
    on_list::<W>("take", "Take", "Splits some items off one end of a list.")
        .synonyms(&["top", "bottom", "first", "skip", "slice"])
        .input("count", Type::Int, "How many, at most.")
        .default(1)
        .options::<End>("end", "Which end. A zone's top is its first.")
        .output("taken", Type::Any.list(), "Those items.")
        .output("rest", Type::Any.list(), "The others.")
        .compiled(|node| {
            let list = node.input::<List>("list");
            let count = node.input::<i64>("count");
            let end = node.option::<End>("end");
            let cut = move |list: List, count| {
                if end == End::First { size(count) } else { list.len().saturating_sub(size(count)) }
            };
            let front = list.clone().zip(count.clone(), move |list, count| list.slice(0, cut(list, count)));
            let back = list.zip(count, move |list, count| list.slice(cut(list, count), usize::MAX));
            let (taken, rest) = if end == End::First { (front, back) } else { (back, front) };
            node.forward("taken", taken);
            node.forward("rest", rest);
        })
}

crate::options! {
    enum Combination { Either = "in_either", Both = "in_both", Except = "except", Append = "append" }
}

fn combine<W: World>() -> NodeKind<W> {
    of_lists::<W>(
        "combine",
        "Combine Lists",
        "Joins two lists, or keeps what they share, or takes one away from the other.",
    )
    .synonyms(&["union", "intersection", "without", "other", "concatenate"])
    .input("a", Type::Any.list(), "The first list, whose order is kept.")
    .options::<Combination>(
        "keep",
        "`in_either` adds the items of `b` that `a` lacks; `append` adds them all.",
    )
    .input("b", Type::Any.list(), "The second list.")
    .output("list", Type::Any.list(), "The result.")
    .compiled(|node| {
        let a = node.input::<List>("a");
        let b = node.input::<List>("b");
        let keep = node.option("keep");
        if matches!(keep, Combination::Either | Combination::Append) {
            node.starts_with("list", "a");
        }
        node.value("list", move |eval| {
            let a = eval.get(&a);
            let mut b = eval.get(&b);
            match keep {
                Combination::Both | Combination::Except => {
                    return by_membership(eval, a, b, keep == Combination::Both);
                }
                Combination::Either => b = by_membership(eval, b, a, false),
                Combination::Append => {}
            }
            let start = eval.start_list();
            eval.push_all(a);
            eval.push_all(b);
            eval.finish_list(start)
        });
    })
}

/// The items of `list` that are, or are not, in `other`.
fn by_membership<W: World>(eval: &mut Eval<'_, W>, list: List, other: List, inside: bool) -> List {
    const SHORT: usize = 8;
    if other.len() <= SHORT {
        return eval.filter(list, |eval, item: Word| eval.words(other).contains(&item) == inside);
    }
    // A sorted copy makes each test a binary search.
    let start = eval.start_list();
    eval.push_all(other);
    let sorted = eval.finish_list(start);
    eval.scratch.words[sorted.start as usize..][..sorted.len()].sort_unstable();
    eval.filter(list, |eval, item: Word| eval.words(sorted).binary_search(&item).is_ok() == inside)
}

fn filter<W: World>() -> NodeKind<W> {
    per_item(
        on_list::<W>("filter", "Filter", "The items that pass a test."),
        "keep",
        Type::Bool,
        "Whether to keep `item`.",
    )
    .synonyms(&["where", "only", "matching", "search"])
    .output("kept", Type::Any.list(), "The items kept, in order.")
    .compiled(|node| {
        let list = node.input::<List>("list");
        let keep = node.input("keep");
        let place = node.node;
        let cost = node.effort().cost;
        node.value("kept", move |eval| {
            let list = eval.get(&list);
            eval.filter(list, |eval, item| eval.charge(cost) && eval.for_item(place, item, &keep))
        });
    })
}

fn sum<W: World>() -> NodeKind<W> {
    per_item(
        on_list::<W>("sum", "Sum", "Adds up a number for each item."),
        "of",
        Type::Int,
        "What `item` counts for.",
    )
    .unwired("the item")
    .synonyms(&["total"])
    .output("total", Type::Int, "The total.")
    .compiled(|node| {
        let list = node.input::<List>("list");
        let measure = measure(node, "of");
        node.value("total", move |eval| {
            let list = eval.get(&list);
            (0..list.len())
                .fold(0_i64, |total, index| total.saturating_add(measure(eval, eval.item(list, index))))
        });
    })
}

fn different<W: World>() -> NodeKind<W> {
    let decl = on_list::<W>(
        "different",
        "Different",
        "How many different things a list has, by name or by a number.",
    );
    per_item(decl, "by", Type::Int, "The number of `item` that tells it from others, such as its cost.")
        .unwired("what it is")
        .synonyms(&["unique", "distinct", "different names", "same name", "duplicates"])
        .output("all_differ", Type::Bool, "Whether no two are alike.")
        .output("all_alike", Type::Bool, "Whether no two differ.")
        .output("count", Type::Int, "How many different ones there are.")
        .output("one_of_each", Type::Any.list(), "The first item of each kind.")
        .compiled(|node: &mut Build<'_, W>| {
            let list = node.input::<List>("list");
            let by = node.is_given("by").then(|| measure(node, "by"));
            let is_entity = matches!(node.type_of("item"), Type::Entity(_));
            // The list, and what tells each of its items from the others.
            let keyed = move |eval: &mut Eval<'_, W>| {
                let list = eval.get(&list);
                let start = eval.start_list();
                for index in 0..list.len() {
                    let item: Word = eval.item(list, index);
                    let key = match &by {
                        Some(by) => by(eval, item),
                        None if is_entity => eval
                            .world()
                            .graph_of(crate::AsWord::from_word(item))
                            .map_or(-1, |graph| graph.index() as Word),
                        None => item,
                    };
                    eval.push(key);
                }
                (list, eval.finish_list(start))
            };
            let keyed = std::sync::Arc::new(keyed);
            let for_firsts = keyed.clone();
            node.value("one_of_each", move |eval| {
                let (list, keys) = for_firsts(eval);
                // These are in the order of their first items.
                let kinds = eval.distinct(keys);
                let start = eval.start_list();
                let mut found = 0;
                for index in 0..list.len() {
                    if found < kinds.len()
                        && eval.item::<Word>(keys, index) == eval.item::<Word>(kinds, found)
                    {
                        eval.push(eval.item::<Word>(list, index));
                        found += 1;
                    }
                }
                eval.finish_list(start)
            });
            // How many items there are, and how many different ones.
            let counts = move |eval: &mut Eval<'_, W>| {
                let (list, keys) = keyed(eval);
                (list.len(), eval.distinct(keys).len())
            };
            let [for_differ, for_alike] = [counts.clone(), counts.clone()];
            node.value(
                "all_differ",
                move |eval| matches!(for_differ(eval), (items, kinds) if items == kinds),
            );
            node.value("all_alike", move |eval| for_alike(eval).1 <= 1);
            node.value("count", move |eval| counts(eval).1 as i64);
        })
}

crate::options! {
    enum Order { Lowest = "lowest", Highest = "highest" }
}

impl Order {
    /// A key that sorts first what this order wants first.
    fn key(self, measure: Word) -> Word {
        // Flipping the bits reverses the order, and unlike negation it cannot overflow.
        if self == Self::Lowest { measure } else { !measure }
    }
}

fn extremes<W: World>() -> NodeKind<W> {
    let decl = on_list::<W>(
        "extreme",
        "Lowest or Highest",
        "The item with the lowest or highest number. The first wins a tie.",
    );
    per_item(decl, "by", Type::Int, "The number of `item`.")
        .unwired("the item")
        .synonyms(&["min", "max", "weakest", "strongest", "cheapest"])
        .options::<Order>("pick", "Which to find.")
        .output("found", Type::Any, "That item; none for an empty list.")
        .output("number", Type::Int, "Its number; 0 for an empty list.")
        .compiled(|node| {
            let list = node.input::<List>("list");
            let measure = measure(node, "by");
            let order = node.option::<Order>("pick");
            let find = move |eval: &mut Eval<'_, W>| {
                let list = eval.get(&list);
                let measured = (0..list.len())
                    .map(|index| (eval.item(list, index), measure(eval, eval.item(list, index))));
                measured.min_by_key(|&(_, number): &(Word, Word)| order.key(number)).unwrap_or_default()
            };
            let again = find.clone();
            node.value("found", move |eval| find(eval).0);
            node.value("number", move |eval| again(eval).1);
        })
}

fn sort<W: World>() -> NodeKind<W> {
    per_item(
        on_list::<W>("sort", "Sort", "Orders a list by a number. Ties keep their order."),
        "by",
        Type::Int,
        "The number of `item`.",
    )
    .unwired("the item")
    .synonyms(&["order", "rank"])
    .options::<Order>("first", "Which come first.")
    .output("sorted", Type::Any.list(), "The items in order.")
    .compiled(|node| {
        let list = node.input::<List>("list");
        let measure = measure(node, "by");
        let order = node.option::<Order>("first");
        node.value("sorted", move |eval| {
            let list = eval.get(&list);
            // Sorts (key, place) pairs where they lie, since a stable sort would allocate.
            let pairs = eval.scratch.words.len();
            for index in 0..list.len() {
                let key = order.key(measure(eval, eval.item(list, index)));
                eval.scratch.words.extend([key, index as Word]);
            }
            eval.scratch.words[pairs..].as_chunks_mut::<2>().0.sort_unstable();
            let start = eval.start_list();
            for index in 0..list.len() {
                eval.push(eval.item::<Word>(list, eval.scratch.words[pairs + 2 * index + 1] as usize));
            }
            eval.finish_list(start)
        });
    })
}
