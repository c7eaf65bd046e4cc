//! Decides which of the evaluator's faults are sure enough to report.

use super::{Diagnostic, Rule, Severity};
use crate::eval::{Evaluator, Fault, FaultKind, Inputs, Presence, ScopedFault};
use crate::module::{LinkedModule, Symbol};
use crate::schema::Provider;
use crate::syntax::Span;
use crate::value::Confidence;

/// Reports the faults for which `describe` gives a diagnostic.
pub(super) fn report(
    evaluator: &Evaluator,
    found: &mut Vec<Diagnostic>,
    describe: impl Fn(&Fault) -> Option<Diagnostic>,
) {
    for scoped in evaluator.faults().iter() {
        let fault = &scoped.fault;
        let Some(severity) = severity_of(scoped, &evaluator.inputs) else { continue };
        let Some(diagnostic) = describe(fault) else { continue };
        let providers = assumed_providers(evaluator.linked, fault.span);
        found.extend(diagnostic.at_most(severity).resting_on(fault.marks.confidence, providers));
    }
}

/// Reports the faults of one kind in the evaluator's own words.
pub(super) fn report_kind(evaluator: &Evaluator, found: &mut Vec<Diagnostic>, rule: &'static Rule, kind: FaultKind) {
    report(evaluator, found, |fault| (fault.kind == kind).then(|| Diagnostic::new(rule, fault.span, &fault.message)));
}

fn severity_of(ScopedFault { fault, presence }: &ScopedFault, inputs: &Inputs) -> Option<Severity> {
    let depends_on_values = match &fault.kind {
        FaultKind::InvalidValue => true,
        FaultKind::MissingAttribute { available, .. } => available.is_empty(),
        FaultKind::TypeMismatch | FaultKind::ArgumentCount => false,
    };
    match (inputs, fault.conditional) {
        (_, false) if *presence == Presence::Certain => Some(Severity::Error),
        // A condition or a `count` may be there to keep just these values away from this code.
        (Inputs::Defaults | Inputs::Only(_) | Inputs::Call(_), _) => None,
        (Inputs::Opaque, conditional) if depends_on_values && (conditional || *presence == Presence::Absent) => None,
        (Inputs::Opaque, true) => Some(Severity::Warning),
        (Inputs::Opaque, false) => Some(Severity::Error),
    }
}

/// The assumed providers that a fault at `span` most likely rests on: those it refers to or lies in, else all.
fn assumed_providers(linked: &LinkedModule, span: Span) -> impl Iterator<Item = &Provider> {
    std::iter::once_with(move || {
        let module = &linked.module;
        let referred =
            module.references_in(span).iter().filter_map(|reference| module.declaration(reference.symbol()?));
        let mut nearest = referred
            .chain(module.declaration_around(span))
            .filter(|declared| !matches!(declared.symbol, Symbol::Call(_)));
        let is_assumed = |provider: &&Provider| provider.confidence == Confidence::Assumed;
        match nearest
            .find_map(|declared| linked.provider_of(declared.block()?).map(|provider| &**provider).filter(is_assumed))
        {
            Some(provider) => vec![provider],
            None => linked.providers.values().map(|provider| &**provider).filter(is_assumed).collect(),
        }
    })
    .flatten()
}
