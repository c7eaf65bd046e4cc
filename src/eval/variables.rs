//! Variables: their types, the values they take, and their `validation` blocks.

use std::sync::Arc;

use super::expression::{evaluate, evaluate_constant};
use super::scope::Scope;
use super::secrets::secrecy_of;
use super::{Evaluator, Inputs, type_constraint};
use crate::module::{Declaration, SourceFile, Symbol};
use crate::syntax::{Attribute, Block, Name, Span};
use crate::value::{Kind, Supplier, Type, Value, convert};

/// A `validation` block whose condition is false.
pub struct FailedValidation {
    pub condition: Span,
    /// `None` if it is not known or is sensitive.
    pub message: Option<String>,
}

/// The type of a variable or an output; `any` if it has none or a faulty one.
pub fn declared_type(declaration: &Declaration) -> &Type {
    let read = || declaration.argument("type").and_then(|ty| type_constraint(&ty.value).ok()).unwrap_or_default();
    declaration.declared_type.get_or_init(read)
}

/// Each instance of each call needs the default, so one that has no fault is worked out once.
fn plain_default(variable: &Declaration) -> Option<&Value> {
    let work_out = || {
        let value = evaluate_constant(&variable.argument("default")?.value)?;
        convert(&value.with_marks(secrecy_of(variable)), declared_type(variable)).ok()
    };
    variable.plain_default.get_or_init(work_out).as_ref()
}

impl Evaluator<'_> {
    pub(super) fn variable_value(&self, variable: &Declaration) -> Value {
        let ty = declared_type(variable).clone();
        let name = variable.symbol.name();
        let scope = Scope::new(self);
        let evaluated = || Some(scope.evaluate_for(&variable.argument("default")?.value, variable, "default"));
        let default = || plain_default(variable).cloned().or_else(evaluated);
        let given = |value: &Value| match value.is_null() && !variable.is_nullable() {
            true => default(),
            // Which of the two it is cannot be told.
            false if value.is_opaque() && !variable.is_nullable() => {
                let has_default = variable.argument("default").is_some();
                let either = Value::opaque(Type::Any).with_marks(value.marks);
                Some(if has_default && !self.shared.is_traced { either } else { either.with_provenance_of(value) })
            }
            false => Some(value.clone()),
        };
        let value = match &self.inputs {
            Inputs::Opaque => default().and(None),
            Inputs::Defaults => self.automatic_value(name, &ty).or_else(default).map(|value| hide_blanks(&value)),
            Inputs::Only(values) => values.get(name).and_then(given),
            Inputs::Call(values) => values.get(name).map_or_else(default, given),
            Inputs::Environment(givens) => match givens.by_name.get(name) {
                Some(set) => given(&set.value),
                None if givens.is_partial => default().and(None),
                None if givens.is_traced => default(),
                None => default().map(|value| hide_blanks(&value)),
            },
        };
        let value = value.unwrap_or_else(|| Value::opaque(Type::Any));
        let value = if value.is_opaque() { convert(&value, &ty).unwrap_or(value) } else { value };
        let is_open = value.is_opaque() && self.module_instance.call.is_none();
        let value = if is_open { value.supplied_by(Supplier::Variable(name.clone())) } else { value };
        value.with_marks(secrecy_of(variable))
    }

    fn automatic_value(&self, name: &Name, ty: &Type) -> Option<Value> {
        let attribute = self.module().automatic_values.get(name)?;
        Some(convert(&self.constant(attribute), ty).unwrap_or_else(|_| Value::opaque(ty.clone())))
    }

    /// Evaluates an attribute of a value file, which can refer to nothing.
    pub fn constant(&self, attribute: &Attribute) -> Value {
        if !attribute.value.free_names().is_empty() {
            return Value::opaque(Type::Any);
        }
        evaluate(&attribute.value, &Scope::new(self), &mut Vec::new())
    }

    /// The variable's validations that its value certainly fails.
    pub fn failed_validations(&self, variable: &Declaration) -> Vec<FailedValidation> {
        let scope = Scope::new(self);
        let fails = |validation: &Arc<Block>| {
            let condition = &validation.body.attribute("condition")?.value;
            scope.evaluate(condition).as_bool().filter(|holds| !holds)?;
            let message =
                validation.body.attribute("error_message").and_then(|message| scope.error_message(&message.value));
            Some(FailedValidation { condition: condition.span, message })
        };
        variable.block().into_iter().flat_map(|block| block.body.blocks_of("validation")).filter_map(fails).collect()
    }

    /// The inputs that a value file gives, as far as they fit.
    pub fn inputs_from(&self, file: &SourceFile) -> Inputs {
        let value_of = |attribute: &Arc<Attribute>| {
            let variable = self.module().declaration(&Symbol::Variable(attribute.name.name.clone()))?;
            let value = convert(&self.constant(attribute), declared_type(variable)).ok()?;
            Some((attribute.name.name.clone(), value))
        };
        Inputs::Only(file.body().attributes().filter_map(value_of).collect())
    }
}

/// A null or empty value, or one such as `<your name>`, stands for "set me".
pub(super) fn is_blank(value: &Value) -> bool {
    value.is_null()
        || value.as_str().is_some_and(|text| text.is_empty() || text.starts_with('<') && text.ends_with('>'))
        || value.elements().is_some_and(<[Value]>::is_empty)
        || value.fields().is_some_and(|fields| fields.is_empty())
}

/// A blank default says nothing of the real value.
fn hide_blanks(value: &Value) -> Value {
    match &value.kind {
        // `[]` and `{}` say nothing of the real type either.
        Kind::Tuple(_) | Kind::Object(_) if is_blank(value) => Value::opaque(Type::Any).with_marks(value.marks),
        _ if is_blank(value) => Value::opaque(value.ty()).with_marks(value.marks),
        Kind::Object(fields) => {
            let fields = fields.iter().map(|(name, field)| (name.clone(), hide_blanks(field)));
            Value::object(fields.collect()).with_marks(value.marks)
        }
        _ => value.clone(),
    }
}
