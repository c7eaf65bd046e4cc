//! Checks a stack under the values of each of its deployments.

use rustc_hash::FxHashSet;

use super::checker::Checker;
use crate::eval::{Evaluator, Inputs};
use crate::module::{Focus, LinkedModule, StackKind};
use crate::rules::{Diagnostic, Registry, Severity};

impl<'a> Checker<'a> {
    /// What the deployments add to the `earlier` findings.
    pub(super) fn check_deployments(
        &self,
        linked: &'a LinkedModule,
        registry: &Registry,
        earlier: &[Diagnostic],
    ) -> Vec<Diagnostic> {
        let module = &linked.module;
        if !module.has_components() {
            return Vec::new();
        }
        let focus =
            Focus { declarations: module.stack_declarations().collect(), files: Vec::new(), compares_all: false };
        let mut known = FxHashSet::from_iter(earlier.iter().map(Diagnostic::identity));
        let (unbound, mut added) = (Evaluator::new(self.snapshot, linked, Inputs::Opaque), Vec::new());
        for deployment in module.of_stack(StackKind::Deployment) {
            for mut finding in self.check_values(linked, &focus, registry, unbound.inputs_of_deployment(deployment)) {
                if finding.severity > Severity::Warning || !known.insert(finding.identity()) {
                    continue;
                }
                if !deployment.item.span().contains(finding.source.unwrap_or(finding.span)) {
                    finding =
                        finding.related(deployment.name_span, format!("with the values of `{}`", deployment.symbol));
                }
                added.push(finding);
            }
        }
        added
    }
}
