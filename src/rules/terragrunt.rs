//! Finds mistakes in Terragrunt's own files. Each gets the code that the same mistake has in Terraform.
//!
//! Terragrunt gains blocks and functions often, so a name that we do not know is reported only if it is near one that we do.

use std::collections::{BTreeMap, BTreeSet};

use crate::module::{SourceFile, Symbol, UnitProblem, UnitProblemKind};
use crate::rules::written::for_each_unguarded;
use crate::rules::{Diagnostic, Rule, Severity, Source};
use crate::schema::{BlockSchema, language};
use crate::syntax::{Body, ExprKind, Ident, Item, Name, Step};
use crate::value::functions;

pub(super) fn files<'s>(source: &'s Source) -> impl Iterator<Item = &'s SourceFile> {
    source.module.files.iter().map(|file| &**file).filter(|file| source.snapshot.is_terragrunt(file))
}

/// Reports each problem once, although several units may meet it in a file that they include.
pub(super) fn report_problems(
    source: &Source,
    rule: &'static Rule,
    kind: UnitProblemKind,
    found: &mut Vec<Diagnostic>,
) {
    for file in files(source) {
        let mut by_span = BTreeMap::new();
        for unit in source.snapshot.units_of(file) {
            for problem in unit.problems.iter().filter(|problem| problem.kind == kind && problem.span.file == file.id())
            {
                by_span.entry(problem.span).or_insert((problem, unit));
            }
        }
        for (UnitProblem { span, message, .. }, unit) in by_span.into_values() {
            let finding = Diagnostic::new(rule, *span, message).at_most(Severity::Warning);
            found.push(match unit.file.id() == file.id() {
                true => finding,
                false => finding.related(crate::module::start_of(&unit.file), "it fails for this unit"),
            });
        }
    }
}

pub(super) fn check_references(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for file in files(source).filter(|file| file.tree.errors.is_empty()) {
        let locals = BTreeSet::from_iter(
            file.body().blocks_of("locals").flat_map(|all| all.body.attributes()).map(|it| &it.name.name),
        );
        // A file that is included may read a dependency that its unit declares, and the other way round.
        let units = Vec::from_iter(source.snapshot.units_of(file));
        let own_dependencies = file.body().blocks_of("dependency").filter_map(|block| block.label(0));
        let dependencies =
            BTreeSet::from_iter(own_dependencies.chain(units.iter().flat_map(|unit| unit.dependencies.keys())));
        let knows_dependencies = !units.is_empty() && units.iter().all(|unit| !unit.has_unknown_include);
        for_each_unguarded(file.body(), &mut |expr, bound| {
            let Some((root, steps)) = expr.as_free_reference(bound) else {
                return;
            };
            let Some(Ident { name, span }) = steps.first().and_then(Step::as_attribute) else { return };
            let (noun, declared) = match root.name.as_str() {
                "local" => ("local value", &locals),
                "dependency" if knows_dependencies => ("dependency", &dependencies),
                "var" => {
                    let finding = Diagnostic::new(rule, root.span, "Terragrunt has no `var`");
                    return found.push(finding.help("in `contents`, write `$${var.NAME}` for Terraform to read it"));
                }
                _ => return,
            };
            if !declared.contains(name) {
                let meant = source.nearest(name, declared.iter().map(|name| name.as_str()));
                found.push(
                    Diagnostic::new(rule, *span, format!("{noun} `{name}` is not declared")).suggest(*span, meant),
                );
            }
        });
    }
}

pub(super) fn check_functions(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for file in files(source) {
        let own = &language::terragrunt_functions().attributes;
        for_each_unguarded(file.body(), &mut |expr, _| {
            let ExprKind::Call(call) = &expr.kind else { return };
            if !own.contains_key(call.function()) && functions::lookup(call.function()).is_none() {
                let known = own.keys().chain(functions::all().map(|function| &function.name));
                found.extend(misspelt(source, rule, &call.name, "there is no function", known));
            }
        });
    }
}

pub(super) fn check_arguments(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for file in files(source) {
        for_each_stray(file.body(), language::terragrunt_file(), &mut |item, schema| {
            let known = item.as_attribute().map(|_| schema.attributes.keys());
            found.extend(known.and_then(|known| misspelt(source, rule, item.name(), "there is no argument", known)));
        });
        check_inputs(source, rule, file, found);
    }
}

pub(super) fn check_blocks(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for file in files(source) {
        for_each_stray(file.body(), language::terragrunt_file(), &mut |item, schema| {
            let known = item.as_block().map(|_| schema.blocks.keys());
            found.extend(known.and_then(|known| misspelt(source, rule, item.name(), "there is no block", known)));
        });
    }
}

/// Terragrunt passes every input on, and Terraform ignores those that it does not declare. Many units keep some of these,
/// so one is reported only if it is near a variable that nothing sets.
fn check_inputs(source: &Source, rule: &'static Rule, file: &SourceFile, found: &mut Vec<Diagnostic>) {
    let Some(unit) = source.snapshot.units_of(file).find(|unit| unit.file.id() == file.id()) else { return };
    let [linked] = source.snapshot.modules_run_with(file)[..] else { return };
    let environment = unit.as_environment_of(&linked.module.directory);
    let inputs = file.written_inputs();
    let set = BTreeSet::from_iter(environment.names_set().chain(inputs.iter().map(|(key, _)| &key.name)));
    let variables = linked.module.variables().map(|variable| variable.symbol.name());
    let unset = Vec::from_iter(variables.filter(|name| !set.contains(name)));
    for (key, _) in &inputs {
        if linked.module.declaration(&Symbol::Variable(key.name.clone())).is_none()
            && !linked.module.may_hide(&key.name)
        {
            found.extend(misspelt(source, rule, key, "the module has no variable", unset.iter().copied()));
        }
    }
}

fn misspelt<'n>(
    source: &Source,
    rule: &'static Rule,
    Ident { name, span }: &Ident,
    complaint: &str,
    known: impl Iterator<Item = &'n Name>,
) -> Option<Diagnostic> {
    let meant = source.nearest(name, known.map(Name::as_str))?;
    Some(
        Diagnostic::new(rule, *span, format!("{complaint} `{name}`"))
            .at_most(Severity::Warning)
            .suggest(*span, Some(meant)),
    )
}

/// Visits the items that the schema of their body does not list.
fn for_each_stray(body: &Body, schema: &BlockSchema, visit: &mut impl FnMut(&Item, &BlockSchema)) {
    for item in body.items.iter().filter(|_| !schema.open) {
        let name = &item.name().name;
        match (item, schema.blocks.get(name)) {
            (Item::Block(block), Some(nested)) => for_each_stray(&block.body, &nested.block, visit),
            (_, None) if !schema.attributes.contains_key(name) => visit(item, schema),
            _ => {}
        }
    }
}
