//! Evaluates one expression, given the values of the names that it refers to.
//!
//! A type is claimed only when it is certain, because faults of type become errors.

mod call;
mod catching;
mod conditional;
mod constraint;
mod embedded;
mod fault;
mod files;
mod iteration;
mod operator;
mod template;
mod template_file;
mod trace;
mod traversal;
mod within;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use constraint::type_constraint;
pub use fault::{Fault, FaultKind};
pub use files::FileAccess;
pub use iteration::entries;
pub use trace::CONCATENATION;
pub use within::{common_shape, evaluate_within};

use crate::syntax::{Call, Expr, ExprKind, Ident, Name, ObjectItem, Span, Step};
pub use crate::value::Budget;
use crate::value::functions::Refusal;
use crate::value::{Marks, Number, Signature, Type, Value, convert};

/// So that one runaway expression leaves most of the budget to the others.
const STEPS_PER_EXPRESSION: u64 = 400_000;
/// Visiting this many parts of a value costs about as much as evaluating one expression.
const PARTS_PER_STEP: usize = 4;

pub trait Resolver {
    /// Value of a reference whose root no `for` binds, and how many of the steps it used up (`var.x`: 1, `data.t.n`: 2).
    fn resolve(&self, root: &Ident, steps: &[Step]) -> (Value, usize);

    /// Signature for `provider::name::function`; `None` gives an opaque result.
    fn provider_function(&self, name: &str) -> Option<Arc<Signature>>;

    fn budget(&self) -> &Budget;

    /// If not, an unknown value is just one more that cannot be told, and what holds it can still be looked into.
    /// The results of a conditional then need no type in common.
    fn models_the_plan(&self) -> bool {
        true
    }

    /// Whether `false && x` and `true || x` may leave `x` alone. In Terraform it still adds its marks and its type errors.
    fn skips_settled_operands(&self) -> bool {
        false
    }

    /// The result of a call that needs none of its arguments worked out.
    fn shortcut(&self, _call: &Call) -> Option<Value> {
        None
    }

    /// Whether each value that is not known should keep how it was worked out.
    fn is_traced(&self) -> bool {
        false
    }

    /// `None` if no file may be read.
    fn files(&self) -> Option<&dyn FileAccess> {
        None
    }

    /// The result of a function that this resolver adds or replaces. `None` for any other.
    fn call(&self, _name: &str, _arguments: &[Value]) -> Option<Result<Value, Refusal>> {
        None
    }
}

/// A part that fails is opaque, and adds one fault however often a `for` repeats it.
pub fn evaluate(expr: &Expr, resolver: &dyn Resolver, faults: &mut Vec<Fault>) -> Value {
    let mut interpreter = Interpreter::new(resolver);
    let value = interpreter.evaluate(expr);
    faults.append(&mut fault::without_repeats(interpreter.faults));
    value
}

/// The value of an expression that needs no name and no file. `None` if it has a fault or is not known.
pub fn evaluate_constant(expr: &Expr) -> Option<Value> {
    // It belongs to no evaluation's budget, so it gets two steps for each byte of its text.
    let (budget, mut faults) = (Budget::of(2 * expr.span.range().len() as u64), Vec::new());
    let value = evaluate(expr, &embedded::Sealed(&budget), &mut faults);
    let is_constant = faults.is_empty() && !budget.is_spent() && expr.free_names().is_empty();
    (is_constant && value.is_wholly_known()).then_some(value)
}

/// The state of one expression's evaluation.
struct Interpreter<'a> {
    resolver: &'a dyn Resolver,
    /// The variables of the enclosing `for`s, innermost last.
    bindings: Vec<(Name, Value)>,
    faults: Vec<Fault>,
    /// Something evaluated so far fails for some value of an opaque.
    may_fail: bool,
    /// How many arguments of `try` and `can` have failed in a way that we cannot be sure of.
    doubted_failures: usize,
    steps_left: u64,
    /// The results of costly calls that are the same in each turn of a `for`, and whether they may fail.
    invariants: Vec<(Span, Value, bool)>,
    /// In a traced evaluation, what the expression at hand has read so far.
    inputs: Option<Vec<Value>>,
}

/// What came of evaluating something whose faults may not count.
struct Attempt<T = Value> {
    value: T,
    faults: Vec<Fault>,
    may_fail: bool,
}

impl<T> Attempt<T> {
    fn has_failed(&self) -> bool {
        self.faults.iter().any(|fault| !fault.conditional)
    }
}

impl<'a> Interpreter<'a> {
    fn new(resolver: &'a dyn Resolver) -> Self {
        Interpreter {
            resolver,
            bindings: Vec::new(),
            faults: Vec::new(),
            may_fail: false,
            doubted_failures: 0,
            steps_left: STEPS_PER_EXPRESSION,
            invariants: Vec::new(),
            inputs: resolver.is_traced().then(Vec::new),
        }
    }

    fn evaluate(&mut self, expr: &Expr) -> Value {
        if self.inputs.is_some() { self.compute_traced(expr) } else { self.compute(expr) }
    }

