//! Type constraints, as written in a variable's `type`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::embedded::Sealed;
use super::{Budget, Fault, FaultKind, evaluate};
use crate::module::non_constant_parts;
use crate::syntax::{Call, Expr, ExprKind, ObjectItem, Span};
use crate::value::{Field, Type, convert};

/// Text that could not be parsed counts as `any`.
pub fn type_constraint(expr: &Expr) -> Result<Type, Fault> {
    match &expr.kind {
        // Only a whole constraint may leave out its element type.
        ExprKind::Variable(name) if name == "list" => Ok(Type::list(Type::Any)),
        ExprKind::Variable(name) if name == "map" => Ok(Type::map(Type::Any)),
        _ => TypeReader::default().ty(expr),
    }
}

/// Holds the budget for the defaults of optional attributes.
#[derive(Default)]
struct TypeReader(Budget);

impl TypeReader {
    fn ty(&self, expr: &Expr) -> Result<Type, Fault> {
        match &expr.kind {
            ExprKind::Variable(name) => match name.as_str() {
                "any" => Ok(Type::Any),
                "bool" => Ok(Type::Bool),
                "number" => Ok(Type::Number),
                "string" => Ok(Type::String),
                "list" | "set" | "map" => {
                    invalid(expr.span, format!("`{name}` needs an element type, as in `{name}(string)`"))
                }
                "object" => invalid(expr.span, "`object` needs its attributes, as in `object({ name = string })`"),
                "tuple" => invalid(expr.span, "`tuple` needs its element types, as in `tuple([string, number])`"),
                _ => invalid(
                    expr.span,
                    format!("`{name}` is not a type\nthe simple types are `string`, `number`, `bool` and `any`"),
                ),
            },
            ExprKind::Call(call) => self.constructed(call, expr.span),
            ExprKind::Parenthesized(_) => invalid(expr.span, "a type is written without parentheses"),
            ExprKind::Unparsed(_) => Ok(Type::Any),
            ExprKind::String(_) => invalid(expr.span, "a type is written without quotes"),
            _ => invalid(expr.span, "expected a type, such as `string` or `list(number)`"),
        }
    }

    fn constructed(&self, call: &Call, span: Span) -> Result<Type, Fault> {
        let name = call.name.name.as_str();
        match (name, call.arguments.as_slice()) {
            ("list", [element]) => self.ty(element).map(Type::list),
            ("set", [element]) => self.ty(element).map(Type::set),
            ("map", [element]) => self.ty(element).map(Type::map),
            ("tuple" | "object", [Expr { kind: ExprKind::Unparsed(_), .. }]) => Ok(Type::Any),
            ("tuple", [Expr { kind: ExprKind::Tuple(elements), .. }]) => {
                elements.iter().map(|element| self.ty(element)).collect::<Result<_, _>>().map(Type::Tuple)
            }
            ("object", [Expr { kind: ExprKind::Object(items), .. }]) => self.object(items),
            ("list" | "set" | "map", _) => {
                invalid(span, format!("`{name}` takes one element type, as in `{name}(string)`"))
            }
            ("tuple", _) => invalid(span, "`tuple` takes a list of types, as in `tuple([string, number])`"),
            ("object", _) => {
                invalid(span, "`object` takes its attributes in braces, as in `object({ name = string })`")
            }
            ("optional", _) => invalid(call.name.span, "`optional` applies only to an attribute of an object type"),
            ("any" | "bool" | "number" | "string", _) => invalid(span, format!("`{name}` takes no arguments")),
            _ => invalid(
                call.name.span,
                format!("`{name}` is not a type\nthe compound types are `list`, `set`, `map`, `object` and `tuple`"),
            ),
        }
    }

    fn object(&self, items: &[ObjectItem]) -> Result<Type, Fault> {
        let mut fields = BTreeMap::new();
        for item in items {
            match &item.key.kind {
                ExprKind::String(_) if item.key.as_name().is_some_and(|name| name.span != item.key.span) => {
                    return invalid(item.key.span, "an attribute of an object type is named without quotes");
                }
                ExprKind::String(name) => fields.insert(name.clone(), self.field(&item.value)?),
                ExprKind::Unparsed(_) => return Ok(Type::Any),
                _ => return invalid(item.key.span, "an attribute of an object type needs a plain name"),
            };
        }
        Ok(Type::Object(Arc::new(fields)))
    }

    fn field(&self, expr: &Expr) -> Result<Field, Fault> {
        let (ty, default) = match &expr.kind {
            ExprKind::Call(call) if call.name.name == "optional" => match call.arguments.as_slice() {
                [ty] => (self.ty(ty)?, None),
                [ty, default] => (self.ty(ty)?, Some(default)),
                _ => return invalid(expr.span, "`optional` takes a type and at most one default"),
            },
            _ => return Ok(Field { ty: self.ty(expr)?, ..Field::default() }),
        };
        if let Some(part) = default.and_then(|default| non_constant_parts(default).first().copied()) {
            return invalid(part.span, "the default of an optional attribute cannot hold a reference or a call");
        }
        let default = default.map(|default| {
            convert(&evaluate(default, &Sealed(&self.0), &mut Vec::new()), &ty).or_else(|error| {
                invalid(default.span, format!("this default does not fit the attribute's type: {error}"))
            })
        });
        Ok(Field { default: default.transpose()?.filter(|default| !default.is_null()), ty, optional: true })
    }
}

fn invalid<T>(span: Span, message: impl Into<String>) -> Result<T, Fault> {
    Err(Fault::new(FaultKind::TypeMismatch, span, message))
}
