//! Source that arrives in a string: `templatestring` and `decode_tfvars`. Whatever goes wrong in it gives an opaque.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Budget, Interpreter, Resolver};
use crate::syntax::{Call, Expr, ExprKind, FileId, Ident, Item, Name, Step, Tree, parse_template};
use crate::value::{Kind, Marks, Signature, Type, Value, convert};

/// A resolver in which no name means anything.
pub(super) struct Sealed<'a>(pub &'a Budget);

impl Resolver for Sealed<'_> {
    fn resolve(&self, _: &Ident, steps: &[Step]) -> (Value, usize) {
        (Value::opaque(Type::Any), steps.len())
    }

    fn provider_function(&self, _: &str) -> Option<Arc<Signature>> {
        None
    }

    fn budget(&self) -> &Budget {
        self.0
    }
}

impl Interpreter<'_> {
    /// `None` for other functions, and when we cannot tell the result.
    pub(super) fn embedded(&mut self, name: &str, call: &Call, arguments: &[Value]) -> Option<Value> {
        let result = match (name, arguments) {
            // Terraform accepts only a reference as the template.
            ("templatestring", [template, variables]) if call.arguments[0].as_reference().is_some() => {
                let expr = parse_template(FileId::default(), self.source(template)?).ok()?;
                let variables = variables.fields()?.iter().map(|(name, value)| (name.clone(), value.clone()));
                let text = self.sealed(&expr, variables.collect(), |name| name != "templatestring")?;
                Value::string(convert(&text, &Type::String).ok()?.as_str()?.clone()).with_marks(text.marks)
            }
            ("provider::terraform::decode_tfvars", [text]) => self.assignments(text)?,
            _ => return None,
        };
        Some(result.with_marks(Marks::within(arguments)))
    }

    fn source<'v>(&mut self, text: &'v Value) -> Option<&'v Name> {
        text.as_str().filter(|text| self.spend(text.len() as u64))
    }

    fn assignments(&mut self, text: &Value) -> Option<Value> {
        let tree = Tree::parse(FileId::default(), self.source(text)?);
        let mut fields = BTreeMap::new();
        for item in &tree.body.items {
            let Item::Attribute(attribute) = item else { return None };
            let value = without_origins(&self.sealed(&attribute.value, Vec::new(), |_| false)?);
            if fields.insert(attribute.name.name.clone(), value).is_some() {
                return None;
            }
        }
        tree.errors.is_empty().then(|| Value::object(fields))
    }

    fn sealed(&mut self, expr: &Expr, bindings: Vec<(Name, Value)>, may_call: fn(&str) -> bool) -> Option<Value> {
        let mut is_allowed = expr.free_names().iter().all(|root| bindings.iter().any(|(name, _)| name == root));
        expr.walk(&mut |part, _| {
            is_allowed &= !matches!(&part.kind, ExprKind::Call(call) if !may_call(call.function()));
            is_allowed
        });
        let resolver = Sealed(self.resolver.budget());
        let mut inner = Interpreter { bindings, steps_left: self.steps_left, ..Interpreter::new(&resolver) };
        let value = is_allowed.then(|| inner.evaluate(expr))?;
        self.steps_left = inner.steps_left;
        (inner.faults.is_empty() && !inner.may_fail).then_some(value)
    }
}

/// Spans in embedded source belong to no file.
fn without_origins(value: &Value) -> Value {
    let mut kind = value.kind.clone();
    match &mut kind {
        Kind::List(_, elements) | Kind::Set(_, elements) | Kind::Tuple(elements) => {
            *elements = elements.iter().map(without_origins).collect()
        }
        Kind::Map(_, fields) | Kind::Object(fields) => {
            Arc::make_mut(fields).values_mut().for_each(|field| *field = without_origins(field))
        }
        _ => {}
    }
    kind.into()
}