    fn compute(&mut self, expr: &Expr) -> Value {
        let has_budget = self.spend(1);
        match &expr.kind {
            ExprKind::Null => Value::null(Type::Any).with_origin(expr.span),
            ExprKind::Bool(value) => Value::bool(*value).with_origin(expr.span),
            ExprKind::Number(text) => match Number::parse(text) {
                Some(number) => Value::number(number).with_origin(expr.span),
                None => self.undecided(Type::Number),
            },
            ExprKind::String(text) => Value::string(text.clone()).with_origin(expr.span),
            _ if !has_budget => self.undecided(Type::Any),
            ExprKind::Parenthesized(inner) => self.evaluate(inner),
            ExprKind::Variable(name) => self.reference(&Ident { name: name.clone(), span: expr.span }, &[]),
            ExprKind::Traversal { base, steps } => self.traversal(base, steps),
            ExprKind::Template(parts) => self.template(parts, expr.span),
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::Tuple(elements) => {
                let tuple = Value::tuple(elements.iter().map(|element| self.evaluate(element)).collect());
                self.admit(tuple.with_origin(expr.span))
            }
            ExprKind::Object(items) => self.object(items, expr),
            ExprKind::For(comprehension) => self.comprehension(comprehension),
            ExprKind::Conditional(conditional) => self.conditional(conditional, expr.span),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, expr.span),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right),
            ExprKind::Unparsed(_) => self.undecided(Type::Any),
        }
    }

    fn object(&mut self, items: &[ObjectItem], expr: &Expr) -> Value {
        let mut fields = BTreeMap::new();
        let mut undecided = Vec::new();
        let mut marks = Marks::default();
        for item in items {
            let key = self.operand(&item.key, &Type::String, "key");
            let value = self.evaluate(&item.value);
            marks = marks.union(key.marks);
            match key.as_str() {
                Some(name) => drop(fields.insert(name.clone(), value)),
                None => undecided.push((key, value)),
            }
        }
        if undecided.is_empty() {
            return self.admit(Value::object(fields).with_origin(expr.span).with_marks(marks));
        }
        let (keys, mut values): (Vec<_>, Vec<_>) = undecided.into_iter().unzip();
        values.extend(fields.into_values());
        self.undecided_collection(Type::map, values, &keys).with_marks(marks)
    }

    /// Evaluates what must be a primitive of type `ty` and not null. `role` names it in a fault.
    fn operand(&mut self, expr: &Expr, ty: &Type, role: &str) -> Value {
        let value = self.evaluate(expr);
        self.require(&value, expr, ty, role)
    }

    fn require(&mut self, value: &Value, expr: &Expr, ty: &Type, role: &str) -> Value {
        let (kind, message) = match convert(value, ty) {
            _ if value.is_null() => (FaultKind::InvalidValue, format!("this {role} is null")),
            Ok(converted) => {
                self.may_fail |= self.is_doubtful(&converted);
                return converted;
            }
            Err(error) => (FaultKind::of_conversion(&error), format!("invalid {role}: {error}")),
        };
        self.fail(kind, expr.span, message, value.marks);
        Value::opaque(ty.clone()).with_marks(value.marks)
    }

    /// Whether an operation on the value may fail without our seeing it.
    fn is_doubtful(&self, value: &Value) -> bool {
        value.is_opaque() && value.as_path().is_none()
            || value.as_unknown().is_some() && !self.resolver.models_the_plan()
    }

    fn attempt<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> Attempt<T> {
        let (earlier_faults, may_have_failed) = (self.faults.len(), std::mem::take(&mut self.may_fail));
        let value = run(self);
        let may_fail = std::mem::replace(&mut self.may_fail, may_have_failed);
        Attempt { value, faults: self.faults.split_off(earlier_faults), may_fail }
    }

    /// Lets an attempt count. Unless Terraform `is_sure` to evaluate it, its faults are conditional.
    fn commit<T>(&mut self, attempt: Attempt<T>, is_sure: bool) -> T {
        self.may_fail |= attempt.may_fail || (!is_sure && !attempt.faults.is_empty());
        let faults = attempt.faults.into_iter();
        self.faults.extend(faults.map(|fault| Fault { conditional: fault.conditional || !is_sure, ..fault }));
        attempt.value
    }

    /// The result of an operation that we cannot carry out, and so cannot promise to succeed.
    fn undecided(&mut self, ty: Type) -> Value {
        self.may_fail = true;
        Value::opaque(ty)
    }

    fn spend(&mut self, steps: u64) -> bool {
        let left = self.steps_left.checked_sub(steps);
        self.steps_left = left.unwrap_or(0);
        left.is_some() && self.resolver.budget().spend(steps)
    }

    /// Pays for a walk over all of a value; false if that is too much.
    fn afford(&mut self, value: &Value) -> bool {
        self.resolver.budget().size(value).is_some_and(|size| self.spend((size / PARTS_PER_STEP) as u64))
    }

    /// Every value built here passes through this, so none is too large or deep to walk.
    fn admit(&mut self, value: Value) -> Value {
        match self.resolver.budget().size(&value) {
            Some(_) => value,
            None => self.undecided(Type::Any).with_marks(value.marks),
        }
    }
}

#[cfg(test)]
mod tests;
