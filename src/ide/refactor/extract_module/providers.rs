//! Tells the new module which providers it needs, and hands it the configurations that it would not inherit.

use std::collections::{BTreeMap, BTreeSet};

use super::Extraction;
use crate::ide::refactor::{Refusable, refuse, text};
use crate::module::{Module, ProviderName, Requirement, Symbol, for_each_site};
use crate::syntax::{Expr, ExprKind, Name, quote};

/// Terraform supplies this provider itself.
const BUILT_IN: &str = "terraform";

pub(super) struct Providers<'a> {
    caller: &'a Module,
    /// The aliases that are used of each provider, by its local name. `None` stands for the default configuration.
    used: BTreeMap<Name, BTreeSet<Option<Name>>>,
}

impl<'a> Providers<'a> {
    pub fn of(extraction: &Extraction<'a>) -> Refusable<Self> {
        let mut providers = Self { caller: extraction.module(), used: BTreeMap::new() };
        let mut has_heirs = false;
        for declaration in &extraction.declarations {
            let chosen = match declaration.symbol {
                Symbol::Call(_) => declaration.argument("providers"),
                _ => declaration.argument("provider"),
            };
            let written: Vec<&Expr> = match chosen.map(|chosen| &chosen.value) {
                Some(Expr { kind: ExprKind::Object(items), .. }) => items.iter().map(|item| &item.value).collect(),
                other => other.into_iter().collect(),
            };
            for expr in written {
                let Some(name) = ProviderName::fixed_by(expr) else {
                    return refuse(format!("`{}` picks its provider by a key", declaration.symbol));
                };
                providers.add(name);
            }
            declaration.provider().into_iter().for_each(|name| providers.add(name));
            has_heirs |= matches!(declaration.symbol, Symbol::Call(_)) && chosen.is_none();
        }
        // A `providers` argument takes the place of inheritance, on which a moved call may rely.
        if has_heirs && providers.has_aliases() {
            for local_name in extraction.selection.linked.providers.keys() {
                providers.add(ProviderName { local_name: local_name.clone(), alias: None });
            }
        }
        providers.add_those_with_functions(extraction);
        Ok(providers)
    }

    fn add(&mut self, name: ProviderName) {
        if name.local_name != BUILT_IN {
            self.used.entry(name.local_name).or_default().insert(name.alias);
        }
    }

    fn add_those_with_functions(&mut self, extraction: &Extraction) {
        for_each_site(extraction.selection.file.body(), None, &mut |site| {
            site.attribute.value.walk(&mut |expr, _| {
                if let ExprKind::Call(call) = &expr.kind
                    && let Some((local_name, _)) =
                        call.function().strip_prefix("provider::").and_then(|it| it.split_once("::"))
                    && extraction.holds(expr.span)
                {
                    self.used.entry(local_name.into()).or_default();
                }
                true
            });
        });
    }

    fn has_aliases(&self) -> bool {
        self.used.values().flatten().any(Option::is_some)
    }

    /// The call's `providers`, unless the default configurations are all that is needed.
    pub fn argument(&self) -> Option<String> {
        let mut lines = Vec::new();
        for (name, aliases) in &self.used {
            lines.extend(aliases.iter().map(|alias| address(name, alias)).map(|own| format!("{own} = {own}")));
        }
        self.has_aliases().then(|| text::block("providers =", &lines))
    }

    /// The module's `terraform` block.
    pub fn requirements(&self) -> Option<String> {
        let mut entries = Vec::new();
        for (name, aliases) in &self.used {
            // Terraform warns about a configuration that is passed to a module which does not require its provider.
            let required = self.caller.requirements.get(name);
            if required.is_some() || self.has_aliases() {
                entries.push(text::block(&format!("{name} ="), &entry(name, required, aliases)));
            }
        }
        (!entries.is_empty()).then(|| text::block("terraform", &[text::block("required_providers", &entries)]))
    }
}

fn entry(name: &Name, required: Option<&Requirement>, aliases: &BTreeSet<Option<Name>>) -> Vec<String> {
    let source = required.and_then(Requirement::source).and_then(Expr::as_str);
    let source = source.map_or_else(|| format!("hashicorp/{name}"), Name::to_string);
    let mut lines = vec![format!("source = {}", quote(&source))];
    let version = required.and_then(Requirement::version).and_then(Expr::as_str);
    lines.extend(version.map(|version| format!("version = {}", quote(version))));
    let passed = Vec::from_iter(aliases.iter().filter(|alias| alias.is_some()).map(|alias| address(name, alias)));
    if !passed.is_empty() {
        lines.push(format!("configuration_aliases = [{}]", passed.join(", ")));
    }
    lines
}

fn address(name: &Name, alias: &Option<Name>) -> String {
    Symbol::Provider { name: name.clone(), alias: alias.clone() }.to_string()
}
