//! Hover on a reference or another traversal, which is described up to the step under the cursor.

use super::{declarations, schemas, values};
use crate::ide::markdown::Markdown;
use crate::ide::place::{Evaluated, Place, Subexpr, part_schema};
use crate::ide::{context_names, written};
use crate::module::{OutputsOf, Symbol, Target, relative};
use crate::schema::{AttributeSchema, Usage};
use crate::syntax::{Expr, Span, Step};
use crate::value::Type;

/// A reference that is longer than this is shown by its last name only.
const NAME_LENGTH: usize = 80;

/// Describes the traversal up to the cursor, and returns the span of that part.
pub fn describe<'a>(
    place: &Place<'a>,
    subexpr: &Subexpr<'a>,
    base: &Expr,
    steps: &[Step],
    cursor: Span,
    contents: &mut Markdown,
) -> Option<Span> {
    if let Some(span) = foreign_output(place, subexpr.expr, cursor, contents) {
        return Some(span);
    }
    let reached = &steps[..steps.partition_point(|step| step.span.start <= cursor.start)];
    let span = written::up_to(base, reached);
    let start = if subexpr.usage == Usage::Provider { base.as_provider_reference() } else { base.as_reference() };
    match (subexpr.usage, start.map(|(root, _)| root.name)) {
        (Usage::Provider, Some(root)) => {
            let provider = place.linked.providers.get(&root)?;
            declarations::provider(place.file.tree.slice(subexpr.expr.span), Some(provider), contents);
            Some(subexpr.expr.span)
        }
        (Usage::AttributePaths, Some(root)) => {
            schemas::argument(place.file.tree.slice(span), &place.described_part(&root, reached)?, contents);
            Some(span)
        }
        (Usage::Value | Usage::References | Usage::Address, Some(root)) => {
            let (target, used) = place.target(subexpr, &root, steps);
            let reached = &steps[..reached.len().max(used)];
            let prefix = Prefix { place, subexpr, span: written::up_to(base, reached), steps: &reached[used..] };
            prefix.describe_in(&target, contents).map(|()| prefix.span)
        }
        (Usage::Value | Usage::References | Usage::Address, None) => {
            let prefix = Prefix { place, subexpr, span, steps: reached };
            declarations::named_value(prefix.name(), None, prefix.value(), subexpr.hides_value(), contents);
            Some(span)
        }
        _ => None,
    }
}

/// Describes an output of a remote state or a dependency, if the cursor is on its name.
pub fn foreign_output(place: &Place, expr: &Expr, cursor: Span, contents: &mut Markdown) -> Option<Span> {
    let (outputs, name) = OutputsOf::output_read_by(expr).filter(|(_, name)| name.span.contains(cursor))?;
    let module = &place.snapshot.modules_with(&outputs, place.file).first()?.module;
    let output = module.declaration(&Symbol::Output(name.name))?;
    declarations::named_value(&output.symbol.to_string(), Some(output), None, false, contents);
    contents
        .text(format!("Of the module in `{}`.", relative(&module.directory, &place.linked.module.directory).display()));
    Some(name.span)
}

/// Each splat makes a list of what is read after it.
fn under_splats(mut schema: AttributeSchema, splats: usize) -> AttributeSchema {
    for _ in 0..splats {
        schema = AttributeSchema { ty: Type::list(schema.ty.clone()), ..part_schema::without_limits(schema) };
    }
    schema
}

/// A traversal up to the step under the cursor.
struct Prefix<'p, 'a> {
    place: &'p Place<'a>,
    subexpr: &'p Subexpr<'a>,
    span: Span,
    /// The steps after the address that the traversal starts with.
    steps: &'p [Step],
}

impl Prefix<'_, '_> {
    fn describe_in(&self, target: &Target, contents: &mut Markdown) -> Option<()> {
        let (place, scope) = (self.place, self.place.scope());
        let is_secret = self.subexpr.hides_value() || place.secrets.hides_value(place.file, self.span);
        let declaration =
            if let Target::Symbol(symbol) = target { Some(scope.module.declaration(symbol)?) } else { None };
        if let Some(declaration) = declaration.filter(|_| self.steps.is_empty()) {
            declarations::describe(place, declaration, is_secret, contents);
            return Some(());
        }
        if let Some(schema) = self.last_name().and_then(|_| place.described(target, self.steps)) {
            let schema = under_splats(schema, written::open_splats(self.steps));
            schemas::argument(self.name(), &schema, contents);
            if let Some(found) = self.value() {
                values::describe(&found, is_secret || schema.sensitive, contents);
            }
            let block = declaration.and_then(|declaration| declaration.block()).or(place.resource_block());
            schemas::link(place, scope, block, contents);
            return Some(());
        }
        let (output, meaning) = match (target, self.last_name()) {
            (Target::Run(name), Some(last)) if self.steps.len() == 1 => {
                (Some(place.module_of_run(name)?.module.declaration(&Symbol::Output(last.into()))?), None)
            }
            (Target::Incomplete(_) | Target::Run(_), _) => return None,
            (Target::Symbol(_), Some(last)) if written::attributes(self.steps).count() == 1 => {
                let interface = declaration.and_then(|call| place.snapshot.interface_of(scope, call));
                (interface.and_then(|interface| interface.output(&last.into())), None)
            }
            (Target::Context(root), last) if self.steps.len() <= 1 => (None, context_names::meaning(root, last)),
            _ => (None, None),
        };
        declarations::named_value(self.name(), output, self.value(), is_secret, contents);
        contents.lead_with(meaning.map(str::to_owned));
        Some(())
    }

    fn last_name(&self) -> Option<&str> {
        Some(&self.steps.last()?.as_attribute()?.name)
    }

    fn name(&self) -> &str {
        let text = self.place.file.tree.slice(self.span);
        let is_short = text.len() <= NAME_LENGTH && !text.contains(['"', '\n']);
        let is_secret = |span| self.place.secrets.touch(span);
        if is_short && !is_secret(self.span) {
            return text;
        }
        let last = self.steps.last().and_then(Step::as_attribute).filter(|last| !is_secret(last.span));
        last.map_or("element", |last| &last.name)
    }

    fn value(&self) -> Option<Evaluated> {
        (self.subexpr.usage == Usage::Value)
            .then(|| self.place.shown_value_at(self.subexpr.attribute, self.span))
            .flatten()
    }
}
