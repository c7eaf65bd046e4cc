//! Which provider and which of its configurations a name stands for, within a module and across a call.

use std::fmt;

use super::{Declaration, LinkedModule, Module, ProviderName, Symbol};
use crate::schema::Address;
use crate::syntax::ExprKind;

impl ProviderName {
    pub fn symbol(&self) -> Symbol {
        Symbol::Provider { name: self.local_name.clone(), alias: self.alias.clone() }
    }
}

impl fmt::Display for ProviderName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.symbol().fmt(formatter)
    }
}

impl Module {
    /// The provider that Terraform takes a local name for. `None` if that cannot be told.
    pub fn required_address(&self, local_name: &str) -> Option<Address> {
        match self.requirements.get(local_name).and_then(|entry| entry.source()) {
            Some(source) => Address::parse(source.as_str()?).ok(),
            None if self.has_unknown_files || self.has_syntax_errors() => None,
            None => Some(Address::implied(local_name)),
        }
    }

    /// The `provider` block of that name, unless it has no settings and so only asks the caller for a configuration.
    pub fn configuration_of(&self, name: &ProviderName) -> Option<&Declaration> {
        let declaration = self.declaration(&name.symbol())?;
        declaration.parts().any(|part| !matches!(part.name().name.as_str(), "alias" | "version")).then_some(declaration)
    }
}

impl LinkedModule {
    /// Which of its configurations a call hands to `callee` as `name`: `Some(None)` for none, and `None` if an index
    /// such as `aws.region[each.key]` picks it.
    pub fn handed_over(&self, call: &Declaration, callee: &Self, name: &ProviderName) -> Option<Option<ProviderName>> {
        let Some(providers) = call.argument("providers") else { return Some(self.inherited_by(callee, name)) };
        let ExprKind::Object(items) = &providers.value.kind else { return None };
        match items.iter().find(|item| ProviderName::written_as(&item.key).as_ref() == Some(name)) {
            Some(item) => ProviderName::fixed_by(&item.value).map(Some),
            None => Some(None),
        }
    }

    /// A default configuration is inherited by the provider's address, whatever its local names are.
    fn inherited_by(&self, callee: &Self, name: &ProviderName) -> Option<ProviderName> {
        let address = &callee.providers.get(&name.local_name).filter(|_| name.alias.is_none())?.address;
        let known = self.providers.iter().find(|(_, provider)| provider.address == *address);
        let local_name = known.map_or(&name.local_name, |(local_name, _)| local_name).clone();
        Some(ProviderName { local_name, alias: None })
    }
}
