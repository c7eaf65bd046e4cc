//! `templatefile`: fills in a template, and finds its faults.

use std::sync::Arc;

use super::{Budget, Fault, FaultKind, FileAccess, Interpreter, Resolver};
use crate::module::DataFile;
use crate::schema::nearest;
use crate::syntax::{Call, Expr, Ident, Name, Span, Step};
use crate::value::functions::{self, Refusal};
use crate::value::{Signature, Type, Value};

/// A template has the functions of its caller, and none of its names.
struct InTemplate<'a>(&'a dyn Resolver);

impl Resolver for InTemplate<'_> {
    fn resolve(&self, _: &Ident, steps: &[Step]) -> (Value, usize) {
        (Value::opaque(Type::Any), steps.len())
    }

    fn provider_function(&self, name: &str) -> Option<Arc<Signature>> {
        self.0.provider_function(name)
    }

    fn budget(&self) -> &Budget {
        self.0.budget()
    }

    fn files(&self) -> Option<&dyn FileAccess> {
        self.0.files()
    }

    /// A template may call itself.
    fn call(&self, name: &str, _: &[Value]) -> Option<Result<Value, Refusal>> {
        (name == "templatefile").then(|| Ok(Value::opaque(Type::Any)))
    }
}

impl Interpreter<'_> {
    pub(super) fn template_file(&mut self, file: &DataFile, call: &Call, variables: &Value) -> Option<Value> {
        let (path, given) = (call.arguments.first()?.span, call.arguments.last()?.span);
        let in_template = |fault: Fault| Fault { span: path, in_template: Some(fault.span), ..fault };
        let template = match file.template() {
            Ok(template) => template,
            Err(error) => {
                let message = [&error.message].into_iter().chain(&error.help).cloned().collect::<Vec<_>>().join("\n");
                self.faults.push(in_template(Fault::new(FaultKind::Syntax, error.span, message)));
                return None;
            }
        };
        self.faults.extend(faulty_calls(template).into_iter().map(in_template));
        let bindings = bindings_of(variables)?;
        let missing = missing_variables(template, &bindings, given);
        if !missing.is_empty() {
            self.faults.extend(missing);
            return None;
        }
        let resolver = InTemplate(self.resolver);
        let mut inner = Interpreter { bindings, steps_left: self.steps_left, ..Interpreter::new(&resolver) };
        let result = inner.evaluate(template);
        self.steps_left = inner.steps_left;
        self.may_fail |= inner.may_fail;
        let has_faults = !inner.faults.is_empty();
        self.faults.extend(inner.faults.into_iter().map(in_template));
        // A template with nothing to fill in is one literal, which no fix may rewrite as if it were a string.
        let result = match (result.as_str(), result.origin) {
            (Some(text), Some(source)) => result.clone().noted_as_template(text, source, None),
            _ => result,
        };
        (!has_faults).then_some(Value { origin: None, ..result })
    }
}

/// `None` unless their names are known.
fn bindings_of(variables: &Value) -> Option<Vec<(Name, Value)>> {
    let values: Vec<(Name, Value)> = match (variables.fields(), variables.pending_type()) {
        (Some(fields), _) => fields.clone().into_iter().collect(),
        (_, Some(Type::Object(fields))) => {
            fields.iter().map(|(name, field)| (name.clone(), Value::opaque(field.ty.clone()))).collect()
        }
        _ => return None,
    };
    Some(values.into_iter().map(|(name, value)| (name, value.with_marks(variables.marks))).collect())
}

/// Terraform asks for every name in the template before it fills in any, whichever branch it is in.
fn missing_variables(template: &Expr, bindings: &[(Name, Value)], given: Span) -> Vec<Fault> {
    let mut missing = template.free_names();
    missing.retain(|root| bindings.iter().all(|(name, _)| name != root));
    let Some(first) = missing.first() else { return Vec::new() };
    let advice = match nearest(first, bindings.iter().map(|(name, _)| name)) {
        Some(meant) if !bindings.iter().any(|(_, value)| value.marks.sensitive) => format!("did you mean `{meant}`?"),
        _ => format!("if the text is meant for a shell, write `$${{{first}}}` in the template"),
    };
    let names = Vec::from_iter(missing.iter().map(|name| format!("`{name}`"))).join(", ");
    vec![Fault::new(
        FaultKind::MissingVariable,
        given,
        format!("the template needs {names}, which this lacks\n{advice}"),
    )]
}

/// Like a module's own text, a template is held against the list of functions whether or not a call is reached.
fn faulty_calls(template: &Expr) -> Vec<Fault> {
    let mut faults = Vec::new();
    template.walk_calls(&mut |call, is_skippable| {
        faults.extend(fault_in(call).map(|fault| Fault { conditional: is_skippable, ..fault }));
    });
    faults
}

fn fault_in(call: &Call) -> Option<Fault> {
    let (name, count) = (call.function(), call.arguments.len());
    let (kind, message) = match functions::lookup(name) {
        None if name.contains("::") => return None,
        None => {
            let meant = nearest(name, functions::all().map(|function| &function.name));
            let advice = meant.map(|meant| format!("\ndid you mean `{meant}`?")).unwrap_or_default();
            (FaultKind::UnknownFunction, format!("there is no function `{name}`{advice}"))
        }
        Some(function) if call.expands_last || function.arity().contains(&count) => return None,
        Some(function) => {
            let amount = if count < *function.arity().start() { "few" } else { "many" };
            (FaultKind::ArgumentCount, format!("this gives `{name}` too {amount} arguments"))
        }
    };
    Some(Fault::new(kind, call.name.span, message))
}
