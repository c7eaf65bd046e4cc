//! Which providers a module asks for, and which one a resource uses.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Declaration, Module, Symbol};
use crate::syntax::{Attribute, Block, Expr, ExprKind, Name, Span};

/// An entry of `required_providers`.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub entry: Arc<Attribute>,
}

/// Names a provider configuration within a module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProviderName {
    pub local_name: Name,
    pub alias: Option<Name>,
}

impl Requirement {
    pub fn source(&self) -> Option<&Expr> {
        self.field("source")
    }

    /// The entry's `version`, or all of it in the legacy form `aws = "~> 2.0"`.
    pub fn version(&self) -> Option<&Expr> {
        let value = &self.entry.value;
        if value.as_str().is_some() { Some(value) } else { self.field("version") }
    }

    /// The configurations that a caller has to pass, each with its place in `configuration_aliases`.
    pub fn aliases(&self) -> impl Iterator<Item = (ProviderName, Span)> {
        let listed = match self.field("configuration_aliases").map(|list| &list.kind) {
            Some(ExprKind::Tuple(elements)) => elements.as_slice(),
            _ => &[],
        };
        listed.iter().filter_map(|element| Some((ProviderName::written_as(element)?, element.span)))
    }

    pub fn field(&self, name: &str) -> Option<&Expr> {
        let ExprKind::Object(items) = &self.entry.value.kind else { return None };
        items.iter().find(|item| item.key.as_str().is_some_and(|key| key == name)).map(|item| &item.value)
    }
}

/// Later entries, which come from override files, replace earlier ones.
/// A stack's entries count only in a folder that has no module.
pub(super) fn read(module: &Module) -> BTreeMap<Name, Requirement> {
    let of_stack = module.stack_files().iter().filter(|_| !module.has_configuration()).map(|file| file.body());
    module
        .unnamed_blocks_of("terraform")
        .map(|terraform| &terraform.body)
        .chain(of_stack)
        .flat_map(|body| body.blocks_of("required_providers"))
        .flat_map(|required| required.body.attributes())
        .map(|entry| (entry.name.name.clone(), Requirement { entry: entry.clone() }))
        .collect()
}

impl ProviderName {
    /// The configuration that a resource or `provider` block belongs to.
    pub fn of(block: &Block) -> Option<Self> {
        if block.kind.name == "provider"
            && let Some(Symbol::Provider { name, alias }) = Symbol::declared_by(block)
        {
            return Some(Self { local_name: name, alias });
        }
        Symbol::type_kind(&block.kind.name)?;
        let Some(chosen) = block.body.attribute("provider") else {
            return Some(Self::implied_by(block.label(0)?));
        };
        Self::written_as(&chosen.value)
    }

    /// Reads `aws.west`, with or without quotes.
    pub fn written_as(expr: &Expr) -> Option<Self> {
        if let Some(legacy) = expr.as_str() {
            let mut parts = legacy.split('.').map(Name::from);
            return Some(Self { local_name: parts.next()?, alias: parts.next() });
        }
        let (root, steps) = expr.as_provider_reference()?;
        let alias = steps.first().and_then(|step| step.as_attribute()).map(|alias| alias.name.clone());
        Some(Self { local_name: root.name, alias })
    }

    /// Like [`Self::written_as`], but `None` where an index picks one of several: `aws.region[each.key]`.
    pub fn fixed_by(expr: &Expr) -> Option<Self> {
        let is_indexed = expr.as_provider_reference().is_some_and(|(_, steps)| steps.len() > 1);
        Self::written_as(expr).filter(|_| !is_indexed)
    }

    pub fn implied_by(type_name: &str) -> Self {
        Self { local_name: type_name.split('_').next().unwrap_or(type_name).into(), alias: None }
    }
}

impl Declaration {
    pub fn provider(&self) -> Option<ProviderName> {
        ProviderName::of(self.block()?)
    }
}

impl Module {
    /// Each version constraint with its provider's local name: the requirements, then legacy `provider` blocks.
    pub fn version_constraints(&self) -> impl Iterator<Item = (&Name, &Expr)> {
        let required = self.requirements.iter().filter_map(|(name, requirement)| Some((name, requirement.version()?)));
        required.chain(self.declarations.iter().filter_map(|declaration| match &declaration.symbol {
            Symbol::Provider { name, .. } => Some((name, &declaration.argument("version")?.value)),
            _ => None,
        }))
    }
}
