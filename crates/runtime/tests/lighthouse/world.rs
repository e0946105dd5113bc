//! A whole game for the runtime: three lamps, a button, and days that pass.

use std::sync::{Arc, LazyLock};

use cardwave_runtime::*;
use serde::{Deserialize, Serialize};

const LAMP: Type = Type::entity("lamp");
const PRESSED: Channel = Channel(0);
const FLIPPED: Channel = Channel(1);
const GRAPH: GraphId = GraphId::new(0);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lighthouse {
    pub flips: [u32; 3],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Task {
    Press,
    Dawn,
}

impl World for Lighthouse {
    type Content = ();
    type Task = Task;
    type Event = ();

    const ENTITY_KINDS: &'static [&'static str] = &["lamp"];
    const PHASES: &'static [&'static str] = &["dawn"];

    fn is_alive(&self, entity: Entity) -> bool {
        entity.index() < self.flips.len()
    }

    fn moves(&self, entity: Entity) -> u32 {
        self.flips.get(entity.index()).copied().unwrap_or(0)
    }

    fn graph_of(&self, _: Entity) -> Option<GraphId> {
        None
    }

    fn label(&self, (): &(), entity: Entity) -> String {
        format!("lamp{}", entity.index())
    }

    fn listeners(&self, (): &()) -> Vec<Listening> {
        vec![Listening { graph: GRAPH, host: Entity::NONE, anchor: Entity::NONE, owner: Entity::NONE }]
    }

    fn run_task(wave: &mut Wave<'_, Self>, task: Task) -> Result<(), Halt> {
        match task {
            Task::Press => {
                wave.call(GRAPH, PRESSED, &Context { source: Entity::from_index(1), ..Context::default() })
            }
            Task::Dawn => {
                wave.count_boundary(0);
                wave.run_due(0);
            }
        }
        Ok(())
    }
}

/// Built once, since trying every kind takes longer than a test's own graph.
pub fn catalog() -> &'static Catalog<Lighthouse> {
    static CATALOG: LazyLock<Catalog<Lighthouse>> =
        LazyLock::new(|| Catalog::try_new(nodes(), ()).expect("sound nodes"));
    &CATALOG
}

pub fn nodes() -> Vec<NodeKind<Lighthouse>> {
    let on_press = NodeDecl::entry("on_press", "On Press", "The button is pressed.")
        .compiled(|node| node.listen(Trigger::new(PRESSED, Reach::Called)));
    let on_flip = NodeDecl::entry("on_flip", "On Flip", "A lamp has been flipped.")
        .options::<Timing>("timing", "When to react.")
        .compiled(|node| {
            let mut trigger = Trigger::new(FLIPPED, Reach::Everyone);
            trigger.timing = node.option("timing");
            node.listen(trigger);
        });
    let lamps = NodeDecl::value("lamps", "Lamps", "All of them.")
        .output("lamps", LAMP.list(), "The lamps.")
        .compiled(|node| node.value("lamps", |eval| eval.list_of((0..3).map(Entity::from_index))));
    let flip = NodeDecl::action("flip", "Flip", "Switches a lamp.")
        .input("lamp", LAMP, "Which.")
        .unwired("the source")
        .compiled(|node: &mut Build<'_, Lighthouse>| {
            let lamp = node.entity_or("lamp", Field::Source);
            node.action(move |wave| {
                let lamp: Entity = wave.get(&lamp)?;
                if let Some(flips) = wave.world_mut().flips.get_mut(lamp.index()) {
                    *flips += 1;
                }
                wave.raise(FLIPPED, [lamp, Entity::NONE], Context::default);
                Ok(())
            });
        });
    let is_folded = NodeDecl::value("is_folded", "Is Folded", "Whether the compiler worked a number out.")
        .input("value", Type::Int, "The number.")
        .output("result", Type::Bool, "The answer.")
        .compiled(|node| {
            let is_folded = node.input::<i64>("value").as_constant().is_some();
            node.forward("result", Input::constant(is_folded));
        });
    [on_press, on_flip, lamps, flip, is_folded].into()
}

/// Nodes are `id = kind {set}` and wires are `from > to`, each ended by a semicolon.
pub fn graph(text: &str) -> Graph {
    format::read_fragment(&format!(r#"(variables: {{"x": 0}}, {})"#, graph_fields(text))).expect("a graph")
}

pub fn graph_fields(text: &str) -> String {
    let mut nodes = String::new();
    let mut wires = String::new();
    for part in text.split(';').map(str::trim).filter(|part| !part.is_empty()) {
        if let Some((id, rest)) = part.split_once(" = ") {
            let (kind, set) = rest.split_once(' ').unwrap_or((rest, "{}"));
            nodes += &format!("{id:?}: (kind: {kind:?}, set: {set}),");
        } else {
            let (from, to) = part.split_once(" > ").expect("a node or a wire");
            let port = |end: &str, usual: &str| {
                if end.contains('.') { end.to_owned() } else { format!("{end}.{usual}") }
            };
            wires += &format!("({:?}, {:?}),", port(from, "out"), port(to, "in"));
        }
    }
    format!("nodes: {{{nodes}}}, wires: [{wires}]")
}

pub fn checked(graph: &Graph) -> Checked {
    check(catalog(), &Schema::default(), &Source::new("panel", "front", graph))
}

pub fn program(graph: &Graph, step_limit: u64) -> Arc<Program<Lighthouse>> {
    let sources = [(Source::new("panel", "front", graph), checked(graph))];
    let compiled = Program::compile(catalog(), &Schema::default(), &sources, ());
    Arc::new(
        compiled.unwrap_or_else(|_| panic!("{:#?}", sources[0].1.problems())).with_step_limit(step_limit),
    )
}

pub fn engine(text: &str) -> Engine<Lighthouse> {
    Engine::new(program(&graph(text), limits::DEFAULT_STEP_LIMIT), Lighthouse::default())
}

pub fn saved(engine: &Engine<Lighthouse>) -> String {
    format::pretty(&(engine.world(), engine.snapshot()), 2)
}

pub fn loaded(program: &Arc<Program<Lighthouse>>, save: &str) -> Result<Engine<Lighthouse>, SnapshotError> {
    let (world, snapshot) = format::read_fragment(save).expect("a save");
    Engine::restore(program.clone(), world, &snapshot)
}

/// Runs a wave to its end, `fuel` steps at a time, answering each Choice with its last options.
pub fn finish(engine: &mut Engine<Lighthouse>, fuel: u64, reloads: bool) -> Vec<Event<()>> {
    let mut events = Vec::new();
    loop {
        let awaiting = engine.run(fuel, Some(&mut events));
        if reloads {
            *engine = loaded(engine.program(), &saved(engine)).expect("its own save");
        }
        match (awaiting, engine.choice().map(|choice| (choice.options().len(), choice.most()))) {
            (Awaiting::Input, _) => return events,
            (Awaiting::Choice, Some((all, most))) => {
                engine.choose(&Vec::from_iter(all - most..all)).expect("an answer")
            }
            (Awaiting::Steps, _) => {}
            _ => engine.tick(engine.time_left().expect("a timer")),
        }
    }
}

pub fn log(events: &[Event<()>]) -> String {
    let lines = events
        .iter()
        .filter_map(|event| if let Event::Log(line) = event { Some(line.as_str()) } else { None });
    lines.collect::<Vec<_>>().join(", ")
}
