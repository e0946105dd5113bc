use crate::catalog::{Category, Field, NodeDecl, NodeKind};
use crate::check::{Lifetime, Resolved, Shaper};
use crate::compile::{Build, Slot, SlotKey, VariableId};
use crate::eval::{Expr, Input};
use crate::graph::Literal;
use crate::problem::{Code, Place, Problem};
use crate::value::{Entity, Type, Word};
use crate::world::World;

/// The kind of name that a variable's is, so that an editor can offer a list.
pub const VARIABLE: &str = "variable";

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![get_var(), set_var(), change_var()]
}

fn named(decl: NodeDecl, of: Type) -> NodeDecl {
    decl.category(Category::Variables)
        .setting(
            "name",
            Type::name(VARIABLE),
            "A variable of this graph's runs, of a definition, of the turn or of the battle.",
        )
        .required()
        .input("of", of, "Whose, for a variable that each card, status or unit has its own of.")
        .unwired("this")
}

fn get_var<W: World>() -> NodeKind<W> {
    named(NodeDecl::value("get_var", "Get Variable", "The value that a variable has now."), Type::ENTITY)
        .synonyms(&["read", "remember", "counter"])
        .output("value", Type::Any, "Its value.")
        .reads_variable("name")
        .preset("name", "Get")
        .compiled(|node| match storage(node) {
            Storage::Run(slot) => node.forward("value", Input::<W, Word>::of(Expr::of_slot(slot))),
            Storage::Shared(variable) => {
                node.value("value", move |eval| eval.variable::<Word>(variable, Entity::NONE))
            }
            Storage::Entity(variable) => {
                let of = node.entity_or("of", Field::Host);
                node.value("value", move |eval| {
                    let of = eval.get(&of);
                    eval.variable::<Word>(variable, of)
                });
            }
        })
        .shaped(|shape| shape_for(shape, "value"))
}

fn set_var<W: World>() -> NodeKind<W> {
    named(NodeDecl::action("set_var", "Set Variable", "Gives a variable a new value."), Type::ENTITY.list())
        .synonyms(&["store", "remember", "assign"])
        .input("value", Type::Any, "The new value.")
        .writes_variable("name")
        .preset("name", "Set")
        .compiled(|node| write(node, "value", None::<fn(Word, Word) -> Word>))
        .shaped(|shape| shape_for(shape, "value"))
}

fn change_var<W: World>() -> NodeKind<W> {
    named(
        NodeDecl::action("change_var", "Add to Variable", "Adds to a variable that holds a number."),
        Type::ENTITY.list(),
    )
    .synonyms(&["increase", "increment", "counter", "grow"])
    .input("by", Type::Any, "How much; negative to take away.")
    .default(1)
    .reads_variable("name")
    .writes_variable("name")
    .compiled(|node| write(node, "by", Some(crate::sum)))
    .shaped(|shape| {
        shape_for(shape, "by");
        if let Some(ty) = shape
            .shape
            .port("by")
            .map(|by| by.ty.clone())
            .filter(|ty| !matches!(ty, Type::Int | Type::Float | Type::Any))
        {
            shape.report(
                Code::WrongType,
                "name",
                format!("this variable holds {ty}, not a number"),
                "use Set Variable",
            );
        }
    })
}

fn shape_for(shape: &mut Shaper<'_>, port: &str) {
    let name = shape.text("name").to_owned();
    let Some((resolved, ty)) = shape.scope.variable(&name) else {
        if !name.is_empty() {
            let known = shape.scope.candidates(VARIABLE, &name);
            shape.problems.push(Problem::unknown(Place::port(shape.id, "name"), VARIABLE, &name, known));
        }
        shape.hide_if(true, "of");
        shape.shape.incomplete = true;
        return;
    };
    shape.change(port, |port| {
        port.default =
            port.default.take().or_else(|| Literal::default_for(&ty).filter(|_| port.role.takes_value()));
        port.ty = ty.clone();
    });
    shape.hide_if(!matches!(resolved, Resolved::Shared(_, Lifetime::Entity)), "of");
    shape.change("of", |port| port.advanced = true);
    shape.shape.needs_run = matches!(resolved, Resolved::Run);
}

#[derive(Clone, Copy)]
enum Storage {
    Run(Slot),
    Shared(VariableId),
    Entity(VariableId),
}

fn storage<W: World>(node: &mut Build<'_, W>) -> Storage {
    let name = node.literal("name").map(Literal::plain).unwrap_or_default();
    match node.scope.variable(&name) {
        Some((Resolved::Shared(id, Lifetime::Entity), _)) => Storage::Entity(id),
        Some((Resolved::Shared(id, _), _)) => Storage::Shared(id),
        found => Storage::Run(node.slot(SlotKey::Variable(name), &found.map_or(Type::Int, |(_, ty)| ty))),
    }
}

/// Stores the input, or with `combine`, its sum with the old value.
fn write<W: World>(
    node: &mut Build<'_, W>,
    port: &str,
    combine: Option<impl Fn(Word, Word) -> Word + Copy + Send + Sync + 'static>,
) {
    let value = node.input::<Word>(port);
    let (variable, holders) = match storage(node) {
        Storage::Run(slot) => {
            node.assigns(slot, &value.expr, combine.is_some());
            return node.action(move |wave| {
                let value = wave.get(&value)?;
                wave.store(slot, combine.map_or(value, |combine| combine(wave.state.path.read(slot), value)));
                Ok(())
            });
        }
        Storage::Shared(variable) => (variable, None),
        Storage::Entity(variable) => (variable, Some(node.entities_or("of", Field::Host))),
    };
    node.action(move |wave| {
        let value = wave.get(&value)?;
        let holders = holders.as_ref().map(|holders| wave.get(holders)).transpose()?;
        // A turn or battle variable is written once, under the entity none. An empty place in `of` is skipped.
        for index in 0..holders.map_or(1, |holders| holders.len()) {
            let holder = holders.map(|holders| wave.item::<Entity>(holders, index));
            if holder != Some(Entity::NONE) {
                let holder = holder.unwrap_or_default();
                let new =
                    combine.map_or(value, |combine| combine(wave.eval().variable(variable, holder), value));
                wave.set_variable(variable, holder, new);
                if wave.is_watched() {
                    W::variable_written(&mut wave.reborrow(), variable, holder);
                }
            }
        }
        Ok(())
    });
}
