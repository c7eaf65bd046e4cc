//! A provider's whole schema in an owned form, for building archives.

mod neighbours;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Address, AttributeSchema, BlockSchema, TypeKind, Version};
use crate::syntax::Name;
use crate::value::Signature;

#[derive(Clone, Debug, PartialEq)]
pub struct ProviderDescription {
    pub address: Address,
    pub version: Option<Version>,
    pub configuration: BlockSchema,
    pub types: BTreeMap<(TypeKind, Name), BlockSchema>,
    pub functions: BTreeMap<Name, Signature>,
    /// The types hold all the facts that probing the provider yields.
    pub probed: bool,
}

impl ProviderDescription {
    /// A provider that has nothing yet.
    pub fn new(address: Address, version: Option<Version>) -> Self {
        let (configuration, types, functions) = Default::default();
        Self { address, version, configuration, types, functions, probed: false }
    }

    /// Gives a resource type its identity, if the provider has that type.
    pub fn set_identity(&mut self, type_name: Name, attributes: BTreeMap<Name, AttributeSchema>) {
        if let Some(block) = self.types.get_mut(&(TypeKind::Resource, type_name)) {
            block.identity = Some(Arc::new(BlockSchema { attributes, ..BlockSchema::default() }));
        }
    }

    /// Drops all of the provider's own prose. What is deprecated stays deprecated.
    pub fn without_descriptions(mut self) -> Self {
        for block in self.types.values_mut().chain([&mut self.configuration]) {
            drop_prose(block, &mut Stripped::default());
        }
        for signature in self.functions.values_mut() {
            signature.description = None;
        }
        self
    }
}

/// Blocks without their prose, by the address of the original. That is kept alive, so that no other takes its address.
type Stripped = FxHashMap<*const BlockSchema, (Arc<BlockSchema>, Arc<BlockSchema>)>;

fn drop_prose(block: &mut BlockSchema, stripped: &mut Stripped) {
    block.description = None;
    block.deprecation.iter_mut().for_each(String::clear);
    for attribute in block.attributes.values_mut() {
        attribute.description = None;
        attribute.deprecation.iter_mut().for_each(String::clear);
    }
    let nested_attributes = block.attributes.values_mut().filter_map(|attribute| attribute.nested.as_mut());
    let bodies = nested_attributes.chain(block.blocks.values_mut()).map(|nested| &mut nested.block);
    for body in bodies.chain(&mut block.identity) {
        let original = body.clone();
        if let Some((_, known)) = stripped.get(&Arc::as_ptr(&original)) {
            *body = known.clone();
        } else {
            drop_prose(Arc::make_mut(body), stripped);
            stripped.insert(Arc::as_ptr(&original), (original, body.clone()));
        }
    }
}
