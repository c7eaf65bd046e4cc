//! Reports a key that a variable's object type lacks, and that Terraform therefore drops without a word.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::declared_type;
use crate::module::{Declaration, FileKind, LinkedModule, SourceFile, Symbol, TestFile};
use crate::rules::{Diagnostic, Source, terragrunt};
use crate::syntax::{Block, Expr, ExprKind, Name, ObjectItem, Span, span_around};
use crate::value::{Field, Type};

rule!("ignored-key", Warning, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let mut read_by_file = FxHashMap::default();
    for described in &source.bodies {
        let takers = match described.shape.callee.filter(|_| described.shape.provided.is_some()) {
            _ if described.file.kind == FileKind::Values => source.snapshot.served_by(described.file),
            // The variables outside the runs of a test file go to every module that it runs.
            Some(_)
                if described.block.as_ref().is_some_and(|block| is_top_level(described.file, block))
                    && let Some(test) = TestFile::of(source.snapshot, described.file) =>
            {
                test.modules
            }
            Some(callee) => vec![source.snapshot.get(callee)],
            None => continue,
        };
        let read = read_by_file.entry(described.file.id()).or_insert_with(|| read_by_test(described.file));
        for given in described.body().attributes().filter(|given| !read.contains(&given.name.name)) {
            check_value(source, variables_named(&takers, &given.name.name), &given.value, found);
        }
    }
    for file in terragrunt::files(source) {
        let takers = source.snapshot.modules_run_with(file);
        for (name, value) in file.written_inputs() {
            check_value(source, variables_named(&takers, &name.name), value, found);
        }
    }
}

fn is_top_level(file: &SourceFile, block: &Block) -> bool {
    file.kind == FileKind::Test && file.body().item_around(block.span).is_some_and(|top| top.span() == block.span)
}

/// The variables that a test file reads outside its assertions, where a value still has all the keys that are written.
fn read_by_test(file: &SourceFile) -> FxHashSet<&Name> {
    let mut read = FxHashSet::default();
    if file.kind != FileKind::Test {
        return read;
    }
    let asserts = file.body().blocks_of("run").flat_map(|run| run.body.blocks_of("assert"));
    let asserts = Vec::from_iter(asserts.map(|assert| assert.span));
    for reference in file.references() {
        if let Some(Symbol::Variable(name)) = reference.symbol()
            && span_around(&asserts, reference.span).is_none()
        {
            read.insert(name);
        }
    }
    read
}

fn variables_named<'a>(takers: &[&'a LinkedModule], name: &Name) -> impl Iterator<Item = &'a Declaration> {
    takers.iter().filter_map(|taker| taker.module.declaration(&Symbol::Variable(name.clone())))
}

/// A key is reported only if each of the variables that may take the value drops it.
pub(in crate::rules) fn check_value<'a>(
    source: &Source,
    variables: impl Iterator<Item = &'a Declaration>,
    value: &Expr,
    found: &mut Vec<Diagnostic>,
) {
    if matches!(value.kind, ExprKind::String(_) | ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Traversal { .. })
    {
        return;
    }
    let mut common: Option<BTreeMap<Span, Diagnostic>> = None;
    for variable in variables {
        let name = variable.symbol.name();
        let mut search = Search { source, variable: name, declared: variable.name_span, found: BTreeMap::new() };
        search.visit(value, declared_type(variable));
        match &mut common {
            Some(common) => common.retain(|span, _| search.found.contains_key(span)),
            None => common = Some(search.found),
        }
    }
    found.extend(common.unwrap_or_default().into_values());
}

struct Search<'s, 'a> {
    source: &'s Source<'a>,
    variable: &'s Name,
    declared: Span,
    found: BTreeMap<Span, Diagnostic>,
}

impl Search<'_, '_> {
    /// Only keys that are written right here count. An object from elsewhere may have its other keys for other readers.
    fn visit(&mut self, expr: &Expr, ty: &Type) {
        match (&expr.kind, ty) {
            (ExprKind::Object(items), Type::Object(fields)) if !fields.is_empty() => {
                items.iter().for_each(|item| self.visit_field(item, items, fields));
            }
            (ExprKind::Object(items), Type::Map(element)) => {
                items.iter().for_each(|item| self.visit(&item.value, element))
            }
            (ExprKind::Tuple(elements), Type::List(element) | Type::Set(element)) => {
                elements.iter().for_each(|part| self.visit(part, element));
            }
            (ExprKind::For(each), _) if let Some(element) = ty.element().filter(|_| !each.groups) => {
                self.visit(&each.value, element);
            }
            (ExprKind::Conditional(choice), _) => {
                [&choice.if_true, &choice.if_false].into_iter().for_each(|it| self.visit(it, ty))
            }
            (ExprKind::Parenthesized(inner), _) => self.visit(inner, ty),
            (ExprKind::Call(call), _) if matches!(call.function(), "merge" | "concat") && !call.expands_last => {
                call.arguments.iter().for_each(|argument| self.visit(argument, ty));
            }
            _ => {}
        }
    }

    fn visit_field(&mut self, item: &ObjectItem, siblings: &[ObjectItem], fields: &BTreeMap<Name, Field>) {
        let Some(key) = item.key.as_str() else { return };
        if let Some(field) = fields.get(key) {
            return self.visit(&item.value, &field.ty);
        }
        let unset = fields.keys().filter(|name| siblings.iter().all(|other| other.key.as_str() != Some(name)));
        let meant = self.source.nearest(key, unset.map(Name::as_str));
        // Without a required key the value is refused, and that is reported as such.
        if meant.is_some_and(|meant| !fields[meant].optional) {
            return;
        }
        let (span, message) =
            (item.key.span, format!("the type of `{}` has no `{key}` here, so this value is ignored", self.variable));
        let finding = Diagnostic::new(&RULE, span, message).related(self.declared, "the variable is declared here");
        self.found.insert(span, finding.suggest(item.key.as_name().map_or(span, |name| name.span), meant));
    }
}
