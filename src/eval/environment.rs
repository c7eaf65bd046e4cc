//! The values that an environment gives a root's variables, in Terraform's order of precedence.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;

use super::secrets::{secrecy_of, suggests_secret};
use super::{Evaluator, Inputs, declared_type};
use crate::module::{Basis, Declaration, Environment, FileKind, Input, Layer, LinkedModule, Snapshot, Symbol};
use crate::syntax::{Attribute, FileId, Ident, Name, Span, parse_expression};
use crate::value::{Type, Value, convert};

#[derive(Default)]
pub struct Givens {
    pub by_name: FxHashMap<Name, GivenValue>,
    /// A variable that has no value here may have one all the same, so its default tells nothing.
    pub is_partial: bool,
    pub may_be_unused: bool,
    pub workspace: Option<Name>,
    /// The evaluation is to be compared with another, so blank defaults and unmarked credentials count as they stand.
    pub is_traced: bool,
}

pub struct GivenValue {
    /// Of the variable's type. It is opaque if it is refused.
    pub value: Value,
    /// Where the value is written, if that is in a file.
    pub span: Option<Span>,
    pub refusal: Option<String>,
    /// It is in a value file, whose types and validations are checked with that file.
    pub is_checked_in_its_file: bool,
}

impl<'a> Evaluator<'a> {
    pub fn in_environment(snapshot: &'a Snapshot, root: &'a LinkedModule, environment: &Environment) -> Self {
        Self::new(snapshot, root, Inputs::of_environment(snapshot, root, environment))
    }

    /// For comparing two versions of a root: each value that is not known keeps how it was worked out.
    pub fn traced(
        snapshot: &'a Snapshot,
        root: &'a LinkedModule,
        environment: &Environment,
        cancelled: &'a AtomicBool,
    ) -> Self {
        Self::cancellable(snapshot, root, Inputs::layered(snapshot, root, environment, true), Some(cancelled))
    }

    /// Whether the root may never be run with these values. An expression that fails on them most likely tells just that.
    pub fn may_be_unused(&self) -> bool {
        self.shared.may_be_unused
    }

    /// What the environment gives the variable, if this is the root of one.
    pub fn given(&self, name: &str) -> Option<&GivenValue> {
        if let Inputs::Environment(givens) = &self.inputs { givens.by_name.get(name) } else { None }
    }

    fn add_layer(&self, layer: &Layer, basis: Basis, givens: &mut Givens) {
        let is_traced = givens.is_traced;
        let mut give = |name: &Name, span, is_checked_in_its_file, value_for: &dyn Fn(&Declaration) -> Value| {
            let Some(variable) = self.module().declaration(&Symbol::Variable(name.clone())) else { return };
            let mut value = value_for(variable).with_marks(secrecy_of(variable));
            value.marks.sensitive |= is_traced && suggests_secret(name);
            // What is worked out from an unmarked credential would not be known for one, so it is left unread.
            let is_left_unread =
                value.as_str().is_some_and(|text| is_placeholder(text, basis) || suggests_secret(name)) && !is_traced;
            let (value, refusal) = match convert(&value, declared_type(variable)) {
                _ if is_left_unread => (Value::opaque(Type::Any), None),
                Ok(converted) => (converted, None),
                Err(error) => (Value::opaque(Type::Any), Some(format!("wrong type for `{name}`: {error}"))),
            };
            givens.by_name.insert(name.clone(), GivenValue { value, span, refusal, is_checked_in_its_file });
        };
        let mut give_written = |given: &Arc<Attribute>, is_checked: bool| {
            give(&given.name.name, Some(given.value.span), is_checked, &|_| self.constant(given));
        };
        match layer {
            Layer::Automatic => self.module().automatic_values.values().for_each(|given| give_written(given, true)),
            Layer::File(file) => {
                let is_checked = FileKind::of(&file.path) == Some(FileKind::Values) && basis != Basis::Unit;
                file.body().attributes().for_each(|given| give_written(given, is_checked));
            }
            Layer::Text { name, text } => give(name, None, false, &|variable| self.read_as_option(variable, text)),
            Layer::Inputs(inputs) => {
                for input in inputs.iter() {
                    give(&input.name, input.span, false, &|variable| self.passed_by_terragrunt(variable, input));
                }
            }
            Layer::Unknown => givens.by_name.clear(),
        }
    }

    /// `-var` takes its text as it stands for a primitive or untyped variable, and as an expression for any other.
    fn read_as_option(&self, variable: &Declaration, text: &Name) -> Value {
        if self.takes_plain_text(variable) {
            return Value::string(text.clone());
        }
        let Ok(value) = parse_expression(FileId::NONE, text) else { return Value::string(text.clone()) };
        let name = Ident { name: variable.symbol.name().clone(), span: value.span };
        self.constant(&Attribute { span: value.span, name, value })
    }

    /// Terragrunt passes an input in `TF_VAR_`, as JSON unless it is a string, and Terraform reads that like `-var`.
    fn passed_by_terragrunt(&self, variable: &Declaration, Input { value, .. }: &Input) -> Value {
        let is_untyped = variable.argument("type").is_none();
        let is_text = value.outline() == Type::String;
        let changes_form = match self.takes_plain_text(variable) {
            true => !is_text && (is_untyped || !value.outline().is_primitive() && self.is_text(variable)),
            false => is_text,
        };
        if changes_form || value.is_null() {
            Value::opaque(Type::Any).with_marks(value.deep_marks())
        } else {
            value.clone()
        }
    }

    fn takes_plain_text(&self, variable: &Declaration) -> bool {
        variable.argument("type").is_none() || declared_type(variable).is_primitive()
    }

    fn is_text(&self, variable: &Declaration) -> bool {
        *declared_type(variable) == Type::String
    }
}

impl Inputs {
    pub fn of_environment(snapshot: &Snapshot, root: &LinkedModule, environment: &Environment) -> Self {
        Self::layered(snapshot, root, environment, false)
    }

    fn layered(snapshot: &Snapshot, root: &LinkedModule, environment: &Environment, is_traced: bool) -> Self {
        let (is_partial, workspace) = (environment.is_partial(), environment.workspace.clone());
        let (reader, mut givens) = (
            Evaluator::new(snapshot, root, Inputs::Opaque),
            Givens { is_partial, may_be_unused: environment.may_be_unused, workspace, is_traced, ..Givens::default() },
        );
        environment.layers.iter().for_each(|layer| reader.add_layer(layer, environment.basis, &mut givens));
        Inputs::Environment(givens)
    }
}

/// Whether a pipeline or a person is meant to put the real value in its place.
fn is_placeholder(text: &str, basis: Basis) -> bool {
    let is_marked = [("<", ">"), ("__", "__"), ("#{", "}#"), ("{{", "}}"), ("$(", ")"), ("${", "}")]
        .into_iter()
        .any(|(open, close)| text.starts_with(open) && text.ends_with(close));
    basis == Basis::Found && (text.is_empty() || is_marked)
}
