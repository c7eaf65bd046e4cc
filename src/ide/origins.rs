//! Finds where the fields of an object are written: in a variable's type or default, or in a literal.

use super::bindings::binding_at;
use super::written;
use crate::module::{ModuleId, RepeatedBy, Snapshot, Symbol, Target};
use crate::syntax::{Expr, ExprKind, Ident, Item, Name, Step, StepKind};
use crate::value::functions;

/// How many expressions one search may visit. The limit also ends cycles.
const BUDGET: usize = 500;

/// Text that spells out the shape of a value.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Literal(&'a Expr),
    Type(&'a Expr),
    /// `each` or an iterator, by the collection that it runs over.
    Iteration(&'a Expr),
    /// One instance of a module call, or all of them.
    Call {
        outputs_of: ModuleId,
        is_repeated: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum SecretKeys {
    Followed,
    /// The keys will be shown, and those of a secret are part of the secret.
    Skipped,
}

/// The keys that are written for whatever the steps lead to from `base`, in order.
pub fn keys_after<'a>(
    snapshot: &'a Snapshot,
    base: &'a Expr,
    steps: &[Step],
    secrets: SecretKeys,
) -> impl Iterator<Item = Ident> + use<'a> {
    let origins = OriginSearch { snapshot, secrets, budget: BUDGET }.traversal(base, steps).unwrap_or_default();
    let mut objects: Vec<&Expr> = origins.into_iter().filter_map(object_of).collect();
    objects.sort_by_key(|object| object.span);
    objects.dedup_by_key(|object| object.span);
    objects.into_iter().flat_map(written::fields).map(|(key, _)| key)
}

/// The attribute or quoted key that a step reads.
pub fn key_of(step: &Step) -> Option<&Name> {
    match &step.kind {
        StepKind::Attribute(attribute) => Some(&attribute.name),
        StepKind::Index(key) => key.as_str(),
        _ => None,
    }
}

struct OriginSearch<'a> {
    snapshot: &'a Snapshot,
    secrets: SecretKeys,
    budget: usize,
}

