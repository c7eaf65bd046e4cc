//! Follows a literal through the names that hold it, to the arguments that read it.

use std::collections::BTreeSet;

use crate::module::{Module, Reference, Symbol, Target, iterator_of};
use crate::syntax::{Attribute, Block, Expr, ExprKind, Item, Name, ObjectItem, Span, StepKind};

/// An attribute with the blocks around it, outermost first.
pub(super) struct Enclosure<'a> {
    pub blocks: Vec<&'a Block>,
    pub attribute: &'a Attribute,
}

impl<'a> Enclosure<'a> {
    pub fn around(module: &'a Module, span: Span) -> Option<Self> {
        let items: Vec<&Item> = module.items_around(span).collect();
        let attribute = items.last()?.as_attribute().filter(|attribute| attribute.value.span.contains(span))?;
        Some(Self { blocks: items.iter().filter_map(|item| Some(&**item.as_block()?)).collect(), attribute })
    }

    pub fn is_in(&self, kind: &str) -> bool {
        self.blocks.first().is_some_and(|top| top.kind.name == kind)
    }

    /// The name by which the rest of the module reads this attribute, unless it is an ordinary argument.
    pub fn carrier(&self) -> Option<Carrier> {
        match (&self.blocks[..], self.attribute.name.name.as_str()) {
            ([_], name) if self.is_in("locals") => Some(Carrier::Symbol(Symbol::Local(name.into()))),
            ([top], "for_each") => Some(Carrier::Each(top.span)),
            ([.., last], "for_each") if last.kind.name == "dynamic" => Some(Carrier::Iterator(iterator_of(last)?.span)),
            _ => None,
        }
    }
}

/// A name that holds the literal somewhere inside its value.
#[derive(Clone, PartialEq)]
pub(super) enum Carrier {
    Symbol(Symbol),
    /// The `each` of the top-level block with this span.
    Each(Span),
    /// A `for` variable, by the span of its declaration.
    Element(Span),
    /// The iterator of a `dynamic` block, likewise.
    Iterator(Span),
}

impl Carrier {
    fn is_named_by(&self, reference: &Reference) -> bool {
        match (self, &reference.target) {
            (Carrier::Symbol(own), Target::Symbol(symbol)) => own == symbol,
            (Carrier::Each(block), Target::Context(name)) => name == "each" && block.contains(reference.span),
            (Carrier::Element(own) | Carrier::Iterator(own), Target::Bound(declared)) => own == declared,
            _ => false,
        }
    }
}

/// Where in a value the literal is.
#[derive(Clone, Default)]
pub(super) struct Position<'a> {
    /// The written objects around it, each with the key that leads on. The innermost is last.
    fields: Vec<(&'a [ObjectItem], &'a Name)>,
    /// It is in a key, not in a value.
    is_key: bool,
}

impl<'a> Position<'a> {
    /// The position in the value of `whole`, given this one in the value of its part at `span`.
    pub fn inside(self, whole: &'a Expr, span: Span) -> Self {
        let mut outer = Self { fields: Vec::new(), is_key: self.is_key };
        whole.walk(&mut |expr, _| {
            match &expr.kind {
                ExprKind::Object(items)
                    if let Some(item) = items.iter().find(|item| item.value.span.contains(span)) =>
                {
                    outer.fields.extend(item.key.as_str().map(|key| (items.as_slice(), key)));
                }
                ExprKind::Object(items) => outer.is_key |= items.iter().any(|item| item.key.span.contains(span)),
                ExprKind::For(each) => outer.is_key |= each.key.as_ref().is_some_and(|key| key.span.contains(span)),
                _ => {}
            }
            expr.span.contains(span)
        });
        outer.fields.extend(self.fields);
        outer
    }

    /// The position in what is read by these names. `None` if they lead to another part of the value.
    fn after(&self, names: &[&Name], is_iteration: bool) -> Option<Self> {
        let names = match names {
            [first, ..] if is_iteration && *first == "key" => {
                return (self.is_key || self.fields.is_empty()).then(Self::default);
            }
            [_value, ..] if is_iteration && self.is_key && self.fields.is_empty() => return None,
            [_value, rest @ ..] if is_iteration => rest,
            _ => names,
        };
        let mut rest = self.clone();
        for &name in names {
            let is_beside = |(items, _): &(&[ObjectItem], _)| items.iter().any(|item| item.key.as_str() == Some(name));
            match rest.fields.iter().position(|(_, key)| *key == name) {
                Some(depth) => _ = rest.fields.drain(..=depth),
                None if rest.fields.iter().any(is_beside) => return None,
                None => {}
            }
        }
        Some(rest)
    }
}

