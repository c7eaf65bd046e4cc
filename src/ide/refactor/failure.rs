//! Tells whether an expression could fail if it were evaluated outside its guards.
//!
//! Types are taken to be right, so what can fail is a missing element, a function that refuses some values, and an
//! operand that is null. Inside `try`, the types may be the very thing in doubt.

use rustc_hash::FxHashSet;

use super::calls::switch_name;
use super::located::Guard;
use super::part::SelectedPart;
use super::runs::for_each_run;
use crate::module::{Declaration, Module, Reference, Symbol, Target, parse_target, variables_behind};
use crate::syntax::{BinaryOperator, Expr, ExprKind, Span, Step, StepKind};

/// These take any value of the right type but null, and never give null.
const TOTAL_FUNCTIONS: &str = "abs base64encode ceil compact concat contains distinct endswith flatten floor format join \
    keys length lower md5 replace reverse sha1 sha256 sort split startswith strcontains title trim trimprefix \
    trimspace trimsuffix upper values";
/// These take null too, and may give it.
const LENIENT_FUNCTIONS: &str = "jsonencode merge sensitive tolist tomap toset tostring yamlencode";
/// How many local values one search for a null may follow. The limit also ends cycles.
const MAX_LOCALS: usize = 100;

struct Analysis<'a> {
    module: &'a Module,
    /// The selected text, beyond which a reference's steps do not count.
    limit: Span,
    is_caught: bool,
    /// What a guard reads, or what is known to be null in some run.
    doubtful: FxHashSet<Symbol>,
}

pub(super) fn can_fail(part: &SelectedPart, guards: &[Guard]) -> bool {
    let (place, module) = (&part.located.place, part.located.module());
    if part.located.value_of(part.span).is_some_and(|value| value.is_wholly_known()) {
        return false;
    }
    let mut doubtful = FxHashSet::default();
    for guard in guards {
        let Guard::Switch(span) = guard else { continue };
        doubtful.extend(module.references_in(*span).iter().filter_map(Reference::symbol).cloned());
        doubtful.extend(variables_behind(module, *span, false).into_iter().map(Symbol::Variable));
    }
    let read = Vec::from_iter(variables_behind(module, part.span, false).into_iter().map(Symbol::Variable));
    for_each_run(place.snapshot, place.linked, &mut |evaluator| {
        let is_null = |symbol: &&Symbol| module.declaration(symbol).is_some_and(|it| evaluator.value(it).is_null());
        doubtful.extend(read.iter().filter(is_null).cloned());
    });
    Analysis { module, limit: part.span, is_caught: part.located.is_caught(), doubtful }.can_fail(part.located.expr())
}

fn is_among(list: &str, function: &str) -> bool {
    list.split(' ').any(|listed| listed == function)
}

