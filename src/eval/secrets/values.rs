//! Hides the literals in an expression. The names of what it reads and calls stay, so that findings about them make sense.

use super::flow::{MAX_KEYS, Read};
use super::names::{has_url_password, suggests_secret};
use super::search::Search;
use crate::module::{ProviderName, Reference, Symbol, Target};
use crate::schema::{TypeKind, bundles, nearest};
use crate::syntax::{Call, Expr, ExprKind, Name, ObjectItem, Span, Step, StepKind};
use crate::value::functions;

/// The words that start a reference to something other than a managed resource.
const ROOTS: [&str; 7] = ["var", "local", "module", "data", "ephemeral", "each", "path"];

/// What to hide of a value.
#[derive(Clone)]
pub struct Hidden {
    extent: HiddenExtent,
    /// Whatever the extent, the values under these keys are hidden, at any depth.
    under: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum HiddenExtent {
    Nothing,
    /// Strings and numbers, but no keys. This is for a value that nothing marks as sensitive.
    Values,
    All,
}

impl Hidden {
    pub const NOTHING: Self = Self { extent: HiddenExtent::Nothing, under: Vec::new() };
    pub const VALUES: Self = Self { extent: HiddenExtent::Values, under: Vec::new() };
    pub const ALL: Self = Self { extent: HiddenExtent::All, under: Vec::new() };

    /// Hides the values under a key, or all values.
    pub fn at(key: Option<Name>) -> Self {
        key.map_or(Self::VALUES, |key| Self { extent: HiddenExtent::Nothing, under: vec![key] })
    }

    pub fn is_any(&self) -> bool {
        self.extent > HiddenExtent::Nothing || !self.under.is_empty()
    }

    pub fn key_count(&self) -> usize {
        self.under.len()
    }

    pub fn union(mut self, other: Self) -> Self {
        self.under.extend(other.under);
        Self { extent: self.extent.max(other.extent), under: self.under }
    }
}

impl<'s> Search<'s, '_> {
    pub fn value(&mut self, expr: &Expr, hidden: &Hidden) {
        expr.walk(&mut |part, _| self.part(part, hidden));
    }

    /// Searches one expression. Returns whether the parts inside it are still to be searched.
    fn part(&mut self, part: &Expr, hidden: &Hidden) -> bool {
        let is_hidden = hidden.extent > HiddenExtent::Nothing;
        match &part.kind {
            _ if part.as_reference().is_some() && hidden.is_any() => match self.named_by(part) {
                Some(reference) => self.read(part, reference, hidden),
                None => self.hidden.extend(is_hidden.then_some(part.span)),
            },
            ExprKind::Call(call) if call.function() == "sensitive" && hidden.extent < HiddenExtent::All => {
                call.arguments.iter().for_each(|argument| self.value(argument, &Hidden::ALL));
            }
            ExprKind::Call(call) if is_hidden && !is_function(call) => self.hidden.push(part.span),
            ExprKind::Object(items) => items.iter().for_each(|item| self.object_item(item, hidden)),
            ExprKind::Conditional(choice) => {
                // The condition only picks the secret, so what it reads is not part of it.
                let reads = self.reads.len();
                self.value(&choice.condition, hidden);
                self.reads.truncate(reads);
                self.value(&choice.if_true, hidden);
                self.value(&choice.if_false, hidden);
            }
            ExprKind::Template(_) if is_hidden => self.template(part, hidden),
            ExprKind::String(_) | ExprKind::Number(_) | ExprKind::Unparsed(_) if is_hidden => {
                self.hidden.push(part.span)
            }
            ExprKind::String(text) if has_url_password(text) => self.hidden.push(part.span),
            ExprKind::Traversal { base, .. } if is_hidden && matches!(base.kind, ExprKind::Number(_)) => {
                self.hidden.push(part.span);
            }
            ExprKind::Bool(_) if hidden.extent == HiddenExtent::All => self.hidden.push(part.span),
            _ => return true,
        }
        false
    }

    fn object_item(&mut self, item: &ObjectItem, hidden: &Hidden) {
        self.value(&item.key, if hidden.extent == HiddenExtent::All { hidden } else { const { &Hidden::NOTHING } });
        let is_secret_key = |key: &Name| hidden.under.contains(key) || suggests_secret(key);
        match hidden.extent == HiddenExtent::Nothing && item.key.as_str().is_some_and(is_secret_key) {
            true => self.value(&item.value, &Hidden::VALUES),
            false => self.value(&item.value, hidden),
        }
    }

