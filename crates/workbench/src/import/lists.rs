//! The plugin's rules, and its three kinds of list. Each list is a function that the rules call.

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Checker, Definition, Function, Project, built_ins};
use cardwave_runtime::Type;
use cardwave_runtime::graph::{Literal, Variable};

use super::builder::GraphBuilder;
use super::known::Known;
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
    fn id(&self) -> String {
        match self {
            Self::BattleStart => "battle_start_actions".to_owned(),
            Self::TurnStart => "turn_start_actions".to_owned(),
            Self::Emptied(zone) => format!("{zone}_emptied_actions"),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::BattleStart => "Battle Start Actions".to_owned(),
            Self::TurnStart => "Turn Start Actions".to_owned(),
            Self::Emptied(zone) => format!("Actions on Empty: {zone}"),
        }
    }

    fn function(&self, note: &tags::Note, known: &Known) -> (Definition, Vec<Remark>) {
        let id = self.id();
        let name = self.name();
        let mut function = Function::new(&id);
        let mut builder = GraphBuilder::new(&id, known, false);
        let start = builder.add("function_start", []);
        builder.open_exits = vec![start.pin("out")];
        builder.user = start.out("unit");
        builder.waits = matches!(self, Self::Emptied(_));
        builder.list(&note.actions);
        builder.comment(card::original(&name, &note.actions));
        function.inputs.insert("unit".to_owned(), Variable::Empty(Type::entity("unit")));
        function.name = name;
        function.graph = builder.graph;
        function.battle_variables = builder.battle_variables;
        (Definition::Function(function), builder.remarks)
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
    let functions = lists.map(|(list, lines)| {
        let note = tags::read(lines, "line", true, &Options::default());
        let (function, _remarks) = list.function(&note, &known);
        function
    });
    Definition::from_ron(RULES).into_iter().chain(functions).collect()
}

/// Whether a definition is as a new project got it, so that replacing it loses no work.
pub(crate) fn is_stock(definition: &Definition) -> bool {
    matches!(definition.kind(), DefinitionKind::Function | DefinitionKind::Rules)
        && stock().into_iter().any(|mut stock| {
            stock.tidy();
            // Moving nodes about does not count as work.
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
    // If something calls the list already, a second call would run it twice.
    let rules = rules.filter(|_| !is_called).map(|rules| calling(rules, list, known)).transpose()?;
    for definition in rules.into_iter().chain([function]) {
        into.definitions.retain(|other| other.kind() != definition.kind() || other.id() != definition.id());
        into.definitions.push(definition);
    }
    into.remarks = remarks;
    Ok(())
}

/// The rules, with triggers that call a list.
fn calling(rules: &Definition, list: &List, known: &Known) -> Result<Definition, String> {
    let id = list.id();
    let mut builder = GraphBuilder::new("", known, false);
    let call = |builder: &mut GraphBuilder<'_>, unit| {
        builder.add_action("call", [("function", id.as_str().into()), ("unit", unit)]);
    };
    if let List::Emptied(zone) = list {
        let zone = builder.zone(zone).map_err(|fault| format!("{}; {}", fault.message, fault.fix))?;
        for kind in ["on_zone_emptied", "on_out_of_cards"] {
            let trigger = builder.add(kind, [("zone", zone.clone()), ("whose", "anyone".into())]);
            builder.open_exits = vec![trigger.pin("out")];
            if kind == "on_out_of_cards" {
                // A draw that took some cards has emptied the zone, which the other trigger hears.
                let was_empty = builder.add("compare", [("a", trigger.out("taken"))]).out("result");
                builder.flow("gate", [("allow", was_empty)], "out");
            }
            call(&mut builder, trigger.out("unit"));
        }
    } else {
        let phase = if *list == List::BattleStart { "battle_start" } else { "player_turn_start" };
        let trigger = builder.add("on_phase", [("phase", phase.into())]);
        builder.open_exits = vec![trigger.pin("out")];
        if *list == List::TurnStart {
            // The first turn has the Battle Start Actions instead.
            let turn = builder.add("turn_info", []).out("turn");
            let is_later =
                builder.add("compare", [("a", turn), ("op", ">".into()), ("b", 1.into())]).out("result");
            builder.flow("gate", [("allow", is_later)], "out");
        }
        let party =
            builder.add("units", [("side", "allies".into()), ("of", trigger.out("unit"))]).out("units");
        builder.for_each(party, call);
    }
    builder.comment(list.name());
    let mut rules = rules.clone();
    crate::editing::merge(rules.graph_mut(), builder.graph, (0, 0)).map_err(|refused| refused.0)?;
    Ok(rules)
}
