//! Follows module instances through expressions, to find where their outputs are read.
//!
//! An instance may pass through locals, outputs, `for`, `each` and the functions that only rearrange collections.
//! Where it goes anywhere else, the place is noted: an output may then be read there under its name, unseen.

mod held;
mod operations;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ide::written;
use crate::module::{
    DeclarationId, LinkedModule, ModuleId, Site, Snapshot, StackKind, Symbol, Target, TestFile, iterator_of,
    repetition_of,
};
use crate::schema::Usage;
use crate::syntax::{
    BinaryOperator, Block, Expr, ExprKind, ForClause, Ident, Item, ObjectItem, Span, Step, TemplatePart,
};
use held::Held;

/// The deepest nesting of expressions and the declarations behind them, so that a long chain of locals cannot exhaust
/// the stack.
const MAX_DEPTH: usize = 2000;

pub(super) struct OutputFlow<'a> {
    snapshot: &'a Snapshot,
    declared: FxHashMap<(ModuleId, DeclarationId), Held>,
    /// What each bound name holds: a `for` variable or an iterator by its declaration, and `each` or a run by its
    /// block.
    bound: FxHashMap<Span, Held>,
    /// The outputs that were read since the last attribute.
    reads: Vec<(&'a LinkedModule, Ident)>,
    /// For each module, the first place where one of its instances could not be followed.
    lost: BTreeMap<ModuleId, Span>,
    depth: usize,
    /// The modules in which `depth` reached its limit.
    too_deep: FxHashSet<ModuleId>,
}

/// Where an expression stands.
#[derive(Clone, Copy)]
struct Context<'a, 'site> {
    module: Option<&'a LinkedModule>,
    top: Option<&'site Block>,
    test: Option<&'site TestFile<'a>>,
}

