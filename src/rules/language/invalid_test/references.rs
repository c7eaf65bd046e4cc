//! References from a test file to its runs, and into the module under test.

use rustc_hash::FxHashSet;

use super::{RULE, TestCheck};
use crate::module::{FileKind, Reference, Site, Symbol, Target, for_each_site};
use crate::rules::language::unknown_reference::{self, placement};
use crate::rules::language::{missing_instance_key, unknown_attribute};
use crate::rules::{Diagnostic, Severity};
use crate::schema::{TypeKind, Usage};
use crate::syntax::{Block, Expr, Name, Span, span_around};

impl TestCheck<'_, '_> {
    pub(super) fn references(&self, found: &mut Vec<Diagnostic>) {
        let read: FxHashSet<&Symbol> = self.file.references().iter().filter_map(Reference::symbol).collect();
        for_each_site(self.file.body(), self.file.kind.schema(), &mut |site| {
            let guarded = guarded_spans(&site.attribute.value);
            let references = self.file.references_in(site.attribute.value.span).iter();
            for reference in references.filter(|reference| reference.usage == Usage::Value && !reference.salvaged) {
                found.extend(self.reference(&site, reference, span_around(&guarded, reference.span).is_some()));
            }
            found.extend(self.unread_variable(&site, &read));
        });
    }

    fn reference(&self, site: &Site, reference: &Reference, is_guarded: bool) -> Option<Diagnostic> {
        let (top, parent) = (site.blocks.first()?, site.blocks.last()?);
        match &reference.target {
            Target::Bound(_) => None,
            _ if site.is_constant => Some(unknown_reference::in_constant(&site.attribute.name.name, reference.span)),
            Target::Run(run) => self.run(top, reference, run, is_guarded),
            _ if parent.kind.name == "assert" => self.in_assertion(top, reference),
            Target::Symbol(Symbol::Variable(_)) => None,
            // OpenTofu evaluates a provider's configuration within the module, and lets it have a `for_each`.
            _ if top.kind.name == "provider" || top.body.attribute("for_each").is_some() => None,
            _ => Some(unknown(reference.span, "outside `assert`, a test can refer only to `var.NAME` and `run.NAME`")),
        }
    }

    fn in_assertion(&self, run: &Block, reference: &Reference) -> Option<Diagnostic> {
        let span = reference.span;
        let symbol = match &reference.target {
            Target::Context(name) if matches!(name.as_str(), "each" | "count" | "self") => {
                return Some(unknown(span, format!("`{name}` is not available in a test")));
            }
            Target::Incomplete(name) => return Some(unknown_reference::incomplete(reference, name)),
            Target::Symbol(Symbol::Check(_)) => {
                return Some(unknown(span, "a check has no value, and can only be named in `expect_failures`"));
            }
            Target::Symbol(Symbol::Resource { kind: TypeKind::Ephemeral, .. }) => {
                let message = "an ephemeral resource is closed before the assertions are checked";
                return Some(Diagnostic::new(&RULE, span, message).at_most(Severity::Warning));
            }
            _ => reference.symbol()?,
        };
        let tested = self.tested_by(run)?;
        if let Symbol::Variable(name) = symbol {
            let is_set = self.test.variables.contains(name)
                || self.source.module.automatic_values.contains_key(name)
                || run.body.blocks_of("variables").any(|own| own.body.attribute(name).is_some());
            // A value given to `terraform test` needs no declaration.
            let finding = self.undeclared(&tested.module, symbol, reference.name_span).filter(|_| !is_set)?;
            return Some(finding.at_most(Severity::Warning));
        }
        let assert = run.body.item_around(span)?;
        self.undeclared(&tested.module, symbol, reference.name_span)
            .or_else(|| placement::refusal(&tested.module, run, assert, reference).map(|why| unknown(span, why)))
            .or_else(|| missing_instance_key::check_reference(&tested.module, reference))
            .or_else(|| unknown_attribute::of_resource(self.source, tested, reference))
    }

    fn run(&self, top: &Block, reference: &Reference, name: &Name, is_guarded: bool) -> Option<Diagnostic> {
        let span = reference.name_span;
        let Some(run) = self.test.runs.get(name) else {
            let runs = self.runs().take_while(|_| self.source.may_suggest()).filter_map(|run| run.label(0));
            let finding = unknown(span, format!("this file has no run `{name}`"))
                .suggest(span, self.source.nearest(name, runs.map(Name::as_str)));
            // A mock file serves any test file that names its folder.
            return (self.file.tree.errors.is_empty() && self.file.kind == FileKind::Test).then_some(finding);
        };
        if top.kind.name == "run" && top.label(0) == Some(name) {
            return Some(unknown(span, "a run cannot refer to itself").help("its own outputs are `output.NAME`"));
        }
        if top.kind.name == "run" && top.span.start < run.span.start {
            return Some(unknown(
                span,
                format!("run `{name}` comes later in this file, so its outputs do not exist yet"),
            ));
        }
        let output = reference.member.as_ref().filter(|_| !is_guarded && reference.key.is_none())?;
        self.undeclared(&self.tested_by(run)?.module, &Symbol::Output(output.name.clone()), output.span)
    }

