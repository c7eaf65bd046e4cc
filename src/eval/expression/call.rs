//! Function calls.

use std::ops::RangeInclusive;

use super::{FaultKind, Interpreter, PARTS_PER_STEP, type_constraint};
use crate::syntax::{Call, Expr, Span};
use crate::value::functions::{self, Refusal};
use crate::value::{Kind, Marks, Signature, Type, Value, convert};

/// These read a whole document, and people call them inside a `for`.
const DECODERS: [&str; 3] = ["csvdecode", "jsondecode", "yamldecode"];

impl Interpreter<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Value {
        if self.bindings.is_empty() || !DECODERS.contains(&call.function()) || self.reads_a_binding(call) {
            return self.call_anew(call, span);
        }
        if let Some((_, result, may_fail)) = self.invariants.iter().find(|(place, ..)| *place == span) {
            self.may_fail |= may_fail;
            return result.clone();
        }
        let attempt = self.attempt(|this| this.call_anew(call, span));
        if attempt.faults.is_empty() && !attempt.value.is_opaque() {
            self.invariants.push((span, attempt.value.clone(), attempt.may_fail));
        }
        self.commit(attempt, true)
    }

    fn reads_a_binding(&self, call: &Call) -> bool {
        let mut is_read = false;
        for argument in &call.arguments {
            argument.walk(&mut |part, _| {
                let root = part.as_reference().map(|(root, _)| root.name);
                is_read |= root.is_some_and(|root| self.bindings.iter().any(|(name, _)| *name == root));
                !is_read
            });
        }
        is_read
    }

    fn call_anew(&mut self, call: &Call, span: Span) -> Value {
        if let Some(result) = self.resolver.shortcut(call) {
            return result;
        }
        // These take their arguments unevaluated.
        match (call.function(), call.arguments.as_slice()) {
            ("try" | "can" | "convert", _) if call.expands_last => self.undecided(Type::Any),
            ("try", [_, ..]) => self.first_success(&call.arguments, span),
            ("can", [only]) => self.can(only),
            (_, [value, _]) if let Some(ty) = call.type_argument() => self.convert(value, ty),
            ("try" | "can" | "convert", _) => self.undecided(Type::Any),
            _ => self.call_with_values(call, span),
        }
    }

    fn call_with_values(&mut self, call: &Call, span: Span) -> Value {
        let function = functions::lookup(&call.name.name);
        let attempt = self.attempt(|this| this.arguments(call));
        let has_failed = attempt.has_failed();
        let (arguments, is_complete) = self.commit(attempt, true);
        if !has_failed
            && is_complete
            && let Some(outcome) = self.resolver.call(call.function(), &arguments)
        {
            self.may_fail |= outcome.as_ref().is_ok_and(|result| self.is_doubtful(result));
            return outcome.unwrap_or_else(|refusal| self.refuse(call, None, &arguments, refusal));
        }
        let provided = if function.is_none() { self.resolver.provider_function(&call.name.name) } else { None };
        let signature = function.map(|function| &function.signature).or(provided.as_deref());
        let is_indexable = |first: &Value| first.as_str().is_none() && !matches!(first.kind, Kind::Set(..));
        let is_shallow =
            function.is_some_and(|function| function.is_shallow()) && arguments.first().is_some_and(is_indexable);
        if has_failed || (!is_shallow && !arguments.iter().all(|argument| self.afford(argument))) {
            return self.undecided(Type::Any).with_marks(Marks::on(&arguments));
        }
        let opaque = |this: &mut Self, ty| this.undecided(ty).with_marks(Marks::within(&arguments));
        let Some(signature) = signature else { return opaque(self, Type::Any) };
        if !is_complete {
            return opaque(self, signature.result.clone());
        }
        let arity = function.map_or_else(|| arity_of(signature), |function| function.arity());
        if !arity.contains(&arguments.len()) {
            if !call.expands_last {
                return opaque(self, Type::Any);
            }
            let amount = if arguments.len() < *arity.start() { "few" } else { "many" };
            let message = format!("`...` gives `{}` too {amount} arguments", call.name.name);
            return self.fail(FaultKind::ArgumentCount, span, message, Marks::on(&arguments));
        }
        let result = functions::prepare(signature, &arguments).and_then(|prepared| match function {
            Some(function) if let Some(result) = self.embedded(&function.name, call, &prepared) => Ok(result),
            Some(function) if let Some(result) = self.on_files(function, call, &prepared) => Ok(result),
            Some(function) => function.call(&prepared, span, self.resolver.budget()),
            None => Ok(opaque(self, signature.result.clone())),
        });
        match result {
            Ok(text) if call.function() == "jsonencode" => {
                self.account_for(text.noted_as_json_of(&arguments[0]), &arguments, is_shallow)
            }
            Ok(result) => self.account_for(result, &arguments, is_shallow),
            Err(refusal) => self.refuse(call, Some(signature), &arguments, refusal),
        }
    }

    /// Also tells whether they are all there, which they are not when `...` expands a list that is not known.
    fn arguments(&mut self, call: &Call) -> (Vec<Value>, bool) {
        let mut arguments: Vec<_> = call.arguments.iter().map(|argument| self.evaluate(argument)).collect();
        let (true, Some(list), Some(expr)) = (call.expands_last, arguments.last().cloned(), call.arguments.last())
        else {
            return (arguments, true);
        };
        match (list.elements(), list.outline()) {
            (Some(elements), _) if self.afford(&list) && !list.is_unsettled_set() => {
                arguments.pop();
                arguments.extend(elements.iter().map(|element| element.clone().with_marks(list.marks)));
                return (arguments, true);
            }
            _ if list.is_null() => {
                drop(self.fail(FaultKind::InvalidValue, expr.span, "`...` cannot expand a null value", list.marks))
            }
            (_, Type::Any | Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {}
            (_, ty) => {
                let message = format!("`...` expands a list, set or tuple, not {}", ty.noun());
                self.fail(FaultKind::TypeMismatch, expr.span, message, list.marks);
            }
        }
        (arguments, false)
    }

    fn account_for(&mut self, result: Value, arguments: &[Value], is_shallow: bool) -> Value {
        if is_shallow && result.pending_type().is_none() {
            self.may_fail |= arguments.iter().any(Value::is_opaque) && self.resolver.models_the_plan();
            self.spend((result.children().count() / PARTS_PER_STEP) as u64);
            return result;
        }
        let is_paid = self.afford(&result) && (!is_shallow || arguments.iter().all(|argument| self.afford(argument)));
        if !is_paid {
            return self.undecided(Type::Any).with_marks(result.marks);
        }
        self.may_fail |= match self.resolver.models_the_plan() {
            true => result.has_opaque() || arguments.iter().any(|it| it.has_opaque() && it.as_path().is_none()),
            false => result.pending_type().is_some(),
        };
        result
    }

    fn refuse(&mut self, call: &Call, signature: Option<&Signature>, arguments: &[Value], refusal: Refusal) -> Value {
        let written = call.arguments.get(refusal.argument).or(call.arguments.last());
        let parameter = signature.and_then(|signature| signature.parameter(refusal.argument));
        let parameter = parameter.map(|parameter| format!(" `{}`", parameter.name));
        let message =
            format!("invalid argument{} to `{}`: {}", parameter.unwrap_or_default(), call.name.name, refusal.message);
        let kind = if refusal.is_about_type { FaultKind::TypeMismatch } else { FaultKind::InvalidValue };
        let is_paid = arguments.iter().all(|argument| self.afford(argument));
        let marks = if is_paid { Marks::within(arguments) } else { Marks::on(arguments) };
        self.may_fail |= !is_paid || arguments.iter().any(Value::has_opaque);
        self.fail(kind, written.map_or(call.name.span, |argument| argument.span), message, marks)
    }

    fn convert(&mut self, expr: &Expr, constraint: &Expr) -> Value {
        let value = self.evaluate(expr);
        let ty = match type_constraint(constraint) {
            Ok(ty) if self.afford(&value) => ty,
            Ok(_) => return self.undecided(Type::Any).with_marks(value.marks),
            Err(fault) => return self.fail(fault.kind, fault.span, fault.message, fault.marks),
        };
        match convert(&value, &ty) {
            Ok(converted) => self.account_for(converted, &[value], false),
            Err(error) => {
                let message = format!("invalid argument `value` to `convert`: {error}");
                self.fail(FaultKind::of_conversion(&error), expr.span, message, error.marks)
            }
        }
    }
}

fn arity_of(signature: &Signature) -> RangeInclusive<usize> {
    signature.parameters.len()..=if signature.variadic.is_some() { usize::MAX } else { signature.parameters.len() }
}
