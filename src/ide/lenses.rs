//! How often a module reads each declaration of a file.
//!
//! Outputs have no count: their readers are other modules, which are not searched on every keystroke.

use rustc_hash::FxHashMap;

use crate::module::{Module, Reference, SourceFile, StackKind, Symbol};
use crate::schema::{TypeKind, Usage};
use crate::syntax::Span;

/// The name of each declaration, in source order, with the number of references to it.
pub fn reference_counts(module: &Module, file: &SourceFile) -> Vec<(Span, usize)> {
    let is_counted = |symbol: &Symbol| {
        symbol.stack_kind().is_none_or(|kind| kind.is_readable_in(file.kind))
            && !matches!(symbol, Symbol::Output(_) | Symbol::Check(_) | Symbol::Provider { alias: None, .. })
    };
    let mut counts: FxHashMap<&Symbol, (Span, usize)> = FxHashMap::default();
    for declared in &module.declarations {
        if declared.name_span.file == file.id() && is_counted(&declared.symbol) {
            counts.insert(&declared.symbol, (declared.name_span, 0));
        }
    }
    for reference in counted_references(module) {
        let Some(symbol) = reference.symbol() else { continue };
        if let Some((_, count)) = counts.get_mut(symbol) {
            *count += 1;
        }
    }
    // A resource or a call is there for its own sake, so it is no news that nothing reads it.
    let stands_alone = |symbol: &Symbol| match symbol {
        Symbol::Stack { kind, .. } => kind.is_call() || *kind == StackKind::Deployment,
        _ => matches!(symbol, Symbol::Call(_) | Symbol::Resource { kind: TypeKind::Resource, .. }),
    };
    counts.retain(|symbol, (_, count)| *count > 0 || !stands_alone(symbol));
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort();
    counts
}

/// The references that the count of the declaration at `name` stands for.
pub fn counted_at(module: &Module, name: Span) -> Vec<Span> {
    let Some(declared) = module.declaration_around(name) else { return Vec::new() };
    let own = counted_references(module).filter(|reference| reference.symbol() == Some(&declared.symbol));
    own.map(|reference| reference.name_span).collect()
}

fn counted_references(module: &Module) -> impl Iterator<Item = &Reference> {
    module.declaring_files().flat_map(|file| file.references()).filter(|reference| reference.usage != Usage::Address)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::module::fixture::Fixture;

    #[test]
    fn counts_reads_in_all_files() {
        let fixture = Fixture::new(
            "variable \"a\" {}\nresource \"t\" \"b\" { c = var.a }\nmoved { to = t.b }\n#- more.tf\noutput \"d\" { value = var.a }",
        );
        let counts = reference_counts(&fixture.module().module, &fixture.files[0]);
        assert_eq!(counts.iter().map(|&(name, count)| (fixture.text(name), count)).collect::<Vec<_>>(), [("a", 2)]);
        assert_eq!(counted_at(&fixture.module().module, counts[0].0).len(), 2);
    }
}
