//! Walks the values that have facts, once for all the rules that hold a value against its facts.

use super::{invalid_document, invalid_value, service_limit, unlisted_name, wrong_reference};
use crate::eval::{Argument, Evaluator, Instance, Resource};
use crate::rules::{Diagnostic, Fix, Rule, edits};
use crate::schema::{AttributeSchema, Facts, Nesting};
use crate::syntax::Span;
use crate::value::Value;

/// An argument, one of its elements or fields, or a part of the document that it holds.
#[derive(Clone, Copy)]
pub(super) struct DescribedValue<'d, 'a> {
    pub evaluator: &'d Evaluator<'a>,
    pub resource: &'d Resource,
    pub instance: &'d Instance,
    pub argument: &'d Argument,
    pub name: &'d str,
    pub value: &'d Value,
    pub facts: &'d Facts,
    /// The narrowest text in the argument that is known to hold the value.
    pub span: Span,
}

pub(super) fn check_all(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for resource in evaluator.resources() {
        for instance in &resource.instances {
            instance.body.walk(&mut |block| {
                for argument in &block.arguments {
                    let Some(schema) = block.attribute_schema(argument) else { continue };
                    for_each_with_facts(argument.name(), &argument.value, schema, &mut |name, value, facts| {
                        let span = argument.value_span();
                        let whole =
                            DescribedValue { evaluator, resource, instance, argument, name, value, facts, span };
                        check(whole.at(name, value, facts), found);
                    });
                }
            });
        }
    }
}

/// Visits an argument and its elements, or a nested attribute's fields.
fn for_each_with_facts(
    name: &str,
    value: &Value,
    schema: &AttributeSchema,
    visit: &mut impl FnMut(&str, &Value, &Facts),
) {
    let inherit = |child: &Value| child.clone().with_marks(value.marks);
    if let Some(nested) = &schema.nested {
        let is_single = matches!(nested.nesting, Nesting::Single | Nesting::Group);
        let objects: Vec<Value> = if is_single { vec![value.clone()] } else { value.children().map(inherit).collect() };
        for object in &objects {
            for (name, field) in object.fields().into_iter().flatten() {
                if let Some(schema) = nested.block.attributes.get(name) {
                    let mut field = field.clone().with_marks(object.marks);
                    field.marks.sensitive |= schema.sensitive;
                    for_each_with_facts(name, &field, schema, visit);
                }
            }
        }
    } else if let Some(facts) = &schema.facts {
        visit(name, value, facts);
        value.children().for_each(|element| visit(name, &inherit(element), facts));
        for object in std::iter::once(value).chain(value.elements().into_iter().flatten()) {
            for (name, facts) in &facts.fields {
                let Some(field) = object.fields().and_then(|fields| fields.get(name)) else { continue };
                visit(name, &inherit(field).with_marks(object.marks), facts);
            }
        }
    }
}

/// One value gets one finding, from the rule that knows most about it.
fn check(described: DescribedValue, found: &mut Vec<Diagnostic>) {
    let finding = wrong_reference::check(described)
        .or_else(|| invalid_value::check(described))
        .or_else(|| unlisted_name::check(described))
        .or_else(|| service_limit::check(described));
    match finding {
        Some(finding) => found.push(finding),
        None => invalid_document::check(described, found),
    }
}

impl<'d, 'a> DescribedValue<'d, 'a> {
    /// Moves to a value within this one.
    pub fn at<'p>(self, name: &'p str, value: &'p Value, facts: &'p Facts) -> DescribedValue<'p, 'a>
    where
        'd: 'p,
    {
        let span = value.origin.filter(|origin| self.argument.value_span().contains(*origin)).unwrap_or(self.span);
        DescribedValue { name, value, facts, span, ..self }
    }

    pub fn report(self, rule: &'static Rule, message: String) -> Diagnostic {
        // Several parts of one argument may be at fault, and be written elsewhere.
        let topic = if std::ptr::eq(self.value, &self.argument.value) { "" } else { &message };
        let finding = Diagnostic::new(rule, self.span, message.clone()).topic(topic);
        finding.about(self.value).in_instance(self.resource, self.instance)
    }

    /// Adds "did you mean", with a fix that rewrites the string.
    pub fn suggest(self, finding: Diagnostic, meant: Option<&str>) -> Diagnostic {
        match meant.filter(|_| !self.value.marks.sensitive) {
            Some(meant) => finding.near_miss_of(meant).fix(self.change_to(meant)),
            None => finding,
        }
    }

    fn change_to(self, text: &str) -> Option<Fix> {
        match std::ptr::eq(self.value, &self.argument.value) {
            true => edits::change_argument(self.evaluator.module(), self.argument, text),
            false => edits::change_string(self.value, text),
        }
    }
}
