//! Reaches into a schema by dotted path, copying only the blocks on the way.

use std::sync::Arc;

use crate::schema::{AttributeSchema, BlockSchema, Facts, NestedBlock};
use crate::value::Type;

pub(super) enum Member {
    Attribute(AttributeSchema),
    Block(NestedBlock),
}

pub fn exists(root: &BlockSchema, path: &str) -> bool {
    match path.split_once('.') {
        Some((first, rest)) => {
            let nested = root.block_named(first).or_else(|| root.attributes.get(first)?.nested.clone());
            let has_field = |ty: &Type| matches!(ty, Type::Object(fields) if fields.contains_key(rest));
            nested.is_some_and(|nested| exists(&nested.block, rest))
                || root.attributes.get(first).is_some_and(|attribute| has_field(&attribute.ty))
        }
        None => root.attributes.contains_key(path) || root.blocks.contains_key(path),
    }
}

pub(super) fn take(root: &mut Arc<BlockSchema>, path: &str) -> Option<Member> {
    let (owner, name) = owner(root, path)?;
    owner.attributes.remove(name).map(Member::Attribute).or_else(|| owner.blocks.remove(name).map(Member::Block))
}

/// Adds a member, unless the enclosing block is absent.
pub(super) fn put(root: &mut Arc<BlockSchema>, path: &str, member: Member) {
    let Some((owner, name)) = owner(root, path) else { return };
    match member {
        Member::Attribute(attribute) => drop(owner.attributes.insert(name.into(), attribute)),
        Member::Block(nested) => drop(owner.blocks.insert(name.into(), nested)),
    }
}

pub(super) fn facts<'a>(root: &'a mut Arc<BlockSchema>, path: &str) -> Option<&'a mut Facts> {
    if !exists(root, path) {
        return None;
    }
    let (mut block, mut names) = (Arc::make_mut(root), path.split('.').peekable());
    let facts = loop {
        let (name, is_last) = (names.next()?, names.peek().is_none());
        block = match (block.blocks.get_mut(name), block.attributes.get_mut(name)) {
            (Some(nested), _) if is_last => break &mut nested.facts,
            (Some(nested), _) => Arc::make_mut(&mut nested.block),
            (_, attribute) => match attribute? {
                AttributeSchema { nested: Some(nested), .. } if !is_last => Arc::make_mut(&mut nested.block),
                AttributeSchema { facts, .. } => break facts,
            },
        };
    };
    let facts = Arc::make_mut(facts.get_or_insert_default());
    Some(names.fold(facts, |outer, field| Arc::make_mut(outer.fields.entry(field.into()).or_default())))
}

/// The advice for what is deprecated without any. The empty path stands for the block itself.
pub(super) fn missing_advice<'a>(root: &'a mut Arc<BlockSchema>, path: &str) -> Option<&'a mut String> {
    advice(root, path).filter(|advice| advice.is_empty())?;
    if path.is_empty() {
        return Arc::make_mut(root).deprecation.as_mut();
    }
    let (owner, name) = owner(root, path)?;
    match owner.blocks.get_mut(name) {
        Some(nested) => Arc::make_mut(&mut nested.block).deprecation.as_mut(),
        None => owner.attributes.get_mut(name)?.deprecation.as_mut(),
    }
}

/// The advice for what is deprecated, which may be empty.
pub fn advice<'a>(block: &'a BlockSchema, path: &str) -> Option<&'a String> {
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    match block.blocks.get(first) {
        _ if path.is_empty() => block.deprecation.as_ref(),
        Some(nested) => advice(&nested.block, rest),
        None => block.attributes.get(path)?.deprecation.as_ref(),
    }
}

/// The block that holds the last name of the path, and that name.
fn owner<'a, 'path>(root: &'a mut Arc<BlockSchema>, path: &'path str) -> Option<(&'a mut BlockSchema, &'path str)> {
    let block = Arc::make_mut(root);
    match path.split_once('.') {
        Some((first, rest)) => owner(&mut block.blocks.get_mut(first)?.block, rest),
        None => Some((block, path)),
    }
}
