//! `try` and `can`, whose results depend on whether their arguments fail.

use super::{Attempt, FaultKind, Interpreter};
use crate::syntax::{Expr, Span};
use crate::value::{Confidence, Kind, Marks, Type, Value};

/// How an argument of `try` or `can` fares.
enum Trial {
    Succeeds(Value),
    Fails,
    Undecided(Value),
}

impl Interpreter<'_> {
    pub(super) fn first_success(&mut self, arguments: &[Expr], span: Span) -> Value {
        let mut candidates = Vec::new();
        let mut is_sure_to_succeed = false;
        for argument in arguments {
            match self.judge(argument) {
                Trial::Succeeds(value) if candidates.is_empty() => {
                    let is_known = !self.waits_for_apply(&value);
                    return if is_known { value } else { value.pending(Type::Any).with_provenance_of(&value) };
                }
                Trial::Succeeds(value) => {
                    candidates.push(value);
                    is_sure_to_succeed = true;
                    break;
                }
                Trial::Undecided(value) => candidates.push(value),
                Trial::Fails => {}
            }
        }
        if candidates.is_empty() {
            return self.fail(FaultKind::InvalidValue, span, "every argument of this `try` fails", Marks::default());
        }
        self.may_fail |= !is_sure_to_succeed;
        if !candidates.iter().all(|candidate| self.afford(candidate)) {
            return Value::opaque(Type::Any);
        }
        let typed = candidates.iter().filter(|candidate| candidate.kind != Kind::Null(Type::Any));
        Value::opaque(Type::shared(typed.map(Value::ty))).with_marks(Marks::within(&candidates))
    }

    pub(super) fn can(&mut self, expr: &Expr) -> Value {
        match self.judge(expr) {
            Trial::Succeeds(value) if self.waits_for_apply(&value) => {
                value.pending(Type::Bool).refined(|refinement| refinement.is_incomplete = true)
            }
            Trial::Succeeds(value) => Value::bool(true).with_marks(Marks { sensitive: false, ..value.marks }),
            Trial::Fails => Value::bool(false),
            Trial::Undecided(_) => Value::opaque(Type::Bool),
        }
    }

    fn judge(&mut self, expr: &Expr) -> Trial {
        let Attempt { value, faults, may_fail } = self.attempt(|this| this.evaluate(expr));
        let is_certain = |fault: &super::Fault| {
            let rests_on_type = fault.kind == FaultKind::TypeMismatch;
            let may_pass = fault.conditional || fault.kind == FaultKind::MissingFile;
            !may_pass && fault.marks.confidence == Confidence::Exact && !(rests_on_type && may_fail)
        };
        if faults.iter().any(is_certain) {
            Trial::Fails
        } else if may_fail || !faults.is_empty() || !self.afford(&value) {
            self.doubted_failures += usize::from(!faults.is_empty());
            Trial::Undecided(value)
        } else {
            Trial::Succeeds(value)
        }
    }

    /// The plan leaves a `try` or `can` open if any part of its value is unknown.
    fn waits_for_apply(&self, value: &Value) -> bool {
        self.resolver.models_the_plan() && value.first_unknown().is_some()
    }
}
