//! An expression with what surrounds it: the names that it sees, and whether it is evaluated at all.

use std::ptr;

use super::{Refusable, refuse};
use crate::ide::place::{Place, Subexpr};
use crate::ide::written;
use crate::module::{Declaration, Module, Reference, Snapshot, Symbol, Target, switch_of};
use crate::rules::runs_on_destroy;
use crate::schema::releases::Feature;
use crate::schema::{TypeKind, Usage};
use crate::syntax::{Attribute, Block, Expr, ExprKind, Item, Name, Span, Step};
use crate::value::Value;
use crate::value::functions::{self, Function};

pub(super) struct LocatedExpr<'a> {
    pub place: Place<'a>,
    pub subexpr: Subexpr<'a>,
    /// The top-level block.
    pub top: &'a Block,
}

/// Something that keeps an expression's error from failing the plan.
pub(super) enum Guard {
    /// `try` or `can`.
    Catch,
    /// The expression is evaluated any number of times, or not at all. The text at the span decides.
    Switch(Span),
}

impl<'a> LocatedExpr<'a> {
    /// The innermost expression around `span`.
    pub fn at(snapshot: &'a Snapshot, span: Span) -> Option<Self> {
        let (place, item) = Place::at(snapshot, span)?;
        let (subexpr, top) = (place.subexpr(item.as_attribute()?, span)?, *place.blocks.first()?);
        Some(Self { place, subexpr, top })
    }

