use crate::catalog::{Category, Class, NodeDecl, NodeKind};
use crate::eval::Eval;
use crate::value::{AsWord, Entity, List, Text, Type, Word};
use crate::wave::Wave;
use crate::world::World;

const WORK_A_CHARACTER: u64 = 8;

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![log(), join_text(), placeholder()]
}

fn with_value(decl: NodeDecl, help: &'static str) -> NodeDecl {
    decl.category(Category::Text)
        .inferred(Class::Anything, Type::Text)
        .input("text", Type::Text, "The words.")
        .input("value", Type::Any, help)
        .unwired("nothing")
}

fn mention_entities<W: World>(eval: &mut Eval<'_, W>, word: Word, ty: &Type) {
    match ty {
        Type::Entity(_) => eval.mention(Entity::from_word(word)),
        Type::List(_) if matches!(ty.item(), Type::Entity(_)) => {
            let list = List::from_word(word);
            for place in 0..list.len() {
                eval.mention(eval.item(list, place));
            }
        }
        _ => {}
    }
}

fn describe<W: World>(eval: &Eval<'_, W>, word: Word, ty: &Type) -> String {
    eval.value(word, ty).describe(&|entity| eval.world().label(eval.content(), entity))
}

fn log<W: World>() -> NodeKind<W> {
    with_value(
        NodeDecl::action("log", "Log", "Writes a line in the battle log."),
        "Written after the words and a space.",
    )
    .synonyms(&["print", "message", "say", "debug"])
    .compiled(|node| {
        let text = node.input::<Text>("text");
        let ty = node.type_of("value").clone();
        let value = if node.is_given("value") { Some(node.input::<Word>("value")) } else { None };
        let write = move |wave: &mut Wave<'_, W>| {
            // Read even when nobody is watching, since reading can meet a limit.
            let text = wave.get(&text)?;
            let value = value.as_ref().map(|value| wave.get(value)).transpose()?;
            // The host keeps every line, so a wave may write only so much.
            wave.query(|eval| {
                if let Some(word) = value {
                    mention_entities(eval, word, &ty);
                }
                let more = value.map_or(0, |word| match ty {
                    Type::Text => eval.length_of(Text::from_word(word)),
                    Type::List(_) => List::from_word(word).len(),
                    _ => 0,
                });
                eval.charge(WORK_A_CHARACTER * (eval.length_of(text) + more) as u64)
            })?;
            wave.log(|eval| {
                let mut line = eval.string(text);
                if let Some(word) = value {
                    if !line.is_empty() {
                        line.push(' ');
                    }
                    line += &describe(eval, word, &ty);
                }
                line
            });
            Ok(())
        };
        node.action(move |wave| wave.with_mentions(&write));
    })
}

fn join_text<W: World>() -> NodeKind<W> {
    with_value(
        NodeDecl::value("join_text", "Join Text", "Puts any value into words."),
        "Written straight after the words.",
    )
    .marked("joins_text")
    .synonyms(&["concatenate", "format", "string", "to text"])
    .input("after", Type::Text, "More words, after the value.")
    .output("result", Type::Text, "All three together.")
    .compiled(|node| {
        let text = node.input::<Text>("text");
        let after = node.input::<Text>("after");
        let ty = node.type_of("value").clone();
        let value = node.input::<Word>("value");
        node.value("result", move |eval| {
            let text = eval.get(&text);
            let value = eval.get(&value);
            let after = eval.get(&after);
            mention_entities(eval, value, &ty);
            eval.text_of(&[eval.string(text), describe(eval, value, &ty), eval.string(after)].concat())
        });
    })
}

fn placeholder<W: World>() -> NodeKind<W> {
    NodeDecl::action(
        "placeholder",
        "To Do",
        "Marks work that is left. The project has an error until it is replaced.",
    )
    .category(Category::Text)
    .synonyms(&["placeholder", "unfinished"])
    .setting("text", Type::Text, "What should happen here.")
    .setting("advice", Type::Text, "How to go about it.")
    .advanced()
    .compiled(|_| {})
    .shaped(|shape| {
        let message = format!("{:?} has not been built yet", shape.text("text"));
        let advice = Some(shape.text("advice"))
            .filter(|advice| !advice.is_empty())
            .unwrap_or("replace this node with ones that do it")
            .to_owned();
        shape.report(crate::Code::Placeholder, "text", message, advice);
    })
}
