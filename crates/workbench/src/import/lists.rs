//! The plugin's rules, and its three kinds of list. Each list is a function that the rules call.

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Checker, Definition, Function, Project, built_ins};
use cardwave_runtime::Type;
use cardwave_runtime::graph::{Literal, Variable};

use super::known::Known;
use super::sketch::Sketch;
use super::source::Entry;
use super::{Imported, Options, Remark, card, tags};

const RULES: &str = include_str!("rules.ron");

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum List {
    BattleStart,
    TurnStart,
    Emptied(String),
}

impl std::str::FromStr for List {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = &*text.to_lowercase();
        match text.strip_suffix("-emptied") {
            _ if text == "battle-start" => Ok(Self::BattleStart),
            _ if text == "turn-start" => Ok(Self::TurnStart),
            Some(zone) => Ok(Self::Emptied(zone.to_owned())),
            None => Err("use battle-start, turn-start, or a zone as in deck-emptied".to_owned()),
        }
    }
}

impl List {
    fn id_and_name(&self) -> (String, String) {
        match self {
            Self::BattleStart => ("battle_start_actions".to_owned(), "Battle Start Actions".to_owned()),
            Self::TurnStart => ("turn_start_actions".to_owned(), "Turn Start Actions".to_owned()),
            Self::Emptied(zone) => (format!("{zone}_emptied_actions"), format!("Actions on Empty: {zone}")),
        }
    }

    fn function(&self, note: &tags::Note, known: &Known) -> (Definition, Vec<Remark>) {
        let (id, name) = self.id_and_name();
        let mut function = Function::new(&id);
        let mut sketch = Sketch::new(&id, known, false);
        let start = sketch.add("function_start", []);
        sketch.loose = vec![start.pin("out")];
        sketch.user = start.out("unit");
        sketch.waits = matches!(self, Self::Emptied(_));
        sketch.list(&note.actions);
        sketch.comment(card::original(&name, &note.actions));
        function.inputs.insert("unit".to_owned(), Variable::Empty(Type::entity("unit")));
        function.name = name;
        function.graph = sketch.graph;
        function.battle_variables = sketch.battle_variables;
        (Definition::Function(function), sketch.remarks)
    }
}

/// What a new project starts with.
pub(super) fn stock() -> Vec<Definition> {
    let known = Known::new(&Checker::new(&Project::new(""), &[]), &[], &[]);
    let lists = [
        (List::BattleStart, "Shuffle Deck\nDraw 5"),
        (List::TurnStart, "Discard Until 0\nDraw 5"),
        (List::Emptied("deck".to_owned()), "Move all from discard to deck\nShuffle Deck"),
    ];
    let functions = lists
        .map(|(list, lines)| list.function(&tags::read(lines, "line", true, &Options::default()), &known).0);
    Definition::from_ron(RULES).into_iter().chain(functions).collect()
}

/// Whether a definition is as a new project got it, so that replacing it loses no work.
pub(crate) fn is_stock(definition: &Definition) -> bool {
    matches!(definition.kind(), DefinitionKind::Function | DefinitionKind::Rules)
        && stock().into_iter().any(|mut stock| {
            stock.tidy();
            stock.graph_mut().layout.positions.clone_from(&definition.graph().layout.positions);
            stock == *definition
        })
}

pub(super) fn import(
    list: &List,
    entry: &Entry,
    known: &Known,
    (project, existing): (&Project, &[&Definition]),
    into: &mut Imported,
) -> Result<(), String> {
    if !entry.note.target_actions.is_empty() {
        return Err("a list of the rules has no target, so it cannot have Target Actions".to_owned());
    }
    let (function, remarks) = list.function(&entry.note, known);
    let id = Literal::from(function.id());
    let all = || into.definitions.iter().chain(existing.iter().copied()).chain(built_ins());
    let is_called =
        all().flat_map(|it| it.graph().nodes.values()).any(|node| node.set.get("function") == Some(&id));
    let rules = all().find(|it| {
        it.kind() == DefinitionKind::Rules && (project.rules.is_empty() || project.rules == it.id())
    });
    let rules = rules.filter(|_| !is_called).map(|rules| calling(rules, list, known)).transpose()?;
    for definition in rules.into_iter().chain([function]) {
        into.definitions.retain(|other| (other.kind(), other.id()) != (definition.kind(), definition.id()));
        into.definitions.push(definition);
    }
    into.remarks = remarks;
    Ok(())
}

/// The rules, with triggers that call a list.
fn calling(rules: &Definition, list: &List, known: &Known) -> Result<Definition, String> {
    let (id, name) = list.id_and_name();
    let mut sketch = Sketch::new("", known, false);
    let call = |sketch: &mut Sketch<'_>, unit| {
        _ = sketch.act("call", [("function", id.as_str().into()), ("unit", unit)])
    };
    if let List::Emptied(zone) = list {
        let zone = sketch.zone(zone).map_err(|fault| format!("{}; {}", fault.message, fault.mend))?;
        for kind in ["on_zone_emptied", "on_out_of_cards"] {
            let trigger = sketch.add(kind, [("zone", zone.clone()), ("whose", "anyone".into())]);
            sketch.loose = vec![trigger.pin("out")];
            if kind == "on_out_of_cards" {
                let was_empty = sketch.add("compare", [("a", trigger.out("taken"))]).out("result");
                sketch.flow("gate", [("allow", was_empty)], "out");
            }
            call(&mut sketch, trigger.out("unit"));
        }
    } else {
        let phase = if *list == List::BattleStart { "battle_start" } else { "player_turn_start" };
        let trigger = sketch.add("on_phase", [("phase", phase.into())]);
        sketch.loose = vec![trigger.pin("out")];
        if *list == List::TurnStart {
            let turn = sketch.add("turn_info", []).out("turn");
            let is_later =
                sketch.add("compare", [("a", turn), ("op", ">".into()), ("b", 1.into())]).out("result");
            sketch.flow("gate", [("allow", is_later)], "out");
        }
        let party =
            sketch.add("units", [("side", "allies".into()), ("of", trigger.out("unit"))]).out("units");
        sketch.for_each(party, call);
    }
    sketch.comment(name);
    let mut rules = rules.clone();
    crate::editing::merge(rules.graph_mut(), sketch.graph, (0, 0)).map_err(|refused| refused.0)?;
    Ok(rules)
}
