//! Tells whether a module is a root, for the faults that only a root can have.

use crate::module::{FileKind, Symbol};
use crate::rules::Source;

/// A module that nothing here calls may be published for others to call, so it has to show that it is a root.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Child,
    Uncalled,
    /// It configures a provider, or has values that Terraform loads by itself.
    LikelyRoot,
    /// It says where its state is kept.
    Root,
}

pub(super) fn role_of(source: &Source) -> Role {
    let module = source.module;
    if source.snapshot.callers_of(source.linked).next().is_some() {
        return Role::Child;
    }
    if module.backend().is_some() {
        return Role::Root;
    }
    let has_values = module.files.iter().any(|file| file.kind == FileKind::Values && file.is_loaded_automatically());
    let has_provider =
        module.declarations.iter().any(|declared| matches!(declared.symbol, Symbol::Provider { alias: None, .. }));
    match (has_values || has_provider, source.snapshot.is_root(&module.directory)) {
        (true, _) => Role::LikelyRoot,
        (false, true) => Role::Uncalled,
        (false, false) => Role::Child,
    }
}
