//! Reads the `lifecycle` block of a resource or of a `removed` block.

use crate::eval::Evaluator;
use crate::syntax::{Block, Expr, json_expression};
use crate::value::{Type, convert};

/// The elements of a list in the block's `lifecycle`, or its one value.
pub(super) fn lifecycle_list(block: &Block, name: &str) -> Vec<Expr> {
    let lists = block.body.blocks_of("lifecycle").filter_map(|lifecycle| lifecycle.body.attribute(name));
    let entries = lists.flat_map(|list| list.value.one_or_many());
    entries.map(|entry| json_expression(entry).unwrap_or_else(|| entry.clone())).collect()
}

/// Terraform takes any constant that converts to a bool, such as `"false"`.
pub(super) fn lifecycle_flag(evaluator: &Evaluator, block: &Block, name: &str) -> Option<bool> {
    let flag = block.body.blocks_of("lifecycle").find_map(|lifecycle| lifecycle.body.attribute(name))?;
    convert(&evaluator.constant(flag), &Type::Bool).ok()?.as_bool()
}
