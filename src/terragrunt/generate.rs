//! The files that a unit adds to its module.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::MAX_FOLLOWED;
use super::blanking::blanked;
use super::config::Config;
use crate::module::{Generated, SourceFile, UnitSource, folder_of, is_configuration_file, normalize};
use crate::syntax::{Block, Expr, ExprKind, FileId, Tree};

/// Returns the files, and whether the unit also adds code of which nothing is known.
pub(super) fn files_of(own: &Config, source: &UnitSource) -> (Vec<Arc<Generated>>, bool) {
    let blocks =
        BTreeMap::from_iter(own.merged_blocks("generate").map(|(config, block)| (block.label(0), (config, block))));
    let mut has_unknown = own.merged().any(|config| config.file.body().attribute("generate").is_some());
    let mut files = copies_beside(own, source);
    for (config, block) in blocks.into_values() {
        let Some(contents) = block.body.attribute("contents") else { continue };
        let name =
            config.argument(block, "path").and_then(|path| path.as_str().cloned()).unwrap_or("generated.tf".into());
        if config.argument(block, "disable").is_some_and(|disable| disable.as_bool() == Some(true)) || !is_code(&name) {
            continue;
        }
        // This notes the faults of the branch that is taken.
        config.evaluate(&contents.value);
        for branch in branches_of(config, &contents.value, MAX_FOLLOWED) {
            match code_of(config, branch) {
                Some((text, written_in)) => files.push(Generated { name: name.clone(), text, written_in }),
                None => has_unknown = true,
            }
        }
    }
    has_unknown |= files.iter().any(may_hide_declarations);
    (files.into_iter().map(Arc::new).collect(), has_unknown)
}

/// Whether Terraform reads a file at this path from the module's folder.
fn is_code(path: &str) -> bool {
    !path.trim_start_matches("./").contains('/') && is_configuration_file(Path::new(path))
}

/// Terragrunt copies the code beside a unit's file into its module, unless that folder is the module itself.
fn copies_beside(own: &Config, source: &UnitSource) -> Vec<Generated> {
    let evaluation = own.evaluation;
    let is_the_module = source.modules.iter().any(|module| module == evaluation.folder);
    let mut copies = Vec::new();
    for name in evaluation.own_listing().files.iter().filter(|name| is_code(name) && !is_the_module) {
        if let Some(file) = evaluation.text_file(&evaluation.path(name)) {
            let (text, written_in) = (file.text().to_owned(), Some(file.source.clone()));
            copies.push(Generated { name: name.clone(), text, written_in });
        }
    }
    copies
}

/// The expressions that `contents` may stand for. The declarations of them all count.
fn branches_of<'c>(config: &'c Config, contents: &'c Expr, followed_left: usize) -> Vec<&'c Expr> {
    let inner = |expr| branches_of(config, expr, followed_left - 1);
    match &contents.kind {
        _ if followed_left == 0 => vec![contents],
        _ if let Some(local) = config.local_behind(contents) => inner(local),
        ExprKind::Parenthesized(enclosed) => inner(enclosed),
        ExprKind::Conditional(choice) => [inner(&choice.if_true), inner(&choice.if_false)].concat(),
        _ => vec![contents],
    }
}

/// The code that `contents` gives, with the file that it is written in if its offsets are those of that file.
fn code_of(config: &Config, contents: &Expr) -> Option<(String, Option<Arc<SourceFile>>)> {
    let written = config.file.tree.slice(contents.span);
    if written.starts_with("<<") && !matches!(contents.kind, ExprKind::Unparsed(_)) {
        let start = contents.span.start as usize;
        let lines = start + written.find('\n')? + 1..start + written.trim_end().rfind('\n')? + 1;
        return Some((blanked(&config.file.tree.text, lines), Some(config.file.clone())));
    }
    let (value, data_files) = (config.evaluate_if_wanted(contents), config.evaluation.reader.data_files);
    if let Some(file) = value.as_file().and_then(|id| data_files.get(id)) {
        return Some((file.text().to_owned(), Some(file.source.clone())));
    }
    if let Some(template) = template_of(config, contents) {
        return Some((blanked(&template.tree.text, 0..template.tree.text.len()), Some(template)));
    }
    Some((value.as_str()?.to_string(), None))
}

/// The file of a call of `templatefile`.
fn template_of(config: &Config, contents: &Expr) -> Option<Arc<SourceFile>> {
    let ExprKind::Call(call) = &contents.kind else { return None };
    let path = config.evaluate(call.arguments.first().filter(|_| call.function() == "templatefile")?);
    let path = normalize(&folder_of(&config.file.path).join(path.as_str()?.as_str()));
    Some(config.evaluation.text_file(&path)?.source.clone())
}

/// What was blanked out may have been whole blocks, local values, or the names of some.
fn may_hide_declarations(file: &Generated) -> bool {
    let id = FileId::default();
    let tree =
        if file.name.ends_with(".json") { Tree::parse_json(id, &file.text) } else { Tree::parse(id, &file.text) };
    let is_unclear = |block: &Arc<Block>| {
        block.labels.iter().any(|label| tree.slice(label.span).contains("${") || label.name == "_")
            || block.kind.name == "locals" && (block.body.damaged || block.body.attribute("_").is_some())
    };
    tree.body.damaged || tree.body.blocks().any(is_unclear)
}
