//! Decides which of the evaluator's faults are sure enough to report.

use rustc_hash::FxHashMap;

use super::instance_keys;
use crate::eval::{Evaluator, Fault, FaultKind, Inputs, Presence, ScopedFault};
use crate::module::{LinkedModule, Module, Reference, Symbol, Target};
use crate::rules::{Diagnostic, Rule, Severity};
use crate::schema::Provider;
use crate::syntax::{Item, Span};
use crate::value::Confidence;

/// Reports the faults for which `describe` gives a diagnostic.
pub(in crate::rules) fn report(
    evaluator: &Evaluator,
    found: &mut Vec<Diagnostic>,
    describe: impl Fn(&Fault) -> Option<Diagnostic>,
) {
    let mut reads_each = FxHashMap::default();
    for scoped in evaluator.faults().iter().filter(|_| !evaluator.may_be_unused()) {
        let fault = &scoped.fault;
        let Some(severity) = severity_of(scoped, &evaluator.inputs) else { continue };
        let Some(mut diagnostic) = describe(fault) else { continue };
        diagnostic.source = fault.in_template;
        if scoped.presence != Presence::Certain && is_per_element(evaluator.module(), fault.span, &mut reads_each) {
            diagnostic = dormant(diagnostic);
        }
        let mut confidence = fault.marks.confidence;
        // Which instances a block has is no matter of its provider's schema.
        if let Some((message, help)) = instance_keys::explain(evaluator.module(), fault) {
            (diagnostic.message, diagnostic.help, confidence) = (message, Some(help), Confidence::Exact);
        }
        let is_assumed = confidence == Confidence::Assumed;
        if is_assumed && let Some(release) = listed_release(evaluator.linked, fault.span) {
            found.push(diagnostic.at_most(severity).assuming(Some(&release)));
            continue;
        }
        let providers = if is_assumed { assumed_providers(evaluator.linked, fault.span) } else { Vec::new() };
        found.extend(diagnostic.at_most(severity).resting_on_release(confidence, providers));
    }
}

/// Reports the faults of one kind in the evaluator's own words.
pub(in crate::rules) fn report_kind(
    evaluator: &Evaluator,
    found: &mut Vec<Diagnostic>,
    rule: &'static Rule,
    kind: FaultKind,
) {
    report(evaluator, found, |fault| (fault.kind == kind).then(|| Diagnostic::new(rule, fault.span, &fault.message)));
}

/// Terraform looks at the expressions of a `dynamic` block only for each of its elements, so a module
/// with a wrong name in one works until the block is generated.
pub(in crate::rules) fn soften_in_dynamic_content(module: &Module, found: &mut [Diagnostic]) {
    for finding in found.iter_mut().filter(|finding| is_in_dynamic_content(module, finding.span)) {
        *finding = dormant(finding.clone());
    }
}

fn dormant(diagnostic: Diagnostic) -> Diagnostic {
    diagnostic
        .at_most(Severity::Warning)
        .help("Terraform fails here as soon as the enclosing `for_each` has an element")
}

fn is_in_dynamic_content(module: &Module, span: Span) -> bool {
    let mut around = module.items_around(span).skip_while(|item| item.name().name != "dynamic");
    around.any(|item| matches!(item, Item::Block(block) if block.kind.name == "content"))
}

/// Whether only an element of some `for_each` would bring the fault at `span` to Terraform's notice.
/// `reads_each` remembers the answer for each attribute, which may hold many faults.
fn is_per_element(module: &Module, span: Span, reads_each: &mut FxHashMap<Span, bool>) -> bool {
    let Some(attribute) = module.items_around(span).last().map(Item::span) else { return false };
    let is_each = |reference: &Reference| matches!(&reference.target, Target::Context(name) if name == "each");
    is_in_dynamic_content(module, span)
        || *reads_each.entry(attribute).or_insert_with(|| module.references_in(attribute).iter().any(is_each))
}