impl<'a> OriginSearch<'a> {
    fn origins(&mut self, expr: &'a Expr) -> Vec<Origin<'a>> {
        let Some(left) = self.budget.checked_sub(1) else { return Vec::new() };
        self.budget = left;
        match &expr.kind {
            ExprKind::Object(_) | ExprKind::Tuple(_) | ExprKind::For(_) => vec![Origin::Literal(expr)],
            ExprKind::Parenthesized(inner) => self.origins(inner),
            ExprKind::Conditional(choice) => self.origins_of_all([&choice.if_true, &choice.if_false]),
            ExprKind::Call(call) if call.function() == "sensitive" && self.secrets == SecretKeys::Skipped => Vec::new(),
            ExprKind::Call(call) => {
                let Some(function) = functions::lookup(call.function()) else { return Vec::new() };
                let passed =
                    call.arguments.iter().enumerate().filter(|(position, _)| function.keeps_form_of(*position));
                self.origins_of_all(passed.map(|(_, argument)| argument))
            }
            ExprKind::Traversal { base, steps } => self.traversal(base, steps).unwrap_or_default(),
            ExprKind::Variable(_) => self.traversal(expr, &[]).unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    fn origins_of_all(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Origin<'a>> {
        expressions.into_iter().flat_map(|expr| self.origins(expr)).collect()
    }

    fn traversal(&mut self, base: &'a Expr, steps: &[Step]) -> Option<Vec<Origin<'a>>> {
        if !matches!(base.kind, ExprKind::Variable(_)) {
            let origins = self.origins(base);
            return Some(self.follow(origins, steps));
        }
        let linked = self.snapshot.module_of(base.span.file)?;
        let reference = linked.module.references_in(base.span).first();
        let reference = reference.filter(|reference| written::up_to(base, steps).contains(reference.span))?;
        let module = self.snapshot.subject_of(linked);
        let origins = match &reference.target {
            Target::Symbol(symbol) => self.declared(module.id, symbol)?,
            Target::Context(name) if name == "each" => {
                let top = linked.module.items_around(base.span).next()?.as_block()?;
                vec![Origin::Iteration(&RepeatedBy::ForEach.argument_of(linked.module.with_overrides(top))?.value)]
            }
            Target::Bound(name) => {
                let binding = binding_at(self.snapshot, *name).filter(|binding| !binding.is_key)?;
                match binding.dynamic {
                    Some(_) => vec![Origin::Iteration(binding.collection?)],
                    None => self.elements_of(binding.collection?),
                }
            }
            _ => return None,
        };
        Some(self.follow(origins, written::steps_after(steps, reference.span)))
    }

    fn declared(&mut self, module: ModuleId, symbol: &Symbol) -> Option<Vec<Origin<'a>>> {
        let linked = self.snapshot.get(module);
        let declaration = linked.module.declaration(symbol)?;
        if self.secrets == SecretKeys::Skipped && declaration.is_secret() {
            return None;
        }
        let argument = |name: &str| declaration.argument(name).map(|argument| &argument.value);
        Some(match (symbol, &declaration.item) {
            (_, Item::Attribute(local)) => self.origins(&local.value),
            (Symbol::Output(_), _) => self.origins(argument("value")?),
            (Symbol::Call(call), _) => {
                let is_repeated = declaration.repeated_by().is_some();
                vec![Origin::Call { outputs_of: *linked.children.get(call)?, is_repeated }]
            }
            (Symbol::Variable(_), _) => match argument("type").filter(|ty| names_fields(ty)) {
                Some(ty) => vec![Origin::Type(ty)],
                None => self.origins(argument("default")?),
            },
            _ => return None,
        })
    }

    fn follow(&mut self, mut origins: Vec<Origin<'a>>, steps: &[Step]) -> Vec<Origin<'a>> {
        for step in steps {
            let follow = |origin| match key_of(step) {
                Some(name) => self.field(origin, name),
                None => self.elements(origin),
            };
            origins = origins.into_iter().flat_map(follow).collect();
        }
        origins
    }

    fn field(&mut self, origin: Origin<'a>, name: &str) -> Vec<Origin<'a>> {
        let fields = object_of(origin).into_iter().flat_map(written::fields);
        let values = fields.filter(|(key, _)| key.name == name).map(|(_, value)| value);
        match origin {
            Origin::Literal(Expr { kind: ExprKind::Object(_), .. }) => self.origins_of_all(values),
            Origin::Type(ty) if argument_of(ty, &["object"]).is_some() => values.map(Origin::Type).collect(),
            Origin::Iteration(collection) if name == "value" => self.elements_of(collection),
            Origin::Call { outputs_of, is_repeated: false } => {
                self.declared(outputs_of, &Symbol::Output(name.into())).unwrap_or_default()
            }
            _ => self.elements(origin),
        }
    }

    fn elements_of(&mut self, collection: &'a Expr) -> Vec<Origin<'a>> {
        self.origins(collection).into_iter().flat_map(|origin| self.elements(origin)).collect()
    }

    fn elements(&mut self, origin: Origin<'a>) -> Vec<Origin<'a>> {
        match origin {
            Origin::Literal(literal) => match &literal.kind {
                ExprKind::Tuple(elements) => self.origins_of_all(elements),
                ExprKind::Object(items) => self.origins_of_all(items.iter().map(|item| &item.value)),
                ExprKind::For(each) => self.origins(&each.value),
                _ => Vec::new(),
            },
            Origin::Type(ty) => argument_of(ty, &["list", "set", "map"]).map(Origin::Type).into_iter().collect(),
            Origin::Call { outputs_of, .. } => vec![Origin::Call { outputs_of, is_repeated: false }],
            Origin::Iteration(_) => Vec::new(),
        }
    }
}

/// The literal, or the fields of an object type.
fn object_of(origin: Origin<'_>) -> Option<&Expr> {
    match origin {
        Origin::Literal(literal) => Some(literal),
        Origin::Type(ty) => argument_of(ty, &["object"]),
        Origin::Iteration(_) | Origin::Call { .. } => None,
    }
}

/// What one of these type constructors is applied to, under any `optional`.
fn argument_of<'a>(ty: &'a Expr, constructors: &[&str]) -> Option<&'a Expr> {
    let ExprKind::Call(call) = &ty.kind else { return None };
    let first = call.arguments.first()?;
    match call.name.name.as_str() {
        "optional" => argument_of(first, constructors),
        name => constructors.contains(&name).then_some(first),
    }
}

fn names_fields(ty: &Expr) -> bool {
    argument_of(ty, &["object"]).is_some() || argument_of(ty, &["list", "set", "map"]).is_some_and(names_fields)
}
