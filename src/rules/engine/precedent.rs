//! What one check of a module tells the next: which declarations need no second look.
//!
//! A declaration that had a finding is checked again, so a finished check has none that is stale.

use std::sync::Arc;

use crate::module::{Effects, Focus, LinkedModule, Module, ModuleId, ModuleVersion, Snapshot, Symbol, effects};
use crate::rules::{Checker, Diagnostic, language, releases, style};

pub struct Precedent {
    snapshot: Arc<Snapshot>,
    module: ModuleId,
    faulty: Vec<Symbol>,
    /// A finding lies outside the declarations, as on a provider's version, so no focus would bring its rule to run.
    has_loose_finding: bool,
    depends_on_order: bool,
}

impl Precedent {
    /// `found` is all that `checker` has found in a finished check, before the user's policy applies.
    /// `None` for a module with a syntax error, which excuses faults far away from it.
    pub fn new(
        snapshot: &Arc<Snapshot>,
        linked: &LinkedModule,
        checker: &Checker,
        found: &[Diagnostic],
    ) -> Option<Self> {
        if linked.module.has_syntax_errors() {
            return None;
        }
        // These are common, and their rules read the whole module anyway.
        let of_whole = [&language::unused_declaration::RULE, &releases::unsupported_feature::RULE];
        let of_focus = found
            .iter()
            .filter(|finding| !of_whole.iter().chain(&style::OF_WHOLE_MODULE).any(|rule| finding.is_of(rule)));
        let faulty = of_focus.filter_map(|finding| linked.module.declaration_around(finding.place_in_module()));
        let faulty = faulty.map(|declaration| declaration.symbol.clone()).collect();
        let is_loose = |finding: &Diagnostic| {
            !finding.is_generic() && linked.module.declaration_around(finding.place_in_module()).is_none()
        };
        Some(Self {
            snapshot: snapshot.clone(),
            module: linked.id,
            faulty,
            has_loose_finding: found.iter().any(is_loose),
            depends_on_order: checker.depends_on_order(),
        })
    }

    /// All that can have a finding in another snapshot of the module, if the rules and the providers' facts are the same.
    /// `None` if that is the whole module.
    pub fn suspects(&self, snapshot: &Snapshot, linked: &LinkedModule) -> Option<Suspects> {
        if self.depends_on_order {
            return None;
        }
        let module = &linked.module;
        let old = ModuleVersion { snapshot: &self.snapshot, linked: self.snapshot.get(self.module) };
        let Effects { is_edited: mut is_near, is_affected: mut is_wanted, may_have_lost_resources } =
            effects(old, ModuleVersion { snapshot, linked })?;
        // These nest, share their headers, have replaced text, or call modules in a way that no comparison sees.
        let untraceable = module.declarations.iter().filter(|declaration| {
            matches!(declaration.symbol, Symbol::Check(_) | Symbol::Stack { .. })
                || declaration.has_overrides
                || module.file(declaration.name_span.file).is_some_and(|file| file.tree.is_json())
        });
        for declaration in self.faulty.iter().filter_map(|symbol| module.declaration(symbol)).chain(untraceable) {
            (is_near[declaration.id.0], is_wanted[declaration.id.0]) = (true, true);
        }
        Some(Suspects { is_near, is_wanted, compares_all: may_have_lost_resources || self.has_loose_finding })
    }
}

/// The declarations that need a second look.
pub struct Suspects {
    /// Those that were edited or had a finding.
    is_near: Vec<bool>,
    /// Those, and the readers of what was edited.
    is_wanted: Vec<bool>,
    compares_all: bool,
}

impl Suspects {
    pub fn focus<'a>(&self, module: &'a Module) -> Focus<'a> {
        Focus::on(module, &self.is_wanted, self.compares_all)
    }

    /// The focus without the readers. `None` if there are none.
    pub fn narrow_focus<'a>(&self, module: &'a Module) -> Option<Focus<'a>> {
        (self.is_near != self.is_wanted).then(|| Focus::on(module, &self.is_near, false))
    }
}

#[cfg(test)]
mod tests;