/// It errs towards a reader too many.
pub(super) struct Trace<'a> {
    module: &'a Module,
    pub pending: Vec<(Carrier, Position<'a>)>,
    /// The references that were followed, each with the depth of its position.
    seen: Vec<(Span, usize, bool)>,
    readers: BTreeSet<Span>,
}

impl<'a> Trace<'a> {
    /// A cycle of local values would deepen a position for ever.
    const MAX_STEPS: usize = 500;

    pub fn new(module: &'a Module) -> Self {
        Self { module, pending: Vec::new(), seen: Vec::new(), readers: BTreeSet::new() }
    }

    /// Returns the number of readers.
    pub fn run(mut self) -> usize {
        let mut rekeyed = Vec::new();
        while let Some((carrier, position)) = self.pending.pop() {
            if let Carrier::Each(block) = carrier {
                rekeyed.extend((position.is_key || position.fields.is_empty()).then_some(block));
            }
            let references = self.module.configuration_files().flat_map(|file| file.references());
            for reference in references.filter(|reference| carrier.is_named_by(reference)) {
                self.follow(reference, &carrier, &position);
            }
            if self.seen.len() > Self::MAX_STEPS {
                return usize::MAX;
            }
        }
        // A block whose instances get other keys is replaced, even if it reads neither key nor value.
        rekeyed.retain(|block| self.readers.iter().all(|reader| !block.contains(*reader)));
        self.readers.len() + rekeyed.len()
    }

    fn follow(&mut self, reference: &Reference, carrier: &Carrier, position: &Position<'a>) {
        let step = (reference.span, position.fields.len(), position.is_key);
        let Some(enclosure) = Enclosure::around(self.module, reference.span).filter(|_| !self.seen.contains(&step))
        else {
            return;
        };
        self.seen.push(step);
        let Some(names) = names_read(&enclosure.attribute.value, reference).filter(|_| !enclosure.is_in("variable"))
        else {
            return;
        };
        let is_iteration = matches!(carrier, Carrier::Each(_) | Carrier::Iterator(_));
        if let Some(rest) = position.after(&names, is_iteration) {
            self.pass_on(&enclosure, reference.span, rest);
        }
    }

    /// The expression at `span` holds the literal at `position`.
    pub fn pass_on(&mut self, enclosure: &Enclosure<'a>, span: Span, position: Position<'a>) {
        let mut innermost_loop = None;
        enclosure.attribute.value.walk(&mut |expr, _| {
            if let ExprKind::For(each) = &expr.kind {
                innermost_loop = Some(&each.clause).filter(|it| it.collection.span.contains(span)).or(innermost_loop);
            }
            expr.span.contains(span)
        });
        let Some(clause) = innermost_loop else {
            return match enclosure.carrier() {
                Some(carrier) => self.pending.push((carrier, position.inside(&enclosure.attribute.value, span))),
                None => _ = self.readers.insert(enclosure.attribute.span),
            };
        };
        let position = position.inside(&clause.collection, span);
        if position.is_key || position.fields.is_empty() {
            self.pending
                .extend(clause.key_variable.iter().map(|key| (Carrier::Element(key.span), Position::default())));
        }
        self.pending.push((Carrier::Element(clause.value_variable.span), position));
    }
}

/// The attributes and literal keys that follow a reference. `None` if only the size of its value is read.
fn names_read<'a>(value: &'a Expr, reference: &Reference) -> Option<Vec<&'a Name>> {
    let (mut names, mut is_counted) = (Vec::new(), false);
    let is_the_reference = |expr: &Expr| expr.span.start == reference.span.start && expr.as_reference().is_some();
    value.walk(&mut |expr, _| {
        match &expr.kind {
            ExprKind::Call(call) if call.name.name == "length" => {
                is_counted |= call.arguments.iter().any(is_the_reference)
            }
            ExprKind::Traversal { steps, .. } if is_the_reference(expr) => {
                for step in steps.iter().filter(|step| step.span.end > reference.span.end) {
                    match &step.kind {
                        StepKind::Attribute(name) => names.push(&name.name),
                        StepKind::Index(key) => names.extend(key.as_str()),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        expr.span.contains(reference.span)
    });
    (!is_counted).then_some(names)
}
