use super::{FormulaError, Operator, Term};
use crate::value::Type;

/// The type of a term. `Float` stands for any number that may not be whole.
pub(super) fn type_of(term: &Term, name: &dyn Fn(&str) -> Type) -> Result<Type, FormulaError> {
    let (operator, terms) = match term {
        Term::Int(_) | Term::Call(..) => return Ok(Type::Int),
        Term::Decimal(_) => return Ok(Type::Float),
        Term::Bool(_) => return Ok(Type::Bool),
        Term::Text(_) => return Ok(Type::Text),
        Term::Name(text) => return Ok(name(text)),
        Term::Apply(operator, terms) => (*operator, terms),
    };
    let types = terms.iter().map(|term| type_of(term, name)).collect::<Result<Vec<_>, _>>()?;
    match operator {
        Operator::And | Operator::Or | Operator::Not => truth(&types),
        Operator::If => truth(&types[..1]).and_then(|_| alike(&types[1..])),
        Operator::Compare(comparison) if comparison.needs_order() => number(&types).map(|_| Type::Bool),
        Operator::Compare(_) => alike(&types).map(|_| Type::Bool),
        Operator::Divide => number(&types).map(|_| Type::Float),
        Operator::Round(_) => number(&types).map(|_| Type::Int),
        _ => number(&types),
    }
}

fn number(types: &[Type]) -> Result<Type, FormulaError> {
    match types.iter().find(|ty| !ty.fits(&Type::Float)) {
        Some(other) => Err(FormulaError::new(
            format!("the formula calculates with {other}"),
            "use numbers; `test ? 1 : 0` makes one",
        )),
        None => alike(types),
    }
}

fn truth(types: &[Type]) -> Result<Type, FormulaError> {
    match types.iter().find(|&ty| *ty != Type::Bool) {
        Some(other) => Err(FormulaError::new(
            format!("the formula uses {other} as true or false"),
            "compare it, as in `x > 0`",
        )),
        None => Ok(Type::Bool),
    }
}

fn alike(types: &[Type]) -> Result<Type, FormulaError> {
    types.iter().try_fold(types[0].clone(), |common, ty| {
        common.widen(ty).ok_or_else(|| {
            FormulaError::new(format!("the formula mixes {common} with {ty}"), "give both sides one type")
        })
    })
}
