//! Reads the `lifecycle` block of a resource or of a `removed` block.

use crate::eval::Evaluator;
use crate::rules::written::one_or_many;
use crate::syntax::{Block, Expr, Name, StepKind, json_expression};
use crate::value::{Type, convert};

/// The elements of a list in the block's `lifecycle`, or its one value.
pub(super) fn lifecycle_list(block: &Block, name: &str) -> Vec<Expr> {
    let lists = block.body.blocks_of("lifecycle").filter_map(|lifecycle| lifecycle.body.attribute(name));
    let entries = lists.flat_map(|list| one_or_many(&list.value));
    entries.map(|entry| json_expression(entry).unwrap_or_else(|| entry.clone())).collect()
}

/// Terraform takes any constant that converts to a bool, such as `"false"`.
pub(super) fn lifecycle_flag(evaluator: &Evaluator, block: &Block, name: &str) -> Option<bool> {
    let flag = block.body.blocks_of("lifecycle").find_map(|lifecycle| lifecycle.body.attribute(name))?;
    convert(&evaluator.constant(flag), &Type::Bool).ok()?.as_bool()
}

/// The paths in `ignore_changes`, without their indexes. An empty one covers everything.
pub(super) fn ignored_paths(block: &Block) -> Vec<Vec<Name>> {
    let path_of = |entry: Expr| {
        let Some((root, steps)) = entry.as_reference().filter(|(root, _)| root.name != "all") else {
            return Vec::new();
        };
        let names = steps.iter().filter_map(|step| match &step.kind {
            StepKind::Attribute(name) => Some(name.name.clone()),
            StepKind::Index(key) => key.as_str().cloned(),
            _ => None,
        });
        [root.name].into_iter().chain(names).collect()
    };
    lifecycle_list(block, "ignore_changes").into_iter().map(path_of).collect()
}
