//! Decides whether a check that has no finding of a rule at some place has shown that there is none.
//!
//! It has not if an environment, a provider, a called module or the rule itself was left out. In doubt, it has not.

use std::sync::Arc;

use regex::regex;

use super::rule::Check;
use crate::module::{Declaration, Environment, LinkedModule, Snapshot, variables_behind, waited_for};
use crate::rules::{Policy, Registry, coded_rule, is_generic, is_outside_the_checker};
use crate::schema::{Provider, SchemaSource};
use crate::syntax::Span;
use crate::value::Confidence;

/// These read nothing but the module's own text.
const NEED_ONLY_TEXT: [&str; 6] = [
    "syntax",
    "unknown-reference",
    "unused-declaration",
    "duplicate-declaration",
    "missing-instance-key",
    "unknown-rule-code",
];
/// These also read what a check may lack without knowing it: the module's callers, or a download.
const NEED_MORE_THAN_THE_MODULE: [&str; 4] =
    ["deferred-read", "newer-module", "unsupported-feature", "version-conflict"];

/// What the check of one module has had.
pub struct Coverage<'a> {
    pub snapshot: &'a Snapshot,
    pub linked: &'a LinkedModule,
    pub registry: Arc<Registry>,
    pub policy: Policy,
    pub has_all_environments: bool,
    /// The installed providers have judged the text as it is now.
    pub has_waited_for_providers: bool,
    pub has_stopped_a_rule: bool,
}

impl<'a> Coverage<'a> {
    /// Whether this check would have found the fault, with all that the project's files say.
    pub fn has_looked_for(&self, code: &str, place: Span) -> bool {
        let module = &self.linked.module;
        if !self.has_run(code) || module.has_syntax_errors() || module.may_hide_declarations() {
            return false;
        }
        if NEED_ONLY_TEXT.contains(&code) {
            return true;
        }
        let has_all_values = self.has_all_environments && !self.environments().iter().any(Environment::is_partial);
        (has_all_values || !self.reads_inputs(code, place))
            && self.declarations_behind(code, place).iter().all(|it| self.has_checked(code, it))
    }

    /// Whether no other check could find the fault either, as with `--var-file` or with a file that Git ignores.
    pub(in crate::rules) fn rules_out(&self, code: &str, place: Span) -> bool {
        let takes_unknown_values =
            self.snapshot.is_root(&self.linked.module.directory) && self.environments().is_empty();
        self.has_looked_for(code, place)
            && !(takes_unknown_values && self.reads_inputs(code, place))
            && !self.text_behind_has(code, place, regex!(r"file\w*\s*\("))
    }

    fn has_run(&self, code: &str) -> bool {
        let is_in_force = self.registry.running().iter().any(|rule| rule.code == code)
            || self.registry.data_rule(code).is_some() && !self.has_stopped_a_rule;
        is_in_force
            && self.policy.severities.get(code) != Some(&None)
            && !is_outside_the_checker(code)
            && !NEED_MORE_THAN_THE_MODULE.contains(&code)
    }

    fn environments(&self) -> &[Environment] {
        self.snapshot.environments_of(&self.linked.module.directory)
    }

    /// Whether the rule's verdict here can depend on a variable or on the workspace.
    fn reads_inputs(&self, code: &str, place: Span) -> bool {
        let module = &self.linked.module;
        let outermost = module.items_around(place).next();
        // A provider's rule may weigh a value against all the others in its resource.
        let judged = if is_generic(code) { module.items_around(place).last() } else { outermost };
        let reads_variables = module.file(place.file).is_none_or(|file| !file.kind.is_configuration())
            || outermost.is_some_and(|block| block.name().name == "variable")
            || judged.is_none_or(|item| !variables_behind(module, item.span(), true).is_empty());
        reads_values(code) && (reads_variables || self.text_behind_has(code, place, regex!(r"\.\s*workspace\b")))
    }

    fn text_behind_has(&self, code: &str, place: Span, pattern: &regex::Regex) -> bool {
        let module = &self.linked.module;
        let declarations = self.declarations_behind(code, place);
        declarations.iter().flat_map(|it| it.parts()).any(|part| pattern.is_match(module.text(part.span())))
    }

    /// The declaration at the place and those that it reads, at any distance. For a rule that compares instances, or a
    /// place outside the declarations, all of them.
    fn declarations_behind(&self, code: &str, place: Span) -> Vec<&'a Declaration> {
        let module = &*self.linked.module;
        let Some(first) = module.declaration_around(place).filter(|_| !self.compares_instances(code)) else {
            return module.declarations.iter().collect();
        };
        waited_for(module, &[first.id]).into_iter().map(|id| &module.declarations[id.0]).collect()
    }

    fn compares_instances(&self, code: &str) -> bool {
        coded_rule(code).is_some_and(|rule| rule.checks.iter().any(|check| matches!(check, Check::All(..))))
            || self.registry.data_rule(code).is_some_and(|rule| rule.needs_all_instances())
    }

    /// Whether the declaration's provider, or the module that it calls, was at hand.
    fn has_checked(&self, code: &str, declaration: &Declaration) -> bool {
        if declaration.argument("source").is_some() && declaration.provider().is_none() {
            let child = self.snapshot.child(self.linked, &declaration.symbol.call_key());
            return child.is_some_and(|child| self.has_all_of(code, child));
        }
        let provider = declaration.provider().and(declaration.block()).map(|block| self.linked.provider_of(block));
        provider.is_none_or(|provider| provider.is_some_and(|provider| self.has_consulted(code, provider)))
    }

    fn has_all_of(&self, code: &str, called: &LinkedModule) -> bool {
        self.snapshot.with_descendants(called).all(|linked| {
            let is_whole = linked.unlinked.is_empty() && !linked.module.has_syntax_errors();
            is_whole && linked.providers.values().all(|provider| self.has_consulted(code, provider))
        })
    }

    /// A locked provider is installed somewhere. Its own schema and validators add findings of the generic rules.
    fn has_consulted(&self, code: &str, provider: &Provider) -> bool {
        let has_run = provider.source == SchemaSource::Installed && self.has_waited_for_providers;
        provider.confidence != Confidence::Mismatched && (has_run || !provider.is_locked || !is_generic(code))
    }
}

/// Whether the rule runs again for each set of inputs. One without checks is a part of another rule that does.
pub(in crate::rules) fn reads_values(code: &str) -> bool {
    !coded_rule(code).is_some_and(|rule| matches!(rule.checks, [Check::Written(_)]))
}