    /// Reports a value that a run gives, and that neither the module nor the test takes.
    fn unread_variable(&self, site: &Site, read: &FxHashSet<&Symbol>) -> Option<Diagnostic> {
        let [run, variables] = site.blocks else { return None };
        let variable = Symbol::Variable(site.attribute.name.name.clone());
        if run.kind.name != "run" || variables.kind.name != "variables" || read.contains(&variable) {
            return None;
        }
        let finding = self.undeclared(&self.tested_by(run)?.module, &variable, site.attribute.name.span)?;
        Some(finding.at_most(Severity::Warning))
    }
}

fn unknown(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(&unknown_reference::RULE, span, message)
}

/// The outermost calls of `try` and `can`, in order. A branch that is not taken excuses no name.
fn guarded_spans(value: &Expr) -> Vec<Span> {
    let mut guarded = Vec::new();
    value.walk(&mut |expr, _| {
        guarded.extend(expr.catches_errors().then_some(expr.span));
        !expr.catches_errors()
    });
    guarded
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::module::fixture::Fixture;
    use crate::rules::language::unknown_reference::RULE;
    use crate::rules::testing::{check, findings};

    const MODULE: &str = r#"
#- main.tf
variable "zone" {}
resource "terraform_data" "server" { input = var.zone }
output "address" {
  value = terraform_data.server.id
  precondition {
    condition     = var.zone != ""
    error_message = "No zone."
  }
}
"#;

    const MISTAKES: &str = r#"
run "first" {
  variables { zoen = run.second.address }
  expect_failures = [output.adress]
  override_resource { target = terraform_data.sever }
}
run "second" {
  assert {
    condition     = var.zome == output.adress && terraform_data.servers.id != run.frist.address
    error_message = "Not ${run.first.adress} or ${local.absent}."
  }
}
"#;

    #[test]
    fn reports_what_the_module_under_test_lacks() {
        check(
            &RULE,
            &format!("{MODULE}#- tests/main.tftest.hcl{MISTAKES}"),
            expect![[r#"
            tests/main.tftest.hcl:2 warning at «zoen»: the module under test has no variable `zoen`
              help: did you mean `zone`?
              fix: Change to `zone`
            tests/main.tftest.hcl:2 error at «second»: run `second` comes later in this file, so its outputs do not exist yet
            tests/main.tftest.hcl:3 error at «adress»: the module under test has no output `adress`
              help: did you mean `address`?
              fix: Change to `address`
            tests/main.tftest.hcl:4 warning at «sever»: the module under test has no resource `terraform_data.sever`
              help: did you mean `server`?
              fix: Change to `server`
            tests/main.tftest.hcl:8 warning at «zome»: the module under test has no variable `zome`
              help: did you mean `zone`?
              fix: Change to `zone`
            tests/main.tftest.hcl:8 error at «adress»: the module under test has no output `adress`
              help: did you mean `address`?
              fix: Change to `address`
            tests/main.tftest.hcl:8 error at «servers»: the module under test has no resource `terraform_data.servers`
              help: did you mean `server`?
              fix: Change to `server`
            tests/main.tftest.hcl:8 error at «frist»: this file has no run `frist`
              help: did you mean `first`?
              fix: Change to `first`
            tests/main.tftest.hcl:9 error at «adress»: the module under test has no output `adress`
              help: did you mean `address`?
              fix: Change to `address`
            tests/main.tftest.hcl:9 error at «absent»: the module under test has no local value `absent`
        "#]],
        );
    }

    #[test]
    fn judges_only_runs_when_the_subject_is_in_doubt() {
        for place in ["#- elsewhere/a.tftest.hcl", "#- tests/helper.tf\nlocals {}\n#- tests/a.tftest.hcl"] {
            let found = findings(&Fixture::new(&format!("{MODULE}{place}{MISTAKES}")));
            let messages: Vec<_> =
                found.iter().filter(|finding| finding.is_of(&RULE)).map(|finding| &finding.message).collect();
            assert!(messages.len() == 2 && messages.iter().all(|message| message.contains("run `")), "{messages:?}");
        }
    }

    #[test]
    fn accepts_the_files_own_names_and_other_modules() {
        let test = r#"
variables { shared = var.from_the_environment }
override_resource { target = terraform_data.of_the_setup }
run "setup" {
  module { source = "./setup" }
  variables { size = 1 }
  assert {
    condition     = output.token != local.absent
    error_message = "No token."
  }
}
run "first" {
  variables {
    zone     = run.setup.token
    expected = var.from_the_environment
  }
}
run "second" {
  variables { expected = 1 }
  assert {
    condition     = alltrue([for item in [var.shared, var.expected] : item.ok]) && can(run.first.optional)
    error_message = "Not in ${path.module}."
  }
}
"#;
        check(&RULE, &format!("{MODULE}#- main.tftest.hcl{test}"), expect![""]);
    }
}
