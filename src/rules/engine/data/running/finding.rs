//! Makes the diagnostic and the fix for a case that fails.

use rustc_hash::FxHashMap;

use super::judge::Judge;
use super::location::Location;
use super::scope::{Case, RuleScope};
use crate::rules::{Diagnostic, Fix, edits};
use crate::syntax::{Span, TextEdit};
use crate::value::Value;

/// A longer value is not offered as a fix.
const MAX_FIX_CHARS: usize = 2_000;

/// A block's text in one module instance. With `for_each` it stands for several cases.
pub(super) type BlockText = (usize, Span);

/// A finding whose fix is held back until all cases are judged.
pub(super) struct PendingFinding {
    diagnostic: Diagnostic,
    offer: Option<PendingFix>,
}

struct PendingFix {
    fix: Fix,
    /// Present if the fix changes every case that this text stands for.
    shared_by: Option<BlockText>,
}

impl PendingFinding {
    pub fn text_of(case: &Case) -> BlockText {
        let view = case.innermost().view;
        (view.module_instance.id, view.block.header())
    }

    /// Keeps a fix that changes several cases only if each of them asks for it. `visits` has their number.
    pub fn with_safe_fixes(findings: Vec<PendingFinding>, visits: &FxHashMap<BlockText, usize>) -> Vec<Diagnostic> {
        let demand =
            |offer: &PendingFix| Some((offer.shared_by?, offer.fix.edits.first()?.span, offer.fix.title.clone()));
        let mut demands: FxHashMap<_, usize> = FxHashMap::default();
        for asked in findings.iter().filter_map(|finding| demand(finding.offer.as_ref()?)) {
            *demands.entry(asked).or_default() += 1;
        }
        let is_safe =
            |offer: &PendingFix| demand(offer).is_none_or(|asked| demands.get(&asked) >= visits.get(&asked.0));
        let complete =
            |PendingFinding { diagnostic, offer }| diagnostic.fix(offer.filter(is_safe).map(|offer| offer.fix));
        findings.into_iter().map(complete).collect()
    }
}

impl<'w> Judge<'_, 'w, '_> {
    pub fn finding(&self, scope: &RuleScope, case: &Case<'w>, other: Option<&Case<'w>>) -> PendingFinding {
        let (rule, view) = (self.rule, case.instance.view);
        let targets = scope.targets.take();
        let location = self.locate("at", scope, case);
        let wording = |name: &str| rule.argument(name).map(|expr| self.world.wording(scope, expr).trim().to_owned());
        let message = wording("message").filter(|text| !text.is_empty()).unwrap_or_else(|| rule.code.to_string());
        let mut diagnostic = Diagnostic::with_code(rule.code.clone(), rule.severity, location.span(), &message);
        diagnostic = diagnostic.in_instance(view.resource, view.instance).found_in(view);
        if case.each.is_some() {
            // Several elements may be at fault in one place.
            diagnostic = diagnostic.topic(message);
        }
        if let Some(help) = wording("help").filter(|text| !text.is_empty()) {
            diagnostic = diagnostic.help(help);
        }
        if let Some(value) = location.value() {
            diagnostic = diagnostic.about(value);
        }
        if rule.replaces_generic {
            diagnostic = diagnostic.supersedes(location.value().and(location.item()).unwrap_or(location.span()));
        }
        let first = other.map(|other| self.locate("at", &self.scope(other, Some(case)), other).span());
        if let Some(first) = first.filter(|first| *first != location.span()) {
            diagnostic = diagnostic.related(first, "the first one");
        }
        for target in targets.into_iter().filter_map(|id| self.world.tree.view(id)).filter(|it| it.id() != view.id()) {
            diagnostic =
                diagnostic.related(target.block.header(), format!("`{}` is declared here", target.address_for(view)));
        }
        PendingFinding { diagnostic, offer: self.offer(scope, case) }
    }

    fn locate(&self, argument: &str, scope: &RuleScope, case: &Case<'w>) -> Location<'w> {
        let expr = self.rule.argument(argument).or(self.rule.fix_argument(argument));
        Location::of(expr, scope, case, self.rule.argument("for_each"))
    }

    fn offer(&self, scope: &RuleScope, case: &Case<'w>) -> Option<PendingFix> {
        let (mut fix, is_shared) = match self.rule.fix_argument("to") {
            Some(to) => {
                let argument = if self.rule.fix_argument("set").is_some() { "set" } else { "at" };
                self.setting(&self.locate(argument, scope, case), &scope.evaluate(to))?
            }
            None if self.rule.fix_argument("remove").is_some() => {
                (removal(&self.locate("remove", scope, case), case)?, true)
            }
            None => return None,
        };
        if let Some(title) = self.rule.fix_argument("title") {
            fix.title = self.world.wording(scope, title);
        }
        Some(PendingFix { fix, shared_by: is_shared.then(|| PendingFinding::text_of(case)) })
    }

    /// The fix, and whether it changes all instances of the block alike.
    fn setting(&self, location: &Location, value: &Value) -> Option<(Fix, bool)> {
        let literal = value.render(MAX_FIX_CHARS);
        let is_writable = value.is_wholly_known() && !value.is_null() && !literal.ends_with('…');
        if !is_writable || self.world.is_secret(value) {
            return None;
        }
        let change = |edit: TextEdit| Fix::new(format!("Change to {literal}"), [edit]);
        match location {
            Location::Argument(given) => Some((change(given.replace(&literal)?), !given.varies())),
            Location::Part(_, part) if !part.marks.sensitive => {
                Some((change(TextEdit::replace(location.literal()?, &literal)), true))
            }
            Location::Absent(view, name) => {
                Some((Fix::new(format!("Set `{name} = {literal}`"), view.set(name, &literal)?), true))
            }
            _ => None,
        }
    }
}

/// Neither the instance itself nor a `dynamic` block with other elements is removed.
fn removal(location: &Location, case: &Case) -> Option<Fix> {
    let view = case.instance.view;
    let name = match location {
        Location::Argument(given) => given.argument.name(),
        Location::Block(block) if !block.view.is_dynamic() => &block.view.block.kind,
        Location::Blocks(blocks) if !blocks[0].view.is_dynamic() => &blocks[0].view.block.kind,
        _ => return None,
    };
    let item = location.item().filter(|item| *item != view.block.syntax.span)?;
    Some(Fix::new(format!("Remove `{name}`"), [edits::remove_item(view.module, item)]))
}
