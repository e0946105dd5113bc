use crate::catalog::{Category, Class, NodeDecl, NodeKind, Options, Port, PortRole};
use crate::check::Shaper;
use crate::formula::{Formula, Ratio, Rounding, decimal_comma, floor_remainder};
use crate::graph::{FLOW_IN, Literal};
use crate::problem::Code;
use crate::value::{Decimal, Type, Word};
use crate::world::World;

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![
        formula(),
        linear(pair("add", "Add", "`a` plus `b`.").synonyms(&["+", "plus"]), Word::saturating_add),
        linear(
            pair("subtract", "Subtract", "`a` minus `b`.").synonyms(&["-", "minus", "less"]),
            Word::saturating_sub,
        ),
        scaling(
            pair("multiply", "Multiply", "`a` times `b`.").synonyms(&["*", "times", "double"]),
            Word::saturating_mul,
            Decimal::times,
        ),
        scaling(
            pair("divide", "Divide", "`a` divided by `b`, or 0 if `b` is 0. Whole numbers round down.")
                .synonyms(&["/", "half"]),
            |a, b| match b {
                1.. => a.div_euclid(b),
                _ => Ratio::whole(a).over(Ratio::whole(b)).round(Rounding::Down),
            },
            Decimal::over,
        ),
        linear(
            pair("remainder", "Remainder", "What is left of `a` after dividing by `b`.")
                .synonyms(&["%", "modulo", "every"]),
            floor_remainder,
        ),
        linear(
            pair("min", "Smaller", "The smaller of `a` and `b`.").synonyms(&["minimum", "at most", "cap"]),
            Word::min,
        ),
        linear(
            pair("max", "Larger", "The larger of `a` and `b`.").synonyms(&["maximum", "at least"]),
            Word::max,
        ),
        round(),
    ]
}

fn pair(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
    NodeDecl::value(id, title, help)
        .category(Category::Maths)
        .inferred(Class::Number, Type::Int)
        .input("a", Type::Any, "The first number.")
        .input("b", Type::Any, "The second number.")
        .output("result", Type::Any, "A decimal number if either input is one.")
}

/// An operation that is the same on whole numbers and on millionths.
fn linear<W: World>(
    decl: NodeDecl,
    operation: impl Fn(Word, Word) -> Word + Copy + Send + Sync + 'static,
) -> NodeKind<W> {
    decl.compiled(move |node| {
        let result = node.input("a").zip(node.input("b"), operation);
        node.forward("result", result);
    })
}

fn scaling<W: World>(
    decl: NodeDecl,
    whole: impl Fn(Word, Word) -> Word + Copy + Send + Sync + 'static,
    decimal: fn(Decimal, Decimal) -> Decimal,
) -> NodeKind<W> {
    decl.compiled(move |node| {
        if *node.type_of("result") == Type::Float {
            let result = node.input("a").zip(node.input("b"), decimal);
            node.forward("result", result);
        } else {
            let result = node.input("a").zip(node.input("b"), whole);
            node.forward("result", result);
        }
    })
}

fn round<W: World>() -> NodeKind<W> {
    NodeDecl::value("round", "Round", "Turns a decimal number into a whole one.")
        .category(Category::Maths)
        .synonyms(&["floor", "ceil", "integer"])
        .input("value", Type::Float, "The number.")
        .one_of("direction", &Rounding::NAMES[..3], "Which way. With `nearest`, halves go up.")
        .output("result", Type::Int, "The whole number.")
        .compiled(|node| {
            let rounding = node.option("direction");
            let result = node.input("value").map(move |value| Ratio::decimal(value).round(rounding));
            node.forward("result", result);
        })
}

fn formula<W: World>() -> NodeKind<W> {
    let syntax = "Has + - * / %, comparisons, and, or, not, `test ? a : b`, min, max, abs, floor, ceil, round, \
                  and `rem(a, b)`, which is `%` with the sign of `a`.";
    NodeDecl::value(
        "formula",
        "Formula",
        "An expression such as `2 * block + 3`. Each name in it becomes an input.",
    )
    .category(Category::Maths)
    .synonyms(&["expression", "calculate", "math"])
    .setting("formula", Type::Text, syntax)
    .required()
    .options::<Rounding>("rounding", "What to do, once and at the end, with a result that may not be whole.")
    .advanced()
    .output("result", Type::Int, "Its value.")
    .compiled(|node| {
        let Ok(formula) = Formula::parse(&node.literal("formula").map(Literal::plain).unwrap_or_default())
        else {
            return;
        };
        let result = formula
            .compile(node.option("rounding"), &mut |name| (node.type_of(name).clone(), node.input(name)));
        node.forward("result", result);
    })
    .shaped(shape_formula)
}

fn shape_formula(shape: &mut Shaper<'_>) {
    let text = shape.text("formula").to_owned();
    let typed = Formula::parse(&text).and_then(|formula| {
        if let Some(doubt) = decimal_comma(&text) {
            shape.report(Code::DecimalComma, "formula", doubt.message, doubt.advice);
        }
        shape.shape.weight = 2 * formula.size();
        for name in formula.names() {
            if name == FLOW_IN || shape.shape.port(name).is_some() {
                shape.report(
                    Code::BadFormula,
                    "formula",
                    format!("{name:?} is taken by this node's own ports"),
                    "use another name",
                );
                continue;
            }
            let mentions = formula.mentions(name);
            if mentions > 1 {
                shape.shape.read_counts.push((name.clone(), mentions));
            }
            let ty = shape.given_type(name).filter(|ty| Class::Plain.admits(ty)).unwrap_or(Type::Int);
            let port = Port::new(name.clone(), PortRole::Input, ty, "A name in the formula.");
            shape.add(Port { class: Some(Class::Plain), caption: Some(name.clone()), ..port });
        }
        formula.type_with(&|name| shape.shape.port(name).map_or(Type::Int, |port| port.ty.clone()))
    });
    match typed {
        // Rounded, the result stays the whole number that it is declared as.
        Ok(Type::Float) if shape.text("rounding") != Rounding::None.name() => {}
        Ok(ty) => shape.retype("result", &ty),
        Err(error) => {
            shape.shape.incomplete = true;
            if !text.is_empty() {
                shape.report(Code::BadFormula, "formula", error.message, error.advice);
            }
        }
    }
}