impl<'a> OutputFlow<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let (declared, bound, reads, lost, too_deep) = Default::default();
        Self { snapshot, declared, bound, reads, lost, depth: 0, too_deep }
    }

    /// The outputs that an attribute reads, each with its module.
    pub fn reads_in(
        &mut self,
        site: &Site,
        module: Option<&'a LinkedModule>,
        test: Option<&TestFile<'a>>,
    ) -> Vec<(&'a LinkedModule, Ident)> {
        let has_calls = |linked: &LinkedModule| {
            !linked.children.is_empty() || !linked.registry_calls.is_empty() || linked.module.has_components()
        };
        let has_instances = test.is_some() || module.is_some_and(has_calls);
        if !has_instances || !matches!(site.usage, Usage::Value | Usage::References) {
            return Vec::new();
        }
        let (context, value) = (Context { module, top: site.blocks.first().copied(), test }, &site.attribute.value);
        for dynamic in site.blocks.iter().filter(|block| block.kind.name == "dynamic") {
            if let Some(iterator) = iterator_of(dynamic) {
                self.iterate(iterator.span, dynamic, context);
            }
        }
        let held = match (&value.kind, site.usage) {
            // What `depends_on` lists is not read, so its elements need not be alike.
            (ExprKind::Tuple(listed), Usage::References) => {
                self.follow_all(listed, context);
                Held::Other
            }
            _ => self.follow(value, context),
        };
        let parent = site.blocks.last().map_or("", |parent| &parent.kind.name);
        match (parent, site.blocks, site.attribute.name.name.as_str()) {
            ("locals", [_], _) => {}
            ("output", [output], "value") if output.body.attribute("type").is_none() => {}
            ("dynamic", _, "for_each") | (_, [_], "for_each") => _ = self.element(&held, value.span),
            _ => _ = self.lose(&held, value.span),
        }
        self.reads.drain(..).filter(|(_, read)| value.span.contains(read.span)).collect()
    }

    /// A place where an instance of the module could not be followed. Ask only after every site has been visited.
    pub fn lost_track_of(&self, module: &LinkedModule) -> Option<Span> {
        let is_same = |linked: ModuleId| self.snapshot.get(linked).module.directory == module.module.directory;
        self.lost.iter().find(|(linked, _)| is_same(**linked)).map(|(_, span)| *span)
    }

    /// The `key` and `value` of a block's `for_each`, remembered under `name`.
    fn iterate(&mut self, name: Span, block: &Block, context: Context<'a, '_>) -> Held {
        if let Some(known) = self.bound.get(&name) {
            return known.clone();
        }
        self.bound.insert(name, Held::Other);
        let Some(for_each) = block.body.attribute("for_each") else { return Held::Other };
        let collection = self.follow(&for_each.value, context);
        let value = self.element(&collection, for_each.value.span);
        let held = Held::object([("key".into(), Held::Other), ("value".into(), value)].into());
        self.bound.insert(name, held.clone());
        held
    }

    fn follow(&mut self, expr: &Expr, context: Context<'a, '_>) -> Held {
        if self.depth == MAX_DEPTH {
            let module = context.module.filter(|module| self.too_deep.insert(module.id));
            for &child in module.iter().flat_map(|module| module.children.values()) {
                self.lost.entry(child).or_insert(expr.span);
            }
            return Held::Other;
        }
        self.depth += 1;
        let held = self.follow_kind(expr, context);
        self.depth -= 1;
        if held.is_too_large() { self.lose(&held, expr.span) } else { held }
    }

    fn follow_kind(&mut self, expr: &Expr, context: Context<'a, '_>) -> Held {
        let at = expr.span;
        match &expr.kind {
            ExprKind::Null => Held::Empty,
            ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => Held::Other,
            ExprKind::Variable(_) => self.reference(expr, &[], context),
            ExprKind::Traversal { base, steps } if matches!(base.kind, ExprKind::Variable(_)) => {
                self.reference(expr, steps, context)
            }
            ExprKind::Traversal { base, steps } => {
                let held = self.follow(base, context);
                self.traverse(held, steps, context)
            }
            ExprKind::Parenthesized(inner) => self.follow(inner, context),
            ExprKind::Template(parts) if let [TemplatePart::Interpolation(only)] = &parts[..] => {
                self.follow(only, context)
            }
            ExprKind::Template(parts) => self.template(parts, context),
            ExprKind::Call(call) => self.call(call, at, context),
            ExprKind::Tuple(elements) => {
                let elements = self.follow_all(elements, context);
                Held::collection(self.join(elements, at))
            }
            ExprKind::Object(items) => self.object(items, at, context),
            ExprKind::For(each) => {
                self.bind(&each.clause, context);
                self.consume(each.key.iter().chain(&each.condition), context);
                let collection = Held::collection(self.follow(&each.value, context));
                if each.groups { Held::collection(collection) } else { collection }
            }
            ExprKind::Conditional(choice) => {
                self.consume([&choice.condition], context);
                let results = self.follow_all([&choice.if_true, &choice.if_false], context);
                self.join(results, at)
            }
            ExprKind::Binary(BinaryOperator::Equal | BinaryOperator::NotEqual, left, right) => {
                let sides = self.follow_all([&**left, &**right], context);
                self.join(sides, at);
                Held::Other
            }
            ExprKind::Binary(_, left, right) => self.consume([&**left, &**right], context),
            ExprKind::Unary(_, operand) => self.consume([&**operand], context),
            ExprKind::Unparsed(references) => self.consume(references, context),
        }
    }

    fn follow_all<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e Expr>,
        context: Context<'a, '_>,
    ) -> Vec<Held> {
        expressions.into_iter().map(|expr| self.follow(expr, context)).collect()
    }

    /// Follows expressions whose values go no further, so any instance in them is lost.
    fn consume<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>, context: Context<'a, '_>) -> Held {
        for expr in expressions {
            let held = self.follow(expr, context);
            self.lose(&held, expr.span);
        }
        Held::Other
    }

    fn bind(&mut self, clause: &ForClause, context: Context<'a, '_>) {
        let collection = self.follow(&clause.collection, context);
        let element = self.element(&collection, clause.collection.span);
        self.bound.insert(clause.value_variable.span, element);
    }

    fn template(&mut self, parts: &[TemplatePart], context: Context<'a, '_>) -> Held {
        for part in parts {
            match part {
                TemplatePart::Literal(_) => {}
                TemplatePart::Interpolation(expr) => _ = self.consume([expr], context),
                TemplatePart::If { condition, if_true, if_false } => {
                    self.consume([condition], context);
                    self.template(if_true, context);
                    self.template(if_false, context);
                }
                TemplatePart::For { clause, body, .. } => {
                    self.bind(clause, context);
                    self.template(body, context);
                }
            }
        }
        Held::Other
    }

    fn object(&mut self, items: &[ObjectItem], at: Span, context: Context<'a, '_>) -> Held {
        self.consume(items.iter().map(|item| &item.key), context);
        let values = self.follow_all(items.iter().map(|item| &item.value), context);
        match items.iter().map(|item| item.key.as_str().cloned()).collect::<Option<Vec<_>>>() {
            Some(keys) => Held::object(keys.into_iter().zip(values).collect()),
            None => Held::collection(self.join(values, at)),
        }
    }

    fn reference(&mut self, expr: &Expr, steps: &[Step], context: Context<'a, '_>) -> Held {
        let file = self.snapshot.file(expr.span.file);
        let Some(reference) = file.and_then(|file| file.references_in(expr.span).first()) else { return Held::Other };
        let held = match (&reference.target, context.module) {
            (Target::Bound(name), _) => self.bound.get(name).cloned(),
            (Target::Run(run), _) => context.test.and_then(|test| {
                let run = test.runs.get(run)?;
                let instance = || test.module_in(run).map_or(Held::Other, |module| Held::Instance(module.id));
                Some(self.bound.entry(run.span).or_insert_with(instance).clone())
            }),
            (Target::Context(name), Some(module)) if name == "each" => context.top.map(|top| {
                if let Some(known) = self.bound.get(&top.span) {
                    return known.clone();
                }
                self.iterate(top.span, module.module.with_overrides(top), context)
            }),
            (Target::Symbol(symbol), Some(module)) => Some(self.declaration(module, symbol)),
            _ => None,
        };
        self.traverse(held.unwrap_or(Held::Other), written::steps_after(steps, reference.span), context)
    }

    fn declaration(&mut self, module: &'a LinkedModule, symbol: &Symbol) -> Held {
        let Some(declaration) = module.module.declaration(symbol) else { return Held::Other };
        let key = (module.id, declaration.id);
        if let Some(known) = self.declared.get(&key) {
            return known.clone();
        }
        // This entry ends a cycle of references.
        self.declared.insert(key, Held::Other);
        let context = Context { module: Some(module), top: None, test: None };
        let held = match (symbol, &declaration.item) {
            (Symbol::Call(_) | Symbol::Stack { kind: StackKind::Component, .. }, Item::Block(block)) => {
                let interface = self.snapshot.interface_of(module, declaration);
                let instance = interface.map_or(Held::Other, |interface| Held::Instance(interface.linked.id));
                if repetition_of(block).is_some() { Held::collection(instance) } else { instance }
            }
            (_, Item::Attribute(local)) => self.follow(&local.value, context),
            (Symbol::Output(_), _) if let Some(value) = declaration.argument("value") => {
                self.follow(&value.value, context)
            }
            _ => Held::Other,
        };
        self.declared.insert(key, held.clone());
        held
    }

    /// Notes that the instances in `held`, and those in their outputs, cannot be followed beyond `at`.
    fn lose(&mut self, held: &Held, at: Span) -> Held {
        match held {
            Held::Instance(module) if !self.lost.contains_key(module) => {
                self.lost.insert(*module, at);
                let module = self.snapshot.get(*module);
                for output in module.module.outputs() {
                    let inner = self.declaration(module, &output.symbol);
                    self.lose(&inner, at);
                }
            }
            Held::Collection(element) => _ = self.lose(element, at),
            Held::Object(fields) => fields.values().for_each(|field| _ = self.lose(field, at)),
            Held::Instance(_) | Held::Empty | Held::Other => {}
        }
        Held::Other
    }
}
