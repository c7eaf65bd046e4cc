//! Moves a finding in a child module to the argument of the call that causes it.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::diagnostic::SharedFault;
use crate::eval::{Argument, Call, CallInstance, Evaluator, Presence};
use crate::module::{Symbol, variables_behind};
use crate::rules::{Diagnostic, Severity, unknowns};
use crate::syntax::{Item, Name, Span};

/// Drops the findings in code that may not run, unless an argument is plainly to blame.
pub(super) fn move_to_call<'a>(
    mut caused: Vec<Diagnostic>,
    call: &Call<'a>,
    instance: &CallInstance<'a>,
    child: &Evaluator<'a>,
) -> Vec<Diagnostic> {
    if caused.is_empty() {
        return caused;
    }
    // Only the first of those that move to one argument is kept, so it must not depend on the order of evaluation.
    caused.sort_by_key(|finding| finding.span);
    let caller = Caller {
        call,
        instance,
        child,
        by_name: instance.arguments.iter().map(|argument| (argument.name(), argument)).collect(),
        by_span: instance.arguments.iter().map(|argument| (argument.name_span(), argument)).collect(),
    };
    let mut moved = Vec::new();
    for finding in caused {
        if let Some(span) = caller.span_to_blame(&finding) {
            moved.push(caller.reworded(finding, span));
        }
    }
    moved
}

/// One instance of a call, with its arguments.
struct Caller<'c, 'a> {
    call: &'c Call<'a>,
    instance: &'c CallInstance<'a>,
    child: &'c Evaluator<'a>,
    by_name: FxHashMap<&'c Name, &'c Argument>,
    by_span: BTreeMap<Span, &'c Argument>,
}

