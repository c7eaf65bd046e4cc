//! Finds an output that another root lacks, read from its state or as a dependency; it is reported as `unknown-attribute`.

use super::unknown_reference::nearest_declared;
use crate::module::{LinkedModule, OutputsOf, SourceFile, Symbol};
use crate::rules::written::for_each_unguarded;
use crate::rules::{Diagnostic, Rule, Severity, Source, terragrunt};
use crate::syntax::{Body, Expr};

pub fn check(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    let mut check_body = |file: &SourceFile, body: &Body| {
        for_each_unguarded(body, &mut |expr, _| found.extend(check_read(source, rule, file, expr)));
    };
    if source.module.declarations.iter().any(|declaration| declaration.symbol.is_remote_state()) {
        source.focus.files.iter().for_each(|(file, body)| check_body(file, body));
    }
    terragrunt::files(source).for_each(|file| check_body(file, file.body()));
}

/// Only a warning: a state keeps an output that its root has lost until that root is applied again.
fn check_read(source: &Source, rule: &'static Rule, file: &SourceFile, expr: &Expr) -> Option<Diagnostic> {
    let (owner, output) = OutputsOf::output_read_by(expr)?;
    let (modules, symbol) = (source.snapshot.modules_with(&owner, file), Symbol::Output(output.name.clone()));
    let may_have =
        |linked: &&LinkedModule| linked.module.declaration(&symbol).is_some() || linked.module.may_hide(&output.name);
    let module = &modules.first().filter(|_| !modules.iter().any(may_have))?.module;
    let has_stand_in = match &owner {
        OutputsOf::RemoteState(reader) => source.module.declaration(reader)?.argument("defaults").is_some(),
        OutputsOf::Dependency(name) => source.snapshot.units_of(file).any(|unit| {
            let stand_ins = unit.dependencies.get(name).and_then(|dependency| dependency.stand_ins.as_ref());
            stand_ins.is_none_or(|names| names.contains(&output.name))
        }),
    };
    let folder = module.directory.file_name().filter(|_| !has_stand_in)?.display();
    let meant = nearest_declared(source, module, &symbol);
    let finding =
        Diagnostic::new(rule, output.span, format!("the module in `{folder}` has no output `{}`", output.name));
    Some(finding.at_most(Severity::Warning).suggest(output.span, meant))
}