    pub fn expr(&self) -> &'a Expr {
        self.subexpr.expr
    }

    pub fn attribute(&self) -> &'a Attribute {
        self.subexpr.attribute
    }

    pub fn module(&self) -> &'a Module {
        &self.place.linked.module
    }

    /// The steps of the traversal that come after `span`.
    pub fn steps_after(&self, span: Span) -> &'a [Step] {
        let ExprKind::Traversal { steps, .. } = &self.expr().kind else { return &[] };
        written::steps_after(steps, span)
    }

    /// The value of the text at `span` in this argument, whatever the module's inputs are.
    pub fn value_of(&self, span: Span) -> Option<Value> {
        self.place.evaluator().value_within(&self.place.top_item(self.subexpr.attribute), span)
    }

    /// Whether the expression is evaluated as a value, and so is the whole argument.
    pub fn is_evaluated(&self) -> bool {
        self.subexpr.usage == Usage::Value && self.subexpr.argument.as_ref().is_none_or(|it| it.usage == Usage::Value)
    }

    pub fn runs_on_destroy(&self) -> bool {
        let item = self.top.body.items.iter().find(|item| item.span().contains(self.expr().span));
        item.is_some_and(|item| runs_on_destroy(self.top, item))
    }

    /// Refuses a place where a reference to a new declaration is not valid.
    pub fn check_takes_references(&self) -> Refusable {
        let (name, top) = (self.attribute().name.name.as_str(), self.top.kind.name.as_str());
        let parent = self.place.blocks.last().map_or("", |parent| &parent.kind.name);
        // Some of these take references in some releases of Terraform or OpenTofu, but none in all.
        let is_read_early = matches!(
            (parent, name),
            ("module", "source" | "version")
                | ("provider", "version")
                | ("output", "deprecated")
                | ("lifecycle", "prevent_destroy" | "destroy")
        ) || top == "import" && !self.place.may_use(Some(Feature::ComputedImportId.since()));
        if !self.is_evaluated() {
            refuse(format!("`{name}` is not evaluated here, so it takes no values"))
        } else if is_read_early || self.subexpr.argument.as_ref().is_some_and(|argument| argument.constant) {
            refuse(format!("`{name}` must be a constant"))
        } else if matches!(top, "terraform" | "language" | "variable" | "removed") {
            refuse(format!("a `{top}` block cannot read every kind of value"))
        } else if self.runs_on_destroy() {
            refuse("a destroy-time provisioner and its connection can read only their own resource")
        } else {
            Ok(())
        }
    }

    /// Refuses if a `for` or a `dynamic` block gives one of the `names` another meaning here.
    pub fn check_sees<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Refusable {
        let iterators = self.place.iterators(self.subexpr.attribute);
        let is_hidden = |name: &&str| iterators.iter().chain(&self.subexpr.bound).any(|bound| bound.name == *name);
        match names.into_iter().find(is_hidden) {
            Some(name) => refuse(format!("a `for` or `dynamic` gives `{name}` another meaning where it is needed")),
            None => Ok(()),
        }
    }

    /// The guards of the enclosing blocks, and then those of the enclosing expressions.
    pub fn guards(&self) -> Vec<Guard> {
        let mut guards = self.guards_of_blocks();
        guards.extend(self.guards_of_expressions());
        guards
    }

    fn guards_of_blocks(&self) -> Vec<Guard> {
        let mut guards = Vec::new();
        for (depth, block) in self.place.blocks.iter().enumerate() {
            let block: &Block = if depth == 0 { self.module().with_overrides(block) } else { block };
            match block.kind.name.as_str() {
                "provisioner" | "connection" | "check" => guards.push(Guard::Switch(block.header())),
                kind if depth == 0 || kind == "dynamic" => {
                    let switch = switch_of(block).filter(|switch| switch.span != self.attribute().span);
                    guards.extend(switch.map(|switch| Guard::Switch(switch.span)));
                }
                _ => {}
            }
        }
        guards
    }

    fn guards_of_expressions(&self) -> Vec<Guard> {
        let mut guards = Vec::new();
        let inner_ones = self.subexpr.ancestors.iter().copied().skip(1).chain([self.expr()]);
        for (outer, inner) in self.subexpr.ancestors.iter().zip(inner_ones) {
            let is_skippable = || outer.skippable_parts().into_iter().any(|part| ptr::eq(part, inner));
            match &outer.kind {
                ExprKind::Call(call) if call.catches_errors() => guards.push(Guard::Catch),
                ExprKind::For(each) if !ptr::eq(&each.clause.collection, inner) => {
                    let deciding = [&each.clause.collection].into_iter().chain(&each.condition);
                    guards.extend(deciding.map(|expr| Guard::Switch(expr.span)));
                }
                ExprKind::Conditional(choice) if is_skippable() => guards.push(Guard::Switch(choice.condition.span)),
                _ if is_skippable() => guards.push(Guard::Switch(Span { end: inner.span.start, ..outer.span })),
                _ => {}
            }
        }
        guards
    }

    pub fn is_caught(&self) -> bool {
        self.guards().iter().any(|guard| matches!(guard, Guard::Catch))
    }

    /// Refuses to move `references` into or out of a data source if that changes when it is read. It waits for changes
    /// only to the resources that it names itself. That makes no difference for a computed attribute, which is unknown
    /// until then anyway, but it does for an argument, which the plan knows before the resource exists.
    pub fn check_waits_alike<'r>(&self, references: impl IntoIterator<Item = &'r Reference>) -> Refusable {
        if self.place.resource_block().is_none_or(|block| block.kind.name != "data") {
            return Ok(());
        }
        for reference in references {
            let Some(symbol @ Symbol::Resource { kind: TypeKind::Resource, .. }) = reference.symbol() else { continue };
            let sets = |name: &Name| {
                let mut parts = self.module().declaration(symbol).into_iter().flat_map(Declaration::parts);
                parts.any(|part: &Item| part.effective_name() == name)
            };
            if reference.member.as_ref().is_none_or(|member| sets(&member.name)) {
                return refuse(format!("a data source waits for changes to `{symbol}` only if it names that itself"));
            }
        }
        Ok(())
    }
}

/// The references in `span` to anything that is declared outside it.
pub(super) fn free_references(module: &Module, span: Span) -> impl Iterator<Item = &Reference> {
    let is_free = move |reference: &&Reference| !matches!(reference.target, Target::Bound(at) if span.contains(at));
    module.references_in(span).iter().filter(is_free)
}

/// The first name of each of the [`free_references`].
pub(super) fn free_names(module: &Module, span: Span) -> impl Iterator<Item = &str> {
    free_references(module, span).map(|reference| written::first_name(module.text(reference.span)))
}

/// The name of the first function in `expr` that passes the test.
pub(super) fn find_call(expr: &Expr, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
    let mut found = None;
    expr.walk(&mut |part, _| {
        if let ExprKind::Call(call) = &part.kind {
            found = found.or(Some(call.function()).filter(|name| is_wanted(name)));
        }
        found.is_none()
    });
    found
}

/// A function in `expr` that gives another value each time that it is called.
pub(super) fn impure_call(expr: &Expr) -> Option<&str> {
    find_call(expr, |name| functions::lookup(name).is_some_and(Function::is_impure))
}
