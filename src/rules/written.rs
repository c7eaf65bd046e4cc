//! Small questions about code as it is written, which rules of several packs ask.

use crate::module::{Declaration, FileKind, LOCK_FILE, Module, Requirement, for_each_site};
use crate::schema::{Address, LockFile, Version};
use crate::syntax::{Block, Body, Expr, ExprKind, Ident, Step, StepKind};

/// The declaring block, unless a syntax error may hide a part of it.
pub fn intact_block(declaration: &Declaration) -> Option<&Block> {
    declaration.block().map(|block| &**block).filter(|block| !block.body.damaged)
}

pub fn is_in_override_file(module: &Module, block: &Block) -> bool {
    module.file(block.span.file).is_some_and(|file| file.kind == FileKind::Override)
}

pub fn is_empty_tuple(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Tuple(elements) if elements.is_empty())
}

/// Whether the text shows that the value is neither null nor empty.
pub fn is_surely_set(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::String(text) => !text.is_empty(),
        ExprKind::Template(parts) => parts.len() > 1,
        ExprKind::Tuple(elements) => !elements.is_empty(),
        ExprKind::Object(items) => !items.is_empty(),
        _ => false,
    }
}

pub fn is_splat(step: &Step) -> bool {
    matches!(step.kind, StepKind::AttributeSplat | StepKind::FullSplat)
}

/// Visits each expression with the `for` variables in scope. It skips what `try` or `can` guards, and the remains of
/// an expression that did not parse.
pub fn for_each_unguarded(body: &Body, visit: &mut impl FnMut(&Expr, &[&Ident])) {
    for_each_site(body, None, &mut |site| {
        site.attribute.value.walk(&mut |expr, bound| {
            visit(expr, bound);
            !expr.catches_errors() && !matches!(expr.kind, ExprKind::Unparsed(_))
        });
    });
}

/// The provider that the entry names in its `source`.
pub fn stated_address(requirement: &Requirement) -> Option<Address> {
    Address::parse(requirement.source()?.as_str()?).ok()
}

/// The release in the module's lock file, whether or not the constraints admit it.
pub fn locked_version(module: &Module, provider: &Address) -> Option<Version> {
    let file = module.files.iter().find(|file| file.path.ends_with(LOCK_FILE))?;
    Some(LockFile::read(&file.tree).selection(provider)?.version.clone())
}
