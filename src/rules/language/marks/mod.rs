//! Finds what makes a value sensitive or ephemeral.
//!
//! The evaluator's marks err on the side of hiding, so this follows only the text that passes a mark on.

mod part;

pub(super) use part::Extent;
use part::{Part, Selector};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::module::{Declaration, DeclarationId, Reference, Symbol, Target, parse_target};
use crate::rules::Source;
use crate::schema::TypeKind;
use crate::syntax::{BinaryOperator, Call, Expr, ExprKind, For, Item, ObjectItem, Span, Step, TemplatePart};
use crate::value::Confidence;
use crate::value::functions::{self, Passes, Sensitivity};

/// How many expressions one search looks at.
const MAX_STEPS: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Sensitive,
    Ephemeral,
}

/// The text that brings a mark in.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub span: Span,
    /// If not, the mark arrives only when a branch is taken or a collection has an element.
    pub is_certain: bool,
}

/// What gives the value the mark. A certain origin comes before a doubtful one.
pub(super) fn origin<'a>(source: &'a Source, mark: Mark, expr: &'a Expr, extent: Extent) -> Option<Origin> {
    let part = Part { path: Vec::new(), extent, is_certain: true };
    let (pending, visited, collections) = (vec![(expr, part)], FxHashSet::default(), FxHashMap::default());
    let mut search = Search { source, mark, pending, visited, collections };
    let mut doubtful = None;
    for _ in 0..MAX_STEPS {
        let Some((expr, part)) = search.pending.pop() else { break };
        match search.look_at(expr, &part) {
            Some(origin) if origin.is_certain => return Some(origin),
            origin => doubtful = doubtful.or(origin),
        }
    }
    doubtful
}

struct Search<'a, 's> {
    source: &'a Source<'s>,
    mark: Mark,
    pending: Vec<(&'a Expr, Part)>,
    visited: FxHashSet<(DeclarationId, Part)>,
    /// The collection of each `for` met so far, by the span of its value variable.
    collections: FxHashMap<Span, &'a Expr>,
}

impl<'a> Search<'a, '_> {
    fn follow(&mut self, expr: &'a Expr, part: Part) {
        self.pending.push((expr, part));
    }

    /// Returns the expression if it brings the mark in. Otherwise notes what in it may pass the mark on.
    fn look_at(&mut self, expr: &'a Expr, part: &Part) -> Option<Origin> {
        // Every release that has ephemeral values takes marks from operands that it skips. Earlier ones do not.
        let counts_skipped = self.mark == Mark::Ephemeral;
        let whole = part.input(Extent::Whole);
        match &expr.kind {
            ExprKind::Variable(_) => return self.reference(expr, part),
            ExprKind::Traversal { base, .. } if matches!(base.kind, ExprKind::Variable(_)) => {
                return self.reference(expr, part);
            }
            ExprKind::Traversal { base, steps } => self.follow(base, part.through(steps)),
            ExprKind::Call(call) if call.function() == "sensitive" && self.mark == Mark::Sensitive => {
                return Some(Origin { span: call.name.span, is_certain: part.is_certain });
            }
            ExprKind::Call(call) if !call.expands_last => self.call(call, part),
            ExprKind::Template(parts) if let [TemplatePart::Interpolation(only)] = &parts[..] => {
                self.follow(only, part.clone());
            }
            ExprKind::Template(parts) => {
                for piece in parts {
                    match piece {
                        TemplatePart::Interpolation(inner) | TemplatePart::If { condition: inner, .. } => {
                            self.follow(inner, whole.clone());
                        }
                        TemplatePart::For { clause, .. } => self.follow(&clause.collection, whole.doubtful()),
                        TemplatePart::Literal(_) => {}
                    }
                }
                expr.skippable_parts().into_iter().for_each(|inner| self.follow(inner, whole.doubtful()));
            }
            ExprKind::Tuple(elements) => self.tuple(elements, part),
            ExprKind::Object(items) => self.object(items, part),
            ExprKind::For(comprehension) => self.comprehension(comprehension, part),
            ExprKind::Conditional(choice) => {
                self.follow(&choice.condition, whole.clone());
                for branch in [&choice.if_true, &choice.if_false].into_iter().filter(|_| counts_skipped) {
                    self.follow(branch, part.doubtful());
                    self.follow(branch, whole.clone());
                }
            }
            ExprKind::Binary(BinaryOperator::And | BinaryOperator::Or, ..) if !counts_skipped => {}
            ExprKind::Binary(_, left, right) => {
                self.follow(left, whole.clone());
                self.follow(right, whole);
            }
            ExprKind::Parenthesized(inner) => self.follow(inner, part.clone()),
            ExprKind::Unary(_, inner) => self.follow(inner, whole),
            _ => {}
        }
        None
    }

    fn tuple(&mut self, elements: &'a [Expr], part: &Part) {
        let Some(inner) = part.in_element() else { return };
        let selected = match part.path.first() {
            None | Some(Selector::Every) => elements,
            Some(&Selector::Index(index)) => elements.get(index..=index).unwrap_or_default(),
            Some(_) => &[],
        };
        selected.iter().for_each(|element| self.follow(element, inner.clone()));
    }

    fn object(&mut self, items: &'a [ObjectItem], part: &Part) {
        for item in items {
            self.follow(&item.key, part.input(Extent::Whole));
            let is_selected = match part.path.first() {
                None | Some(Selector::Every) => true,
                Some(Selector::Field(name)) => item.key.as_str() == Some(name),
                Some(_) => false,
            };
            if is_selected && let Some(inner) = part.in_element() {
                self.follow(&item.value, inner);
            }
        }
    }

