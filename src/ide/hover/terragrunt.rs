//! Hover on an expression in a Terragrunt file.

use super::{expressions, references, schemas};
use crate::ide::markdown::Markdown;
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::schema::language;
use crate::syntax::{ExprKind, Span};

pub fn describe(place: &Place, subexpr: &Subexpr, cursor: Span, contents: &mut Markdown) -> Option<Span> {
    match &subexpr.expr.kind {
        ExprKind::String(key) if subexpr.is_key => {
            schemas::argument(key, &part_schema::field(subexpr.expected.as_ref()?, key)?, contents);
            Some(subexpr.expr.span)
        }
        ExprKind::Call(call) if call.name.span.contains(cursor) => {
            if let Some(own) = language::terragrunt_functions().attributes.get(call.function()) {
                contents.code(format!("{}(...): {}", call.function(), own.ty));
                contents.text(own.description.clone()?);
            } else {
                expressions::function(place, &call.name.name, contents)?;
            }
            Some(call.name.span)
        }
        _ => references::foreign_output(place, subexpr.expr, cursor, contents),
    }
}
