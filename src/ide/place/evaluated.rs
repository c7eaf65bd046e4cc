//! Values at a place: what holds for any inputs, or failing that, for the chosen environment or the defaults.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Place;
use crate::eval::{Evaluator, Inputs};
use crate::module::{Environment, Symbol, variables_behind};
use crate::syntax::{Attribute, Item, Name, Span};
use crate::value::Value;

/// The most environments to compare. Each costs an evaluation, and a line of the hover.
const MAX_COMPARED: usize = 16;

pub struct Evaluated {
    pub value: Value,
    pub premise: Premise,
    /// The value in each environment. It is empty unless the place compares them, and one tells more than the module.
    pub by_environment: Vec<(Name, Value)>,
    /// The variables that an opaque value waits for. Only a place that compares environments has them.
    pub waits_for: Vec<Name>,
}

/// What a value rests on.
#[derive(Clone, PartialEq)]
pub enum Premise {
    Nothing,
    /// Defaults or automatic value files, which a user can override.
    Defaults,
    Environment(Name),
}

/// The evaluators that all places of one request share. Each is made when it is first needed.
#[derive(Default)]
pub(super) struct Evaluators<'a> {
    opaque: OnceCell<Evaluator<'a>>,
    with_values: OnceCell<Evaluator<'a>>,
}

impl Evaluated {
    pub fn new(value: Value, premise: Premise) -> Self {
        Self { value, premise, by_environment: Vec::new(), waits_for: Vec::new() }
    }
}

impl<'a> Place<'a> {
    /// An evaluator whose inputs are opaque.
    pub fn evaluator(&self) -> &Evaluator<'a> {
        self.evaluators.opaque.get_or_init(|| Evaluator::new(self.snapshot, self.linked, Inputs::Opaque))
    }

    /// An evaluator with the values of the chosen environment, or else the defaults.
    pub fn evaluator_with_values(&self) -> &Evaluator<'a> {
        self.evaluators.with_values.get_or_init(|| match self.chosen_environment() {
            Some(environment) => Evaluator::in_environment(self.snapshot, self.linked, environment),
            None => Evaluator::new(self.snapshot, self.linked, Inputs::Defaults),
        })
    }

    /// What the values of [`Self::evaluator_with_values`] rest on.
    pub fn premise(&self) -> Premise {
        self.chosen_environment()
            .map_or(Premise::Defaults, |environment| Premise::Environment(environment.name.clone()))
    }

    fn chosen_environment(&self) -> Option<&'a Environment> {
        self.snapshot.chosen_environment(&self.linked.module.directory)
    }

    /// Evaluates with opaque inputs first, and again with values only if that leaves a gap.
    pub fn evaluate(&self, evaluate: impl Fn(&Evaluator<'a>) -> Option<Value>) -> Option<Evaluated> {
        let certain = evaluate(self.evaluator())?;
        let says_more = |value: &Value| !value.has_opaque() || (certain.is_opaque() && !value.is_opaque());
        let mut found = Evaluated::new(certain.clone(), Premise::Nothing);
        // A test sets the variables itself, and so does a stack.
        if !certain.has_opaque() || certain.marks.sensitive || self.is_in_test() || self.file.kind.is_of_stack() {
            return Some(found);
        }
        if let Some(value) = evaluate(self.evaluator_with_values()).filter(says_more) {
            (found.value, found.premise) = (value, self.premise());
        }
        if !self.compares_environments {
            return Some(found);
        }
        for environment in self.snapshot.environments_of(&self.linked.module.directory).iter().take(MAX_COMPARED) {
            let value = evaluate(&Evaluator::in_environment(self.snapshot, self.linked, environment));
            found.by_environment.extend(value.map(|value| (environment.name.clone(), value)));
        }
        if !found.by_environment.iter().any(|(_, value)| says_more(value)) {
            found.by_environment.clear();
        }
        Some(found)
    }

    /// Readies the value of the text at `span` for showing: marks what is secret, and notes what it waits for.
    pub fn for_showing(&self, mut found: Evaluated, span: Span) -> Evaluated {
        let values = found.by_environment.iter_mut().map(|(_, value)| value).chain([&mut found.value]);
        values.for_each(|value| *value = self.secrets.with_outside_secrets_marked(value));
        let has_gap = found.value.is_opaque() || found.by_environment.iter().any(|(_, value)| value.is_opaque());
        if self.compares_environments && has_gap && !self.is_in_test() {
            found.waits_for = self.open_variables_behind(span);
        }
        found
    }

    /// The variables that the text at `span` draws on and that have no value, each once.
    fn open_variables_behind(&self, span: Span) -> Vec<Name> {
        let module = &self.linked.module;
        let is_open = |name: &Name| {
            let variable = module.declaration(&Symbol::Variable(name.clone()));
            variable.is_some_and(|variable| self.evaluator_with_values().value(variable).is_opaque())
        };
        let (mut names, mut seen) = (variables_behind(module, span, false), FxHashSet::default());
        names.retain(|name| seen.insert(name.clone()) && is_open(name));
        names
    }

    /// Like [`Self::value_at`], for a value that is to be shown. It is marked if its text is part of a secret.
    pub fn shown_value_at(&self, attribute: &Arc<Attribute>, target: Span) -> Option<Evaluated> {
        let mut found = self.for_showing(self.value_at(attribute, target)?, target);
        let has_content = found.value.pending_type().is_none() || !found.by_environment.is_empty();
        found.value.marks.sensitive |= has_content && self.secrets.hides_value(self.file, target);
        Some(found)
    }

    /// The value of the part of an argument that [`Evaluator::value_within`] finds at `target`.
    pub fn value_at(&self, attribute: &Arc<Attribute>, target: Span) -> Option<Evaluated> {
        if self.scope().id != self.linked.id {
            return None;
        }
        let top = self.top_item(attribute);
        self.evaluate(|evaluator| evaluator.value_within(&top, target))
    }

    /// The local value or top-level block that an argument written here is evaluated in.
    pub fn top_item(&self, attribute: &Arc<Attribute>) -> Item {
        match self.blocks.first().filter(|block| block.kind.name != "locals") {
            Some(block) => Item::Block(Arc::clone(block)),
            None => Item::Attribute(attribute.clone()),
        }
    }
}