    fn comprehension(&mut self, comprehension: &'a For, part: &Part) {
        let For { clause, key, value, groups, condition } = comprehension;
        let whole = part.input(Extent::Whole);
        self.follow(&clause.collection, whole.clone());
        key.iter().chain(condition).for_each(|deciding| self.follow(deciding, whole.doubtful()));
        // A filter may be there to drop just the elements that have the mark.
        if condition.is_none() {
            self.collections.insert(clause.value_variable.span, &clause.collection);
        }
        if let Some(inner) = part.in_element().filter(|_| !groups || part.path.is_empty()) {
            self.follow(value, inner.doubtful());
        }
    }

    fn call(&mut self, call: &'a Call, part: &Part) {
        let Some(function) = functions::lookup(call.function()) else { return };
        let is_ephemeral = self.mark == Mark::Ephemeral;
        for (position, argument) in call.arguments.iter().enumerate() {
            let passed = match (call.function(), function.sensitivity_from(position, call.arguments.len())) {
                ("ephemeralasnull", _) if is_ephemeral => continue,
                ("sensitive" | "nonsensitive", _) if is_ephemeral => part.clone(),
                ("convert", _) => part.clone(),
                ("try", _) => part.doubtful(),
                ("one", _) => {
                    self.follow(argument, part.in_collection());
                    part.input(Extent::Whole)
                }
                (_, Some(Sensitivity::Spreads)) => part.input(Extent::AnyPart),
                (_, Some(Sensitivity::Stays)) if keeps_place(function.passes, part) => part.clone(),
                (_, Some(_)) => part.input(Extent::Whole),
                (_, None) => continue,
            };
            self.follow(argument, passed);
        }
    }

    fn reference(&mut self, expr: &'a Expr, part: &Part) -> Option<Origin> {
        let (module, (root, steps)) = (self.source.module, expr.as_reference()?);
        let reference = module.references_in(expr.span).first().filter(|it| it.span.start == root.span.start)?;
        let Target::Symbol(symbol) = &reference.target else { return self.bound_name(reference, expr, steps, part) };
        let declaration = module.declaration(symbol)?;
        let part = part.through(steps.get(parse_target(&root.name, steps).1..)?);
        if let Item::Attribute(local) = &declaration.item {
            if self.visited.insert((declaration.id, part.clone())) {
                self.follow(&local.value, part);
            }
            return None;
        }
        self.has_mark(declaration, &part).then_some(Origin { span: expr.span, is_certain: part.is_certain })
    }

    /// A name that the language, a `for` or a `dynamic` block provides.
    fn bound_name(&mut self, reference: &Reference, expr: &Expr, steps: &[Step], part: &Part) -> Option<Origin> {
        let module = self.source.module;
        let member = reference.member.as_ref().filter(|_| reference.key.is_none()).map(|member| member.name.as_str());
        let (collection, steps) = match (&reference.target, member) {
            _ if self.mark == Mark::Ephemeral && reference.reads_applying() => {
                return Some(Origin { span: expr.span, is_certain: part.is_certain });
            }
            (Target::Bound(binding), _) if let Some(collection) = self.collections.get(binding) => (*collection, steps),
            (Target::Bound(binding), Some("value")) => {
                // The name of a `dynamic` block's element is its label, or the value of its `iterator`.
                let holder = module.items_around(*binding).last()?;
                let is_iterator = holder.as_block().is_some() || holder.name().name == "iterator";
                let dynamic =
                    module.items_around(*binding).filter_map(Item::as_block).last().filter(|_| is_iterator)?;
                (&dynamic.body.attribute("for_each")?.value, &steps[1..])
            }
            (Target::Context(name), Some("value")) if name == "each" => {
                (&module.declaration_around(expr.span)?.argument("for_each")?.value, &steps[1..])
            }
            _ => return None,
        };
        self.follow(collection, part.through(steps).in_collection());
        None
    }

    fn has_mark(&self, declaration: &Declaration, part: &Part) -> bool {
        let Search { source, mark, .. } = *self;
        let is_flagged = |flagged: &Declaration| match mark {
            Mark::Sensitive => flagged.is_sensitive(),
            Mark::Ephemeral => flagged.is_ephemeral(),
        };
        let is_repeated = declaration.repeated_by().is_some();
        let member = part.path.get(usize::from(is_repeated));
        match (&declaration.symbol, member) {
            (Symbol::Variable(_), _) => is_flagged(declaration),
            // Each instance has the mark, but the keys of the instances do not.
            (Symbol::Resource { kind, .. }, _) if mark == Mark::Ephemeral => {
                *kind == TypeKind::Ephemeral && (!is_repeated || part.in_element().is_some())
            }
            (Symbol::Resource { .. }, Some(Selector::Field(member))) => {
                let schema = declaration.block().and_then(|block| source.linked.schema_of(block));
                let schema = schema.filter(|schema| schema.confidence != Confidence::Mismatched);
                schema.is_some_and(|schema| schema.block.attributes.get(member).is_some_and(|it| it.sensitive))
            }
            (Symbol::Call(name), _) if let Some(child) = source.snapshot.child(source.linked, name) => match member {
                Some(Selector::Field(output)) => {
                    child.module.declaration(&Symbol::Output(output.clone())).is_some_and(is_flagged)
                }
                None if mark == Mark::Ephemeral && part.extent == Extent::AnyPart => {
                    child.module.outputs().any(is_flagged)
                }
                _ => false,
            },
            _ => false,
        }
    }
}

/// Whether the part is in the same place in a function's argument as in its result.
fn keeps_place(passes: Passes, part: &Part) -> bool {
    match part.path.first() {
        None => true,
        Some(Selector::Every) => passes != Passes::Leaves,
        Some(_) => matches!(passes, Passes::Converted | Passes::Merged),
    }
}
