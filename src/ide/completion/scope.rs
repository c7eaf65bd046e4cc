//! What an argument can refer to.

use crate::ide::place::{Place, Subexpr};
use crate::module::{Availability, Declaration, FileKind, Symbol};
use crate::schema::{TypeKind, Usage};

/// Whether references may stand here. They may not where Terraform needs a constant.
pub fn takes_references(place: &Place, subexpr: &Subexpr) -> bool {
    let is_in_settings = place.blocks.first().is_some_and(|block| block.kind.name == "terraform");
    let is_constant = subexpr.argument.as_ref().is_some_and(|argument| argument.constant);
    !(place.file.kind == FileKind::Values || place.is_at(&["variable"]) || is_in_settings || is_constant)
}

/// Whether `each`, `count`, `self`, `path` or `terraform` can be used here.
pub fn is_in_scope(place: &Place, subexpr: &Subexpr, name: &str) -> bool {
    let Some(top) = place.blocks.first() else { return false };
    if place.is_in_test() && !place.is_at(&["run", "assert"]) && name != "each" {
        return false;
    }
    place.linked.module.availability(name, top, subexpr.attribute.name.span) == Availability::Available
}

/// The declarations that the argument can refer to, which never include its own.
pub fn visible<'a>(place: &Place<'a>, subexpr: &Subexpr) -> impl Iterator<Item = &'a Declaration> {
    let file = place.file.kind;
    let own = own_symbol(place, subexpr);
    let (usage, argument, is_in_test) = (subexpr.usage, subexpr.attribute.name.name.as_str(), place.is_in_test());
    let enclosing = place.blocks.first().map_or("", |block| block.kind.name.as_str());
    let innermost = place.blocks.last().map_or("", |block| block.kind.name.as_str());
    let is_visible = move |declared: &&Declaration| match (&declared.symbol, argument) {
        (Symbol::Provider { .. }, _) => false,
        (symbol, _) if own.as_ref() == Some(symbol) => false,
        (Symbol::Stack { kind, .. }, _) => kind.is_readable_in(file) && (usage == Usage::Value || kind.is_call()),
        _ if file.is_of_stack() || declared.is_for_query && file != FileKind::Query => false,
        (symbol, "target") if let Some(overridden) = innermost.strip_prefix("override_") => match symbol {
            Symbol::Resource { kind, .. } => Symbol::type_kind(overridden) == Some(*kind),
            _ => matches!(symbol, Symbol::Call(_)),
        },
        (Symbol::Call(_), "expect_failures") => false,
        (symbol, _) if is_in_test && usage == Usage::Value && innermost != "assert" => symbol.is_any_variable(),
        (Symbol::Resource { kind: TypeKind::Action, .. }, _) => usage == Usage::References && argument == "actions",
        (Symbol::Check(_), _) => argument == "expect_failures",
        (Symbol::Output(_), _) if usage == Usage::Value => is_in_test,
        _ if usage == Usage::Value => true,
        (_, "actions") => false,
        (Symbol::Variable(_) | Symbol::Output(_), _) => argument == "expect_failures",
        (Symbol::Local(_), _) => false,
        (_, "replace_triggered_by") => is_resource(declared, TypeKind::Resource),
        (Symbol::Resource { kind, .. }, _) if matches!(enclosing, "moved" | "import" | "removed") => {
            *kind == TypeKind::Resource
        }
        _ => true,
    };
    place.scope().module.declarations.iter().filter(is_visible)
}

/// The declaration that is being written, unless it may refer to itself.
fn own_symbol(place: &Place, subexpr: &Subexpr) -> Option<Symbol> {
    let block = place.resource_block().or(place.blocks.first().copied())?;
    match block.kind.name.as_str() {
        "locals" => Some(Symbol::local_in(place.file.kind, subexpr.attribute.name.name.clone())),
        // A variable's validation refers to that variable.
        "variable" => None,
        _ if place.is_in_test() => None,
        _ => Symbol::declared_in(place.file.kind, block),
    }
}

pub fn is_resource(declared: &Declaration, wanted: TypeKind) -> bool {
    matches!(declared.symbol, Symbol::Resource { kind, .. } if kind == wanted)
}
