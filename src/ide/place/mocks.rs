//! The keys that a mock or an override takes.

use std::sync::Arc;

use super::{Place, part_schema};
use crate::ide::written;
use crate::module::{Mocked, TestFile};
use crate::schema::{AttributeSchema, BlockSchema};
use crate::value::Type;

impl Place<'_> {
    /// What the `defaults`, `values` or `outputs` written here can give values to.
    pub(super) fn mocked(&self) -> Option<Arc<BlockSchema>> {
        let test = TestFile::of(self.snapshot, self.file)?;
        let mut keys = BlockSchema::default();
        match test.mocked_by(self.blocks.first()?, self.blocks.last()?)? {
            Mocked::Type(_, schema) => {
                let computed = schema.block.attributes.iter().filter(|(_, attribute)| attribute.computed);
                let settable = |it: &AttributeSchema| AttributeSchema {
                    optional: true,
                    ..part_schema::without_limits(it.clone())
                };
                keys.attributes = computed.map(|(name, attribute)| (name.clone(), settable(attribute))).collect();
            }
            Mocked::Module(child) => {
                for output in child.module.outputs() {
                    let description = written::text(output, "description").map(str::to_owned);
                    let described = AttributeSchema {
                        description,
                        sensitive: output.is_secret(),
                        ..part_schema::of_type(Type::Any)
                    };
                    keys.attributes.insert(output.symbol.name().clone(), described);
                }
            }
        }
        Some(Arc::new(keys))
    }
}
