//! The built-in functions of Terraform and OpenTofu.

mod arguments;
mod catalog;
mod conversion;
mod encoding;
mod format;
mod json;
mod lists;
mod maps;
mod network;
mod numbers;
mod passing;
mod patterns;
mod sets;
mod source;
mod strings;
mod time;
mod yaml;

use std::ops::RangeInclusive;

use arguments::{Arguments, converted};
pub use catalog::{all, lookup};
pub use json::decode_outline;
pub use passing::{Passes, Sensitivity};

use super::{Budget, Cause, Marks, Signature, Type, Value};
use crate::syntax::{Name, Span};

pub struct Function {
    pub name: Name,
    pub signature: Signature,
    pub passes: Passes,
    arity: RangeInclusive<usize>,
    behaviour: Behaviour,
}

/// Why a function refuses its arguments. The message never quotes one.
#[derive(Debug)]
pub struct Refusal {
    pub argument: usize,
    pub message: String,
    /// Any value of the same type would be refused.
    pub is_about_type: bool,
}

enum Failure {
    Refused(Refusal),
    /// We cannot tell what Terraform would do.
    Unsure,
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Failure::Refused(refusal)
    }
}

type Outcome<T = Value> = Result<T, Failure>;
type Implementation = fn(Arguments) -> Outcome;

#[derive(Clone, Copy)]
enum Behaviour {
    /// The function needs all of every argument, so one unknown part makes the result unknown.
    Plain(Implementation),
    /// The function reads all of its arguments, and deals with unknown and opaque parts itself.
    Partial(Implementation),
    /// Like `Partial`, but only moves elements about, so each keeps its own marks.
    Rearranging(Implementation),
    /// Like `Rearranging`, but looks no deeper than the top of its arguments when they are known.
    Shallow(Implementation),
    /// The function sets the marks of its result itself.
    Marking(Implementation),
    /// The function gives a new value during apply.
    Impure,
    /// The function reads the machine or the clock, or is carried out by the evaluator of expressions.
    Opaque,
}

fn behaviour(name: &str) -> Behaviour {
    let families = [
        conversion::behaviour,
        encoding::behaviour,
        format::behaviour,
        json::behaviour,
        lists::behaviour,
        maps::behaviour,
        network::behaviour,
        numbers::behaviour,
        patterns::behaviour,
        sets::behaviour,
        source::behaviour,
        strings::behaviour,
        time::behaviour,
        yaml::behaviour,
    ];
    match name {
        "bcrypt" | "timestamp" | "uuid" => Behaviour::Impure,
        _ => families.iter().find_map(|find| find(name)).unwrap_or(Behaviour::Opaque),
    }
}

impl Function {
    /// How many arguments it takes, which can be fewer than its signature admits.
    pub fn arity(&self) -> RangeInclusive<usize> {
        self.arity.clone()
    }

    /// Whether each call gives a new value.
    pub fn is_impure(&self) -> bool {
        matches!(self.behaviour, Behaviour::Impure)
    }

    /// Whether a call with a known result costs no more for large arguments.
    pub fn is_shallow(&self) -> bool {
        matches!(self.behaviour, Behaviour::Shallow(_))
    }

    /// Calls the function. `arguments` must have passed [`prepare`], and their number must be within the arity.
    pub fn call(&self, arguments: &[Value], span: Span, budget: &Budget) -> Result<Value, Refusal> {
        let declared = || self.signature.result.clone();
        let outcome = match self.behaviour {
            Behaviour::Plain(_) if !arguments.iter().all(Value::is_wholly_known) => {
                Ok(Arguments { values: arguments, budget }.pending(declared()))
            }
            Behaviour::Plain(run)
            | Behaviour::Partial(run)
            | Behaviour::Rearranging(run)
            | Behaviour::Shallow(run)
            | Behaviour::Marking(run) => run(Arguments { values: arguments, budget }),
            Behaviour::Impure => {
                let cause = Cause { subject: format!("{}()", self.name).into(), attribute: None, span: Some(span) };
                Ok(Value::unknown(declared(), cause).refined(|refinement| refinement.is_incomplete = true))
            }
            Behaviour::Opaque => Err(Failure::Unsure),
        };
        let result = match outcome {
            Ok(result) => result,
            Err(Failure::Unsure) => Value::opaque(declared()),
            Err(Failure::Refused(refusal)) => return Err(refusal),
        };
        let marks = arguments.iter().enumerate().map(|(position, argument)| match self.behaviour {
            Behaviour::Marking(_) => Marks::default(),
            // The default of `lookup` brings its marks only when it is the result.
            Behaviour::Shallow(_) if position == 2 && result.pending_type().is_none() => Marks::default(),
            Behaviour::Rearranging(_) | Behaviour::Shallow(_) if result.pending_type().is_none() => argument.marks,
            _ => argument.deep_marks(),
        });
        let marks = marks.fold(Marks::default(), Marks::union);
        Ok(result.with_marks(marks))
    }
}

/// Converts each argument to the type of its parameter.
pub fn prepare(signature: &Signature, arguments: &[Value]) -> Result<Vec<Value>, Refusal> {
    let prepared = arguments.iter().enumerate().map(|(position, argument)| match signature.parameter(position) {
        Some(parameter) if argument.is_null() && !parameter.allows_null => {
            Err(Refusal { argument: position, message: "it is null".into(), is_about_type: false })
        }
        Some(parameter) => converted(position, argument, &parameter.ty),
        None => Ok(argument.clone()),
    });
    prepared.collect()
}

/// The type of every element or attribute, if they share one.
pub fn element_type(collection: &Value) -> Type {
    match collection.outline() {
        Type::Tuple(_) | Type::Object(_) if collection.pending_type().is_none() => {
            Type::shared(collection.children().map(Value::ty))
        }
        ty => Type::shared(ty.children().cloned()),
    }
}
