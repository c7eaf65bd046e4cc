//! Finds where a field of an object is written: in a variable's type or default, or in a literal.

use super::binding_at;
use super::scan::{fields, written_name};
use crate::module::{ModuleId, Snapshot, Symbol, Target};
use crate::syntax::{Expr, ExprKind, Item, Name, Span, Step, StepKind};

/// The expressions that one search may visit. It also ends cycles.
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

/// The keys that define the attribute or quoted key under the cursor.
pub(super) fn field_definitions(snapshot: &Snapshot, traversal: &Expr, cursor: Span) -> Vec<Span> {
    let mut search = Search { snapshot, budget: BUDGET };
    let Some((origins, steps)) = search.start_of(traversal) else { return Vec::new() };
    let Some(place) = steps.iter().position(|step| step.span.contains(cursor)) else { return Vec::new() };
    let Some(name) = key_of(&steps[place]) else { return Vec::new() };
    let origins = search.traverse(origins, &steps[..place]);
    let mut keys: Vec<Span> =
        origins.into_iter().flat_map(|origin| written(origin, &name)).map(|(key, _)| key).collect();
    keys.sort();
    keys.dedup();
    keys
}

struct Search<'a> {
    snapshot: &'a Snapshot,
    budget: usize,
}

impl<'a> Search<'a> {
    fn origins(&mut self, expr: &'a Expr) -> Vec<Origin<'a>> {
        let Some(left) = self.budget.checked_sub(1) else { return Vec::new() };
        self.budget = left;
        match &expr.kind {
            ExprKind::Object(_) | ExprKind::Tuple(_) | ExprKind::For(_) => vec![Origin::Literal(expr)],
            ExprKind::Parenthesized(inner) => self.origins(inner),
            ExprKind::Conditional(choice) => self.origins_of_all([&choice.if_true, &choice.if_false]),
            ExprKind::Call(call) => match call.name.name.as_str() {
                "merge" | "concat" | "try" | "coalesce" | "tomap" | "tolist" | "toset" | "sensitive" => {
                    self.origins_of_all(&call.arguments)
                }
                _ => Vec::new(),
            },
            _ => self.start_of(expr).map(|(origins, steps)| self.traverse(origins, steps)).unwrap_or_default(),
        }
    }

    fn origins_of_all(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Origin<'a>> {
        expressions.into_iter().flat_map(|expr| self.origins(expr)).collect()
    }

    /// What a reference or traversal starts from, and the steps that are left.
    fn start_of(&mut self, expr: &'a Expr) -> Option<(Vec<Origin<'a>>, &'a [Step])> {
        let Some((_, steps)) = expr.as_reference() else {
            let ExprKind::Traversal { base, steps } = &expr.kind else { return None };
            return Some((self.origins(base), steps));
        };
        let linked = self.snapshot.module_of(expr.span.file)?;
        let (module, reference) = (self.snapshot.subject_of(linked), linked.module.references_in(expr.span).first()?);
        let origins = match &reference.target {
            Target::Symbol(symbol) => self.declared(module.id, symbol)?,
            Target::Context(name) if name == "each" => {
                vec![Origin::Iteration(&module.module.declaration_around(expr.span)?.argument("for_each")?.value)]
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
        Some((origins, &steps[steps.partition_point(|step| step.span.end <= reference.span.end)..]))
    }

    fn declared(&mut self, module: ModuleId, symbol: &Symbol) -> Option<Vec<Origin<'a>>> {
        let linked = self.snapshot.get(module);
        let declaration = linked.module.declaration(symbol)?;
        let argument = |name: &str| declaration.argument(name).map(|argument| &argument.value);
        Some(match (symbol, &declaration.item) {
            (_, Item::Attribute(local)) => self.origins(&local.value),
            (Symbol::Output(_), _) => self.origins(argument("value")?),
            (Symbol::Call(call), _) => {
                let is_repeated = argument("count").or(argument("for_each")).is_some();
                vec![Origin::Call { outputs_of: *linked.children.get(call)?, is_repeated }]
            }
            (Symbol::Variable(_), _) => match argument("type").filter(|ty| names_fields(ty)) {
                Some(ty) => vec![Origin::Type(ty)],
                None => self.origins(argument("default")?),
            },
            _ => return None,
        })
    }

    fn traverse(&mut self, mut origins: Vec<Origin<'a>>, steps: &[Step]) -> Vec<Origin<'a>> {
        for step in steps {
            let key = key_of(step);
            let follow = |origin| match &key {
                Some(name) => self.field(origin, name),
                None => self.elements(origin),
            };
            origins = origins.into_iter().flat_map(follow).collect();
        }
        origins
    }

    fn field(&mut self, origin: Origin<'a>, name: &str) -> Vec<Origin<'a>> {
        let values = written(origin, name).into_iter().map(|(_, value)| value);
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

/// The keys with this name in an object or an object type, each with its value.
fn written<'a>(origin: Origin<'a>, name: &str) -> Vec<(Span, &'a Expr)> {
    let object = match origin {
        Origin::Literal(literal) => Some(literal),
        Origin::Type(ty) => argument_of(ty, &["object"]),
        Origin::Iteration(_) | Origin::Call { .. } => None,
    };
    object
        .into_iter()
        .flat_map(fields)
        .filter(|(key, _)| key.name == name)
        .map(|(key, value)| (key.span, value))
        .collect()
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

fn key_of(step: &Step) -> Option<Name> {
    match &step.kind {
        StepKind::Attribute(name) => Some(name.name.clone()),
        StepKind::Index(key) => Some(written_name(key)?.name),
        _ => None,
    }
}
