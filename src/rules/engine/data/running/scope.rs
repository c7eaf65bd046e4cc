//! The names that a rule's expressions can see, and their values.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::super::rule::{Locals, Preamble};
use super::subject::Subject;
use super::{World, functions};
use crate::eval::{Fault, FaultKind, Resolver, evaluate};
use crate::syntax::{Call, Expr, ExprKind, FileId, Ident, Name, Step, StepKind, parse_expression};
use crate::value::functions::Refusal;
use crate::value::{Budget, InstanceId, Signature, Type, Value};

/// One thing to judge: an instance, and within it perhaps a block and an element.
#[derive(Clone)]
pub(in super::super) struct Case<'w> {
    pub(super) instance: Subject<'w>,
    pub(super) block: Option<Subject<'w>>,
    /// The object with `key` and `value`.
    pub(super) each: Option<Value>,
}

impl<'w> Case<'w> {
    pub(super) fn innermost(&self) -> &Subject<'w> {
        self.block.as_ref().unwrap_or(&self.instance)
    }
}

/// What `self`, `block`, `each` and `other` stand for.
pub(in super::super) enum Subjects<'s, 'w, 'a> {
    /// Nothing, as in a file's local values.
    None,
    /// Any instance and block of these types.
    Typed {
        this: Type,
        block: Type,
    },
    Real {
        world: &'s World<'w, 'a>,
        case: &'s Case<'w>,
        other: Option<&'s Case<'w>>,
    },
}

pub(in super::super) struct RuleScope<'s, 'w, 'a> {
    pub(super) locals: &'s Locals,
    pub(super) preamble: &'s Preamble,
    budget: &'s Budget,
    pub(super) subjects: Subjects<'s, 'w, 'a>,
    /// A value is `None` while it is being worked out, which is how a cycle shows.
    local_values: RefCell<FxHashMap<Name, Option<Value>>>,
    /// The first few instances that `target` has led to.
    pub(super) targets: RefCell<Vec<InstanceId>>,
    faults: RefCell<Vec<Fault>>,
}

impl<'s, 'w, 'a> RuleScope<'s, 'w, 'a> {
    pub fn new(locals: &'s Locals, preamble: &'s Preamble, budget: &'s Budget, subjects: Subjects<'s, 'w, 'a>) -> Self {
        let (local_values, targets, faults) = Default::default();
        Self { locals, preamble, budget, subjects, local_values, targets, faults }
    }

    /// A part that fails is opaque.
    pub fn evaluate(&self, expr: &Expr) -> Value {
        let mut faults = Vec::new();
        let value = evaluate(expr, self, &mut faults);
        self.faults.borrow_mut().append(&mut faults);
        value
    }

    pub fn into_faults(self) -> Vec<Fault> {
        self.faults.into_inner()
    }

    /// A local value of the rule hides one of its file with the same name.
    pub fn local(&self, name: &Name) -> Value {
        let Some(local) = self.locals.get(name) else {
            return self.preamble.constants.get(name).cloned().unwrap_or_else(|| Value::opaque(Type::Any));
        };
        let known = self.local_values.borrow().get(name).cloned();
        match known {
            Some(Some(value)) => value,
            Some(None) => {
                let (span, message) = (local.name.span, format!("`local.{name}` depends on itself"));
                self.faults.borrow_mut().push(Fault::new(FaultKind::TypeMismatch, span, message));
                Value::opaque(Type::Any)
            }
            None => {
                self.local_values.borrow_mut().insert(name.clone(), None);
                let value = self.evaluate(&local.value);
                self.local_values.borrow_mut().insert(name.clone(), Some(value.clone()));
                value
            }
        }
    }

    /// The argument that `self[each.key]` or the like stands for. It is far cheaper to read than the whole instance.
    fn indexed_argument(&self, root: &str, step: &Step) -> Option<Name> {
        let (Subjects::Real { case, .. }, StepKind::Index(key)) = (&self.subjects, &step.kind) else { return None };
        let is_by_element = root == "self" && key.as_reference().is_some_and(|(key_root, _)| key_root.name == "each");
        let name = is_by_element.then(|| evaluate(key, self, &mut Vec::new()))?.as_str()?.clone();
        case.instance.view.block.schema.as_ref()?.attributes.contains_key(&name).then_some(name)
    }

    fn resolve_subject(&self, root: &str, member: Option<&Name>) -> Option<(Value, usize)> {
        match &self.subjects {
            Subjects::None => None,
            Subjects::Typed { this, block } => {
                let ty = match root {
                    "self" => this,
                    "block" => block,
                    "other" if *block != Type::Any => block,
                    "each" => &Type::object(["key", "value"].map(|name| (name.into(), Type::Any))),
                    _ => return None,
                };
                Some((Value::opaque(ty.clone()), 0))
            }
            Subjects::Real { world, case, other } => {
                let subject = match root {
                    "self" => &case.instance,
                    "block" => case.block.as_ref()?,
                    "other" => other.as_ref()?.innermost(),
                    "each" => return Some((case.each.clone()?, 0)),
                    _ => return None,
                };
                // What switches the judged block on may switch others on with it.
                let is_off = root == "self" && case.block.as_ref().is_some_and(|block| block.is_switched_off);
                Some(match member {
                    Some(name) if is_off && subject.view.blocks(name).next().is_some() => (Value::opaque(Type::Any), 1),
                    Some(name) => (world.configured.member(subject, name), 1),
                    None => (world.configured.whole(subject), 0),
                })
            }
        }
    }
}

impl Resolver for RuleScope<'_, '_, '_> {
    fn resolve(&self, root: &Ident, steps: &[Step]) -> (Value, usize) {
        let member = steps.first().and_then(Step::as_attribute).map(|member| &member.name);
        match member {
            Some(name) if root.name == "local" => (self.local(name), 1),
            _ => {
                let member = member.cloned().or_else(|| self.indexed_argument(&root.name, steps.first()?));
                self.resolve_subject(&root.name, member.as_ref()).unwrap_or((Value::opaque(Type::Any), 0))
            }
        }
    }

    fn provider_function(&self, _: &str) -> Option<Arc<Signature>> {
        None
    }

    fn budget(&self) -> &Budget {
        self.budget
    }

    fn models_the_plan(&self) -> bool {
        false
    }

    fn skips_settled_operands(&self) -> bool {
        matches!(self.subjects, Subjects::Real { .. })
    }

    /// Rules on many types ask this first, and should not pay for the whole instance.
    fn shortcut(&self, call: &Call) -> Option<Value> {
        let (Subjects::Real { case, .. }, [only]) = (&self.subjects, call.arguments.as_slice()) else { return None };
        let asks_own_type =
            call.function() == "resource_type" && matches!(&only.kind, ExprKind::Variable(name) if name == "self");
        let type_name = asks_own_type.then(|| case.instance.view.type_name())??;
        Some(Value::string(type_name.to_string()))
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<Result<Value, Refusal>> {
        functions::call(self, name, arguments)
    }
}

/// The value of a default as the facts write it. It is in no file, so it has no origin.
pub(super) fn constant(text: &str) -> Value {
    let Ok(expr) = parse_expression(FileId::NONE, text) else { return Value::opaque(Type::Any) };
    let (locals, preamble, budget) = Default::default();
    Value { origin: None, ..RuleScope::new(&locals, &preamble, &budget, Subjects::None).evaluate(&expr) }
}