impl Analysis<'_> {
    fn can_fail(&self, expr: &Expr) -> bool {
        let mut can_fail = false;
        expr.walk(&mut |part, _| {
            if part.span.start >= self.limit.end {
                return false;
            }
            can_fail |= self.can_fail_itself(part);
            !can_fail && !matches!(&part.kind, ExprKind::Call(call) if call.catches_errors())
        });
        can_fail
    }

    /// Whether it can fail although none of its parts does.
    fn can_fail_itself(&self, expr: &Expr) -> bool {
        let is_unfit = |operand: &Expr| match operand.kind {
            ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => false,
            _ => self.is_caught || self.may_be_null(operand),
        };
        match &expr.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => false,
            ExprKind::Variable(_) | ExprKind::Tuple(_) | ExprKind::Parenthesized(_) => false,
            ExprKind::Binary(BinaryOperator::Equal | BinaryOperator::NotEqual, ..) => false,
            ExprKind::Binary(BinaryOperator::Divide | BinaryOperator::Remainder, ..) | ExprKind::Unparsed(_) => true,
            ExprKind::Traversal { .. } => !self.is_sure_read(expr),
            ExprKind::Object(items) => items.iter().any(|item| is_unfit(&item.key)),
            ExprKind::Conditional(choice) => is_unfit(&choice.condition),
            // Two elements may give the same key.
            ExprKind::For(each) if each.key.is_some() && !each.groups => true,
            ExprKind::For(each) => [&each.clause.collection].into_iter().chain(&each.condition).any(is_unfit),
            ExprKind::Call(call) => match call.function() {
                "can" => false,
                "try" => call.arguments.last().is_none_or(|last| self.can_fail(last)),
                name if is_among(LENIENT_FUNCTIONS, name) => self.is_caught,
                name => !is_among(TOTAL_FUNCTIONS, name) || call.arguments.iter().any(is_unfit),
            },
            ExprKind::Template(_) | ExprKind::Unary(..) | ExprKind::Binary(..) => {
                operands(expr).into_iter().any(is_unfit)
            }
        }
    }

    /// Whether it reads a whole declaration, or an attribute of an instance that surely exists.
    fn is_sure_read(&self, expr: &Expr) -> bool {
        let Some((root, steps)) = expr.as_reference() else { return false };
        let steps = &steps[..steps.partition_point(|step| step.span.end <= self.limit.end)];
        let (declared, rest) = match parse_target(&root.name, steps) {
            (Target::Symbol(symbol), used) => (self.module.declaration(&symbol), &steps[used..]),
            (target, _) => return matches!(target, Target::Context(_)),
        };
        let Some(declared) = declared else { return false };
        let has_instances = matches!(declared.symbol, Symbol::Resource { .. } | Symbol::Call(_));
        match rest {
            [] => true,
            _ if !has_instances || self.is_caught => false,
            [only] => only.as_attribute().is_some() && switch_name(declared).is_none(),
            [Step { kind: StepKind::FullSplat, .. }, last] => {
                last.as_attribute().is_some() && declared.argument("count").is_some()
            }
            _ => false,
        }
    }

    fn may_be_null(&self, expr: &Expr) -> bool {
        let (mut pending, mut locals_left) = (vec![expr], MAX_LOCALS);
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Parenthesized(inner) => pending.push(inner),
                // Functions such as `join` refuse a null element too.
                ExprKind::Tuple(elements) => pending.extend(elements),
                ExprKind::Conditional(choice) => pending.extend([&choice.if_true, &choice.if_false]),
                ExprKind::Call(call) if is_among(TOTAL_FUNCTIONS, call.function()) => {}
                ExprKind::Null | ExprKind::Variable(_) | ExprKind::Call(_) | ExprKind::Unparsed(_) => return true,
                ExprKind::Traversal { .. } => match self.nullness_of(expr) {
                    Nullness::Never => {}
                    Nullness::AsOf(value) if locals_left > 0 => {
                        locals_left -= 1;
                        pending.push(value);
                    }
                    Nullness::AsOf(_) | Nullness::Possible => return true,
                },
                _ => {}
            }
        }
        false
    }

    fn nullness_of(&self, expr: &Expr) -> Nullness<'_> {
        let Some((root, steps)) = expr.as_reference() else { return Nullness::Possible };
        let (symbol, rest) = match parse_target(&root.name, steps) {
            (Target::Context(_), _) => return Nullness::Never,
            (Target::Symbol(symbol), used) => (symbol, &steps[used..]),
            _ => return Nullness::Possible,
        };
        let Some(declared) = self.module.declaration(&symbol) else { return Nullness::Possible };
        let is_doubtful = self.doubtful.contains(&symbol);
        match (&symbol, rest, declared.item.as_attribute()) {
            (Symbol::Variable(_), [], _) if !declared.is_nullable() => Nullness::Never,
            (Symbol::Variable(_), [], _) if !is_doubtful && !defaults_to_null(declared) => Nullness::Never,
            (Symbol::Local(_), [], Some(local)) if !is_doubtful => Nullness::AsOf(&local.value),
            (Symbol::Resource { .. }, [only], _) if only.as_attribute().is_some_and(|it| it.name == "id") => {
                Nullness::Never
            }
            _ => Nullness::Possible,
        }
    }
}

/// What a reference tells about whether its value is null.
enum Nullness<'a> {
    Never,
    /// It is a local value, which is null if this expression is.
    AsOf(&'a Expr),
    Possible,
}

fn defaults_to_null(variable: &Declaration) -> bool {
    variable.argument("default").is_some_and(|default| default.value.kind == ExprKind::Null)
}

/// The expressions directly inside `expr`.
fn operands(expr: &Expr) -> Vec<&Expr> {
    let mut found = Vec::new();
    expr.walk(&mut |part, _| {
        let is_inner = !std::ptr::eq(part, expr);
        found.extend(is_inner.then_some(part));
        !is_inner
    });
    found
}
