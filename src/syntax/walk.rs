//! Visits expressions, keeping track of the names that `for` binds.

use std::collections::BTreeSet;
use std::ptr;

use rustc_hash::FxHashSet;

use super::{BinaryOperator, Call, Expr, ExprKind, ForClause, Ident, Name, Span, Step, StepKind, TemplatePart};

impl Expr {
    /// Calls `visit` on this expression and those inside it, parents first, with the `for`
    /// variables in scope there, innermost last. `visit` returns whether to go on into the children.
    /// The bare name that starts a traversal is not visited by itself, nor is a call's type argument.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr, &[&'a Ident]) -> bool) {
        ExprWalk { bound: Vec::new(), visits_types: false, visit }.expression(self);
    }

    /// Like [`Self::walk`], with the type arguments. It is for work on the text, not on values.
    pub fn walk_with_types<'a>(&'a self, visit: &mut impl FnMut(&'a Expr, &[&'a Ident]) -> bool) {
        ExprWalk { bound: Vec::new(), visits_types: true, visit }.expression(self);
    }

    /// Like [`Self::as_reference`], but `None` if the first name is one of the `for` variables in `bound`.
    pub fn as_free_reference(&self, bound: &[&Ident]) -> Option<(Ident, &[Step])> {
        self.as_reference().filter(|(root, _)| bound.iter().all(|variable| variable.name != root.name))
    }

    /// The first names of the references that no `for` in this expression binds.
    pub fn free_names(&self) -> BTreeSet<Name> {
        let mut names = BTreeSet::new();
        self.walk(&mut |expr, bound| {
            names.extend(expr.as_free_reference(bound).map(|(root, _)| root.name));
            true
        });
        names
    }

    /// Visits the calls that no `try` or `can` guards, each with whether it lies in a part that may be skipped.
    pub fn walk_calls<'a>(&'a self, visit: &mut impl FnMut(&'a Call, bool)) {
        let (mut skippable, mut skippable_until) = (FxHashSet::default(), 0);
        self.walk(&mut |expr, _| {
            if skippable.contains(&expr.span) {
                skippable_until = skippable_until.max(expr.span.end);
            }
            skippable.extend(expr.skippable_parts().iter().map(|part| part.span));
            let ExprKind::Call(call) = &expr.kind else { return true };
            visit(call, expr.span.start < skippable_until);
            !call.catches_errors()
        });
    }

    /// Whether it is a call of `try` or `can`.
    pub fn catches_errors(&self) -> bool {
        matches!(&self.kind, ExprKind::Call(call) if call.catches_errors())
    }

    /// The outermost parts whose errors Terraform may never report, since it skips or catches them. They are in order.
    pub fn excused_spans(&self) -> Vec<Span> {
        let (mut skippable, mut excused) = (FxHashSet::default(), Vec::new());
        self.walk(&mut |expr, _| {
            if expr.catches_errors() || skippable.contains(&expr.span) {
                excused.push(expr.span);
                return false;
            }
            skippable.extend(expr.skippable_parts().iter().map(|part| part.span));
            true
        });
        excused
    }

    /// The parts directly inside this expression that Terraform may never evaluate: branches, the right of `&&` and
    /// `||`, and the body of a `for` that may have no element. A `for`'s filter is always tried once.
    pub fn skippable_parts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Conditional(choice) => vec![&choice.if_true, &choice.if_false],
            ExprKind::Binary(BinaryOperator::And | BinaryOperator::Or, _, right) => vec![right],
            ExprKind::For(each) if !matches!(each.clause.collection.kind, ExprKind::Tuple(_) | ExprKind::Object(_)) => {
                each.key.iter().chain([&each.value]).collect()
            }
            ExprKind::Template(parts) => {
                let mut found = Vec::new();
                let mut visit = |expr, _: &[&Ident]| {
                    found.push(expr);
                    false
                };
                let mut walk = ExprWalk { bound: Vec::new(), visits_types: false, visit: &mut visit };
                for part in parts {
                    match part {
                        TemplatePart::If { if_true, if_false, .. } => {
                            [if_true, if_false].into_iter().for_each(|branch| walk.template(branch))
                        }
                        TemplatePart::For { body, .. } => walk.template(body),
                        TemplatePart::Literal(_) | TemplatePart::Interpolation(_) => {}
                    }
                }
                found
            }
            _ => Vec::new(),
        }
    }
}

struct ExprWalk<'a, 'v, V> {
    bound: Vec<&'a Ident>,
    visits_types: bool,
    visit: &'v mut V,
}

impl<'a, V: FnMut(&'a Expr, &[&'a Ident]) -> bool> ExprWalk<'a, '_, V> {
    fn expression(&mut self, expr: &'a Expr) {
        if !(self.visit)(expr, &self.bound) {
            return;
        }
        match &expr.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Variable(_) => {}
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Traversal { base, steps } => {
                if !matches!(base.kind, ExprKind::Variable(_)) {
                    self.expression(base);
                }
                for step in steps {
                    if let StepKind::Index(key) = &step.kind {
                        self.expression(key);
                    }
                }
            }
            ExprKind::Call(call) => {
                let skipped = call.type_argument().filter(|_| !self.visits_types);
                self.all(call.arguments.iter().filter(|argument| !skipped.is_some_and(|ty| ptr::eq(ty, *argument))));
            }
            ExprKind::Tuple(elements) | ExprKind::Unparsed(elements) => self.all(elements),
            ExprKind::Object(items) => self.all(items.iter().flat_map(|item| [&item.key, &item.value])),
            ExprKind::For(each) => {
                self.within(&each.clause, |walk| walk.all(each.key.iter().chain([&each.value]).chain(&each.condition)));
            }
            ExprKind::Conditional(choice) => self.all([&choice.condition, &choice.if_true, &choice.if_false]),
            ExprKind::Unary(_, operand) | ExprKind::Parenthesized(operand) => self.expression(operand),
            ExprKind::Binary(_, left, right) => self.all([&**left, &**right]),
        }
    }

    fn all(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) {
        expressions.into_iter().for_each(|expr| self.expression(expr));
    }

    fn template(&mut self, parts: &'a [TemplatePart]) {
        for part in parts {
            match part {
                TemplatePart::Literal(_) => {}
                TemplatePart::Interpolation(expr) => self.expression(expr),
                TemplatePart::If { condition, if_true, if_false } => {
                    self.expression(condition);
                    self.template(if_true);
                    self.template(if_false);
                }
                TemplatePart::For { clause, body, .. } => self.within(clause, |walk| walk.template(body)),
            }
        }
    }

    fn within(&mut self, clause: &'a ForClause, body: impl FnOnce(&mut Self)) {
        self.expression(&clause.collection);
        let outer = self.bound.len();
        self.bound.extend(clause.key_variable.iter().chain([&clause.value_variable]));
        body(self);
        self.bound.truncate(outer);
    }
}
