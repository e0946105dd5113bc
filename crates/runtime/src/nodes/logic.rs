use crate::catalog::{Category, Class, NodeDecl, NodeKind, Options};
use crate::eval::Input;
use crate::formula::Comparison;
use crate::problem::Code;
use crate::value::{Entity, Text, Type, Word};
use crate::world::World;

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![compare(), and(), or(), not(), select(), exists(), constant()]
}

fn test(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
    NodeDecl::value(id, title, help).category(Category::Logic).output("result", Type::Bool, "The answer.")
}

fn compare<W: World>() -> NodeKind<W> {
    test("compare", "Compare", "Compares two values. Only numbers can be smaller or larger.")
        .synonyms(&["equal", "greater", "less", "is", "<", ">", "="])
        .inferred(Class::Single, Type::Int)
        .input("a", Type::Any, "The left side.")
        .options::<Comparison>("op", "The comparison.")
        .input("b", Type::Any, "The right side.")
        .compiled(|node| {
            let comparison: Comparison = node.option("op");
            if *node.type_of("a") == Type::Text {
                let a = node.input::<Text>("a");
                let b = node.input::<Text>("b");
                return node.value("result", move |eval| {
                    let a = eval.get(&a);
                    let b = eval.get(&b);
                    // Texts have no order, so unequal ones count as "less", which only `!=` accepts.
                    comparison.holds(eval.same_text(a, b).cmp(&true))
                });
            }
            let result = crate::formula::compare(node.input("a"), comparison, node.input("b"));
            node.forward("result", result);
        })
        .shaped(|shape| {
            let unordered = ["a", "b"]
                .into_iter()
                .filter_map(|side| shape.given_type(side))
                .find(|ty| !ty.fits(&Type::Float));
            if let Some(ty) =
                unordered.filter(|_| Comparison::parse(shape.text("op")).is_some_and(Comparison::needs_order))
            {
                shape.report(
                    Code::WrongType,
                    "op",
                    format!("{ty} cannot be smaller or larger"),
                    "use \"==\" or \"!=\", or compare numbers",
                );
            }
        })
}

fn both(decl: NodeDecl) -> NodeDecl {
    decl.input("a", Type::Bool, "The first condition.").input(
        "b",
        Type::Bool,
        "The second, read only if it matters.",
    )
}

fn and<W: World>() -> NodeKind<W> {
    both(test("and", "And", "Whether both conditions hold.")).synonyms(&["both", "&&"]).compiled(|node| {
        let result = node.input("a").and(node.input("b"));
        node.forward("result", result);
    })
}

fn or<W: World>() -> NodeKind<W> {
    both(test("or", "Or", "Whether at least one condition holds.")).synonyms(&["either", "||"]).compiled(
        |node| {
            let a = node.input::<bool>("a");
            let b = node.input("b");
            node.forward("result", a.either(Input::constant(true), b));
        },
    )
}

fn not<W: World>() -> NodeKind<W> {
    test("not", "Not", "The opposite of a condition.")
        .synonyms(&["unless", "!"])
        .input("value", Type::Bool, "The condition.")
        .compiled(|node| {
            let result = node.input("value").map(|value: bool| !value);
            node.forward("result", result);
        })
}

fn exists<W: World>() -> NodeKind<W> {
    test("is_alive", "Is Alive", "Whether something is still in the battle. False for none.")
        .synonyms(&["exists", "dead", "none", "valid"])
        .input("entity", Type::ENTITY, "The unit, card or status.")
        .compiled(|node| {
            let entity: Input<W, Entity> = node.input("entity");
            node.value("result", move |eval| eval.world().is_alive(eval.get(&entity)));
        })
}

fn select<W: World>() -> NodeKind<W> {
    NodeDecl::value("select", "Either", "One of two values, by a condition. The other is not computed.")
        .category(Category::Logic)
        .synonyms(&["value if", "ternary", "conditional"])
        .inferred(Class::Anything, Type::Int)
        .input("condition", Type::Bool, "Which to give.")
        .input("if_true", Type::Any, "The value if it holds.")
        .input("if_false", Type::Any, "The value if not.")
        .output("result", Type::Any, "One of the two.")
        .compiled(|node| {
            let condition = node.input::<bool>("condition");
            let yes = node.input::<Word>("if_true");
            let no = node.input("if_false");
            node.forward("result", condition.either(yes, no));
        })
}

fn constant<W: World>() -> NodeKind<W> {
    NodeDecl::value(
        "value",
        "Value",
        "Passes a value on: one place to type a number that several nodes use, or a corner for a long wire.",
    )
    .synonyms(&["constant", "literal", "reroute", "number"])
    .inferred(Class::Anything, Type::Int)
    .input("value", Type::Any, "The value.")
    .output("result", Type::Any, "The same value.")
    .compiled(|node| {
        let value = node.input::<Word>("value");
        node.forward("result", value);
    })
}
