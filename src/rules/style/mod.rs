//! Matters of taste and upkeep. Most of these rules run only when a setting turns them on.

mod comment_syntax;
mod duplicate_key;
mod empty_list_comparison;
mod full_clone;
mod json_array;
mod legacy_index;
mod legacy_interpolation;
mod legacy_lookup;
mod missing_description;
mod missing_provider_source;
mod missing_required_version;
mod missing_type;
mod module_structure;
mod naming_convention;
mod options;
mod remote_workspace;
mod requirements;
pub(super) mod tflint;
mod unpinned_module;
mod unpinned_provider;
mod unused_provider;

use options::Preset;
pub use options::Style;

use super::{Rule, Source};
use crate::module::{Declaration, FileKind, SourceFile, for_each_site};
use crate::rules::written::intact_block;
use crate::schema::Usage;
use crate::syntax::{Attribute, Expr};

pack!(
    duplicate_key,
    empty_list_comparison,
    legacy_interpolation,
    legacy_index,
    legacy_lookup,
    missing_type,
    missing_required_version,
    missing_provider_source,
    unpinned_provider,
    unused_provider,
    unpinned_module,
    remote_workspace,
    json_array,
    missing_description,
    naming_convention,
    comment_syntax,
    module_structure,
    full_clone,
);

/// The smallest preset that runs the rule.
fn preset_of(rule: &Rule) -> Preset {
    let is_among = |rules: &[&Rule]| rules.iter().any(|listed| listed.code == rule.code);
    let only_in_all = [
        &missing_description::RULE,
        &naming_convention::RULE,
        &comment_syntax::RULE,
        &module_structure::RULE,
        &full_clone::RULE,
    ];
    if !is_among(RULES) || is_among(&[&duplicate_key::RULE, &empty_list_comparison::RULE]) {
        Preset::Default
    } else if is_among(&only_in_all) {
        Preset::All
    } else {
        Preset::Recommended
    }
}

/// These rules read the whole module on every check, so a finding of theirs keeps no declaration in focus.
pub(super) static OF_WHOLE_MODULE: [&Rule; 6] = [
    &missing_type::RULE,
    &missing_description::RULE,
    &naming_convention::RULE,
    &comment_syntax::RULE,
    &module_structure::RULE,
    &unused_provider::RULE,
];

/// Visits each expression in focus, parents first, with the argument that holds it. JSON has no other way to write any.
fn for_each_expression<'a>(source: &Source<'a>, mut visit: impl FnMut(&'a Attribute, &'a Expr)) {
    let in_focus = source.focus.files.iter().map(|(file, body)| (*file, &**body));
    let others = source.module.files.iter().filter(|file| matches!(file.kind, FileKind::Test | FileKind::Values));
    for (file, body) in in_focus.chain(others.map(|file| (&**file, file.body()))).filter(|(file, _)| !file.is_json()) {
        for_each_site(body, file.kind.schema(), &mut |site| {
            if !matches!(site.usage, Usage::Type | Usage::Provider) {
                site.attribute.value.walk(&mut |expr, _| {
                    visit(site.attribute, expr);
                    true
                });
            }
        });
    }
}

/// The configuration files that the user writes.
fn written_files<'a>(source: &Source<'a>) -> impl Iterator<Item = &'a SourceFile> {
    source.module.files.iter().map(|file| &**file).filter(|file| file.kind.is_configuration() && !file.is_generated)
}

/// Whether the declaring block certainly lacks the argument.
fn lacks(declaration: &Declaration, name: &str) -> bool {
    intact_block(declaration).is_some_and(|block| block.body.attribute(name).is_none())
}
