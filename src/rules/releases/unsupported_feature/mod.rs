//! Reports a part of the language that the releases which run the module lack.
//!
//! It reads the whole module on every check, so that each hint is given once. Each file keeps the list of what it uses.

use rustc_hash::FxHashSet;

use super::raising;
use crate::module::releases::{FeatureUse, Lack, Range, Releases};
use crate::module::{Declaration, Module, SourceFile, Symbol, variables_behind};
use crate::rules::{Diagnostic, Severity, Source, faults};
use crate::schema::releases::{Feature, Since, Tool, short};
use crate::syntax::{Name, Span};

rule!("unsupported-feature", Error, written: check);

/// What needs no second look in a module.
#[derive(Default)]
struct Settled {
    /// What every release has, in the files that this one tool reads, or both.
    admitted: FxHashSet<(*const Since, Option<Tool>)>,
    /// Each subject gets one hint.
    hinted: FxHashSet<Name>,
}

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    // An experiment may turn on a feature before the release that brought it.
    if module.unnamed_blocks_of("terraform").any(|settings| settings.body.attribute("experiments").is_some()) {
        return;
    }
    let mut settled = Settled::default();
    for file in module.files.iter().filter(|file| file.kind.schema().is_some() && !file.is_generated) {
        let releases = source.snapshot.releases_for(file);
        if !releases.are_open() && releases.admit_reader() {
            check_file(module, file, releases, &mut settled, found);
        }
    }
}

fn check_file(
    module: &Module,
    file: &SourceFile,
    releases: Releases,
    settled: &mut Settled,
    found: &mut Vec<Diagnostic>,
) {
    let in_context = uses_in_context(module, file, releases);
    let mut uses = Vec::from_iter(file.feature_uses().iter().chain(&in_context));
    uses.sort_by_key(|used| used.span);
    // Nothing within a refused block or argument is reported again.
    let mut refused: Option<Span> = None;
    for used in uses {
        let feature = (std::ptr::from_ref(used.since), releases.reader);
        if settled.admitted.contains(&feature)
            || settled.hinted.contains(&used.subject)
            || refused.is_some_and(|refused| refused.contains(used.span))
        {
            continue;
        }
        match releases.lack_of(used.since) {
            None => _ = settled.admitted.insert(feature),
            Some(Lack::AllReleases { reason, is_sure, is_for_every_root }) if !module.is_overridden(used.span) => {
                let item = module.items_around(used.span).last().filter(|item| item.name().span == used.span);
                refused = Some(item.map_or(used.span, |item| item.span()));
                let mut finding = refusal(module, used, releases, &reason, is_sure);
                if used.is_skippable || !is_for_every_root {
                    finding = finding.at_most(Severity::Warning);
                }
                faults::soften_in_dynamic_content(module, std::slice::from_mut(&mut finding));
                found.push(finding);
            }
            // Tests may need a newer release than the module's users do.
            Some(lack) if file.kind.is_configuration() => {
                if let Some(hint) = hint(module, used, lack) {
                    settled.hinted.insert(used.subject.clone());
                    found.push(hint.at_most(Severity::Hint));
                }
            }
            _ => {}
        }
    }
}

fn refusal(module: &Module, used: &FeatureUse, releases: Releases, reason: &str, is_sure: bool) -> Diagnostic {
    let FeatureUse { span, subject, since, .. } = used;
    let raise = releases.tool_to_raise(since).and_then(|tool| raising::fix(module, tool, since.of(tool)?));
    let finding = Diagnostic::new(&RULE, *span, format!("{subject} needs {since}, but {reason}")).fix(raise);
    if is_sure {
        return finding;
    }
    let other = if releases.may_be(Tool::Terraform) { Tool::OpenTofu } else { Tool::Terraform };
    finding.at_most(Severity::Warning).help(format!("if {other} runs this code, say so with the setting `runtime`"))
}

fn hint(module: &Module, used: &FeatureUse, lack: Lack) -> Option<Diagnostic> {
    let FeatureUse { span, subject, since, .. } = used;
    match lack {
        Lack::AllReleases { .. } => None,
        Lack::OneTool(tool) => {
            Some(Diagnostic::new(&RULE, *span, format!("{subject} needs {since}, but {tool} seems to run this too")))
        }
        Lack::OldestRelease(tool, oldest) => {
            let first = since.of(tool)?;
            let raise = raising::fix(module, tool, first)?;
            let admitted = if oldest == Range::default().oldest { "any release".into() } else { short(&oldest) };
            let message = format!("{subject} needs {tool} {}, but the module admits {admitted}", short(first));
            Some(Diagnostic::new(&RULE, *span, message).fix(raise))
        }
    }
}

/// The uses that the file's own text does not show.
fn uses_in_context(module: &Module, file: &SourceFile, releases: Releases) -> Vec<FeatureUse> {
    let mut uses = Vec::new();
    for used in file.feature_uses().iter().filter(|used| std::ptr::eq(used.since, Feature::ComputedSource.since())) {
        let has_const = |variable: &Declaration| variable.argument("const").is_some();
        let mut variables = variables_behind(module, used.span, false).into_iter().map(Symbol::Variable);
        if let Some(plain) = variables.find(|it| module.declaration(it).is_some_and(|declared| !has_const(declared))) {
            let subject = format!("choosing a module by `{plain}`, which lacks `const = true`,");
            uses.push(FeatureUse::new(used.span, subject, Feature::SourceFromAnyVariable.since()));
        }
    }
    // Any other module may be one that is published for others to call.
    if module.backend().is_some() {
        let deprecations = file.body().blocks_of("output").filter_map(|output| output.body.attribute("deprecated"));
        let since = Feature::DeprecatedRootOutput.since();
        uses.extend(deprecations.map(|it| FeatureUse::new(it.name.span, "`deprecated` on a root's output", since)));
    }
    if releases.are_of_callers() {
        let since = Feature::ImportInCalledModule.since();
        let imports = file.body().blocks_of("import");
        uses.extend(imports.map(|import| FeatureUse::new(import.kind.span, "`import` in a called module", since)));
    }
    uses
}

#[cfg(test)]
mod tests;