    /// The tree has no spans for a template's text, so all is hidden that is not a name.
    fn template(&mut self, template: &Expr, hidden: &Hidden) {
        let mut names = Vec::new();
        template.walk(&mut |part, _| {
            if let Some(reference) = self.named_by(part) {
                self.read(part, reference, hidden);
                names.push(part.span);
                return false;
            }
            if let ExprKind::Call(call) = &part.kind {
                names.extend(is_function(call).then_some(call.name.span));
            }
            true
        });
        names.sort();
        let mut start = template.span.start;
        for name in names {
            self.hidden.push(Span::new(name.file, start, name.start));
            start = name.end;
        }
        self.hidden.push(Span { start, ..template.span });
    }

    /// The defaults of a secret variable's optional attributes are part of its value.
    pub fn defaults_in_type(&mut self, ty: &Expr) {
        ty.walk(&mut |part, _| {
            if let ExprKind::Call(call) = &part.kind
                && let ("optional", [_, defaults @ ..]) = (call.name.name.as_str(), call.arguments.as_slice())
            {
                defaults.iter().for_each(|default| self.value(default, &Hidden::ALL));
            }
            true
        });
    }

    /// The reference that `expr` is, unless it is more likely a string that lacks its quotes.
    pub fn named_by(&self, expr: &Expr) -> Option<&'s Reference> {
        let (root, _) = expr.as_reference()?;
        let reference =
            self.file.references_in(expr.span).first().filter(|first| first.span.start == root.span.start)?;
        let is_name = match &reference.target {
            Target::Incomplete(root) => ROOTS.contains(&root.as_str()),
            Target::Symbol(symbol @ Symbol::Resource { kind: TypeKind::Resource, type_name, .. }) => {
                let subject = self.secrets.snapshot.subject_of(self.linked);
                let provider = ProviderName::implied_by(type_name).local_name;
                subject.module.declaration(symbol).is_some()
                    || subject.providers.contains_key(&provider)
                    || bundles::for_local_name(&provider).is_some()
                    || nearest(type_name, ROOTS).is_some()
            }
            _ => true,
        };
        is_name.then_some(reference)
    }

    /// Notes that a secret takes in what a reference leads to.
    fn read(&mut self, expr: &Expr, reference: &Reference, hidden: &Hidden) {
        let Some((root, steps)) = expr.as_reference() else { return };
        self.references.extend((hidden.extent > HiddenExtent::Nothing).then_some(expr.span));
        for step in steps {
            if let StepKind::Index(key) = &step.kind {
                self.value(key, &Hidden::NOTHING);
            }
        }
        let mut keys = steps.iter().filter(|step| step.span.end > reference.span.end).filter_map(key_of);
        let collection = self.collections.iter().rfind(|(name, _)| *name == root.name).map(|(_, it)| it.clone());
        if collection.is_some() && keys.next().is_some_and(|first| first != "value") {
            return;
        }
        let wanted: Vec<Option<Name>> = match hidden.extent {
            HiddenExtent::Nothing => hidden.under.iter().cloned().map(Some).collect(),
            _ => vec![keys.next_back().cloned()],
        };
        for key in wanted {
            let key = key.filter(|_| collection.is_none() || self.followed.len() < MAX_KEYS);
            match (&collection, reference.symbol()) {
                (Some(collection), _) if self.followed.insert((collection.span, key.clone())) => {
                    self.value(&collection.value, &Hidden::at(key));
                }
                (None, Some(symbol)) if symbol.is_any_local() || symbol.is_any_variable() => {
                    self.reads.push(Read { symbol: symbol.clone(), key });
                }
                _ => {}
            }
        }
    }
}

fn key_of(step: &Step) -> Option<&Name> {
    match &step.kind {
        StepKind::Attribute(attribute) => Some(&attribute.name),
        StepKind::Index(key) => key.as_str(),
        _ => None,
    }
}

/// Whether the call names a function, or misspells one.
fn is_function(call: &Call) -> bool {
    functions::lookup(call.function()).is_some()
        || call.function().starts_with("provider::")
        || nearest(call.function(), functions::all().map(|function| function.name.as_str())).is_some()
}
