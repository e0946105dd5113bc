//! What one of a game's own nodes gives in the sandbox, where the game is not there to run it.

use cardwave_runtime::graph::Literal;
use cardwave_runtime::{NodeDecl, NodeRole, PortRole, Type, Value};
use cardwave_workbench::scenario::Command;
use egui::Ui;

use super::form::line;
use crate::action::Actions;
use crate::model::Model;
use crate::widgets::{heading, literal_editor, picker};

pub fn show(ui: &mut Ui, model: &Model, decl: &NodeDecl, out: &mut Actions) {
    let Some(battle) = model.sandbox.battle() else { return };
    heading(ui, "In the sandbox");
    ui.weak("This is one of the game's own nodes. Here it logs its inputs, and gives what you set.");
    let exits = || {
        decl.ports
            .iter()
            .filter(|port| port.role == PortRole::FlowOut)
            .map(|port| port.name.to_string())
            .collect()
    };
    let outputs = decl.ports.iter().filter(|port| port.role.is_output()).map(|port| (&*port.name, &port.ty));
    for (port, ty) in outputs.chain([("exit", &Type::Flow)]) {
        let name = format!("{}.{port}", decl.id);
        let mut value = match battle.variable(&name) {
            Ok(Value::Bool(value)) => value.into(),
            Ok(Value::Int(value)) => value.into(),
            Ok(Value::Float(value)) => value.into(),
            Ok(Value::Text(text) | Value::Name(text)) => Literal::Text(text),
            _ => continue,
        };
        let old = value.clone();
        let label = format!("Sandbox {port}");
        line(ui, &crate::action::sentence(&port.replace('_', " ")), "", |ui| match ty {
            Type::Flow | Type::Name(_) => {
                let options = || if let Type::Name(kind) = ty { model.names(kind) } else { exits() };
                let (_, picked) = picker(ui, &label, &old.plain(), ui.available_width(), false, options);
                if let Some(picked) = picked {
                    value = Literal::Text(picked);
                }
            }
            _ => {
                literal_editor(ui, &label, ui.available_width().min(90.0), ty, &mut value);
            }
        });
        if value != old {
            out.give(Command::Var { name, value });
        }
    }
    if decl.role == NodeRole::Entry
        && ui.add_enabled(model.sandbox.takes_input(), egui::Button::new("Raise This Event")).clicked()
    {
        let in_hand = |id| {
            battle
                .unit(battle.player())?
                .zone("hand")?
                .iter()
                .find(|&&card| battle.card(card).is_some_and(|it| it.id() == id))
        };
        let card = model.focus.and_then(|it| model.definition(it)).and_then(|it| in_hand(it.id()));
        out.give(Command::Raise {
            event: decl.id.to_string(),
            subject: card.and_then(|&card| cardwave_workbench::scenario::pick_of_card(battle, card)),
        });
    }
}