fn severity_of(ScopedFault { fault, presence }: &ScopedFault, inputs: &Inputs) -> Option<Severity> {
    if !fault.conditional && *presence == Presence::Certain {
        return Some(Severity::Error);
    }
    // A condition or a `count` may be there to keep just these values away from this code.
    if !matches!(inputs, Inputs::Opaque) {
        return None;
    }
    let depends_on_values = match &fault.kind {
        // The block may be switched on by `fileexists`.
        FaultKind::MissingFile => return None,
        FaultKind::InvalidValue => true,
        FaultKind::MissingAttribute { available, .. } => available.is_empty(),
        _ => false,
    };
    if depends_on_values && (fault.conditional || *presence == Presence::Absent) {
        return None;
    }
    Some(if fault.conditional { Severity::Warning } else { Severity::Error })
}

/// The release of the registry module whose output a fault at `span` reads, or whose input it sets.
fn listed_release(linked: &LinkedModule, span: Span) -> Option<String> {
    let module = &linked.module;
    let value = module.items_around(span).last().filter(|_| !linked.registry_calls.is_empty())?.span();
    let read = module.references_in(value).iter().rfind(|reference| reference.span.start <= span.start);
    let around = module.declaration_around(span).map(|declaration| &declaration.symbol);
    read.and_then(Reference::symbol).into_iter().chain(around).find_map(|symbol| match symbol {
        Symbol::Call(name) => linked.listed_only(name)?.describe_selected(),
        _ => None,
    })
}

/// The assumed providers that a fault at `span` most likely rests on: the first that it refers to or lies in, else all.
fn assumed_providers(linked: &LinkedModule, span: Span) -> Vec<&Provider> {
    let module = &linked.module;
    let is_assumed = |provider: &&Provider| provider.confidence == Confidence::Assumed;
    let referred = module.references_in(span).iter().filter_map(|reference| module.declaration(reference.symbol()?));
    for declaration in referred.chain(module.declaration_around(span)) {
        let provider = declaration.block().and_then(|block| linked.provider_of(block)).map(|provider| &**provider);
        if let Some(provider) = provider.filter(is_assumed) {
            return vec![provider];
        }
    }
    linked.providers.values().map(|provider| &**provider).filter(is_assumed).collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn a_bad_call_in_a_branch_is_a_warning() {
        check_all(
            "output \"a\" { value = nope() ? upper() : nope() }",
            expect![[r#"
                main.tf:1 error at «nope»: there is no function `nope`
                main.tf:1 warning at «upper»: `upper` takes 1 argument, not 0
                main.tf:1 warning at «nope»: there is no function `nope`
            "#]],
        );
    }

    #[test]
    fn a_fault_that_waits_for_an_element_is_a_warning() {
        check_all(
            r#"
variable "items" { type = map(object({ name = string })) }
variable "one" { type = object({ name = string }) }
resource "acme_thing" "each" {
  for_each = var.items
  always   = var.one.id
  per_item = each.value.id
  dynamic "rule" {
    for_each = var.items
    content { name = [var.absent, var.one.id] }
  }
}
"#,
            expect![[r#"
                main.tf:5 error at «id»: `var.one` has no attribute `id`
                main.tf:6 warning at «id»: `each.value` has no attribute `id`
                  help: Terraform fails here as soon as the enclosing `for_each` has an element
                main.tf:9 warning at «absent»: variable `absent` is not declared
                  help: Terraform fails here as soon as the enclosing `for_each` has an element
                  fix: Declare variable `absent`
                main.tf:9 warning at «id»: `var.one` has no attribute `id`
                  help: Terraform fails here as soon as the enclosing `for_each` has an element
            "#]],
        );
    }

    #[test]
    fn a_bad_call_that_terraform_may_skip_is_a_warning() {
        check_all(
            r#"
variable "all" { default = [] }
output "body" { value = [for one in var.all : contains(one)] }
output "directive" { value = "%{for one in var.all}${nope()}%{endfor}" }
output "right" { value = length(var.all) > 0 && nope() }
output "filter" { value = [for one in var.all : one if nope()] }
output "literal" { value = [for one in [1] : "a${nope()}"] }
"#,
            expect![[r#"
                main.tf:2 warning at «contains»: `contains` takes 2 arguments, not 1
                main.tf:3 warning at «nope»: there is no function `nope`
                main.tf:4 warning at «nope»: there is no function `nope`
                main.tf:5 error at «nope»: there is no function `nope`
                main.tf:6 error at «nope»: there is no function `nope`
            "#]],
        );
    }
}
