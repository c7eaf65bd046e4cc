//! Finds the references in a file and says what each one names.

use super::{FileKind, Module, Site, SourceFile, Symbol, for_each_site, stack_names};
use crate::schema::{TypeKind, Usage};
use crate::syntax::{Body, Expr, ExprKind, Ident, Name, Span, Step, StepKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub target: Target,
    /// The span from the first name to the one that completes the target: `aws_vpc.main` in `aws_vpc.main[0].id`.
    pub span: Span,
    /// The last name within `span`.
    pub name_span: Span,
    /// The index or splat that directly follows the target.
    pub key: Option<InstanceKey>,
    /// The first attribute after the target and its instance key.
    pub member: Option<Ident>,
    pub usage: Usage,
    /// The reference is part of an expression that did not parse.
    pub salvaged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstanceKey {
    /// Terraform checks what follows a literal key without evaluating anything.
    Literal,
    Computed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Symbol(Symbol),
    /// `each`, `count`, `self`, `caller`, `path`, `terraform` or `tofu`, or a deployment file's `context`.
    Context(Name),
    /// A `for` variable or a `dynamic` iterator, by the span of its declaration.
    Bound(Span),
    /// A `run` block of a test file.
    Run(Name),
    /// A reference that is too short to name anything, such as `var` or `data.aws_vpc`. This holds its first name.
    Incomplete(Name),
}

impl InstanceKey {
    pub fn of(step: &Step) -> Option<Self> {
        match &step.kind {
            StepKind::Attribute(_) => None,
            StepKind::LegacyIndex(_)
            | StepKind::Index(Expr { kind: ExprKind::Number(_) | ExprKind::String(_), .. }) => {
                Some(InstanceKey::Literal)
            }
            _ => Some(InstanceKey::Computed),
        }
    }
}

impl Reference {
    /// The same reference, after the item around it has moved from the offset `from` to `to`.
    fn moved(&self, from: u32, to: u32) -> Self {
        let mut moved = self.clone();
        let binding = if let Target::Bound(binding) = &mut moved.target { Some(binding) } else { None };
        let member = moved.member.as_mut().map(|member| &mut member.span);
        for span in [&mut moved.span, &mut moved.name_span].into_iter().chain(binding).chain(member) {
            (span.start, span.end) = (span.start - from + to, span.end - from + to);
        }
        moved
    }

    pub fn symbol(&self) -> Option<&Symbol> {
        match &self.target {
            Target::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }
}

/// What a reference in a configuration file names, and how many of its steps that takes.
pub fn parse_target(root: &Name, steps: &[Step]) -> (Target, usize) {
    let name = |index: usize| step_name(steps.get(index)?).cloned();
    let typed = |kind: TypeKind| Some((Symbol::Resource { kind, type_name: name(0)?, name: name(1)? }, 2));
    let symbol = match root.as_str() {
        "each" | "count" | "self" | "caller" | "path" | "terraform" | "tofu" => {
            return (Target::Context(root.clone()), 0);
        }
        "var" => name(0).map(|name| (Symbol::Variable(name), 1)),
        "local" => name(0).map(|name| (Symbol::Local(name), 1)),
        "module" => name(0).map(|name| (Symbol::Call(name), 1)),
        keyword => match Symbol::type_kind(keyword) {
            Some(kind) => typed(kind),
            None => {
                name(0).map(|name| (Symbol::Resource { kind: TypeKind::Resource, type_name: root.clone(), name }, 1))
            }
        },
    };
    symbol.map_or_else(|| (Target::Incomplete(root.clone()), 0), |(symbol, used)| (Target::Symbol(symbol), used))
}

/// Like [`parse_target`], in any file and among the names that `dynamic` and `for` bind, innermost last.
pub fn target_in_scope<'a>(
    root: &Name,
    steps: &[Step],
    mut bindings: impl DoubleEndedIterator<Item = &'a Ident>,
    file: FileKind,
) -> (Target, usize) {
    if let Some(binding) = bindings.rfind(|binding| binding.name == *root) {
        return (Target::Bound(binding.span), 0);
    }
    if file.is_of_stack() {
        return stack_names::parse_target(file, root, steps);
    }
    match (root.as_str(), steps.first().filter(|_| file.is_of_tests()).and_then(step_name)) {
        ("run", Some(name)) => (Target::Run(name.clone()), 1),
        ("output", Some(name)) => (Target::Symbol(Symbol::Output(name.clone())), 1),
        ("check", Some(name)) => (Target::Symbol(Symbol::Check(name.clone())), 1),
        _ => parse_target(root, steps),
    }
}

impl Module {
    /// Like [`parse_target`], for a reference in the module or in the stack beside it.
    pub fn target_of(&self, root: &Ident, steps: &[Step]) -> (Target, usize) {
        match self.stack_files().iter().find(|file| file.id() == root.span.file) {
            Some(file) => stack_names::parse_target(file.kind, &root.name, steps),
            None => parse_target(&root.name, steps),
        }
    }
}

fn step_name(step: &Step) -> Option<&Name> {
    step.as_attribute().map(|attribute| &attribute.name)
}

pub(super) fn collect(file: &SourceFile) -> Vec<Reference> {
    collect_in(file, file.body())
}

/// The same as [`collect`], but it takes from the file's `earlier` text what an edit has left alone.
pub(super) fn collect_again(file: &SourceFile, earlier: &SourceFile) -> Vec<Reference> {
    let (items, old_items) = (&file.body().items, &earlier.body().items);
    let mut found = Vec::with_capacity(earlier.references().len());
    for (position, item) in items.iter().enumerate() {
        // An item keeps its place as counted from the start of the file, or from its end.
        let places = [Some(position), old_items.len().checked_sub(items.len() - position)];
        let mut old_spans = places.into_iter().filter_map(|place| Some(old_items.get(place?)?.span()));
        let text = faultless_text(file, item.span());
        match old_spans.find(|&old| text.is_some() && faultless_text(earlier, old) == text) {
            Some(old) => {
                found.extend(earlier.references_in(old).iter().map(|it| it.moved(old.start, item.span().start)))
            }
            None => {
                let alone = Body { items: [item.clone()].into_iter().collect(), span: item.span(), damaged: false };
                found.extend(collect_in(file, &alone));
            }
        }
    }
    debug_assert_eq!(found, collect(file));
    found
}

fn faultless_text(file: &SourceFile, item: Span) -> Option<&str> {
    (!file.tree.has_error_at(item)).then(|| file.tree.slice(item))
}

fn collect_in(file: &SourceFile, top_level: &Body) -> Vec<Reference> {
    let mut collector = Collector { found: Vec::new(), file: file.kind };
    if let Some(schema) = file.kind.schema() {
        for_each_site(top_level, Some(schema), &mut |site| collector.site(&site));
    }
    collector.found.sort_by_key(|reference| reference.span.start);
    collector.found
}

struct Collector {
    found: Vec<Reference>,
    file: FileKind,
}

impl Collector {
    fn site(&mut self, site: &Site) {
        let value = &site.attribute.value;
        let is_requirement = site.blocks.last().is_some_and(|block| block.kind.name == "required_providers");
        match site.usage {
            _ if is_requirement => {}
            Usage::Type | Usage::Keyword | Usage::AttributePaths => {}
            Usage::Provider => match &value.kind {
                // The keys are the child module's names.
                ExprKind::Object(items) => items.iter().for_each(|item| self.provider(&item.value, site)),
                _ => self.provider(value, site),
            },
            usage => self.expression(value, site, usage),
        }
    }

    fn provider(&mut self, expr: &Expr, site: &Site) {
        // In a stack, a configuration is a value like any other.
        if self.file.is_of_stack() {
            return self.expression(expr, site, Usage::Value);
        }
        let Some((root, steps)) = expr.as_provider_reference() else { return };
        let alias = steps.first().and_then(step_name).cloned();
        let used = usize::from(alias.is_some());
        let target = Target::Symbol(Symbol::Provider { name: root.name.clone(), alias });
        self.found.push(reference(target, &root, steps, used, Usage::Provider));
        for step in steps {
            if let StepKind::Index(key) = &step.kind {
                self.expression(key, site, Usage::Value);
            }
        }
    }

    fn expression(&mut self, expr: &Expr, site: &Site, usage: Usage) {
        let salvaged = matches!(expr.kind, ExprKind::Unparsed(_));
        // This is where the last address ends. A reference that starts before it is in one of that address's keys.
        let mut address_end = 0;
        expr.walk(&mut |expr, bound| {
            let Some((root, steps)) = expr.as_reference() else { return true };
            let is_key = expr.span.start < address_end && usage != Usage::Unchecked;
            address_end = address_end.max(expr.span.end);
            let bindings = site.iterators.iter().chain(bound.iter().copied());
            let (target, used) = target_in_scope(&root.name, steps, bindings, self.file);
            let usage = if is_key { Usage::Value } else { usage };
            self.found.push(Reference { salvaged, ..reference(target, &root, steps, used, usage) });
            true
        });
    }
}

fn reference(target: Target, root: &Ident, steps: &[Step], used: usize, usage: Usage) -> Reference {
    let (own, rest) = steps.split_at(used);
    let name_span = own.last().and_then(Step::as_attribute).map_or(root.span, |name| name.span);
    let key = rest.first().and_then(InstanceKey::of);
    let member = rest.get(usize::from(key.is_some())).and_then(Step::as_attribute).cloned();
    Reference { target, span: root.span.to(name_span), name_span, key, member, usage, salvaged: false }
}

/// The references and calls that make a constant fail. Those in a branch that may be skipped do not.
pub fn non_constant_parts(expr: &Expr) -> Vec<&Expr> {
    let mut parts = Vec::new();
    expr.walk(&mut |part, bound| {
        if part.as_free_reference(bound).is_some() || matches!(part.kind, ExprKind::Call(_)) {
            parts.push(part);
            return false;
        }
        !matches!(part.kind, ExprKind::Conditional(_) | ExprKind::Unparsed(_))
    });
    parts
}
