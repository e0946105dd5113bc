//! The game's own nodes: a declaration and a behaviour each.

use cardwave_runtime::{
    Build, Catalog, CatalogError, Entity, Field, Names, NodeDecl, NodeKind, Reach, Trigger, Type,
    number_node, random_nodes,
};

use crate::world::{DAWN, Garden, SOWN, WEATHERS};

const PLANT: Type = Type::entity("plant");

pub fn catalog() -> Result<Catalog<Garden>, CatalogError> {
    let own = [on_sown(), on_dawn(), plants(), grow(), harvest()];
    Catalog::try_new(own.into_iter().chain(random_nodes()).chain([number_node()]), ())
}

/// What a `weather` port may hold.
pub fn names() -> Names {
    let mut names = Names::default();
    for weather in WEATHERS {
        names.add("weather", weather);
    }
    names
}

fn on_sown() -> NodeKind<Garden> {
    NodeDecl::entry("on_sown", "On Sown", "This card has been sown, and is a plant from now on.")
        .phrase("when this is sown")
        .compiled(|node| node.listen(Trigger::new(SOWN, Reach::Anchor)))
}

fn on_dawn() -> NodeKind<Garden> {
    NodeDecl::entry("on_dawn", "On Dawn", "A day begins.")
        .context("weather", Field::Arg(0), Type::name("weather"), "What the day is like.")
        .phrase("each dawn")
        .phrase("weather -> the weather")
        .compiled(|node| node.listen(Trigger::new(DAWN, Reach::Everyone)))
}

fn plants() -> NodeKind<Garden> {
    NodeDecl::value("plants", "Plants", "Everything that is growing.")
        .output("plants", PLANT.list(), "Oldest first.")
        .phrase("plants -> plant(s)")
        .compiled(|node: &mut Build<'_, Garden>| {
            node.value("plants", |eval| eval.list_of(eval.world().living()))
        })
}

fn grow() -> NodeKind<Garden> {
    NodeDecl::action("grow", "Grow", "Makes a plant taller.")
        .input("plant", PLANT, "Which.")
        .unwired("this")
        .input("by", Type::Int, "By how much.")
        .default(1)
        .output("height", Type::Int, "How tall it is now.")
        .phrase("grow {plant} by {by:any}")
        .phrase("height -> its height")
        .compiled(|node: &mut Build<'_, Garden>| {
            // Ports are looked up once, at compile time. The inner closure runs at each step.
            let plant = node.entity_or("plant", Field::Host);
            let by = node.input("by");
            let height = node.result("height");
            node.action(move |wave| {
                let id: Entity = wave.get(&plant)?;
                let by: i64 = wave.get(&by)?;
                let Some(plant) = wave.world_mut().plants.get_mut(id.index()) else { return Ok(()) };
                plant.height = plant.height.saturating_add(by);
                let now = plant.height;
                wave.set(height, now);
                wave.emit(|| format!("plant {} is {now} tall", id.index() + 1));
                Ok(())
            });
        })
}

fn harvest() -> NodeKind<Garden> {
    NodeDecl::action("harvest", "Harvest", "Sells this plant for a coin for each of its height.").compiled(
        |node: &mut Build<'_, Garden>| {
            node.action(|wave| {
                let id = wave.field::<Entity>(Field::Host);
                let garden = wave.world_mut();
                if let Some(plant) = garden.plants.get_mut(id.index()).filter(|plant| !plant.is_harvested) {
                    plant.is_harvested = true;
                    garden.coins = garden.coins.saturating_add(plant.height);
                    wave.emit(|| format!("plant {} is sold", id.index() + 1));
                }
                Ok(())
            });
        },
    )
}
