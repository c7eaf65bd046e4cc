//! The names that an expression can see, and their values.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::expression::{Budget, Resolver, evaluate};
use super::secrets::secrecy_of;
use super::{Evaluator, Fault, FaultKind, FileAccess, Inputs, Presence, declared_type};
use crate::module::{Declaration, InstanceKey, Symbol, Target, parse_target};
use crate::schema::TypeKind;
use crate::syntax::{Expr, Ident, Name, Span, Step};
use crate::value::{Confidence, Signature, Type, Value, convert};

#[derive(Clone)]
pub(super) struct Scope<'s, 'a> {
    pub evaluator: &'s Evaluator<'a>,
    /// `each`, `count`, `self` and `dynamic` iterators, innermost last.
    bindings: Vec<(Name, Value)>,
    /// The least likely of the enclosing blocks.
    pub presence: Presence,
    /// The local values that switch off an enclosing block.
    switches: Option<Rc<FxHashSet<Symbol>>>,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn new(evaluator: &'s Evaluator<'a>) -> Self {
        Self { evaluator, bindings: Vec::new(), presence: Presence::Certain, switches: None }
    }

    pub fn within(&self, presence: Presence, binding: Option<(Name, Value)>) -> Self {
        let bindings = self.bindings.iter().cloned().chain(binding).collect();
        Self { bindings, presence: self.presence.max(presence), switches: self.switches.clone(), ..*self }
    }

    /// The scope of a block that `switch` turns off. What that reads would be different if the block existed.
    pub fn switched_off_by(&self, switch: &Expr) -> Self {
        let mut scope = self.within(Presence::Absent, None);
        switch.walk(&mut |expr, _| {
            let Some((root, steps)) = expr.as_reference() else { return true };
            if let Some((_, value)) = scope.bindings.iter_mut().rfind(|(name, _)| *name == root.name) {
                *value = hidden(value);
            } else if let (Target::Symbol(local @ Symbol::Local(_)), _) = parse_target(&root.name, steps) {
                Rc::make_mut(scope.switches.get_or_insert_default()).insert(local);
            }
            true
        });
        scope
    }

    /// Defaults may be nonsense for a block that is off by default, however far they are from its switch.
    fn is_off_by_default(&self) -> bool {
        self.presence == Presence::Absent && matches!(self.evaluator.inputs, Inputs::Defaults)
    }

    pub fn evaluate(&self, expr: &Expr) -> Value {
        let mut faults = Vec::new();
        let value = evaluate(expr, self, &mut faults);
        faults.into_iter().for_each(|fault| self.evaluator.record(fault, self.presence));
        value
    }

    /// Evaluates what is given for `name`, as a `ty`.
    pub fn evaluate_as(&self, expr: &Expr, ty: &Type, name: &str) -> Value {
        self.convert(&self.evaluate(expr), expr.span, ty, name)
    }

    /// Like [`Self::evaluate_as`], for the value of a variable or an output.
    pub fn evaluate_for(&self, expr: &Expr, declaration: &Declaration, name: &str) -> Value {
        self.convert_for(&self.evaluate(expr), expr.span, declaration, name)
    }

    pub fn convert_for(&self, value: &Value, span: Span, declaration: &Declaration, name: &str) -> Value {
        let value = value.clone().with_marks(secrecy_of(declaration));
        self.convert(&value, span, declared_type(declaration), name)
    }

    pub fn convert(&self, value: &Value, span: Span, ty: &Type, name: &str) -> Value {
        convert(value, ty).unwrap_or_else(|error| {
            let message = format!("wrong type for `{name}`: {error}");
            self.refuse(FaultKind::TypeMismatch, span, value, message);
            Value::opaque(ty.clone())
        })
    }

    pub fn refuse(&self, kind: FaultKind, span: Span, value: &Value, message: String) {
        let fault = Fault { marks: value.deep_marks(), ..Fault::new(kind, span, message) };
        self.evaluator.record(fault, self.presence);
    }

    fn context(&self, name: &str) -> Value {
        match name {
            "path" => self.evaluator.paths(),
            "terraform" | "tofu" => {
                let workspace =
                    self.evaluator.shared.workspace.clone().map_or(Value::opaque(Type::String), Value::string);
                Value::object([("workspace".into(), workspace), ("applying".into(), Value::opaque(Type::Bool))].into())
            }
            _ => Value::opaque(Type::Any),
        }
    }
}

/// A value that is opaque already keeps its type.
fn hidden(value: &Value) -> Value {
    if value.is_opaque() { value.clone() } else { Value::opaque(Type::Any).with_marks(value.marks) }
}

impl Resolver for Scope<'_, '_> {
    fn resolve(&self, root: &Ident, steps: &[Step]) -> (Value, usize) {
        if let Some((_, value)) = self.bindings.iter().rev().find(|(name, _)| *name == root.name) {
            return (if self.is_off_by_default() { hidden(value) } else { value.clone() }, 0);
        }
        let (target, used) = self.evaluator.module().target_of(root, steps);
        let declaration = match &target {
            Target::Symbol(symbol) => self.evaluator.module().declaration(symbol),
            Target::Context(name) => return (self.context(name), 0),
            _ => None,
        };
        // Rules about names report these, and one fault gives one diagnostic.
        let has_wrong_key = |declaration: &&Declaration| match steps.get(used).map(InstanceKey::of) {
            Some(None) => declaration.needs_instance_key(),
            Some(Some(InstanceKey::Literal)) => {
                matches!(declaration.symbol, Symbol::Resource { .. }) && !declaration.needs_instance_key()
            }
            _ => false,
        };
        let is_action = matches!(target, Target::Symbol(Symbol::Resource { kind: TypeKind::Action, .. }));
        match declaration.filter(|declaration| !has_wrong_key(declaration) && !is_action) {
            Some(declaration) => {
                let member = steps.get(used).and_then(Step::as_attribute);
                let narrowed = member.and_then(|member| self.evaluator.narrowed_value(declaration, &member.name));
                let value = narrowed.unwrap_or_else(|| self.evaluator.value(declaration));
                let is_switch = self.switches.as_ref().is_some_and(|switches| switches.contains(&declaration.symbol));
                (if is_switch || self.is_off_by_default() { hidden(&value) } else { value }, used)
            }
            None => (Value::opaque(Type::Any), used),
        }
    }

    fn provider_function(&self, name: &str) -> Option<Arc<Signature>> {
        // A provider that only a resource brings into the module lends it no functions.
        self.evaluator.module().requirements.get(name.split("::").nth(1)?)?;
        let (provider, function) = self.evaluator.linked.provider_function(name)?;
        provider.schema.as_ref().filter(|_| provider.confidence == Confidence::Exact)?.function(function)
    }

    fn is_traced(&self) -> bool {
        self.evaluator.shared.is_traced
    }

    fn files(&self) -> Option<&dyn FileAccess> {
        Some(self.evaluator)
    }

    fn budget(&self) -> &Budget {
        &self.evaluator.shared.budget
    }
}