impl<'c> Caller<'c, '_> {
    fn span_to_blame(&self, finding: &Diagnostic) -> Option<Span> {
        if let Some(argument) = finding.culprit.and_then(|literal| self.argument_around(literal)) {
            return Some(argument.name_span());
        }
        let may_not_run = self.instance.presence != Presence::Certain || self.child.is_uncertain(finding.span);
        if let Some(span) = self.argument_read_near(finding, may_not_run) {
            return Some(span);
        }
        if let Some(depends_on) = self.call.syntax.body.attribute("depends_on")
            && self.call.holds_back.is_some()
            && unknowns::needs_unknown(finding)
        {
            return Some(depends_on.name.span);
        }
        (!may_not_run).then(|| self.call.syntax.header())
    }

    fn argument_around(&self, span: Span) -> Option<&'c Argument> {
        let (_, &nearest) = self.by_span.range(..span).next_back()?;
        nearest.value_span().contains(span).then_some(nearest)
    }

    /// Searches the child from the finding outwards, for text that reads an argument.
    fn argument_read_near(&self, finding: &Diagnostic, may_not_run: bool) -> Option<Span> {
        let (needs_unknown, is_generic) = (unknowns::needs_unknown(finding), finding.is_generic());
        let surroundings: Vec<&Item> = self.child.module().items_around(finding.span).collect();
        let is_about_block = !needs_unknown && !is_generic && matches!(surroundings.last(), Some(Item::Block(_)));
        // A provider's rule may weigh a value against others in the blocks around it.
        let reach = if may_not_run || is_generic { 1 } else { usize::MAX };
        for item in surroundings.into_iter().rev().take(reach) {
            let suspects = self.arguments_read_in(item.span(), needs_unknown);
            let Some(&first) = suspects.first() else { continue };
            if !is_about_block || suspects.iter().all(|other| std::ptr::eq(*other, first)) {
                return Some(first.name_span());
            }
            // Any of the arguments that a block reads may be the cause, so only its collection is singled out.
            let for_each = item.as_block().and_then(|block| block.body.attribute("for_each"));
            let collections = for_each.map(|for_each| self.arguments_read_in(for_each.span, needs_unknown));
            let collection = collections.unwrap_or_default().first().map(|argument| argument.name_span());
            return Some(collection.unwrap_or(self.call.syntax.header()));
        }
        None
    }

    /// Nearest first.
    fn arguments_read_in(&self, span: Span, only_unknown: bool) -> Vec<&'c Argument> {
        let variables = variables_behind(self.child.module(), span, only_unknown);
        let given = variables.iter().filter_map(|name| self.by_name.get(name).copied());
        given.filter(|argument| !only_unknown || argument.value.first_unknown().is_some()).collect()
    }

    fn reworded(&self, mut finding: Diagnostic, span: Span) -> Diagnostic {
        let in_child = std::mem::replace(&mut finding.span, span);
        if finding.source.is_none() && !self.child.linked.installed {
            let blamed = self.call.syntax.body.attributes().find(|argument| argument.name.span == span);
            let written = blamed.and_then(|it| Some(self.child.snapshot.file(span.file)?.tree.slice(it.value.span)));
            let digest = FxBuildHasher.hash_one((&finding.code, &finding.message, written));
            finding.shared_fault = Some(SharedFault(in_child, digest));
        }
        finding.related.retain(|(related, _)| !self.call.syntax.span.contains(*related));
        finding.related.insert(0, (in_child, "the called module fails here".into()));
        let key = self.instance.key.as_ref().map(ToString::to_string).unwrap_or_default();
        finding.message = format!("in `{}{key}`: {}", self.call.symbol, finding.message);
        // An edit to the child would change it for every caller.
        finding.fixes.retain(|fix| fix.edits.iter().all(|edit| self.child.module().file(edit.span.file).is_none()));
        finding.fixes.iter_mut().for_each(|fix| fix.fallback = None);
        finding.superseded.clear();
        if self.may_go_unnoticed(in_child) { finding.at_most(Severity::Warning) } else { finding }
    }

    /// Of a call that has no instance, Terraform checks only whether the variables take their arguments.
    fn may_go_unnoticed(&self, in_child: Span) -> bool {
        let around = self.child.module().declaration_around(in_child);
        let is_of_variable = around.is_some_and(|declaration| matches!(declaration.symbol, Symbol::Variable(_)));
        self.child.is_uncertain(in_child) || self.instance.presence != Presence::Certain && !is_of_variable
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check;

    #[test]
    fn a_call_that_may_be_off_fails_for_certain_only_in_a_validation() {
        crate::rules::testing::check_all(
            r#"
variable "on" { type = bool }
module "standby" {
  source = "./site"
  count  = var.on ? 1 : 0
  name   = ""
  range  = "none"
}
module "main" {
  source = "./site"
  name   = "main"
  range  = "nothing"
}
#- site/main.tf
variable "name" {
  validation {
    condition     = var.name != ""
    error_message = "A site needs a name."
  }
}
variable "range" {}
resource "aws_vpc" "site" { cidr_block = var.range }
#- .terraform.lock.hcl
provider "registry.terraform.io/hashicorp/aws" { version = "6.46.0" }
"#,
            expect![[r#"
                main.tf:5 error at «name»: in `module.standby`: `name` fails its validation: A site needs a name.
                  site/main.tf:3: the called module fails here
                main.tf:6 warning at «range»: in `module.standby`: `cidr_block` must be an address range in CIDR notation, not "none"
                  site/main.tf:8: the called module fails here
                main.tf:11 error at «range»: in `module.main`: `cidr_block` must be an address range in CIDR notation, not "nothing"
                  site/main.tf:8: the called module fails here
            "#]],
        );
    }

    #[test]
    fn a_block_that_reads_several_arguments_blames_its_collection_or_the_call() {
        check(
            "scale-missing-metadata",
            r#"
module "app" {
  source   = "./app"
  name     = "queue"
  metadata = { address = "a" }
  rules    = [{ address = "b" }]
}
#- app/main.tf
variable "name" {}
variable "metadata" {}
variable "rules" {}
resource "azurerm_container_app" "app" {
  template {
    custom_scale_rule {
      name             = var.name
      custom_rule_type = "redis"
      metadata         = var.metadata
    }
    dynamic "custom_scale_rule" {
      content {
        name             = "${var.name}-more"
        custom_rule_type = "redis"
        metadata         = custom_scale_rule.value
      }
      for_each = var.rules
    }
  }
}
"#,
            expect![[r#"
                main.tf:1 warning at «module "app"»: in `module.app`: the `redis` scaler lacks `listName`, so the rule never fires
                  help: add what it lacks to `metadata`
                  app/main.tf:6: the called module fails here
                main.tf:5 warning at «rules»: in `module.app`: the `redis` scaler lacks `listName`, so the rule never fires
                  help: add what it lacks to `metadata`
                  app/main.tf:11: the called module fails here
            "#]],
        );
    }
}
