//! Reads what the text spells out, with nothing evaluated.

use crate::module::{Declaration, Reference};
use crate::syntax::{Expr, ExprKind, Ident, Label, Name, Span, Step, StepKind};

/// The items of an object whose keys are literal.
pub fn fields(expr: &Expr) -> impl Iterator<Item = (Ident, &Expr)> {
    let items = if let ExprKind::Object(items) = &expr.kind { items.as_slice() } else { &[] };
    items.iter().filter_map(|item| Some((item.key.as_name()?, &item.value)))
}

/// The elements of a list, or the expression alone.
pub fn elements(expr: &Expr) -> &[Expr] {
    match &expr.kind {
        ExprKind::Tuple(elements) | ExprKind::Unparsed(elements) => elements,
        _ => std::slice::from_ref(expr),
    }
}

/// A traversal from its base to the last of `steps`.
pub fn up_to(base: &Expr, steps: &[Step]) -> Span {
    steps.last().map_or(base.span, |last| base.span.to(last.span))
}

/// The names of the attributes among the steps.
pub fn attributes(steps: &[Step]) -> impl Iterator<Item = &Name> {
    steps.iter().filter_map(Step::as_attribute).map(|attribute| &attribute.name)
}

/// How many splats apply to the next attribute after these steps.
pub fn open_splats(steps: &[Step]) -> usize {
    let mut trailing =
        steps.iter().rev().take_while(|step| !matches!(step.kind, StepKind::Index(_) | StepKind::FullSplat));
    let has_attribute_splat = trailing.any(|step| step.kind == StepKind::AttributeSplat);
    steps.iter().filter(|step| step.kind == StepKind::FullSplat).count() + usize::from(has_attribute_splat)
}

/// An argument that is a literal string, such as `description`.
pub fn text<'d>(declaration: &'d Declaration, argument: &str) -> Option<&'d str> {
    declaration.argument(argument)?.value.as_str().map(Name::as_str)
}

/// A label without its quotes.
pub fn name_of(label: &Label) -> Ident {
    Ident { name: label.name.clone(), span: label.name_span }
}

/// The span of a reference with the first attribute after it, as in `aws_vpc.main[0].id`.
pub fn with_member(reference: &Reference) -> Span {
    reference.member.as_ref().map_or(reference.span, |member| reference.span.to(member.span))
}

/// The steps that follow the text at `span`.
pub fn steps_after(steps: &[Step], span: Span) -> &[Step] {
    &steps[steps.partition_point(|step| step.span.end <= span.end)..]
}

/// The first name in the text of a reference.
pub fn first_name(reference: &str) -> &str {
    reference.split('.').next().unwrap_or_default().trim()
}
