//! What one check of a module tells the next: which declarations need no second look.
//!
//! No finding is carried over. A declaration that had one is checked again, so nothing stale can be shown.

use std::sync::Arc;

use crate::module::{Effects, Focus, LinkedModule, ModuleId, Revision, Snapshot, Symbol, effects};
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
    pub fn focus<'a>(&self, snapshot: &Snapshot, linked: &'a LinkedModule) -> Focus<'a> {
        let module = &linked.module;
        if self.depends_on_order {
            return Focus::whole(module);
        }
        let old = Revision { snapshot: &self.snapshot, linked: self.snapshot.get(self.module) };
        let Some(effects) = effects(old, Revision { snapshot, linked }) else { return Focus::whole(module) };
        let Effects { is_affected: mut is_wanted, may_have_lost_resources } = effects;
        // These nest, share their headers, have replaced text, or call modules in a way that no comparison sees.
        let untraceable = module.declarations.iter().filter(|declaration| {
            matches!(declaration.symbol, Symbol::Check(_) | Symbol::Stack { .. })
                || declaration.has_overrides
                || module.file(declaration.name_span.file).is_some_and(|file| file.tree.is_json())
        });
        for declaration in self.faulty.iter().filter_map(|symbol| module.declaration(symbol)).chain(untraceable) {
            is_wanted[declaration.id.0] = true;
        }
        Focus::on(module, &is_wanted, may_have_lost_resources || self.has_loose_finding)
    }
}

#[cfg(test)]
mod tests;
