//! Tells whether a port has to say `ephemeral = true`, without which it cannot carry an ephemeral value.
//!
//! The rules follow ephemeral values too, but miss one where they are in doubt, so that no finding is false. A miss
//! here would leave the new module invalid, so all that a local value reads counts.

use rustc_hash::FxHashSet;

use crate::module::{Declaration, LinkedModule, Reference, Snapshot, Symbol, Target};
use crate::schema::TypeKind;
use crate::syntax::{ExprKind, Span};

pub(super) fn may_be_ephemeral(snapshot: &Snapshot, linked: &LinkedModule, start: &Reference) -> bool {
    let (mut pending, mut seen) = (vec![start], FxHashSet::default());
    while let Some(reference) = pending.pop() {
        let member = reference.member.as_ref().map(|member| &member.name);
        let declared = reference.symbol().and_then(|symbol| linked.module.declaration(symbol));
        let found = match (&reference.target, declared) {
            (Target::Context(_), _) => reference.reads_applying(),
            (Target::Symbol(Symbol::Resource { kind, .. }), _) => *kind == TypeKind::Ephemeral,
            (Target::Symbol(Symbol::Variable(_)), Some(variable)) => variable.is_ephemeral(),
            (Target::Symbol(Symbol::Call(name)), _) => {
                let mut outputs = snapshot.child(linked, name).into_iter().flat_map(|child| child.module.outputs());
                outputs.any(|output| output.is_ephemeral() && member.is_none_or(|name| name == output.symbol.name()))
            }
            (_, Some(local)) if seen.insert(local.id) => {
                let cleared = cleared_parts(local);
                let references = linked.module.references_of(local);
                pending.extend(references.filter(|it| cleared.iter().all(|span| !span.contains(it.span))));
                false
            }
            _ => false,
        };
        if found {
            return true;
        }
    }
    false
}

/// The calls of `ephemeralasnull` in a local value.
fn cleared_parts(local: &Declaration) -> Vec<Span> {
    let mut spans = Vec::new();
    if let Some(attribute) = local.item.as_attribute() {
        attribute.value.walk(&mut |expr, _| {
            let clears = matches!(&expr.kind, ExprKind::Call(call) if call.function() == "ephemeralasnull");
            spans.extend(clears.then_some(expr.span));
            !clears
        });
    }
    spans
}
