//! What the mocks and overrides of a test stand in for.

use std::sync::Arc;

use super::{LinkedModule, Located, ObjectAddress, ProviderName, Symbol, TestFile};
use crate::schema::{Provider, TypeKind, TypeSchema};
use crate::syntax::Block;

/// What the `defaults`, `values` or `outputs` of a block are for.
pub enum Mocked<'a> {
    Type(&'a Arc<Provider>, TypeSchema),
    Module(&'a LinkedModule),
}

/// The kind of type that a `mock_resource` or a `mock_data` block names.
pub fn mocked_kind(block: &Block) -> Option<TypeKind> {
    match block.kind.name.as_str() {
        "mock_resource" => Some(TypeKind::Resource),
        "mock_data" => Some(TypeKind::Data),
        _ => None,
    }
}

impl<'a> TestFile<'a> {
    /// The provider of the type that a mock names. `top` is the top-level block that holds the mock, or is the mock.
    pub fn provider_of_mock(&self, top: &Block, mock: &Block) -> Option<&'a Arc<Provider>> {
        let local_name = match top.kind.name.as_str() {
            "mock_provider" => top.label(0)?.clone(),
            _ => ProviderName::implied_by(mock.label(0)?).local_name,
        };
        [self.subject].into_iter().chain(self.modules.iter().copied()).find_map(|it| it.providers.get(&local_name))
    }

    /// Where an override's target is. One that is outside the runs may be in any module that they run.
    pub fn locate(&self, top: &Block, target: &ObjectAddress) -> Located<'a> {
        let Some(first) = self.module_in(top) else { return Located::Unknown };
        let located = target.locate(self.snapshot, first);
        if top.kind.name == "run" || !matches!(located, Located::Absent(..)) {
            return located;
        }
        let in_run = |run: &&Block| self.module_in(run).map_or(Located::Unknown, |it| target.locate(self.snapshot, it));
        let mut runs = Vec::from_iter(self.runs.values());
        runs.sort_by_key(|run| run.span);
        runs.into_iter().map(in_run).find(|other| !matches!(other, Located::Absent(..))).unwrap_or(located)
    }

    pub fn mocked_by(&self, top: &Block, block: &Block) -> Option<Mocked<'a>> {
        if let Some(kind) = mocked_kind(block) {
            let provider = self.provider_of_mock(top, block)?;
            return Some(Mocked::Type(provider, provider.block(kind, block.label(0)?)?));
        }
        let (target, _) = ObjectAddress::of(block, "target")?;
        let Located::Found(owner, declaration) = self.locate(top, &target) else { return None };
        if let Symbol::Call(name) = &declaration.symbol {
            return self.snapshot.child(owner, name).map(Mocked::Module);
        }
        let resource = declaration.block()?;
        Some(Mocked::Type(owner.provider_of(resource)?, owner.schema_of(resource)?))
    }
}
