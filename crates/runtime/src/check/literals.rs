//! Checks what is typed into each node against its ports.

use super::{Checked, Pin, Scope};
use crate::catalog::{Port, PortRole};
use crate::graph::Literal;
use crate::limits;
use crate::problem::{Code, Place, Problem, suggest};
use crate::value::Type;

pub(super) fn check(scope: &Scope<'_>, checked: &mut Checked) {
    let mut problems = Vec::new();
    for (index, (id, node)) in scope.source.graph.nodes.iter().enumerate() {
        let Some(shape) = checked.shape(index) else { continue };
        for (name, literal) in &node.set {
            let place = Place::port(id, name);
            match shape.find(name, PortRole::takes_value) {
                // A value left behind on an input whose wire has changed its type does no harm.
                Some(port)
                    if shape.ports[port].class.is_some()
                        && checked.link(Pin { node: index, port }).is_some() => {}
                Some(port) => problems.extend(check_value(scope, &shape.ports[port], literal, place)),
                None if shape.incomplete => {}
                None => {
                    let known =
                        shape.ports.iter().filter(|port| port.role.takes_value()).map(|port| &*port.name);
                    let message = format!("{} has no input or setting called {name:?}", shape.title);
                    let advice = suggest(name, known).unwrap_or("remove it".to_owned());
                    problems.push(Problem::new(Code::UnknownPort, place, message, advice));
                }
            }
        }
        for (position, port) in shape.ports.iter().enumerate().filter(|(_, port)| !port.hidden) {
            if checked.link(Pin { node: index, port: position }).is_some() {
                continue;
            }
            let set = node.set.get(&*port.name);
            let place = || Place::port(id, &port.name);
            if port.required && set.or(port.default.as_ref()).is_none_or(|value| value.as_text() == Some(""))
            {
                let advice = if port.role == PortRole::Setting {
                    "pick a value for it"
                } else {
                    "wire it or give it a value"
                };
                problems.push(Problem::new(
                    Code::MissingValue,
                    place(),
                    format!("{} needs its {:?}", shape.title, port.name),
                    advice,
                ));
            } else if let (None, Some(default)) = (set, &port.default) {
                // A default can name something that this project lacks, such as a zone.
                problems.extend(
                    mismatch(scope, &port.ty, default, place())
                        .filter(|problem| problem.code == Code::UnknownName),
                );
            }
        }
    }
    checked.problems.extend(problems);
}

fn check_value(scope: &Scope<'_>, port: &Port, literal: &Literal, place: Place) -> Option<Problem> {
    let options = || port.options.iter().map(|option| &**option);
    if !port.options.is_empty() && !options().any(|option| literal.as_text() == Some(option)) {
        let advice = suggest(&literal.plain(), options()).unwrap_or_default();
        return Some(Problem::new(
            Code::BadValue,
            place,
            format!("{literal} is not a choice for {:?}", port.name),
            advice,
        ));
    }
    mismatch(scope, &port.ty, literal, place)
}

/// Why a literal cannot be a value of this type.
pub(super) fn mismatch(scope: &Scope<'_>, ty: &Type, literal: &Literal, place: Place) -> Option<Problem> {
    if literal.items().len().max(literal.as_text().map_or(0, |text| text.chars().count())) > limits::LIST {
        let message = format!("this value has more than {} items or characters", limits::LIST);
        return Some(Problem::new(Code::TooLarge, place, message, "shorten it"));
    }
    let advice = match (ty, literal) {
        (Type::List(item), _) => {
            return literal.items().iter().find_map(|one| mismatch(scope, item, one, place.clone()));
        }
        (Type::Name(kind), Literal::Text(name)) if !name.is_empty() && !scope.knows(kind, name) => {
            return Some(Problem::unknown(place, kind, name, scope.candidates(kind, name)));
        }
        (Type::Bool, Literal::Bool(_)) | (Type::Text | Type::Name(_), Literal::Text(_)) => return None,
        (Type::Float, Literal::Int(_) | Literal::Float(_)) => return None,
        (Type::Int, _) if literal.as_int().is_some() => return None,
        (Type::Any, Literal::List(_)) => "list plain numbers or texts",
        (Type::Any, _) => return None,
        (Type::Entity(_), _) => "it cannot be typed in: wire it from another node",
        (Type::Bool, _) => "write true or false, without quotes",
        (Type::Int, _) => "write a whole number, without quotes",
        (Type::Float, Literal::Text(text)) if text.contains(',') => {
            "write a number without quotes, and decimals with a point, as in 0.75"
        }
        (Type::Float, _) => "write a number, without quotes",
        _ => "write a text in double quotes",
    };
    Some(Problem::new(Code::WrongType, place, format!("this takes {ty}, not {literal}"), advice))
}
