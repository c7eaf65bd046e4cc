//! The provider configurations that a test file has, and those that its runs pass on.

use super::{RULE, TestCheck};
use crate::module::{ProviderName, Symbol, picks_module};
use crate::rules::Diagnostic;
use crate::rules::language::{common, unknown_reference};
use crate::syntax::{Block, ExprKind, ObjectItem};

/// The configuration that a `provider` or a `mock_provider` block is.
pub(super) fn configured_by(block: &Block) -> Option<Symbol> {
    let name = block.label(0).filter(|_| matches!(block.kind.name.as_str(), "provider" | "mock_provider"))?.clone();
    let alias = block.body.attribute("alias").and_then(|alias| alias.value.as_str()).cloned();
    Some(Symbol::Provider { name, alias })
}

impl TestCheck<'_, '_> {
    pub(super) fn providers(&self, found: &mut Vec<Diagnostic>) {
        let configured = Vec::from_iter(self.file.body().blocks().filter_map(|block| configured_by(block)));
        for run in self.runs() {
            let Some(ExprKind::Object(items)) = run.body.attribute("providers").map(|all| &all.value.kind) else {
                continue;
            };
            for item in items {
                found.extend(self.unconfigured(item, &configured).or_else(|| self.mismatch(run, item)));
            }
        }
    }

    /// The module's own `provider` blocks do not count.
    fn unconfigured(&self, item: &ObjectItem, configured: &[Symbol]) -> Option<Diagnostic> {
        let passed = ProviderName::written_as(&item.value)?.symbol();
        if configured.contains(&passed) || !self.file.tree.errors.is_empty() {
            return None;
        }
        let names = Vec::from_iter(configured.iter().map(Symbol::to_string));
        let meant = self.source.nearest(&passed.to_string(), names.iter().map(String::as_str));
        let message = format!("this file has no `provider` or `mock_provider` block for `{passed}`");
        Some(Diagnostic::new(&unknown_reference::RULE, item.value.span, message).suggest(item.value.span, meant))
    }

    fn mismatch(&self, run: &Block, item: &ObjectItem) -> Option<Diagnostic> {
        let providers = &self.tested_by(run).filter(|_| !picks_module(run))?.providers;
        let address_of = |name| Some(&providers.get(&ProviderName::written_as(name)?.local_name)?.address);
        let (wanted, given) = (address_of(&item.key)?, address_of(&item.value)?);
        common::check_passed_provider(&RULE, item.value.span, wanted, given)
    }
}
