//! What steps, choices and functions make of a value that holds module instances.

use super::held::Held;
use super::{Context, OutputFlow};
use crate::module::Symbol;
use crate::syntax::{Call, Expr, Ident, Span, Step, StepKind};
use crate::value::functions::{self, Passes};

impl<'a> OutputFlow<'a> {
    pub(super) fn traverse(&mut self, mut held: Held, steps: &[Step], context: Context<'a, '_>) -> Held {
        let (mut full_splats, mut in_attribute_splat) = (0, false);
        for step in steps {
            let continues_splat = matches!(step.kind, StepKind::Attribute(_) | StepKind::LegacyIndex(_));
            if in_attribute_splat && !continues_splat {
                (held, in_attribute_splat) = (Held::collection(held), false);
            }
            held = match &step.kind {
                StepKind::Attribute(name) => self.field(&held, name),
                StepKind::Index(key) => self.index(&held, key, context),
                StepKind::LegacyIndex(_) => self.element(&held, step.span),
                StepKind::AttributeSplat | StepKind::FullSplat => {
                    in_attribute_splat = step.kind == StepKind::AttributeSplat;
                    full_splats += usize::from(!in_attribute_splat);
                    // A splat takes a single value as a list of one.
                    if let Held::Collection(element) = &held { Held::clone(element) } else { held }
                }
            };
        }
        for _ in 0..full_splats + usize::from(in_attribute_splat) {
            held = if held.is_too_large() { self.lose(&held, steps[0].span) } else { Held::collection(held) };
        }
        held
    }

    fn index(&mut self, held: &Held, key: &Expr, context: Context<'a, '_>) -> Held {
        self.consume([key], context);
        match key.as_name() {
            Some(name) => self.field(held, &name),
            None => self.element(held, key.span),
        }
    }

    fn field(&mut self, held: &Held, name: &Ident) -> Held {
        match held {
            Held::Instance(module) => {
                let module = self.snapshot.get(*module);
                self.reads.push((module, name.clone()));
                self.declaration(module, &Symbol::Output(name.name.clone()))
            }
            Held::Collection(element) => Held::clone(element),
            Held::Object(fields) => fields.get(&name.name).cloned().unwrap_or(Held::Empty),
            Held::Empty | Held::Other => held.clone(),
        }
    }

    /// Any one of a collection's elements.
    pub(super) fn element(&mut self, held: &Held, at: Span) -> Held {
        match held {
            Held::Instance(_) => self.lose(held, at),
            Held::Collection(element) => Held::clone(element),
            Held::Object(fields) => self.join(fields.values().cloned().collect(), at),
            Held::Empty | Held::Other => held.clone(),
        }
    }

    /// A value that is one of several. A name read from it is only an output's if they are all alike.
    pub(super) fn join(&mut self, mut choices: Vec<Held>, at: Span) -> Held {
        choices.retain(|choice| *choice != Held::Empty);
        choices.dedup();
        if choices.len() <= 1 {
            return choices.pop().unwrap_or(Held::Empty);
        }
        if choices.iter().all(|choice| matches!(choice, Held::Collection(_) | Held::Object(_))) {
            let elements = choices.iter().map(|choice| self.element(choice, at)).collect();
            return Held::collection(self.join(elements, at));
        }
        choices.iter().for_each(|choice| _ = self.lose(choice, at));
        Held::Other
    }

    pub(super) fn call(&mut self, call: &Call, at: Span, context: Context<'a, '_>) -> Held {
        let function = call.function();
        if let ("lookup", [map, key, default @ ..]) = (function, &call.arguments[..]) {
            let map = self.follow(map, context);
            let mut results = self.follow_all(default, context);
            results.push(self.index(&map, key, context));
            return self.join(results, at);
        }
        let mut arguments = self.follow_all(&call.arguments, context);
        if let Some(last) = arguments.pop_if(|_| call.expands_last) {
            arguments.push(self.element(&last, at));
        }
        let first = arguments.first().cloned().unwrap_or(Held::Other);
        // The order of a set depends on the names of its elements' attributes.
        let passes =
            functions::lookup(function).filter(|function| !function.gives_set()).map(|function| function.passes);
        match (passes.unwrap_or_default(), function) {
            (Passes::Nothing, _) | (_, "length") => Held::Other,
            (_, "keys") if !matches!(first, Held::Instance(_)) => Held::Other,
            (Passes::Argument, _) => self.join(arguments, at),
            (Passes::Element, _) => self.element(&first, at),
            (Passes::Converted | Passes::Elements | Passes::SomeElements | Passes::Values, _) => {
                arguments.iter().skip(1).for_each(|argument| _ = self.lose(argument, at));
                Held::collection(self.element(&first, at))
            }
            (_, "zipmap") if let [_, values] = &arguments[..] => Held::collection(self.element(values, at)),
            (Passes::Joined | Passes::Merged, _) => {
                let elements = arguments.iter().map(|argument| self.element(argument, at)).collect();
                Held::collection(self.join(elements, at))
            }
            // Lists and maps are not told apart, and `flatten` opens only the lists.
            (Passes::Leaves, _) if let Some(leaves) = first.flattened() => leaves,
            _ => {
                arguments.iter().for_each(|argument| _ = self.lose(argument, at));
                Held::Other
            }
        }
    }
}
