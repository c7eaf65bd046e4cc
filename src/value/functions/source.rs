//! The built-in provider's functions that write values as Terraform source, for values that fit on a line.

use super::Behaviour::{self, Plain};
use super::Outcome;
use super::arguments::{Arguments, string, sure, sure_that};
use crate::syntax::{is_identifier, quote};
use crate::value::{Kind, Value};

pub(super) fn behaviour(name: &str) -> Option<Behaviour> {
    Some(match name {
        "provider::terraform::encode_expr" => Plain(|arguments| string(expression(&arguments[0])?)),
        "provider::terraform::encode_tfvars" => Plain(assignments),
        _ => return None,
    })
}

fn expression(value: &Value) -> Outcome<String> {
    match &value.kind {
        Kind::Null(_) => Ok("null".into()),
        Kind::Bool(truth) => Ok(truth.to_string()),
        Kind::Number(number) => Ok(number.to_string()),
        Kind::String(text) => Ok(quote(text)),
        _ => {
            Ok(format!("[{}]", sure(value.elements())?.iter().map(expression).collect::<Outcome<Vec<_>>>()?.join(", ")))
        }
    }
}

fn assignments(arguments: Arguments) -> Outcome {
    const MAX_NAME_LENGTH: usize = 100;
    let fields = arguments.fields(0)?;
    let width = fields.keys().map(|name| name.len()).max().unwrap_or_default();
    sure_that(width <= MAX_NAME_LENGTH && fields.keys().all(|name| name.is_ascii() && is_identifier(name)))?;
    let lines = fields.iter().map(|(name, value)| Ok(format!("{:width$} = {}\n", name.as_str(), expression(value)?)));
    string(lines.collect::<Outcome<String>>()?)
}
